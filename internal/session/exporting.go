package session

// The files that the Share dialog exports.

import (
	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/scheme"
	"github.com/planscope/planscope/render/timeline"
)

// The views other than the graph that are pictures. The page draws their HTML as an image, because only a browser
// can lay it out.
const (
	timelineTab = "timeline"
	flameTab    = "flame"
)

// openPicture names the open view if it is such a picture, and has something to draw.
func (c *call) openPicture() string {
	switch p := c.current().plan; {
	case c.view.Tab == timelineTab && p.Timeline != nil:
		return "timeline"
	case c.view.Tab == flameTab && p.Work != "":
		return "flame graph"
	}
	return ""
}

// pictured tells the user what an SVG or a PNG will show.
func (c *call) pictured() string {
	subject := "the graph, as it is folded"
	if c.diff != nil {
		subject = "the graphs of both plans, as they are folded"
	}
	switch picture := c.openPicture(); {
	case picture != "" && c.diff != nil:
		subject = "the " + picture + " of the " + panel.Sides[c.view.Side] + " plan"
	case picture != "":
		subject = "the " + picture
	case c.view.Tab != "" && c.view.Tab != "graph":
		return "The " + tabName(c.view.Tab) + " tab has no picture, so SVG and PNG show " + subject + "."
	}
	return "SVG and PNG show " + subject + "."
}

// picturedPane is the open view without its controls, under the name of its plan.
func (c *call) picturedPane() string {
	w := &panel.Panel{Plan: c.current().plan, Side: c.view.Side}
	if c.diff != nil {
		w.Add(`<h3>{}</h3>`, panel.Sides[c.view.Side])
	}
	if c.view.Tab == timelineTab {
		w.Add(`{}`, timeline.Draw(w.Plan, timeline.Options{State: c.view.timeline(), Static: true}))
	} else {
		w.Flame(panel.Place{})
	}
	return string(w.Raw())
}

func paneStyle(dark bool) string {
	style := panel.Style + timeline.Style + graph.Style
	if dark {
		return scheme.Dark(style)
	}
	return scheme.Light(style)
}

func export(c *call) error {
	shown, err := c.outgoing()
	if err != nil {
		return err
	}
	if planscope.Format(c.Argument) == planscope.SVG && shown.openPicture() != "" {
		c.parts["picture"] = shown.picturedPane()
		c.parts["style"] = paneStyle(c.Dark)
		return nil
	}
	v := c.view
	drawing := planscope.Drawing{
		Graphviz: c.graphviz, Expand: v.Expand, Sideways: v.Sideways, Upright: v.Upright,
		Metric: v.Metric, Folds: v.Folds, Authored: v.authored(),
	}
	if planscope.Format(c.Argument) == planscope.SVG { // the picture as it is on the screen; a report has room for more
		drawing.Room = graph.Room{Width: c.Width, Height: c.Height}
	}
	if c.Dark {
		drawing.Theme = graph.Dark
	}
	write := (&planscope.Report{Schema: planscope.Schema, Plans: []*plan.Plan{shown.sides[0].plan}}).Export
	if shown.diff != nil {
		write = shown.diff.Export
	}
	c.parts["file"], err = write(planscope.Format(c.Argument), drawing)
	return err
}
