package panel

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// state says how a query ended, and what that means for its figures.
func state(p *plan.Plan) string {
	switch {
	case p.Failure != nil && p.Failure.Kind == plan.Cancelled:
		return "cancelled, so figures are partial"
	case p.State.Partial():
		return string(p.State) + ", so figures are partial"
	}
	return string(p.State)
}

// Failure writes the engine's own error, and where it was raised.
func (w *Panel) Failure() {
	f := w.Plan.Failure
	if f == nil {
		return
	}
	w.Add(`<h3>The error <small>{}</small></h3><pre class="printed error" tabindex="0">{}</pre>`,
		f.Code, wording.Shorten(cmp.Or(f.Message, "The engine gave no message."), longestLine))
	if f.Stage != nil {
		w.Add(`<p class="quiet">Raised in {}{}{}.</p>`, w.stageLink(f.Stage),
			markup.If(f.Task != "", text(", task "+f.Task)), markup.If(f.Node != "", text(", on "+f.Node)))
	}
}

// Run writes what only the record of a query has: its retries, its memory by task and its session's settings.
func (w *Panel) Run() {
	const mostSettings = 200
	r := w.Plan.Run
	if r == nil {
		return
	}
	w.Add(`<h3>The run <small>{}</small></h3><dl class="readings">`, r.ID)
	reading := func(name, value string) { w.Add(`<div><dt>{}</dt><dd class="value">{}</dd></div>`, name, value) }
	measured := func(name string, f plan.Figure, format func(plan.Figure) string) {
		if f.Value > 0 {
			reading(name, format(f))
		}
	}
	measured("Peak memory of one task", r.TaskMemory, plan.Figure.Bytes)
	if r.RetryPolicy != "" {
		reading("Retry policy", strings.ToLower(r.RetryPolicy))
	}
	measured("Retries", r.Retries, plan.Figure.Full)
	measured("CPU time of failed tasks", r.FailedCPU, plan.Figure.Duration)
	measured("Full garbage collection, worst task", r.GC, plan.Figure.Duration)
	w.Add(`</dl>`)
	if len(r.Settings) == 0 {
		return
	}
	w.Add(`<h3>Session settings</h3><pre class="printed">`)
	for _, s := range r.Settings[:min(len(r.Settings), mostSettings)] {
		w.Add("{} = <b>{}</b>\n", s.Name, wording.Shorten(s.Value, longestLine))
	}
	w.Add(`{}</pre>`, markup.If(len(r.Settings) > mostSettings, "… the rest is in the text"))
}
