package rules

// The statements that fixes share. They will be run in production, so each is left out where it could be wrong.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// target is a scan's table in SQL.
func target(scan *operator) string { return sqltext.Table(scan.Reads.Table) }

// managed reports whether statements such as ANALYZE and ALTER apply to a scan's table.
func managed(scan *operator) bool {
	if scan == nil || scan.Table == "" || scan.Reads.Temporary || scan.Reads.External {
		return false
	}
	catalogs := strings.HasPrefix(scan.Table, "pg_") || strings.HasPrefix(scan.Table, "gp_")
	return !catalogs && !slices.Contains([]string{plan.System, plan.Generated, plan.JDBC}, scan.Reads.Connector)
}

// offerAnalyze adds an ANALYZE of each of the scans' tables that takes one.
func offerAnalyze(a *pass, f *finding, scans []*operator) *finding {
	const most = 20
	var statements []string
	for _, scan := range scans {
		if !managed(scan) || len(statements) == most {
			continue
		}
		statement := a.Profile.Remedies.Analyze.Statement(target(scan))
		if !slices.Contains(statements, statement) {
			statements = append(statements, statement)
		}
	}
	if statements == nil {
		return f.Fix("Collect statistics where the table is kept, or copy it into a table that has them.")
	}
	return f.Offer(a.Profile.Remedies.Analyze, statements...)
}

// columnList writes keys as columns of scan's table, or returns "" if one is anything else.
func columnList(scan *operator, keys []*plan.Expr) string {
	var columns []string
	listed := map[string]bool{}
	for _, key := range keys {
		key = key.Bare()
		if !key.Is(plan.ColumnRef) || key.Scan == nil || key.Scan.Reads.Table != scan.Reads.Table {
			return ""
		}
		if !listed[key.Name] {
			listed[key.Name] = true
			columns = append(columns, sqltext.Quote(key.Name))
		}
	}
	return strings.Join(columns, ", ")
}

// objectName makes a name for an index or statistics on a table's column.
func objectName(scan *operator, column *plan.Expr, suffix string) string {
	return sqltext.Quote(scan.Relation() + "_" + column.Name + "_" + suffix)
}

// hotValues is the query that finds the commonest values of a key, or "" if the key is not of one table.
func hotValues(keys []*plan.Expr) string {
	scans := scansOf(keys...)
	if len(scans) != 1 {
		return ""
	}
	var terms []string
	for _, key := range keys {
		terms = append(terms, sqltext.Expression(key))
	}
	if slices.Contains(terms, "") {
		return ""
	}
	list := strings.Join(terms, ", ")
	return "SELECT " + list + ", count(*) AS n FROM " + target(scans[0]) + " GROUP BY " + list +
		" ORDER BY n DESC LIMIT 10;"
}

// A sorted Parquet file is skipped in row groups of this size.
const rowGroupBytes = 128 * megabyte

// offerOrder advises storing a table so that a test on its bare column can skip most of it.
func offerOrder(a *pass, f *finding, scan *operator, column *plan.Expr) *finding {
	remedies, name := a.Profile.Remedies, sqltext.Quote(column.Name)
	order := remedies.Order[scan.Reads.Connector]
	switch {
	case scan.Reads.Connector == plan.Iceberg && scan.Reads.Bytes.Known() && scan.Reads.Bytes.Value < rowGroupBytes:
		return f.Fix("Partition or bucket the table by " + name +
			". It is too small for a sort order to let any of it be skipped.")
	case managed(scan) && order.Offered():
		return f.Run(order, target(scan), name, sqltext.String(name))
	case managed(scan) && remedies.Index.Offered():
		return f.Run(remedies.Index, target(scan), name, objectName(scan, column, "idx"))
	}
	return f.Fix("Write the table sorted or partitioned by " + wording.Expression(column) +
		", so that most of it can be skipped.")
}
