package rewrite

// Many statements join in one CTE, and group or take their top rows in the next. The rewrites that need both in one block
// are also tried on a version in which the two are merged.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
)

// acrossBlocks lists the kinds that merging can make possible.
const acrossBlocks = "aggregate-early two-steps limit-early"

// mergedChanges lists the rewrites that a block allows once its only source is merged into it.
func (q *query) mergedChanges(b *sql.Block) (found []*change) {
	if len(b.Sources) != 1 || !b.Grouped && !isDistinct(b) && !isLimited(b) {
		return nil
	}
	source := b.Sources[0]
	if source.Block == nil || !q.canMerge(b, source) || len(source.Block.Sources) < 2 && q.dearParts(source.Block) == nil {
		return nil
	}
	merged := q.merge(b, source)
	if merged == nil {
		return nil
	}
	merged.saved = q.saved
	for _, block := range merged.busyBlocks() {
		merged.search(block, func(kind string) bool { return oneOf(kind, acrossBlocks) })
	}
	isKnown := func(c *change) bool {
		return slices.ContainsFunc(q.found, func(old *change) bool { return old.Why == c.Why && old.Fault == c.Fault })
	}
	return slices.DeleteFunc(merged.found, isKnown)
}

func (q *query) canMerge(b *sql.Block, source *sql.Source) bool {
	inner := source.Block
	if !q.isPlain(b) || stars(b) != nil || b.Subqueries != nil {
		return false
	}
	isRenamed := inner.CTE.Names() != nil || renamesColumns(source)
	if isRenamed || source.Used["*"] || len(q.readers[inner]) != 1 {
		return false
	}
	if !q.isPlain(inner) || inner.Outer != nil || hasWith(inner) || inner.Subqueries != nil || !isSteady(inner) {
		return false
	}
	doesMore := inner.Grouped || picksRows(inner) || isDistinct(inner) || inner.Node.Child(sql.Qualify) != nil
	if q.refuses("a subquery does more than join", doesMore) {
		return false
	}
	isComputed := func(key *sql.Node) bool {
		result := q.References[key].Result
		return result != nil && result.Value != nil && result.Value.Kind != sql.Column
	}
	computesSets := hasGroupingSets(b) && slices.ContainsFunc(q.groupKeys(b), isComputed)
	if q.refuses("Trino's grouping sets take only columns", q.trino && computesSets) {
		return false
	}
	// A table's name may mean a CTE that is defined in between.
	mayBeHidden := func(table *sql.Source) bool { return table.Block == nil && q.isCTE(table.Node.Name) }
	return !slices.ContainsFunc(inner.Sources, mayBeHidden)
}

func (q *query) isCTE(name string) bool {
	return slices.ContainsFunc(q.Blocks, func(b *sql.Block) bool { return b.CTE != nil && b.Name == name })
}

func (q *query) merge(b *sql.Block, source *sql.Source) *query {
	c, inner := q.aside(), source.Block
	for _, column := range q.columnsOf(source) {
		switch result := q.References[column].Result; {
		case result != nil && result.Value != nil && q.reads(result.Value) != nil: // a constant could be taken for a place
			c.replaceValue(column, enclosed(result.Value, q.translated(result.Value, inner, inner)))
		case result != nil && result.Value == nil && result.Of.Source != nil:
			c.replaceValue(column, qualifier(result.Of.Source)+"."+quote(result.Of.Name))
		default:
			return nil
		}
	}
	from := inner.Node.Child(sql.From).Span
	c.edits = append(c.edits, edit{Span: b.Node.Child(sql.From).Span, text: from.In(q.text), moves: from})
	for _, filter := range q.terms(filtersOf(inner)) {
		c.require(b.Node, filter)
	}
	c.editConditions()
	return c.apply()
}
