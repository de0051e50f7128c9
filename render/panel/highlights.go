package panel

import (
	"slices"
	"sort"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// The length of each list of highlights.
const highlights = 4

// Highlights writes where the work is and what moves.
func (w *Panel) Highlights() {
	w.phases()
	w.steps()
	w.hotspots()
	w.exchanges()
}

func (w *Panel) phases() {
	p := w.Plan
	// A split that is all work, but for crumbs, tells nothing that the strip does not.
	const crumb = 0.05
	elsewhere := func(phase plan.Phase) bool {
		return phase.Kind != plan.Working && phase.Time.Per(p.Totals.Elapsed).Value >= crumb
	}
	if slices.ContainsFunc(p.Phases, elsewhere) {
		w.Add(`<h3>Where the time went <small>{} in all</small></h3><ul class="ranked">`, p.Totals.Elapsed.Duration())
		for _, phase := range p.Phases {
			w.Add(`<li><span>{}</span><b>{}</b>{}</li>`,
				wording.Phase(phase.Kind, p), phase.Time.Duration(), bar(phase.Time.Per(p.Totals.Elapsed).Value))
		}
		w.Add(`</ul>`)
	}
}

// steps lists the costliest CTEs. A report has no Totals to turn to, so it gets the whole table.
func (w *Panel) steps() {
	p, steps := w.Plan, w.Plan.Steps()
	if len(steps) == 0 || p.Work == "" {
		return
	}
	if w.Static {
		w.Add(`<div class="wide" tabindex="0">`)
		w.totalsByCTE(Place{})
		w.Add(`</div>`)
		return
	}
	share := func(part *plan.Part) float64 { return part.Share.Value }
	w.Add(`<h3>By CTE <small>{}</small></h3><ul class="ranked">`, wording.Metric(p.Work, p))
	for _, part := range plan.Largest(append(steps, p.Unplaced()), highlights, share) {
		if part.Share.Value == 0 {
			break
		}
		name, lines := wording.Unplaced, ""
		if part.Kind != "" {
			name, lines = wording.PartName(part), wording.Lines(part.Lines)
		}
		top := plan.Largest(part.Operators, 1, func(op *plan.Operator) float64 { return op.Share.Value })[0]
		w.Add(`<li><span>{} <small>{}</small></span><b>{}</b>{}</li>`,
			w.control("select", top.ID, text(name)), lines, part.Share.Percent(), bar(part.Share.Value))
	}
	w.Add(`</ul>`)
}

func (w *Panel) hotspots() {
	if p := w.Plan; p.Work != "" {
		w.Add(`<h3>Where the work is <small>{}</small></h3><ul class="ranked">`, wording.Metric(p.Work, p))
		for _, spot := range p.Hotspots(highlights) {
			where := wording.HotspotStep(spot)
			if where == "" && len(spot.Stages()) == 1 && len(p.Stages) > 1 {
				where = spot.Top.Stage.Name
			}
			w.Add(`<li><span>{} <small>{}</small></span><b>{}</b>{}</li>`,
				w.control("select", spot.Top.ID, text(wording.Hotspot(spot))), where, spot.Share.Percent(),
				bar(spot.Share.Value))
		}
		w.Add(`</ul>`)
	}
}

func (w *Panel) exchanges() {
	p := w.Plan
	moving := slices.DeleteFunc(slices.Clone(p.Exchanges), func(x *plan.Exchange) bool { return x.Stays })
	if len(moving) == 0 {
		return
	}
	lineage := plan.NewLineage(p)
	largest := largestFirst(moving)
	w.Add(`<h3>What moves <small>{}</small></h3><ul class="ranked moves">`, wording.Plural(len(largest), "exchange"))
	// A query that repeats a subquery repeats its exchanges, which would fill the list.
	const considered = 100
	type likeness struct {
		movement plan.Movement
		rows     string
	}
	var order []likeness
	alike := map[likeness][]*plan.Exchange{}
	for _, x := range largest[:min(len(largest), considered)] {
		like := likeness{x.Movement, wording.Rows(lineage, x.Sender)}
		if alike[like] == nil {
			order = append(order, like)
		}
		alike[like] = append(alike[like], x.Exchange)
	}
	for _, like := range order[:min(len(order), highlights)] {
		x, more := alike[like][0], len(alike[like])-1
		var moved plan.Figure
		for _, each := range alike[like] {
			moved = moved.Plus(each.BytesMoved())
		}
		label := markup.Of("<b>{}</b> {}", string(like.movement), like.rows)
		w.Add(`<li>{}<small>{}{}</small>{}</li>`, w.control("select", x.Receiver.ID, label), wording.Volume(x),
			markup.If(more > 0, markup.Of(", and {} more like it", more)), bar(moved.Per(p.Totals.BytesMoved).Value))
	}
	w.Add(`</ul>`)
}

// largestFirst sorts by volume. It works each exchange's bytes out once, which settles most comparisons.
func largestFirst(exchanges []*plan.Exchange) []sizedExchange {
	sorted := make([]sizedExchange, len(exchanges))
	for i, x := range exchanges {
		sorted[i] = sizedExchange{x, x.BytesMoved().Value}
	}
	sort.SliceStable(sorted, func(i, j int) bool {
		a, b := sorted[i], sorted[j]
		return a.bytes > b.bytes || a.bytes == b.bytes && plan.ByVolume(a.Exchange, b.Exchange) > 0
	})
	return sorted
}

type sizedExchange struct {
	*plan.Exchange
	bytes float64
}
