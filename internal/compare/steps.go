package compare

// The changes that a rewrite of the query makes: a step that only one plan has, and rows that are cut down earlier.
// Each is looked for in both plans, so that swapping them mirrors the result.

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/plan"
)

// A step is a kind of work that the query asks for, as opposed to the hashing, buffering and moving that serve it.
type step int

const (
	noStep step = iota
	joining
	windowing
	markingDistinct
	grouping
	sorting
	unnesting
	stepKinds
)

func stepOf(op *plan.Operator) step {
	switch {
	case op.Variant == plan.MarksDistinct:
		return markingDistinct
	case op.Variant == plan.Unnests:
		return unnesting
	case op.Kind == plan.Join:
		return joining
	case op.Kind == plan.Window:
		return windowing
	case op.Kind == plan.Aggregate:
		return grouping
	case op.Kind == plan.Sort:
		return sorting
	}
	return noStep
}

// ownSteps is the steps of one kind that only one plan has.
type ownSteps struct {
	steps []*plan.Operator
	work  []*plan.Operator // the steps, and the operators that are there only for them
}

// findOwnSteps gives each operator without a partner to the step that it serves: the nearest one above it, or for a
// filter the one below it. A second copy of what the other plan does once is no step of its own.
func (s *side) findOwnSteps() (own [stepKinds]ownSteps) {
	serves := make([]step, len(s.Operators))
	for _, op := range s.Flow {
		if s.partner[op.Index] != nil || s.repeats[op.Index] {
			continue
		}
		kind, above := stepOf(op), noStep
		if op.Consumer != nil {
			above = serves[op.Consumer.Index]
		}
		feed := op.Feed()
		switch {
		case kind == sorting && above != noStep, op.Partial && kind == above:
			kind = above
		case kind != noStep:
			own[kind].steps = append(own[kind].steps, op)
		case op.Kind == plan.Filter && feed != nil && s.partner[feed.Index] == nil && stepOf(feed) != noStep:
			kind = stepOf(feed)
		default:
			kind = above
		}
		serves[op.Index] = kind
		own[kind].work = append(own[kind].work, op)
	}
	return own
}

// stepChanges names the heaviest step of each kind of which one plan has more than the other.
func (m *matching) stepChanges() (changes []Change) {
	for kind := noStep + 1; kind < stepKinds; kind++ {
		was, is := m.before.own[kind], m.after.own[kind]
		var text string
		switch more := len(is.steps) - len(was.steps); {
		case more < 0:
			op := m.heaviest(was.steps)
			text = "The " + m.before.title(op) + m.timeClause(", which took %s,", op) + " is gone" +
				byCount(-more-1, ", and so is one other", ", and so are %d others")
		case more > 0:
			op := m.heaviest(is.steps)
			text = "There is a new " + m.after.title(op) + m.timeClause(", which takes %s", op) +
				byCount(more-1, ", and one other", ", and %d others")
		default:
			continue
		}
		change := m.change("step", was.work, is.work, "%s.", text)
		changes = append(changes, change.pointing(float64(len(is.steps)-len(was.steps))))
	}
	return changes
}

func (c *Comparison) heaviest(operators []*plan.Operator) *plan.Operator {
	return plan.Largest(operators, 1, c.work)[0]
}

// timeClause puts op's time into a format, or gives nothing if the time is not worth telling.
func (c *Comparison) timeClause(format string, op *plan.Operator) string {
	if !c.timed() || op.Time.Value < 1 {
		return ""
	}
	return fmt.Sprintf(format, op.Time.Duration())
}

func byCount(n int, one, several string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return one
	}
	return fmt.Sprintf(several, n)
}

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
		change.growth = m.growthAt(s, spared[reducer])
		if kind := stepOf(reducer); kind != noStep { // it takes the place of the like steps that came later
			change.growth += m.growthAt(s, s.own[kind].work) + m.growthAt(other, other.own[kind].work)
		}
		changes = append(changes, change.pointing(rows.is.Value-rows.was.Value))
	}
	return changes
}
