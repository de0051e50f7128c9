package report

import (
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/listing"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/scheme"
	"github.com/planscope/planscope/render/timeline"
)

const reportStyle = `:root{color-scheme:light dark}body{max-width:1100px;margin:0 auto;padding:8px 24px 40px}` +
	`.figure{margin:12px 0;overflow:auto;text-align:center}.wide{overflow:auto}` +
	`@media print{.figure svg{max-width:100%;height:auto}}`

// document needs no script, and its policy forbids any.
func document(body markup.Raw) markup.Raw {
	return markup.Of(`<!doctype html><html lang="en"><meta charset="utf-8">`+
		`<meta name="viewport" content="width=device-width,initial-scale=1">`+
		`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`+
		`<title>Planscope report</title><style>{}{}</style><body class="panels"><main>`+
		`<h1>Planscope report</h1>{}</main></body></html>`+"\n",
		markup.Raw(scheme.Both(panel.Style+timeline.Style+listing.Style)), markup.Raw(reportStyle), body)
}

func addFigure(w *panel.Panel, figures ...graph.Figure) {
	w.Add(`<div class="figure" tabindex="0">{}</div>`, graph.File("", figures...))
}

func addNotes(w *panel.Panel, notes []string) {
	for _, note := range notes {
		w.Add(`<p class="note">{}</p>`, note)
	}
}

// HTML writes a page about the plans, with a figure for each. An author's notes come first.
func HTML(plans []*plan.Plan, figures []graph.Figure, notes ...string) markup.Raw {
	w := &panel.Panel{Static: true}
	addNotes(w, notes)
	for i, p := range plans {
		w.Plan = p
		w.Add(`<h2>Plan {} of {}{}{}</h2>`, i+1, len(plans), markup.If(p.Label != "", ": "), p.Label)
		w.Summary(p.Verdict == "") // an exercise has none
		w.Notices("")
		w.Warnings()
		w.Failure()
		addFigure(w, figures[i])
		if p.Timeline != nil {
			w.Add(`<h3>Timeline</h3>{}`, timeline.Draw(p, timeline.Options{Static: true}))
		}
		w.Highlights()
		w.Notes()
		w.Run()
		w.SQL()
		w.Add(`<div class="wide" tabindex="0">`)
		w.Outline("", panel.Place{})
		w.Add(`</div>`)
	}
	return document(w.Raw())
}

// ComparisonHTML writes a page about a comparison, with both figures side by side.
func ComparisonHTML(c *compare.Comparison, figures []graph.Figure, notes ...string) markup.Raw {
	w := &panel.Panel{Static: true}
	addNotes(w, notes)
	w.Add(`<h2>Before and after</h2>`)
	w.ComparisonSummary(c)
	addFigure(w, figures...)
	w.Comparison(c)
	w.Differences(c)
	return document(w.Raw())
}
