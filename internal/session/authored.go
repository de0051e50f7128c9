package session

// What an author makes of a plan: a figure, its embed code, and the notes beside the graph.

import (
	"strconv"

	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
)

func (c *call) figure() figure.Figure {
	v := c.view
	return figure.Figure{
		Authored: v.authored(), Plans: c.plans(), Comparison: c.comparison(),
		Among:    len(c.reports[0].Plans) + len(c.afterPlans()),
		Graphviz: c.graphviz, Metric: v.Metric, Selected: c.selected(), Asked: v.Asked,
		Options: graph.Options{Expand: v.Expand, Sideways: v.Sideways, Upright: v.Upright},
	}
}

// drawFigure draws for the request's room alone, since the element asks again when that changes.
// It takes the key of a summary to open first, if the reader clicked one.
func drawFigure(c *call) error {
	const oneCard = 240
	f, width := c.figure(), c.Width
	if c.Height > 0 { // with no room for one plan under the other, they share the width
		width /= float64(len(c.sides))
	}
	width = max(width, oneCard)
	f.Folds, f.Height = c.view.Folds, c.Height
	if c.Argument != "" && c.Side >= 0 && c.Side < len(c.sides) {
		c.view.setFolds(c.Side, true, f.Unfold(c.Side, c.Argument, width)...)
		f.Folds = c.view.Folds
	}
	written, err := f.Write(width, 0)
	c.parts["figure"], c.parts["style"] = string(written.Markup), string(written.Style)
	return err
}

// embedCode takes the address of planscope.js.
func embedCode(c *call) error {
	shown, err := c.shared()
	if err != nil {
		return err
	}
	v := shown.view
	page := figure.Page{Script: c.Argument, Texts: shown.texts}
	add := func(wanted bool, name, value string) {
		if wanted {
			page.Attributes = append(page.Attributes, figure.Attribute{Name: name, Value: value})
		}
	}
	add(v.Engine != "", "engine", string(v.Engine))
	add(v.Tab != "", "view", v.Tab)
	add(v.Side > 0, "side", "after")
	add(v.Selected != "", "selected", v.Selected)
	add(v.Step > 0, "step", strconv.Itoa(v.Step))
	add(v.Plan > 0, "plan", strconv.Itoa(v.Plan+1))
	add(v.AfterPlan > 0, "after-plan", strconv.Itoa(v.AfterPlan+1))
	add(v.Pair, "pair", "true")
	c.parts["file"], err = shown.figure().Code(page, figure.Column)
	return err
}

// notes writes those of the selected operator, or else all.
func (c *call) notes(w *panel.Panel) {
	selected, plans := c.selected(), c.plans()
	for _, note := range c.view.Notes {
		pinned, place := note.Pinned(plans), note.Place(plans)
		switch {
		case selected != nil && selected != pinned:
		case pinned == nil:
			where := markup.If(place != "", markup.Of(` <span class="quiet">({}.)</span>`, place))
			w.Add(`<p class="note">{}{}</p>`, note.Text, where)
		default:
			w.Add(`<p class="note"><button class="link" data-act="select" data-arg="{}" data-side="{}">`,
				pinned.ID, note.Side)
			w.Add(`{}</button> {}</p>`, place, note.Text)
		}
	}
}
