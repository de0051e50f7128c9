package analyzer

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
)

// rank orders the findings as stories: by what each whole story could save, and within one, cause first.
func (a *Pass) rank() {
	var stories []*inquiry
	// Causes come earlier, so going backwards each has all its effects before it looks for its own cause.
	for _, c := range slices.Backward(a.cases) {
		c.cause = a.causeOf(c)
		if c.cause == nil {
			stories = append(stories, c)
			continue
		}
		c.cause.takeOn(c)
	}
	slices.Reverse(stories)
	a.cases = a.inTellingOrder(stories)
}

// takeOn makes a cause answer for its effect: fixing the one fixes the other.
func (c *inquiry) takeOn(effect *inquiry) {
	c.effects = append(c.effects, effect)
	if effect.share.Value > c.share.Value {
		c.byStage = effect.byStage
	}
	c.share, c.size = c.share.Larger(effect.share), max(c.size, effect.size)
	if effect.severity.Level() > c.severity.Level() {
		c.severity = effect.severity
	}
}

// inTellingOrder sorts findings by importance, and puts each one's effects right after it.
func (a *Pass) inTellingOrder(stories []*inquiry) (told []*inquiry) {
	slices.SortStableFunc(stories, a.byImportance)
	for _, c := range stories {
		told = append(told, c)
		told = append(told, a.inTellingOrder(c.effects)...)
	}
	return told
}

// byImportance puts a failure before warnings, those before notes, and then what could save more first.
// Equals keep the order of the rules.
func (a *Pass) byImportance(x, y *inquiry) int {
	order := cmp.Or(y.urgency()-x.urgency(), cmp.Compare(a.weight(y), a.weight(x)))
	if a.Timed {
		return order
	}
	return cmp.Or(order, cmp.Compare(y.size, x.size))
}

func (c *inquiry) urgency() int {
	if c.first.Standing == Fatal {
		return 2
	}
	return min(c.severity.Level(), 1)
}

// causeOf takes the first of a rule's causes that has one of the effect's operators at stake.
func (a *Pass) causeOf(effect *inquiry) *inquiry {
	if effect.severity == plan.Info || len(effect.marked) == 0 {
		return nil
	}
	for _, rule := range effect.rule.Causes {
		for _, c := range a.cases {
			if c.rule == rule && c.stake[effect.marked[0]] && a.canBeCause(c) {
				return c
			}
		}
	}
	return nil
}

// canBeCause keeps a trifle from taking the blame for a warning, and with it that warning's fix.
func (a *Pass) canBeCause(c *inquiry) bool {
	switch {
	case c.first.Standing == Aside:
		return false
	case c.severity != plan.Info || c.first.Standing == CauseOnly:
		return true
	}
	return a.Timed && a.pressure(c) >= notePressure
}
