package greenplum

// Since 6 a node shows only the segment that returned the most rows, so most totals are upper bounds.
// Gathers and Broadcasts count everything, though, and that fixes the totals of their neighbours.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

func (d *dialect) measure() {
	d.Analyzed = slices.ContainsFunc(d.nodes, func(n *pgtree.Node) bool {
		return n.Actual.Known() || n.NeverRan || rowsOut(n).Line > 0
	})
	if !d.Analyzed {
		return
	}
	elapsed := make([]plan.Figure, len(d.nodes)) // including the children's
	processes := d.parallelProcesses()
	for _, n := range slices.Backward(d.nodes) {
		op := d.Operators[n.Index]
		if line := rowsOut(n); line.Line > 0 {
			elapsed[n.Index] = readRowsOut(op, line, d.parts(op))
		} else {
			// A node that ran in fewer processes, such as the index scan of a shared bitmap, has fewer loops.
			elapsed[n.Index] = d.readActual(n, op).Scale(1 / min(processes[n.Index], max(n.Loops.Value, 1)))
		}
		op.Elapsed = elapsed[n.Index]
		d.readSegments(n, op)
		boundByInput(op)
		d.ownTime(n, op, elapsed)
	}
	d.fixByConsumers()
	if d.Engine == plan.Postgres {
		d.chargeCTEsOnce(elapsed)
	}
	for i, op := range d.Operators {
		d.finishActuals(d.nodes[i], op)
	}
}

// parallelProcesses counts the processes that share each node of PostgreSQL's. Their loops run side by side.
func (d *dialect) parallelProcesses() []float64 {
	processes := make([]float64, len(d.nodes))
	for i, n := range d.nodes {
		processes[i] = max(processes[i], 1) // for a root
		launched := n.Number("Workers Launched")
		for _, child := range n.Children {
			processes[child.Index] = processes[i] + launched.Value
		}
	}
	return processes
}

func (d *dialect) readActual(n *pgtree.Node, op *plan.Operator) (elapsed plan.Figure) {
	if n.NeverRan {
		// 6 also prints "never executed" for a node that ran and returned nothing. Its time is then lost.
		op.Rows = plan.Exactly(0)
		op.NeverRan = !slices.ContainsFunc(op.Children, func(c *plan.Operator) bool { return !c.NeverRan })
		return plan.Figure{}
	}
	op.Loops, op.FirstRow = n.Loops, n.FirstRow
	busiest := n.Actual.Times(n.Loops)
	if n.Loops.Value > 1 { // the rows of a loop are rounded
		busiest = busiest.As(plan.Approximate)
	}
	workers := d.parts(op)
	op.Rows = busiest.Times(workers)
	if workers.Value > 1 && busiest.Known() {
		op.Spread = &plan.Spread{Workers: workers, Max: busiest, Line: n.Line}
		if busiest.Value > 0 && n.Name != "Broadcast Motion" {
			op.Rows = op.Rows.As(plan.AtMost)
		}
	}
	return n.Time.Times(n.Loops)
}

// rowsOut finds the actuals of 4.3 and 5. Cloudberry's line of that name only adds to those of the node's own.
func rowsOut(n *pgtree.Node) plan.Detail {
	if n.Actual.Known() || n.NeverRan {
		return plan.Detail{}
	}
	for _, detail := range n.Details {
		if detail.Key == "Rows out" || detail.Key == "Rows in" || detail.Key == "Bitmaps out" {
			return detail
		}
	}
	return plan.Detail{}
}

// readRowsOut reads the actuals of 4.3 and 5, which are summed over loops and count only workers with rows.
func readRowsOut(op *plan.Operator, line plan.Detail, workers plan.Figure) (elapsed plan.Figure) {
	text, idle := strings.CutPrefix(line.Value, "(No row requested) ")
	op.NeverRan = idle
	op.Rows, _ = scan.Number(text)
	busiest := op.Rows
	if strings.HasPrefix(text, "Avg ") {
		reporting := scan.NumberAfter(text, " x ")
		if workers.Value < op.Stage.Workers.Value { // they all have the same rows
			reporting = workers
		}
		op.Rows = scan.NumberAfter(text, "Avg ").Times(reporting)
		// HAWQ prints "Max/Last(seg0:host/seg1:host) 5/3 rows".
		busiest = scan.NumberAfter(text, "Max ").Or(scan.NumberAfter(scan.After(text, "Max/Last("), ") "))
	}
	if line.Key == "Bitmaps out" {
		op.Rows = plan.Figure{}
	} else if workers.Value > 1 {
		op.Spread = &plan.Spread{Workers: workers, Max: busiest, Line: line.Line}
	}
	op.Loops = scan.NumberAfter(text, "to end of ").Or(plan.Exactly(1))
	op.FirstRow = scan.NumberBefore(text, " ms to first row")
	return scan.NumberBefore(text, " ms to end")
}

// keepsCount reports whether op returns as many rows as it reads.
func keepsCount(op *plan.Operator) bool {
	feed := op.Feed()
	if feed == nil || op.Loops.Value != 1 || feed.Loops.Value != 1 || op.Predicate != "" {
		return false
	}
	if op.Kind == plan.Receive {
		return op.Name == "Redistribute Motion" || op.Name == "Gather Motion"
	}
	return op.Kind == plan.Hash || op.Kind == plan.Window
}

func sortsOnce(op *plan.Operator) bool {
	return op.Kind == plan.Sort && op.Loops.Value == 1 && op.Feed() != nil
}

// boundByInput tightens a bound: a Redistribute that piles rows on one segment has still only its input's.
func boundByInput(op *plan.Operator) {
	if op.Rows.Precision != plan.AtMost || !keepsCount(op) && !sortsOnce(op) {
		return
	}
	if in := op.Feed().Rows; in.Known() && in.Value <= op.Rows.Value && in.Value >= op.Spread.Max.Value {
		op.Rows = in
	}
}

// fixByConsumers hands exact totals down, except where a consumer may have stopped reading early.
func (d *dialect) fixByConsumers() {
	early := make([]bool, len(d.Operators))
	for _, op := range d.Operators {
		if p := op.Parent; p != nil && op.Kind != plan.Hash {
			early[op.Index] = early[p.Index] && p.Kind != plan.Sort || p.Kind == plan.Limit || p.Kind == plan.Join
		}
		feed := op.Feed()
		if feed == nil || early[op.Index] || feed.Rows.Precision != plan.AtMost || op.Rows.Precision != plan.Exact {
			continue
		}
		total := op.Rows
		if feed.Sent != nil && feed.Sent.Movement == plan.Broadcast && op.Loops.Value == 1 {
			total = total.Per(feed.Sent.Copies)
		} else if !keepsCount(op) && !sortsOnce(op) {
			continue
		}
		if total.Value >= feed.Spread.Max.Value && total.Value <= feed.Rows.Value {
			feed.Rows = total
		}
	}
}

// ownTime is approximate: each line may be another segment's, and slices run side by side.
func (d *dialect) ownTime(n *pgtree.Node, op *plan.Operator, elapsed []plan.Figure) {
	var below plan.Figure
	for _, child := range n.Children {
		if child.Role != plan.InitPlan || d.Engine == plan.Postgres && !strings.HasPrefix(child.Heading, "CTE ") {
			below = below.Plus(elapsed[child.Index])
		}
	}
	if own := elapsed[n.Index]; own.Known() {
		op.Time = plan.Exactly(max(own.Value-below.Value, 0))
		if len(n.Children) > 0 && d.Engine != plan.Postgres {
			op.Time = op.Time.As(plan.Approximate)
		}
	}
	// A parent waited for this node's children even if the node's own figure is lost or another segment's.
	if !n.Motion() || !elapsed[n.Index].Known() {
		elapsed[n.Index] = elapsed[n.Index].Larger(below)
	}
}

// chargeCTEsOnce takes a CTE's time out of its slowest reader's, which waited for the rows to be made.
func (d *dialect) chargeCTEsOnce(elapsed []plan.Figure) {
	slowest := map[*plan.Operator]*plan.Operator{}
	for _, link := range d.Links {
		other := slowest[link.From]
		if link.Kind == plan.SharedLink && (other == nil || link.To.Time.Value > other.Time.Value) {
			slowest[link.From] = link.To
		}
	}
	for producer, reader := range slowest {
		reader.Time.Value = max(reader.Time.Value-elapsed[producer.Index].Value, 0)
		reader.Time = reader.Time.As(plan.Approximate)
	}
}

func (d *dialect) finishActuals(n *pgtree.Node, op *plan.Operator) {
	op.Bytes = op.Rows.Times(n.Width).As(plan.Approximate) // the width is an estimate
	if op.Loops.Value > 1 {
		op.EstimatedRows, op.EstimatedBytes = op.EstimatedRows.Times(op.Loops), op.EstimatedBytes.Times(op.Loops)
	}
	if op.Spread != nil {
		op.Spread.Mean = op.Rows.Per(op.Spread.Workers)
	}
	if op.Joins != nil {
		op.Joins.Rejected = rowsRemoved(n, "Rows Removed by Join Filter").Times(op.Loops).Times(d.parts(op))
		op.Joins.Chains = readChains(op)
	}
	if op.Reads == nil {
		return
	}
	if removed := rowsRemoved(n, "Rows Removed by Filter"); removed.Known() {
		op.Reads.Rows = op.Rows.Plus(removed.Times(op.Loops).Times(d.parts(op)))
		if d.parts(op).Value > 1 {
			op.Reads.Rows = op.Reads.Rows.As(plan.Approximate)
		}
	}
}

// rowsRemoved does not believe a zero, which the JSON of Greenplum 6 gives for all but the coordinator.
func rowsRemoved(n *pgtree.Node, key string) plan.Figure {
	if removed := n.Number(key); removed.Value > 0 {
		return removed
	}
	return plan.Figure{}
}
