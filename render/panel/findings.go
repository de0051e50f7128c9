package panel

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Basis says what a finding rests on, and how much its fix could save.
func Basis(p *plan.Plan, f *plan.Finding) string {
	basis := source(f)
	if f.Share.Value > 0 {
		basis += ": " + f.Share.Percent() + " of the " + wording.Metric(p.Work, p) + " is at stake"
	}
	switch {
	case f.Saves.Value > 0:
		basis += ". A fix could save at most " + f.Saves.As(plan.Exact).Duration() + " of the elapsed time"
	case f.Share.Value == 0 && f.Alarms() && p.Work != plan.ByTime:
		basis += ", which cannot tell how much a fix would save"
	}
	return basis + "."
}

func source(f *plan.Finding) string {
	if f.Measured {
		return "From actuals"
	}
	return "From estimates"
}

// Proviso says what to know before running a fix.
func Proviso(p *plan.Plan, fix plan.Fix) string {
	switch {
	case fix.Rewrite != nil && fix.SQL != "":
		return "Run this first, and then the fixed query."
	case fix.Rewrites:
		return "This rewrites the table."
	case fix.Sketch && !p.Bound():
		return "Adapt this shape, or add the SQL to get the whole query where it can be rewritten safely."
	case fix.Sketch:
		return "Adapt this shape to your query."
	}
	return ""
}

// Label is a finding's severity, and says if it follows from the one above.
func Label(f *plan.Finding) string {
	switch {
	case f.Cause == "":
		return string(f.Severity)
	case f.Severity == plan.Critical:
		return "resulting critical warning"
	}
	return "resulting warning"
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

// firstFix writes the SQL of the verdict's fix, for a screen on which the findings are far below the verdict.
func (w *Panel) firstFix() {
	if w.Static || len(w.Plan.Findings) == 0 {
		return
	}
	first := w.Plan.Findings[0]
	if !first.Alarms() || len(first.Fixes) == 0 || first.Fixes[0].SQL == "" && first.Fixes[0].Rewrite == nil {
		return
	}
	w.Add(`<div class="first-fix"><p class="quiet">{}</p>`, Proviso(w.Plan, first.Fixes[0]))
	w.fixSQL(first, 0)
	w.Add(`</div>`)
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

// Finding writes one finding in full, folded to its headline unless it is open. Its saving is stated once: in its
// heading, or by the verdict, which is about the one that is open.
func (w *Panel) Finding(f *plan.Finding, open bool) {
	const mostLines = 6
	basis := source(f) + "."
	if f.Saves.Value == 0 {
		basis = Basis(w.Plan, f)
	}
	w.Add(`<details class="finding {}{}" data-finding="{}" data-id="{}-{}"{}>`+
		`<summary data-act="finding" data-arg="{}" data-side="{}">`+
		`<span class="severity">{}<span class="quiet">{}</span></span> {}</summary>`,
		string(f.Severity), markup.If(f.Cause != "", " effect"), f.Rule, w.Side, f.ID,
		markup.If(open || w.Static, " open"),
		f.ID, w.Side, wording.Capitalize(Label(f)),
		markup.If(f.Saves.Value > 0 && !open, markup.Of(" · up to {} to save", f.Saves.As(plan.Exact).Duration())), f.Headline)
	w.Add(`<p>{} {}</p>`, f.Evidence, f.Why)
	for i, fix := range f.Fixes {
		w.Add(`<p class="fix{}">{} <em>{}</em></p>`, markup.If(i == 0, " first"), fix.Advice, Proviso(w.Plan, fix))
		w.fixSQL(f, i)
	}
	if f.Caveat != "" {
		w.Add(`<p class="caveat">{}</p>`, f.Caveat)
	}
	w.Add(`<p class="quiet basis">{}`, basis)
	if Folded(w.Plan) && !w.Static {
		w.Add(` {}`, w.control("cite", f.ID, "See the text"))
	} else {
		for _, line := range f.Lines[:min(len(f.Lines), mostLines)] {
			w.Add(` {}`, w.lineLink(line))
		}
	}
	if !w.Static {
		w.Add(` {}`, w.control("help", f.Rule, text("About "+f.Rule)))
	}
	w.Add(`</p></details>`)
}
