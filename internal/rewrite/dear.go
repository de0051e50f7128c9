package rewrite

// Dear expressions: computed once for the statement, for each distinct argument, or for each row.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// computing lists the operators that work out some of a block's expressions for their rows.
func (q *query) computing(b *sql.Block, nodes ...*sql.Node) []*plan.Operator {
	operators := apartFromKind(q.at(nodes...), plan.Receive, plan.Local)
	if !q.postgres() || !within(nodes[0], outputsOf(b.Node)) {
		return operators
	}
	// Without VERBOSE no output column is printed, so those are put down to the block's slow projections and scans.
	const slow = 2 // times the usual time for a row
	isSlow := func(op *plan.Operator) bool { return q.dearness(op) >= slow }
	unplaced := apartFrom(ofKind(q.work[b], plan.Project, plan.Filter, plan.Scan), operators)
	return append(operators, such(unplaced, isSlow)...)
}

// callOnce makes a subquery of a call without columns, which PostgreSQL repeats for each row if it is VOLATILE.
func callOnce(q *query, b *sql.Block) {
	const withoutTheCalls = 0.2
	if !q.postgres() || b.Sources == nil {
		return
	}
	for _, call := range nodesOf(b, sql.Call) {
		isConstant := len(q.columnsIn(call.Span)) == 0 && !has(call, sql.Star) && !has(call, sql.Query)
		if call.Function() != sql.UnknownFunction || !isConstant || !within(call, filtersOf(b)) {
			continue
		}
		// A call that the planner has folded into a constant is no longer in the predicate.
		stillCalls := func(op *plan.Operator) bool { return strings.Contains(op.Predicate, call.Name+"(") }
		c := q.begin(saving{operators: such(q.computing(b, call), stillCalls), remains: withoutTheCalls})
		if c == nil {
			continue
		}
		c.replace(call.Span, "(SELECT "+q.in(call)+")")
		c.assume(b, q.brief(call)+" gives the same each time that it is called, and changes nothing.",
			"SELECT count(DISTINCT coalesce(("+q.in(call)+")::text, '')) = 1 FROM generate_series(1, 20)")
		c.offer(q.brief(call)+" is called again for every row", "Call "+q.brief(call)+" once, in a subquery.")
	}
}

// isDear reports whether a function is slow enough to be worth looking up instead.
func isDear(n *sql.Node) bool {
	const dear = "sequence filter transform reduce levenshtein_distance similarity to_tsvector pgp_sym_decrypt " +
		"date_parse parse_datetime format_datetime date_format to_char to_timestamp try md5 sha1 sha256 sha512 power ln log exp sqrt"
	isParser := strings.HasPrefix(n.Name, "regexp_") || strings.HasPrefix(n.Name, "url_") || strings.HasPrefix(n.Name, "json")
	if n.Kind == sql.Comparison || n.Kind == sql.Operation {
		return oneOf(n.Name, "~ ~* !~ !~* ILIKE") || n.Name == "SIMILAR TO"
	}
	return n.Kind == sql.Call && (oneOf(n.Name, dear) || isParser || n.Function() == sql.UnknownFunction)
}

// dearParts lists the largest expressions in a block's outputs and filters that hold something dear, and read one table.
func (q *query) dearParts(b *sql.Block) (parts []*sql.Node) {
	isPart := func(n *sql.Node) bool {
		dear := false
		for inner := range n.Nodes() {
			kind := inner.Function()
			if inner.Kind == sql.Query || inner.Kind == sql.Over || inner.Kind == sql.Star ||
				inner.Kind == sql.Call && kind != sql.Scalar && kind != sql.UnknownFunction {
				return false
			}
			dear = dear || isDear(inner)
		}
		isValue := n.Kind >= sql.Column && n.Kind <= sql.Case && n.Kind != sql.And
		return dear && isValue && q.soleSource(n) != nil && !q.isPerGroup(b, n)
	}
	clauses := append(outputsOf(b.Node), b.Node.Child(sql.Where), b.Node.Child(sql.GroupBy))
	for _, clause := range clauses {
		for n := range clause.NodesWhile(func(n *sql.Node) bool {
			return n.Kind != sql.Query && n.Kind != sql.Lambda && !slices.Contains(parts, n)
		}) {
			if isPart(n) {
				parts = append(parts, n)
			}
		}
	}
	return parts
}

// hasFewValues reports whether a column is likely to repeat its values many times.
func (q *query) hasFewValues(column *sql.Node) bool {
	const mostDistinct = 0.1 // of its rows
	if known := q.declared(column); known != nil && known.Distinct.Known() {
		return known.Distinct.Value < mostDistinct*q.rowsOf(q.References[column].Source)
	}
	const labels = "agent ua referrer referer domain host type code status currency country city tz zone category " +
		"channel source version region postcode zip model name title label path page url tag tags sku"
	return q.likelyFamily(column) == dates || endsWith(column, labels)
}

// hasManyForms reports whether equal values of a column may be written differently, as 1.0 and 1.00 are.
func (q *query) hasManyForms(column *sql.Node) bool {
	kind := q.familyOf(column)
	return kind == decimals && !strings.Contains(q.typeOf(column), "(") || kind == floats || kind == zoned
}

// mayRepeat is a weaker hasFewValues, for an expression so dear that looking for repeats costs little beside it.
func (q *query) mayRepeat(column *sql.Node) bool {
	if known := q.declared(column); known != nil && known.Distinct.Known() {
		return q.hasFewValues(column)
	}
	const documents = "body text payload json doc message comment description notes uuid email attributes properties"
	kind := q.likelyFamily(column)
	return column.Name != "id" && kind != timestamps && kind != zoned && kind != others && !endsWith(column, documents)
}

// computeOnce works dear expressions out once for each distinct value of their columns, and joins the results.
func computeOnce(q *query, b *sql.Block) {
	const forTheLookups = 0.3
	if !q.isPlain(b) || b.Outer != nil {
		return
	}
	for _, source := range b.Sources {
		parts := slices.DeleteFunc(q.dearParts(b), func(n *sql.Node) bool { return !q.canLookUp(b, source, n) })
		columns := q.distinctColumns(parts, is(source))
		// Two dates of a row lie close together. Any other columns have nearly as many combinations as there are rows.
		fewCombinations := len(columns) == 1 || len(columns) == 2 && (q.allDates(columns) || q.exhaustive)
		if !fewCombinations || source.Nullable || !isRelation(source) {
			continue
		}
		if q.refuses("equal values may be written differently", slices.ContainsFunc(columns, q.hasManyForms)) {
			continue
		}
		c := q.begin(saving{operators: q.computing(b, parts...), remains: forTheLookups})
		if c == nil {
			continue
		}
		c.lookUp(source, parts, columns)
	}
}

// canLookUp reports whether n reads only columns of source that have few values, and is safe to compute for all of those.
func (q *query) canLookUp(b *sql.Block, source *sql.Source, n *sql.Node) bool {
	const veryDear = 0.1 // what is left at the usual pace
	repeats := q.hasFewValues
	if q.savedAtUsualPace(q.computing(b, n)).remains < veryDear && !endsWith(q.columnsIn(n.Span)[0], "id key") {
		repeats = q.mayRepeat
	}
	hasMany := func(column *sql.Node) bool {
		return q.References[column].Name == "" || !repeats(column) && !q.exhaustive
	}
	if q.soleSource(n) != source || slices.ContainsFunc(q.distinctColumns([]*sql.Node{n}, is(source)), hasMany) {
		return false
	}
	isGuarded := len(b.Sources) > 1 || within(n, nodesOf(b, sql.When))
	return !q.refuses("a guard keeps it from some rows", q.mayFail(n) && isGuarded)
}

func (c *change) lookUp(source *sql.Source, parts, columns []*sql.Node) {
	b := source.Owner
	values, results := c.summary(c.name("distinct_"+called(source))), c.summary(c.name("computed"))
	var on []string
	for _, column := range columns {
		value := values.key(c.in(column), "each_"+column.Name)
		on = append(on, results.column(value, "for_"+column.Name)+" = "+c.in(column))
	}
	filters := c.filtersWithout(source, parts)
	asValue := func(column *sql.Node) string {
		i := slices.IndexFunc(columns, func(other *sql.Node) bool { return c.same(column, other) })
		if i < 0 || c.References[column].Source == nil {
			return ""
		}
		return values.columns[c.in(columns[i])]
	}
	for _, n := range parts {
		result := results.column(c.print(n, asValue), c.wishFor("from", n))
		// A NULL matches nothing, so its row computes the expression itself.
		if !nullWith(n, anyColumn) || len(columns) > 1 {
			anyIsNull := strings.Join(c.each(columns), " IS NULL OR ") + " IS NULL"
			result = "CASE WHEN " + anyIsNull + " THEN " + c.in(n) + " ELSE " + result + " END"
		}
		c.replaceValue(n, result)
		c.assumeRepeatable(source, n)
	}
	from := newLine + "FROM " + values.named(newLine+"FROM "+c.in(source.Node)+where(c.terms(filters)))
	if c.postgres() { // which would otherwise merge the subquery, and compute after the join
		from += newLine + "OFFSET 0"
	}
	c.joinTo(b, joining("LEFT JOIN", results.named(from), on))
	c.Ordinary = true
	c.offer(c.brief(parts[0])+" is computed for every row, although its arguments repeat",
		"Compute "+c.brief(parts[0])+" once for each distinct "+c.listed(columns)+", and join the results.")
}

// shareExpressions computes once for each row what the statement writes several times. Trino does that by itself.
func shareExpressions(q *query, b *sql.Block) {
	if !q.postgres() || len(b.Sources) != 1 || !q.isPlain(b) || !standsAlone(b.Sources[0]) || showsAllOf(b.Sources[0]) {
		return
	}
	source := b.Sources[0]
	most := q.mostRepeated(b, source)
	if len(most) < 2 {
		return
	}
	mayFail := most[0].Kind == sql.Cast || q.mayFail(most[0])
	seesEveryRow := func(n *sql.Node) bool { return !within(n, nodesOf(b, sql.Case)) && !within(n, filtersOf(b)) }
	hasLaterFilters := len(filtersOf(b)) > len(q.filtersOn(source))
	if q.refuses("a guard keeps it from some rows", mayFail && (!slices.ContainsFunc(most, seesEveryRow) || hasLaterFilters)) {
		return
	}
	const forTheSubquery = 0.15
	c := q.begin(saving{operators: q.computing(b, most...), remains: forTheSubquery + 1/float64(len(most))})
	if c == nil {
		return
	}
	name := c.name(q.wishFor("from", most[0]))
	for _, n := range most {
		c.replaceValue(n, qualifier(source)+"."+name)
	}
	c.assumeRepeatable(source, most[0])
	c.computeFirst(source, q.in(most[0])+" AS "+name, most)
	c.offer(q.brief(most[0])+" is computed "+strconv.Itoa(len(most))+" times for every row",
		"Compute "+q.brief(most[0])+" once, in a subquery that OFFSET 0 keeps the planner from merging.")
}

// mostRepeated lists the uses of the dear expression that a block writes most often.
func (q *query) mostRepeated(b *sql.Block, source *sql.Source) (most []*sql.Node) {
	uses := map[string][]*sql.Node{}
	for n := range b.Nodes() {
		isParsed := n.Kind == sql.Cast && oneOf(strings.ToLower(n.Name), "json jsonb xml")
		isWorthSharing := isDear(n) && n.Function() != sql.SetReturning || isParsed
		if !isWorthSharing || !q.isPerRow(b, source, n) {
			continue
		}
		signature := q.signature(n, b)
		uses[signature] = append(uses[signature], n)
		if len(uses[signature]) > len(most) {
			most = uses[signature]
		}
	}
	return most
}

// isPerRow reports whether n is computed from one row of source, and from nothing else.
func (q *query) isPerRow(b *sql.Block, source *sql.Source, n *sql.Node) bool {
	if !q.readsOnly(n, source) || has(n, sql.Query) || has(n, sql.Over) || q.isPerGroup(b, n) {
		return false
	}
	return !slices.ContainsFunc(q.aggregatesOf(b), func(a *aggregate) bool { return n.Holds(a.Span) })
}

// filtersWithout lists the filters on a source that hold none of the nodes, and so can be tested before those are computed.
func (q *query) filtersWithout(source *sql.Source, nodes []*sql.Node) []*sql.Node {
	return slices.DeleteFunc(q.filtersOn(source), func(filter *sql.Node) bool { return holdsAny(filter, nodes) })
}

// computeFirst gives a source one more column, for the nodes that will read it. The source's other filters come before it.
func (c *change) computeFirst(source *sql.Source, column string, readers []*sql.Node) {
	filters := c.filtersWithout(source, readers)
	query := c.columnsFor(source, column) + newLine + "FROM " + c.in(source.Node) + where(c.terms(filters))
	if c.postgres() { // which would otherwise merge the subquery
		query += newLine + "OFFSET 0"
	}
	c.drop(filters...)
	c.wrap(source, query)
}
