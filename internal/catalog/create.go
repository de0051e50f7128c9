package catalog

// CREATE TABLE, VIEW and SCHEMA.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func (r *reader) createSchema(n *sql.Node) {
	name := n.Child(sql.Identifier)
	if name == nil {
		name = n.Option("authorization").First()
	}
	if name == nil {
		return
	}
	outer := r.path
	r.path = append([]string{name.Name}, outer...)
	for _, element := range n.Args {
		if element.Kind == sql.Create || element.Kind == sql.CreateIndex {
			r.run(element)
		}
	}
	r.path = outer
}

func kindOf(create *sql.Node) Kind {
	switch {
	case create.Says("materialized"):
		return MaterializedView
	case create.Name == "view":
		return View
	case create.Says("external") || create.Says("foreign"):
		return External
	}
	return Stored
}

func (r *reader) create(n *sql.Node) {
	target := n.Child(sql.Target)
	if target == nil {
		return
	}
	t := &Table{Name: r.newName(target), Kind: fact(r, n, kindOf(n)), AllColumns: true}
	if n.Says("temp") || n.Says("temporary") || t.Name.Schema == temporarySchema || strings.HasPrefix(target.Name, "#") {
		t.Name, t.Temporary = plan.Table{Schema: temporarySchema, Name: target.Name}, true
	}
	if recorded, _ := r.tables.find(t.Name); recorded != nil && recorded.recorded && recorded.Temporary == t.Temporary {
		r.redefine(recorded, t, n)
		return
	}
	earlier := r.holderOf(t.Name)
	if earlier != nil && earlier.Kind.Known() && !n.Says("or replace") {
		if !n.Says("if not exists") {
			r.notify(n, "%s was already created (%s), so this was not applied.", dotted(t.Name), earlier.Kind.Source)
		}
		return
	}
	if earlier != nil {
		r.replace(earlier, t)
	}
	r.define(t, n)
	r.tables.add(t.Name, t)
}

// redefine takes a CREATE for a later account of a table that records have told of. What it does not say still holds.
func (r *reader) redefine(old, t *Table, n *sql.Node) {
	if n.Says("if not exists") && old.Kind.Known() {
		return
	}
	r.unfile(old)
	t.Name = fuller(t.Name, old.Name)
	r.define(t, n)
	t.Sizes, t.Statistics, t.Partitions, t.partitionsByName = old.Sizes, old.Statistics, old.Partitions, old.partitionsByName
	t.Storage, t.Distribution = t.Storage.or(old.Storage), t.Distribution.or(old.Distribution)
	r.tables.add(t.Name, t)
	for _, partition := range t.Partitions {
		r.filePartition(t, partition.Name)
	}
}

// holderOf finds the table that has a name already.
func (r *reader) holderOf(name plan.Table) *Table {
	for _, spelling := range spellings(name) {
		if t := r.tables.exact[spelling]; t != nil {
			return t
		}
	}
	return nil
}

// replace keeps what depended on the old table. If that was never created, its keys are from a file that was given
// too early, and they are kept too.
func (r *reader) replace(old, t *Table) {
	r.unfile(old)
	t.views, t.heirs = old.views, old.heirs
	for heir := range t.heirs {
		if heir.partitionOf == old {
			heir.partitionOf = t
		}
	}
	if !old.Kind.Known() {
		for _, index := range old.Indexes {
			r.addIndex(t, *index)
		}
	}
}

func (r *reader) selectInto(query, target *sql.Node) {
	create := &sql.Node{Kind: sql.Create, Span: query.Span, Args: []*sql.Node{target, query}}
	// The grammar keeps no node for the words between INTO and the name.
	before := strings.Fields(strings.ToLower(r.text[query.From:target.From]))
	create.Path = before[max(len(before)-2, 0):]
	if len(create.Path) > 0 && create.Path[len(create.Path)-1] == "into" {
		create.Path = nil
	}
	r.run(create)
}

func (r *reader) define(t *Table, n *sql.Node) {
	var model *Table // whose distribution it takes if it is given none
	for _, parent := range slices.Concat(n.Option("partition of").Arguments(), n.Option("inherits").Arguments()) {
		if parent.Kind == sql.Table {
			model = r.inherit(t, parent, n.Option("partition of") != nil)
		}
	}
	r.defineElements(t, n.Option("partition of"))
	r.defineElements(t, n.Option("of"))
	if like := r.defineElements(t, n); like != nil {
		model = like
	}
	if n.Option("of") != nil || n.Child(sql.Opaque) != nil {
		t.AllColumns = false
	}
	if query := n.Child(sql.Query); query != nil {
		r.defineByQuery(t, query)
	} else if n.Child(sql.Command) != nil { // AS EXECUTE
		t.AllColumns = false
	}
	if t.Kind.Value == View {
		return
	}
	if !t.Partitioning.Known() && n.Child(sql.Opaque) == nil {
		t.Partitioning = fact(r, n, []PartitionKey(nil))
	}
	r.layOut(t, n)
	if !t.Distribution.Known() && r.engine == plan.Greenplum && t.Kind.Value == Stored && n.Understood() {
		t.Distribution = impliedDistribution(t, model)
	}
}

// defineElements adds what a bracket lists, and returns the first table that it names after LIKE.
func (r *reader) defineElements(t *Table, list *sql.Node) (like *Table) {
	for _, element := range list.Arguments() {
		switch {
		case element.Kind == sql.ColumnDefinition:
			r.defineColumn(t, element)
		case element.Kind == sql.Option && element.Name == "like":
			if source := r.copyTable(t, element); like == nil {
				like = source
			}
		}
	}
	for constraint := range list.Children(sql.Constraint) { // which may come before its columns
		r.constrain(t, constraint, nil)
	}
	return like
}

// impliedDistribution is Greenplum's choice for a table with no DISTRIBUTED clause. Its last resort, the first
// column, depends on a setting, and a dump may have left the clause out. So that case stays unknown.
func impliedDistribution(t, model *Table) (implied Fact[Distribution]) {
	for _, key := range t.Indexes { // the columns that all its own unique keys share
		if !key.Unique || key.copied || t.partitionOf != nil {
			continue
		}
		shared := slices.Clone(key.Columns)
		if implied.Known() {
			shared = slices.DeleteFunc(implied.Value.Columns, func(name string) bool { return !slices.Contains(key.Columns, name) })
		}
		if len(shared) == 0 {
			return Fact[Distribution]{}
		}
		implied = Fact[Distribution]{Distribution{Hash, shared}, key.Source}
	}
	if !implied.Known() && model != nil {
		return model.Distribution
	}
	return implied
}

// inherit makes a table a partition or a child of another, which it returns.
func (r *reader) inherit(t *Table, name *sql.Node, partition bool) *Table {
	parent := r.changed(name)
	if parent == nil {
		t.AllColumns = false
		return nil
	}
	if !parent.Kind.Known() && !partition {
		r.notify(name, "%s is not defined before this, so the columns that %s inherits are unknown.", name.Name, t.Name.Name)
	}
	r.adopt(parent, t, partition, name)
	for _, column := range parent.Columns {
		t.merge(column, true)
	}
	t.AllColumns = t.AllColumns && parent.AllColumns
	return parent
}

func (r *reader) adopt(parent, heir *Table, partition bool, at *sql.Node) {
	if slices.Contains(heir.family(), parent) {
		r.notify(at, "%s would be part of itself, so this was not applied.", heir.Name.Name)
		return
	}
	parent.heirs = added(parent.heirs, heir)
	if partition {
		heir.partitionOf = parent
	}
}

// copyTable applies LIKE, and returns the table that it names.
func (r *reader) copyTable(t *Table, like *sql.Node) *Table {
	source, match := r.existing(like.First())
	if match == Missing {
		r.notify(like, "%s is not defined before this, so the columns and keys that %s takes from it are unknown.",
			like.First().Name, t.Name.Name)
	}
	if source == nil {
		t.AllColumns = false
		return nil
	}
	for _, column := range source.Columns {
		t.merge(column, false)
		if includes(like, "generated") {
			t.Column(column.Name).madeFrom = column.madeFrom
		}
	}
	t.AllColumns = t.AllColumns && source.AllColumns
	if r.postgres() && includes(like, "indexes") {
		r.copyIndexes(source, t)
	}
	if r.engine == plan.Redshift || includes(like, "properties") && r.trino() {
		t.Distribution, t.SortKey, t.Partitioning, t.Storage = source.Distribution, source.SortKey, source.Partitioning, source.Storage
	}
	return source
}

// includes goes by the last option that bears on it, as in INCLUDING ALL EXCLUDING INDEXES.
func includes(like *sql.Node, what string) (included bool) {
	for option := range like.Children(sql.Option) {
		if verb, object, _ := strings.Cut(option.Name, " "); object == what || object == "all" {
			included = verb == "including"
		}
	}
	return included
}

// defineByQuery names the columns that a list in brackets has not, and notes what a view reads.
func (r *reader) defineByQuery(t *Table, query *sql.Node) {
	first := query
	for first.Is(sql.Query) || first.Is(sql.SetOperation) {
		first = first.Args[slices.IndexFunc(first.Args, func(n *sql.Node) bool { return n.Kind != sql.With })]
	}
	t.AllColumns = first.Is(sql.Select) && query.Understood()
	listed := len(t.Columns)
	for i, output := range slices.Collect(first.Children(sql.Output)) {
		name := output.Name
		if name == "" && output.First().Is(sql.Column) {
			name = output.First().Name
		}
		switch {
		case output.First().Is(sql.Star) || name == "" && i >= listed:
			t.AllColumns = false
		case i >= listed && (t.AllColumns || listed == 0): // after a star, there is no telling which have been listed
			t.column(name)
		}
	}
	if t.Kind.Value == Stored || t.Kind.Value == External {
		return
	}
	for n := range query.Nodes() {
		if n.Kind != sql.Table {
			continue
		}
		if read, match := resolve(r, &r.tables, n, false); match == Found {
			read.views = added(read.views, t)
		}
	}
}
