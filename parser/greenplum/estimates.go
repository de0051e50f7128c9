package greenplum

// The text gives estimated rows for one segment and one loop. Up to 6 it gets there by dividing a total
// while printing, and does so wrongly in a few places, which are undone here.

import (
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// The planner adds this to a method that is switched off, as Nested Loop is by default.
const disablePenalty = 1e10

// ORCA's least cost for a table scan. It says nothing about the work.
const orcaScanFloor = 431

func (d *dialect) estimate() {
	d.TotalEstimates = d.estimatesAreTotals()
	dividesCoordinator := d.Optimizer == plan.ORCA && !d.since7() && !d.TotalEstimates
	for _, n := range slices.Backward(d.nodes) {
		op := d.Operators[n.Index]
		feed := op.Feed()
		switch {
		case d.replicated[n.Index]:
			op.EstimatedRows = d.replicatedEstimate(n, op)
		case d.TotalEstimates:
			op.EstimatedRows = n.Rows
		case n.Motion():
			op.EstimatedRows = motionEstimate(n, feed)
		case dividesCoordinator && op.Stage.Placement == plan.Single:
			op.EstimatedRows = undivided(n, op, d.segments)
		default:
			op.EstimatedRows = n.Rows.Times(d.parts(op))
		}
		op.EstimatedBytes = op.EstimatedRows.Times(n.Width)
		op.RoughEstimate = rough(n, op, feed)
		op.Cost = d.ownCost(n, op)
		if op.Reads != nil {
			// ORCA assumes that a table without statistics is empty.
			op.Reads.NoStatistics = n.Rows.Value == 1 && op.Predicate == "" && !op.Reads.Indexed &&
				(d.Optimizer != plan.ORCA || math.Floor(n.Cost.Value) == orcaScanFloor)
		}
	}
}

// estimatesAreTotals reports whether the plan came from the JSON of a version that does not divide. The
// pre-releases of 7 have its keys and still 6's totals, which shows in a Gather that adds no rows to its child's.
func (d *dialect) estimatesAreTotals() bool {
	redacted := plan.Find(d.Details, pgtree.TotalsKey).Value + plan.Find(d.Details, pgtree.OldTotalsKey).Value
	switch {
	case d.Engine != plan.Greenplum, d.json == nil && redacted == "":
		return false
	case strings.Contains(redacted, "total"), d.json != nil && !d.since7():
		return true
	}
	return slices.ContainsFunc(d.nodes, func(n *pgtree.Node) bool {
		return n.Name == "Gather Motion" && n.Senders.Value > 1 && len(n.Children) == 1 &&
			n.Rows.Value > 1 && n.Rows == n.Children[0].Rows
	})
}

// since7 reports whether anything shows the grammar of Greenplum 7.
func (d *dialect) since7() bool {
	if d.json != nil {
		return pgtree.ParallelAware(d.json)
	}
	for _, line := range d.Details {
		if strings.HasSuffix(line.Key, " Time") ||
			line.Key == "Optimizer" && scan.HasAnyPrefix(line.Value, "GPORCA", "Postgres-based") {
			return true
		}
	}
	for _, x := range d.Exchanges { // 7 numbers slices from the top down
		if x.To.ID != "0" && len(x.To.Roots) > 0 && x.To.Roots[0].Sent != nil {
			return len(x.To.ID) < len(x.From.ID) || len(x.To.ID) == len(x.From.ID) && x.To.ID < x.From.ID
		}
	}
	return slices.ContainsFunc(d.nodes, func(n *pgtree.Node) bool {
		return scan.HasAnyPrefix(n.Name, "Partial ", "Finalize ") || n.Detail("Number of partitions to scan") != ""
	})
}

// replicatedEstimate counts one copy.
func (d *dialect) replicatedEstimate(n *pgtree.Node, op *plan.Operator) plan.Figure {
	switch {
	case d.TotalEstimates && d.Optimizer == plan.ORCA: // which adds up the copies
		return n.Rows.Per(op.Stage.Workers)
	case d.dividesWholeTable(op):
		return op.Feed().EstimatedRows
	}
	return n.Rows
}

// motionEstimate counts what all receivers get. A Motion from one sender shows that total up to 6, and
// one receiver's part in 7; its child tells which.
func motionEstimate(n *pgtree.Node, child *plan.Operator) plan.Figure {
	total := n.Rows.Times(n.Receivers)
	if n.Senders.Value >= n.Receivers.Value || child == nil {
		return total
	}
	expected := child.EstimatedRows.Value
	if strings.Contains(n.Name, "Broadcast") {
		expected *= n.Receivers.Value
	}
	if bySenders := n.Rows.Times(n.Senders); math.Abs(bySenders.Value-expected) < math.Abs(total.Value-expected) {
		return bySenders
	}
	return total
}

// undivided undoes the division of a one-process node's rows by the number of segments, which rounds up.
func undivided(n *pgtree.Node, op *plan.Operator, segments float64) plan.Figure {
	rows := n.Rows.Scale(segments)
	if feed := op.Feed(); feed != nil && feed.EstimatedRows.Known() && feed.EstimatedRows.Value > rows.Value-segments {
		rows.Value = min(rows.Value, feed.EstimatedRows.Value)
	}
	if n.Name == "Aggregate" || n.Rows.Value == 1 && len(op.Inputs) == 0 {
		return n.Rows
	}
	return rows
}

// rough reports whether the printed estimate is a placeholder, or known to be scaled wrongly.
func rough(n *pgtree.Node, op, feed *plan.Operator) bool {
	switch {
	case scan.ContainsAny(n.Name, "Partition Selector", "Bitmap Index", "BitmapAnd", "BitmapOr"):
		return true
	case feed == nil:
		return false
	case op.Kind == plan.Receive:
		return feed.Kind == plan.Aggregate || feed.Kind == plan.Limit || feed.RoughEstimate
	}
	return feed.RoughEstimate && op.Relays()
}

func (d *dialect) ownCost(n *pgtree.Node, op *plan.Operator) plan.Figure {
	own := n.Cost
	if strings.HasPrefix(n.Name, "Partition Selector") && d.Optimizer == plan.ORCA {
		return plan.Figure{}
	}
	for _, child := range n.Children {
		if !strings.HasPrefix(child.Name, "Partition Selector") || d.Optimizer != plan.ORCA {
			own.Value -= child.Cost.Value
		} else if len(child.Children) > 0 {
			own.Value -= child.Children[0].Cost.Value
		}
	}
	const mostPenalties, tolerance = 3, 0.1
	penalties := math.Round(own.Value / disablePenalty)
	if penalties >= 1 && penalties <= mostPenalties && math.Abs(own.Value/disablePenalty-penalties) < tolerance {
		own.Value -= penalties * disablePenalty
	}
	if d.Optimizer == plan.ORCA && op.Kind == plan.Scan && own.Value >= orcaScanFloor {
		own.Value -= orcaScanFloor
	}
	own.Value = max(own.Value, 0)
	return own
}
