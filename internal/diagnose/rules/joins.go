package rules

// What the rules ask of a join and its two sides.

import (
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// otherSide returns the join's input that side is not.
func otherSide(join, side *operator) *operator {
	if side.Role == plan.Probe {
		return join.Input(plan.Build)
	}
	return join.Input(plan.Probe)
}

// partnerOf names the join's other side, to follow "the join with".
func partnerOf(a *pass, join, side *operator) string {
	return strings.TrimPrefix(a.Describe(otherSide(join, side)), "the join of ")
}

// dropsUnmatched reports whether a join returns only those rows of one side that have a match.
func dropsUnmatched(join, side *operator) bool {
	switch join.Joins.Type {
	case "left":
		return side.Role == plan.Build
	case "right":
		return side.Role == plan.Probe
	}
	return join.Joins.Type == "inner" || join.Joins.Type == "semi"
}

func keysOf(join, side *operator) []*plan.Expr {
	if side.Role == plan.Probe {
		return join.Joins.ProbeBy
	}
	return join.Joins.BuildBy
}

// isWholeJoin reports whether op is a join with both its sides, which a plan that is cut off may lack.
func isWholeJoin(op *operator) bool { return op.Kind == plan.Join && len(op.Inputs) >= 2 }

// joinsByKey reports whether op is a whole join that hashes or merges, rather than try every pair.
func joinsByKey(op *operator) bool { return isWholeJoin(op) && op.Joins.Method != plan.NestedLoop }

// largerSide returns the input of a whole join that has more rows, or the first if they have as many.
func largerSide(join *operator) *operator {
	first, second := join.Inputs[0], join.Inputs[1]
	if analyzer.DistinctRows(second).Value > analyzer.DistinctRows(first).Value {
		return second
	}
	return first
}

// isBroadcast reports whether an input's rows have just been copied to every worker.
func isBroadcast(input *operator) bool {
	x := analyzer.Arrival(input)
	return x != nil && x.Movement == plan.Broadcast
}

// isRedistribution reports whether op takes in rows that were sent by their key.
func isRedistribution(op *operator) bool {
	x := analyzer.Arrival(op)
	return op.Kind == plan.Receive && x != nil && x.Movement == plan.Redistribute
}

// eventualRows is an input's rows, or its estimate if the query stopped before it had that many.
func eventualRows(a *pass, op *operator) plan.Figure {
	rows := analyzer.DistinctRows(op)
	switch {
	case op == nil || !a.State.Partial():
		return rows
	case !op.EstimatedRows.Known():
		return plan.Figure{}
	}
	return rows.Larger(op.EstimatedRows)
}
