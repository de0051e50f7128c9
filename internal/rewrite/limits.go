package rewrite

// A top-N or an OFFSET before the joins.

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// limitEarly takes the first rows of the table that ORDER BY goes by, and only then joins and computes.
func limitEarly(q *query, b *sql.Block) {
	limit, offset := b.Clause(sql.Limit), b.Clause(sql.Offset)
	count, isCounted := q.integer(limit.First())
	skipped, isSkipped := q.integer(offset.First())
	if !isCounted || limit.Name != "" || offset != nil && !isSkipped || b.Clause(sql.OrderBy) == nil || !q.isPlain(b) {
		return
	}
	keys, order := q.sortKeys(b.Clause(sql.OrderBy))
	source := q.soleSource(keys[0])
	if source == nil || !q.canLimitFirst(b, source, keys) {
		return
	}
	c := q.begin(q.savedByLimit(b, source))
	if c == nil {
		return
	}
	filters, rows := q.filtersOn(source), strconv.Itoa(count+skipped)
	first := func(cut string) string {
		return q.columnsFor(source) + q.from(source) + newLine + "ORDER BY " + order + newLine + cut
	}
	c.drop(filters...)
	c.wrap(source, first("LIMIT "+rows))
	cuts := []int{count + skipped}
	if offset != nil {
		cuts = append(cuts, skipped)
	}
	if q.mayDropRows(source) {
		kept := "SELECT 1 AS found" + newLine + c.after(sourcesOf(b)) + newLine + "LIMIT " + rows
		c.assumeAsMany(b, "The joins and filters keep the first "+rows+" rows of "+called(source)+".", kept, first("LIMIT "+rows))
	}
	if offset != nil && c.assumeOnePartnerEach(source) {
		cut := q.text[min(limit.From, offset.From):max(limit.To, offset.To)]
		c.edits = c.edits[:len(c.edits)-1] // takes back the wrap above, since the OFFSET can move in as well
		c.wrap(source, first(cut))
		c.remove(offset.Span)
	}
	if !q.isKey(source, keys) {
		c.assumeNoTies(b, "No rows tie by "+q.listed(keys)+" where the limit cuts.", q.from(source), nil, order, cuts...)
	}
	c.offer("every row of "+called(source)+" is joined and computed, to return "+strconv.Itoa(count),
		"Pick the rows of "+called(source)+" first, and join and compute only those.")
}

// canLimitFirst reports whether the first rows of a block, by the keys, come from the first rows of source.
func (q *query) canLimitFirst(b *sql.Block, source *sql.Source, keys []*sql.Node) bool {
	hasOwnLimit := source.Block != nil && isLimited(source.Block)
	if source.Owner != b || source.Alias == "" || !isRelation(source) || hasOwnLimit {
		return false
	}
	isOfAnother := func(key *sql.Node) bool {
		return !q.readsOnly(key, source) || !q.repeatable(key) || has(key, sql.Query)
	}
	if q.refuses("the order is not one table's", source.Nullable || slices.ContainsFunc(keys, isOfAnother)) {
		return false
	}
	combinesRows := b.Grouped || b.Node.Child(sql.Distinct) != nil || nodesOf(b, sql.Over) != nil
	if q.refuses("rows are combined before the limit", combinesRows) {
		return false
	}
	makesRows := func(call *sql.Node) bool { return call.Function() == sql.SetReturning }
	return !slices.ContainsFunc(nodesOf(b, sql.Call), makesRows)
}

// savedByLimit is all but the reading and the sorting. Where the joins drop rows, the first rows would not do.
func (q *query) savedByLimit(b *sql.Block, source *sql.Source) saving {
	const nearlyAll, forTheFirstRows = 0.99, 0.15
	rows := q.rowsOf(source)
	isSpared := func(op *plan.Operator) bool {
		return op.Kind != plan.Sort && op.Variant != plan.KeepsTop && op.Kind != plan.Limit
	}
	s := saving{remains: 1, operators: such(handling(apartFromScans(q.work[b]), rows), isSpared)}
	for _, sub := range b.Subqueries {
		if sub.Outer != nil && within(sub.Node, outputsOf(b.Node)) {
			s.operators = append(s.operators, q.within(sub)...)
		}
	}
	if dear := q.dearParts(b); len(b.Sources) == 1 && dear != nil && q.postgres() {
		s.operators = append(s.operators, q.reading(source)...)
	}
	if q.rowsJoined(b) >= nearlyAll*rows {
		s.remains = forTheFirstRows
	}
	return s
}

// mayDropRows reports whether a row of source that passes its own filters may still be missing from the result.
func (q *query) mayDropRows(source *sql.Source) bool {
	filters := q.filtersOn(source)
	b := source.Owner
	isInnerJoined := func(other *sql.Source) bool { return other != source && !other.Nullable }
	isLaterFilter := func(c condition) bool { return c.dropsRows() && !slices.Contains(filters, c.Node) }
	return slices.ContainsFunc(b.Sources, isInnerJoined) || slices.ContainsFunc(conditionsOf(b), isLaterFilter)
}

// assumeOnePartnerEach makes sure that no join repeats a row of the first table, if each is by a key of the next.
func (c *change) assumeOnePartnerEach(first *sql.Source) bool {
	b, keys := first.Owner, map[*sql.Source][]*sql.Node{}
	reached := []*sql.Source{first}
	for range b.Sources {
		for _, source := range b.Sources {
			if slices.Contains(reached, source) || !isRelation(source) {
				continue
			}
			for _, on := range c.conditionsOn(source) {
				if link := c.equates(on.Node, source); link != nil && slices.Contains(reached, c.soleSource(link.other)) {
					keys[source] = append(keys[source], link.own)
				}
			}
			if keys[source] != nil {
				reached = append(reached, source)
			}
		}
	}
	if len(reached) < len(b.Sources) {
		return false
	}
	for _, source := range reached[1:] {
		c.unique(source, keys[source])
	}
	return true
}
