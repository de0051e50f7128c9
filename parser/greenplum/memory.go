package greenplum

import (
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

// isRemark reports whether a detail is one of an operator's own remarks, which are sentences in either format.
func isRemark(d plan.Detail) bool { return d.Key == "" || d.Key == "Extra Text" }

// readChains takes the segment with the longest chain, if a join has remarks from several.
func readChains(join *plan.Operator) (chains plan.Chains) {
	for _, d := range join.Details {
		if !isRemark(d) {
			continue
		}
		mean, rest := scan.Number(scan.After(d.Value, "Hash chain length "))
		if longest := scan.NumberAfter(rest, " avg, "); longest.Value > chains.Longest.Value {
			chains = plan.Chains{Mean: mean, Longest: longest, Line: d.Line}
		}
	}
	return chains
}

func readWorkFiles(op *plan.Operator) {
	var written plan.Figure // by the segment that the line is about
	for _, d := range op.Details {
		if !isRemark(d) {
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
