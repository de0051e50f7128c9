package rules

// The fixes that several rules propose, and their targets. Package fixes decides which of them a table allows.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// on is a scan's table, and some of its columns, as the target of a fix.
func on(scan *operator, columns ...string) plan.Target {
	return plan.Target{Table: scan.Reads.Table, Connector: scan.Reads.Connector, Columns: columns}
}

// eachTable makes a target of each of the scans' tables, for a fix that is worth making to any of them.
func eachTable(scans []*operator) (targets []plan.Target) {
	seen := map[plan.Table]bool{}
	for _, scan := range scans {
		if !seen[scan.Reads.Table] {
			target := on(scan)
			target.Optional, seen[target.Table] = true, true
			targets = append(targets, target)
		}
	}
	return targets
}

// offerAnalyze adds an ANALYZE of each of the scans' tables that takes one.
func offerAnalyze(f *finding, scans ...*operator) *finding {
	return f.Offer(plan.Analyze, eachTable(scans)...).
		Otherwise(plan.Fix{Advice: "Collect statistics where the table is kept, or copy it into a table that has them."})
}

// columnsOf names keys as columns of scan's table. It returns nil if one is anything else, or if scan is nil.
func columnsOf(scan *operator, keys []*plan.Expr) (columns []string) {
	listed := map[string]bool{}
	for _, key := range keys {
		key = key.Bare()
		if !key.Is(plan.ColumnRef) || !sameTable(key.Scan, scan) {
			return nil
		}
		if !listed[key.Name] {
			listed[key.Name] = true
			columns = append(columns, key.Name)
		}
	}
	return columns
}

func sameTable(x, y *operator) bool { return x != nil && y != nil && x.Reads.Table == y.Reads.Table }

// offerHotValues adds the query that finds the commonest values of a key, if the key is of one table.
func offerHotValues(f *finding, keys []*plan.Expr) {
	var terms []string
	for _, key := range keys {
		terms = append(terms, sqltext.Expression(key))
	}
	if scans := scansOf(keys...); len(scans) == 1 && !slices.Contains(terms, "") {
		f.Offer(plan.FindHotValues, plan.Target{Table: scans[0].Reads.Table, Expression: strings.Join(terms, ", ")})
	}
}

// A sorted Parquet file is skipped in row groups of this size.
const rowGroupBytes = 128 * megabyte

// offerOrder advises storing a table so that a test on its bare column can skip most of it.
func offerOrder(f *finding, scan *operator, column *plan.Expr) *finding {
	if scan.Reads.Connector == plan.Iceberg && scan.Reads.Bytes.Known() && scan.Reads.Bytes.Value < rowGroupBytes {
		return f.Fix("Partition or bucket the table by " + sqltext.Quote(column.Name) +
			". It is too small for a sort order to let any of it be skipped.")
	}
	target := on(scan, column.Name)
	return f.Offer(plan.Order, target).
		Otherwise(plan.Fix{Action: plan.Index, Targets: []plan.Target{target}}).
		Otherwise(plan.Fix{Advice: "Write the table sorted or partitioned by " + wording.Expression(column) +
			", so that most of it can be skipped."})
}
