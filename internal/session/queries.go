package session

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/teach"
)

// These need no plan.
var standalone = map[string]func(*call) error{
	"help":    func(c *call) error { return c.dialog(func(w *panel.Panel) { w.Help(c.Argument) }) },
	"lessons": func(c *call) error { return c.dialog((*panel.Panel).Lessons) },
	"lesson":  lesson,
}

// These leave the view as it is.
var queries = map[string]func(*call) error{
	"search": search, "share": share, "export": export, "figure": drawFigure, "embed": embedCode,
	"check": func(*call) error { return nil }, // fails unless the texts are plans
}

func (c *call) dialog(write func(*panel.Panel)) error {
	var w panel.Panel
	write(&w)
	c.parts["dialog"] = string(w.Raw())
	return nil
}

// lesson takes a lesson's id, or an engine's name for its sample.
func lesson(c *call) (err error) {
	i := slices.IndexFunc(teach.Lessons, func(l teach.Lesson) bool {
		return l.ID == c.Argument || l.ID == teach.Samples[plan.Engine(c.Argument)]
	})
	if i < 0 {
		return fmt.Errorf("there is no lesson %q", c.Argument)
	}
	l := teach.Lessons[i]
	c.parts["text"], c.parts["after"], err = l.Texts()
	c.parts["lesson"] = string(markup.Of("<b>{}.</b> {}{}", l.Title, l.Look, markup.If(l.Illustrative, " The plan is illustrative: no cluster printed it.")))
	return err
}

// redactView takes from the view what could hold a name, and returns the redacted texts.
func (c *call) redactView() []string {
	// Notes are prose, and a selection may be a table's name.
	c.view.Notes, c.view.Question, c.view.From = nil, figure.Question{}, 0
	if c.selected() != nil {
		c.view.Selected = c.selected().ID
	} else if c.selectedStage() == nil {
		c.view.Selected = ""
	}
	return planscope.Redact(c.reports...)
}

// share gives the texts and the view that may leave the page.
func share(c *call) error {
	texts := c.texts
	if c.Redact {
		texts = c.redactView()
	}
	for i, name := range []string{"text", "after"}[:len(texts)] {
		c.parts[name] = texts[i]
	}
	return nil
}

// outgoing is the call as it may leave the page: itself, or with redacted texts, plans and view.
func (c *call) outgoing() (*call, error) {
	if !c.Redact {
		return c, nil
	}
	reports, err := planscope.Redacted(c.reports...)
	if err != nil {
		return nil, err
	}
	texts := c.redactView()
	shown := &call{document: &document{texts: texts, reports: reports}, view: c.view, graphviz: c.graphviz}
	return shown, shown.choose(reports)
}

func export(c *call) error {
	shown, err := c.outgoing()
	if err != nil {
		return err
	}
	v := c.view
	drawing := planscope.Drawing{
		Graphviz: c.graphviz, Expand: v.Expand, Sideways: v.Sideways, Upright: v.Upright, Metric: v.Metric, Folds: v.Folds,
		Authored: v.authored(),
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
