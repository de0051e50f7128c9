package compare

// Steps that only one plan has, such as a join or a window that a rewrite removed.

import (
	"fmt"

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
