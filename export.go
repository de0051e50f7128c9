package planscope

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/report"
)

// Format is a kind of document.
type Format string

// The formats. SVG, HTML and Embed need Drawing.Graphviz.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "md"
	HTML     Format = "html"
	SVG      Format = "svg"
	DOT      Format = "dot"
	Embed    Format = "embed" // a figure to paste into a page
)

// Formats lists every format.
var Formats = []Format{Text, JSON, Markdown, HTML, SVG, DOT, Embed}

// Drawing says how to draw. Its zero value draws a plan of up to 80 operators in full, and an overview of a
// larger one.
type Drawing struct {
	Graphviz graph.Graphviz // such as graphviz.Layout
	Expand   graph.Expand
	Room     graph.Room // to fit the picture to; each of two compared plans gets that much
	Sideways bool
	Upright  bool              // with neither this nor Sideways, a picture for a Room takes the direction that fits
	Metric   plan.Metric       // of the heat; empty for each plan's own measure of work
	Theme    graph.Theme       // of an SVG; empty for light
	Folds    []map[string]bool // for each plan, the folds that were opened or closed by hand

	// With HideFindings the document is an exercise, and has no verdict, finding or badge in any format.
	Authored figure.Authored
	Page     figure.Page // for Embed
}

// Export writes the report as one document.
func (r *Report) Export(format Format, d Drawing) (string, error) {
	captions := make([]string, len(r.Plans))
	for i := range captions {
		if len(captions) > 1 {
			captions[i] = fmt.Sprintf("Plan %d.", i+1)
		}
	}
	return eachPlan(r.Plans, captions, d.Authored).export(format, d)
}

// eachPlan is the document that tells of plans one after another.
func eachPlan(plans []*plan.Plan, captions []string, authored figure.Authored) document {
	if authored.HideFindings {
		plans = slices.Clone(plans)
		for i, p := range plans {
			plans[i] = withoutDiagnosis(p)
		}
	}
	notes := authored.Paragraphs(plans)
	return document{
		data: struct {
			*Report
			Notes []string `json:"notes,omitempty"`
		}{&Report{Schema, plans}, notes},
		plans: plans, captions: captions,
		html: func(figures []graph.Figure) string { return string(report.HTML(plans, figures, notes...)) },
		prose: func(w *report.Prose) {
			w.Notes(notes)
			for i, p := range plans {
				w.Plan(p, strings.TrimSuffix(captions[i], "."))
			}
		},
	}
}

// withoutDiagnosis copies a plan for an exercise. What is not in the copy cannot slip into any format.
func withoutDiagnosis(p *plan.Plan) *plan.Plan {
	bare := *p
	bare.Verdict, bare.Health, bare.Findings, bare.Strengths = "", "", []*plan.Finding{}, []plan.Strength{}
	return &bare
}

// Export writes the comparison as one document.
func (c *Diff) Export(format Format, d Drawing) (string, error) {
	plans := []*plan.Plan{c.Before, c.After}
	doc := eachPlan(plans, []string{"Before.", "After."}, d.Authored)
	doc.comparison = c.Comparison
	if d.Authored.HideFindings {
		return doc.export(format, d)
	}
	notes := d.Authored.Paragraphs(plans)
	doc.data = struct {
		*Diff
		Notes []string `json:"notes,omitempty"`
	}{c, notes}
	doc.html = func(figures []graph.Figure) string {
		return string(report.ComparisonHTML(c.Comparison, figures, notes...))
	}
	doc.prose = func(w *report.Prose) {
		w.Notes(notes)
		w.Comparison(c.Comparison)
	}
	return doc.export(format, d)
}

type document struct {
	data       any
	plans      []*plan.Plan
	captions   []string
	comparison *compare.Comparison // or nil
	html       func([]graph.Figure) string
	prose      func(*report.Prose)
}

func (doc document) export(format Format, d Drawing) (string, error) {
	switch format {
	case JSON:
		text, err := json.MarshalIndent(doc.data, "", " ")
		return escapeControls(string(text)) + "\n", err
	case Text, Markdown:
		w := &report.Prose{Markdown: format == Markdown}
		doc.prose(w)
		return w.String(), nil
	case DOT:
		return graph.DOT(doc.annotated(doc.figures(d), d)...), nil
	case SVG, HTML, Embed:
		if d.Graphviz == nil {
			return "", errors.New("drawing needs Drawing.Graphviz")
		}
		if format == Embed {
			return doc.embed(d)
		}
		figures := doc.figures(d)
		for _, f := range figures {
			if err := f.Scene.Layout(d.Graphviz); err != nil {
				return "", err
			}
		}
		if format == HTML {
			return doc.html(figures), nil
		}
		return string(graph.File(cmp.Or(d.Theme, graph.Light), doc.annotated(figures, d)...)), nil
	}
	return "", fmt.Errorf("there is no format %q; choose from %v", format, Formats)
}

// embed draws a comparison, or else the first plan.
func (doc document) embed(d Drawing) (string, error) {
	f := figure.Figure{
		Authored: d.Authored, Plans: doc.plans, Comparison: doc.comparison, Among: len(doc.plans),
		Graphviz: d.Graphviz, Metric: d.Metric, Height: d.Room.Height,
		Options: graph.Options{Expand: d.Expand, Sideways: d.Sideways, Upright: d.Upright},
	}
	if doc.comparison == nil {
		f.Plans = doc.plans[:1]
	}
	return f.Code(d.Page, cmp.Or(d.Room.Width, figure.Column))
}

func (doc document) figures(d Drawing) []graph.Figure {
	tags := d.Authored.Tags(doc.plans, doc.comparison)
	figures := make([]graph.Figure, len(doc.plans))
	for i, p := range doc.plans {
		options := graph.Options{
			Room: d.Room, Expand: d.Expand, Sideways: d.Sideways, Upright: d.Upright || len(doc.plans) > 1, Tags: tags,
		}
		if i < len(d.Folds) {
			options.Folds = d.Folds[i]
		}
		figures[i] = graph.Figure{Scene: graph.New(p, options), Metric: d.Metric.Or(p), Caption: doc.captions[i]}
	}
	return figures
}

// annotated puts the author's notes under the first picture, for a format that has no other place for them.
func (doc document) annotated(figures []graph.Figure, d Drawing) []graph.Figure {
	figures[0].Notes = d.Authored.Paragraphs(doc.plans)
	return figures
}

// escapeControls escapes the one control character that encoding/json leaves in and terminals obey.
func escapeControls(text string) string { return strings.ReplaceAll(text, "\u009b", `\u009b`) }
