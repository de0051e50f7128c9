package rewrite

// The types of expressions, as far as the catalog, the plan or the SQL tells them.

import (
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/sql"
)

// stored follows a column down to its table. It returns a reference without a source if the column is computed.
func (q *query) stored(n *sql.Node) sql.Reference {
	column := q.References[n].Origin()
	if n.Kind != sql.Column || column.Source == nil || column.Source.Table.Name == "" {
		return sql.Reference{}
	}
	return column
}

// declared returns what the catalog knows of the column that n is, or nil.
func (q *query) declared(n *sql.Node) *catalog.Column {
	column := q.stored(n)
	if column.Source == nil {
		return nil
	}
	table, _ := q.tables.Lookup(column.Source.Table)
	return table.Column(column.Name)
}

// typeOf gives a type in lower case, or "" if it is not known.
func (q *query) typeOf(n *sql.Node) string {
	if _, whole := q.integer(n); whole && len(q.in(n)) < 10 {
		return "integer"
	}
	switch {
	case n.Kind == sql.Cast || n.Kind == sql.Literal:
		return strings.ToLower(n.Name)
	case n.Kind == sql.Case:
		return q.commonType(outcomes(n))
	case n.Kind == sql.Call && oneOf(n.Name, "coalesce min max"):
		return q.commonType(n.Args)
	case n.Kind == sql.Call && n.Name == "date":
		return "date"
	case n.Kind != sql.Column:
		return ""
	}
	if computed := q.References[n].Origin().Result; computed != nil && computed.Value != nil {
		return q.typeOf(computed.Value)
	}
	if column := q.declared(n); column != nil && column.Type.Value != "" {
		return column.Type.Value
	}
	if column := q.stored(n); column.Source != nil {
		return q.scannedType(column.Source, column.Name)
	}
	return ""
}

// commonType gives the type that all the values have, or "".
func (q *query) commonType(values []*sql.Node) (common string) {
	for i, value := range values {
		own := q.typeOf(value)
		if i > 0 && own != common {
			return ""
		}
		common = own
	}
	return common
}

// outcomes lists what a CASE can give.
func outcomes(choice *sql.Node) (values []*sql.Node) {
	for _, arm := range choice.Args {
		if arm.Kind == sql.When || arm.Kind == sql.Else {
			values = append(values, arm.Args[len(arm.Args)-1])
		}
	}
	return values
}

// scannedType gives the type that the plan prints for a column of a table.
func (q *query) scannedType(table *sql.Source, name string) string {
	for _, op := range q.plan.Operators {
		if op.Reads == nil || op.Relation() != table.Table.Name {
			continue
		}
		for _, column := range op.Reads.Columns {
			if column.Name == name {
				return column.Type
			}
		}
	}
	return ""
}

// family is a kind of type.
type family uint8

const (
	unknownFamily family = iota
	integers
	decimals
	floats
	texts
	dates
	timestamps
	zoned // timestamps with a time zone
	others
)

func familyOf(typeName string) family {
	typeName = strings.ToLower(typeName)
	base, _, _ := strings.Cut(typeName, "(")
	switch {
	case typeName == "":
		return unknownFamily
	case strings.HasSuffix(typeName, "]"):
		return others
	case oneOf(base, "tinyint smallint integer int bigint int2 int4 int8"):
		return integers
	case oneOf(base, "decimal numeric"):
		return decimals
	case oneOf(base, "double precision real float float4 float8"):
		return floats
	case oneOf(base, "text varchar string") || base == "character varying":
		return texts
	case base == "date":
		return dates
	case base == "timestamptz" || strings.HasPrefix(base, "timestamp") && strings.HasSuffix(typeName, "with time zone"):
		return zoned
	case strings.HasPrefix(base, "timestamp"):
		return timestamps
	}
	return others
}

func (q *query) familyOf(n *sql.Node) family { return familyOf(q.typeOf(n)) }

// endsWith reports whether n is a column whose name has one of the endings. Where no type is known, a name suggests one.
func endsWith(n *sql.Node, endings string) bool {
	return n.Kind == sql.Column && oneOf(n.Name[strings.LastIndexByte(n.Name, '_')+1:], endings)
}

// likelyFamily is familyOf, or else what the name of a column suggests. It may choose a rewrite, but proves nothing.
func (q *query) likelyFamily(n *sql.Node) family {
	switch known := q.familyOf(n); {
	case known != unknownFamily:
		return known
	case endsWith(n, "date day dt ds on month week"):
		return dates
	case endsWith(n, "at ts time timestamp"):
		return timestamps
	}
	return unknownFamily
}

// typeIn writes what PostgreSQL calls the type of one of b's values. It reads no rows.
func (q *query) typeIn(b *sql.Block, value *sql.Node) string {
	return "pg_typeof((SELECT " + q.in(value) + " " + q.in(b.Node.Child(sql.From)) + " WHERE false))::text"
}

// assumeOfTypes assumes a condition on what typeIn gives, which only PostgreSQL can check.
func (c *change) assumeOfTypes(b *sql.Block, text, condition string) {
	c.unchecked = c.unchecked || !c.postgres()
	c.assume(b, text, "SELECT "+condition)
}
