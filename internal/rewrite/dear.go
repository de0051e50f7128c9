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
	operators := such(q.at(nodes...), func(op *plan.Operator) bool { return op.Kind != plan.Receive && op.Kind != plan.Local })
	if !q.postgres() || !within(nodes[0], outputsOf(b.Node)) {
		return operators
	}
	// Without VERBOSE no output column is printed, so those are put down to the block's slow projections and scans.
	const slow = 2
	return append(operators, such(ofKind(q.work[b], plan.Project, plan.Filter, plan.Scan), func(op *plan.Operator) bool {
		return q.dearness(op) >= slow && !slices.Contains(operators, op)
	})...)
}

// callOnce makes a subquery of a call without columns, which PostgreSQL repeats for each row if it is VOLATILE.
func callOnce(q *query, b *sql.Block) {
	for _, call := range nodesOf(b, sql.Call) {
		isConstant := len(q.columnsIn(call.Span)) == 0 && !has(call, sql.Star) && !has(call, sql.Query)
		if !q.postgres() || b.Sources == nil || call.Function() != sql.UnknownFunction || !isConstant || !within(call, filtersOf(b)) {
			continue
		}
		operators := such(q.computing(b, call), func(op *plan.Operator) bool { return strings.Contains(op.Predicate, call.Name+"(") })
		c := q.begin(saving{operators: operators, remains: 0.2})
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
		"date_parse parse_datetime format_datetime date_format to_char to_timestamp try"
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
	if known := q.declared(column); known != nil && known.Distinct.Known() {
		return known.Distinct.Value < 0.1*q.rowsOf(q.References[column].Source)
	}
	const labels = "agent ua referrer referer domain host type code status currency country city tz zone category " +
		"channel source version region postcode zip model name title label path page url tag tags sku"
	return q.likelyFamily(column) == dates || endsWith(column, labels)
}

// computeOnce works dear expressions out once for each distinct value of their columns, and joins the results.
func computeOnce(q *query, b *sql.Block) {
	if !q.isPlain(b) || b.Outer != nil {
		return
	}
	for _, source := range b.Sources {
		parts := slices.DeleteFunc(q.dearParts(b), func(n *sql.Node) bool {
			hasMany := func(column *sql.Node) bool {
				return q.References[column].Name == "" || !q.hasFewValues(column) && !q.exhaustive
			}
			return q.soleSource(n) != source || slices.ContainsFunc(q.distinctColumns([]*sql.Node{n}, is(source)), hasMany) ||
				q.refuses("a guard keeps it from some rows", q.mayFail(n) && (len(b.Sources) > 1 || within(n, nodesOf(b, sql.When))))
		})
		columns := q.distinctColumns(parts, is(source))
		if len(parts) == 0 || len(columns) > 2 || source.Nullable || !isRelation(source) {
			continue
		}
		hasManyForms := func(column *sql.Node) bool {
			return slices.Contains([]family{decimals, floats, zoned}, q.familyOf(column))
		}
		if q.refuses("equal values may be written differently", slices.ContainsFunc(columns, hasManyForms)) {
			continue
		}
		c := q.begin(saving{operators: q.computing(b, parts...), remains: 0.3})
		if c == nil {
			continue
		}
		c.lookUp(source, parts, columns)
	}
}

func (c *change) lookUp(source *sql.Source, parts, columns []*sql.Node) {
	b := source.Owner
	values, results := c.summary(c.name("distinct_"+called(source))), c.summary(c.name("computed"))
	var on []string
	for _, column := range columns {
		value := values.key(c.in(column), "each_"+column.Name)
		on = append(on, results.column(value, "for_"+column.Name)+" = "+c.in(column))
	}
	filters := slices.DeleteFunc(c.filtersOn(source), func(n *sql.Node) bool {
		return slices.ContainsFunc(parts, func(p *sql.Node) bool { return n.Holds(p.Span) })
	})
	for _, n := range parts {
		computed := c.print(n, func(column *sql.Node) string {
			if i := slices.IndexFunc(columns, func(other *sql.Node) bool { return c.same(column, other) }); i >= 0 && c.References[column].Source != nil {
				return values.columns[c.in(columns[i])]
			}
			return ""
		})
		result := results.column(computed, c.wishFor("from", n))
		// A NULL matches nothing, so its row computes the expression itself.
		if !nullWith(n, anyColumn) || len(columns) > 1 {
			result = "CASE WHEN " + strings.Join(c.each(columns), " IS NULL OR ") + " IS NULL THEN " + c.in(n) + " ELSE " + result + " END"
		}
		c.replaceValue(n, result)
		if !c.repeatable(n) {
			c.agrees(source, c.brief(n)+" gives the same for the same arguments, and changes nothing.", c.operand(n), c.operand(n))
		}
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
	uses := map[string][]*sql.Node{}
	var most []*sql.Node
	for n := range b.Nodes() {
		isParsed := n.Kind == sql.Cast && oneOf(strings.ToLower(n.Name), "json jsonb xml")
		if (isDear(n) && n.Function() != sql.SetReturning || isParsed) && q.readsOnly(n, source) && !has(n, sql.Query) && !q.isPerGroup(b, n) &&
			!slices.ContainsFunc(q.aggregatesOf(b), func(a *aggregate) bool { return n.Holds(a.Span) }) && !has(n, sql.Over) {
			signature := q.signature(n, b)
			if uses[signature] = append(uses[signature], n); len(uses[signature]) > len(most) {
				most = uses[signature]
			}
		}
	}
	isGuarded := func(n *sql.Node) bool { return within(n, nodesOf(b, sql.Case)) || within(n, filtersOf(b)) }
	mayFail := len(most) > 0 && (most[0].Kind == sql.Cast || q.mayFail(most[0]))
	if len(most) < 2 || q.refuses("a guard keeps it from some rows", mayFail && (!slices.ContainsFunc(most, func(n *sql.Node) bool { return !isGuarded(n) }) || len(filtersOf(b)) > len(q.filtersOn(source)))) {
		return
	}
	c := q.begin(saving{operators: q.computing(b, most...), remains: 0.15 + 1/float64(len(most))})
	if c == nil {
		return
	}
	name := c.name(q.wishFor("from", most[0]))
	for _, n := range most {
		c.replaceValue(n, qualifier(source)+"."+name)
	}
	if !q.repeatable(most[0]) {
		c.agrees(source, q.brief(most[0])+" gives the same for the same arguments, and changes nothing.", q.operand(most[0]), q.operand(most[0]))
	}
	c.computeFirst(source, q.in(most[0])+" AS "+name, most)
	c.offer(q.brief(most[0])+" is computed "+strconv.Itoa(len(most))+" times for every row",
		"Compute "+q.brief(most[0])+" once, in a subquery that OFFSET 0 keeps the planner from merging.")
}

// computeFirst gives a source one more column, for the nodes that will read it. The source's other filters come before it.
func (c *change) computeFirst(source *sql.Source, column string, readers []*sql.Node) {
	filters := slices.DeleteFunc(c.filtersOn(source), func(filter *sql.Node) bool {
		return slices.ContainsFunc(readers, func(n *sql.Node) bool { return filter.Holds(n.Span) })
	})
	query := c.columnsFor(source, column) + newLine + "FROM " + c.in(source.Node) + where(c.terms(filters))
	if c.postgres() { // which would otherwise merge the subquery
		query += newLine + "OFFSET 0"
	}
	c.drop(filters...)
	c.wrap(source, query)
}
