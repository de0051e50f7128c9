package pgtree

// How the lines of an arrow tree start, other than the nodes' own. The reader and the repair of lost line breaks
// go by these lists, and the redaction by the first. A detail that is in none is still read.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
)

// TotalsKey starts the footer line by which a redacted plan says that its row estimates are not per segment.
// No engine prints it. Those that were redacted by release 0.1 have OldTotalsKey.
const (
	TotalsKey    = "Row estimates"
	OldTotalsKey = "Transcribed from"
)

var (
	// ExpressionKeys are the keys of the details that hold names and expressions.
	ExpressionKeys = scan.List(`Filter, Join Filter, One-Time Filter, Hash Cond, Merge Cond, Index Cond, Recheck Cond,
		Assert Cond, Hash Key, Merge Key, Sort Key, Sort Key (Distinct), Sort Key (Limit), Group Key, Group By,
		Partition By, Order By, Partition, Order, Inner Dist Key, Outer Dist Key, Output, Function Call, Cache Key,
		Partition Selectors, Remarks`)

	// figureKeys are the keys of the details that hold only measurements.
	figureKeys = scan.List(`Rows out, Rows in, Bitmaps out, Extra Text, allstat, Sort Method, Buckets, Batches,
		Planned Partitions, Executor memory, Executor Memory, work_mem, Work_mem, Work_mem used, Work_mem wanted,
		Memory, Rows Removed by Filter, Rows Removed by Join Filter, Rows Removed by Index Recheck,
		Partitions selected, Partitions scanned, Number of partitions to scan, Subplans Removed, Heap Fetches,
		Heap Blocks, Buffers, Workers Planned, Workers Launched`)

	// keylessStarts start the details that have no key. They too hold only measurements.
	keylessStarts = []string{"(seg", "Hash chain", "Send to ", "Distribute", "Broadcast"}

	// FooterStarts start the lines after the tree, but for those of slices.
	FooterStarts = append(withColons(scan.List(`Planning, Planning time, Planning Time, Execution time, Execution Time,
		Total runtime, Total Runtime, Optimizer, Optimizer status, Memory used, Memory wanted, Settings, JIT,
		Total memory used across slices, Slice statistics, Statement statistics, Query Identifier`)),
		"Trigger ", TotalsKey+":", OldTotalsKey+":")

	// HeadingStarts start the line above a subplan's root.
	HeadingStarts = []string{"InitPlan", "SubPlan"}
)

// LineStarts lists every start of a line that is known by its words.
func LineStarts() []string {
	return slices.Concat(withColons(ExpressionKeys), withColons(figureKeys), keylessStarts, FooterStarts, HeadingStarts)
}

func withColons(keys []string) (starts []string) {
	for _, key := range keys {
		starts = append(starts, key+":")
	}
	return starts
}

func isHeading(text string) bool {
	return scan.HasAnyPrefix(text, HeadingStarts...) ||
		strings.HasPrefix(text, "CTE ") && !strings.HasPrefix(text, "CTE Scan")
}

func startsFooter(text string) bool {
	if len(text) > 2 && text[1] == ' ' && strings.IndexByte("*_X", text[0]) >= 0 { // a slice's mark
		text = strings.TrimLeft(text[2:], " ")
	}
	return strings.HasPrefix(text, "(slice") || scan.HasAnyPrefix(text, FooterStarts...)
}
