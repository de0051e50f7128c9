package bind

// Operators that no clause asks for. An exchange, a hash table or a sort is there for the join or the grouping above
// it, and so is the first half of an aggregate. A projection only finishes what lies below it.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
)

func (b *binder) findMasters() {
	served := make([]*operator, len(b.operators)) // the nearest above that does more than hand rows on
	moved := make([]bool, len(b.operators))       // an exchange lies on the way there
	// Greenplum 6 does not say which aggregates are partial.
	isPartial := func(op *plan.Operator) bool { return op.Partial }
	unmarked := !b.plan.StagesInferred && !slices.ContainsFunc(b.plan.Operators, isPartial)
	for _, op := range b.plan.Flow {
		above, i := b.of(op.Consumer), op.Index
		if above == nil || op.Aside() {
			continue
		}
		served[i], moved[i] = above, above.Kind == plan.Receive
		if handsOn(above.Operator) || above.Kind == plan.Sort && above.master != nil {
			served[i], moved[i] = served[above.Index], moved[i] || moved[above.Index]
		}
		if served[i] != nil && b.serves(op, served[i], moved[i], unmarked) {
			b.of(op).master = served[i]
		}
	}
}

// serves reports whether op is there only for the operator above it.
func (b *binder) serves(op *plan.Operator, above *operator, moved, unmarked bool) bool {
	switch {
	case op.Variant == plan.MarksDistinct, op.Variant == plan.GroupingSets && op.Kind != plan.Aggregate:
		return above.Kind == plan.Aggregate
	case op.Partial:
		return above.Kind == op.Kind
	case op.Kind == plan.Sort:
		return needsOrder(above.Operator) && !moved && b.plan.Engine != plan.Trino
	case op.Kind == plan.Aggregate || op.Kind == plan.Limit:
		return unmarked && moved && above.Kind == op.Kind && above.master == nil && sameKeys(op, above.Operator)
	case handsOn(op) && op.Kind != plan.Project && op.Variant != plan.OverPartitions:
		return above.Kind != plan.Union && above.Kind != plan.Filter && above.Kind != plan.Project
	}
	return false
}

func handsOn(op *plan.Operator) bool {
	return op.Relays() && op.Name != "Subquery Scan" && op.Variant != plan.Shared
}

func needsOrder(op *plan.Operator) bool {
	return op.Kind == plan.Window || op.Kind == plan.Join && op.Joins.Method == plan.MergeJoin ||
		op.Kind == plan.Aggregate && op.Name != "Aggregate" && op.Name != "HashAggregate"
}

func sameKeys(a, b *plan.Operator) bool {
	return slices.EqualFunc(a.By, b.By, func(x, y *plan.Expr) bool { return x.Fingerprint() == y.Fingerprint() })
}

// followMaster gives op the place of the operator that it works for. Of equal places, it keeps those whose rows can
// come to the operator above.
func (b *binder) followMaster(op *operator) {
	if op.master != nil {
		op.places = op.master.places
		return
	}
	above := b.of(op.Consumer)
	if above == nil || len(op.places) < 2 || len(op.places)*len(above.places) > mostSpans {
		return
	}
	leadsThere := func(at place) bool {
		return slices.ContainsFunc(above.places, func(next place) bool { return at.block.readers.has(next.block) })
	}
	if kept := filter(op.places, leadsThere); kept != nil {
		op.places = kept
	}
}

// followInput gives op the place of what it reads, if it has none.
func (b *binder) followInput(op *operator) {
	if inputs := b.feeds(op); len(inputs) > 0 {
		last := inputs[len(inputs)-1]
		op.below = last.places
		if last.places == nil && last.master != nil {
			op.below = last.below
		}
	}
	_, isStep := stepKindOf(op)
	switch {
	case op.places != nil || op.Reads != nil:
	case op.view != nil:
		op.places = []place{b.atSource(op.view, true)}
	case op.Kind == plan.Join || op.master != nil:
	case isStep: // which the SQL does not have
		op.places = b.testedSubqueries(op.below)
	default:
		op.places = op.below
	}
}

// testedSubqueries finds the IN or EXISTS for which a planner has added a step, to drop the duplicates that its join makes.
func (b *binder) testedSubqueries(below []place) (places []place) {
	for _, at := range below[:min(len(below), mostEquals+1)] {
		if at.block.testedBy != nil {
			places = append(places, place{block: at.block, spans: b.spansOf(at.block.testedBy)})
		}
	}
	return places
}

// followConsumer gives op the place of the operator above it, if it still has none. A scan of a table that the SQL does
// not name stays unplaced, and so does a join of such tables.
func (b *binder) followConsumer(op *operator) {
	above := cmp.Or(op.master, b.of(op.Consumer))
	if above != nil && op.places == nil && op.Reads == nil && op.Kind != plan.Join {
		op.places = above.places
	}
}
