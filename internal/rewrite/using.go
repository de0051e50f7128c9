package rewrite

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// prepared spells out the USING of busy blocks as ON, so that no rewrite needs to know of merged columns.
func (q *query) prepared() *query {
	c := q.aside()
	for _, b := range q.busyBlocks() {
		if b.Merged != nil && q.canSpellOut(b) {
			c.spellOut(b)
		}
	}
	if c.edits == nil {
		return q
	}
	if next := c.apply(); next != nil {
		return next
	}
	return q
}

func (q *query) canSpellOut(b *sql.Block) bool {
	isUnknown := func(m sql.Merged) bool {
		isNameless := func(side sql.Reference) bool { return side.Source == nil || side.Source.Alias == "" }
		return slices.ContainsFunc(m.Sides[:], isNameless) || !oneOf(m.Join.Name, "inner left")
	}
	return !slices.ContainsFunc(b.Merged, isUnknown) && !q.refuses("a star shows a merged column once", stars(b) != nil)
}

func (c *change) spellOut(b *sql.Block) {
	named := func(side sql.Reference) string { return qualifier(side.Source) + "." + quote(side.Name) }
	for _, join := range nodesOf(b, sql.Join) {
		var equalities []string
		for _, m := range b.Merged {
			if m.Join == join {
				equalities = append(equalities, named(m.Sides[1])+" = "+named(m.Sides[0]))
			}
		}
		if equalities != nil {
			c.replace(join.Child(sql.Using).Span, "ON "+strings.Join(equalities, " AND "))
		}
	}
	for _, column := range c.columnsIn(spanOf(b)) {
		found := c.References[column]
		isMerged := func(m sql.Merged) bool { return m.Sides[0].Source == found.Source && m.Sides[0].Name == found.Name }
		if column.Path == nil && slices.ContainsFunc(b.Merged, isMerged) {
			c.insert(column.From, qualifier(found.Source)+".")
		}
	}
}
