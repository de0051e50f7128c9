package panel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

type column struct {
	id, name string
	of       func(*plan.Operator) plan.Figure
	format   func(plan.Figure) string
}

var columns = []column{
	{"share", "Share", func(op *plan.Operator) plan.Figure { return op.Share }, plan.Figure.Percent},
	{"time", "Time", plan.ByTime.Of, plan.Figure.Duration},
	{"rows", "Rows", func(op *plan.Operator) plan.Figure { return op.Rows }, plan.Figure.Count},
	{"estimate", "Estimate", func(op *plan.Operator) plan.Figure { return op.EstimatedRows }, plan.Figure.Count},
	{"error", "Error", plan.ByError.Of, plan.Figure.Factor},
	{"bytes", "Moved", plan.ByBytes.Of, plan.Figure.Bytes},
	{"memory", "Memory", plan.ByMemory.Of, plan.Figure.Bytes},
	{"cost", "Cost", plan.ByCost.Of, plan.Figure.Count},
}

const outlinePage = 200

// Outline writes the operators as a table: as the tree, or sorted by a column, largest first.
func (w *Panel) Outline(sortBy string, at Place) {
	p := w.Plan
	var shown []*column
	for i, c := range columns {
		if slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool { return c.of(op).Known() }) {
			shown = append(shown, &columns[i])
		}
	}
	rows, level := p.Flow, make([]int, len(p.Operators))
	for _, op := range rows {
		if op.Consumer != nil {
			level[op.Index] = level[op.Consumer.Index] + 1
		}
	}
	sorted := slices.IndexFunc(shown, func(c *column) bool { return c.id == sortBy })
	if sorted >= 0 {
		of := shown[sorted].of
		rows = slices.Clone(rows)
		slices.SortStableFunc(rows, func(a, b *plan.Operator) int { return cmp.Compare(of(b).Value, of(a).Value) })
	}
	v := window(len(rows), outlinePage, cmp.Or(at.From, slices.IndexFunc(rows, at.marks)+1)-1)
	if w.Static {
		v = window(len(rows), 10*outlinePage, 0)
	}
	w.pager(v, "Operators")
	w.Add(`<table class="outline"><caption>Operators, each above the inputs that feed it</caption><thead><tr>`+
		`<th scope="col">{}</th><th scope="col">Stage</th>`, w.control("sort", "", "Operator"))
	for i, c := range shown {
		w.Add(`<th scope="col" class="number"{}>{}</th>`,
			markup.If(i == sorted, ` aria-sort="descending"`), w.control("sort", c.id, text(c.name)))
	}
	w.Add(`</tr></thead><tbody>`)
	const deepest = 30
	for i, op := range rows[v.from:v.to] {
		indent := min(level[op.Index], deepest)
		if sorted >= 0 {
			indent = 0
		}
		w.Add(`<tr data-op="{}" class="{}{}"><th scope="row"><span class="indent" aria-hidden="true">{}</span>{}`+
			`<span class="unseen">, level {}</span> <span class="quiet">{}</span></th><td>{}</td>`,
			op.ID, markup.If(at.marks(op), "selected"), markup.If(v.from+i+1 == at.From, " target"),
			strings.Repeat("· ", indent), w.operator(op), level[op.Index]+1, outlineNote(op), op.Stage.ID)
		for _, c := range shown {
			var gauge markup.Raw
			if c.id == "share" {
				gauge = bar(op.Share.Value)
			}
			w.Add(`<td class="number">{}{}</td>`, orDash(c.of(op), c.format), gauge)
		}
		w.Add(`</tr>`)
	}
	w.Add(`</tbody></table>`)
	w.pager(v, "Operators")
}

func outlineNote(op *plan.Operator) string {
	note := string(op.Role)
	if op.Sent != nil {
		note += " then " + wording.Shorten(wording.Action(op.Sent), 40)
	}
	// Each row is above those that feed it, so a CTE is named where it starts.
	if step := wording.Step(op); step != "" && (op.Consumer == nil || op.Consumer.Part != op.Part) {
		note = step + " " + note
	}
	return strings.Join(strings.Fields(note), " ")
}
