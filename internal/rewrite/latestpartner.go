package rewrite

// Joining only the row that is in force, where the statement joins all earlier rows and then keeps the latest.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
)

// opposite gives the comparison that holds where another does not.
var opposite = map[string]string{"<=": ">", "<": ">=", ">=": "<", ">": "<="}

// latestPartnerOnly is for a join to all earlier rows, of which a window then keeps the last. Each row of that table is
// given the start of the next, so that only the one in force joins.
func latestPartnerOnly(q *query, b *sql.Block) {
	first := q.firstOnly(b)
	if first == nil || len(first.order) != 1 {
		return
	}
	value := q.meaning(first.order[0].First())
	source := q.soleSource(value)
	if source == nil || value.Kind != sql.Column || source.Owner != b || !isRelation(source) || showsAllOf(source) {
		return
	}
	// The order must put first the row that is nearest to the bound: the highest below it, or the lowest above it.
	isBound := func(link *comparison) bool {
		isUpper, keepsHighest := link.operator[0] == '<', first.order[0].Name == "desc"
		return q.same(link.own, value) && link.operator != "<>" && isUpper == keepsHighest
	}
	var equal []*sql.Node
	var bound *comparison
	filters := q.filtersOn(source)
	for _, c := range conditionsOf(b) {
		link := q.links(c.Node, source)
		applies := slices.Contains(q.conditionsOn(source), c)
		switch {
		case !slices.Contains(q.reads(c.Node), source) || slices.Contains(filters, c.Node):
		case applies && link != nil && link.operator == "=":
			equal = append(equal, link.own)
		case applies && link != nil && bound == nil && isBound(link):
			bound = link
		case q.refuses("another condition may rule out the latest row", true):
			return
		}
	}
	readsIt := func(key *sql.Node) bool { return slices.Contains(q.reads(key), source) }
	if bound == nil || q.refuses("each partner has a partition of its own", slices.ContainsFunc(first.partition, readsIt)) {
		return
	}
	const forTheTests = 0.25 // the join still looks at each pair
	work := handling(apartFromScans(q.work[b]), q.rowsJoined(b))
	c := q.begin(saving{operators: work, remains: part(q.rowsOf(q.reads(bound.other)[0]), q.rowsJoined(b)) + forTheTests})
	if c == nil {
		return
	}
	direction, beyond := "", opposite[bound.operator]
	if bound.operator[0] == '>' {
		direction = " DESC"
	}
	name := c.name("next_" + value.Name)
	next := qualifier(source) + "." + name
	c.drop(filters...)
	lead := "lead(" + q.in(value) + ")" + over(q.each(equal), q.in(value)+direction)
	c.wrap(source, q.columnsFor(source, lead+" AS "+name)+q.from(source, q.in(value)+" IS NOT NULL"))
	c.insert(bound.To, " AND ("+next+" IS NULL OR "+next+" "+beyond+" "+q.operand(bound.other)+")")
	c.unique(source, append(equal, value))
	c.leaves = forTheTests
	c.offer("each row is joined to every earlier row of "+called(source)+", and all but one are then dropped",
		"Give each row of "+called(source)+" the time until which it holds, so that only one joins.")
}
