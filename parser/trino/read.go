// Package trino reads the plans of Trino, Presto and Athena.
//
// The printer escapes nothing, so names and literals can imitate any part of a plan. Structure is therefore
// taken from lines and columns, and arguments are read leniently.
package trino

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

type reader struct {
	plan      *plan.Plan
	lines     []plan.Line
	ends      func([]plan.Line) bool
	at, used  int
	margin    int
	fragments []*fragment
	ids       map[string]bool
	operators int
	strays    []plan.Line

	branchesEnd bool // a last input has its own glyph, which a wrong encoding can take from it
}

// Starts reports whether lines start with a plan.
func Starts(lines []plan.Line) bool {
	text := lines[0].Text
	if isPreamble(text) || fragmentID(text) != "" {
		return true
	}
	body, _, branch := cutGlyphs(text)
	if !startsOperator(body) {
		return false
	}
	_, known := classes[operatorName(body)]
	return strings.Contains(body, " => ") || layoutFollows(lines, 0) || known && (branch || strings.Contains(body, "["))
}

func isPreamble(text string) bool {
	return scan.HasAnyPrefix(text, "Trino version: ", "Starburst version: ") ||
		strings.HasPrefix(text, "Queued: ") && strings.Contains(text, "Analysis: ")
}

func fragmentID(text string) string {
	rest, ok := strings.CutPrefix(text, "Fragment ")
	if id, after := scan.Digits(rest); ok && (after == "" || strings.HasPrefix(after, " [")) {
		return id
	}
	return ""
}

// cutGlyphs removes the tree's drawing from a line, and returns its width and whether it ends in a branch.
func cutGlyphs(text string) (body string, columns int, branch bool) {
	for ; ; columns++ {
		switch {
		case text == "":
			return "", columns, branch
		case text[0] == ' ':
			text = text[1:]
		case text[0] != "│"[0] && text[0] != '-':
			return text, columns, branch
		case strings.HasPrefix(text, "│"):
			text = text[len("│"):]
		case scan.HasAnyPrefix(text, "─", "├", "└"):
			text, branch = text[len("─"):], true
		case !branch && strings.HasPrefix(text, "- ") && scan.Upper(text[2:]):
			text, branch = text[1:], true
		default:
			return text, columns, branch
		}
	}
}

func operatorName(text string) string {
	end := 0
	for end < len(text) && (text[end]|0x20 >= 'a' && text[end]|0x20 <= 'z') {
		end++
	}
	if strings.HasPrefix(text[end:], " Unnest") {
		end += len(" Unnest")
	}
	return text[:end]
}

const (
	initialPlan = "[Initial Plan] "
	currentPlan = "[Current Plan] "
)

func startsOperator(text string) bool {
	text = strings.TrimPrefix(strings.TrimPrefix(text, initialPlan), currentPlan)
	rest := text[len(operatorName(text)):]
	return scan.Upper(text) && (rest == "" || scan.HasAnyPrefix(rest, "[", "(", " =>") ||
		strings.HasSuffix(operatorName(text), " Unnest"))
}

func isLayout(text string) bool {
	body, _, _ := cutGlyphs(text)
	return strings.HasPrefix(body, "Layout: [")
}

func layoutFollows(lines []plan.Line, i int) bool {
	next := scan.Next(lines, i+1)
	return next < len(lines) && isLayout(lines[next].Text)
}

// Read fills in p from the plan that lines start with, and returns the number of lines that it used.
// ends is asked about a line that is not Trino's: whether something else starts there.
func Read(p *plan.Plan, lines []plan.Line, ends func([]plan.Line) bool) (used int, err error) {
	r := &reader{plan: p, lines: lines, ends: ends, margin: lines[0].Indent, ids: map[string]bool{}}
	for ; r.at < len(lines) && lines[r.at].Text != scan.Break; r.at++ {
		if lines[r.at].Text != "" && !r.line(lines[r.at]) {
			break
		}
		if r.operators > plan.MaxOperators || len(r.fragments) > plan.MaxOperators {
			return 0, plan.ErrTooMany
		}
	}
	readPreamble(p)
	checkLines(p, r.fragments)
	for _, f := range r.fragments {
		if err := f.interpret(p); err != nil {
			return 0, err
		}
		if r.branchesEnd && !p.Rebuilt && !p.Incomplete {
			f.checkSiblings(p)
		}
	}
	return r.used, build(p, r.fragments)
}

// line reads the current line, and reports false if it starts another plan.
func (r *reader) line(line plan.Line) bool {
	body, columns, branch := cutGlyphs(line.Text)
	switch id := fragmentID(line.Text); {
	case isPreamble(line.Text):
		if len(r.fragments) > 0 {
			return false
		}
		r.plan.Details = append(r.plan.Details, scan.Detail(line))
	case id != "":
		if r.ids[id] {
			return false
		}
		r.ids[id] = true
		runs, _ := scan.Group(strings.TrimLeft(line.Text, "Fragment 0123456789"))
		r.fragments = append(r.fragments, &fragment{id: id, line: line.Number, runs: runs})
	case r.isOperator(body, branch):
		if operatorName(body) == "Output" && len(r.fragments) > 0 && len(r.current().nodes) > 0 {
			return false
		}
		r.operator(body, line, line.Indent+columns)
	case body == "":
	case len(r.fragments) > 0 && r.isDetail(line, body):
		line.Text = body
		r.detail(line)
	default:
		r.strays = append(r.strays, line)
		return !r.ends(r.lines[r.at:])
	}
	for _, stray := range r.strays {
		scan.NotifyStray(r.plan, stray)
	}
	r.strays, r.used = nil, r.at+1
	return true
}

func (r *reader) current() *fragment {
	if len(r.fragments) == 0 {
		r.fragments = append(r.fragments, &fragment{line: r.lines[r.at].Number})
	}
	return r.fragments[len(r.fragments)-1]
}

// lastDetails is the list that a detail line would be added to.
func (r *reader) lastDetails() *[]plan.Detail {
	f := r.current()
	if len(f.nodes) == 0 {
		return &f.details
	}
	return &f.nodes[len(f.nodes)-1].details
}

func (r *reader) isOperator(body string, branch bool) bool {
	switch {
	case !startsOperator(body): // in any form that we know
		return branch && scan.Upper(body) && layoutFollows(r.lines, r.at)
	case r.at == 0 || layoutFollows(r.lines, r.at) || strings.Contains(body, " => "):
		return true
	}
	if r.lines[r.at].Text != body && strings.Contains(body, "'") && r.inLiteral() {
		return false
	}
	_, known := classes[operatorName(body)]
	return branch || known && (len(r.current().nodes) == 0 || strings.Contains(body, "["))
}

// inLiteral reports whether the line above is an assignment that has left a string open.
func (r *reader) inLiteral() bool {
	details := *r.lastDetails()
	if len(details) == 0 {
		return false
	}
	above := details[len(details)-1].Value
	return strings.Contains(above, " := ") && scan.NestingOf(above).Quote == '\''
}

func (r *reader) operator(head string, line plan.Line, column int) {
	f := r.current()
	r.operators++
	n := &node{printed: head, line: line.Number, column: column}
	for _, glyph := range []string{middleChild, lastChild} {
		if strings.Contains(line.Text[:len(line.Text)-len(head)], glyph) {
			n.glyph = glyph
		}
	}
	r.branchesEnd = r.branchesEnd || n.glyph == lastChild
	if !layoutFollows(r.lines, r.at) {
		n.printed = r.withRestOfHead(head)
	}
	f.nodes = append(f.nodes, n)
}

// withRestOfHead joins the lines of an operator whose arguments hold a line break. A real operator is
// followed by its Layout, or in the dash style ends with its outputs.
func (r *reader) withRestOfHead(head string) string {
	const mostLines = 200
	parts := []string{head}
	nesting := scan.NestingOf(head)
	for i := r.at + 1; i < min(len(r.lines), r.at+mostLines) && nesting.Open() && r.lines[i].Text != scan.Break; i++ {
		text := r.lines[i].Text
		body, _, branch := cutGlyphs(text)
		if nesting.Quote == 0 && (branch || scan.HasAnyPrefix(body, "CPU: ", "Estimates: ", "Cost: ")) {
			break
		}
		parts = append(parts, text)
		nesting.Read(text)
		if layoutFollows(r.lines, i) || !nesting.Open() {
			r.at = i
			return strings.Join(parts, " ")
		}
	}
	return head
}

func (r *reader) isDetail(line plan.Line, body string) bool {
	if strings.Trim(body, ".…") == "" {
		return false
	}
	details, above := *r.lastDetails(), r.lines[r.at-1]
	if len(details) > 0 && r.strays == nil && above.Text != "" && line.Indent <= r.margin {
		runsOn := scan.NestingOf(details[len(details)-1].Value).Open()
		lostIndentation := above.Indent <= r.margin && scan.Detail(line).Key != ""
		if runsOn || lostIndentation {
			return true
		}
	}
	return len(body) < len(line.Text) || line.Indent > r.margin && r.strays == nil ||
		scan.ContainsAny(body, " := ", ":PARTITION_KEY", ":REGULAR") || scan.HasAnyPrefix(body, detailStarts...)
}

// What marks a detail that has lost its indentation.
var detailStarts = []string{
	"Layout: ", "LAYOUT: ", "Estimates:", "CPU", "Cost: ", "Input", "Output ", "Left (probe)", "Right (build)",
	"Distribution: ", "Collisions", "Dynamic filters:", "- df_", "dynamicFilter", ":: ", "metrics:",
	"connector metrics:", "splits generation metrics:", "'", "Amount of input", "Peak Memory: ", "Task input",
	"Task output", "Stage Execution", "Reorder joins", "tpch:", "tpcds:",
}

func (r *reader) detail(line plan.Line) {
	// Trino 477 to 484 forget a line break after this partitioning.
	if rest, ok := strings.CutPrefix(line.Text, "Output partitioning: "); ok && strings.Contains(rest, "]") {
		if end := strings.Index(line.Text, "] "); end >= 0 && len(r.current().nodes) == 0 {
			if more := strings.TrimLeft(line.Text[end+1:], " "); startsOperator(more) {
				defer r.operator(more, line, line.Indent)
				line.Text = line.Text[:end+1]
			}
		}
	}
	if f := r.current(); f.nodes == nil && f.details == nil {
		f.indent = line.Indent
	}
	details := r.lastDetails()
	if *details == nil {
		const usual = 6
		*details = make([]plan.Detail, 0, usual)
	}
	*details = append(*details, scan.Detail(line))
}
