package catalog

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Table is a table or a view. Callers must not change it.
type Table struct {
	Name         plan.Table // with no schema if the DDL does not tell it
	Kind         Fact[Kind] // unknown if the DDL changes the table, but does not create it
	Temporary    bool
	Columns      []*Column
	AllColumns   bool     // it has no other columns
	Indexes      []*Index // with the primary key and the unique constraints. It may have others
	Distribution Fact[Distribution]
	Partitioning Fact[[]PartitionKey] // of every level, from the top. Known and empty if it has no partitions
	SortKey      Fact[SortKey]
	Storage      Fact[Storage]

	// DDL tells none of these.
	Sizes      Sizes
	Statistics Fact[bool]   // the planner has some
	Partitions []*Partition // some of them: the largest, the default ones, and those that a plan names

	recorded         bool // records have told of it, so DDL that creates it is only a later account
	hasHeirs         bool // that the catalog may not hold
	byName           map[string]*Column
	partitionsByName map[string]*Partition
	partitionOf      *Table
	heirs            map[*Table]bool // its partitions, or the tables that inherit from it
	views            map[*Table]bool // that read it
}

// Sizes holds the sizes that are known.
type Sizes map[plan.Size]Fact[float64]

// Partition is a part of a table that is stored on its own.
type Partition struct {
	Name    string
	Default bool
	Format  Fact[string]
	Sizes   Sizes
}

// Function is a function that a user has created. Those of one name differ in their schemas or arguments.
type Function struct {
	plan.FunctionFacts
	Source Source
}

// Kind is what holds a table's rows.
type Kind string

// The kinds of table.
const (
	Stored           Kind = "table"
	External         Kind = "external table" // or a foreign one
	View             Kind = "view"
	MaterializedView Kind = "materialized view"
)

// Column is a column of a table. Of one that a query gives, only the name is known.
type Column struct {
	Name    string
	Type    Fact[string] // in lower case, as the engine prints it: "integer", "character varying(20)"
	NotNull Fact[bool]   // unknown where the engine would not enforce it

	// By the planner's statistics.
	Distinct Fact[float64] // values
	Nulls    Fact[float64] // 0 to 1

	inherited bool     // only, and so it goes when the parent's column does
	madeFrom  []string // the columns that it is generated from, and is dropped with
}

// Column finds a column by its name, or returns nil. The table may be nil.
func (t *Table) Column(name string) *Column {
	if t == nil {
		return nil
	}
	return t.byName[name]
}

// Index is an index, or a key that Redshift takes on trust.
type Index struct {
	Name       string
	Columns    []string // its keys in order, with "" for an expression
	Method     string   // "btree" or "bitmap". It is empty for a key that has no index, which nothing enforces
	Unique     bool
	Primary    bool
	Partial    bool // it has a WHERE
	Deferrable bool // it may not hold until a transaction ends
	Source     Source

	table      *Table
	constraint bool
	copied     bool     // from another table, by LIKE
	mentions   []string // every column that it depends on
	named      string   // the part of a default name that comes from its columns
}

// UniqueKey is columns in which no two rows agree, unless one of them is NULL there.
type UniqueKey struct {
	Columns  []string
	Primary  bool
	Enforced bool // the engine sees to it, for all the rows that a query of the table returns
	Source   Source
}

// UniqueKeys lists the keys that are declared on plain columns and for all rows. The table may be nil.
func (t *Table) UniqueKeys() (keys []UniqueKey) {
	if t == nil {
		return nil
	}
	for _, index := range t.Indexes {
		if index.Unique && !index.Partial && !slices.Contains(index.Columns, "") {
			enforced := index.Method != "" && !index.Deferrable && !t.inheritedFrom()
			keys = append(keys, UniqueKey{index.Columns, index.Primary, enforced, index.Source})
		}
	}
	return keys
}

// inheritedFrom reports whether a query also returns the rows of other tables, which no index spans.
func (t *Table) inheritedFrom() bool {
	return t.hasHeirs || len(t.heirs) > 0 && len(t.Partitioning.Value) == 0
}

// Distribution is how rows are spread over segments, slices or buckets.
type Distribution struct {
	Style   Style
	Columns []string // of a Hash, or those that Redshift has chosen
}

// Style is a way to spread rows.
type Style string

// The styles.
const (
	Hash       Style = "hash"
	Random     Style = "random"
	Replicated Style = "replicated"
	Automatic  Style = "automatic" // Redshift chooses, and may change its mind
)

// PartitionKey is one thing that rows are partitioned by.
type PartitionKey struct {
	Column     string `json:"column,omitempty"`     // empty if an expression uses several
	Expression string `json:"expression,omitempty"` // as written, such as "day(placed_at)", unless the key is the column itself
}

// SortKey is the order in which rows are stored. It has no columns if they are in none.
type SortKey struct {
	Columns     []string
	Interleaved bool
}

// Storage is how rows are written.
type Storage struct {
	Format      string // "heap", "ao_row" or "ao_column", or that of the files: "orc", "parquet"
	Compression string // empty if the DDL does not say
	Level       int    // of the compression, likewise
}

// family lists a table, and the tables that take its columns at any remove.
func (t *Table) family() []*Table {
	family, seen := []*Table{t}, map[*Table]bool{t: true}
	for i := 0; i < len(family); i++ {
		for heir := range family[i].heirs {
			if !seen[heir] {
				family, seen[heir] = append(family, heir), true
			}
		}
	}
	return family
}

func added(set map[*Table]bool, t *Table) map[*Table]bool {
	if set == nil {
		set = map[*Table]bool{}
	}
	set[t] = true
	return set
}
