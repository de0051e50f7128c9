// Package catalog holds what is known about tables apart from any plan, and reads it from DDL, from the output
// of the facts script, and from the engines' own accounts of their tables.
//
// DDL is run, not searched: each statement changes the catalog as it would change the engine's, so a table ends up
// as its last RENAME or DROP left it. It differs from the engine in one way. People give only part of their DDL, so
// a statement may change a table that none has created, and then that change is all that is known of the table.
package catalog

import (
	"fmt"
	"sort"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Catalog is the tables of one engine. A nil Catalog has none.
type Catalog struct {
	Notices []Notice // about what could not be read or applied

	engine    plan.Engine
	functions map[string][]*Function // by name
	tables    directory[*Table]
	indexes   directory[*Index] // under their table's schema
}

// New returns an empty catalog. An empty engine is read as PostgreSQL.
func New(engine plan.Engine) *Catalog { return &Catalog{engine: engine} }

// Source is where a fact was read.
type Source struct {
	File string // may be empty, for text that was pasted
	Line int    // from 1
}

func (s Source) String() string {
	if s.File == "" {
		return fmt.Sprintf("line %d", s.Line)
	}
	return fmt.Sprintf("%s, line %d", s.File, s.Line)
}

// Fact is something that may be unknown, as its zero value is.
type Fact[T any] struct {
	Value  T
	Source Source
}

// Known reports whether anything said so.
func (f Fact[T]) Known() bool { return f.Source.Line > 0 }

func (f Fact[T]) or(other Fact[T]) Fact[T] {
	if f.Known() {
		return f
	}
	return other
}

// Notice names something in a file that has no part in the catalog.
type Notice struct {
	Source
	Message string
}

func (n Notice) String() string { return n.Source.String() + ": " + n.Message }

func (n Notice) Error() string { return n.String() }

// Match is how a search for a table ended.
type Match uint8

// The ends of a search.
const (
	Missing Match = iota
	Found
	Ambiguous // several tables have the name, in different schemas or catalogs
)

// Lookup finds a table by as much of its name as is known, in constant time. The table is nil unless it is Found.
// A partition gives the table that it is part of. DDL that names no schema stands for a table in any schema.
func (c *Catalog) Lookup(name plan.Table) (*Table, Match) {
	if c == nil {
		return nil, Missing
	}
	table, match := c.tables.find(c.normal(name))
	parent, _, partition := plan.PartitionParent(name.Name)
	if match == Missing && partition {
		name.Name = parent
		table, match = c.tables.find(c.normal(name))
	}
	for table != nil && table.partitionOf != nil {
		table = table.partitionOf
	}
	return table, match
}

// Namesakes lists, in order, the tables that an Ambiguous name may stand for.
func (c *Catalog) Namesakes(name plan.Table) (names []plan.Table) {
	for table := range c.tables.within[c.normal(name)] {
		names = append(names, table.Name)
	}
	sort.SliceStable(names, func(i, j int) bool { return dotted(names[i]) < dotted(names[j]) })
	return names
}

// Functions lists the functions that have a name.
func (c *Catalog) Functions(name string) []*Function {
	if c == nil {
		return nil
	}
	return c.functions[name]
}

// The schema of temporary tables. A plan shows it with the session's number.
const temporarySchema = "pg_temp"

// normal gives a name as the catalog holds it.
func (c *Catalog) normal(name plan.Table) plan.Table {
	name.Namesake, name.Ambiguous = false, false
	if strings.HasPrefix(name.Schema, temporarySchema+"_") {
		name.Schema = temporarySchema
	}
	if c.postgres() { // which can only name the database that it is in
		name.Catalog = ""
	}
	return name
}

// postgres reports whether the engine is PostgreSQL or Greenplum. Only they have indexes, and enforce unique keys.
func (c *Catalog) postgres() bool { return c.engine != plan.Trino && c.engine != plan.Redshift }

func dotted(name plan.Table) string { return strings.Join(name.Parts(), ".") }

func (c *Catalog) trino() bool { return c.engine == plan.Trino }
