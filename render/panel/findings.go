package panel

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Basis says what a finding rests on, and how much is at stake.
func Basis(p *plan.Plan, f *plan.Finding) string {
	basis := "From estimates"
	if f.Measured {
		basis = "From actuals"
	}
	if f.Share.Known() && p.Work != plan.ByRows {
		basis += "; " + f.Share.Percent() + " of the " + wording.Metric(p.Work, p) + " is at stake"
	}
	return basis + "."
}

// Label is a finding's severity, and says if it follows from the one above.
func Label(f *plan.Finding) string {
	if f.Cause != "" {
		return "resulting " + map[plan.Severity]string{plan.Warning: "warning", plan.Critical: "critical warning"}[f.Severity]
	}
	return string(f.Severity)
}

// Warnings writes the findings that warn, each effect under its cause.
func (w *Panel) Warnings() {
	warnings := slices.DeleteFunc(slices.Clone(w.Plan.Findings), func(f *plan.Finding) bool { return !f.Alarms() })
	if len(warnings) > 0 {
		w.Add(`<h3>What is wrong</h3>`)
	}
	for i, f := range warnings {
		w.Finding(f, i == 0)
	}
}

// Notes writes the findings that do not warn, and what went well.
func (w *Panel) Notes() {
	heading := markup.Raw(`<h3>Worth knowing</h3>`)
	for _, f := range w.Plan.Findings {
		if !f.Alarms() {
			w.Add(heading)
			w.Finding(f, false)
			heading = ""
		}
	}
	if len(w.Plan.Strengths) == 0 {
		return
	}
	w.Add(`<h3>What went well</h3><ul class="strengths">`)
	for _, s := range w.Plan.Strengths {
		w.Add(`<li>{}</li>`, w.control("select", s.Operators[0].ID, text(s.Message)))
	}
	w.Add(`</ul>`)
}

// Finding writes one finding in full, folded to its headline unless open.
func (w *Panel) Finding(f *plan.Finding, open bool) {
	const mostLines = 6
	w.Add(`<details class="finding {}{}" data-finding="{}" data-id="{}-{}"{}><summary data-act="finding" data-arg="{}" data-side="{}"><span class="severity">{}</span> {}</summary>`,
		string(f.Severity), markup.If(f.Cause != "", " effect"), f.Rule, w.Side, f.ID, markup.If(open || w.Static, " open"),
		f.ID, w.Side, Label(f), f.Headline)
	w.Add(`<p>{} {}</p>`, f.Evidence, f.Why)
	if f.Caveat != "" {
		w.Add(`<p class="quiet">{}</p>`, f.Caveat)
	}
	for _, fix := range f.Fixes {
		w.Add(`<p class="fix">{}{}</p>`, fix.Advice, markup.If(fix.Rewrites, ` <em>This rewrites the table.</em>`))
		if fix.SQL != "" {
			w.code(fix.SQL)
		}
	}
	w.Add(`<p class="quiet">{}`, Basis(w.Plan, f))
	for _, line := range f.Lines[:min(len(f.Lines), mostLines)] {
		w.Add(` {}`, w.lineLink(line))
	}
	if !w.Static {
		w.Add(` {}`, w.control("help", f.Rule, text("About "+f.Rule)))
	}
	w.Add(`</p></details>`)
}
