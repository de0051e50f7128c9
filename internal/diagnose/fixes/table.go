package fixes

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
)

// Table is what is known of a table that bears on its fixes. The zero value of each field says nothing against any.
type Table struct {
	// From the plans.
	Unmanaged   bool // statements such as ANALYZE and ALTER do not apply to it
	Partitioned bool
	Written     bool        // often enough that copies would be a burden
	Rows        plan.Figure // of the whole table
	Largest     float64     // the rows of the largest table that it is used with
	Relied      bool        // a join needs no exchange, thanks to its present key
	Samples     []Sample
	HasPrimary  bool     // an index's name shows a primary key
	Primary     []string // columns of that, as far as lookups show them

	// From the DDL.
	Kind        catalog.Kind // empty if the DDL does not create it
	IsPartition bool         // and the rest is of its table
	Key         catalog.Distribution
	SortKey     catalog.SortKey
	Unique      [][]string // the primary key and the unique indexes
	Indexed     []string   // the first column of each index that has all the rows, or "" for an expression
}

// Sample is what a plan showed of how rows fall when they are hashed by some columns. A figure is 0 if it is unknown.
type Sample struct {
	Columns []string
	Skew    float64 // the fullest worker over the mean
	Values  float64
}

// Managed reports whether, for all that a scan shows, statements such as ANALYZE and ALTER apply to its table.
func Managed(scan *plan.Operator) bool {
	if scan == nil || scan.Table == "" || scan.Reads.Temporary || scan.Reads.External {
		return false
	}
	catalogs := strings.HasPrefix(scan.Table, "pg_") || strings.HasPrefix(scan.Table, "gp_")
	return !catalogs && !slices.Contains([]string{plan.System, plan.Generated, plan.JDBC}, scan.Reads.Connector)
}

// UsesPrimaryKey knows a primary key by the name that PostgreSQL gives its index.
func UsesPrimaryKey(scan *plan.Operator) bool {
	return scan.Reads.Indexed && strings.Contains(scan.Printed, "_pkey")
}

// Declare adds what the catalog has found under a name, if anything. shown renames columns as the plans have them.
func (t *Table) Declare(name plan.Table, known *catalog.Table, shown func(columns []string) []string) {
	if known == nil {
		return
	}
	t.Kind, t.Key, t.SortKey = known.Kind.Value, known.Distribution.Value, known.SortKey.Value
	t.IsPartition = known.Name.Name != name.Name
	t.Key.Columns, t.SortKey.Columns = shown(t.Key.Columns), shown(t.SortKey.Columns)
	t.Partitioned = t.Partitioned || len(known.Partitioning.Value) > 0
	t.Unmanaged = t.Unmanaged || known.Temporary
	for _, index := range known.Indexes {
		columns := shown(index.Columns)
		if index.Unique { // even a partial one must hold the distribution key
			t.Unique = append(t.Unique, columns)
		}
		if index.Method != "" && !index.Partial && len(columns) > 0 {
			t.Indexed = append(t.Indexed, columns[0])
		}
	}
}
