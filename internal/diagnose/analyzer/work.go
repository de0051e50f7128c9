package analyzer

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// shareWork weighs the operators by the best figure that most of them have.
func shareWork(p *plan.Plan) {
	p.Work, p.AllWork = measureWork(p)
	if p.Work == "" {
		return
	}
	for _, op := range p.Operators {
		share := p.Work.Of(op).Per(p.AllWork).As(plan.Exact)
		if p.Incomplete {
			share = share.Or(op.Share) // the engine's own, where it printed no time
		}
		op.Share, op.Stage.Share = share, op.Stage.Share.Plus(share)
	}
	if p.Work == plan.ByTime {
		for _, s := range p.Stages {
			s.Share = s.Share.Plus(p.Unreported(s).Per(p.AllWork).As(plan.Exact))
		}
	}
}

// measureWork picks the metric that shares are taken by, and finds its whole.
func measureWork(p *plan.Plan) (plan.Metric, plan.Figure) {
	// Of an incomplete plan, only the engine's own percentages know the whole.
	if p.Incomplete && slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool { return op.Share.Value > 0 }) {
		var time, share plan.Figure
		for _, op := range p.Operators {
			if op.Time.Known() && op.Share.Known() {
				time, share = time.Plus(op.Time), share.Plus(op.Share)
			}
		}
		return plan.ByTime, time.Per(share).Larger(plan.ByTime.Total(p))
	}
	candidates := []plan.Metric{plan.ByCost, plan.ByRows}
	if p.Analyzed {
		candidates = []plan.Metric{plan.ByTime, plan.ByRows}
	}
	for _, metric := range candidates {
		known, expected := 0, 0
		for _, op := range p.Operators {
			if metric.Of(op).Known() {
				known++
			}
			if op.Kind != plan.Receive && !op.NeverRan {
				expected++
			}
		}
		total := metric.Total(p)
		if total.Value > 0 && metric == plan.ByTime {
			for _, s := range p.Stages {
				total = total.Plus(p.Unreported(s))
			}
			return metric, total
		}
		// Shares of a small part of the operators would point at the wrong place.
		if total.Value > 0 && 3*known >= expected {
			return metric, total
		}
	}
	return "", plan.Figure{}
}

func addTotals(p *plan.Plan) {
	var read, rows, bytes plan.Sum
	for _, op := range p.Operators {
		if op.Reads != nil {
			read.Add(p.RowsRead(op))
		}
		p.Totals.Spilled = p.Totals.Spilled.Plus(op.Spilled)
	}
	for _, x := range p.Exchanges {
		if p.State.Partial() && !x.Measured { // an estimate is of the whole run
			rows.Add(plan.Figure{})
			bytes.Add(plan.Figure{})
			continue
		}
		rows.Add(x.RowsMoved())
		bytes.Add(x.BytesMoved())
	}
	if p.MergeUnprinted {
		rows.Add(plan.Figure{})
		bytes.Add(plan.Figure{})
	}
	for _, s := range p.Stages {
		p.Totals.PeakMemory = p.Totals.PeakMemory.Larger(s.Memory)
	}
	p.Totals.RowsRead, p.Totals.RowsMoved, p.Totals.BytesMoved = read.Total(), rows.Total(), bytes.Total()
}

// markCriticalPath marks the chain of stages, from a source to the result, that holds the most work.
func markCriticalPath(p *plan.Plan) {
	if p.Work == "" || len(p.Stages) < 2 {
		return
	}
	weight := make([]float64, len(p.Stages))   // of the heaviest chain that ends in the stage
	next := make([]*plan.Stage, len(p.Stages)) // the stage before it on that chain
	var top *plan.Stage
	for _, op := range slices.Backward(p.Flow) {
		s := op.Stage
		if op != s.Roots[0] {
			continue
		}
		weight[s.Index] = s.Share.Value
		if next[s.Index] != nil {
			weight[s.Index] += weight[next[s.Index].Index]
		}
		heaviest := &top
		if op.Consumer != nil {
			heaviest = &next[op.Consumer.Stage.Index]
		}
		if *heaviest == nil || weight[s.Index] >= weight[(*heaviest).Index] {
			*heaviest = s
		}
	}
	for s := top; s != nil && !s.Critical; s = next[s.Index] {
		s.Critical = true
	}
}
