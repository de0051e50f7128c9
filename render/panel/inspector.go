package panel

import (
	"slices"

	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/cluster"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/timeline"
	"github.com/planscope/planscope/wording"
)

// Operator writes everything that is known of an operator.
func (w *Panel) Operator(op *plan.Operator, hideFindings bool) {
	w.Add(`<h2>{}</h2><p class="quiet">{} · {}`, wording.Title(op), w.stageLink(op.Stage), w.lineLink(op.Line))
	if op.Role != "" {
		w.Add(` · {}`, string(op.Role))
	}
	w.inStep(op)
	w.Add(`</p><p>{}</p>`, teach.Define(op.Name))
	if op.Joins != nil && op.Joins.Label != "" {
		w.Add(`<p><b>{}.</b> {}</p>`, op.Joins.Label, teach.Define(op.Joins.Label))
	}
	if !w.Static {
		w.Add(`{}`, cluster.Operator(w.Plan, op))
	}
	for _, f := range w.Plan.Findings {
		if !hideFindings && slices.Contains(f.Operators, op) {
			w.Finding(f, false)
		}
	}
	const mostExchanges = 10
	shown := 0
	for _, x := range op.Stage.Received {
		if x.Receiver == op && shown < mostExchanges {
			w.Add(`<p><b>{}</b> from {}: {}. <span class="quiet">{}</span></p>`,
				wording.Action(x), w.stageLink(x.From), wording.Volume(x), teach.Define(string(x.Movement)))
			shown++
		}
	}
	w.Add(`{}`, timeline.Spread(w.Plan, op.Spread))
	w.readings(teach.OperatorReadings(w.Plan, op))
	w.facts(op)
	w.printed(op.Printed, op.Details)
}

// inStep adds op's CTE to a line of remarks.
func (w *Panel) inStep(op *plan.Operator) {
	if step := wording.Step(op); step != "" {
		w.Add(` · {}`, step)
	}
}

// Stage writes everything that is known of a stage.
func (w *Panel) Stage(s *plan.Stage) {
	w.Add(`<h2>{}</h2><p class="quiet">{} · {}{}</p>`,
		s.Name, s.Distribution, w.lineLink(s.Line), markup.If(s.Critical, " · on the critical path"))
	switch {
	case s.Missing:
		w.Add(`<p>The plan reads this stage, but it is not in the paste.</p>`)
	case w.Plan.StagesInferred:
		w.Add(`<p>The engine printed no stages. This one is inferred from where rows move.</p>`)
	}
	w.Add(`{}`, timeline.StageSpread(w.Plan, s))
	w.readings(teach.StageReadings(w.Plan, s))
	if len(s.Details) > 0 {
		w.printed(s.Name, s.Details)
	}
}

func (w *Panel) readings(list []teach.Reading) {
	if len(list) == 0 {
		return
	}
	w.Add(`<dl class="readings">`)
	for i, r := range list {
		if w.Static || r.Meaning == "" {
			w.Add(`<div><dt>{}</dt><dd class="value">{}</dd><dd class="quiet">{}</dd></div>`, r.Name, r.Value, r.Meaning)
			continue
		}
		// A key or a tap gives the name the focus, which shows its meaning as hovering does.
		w.Add(`<div><dt tabindex="0" aria-describedby="meaning{}">{}</dt><dd class="value">{}</dd>`+
			`<dd><span role="tooltip" id="meaning{}">{}</span></dd></div>`, i, r.Name, r.Value, i, r.Meaning)
	}
	w.Add(`</dl>`)
}

// Longer lines and lists than these would hold up the page.
const (
	longestLine = 4000
	mostDetails = 300
)

func (w *Panel) printed(head string, details []plan.Detail) {
	w.Add(`<h3>As printed</h3><pre class="printed">{}`, wording.Shorten(head, longestLine))
	for _, d := range details[:min(len(details), mostDetails)] {
		w.Add("\n  {}", wording.Shorten(d.String(), longestLine))
	}
	w.Add(`{}</pre>`, markup.If(len(details) > mostDetails, "\n  … the rest is in the text"))
}

// Step writes one step of the walk-through. number counts from 1.
func (w *Panel) Step(step teach.Step, number, steps int) {
	w.Add(`<div class="walk"><p class="quiet">Step {} of {} · {}`, number, steps, step.Operators[0].Stage.Name)
	w.inStep(step.Operators[0])
	w.Add(`</p><h2>{}</h2><p>{}</p>`, step.Title, step.Text)
	if step.Exchange {
		w.Add(`{}`, cluster.Exchange(w.Plan, step.Operators[1].Sent))
	} else {
		w.Add(`{}`, cluster.InPlace(w.Plan, step.Operators[0]))
	}
	for _, f := range step.Findings {
		w.Add(`<p class="finding {}"><b>{}</b> {}</p>`, string(f.Severity), f.Headline, f.Evidence)
	}
	w.Add(`<p class="buttons"><button data-act="step" data-arg="-1"{}>Previous</button> `+
		`<button class="primary" data-act="step" data-arg="+1"{}>Next</button>`+
		` <button data-act="step" data-arg="0">Close</button></p></div>`,
		markup.If(number == 1, ` aria-disabled="true"`), markup.If(number == steps, ` aria-disabled="true"`))
}
