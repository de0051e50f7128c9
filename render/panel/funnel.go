package panel

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// A funnelStep is one of the points at which a plan's rows are counted.
type funnelStep struct {
	verb, meaning string
	rows          plan.Figure
}

// funnelSteps lists the points that the plan has a count for. One alone is no funnel.
func funnelSteps(f plan.Funnel) (steps []funnelStep) {
	last := funnelStep{"returned", "The rows of the result", f.Returned}
	if f.Writes {
		last = funnelStep{"written", "The rows that reach the write", f.Returned}
	}
	for _, step := range []funnelStep{
		{"read", "The rows that all the scans read", f.Read},
		{"joined", "The rows that the largest join returns", f.Joined},
		{"moved", "The rows that all the exchanges carry, with each copy of a broadcast", f.Moved},
		last,
	} {
		if step.rows.Known() {
			steps = append(steps, step)
		}
	}
	if len(steps) < 2 {
		return nil
	}
	return steps
}

func funnelTitle(p *plan.Plan) string {
	if p.Analyzed {
		return "Rows"
	}
	return "Estimated rows"
}

// Funnel words the funnel in a line, or is empty: "Rows: 3.7 M read → 7.2 M joined → 2.1 M moved → 30 returned".
func Funnel(p *plan.Plan) string {
	var counts []string
	for _, step := range funnelSteps(p.Funnel) {
		counts = append(counts, step.rows.Count()+" "+step.verb)
	}
	if counts == nil {
		return ""
	}
	return funnelTitle(p) + ": " + strings.Join(counts, " → ")
}

// funnel draws the steps as bars to one scale, so that a result that is a sliver of the work looks like one.
func (w *Panel) funnel() {
	steps, most := funnelSteps(w.Plan.Funnel), 1.0
	if steps == nil {
		return
	}
	for _, step := range steps {
		most = max(most, step.rows.Value)
	}
	w.Add(`<ol class="funnel" aria-label="{}">`, funnelTitle(w.Plan))
	for i, step := range steps {
		verb := step.verb
		if i == 0 {
			verb = strings.ToLower(funnelTitle(w.Plan)) + " " + verb
		}
		w.Add(`<li title="{}"><b>{}</b> {}{}</li>`, step.meaning, step.rows.Count(), verb, bar(step.rows.Value/most))
	}
	w.Add(`</ol>`)
}
