package rewrite

// The subqueries that rewrites bring in.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// summary is a new subquery, most often grouped. It gains its columns as the rest of the statement asks for them.
type summary struct {
	*change
	alias   string
	outputs []string
	keys    []string
	columns map[string]string // how the statement refers to each expression
	sets    []string          // of its keys, if it groups in several ways
	running string            // the OVER clause that makes its totals running ones
}

func (c *change) summary(alias string) *summary {
	return &summary{change: c, alias: alias, columns: map[string]string{}}
}

// column adds an expression to the subquery, and returns how to refer to it from outside.
func (s *summary) column(expression, wish string) string {
	if s.columns[expression] == "" {
		name := s.name(wish)
		s.outputs, s.columns[expression] = append(s.outputs, expression+" AS "+name), s.alias+"."+name
	}
	return s.columns[expression]
}

// key is column for an expression that the subquery groups by.
func (s *summary) key(expression, wish string) string {
	if !slices.Contains(s.keys, expression) {
		s.keys = append(s.keys, expression)
	}
	return s.column(expression, wish)
}

// total is column for an aggregate. The function is the one that combines its partial results.
func (s *summary) total(function, aggregate, wish string) string {
	if s.running != "" {
		aggregate = function + "(" + aggregate + ")" + s.running
	}
	return s.column(aggregate, wish)
}

// grouped writes the subquery over a FROM and WHERE.
func (s *summary) grouped(from string) string {
	if s.sets != nil {
		return selecting(s.outputs) + from + newLine + "GROUP BY GROUPING SETS (" + strings.Join(s.sets, ", ") + ")"
	}
	return selecting(s.outputs) + from + clause("GROUP BY", s.keys, ", ")
}

// named writes the subquery as a table.
func (s *summary) named(from string) string { return bracketed(s.grouped(from)) + " " + s.alias }

func joining(keyword, table string, conditions []string) string {
	if conditions == nil {
		return newLine + "CROSS JOIN " + table
	}
	return newLine + keyword + " " + table + " ON " + strings.Join(conditions, " AND ")
}

// runningOver writes the window that adds up, for each row, the rows that a comparison with it lets in.
func (q *query) runningOver(equal []*comparison, order *comparison) string {
	var keys []*sql.Node
	for _, c := range equal {
		keys = append(keys, c.own)
	}
	direction, last := "", "CURRENT ROW"
	if order.operator[0] == '>' {
		direction = " DESC"
	}
	if len(order.operator) == 1 {
		last = "1 PRECEDING"
	}
	return over(q.each(keys), q.in(order.own)+direction+" ROWS BETWEEN UNBOUNDED PRECEDING AND "+last)
}

func over(partition []string, order string) string {
	if partition == nil {
		return " OVER (ORDER BY " + order + ")"
	}
	return " OVER (PARTITION BY " + strings.Join(partition, ", ") + " ORDER BY " + order + ")"
}

// meetsItself reports whether the comparisons are of a table's columns with the same columns of a second reading of it,
// which has the first one's filters. Then each row of the second is also among the first's.
func (q *query) meetsItself(comparisons []*comparison, filters []*sql.Node) bool {
	own, other := q.soleSource(comparisons[0].own), q.soleSource(comparisons[0].other)
	if own == nil || other == nil || own.Block != other.Block || own.Table != other.Table || !isRelation(own) {
		return false
	}
	byName := func(n *sql.Node) string { return q.shape(n, func(column *sql.Node) string { return column.Name }) }
	for _, c := range comparisons {
		if !q.readsOnly(c.own, own) || !q.readsOnly(c.other, other) || byName(c.own) != byName(c.other) {
			return false
		}
	}
	theirs := q.filtersOn(other)
	return !slices.ContainsFunc(filters, func(filter *sql.Node) bool {
		return !slices.ContainsFunc(theirs, func(n *sql.Node) bool { return byName(n) == byName(filter) })
	})
}

// pass is one reading of a FROM that several blocks have, each with a WHERE of its own.
type pass struct {
	*query
	first  *sql.Block // whose names it uses
	shared []string
	own    map[*sql.Block][]string
}

// passOver takes the blocks, and the conditions of each that are to be kept.
func (q *query) passOver(blocks []*sql.Block, conditions func(*sql.Block) []*sql.Node) *pass {
	p := &pass{query: q, first: blocks[0], own: map[*sql.Block][]string{}}
	havers := map[string]map[*sql.Block]bool{}
	for _, b := range blocks {
		for _, n := range conditions(b) {
			signature := q.signature(n, b)
			if havers[signature] == nil {
				havers[signature] = map[*sql.Block]bool{}
			}
			havers[signature][b] = true
		}
	}
	for _, b := range blocks {
		for _, n := range conditions(b) {
			if len(havers[q.signature(n, b)]) < len(blocks) {
				p.own[b] = append(p.own[b], term(n, p.writer(b)(n)))
			} else if b == p.first {
				p.shared = append(p.shared, term(n, q.in(n)))
			}
		}
	}
	var alternatives []string
	for _, b := range blocks {
		if p.own[b] == nil { // it needs every row
			return p
		}
		alternatives = append(alternatives, strings.Join(p.own[b], " AND "))
	}
	p.shared = append(p.shared, "("+strings.Join(alternatives, newLine+"    OR ")+")")
	return p
}

func filtersOf(b *sql.Block) []*sql.Node { return b.Node.Child(sql.Where).First().Conjuncts() }

func (p *pass) writer(b *sql.Block) func(*sql.Node) string {
	return func(n *sql.Node) string { return p.translated(n, b, p.first) }
}

func (p *pass) from(more ...string) string {
	return newLine + p.in(p.first.Node.Child(sql.From)) + where(slices.Concat(p.shared, more))
}

// rows writes the aggregate that counts a block's own rows in a group.
func (p *pass) rows(b *sql.Block) string {
	if p.own[b] == nil {
		return "count(*)"
	}
	return "count(" + when(p.own[b], "1") + ")"
}

// alike sorts blocks into those with the same FROM and the same further signature.
func (q *query) alike(blocks []*sql.Block, further func(*sql.Block) string) (groups [][]*sql.Block) {
	places := map[string]int{}
	for _, b := range blocks {
		signature := q.signature(b.Node.Child(sql.From), b) + "|" + further(b)
		if _, seen := places[signature]; !seen {
			places[signature], groups = len(groups), append(groups, nil)
		}
		groups[places[signature]] = append(groups[places[signature]], b)
	}
	return groups
}

// onePass is what is saved if blocks share their reading. Nothing is, where each has other partitions to read.
func (q *query) onePass(blocks []*sql.Block) saving {
	var s saving
	dearest := 0.0
	for _, b := range blocks {
		work := q.within(b)
		for _, source := range b.Sources {
			if source.Block != nil && len(q.readers[source.Block]) > 1 && q.inlinesCTEs() {
				work = append(work, q.reading(source)...)
			}
		}
		for _, op := range work {
			if !slices.Contains(s.operators, op) {
				s.operators = append(s.operators, op)
			}
		}
		dearest = max(dearest, q.share(q.within(b)))
	}
	const forTheCases = 0.1
	s.remains = max(part(dearest, q.share(s.operators)), 1/float64(len(blocks))) + forTheCases
	return s
}
