package unwrap

// The steps in this file undo what a machine's language settings do to a plan.

import (
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/wording"
)

// garbledDrawing redraws Trino's tree when a wrong code page has turned each of its glyphs into other characters.
// The code page is not guessed: what stands before "Layout:" is the bar, whatever it looks like. Names stay garbled.
func garbledDrawing(p *Paste) bool {
	if !p.most(func(text string) bool { return scan.ContainsAny(text, "ayout: ", "Fragment ") }) {
		return false
	}
	for _, line := range p.Lines {
		lead, _, isLayout := strings.Cut(line.Text, "Layout: [")
		bar := scan.Before(trim(lead), " ")
		if !isLayout || bar == "" {
			continue
		}
		if strings.ContainsAny(bar, drawing) && utf8.RuneCountInString(bar) == 1 || !isGarbled(bar) {
			return false
		}
		p.notify(line.Number, "The text was saved in the wrong encoding: “"+wording.Shorten(bar, 12)+
			"” stands for “│”. The tree has been redrawn, but letters outside ASCII may be wrong. "+
			"Save the plan as UTF-8.")
		for i := range p.Lines {
			p.Lines[i].Text = redraw(p.Lines[i].Text, bar)
		}
		return true
	}
	return false
}

func isGarbled(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && r != '?' })
}

// redraw relies on all the glyphs starting with the same bytes, and on a branch being two glyphs.
func redraw(text, bar string) string {
	_, size := utf8.DecodeRuneInString(bar)
	var drawn strings.Builder
	for {
		body := scan.Unindent(text)
		word := scan.Before(body, " ")
		if !strings.HasPrefix(word, bar[:size]) || !isGarbled(word) {
			return drawn.String() + text
		}
		drawn.WriteString(text[:len(text)-len(body)])
		if word == bar {
			drawn.WriteString("│")
		} else {
			drawn.WriteString("├─")
		}
		text = body[len(word):]
	}
}

// The lines that hold only figures. In any other, a comma between digits may part two arguments.
var figureLines = []string{
	"CPU", "Cost: ", "Queued: ", "Estimates: ", "Input", "Output: ", "Left (probe)", "Right (build)", "Collisions",
	"Peak Memory: ", "Physical ", "Task ", "Active ", "Index size", "Size of ", "'",
	"Planning ", "Execution ", "Total runtime", "Rows out:", "Rows in:",
}

// commaDecimals rewrites the figures of a server that prints 1.234,5 for 1234.5.
func commaDecimals(p *Paste) bool {
	return p.some(hasCommaDecimal) && p.edit(func(text string) string {
		at := strings.Index(text, "(cost=")
		if body := strings.TrimLeft(text, drawing); at < 0 && scan.HasAnyPrefix(body, figureLines...) {
			at = len(text) - len(body)
		}
		if at < 0 {
			return text
		}
		return text[:at] + withPoints(text[at:])
	})
}

// hasCommaDecimal looks at figures that are always printed with two decimals.
func hasCommaDecimal(text string) bool {
	if comma := strings.IndexByte(text, ','); comma < 0 || !scan.Digit(text[comma+1:]) {
		return false
	}
	figure := scan.After(text, "(cost=")
	if body := strings.TrimLeft(text, drawing); scan.HasAnyPrefix(body, "CPU: ", "Queued: ", "Estimates: ") {
		figure = scan.After(body, ": ")
		if strings.HasPrefix(figure, "{") {
			figure = scan.After(figure, "(")
		}
	}
	whole, rest := scan.Digits(figure)
	decimals, _ := scan.Digits(strings.TrimPrefix(rest, ","))
	return whole != "" && len(decimals) == 2
}

func withPoints(text string) string {
	var plain strings.Builder
	for i := range len(text) {
		c := text[i]
		digits, _ := scan.Digits(text[i+1 : min(i+5, len(text))])
		between := i > 0 && scan.Digit(text[i-1:]) && digits != ""
		switch {
		case between && c == ',':
			plain.WriteByte('.')
		case between && (c == '.' || c == ' ') && len(digits) == 3 && isGrouped(text[i:]):
		default:
			plain.WriteByte(c)
		}
	}
	return plain.String()
}

// isGrouped reports whether text is the rest of a count such as "1.500.000 rows".
func isGrouped(text string) bool {
	const longest = 32
	return scan.HasAnyPrefix(strings.TrimLeft(text[:min(len(text), longest)], "0123456789. "), "row", "(", ",")
}
