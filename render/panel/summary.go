package panel

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/statement"
	"github.com/planscope/planscope/wording"
)

// Fact is one item of the summary strip.
type Fact struct{ Name, Value string }

// Facts sums up a plan. What it does not have is left out.
func Facts(p *plan.Plan) []Fact {
	basis, estimated := "estimates only", "est. "
	if p.Analyzed {
		basis, estimated = "measured", ""
	}
	facts := []Fact{{"Engine", strings.Join(strings.Fields(profile.Of(p).Name+" "+p.Version+" "+p.Optimizer), " ") + ", " + basis}}
	if p.State != "" {
		facts = append(facts, Fact{"State", state(p)})
	}
	add := func(name, prefix string, f plan.Figure, format func(plan.Figure) string) {
		if f.Known() {
			facts = append(facts, Fact{name, prefix + format(f)})
		}
	}
	t := p.Totals
	add("Queued", "", t.Queued, plan.Figure.Duration)
	add("Planning", "", t.Planning, plan.Figure.Duration)
	add("Execution", "", t.Execution, plan.Figure.Duration)
	add("CPU", "", t.CPU, plan.Figure.Duration)
	stages := plan.Exactly(float64(len(p.Stages))).Full()
	if p.StagesInferred {
		stages += " (inferred)"
	}
	facts = append(facts, Fact{"Stages", stages})
	add("Rows read", estimated, t.RowsRead, plan.Figure.Count)
	add("Moved", estimated, t.BytesMoved, plan.Figure.Bytes)
	add("Peak memory", "", t.PeakMemory, plan.Figure.Bytes)
	add("Spilled", "", t.Spilled, plan.Figure.Bytes)
	return facts
}

// Summary writes the verdict and the strip of facts.
func (w *Panel) Summary(hideVerdict bool) {
	if !hideVerdict {
		first, rest, more := strings.Cut(w.Plan.Verdict, ". ")
		w.Add(`<p class="verdict {}"><b>{}{}</b> {}</p>`, string(w.Plan.Health), first, markup.If(more, "."), rest)
		w.firstFix()
	}
	w.Add(`<dl class="strip">`)
	for _, fact := range Facts(w.Plan) {
		w.Add(`<div><dt>{}</dt><dd>{}</dd></div>`, fact.Name, fact.Value)
	}
	w.Add(`</dl>`)
}

// Notices writes what was repaired, guessed or skipped. The first is always in sight.
func (w *Panel) Notices(label string) {
	const most = 50
	notices := w.Plan.Notices
	if len(notices) == 0 {
		return
	}
	w.Add(`<details class="notices"{}><summary>{}{}, from line {}: {}</summary><ul>`,
		markup.If(w.Static, " open"), label, wording.Plural(len(notices), "notice"), notices[0].Line, notices[0].Message)
	for _, notice := range notices[:min(len(notices), most)] {
		w.Add(`<li>{}: {}</li>`, w.lineLink(notice.Line), notice.Message)
	}
	w.Add(`{}</ul></details>`, markup.If(len(notices) > most, "<li>The rest are in the margin of the text.</li>"))
}

const highlights = 4

// Highlights writes where the work is and what moves.
func (w *Panel) Highlights() {
	p := w.Plan
	// A split that is all work, but for crumbs, tells nothing that the strip does not.
	const crumb = 0.05
	elsewhere := func(phase plan.Phase) bool {
		return phase.Kind != plan.Working && phase.Time.Per(p.Totals.Elapsed).Value >= crumb
	}
	if slices.ContainsFunc(p.Phases, elsewhere) {
		w.Add(`<h3>Where the time went <small>{} in all</small></h3><ul class="ranked">`, p.Totals.Elapsed.Duration())
		for _, phase := range p.Phases {
			w.Add(`<li><span>{}</span><b>{}</b>{}</li>`, wording.Phase(phase.Kind, p), phase.Time.Duration(), bar(phase.Time.Per(p.Totals.Elapsed).Value))
		}
		w.Add(`</ul>`)
	}
	if p.Work != "" {
		w.Add(`<h3>Where the work is <small>{}</small></h3><ul class="ranked">`, wording.Metric(p.Work, p))
		for _, spot := range p.Hotspots(highlights) {
			stage := markup.If(spot.Count == 1 && len(p.Stages) > 1, text(spot.Top.Stage.Name))
			w.Add(`<li><span>{} <small>{}</small></span><b>{}</b>{}</li>`,
				w.control("select", spot.Top.ID, text(wording.Hotspot(spot))), stage, spot.Share.Percent(), bar(spot.Share.Value))
		}
		w.Add(`</ul>`)
	}
	if len(p.Exchanges) == 0 {
		return
	}
	lineage := plan.NewLineage(p)
	largest := slices.SortedStableFunc(slices.Values(p.Exchanges), func(a, b *plan.Exchange) int { return plan.ByVolume(b, a) })
	w.Add(`<h3>What moves <small>{}</small></h3><ul class="ranked moves">`, wording.Plural(len(largest), "exchange"))
	// A query that repeats a subquery repeats its exchanges, which would fill the list.
	const considered = 100
	var labels []markup.Raw
	alike := map[markup.Raw][]*plan.Exchange{}
	for _, x := range largest[:min(len(largest), considered)] {
		label := markup.Of("<b>{}</b> {}", string(x.Movement), wording.Rows(lineage, x.Sender))
		if alike[label] = append(alike[label], x); len(alike[label]) == 1 {
			labels = append(labels, label)
		}
	}
	for _, label := range labels[:min(len(labels), highlights)] {
		x, more := alike[label][0], len(alike[label])-1
		var moved plan.Figure
		for _, each := range alike[label] {
			moved = moved.Plus(each.BytesMoved())
		}
		w.Add(`<li>{}<small>{}{}</small>{}</li>`, w.control("select", x.Receiver.ID, label), wording.Volume(x),
			markup.If(more > 0, markup.Of(", and {} more like it", more)), bar(moved.Per(p.Totals.BytesMoved).Value))
	}
	w.Add(`</ul>`)
}

// Statement writes the SQL with some of its parts marked. Of a huge one, it writes the part around the first mark.
func (w *Panel) Statement(marks []statement.Span) {
	const most = 200_000
	sql := w.Plan.SQL
	from := 0
	if len(marks) > 0 && marks[0].To > most {
		from = max(marks[0].From-most/2, 0)
	}
	to := min(from+most, len(sql))
	w.Add(`<pre>{}`, markup.If(from > 0, "…"))
	for _, mark := range marks {
		if mark.To <= to {
			w.Add(`{}<mark>{}</mark>`, sql[from:mark.From], sql[mark.From:mark.To])
			from = mark.To
		}
	}
	w.Add(`{}{}</pre>{}`, sql[from:to], markup.If(to < len(sql), "…"),
		markup.If(len(sql) <= most, `<button data-do="copy" aria-label="Copy the statement">Copy</button>`))
}

// SQL writes the statement, if it was pasted.
func (w *Panel) SQL() {
	if w.Plan.SQL != "" {
		w.Add(`<h3>The statement</h3>`)
		w.code(wording.Shorten(w.Plan.SQL, 20_000))
	}
}
