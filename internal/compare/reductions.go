package compare

// Rows that one plan cuts down earlier than the other, as when a table is grouped before a join and not after it.
// The time is saved in the operators above, which are the same in both plans.

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/plan"
)

// intake is the number of rows that op is given.
func (c *Comparison) intake(op *plan.Operator) plan.Figure {
	var rows plan.Sum
	for _, in := range op.Inputs {
		if !in.Aside() {
			rows.Add(c.Rows(in))
		}
	}
	return rows.Total()
}

// handled is intake, or for a scan the rows that it read, where the plan tells them.
func (c *Comparison) handled(op *plan.Operator) plan.Figure {
	if op.Reads != nil {
		return c.reading(op)[rowsScanned]
	}
	return c.intake(op)
}

// busier reports whether one operator of a pair has far more rows or partitions to work on than the other.
// That says more than a difference in how it treats them.
func (c *Comparison) busier(pair *Pair) bool {
	was, is := pair.Before, pair.After
	if was.Reads != nil && is.Reads != nil &&
		c.shift(anyQuantity, was.Reads.Partitions, is.Reads.Partitions).moved() {
		return true
	}
	return relief.parts(c.handled(was), c.handled(is))
}

// Fewer rows than this are no relief to an operator.
var relief = gap{2, 10_000}

// reductions says what each kind of operator does to the rows that it cuts down.
var reductions = map[plan.Kind]string{
	plan.Aggregate: "grouped", plan.Limit: "limited", plan.Join: "joined", plan.Filter: "filtered",
}

// earlyReducers gives, by operator, the one below it that drops the most rows at a place where the other plan drops none.
func (m *matching) earlyReducers(s, other *side) []*plan.Operator {
	dropped := func(op *plan.Operator) float64 {
		if op == nil {
			return 0
		}
		return m.intake(op).Value - m.Rows(op).Value
	}
	isEarly := func(op *plan.Operator) bool {
		partner := s.partner[op.Index]
		moved := partner == nil || other.feeds[partner.Index] != s.feeds[op.Index]
		return moved && reductions[op.Kind] != "" && relief.grew(m.Rows(op), m.intake(op))
	}
	below := make([]*plan.Operator, len(s.Operators))
	for _, op := range slices.Backward(s.Flow) {
		best := below[op.Index]
		if isEarly(op) && dropped(op) > dropped(best) {
			best = op
		}
		if up := op.Consumer; up != nil && dropped(best) > dropped(below[up.Index]) {
			below[up.Index] = best
		}
	}
	return below
}

// reductionChanges names the operators of s that spare later ones most of the rows that they have in the other plan.
func (m *matching) reductionChanges(s, other *side) (changes []Change) {
	intakes := func(op *plan.Operator) shift {
		pair := s.pairOf[op.Index]
		return m.shift(relief, m.intake(pair.Before), m.intake(pair.After))
	}
	lighter, when := Fell, "now"
	if s == m.before {
		lighter, when = Rose, "no longer"
	}
	reducerBelow := m.earlyReducers(s, other)
	var reducers []*plan.Operator
	spared := map[*plan.Operator][]*plan.Operator{}
	for _, op := range s.Flow {
		reducer := reducerBelow[op.Index]
		if reducer == nil || s.partner[op.Index] == nil || intakes(op).trend != lighter {
			continue
		}
		if spared[reducer] == nil {
			reducers = append(reducers, reducer)
		}
		spared[reducer] = append(spared[reducer], op)
	}
	// A reducer also takes the place of the like steps that came later in the other plan.
	var replaced [stepKinds]float64
	for kind := noStep + 1; kind < stepKinds; kind++ {
		replaced[kind] = m.growthAt(s, s.own[kind].work) + m.growthAt(other, other.own[kind].work)
	}
	for _, reducer := range reducers {
		// The sentence names the step that gains most. An exchange alone has a sentence of its own.
		steps := slices.DeleteFunc(slices.Clone(spared[reducer]), func(op *plan.Operator) bool {
			return stepOf(op) == noStep || op.Kind == reducer.Kind
		})
		if len(steps) == 0 {
			continue
		}
		gainer := plan.Largest(steps, 1, func(op *plan.Operator) float64 { return m.work(s.partner[op.Index]) })[0]
		rows := intakes(gainer)
		change := Change{Kind: "reduction", Message: fmt.Sprintf(
			"The rows of %s are %s %s before the %s, which takes in %s instead of %s.",
			s.tablesOf(reducer), when, reductions[reducer.Kind], noun(gainer), rows.is.Rows(), rows.was.Count())}
		change.growth = m.growthAt(s, spared[reducer]) + replaced[stepOf(reducer)]
		changes = append(changes, change.pointing(rows.is.Value-rows.was.Value))
	}
	return changes
}
