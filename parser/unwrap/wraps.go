package unwrap

// The steps in this file join lines that something broke at a fixed width.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// A seam reports whether line i continues on the next. If so, it gives the bytes to drop from the end of
// the one and from the start of the other.
type seam func(i int) (end, start int, continues bool)

// join returns the number of the first line that it joined, or 0.
func (p *Paste) join(at seam) (first int) {
	kept := 0
	for i := 0; i < len(p.Lines); i++ {
		line := p.Lines[i]
		var whole strings.Builder
		for i+1 < len(p.Lines) {
			end, start, continues := at(i)
			if !continues {
				break
			}
			if first == 0 {
				first = line.Number
			}
			whole.WriteString(line.Text[:max(len(line.Text)-end, 0)])
			i++
			line.Text = p.Lines[i].Text[start:]
		}
		if whole.Len() > 0 {
			line.Text = whole.String() + line.Text
		}
		p.Lines[kept] = line
		kept++
	}
	p.Lines = p.Lines[:kept]
	return first
}

// doubleSpacing drops the blank line that mail, or psql's expanded mode, puts after every line.
func doubleSpacing(p *Paste) bool {
	const enough = 4
	first := slices.IndexFunc(p.Lines, func(line plan.Line) bool { return planLike(line.Text) })
	spaced := 0
	for i := first; spaced < enough && p.text(i) != "" && trim(p.text(i+1)) == ""; i += 2 {
		if trim(p.text(i+2)) != "" {
			spaced++
		}
	}
	return spaced == enough && p.join(func(i int) (end, start int, continues bool) {
		next := p.Lines[i+1].Text
		return 0, len(next), trim(next) == "" && trim(p.Lines[i].Text) != ""
	}) > 0
}

// markedWraps joins the lines that psql breaks with a mark on both sides, and Athena's manual with a backslash.
func markedWraps(p *Paste) bool {
	return p.join(func(i int) (end, start int, continues bool) {
		text, body := p.Lines[i].Text, scan.Unindent(p.Lines[i+1].Text)
		indent := len(p.Lines[i+1].Text) - len(body)
		for _, mark := range []string{".", "…"} {
			marked := strings.HasSuffix(text, mark) && strings.HasPrefix(body, mark)
			// A line may also be broken within its indentation, which leaves the mark alone, far to the right.
			elided := isEllipsis(body) || isEllipsis(text) && (mark == "." || len(text)-len(mark) <= indent)
			if marked && !elided && (mark != "." || !splitsOwnDots(text, body)) {
				return len(mark), indent + len(mark), true
			}
		}
		return 1, max(indent-1, 0), strings.HasSuffix(text, `,\`)
	}) > 0
}

func isEllipsis(text string) bool { return trim(text) == "..." || trim(text) == "…" }

// splitsOwnDots reports whether the dots around a line break are the plan's own: those of "cost=0.00..4.00", or of
// "..., " in a list that Trino has shortened.
func splitsOwnDots(text, next string) bool {
	word := text[strings.LastIndexAny(text, " (")+1:] + scan.Before(next, " ")
	isRange := scan.HasAnyPrefix(word, "cost=", "time=") && strings.Count(word, ".") == 4 && strings.Contains(word, "..")
	return isRange || word == "...,"
}

// wrapped is what is known of a terminal that broke lines without a mark.
type wrapped struct {
	width  int
	margin int // the indentation that all lines share
}

// hardWraps joins the lines that fill a terminal's width.
func hardWraps(p *Paste) bool {
	const narrowest = 40
	first := slices.IndexFunc(p.Lines, func(line plan.Line) bool { return planLike(line.Text) })
	if first < 0 || strings.HasPrefix(scan.Unindent(p.Lines[first].Text), `"`) {
		return false
	}
	w := measureWrap(p.Lines[first:])
	if w.width < narrowest {
		return false
	}
	evidence, padded := 0, true
	for i := first; i+1 < len(p.Lines); i++ {
		text, next := p.Lines[i].Text, p.Lines[i+1].Text
		if !w.fills(text) || trim(next) == "" || w.startsLine(text, next) {
			continue
		}
		padded = padded && strings.HasSuffix(text, " ")
		evidence += weighWrap(text, next)
	}
	if evidence < proof {
		return false
	}
	line := p.join(func(i int) (end, start int, continues bool) {
		text, next := p.Lines[i].Text, p.Lines[i+1].Text
		if padded { // psql's old-ascii style keeps a space on both sides
			end = 1
		}
		start = min(w.margin, len(next)-len(scan.Unindent(next)))
		return end, start, w.fills(text) && next != "" && !w.startsLine(text, next)
	})
	p.notify(line, "Long lines were wrapped at "+wording.Plural(w.width, "column")+" and have been joined again.")
	return true
}

// The weights of what speaks for a wrap. A bracket left open proves one. So do two lines that start within a word.
const (
	hint  = 1
	proof = 2
)

// weighWrap tells how surely next is the rest of a line that fills the width.
func weighWrap(text, next string) int {
	nesting, body := scan.NestingOf(text), trim(next)
	clippedLiteral := nesting.Quote != 0 && !scan.ContainsAny(next, "'", `"`)
	lacksFigures := strings.HasPrefix(trim(text), "->") && !strings.Contains(text, "(cost=")
	switch {
	case clippedLiteral, scan.Detail(plan.Line{Text: body}).Key != "":
		return 0
	case nesting.Depth > 0 && nesting.Quote == 0, lacksFigures && strings.Contains(next, "(cost="):
		return proof
	case !strings.HasSuffix(text, "  ") && !scan.Upper(body):
		return hint
	}
	return 0
}

func measureWrap(lines []plan.Line) wrapped {
	w := wrapped{margin: len(lines[0].Text)}
	for _, line := range lines {
		if line.Text == scan.Break {
			break
		}
		if len(line.Text) > w.width {
			w.width = max(w.width, utf8.RuneCountInString(line.Text))
		}
		if body := scan.Unindent(line.Text); body != "" {
			w.margin = min(w.margin, len(line.Text)-len(body))
		}
	}
	return w
}

func (w wrapped) fills(text string) bool {
	if len(text) < w.width-1 {
		return false
	}
	count, wide := 0, 0
	for _, r := range text {
		count++
		if r >= 0x2e80 { // CJK and emoji take two columns
			wide++
		}
	}
	return count == w.width || wide > 0 && count+wide >= w.width-1
}

// startsLine reports whether next is a line of its own, although the one above it is full.
func (w wrapped) startsLine(text, next string) bool {
	body := scan.Unindent(next)
	switch {
	case next == scan.Break:
		return true
	case body == "":
		return false
	case strings.Trim(text, " │") == "": // the wrap falls in the indentation, unless the lines are padded
		return utf8.RuneCountInString(next) == w.width && strings.HasSuffix(next, "  ")
	case len(next)-len(body) >= w.margin+3:
		return true
	case scan.HasAnyPrefix(body, "->  ", "-> XN", "│", "├", "└", "Fragment ", "-----"):
		return true
	}
	if strings.HasSuffix(text, ")") && scan.Upper(body) && scan.Detail(plan.Line{Text: body}).Key != "" {
		return true
	}
	ofSegment := strings.HasPrefix(body, "(seg") && strings.Contains(body, ")  ")
	return (ofSegment || scan.HasAnyPrefix(body, lineOpeners...)) && !scan.NestingOf(text).Open()
}

// Words that start a line at the left edge of a plan.
var lineOpeners = slices.Concat(pgtree.FooterStarts, pgtree.HeadingStarts,
	[]string{"-> ", "- ", "XN ", "* (slice", "Queued:", "Output layout"})
