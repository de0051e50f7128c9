package rewrite

// Long IN lists.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// longLists turns a long IN list into a join. Before version 14, PostgreSQL compares each row with each of its values.
func longLists(q *query, b *sql.Block) {
	const long = 40
	for _, c := range conditionsOf(b) {
		if !q.postgres() || c.Kind != sql.Comparison || c.Name != "IN" && c.Name != "NOT IN" || len(c.Args) <= long && !q.exhaustive {
			continue
		}
		values, operators := c.Args[1:], q.at(c.First())
		cast, known := q.listType(c.Node, operators)
		if slices.ContainsFunc(values, func(n *sql.Node) bool { return n.Kind != sql.Literal }) ||
			q.refuses("the type of a list's strings is not known", !known) {
			continue
		}
		change := q.begin(saving{operators: operators, remains: float64(long) / float64(len(values))})
		if change == nil {
			continue
		}
		change.insert(values[0].From, "SELECT unnest(ARRAY[")
		change.insert(values[len(values)-1].To, "]"+cast+")")
		change.offer("each row is compared with all "+strconv.Itoa(len(values))+" values of the list for "+q.brief(c.First()),
			"Make the list a table, in which each row's value is looked up once.")
	}
}

// listType gives the cast that an array needs for its strings to mean what they do in the list.
func (q *query) listType(list *sql.Node, operators []*plan.Operator) (cast string, known bool) {
	if !slices.ContainsFunc(list.Args[1:], func(n *sql.Node) bool { return n.Name == "" && strings.ContainsAny(q.in(n), "'nN") }) {
		return "", true
	}
	switch q.familyOf(list.First()) {
	case texts:
		return "::text[]", true
	case dates:
		return "::date[]", true
	}
	first, _ := q.quoted(list.Args[1])
	for _, op := range operators {
		for _, start := range []string{"'{" + first + ",", `'{"` + first + `",`} {
			_, rest, _ := strings.Cut(op.Predicate, start)
			_, rest, _ = strings.Cut(rest, "}'::")
			if name, _, _ := strings.Cut(rest, "[]"); oneOf(name, "text bpchar uuid date integer bigint numeric") {
				return "::" + name + "[]", true
			}
		}
	}
	return "", false
}
