package rewrite

// Grouping in two steps. Where each row is dear to aggregate, because it goes into many grouping sets through the
// many CASEs of a pivot or through a slow function, one plain GROUP BY first leaves few rows for that.

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// twoSteps is the rewrite of one block.
type twoSteps struct {
	*summary
	block  *sql.Block
	pivots bool        // the columns of the aggregates' conditions become keys
	late   []*sql.Node // dear keys, which are computed for each group of their columns
}

func groupInTwoSteps(q *query, b *sql.Block) {
	aggregates := q.aggregatesOf(b)
	if !b.Grouped || b.Sources == nil || b.Subqueries != nil || !q.isPlain(b) ||
		q.refuses("an aggregate cannot be worked out in parts", slices.ContainsFunc(aggregates, q.isIndivisible)) ||
		q.refuses("a function may see each row", !isSteady(b)) {
		return
	}
	var conditions, distinct []*sql.Node
	for _, a := range aggregates {
		conditions = append(conditions, conditionsIn(a)...)
		if a.distinct && !q.among(a.value, distinct) {
			distinct = append(distinct, a.value)
		}
	}
	const (
		manyCases, fewColumns = 10, 2
		manySets              = 6    // sound queries often have fewer
		leastRowsInAGroup     = 20   // or the first step leaves too many rows for the second
		afterPivoting         = 0.15 // of the work, once the conditions are tested only for each group
		withoutSorting        = 0.5
		forTheFirstStep       = 0.1
	)
	tested := q.distinctColumns(conditions, func(*sql.Source) bool { return true })
	pivots := (len(conditions) >= manyCases || q.exhaustive) && len(tested) <= fewColumns && tested != nil
	work := handling(apartFromKind(apartFromScans(q.work[b]), plan.Join, plan.Hash), q.rowsJoined(b))
	late := q.dearKeys(b)
	worth, fault := saving{operators: work, remains: 1}, ""
	switch sets := countSets(b.Node.Child(sql.GroupBy)); {
	case q.rowsFrom(b) > q.rowsJoined(b)/leastRowsInAGroup, len(distinct) > 1:
	case late != nil && distinct == nil:
		worth = q.savedAtUsualPace(apartFromKind(q.work[b], plan.Join, plan.Hash))
		worth.remains += forTheFirstStep
		fault = q.brief(late[0]) + " is computed for every row, only to group by it"
	case pivots && (distinct == nil || q.exhaustive):
		worth.remains = afterPivoting
		fault = "every row goes through all " + strconv.Itoa(len(conditions)) + " conditions of the aggregates"
		if q.trino { // which tests the conditions in a projection, below the aggregate
			worth.operators = append(worth.operators, ofKind(q.at(conditions...), plan.Scan, plan.Join)...)
		}
	case sets > 2 && distinct == nil:
		worth.remains, fault = 1/float64(sets), "every row is aggregated again for each of "+strconv.Itoa(sets)+" grouping sets"
	case distinct != nil && q.postgres() && ofKind(work, plan.Sort) != nil:
		worth.remains, fault = withoutSorting, "every row is sorted to find the distinct values of "+q.brief(distinct[0])
	}
	c := q.begin(worth)
	if c == nil {
		return
	}
	t := &twoSteps{summary: c.summary(c.name("grouped")), block: b, pivots: pivots, late: late}
	t.replaceValues(aggregates)
	if q.refuses("no rows would still make one", t.keys == nil) {
		return
	}
	c.Ordinary = !pivots && late == nil && countSets(b.Node.Child(sql.GroupBy)) < manySets
	c.replace(sourcesOf(b), "FROM "+t.named(newLine+sourcesOf(b).In(q.text)))
	c.offer(fault, "Aggregate the rows once with a plain GROUP BY, and work the result out from those few groups.")
}

// dearKeys lists the keys that a slow function makes from columns whose values repeat.
func (q *query) dearKeys(b *sql.Block) (keys []*sql.Node) {
	hasMany := func(column *sql.Node) bool {
		return q.References[column].Source == nil || !q.mayRepeat(column) || q.hasManyForms(column)
	}
	for _, key := range q.keysOf(b) {
		if slices.ContainsFunc(slices.Collect(key.Nodes()), isDear) && !slices.ContainsFunc(q.columnsIn(key.Span), hasMany) {
			keys = append(keys, key)
		}
	}
	return keys
}

// conditionsIn lists what decides which rows an aggregate takes.
func conditionsIn(a *aggregate) (conditions []*sql.Node) {
	switch {
	case a.distinct:
		return nil
	case a.function == "count_if":
		conditions = append(conditions, a.value)
	case isChoice(a.value):
		for arm := range a.value.Children(sql.When) {
			conditions = append(conditions, arm.First())
		}
	}
	if a.filter != nil {
		conditions = append(conditions, a.filter)
	}
	return conditions
}

// isChoice reports whether n is a CASE with a condition in each WHEN.
func isChoice(n *sql.Node) bool { return n.Is(sql.Case) && n.First().Is(sql.When) }

// countSets tells how many ways a GROUP BY, or a part of one, groups.
func countSets(n *sql.Node) int {
	const most = 12 // columns of a CUBE that PostgreSQL allows
	sets := 1
	switch {
	case n.Is(sql.GroupBy):
		for _, arg := range n.Args {
			sets = min(sets*countSets(arg), 1<<most)
		}
	case !n.Is(sql.GroupingSets):
	case n.Name == "cube":
		sets = 1 << min(len(n.Args), most)
	case n.Name == "rollup":
		sets = len(n.Args) + 1
	default:
		sets = len(n.Args)
	}
	return sets
}

func (t *twoSteps) replaceValues(aggregates []*aggregate) {
	b, keys := t.block, t.keysOf(t.block)
	var whole []*sql.Node
	for _, a := range aggregates {
		t.replaceValue(a.Node, t.again(a))
		whole = append(whole, a.Node)
	}
	for n := range b.Nodes() {
		isKey := t.meaning(n) == n && t.among(n, keys)
		if isKey && !within(n, whole) && !sourcesOf(b).Holds(n.Span) {
			if t.among(n, t.late) {
				t.replaceValue(n, t.overKeys(n))
			} else {
				t.replaceValue(n, t.keyFor(n))
			}
			whole = append(whole, n)
		}
	}
}

func (t *twoSteps) keyFor(n *sql.Node) string {
	return t.key(t.translated(n, t.block, t.block), t.wishFor("by", n))
}

// overKeys writes an expression from the summary's keys, which its columns become. A part of a date makes fewer groups
// than the date would.
func (t *twoSteps) overKeys(n *sql.Node) string {
	return t.print(n, func(inner *sql.Node) string {
		isColumn := inner.Kind == sql.Column && t.References[inner].Source != nil
		if !isColumn && !t.isPartOfDate(inner) {
			return ""
		}
		return t.keyFor(inner)
	})
}

func (q *query) isPartOfDate(n *sql.Node) bool {
	const functions = "extract date_part date_trunc date year quarter month week day day_of_week dow hour"
	return n.Kind == sql.Call && oneOf(n.Name, functions) && len(q.columnsIn(n.Span)) == 1 && !has(n, sql.Cast) && !q.mayFail(n)
}

// again writes an aggregate of the first step's results.
func (t *twoSteps) again(a *aggregate) string {
	switch {
	case a.isExtreme():
		return a.function + "(" + t.partial(a, a.function) + ")"
	case a.ignoresCopies():
		return t.overKeys(a.Node)
	case a.function == "sum":
		return t.asSum(t.block, t.block, a, "sum("+t.partial(a, "sum")+")")
	case a.function == "avg":
		return t.asAverage(a, "sum("+t.partial(a, "sum")+")", "sum("+t.partial(a, "count")+")")
	}
	return t.asCount("sum(" + t.partial(a, "count") + ")")
}

// partial writes one group's part of an aggregate, by another function if need be.
func (t *twoSteps) partial(a *aggregate, function string) string {
	pivots, write := t.pivots && !t.mayFail(a.Node), t.in
	if pivots {
		write = t.overKeys
	}
	var conditions []string
	if a.filter != nil {
		conditions = append(conditions, term(a.filter, write(a.filter)))
	}
	value := a.value
	if a.function == "count_if" {
		conditions, value = append(conditions, term(value, write(value))), nil
	}
	of := func(value *sql.Node, conditions []string) string {
		text := "1"
		if value != nil {
			text = t.operand(value)
		}
		if function == "sum" && a.function == "avg" {
			text += t.widening(a)
		}
		return t.column(function+"("+when(conditions, text)+")", t.wishFor(function, value))
	}
	switch {
	case !pivots:
		return of(value, conditions)
	case !isChoice(value):
		return when(conditions, of(value, nil))
	}
	return when(conditions, t.print(value, func(n *sql.Node) string {
		switch {
		case slices.Contains(outcomes(value), n) && t.isNull(n):
			return t.in(n)
		case slices.Contains(outcomes(value), n):
			return of(n, nil)
		case t.parents[t.parents[n]] == value:
			return t.overKeys(n)
		}
		return ""
	}))
}
