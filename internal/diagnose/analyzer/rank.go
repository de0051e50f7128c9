package analyzer

import (
	"cmp"
	"slices"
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
