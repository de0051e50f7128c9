package trino

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

func describeScan(op *plan.Operator, h head) {
	handle := h.first("table")
	op.Reads = &plan.Reads{PushedDown: scan.After(handle, "constraint on ")}
	op.Reads.DynamicFilters = strings.Count(h.value("dynamicFilters"), "#")
	if strings.Contains(op.Reads.PushedDown, "]") {
		op.Reads.PushedDown = scan.Before(op.Reads.PushedDown, "]") + "]"
	}
	if name := tableName(handle); len(name) > 0 {
		op.Reads.Table = plan.TableOf(name...)
		op.Table, op.Qualified = op.Reads.Table.Name, sqltext.Table(op.Reads.Table)
	} else {
		op.Subject = handle
	}
	op.Reads.Connector = connector(op, handle)
	for i, d := range op.Details {
		readColumn(op, d, op.Details[i+1:])
	}
}

// connector goes by the form of the handles, since a catalog may have any name.
func connector(op *plan.Operator, handle string) string {
	table := op.Reads.Table
	hasColumn := func(marks ...string) bool {
		return slices.ContainsFunc(op.Details, func(d plan.Detail) bool { return scan.ContainsAny(d.Value, marks...) })
	}
	afterSchema, dotted := strings.CutPrefix(withoutProperties(handle), table.Catalog+":"+table.Schema+".")
	_, remote := cutRemoteName(afterSchema)
	switch {
	case strings.Contains(handle, "$data"):
		return plan.Iceberg
	case table.Catalog == "system" || table.Schema == "information_schema":
		return plan.System
	case scan.ContainsAny(handle, "JdbcTableHandle", ":Query[", "additionalPredicate="), dotted && remote:
		return plan.JDBC
	case hasColumn(" := tpch:", " := tpcds:") || strings.HasPrefix(table.Catalog, "tpc"):
		return plan.Generated
	case dotted && strings.Contains(table.Catalog, "hudi"): // which prints as Delta does
		return ""
	case dotted && hasColumn(":REGULAR", ":PARTITION_KEY"):
		return plan.Delta
	case strings.Contains(handle, "HiveTableHandle") || hasColumn(":REGULAR", ":PARTITION_KEY"):
		return plan.Hive
	}
	return ""
}

// readColumn reads "symbol := column:type:REGULAR", and the domain that may follow a column.
func readColumn(op *plan.Operator, d plan.Detail, below []plan.Detail) {
	if d.Key != "" {
		return
	}
	reads := op.Reads
	if strings.HasPrefix(d.Value, "- df_") && strings.Contains(d.Value, ", ALL, ") {
		reads.IdleFilters = append(reads.IdleFilters, d)
	}
	symbol, handle, assigned := strings.Cut(d.Value, " := ")
	if !assigned {
		symbol, handle = "", d.Value
	}
	column, ok := columnOf(symbol, handle)
	if ok && assigned {
		reads.Columns = append(reads.Columns, column)
	}
	if !ok || !strings.Contains(handle, ":PARTITION_KEY") {
		return
	}
	reads.Partitioned, reads.PartitionKeys = true, append(reads.PartitionKeys, column.Name)
	if len(below) > 0 && strings.HasPrefix(below[0].Value, ":: ") {
		countPartitions(reads, scan.After(below[0].Value, ":: "))
	}
}

// countPartitions takes in the values of one more partition key. Hive lists those that are left, and shortens a long
// list to one range: the usual sign of no filter. Once a key is a range, the others give only a lower bound.
func countPartitions(reads *plan.Reads, printed string) {
	domain, _ := scan.Group(printed)
	values := scan.Split(domain, ", ")
	listed, before := float64(max(len(values), 1)), reads.Partitions
	isRange := len(values) == 1 && strings.Contains(values[0], ", ")
	allListed := len(reads.PartitionKeys) == 1 || before.Precision == plan.AtMost
	switch {
	case isRange && !before.Known():
	case isRange || !allListed:
		reads.Partitions = plan.Exactly(max(listed, before.Value)).As(plan.AtLeast)
	default:
		reads.Partitions = plan.Exactly(listed * max(before.Value, 1)).As(plan.AtMost)
	}
}
