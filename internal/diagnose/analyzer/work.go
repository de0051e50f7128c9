package analyzer

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// shareWork weighs the operators by the best figure that most of them have.
func shareWork(p *plan.Plan) {
	// Of an incomplete plan, only the engine's own percentages know the whole.
	if p.Incomplete && slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool { return op.Share.Value > 0 }) {
		p.Work = plan.ByTime
		for _, op := range p.Operators {
			op.Stage.Share = op.Stage.Share.Plus(op.Share)
		}
		return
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
		// Shares of a small part of the operators would point at the wrong place.
		if total := metric.Total(p); total.Value > 0 && (3*known >= expected || metric == plan.ByTime) {
			p.Work = metric
			for _, op := range p.Operators {
				op.Share = metric.Of(op).Per(total).As(plan.Exact)
				op.Stage.Share = op.Stage.Share.Plus(op.Share)
			}
			return
		}
	}
}

func addTotals(p *plan.Plan) {
	var read, rows, bytes plan.Sum
	for _, op := range p.Operators {
		if op.Reads != nil {
			read.Add(op.RowsRead())
		}
		p.Totals.Spilled = p.Totals.Spilled.Plus(op.Spilled)
	}
	for _, x := range p.Exchanges {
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
