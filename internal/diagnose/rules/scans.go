package rules

// What the rules ask of a table's scans, and how they name them.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// reading lists a table's scans with the operators that gather their partitions. Greenplum 6 loses the time of a
// scan that returns nothing, and it then shows in the operator above.
func reading(scans []*operator) []*operator {
	operators := slices.Clone(scans)
	for op := scans[0]; op.Consumer != nil && len(operators) < len(scans)+3; op = op.Consumer {
		up := op.Consumer
		lost := op.Rows.Known() && !op.Time.Known()
		gathers := up.Variant == plan.OverPartitions || up.Kind == plan.Union && isPartition(op)
		if !lost && !gathers {
			break
		}
		operators = append(operators, up)
	}
	return operators
}

// tally adds up what a table's scans read and what they kept.
func tally(a *pass, scans []*operator) (read, kept plan.Figure) {
	for _, scan := range scans {
		read, kept = read.Plus(a.Examined(scan)), kept.Plus(scan.Output())
	}
	return read, kept
}

// tableOf names a scan's table for a sentence.
func tableOf(scan *operator) string {
	if scan.Table == "" {
		return wording.UnnamedTable
	}
	return wording.Table(scan.Reads.Table)
}

// tablesOf names the tables that the rows of the first of the operators to have any come from.
func tablesOf(a *pass, operators ...*operator) string {
	for _, op := range operators {
		if names := wording.Tables(a.Lineage, op); names != nil {
			return wording.List(names)
		}
	}
	return a.Describe(operators[0])
}

// groupOf makes the scans of one table, and of its partitions, one finding.
func groupOf(op *operator) any {
	if op.Reads != nil && op.Table != "" {
		return op.Reads.Table
	}
	return op
}

// inputLine is where Trino prints what a scan read, or 0.
func inputLine(scan *operator) int { return plan.Find(scan.Details, "Input").Line }

// domainOf is the partitions or ranges to which Trino has limited a scan. It serves only to tell two scans apart.
func domainOf(scan *operator) string {
	var domains []string
	for _, d := range scan.Details {
		if strings.HasPrefix(d.Value, ":: ") {
			domains = append(domains, d.Value)
		}
	}
	slices.Sort(domains)
	return strings.Join(domains, "")
}

// filterLine is where op's filter is printed: on a line of its own, or in Trino on the operator's.
func filterLine(op *operator) int {
	if line := plan.Find(op.Details, "Filter").Line; line > 0 {
		return line
	}
	return op.Line
}

// isPartition reports whether op scans one partition of a table by its own name.
func isPartition(op *operator) bool { return op.Reads != nil && op.Reads.PartitionOf != "" }

// allCounted reports whether a count of partitions is known, and is no mere lower bound.
func allCounted(partitions plan.Figure) bool {
	return partitions.Known() && partitions.Precision != plan.AtLeast
}

// outnumbers reports whether joins have made far more rows than a scan has. One partition says nothing of its
// table's size.
func outnumbers(rows plan.Figure, scan *operator) bool {
	return !isPartition(scan) && scan.Output().Known() && explosionFactor*scan.Output().Value < rows.Value
}

// readsFiles reports whether a Trino scan may read files, rather than a database or computed rows.
func readsFiles(scan *operator) bool {
	connector := scan.Reads.Connector
	return connector != plan.JDBC && connector != plan.Generated && connector != plan.System
}

func slowest(scans []*operator) *operator {
	return slices.MaxFunc(scans, func(x, y *operator) int { return cmp.Compare(x.Time.Value, y.Time.Value) })
}

// storageSkipped reports whether storage left out most of a table by the filter: the scan got far fewer rows than
// the table has, or most of its splits gave none.
func storageSkipped(scan *operator) bool {
	const mostlyIdle = 2.5 // the deviation of rows between splits, against their mean
	fewer := scan.Reads.Rows.Known() && scan.Reads.Rows.Value < scan.Reads.EstimatedRows.Value/2
	filtered := scan.Where != nil || scan.Reads.DynamicFilters > 0
	return filtered && (fewer || scan.Drivers != nil && scan.Drivers.StdDev.Per(scan.Drivers.Mean).Value >= mostlyIdle)
}

// largestScan returns the scan in op's stage that gives it the most rows, or nil.
func largestScan(a *pass, op *operator) (largest *operator) {
	for _, scan := range a.Scans(op) {
		if scan.Stage == op.Stage && (largest == nil || scan.Rows.Value > largest.Rows.Value) {
			largest = scan
		}
	}
	return largest
}
