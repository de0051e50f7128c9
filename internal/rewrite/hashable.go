package rewrite

// Giving a join a key to hash on, where it has none: NOT IN, OR, ranges, and equality that takes NULL for a value.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// savedByKey is nearly all of a join that compares every row with every other, and of the rereading that goes with it.
func (q *query) savedByKey(nodes ...*sql.Node) saving {
	operators := apartFromScans(q.at(nodes...))
	if !loops(operators) && !repeated(operators) {
		return saving{operators: operators, remains: 1}
	}
	for _, op := range operators {
		for _, input := range op.Inputs {
			isPartOfLoop := input.Kind == plan.Buffer || input.Kind == plan.Join && op.Kind == plan.Filter
			if isPartOfLoop && !slices.Contains(operators, input) {
				operators = append(operators, input)
			}
		}
	}
	return saving{operators: operators, remains: afterJoining}
}

func notInAsNotExists(q *query, b *sql.Block) {
	if b.Node.Kind != sql.Select || b.Node.Child(sql.From) == nil || q.trino && !q.exhaustive {
		return
	}
	for _, n := range filtersOf(b) {
		if !isComparison(n, "NOT IN") || !n.Args[1].Is(sql.Query) {
			continue
		}
		sub, values := q.Subqueries[n.Args[1]], n.Args[:1]
		if n.First().Kind == sql.Row {
			values = n.First().Args
		}
		if sub.Outer != nil || q.refuses("the list or the value may change", !sub.Deterministic || !q.repeatable(n.First())) {
			continue
		}
		worth := q.savedByKey(n)
		const withoutCopying = 0.5 // of the list to every segment
		worth.remains = min(worth.remains, withoutCopying)
		c := q.begin(worth)
		if c == nil {
			continue
		}
		alias := c.name("listed")
		var names, matches []string
		for _, value := range values {
			names = append(names, c.name(q.wishFor("listed", value)))
			matches = append(matches, alias+"."+names[len(names)-1]+" = "+q.operand(value))
		}
		heading := " " + alias + " (" + strings.Join(names, ", ") + ")"
		brackets := q.ownBrackets(sub.Query)
		c.replace(sql.Span{From: n.From, To: brackets.From}, "NOT EXISTS (SELECT 1 FROM ")
		c.insert(n.To, heading+newLine+"    WHERE "+strings.Join(matches, " AND ")+")")
		c.neverNull(b, values, n)
		if sub.Open != nil || slices.ContainsFunc(sub.Results, func(result *sql.Result) bool { return !result.NotNull }) {
			c.assumeNone(b, "The subquery of NOT IN returns no NULL.",
				"SELECT 1 AS found FROM "+brackets.In(q.text)+heading+" WHERE "+strings.Join(names, " IS NULL OR ")+" IS NULL")
		}
		c.offer("NOT IN has to allow for NULLs, so every row meets the whole list",
			"Use NOT EXISTS, which is an ordinary hash join.")
	}
}

// splitOrs runs a join once for each alternative of an OR, and leaves out the pairs that an earlier one has found.
func splitOrs(q *query, b *sql.Block) {
	const mostAlternatives = 4
	if !q.isPlain(b) {
		return
	}
	for _, or := range conditionsOf(b) {
		if or.Kind != sql.Or || len(or.Args) > mostAlternatives || slices.ContainsFunc(or.Args, q.hasNoKey) {
			continue
		}
		if q.refuses("a table may change between readings", !canBeReread(b)) ||
			q.refuses("a star would show other columns", stars(b) != nil || slices.ContainsFunc(b.Sources, showsAllOf)) {
			continue
		}
		worth := q.savedByKey(or.Node)
		for _, source := range b.Sources {
			worth.costs += q.share(q.reading(source)) * float64(len(or.Args)-1)
		}
		if c := q.begin(worth); c != nil {
			c.splitOr(b, or)
		}
	}
}

func (q *query) hasNoKey(alternative *sql.Node) bool {
	return !slices.ContainsFunc(alternative.Conjuncts(), func(n *sql.Node) bool {
		if !isComparison(n, "=") {
			return false
		}
		left, right := q.soleSource(n.Args[0]), q.soleSource(n.Args[1])
		return left != nil && right != nil && left != right && nullWith(n.Args[0], anyColumn) && nullWith(n.Args[1], anyColumn)
	})
}

func (c *change) splitOr(b *sql.Block, or condition) {
	rows, span := c.summary(c.name("matched")), sourcesOf(b)
	for _, source := range b.Sources {
		for _, column := range c.columnsOf(source) {
			if c.References[column].Name == "" {
				return
			}
			if !span.Holds(column.Span) {
				c.replaceValue(column, rows.column(c.qualified(column), source.Alias+"_"+column.Name))
			}
		}
	}
	if rows.outputs == nil {
		rows.column("1", "pair")
	}
	branch := func(condition string, more ...string) string {
		own := c.aside()
		own.replace(or.Span, condition)
		for _, text := range more {
			own.require(b.Node, text)
		}
		return selecting(rows.outputs) + newLine + own.after(sql.Span{From: span.From, To: span.To})
	}
	var branches, earlier, absent []string
	for _, alternative := range or.Args {
		text := strings.Join(append([]string{term(alternative, c.in(alternative))}, earlier...), " AND ")
		earlier = append(earlier, "NOT coalesce("+c.in(alternative)+", false)")
		if or.dropsRows() {
			branches = append(branches, branch(text))
			continue
		}
		// The rows of an outer join that have no partner get a branch of their own.
		on := c.aside()
		on.replace(or.Span, c.in(alternative))
		partner := or.join.Args[1]
		branches = append(branches, branch(text, c.in(alternative)))
		matches := on.after(or.join.Child(sql.On).First().Span)
		absent = append(absent, "NOT EXISTS (SELECT 1 FROM "+c.in(partner)+" WHERE "+matches+")")
		c.unchecked = c.unchecked || c.refuses("an alternative holds without a partner", !c.needsPartner(b, alternative, partner))
	}
	if absent != nil {
		branches = append(branches, branch("1 = 0", absent...))
	}
	c.replace(span, "FROM "+bracketed(strings.Join(branches, newLine+"UNION ALL"+newLine))+" "+rows.alias)
	c.offer("the OR leaves the join no key to hash on, so every row meets every other",
		"Join once for each of the "+strconv.Itoa(len(or.Args))+" alternatives, each by its own key, "+
			"and put the results together with UNION ALL. No pair comes twice.")
}

// needsPartner reports whether a condition fails where an outer join has put NULLs for a table. Its names must say
// which tables they are of, since it is copied to where fewer are in scope.
func (q *query) needsPartner(b *sql.Block, condition, table *sql.Node) bool {
	isOfTable := func(column *sql.Node) bool { return q.References[column].Source.Node == table }
	return failsWith(condition, isOfTable) && b.Outer == nil
}

// keyNullSafeJoins adds an equality that the null-safe one implies.
func keyNullSafeJoins(q *query, b *sql.Block) {
	var all []condition
	var nodes []*sql.Node
	for _, c := range conditionsOf(b) {
		left, right := q.nullSafeSides(c.Node)
		if left != nil && q.soleSource(left) != nil && q.soleSource(right) != nil && q.repeatable(c.Node) {
			all, nodes = append(all, c), append(nodes, c.Node)
		}
	}
	if all == nil || b.Node.Kind != sql.Select {
		return
	}
	worth := q.savedByKey(nodes...)
	// The join may already hash on another key, and then reject many pairs for each that it keeps.
	const manyRejected, withFinerKey = 5, 0.3
	for _, op := range worth.operators {
		if op.Joins != nil && op.Joins.Rejected.Value > manyRejected*op.Output().Value {
			worth.remains = min(worth.remains, withFinerKey)
		}
	}
	c := q.begin(worth)
	if c == nil {
		return
	}
	key := func(value *sql.Node) string { return "coalesce(CAST(" + q.in(value) + " AS varchar), '')" }
	for _, test := range all {
		left, right := q.nullSafeSides(test.Node)
		c.insert(q.withBrackets(test.Node).From, key(left)+" = "+key(right)+newLine+"  AND ")
		if test.Kind == sql.Or && q.withBrackets(test.Node) == test.Span {
			c.replace(test.Span, "("+q.in(test.Node)+")")
		}
		// 1.0 equals 1.00, but their texts differ.
		if kind := q.familyOf(left); kind != q.familyOf(right) || kind != integers && kind != texts && kind != dates {
			types := "ARRAY[" + q.typeIn(b, left) + ", " + q.typeIn(b, right) + "]"
			c.assumeOfTypes(b, q.brief(left)+" and "+q.brief(right)+" are both integers, both text or both dates.",
				types+" <@ '{smallint,integer,bigint}' OR "+types+" <@ '{text,character varying}' OR "+types+" <@ '{date}'")
		}
	}
	c.offer("an equality that matches NULLs cannot be hashed, so every row meets every other",
		"Add a plain equality that the null-safe one implies, which the join can hash on.")
}

// nullSafeSides reads IS NOT DISTINCT FROM, and the same spelled out with OR.
func (q *query) nullSafeSides(n *sql.Node) (left, right *sql.Node) {
	if isComparison(n, "IS NOT DISTINCT FROM") {
		return n.Args[0], n.Args[1]
	}
	if n.Kind != sql.Or || len(n.Args) != 2 {
		return nil, nil
	}
	for i, equal := range n.Args {
		var nulls []*sql.Node
		for _, test := range n.Args[1-i].Conjuncts() {
			if isComparison(test, "IS NULL") {
				nulls = append(nulls, test.First())
			}
		}
		if isComparison(equal, "=") && q.among(equal.Args[0], nulls) && q.among(equal.Args[1], nulls) {
			return equal.Args[0], equal.Args[1]
		}
	}
	return nil, nil
}
