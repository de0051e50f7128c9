package rewrite

// Preconditions that depend on the data. Each is proved if the catalog or the SQL allows, and otherwise becomes an
// assumption with a query that returns true if it holds.

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// assume adds an assumption whose check is written in the scope of block b.
func (c *change) assume(b *sql.Block, text, check string) {
	c.unchecked = c.unchecked || b.Outer != nil
	ctes := c.with(b.Inputs(), func(cte *sql.Block) bool { return b.Within(cte.Parent) })
	c.assumes = append(c.assumes, plan.Assumption{Text: text, Check: strings.ReplaceAll(ctes+check, newLine, "\n")})
}

// assumeNone assumes that a query returns no rows.
func (c *change) assumeNone(b *sql.Block, text, query string) {
	c.assume(b, text, "SELECT count(*) = 0 FROM "+bracketed(query)+" exceptions")
}

// assumeAsMany assumes that two queries return as many rows. That makes them equal if one's rows are among the other's.
func (c *change) assumeAsMany(b *sql.Block, text, first, second string) {
	count := func(query string) string { return "(SELECT count(*) FROM " + bracketed(query) + " counted)" }
	c.assume(b, text, "SELECT "+count(first)+" = "+count(second))
}

// with writes a WITH for those of the CTEs that the blocks are or depend on which are wanted.
func (q *query) with(blocks []*sql.Block, wanted func(cte *sql.Block) bool) string {
	var ctes []*sql.Node
	keyword, seen := "WITH ", map[*sql.Block]bool{}
	for blocks = slices.Clone(blocks); len(blocks) > 0; blocks = blocks[1:] {
		b := blocks[0]
		if b == nil || seen[b] {
			continue
		}
		seen[b], blocks = true, append(blocks, b.Inputs()...)
		if b.CTE != nil && wanted(b) {
			ctes = append(ctes, b.CTE)
			if b.Recursive {
				keyword = "WITH RECURSIVE "
			}
		}
	}
	if ctes == nil {
		return ""
	}
	sort.SliceStable(ctes, func(i, j int) bool { return ctes[i].To < ctes[j].To })
	return keyword + strings.Join(q.each(ctes), ","+newLine) + newLine
}

// unique makes sure that no two of a source's rows agree in the values, apart from rows where one is NULL.
func (c *change) unique(source *sql.Source, values []*sql.Node) {
	if c.isKey(source, values) {
		return
	}
	var present []string
	for _, value := range c.each(values) {
		present = append(present, value+" IS NOT NULL")
	}
	c.assumeNone(source.Owner, "No two rows of "+called(source)+" have the same "+c.listed(values)+".",
		repeats(c.from(source, present...), c.each(values)))
}

// repeats writes a query for the values that several rows have.
func repeats(from string, values []string) string {
	return "SELECT 1 AS found" + from + clause("GROUP BY", values, ", ") + newLine + "HAVING count(*) > 1"
}

func (q *query) isKey(source *sql.Source, values []*sql.Node) bool {
	isMissing := func(name string) bool {
		isNamed := func(n *sql.Node) bool { return n.Kind == sql.Column && q.References[n].Name == name }
		return !slices.ContainsFunc(values, isNamed)
	}
	return slices.ContainsFunc(source.UniqueKeys(), func(key []string) bool { return !slices.ContainsFunc(key, isMissing) })
}

// neverNull makes sure that a block's joined and filtered rows have none of the values NULL. One of the block's
// conditions may be left out of that.
func (c *change) neverNull(b *sql.Block, values []*sql.Node, without *sql.Node) {
	values = slices.DeleteFunc(slices.Clone(values), c.isNeverNull)
	if len(values) == 0 {
		return
	}
	missing := "(" + strings.Join(c.each(values), " IS NULL OR ") + " IS NULL)"
	verb := " is never NULL."
	if len(values) > 1 {
		verb = " are never NULL."
	}
	c.assumeNone(b, c.listed(values)+verb, "SELECT 1 AS found"+c.joined(b, without, missing))
}

func (q *query) isNeverNull(value *sql.Node) bool {
	column := q.References[value]
	switch {
	case value.Kind != sql.Column || column.Source == nil || column.Source.Nullable:
		return false
	case column.Result != nil:
		return column.Result.NotNull
	}
	return slices.Contains(column.Source.NotNull, column.Name)
}

// joined writes a block's FROM and WHERE, with one condition less and some more.
func (q *query) joined(b *sql.Block, without *sql.Node, more ...string) string {
	conditions := b.Node.Child(sql.Where).First().Conjuncts()
	conditions = slices.DeleteFunc(conditions, func(n *sql.Node) bool { return n == without })
	return newLine + q.in(b.Node.Child(sql.From)) + where(append(q.terms(conditions), more...))
}

// agrees assumes that a new expression gives the same as an old one, for each row of the table that they read.
func (c *change) agrees(source *sql.Source, text, old, replacement string) {
	c.assumeNone(source.Owner, text, "SELECT 1 AS found FROM "+c.in(source.Node)+where([]string{c.differ(old, replacement)}))
}

// assumeRepeatable makes sure that n may be computed less often than it is written, although a function in it is not known.
func (c *change) assumeRepeatable(source *sql.Source, n *sql.Node) {
	if !c.repeatable(n) {
		c.agrees(source, c.brief(n)+" gives the same for the same arguments, and changes nothing.", c.operand(n), c.operand(n))
	}
}

// after gives a node as it is after the edits so far.
func (c *change) after(span sql.Span) string {
	trial := *c
	trial.edits = slices.Clone(c.edits)
	trial.editConditions()
	edits := []edit{{Span: sql.Span{To: span.From}}, {Span: sql.Span{From: span.To, To: len(c.text)}}}
	for _, e := range trial.edits {
		if span.Holds(e.Span) {
			edits = append(edits, e)
		}
	}
	text, _, _ := edited(c.text, nil, edits)
	return text
}

// sourcesOf is the span of a block's FROM and WHERE.
func sourcesOf(b *sql.Block) sql.Span {
	span := b.Node.Child(sql.From).Span
	if filter := b.Node.Child(sql.Where); filter != nil {
		span.To = filter.To
	}
	return span
}

func (q *query) listed(values []*sql.Node) string {
	var names []string
	for _, value := range values {
		names = append(names, q.brief(value))
	}
	return wording.List(names)
}

// assumeNoTies assumes that no rows which tie in an order stand on both sides of a cut after so many rows.
func (c *change) assumeNoTies(b *sql.Block, text, from string, partition []string, order string, cuts ...int) {
	outputs, keys := []string{"rank()" + over(partition, order) + " AS tied_at"}, []string{"tied_at"}
	for i, key := range partition {
		name := "tied_in_" + strconv.Itoa(i+1)
		outputs, keys = append(outputs, key+" AS "+name), append(keys, name)
	}
	var straddles []string
	for _, cut := range cuts {
		rows := strconv.Itoa(cut)
		straddles = append(straddles, "tied_at <= "+rows+" AND tied_at + count(*) - 1 > "+rows)
	}
	ranked := bracketed(selecting(outputs)+from) + " ranked"
	c.assumeNone(b, text, "SELECT 1 AS found FROM "+ranked+clause("GROUP BY", keys, ", ")+clause("HAVING", straddles, " OR "))
}
