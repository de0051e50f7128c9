package bind

// Finding an operator's conditions and computed values among the SQL's terms.

import (
	"slices"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

const (
	alike = 0.5 // the least likeness of two expressions that are taken for one
	// A view has conditions of its own, which may be on the same columns as the statement's.
	alikeBehindView = 0.8
	identical       = 0.99
	noise           = 1e-9

	// What the operator's place in the plan adds to a likeness, or takes from it.
	withinReach = 0.15 // the block reads all of the operator's tables
	comesNext   = 0.1  // it is the first step of its kind that the rows come to
	doneBelow   = 0.15 // an operator below has carried it out
)

// bestTerms returns the terms that are most like an expression of op.
func (b *binder) bestTerms(op *operator, e expression) (best []*term, likest float64) {
	least, highest := alike, 0.0
	if op.view != nil || op.behindView {
		least = alikeBehindView
	}
	for t := range b.candidates(e.printed, e.use) {
		like := likeness(e.printed, t.written)
		score := like
		switch {
		case op.reach.has(t.block) || op.Kind == plan.Join && len(t.block.Outer) > 0:
			score += withinReach
		case len(e.columns) == 0 || len(t.block.Outer) == 0 && like < identical: // a correlated subquery may be merged
			continue
		}
		// A planner puts a column in place of one that is equal to it, and the condition then looks like two of the SQL's.
		if t.carrier != nil && t.carrier != op && op.Kind == plan.Join && b.lineage.Feeds(t.carrier.Operator, op.Operator) {
			score -= doneBelow
		}
		if like < least || score < highest-noise {
			continue
		}
		if score > highest+noise {
			best, highest, likest = nil, score, like
		}
		best = append(best, t)
	}
	return b.nearest(best), likest
}

// nearest drops the terms of blocks that read the blocks of other terms: an operator takes up the first that it can.
func (b *binder) nearest(terms []*term) []*term {
	if len(terms) < 2 || len(terms) > mostEquals*mostEquals {
		return terms
	}
	return filter(terms, func(t *term) bool {
		isLower := func(other *term) bool { return other.block != t.block && other.block.readers.has(t.block) }
		return !slices.ContainsFunc(terms, isLower)
	})
}

// addTerms marks op's conditions and values. They place it too, unless something else has.
func (b *binder) addTerms(op *operator) {
	placed := op.places != nil
	for _, e := range op.expressions {
		if e.use != asCondition && e.use != asValue {
			continue
		}
		terms, like := b.bestTerms(op, e)
		if op.places == nil {
			op.places = placesOf(terms)
		}
		for i := range op.places {
			b.markTerms(op, &op.places[i], terms, like >= identical && e.use == asCondition)
		}
	}
	if !placed && len(op.places) > 1 { // the block that has the most of its terms
		most := 0
		for _, at := range op.places {
			most = max(most, len(at.spans))
		}
		op.places = filter(op.places, func(at place) bool { return len(at.spans) == most })
	}
}

func placesOf(terms []*term) (places []place) {
	for _, t := range terms {
		if len(places) <= mostEquals && !slices.ContainsFunc(places, func(at place) bool { return at.block == t.block }) {
			places = append(places, place{block: t.block})
		}
	}
	return places
}

// markTerms adds to a place those of some equal terms that can go with it.
func (b *binder) markTerms(op *operator, at *place, terms []*term, exact bool) {
	own := filter(terms, func(t *term) bool { return t.block == at.block })
	if own == nil { // the planner has moved it here from a block that reads this one, or from a correlated subquery
		own = filter(terms, func(t *term) bool { return at.block.readers.has(t.block) || t.block.readers.has(at.block) })
	}
	if len(own) > mostEquals {
		return
	}
	at.unsure = at.unsure || exact && len(own) > 1
	for _, t := range own {
		t.carrier = op
		at.spans = append(at.spans, b.termSpans(t, op.Kind == plan.Join)...)
	}
}

// claimPushedFilters gives a scan the conditions on its table alone that no operator prints. Storage has applied them.
func (b *binder) claimPushedFilters() {
	scans := map[*sql.Source][]*operator{}
	for _, reader := range b.readers {
		if reader.Reads != nil && len(reader.sources) == 1 && len(reader.places) == 1 {
			scans[reader.sources[0]] = append(scans[reader.sources[0]], reader)
		}
	}
	for _, t := range b.terms.all {
		if t.use != asCondition || t.carrier != nil || len(t.columns) == 0 || inHaving(t) {
			continue
		}
		source := t.columns[0].origins
		elsewhere := func(m *meaning) bool { return len(m.origins) != 1 || m.origins[0].source != source[0].source }
		if len(source) != 1 || slices.ContainsFunc(t.columns, elsewhere) || hasSubquery(t.node) {
			continue
		}
		for _, scan := range scans[source[0].source] {
			scan.places[0].spans = append(scan.places[0].spans, t.node.Span)
		}
	}
}

func hasSubquery(n *sql.Node) bool {
	for inner := range n.OwnNodes() {
		if inner.Kind == sql.Query {
			return true
		}
	}
	return false
}

func inHaving(t *term) bool {
	having := t.block.Node.Child(sql.Having)
	return having != nil && having.Holds(t.node.Span)
}
