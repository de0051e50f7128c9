package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Outcome is how the second run did against the first.
type Outcome string

// The outcomes.
const (
	Faster    Outcome = "faster"
	Slower    Outcome = "slower"
	Cheaper   Outcome = "cheaper" // in CPU time, with no change in elapsed time
	Dearer    Outcome = "dearer"
	Mixed     Outcome = "mixed" // elapsed time and CPU time went opposite ways
	Unchanged Outcome = "unchanged"
	Unknown   Outcome = "unknown" // the plans have no time in common
)

func (c *Comparison) outcome() Outcome {
	wall, cpu := c.total(wallTime), c.total(cpuTime)
	switch {
	case wall.moved() && cpu.moved() && wall.Trend != cpu.Trend:
		return Mixed
	case wall.Trend == Fell:
		return Faster
	case wall.Trend == Rose:
		return Slower
	case cpu.Trend == Fell:
		return Cheaper
	case cpu.Trend == Rose:
		return Dearer
	case wall.Trend == Steady || cpu.Trend == Steady:
		return Unchanged
	}
	return Unknown
}

var muchSlower = gap{1.5, 100}

// Alarming reports whether the second run failed, is much slower or dearer, or has a new or worse warning.
func (c *Comparison) Alarming() bool {
	wall, cpu := c.total(wallTime), c.total(cpuTime)
	return c.After.Error != "" || muchSlower.grew(wall.Before, wall.After) || muchSlower.grew(cpu.Before, cpu.After) ||
		slices.ContainsFunc(c.Warnings, Warning.Regressed)
}

// verdict gives the outcome, then its main reason, then what became of the warnings.
func (m *matching) verdict() string {
	c := m.Comparison
	outcome, reason := c.outcomeSentence(), m.reason()
	if c.samePlan() && (c.Outcome == Unchanged || c.Outcome == Unknown) {
		outcome, reason = reason, outcome
	}
	sentences := []string{c.limits(), outcome, reason, c.mainTotal()}
	unchanged := slices.DeleteFunc(c.rules(Remaining), func(rule string) bool { return slices.Contains(c.Worse, rule) })
	for _, list := range []struct {
		label string
		rules []string
	}{
		{"Fixed", c.Fixed}, {"No longer shown", c.Unconfirmed},
		{"New", c.rules(Introduced)}, {"Shown only in the second plan", c.rules(Revealed)}, {"Worse", c.Worse},
		{"Still there", unchanged},
	} {
		if len(list.rules) > 0 {
			sentences = append(sentences, list.label+": "+strings.Join(list.rules, ", ")+".")
		}
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

// limits says what keeps the plans from showing an outcome or a fix. Two estimates are left to a caution.
func (c *Comparison) limits() string {
	which := func(has func(*plan.Plan) bool, one, both string) string {
		switch {
		case has(c.Before) && has(c.After):
			return both
		case has(c.Before):
			return "The first " + one
		}
		return "The second " + one
	}
	switch {
	case c.Before.State == plan.Running || c.After.State == plan.Running:
		return which(unfinished, "run had not finished", "Neither run had finished") + ", so the figures are partial."
	case !c.finished():
		return which(unfinished, "run failed.", "Both runs failed.")
	case !c.whole():
		return which(cutOff, "plan is incomplete", "Both plans are incomplete") + ", so only a part can be compared."
	case !c.alike():
		return which(func(p *plan.Plan) bool { return !p.Analyzed }, "plan has only estimates", "") +
			", so it is unknown which is faster."
	}
	return ""
}

func (t Total) span() string {
	return fmt.Sprintf("from %s to %s", t.Format(t.Before), t.Format(t.After))
}

// phrase says how the total moved: "time fell from 3 s to 1 s".
func (t Total) phrase() string { return fmt.Sprintf("%s %s %s", t.Name, t.Trend, t.span()) }

// times gives the factor between the two figures and a space, or nothing if one is zero.
func (t Total) times() string {
	factor := t.Before.Per(t.After).Larger(t.After.Per(t.Before))
	if factor.Value < 1 {
		return ""
	}
	return factor.As(plan.Exact).Factor() + " "
}

func (c *Comparison) outcomeSentence() string {
	wall, cpu := c.total(wallTime), c.total(cpuTime)
	switch c.Outcome {
	case Faster, Slower:
		text := fmt.Sprintf("The second run is %s%s: %s", wall.times(), c.Outcome, wall.phrase())
		switch {
		case cpu.moved():
			return text + ", and CPU time " + cpu.span() + "."
		case cpu.Trend == Steady:
			return text + ", with about the same CPU time."
		}
		return text + "."
	case Cheaper, Dearer:
		amount := "less"
		if c.Outcome == Dearer {
			amount = "more"
		}
		text := fmt.Sprintf("The second run does %s%s work: %s", cpu.times(), amount, cpu.phrase())
		if wall.Trend == Steady {
			return text + ", though it took about as long (" + wall.span() + ")."
		}
		return text + "."
	case Mixed:
		return fmt.Sprintf("The result is mixed: %s, but %s.", wall.phrase(), cpu.phrase())
	case Unchanged:
		if wall.Trend != Steady {
			wall = cpu
		}
		if wall.Before == wall.After && c.samePlan() {
			return ""
		}
		return fmt.Sprintf("The %s is about the same: %s and then %s, which is within the noise between runs.",
			wall.Name, wall.Format(wall.Before), wall.Format(wall.After))
	default:
		return ""
	}
}

func (c *Comparison) samePlan() bool {
	differs := func(pair *Pair) bool { return pair.Status != Same }
	return c.whole() && len(c.Changes) == 0 && !slices.ContainsFunc(c.Pairs, differs)
}

// mainTotal gives the one other total that says most, where the times do not tell the story.
func (c *Comparison) mainTotal() string {
	if c.Outcome != Unchanged && c.Outcome != Unknown {
		return ""
	}
	for _, m := range []measure{queueTime, planningTime, spill, rowsMoved, rowsRead, peakMemory} {
		if t := c.total(m); t.moved() {
			return wording.Capitalize(t.phrase()) + "."
		}
	}
	return ""
}
