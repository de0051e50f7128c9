package rewrite

// Reading and writing the statement's expressions.

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/sqltext"
)

// in gives a node as the user wrote it.
func (q *query) in(n *sql.Node) string { return n.In(q.text) }

func (q *query) each(nodes []*sql.Node) (texts []string) {
	for _, n := range nodes {
		texts = append(texts, q.operand(n))
	}
	return texts
}

// operand gives a node in a form that can stand beside any operator.
func (q *query) operand(n *sql.Node) string { return enclosed(n, q.in(n)) }

func enclosed(n *sql.Node, text string) string {
	switch n.Kind {
	case sql.Comparison, sql.Operation, sql.And, sql.Or, sql.Not, sql.Query, sql.Phrase:
		return "(" + text + ")"
	}
	return text
}

// term gives a condition in a form that can stand beside AND.
func term(n *sql.Node, text string) string {
	if n.Kind == sql.Or || n.Kind == sql.Query {
		return "(" + text + ")"
	}
	return text
}

// print writes a node with some parts replaced. The replacement is "" for the others.
func (q *query) print(n *sql.Node, replacement func(*sql.Node) string) string {
	if text := replacement(n); text != "" {
		return text
	}
	return n.Print(q.text, func(arg *sql.Node) string { return q.print(arg, replacement) })
}

// brief gives a node for a sentence.
func (q *query) brief(n *sql.Node) string {
	const longest = 60
	text := []rune(strings.Join(strings.Fields(q.in(n)), " "))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}

// called gives the name by which the user knows a source.
func called(source *sql.Source) string {
	if source.Node.Kind == sql.Table {
		return source.Node.Name
	}
	return source.Alias
}

func quote(name string) string { return sqltext.Quote(name) }

// qualifier gives a source's alias as SQL.
func qualifier(source *sql.Source) string { return sqltext.Quote(source.Alias) }

func (q *query) columnsIn(span sql.Span) []*sql.Node {
	first := sort.Search(len(q.columns), func(i int) bool { return q.columns[i].From >= span.From })
	last := sort.Search(len(q.columns), func(i int) bool { return q.columns[i].From >= span.To })
	return q.columns[first:last]
}

// columnsOf lists the places where the statement names a column of source.
func (q *query) columnsOf(source *sql.Source) (columns []*sql.Node) {
	for _, column := range q.columnsIn(spanOf(source.Owner)) {
		if q.References[column].Source == source {
			columns = append(columns, column)
		}
	}
	return columns
}

// reads lists the sources outside n whose columns it names. A name whose table is not known counts as nil.
func (q *query) reads(n *sql.Node) (sources []*sql.Source) {
	for _, column := range q.columnsIn(n.Span) {
		found := q.References[column]
		isParameter := found == sql.Reference{}
		isOwn := found.Source != nil && n.Holds(found.Source.Node.Span)
		if !isParameter && !isOwn && !slices.Contains(sources, found.Source) {
			sources = append(sources, found.Source)
		}
	}
	return sources
}

// isConstant reports whether n depends on no source.
func (q *query) isConstant(n *sql.Node) bool { return q.reads(n) == nil }

// readsOnly reports whether n depends on source, and on no other.
func (q *query) readsOnly(n *sql.Node, source *sql.Source) bool {
	sources := q.reads(n)
	return len(sources) == 1 && sources[0] == source
}

// soleSource returns the one source that n depends on, or nil.
func (q *query) soleSource(n *sql.Node) *sql.Source {
	if sources := q.reads(n); len(sources) == 1 {
		return sources[0]
	}
	return nil
}

// repeatable reports whether n gives the same however often it is computed.
func (q *query) repeatable(n *sql.Node) bool {
	for inner := range n.OwnNodes() {
		if inner.Kind == sql.Query && !q.Subqueries[inner].Deterministic {
			return false
		}
		if inner.Kind == sql.Call && (inner.Function() == sql.UnknownFunction || inner.Function() == sql.Volatile) {
			return false
		}
	}
	return true
}

// signature is the same for expressions that differ only in layout, and in what a block calls its sources.
func (q *query) signature(n *sql.Node, b *sql.Block) string {
	return q.shape(n, func(column *sql.Node) string {
		found := q.References[column]
		switch {
		case found.Source == nil || found.Name == "":
			return q.in(column)
		case found.Source.Owner == b:
			return strconv.Itoa(slices.Index(b.Sources, found.Source)) + "." + found.Name
		}
		return "@" + strconv.Itoa(found.Source.Node.From) + "." + found.Name
	})
}

// shape joins a node's tokens, with its columns as name gives them and without the aliases of its tables.
func (q *query) shape(n *sql.Node, name func(column *sql.Node) string) string {
	var words []string
	next := q.tokenAt(n.From)
	copyUpTo := func(offset int) {
		for _, t := range q.statement.Tokens[next:q.tokenAt(offset)] {
			word := t.In(q.text)
			if t.Kind == sql.Word {
				word = strings.ToLower(word)
			}
			words = append(words, word)
		}
	}
	for inner := range n.Nodes() {
		if inner.Kind == sql.Column || inner.Kind == sql.Alias && inner.Args == nil {
			copyUpTo(inner.From)
			next = q.tokenAt(inner.To)
		}
		if inner.Kind == sql.Column {
			words = append(words, name(inner))
		}
	}
	copyUpTo(n.To)
	return strings.Join(words, " ")
}

// same reports whether two expressions of one block are the same.
func (q *query) same(a, b *sql.Node) bool {
	if a.Kind != b.Kind || a.Name != b.Name || len(a.Args) != len(b.Args) {
		return false
	}
	return q.signature(a, nil) == q.signature(b, nil)
}

func (q *query) among(n *sql.Node, nodes []*sql.Node) bool {
	return slices.ContainsFunc(nodes, func(other *sql.Node) bool { return q.same(n, other) })
}

// meaning gives the expression that a key of GROUP BY or ORDER BY stands for, which it may name by alias or by place.
func (q *query) meaning(key *sql.Node) *sql.Node {
	if named := q.References[key]; named.Source == nil && named.Result != nil && named.Result.Value != nil {
		return named.Result.Value
	}
	return key
}

// within reports whether n stands in one of the nodes.
func within(n *sql.Node, nodes []*sql.Node) bool {
	return slices.ContainsFunc(nodes, func(outer *sql.Node) bool { return outer.Holds(n.Span) })
}

// holdsAny reports whether one of the nodes stands in n.
func holdsAny(n *sql.Node, nodes []*sql.Node) bool {
	return slices.ContainsFunc(nodes, func(inner *sql.Node) bool { return n.Holds(inner.Span) })
}

func isComparison(n *sql.Node, operator string) bool {
	return n.Kind == sql.Comparison && n.Name == operator
}

// has reports whether n holds a node of the kind, outside its subqueries.
func has(n *sql.Node, kind sql.Kind) bool {
	for inner := range n.OwnNodes() {
		if inner.Kind == kind {
			return true
		}
	}
	return false
}

// nullWith reports whether n is sure to be NULL when the columns that pass the test are.
func nullWith(n *sql.Node, isNull func(column *sql.Node) bool) bool {
	passesNull := n.Kind == sql.Cast ||
		n.Kind == sql.Operation && oneOf(n.Name, "+ - * /") ||
		n.Kind == sql.Comparison && oneOf(n.Name, "= <> < <= > >=") ||
		n.Kind == sql.Call && oneOf(n.Name, "date date_add date_diff date_trunc dateadd datediff lower upper abs strpos")
	if passesNull {
		return slices.ContainsFunc(n.Args, func(arg *sql.Node) bool { return nullWith(arg, isNull) })
	}
	return n.Kind == sql.Column && isNull(n)
}

// failsWith reports whether a condition cannot be true when the columns that pass the test are NULL.
func failsWith(n *sql.Node, isNull func(column *sql.Node) bool) bool {
	isNullToo := func(arg *sql.Node) bool { return nullWith(arg, isNull) }
	switch {
	case n.Kind == sql.And:
		return slices.ContainsFunc(n.Args, func(arg *sql.Node) bool { return failsWith(arg, isNull) })
	case n.Kind == sql.Comparison && oneOf(n.Name, "BETWEEN LIKE ILIKE"), n.Kind == sql.Call && n.Name == "regexp_like":
		return slices.ContainsFunc(n.Args, isNullToo)
	case n.Kind == sql.Comparison && (n.Name == "IN" || n.Name == "IS NOT NULL"):
		return isNullToo(n.First())
	}
	return isNullToo(n)
}

func anyColumn(*sql.Node) bool { return true }

// rejectNull reports whether one of the conditions fails when the column is NULL.
func (q *query) rejectNull(conditions []*sql.Node, column *sql.Node) bool {
	isIt := func(n *sql.Node) bool { return q.same(n, column) }
	return slices.ContainsFunc(conditions, func(n *sql.Node) bool { return failsWith(n, isIt) })
}

// mayFail reports whether n could raise an error on a row that a join or a filter used to keep from it.
func (q *query) mayFail(n *sql.Node) bool {
	for inner := range n.Nodes() {
		switch {
		case inner.Kind == sql.Operation && oneOf(inner.Name, "/ %"):
			if divisor := inner.Args[1]; divisor.Kind != sql.Literal && divisor.Name != "nullif" {
				return true
			}
		case inner.Kind == sql.Cast && familyOf(inner.Name) != texts:
			if q.familyOf(inner.First()) == texts || inner.First().Kind == sql.Call || inner.First().Name == "->>" {
				return true
			}
		}
	}
	return false
}

// distinctColumns lists the columns in the nodes that pass the test, each once.
func (q *query) distinctColumns(nodes []*sql.Node, wanted func(*sql.Source) bool) (columns []*sql.Node) {
	for _, n := range nodes {
		for _, column := range q.columnsIn(n.Span) {
			if source := q.References[column].Source; source != nil && wanted(source) && !q.among(column, columns) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

func is(source *sql.Source) func(*sql.Source) bool {
	return func(other *sql.Source) bool { return other == source }
}

// translated writes an expression of one block for another that has the same FROM. Every column gets its table, so that
// the same expression always has the same text.
func (q *query) translated(n *sql.Node, from, to *sql.Block) string {
	return q.print(n, func(column *sql.Node) string {
		found := q.References[column]
		if column.Kind != sql.Column || found.Source == nil || found.Source.Owner != from {
			return ""
		}
		counterpart := to.Sources[slices.Index(from.Sources, found.Source)]
		names := append(slices.Clip(column.Path), column.Name)
		if len(names) > 1 && names[0] == found.Source.Alias {
			names = names[1:]
		}
		parts := []string{qualifier(counterpart)}
		for _, name := range names {
			parts = append(parts, sqltext.Quote(name))
		}
		return strings.Join(parts, ".")
	})
}

// qualified writes a column with its table.
func (q *query) qualified(column *sql.Node) string {
	found := q.References[column]
	return qualifier(found.Source) + "." + sqltext.Quote(found.Name)
}

// wishFor suggests a name for a new column that holds n.
func (q *query) wishFor(prefix string, n *sql.Node) string {
	if n != nil && len(q.columnsIn(n.Span)) > 0 {
		return prefix + "_" + q.columnsIn(n.Span)[0].Name
	}
	return prefix + "_rows"
}

// integer gives the value of a literal that is a whole number.
func (q *query) integer(n *sql.Node) (value int, ok bool) {
	if !n.Is(sql.Literal) {
		return 0, false
	}
	value, err := strconv.Atoi(q.in(n))
	return value, err == nil
}

func (q *query) isNull(n *sql.Node) bool { return strings.EqualFold(q.in(n), "null") }

// quoted gives the text of a literal that has quotes, whatever type it is given.
func (q *query) quoted(n *sql.Node) (text string, ok bool) {
	if !n.Is(sql.Literal) || !strings.HasSuffix(q.in(n), "'") {
		return "", false
	}
	return sql.Unquote(q.in(n)), true
}

// mirrored gives each comparison as it reads from right to left.
var mirrored = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// comparison is a condition with two sides, turned so that the one of interest is on the left.
type comparison struct {
	*sql.Node
	own, other *sql.Node
	operator   string
}

// compares returns nil unless n compares something that passes the test with something that does not.
func compares(n *sql.Node, isOwn func(*sql.Node) bool) *comparison {
	if n.Kind != sql.Comparison || mirrored[n.Name] == "" {
		return nil
	}
	switch left, right := isOwn(n.Args[0]), isOwn(n.Args[1]); {
	case left && !right:
		return &comparison{n, n.Args[0], n.Args[1], n.Name}
	case right && !left:
		return &comparison{n, n.Args[1], n.Args[0], mirrored[n.Name]}
	}
	return nil
}

// links returns nil unless n compares something of source alone with something of other sources.
func (q *query) links(n *sql.Node, source *sql.Source) *comparison {
	c := compares(n, func(side *sql.Node) bool { return slices.Contains(q.reads(side), source) })
	if c == nil || !q.readsOnly(c.own, source) || q.reads(c.other) == nil || slices.Contains(q.reads(c.other), nil) {
		return nil
	}
	return c
}

// equates is links for an equality.
func (q *query) equates(n *sql.Node, source *sql.Source) *comparison {
	if n.Name != "=" {
		return nil
	}
	return q.links(n, source)
}

// differ writes a test that is true if two values differ, where NULL equals NULL. Redshift's manual has no IS DISTINCT
// FROM.
func (q *query) differ(a, b string) string {
	if q.redshift {
		return "coalesce(" + a + " <> " + b + ", " + a + " IS NOT NULL OR " + b + " IS NOT NULL)"
	}
	return a + " IS DISTINCT FROM " + b
}
