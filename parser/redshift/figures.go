package redshift

import (
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/plan"
)

// Redshift adds this to the cost of every Sort, however small, and its ancestors inherit it.
const sortPenalty = 1e12

// What the planner charges for a row that a join reads or returns, where nothing moves.
const rowCost = 0.01

func ownCost(n *pgtree.Node, op *plan.Operator) plan.Figure {
	own := n.Cost
	for _, child := range n.Children {
		if !child.Cost.Known() {
			return plan.Figure{}
		}
		own.Value -= child.Cost.Value
	}
	if len(n.Children) == 0 && n.Name != "Result" && !strings.Contains(n.Name, "Scan") {
		return plan.Figure{} // its inputs are not in the paste, so their part cannot be taken out
	}
	// Twelve digits of penalty leave little precision, and lists of steps leave out the Sort itself.
	if own.Value > 0.999*sortPenalty && (n.Name == "Sort" || n.Name == "Network" || n.Name == "Limit") {
		own.Value -= sortPenalty
	}
	own.Value = max(own.Value, 0)
	if label := n.Label; op.Kind == plan.Join && label != "DS_DIST_NONE" && label != "DS_DIST_ALL_NONE" {
		return withoutMovement(own, op)
	}
	return own
}

// withoutMovement guesses what a join would cost if its inputs lay in place. The penalty for moving them
// swamps the real work, and its factor varies between releases, so it cannot simply be subtracted.
func withoutMovement(own plan.Figure, join *plan.Operator) plan.Figure {
	probe, build := join.Input(plan.Probe), join.Input(plan.Build)
	if probe == nil || build == nil || !probe.EstimatedRows.Known() || !build.EstimatedRows.Known() {
		return plan.Figure{}
	}
	rows := (probe.EstimatedRows.Value+build.EstimatedRows.Value)/2 + join.EstimatedRows.Value
	if join.Joins.Method == plan.NestedLoop {
		rows = 2 * probe.EstimatedRows.Value * build.EstimatedRows.Value
	}
	own.Value = min(own.Value, rows*rowCost)
	return own.As(plan.Approximate)
}

// chargeScanForLoop hands a Partition Loop's cost down. The costs below it are for one partition, so what seems to
// be its own is the reading of all the others.
func chargeScanForLoop(loop *plan.Operator) {
	var chain []*plan.Operator
	var once plan.Figure
	for op := loop.Children[1]; op != nil && op.Variant != plan.OverPartitions; op = op.Feed() {
		chain, once = append(chain, op), once.Plus(op.Cost)
	}
	times := loop.Cost.Plus(once).Per(once)
	if !times.Known() || !loop.Cost.Known() {
		return
	}
	for _, op := range chain {
		op.Cost = op.Cost.Times(times).As(plan.Approximate)
	}
	loop.Cost = plan.Exactly(0).As(plan.Approximate)
}
