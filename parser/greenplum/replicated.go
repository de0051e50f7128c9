package greenplum

// Every segment holds all of a replicated table, so its rows must not be multiplied by their number. No plan
// names a table's distribution, but some shapes are possible only with a replicated one. A table that shows none
// of them is counted as if it were distributed.

import (
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// sources tells where the rows of an operator come from, within its slice.
type sources struct {
	table     bool
	moved     bool // a Motion, or a result that another operator has made
	broadcast bool
	filtered  bool
	looksUp   bool // a scan compares with something from outside, perhaps with a key of the same segment
}

// inPlace reports whether the rows are only those of the tables on the segment.
func (s sources) inPlace() bool { return s.table && !s.moved }

// findReplicated marks the operators that produce the same rows on every segment.
func (d *dialect) findReplicated() {
	d.replicated = make([]bool, len(d.Operators))
	if d.Engine != plan.Greenplum {
		return
	}
	below := make([]sources, len(d.Operators))
	for _, op := range slices.Backward(d.Operators) {
		below[op.Index] = sourcesOf(op, below)
	}
	for i, op := range d.Operators {
		inherited := op.Parent != nil && d.replicated[op.Parent.Index] && !op.Aside()
		d.replicated[i] = inherited || below[i].inPlace() && d.showsReplicated(op, below)
		if op.Reads != nil {
			op.Reads.Replicated = d.replicated[i]
		}
	}
}

func sourcesOf(op *plan.Operator, below []sources) sources {
	if op.Kind == plan.Receive || op.Variant == plan.Shared {
		return sources{moved: true, broadcast: op.Variant == plan.Shared || strings.HasPrefix(op.Name, "Broadcast")}
	}
	s := sources{table: op.Reads != nil && !op.Reads.External, filtered: op.Where != nil}
	if op.Reads != nil {
		left, right, _ := op.Where.Equalities()
		for i := range left {
			s.looksUp = s.looksUp || !left[i].Constant() && !right[i].Constant()
		}
		s.looksUp, s.filtered = s.looksUp || op.Reads.Indexed, s.filtered || op.Reads.Indexed
	}
	for _, child := range op.Children {
		if c := below[child.Index]; !child.Aside() {
			s = sources{
				s.table || c.table, s.moved || c.moved, s.broadcast || c.broadcast,
				s.filtered || c.filtered, s.looksUp || c.looksUp,
			}
		}
	}
	return s
}

// showsReplicated is asked of an operator whose rows come from tables without a Motion.
func (d *dialect) showsReplicated(op *plan.Operator, below []sources) bool {
	n := d.nodes[op.Index]
	switch {
	case scan.HasAnyPrefix(n.Detail("Locus"), "SegmentGeneral"), // Cloudberry says so
		strings.Contains(n.Detail("One-Time Filter"), "gp_execution_segment()"): // ORCA picks one copy
		return true
	case op.Sent != nil && op.Stage.Workers.Value == 1: // one segment has all the rows, though no key picked it
		return d.nodes[op.Sent.Receiver.Index].Segments.Known() && !below[op.Index].filtered
	case op.Stage.Workers.Value < 2:
		return false
	case op.Sent != nil:
		return op.Sent.Receiver.Name == "Explicit Gather Motion"
	case op.Role == plan.SubPlan: // a subquery must see the whole table
		return true
	}
	return d.dividesWholeTable(op) || d.isDealtOut(op) || d.meetsEveryRow(op, below)
}

// dividesWholeTable knows a slip of the planner's up to 6: it prints all the rows for a replicated table's scan,
// and divides them among the segments for the operator that passes them on.
func (d *dialect) dividesWholeTable(op *plan.Operator) bool {
	if op.Kind != plan.Hash && op.Kind != plan.Buffer && op.Kind != plan.Write || op.Feed() == nil {
		return false
	}
	own, fed := d.nodes[op.Index].Rows.Value, d.nodes[op.Feed().Index].Rows.Value
	return own < fed && own == math.Ceil(fed/op.Stage.Workers.Value)
}

// isDealtOut knows how ORCA turns a replicated table into a distributed one: a Result above it keeps each segment's
// part of the rows, by a filter that is not printed.
func (d *dialect) isDealtOut(op *plan.Operator) bool {
	above := op.Parent
	if d.Optimizer != plan.ORCA || above == nil || above.Name != "Result" || above.Where != nil || op.Aside() {
		return false
	}
	all, kept := d.nodes[op.Index].Rows.Value, d.nodes[above.Index].Rows.Value
	return kept > 1 && all > kept && math.Abs(kept-all/op.Stage.Workers.Value) <= 1
}

// meetsEveryRow reports whether op is the side of a join without a key that all rows of the other side must meet.
// Where nothing is broadcast, one side is replicated. If neither has moved, the smaller is taken to be it.
func (d *dialect) meetsEveryRow(op *plan.Operator, below []sources) bool {
	join := op.Parent
	if join == nil || join.Joins == nil || join.Joins.Method != plan.NestedLoop || op.Aside() {
		return false
	}
	other := join.Input(plan.Probe)
	if op == other {
		other = join.Input(plan.Build)
	}
	keys, _, _ := join.Joins.Residual.Equalities()
	if other == nil || keys != nil || below[op.Index].looksUp || below[other.Index].looksUp {
		return false
	}
	switch its := below[other.Index]; {
	case its.broadcast:
		return false
	case its.moved:
		return true
	case !its.table: // a function or constants, which every segment can work out
		return false
	case join.Joins.Type != "inner": // the side whose rows are kept must be there only once
		return op.Role == plan.Build
	}
	return d.nodes[op.Index].Rows.Value < d.nodes[other.Index].Rows.Value
}

// parts is the number of workers that each have rows of their own from op.
func (d *dialect) parts(op *plan.Operator) plan.Figure {
	if d.replicated[op.Index] {
		return plan.Exactly(1)
	}
	return op.Stage.Workers.Or(plan.Figure{Value: 1, Precision: plan.AtLeast})
}
