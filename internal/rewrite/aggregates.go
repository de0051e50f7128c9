package rewrite

// Reading a block's aggregates, and writing them over other rows.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// aggregate is a call of one, with its FILTER.
type aggregate struct {
	*sql.Node
	function string
	value    *sql.Node // nil for count(*)
	filter   *sql.Node
	distinct bool
	simple   bool // it takes one value, in any order, and skips NULLs
}

const simpleAggregates = "count count_if sum avg min max bool_and bool_or every approx_distinct " +
	"stddev stddev_pop stddev_samp variance var_pop var_samp"

// isAggregate reports whether n is the whole of an aggregate that is no window function.
func isAggregate(q *query, n *sql.Node) bool {
	parent := q.parents[n]
	isPart := parent.First() == n && (parent.Is(sql.Over) || parent.Is(sql.Filtered) || parent.Is(sql.Ordered))
	return !isPart && (n.Kind == sql.Filtered || n.Kind == sql.Ordered || n.Kind == sql.Call && n.Function().Aggregates())
}

func (q *query) aggregate(n *sql.Node) *aggregate {
	a, call := &aggregate{Node: n}, n
	if n.Kind == sql.Filtered {
		call, a.filter = n.First(), n.Child(sql.Where).First()
	}
	a.function, a.value = call.Name, call.First()
	if a.value.Is(sql.Distinct) {
		a.value, a.distinct = a.value.First(), true
	}
	a.simple = call.Kind == sql.Call && oneOf(a.function, simpleAggregates) && len(call.Args) == 1 && !a.value.Is(sql.Row)
	if _, constant := q.integer(a.value); a.function == "count" && !a.distinct && (constant || a.value.Is(sql.Star)) {
		a.value = nil
	}
	return a
}

func (q *query) aggregatesOf(b *sql.Block) (found []*aggregate) {
	for n := range b.Nodes() {
		if isAggregate(q, n) {
			found = append(found, q.aggregate(n))
		}
	}
	return found
}

func allSimple(aggregates []*aggregate) bool {
	return !slices.ContainsFunc(aggregates, func(a *aggregate) bool { return !a.simple })
}

// counts reports whether the aggregate gives 0 for no rows, where the others give NULL.
func (a *aggregate) counts() bool { return oneOf(a.function, "count count_if approx_distinct") }

// isExtreme reports whether the aggregate of its own partial results is the whole result.
func (a *aggregate) isExtreme() bool { return oneOf(a.function, "min max bool_and bool_or every") }

// ignoresCopies reports whether it makes no difference how often a row comes.
func (a *aggregate) ignoresCopies() bool {
	return a.distinct || a.isExtreme() || a.function == "approx_distinct"
}

// only writes a simple aggregate over the rows that pass some conditions. CASE, unlike FILTER, is on every engine.
func (a *aggregate) only(write func(*sql.Node) string, conditions []string) string {
	if conditions == nil {
		return write(a.Node)
	}
	if a.filter != nil {
		conditions = append(slices.Clip(conditions), term(a.filter, write(a.filter)))
	}
	value, prefix := "1", ""
	if a.value != nil {
		value = write(a.value)
	}
	if a.distinct {
		prefix = "DISTINCT "
	}
	return a.function + "(" + prefix + when(conditions, value) + ")"
}

// when writes a value that is NULL unless the conditions hold.
func when(conditions []string, value string) string {
	if conditions == nil {
		return value
	}
	return "CASE WHEN " + strings.Join(conditions, " AND ") + " THEN " + value + " END"
}

// asCount gives a sum of counts the value and the type that count has.
func (q *query) asCount(sum string) string {
	if q.postgres() {
		return "CAST(coalesce(" + sum + ", 0) AS bigint)"
	}
	return "coalesce(" + sum + ", 0)"
}

// asSum gives a sum of sums the type of the sum that it replaces. In PostgreSQL the sum of integers is a bigint, but
// that of bigints is numeric. The number is the same, until it is divided or gives a new table its column.
func (c *change) asSum(scope, b *sql.Block, a *aggregate, sum string) string {
	switch known := c.typeOf(a.value); {
	case !c.postgres():
	case oneOf(known, "smallint integer int int2 int4"):
		return "CAST(" + sum + " AS bigint)"
	case known == "" && c.mindsIntegers():
		c.assumeOfTypes(scope, c.brief(a.value)+" is not an integer or a smallint, whose sum would become numeric.",
			c.typeIn(b, a.value)+" NOT IN ('integer', 'smallint')")
	case known == "":
		c.caveat = "A sum of integers is now numeric, with the same value."
	}
	return sum
}

// isIndivisible reports whether an aggregate cannot be had from results for parts of its rows.
func (q *query) isIndivisible(a *aggregate) bool {
	if a.simple && a.function == "avg" && !a.distinct { // each engine has its own type and rounding for it
		kind := q.familyOf(a.value)
		return q.redshift || q.trino && kind != integers && kind != decimals && q.typeOf(a.value) != "double"
	}
	return !a.simple || !a.ignoresCopies() && !oneOf(a.function, "sum count count_if")
}

// widening is what must follow a value for its sum to be as precise as its average. PostgreSQL adds up a real as a real,
// but averages it in double precision, which is also the type of its product with an integer.
func (q *query) widening(a *aggregate) string {
	if known := q.familyOf(a.value); q.postgres() && (known == unknownFamily || known == floats) {
		return " * 1"
	}
	return ""
}

// asAverage divides a sum by a count, with the type that avg has.
func (q *query) asAverage(a *aggregate, sum, count string) string {
	switch {
	case q.postgres():
		return "(" + sum + " / " + count + ")"
	case q.familyOf(a.value) == decimals:
		return "CAST(" + sum + " / " + count + " AS " + q.typeOf(a.value) + ")"
	}
	return "(CAST(" + sum + " AS double) / " + count + ")"
}

// mindsIntegers reports whether the statement makes a table, or has a division that may be of whole numbers.
func (q *query) mindsIntegers() bool {
	for n := range q.statement.Root.Nodes() {
		if n.Kind == sql.Create || n.Kind == sql.Target && q.parents[n].Kind == sql.Select {
			return true
		}
		if n.Kind == sql.Operation && n.Name == "/" && !slices.ContainsFunc(n.Args, q.isFraction) {
			return true
		}
	}
	return false
}

func (q *query) isFraction(n *sql.Node) bool {
	if n.Kind == sql.Operation && oneOf(n.Name, "+ - * /") {
		return slices.ContainsFunc(n.Args, q.isFraction)
	}
	kind := q.familyOf(n)
	return kind == decimals || kind == floats || n.Kind == sql.Literal && strings.Contains(q.in(n), ".")
}
