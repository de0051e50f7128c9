// Package unwrap removes what clients, chat and mail put around a plan, and keeps the original line numbers.
//
// Each step knows one kind of wrapping, and acts only on evidence from lines that are surely plan text, so
// that a clean plan passes through untouched whatever its names and literals hold. Wrappings nest in any
// order, so after each change the steps are tried again from the top.
package unwrap

import (
	"errors"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// Paste is the input without its wrapping.
type Paste struct {
	Lines   []plan.Line
	Notices []plan.Notice
	Losses  []plan.Notice // the notices that part of a plan is missing
	Views   views.Results // what Redshift's system views add to the plans
	Chat    map[int]bool  // numbers of the lines outside Markdown's code fences

	samples []string // the first lines that are surely plan text
	err     error
}

// A step reports whether it changed the lines. The outermost wrappings come first.
// markedWraps precedes leadIns, which would take the mark that starts a wrapped line for a lead-in.
var steps = []func(*Paste) bool{
	fences, comments, tags, entities, gutters, viewRows, syslogEscapes, inserts, jsonWraps, formulaGuards, literals,
	rightAligned, frames, columns, quotedCells, borders, lineEnds, cells, escapes, garbledDrawing,
	punctuation, emphasis, doubleSpacing, markedWraps, leadIns, cutLines, hardWraps, oneLine, commaDecimals,
	nodeDumps, stepLists,
}

const (
	mostChanges = 16
	// No plan within the other limits comes near this; it bounds the memory that short lines can claim.
	mostLines = 2_500_000
)

var errTooManyLines = errors.New("the input is over the limit of 2,500,000 lines; paste only the plan")

// Text unwraps the input.
func Text(text string) (*Paste, error) {
	text = characters(text)
	lines, err := split(text)
	if err != nil {
		return nil, err
	}
	p := &Paste{Lines: lines}
	if before, _, found := strings.Cut(text, "\uFFFD"); found {
		p.notify(strings.Count(before, "\n")+1,
			"Some characters could not be read and are shown as \uFFFD. Save the plan as UTF-8.")
	}
	for range mostChanges {
		if !p.step() {
			break
		}
		if len(p.Lines) >= mostLines {
			return nil, errTooManyLines
		}
	}
	for i := range p.Lines {
		measureIndent(&p.Lines[i])
	}
	return p, p.err
}

// Lines only divides text that has no wrapping into lines.
func Lines(text string) ([]plan.Line, error) {
	lines, err := split(characters(text))
	for i := range lines {
		measureIndent(&lines[i])
	}
	return lines, err
}

func split(text string) ([]plan.Line, error) {
	count := strings.Count(text, "\n") + 1
	if count > mostLines {
		return nil, errTooManyLines
	}
	lines := make([]plan.Line, 0, count)
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, plan.Line{Number: len(lines) + 1, Text: line})
	}
	return lines, nil
}

func (p *Paste) step() bool {
	p.sample()
	for _, step := range steps {
		if step(p) {
			return p.err == nil
		}
	}
	return false
}

func (p *Paste) notify(line int, message string) {
	p.Notices = append(p.Notices, plan.Notice{Line: line, Message: message})
}

func (p *Paste) notifyLoss(line int, message string) {
	p.Losses = append(p.Losses, plan.Notice{Line: line, Message: message})
}

// text returns line i, or "" if there is none.
func (p *Paste) text(i int) string {
	if i < 0 || i >= len(p.Lines) {
		return ""
	}
	return p.Lines[i].Text
}

// planLike reports whether a line is surely plan text, however it is wrapped.
func planLike(text string) bool {
	const shortest = 8
	if len(text) < shortest || scan.IsWholeQuery(text) {
		return false
	}
	// Indentation is slow to search for a mark that starts with a space, so only its last column is kept.
	text = text[max(len(text)-len(scan.Unindent(text))-1, 0):]
	return scan.ContainsAny(text, planMarks...) ||
		scan.Digit(scan.After(text, " Motion ")) || scan.Digit(scan.After(text, "Fragment "))
}

var planMarks = []string{
	"(cost=", "ayout: ", "->  ", "-&gt; ", "XN ", " => [", "(slice", "Node Type", `"outputs`, `"children`,
}

func (p *Paste) sample() {
	const enough = 9
	p.samples = p.samples[:0]
	for _, line := range p.Lines {
		if len(p.samples) == enough {
			return
		}
		if planLike(line.Text) {
			p.samples = append(p.samples, line.Text)
		}
	}
}

// most reports whether more than half of the samples pass the test.
func (p *Paste) most(test func(string) bool) bool {
	failed := 0
	for _, text := range p.samples {
		if !test(text) {
			failed++
		}
		if 2*failed >= len(p.samples) {
			return false
		}
	}
	return len(p.samples) > 0
}

// some reports whether any line passes the test.
func (p *Paste) some(test func(string) bool) bool {
	for _, line := range p.Lines {
		if test(line.Text) {
			return true
		}
	}
	return false
}

// edit rewrites each line, and reports whether any changed.
func (p *Paste) edit(rewrite func(string) string) (changed bool) {
	for i, line := range p.Lines {
		if line.Text == scan.Break {
			continue
		}
		if text := rewrite(line.Text); text != line.Text {
			p.Lines[i].Text, changed = text, true
		}
	}
	return changed
}

// appendLines adds text, which may be several lines, all under one number.
func appendLines(lines []plan.Line, number int, text string) []plan.Line {
	for part := range strings.SplitSeq(text, "\n") {
		if len(lines) < mostLines {
			lines = append(lines, plan.Line{Number: number, Text: strings.TrimSuffix(part, "\r")})
		}
	}
	return lines
}

func trim(text string) string { return trimRight(scan.Unindent(text)) }

func trimRight(text string) string {
	i := len(text)
	for i > 0 && (text[i-1] == ' ' || text[i-1] == '\t') {
		i--
	}
	return text[:i]
}

func measureIndent(line *plan.Line) {
	const tabStop = 8
	text := scan.Unindent(line.Text)
	for rest, tab := line.Text[:len(line.Text)-len(text)], true; tab; {
		var spaces string
		spaces, rest, tab = strings.Cut(rest, "\t")
		line.Indent += len(spaces)
		if tab {
			line.Indent += tabStop - line.Indent%tabStop
		}
	}
	line.Text = trimRight(text)
}

// viewRows takes out the results of Redshift's system views.
func viewRows(p *Paste) bool {
	lines, err := p.Views.Cut(p.Lines)
	if lines == nil && err == nil {
		return false
	}
	p.Lines, p.err = lines, err
	return true
}
