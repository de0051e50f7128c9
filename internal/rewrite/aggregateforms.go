package rewrite

// Aggregates that have a cheaper form.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// extremeFirstIn gives the aggregate that finds the value which a direction of ORDER BY puts first.
var extremeFirstIn = map[string]string{"desc": "max", "": "min"}

// topOfArray is for the first elements of a sorted array_agg.
func topOfArray(q *query, b *sql.Block, n *sql.Node) *form {
	const mostKept = 10_000 // Trino's limit for max(x, n)
	const withoutSorting = 0.15
	isFirst := (n.Kind == sql.Subscript || isCall(n, "element_at", 2)) && len(n.Args) == 2 && q.in(n.Args[1]) == "1"
	isSlice := q.trino && isCall(n, "slice", 3) && q.in(n.Args[1]) == "1"
	if !isFirst && !isSlice || !isCall(n.First(), "array_agg", 2) || n.First().First().Is(sql.Distinct) || hasGroupingSets(b) {
		return nil
	}
	value, order := n.First().First(), n.First().Child(sql.OrderBy)
	if len(order.Arguments()) != 1 {
		return nil
	}
	key, function := order.First().First(), extremeFirstIn[order.First().Name]
	arguments, count := q.in(value), 1
	isOwnKey := q.same(value, key)
	if !isOwnKey {
		function, arguments = function+"_by", arguments+", "+q.in(key)
	}
	if isSlice {
		count, _ = q.integer(n.Args[2])
		arguments += ", " + strconv.Itoa(count)
	}
	if count < 1 || count > mostKept || !isOwnKey && (!q.trino || isSlice) {
		return nil
	}
	return &form{
		text: function + "(" + arguments + ")", remains: withoutSorting,
		fault: "array_agg collects and sorts every value of a group, to keep " + strconv.Itoa(count),
		why:   "Use " + function + "(" + arguments + "), which holds only the best so far.",
		assume: func(c *change) {
			c.neverNull(b, []*sql.Node{key}, nil)
			if !isOwnKey {
				_, written := q.sortKeys(order)
				assumption := "No rows of a group tie for first place by " + q.brief(key) + "."
				c.assumeNoTies(b, assumption, q.joined(b, nil), q.each(q.keysOf(b)), written, 1)
			}
		},
	}
}

// sizeOfSet is for an array that is made only to count its distinct elements.
func sizeOfSet(q *query, b *sql.Block, n *sql.Node) *form {
	const withoutArray = 0.5
	set := n.First()
	if !q.trino || !isCall(n, "cardinality", 1) || !isCall(set, "array_distinct", 1) || !isCall(set.First(), "array_agg", 1) {
		return nil
	}
	value := set.First().First()
	if value.Is(sql.Distinct) {
		value = value.First()
	}
	return &form{
		text: "nullif(count(DISTINCT " + q.in(value) + "), 0)", remains: withoutArray,
		fault:  "array_agg collects every value of a group, only for them to be counted",
		why:    "Count the distinct values without building an array.",
		assume: func(c *change) { c.neverNull(b, []*sql.Node{value}, nil) },
	}
}

// beforeExists gives, for each test of a count that only asks whether there is a row, what EXISTS needs before it.
var beforeExists = map[string]string{"> 0": "", ">= 1": "", "<> 0": "", "= 0": "NOT ", "< 1": "NOT "}

// anyRow is for a count that is only compared with zero.
func anyRow(q *query, _ *sql.Block, n *sql.Node) *form {
	const untilTheFirstRow = 0.1
	test := compares(n, func(side *sql.Node) bool { return side.Kind == sql.Query })
	if test == nil {
		return nil
	}
	sub := q.Subqueries[test.own]
	compared := test.operator + " " + q.in(test.other)
	prefix, isAny := beforeExists[compared]
	if !isAny || sub.Node.Kind != sql.Select || sub.Sources == nil || hasWith(sub) {
		return nil
	}
	if len(sub.Results) != 1 || !isCall(sub.Results[0].Value, "count", 1) {
		return nil
	}
	rows := sourcesOf(sub)
	skipsNulls, hasLaterClauses := q.aggregate(sub.Results[0].Value).value != nil, sub.Query.To != rows.To
	if q.refuses("a count is not of all the rows", skipsNulls || hasLaterClauses) {
		return nil
	}
	text := prefix + "EXISTS (SELECT 1 " + rows.In(q.text) + ")"
	if sub.Outer == nil { // Greenplum stops its segments only for a LIMIT
		text = "(SELECT count(*) FROM (SELECT 1 AS found " + rows.In(q.text) + " LIMIT 1) first_row) " + compared
	}
	return &form{
		text: text, remains: untilTheFirstRow,
		fault: "all the matching rows of " + called(sub.Sources[0]) + " are counted, only to learn whether there is one",
		why:   "Stop at the first row of " + called(sub.Sources[0]) + " that matches.",
	}
}

// manyPercentiles is for percentiles of one value, each of which sorts or digests the rows again. The engines work equal
// calls out once.
func manyPercentiles(q *query, b *sql.Block, n *sql.Node) *form {
	fraction := q.fractionOf(n)
	if fraction == nil {
		return nil
	}
	without := func(n, fraction *sql.Node) (before, after string) {
		return q.text[n.From:fraction.From], q.text[fraction.To:n.To]
	}
	before, after := without(n, fraction)
	var fractions []string
	for _, a := range q.aggregatesOf(b) {
		if other := q.fractionOf(a.Node); other != nil && !slices.Contains(fractions, q.in(other)) {
			if start, end := without(a.Node, other); start == before && end == after {
				fractions = append(fractions, q.in(other))
			}
		}
	}
	if len(fractions) < 2 {
		return nil
	}
	const forTheArray = 0.1
	place := strconv.Itoa(slices.Index(fractions, q.in(fraction)) + 1)
	return &form{
		text:    "(" + before + "ARRAY[" + strings.Join(fractions, ", ") + "]" + after + ")[" + place + "]",
		remains: forTheArray + 1/float64(len(fractions)),
		fault:   "each of " + strconv.Itoa(len(fractions)) + " percentiles goes through the same values again",
		why:     "Ask for all the percentiles in one call, with an array of fractions.",
	}
}

// fractionOf returns the constant of a percentile, or nil.
func (q *query) fractionOf(n *sql.Node) (fraction *sql.Node) {
	switch {
	case !isAggregate(q, n):
	case q.trino && isCall(n, "approx_percentile", 2):
		fraction = n.Args[1]
	case q.postgres() && n.Kind == sql.Ordered && oneOf(n.First().Name, "percentile_cont percentile_disc"):
		fraction = n.First().First()
	}
	if !fraction.Is(sql.Literal) {
		return nil
	}
	return fraction
}
