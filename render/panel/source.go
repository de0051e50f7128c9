package panel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	sourcePage    = 400
	deepestIndent = 8000 // characters, which is enough for the limit of 1,000 levels
)

// sourceLine is a line of the Text view, with what it is about.
type sourceLine struct {
	text     string
	operator *plan.Operator
	stage    *plan.Stage // of which it is the heading
}

// Folded reports whether a plan came with its line breaks lost or escaped, as from a Python list or compact JSON.
// The numbers of its lines then tell nothing apart.
func Folded(p *plan.Plan) bool {
	const sample = 50
	ops, shared := p.Operators[:min(len(p.Operators), sample)], 0
	for i := 1; i < len(ops); i++ {
		if ops[i].Line == ops[i-1].Line {
			shared++
		}
	}
	return shared > 0 && 2*shared >= len(ops)-1
}

// Source writes the plan's text, with each line tied to its operator and the notices in the margin.
// at.From is a line's number, which is marked.
func (w *Panel) Source(paste string, at Place) {
	var lines []sourceLine
	notices, start := map[int][]string{}, 1
	if Folded(w.Plan) {
		lines = linesAsRead(w.Plan)
		w.Add(`<p class="quiet">The plan came without its line breaks. These are its lines as they were read.</p>`)
	} else {
		lines, start = linesAsPasted(w.Plan, paste, at.Selected), w.Plan.Line
		for _, notice := range w.Plan.Notices {
			notices[notice.Line] = append(notices[notice.Line], notice.Message)
		}
	}
	marked := func(line sourceLine) bool {
		return at.marks(line.operator) || line.stage != nil && line.stage == at.Stage
	}
	v := window(len(lines), sourcePage, cmp.Or(at.From, slices.IndexFunc(lines, marked)+1, start)-1)
	w.pager(v, "Lines")
	w.Add(`<div class="source">`)
	for i, line := range lines[v.from:v.to] {
		number := v.from + i + 1
		w.Add(`<div class="line{}{}"`, markup.If(number == at.From, " target"), markup.If(marked(line), " selected"))
		if line.operator != nil {
			w.Add(` data-op="{}"`, line.operator.ID)
		} else if line.stage != nil {
			w.Add(` data-op="s{}"`, line.stage.ID)
		}
		indent, words := cutIndent(line.text)
		w.Add(`><i>{}</i>{}<span class="words">{}</span></div>`,
			number, indent, wording.Shorten(strings.TrimRight(words, " "), longestLine))
		for _, message := range notices[number][:min(len(notices[number]), 5)] {
			w.Add(`<div class="margin"><i>!</i>{}</div>`, message)
		}
	}
	w.Add(`</div>`)
	w.pager(v, "Lines")
}

// cutIndent parts a line where its words start, which is where the page scrolls to.
func cutIndent(line string) (indent, words string) {
	words = strings.TrimLeft(line, " \t\u00a0|│├└─->")
	return wording.Shorten(line[:len(line)-len(words)], deepestIndent), words
}

// linesAsPasted gives a line that several operators share to the selected one, or else to the first.
func linesAsPasted(p *plan.Plan, paste string, selected *plan.Operator) []sourceLine {
	paste = strings.TrimRight(strings.ReplaceAll(strings.ReplaceAll(paste, "\r\n", "\n"), "\r", "\n"), "\n")
	lines := make([]sourceLine, 0, strings.Count(paste, "\n")+1)
	for text := range strings.SplitSeq(paste, "\n") {
		lines = append(lines, sourceLine{text: text})
	}
	for _, op := range p.Operators {
		for i := max(op.Line-1, 0); i < min(op.LastLine, len(lines)); i++ {
			if lines[i].operator == nil || op == selected {
				lines[i].operator = op
			}
		}
	}
	for _, s := range p.Stages {
		if s.Line >= 1 && s.Line <= len(lines) && !s.Missing && lines[s.Line-1].operator == nil {
			lines[s.Line-1].stage = s
		}
	}
	return lines
}

// linesAsRead prints what the parser kept of each line, indented by its place in the tree.
func linesAsRead(p *plan.Plan) (lines []sourceLine) {
	const deepest = 60
	add := func(about sourceLine, depth int, head string, details []plan.Detail) {
		indent := strings.Repeat("    ", min(depth, deepest))
		about.text = indent + head
		if about.operator != nil && about.operator.Parent != nil {
			about.text = indent[len("-> "):] + "-> " + head
		}
		lines = append(lines, about)
		for _, d := range details {
			about.text = indent + "  " + d.String()
			lines = append(lines, about)
		}
	}
	depth := make([]int, len(p.Operators))
	for i, op := range p.Operators {
		s := op.Stage
		switch {
		case op.Parent != nil:
			depth[i] = depth[op.Parent.Index] + 1
		case len(p.Stages) > 1 && op == s.Operators[0] && p.Engine == plan.Trino: // only it prints stage headings
			add(sourceLine{stage: s}, 0, s.Name+" ["+s.Distribution+"]", s.Details)
			depth[i] = 1
		}
		if op.Heading != "" {
			add(sourceLine{operator: op}, depth[i], op.Heading, nil)
		}
		add(sourceLine{operator: op}, depth[i], op.Printed, op.Details)
	}
	for _, d := range slices.Concat(p.Details, p.Warnings) {
		lines = append(lines, sourceLine{text: d.String()})
	}
	return lines
}
