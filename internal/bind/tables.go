package bind

// Without VERBOSE a plan names no schemas, and a statement that leaves one out may fail, or change another table.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// searchedSchema returns the one schema in which the statements before the plan's make it look for tables, or "".
func (b *binder) searchedSchema() (schema string) {
	for _, s := range b.before {
		schemas, sets := s.SearchPath()
		if !sets {
			continue
		}
		schema = ""
		if len(schemas) == 1 && schemas[0] != "$user" && !strings.Contains(schemas[0], ",") {
			schema = schemas[0]
		}
	}
	return schema
}

// nameTables gives each scan the schema that the SQL names for its table.
func (b *binder) nameTables() {
	searched, noticed := b.searchedSchema(), map[string]bool{}
	for _, reader := range b.readers {
		if reader.Reads == nil || reader.Reads.Table.Schema != "" || reader.behindView {
			continue
		}
		var names []plan.Table
		for _, source := range reader.sources {
			name := plan.Table{Catalog: source.Table.Catalog, Schema: cmp.Or(source.Table.Schema, searched)}
			names = addAll(names, 2, name)
		}
		switch {
		case len(names) > 1:
			markAmbiguous(b.plan, reader.Operator, "The SQL reads", noticed)
		case len(names) == 1 && names[0].Schema != "" && nameOf(reader.sources[0]) == reader.name:
			setSchema(reader.Operator, names[0])
		}
	}
}

// nameTablesFrom looks in the catalog for the schemas that are still unknown. A name that the SQL gives without a
// schema is left so, since it works as it is in the user's session.
func nameTablesFrom(p *plan.Plan, tables *catalog.Catalog) {
	noticed := map[string]bool{}
	for _, op := range p.Operators {
		if op.Reads == nil || op.Reads.Table.Schema != "" || op.Reads.Table.Ambiguous || op.Reads.Temporary {
			continue
		}
		declared, match := tables.Lookup(op.Reads.Table)
		isNamed := op.Part != nil && op.Part.Kind != plan.ViewPart
		switch {
		case isNamed:
		case match == catalog.Ambiguous:
			markAmbiguous(p, op, "The DDL has", noticed)
		case match == catalog.Found && declared.Name.Schema != "" && declared.Name.Name == op.Relation():
			setSchema(op, plan.Table{Schema: declared.Name.Schema})
		}
	}
	p.MarkNamesakes()
}

func markAmbiguous(p *plan.Plan, scan *plan.Operator, source string, noticed map[string]bool) {
	table := &scan.Reads.Table
	if !noticed[table.Name] {
		p.Notify(scan.Line, source+" "+table.Name+" in several schemas, and the plan does not show which this is, "+
			"so no statement is suggested for it. EXPLAIN VERBOSE prints the schemas.")
	}
	table.Ambiguous, noticed[table.Name] = true, true
}

func setSchema(scan *plan.Operator, in plan.Table) {
	table := &scan.Reads.Table
	table.Catalog, table.Schema = in.Catalog, in.Schema
	in.Name = scan.Table
	scan.Qualified = sqltext.Table(in)
	if scan.Reads.PartitionOf != "" {
		scan.Reads.PartitionOf = sqltext.Table(*table)
	}
}
