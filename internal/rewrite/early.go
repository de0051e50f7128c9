package rewrite

// Aggregating before a join. A table is replaced by one row for each value of the columns that the rest of the block
// needs, with its share of each aggregate and the number of rows that it stands for. That cures a fan-out, the
// COUNT(DISTINCT)s that undo one, a grouping by wide labels, and a join that only tests for a partner.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// A table must be likely to shrink to this part of its rows.
const mostLeft = 0.4

// early is a table that can be aggregated first.
type early struct {
	*sql.Source
	filters []*sql.Node
	takes   map[*aggregate]*sql.Node // the part of each aggregate that it works out
	keys    []*sql.Node              // every place where the block still needs one of its values
	equal   []*comparison
	order   *comparison // with its own earlier or later rows, which a running total can replace
	shrinks float64
}

func (e *early) countsDistinct() bool {
	for a := range e.takes {
		if a.distinct && !a.isExtreme() {
			return true
		}
	}
	return false
}

// shrinksEnough asks less of a table whose COUNT(DISTINCT) goes away as well.
func (e *early) shrinksEnough() bool {
	return e.shrinks <= mostLeft || e.countsDistinct() && e.shrinks < 1
}

func aggregateEarly(q *query, b *sql.Block) {
	if len(b.Sources) < 2 || !b.Grouped && !isDistinct(b) || !q.isPlain(b) {
		return
	}
	aggregates := q.aggregatesOf(b)
	if q.refuses("an aggregate cannot be worked out in parts", slices.ContainsFunc(aggregates, q.isIndivisible)) ||
		q.refuses("a function may see each row", !isSteady(b) || !b.Grouped && nodesOf(b, sql.Over) != nil) {
		return
	}
	var tables []*early
	for _, source := range b.Sources {
		e := q.early(source, aggregates)
		if e != nil && (e.shrinksEnough() || q.exhaustive) {
			tables = append(tables, e)
		}
	}
	if q.exhaustive && len(tables) > 1 { // the plan could choose any of them
		for _, e := range tables {
			q.summarise(b, []*early{e}, aggregates)
		}
	}
	if tables != nil {
		q.summarise(b, tables, aggregates)
	}
}

// early returns nil if the source cannot be aggregated first.
func (q *query) early(source *sql.Source, aggregates []*aggregate) *early {
	if q.refuses("a table is not the same for every row", !standsAlone(source)) ||
		q.refuses("all of a table's columns are shown", showsAllOf(source)) || source.Alias == "" {
		return nil
	}
	e := &early{Source: source, filters: q.filtersOn(source), takes: map[*aggregate]*sql.Node{}}
	moved, whole := slices.Clone(e.filters), []*sql.Node(nil)
	for _, a := range aggregates {
		whole = append(whole, a.Node)
		if taken := q.partFor(a, source); taken != nil {
			e.takes[a], moved = taken, append(moved, taken)
		}
	}
	groups := q.groupKeys(source.Owner)
	for n := range source.Owner.Nodes() {
		isComputedKey := n.Kind != sql.Column && !source.Nullable && q.among(n, groups) && q.readsOnly(n, source)
		if isComputedKey && !q.mayFail(n) && !within(n, moved) && !within(n, whole) {
			e.keys, moved = append(e.keys, n), append(moved, n)
		}
	}
	for _, column := range q.columnsOf(source) {
		if q.References[column].Name == "" { // a field of a row
			return nil
		}
		if !within(column, moved) {
			e.keys = append(e.keys, column)
		}
	}
	if q.refuses("no rows would still make one", e.keys == nil) {
		return nil
	}
	q.findLinks(e)
	e.shrinks = q.shrinkage(e, groups)
	return e
}

// partFor returns what source can work out of an aggregate: all of it, one factor of its value, or nil.
func (q *query) partFor(a *aggregate, source *sql.Source) *sql.Node {
	switch {
	case a.value == nil && a.filter == nil, has(a.Node, sql.Query):
		return nil
	case a.ignoresCopies() && !a.isExtreme() && !q.countsOwnRows(a, source):
		return nil
	case q.refuses("it may fail on a row that the join drops", q.mayFail(a.Node)):
		return nil
	case q.readsOnly(a.Node, source):
		if q.refuses("a row without a partner adds something", source.Nullable && q.withoutPartner(a) == "") {
			return nil
		}
		return a.Node
	case a.function != "sum" || a.filter != nil || a.value.Kind != sql.Operation || a.value.Name != "*":
		return nil
	}
	for i, factor := range a.value.Args {
		if q.readsOnly(factor, source) && nullWith(factor, anyColumn) && !slices.Contains(q.reads(a.value.Args[1-i]), source) {
			return factor
		}
	}
	return nil
}

// countsOwnRows reports whether a is a COUNT(DISTINCT) of what looks like the table's own key, as order_id is of orders.
func (q *query) countsOwnRows(a *aggregate, source *sql.Source) bool {
	if a.function != "count" || a.value.Kind != sql.Column || !q.readsOnly(a.Node, source) {
		return false
	}
	stem := strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(a.value.Name, "id"), "key"), "_y")
	table := called(source)
	if stored := q.stored(a.value); stored.Source != nil {
		table = called(stored.Source)
	}
	stem, table = stem[strings.LastIndexByte(stem, '_')+1:], table[strings.LastIndexByte(table, '_')+1:]
	return strings.HasPrefix(table, stem) || q.isKey(source, []*sql.Node{a.value})
}

// withoutPartner gives the constant that an aggregate takes from a row for which an outer join has put NULLs, or "" if
// that is not known.
func (q *query) withoutPartner(a *aggregate) string {
	value := a.value
	switch {
	case a.filter != nil && failsWith(a.filter, anyColumn), value != nil && nullWith(value, anyColumn):
		return "NULL"
	case value == nil || a.filter != nil:
		return ""
	case value.Kind == sql.Call && value.Name == "coalesce" && len(value.Args) == 2 && nullWith(value.First(), anyColumn):
		value = value.Args[1]
	case value.Kind == sql.Case && value.First().Kind == sql.When:
		for arm := range value.Children(sql.When) {
			if !failsWith(arm.First(), anyColumn) {
				return ""
			}
		}
		if value = value.Child(sql.Else).First(); value == nil {
			return "NULL"
		}
	}
	if _, constant := q.integer(value); constant && (a.function == "sum" || a.isExtreme()) {
		return q.in(value)
	}
	return ""
}

// findLinks finds the equalities that join a table, and a comparison that makes it a running total.
func (q *query) findLinks(e *early) {
	var all []*comparison
	var sides []*sql.Node
	for _, c := range q.conditionsOn(e.Source) {
		switch link := q.links(c.Node, e.Source); {
		case link == nil || link.operator == "<>":
		case link.operator == "=":
			e.equal, all, sides = append(e.equal, link), append(all, link), append(sides, link.own)
		case e.order == nil && link.own.Kind == sql.Column && !e.Nullable || e.order == nil && c.join != nil:
			e.order, all, sides = link, append(all, link), append(sides, link.own)
		}
	}
	if e.order == nil {
		return
	}
	hasOtherKeys := slices.ContainsFunc(e.keys, func(key *sql.Node) bool { return !slices.Contains(sides, key) })
	if q.refuses("a running total would hide rows that are told apart", hasOtherKeys || e.countsDistinct()) ||
		q.refuses("a running total may have no row for a value", !q.meetsItself(all, e.filters)) {
		e.order = nil
	}
}

// shrinkage guesses what part of a table's rows is left. It has as many keys as the tables that it joins have rows.
func (q *query) shrinkage(e *early, groups []*sql.Node) float64 {
	const valuesOfALabel = 12
	b, rows := e.Owner, q.rowsOf(e.Source)
	if e.order != nil {
		return part(rows, q.rowsJoined(b))
	}
	if q.isKey(e.Source, e.keys) {
		return 1
	}
	left, counted := 1.0, []*sql.Node(nil)
	partners := map[*sql.Source]bool{}
	for _, link := range e.equal {
		counted = append(counted, link.own)
		partners[q.reads(link.other)[0]] = true
	}
	for partner := range partners {
		left *= q.rowsOf(partner)
	}
	for _, key := range e.keys {
		switch {
		case q.among(key, counted) || within(key, counted):
		case q.among(key, groups) || within(key, groups) || !b.Grouped || q.likelyFamily(key) == dates:
			left, counted = left*valuesOfALabel, append(counted, key)
		default:
			return 1
		}
	}
	if left == 0 {
		return 1
	}
	return part(left, min(rows, q.rowsJoined(b)))
}

// earlyChange is the rewrite of one block.
type earlyChange struct {
	*change
	block     *sql.Block
	tables    []*early
	summaries map[*early]*summary
	countedBy []*early // those whose COUNT(DISTINCT) becomes a sum
}

func (q *query) summarise(b *sql.Block, tables []*early, aggregates []*aggregate) {
	worth, fewest := saving{remains: 1}, q.rowsJoined(b)
	var names []string
	for _, e := range tables {
		fewest, names = min(fewest, q.rowsOf(e.Source)), slices.Compact(append(names, called(e.Source)))
	}
	worth.operators = handling(apartFromScans(q.work[b]), fewest)
	for _, e := range tables {
		worth.remains *= e.shrinks
		worth.costs += q.costOf(q.rowsOf(e.Source), worth.operators)
	}
	if ofKind(worth.operators, plan.Join) == nil && !q.exhaustive {
		return
	}
	c := &earlyChange{change: q.begin(worth), block: b, tables: tables, summaries: map[*early]*summary{}}
	if c.change == nil {
		return
	}
	for _, e := range tables {
		c.group(e)
	}
	for _, a := range aggregates {
		if text := c.combined(a); text != "" {
			c.replaceValue(a.Node, text)
		}
	}
	for _, e := range tables {
		var present []string
		if e.order != nil {
			present = []string{c.in(e.order.own) + " IS NOT NULL"}
		}
		c.wrap(e.Source, c.summaries[e].grouped(c.from(e.Source, present...)))
	}
	c.assumeCountedOnce()
	c.Ordinary = !slices.ContainsFunc(tables, func(e *early) bool { return e.order != nil })
	c.offer("the rows of "+wording.List(names)+" are joined one by one, and only then combined",
		"Aggregate "+wording.List(names)+" before the join, so that the joins and the grouping see one row for each key.")
}

// group starts the summary of one table, with its keys.
func (c *earlyChange) group(e *early) {
	s := c.summary(qualifier(e.Source))
	c.summaries[e] = s
	c.drop(e.filters...)
	for _, key := range e.keys {
		if key.Kind != sql.Column {
			c.replaceValue(key, s.key(c.in(key), c.wishFor("by", key)))
		} else if column := c.qualified(key); !slices.Contains(s.keys, column) {
			s.keys, s.outputs = append(s.keys, column), append(s.outputs, column)
		}
	}
	if e.order != nil {
		s.running = c.runningOver(e.equal, e.order)
		c.replace(e.order.Span, c.in(e.order.own)+" = "+c.operand(e.order.other)+" AND "+c.copies(e)+" > 0")
	}
}

func (c *earlyChange) copies(e *early) string {
	return c.summaries[e].total("sum", "count(*)", called(e.Source)+"_rows")
}

// combined writes an aggregate over the summaries, or "" if it can stay as it is.
func (c *earlyChange) combined(a *aggregate) string {
	var owner *early
	for _, e := range c.tables {
		if e.takes[a] != nil && (owner == nil || e.takes[a] == a.Node) {
			owner = e
		}
	}
	for _, e := range c.tables { // the other factor of a product cannot be a sum as well
		c.unchecked = c.unchecked || e != owner && e.takes[a] != nil
	}
	switch {
	case a.ignoresCopies() && owner == nil:
		return ""
	case a.isExtreme():
		return a.function + "(" + c.partial(owner, a, a.function, c.in(a.Node)) + ")"
	case a.distinct:
		c.unique(owner.Source, []*sql.Node{a.value})
		c.countedBy = append(c.countedBy, owner)
		counted := aggregate{function: "count", value: a.value, filter: a.filter}
		return c.asCount("sum(" + c.partial(owner, a, "sum", c.spelled(&counted, "")) + ")")
	case a.function == "sum":
		return c.asSum(c.block, c.block, a, c.sum(owner, a, ""))
	case a.function == "avg":
		return c.asAverage(a, c.sum(owner, a, c.widening(a)), c.count(owner, a))
	}
	return c.asCount(c.count(owner, a))
}

// spelled writes an aggregate from its parts.
func (c *earlyChange) spelled(a *aggregate, times string) string {
	value := "1"
	if a.value != nil {
		value = c.operand(a.value) + times
	}
	return a.function + "(" + when(c.filterOf(a), value) + ")"
}

func (c *earlyChange) filterOf(a *aggregate) []string {
	if a.filter == nil {
		return nil
	}
	return []string{term(a.filter, c.in(a.filter))}
}

// partial gives a table's part of an aggregate, also for the rows that have no partner in it.
func (c *earlyChange) partial(e *early, a *aggregate, function, text string) string {
	name, _, _ := strings.Cut(text, "(")
	column := c.summaries[e].total(function, text, c.wishFor(name, e.takes[a]))
	if absent := c.withoutPartner(a); e.Nullable && e.takes[a] == a.Node && absent != "NULL" && absent != "" {
		return "CASE WHEN " + c.copies(e) + " IS NULL THEN " + absent + " ELSE " + column + " END"
	}
	return column
}

// weighted adds up a value, as often as the other tables' rows used to repeat it.
func (c *earlyChange) weighted(owner *early, conditions []string, factors ...string) string {
	for _, e := range c.tables {
		switch {
		case e == owner:
		case e.Nullable:
			factors = append(factors, "coalesce("+c.copies(e)+", 1)")
		default:
			factors = append(factors, c.copies(e))
		}
	}
	return "sum(" + when(conditions, strings.Join(factors, " * ")) + ")"
}

func (c *earlyChange) sum(owner *early, a *aggregate, times string) string {
	switch {
	case owner == nil:
		return c.weighted(nil, c.filterOf(a), c.operand(a.value))
	case owner.takes[a] == a.Node:
		sum := &aggregate{function: "sum", value: a.value, filter: a.filter}
		return c.weighted(owner, nil, c.partial(owner, a, "sum", c.spelled(sum, times)))
	}
	own := owner.takes[a]
	other := a.value.Args[1-slices.Index(a.value.Args, own)]
	return c.weighted(owner, nil, c.partial(owner, a, "sum", "sum("+c.in(own)+")"), c.operand(other))
}

func (c *earlyChange) count(owner *early, a *aggregate) string {
	conditions := c.filterOf(a)
	switch {
	case owner != nil && a.function == "avg":
		count := &aggregate{function: "count", value: a.value, filter: a.filter}
		return c.weighted(owner, nil, c.partial(owner, a, "sum", c.spelled(count, "")))
	case owner != nil:
		return c.weighted(owner, nil, c.partial(owner, a, "sum", c.in(a.Node)))
	case a.function == "count_if":
		conditions = append(conditions, term(a.value, c.in(a.value)))
	case a.value != nil:
		conditions = append(conditions, c.operand(a.value)+" IS NOT NULL")
	}
	return c.weighted(nil, conditions)
}

// assumeCountedOnce covers the sums that replace a COUNT(DISTINCT). They are right only if no join repeats a summary's
// row within one group.
func (c *earlyChange) assumeCountedOnce() {
	var done []*early
	for _, e := range c.countedBy {
		if slices.Contains(done, e) {
			continue
		}
		done = append(done, e)
		var keys, present []string
		for _, key := range slices.Concat(e.keys, c.groupKeys(c.block)) {
			if text := c.after(key.Span); !hasGroupingSets(c.block) && key.Kind != sql.Literal || slices.Contains(e.keys, key) {
				keys = append(keys, text)
			}
		}
		for _, link := range e.equal {
			present = append(present, c.operand(link.own)+" IS NOT NULL")
		}
		query := repeats(newLine+c.after(sourcesOf(c.block)), slices.Compact(keys))
		if present != nil {
			query += " AND count(" + c.in(e.equal[0].own) + ") > 0"
		}
		c.assumeNone(c.block, "The other joins do not repeat a row of "+called(e.Source)+" within a group.", query)
	}
}
