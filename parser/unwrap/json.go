package unwrap

// JSON may be broken between its tokens at will, but a terminal or a mail program also breaks it within them.

import (
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// jsonWraps joins the lines of JSON that was broken within a string or a number.
func jsonWraps(p *Paste) bool {
	if !p.most(holdsJSONKey) {
		return false
	}
	seams, widths := jsonSeams(p.Lines)
	if len(widths) == 0 {
		return false
	}
	// A terminal breaks at one width. Anything else breaks at a space, and drops it.
	for i := range seams {
		if len(widths) > 1 && !strings.HasSuffix(p.Lines[i].Text, " ") {
			p.Lines[i].Text += " "
		}
	}
	line := p.join(func(i int) (end, start int, continues bool) { return 0, 0, seams[i] })
	p.notify(line,
		"The JSON had line breaks within its values, and has been joined again. A name may have lost a space.")
	return true
}

// holdsJSONKey is false while the JSON is still in a cell of CSV, which doubles its quotes.
func holdsJSONKey(text string) bool {
	return scan.ContainsAny(text, `"Node Type"`, `"outputs"`, `"children"`) &&
		!scan.ContainsAny(text, `""Node Type""`, `""outputs""`, `""children""`)
}

// jsonSeams returns the indexes of the lines that may have been wrapped, and the widths of those that surely were.
func jsonSeams(lines []plan.Line) (seams, widths map[int]bool) {
	seams, widths = map[int]bool{}, map[int]bool{}
	var state jsonState
	for i, line := range lines[:len(lines)-1] {
		text, next := line.Text, lines[i+1].Text
		if state.depth <= 0 && !scan.HasAnyPrefix(scan.Unindent(text), "[", "{") {
			continue
		}
		state.read(text)
		// A string that is still open where the next member starts was cut, not wrapped.
		cut := state.quoted && strings.HasPrefix(next, "  ") && strings.HasPrefix(scan.Unindent(next), `"`)
		switch {
		case strings.HasSuffix(text, ".") && strings.HasPrefix(next, "."),
			strings.HasSuffix(text, "…") && strings.HasPrefix(next, "…"):
			return nil, nil // step markedWraps knows better
		case next == "" || next == scan.Break || cut || state.depth <= 0:
			state = jsonState{}
		case !state.quoted && (isRule(text) || isRule(next)): // a client's, whose dashes are no minus sign
		case state.quoted || text != "" && inScalar(text[len(text)-1]) && inScalar(next[0]):
			seams[i], widths[utf8.RuneCountInString(text)] = true, true
		case next[0] == '"': // at the margin, it would be taken for a cell of CSV
			seams[i] = true
		}
	}
	return seams, widths
}

func inScalar(c byte) bool { return isWord(c) || c == '.' || c == '-' }

// jsonState is scan.Nesting for JSON, which has one kind of quote, and escapes.
type jsonState struct {
	depth           int
	quoted, escaped bool
}

func (s *jsonState) read(text string) {
	for i := range len(text) {
		switch c := text[i]; {
		case s.escaped:
			s.escaped = false
		case c == '"':
			s.quoted = !s.quoted
		case s.quoted:
			s.escaped = c == '\\'
		case c == '[' || c == '{':
			s.depth++
		case c == ']' || c == '}':
			s.depth--
		}
	}
}
