package bind

import (
	"slices"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// KnownColumns tells each table's columns from the catalog, or else those that the plan shows it to have. That settles
// most of the names that the SQL gives without their tables.
func KnownColumns(p *plan.Plan, tables *catalog.Catalog) func(plan.Table) sql.Known {
	columns, seen := map[string][]string{}, map[[2]string]bool{}
	add := func(reader *plan.Operator, column string) {
		if key := [2]string{reader.Relation(), column}; !seen[key] {
			seen[key], columns[key[0]] = true, append(columns[key[0]], column)
		}
	}
	for _, op := range p.Operators {
		if op.Reads != nil {
			for _, column := range op.Reads.Columns {
				add(op, column.Name)
			}
		}
		for e := range op.Expressions() {
			for node := range e.Nodes() {
				if node.Scan != nil && (node.Scan == op || node.Qualifier != "") {
					add(node.Scan, node.Name)
				}
			}
		}
	}
	return func(table plan.Table) sql.Known {
		if declared, _ := tables.Lookup(table); declared != nil && declared.AllColumns {
			return knownOf(declared)
		}
		return sql.Known{Columns: columns[table.Name]}
	}
}

func knownOf(table *catalog.Table) sql.Known {
	known := sql.Known{Complete: true}
	for _, column := range table.Columns {
		known.Columns = append(known.Columns, column.Name)
		if column.NotNull.Value {
			known.NotNull = append(known.NotNull, column.Name)
		}
	}
	mayBeNull := func(name string) bool { return !slices.Contains(known.NotNull, name) }
	for _, key := range table.UniqueKeys() {
		if key.Enforced && !slices.ContainsFunc(key.Columns, mayBeNull) {
			known.Keys = append(known.Keys, key.Columns)
		}
	}
	return known
}
