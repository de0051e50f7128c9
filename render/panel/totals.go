package panel

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Totals writes the work by CTE, by stage, by table and by kind of operator.
func (w *Panel) Totals(at Place) {
	selection := Place{Selected: at.Selected} // a stage has only a part of a CTE, a table or a kind
	w.totalsByCTE(selection)
	w.totalsBy("Stage", "stage", at, func(op *plan.Operator) string { return op.Stage.Name })
	w.totalsBy("Table", "table", selection, (*plan.Operator).Relation)
	w.totalsBy("Kind", "kind", selection, func(op *plan.Operator) string { return string(op.Kind) })
}

func (w *Panel) totalsByCTE(at Place) {
	names := map[*plan.Part]string{nil: wording.Unplaced}
	for _, part := range w.Plan.Steps() {
		names[part] = wording.PartName(part) + ", " + wording.Lines(part.Lines)
	}
	if len(names) > 1 {
		w.totalsBy("CTE", "CTE", at, func(op *plan.Operator) string { return names[op.Part] })
	}
}

func (w *Panel) totalsBy(heading, noun string, at Place, name func(*plan.Operator) string) {
	const most = 100
	type total struct {
		name              string
		top               *plan.Operator
		count             int
		selected          bool
		share, work, read plan.Figure
		moved             plan.Figure
	}
	var totals []*total
	byName := map[string]*total{}
	for _, op := range w.Plan.Operators {
		key := name(op)
		if key == "" {
			continue
		}
		t := byName[key]
		if t == nil {
			t = &total{name: key, top: op}
			byName[key] = t
			totals = append(totals, t)
		}
		t.count++
		if op.Share.Value > t.top.Share.Value {
			t.top = op
		}
		t.selected = t.selected || at.marks(op)
		t.share, t.work = t.share.Plus(op.Share), t.work.Plus(w.Plan.Work.Of(op))
		t.read, t.moved = t.read.Plus(w.Plan.RowsRead(op)), t.moved.Plus(plan.ByBytes.Of(op))
	}
	if totals == nil {
		return
	}
	slices.SortStableFunc(totals, func(a, b *total) int { return cmp.Compare(b.share.Value, a.share.Value) })
	w.Add(`<table class="totals"><caption>By {}{}</caption><thead><tr><th scope="col">{}</th>`,
		noun, markup.If(len(totals) > most, ", the first hundred"), heading)
	for _, name := range []string{"Share", wording.Metric(w.Plan.Work, w.Plan), "Operators", "Rows read", "Received"} {
		w.Add(`<th scope="col" class="number">{}</th>`, wording.Capitalize(name))
	}
	w.Add(`</tr></thead><tbody>`)
	for i, t := range totals {
		if i >= most && !t.selected {
			continue
		}
		w.Add(`<tr{}>`, markup.If(t.selected, ` class="selected"`))
		w.Add(`<th scope="row">{}</th><td class="number">{}{}</td><td class="number">{}</td>`+
			`<td class="number">{}</td><td class="number">{}</td><td class="number">{}</td></tr>`,
			w.control("select", t.top.ID, text(t.name)), orDash(t.share, plan.Figure.Percent), bar(t.share.Value),
			orDash(t.work, w.Plan.Work.Format),
			t.count, orDash(t.read, plan.Figure.Count), orDash(t.moved, plan.Figure.Bytes))
	}
	w.Add(`</tbody></table>`)
}
