package session

import (
	"reflect"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

// changed reports whether what a part depends on differs from the view that the page has.
func (c *call) changed(depends func(*View) []any) bool {
	was, is := &c.View, c.view
	return c.Action == "open" || !was.samePlans(is) ||
		was.HideFindings != is.HideFindings || !reflect.DeepEqual(depends(was), depends(is))
}

// render writes the parts that changed. Views other than the graph are built only while they are shown.
func (c *call) render() error {
	for _, part := range []struct {
		name    string
		depends func(*View) []any
		write   func(*call, *panel.Panel)
	}{
		{"summary", func(*View) []any { return nil }, (*call).summary},
		{"tabs", func(v *View) []any { return []any{v.Tab, v.Side} }, (*call).tabBar},
		{"tools", func(v *View) []any { return []any{v.Step > 0} }, (*call).tools},
		{"controls", func(v *View) []any { return []any{v.Metric, v.Sideways, v.Expand, v.Folds} }, (*call).controls},
		{"side", func(v *View) []any { return []any{v.Selected, v.Step, v.Side * len(v.Selected)} }, (*call).sidePanel},
		{"pane", func(v *View) []any { return []any{v.Tab, v.Side, v.Selected, v.Finding, v.Step, v.Sort, v.From} }, (*call).pane},
	} {
		if c.changed(part.depends) {
			w := &panel.Panel{Plan: c.current().plan, Side: c.view.Side}
			part.write(c, w)
			c.parts[part.name] = string(w.Raw())
		}
	}
	moved := c.changed(func(v *View) []any { return []any{v.Sideways, v.Expand, v.folds(0), v.folds(1)} })
	if moved || c.changed(func(v *View) []any { return []any{v.Metric} }) {
		if err := c.graphs(moved); err != nil {
			return err
		}
	}
	if c.changed(func(*View) []any { return nil }) {
		for _, s := range c.sides {
			c.response.Titles = append(c.response.Titles, title(s.plan))
		}
	}
	c.mark()
	return nil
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

func (c *call) summary(w *panel.Panel) {
	if c.diff != nil && !c.view.HideFindings {
		w.ComparisonSummary(c.diff.Comparison)
		return
	}
	w.Summary(c.view.HideFindings)
	w.Notices("")
}

func (c *call) sidePanel(w *panel.Panel) {
	v, op, stage := c.view, c.selected(), c.selectedStage()
	if v.Step > 0 {
		w.Step(c.walk().Step(v.Step-1), v.Step, c.walk().Len())
		return
	}
	if op != nil || stage != nil {
		w.Add(`<button class="link back" data-act="select" data-arg="">‹ Overview</button>`)
	}
	for _, note := range v.Notes {
		if pinned := c.sides[0].find(note.Operator); pinned == nil && op == nil {
			w.Add(`<p class="note">{} <span class="quiet">(The plan has no operator “{}”.)</span></p>`, note.Text, note.Operator)
		} else if pinned != nil && (op == nil || op == pinned) {
			w.Add(`<p class="note"><button class="link" data-act="select" data-arg="{}" data-side="0">{}</button> {}</p>`, pinned.ID, wording.Title(pinned), note.Text)
		}
	}
	switch {
	case op != nil:
		w.Operator(op, v.HideFindings)
	case stage != nil:
		w.Stage(stage)
	case v.HideFindings:
		w.Add(`<p>Where is the work, and is anything wrong?</p><p><button class="primary" data-act="reveal">Reveal the findings</button></p>`)
		w.SQL()
	case c.diff != nil:
		w.Comparison(c.diff.Comparison)
	default:
		w.Warnings()
		w.Highlights()
		w.Notes()
		if p := w.Plan; p.Engine == plan.Redshift && !p.Analyzed {
			w.Add(`<p><button class="link" data-act="help" data-arg="actuals">Get real rows and times from Redshift</button></p>`)
		}
		w.SQL()
	}
}

func (c *call) pane(w *panel.Panel) {
	at := panel.Place{From: c.view.From}
	if subject := c.subject(); len(subject) > 0 {
		at.Selected = subject[0]
	}
	switch c.view.Tab {
	case "outline":
		w.Outline(c.view.Sort, at)
	case "totals":
		w.Totals()
	case "flame":
		w.Flame(at.Selected)
	case "text":
		w.Source(c.current().text, at)
	case "changes":
		w.Differences(c.diff.Comparison)
	}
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
