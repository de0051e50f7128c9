package catalog

// DROP. It is no fault to drop what the catalog does not hold: scripts and dumps start that way.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func (r *reader) drop(n *sql.Node) {
	cascade := n.Option("cascade") != nil
	for name := range n.Children(sql.Table) {
		switch n.Name {
		case "schema":
			r.dropSchema(name, cascade)
		case "index":
			if index, _ := resolve(r, &r.indexes, name, !n.Says("if exists")); index != nil {
				r.dropIndex(index)
			}
		default:
			if t, _ := resolve(r, &r.tables, name, false); t != nil {
				r.dropTable(t, cascade)
			}
		}
	}
}

// schemaName is how a schema's tables are filed.
func (r *reader) schemaName(n *sql.Node) plan.Table {
	return r.normal(plan.Table{Catalog: cmp.Or(strings.Join(n.Path, "."), r.catalog), Schema: n.Name})
}

func (r *reader) dropSchema(name *sql.Node, cascade bool) {
	tables := r.tables.inSchema(r.schemaName(name))
	if name.Name == "public" {
		tables = append(tables, r.tables.inSchema(plan.Table{})...)
	}
	if len(tables) > 0 && !cascade {
		r.notify(name, "The schema %s still has tables and there is no CASCADE, so this was not applied.", name.Name)
		return
	}
	for _, t := range tables {
		r.dropTable(t, true)
	}
}

// dropTable always drops a table's partitions. With CASCADE, it also drops its children and its views.
func (r *reader) dropTable(t *Table, cascade bool) {
	for pending := []*Table{t}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		r.unfile(next)
		for heir := range next.heirs {
			if cascade || heir.partitionOf == next {
				pending = append(pending, heir)
			}
		}
		for view := range next.views {
			if cascade {
				pending = append(pending, view)
			}
		}
		next.heirs, next.views = nil, nil
	}
}

// unfile takes a table and its indexes out of the directories.
func (c *Catalog) unfile(t *Table) {
	c.tables.remove(t.Name, t)
	for _, index := range t.Indexes {
		c.indexes.remove(indexName(t, index.Name), index)
	}
}
