package rewrite

// The conditions of a block's WHERE and joins, one by one.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// condition is one of the terms that AND joins.
type condition struct {
	*sql.Node
	join *sql.Node // whose ON it is in; nil for WHERE
}

// dropsRows reports whether every row of the block's result passes the condition. That of a left join drops only
// partners.
func (c condition) dropsRows() bool { return c.join == nil || c.join.Name == "inner" }

func conditionsOf(b *sql.Block) (conditions []condition) {
	for _, join := range slices.Backward(nodesOf(b, sql.Join)) {
		for _, n := range join.Child(sql.On).First().Conjuncts() {
			conditions = append(conditions, condition{n, join})
		}
	}
	for _, n := range b.Node.Child(sql.Where).First().Conjuncts() {
		conditions = append(conditions, condition{Node: n})
	}
	return conditions
}

// conditionsOn lists the conditions that a row of source must pass to be of any use.
func (q *query) conditionsOn(source *sql.Source) (conditions []condition) {
	for _, c := range conditionsOf(source.Owner) {
		applies := c.dropsRows()
		if source.Nullable {
			applies = c.join != nil && c.join == q.joinOf(source)
		}
		if applies && slices.Contains(q.reads(c.Node), source) {
			conditions = append(conditions, c)
		}
	}
	return conditions
}

// filtersOn lists the conditions that can be tested on a source's rows before they are joined.
func (q *query) filtersOn(source *sql.Source) (filters []*sql.Node) {
	for _, c := range q.conditionsOn(source) {
		if q.readsOnly(c.Node, source) && q.repeatable(c.Node) && !has(c.Node, sql.Query) {
			filters = append(filters, c.Node)
		}
	}
	return filters
}

func (q *query) terms(conditions []*sql.Node) (texts []string) {
	for _, n := range conditions {
		texts = append(texts, term(n, q.in(n)))
	}
	return texts
}

// addition is a new condition for the WHERE of a block, or the ON of a join.
type addition struct {
	to   *sql.Node
	text string
}

func (c *change) require(to *sql.Node, text string) { c.added = append(c.added, addition{to, text}) }

// requireOf adds a condition that chooses among a source's rows.
func (c *change) requireOf(source *sql.Source, text string) {
	if source.Nullable {
		c.require(c.joinOf(source), text)
	} else {
		c.require(source.Owner.Node, text)
	}
}

func (c *change) drop(conditions ...*sql.Node) {
	for _, n := range conditions {
		c.dropped[n] = true
	}
}

// editConditions writes each clause once, with all that was dropped from it and added to it.
func (c *change) editConditions() {
	var owners []*sql.Node
	for n := range c.dropped {
		for n.Kind != sql.Where && n.Kind != sql.On {
			n = c.parents[n]
		}
		owners = append(owners, c.parents[n])
	}
	for _, a := range c.added {
		owners = append(owners, a.to)
	}
	done := map[*sql.Node]bool{}
	for _, owner := range owners {
		if !done[owner] {
			done[owner] = true
			c.editClause(owner)
		}
	}
}

func (c *change) editClause(owner *sql.Node) {
	var added []string
	for _, a := range c.added {
		if a.to == owner {
			added = append(added, a.text)
		}
	}
	clause := owner.Child(sql.Where)
	if owner.Kind == sql.Join {
		clause = owner.Child(sql.On)
	}
	old := clause.First()
	indented := func(text string) string {
		return strings.ReplaceAll(text, newLine, "\n"+indentAt(c.text, owner.From))
	}
	const and = newLine + "  AND "
	switch {
	case old == nil:
		c.insert(endOfSources(owner), indented(where(added)))
	case c.isGone(old) && added != nil:
		c.replace(c.withBrackets(old), indented(strings.Join(added, and)))
	case c.isGone(old) && clause.Kind == sql.On:
		c.replace(c.withBrackets(old), "1 = 1")
	case c.isGone(old):
		c.remove(clause.Span)
	default:
		c.removeGone(old)
		if added == nil {
			return
		}
		if old.Kind == sql.Or && c.withBrackets(old) == old.Span {
			c.insert(old.From, "(")
			c.insert(old.To, ")")
		}
		c.insert(clause.To, indented(and+strings.Join(added, and)))
	}
}

// endOfSources is where the WHERE of a SELECT or an UPDATE would start.
func endOfSources(owner *sql.Node) (end int) {
	for _, arg := range owner.Args {
		if arg.Kind == sql.Output || arg.Kind == sql.Assignment || arg.Kind == sql.From {
			end = arg.To
		}
	}
	return end
}

func (c *change) isGone(n *sql.Node) bool {
	stays := func(arg *sql.Node) bool { return !c.isGone(arg) }
	return c.dropped[n] || n.Kind == sql.And && !slices.ContainsFunc(n.Args, stays)
}

func (c *change) removeGone(n *sql.Node) {
	if n.Kind != sql.And {
		return
	}
	c.removeItems(n.Args, c.isGone)
	for _, arg := range n.Args {
		if !c.isGone(arg) {
			c.removeGone(arg)
		}
	}
}
