package session

// The files that the Share dialog exports.

import (
	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
)

// pictured tells the user what an SVG or a PNG will show.
func (c *call) pictured() string {
	return "SVG and PNG show the graph."
}

func export(c *call) error {
	shown, err := c.outgoing()
	if err != nil {
		return err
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
