package trino

// A connector prints its own table and column handles, each in a form of its own.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

func describeScan(op *plan.Operator, h head) {
	handle := h.first("table")
	op.Reads = &plan.Reads{PushedDown: scan.After(handle, "constraint on "), DynamicFilters: strings.Count(h.value("dynamicFilters"), "#")}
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
	name, remoteName, _ := strings.Cut(handle, " ")
	dotted := strings.Count(name, ":") == 1 && strings.Contains(name, ".")
	switch {
	case strings.Contains(handle, "$data"):
		return plan.Iceberg
	case table.Catalog == "system" || table.Schema == "information_schema":
		return plan.System
	case scan.ContainsAny(handle, "JdbcTableHandle", ":Query[", "additionalPredicate="),
		dotted && strings.Contains(scan.Before(remoteName, " "), "."):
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

// columnOf reads a column's handle. It reports false for an expression.
func columnOf(symbol, handle string) (column plan.Column, ok bool) {
	handle = withoutPosition(handle)
	if name := scan.After(handle, "columnName="); name != "" {
		return plan.Column{Symbol: symbol, Name: strings.ToLower(scan.Before(name, ","))}, true
	}
	first, rest, typed := strings.Cut(handle, ":")
	switch number := strings.Trim(first, "-0123456789") == ""; {
	case !typed: // the memory connector prints only a position
		return plan.Column{Symbol: symbol, Name: symbol}, number
	case number || first == "tpch" || first == "tpcds":
		handle = strings.TrimPrefix(rest, first+":")
	}
	// A symbol is its column's name, perhaps with a number, and so tells where a name with a colon ends.
	name := scan.Before(handle, ":")
	for _, candidate := range []string{symbol, strings.TrimSuffix(strings.TrimRight(symbol, "0123456789"), "_")} {
		if strings.HasPrefix(handle, candidate+":") {
			return plan.Column{Symbol: symbol, Name: candidate, Type: scan.Before(handle[len(candidate)+1:], ":")}, true
		}
	}
	column = plan.Column{Symbol: symbol, Name: name, Type: scan.Before(scan.After(handle, ":"), ":")}
	return column, !strings.ContainsAny(name, "('\"")
}

// withoutPosition drops the "(1:15)" by which PrestoDB points into the statement.
func withoutPosition(text string) string {
	open := strings.LastIndex(text, " (")
	if open >= 0 && strings.Contains(text[open:], ":") && strings.Trim(text[open:], " (0123456789:") == ")" {
		return text[:open]
	}
	return text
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
	// Hive lists the partitions that are left, and shortens a long list to one range: the usual sign of no filter.
	if len(below) > 0 && strings.HasPrefix(below[0].Value, ":: ") {
		domain, _ := scan.Group(scan.After(below[0].Value, ":: "))
		values := scan.Split(domain, ", ")
		if len(values) != 1 || !strings.Contains(values[0], ", ") {
			reads.Partitions = plan.Exactly(float64(max(len(values), 1)) * max(reads.Partitions.Value, 1)).As(plan.AtMost)
		}
	}
}

// tableName reads a connector's handle as catalog, schema and table, or as many of the last as it holds.
func tableName(handle string) []string {
	field := func(label string) string {
		value := scan.After(handle, label)
		if end := strings.IndexAny(value, ",}]' >"); end >= 0 {
			return value[:end]
		}
		return value
	}
	if table := field("tableName="); table != "" {
		catalog := field("connectorId='")
		if catalog == "" {
			catalog = scan.Before(handle, ":")
		}
		if schema := field("schemaName="); schema != "" && schema != "null" {
			return []string{catalog, schema, table}
		}
		return []string{table}
	}
	if schema, table, ok := strings.Cut(field("schemaTableName="), "."); ok {
		return []string{scan.Before(handle, ":"), schema, table}
	}
	if table := field(" table="); table != "" && strings.Contains(handle, "InformationSchemaTableHandle") {
		return []string{scan.Before(handle, ":"), "information_schema", strings.ToLower(table)}
	}
	if inner := field("connectorHandle='"); inner != "" {
		handle = field("connectorId='") + ":" + inner
	}
	if name, _, iceberg := strings.Cut(handle, "$data"); iceberg {
		handle = name
	} else {
		handle = scan.Before(handle, " ")
	}
	parts := strings.Split(handle, ":")
	last := parts[len(parts)-1]
	if len(parts) == 5 && strings.Contains(parts[1], ".") { // PrestoDB's JDBC: catalog:schema.table, then the remote name
		parts, last = parts[:2], parts[1]
	}
	switch scale, isScale := strings.CutPrefix(last, "sf"); {
	case len(parts) < 2 || last == "" || strings.ContainsAny(handle, "[{") || len(parts) == 2 && strings.Trim(last, "0123456789") == "":
		return nil
	case isScale && scan.Digit(scale) && len(parts) > 2: // tpch:orders:sf1.0
		return []string{parts[0], "sf" + strings.TrimSuffix(scale, ".0"), parts[len(parts)-2]}
	case len(parts) == 2:
		return append(parts[:1], strings.SplitN(scan.Before(last, "@"), ".", 2)...)
	}
	return append(parts[:1], parts[len(parts)-2:]...)
}
