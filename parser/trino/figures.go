package trino

// The figures that an operator has only by way of others.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// ownCosts takes the inputs' part out of the costs of old versions, which show by never falling on the way up.
func (b *builder) ownCosts() {
	total := make([]plan.Figure, len(b.Operators))
	own := make([]plan.Figure, len(b.Operators))
	compared := false
	for _, op := range slices.Backward(b.Flow) {
		var below plan.Figure
		for _, in := range op.Inputs {
			below = below.Plus(total[in.Index])
		}
		var printed plan.Figure
		if estimates := b.nodes[op.Index].estimates; len(estimates) > 0 {
			printed = estimates[len(estimates)-1].cpu
		}
		if printed.Known() && printed.Value < below.Value*0.99 {
			return
		}
		compared = compared || printed.Known() && below.Value > 0
		total[op.Index], own[op.Index] = printed.Or(below), printed
		own[op.Index].Value = max(printed.Value-below.Value, 0)
	}
	if compared && b.Version == "" {
		for i, op := range b.Operators {
			op.Cost = own[i]
		}
	}
}

// sumOfShares adds up the percentages that are printed for some nodes. It is unknown if none is.
func sumOfShares(nodes []*node) (sum plan.Figure) {
	for _, n := range nodes {
		if n.actuals != nil {
			sum = sum.Plus(n.actuals.share)
		}
	}
	return sum
}

// sharesPerFragment reports whether the percentages are of their own fragment's time, as in old Presto.
func (b *builder) sharesPerFragment() bool {
	const twoWholes = 1.5 // the whole query's add up to 1
	return b.Version == "" && sumOfShares(b.nodes).Value > twoWholes
}

// timeFromShares serves old Presto, which gives an operator only a percentage.
func (b *builder) timeFromShares() {
	perFragment := b.sharesPerFragment()
	for i, op := range b.Operators {
		whole := b.Totals.CPU
		if perFragment {
			whole = op.Stage.CPU
		}
		if a := b.nodes[i].actuals; a != nil && !a.cpu.Known() {
			op.Time = a.share.Times(whole).As(plan.Approximate)
		}
	}
}

// mergeUnprinted reports whether the plan's top stage sorts on several workers. EXPLAIN ANALYZE leaves out
// fragment 0, which then has real work to do: it takes in all the rows and merges them.
func (b *builder) mergeUnprinted() bool {
	top := b.Operators[0]
	for top.Name == "Project" && top.Feed() != nil && top.Feed().Stage == top.Stage {
		top = top.Feed()
	}
	return b.Analyzed && top.Name == "LocalMerge" && top.Stage.Placement != plan.Single
}

// inheritEstimates gives a RemoteSource, which has none, its producers' estimate. It also marks the estimates
// that only repeat the input of a partial step, and the scans that have no statistics.
func (b *builder) inheritEstimates() {
	// Versions that print no estimates at all must not look as if they had no statistics.
	printed := b.Version != "" || slices.ContainsFunc(b.nodes, func(n *node) bool { return n.estimates != nil })
	for _, op := range slices.Backward(b.Flow) {
		if op.Kind == plan.Receive && !op.EstimatedRows.Known() {
			var rows, bytes plan.Sum
			for _, in := range op.Inputs {
				rows.Add(in.EstimatedRows)
				bytes.Add(in.EstimatedBytes)
			}
			op.EstimatedRows, op.EstimatedBytes = rows.Total(), bytes.Total()
		}
		op.RoughEstimate = op.Partial
		if feed := op.Feed(); feed != nil && op.Relays() {
			// A broadcast's estimate is of one copy, while the actual rows count them all.
			op.RoughEstimate = feed.RoughEstimate || feed.Sent != nil && feed.Sent.Movement == plan.Broadcast
		}
		if op.Reads != nil {
			// The engine's own tables never have statistics, and cannot be analyzed.
			op.Reads.NoStatistics = printed && op.Reads.Connector != plan.System && !op.Reads.EstimatedRows.Known()
		}
	}
}
