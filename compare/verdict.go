package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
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
		amount := map[Outcome]string{Cheaper: "less", Dearer: "more"}[c.Outcome]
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

// direction is 1 if the operators' work grew with the outcome, -1 if it shrank, and 0 if there is none to explain.
func (c *Comparison) direction() float64 {
	t := c.total(cpuTime) // where an engine gives it, it is what its operators' times add up to
	if !t.moved() {
		t = c.total(wallTime)
	}
	return map[Trend]float64{Rose: 1, Fell: -1}[t.Trend]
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
	enough := max(total*tellingShare, 1)
	for _, change := range c.Changes {
		if change.growth*direction >= max(min(enough, c.growth(top)*direction/2), 1) {
			return change.Message
		}
	}
	if c.growth(top)*direction < enough {
		return c.firstChange()
	}
	return strings.TrimSpace(m.operatorSentence(top) + " " + c.sameness())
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
	switch {
	case manyRows.parts(was.Rows, is.Rows):
		text += fmt.Sprintf(" and rows from %s to %s", was.Rows.Count(), is.Rows.Count())
	case m.before.set(was.Computes) != m.after.set(is.Computes):
		text += "; it computes other expressions"
	}
	return text + "."
}

// title names an operator, with its tables if nothing else tells it from others of its kind.
func (s *side) title(op *plan.Operator) string {
	if op.Reads != nil || op.Kind == plan.Join || len(s.lineage.Tables(op)) == 0 {
		return wording.Title(op)
	}
	return op.Name + " of " + s.tablesOf(op)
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

// mainTotal gives the one other total that says most, where the times do not tell the story.
func (c *Comparison) mainTotal() string {
	if c.Outcome != Unchanged && c.Outcome != Unknown {
		return ""
	}
	for _, m := range []measure{spill, rowsMoved, rowsRead, peakMemory} {
		if t := c.total(m); t.moved() {
			return wording.Capitalize(t.phrase()) + "."
		}
	}
	return ""
}
