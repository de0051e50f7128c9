package plan

import "strings"

// Table is a table as its user knows it: a partition counts as its parent. The parts have no quotes, and one
// that the plan does not show is empty. Within a plan, two values are equal if they are one table.
type Table struct {
	Catalog   string `json:"catalog,omitempty"`
	Schema    string `json:"schema,omitempty"`
	Name      string `json:"name"`
	Ambiguous bool   `json:"ambiguous,omitempty"` // the SQL names it in several schemas, and this may be any of them
	Namesake  bool   `json:"-"`                   // the plan has another table of this name
}

// TableOf takes a table's name with as many of its schema and catalog as precede it.
func TableOf(parts ...string) Table {
	fromEnd := func(place int) string {
		if place > len(parts) {
			return ""
		}
		return parts[len(parts)-place]
	}
	return Table{Catalog: fromEnd(3), Schema: fromEnd(2), Name: fromEnd(1)}
}

// Parts lists the parts of the name that are known, ending with the table's own.
func (t Table) Parts() []string {
	switch {
	case t.Name == "":
		return nil
	case t.Schema == "":
		return []string{t.Name}
	case t.Catalog == "":
		return []string{t.Schema, t.Name}
	}
	return []string{t.Catalog, t.Schema, t.Name}
}

// The connectors that a Trino plan can show, as Reads.Connector has them.
const (
	Hive      = "hive"
	Iceberg   = "iceberg"
	Delta     = "delta"
	JDBC      = "jdbc"
	System    = "system"    // the engine's own tables
	Generated = "generated" // TPC-H and TPC-DS, whose rows are computed
)

// Relation names the scanned table without its schema; for a partition, it names the parent.
func (op *Operator) Relation() string {
	if op.Reads == nil {
		return op.Table
	}
	return op.Reads.Table.Name
}

// PartitionParent splits a Greenplum partition's name, "sales_1_prt_jan", into "sales" and "_1_prt_jan".
func PartitionParent(table string) (parent, suffix string, ok bool) {
	i := strings.Index(table, "_1_prt_")
	if i <= 0 {
		return table, "", false
	}
	return table[:i], table[i:], true
}

// MarkNamesakes notes which tables need their schemas to be told apart.
func (p *Plan) MarkNamesakes() {
	first := map[string]*Table{}
	shared := map[string]bool{}
	for _, op := range p.Operators {
		if op.Reads == nil {
			continue
		}
		table := &op.Reads.Table
		table.Namesake = false
		if other := first[table.Name]; other == nil {
			first[table.Name] = table
		} else if *other != *table {
			shared[table.Name] = true
		}
	}
	for _, op := range p.Operators {
		if op.Reads != nil {
			op.Reads.Table.Namesake = shared[op.Reads.Table.Name]
		}
	}
}
