package greenplum

// The lines after the tree, and what they tell of the optimizer and the release.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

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
