package session

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
)

// Graph is a picture's size, and the point to open it on.
type Graph struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Left   float64 `json:"left"` // of that point's stage, which is shown whole if it fits
	Right  float64 `json:"right"`
	// Refolded says that only folds have changed, so that the user should keep their place.
	Refolded bool `json:"refolded"`
	// Summarised says that more room would show more.
	Summarised bool `json:"summarised"`
}

// sceneOptions says how a side is drawn, apart from its tags.
func (c *call) sceneOptions(side int) graph.Options {
	v := c.view
	return graph.Options{
		Room:   graph.Room{Width: c.Width, Height: c.Height},
		Expand: v.Expand, Folds: v.folds(side), HideFindings: v.HideFindings,
		// Two pictures can be compared only if they flow the same way.
		Sideways: v.Sideways, Upright: v.Upright || len(c.sides) > 1,
	}
}

// scene returns a side's scene for the view. It is laid out only when it is drawn.
func (c *call) scene(i int) *graph.Scene {
	s, v := c.sides[i], c.view
	options := c.sceneOptions(i)
	if s.scene != nil && reflect.DeepEqual(s.options, options) {
		return s.scene
	}
	s.options, options.Tags = options, v.authored().Tags(c.plans(), c.comparison())
	s.scene = graph.New(s.plan, options)
	return s.scene
}

// turnPicture takes "up" or "right".
func turnPicture(c *call) {
	c.view.Sideways, c.view.Upright = c.Argument == "right", c.Argument == "up"
}

// unfoldTo gives the subject a card. Of many operators, such as a table's partitions, their summary will do.
func (c *call) unfoldTo(subject []*plan.Operator) {
	const few = 3
	if len(subject) > 0 && len(subject) <= few {
		c.view.setFolds(c.view.Side, true, c.scene(c.view.Side).Reveal(subject[0])...)
	}
}

// toggleFold opens or closes the fold with the given key, or else the selected operator's stage.
func toggleFold(c *call) {
	key, side := c.Argument, c.view.Side
	if op := c.selected(); key == "" && op != nil {
		key = "s" + op.Stage.ID
	} else if key == "" && c.selectedStage() != nil {
		key = c.view.Selected
	}
	keys, open := c.scene(side).Toggle(key)
	c.view.setFolds(side, open, keys...)
}

// redraw writes the pictures and their controls, if anything that they show has changed.
func (c *call) redraw() error {
	newRoom := c.Action == "resize" || c.Action == "expand"
	anew := newRoom || c.changed(func(v *View) []any { return []any{v.Sideways, v.Upright, v.Expand} })
	moved := anew || c.changed(func(v *View) []any { return []any{v.folds(0), v.folds(1)} })
	if !moved && !c.changed(func(v *View) []any { return []any{v.Metric} }) {
		return nil
	}
	c.parts["graph1"], c.parts["map1"] = "", ""
	for i, s := range c.sides {
		scene, metric := c.scene(i), c.view.Metric.Or(s.plan)
		if scene.Width == 0 {
			if err := scene.Layout(c.graphviz); err != nil {
				return err
			}
		}
		number := strconv.Itoa(i)
		c.parts["graph"+number], c.parts["map"+number] = string(scene.SVG(metric)), string(scene.Minimap(metric))
		if moved {
			g := Graph{Width: scene.Width, Height: scene.Height, Refolded: !anew}
			g.X, g.Y, g.Left, g.Right = scene.Focus()
			g.Summarised = c.view.Expand == graph.Auto && scene.Drawn() < len(s.plan.Operators)
			c.response.Graphs = append(c.response.Graphs, g)
		}
	}
	var w panel.Panel
	c.controls(&w)
	c.parts["controls"] = string(w.Raw())
	return nil
}

func (c *call) markOf(side int, op *plan.Operator, class string) Mark {
	id, fold := c.scene(side).Anchor(op)
	if id == "" {
		return Mark{side, string(markup.Of(`.folded[data-fold="{}"]`, fold)), class}
	}
	return Mark{side, string(markup.Of(`[data-operator="{}"]`, id)), class}
}

func (c *call) markOfStage(side int, stage *plan.Stage, class string) Mark {
	if len(stage.Roots) > 0 && c.scene(side).Grouped(stage.Roots[0]) {
		return c.markOf(side, stage.Roots[0], class)
	}
	return Mark{side, string(markup.Of(`[data-stage="{}"]`, stage.ID)), class}
}

// mark lights up the subject and, in a comparison, its partner.
func (c *call) mark() {
	const most = 300
	side, subject := c.view.Side, c.subject()
	if stage := c.selectedStage(); stage != nil {
		c.response.Marks = []Mark{c.markOfStage(side, stage, "selected")}
	}
	for _, op := range subject[:min(len(subject), most)] {
		if mark := c.markOf(side, op, "selected"); !slices.Contains(c.response.Marks, mark) {
			c.response.Marks = append(c.response.Marks, mark)
		}
	}
	if len(c.response.Marks) == 0 {
		return
	}
	// Whoever clicks a fold is looking at it, and not at the selection.
	follow := c.Action != "fold" || c.Argument == ""
	if follow {
		c.response.Focus = []Mark{c.response.Marks[0]}
	}
	if c.view.Step > 0 && c.walk().Step(c.view.Step-1).Exchange {
		exchange := string(markup.Of(`.exchange[data-op="{}"]`, subject[0].ID))
		c.response.Marks = append(c.response.Marks, Mark{side, exchange, "selected"})
	}
	if c.diff == nil || len(subject) == 0 {
		return
	}
	for _, pair := range c.diff.Pairs {
		if both := [2]*plan.Operator{pair.Before, pair.After}; both[side] == subject[0] && both[1-side] != nil {
			partner := c.markOf(1-side, both[1-side], "selected")
			c.response.Marks = append(c.response.Marks, partner)
			if follow {
				c.response.Focus = append(c.response.Focus, partner)
			}
		}
	}
}
