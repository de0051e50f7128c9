package compare

// Why the second run did better or worse.

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// direction is 1 if the operators' work grew with the outcome, -1 if it shrank, and 0 if there is none to explain.
func (c *Comparison) direction() float64 {
	t := c.total(cpuTime) // where an engine gives it, it is what its operators' times add up to
	if !t.moved() {
		t = c.total(wallTime)
	}
	switch t.Trend {
	case Rose:
		return 1
	case Fell:
		return -1
	}
	return 0
}

// An operator is the main reason only if it accounts for this much of the work that came or went. A change says
// more, so it is preferred if it accounts for as much, or for half of what that operator does.
const tellingShare = 0.15

// reason names the change that accounts for most of the outcome, or else the operator that does.
func (m *matching) reason() string {
	c := m.Comparison
	direction := c.direction()
	if direction == 0 || !c.timed() || !c.whole() {
		return c.firstChange()
	}
	var total float64
	top := c.Pairs[0]
	for _, pair := range c.Pairs {
		total += c.growth(pair) * direction
		if c.growth(pair)*direction > c.growth(top)*direction {
			top = pair
		}
	}
	if outside := c.outsideOperators(total); outside != "" {
		return strings.TrimSpace(outside + " " + c.firstChange())
	}
	enough := max(total*tellingShare, 1)
	for _, change := range c.Changes {
		if change.growth*direction >= max(min(enough, c.growth(top)*direction/2), c.growth(top)*direction/4, 1) {
			return change.Message
		}
	}
	if c.growth(top)*direction < enough {
		return c.firstChange()
	}
	return strings.TrimSpace(m.operatorSentence(top) + " " + c.sameness())
}

// outsideOperators says so if the operators, whose times moved by the given amount, do not account for the outcome.
func (c *Comparison) outsideOperators(amount float64) string {
	wall := c.total(wallTime)
	switch {
	case c.total(cpuTime).Trend == Steady:
		return "The difference is in waiting, not in work."
	case !profile.Of(c.After).TimeIsCPU && amount < math.Abs(wall.After.Value-wall.Before.Value)/4:
		return "Most of the difference is outside the operators' times."
	}
	return ""
}

func (m *matching) operatorSentence(pair *Pair) string {
	was, is := pair.Before, pair.After
	switch {
	case is == nil:
		return fmt.Sprintf("The %s, which took %s, is gone.", m.before.title(was), was.Time.Duration())
	case was == nil:
		return fmt.Sprintf("A new %s takes %s.", m.after.title(is), is.Time.Duration())
	}
	text := fmt.Sprintf("The largest difference is in the %s, whose %s went from %s to %s",
		m.after.title(is), profile.Of(m.After).Time, was.Time.Duration(), is.Time.Duration())
	rows := m.shift(manyRows, m.handled(was), m.handled(is))
	busiestBefore, busiestAfter := busiest(cmp.Or(was.Feed(), was)), busiest(cmp.Or(is.Feed(), is))
	switch {
	case rows.moved():
		text += fmt.Sprintf(". It takes in %s instead of %s", rows.is.Rows(), rows.was.Count())
	case manyRows.parts(busiestBefore, busiestAfter):
		text += fmt.Sprintf(". Its busiest %s has %s instead of %s",
			profile.Of(m.After).Worker, busiestAfter.Rows(), busiestBefore.Count())
	case m.before.set(was.Computes) != m.after.set(is.Computes):
		text += ". It computes other expressions"
	}
	return text + "."
}

// sameness says that the plan is the same, if it is.
func (c *Comparison) sameness() string {
	switch {
	case !c.samePlan():
		return ""
	case c.Outcome == Unchanged || c.Outcome == Unknown:
		return "The plan is the same."
	}
	return "Its steps are the same, so look to the data, the settings or the cluster's load."
}

// firstChange names the most telling change where no time can be laid to one.
func (c *Comparison) firstChange() string {
	if len(c.Changes) > 0 {
		return c.Changes[0].Message
	}
	for _, pair := range c.Largest(len(c.Pairs)) {
		switch title := wording.Title(pair.Operator()); pair.Status {
		case Changed:
			return fmt.Sprintf("%s changed from %s to %s.", title, pair.Was, pair.Now)
		case Added:
			return "There is a new " + title + "."
		case Removed:
			return "The " + title + " is gone."
		case Same, Unmatched:
		}
	}
	return c.sameness()
}
