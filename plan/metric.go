package plan

import (
	"slices"
)

// Metric is a figure by which operators can be weighed.
type Metric string

// The metrics.
const (
	ByTime   Metric = "time"
	ByRows   Metric = "rows"
	ByBytes  Metric = "bytes"
	ByMemory Metric = "memory"
	ByError  Metric = "error"
	ByCost   Metric = "cost"
)

// Metrics lists every metric.
var Metrics = []Metric{ByTime, ByCost, ByRows, ByBytes, ByMemory, ByError}

// Of weighs an operator.
func (m Metric) Of(op *Operator) Figure {
	switch m {
	case ByTime:
		return Figure{op.Time.Value - op.Waited.Value, op.Time.Precision}
	case ByCost:
		return op.Cost
	case ByRows:
		return op.Output()
	case ByMemory:
		return op.Memory
	case ByError:
		return op.estimateError()
	case ByBytes:
		var moved Figure
		for _, in := range op.Inputs {
			if in.Sent != nil {
				moved = moved.Plus(in.Sent.BytesMoved())
			}
		}
		return moved
	}
	return Figure{}
}

// estimateError is the factor, 1 or more, between the estimated and the actual rows.
func (op *Operator) estimateError() Figure {
	if !op.Rows.Known() || !op.EstimatedRows.Known() || op.RoughEstimate || op.NeverRan {
		return Figure{}
	}
	actual, estimated := max(op.Rows.Value, 1), max(op.EstimatedRows.Value, 1)
	return Exactly(max(actual/estimated, estimated/actual))
}

// Format prints a figure in the metric's unit.
func (m Metric) Format(f Figure) string {
	switch m {
	case ByTime:
		return f.Duration()
	case ByBytes, ByMemory:
		return f.Bytes()
	case ByError:
		return f.Factor()
	default:
		return f.Count()
	}
}

// Total adds the metric over all operators.
func (m Metric) Total(p *Plan) Figure {
	var total Figure
	for _, op := range p.Operators {
		total = total.Plus(m.Of(op))
	}
	return total
}

// Hottest returns up to n operators with the largest shares, largest first.
func (p *Plan) Hottest(n int) []*Operator {
	return Largest(p.Operators, n, func(op *Operator) float64 { return op.Share.Value })
}

// Largest picks up to n items without sorting them all. Equal ones keep their order.
func Largest[T any](items []T, n int, weight func(T) float64) (top []T) {
	for _, item := range items {
		at := len(top)
		for at > 0 && weight(item) > weight(top[at-1]) {
			at--
		}
		if at < n {
			top = slices.Insert(top, at, item)[:min(len(top)+1, n)]
		}
	}
	return top
}

// In reports whether any operator of p has the metric.
func (m Metric) In(p *Plan) bool {
	return slices.ContainsFunc(p.Operators, func(op *Operator) bool { return m.Of(op).Value > 0 })
}

// Or returns m if p has it, and otherwise p's own measure of work.
func (m Metric) Or(p *Plan) Metric {
	if m != "" && m.In(p) {
		return m
	}
	return p.Work
}
