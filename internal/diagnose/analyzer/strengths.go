package analyzer

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Each strength words what went well at an operator, or returns "".
var strengths = []struct {
	kind string
	find func(*Pass, *plan.Operator) string
}{
	{"collocated-join", collocatedJoin},
	{"direct-dispatch", directDispatch},
	{"partitions-pruned", partitionsPruned},
	{"filter-pushed-down", filterPushedDown},
	{"partial-aggregation", partialAggregation},
}

// findStrengths gives one note of each kind, on the first operator that earns it and that no warning is about.
func (a *Pass) findStrengths() {
	if a.State.Partial() { // a step that has yet to return its rows would seem to have cut them down
		return
	}
	blamed := func(op *plan.Operator) bool {
		return slices.ContainsFunc(a.cases, func(c *inquiry) bool { return c.severity != plan.Info && c.stake[op] })
	}
	for _, s := range strengths {
		for _, op := range a.Operators {
			if message := s.find(a, op); message != "" && !blamed(op) {
				strength := plan.Strength{Kind: s.kind, Message: message, Operators: []*plan.Operator{op}}
				a.Strengths = append(a.Strengths, strength)
				break
			}
		}
	}
}

func collocatedJoin(a *Pass, op *plan.Operator) string {
	if op.Kind != plan.Join || op.Stage.Placement == plan.Single || len(op.Inputs) < 2 {
		return ""
	}
	for _, side := range op.Inputs[:2] {
		if base := a.Base(side); base == nil || base.Stage != op.Stage {
			return ""
		}
	}
	const fanOut = 1.5 // a join along a foreign key never passes 1
	if DistinctRows(op).Value > fanOut*DistinctRows(op.Inputs[0]).Larger(DistinctRows(op.Inputs[1])).Value {
		return ""
	}
	return fmt.Sprintf("%s and %s are joined where they lie; neither moves.",
		a.Describe(op.Inputs[0]), a.Describe(op.Inputs[1]))
}

func directDispatch(a *Pass, op *plan.Operator) string {
	if !a.Profile.StoresByKey || op.Reads == nil || op.Where == nil && op.Reads.Lookup == nil ||
		op.Stage.Workers.Value != 1 || op.Stage.Coordinator || op.Reads.Replicated {
		return ""
	}
	return "Only one " + a.Profile.Worker + " is asked for the rows of " + wording.Table(op.Reads.Table) + "."
}

func partitionsPruned(_ *Pass, op *plan.Operator) string {
	switch reads := op.Reads; {
	case reads == nil:
	case reads.Pruned && reads.TotalPartitions.Known():
		return fmt.Sprintf("Pruning leaves %s of the %s partitions of %s.",
			reads.Partitions.Count(), reads.TotalPartitions.Count(), wording.Table(op.Reads.Table))
	case reads.Pruned:
		return "Partitions of " + wording.Table(op.Reads.Table) + " that cannot match are skipped."
	case reads.PartitionKeys != nil && reads.Partitions.Value == 1:
		return "Only one partition of " + wording.Table(op.Reads.Table) + " is read."
	}
	return ""
}

func filterPushedDown(_ *Pass, op *plan.Operator) string {
	if op.Reads == nil || op.Reads.PushedDown == "" {
		return ""
	}
	if op.Reads.Indexed {
		return "An index finds the rows of " + wording.Table(op.Reads.Table) + "."
	}
	return "The filter on " + wording.Table(op.Reads.Table) + " is handed to storage."
}

func partialAggregation(a *Pass, op *plan.Operator) string {
	feed := op.Feed()
	if op.Kind != plan.Aggregate || feed == nil || !op.Partial && (op.Sent == nil || !a.Profile.StoresByKey) {
		return ""
	}
	if !op.Partial { // Greenplum 6 does not name the steps
		if final, _ := Destination(op.Sent); final == nil || final.Kind != plan.Aggregate {
			return ""
		}
	}
	in, out := feed.Output(), op.Output()
	if !in.Known() || !out.Known() || op.RoughEstimate && !op.Rows.Known() {
		if op.Partial && !a.Analyzed {
			return "Rows are aggregated on each " + a.Profile.Worker + " before they move."
		}
		return ""
	}
	cutsFanOut := in.Value > a.Totals.RowsRead.Value && a.Totals.RowsRead.Known() // of rows that it need not have had
	if in.Value < 2*out.Value || in.Value < 2 || cutsFanOut {
		return ""
	}
	return fmt.Sprintf("Aggregating on each %s first cuts %s to %s before they move.",
		a.Profile.Worker, in.Rows(), out.Count())
}
