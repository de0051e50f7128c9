package analyzer

import (
	"fmt"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Each strength words what went well at an operator, or returns "".
var strengths = []struct {
	kind string
	find func(*pass, *plan.Operator) string
}{
	{"collocated-join", collocatedJoin},
	{"direct-dispatch", directDispatch},
	{"partitions-pruned", partitionsPruned},
	{"filter-pushed-down", filterPushedDown},
	{"partial-aggregation", partialAggregation},
}

// findStrengths gives one note of each kind, on the first operator that earns it.
func (a *pass) findStrengths() {
	for _, s := range strengths {
		for _, op := range a.Operators {
			if message := s.find(a, op); message != "" {
				a.Strengths = append(a.Strengths, plan.Strength{Kind: s.kind, Message: message, Operators: []*plan.Operator{op}})
				break
			}
		}
	}
}

func collocatedJoin(a *pass, op *plan.Operator) string {
	if op.Kind != plan.Join || op.Stage.Placement == plan.Single || len(op.Inputs) < 2 {
		return ""
	}
	for _, side := range op.Inputs[:2] {
		if base := a.Base(side); base == nil || base.Stage != op.Stage {
			return ""
		}
	}
	return fmt.Sprintf("%s and %s are joined where they lie; neither moves.", wording.Rows(a.Lineage, op.Inputs[0]), wording.Rows(a.Lineage, op.Inputs[1]))
}

func directDispatch(a *pass, op *plan.Operator) string {
	if a.Engine != plan.Greenplum || op.Reads == nil || op.Stage.Distribution != "1 segment" || op.Predicate+op.Reads.PushedDown == "" {
		return ""
	}
	return "Only one segment is asked for the rows of " + name(op) + "."
}

func partitionsPruned(_ *pass, op *plan.Operator) string {
	switch reads := op.Reads; {
	case reads == nil:
	case reads.Pruned && reads.TotalPartitions.Known():
		return fmt.Sprintf("Only %s of the %s partitions of %s are read.", reads.Partitions.Count(), reads.TotalPartitions.Count(), name(op))
	case reads.Pruned:
		return "Partitions of " + name(op) + " that cannot match are skipped."
	case reads.PartitionKeys != nil && reads.Partitions.Value == 1:
		return "Only one partition of " + name(op) + " is read."
	}
	return ""
}

func filterPushedDown(_ *pass, op *plan.Operator) string {
	if op.Reads == nil || op.Reads.PushedDown == "" {
		return ""
	}
	if op.Reads.Indexed {
		return "An index finds the rows of " + name(op) + "."
	}
	return "The filter on " + name(op) + " is handed to storage."
}

func partialAggregation(a *pass, op *plan.Operator) string {
	feed := op.Feed()
	if op.Kind != plan.Aggregate || feed == nil || !op.Partial && (op.Sent == nil || a.Engine == plan.Trino) {
		return ""
	}
	if !op.Partial { // Greenplum 6 does not name the steps
		if final, _ := destination(op.Sent); final == nil || final.Kind != plan.Aggregate {
			return ""
		}
	}
	in, out := feed.Output(), op.Output()
	if !in.Known() || !out.Known() || op.RoughEstimate && !op.Rows.Known() {
		if op.Partial && !a.Analyzed {
			return "Rows are aggregated on each " + a.words.Worker + " before they move."
		}
		return ""
	}
	if in.Value < 2*out.Value || in.Value < 2 {
		return ""
	}
	return fmt.Sprintf("Aggregating on each %s first cuts %s to %s before they move.", a.words.Worker, in.Rows(), out.Count())
}
