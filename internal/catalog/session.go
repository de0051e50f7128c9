package catalog

// The settings that a file makes, and which table a name stands for under them.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

type session struct {
	catalog string   // Trino's, after USE
	path    []string // the schemas that are searched. It is empty if the file has not named any
	storage map[string]string
	method  string // default_table_access_method
}

func (r *reader) set(n *sql.Node) {
	var values []string
	for _, value := range n.Args {
		if value.Kind == sql.Identifier {
			values = append(values, value.Name)
		} else {
			values = append(values, sql.Unquote(value.In(r.text)))
		}
	}
	switch {
	case n.Name == "use" && len(values) == 1:
		r.path = values
		if catalog := n.First().Path; len(catalog) == 1 {
			r.catalog = catalog[0]
		}
	case len(values) == 1 && strings.EqualFold(n.First().In(r.text), "default"):
		r.reset(n.Name)
	default:
		r.configure(n.Name, values)
	}
}

func (r *reader) configure(setting string, values []string) {
	switch setting {
	case "search_path", "schema":
		// Who the user is cannot be known, and few have a schema of their own.
		r.path = slices.DeleteFunc(values, func(schema string) bool {
			return schema == "" || schema == "$user" || schema == "pg_catalog" || schema == temporarySchema
		})
	case "default_table_access_method":
		r.method = strings.Join(values, "")
	case "gp_default_storage_options":
		r.storage = map[string]string{}
		for option := range strings.SplitSeq(strings.ToLower(strings.Join(values, ",")), ",") {
			name, value, _ := strings.Cut(option, "=")
			r.storage[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
}

func (r *reader) reset(setting string) {
	if setting == "all" {
		r.session = session{}
	}
	r.configure(setting, nil)
}

// query looks for the two ways in which a SELECT bears on tables: pg_dump's set_config, and INTO.
func (r *reader) query(n *sql.Node) {
	selection := n.Child(sql.Select)
	if target := selection.Child(sql.Target); target != nil {
		r.selectInto(n, target)
	}
	for output := range selection.Children(sql.Output) {
		call := output.First()
		if !call.Is(sql.Call) || call.Name != "set_config" || len(call.Args) < 2 {
			continue
		}
		setting, value := sql.Unquote(call.Args[0].In(r.text)), sql.Unquote(call.Args[1].In(r.text))
		switch {
		case setting != "search_path":
			r.configure(setting, []string{value})
		case call.Args[1].Kind != sql.Literal:
			r.path = nil
			r.notify(call, "The search_path is computed here, so the schema of the tables after it is unknown.")
		default:
			r.configure(setting, keyColumns(r.keysIn(value)))
		}
	}
}

// keysIn reads a list that is written inside a string, such as 'sales, "My schema"' or 'day(placed_at) DESC'.
func (r *reader) keysIn(text string) *sql.Node {
	for s := range sql.Statements(orderBy+text, r.engine) {
		return s.Root.Child(sql.OrderBy)
	}
	return nil
}

const orderBy = "SELECT 1 ORDER BY "

// newName gives the name that a new table gets.
func (r *reader) newName(n *sql.Node) plan.Table {
	name := r.normal(n.Table())
	if name.Schema == "" && len(r.path) > 0 {
		name.Schema = r.path[0]
	}
	if name.Catalog == "" {
		name.Catalog = r.catalog
	}
	return name
}

// spellings lists the names under which one table may have been created. A session that names no schema is in public.
func spellings(name plan.Table) []plan.Table {
	switch name.Schema {
	case "":
		return []plan.Table{name, {Schema: "public", Name: name.Name}}
	case "public":
		return []plan.Table{name, {Name: name.Name}}
	}
	return []plan.Table{name}
}

// searched lists the names that the engine would try, in order.
func (r *reader) searched(n *sql.Node) (names []plan.Table) {
	if len(n.Path) == 0 {
		names = append(names, plan.Table{Schema: temporarySchema, Name: n.Name})
	}
	name := r.newName(n)
	names = append(names, spellings(name)...)
	if len(n.Path) == 0 {
		for _, name.Schema = range r.path {
			names = append(names, spellings(name)...)
		}
	}
	if name.Catalog != "" {
		names = append(names, plan.Table{Schema: name.Schema, Name: name.Name})
	}
	return names
}

// resolve finds what a statement names. If the statement could not have run without it, and the file does not say
// where the session looked, then the only thing of that name is the one.
func resolve[T comparable](r *reader, in *directory[T], n *sql.Node, mustExist bool) (item T, match Match) {
	for _, name := range r.searched(n) {
		if filed, found := in.exact[name]; found {
			return filed, Found
		}
	}
	if name := r.newName(n); mustExist && len(in.within[name]) > 0 {
		return in.find(name)
	}
	return item, Missing
}

// existing finds the table that a statement needs. It returns nil if there is none, with a notice if there are several.
func (r *reader) existing(n *sql.Node) (*Table, Match) {
	t, match := resolve(r, &r.tables, n, true)
	if match == Ambiguous {
		r.notify(n, "Several schemas have a table named %s, so this was not applied. Name the schema, or set the search_path.",
			n.Name)
	}
	return t, match
}

// changed is existing for a statement that tells something of the table, which need not have been created.
func (r *reader) changed(n *sql.Node) *Table {
	t, match := r.existing(n)
	_, _, partition := plan.PartitionParent(n.Name) // Greenplum 6 makes these itself
	if match == Missing && !partition {
		t = &Table{Name: r.newName(n)}
		r.tables.add(t.Name, t)
	}
	return t
}
