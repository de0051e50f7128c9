package graph

import (
	"math"
	"slices"

	"github.com/planscope/planscope/plan"
)

// heat weighs cards and stages by one metric.
type heat struct {
	plan    *plan.Plan
	metric  plan.Metric
	total   plan.Figure
	hottest float64 // of the cards, and of the work that no card has yet
}

func (s *Scene) heat(metric plan.Metric) heat {
	h := heat{plan: s.plan, metric: metric, total: metric.Total(s.plan)}
	if metric == s.plan.Work {
		h.total = s.plan.AllWork
	}
	for _, stage := range s.plan.Stages {
		h.hottest = max(h.hottest, h.unreported(stage).Value)
	}
	for _, b := range s.boxes {
		for _, c := range b.cards {
			h.hottest = max(h.hottest, h.ofCard(c).Value)
		}
	}
	return h
}

func (h heat) of(operators []*plan.Operator) (value plan.Figure) {
	for _, op := range operators {
		if h.metric == plan.ByError {
			value = value.Larger(h.metric.Of(op))
		} else {
			value = value.Plus(h.metric.Of(op))
		}
	}
	if len(operators) > 0 && slices.Equal(operators, operators[0].Stage.Operators) {
		return value.Plus(h.unreported(operators[0].Stage))
	}
	return value
}

// unreported is the weight that a stage has beyond its operators'.
func (h heat) unreported(stage *plan.Stage) plan.Figure {
	if h.metric != plan.ByTime {
		return plan.Figure{}
	}
	return h.plan.Unreported(stage)
}

func (h heat) ofCard(c *card) plan.Figure {
	if c.op != nil {
		return h.metric.Of(c.op)
	}
	return h.of(c.hidden)
}

// part is the length of a value's bar, 0 to 1. Errors run from none to a thousandfold.
func (h heat) part(value plan.Figure) float64 {
	if h.metric == plan.ByError {
		return min(math.Log10(max(value.Value, 1))/3, 1)
	}
	return value.Per(h.total).Value
}

// level picks one of five colours, relative to the hottest card so that a large plan has hot spots too.
func (h heat) level(value plan.Figure) int {
	if h.metric == plan.ByError {
		return Level(h.part(value) * h.part(value))
	}
	return Level(value.Value / h.hottest)
}

// Level turns a part of the hottest value into a step of the heat ramp, 0 to 4.
func Level(part float64) (level int) {
	for _, step := range [...]float64{0.05, 0.18, 0.42, 0.75} {
		if part >= step {
			level++
		}
	}
	return level
}

// long is label with the time as well, for a stage or a summary.
func (h heat) long(value plan.Figure) string {
	if h.metric == plan.ByTime && value.Known() {
		return value.Duration() + " · " + h.label(value)
	}
	return h.label(value)
}

// label is the figure in the corner of a card or a stage, so that colour is never alone.
func (h heat) label(value plan.Figure) string {
	switch {
	case !value.Known():
		return ""
	case h.metric == plan.ByTime || h.metric == plan.ByCost:
		return value.Per(h.total).Percent()
	}
	return h.metric.Format(value)
}
