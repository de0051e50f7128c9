package rewrite

// Reading a block's clauses, and changing its FROM.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

func outputsOf(selection *sql.Node) (outputs []*sql.Node) {
	for _, arg := range selection.Args {
		if arg.Kind == sql.Output {
			outputs = append(outputs, arg)
		}
	}
	return outputs
}

// nodesOf lists the nodes of one kind in a block's own clauses.
func nodesOf(b *sql.Block, kind sql.Kind) (nodes []*sql.Node) {
	for n := range b.Nodes() {
		if n.Kind == kind {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// stars lists the stars among a block's output columns.
func stars(b *sql.Block) (found []*sql.Node) {
	for _, output := range outputsOf(b.Node) {
		if output.First().Kind == sql.Star {
			found = append(found, output.First())
		}
	}
	return found
}

func isLimited(b *sql.Block) bool { return b.Clause(sql.Limit) != nil || b.Clause(sql.Offset) != nil }

func isDistinct(b *sql.Block) bool {
	distinct := b.Node.Child(sql.Distinct)
	return distinct != nil && distinct.Name == ""
}

func isDistinctOn(b *sql.Block) bool {
	distinct := b.Node.Child(sql.Distinct)
	return distinct != nil && distinct.Name == "on"
}

// picksRows reports whether a block keeps some rows for the sake of their order, or computes across them.
func picksRows(b *sql.Block) bool {
	return isLimited(b) || nodesOf(b, sql.Over) != nil || b.Node.Child(sql.Distinct) != nil && !isDistinct(b)
}

func hasGroupingSets(b *sql.Block) bool {
	groups := b.Node.Child(sql.GroupBy)
	return groups.Child(sql.GroupingSets) != nil || groups.Child(sql.Row) != nil || groups != nil && groups.Name == "all"
}

// groupKeys lists the expressions that a block groups by.
func (q *query) groupKeys(b *sql.Block) (keys []*sql.Node) {
	holdsKeys := func(n *sql.Node) bool {
		return n.Kind == sql.GroupBy || n.Kind == sql.GroupingSets || n.Kind == sql.Row
	}
	for n := range b.Node.Child(sql.GroupBy).NodesWhile(holdsKeys) {
		if !holdsKeys(n) {
			keys = append(keys, q.meaning(n))
		}
	}
	return keys
}

// joinOf returns the join that brings source in, or nil for the first of a chain.
func (q *query) joinOf(source *sql.Source) *sql.Node {
	if join := q.parents[source.Node]; join.Is(sql.Join) && join.Args[1] == source.Node {
		return join
	}
	return nil
}

// standsAlone reports whether a source has the same rows for every row of the others.
func standsAlone(source *sql.Source) bool {
	if source.Block != nil {
		return source.Block.Outer == nil
	}
	return source.Table.Name != "" && source.Node.Kind == sql.Table
}

// isRelation reports whether it also has the same rows however often it is read.
func isRelation(source *sql.Source) bool {
	return standsAlone(source) && (source.Block == nil || source.Block.Deterministic)
}

func isNoRelation(source *sql.Source) bool { return !isRelation(source) }

// renamesColumns reports whether a source's alias has a list of names, which go to its columns by their places.
func renamesColumns(source *sql.Source) bool { return source.Node.Child(sql.Alias).Names() != nil }

// isPlain reports whether a block is a SELECT whose tables can be filtered, wrapped and joined to others. The other
// helpers for FROM and its conditions rely on that.
func (q *query) isPlain(b *sql.Block) bool {
	if b.Node.Kind != sql.Select {
		return false
	}
	for n := range b.Nodes() {
		switch {
		case n.Kind == sql.Derived && n.First().Is(sql.Query) && n.Child(sql.Alias) == nil, // which only Trino allows
			q.refuses("a join keeps its right side", n.Kind == sql.Join && !oneOf(n.Name, "inner left cross")),
			q.refuses("joins are nested", n.Kind == sql.Join && (n.Args[1].Kind == sql.Join || q.parents[n].Kind == sql.Derived)),
			q.refuses("a join merges columns", n.Kind == sql.Using),
			q.refuses("a function may be volatile", n.Kind == sql.Call && (n.Function() == sql.Volatile)),
			q.refuses("a name is of an unknown table", n.Kind == sql.Column && q.isVague(n)):
			return false
		}
	}
	return !q.refuses("it selects what it does not group by", b.Grouped && q.selectsUngrouped(b))
}

// isVague reports whether a name may stop meaning what it does when its table becomes a subquery.
func (q *query) isVague(column *sql.Node) bool {
	found := q.References[column]
	if found.Source == nil {
		if found.Name == "" {
			return false
		}
		if found.Result == nil {
			return true
		}
		// In GROUP BY, an alias gives way to a table's column of the same name.
		isNamesake := func(other *sql.Node) bool { return other.Name == found.Name && q.References[other].Source != nil }
		return found.Unsure && slices.ContainsFunc(q.columnsIn(spanOf(found.Result.Block)), isNamesake)
	}
	return len(column.Path) > 1 && column.Path[0] != found.Source.Alias
}

// selectsUngrouped finds what PostgreSQL allows only while a primary key is in the GROUP BY, and an aggregate that is
// not known to be one.
func (q *query) selectsUngrouped(b *sql.Block) bool {
	keys := q.groupKeys(b)
	isOpen := func(n *sql.Node) bool { return !isAggregate(q, n) && !q.among(n, keys) }
	for _, clause := range q.afterGrouping(b) {
		for n := range clause.NodesWhile(isOpen) {
			source := q.References[n].Source
			if n.Kind == sql.Column && source != nil && source.Owner == b && isOpen(n) {
				return true
			}
		}
	}
	return stars(b) != nil
}

// afterGrouping lists the clauses that see a block's groups.
func (q *query) afterGrouping(b *sql.Block) []*sql.Node {
	clauses := outputsOf(b.Node)
	for _, kind := range []sql.Kind{sql.Having, sql.Windows, sql.Qualify, sql.OrderBy} {
		if clause := b.Clause(kind); clause != nil {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

// isSteady reports whether all the functions in a block's own clauses give one value, which their arguments settle.
func isSteady(b *sql.Block) bool {
	return !slices.ContainsFunc(nodesOf(b, sql.Call), func(call *sql.Node) bool {
		kind := call.Function()
		return kind == sql.UnknownFunction || kind == sql.Volatile || kind == sql.SetReturning
	})
}

// variesByRun reports whether a block's own functions, or the blocks that it reads, may give other rows another time.
func variesByRun(b *sql.Block) bool {
	return !isSteady(b) || slices.ContainsFunc(b.Inputs(), func(input *sql.Block) bool { return !input.Deterministic })
}

// canBeReread reports whether a copy of a block's FROM and WHERE would give the same rows as the block's own.
func canBeReread(b *sql.Block) bool {
	return isSteady(b) && !slices.ContainsFunc(b.Sources, isNoRelation)
}

// hasWith reports whether a block defines CTEs, which a copy of its clauses elsewhere could not see.
func hasWith(b *sql.Block) bool { return b.Query.Child(sql.With) != nil }

// sortKeys lists the expressions of an ORDER BY, and writes them out with their directions.
func (q *query) sortKeys(order *sql.Node) (keys []*sql.Node, written string) {
	var texts []string
	for _, key := range order.Arguments() {
		value := q.meaning(key.First())
		keys, texts = append(keys, value), append(texts, key.Print(q.text, func(*sql.Node) string { return q.in(value) }))
	}
	return keys, strings.Join(texts, ", ")
}

// from writes the FROM and WHERE that give a source's rows, as far as they are filtered before any join.
func (q *query) from(source *sql.Source, more ...string) string {
	return newLine + "FROM " + q.in(source.Node) + where(append(q.terms(q.filtersOn(source)), more...))
}

// wrap puts a query in a source's place, under the same alias.
func (c *change) wrap(source *sql.Source, query string) {
	c.replace(source.Node.Span, bracketed(query)+" "+qualifier(source))
}

// showsAllOf reports whether a column that is added to source would appear in a result.
func showsAllOf(source *sql.Source) bool {
	for _, star := range stars(source.Owner) {
		if star.Path == nil || star.Path[len(star.Path)-1] == source.Alias {
			return true
		}
	}
	return source.Used["*"]
}

// joinTo adds joins to the end of a block's FROM, where they can see all of its tables.
func (c *change) joinTo(b *sql.Block, joins string) {
	from := b.Node.Child(sql.From)
	for i, item := range from.Args[1:] {
		c.replace(sql.Span{From: from.Args[i].To, To: item.From}, newLine+"CROSS JOIN ")
	}
	c.insert(from.To, strings.ReplaceAll(joins, newLine, "\n"+indentAt(c.text, from.From)))
	for _, star := range stars(b) {
		if star.Path != nil {
			continue
		}
		var all []string
		for _, source := range b.Sources {
			all = append(all, qualifier(source)+".*")
		}
		c.replace(star.Span, strings.Join(all, ", "))
	}
}

// columnsFor writes the SELECT of a subquery that takes a source's place, with the columns that the block reads.
func (q *query) columnsFor(source *sql.Source, more ...string) string {
	var columns []string
	for _, column := range q.columnsOf(source) {
		if q.References[column].Name == "" || showsAllOf(source) {
			columns = nil
			break
		}
		if text := q.qualified(column); !slices.Contains(columns, text) {
			columns = append(columns, text)
		}
	}
	if columns == nil {
		columns = []string{qualifier(source) + ".*"}
	}
	return selecting(append(columns, more...))
}
