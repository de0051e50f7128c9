package planscope

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/report"
)

// Format is a kind of document.
type Format string

// The formats. SVG and HTML need Drawing.Graphviz.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "md"
	HTML     Format = "html"
	SVG      Format = "svg"
	DOT      Format = "dot"
)

// Formats lists every format.
var Formats = []Format{Text, JSON, Markdown, HTML, SVG, DOT}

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
}

// Export writes the report as one document.
func (r *Report) Export(format Format, d Drawing) (string, error) {
	captions := make([]string, len(r.Plans))
	for i := range captions {
		if len(captions) > 1 {
			captions[i] = fmt.Sprintf("Plan %d.", i+1)
		}
	}
	return document{
		data: r, plans: r.Plans, captions: captions,
		html: func(figures []graph.Figure) string { return string(report.HTML(r.Plans, figures)) },
		prose: func(w *report.Prose) {
			for i, p := range r.Plans {
				w.Plan(p, strings.TrimSuffix(captions[i], "."))
			}
		},
	}.export(format, d)
}

// Export writes the comparison as one document.
func (c *Diff) Export(format Format, d Drawing) (string, error) {
	return document{
		data: c, plans: []*plan.Plan{c.Before, c.After}, captions: []string{"Before.", "After."}, tags: panel.Tags(c.Comparison),
		html:  func(figures []graph.Figure) string { return string(report.ComparisonHTML(c.Comparison, figures)) },
		prose: func(w *report.Prose) { w.Comparison(c.Comparison) },
	}.export(format, d)
}

type document struct {
	data     any
	plans    []*plan.Plan
	captions []string
	tags     map[*plan.Operator]graph.Tag
	html     func([]graph.Figure) string
	prose    func(*report.Prose)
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
		var dot strings.Builder
		for _, f := range doc.figures(d) {
			dot.WriteString(f.DOT())
		}
		return dot.String(), nil
	case SVG, HTML:
		if d.Graphviz == nil {
			return "", errors.New("drawing needs Drawing.Graphviz")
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
		return string(graph.File(cmp.Or(d.Theme, graph.Light), figures...)), nil
	}
	return "", fmt.Errorf("there is no format %q; choose from %v", format, Formats)
}

func (doc document) figures(d Drawing) []graph.Figure {
	figures := make([]graph.Figure, len(doc.plans))
	for i, p := range doc.plans {
		options := graph.Options{
			Room: d.Room, Expand: d.Expand, Sideways: d.Sideways, Upright: d.Upright || len(doc.plans) > 1, Tags: doc.tags,
		}
		if i < len(d.Folds) {
			options.Folds = d.Folds[i]
		}
		figures[i] = graph.Figure{Scene: graph.New(p, options), Metric: d.Metric.Or(p), Caption: doc.captions[i]}
	}
	return figures
}

// escapeControls escapes the one control character that encoding/json leaves in and terminals obey.
func escapeControls(text string) string { return strings.ReplaceAll(text, "\u009b", `\u009b`) }
