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

// Place says which part of a long table or text to show: the item numbered From, or else the selection.
type Place struct {
	From     int
	Selected *plan.Operator
	Stage    *plan.Stage // if that is what is selected
}

// marks reports whether op is the selection or a part of it.
func (at Place) marks(op *plan.Operator) bool {
	return op != nil && (op == at.Selected || op.Stage == at.Stage)
}

const outlinePage = 200

// Outline writes the operators as a table: as the tree, or sorted by a column, largest first.
func (w *Panel) Outline(sortBy string, at Place) {
	p := w.Plan
	shown := slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return !slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool { return c.of(op).Known() })
	})
	rows, level := p.Flow, make([]int, len(p.Operators))
	for _, op := range rows {
		if op.Consumer != nil {
			level[op.Index] = level[op.Consumer.Index] + 1
		}
	}
	sorted := slices.IndexFunc(shown, func(c column) bool { return c.id == sortBy })
	if sorted >= 0 {
		of := shown[sorted].of
		rows = slices.SortedStableFunc(slices.Values(rows), func(a, b *plan.Operator) int { return cmp.Compare(of(b).Value, of(a).Value) })
	}
	v := window(len(rows), outlinePage, cmp.Or(at.From, slices.IndexFunc(rows, at.marks)+1)-1)
	if w.Static {
		v = window(len(rows), 10*outlinePage, 0)
	}
	w.pager(v, "Operators")
	w.Add(`<table class="outline"><caption>Operators, each above the inputs that feed it</caption><thead><tr><th scope="col">{}</th><th scope="col">Stage</th>`, w.control("sort", "", "Operator"))
	for i, c := range shown {
		w.Add(`<th scope="col" class="number"{}>{}</th>`, markup.If(i == sorted, ` aria-sort="descending"`), w.control("sort", c.id, text(c.name)))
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
			w.Add(`<td class="number">{}{}</td>`, orDash(c.of(op), c.format), markup.If(c.id == "share", bar(op.Share.Value)))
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
	return strings.TrimSpace(note)
}

// Totals writes the work by stage, by table and by kind of operator.
func (w *Panel) Totals(at Place) {
	w.totalsBy("Stage", at, func(op *plan.Operator) string { return op.Stage.Name })
	at.Stage = nil // a stage has only a part of a table or a kind
	w.totalsBy("Table", at, (*plan.Operator).Relation)
	w.totalsBy("Kind", at, func(op *plan.Operator) string { return string(op.Kind) })
}

func (w *Panel) totalsBy(heading string, at Place, name func(*plan.Operator) string) {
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
			byName[key], totals = t, append(totals, t)
		}
		if t.count++; op.Share.Value > t.top.Share.Value {
			t.top = op
		}
		t.selected = t.selected || at.marks(op)
		t.share, t.work = t.share.Plus(op.Share), t.work.Plus(w.Plan.Work.Of(op))
		t.read, t.moved = t.read.Plus(op.RowsRead()), t.moved.Plus(plan.ByBytes.Of(op))
	}
	if totals == nil {
		return
	}
	slices.SortStableFunc(totals, func(a, b *total) int { return cmp.Compare(b.share.Value, a.share.Value) })
	w.Add(`<table class="totals"><caption>By {}{}</caption><thead><tr><th scope="col">{}</th>`, strings.ToLower(heading), markup.If(len(totals) > most, ", the first hundred"), heading)
	for _, name := range []string{"Share", wording.Metric(w.Plan.Work, w.Plan), "Operators", "Rows read", "Received"} {
		w.Add(`<th scope="col" class="number">{}</th>`, strings.ToUpper(name[:1])+name[1:])
	}
	w.Add(`</tr></thead><tbody>`)
	for i, t := range totals {
		if i >= most && !t.selected {
			continue
		}
		w.Add(`<tr{}>`, markup.If(t.selected, ` class="selected"`))
		w.Add(`<th scope="row">{}</th><td class="number">{}{}</td><td class="number">{}</td>`+
			`<td class="number">{}</td><td class="number">{}</td><td class="number">{}</td></tr>`,
			w.control("select", t.top.ID, text(t.name)), orDash(t.share, plan.Figure.Percent), bar(t.share.Value), orDash(t.work, w.Plan.Work.Format),
			t.count, orDash(t.read, plan.Figure.Count), orDash(t.moved, plan.Figure.Bytes))
	}
	w.Add(`</tbody></table>`)
}
