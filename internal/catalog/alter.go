package catalog

// ALTER, of tables, indexes and schemas.

import (
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// The actions that tell something of a table even if it was never created. A dump also says ALTER TABLE of sequences.
var informative = map[string]bool{"add": true, "add columns": true, "alter": true, "set": true, "set properties": true,
	"attach partition": true}

func (r *reader) alter(n *sql.Node) {
	name := n.First()
	if !name.Is(sql.Table) {
		return
	}
	rename := n.Option("rename to").First()
	if n.Name == "schema" {
		if rename != nil {
			r.renameSchema(name, rename)
		}
		return
	}
	if index, _ := resolve(r, &r.indexes, name, n.Name == "index"); index != nil && rename != nil {
		r.renameIndex(index, rename.Name) // which ALTER TABLE can do too
		return
	}
	if n.Name == "index" {
		return
	}
	t := r.altered(n)
	if t == nil {
		return
	}
	for action := range n.Children(sql.Option) {
		if action.Understood() || action.Name == "add" {
			r.act(t, action, n.Says("only"))
		}
	}
}

func (r *reader) altered(n *sql.Node) (t *Table) {
	if n.Says("if exists") {
		t, _ = resolve(r, &r.tables, n.First(), false)
		return t
	}
	for action := range n.Children(sql.Option) {
		if informative[action.Name] {
			return r.changed(n.First())
		}
	}
	t, _ = r.existing(n.First())
	return t
}

// act applies one action. Most, such as OWNER TO, change nothing that the catalog holds.
func (r *reader) act(t *Table, action *sql.Node, only bool) {
	first := action.First()
	switch action.Name {
	case "rename to":
		name := t.Name
		if len(first.Path) > 0 { // Trino can move it too
			name = r.newName(first)
			name.Catalog = t.Name.Catalog
		}
		name.Name = first.Name
		r.move(t, name, action)
	case "set schema":
		r.move(t, plan.Table{Catalog: t.Name.Catalog, Schema: first.Name, Name: t.Name.Name}, action)
	case "set":
		r.layOut(t, action)
	case "set properties":
		storage := map[string]string{}
		r.applyProperties(t, action, storage)
		r.store(t, action, storage)
	case "set access method":
		r.store(t, action, map[string]string{"method": first.Name})
	case "set file format":
		r.store(t, action, map[string]string{"format": first.Name})
	case "drop constraint", "rename constraint":
		r.alterConstraint(t, action)
	case "attach partition", "detach partition", "inherit", "no inherit":
		r.alterFamily(t, action)
	default:
		r.alterColumns(t, action, only)
	}
}

func (r *reader) alterConstraint(t *Table, action *sql.Node) {
	switch key := t.constraint(action.First().Name); {
	case key == nil:
	case action.Name == "drop constraint":
		r.dropIndex(key)
	default:
		r.renameIndex(key, action.Args[1].Name)
	}
}

func (r *reader) alterFamily(t *Table, action *sql.Node) {
	other := r.changed(action.First())
	if other == nil {
		return
	}
	switch action.Name {
	case "attach partition":
		r.adopt(t, other, true, action)
	case "inherit":
		r.adopt(other, t, false, action)
	case "no inherit":
		delete(other.heirs, t)
	case "detach partition":
		// It keeps the indexes that it had as a partition, and the distribution, which had to be the same.
		for parent := other.partitionOf; parent != nil; parent = parent.partitionOf {
			r.copyIndexes(parent, other)
		}
		if t.Distribution.Known() {
			other.Distribution = t.Distribution
		}
		delete(t.heirs, other)
		other.partitionOf = nil
	}
}

var changesColumn = sqltext.Words("alter rename drop change")

// alterColumns applies an action to a table and, unless it is ONLY for that one, to those that take its columns.
func (r *reader) alterColumns(t *Table, action *sql.Node, only bool) {
	first := action.First()
	switch {
	case action.Name == "alter" && first.Is(sql.Option): // Redshift's DISTSTYLE and SORTKEY
		r.layOut(t, action)
	case action.Name == "add" && first.Is(sql.Constraint):
		r.constrain(t, first, nil)
	case action.Name == "add" || action.Name == "add columns" || action.Name == "replace columns":
		r.addColumns(t, action)
	case !changesColumn[action.Name]:
	case t.AllColumns && t.Column(first.Name) == nil:
		if !action.Says("if exists") {
			r.notify(action, "%s has no column %s, so this was not applied.", t.Name.Name, first.Name)
		}
	case action.Name == "rename" && t.Column(action.Args[1].Name) != nil:
		r.notify(action, "%s already has a column %s, so this was not applied.", t.Name.Name, action.Args[1].Name)
	case only:
		r.alterColumn(t, action)
	default:
		for _, member := range t.family() {
			column := member.Column(first.Name)
			keeps := action.Name == "drop" && column != nil && !column.inherited && member.partitionOf == nil
			if member == t || !keeps {
				r.alterColumn(member, action)
			}
		}
	}
}

func (r *reader) addColumns(t *Table, action *sql.Node) {
	if action.Name == "replace columns" { // Hive's, which leaves those that it is partitioned by
		kept := map[string]bool{}
		for _, key := range t.Partitioning.Value {
			kept[key.Column] = true
		}
		old := t.Columns
		t.Columns, t.byName = nil, nil
		for _, column := range old {
			if kept[column.Name] {
				t.merge(column, false)
			}
		}
	}
	for definition := range action.Children(sql.ColumnDefinition) {
		if t.Column(definition.Name) != nil {
			if !action.Says("if not exists") {
				r.notify(action, "%s already has a column %s, so this was not applied.", t.Name.Name, definition.Name)
			}
			continue
		}
		column := r.defineColumn(t, definition)
		for _, heir := range t.family()[1:] {
			heir.merge(column, true)
		}
	}
}

func (r *reader) alterColumn(t *Table, action *sql.Node) {
	name, change := action.First().Name, action.Args[len(action.Args)-1]
	switch {
	case action.Name == "drop":
		r.dropColumn(t, name, action)
	case action.Name == "rename":
		t.renameColumn(name, change.Name)
	case action.Name == "change":
		t.renameColumn(name, change.Name)
		r.defineColumn(t, change)
	case change.Name == "set not null" || change.Name == "drop not null":
		r.setNotNull(t, name, change, change.Name == "set not null")
	case change.Name == "type" || change.Name == "set data type":
		typeName, _ := r.typeName(change.First().Name)
		t.column(name).Type = fact(r, change, typeName)
	}
}

// move gives a table another name or schema. Its indexes go with it.
func (r *reader) move(t *Table, name plan.Table, at *sql.Node) {
	if holder := r.holderOf(name); holder != nil && holder != t {
		if holder.Kind.Known() {
			r.notify(at, "%s already exists (%s), so this was not applied.", dotted(name), holder.Kind.Source)
			return
		}
		r.unfile(holder)
	}
	r.refile(t, name)
}

func (r *reader) refile(t *Table, name plan.Table) {
	r.unfile(t)
	t.Name = name
	r.tables.add(name, t)
	for _, index := range t.Indexes {
		r.indexes.add(indexName(t, index.Name), index)
	}
}

func (r *reader) renameSchema(name, to *sql.Node) {
	for _, t := range r.tables.inSchema(r.schemaName(name)) {
		r.move(t, plan.Table{Catalog: t.Name.Catalog, Schema: to.Name, Name: t.Name.Name}, to)
	}
}
