package greenplum

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// readMemory also looks for proof of a spill. The asterisk in the slice statistics is none.
func readMemory(n *pgtree.Node, op *plan.Operator) {
	if n.JSON != nil {
		readMemoryInJSON(n.JSON, op)
	} else {
		readMemoryInText(op)
	}
	readWorkFiles(op)
}

func readMemoryInText(op *plan.Operator) {
	for _, d := range op.Details {
		spilled := false
		switch d.Key {
		case "Sort Method":
			op.Memory = op.Memory.Larger(scan.Bytes(scan.After(d.Value, " Memory: ")))
			op.Spilled = scan.Bytes(scan.After(d.Value, "Disk: "))
			spilled = strings.Contains(d.Value, "external")
		case "Executor Memory", "work_mem": // sums over the segments
			op.Memory = op.Memory.Larger(scan.Bytes(d.Value))
			spilled = scan.NumberAfter(d.Value, "Workfile: (").Value > 0
		case "Executor memory", "Work_mem used": // 4.3 and 5: means
			op.Memory = op.Memory.Larger(scan.Bytes(d.Value).Times(op.Stage.Workers))
			spilled = scan.NumberAfter(d.Value, "Workfile: (").Value > 0
		case "Buckets", "Batches", "Planned Partitions":
			op.Memory = op.Memory.Larger(scan.Bytes(scan.After(d.Value, "Memory Usage: ")).Times(op.Stage.Workers))
			op.Spilled = op.Spilled.Or(scan.Bytes(scan.After(d.Value, "Disk Usage: ")))
			spilled = scan.NumberAfter(d.String(), "Batches: ").Value > 1
		}
		if spilled && op.SpillLine == 0 {
			op.SpillLine = d.Line
		}
	}
}

// readWorkFiles reads an operator's own remarks, which are sentences in either format.
func readWorkFiles(op *plan.Operator) {
	var written plan.Figure // by the segment that the line is about
	for _, d := range op.Details {
		if d.Key != "" && d.Key != "Extra Text" {
			continue
		}
		for rest := scan.After(d.Value, "Wrote "); rest != ""; rest = scan.After(rest, "Wrote ") {
			written = written.Plus(scan.Bytes(rest))
		}
		written = written.Plus(scan.Bytes(scan.After(d.Value, "disk usage: ")))
		if op.SpillLine == 0 && (written.Value > 0 || scan.NumberBefore(d.Value, " spill groups").Value > 0) {
			op.SpillLine = d.Line
		}
	}
	if written.Value > 0 {
		op.Spilled = written.As(plan.AtLeast)
	}
}

// readPartitions gives a dynamic scan the counts that it, or the selector printed before it, shows.
func (d *dialect) readPartitions(op *plan.Operator) {
	reads := op.Reads
	if reads == nil {
		return
	}
	details := op.Details
	if op.Parent != nil && op.Parent.Name == "Sequence" && op.Parent.Children[0] != op {
		details = slices.Concat(details, op.Parent.Children[0].Details)
	}
	for _, detail := range details {
		switch detail.Key {
		case "Partitions selected", "Number of partitions to scan", "Partitions scanned":
			count, _ := scan.Number(strings.TrimPrefix(detail.Value, "Avg ")) // in one scan, however many there were
			if !reads.Partitions.Known() || count.Known() && count.Value < reads.Partitions.Value {
				reads.Partitions = count
			}
			reads.TotalPartitions = reads.TotalPartitions.Or(scan.NumberAfter(detail.Value, "out of "))
		}
	}
	reads.Partitioned = reads.PartitionOf != "" || strings.HasPrefix(op.Name, "Dynamic")
	reads.Pruned = reads.Partitions.Known() && reads.Partitions.Value < reads.TotalPartitions.Value
	for up, steps := op.Parent, 0; up != nil && steps < 2 && reads.PartitionOf != ""; up, steps = up.Parent, steps+1 {
		reads.Pruned = reads.Pruned || strings.Contains(plan.Find(up.Details, "One-Time Filter").Value, "PartSelected") ||
			plan.Find(up.Details, "Partition Selectors").Line > 0 || plan.Find(up.Details, "Subplans Removed").Line > 0
	}
}

func (d *dialect) readFooter() {
	if d.json != nil {
		d.readFooterInJSON(d.json)
	} else {
		d.readFooterInText()
	}
	if d.Totals.Execution.Known() { // which starts when planning ends
		d.Totals.Elapsed = d.Totals.Execution.Plus(d.Totals.Planning)
	}
	if d.Optimizer == "" && d.Engine == plan.Greenplum {
		d.guessOptimizer()
	}
}

func (d *dialect) readFooterInText() {
	var slice string // that the line is about
	for _, line := range d.Details {
		switch strings.ToLower(line.Key) {
		case "planning time":
			d.Totals.Planning = scan.Duration(line.Value)
		case "execution time", "total runtime":
			d.Totals.Execution = scan.Duration(line.Value)
		case "memory used":
			d.Totals.MemoryGiven = scan.Bytes(line.Value)
		case "memory wanted":
			d.Totals.MemoryWanted = scan.Bytes(line.Value)
		case "optimizer", "optimizer status":
			d.Optimizer = optimizerNamed(line.Value)
		}
		text := line.String()
		if id, rest := scan.Digits(scan.After(text, "(slice")); id != "" {
			slice = id
			if strings.HasPrefix(rest, "):") { // a line of JIT's
				slice = ""
			}
		}
		// An InitPlan's line is broken in two, so the memory may come a line after the slice's number.
		if memory := scan.After(text, "Executor memory: "); memory != "" && slice != "" {
			shown := plan.Detail{Key: "Executor memory", Value: memory, Line: line.Line}
			d.setSliceMemory(slice, scan.Bytes(memory), scan.NumberAfter(memory, "avg x "), shown)
		}
	}
}

// setSliceMemory notices a slice that ran and whose Motion is lost. ORCA's unused slices print no memory.
func (d *dialect) setSliceMemory(id string, each, workers plan.Figure, shown plan.Detail) {
	slice := d.slices[id]
	if slice == nil {
		if each.Value > 0 && !d.Incomplete {
			d.NotifyLoss(shown.Line, "Slice "+id+" has statistics here but is not in the paste.")
		}
		return
	}
	slice.Memory = each.Times(workers.Or(plan.Exactly(1)))
	slice.Workers = slice.Workers.Or(workers)
	slice.Details = append(slice.Details, shown)
}

func optimizerNamed(name string) string {
	if scan.ContainsAny(name, "ORCA", "PQO") {
		return plan.ORCA
	}
	return plan.Planner
}

// guessOptimizer serves the versions that do not name it: only ORCA has these nodes.
func (d *dialect) guessOptimizer() {
	for _, n := range d.nodes {
		if scan.HasAnyPrefix(n.Name, "Table Scan", "Dynamic ", "Sequence", "Bitmap Table Scan") {
			d.Optimizer = plan.ORCA
		}
	}
}

// release tells Greenplum's major version by its grammar, counting 4.3 as 5. It is 0 if nothing shows it.
func (d *dialect) release() int {
	switch {
	case d.Engine != plan.Greenplum:
		return 0
	case d.since7():
		return 7
	case d.json != nil || plan.Find(d.Details, "Optimizer").Line > 0 || d.nodes[0].Actual.Known():
		return 6
	case plan.Find(d.Details, "Optimizer status").Line > 0 || rowsOut(d.nodes[0]).Line > 0:
		return 5
	}
	return 0
}
