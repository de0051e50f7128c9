package session

import (
	"cmp"
	"reflect"

	"github.com/planscope/planscope/internal/course"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/timeline"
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
		{"side", func(v *View) []any {
			return []any{v.Selected, v.Step, v.Side * len(v.Selected), v.Choice, v.Asked}
		}, (*call).sidePanel},
		{"statement", func(v *View) []any {
			return []any{v.Tab == sqlTab, v.Side, v.Selected, v.Finding, v.Step}
		}, (*call).statement},
		{"pane", func(v *View) []any {
			if c.view.Tab == sqlTab && !c.listing().Paged() { // markRows shows the selection
				return []any{v.Tab, v.Side}
			}
			return []any{v.Tab, v.Side, v.Selected, v.Finding, v.Step, v.Sort, v.From, v.timeline()}
		}, (*call).pane},
	} {
		if c.changed(part.depends) {
			w := &panel.Panel{Plan: c.current().plan, Side: c.view.Side}
			part.write(c, w)
			c.parts[part.name] = string(w.Raw())
		}
	}
	if err := c.redraw(); err != nil {
		return err
	}
	if c.changed(func(*View) []any { return nil }) {
		for _, s := range c.sides {
			c.response.Titles = append(c.response.Titles, title(s.plan))
			c.response.Name = cmp.Or(s.plan.Label, c.response.Name)
		}
	}
	c.mark()
	c.markMatches(c.matches())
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
		step := c.walk().Step(v.Step - 1)
		if v.HideFindings {
			step.Findings = nil
		}
		w.Step(step, v.Step, c.walk().Len())
		return
	}
	if op != nil || stage != nil {
		w.Add(`<button class="link back" data-act="select" data-arg="">‹ Overview</button>`)
	}
	lesson := course.Find(v.Lesson)
	if lesson != nil {
		c.lessonPanel(w, lesson, op == nil && stage == nil)
	} else {
		c.question(w)
	}
	c.notes(w)
	const reveal = `<p><button class="primary" data-act="reveal">Reveal the findings</button></p>`
	if v.HideFindings && v.Question.Text != "" && lesson == nil { // beside the answer, which going back to the overview would wipe
		w.Add(reveal)
	}
	switch {
	case op != nil:
		w.Operator(op, v.HideFindings)
	case stage != nil:
		w.Stage(stage)
	case v.HideFindings:
		if v.Question.Text == "" {
			w.Add(`<p>Where is the work, and is anything wrong?</p>` + reveal)
		}
	case c.diff != nil:
		w.Comparison(c.diff.Comparison)
	default:
		w.Warnings()
		w.Failure()
		w.Highlights()
		w.Notes()
		w.Run()
		if p := w.Plan; p.Engine == plan.Redshift && !p.Analyzed {
			w.Add(`<p><button class="link" data-act="help" data-arg="actuals">` +
				`Get real rows and times from Redshift</button></p>`)
		}
	}
}

func (c *call) pane(w *panel.Panel) {
	at := panel.Place{From: c.view.From, Stage: c.selectedStage()}
	if subject := c.subject(); len(subject) > 0 {
		at.Selected = subject[0]
	}
	switch c.view.Tab {
	case "timeline":
		options := timeline.Options{State: c.view.timeline(), Operator: at.Selected, Stage: at.Stage}
		w.Add(`{}`, timeline.Draw(w.Plan, options))
	case sqlTab:
		c.sqlPane(w)
	case "outline":
		w.Outline(c.view.Sort, at)
	case "totals":
		w.Totals(at)
	case "flame":
		w.Flame(at)
	case "text":
		w.Source(c.current().text, at)
	case "changes":
		w.Differences(c.diff.Comparison)
	}
}
