package catalog

// Indexes, and the constraints that make them.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func (r *reader) createIndex(n *sql.Node) {
	name, keys := n.Child(sql.Table), n.Option("")
	if name == nil || keys == nil {
		return
	}
	t := r.changed(name)
	if t == nil {
		return
	}
	index := Index{Name: n.Name, Method: "btree", Unique: n.Says("unique"), Source: r.source(n.From)}
	if method := n.Option("using"); method != nil {
		index.Method = method.First().Name
	}
	for option := range n.Children(sql.Option) {
		index.describe(option)
	}
	// What was not understood may narrow it, and then it proves nothing.
	index.Partial = index.Partial || !n.Understood()
	if earlier := r.indexes.exact[indexName(t, n.Name)]; earlier != nil {
		if !n.Says("if not exists") {
			r.notify(n, "The index %s was already created (%s), so this was not applied.", n.Name, earlier.Source)
		}
		return
	}
	r.addIndex(t, index)
}

// describe takes in one of the clauses that indexes and constraints share.
func (index *Index) describe(option *sql.Node) {
	columns := keyColumns(option)
	switch option.Name {
	case "exclude using":
		index.Method, columns = columns[0], columns[1:]
		fallthrough
	case "", "primary key", "unique", "nulls", "exclude":
		if columns != nil {
			index.Columns = columns
		}
	case "include":
	case "where":
		index.Partial = true
	case "deferrable", "initially deferred":
		index.Deferrable = true
		return
	default:
		return
	}
	index.mentions = slices.Concat(index.mentions, columns, columnsIn(option))
	for i, column := range columns {
		if key := option.Args[len(option.Args)-len(columns)+i].First(); key.Is(sql.Call) {
			column = key.Name
		}
		index.named += "_" + cmp.Or(column, "expr")
	}
}

// constrain applies the keys among the options of a constraint, or of the column that is given.
func (r *reader) constrain(t *Table, n *sql.Node, column []string) {
	var keys []*Index
	var current *Index // which the options are about. It is nil in a CHECK or a foreign key
	name := ""
	for option := range n.Children(sql.Option) {
		switch option.Name {
		case "constraint":
			name = option.First().Name
			continue
		case "primary key", "unique", "exclude", "exclude using":
			current = &Index{Name: name, Columns: column, mentions: column, constraint: true, Source: r.source(option.From)}
			current.Primary, current.Unique = option.Name == "primary key", !strings.HasPrefix(option.Name, "exclude")
			if r.postgres() {
				current.Method = "btree"
			}
			if column != nil {
				current.named = "_" + column[0]
			}
			keys = append(keys, current)
		case "check", "references", "foreign key":
			current = nil
		case "using index":
			r.takeOver(t, current, option.First())
		}
		name = ""
		if current != nil {
			current.describe(option)
		}
	}
	for _, key := range keys {
		if key.Columns == nil {
			continue
		}
		key.Partial = key.Partial || column == nil && !n.Understood()
		r.addIndex(t, *key)
		if key.Primary {
			r.forbidNulls(t, key.Columns, n)
		}
	}
}

func (r *reader) forbidNulls(t *Table, columns []string, at *sql.Node) {
	for _, member := range t.family() {
		for _, column := range columns {
			r.setNotNull(member, column, at, true)
		}
	}
}

// takeOver makes a constraint of an index that exists.
func (r *reader) takeOver(t *Table, constraint *Index, name *sql.Node) {
	index := r.indexes.exact[indexName(t, name.Name)]
	if index == nil || constraint == nil {
		r.notify(name, "The index %s is not defined before this, so the columns of this key are unknown.", name.Name)
		return
	}
	r.dropIndex(index)
	constraint.Name = cmp.Or(constraint.Name, index.Name)
	constraint.Columns, constraint.mentions = index.Columns, index.mentions
}

// indexName is how an index is filed. It is in its table's schema.
func indexName(t *Table, name string) plan.Table {
	return plan.Table{Catalog: t.Name.Catalog, Schema: t.Name.Schema, Name: name}
}

func (r *reader) addIndex(t *Table, index Index) {
	index.table = t
	for attempt := 0; index.Name == ""; attempt++ {
		if name := index.defaultName(attempt); r.indexes.exact[indexName(t, name)] == nil {
			index.Name = name
		}
	}
	t.Indexes = append(t.Indexes, &index)
	r.indexes.add(indexName(t, index.Name), &index)
}

// defaultName is what PostgreSQL calls an index that was given no name. A later DROP uses it.
func (index *Index) defaultName(attempt int) string {
	table, columns, label := index.table.Name.Name, index.named, "_idx"
	switch {
	case index.Primary:
		columns, label = "", "_pkey"
	case index.constraint && index.Unique:
		label = "_key"
	case index.constraint:
		label = "_excl"
	}
	if attempt > 0 {
		label += strconv.Itoa(attempt)
	}
	// The longer part is shortened first. The columns' part starts with its underscore.
	for len(table)+len(columns)+len(label) > longestName {
		if len(table) >= len(columns) {
			table = clip(table, len(table)-1)
		} else {
			columns = clip(columns, len(columns)-1)
		}
	}
	return table + columns + label
}

// copyIndexes gives a table those indexes of another that it has no equal of.
func (r *reader) copyIndexes(from, to *Table) {
	for _, index := range from.Indexes {
		equal := func(own *Index) bool {
			return own.named == index.named && own.Unique == index.Unique && own.Partial == index.Partial &&
				own.Method == index.Method
		}
		if !slices.ContainsFunc(to.Indexes, equal) {
			copied := *index
			copied.Name, copied.copied = "", true
			r.addIndex(to, copied)
		}
	}
}

func (r *reader) dropIndex(index *Index) {
	t := index.table
	t.Indexes = slices.DeleteFunc(t.Indexes, func(own *Index) bool { return own == index })
	r.indexes.remove(indexName(t, index.Name), index)
}

func (r *reader) renameIndex(index *Index, name string) {
	r.indexes.remove(indexName(index.table, index.Name), index)
	index.Name = name
	r.indexes.add(indexName(index.table, name), index)
}

// constraint finds a key by its name. CHECK and foreign keys are not kept, so they give nil.
func (t *Table) constraint(name string) *Index {
	for _, index := range t.Indexes {
		if index.constraint && index.Name == name {
			return index
		}
	}
	return nil
}
