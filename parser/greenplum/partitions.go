package greenplum

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// selection is what one operator's own details say about partitions.
type selection struct {
	read, total plan.Figure
	atRunTime   bool // it may skip some of those that are printed below it
}

// readPartitions gives a dynamic scan the counts that it, or the selector printed before it, shows.
func (d *dialect) readPartitions() {
	selections := make([]selection, len(d.Operators))
	for i, op := range d.Operators {
		selections[i] = selectionOf(op)
		reads := op.Reads
		if reads == nil {
			continue
		}
		d.findParentByAlias(op)
		shown := selections[i]
		if op.Parent != nil && op.Parent.Name == "Sequence" {
			selector := selections[op.Parent.Children[0].Index]
			shown.narrow(selector.read, selector.total)
		}
		reads.Partitions, reads.TotalPartitions = shown.read, shown.total
		reads.Partitioned = reads.PartitionOf != "" || strings.HasPrefix(op.Name, "Dynamic")
		reads.Pruned = shown.read.Known() && shown.read.Value < shown.total.Value
		if parent := op.Parent; parent != nil && reads.PartitionOf != "" {
			reads.Pruned = reads.Pruned || selections[parent.Index].atRunTime ||
				parent.Parent != nil && selections[parent.Parent.Index].atRunTime
		}
	}
}

// findParentByAlias knows the partitions that have names of their own, as they may since Greenplum 7. The plan gives
// each its parent's name as an alias, with a number if there are several: "visits_2026_03 visits_1". A user may write
// such an alias too, so the rest of the name must be like a partition's.
func (d *dialect) findParentByAlias(op *plan.Operator) {
	if d.Engine == plan.Greenplum && d.Release < 7 || op.Alias == "" || op.Reads.PartitionOf != "" {
		return
	}
	parent, _, _ := plan.CutSymbol(op.Alias)
	bound, named := strings.CutPrefix(op.Table, parent+"_")
	if named && (scan.Digit(strings.TrimLeft(bound, "pqymdw")) || bound == "default") {
		op.Reads.Table.Name = parent
		op.Reads.PartitionOf = sqltext.Table(op.Reads.Table)
	}
}

func selectionOf(op *plan.Operator) (s selection) {
	for _, detail := range op.Details {
		switch detail.Key {
		case "Partitions selected", "Number of partitions to scan", "Partitions scanned":
			count, _ := scan.Number(strings.TrimPrefix(detail.Value, "Avg ")) // in one scan, however many there were
			s.narrow(count, scan.NumberAfter(detail.Value, "out of "))
		case "Partition Selectors", "Subplans Removed":
			s.atRunTime = true
		case "One-Time Filter":
			s.atRunTime = s.atRunTime || strings.Contains(detail.Value, "PartSelected")
		}
	}
	return s
}

// narrow keeps the lowest count, since selection at run time follows that of the planner.
func (s *selection) narrow(read, total plan.Figure) {
	if !s.read.Known() || read.Known() && read.Value < s.read.Value {
		s.read = read
	}
	s.total = s.total.Or(total)
}
