package rewrite

// Subqueries as joins. A correlated subquery is worked out once for all keys and joined, and subqueries that read the
// same tables share one pass.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// correlated is a subquery with its conditions sorted by what they read.
type correlated struct {
	*sql.Block
	use        *sql.Node // the subquery, or its EXISTS
	aggregates []*aggregate
	local      []*sql.Node
	equal      []*comparison // of its own values with outer ones
	unequal    []*sql.Node   // the other conditions that read outer values
	order      *comparison   // the only one of those, if it is a comparison
}

func (s *correlated) exists() bool { return s.use.Kind == sql.Exists }

func (s *correlated) value() *sql.Node { return s.Results[0].Value }

func subqueriesAsJoins(q *query, b *sql.Block) {
	if b.Subqueries == nil || !q.isPlain(b) {
		return
	}
	found := map[*sql.Block]*correlated{}
	var shareable []*sql.Block
	for _, sub := range b.Subqueries {
		s := q.correlated(sub)
		switch found[sub] = s; {
		case s == nil:
		case s.unequal == nil && (s.Grouped || s.exists()):
			shareable = append(shareable, sub)
		case sub.Outer != nil:
			q.joinOne(b, s)
		}
	}
	keys := func(sub *sql.Block) (signature string) {
		for _, link := range found[sub].equal {
			signature += q.signature(link.own, sub) + "=" + q.signature(link.other, nil) + ","
		}
		return signature
	}
	for _, group := range q.alike(shareable, keys) {
		q.joinShared(b, group, found)
	}
}

// correlated returns nil unless the subquery gives one value, and reads the block around it only in its WHERE.
func (q *query) correlated(sub *sql.Block) *correlated {
	s := &correlated{Block: sub, use: sub.Query, aggregates: q.aggregatesOf(sub)}
	parent := q.parents[sub.Query]
	if parent.Kind == sql.Exists {
		s.use = parent
	}
	if q.isList(sub) || !q.isPlain(sub) || sub.Sources == nil || hasWith(sub) {
		return nil
	}
	if !s.exists() && (len(sub.Results) != 1 || s.value() == nil) {
		return nil
	}
	if q.refuses("a subquery has steps after its rows", !q.hasSimpleEnd(s)) ||
		q.refuses("a subquery may differ from row to row", variesByRun(sub)) ||
		q.refuses("a join at the end would come too late", !q.seesLastJoin(sub.Parent, s.use)) {
		return nil
	}
	isOuter := func(source *sql.Source) bool { return source != nil && !source.Owner.Within(sub) }
	var correlations []*sql.Node
	for _, n := range filtersOf(sub) {
		link := compares(n, func(side *sql.Node) bool { return !slices.ContainsFunc(q.reads(side), isOuter) })
		isLink := link != nil && q.reads(link.own) != nil && !has(n, sql.Query) &&
			!slices.ContainsFunc(q.reads(link.other), func(source *sql.Source) bool { return !isOuter(source) })
		switch {
		case !slices.ContainsFunc(q.reads(n), isOuter):
			s.local = append(s.local, n)
			continue
		case isLink && link.operator == "=":
			s.equal = append(s.equal, link)
		case isLink && s.unequal == nil:
			s.unequal, s.order = []*sql.Node{n}, link
		default:
			s.unequal, s.order = append(s.unequal, n), nil
		}
		correlations = append(correlations, n)
	}
	for _, column := range q.columnsIn(sub.Query.Span) {
		source := q.References[column].Source
		isElsewhere := isOuter(source) && (source.Owner != sub.Parent || !within(column, correlations))
		if q.refuses("an outer value is read elsewhere", isElsewhere) {
			return nil
		}
	}
	return s
}

// isList reports whether all of a subquery's rows are used, by ARRAY, IN, ANY or ALL.
func (q *query) isList(sub *sql.Block) bool {
	parent := q.parents[sub.Query]
	if parent.Kind != sql.Comparison || parent.First() == sub.Query {
		return parent.Kind == sql.Array
	}
	operator := parent.Name
	return strings.HasSuffix(operator, "IN") || strings.HasSuffix(operator, " ANY") || strings.HasSuffix(operator, " ALL")
}

// hasSimpleEnd reports whether a subquery only aggregates its rows, tests for one, or takes the first or only one.
func (q *query) hasSimpleEnd(s *correlated) bool {
	for _, kind := range []sql.Kind{sql.GroupBy, sql.Having, sql.Distinct, sql.Offset, sql.Qualify} {
		if s.Clause(kind) != nil {
			return false
		}
	}
	limit := s.Clause(sql.Limit)
	count, _ := q.integer(limit.First())
	takesFirst := count == 1 && limit.Name == "" && (s.Clause(sql.OrderBy) != nil || s.exists())
	if s.Grouped {
		return !s.exists() && limit == nil && allSimple(s.aggregates) && nodesOf(s.Block, sql.Over) == nil
	}
	return (limit == nil || takesFirst) && nodesOf(s.Block, sql.Over) == nil
}

// seesLastJoin reports whether n is computed after all of a block's joins, from their rows or from plain groups.
func (q *query) seesLastJoin(b *sql.Block, n *sql.Node) bool {
	for _, kind := range []sql.Kind{sql.From, sql.GroupBy, sql.Limit, sql.Offset} {
		if clause := b.Clause(kind); clause != nil && clause.Holds(n.Span) {
			return false
		}
	}
	if has(b.Node.Child(sql.GroupBy), sql.Query) || isDistinct(b) && within(n, b.Clause(sql.OrderBy).Arguments()) {
		return false
	}
	return !q.isPerGroup(b, n) || b.Node.Child(sql.GroupBy) != nil && !hasGroupingSets(b)
}

// isPerGroup reports whether n is computed once for each of a block's groups.
func (q *query) isPerGroup(b *sql.Block, n *sql.Node) bool {
	if !b.Grouped || !within(n, q.afterGrouping(b)) {
		return false
	}
	keys := q.groupKeys(b)
	for ; n != b.Node && n != nil; n = q.parents[n] {
		if q.among(n, keys) || isAggregate(q, n) {
			return false
		}
	}
	return true
}

func (q *query) workOf(s *correlated) []*plan.Operator {
	operators := q.within(s.Block)
	return append(operators, apartFrom(apartFromScans(q.at(s.use)), operators)...)
}

// lookup is a subquery's result for every key, while it is being written.
type lookup struct {
	*summary
	block    *sql.Block // that joins it
	on       []string
	perGroup []string // its columns that the block must now group by, which changes no group
}

func (c *change) lookup(b *sql.Block, s *correlated) *lookup {
	return &lookup{summary: c.summary(c.name(called(s.Sources[0]) + "_by_key")), block: b}
}

func (l *lookup) match(inner, outer string, like *sql.Node) {
	l.on = append(l.on, l.key(inner, l.wishFor("key", like))+" = "+outer)
}

func (l *lookup) matchEqual(s *correlated) {
	for _, link := range s.equal {
		l.match(l.in(link.own), l.operand(link.other), link.own)
	}
}

// used notes that a column stands in for a part of a subquery.
func (l *lookup) used(s *correlated, column string) string {
	if l.isPerGroup(l.block, s.use) && !slices.Contains(l.perGroup, column) {
		l.perGroup = append(l.perGroup, column)
	}
	return column
}

// replaceAggregated replaces a subquery that aggregates or tests its rows. A key without rows has no row in the lookup.
func (l *lookup) replaceAggregated(s *correlated, p *pass) {
	if s.exists() {
		l.replaceValue(s.use, "(coalesce("+l.used(s, l.column(p.rows(s.Block), "matches"))+", 0) > 0)")
		return
	}
	value := l.print(s.value(), func(n *sql.Node) string {
		if !isAggregate(l.query, n) || !slices.ContainsFunc(s.aggregates, func(a *aggregate) bool { return a.Node == n }) {
			return ""
		}
		a, combine := l.aggregate(n), "sum"
		if a.isExtreme() {
			combine = a.function
		}
		column := l.used(s, l.total(combine, a.only(p.writer(s.Block), p.own[s.Block]), l.wishFor(a.function, a.value)))
		switch {
		case a.counts() && l.running != "":
			return l.asCount(column)
		case a.counts():
			return "coalesce(" + column + ", 0)"
		case a.function == "sum" && l.running != "":
			return l.asSum(l.block, s.Block, a, column)
		}
		return column
	})
	l.replaceValue(s.use, enclosed(s.value(), value))
}

func (l *lookup) join(table, fault, why string) {
	if l.block.Sources == nil {
		l.insert(endOfSources(l.block.Node), newLine+"FROM "+table)
	} else {
		l.joinTo(l.block, joining("LEFT JOIN", table, l.on))
	}
	if l.perGroup != nil {
		l.insert(l.block.Node.Child(sql.GroupBy).To, ", "+strings.Join(l.perGroup, ", "))
	}
	l.offer(fault, why)
}

const afterJoining = 0.1 // of the work of a subquery that ran for each row

// joinShared joins subqueries that differ only in their filters and aggregates.
func (q *query) joinShared(b *sql.Block, group []*sql.Block, found map[*sql.Block]*correlated) {
	first, worth := found[group[0]], q.onePass(group)
	var work []*plan.Operator
	for _, sub := range group {
		work = append(work, q.workOf(found[sub])...)
	}
	table := called(first.Sources[0])
	fault, why := table+" is read once for each of several subqueries", "Read "+table+" once for all the subqueries on it."
	if first.equal != nil && (repeated(work) || loops(work)) {
		worth = saving{operators: apartFromScans(work), remains: afterJoining}
		if ofKind(work, plan.Buffer) == nil {
			worth.operators = work
		}
		fault, why = "the subquery on "+table+" runs again for each row", "Aggregate "+table+" once, by key, and join the result."
	} else if len(group) == 1 && !q.exhaustive {
		return
	}
	c := q.begin(worth)
	if c == nil {
		return
	}
	l, p := c.lookup(b, first), q.passOver(group, func(sub *sql.Block) []*sql.Node { return found[sub].local })
	l.matchEqual(first)
	for _, sub := range group {
		l.replaceAggregated(found[sub], p)
	}
	l.join(l.named(p.from()), fault, why)
}

// joinOne joins a subquery that picks a row, or compares its rows with outer values by more than equality.
func (q *query) joinOne(b *sql.Block, s *correlated) {
	// What remains of a subquery that the engine has already made a join, which still pairs each row with many.
	const withoutPairs, forEachDate = 0.35, 0.6
	work := q.workOf(s)
	p := q.passOver([]*sql.Block{s.Block}, func(*sql.Block) []*sql.Node { return s.local })
	worth := saving{operators: work, remains: 1}
	isExtreme := s.exists() && s.order != nil
	isRunning := s.Grouped && q.isRunning(s)
	switch {
	case repeated(work) || loops(work):
		worth.remains = afterJoining
	case isExtreme || isRunning:
		worth = saving{operators: apartFromScans(work), remains: withoutPairs}
	case s.unequal != nil && q.allDates(q.outerColumns(s.unequal, s)):
		worth = saving{operators: apartFromScans(work), remains: forEachDate}
	}
	c := q.begin(worth)
	if c == nil {
		return
	}
	l, table := c.lookup(b, s), called(s.Sources[0])
	fault := "the subquery compares each row with many rows of " + table
	switch {
	case isExtreme:
		l.matchEqual(s)
		l.replaceByExtremes(s)
		l.join(l.named(p.from()), fault,
			"Compare each row only with the highest or lowest value in "+table+", which settles whether any matches.")
	case isRunning:
		l.matchEqual(s)
		l.match(q.in(s.order.own), q.operand(s.order.other), s.order.own)
		l.running = q.runningOver(s.equal, s.order)
		l.replaceAggregated(s, p)
		from := p.from(q.operand(s.order.own) + " IS NOT NULL")
		l.join(l.named(from), fault, "Work out the running total once, with a window function.")
	default:
		from := p.from()
		if s.unequal == nil {
			l.matchEqual(s)
		} else if from = l.matchOuterValues(s, p); from == "" {
			return
		}
		l.join(l.result(s, p, from), "the subquery on "+table+" runs again for each row",
			"Work the subquery out for all keys at once, and join the result.")
	}
}

func (q *query) isRunning(s *correlated) bool {
	if s.order == nil || s.order.operator == "<>" || len(s.Sources) > 1 {
		return false
	}
	addsUp := !slices.ContainsFunc(s.aggregates, func(a *aggregate) bool {
		return !a.isExtreme() && (a.distinct || !oneOf(a.function, "sum count count_if"))
	})
	if q.refuses("an aggregate cannot be carried forward", !addsUp) {
		return false
	}
	return q.meetsItself(append(slices.Clip(s.equal), s.order), s.local)
}

func (q *query) outerColumns(conditions []*sql.Node, s *correlated) []*sql.Node {
	return q.distinctColumns(conditions, func(source *sql.Source) bool { return source.Owner == s.Parent })
}

func (q *query) allDates(columns []*sql.Node) bool {
	return !slices.ContainsFunc(columns, func(column *sql.Node) bool { return q.likelyFamily(column) != dates })
}

// replaceByExtremes replaces an EXISTS with one inequality.
func (l *lookup) replaceByExtremes(s *correlated) {
	functions := map[string][]string{">": {"max"}, ">=": {"max"}, "<": {"min"}, "<=": {"min"}, "<>": {"min", "max"}}
	if s.order.operator == "<>" && l.postgres() && l.familyOf(s.order.own) != integers {
		l.assumeOfTypes(l.block, l.brief(s.order.own)+" has a type that min and max accept.",
			l.typeIn(s.Block, s.order.own)+" NOT IN ('uuid', 'boolean', 'bytea')")
	}
	var tests []string
	for _, function := range functions[s.order.operator] {
		extreme := l.used(s, l.column(function+"("+l.in(s.order.own)+")", l.wishFor(function, s.order.own)))
		tests = append(tests, extreme+" "+s.order.operator+" "+l.operand(s.order.other))
	}
	l.replaceValue(s.use, "coalesce("+strings.Join(tests, " OR ")+", false)")
}

// matchOuterValues keys the lookup by the outer values themselves, each once. It returns the FROM and WHERE that pair
// them with the subquery's rows, or "".
func (l *lookup) matchOuterValues(s *correlated, p *pass) string {
	conditions := slices.Clone(s.unequal)
	for _, link := range s.equal {
		conditions = append(conditions, link.Node)
	}
	columns := l.outerColumns(conditions, s)
	outer := l.References[columns[0]].Source
	values := l.change.summary(l.name(called(outer) + "_keys"))
	for _, column := range columns {
		if l.References[column].Source != outer || !isRelation(outer) ||
			l.refuses("a NULL outer value may have matches", !l.rejectNull(conditions, column)) {
			return ""
		}
		l.match(values.key(l.qualified(column), l.wishFor("outer", column)), l.qualified(column), column)
	}
	var paired []string
	for _, n := range conditions {
		paired = append(paired, term(n, l.print(n, func(column *sql.Node) string {
			if column.Kind != sql.Column || l.References[column].Source != outer {
				return ""
			}
			return values.columns[l.qualified(column)]
		})))
	}
	from := newLine + l.in(s.Node.Child(sql.From)) + "," + newLine + values.named(l.from(outer))
	return from + where(slices.Concat(p.shared, paired))
}

// result replaces the subquery, and writes the lookup as a table.
func (l *lookup) result(s *correlated, p *pass, from string) string {
	if s.Grouped || s.exists() {
		l.replaceAggregated(s, p)
		return l.named(from)
	}
	order, written := l.sortKeys(s.Clause(sql.OrderBy))
	l.replaceValue(s.use, l.used(s, l.column(l.in(s.value()), l.wishFor("found", s.value()))))
	table := called(s.Sources[0])
	if s.Clause(sql.Limit) == nil {
		l.assumeNone(l.block, "No key has two rows in "+table+".", repeats(from, l.keys))
		return bracketed(selecting(l.outputs)+from) + " " + l.alias
	}
	place := l.column("row_number()"+over(l.keys, written), "place")
	if !l.among(s.value(), order) {
		l.assumeNoTies(l.block, "No two rows of "+table+" tie for first place by "+l.listed(order)+".", from, l.keys, written, 1)
	}
	l.on = append(l.on, place+" = 1")
	return bracketed(selecting(l.outputs)+from) + " " + l.alias
}
