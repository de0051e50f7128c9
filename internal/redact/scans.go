package redact

// A connector's handles can hold anything, even SQL. So Trino's scans are printed from the model, each in the
// plainest form by which its connector is known.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

func (w *printer) scanArguments(op *plan.Operator, arguments []string) string {
	text := "table = " + w.tableHandle(op.Reads)
	if op.Reads.PushedDown != "" {
		text += " constraint on " + w.list(op.Reads.PushedDown, w.symbol)
	}
	if op.Where != nil {
		text += ", filterPredicate = " + w.expression(op.Predicate)
	}
	for _, argument := range arguments {
		if strings.HasPrefix(argument, "dynamicFilters = ") {
			return text + ", " + w.argument(op, argument)
		}
	}
	return text
}

func (w *printer) tableHandle(reads *plan.Reads) string {
	table := reads.Table
	parts := table.Parts()
	for i, part := range parts {
		parts[i] = w.name(part)
	}
	switch {
	case len(parts) == 0 && reads.Connector == plan.JDBC:
		return "catalog:Query[redacted]"
	case len(parts) == 0:
		parts = []string{"catalog", "0"}
	case len(parts) == 1:
		parts = []string{"catalog", "TableHandle{tableName=" + parts[0] + "}"}
	case table.Catalog == "system":
		parts[0] = "system"
	case table.Schema == "information_schema":
		parts[len(parts)-2] = "information_schema"
	case reads.Connector == plan.Generated:
		parts[0] = "tpc_" + parts[0]
	case reads.Connector == "" && reads.Partitioned:
		parts[0] = "hudi_" + parts[0]
	}
	dotted := parts[0] + ":" + strings.Join(parts[1:], ".")
	switch {
	case reads.Connector == plan.Iceberg:
		return dotted + "$data"
	case reads.Connector == plan.JDBC:
		return dotted + " JdbcTableHandle"
	case reads.Connector == plan.Delta, reads.Connector == "" && reads.Partitioned:
		return dotted
	case reads.Connector == plan.Hive && len(reads.Columns) == 0:
		return strings.Join(parts, ":") + " HiveTableHandle"
	}
	return strings.Join(parts, ":")
}

// scanIndex looks up what the model knows of a scan's lines, of which there may be thousands.
type scanIndex struct {
	columns       map[string]plan.Column // by symbol
	partitionKeys map[string]bool
	idleFilters   map[string]bool // by their line's text
}

// indexScan gives an empty index for an operator that is no scan.
func indexScan(op *plan.Operator) scanIndex {
	if op.Reads == nil {
		return scanIndex{}
	}
	index := scanIndex{map[string]plan.Column{}, map[string]bool{}, map[string]bool{}}
	for _, column := range op.Reads.Columns {
		index.columns[column.Symbol] = column
	}
	for _, key := range op.Reads.PartitionKeys {
		index.partitionKeys[key] = true
	}
	for _, filter := range op.Reads.IdleFilters {
		index.idleFilters[filter.Value] = true
	}
	return index
}

func (w *printer) columnHandle(op *plan.Operator, index scanIndex, column plan.Column) string {
	text := w.symbol(column.Name) + ":"
	if column.Type != "" {
		text += w.typeName(column.Type)
	}
	switch connector := op.Reads.Connector; {
	case index.partitionKeys[column.Name]:
		return text + ":PARTITION_KEY"
	case connector == plan.Hive || connector == plan.Delta:
		return text + ":REGULAR"
	case connector == plan.Generated:
		return "tpch:" + w.symbol(column.Name)
	case connector == plan.Iceberg:
		return "0:" + text
	}
	return text
}

// scanDetail redacts a dynamic filter, a domain, or the column that one is of. It returns "" for any other line.
func (w *printer) scanDetail(op *plan.Operator, index scanIndex, i int) string {
	text := op.Details[i].Value
	if domain, ok := strings.CutPrefix(text, ":: "); ok {
		return "    :: " + w.domain(domain)
	}
	if filter, ok := strings.CutPrefix(text, "- df_"); ok {
		id, values, _ := strings.Cut(filter, ", ")
		at := strings.LastIndex(values, ", collection time=")
		collected := keep([]form{newForm(", collection time={time}")}, values[max(at, 0):])
		switch {
		case index.idleFilters[text]:
			values = "ALL"
		case strings.HasPrefix(values, "NONE, "):
			values = "NONE"
		default:
			values = "[ " + w.value(scan.Before(values, ", collection time=")) + " ]"
		}
		return "    - " + w.filterID("df_"+id) + ", " + values + cmp.Or(collected, ", collection time=?")
	}
	hasDomain := i+1 < len(op.Details) && strings.HasPrefix(op.Details[i+1].Value, ":: ")
	if !hasDomain && !strings.Contains(text, ":PARTITION_KEY") {
		return ""
	}
	if first, rest, _ := strings.Cut(text, ":"); scan.Digit(first) || first == "tpch" || first == "tpcds" {
		text = rest
	}
	name, rest, _ := strings.Cut(text, ":")
	return w.columnHandle(op, index, plan.Column{Name: name, Type: scan.Before(rest, ":")})
}

// domain redacts "[[a], [b, c)]". It keeps the number of ranges, by which partitions are counted.
func (w *printer) domain(text string) string {
	inside, _ := scan.Group(text)
	return "[" + each(scan.Split(inside, ", "), ", ", func(item string) string {
		low, high, isRange := strings.Cut(item, ", ")
		if !isRange {
			return "[" + w.bound(item) + "]"
		}
		return "[" + w.bound(low) + ", " + w.bound(high) + "]"
	}) + "]"
}

func (w *printer) bound(text string) string {
	text = strings.Trim(text, "[]()")
	if text == "<min>" || text == "<max>" {
		return text
	}
	return w.value(text)
}
