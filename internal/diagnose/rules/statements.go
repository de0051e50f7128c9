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

// A sorted Parquet file is skipped in row groups of 128 MB, so a table must have several of them to gain from an order.
const leastSortedBytes = 4 * 128 * megabyte

// seekColumns lists the columns by which storage could answer a filter: those of its equalities, and then that of one
// range, after which an order is of no more use. It also reports whether that leaves no condition out.
func seekColumns(filter *plan.Expr) (columns []string, whole bool) {
	var ranges []string
	whole = true
	for _, term := range filter.Conjuncts() {
		t, found := firstTest(term, test.seeksBare)
		switch {
		case !found:
			whole = whole && keepsMuch(term)
		case slices.Contains(columns, t.column.Name) || slices.Contains(ranges, t.column.Name):
		case t.equality():
			columns = append(columns, t.column.Name)
		default:
			ranges = append(ranges, t.column.Name)
		}
	}
	return append(columns, ranges[:min(len(ranges), 1)]...), whole && len(ranges) <= 1
}

// keepsMuch reports whether a condition only tests a flag, or rules out one value.
func keepsMuch(term *plan.Expr) bool {
	if term.Is(plan.Not) {
		return term.Args[0].Bare().Is(plan.ColumnRef) || isComparison(term.Args[0], "IS NULL", "=")
	}
	return term.Bare().Is(plan.ColumnRef) || isComparison(term, "IS NOT NULL", "<>")
}

// offerOrder advises storing a table so that its filter can skip most of it. A plan shows only what the whole filter
// keeps, so if part of it is of no use to storage, the rest may keep every row.
func offerOrder(f *finding, scan *operator) *finding {
	columns, whole := seekColumns(scan.Where)
	if !whole {
		return f.Check("Count the rows that pass the conditions on "+wording.List(columns)+" alone.", countPassing(scan, columns)).
			Fix("If they are few, sort or index the table by that. If not, store what the other conditions test in a column.")
	}
	if scan.Reads.Connector == plan.Iceberg && scan.Reads.Bytes.Known() && scan.Reads.Bytes.Value < leastSortedBytes {
		return f.Fix("Partition or bucket the table by " + sqltext.Quote(columns[0]) +
			". It is too small for a sort order to let much of it be skipped.")
	}
	target := on(scan, columns...)
	return f.Offer(plan.Order, target).
		Otherwise(plan.Fix{Action: plan.Index, Targets: []plan.Target{target}}).
		Otherwise(plan.Fix{Advice: "Write the table sorted or partitioned by " + wording.List(columns) +
			", so that most of it can be skipped."})
}

// countPassing writes the query that counts the rows which pass the plain tests on some columns, or returns "".
func countPassing(scan *operator, columns []string) string {
	var terms []string
	for _, term := range scan.Where.Conjuncts() {
		if t, found := firstTest(term, test.seeksBare); found && slices.Contains(columns, t.column.Name) {
			terms = append(terms, "("+sqltext.Expression(term)+")")
		}
	}
	if slices.Contains(terms, "()") || scan.Reads.Table.Ambiguous {
		return ""
	}
	return "SELECT count(CASE WHEN " + strings.Join(terms, " AND ") + " THEN 1 END) AS passing, count(*) AS total FROM " +
		tableSQL(scan) + ";"
}
