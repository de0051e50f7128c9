package graph

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The picture is drawn without a browser, so text is measured by a table. These are Helvetica's widths in
// tenths of an em, for the characters from the space on, rounded up; system fonts are about as wide.
const asciiWidths = "334669724446343366666666663366669777777873677987877777797773336646666636622629666645366866543460"

// runeWidth is the width in pixels at 12 px.
func runeWidth(r rune) float64 {
	const size = 12
	switch {
	case r == '@' || r == 'W' || r == '%':
		return size
	case r >= ' ' && r < 0x7f:
		return (float64(asciiWidths[r-' ']-'0') + 0.1) * size / 10
	case r == '·':
		return 0.35 * size
	case r < 0x2000 || r == '≤' || r == '≥':
		return 0.68 * size
	}
	return 1.1 * size
}

// boldFactor is how much wider bold text runs.
const boldFactor = 1.07

func textWidth(text string) (width float64) {
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

// fit cuts text, with an ellipsis, so that it takes no more than width.
func fit(text string, width float64) string {
	used, cut := 0.0, 0
	for i, r := range text {
		if used+runeWidth('…') <= width {
			cut = i
		}
		used += runeWidth(r)
		if used > width {
			return text[:cut] + "…"
		}
	}
	return text
}

// wrap breaks text between words into at most so many lines, and reports whether they hold all of it.
func wrap(text string, width float64, most int) (lines []string, whole bool) {
	for text != "" {
		cut := breakAt(text, width)
		if cut < len(text) && len(lines) == most-1 {
			return append(lines, fit(text, width)), false
		}
		lines, text = append(lines, text[:cut]), strings.TrimLeft(text[cut:], " ")
	}
	return lines, true
}

// joinInLines puts as many parts on each line as fit, with dots between them.
func joinInLines(parts []string, width float64) (lines []string) {
	for _, part := range parts {
		last := len(lines) - 1
		switch {
		case part == "":
		case last >= 0 && textWidth(lines[last]+" · "+part) <= width:
			lines[last] += " · " + part
		default:
			lines = append(lines, part)
		}
	}
	return lines
}

// breakAt returns how much of text goes on one line. A word is broken only if it is longer than a line.
func breakAt(text string, width float64) int {
	used, space := 0.0, 0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		used += runeWidth(r)
		if used > width && i > 0 {
			return cmp.Or(space, i)
		}
	}
	return len(text)
}

// shorten fits a table's name into width. It keeps the part that tells the name from the plan's others, so
// that events_2024_01_eu and events_2024_01_us do not both become "events_2024…".
func (s *survey) shorten(name string, width float64) string {
	short := fit(name, width)
	if short == name {
		return name
	}
	alike := s.sharedPrefix(name)
	if alike < len(short)-len("…") {
		return short
	}
	const headWidth, afterDifference = 48, 6
	end := min(alike+afterDifference, len(name))
	for end < len(name) && !utf8.RuneStart(name[end]) {
		end++
	}
	head, tail := fit(name, headWidth), name[:end]
	if end < len(name) {
		tail += "…"
	}
	room, start := width-textWidth(head), len(tail)
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(tail[:start])
		room -= runeWidth(r)
		if room < 0 {
			break
		}
		start -= size
	}
	return head + tail[start:]
}

// sharedPrefix is the length of the longest start that name has in common with another table's.
func (s *survey) sharedPrefix(name string) (longest int) {
	if s.tables == nil {
		for _, op := range s.plan.Operators {
			s.tables = append(s.tables, op.Table)
		}
		slices.Sort(s.tables)
		s.tables = slices.Compact(s.tables)
	}
	at, _ := slices.BinarySearch(s.tables, name)
	for _, other := range s.tables[max(at-1, 0):min(at+2, len(s.tables))] {
		n := 0
		for other != name && n < min(len(name), len(other)) && name[n] == other[n] {
			n++
		}
		longest = max(longest, n)
	}
	return longest
}
