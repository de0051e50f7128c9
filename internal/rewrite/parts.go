package rewrite

// Joins on a key that is made of columns.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// joinOnParts joins on the columns from which a key is made, in place of the key.
func joinOnParts(q *query, b *sql.Block) {
	const withoutBuilding = 0.3
	for _, c := range conditionsOf(b) {
		if !isComparison(c.Node, "=") || !q.isPlain(b) {
			continue
		}
		left, right := q.madeKey(c.Args[0]), q.madeKey(c.Args[1])
		if left == nil || right == nil || left.source == right.source {
			continue
		}
		if q.refuses("the keys are made in different ways", left.recipe != right.recipe) {
			continue
		}
		change := q.begin(saving{operators: q.at(left.value, right.value), remains: withoutBuilding})
		if change == nil {
			continue
		}
		var parts []string
		for i := range left.parts {
			if equal := change.partOf(left, i) + " = " + change.partOf(right, i); !slices.Contains(parts, equal) {
				parts = append(parts, equal)
			}
		}
		change.assumeSamePairs(b, c.Node, strings.Join(parts, " AND "), left, right)
		change.replace(c.Span, strings.Join(parts, " AND "))
		change.offer("the join's key is built as text for every row",
			"Join on "+q.listed(left.parts)+", from which the key is built.")
	}
}

// madeKey is a hash or a concatenation of columns.
type madeKey struct {
	source *sql.Source
	value  *sql.Node // in the join's condition, or among the source's results
	recipe string    // its expression, with ? for each column
	parts  []*sql.Node
	inside bool           // it is made in the source's subquery, which must then put out the parts too
	names  map[int]string // of those new outputs
}

func (q *query) madeKey(side *sql.Node) *madeKey {
	k := &madeKey{source: q.soleSource(side), value: side, names: map[int]string{}}
	if result := q.References[side].Result; side.Kind == sql.Column && result != nil && result.Value != nil && k.source != nil {
		k.value, k.inside = result.Value, true
		b := result.Block
		isRenamed := b.CTE.Names() != nil || renamesColumns(k.source)
		if b.Grouped || b.Node.Child(sql.Distinct) != nil || isRenamed ||
			q.refuses("a new column would show", slices.ContainsFunc(q.readers[b], showsAllOf)) {
			return nil
		}
	}
	isMade := false
	for n := range k.value.Nodes() {
		isCastToText := n.Kind == sql.Cast && familyOf(n.Name) == texts
		isMade = isMade || isCastToText || oneOf(n.Name, "|| concat concat_ws md5 sha1 sha256 xxhash64")
	}
	if k.source == nil || !isMade || !q.repeatable(k.value) || has(k.value, sql.Query) || has(k.value, sql.Over) {
		return nil
	}
	k.parts, k.recipe = q.columnsIn(k.value.Span), q.shape(k.value, func(*sql.Node) string { return "?" })
	return k
}

// partOf gives one column of a key as the join can name it.
func (c *change) partOf(k *madeKey, i int) string {
	if !k.inside {
		return c.in(k.parts[i])
	}
	if k.names[i] == "" {
		k.names[i] = c.name(called(k.source) + "_" + k.parts[i].Name)
		outputs := outputsOf(k.source.Block.Node)
		c.insert(outputs[len(outputs)-1].To, ", "+c.in(k.parts[i])+" AS "+k.names[i])
	}
	return qualifier(k.source) + "." + k.names[i]
}

// assumeSamePairs checks that the keys and their parts match the same rows: each finds as many as both together.
func (c *change) assumeSamePairs(b *sql.Block, old *sql.Node, parts string, left, right *madeKey) {
	table := func(k *madeKey) string {
		if !k.inside {
			return c.in(k.source.Node)
		}
		return "(" + c.after(k.source.Block.Query.Span) + ") " + qualifier(k.source)
	}
	pairs := func(condition string) string {
		return "SELECT 1 AS found FROM " + table(left) + newLine + "JOIN " + table(right) + " ON " + condition
	}
	c.unchecked = c.unchecked || !isRelation(left.source) || !isRelation(right.source)
	both := pairs(c.in(old) + " AND " + parts)
	c.assumeAsMany(b, "Rows with the same key have the same parts, and none of those is NULL.", pairs(c.in(old)), both)
	c.assumeAsMany(b, "Rows with the same parts have the same key.", pairs(parts), both)
}
