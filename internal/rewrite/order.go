package rewrite

// Dropping an order that nothing keeps.

import (
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// dropOrder takes ORDER BY out of a subquery whose readers group or sort its rows anew.
func dropOrder(q *query, b *sql.Block) {
	order := b.Clause(sql.OrderBy)
	if order == nil || q.readers[b] == nil || b.Query.Child(sql.OrderBy) != order {
		return
	}
	if q.refuses("the order picks rows", picksRows(b)) {
		return
	}
	for _, reader := range q.readers[b] {
		if q.refuses("a reader may count on the order", q.mindsOrder(reader.Owner)) {
			return
		}
	}
	c := q.begin(saving{operators: ofKind(q.at(order), plan.Sort, plan.Receive)})
	if c == nil {
		return
	}
	c.remove(order.Span)
	c.offer(b.Name+" is sorted, but nothing keeps that order", "Leave out the ORDER BY of "+b.Name+".")
}

// mindsOrder reports whether the order in which a block is given its rows may show in its result.
func (q *query) mindsOrder(b *sql.Block) bool {
	passesItOn := !b.Grouped && b.Clause(sql.OrderBy) == nil
	picksByIt := picksRows(b) && (!b.Grouped || nodesOf(b, sql.Over) != nil)
	return passesItOn || picksByIt || !allSimple(q.aggregatesOf(b)) || !isSteady(b)
}
