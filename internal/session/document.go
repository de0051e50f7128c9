package session

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/listing"
)

// document is one element's texts, and what has been worked out from them.
type document struct {
	texts   []string // the plan, and perhaps one to compare it with
	engine  plan.Engine
	reports []*planscope.Report
	sides   []*side // the plan that is shown, or the two that are compared
	diff    *planscope.Diff
	chosen  View // the fields of the view that sides depend on
}

type side struct {
	plan     *plan.Plan
	text     string
	scene    *graph.Scene
	options  graph.Options // of the scene
	walk     *teach.Walk
	listing  *listing.Listing
	haystack []string // each operator's searchable text
}

// load brings the document up to the view, and the view within the document.
func (c *call) load() error {
	v := c.view
	if c.reports == nil || c.engine != v.Engine {
		if err := c.read(); err != nil {
			return err
		}
	}
	plans := c.reports[0].Plans
	v.Plan = max(min(v.Plan, len(plans)-1), 0)
	v.AfterPlan = max(min(v.AfterPlan, len(c.afterPlans())-1), 0)
	v.Pair = v.Pair && len(c.reports) == 1 && v.Plan+1 < len(plans)
	v.Asked = max(min(v.Asked, len(v.authored().Questions())-1), 0)
	if c.sides == nil || !c.chosen.samePlans(v) {
		if err := c.choose(c.reports); err != nil {
			return err
		}
	}
	v.Side = max(min(v.Side, len(c.sides)-1), 0)
	if !slices.Contains(c.tabs(), v.Tab) || v.Tab == "graph" {
		v.Tab = ""
	}
	if v.Expand != graph.All && v.Expand != graph.Stages {
		v.Expand = graph.Auto
	}
	if v.Step = max(v.Step, 0); v.Step > 0 {
		v.Step = min(v.Step, c.walk().Len())
	}
	return nil
}

// read parses the texts as the view's engine.
func (c *call) read() error {
	if len(c.texts) == 0 {
		return errors.New("there is no plan yet; paste one first")
	}
	c.reports, c.sides = nil, nil
	var reports []*planscope.Report
	for i, text := range c.texts {
		report, err := planscope.Read(text, c.view.Engine)
		if err == nil {
			report, err = c.addFixedSQL(i, report, append(reports, report)[0])
		}
		if err != nil {
			c.response.Side, c.response.Joins = i, awaitsPlan(text, err)
		}
		if err != nil && i > 0 {
			return fmt.Errorf("the plan to compare with: %w", err)
		}
		if err != nil {
			return err
		}
		reports = append(reports, report)
		if record := report.Plans[0].Source; record != "" { // the page keeps that in place of a query's JSON
			c.texts[i], c.parts["record"+strconv.Itoa(i)] = record, record
		}
	}
	c.reports, c.engine = reports, c.view.Engine
	return nil
}

// afterPlans lists the plans of the paste to compare with, if there is one.
func (c *call) afterPlans() []*plan.Plan {
	if len(c.reports) < 2 {
		return nil
	}
	return c.reports[1].Plans
}

// choose picks the plans that the view is of.
func (c *call) choose(reports []*planscope.Report) error {
	v := c.view
	c.sides, c.diff = nil, nil
	sides := []*side{{plan: reports[0].Plans[v.Plan], text: c.texts[0]}}
	if v.Pair {
		sides = append(sides, &side{plan: reports[0].Plans[v.Plan+1], text: c.texts[0]})
	} else if len(reports) > 1 {
		sides = append(sides, &side{plan: reports[1].Plans[v.AfterPlan], text: c.texts[1]})
	} else if text := v.chosenPlan(); text != "" {
		report, err := planscope.Read(text, v.Engine)
		if err != nil {
			return fmt.Errorf("the plan of this choice: %w", err)
		}
		sides = append(sides, &side{plan: report.Plans[0], text: text})
	}
	if len(sides) == 2 {
		var err error
		if c.diff, err = planscope.Compare(sides[0].plan, sides[1].plan); err != nil {
			return err
		}
	}
	c.sides, c.chosen = sides, *v
	return nil
}

func (c *call) tabs() []string {
	tabs := []string{"graph", sqlTab, "outline", "totals", "flame", "text"}
	if slices.ContainsFunc(c.sides, func(s *side) bool { return s.plan.Timeline != nil }) {
		tabs = slices.Insert(tabs, 1, "timeline")
	}
	if c.diff != nil && !c.view.HideFindings {
		tabs = append(tabs, "changes")
	}
	return tabs
}

func (c *call) current() *side { return c.sides[c.view.Side] }

func (c *call) walk() *teach.Walk {
	s := c.current()
	if s.walk == nil {
		s.walk = teach.NewWalk(s.plan)
	}
	return s.walk
}

// plans lists the one or two that are shown.
func (c *call) plans() []*plan.Plan {
	plans := make([]*plan.Plan, len(c.sides))
	for i, s := range c.sides {
		plans[i] = s.plan
	}
	return plans
}

// comparison is nil unless two plans are shown.
func (c *call) comparison() *compare.Comparison {
	if c.diff == nil {
		return nil
	}
	return c.diff.Comparison
}

func (c *call) selected() *plan.Operator { return figure.Find(c.current().plan, c.view.Selected) }

func (c *call) selectedStage() *plan.Stage {
	for _, s := range c.current().plan.Stages {
		if id, ok := strings.CutPrefix(c.view.Selected, "s"); ok && id == s.ID {
			return s
		}
	}
	return nil
}
