package session

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
)

// Graph is a picture's size, and the point to open it on.
type Graph struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Left   float64 `json:"left"` // of that point's stage, which is shown whole if it fits
	Right  float64 `json:"right"`
}

// sceneOptions says how a side is drawn, apart from its tags.
func (c *call) sceneOptions(side int) graph.Options {
	v := c.view
	return graph.Options{Expand: v.Expand, Folds: v.folds(side), Sideways: v.Sideways, HideFindings: v.HideFindings}
}

// turnPicture takes "up" or "right".
func turnPicture(c *call) { c.view.Sideways = c.Argument == "right" }

// unfoldTo opens the folds that hide the subject. Of many like siblings, their one card will do.
func (c *call) unfoldTo(subject []*plan.Operator) {
	const few = 3
	if len(subject) == 0 {
		return
	}
	keys := c.scene(c.view.Side).Reveal(subject[0])
	if len(subject) > few {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key[0] == 'g' })
	}
	c.view.setFolds(c.view.Side, true, keys...)
}

// toggleFold opens or closes the fold with the given key, or else the selected operator's stage.
func toggleFold(c *call) {
	key, side := c.Argument, c.view.Side
	if op := c.selected(); key == "" && op != nil {
		key = "s" + op.Stage.ID
	} else if key == "" && c.selectedStage() != nil {
		key = c.view.Selected
	}
	if key == "" {
		return
	}
	open := !c.scene(side).Open(key)
	if c.view.setFolds(side, open, key); key[0] == 's' { // the stages below stay in sight
		c.view.setFolds(side, true, "b"+key[1:])
	}
}

// redraw writes the pictures, if anything that they show has changed.
func (c *call) redraw() error {
	moved := c.changed(func(v *View) []any { return []any{v.Sideways, v.Expand, v.folds(0), v.folds(1)} })
	if !moved && !c.changed(func(v *View) []any { return []any{v.Metric} }) {
		return nil
	}
	return c.graphs(moved)
}

func (c *call) graphs(moved bool) error {
	c.parts["graph1"], c.parts["map1"] = "", ""
	for i, s := range c.sides {
		scene, metric := c.scene(i), c.view.Metric.Or(s.plan)
		if scene.Width == 0 {
			if err := scene.Layout(c.graphviz); err != nil {
				return err
			}
		}
		number := string(rune('0' + i))
		c.parts["graph"+number], c.parts["map"+number] = string(scene.SVG(metric)), string(scene.Minimap(metric))
		if x, y, left, right := scene.Focus(); moved {
			c.response.Graphs = append(c.response.Graphs, Graph{scene.Width, scene.Height, x, y, left, right})
		}
	}
	return nil
}

func (c *call) markOf(side int, op *plan.Operator, class string) Mark {
	id, fold := c.scene(side).Anchor(op)
	if id == "" {
		return Mark{side, string(markup.Of(`.folded[data-fold="{}"]`, fold)), class}
	}
	return Mark{side, string(markup.Of(`[data-operator="{}"]`, id)), class}
}

// mark lights up the subject and, in a comparison, its partner.
func (c *call) mark() {
	const most = 300
	side, subject := c.view.Side, c.subject()
	if stage := c.selectedStage(); stage != nil {
		c.response.Marks = []Mark{{side, string(markup.Of(`[data-stage="{}"]`, stage.ID)), "selected"}}
	}
	for _, op := range subject[:min(len(subject), most)] {
		if mark := c.markOf(side, op, "selected"); !slices.Contains(c.response.Marks, mark) {
			c.response.Marks = append(c.response.Marks, mark)
		}
	}
	if len(c.response.Marks) == 0 {
		return
	}
	c.response.Focus = []Mark{c.response.Marks[0]}
	if c.view.Step > 0 && c.walk().Step(c.view.Step-1).Exchange {
		c.response.Marks = append(c.response.Marks, Mark{side, string(markup.Of(`.exchange[data-op="{}"]`, subject[0].ID)), "selected"})
	}
	if c.diff == nil || len(subject) == 0 {
		return
	}
	for _, pair := range c.diff.Pairs {
		if both := [2]*plan.Operator{pair.Before, pair.After}; both[side] == subject[0] && both[1-side] != nil {
			partner := c.markOf(1-side, both[1-side], "selected")
			c.response.Marks, c.response.Focus = append(c.response.Marks, partner), append(c.response.Focus, partner)
		}
	}
}
