package analyzer

// Several rules may claim the same time. No rule knows of another, so that is settled here, by what kind of answer
// each gives and by whose work it puts at stake. The earlier rule has the first claim. A later claim on the same
// operator is then a second telling of it, which is left out, or its effect, or a fault of its own.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Answer is a kind of reason why a step takes long.
type Answer uint8

// The four answers, and then what a rule may say apart from them.
const (
	TooManyRows  Answer = iota + 1 // the result does not need most of the rows that are handled
	DearRows                       // each row takes too long
	FewWorkers                     // the rows are not shared out
	NeedlessWork                   // the step could be left out, or done in a cheaper way

	Forced  // the optimizer was not free to choose
	Misled  // it chose by wrong estimates
	Symptom // it follows from any other fault in the same place, and is the cause only where there is none
	Waiting // time that is no operator's work
	Failure // what ended the query
	Remark  // worth knowing, but no account of any time
)

// cures reports whether mending a fault of this kind also mends what a rule finds in the same operators.
func (answer Answer) cures(rule *Rule) bool {
	switch answer {
	case Forced, TooManyRows:
		return answer != rule.Answer
	case Misled:
		return !rule.Inherent
	}
	return rule.Answer == Symptom || rule.Answer == Waiting
}

// covers reports whether c has at stake the operator that another finding is about.
func (c *inquiry) covers(other *inquiry) bool {
	return len(other.marked) > 0 && c.stake[other.marked[0]]
}

// retells reports whether c only says again what an earlier warning says.
func (c *inquiry) retells(earlier *inquiry) bool {
	mine, theirs := c.rule.Answer, earlier.rule.Answer
	switch {
	case earlier.severity == plan.Info || theirs == Forced:
		return false
	case len(c.marked) == 0:
		return c.rule.Fallback && earlier.wait.Known()
	case c.rule.Fallback && mine == TooManyRows: // it marks both where those rows are read and where they are dropped
		return slices.ContainsFunc(c.marked, func(op *plan.Operator) bool {
			return earlier.stake[op] || slices.Contains(earlier.marked, op)
		})
	case c.rule.Fallback || c.first.Unproved:
		return earlier.covers(c)
	case earlier.first.Unproved: // a guess does not silence a proof
		return false
	case mine == theirs:
		addsNothing := !c.timed && c.size <= earlier.size || c.timed && c.share.Value <= 2*earlier.share.Value
		return addsNothing && (earlier.covers(c) || slices.Contains(earlier.marked, c.marked[0]))
	case mine == Misled: // rows that the query multiplies are more than any estimate
		return theirs == TooManyRows && earlier.covers(c)
	case mine == DearRows: // a function that spoils a filter or a key is also slow
		return theirs == TooManyRows && slices.Contains(earlier.marked, c.marked[0])
	case mine == NeedlessWork && theirs == TooManyRows && c.rule.Inherent: // with few rows, the step is harmless
		return slices.Contains(earlier.marked, c.marked[0])
	}
	// A step on one busy worker has a larger share than it deserves.
	return theirs == FewWorkers && mine != Symptom && earlier.covers(c)
}

// causeOf returns the earlier finding whose fix would cure this one too, or nil. Of several it takes the one with
// the most at stake.
func (a *Pass) causeOf(effect *inquiry) (cause *inquiry) {
	if effect.severity == plan.Info {
		return nil
	}
	for _, c := range a.cases[:slices.Index(a.cases, effect)] {
		cures := c.rule != effect.rule && c.rule.Answer.cures(effect.rule) && c.covers(effect) && a.canBeCause(c)
		if cures && (cause == nil || c.share.Value > cause.share.Value) {
			cause = c
		}
	}
	return cause
}

// canBeCause keeps a trifle from taking the blame for a warning, and with it that warning's fix.
func (a *Pass) canBeCause(c *inquiry) bool {
	switch {
	case c.first.Standing == Aside || c.first.Unproved:
		return false
	case c.severity != plan.Info || c.first.Standing == CauseOnly:
		return true
	}
	return a.Timed && a.pressure(c) >= notePressure
}
