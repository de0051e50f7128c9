package rewrite

// Lists and arrays that are searched from their start for every row.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// longLists turns a long IN list into a join. Before version 14, PostgreSQL compares each row with each of its values.
func longLists(q *query, b *sql.Block) {
	const long = 40 // values
	if !q.postgres() {
		return
	}
	for _, c := range conditionsOf(b) {
		isList := isComparison(c.Node, "IN") || isComparison(c.Node, "NOT IN")
		if !isList || len(c.Args) <= long && !q.exhaustive {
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
	// A string has a quote and NULL has an n. Either takes its type from the list, unless it is written with one.
	isUntyped := func(n *sql.Node) bool { return n.Name == "" && strings.ContainsAny(q.in(n), "'nN") }
	if !slices.ContainsFunc(list.Args[1:], isUntyped) {
		return "", true
	}
	switch q.familyOf(list.First()) {
	case texts:
		return "::text[]", true
	case dates:
		return "::date[]", true
	}
	// The plan prints the list as an array with its type, as in '{a,b}'::text[].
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

// arraySearch is a condition that looks for a value in an array.
type arraySearch struct {
	value, array *sql.Node
	negated      bool
}

func (q *query) arraySearch(n *sql.Node) *arraySearch {
	switch {
	case q.postgres() && n.Name == "= ANY" && n.Args[1].Kind != sql.Query && n.Args[1].Kind != sql.Literal:
		return &arraySearch{value: n.First(), array: n.Args[1]}
	case !q.trino:
		return nil
	}
	search := &arraySearch{negated: n.Kind == sql.Not}
	if search.negated {
		n = n.First()
	}
	// UNNEST would take a row apart.
	if !isCall(n, "contains", 2) || q.familyOf(n.Args[1]) == unknownFamily || q.familyOf(n.Args[1]) == others {
		return nil
	}
	search.array, search.value = n.Args[0], n.Args[1]
	return search
}

// hasOneRow reports whether a source aggregates all its rows into one.
func hasOneRow(source *sql.Source) bool {
	b := source.Block
	return b != nil && b.Outer == nil && b.Grouped && b.Node.Child(sql.GroupBy) == nil && isSteady(b) && !source.Nullable
}

// arraysAsTables turns the search of an array that is the same for every row into a join.
func arraysAsTables(q *query, b *sql.Block) {
	for _, n := range b.Node.Child(sql.Where).First().Conjuncts() {
		search := q.arraySearch(n)
		if search == nil || !q.isPlain(b) || !isSteady(b) {
			continue
		}
		from := ""
		if q.reads(search.array) != nil {
			source := q.soleSource(search.array)
			if source == nil || q.refuses("the array differs from row to row", !hasOneRow(source)) {
				continue
			}
			from = " FROM " + q.in(source.Node)
		}
		c := q.begin(q.savedAtUsualPace(q.computing(b, n)))
		if c == nil {
			continue
		}
		elements, operator := "SELECT unnest("+q.in(search.array)+")"+from, " IN "
		if q.trino {
			list := "(SELECT " + q.operand(search.array) + " AS list" + from + ") listed"
			elements = "SELECT element FROM " + list + " CROSS JOIN UNNEST(list) elements(element)"
			if search.negated {
				operator = " NOT IN "
				c.assumeNone(b, q.brief(search.array)+" is neither NULL nor empty.",
					"SELECT 1 AS found FROM "+list+" WHERE coalesce(cardinality(list), 0) = 0")
			}
		}
		c.replace(n.Span, q.operand(search.value)+operator+"("+elements+")")
		c.offer("the array "+q.brief(search.array)+" is searched from its start for every row",
			"Make the array a table, in which each row's value is looked up once.")
	}
}
