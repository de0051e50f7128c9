package unwrap

// Loggers, grids and people put text in front of a plan's lines, in more formats than anyone could list. So
// nothing here knows a format. It finds the place in a line where the plan's own grammar surely starts, and
// calls what stands before it the lead-in. A lead-in that the next line repeats, numbers apart, is a prefix,
// and is removed wherever it occurs. Any other is a remark on that one line.

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/wording"
)

// What Trino draws its tree with.
const drawing = " \t│├└─"

// leadIns removes prefixes and remarks.
func leadIns(p *Paste) (changed bool) {
	var prefix string // the latest one
	done := 0         // the lines before this one are not cut again
	inPlan := false   // there has been plan text since the last blank line
	for i := range p.Lines {
		line := &p.Lines[i]
		if rest, found := cutPrefix(line.Text, prefix); found {
			line.Text, done = rest, i+1
			continue
		}
		lead, nested := p.leadIn(i, inPlan)
		inPlan = trim(line.Text) != "" && line.Text != scan.Break && (inPlan || planLike(line.Text))
		if lead == "" {
			continue
		}
		changed = true
		if !p.repeats(i, lead) {
			p.dropRemark(i, lead, nested)
			continue
		}
		prefix = lead
		for above := i; above >= done; above-- {
			rest, found := cutPrefix(p.Lines[above].Text, prefix)
			if !found {
				break
			}
			p.Lines[above].Text = rest
		}
		done = i + 1
		if strings.Trim(prefix, "0123456789 \t|│,.:[]") != "" { // row numbers need no word
			p.notify(line.Number, "This line and those around it start with a prefix, which is left out: "+
				wording.Shorten(trim(prefix), 60))
		}
	}
	return changed
}

func (p *Paste) repeats(i int, lead string) bool {
	_, below := cutPrefix(p.text(i+1), lead)
	_, above := cutPrefix(p.text(i-1), lead)
	return below || above
}

// dropRemark keeps a nested operator in the column where the reader of the text sees it.
func (p *Paste) dropRemark(i int, lead string, nested bool) {
	line := &p.Lines[i]
	rest := line.Text[len(lead):]
	if nested {
		arrow := scan.Unindent(rest)
		column := utf8.RuneCountInString(lead) + len(rest) - len(arrow)
		line.Text = strings.Repeat(" ", min(column, p.deepestArrow(i))) + arrow
	} else {
		line.Text = scan.Unindent(rest)
	}
	p.notify(line.Number, "This line starts with other text, which is left out: "+
		wording.Shorten(strings.Trim(lead, drawing), 60))
}

// deepestArrow is the last column in which line i can have its arrow: one level below the arrow above. A remark
// may push it further, where it would look as if operators between them were lost.
func (p *Paste) deepestArrow(i int) int {
	const level, mostDetails = 6, 50
	for above := i - 1; above >= max(i-mostDetails, 0); above-- {
		text := p.Lines[above].Text
		if body := strings.TrimLeft(text, " "); strings.HasPrefix(body, "->") {
			return len(text) - len(body) + level
		}
	}
	return math.MaxInt
}

// leadIn returns what stands before the plan's text in line i, and whether that text is below the plan's top.
func (p *Paste) leadIn(i int, inPlan bool) (lead string, nested bool) {
	text := p.Lines[i].Text
	if scan.HasAnyPrefix(scan.Unindent(text), "-> ", "├─ ", "└─ ") || scan.IsWholeQuery(text) {
		return "", false
	}
	if !inPlan { // within a plan, it would be just a literal
		if at := quotedPlanAt(text); at >= 0 {
			return beforeValue(text[:at]), false
		}
	}
	at := branchAt(text)
	nested = at >= 0 && !planLike(text[:at]) && !holdsMoreLines(text[at:])
	if !nested {
		if inPlan && strings.HasPrefix(text, "  ") { // most lines are such details, and no top is worth a search there
			return "", false
		}
		at = topAt(text, p.text(i-1), p.text(i+1), inPlan)
	}
	if at <= 0 || planLike(text[:at]) || strings.Trim(text[:at], drawing+"-") == "" {
		return "", false
	}
	lead = trimRight(text[:at])
	if nested {
		lead = strings.TrimRight(lead, drawing)
	}
	if strings.HasSuffix(trimRight(text), "|") { // the bar is a table's border
		lead = trimRight(strings.TrimSuffix(lead, "|"))
	}
	switch unquoted := strings.TrimRight(lead, `'"`); {
	case !scan.NestingOf(lead).Open():
		return lead, nested
	case inPlan:
		return "", false
	case unquoted != lead: // the string goes on below
		return beforeValue(unquoted), false
	case p.repeats(i, lead) && !isCode(lead): // some logs cut a thread's name in the middle of a bracket
		return lead, nested
	}
	return "", false
}

// holdsMoreLines reports whether text, from an operator on, is a plan that has lost its line breaks.
func holdsMoreLines(text string) bool {
	return strings.Contains(text, `\n `) || scan.Upper(scan.Unindent(scan.After(text, " -> ")))
}

// isCode reports whether a lead-in is no more than the start of a value, as in JSON or a row of Python.
func isCode(lead string) bool {
	return strings.Trim(lead, drawing+`-[{("'`) == "" || strings.Contains(lead, `"`)
}

// beforeValue cuts text, which a quote follows, before the brackets and the name that belong to that value.
func beforeValue(text string) string {
	for text != "" && (isWord(text[len(text)-1]) || strings.IndexByte("[{(", text[len(text)-1]) >= 0) {
		text = text[:len(text)-1]
	}
	if isCode(text) {
		return ""
	}
	return trimRight(text)
}

// cutPrefix removes a prefix like the given one. Numbers, ids and the width of padding may differ.
func cutPrefix(text, like string) (rest string, found bool) {
	if like == "" {
		return text, false
	}
	rest = text
	for like != "" {
		var want, got string
		want, like = cutToken(scan.Unindent(like))
		got, rest = cutToken(scan.Unindent(rest))
		if !alike(want, got) {
			return text, false
		}
	}
	if scan.HasAnyPrefix(rest, " ", "\t") {
		rest = rest[1:]
	}
	return rest, true
}

// cutToken takes a word or else one byte.
func cutToken(text string) (token, rest string) {
	end := 0
	for end < len(text) && isWord(text[end]) {
		end++
	}
	end = min(max(end, 1), len(text))
	return text[:end], text[end:]
}

func alike(want, got string) bool {
	const digits = "0123456789"
	if _, letters := scan.Digits(want); letters == "" {
		return got != "" && strings.Trim(got, digits) == ""
	}
	return want == got || strings.ContainsAny(want, digits) && strings.ContainsAny(got, digits)
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isWord(c byte) bool { return isLetter(c) || c >= '0' && c <= '9' || c == '_' }
