package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/proof"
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

// slowedDown reports whether the second run is much slower or dearer.
func (c *Comparison) slowedDown() bool {
	wall, cpu := c.total(wallTime), c.total(cpuTime)
	return muchSlower.grew(wall.Before, wall.After) || muchSlower.grew(cpu.Before, cpu.After)
}

// Alarming reports whether the second run failed, has another result or a proof that does not hold, is much slower or
// dearer, or has a new or worse warning.
func (c *Comparison) Alarming() bool {
	return c.After.Error != "" || c.Disproved() || c.total(resultRows).moved() || c.slowedDown() ||
		slices.ContainsFunc(c.Warnings, Warning.Regressed)
}

// verdict gives what must be known first, then the outcome, its main reason, and what became of the warnings.
func (m *matching) verdict() string {
	c := m.Comparison
	outcome, reason := c.outcomeSentence(), m.reason()
	if c.samePlan() && (c.Outcome == Unchanged || c.Outcome == Unknown) {
		outcome, reason = reason, outcome
	}
	sentences := []string{c.limits(), c.resultSentence(), outcome, reason, c.mainTotal()}
	if m.unrelated != "" { // no change between two queries is a reason, and no warning of one is the other's
		sentences = []string{c.limits(), c.resultSentence(), "These may be two different queries.", c.outcomeSentence()}
	} else {
		sentences = append(sentences, c.warningSentences()...)
	}
	sentences = append(c.proofSentences(), sentences...)
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

// resultSentence says so if the two runs did not give the same number of rows. A faster wrong answer is no fix.
func (c *Comparison) resultSentence() string {
	switch t := c.total(resultRows); {
	case !t.moved(), c.Proof != nil && c.Proof.Status == proof.Different:
		return ""
	case c.proved():
		return "The first plan had another number of rows, so the data may have changed since it was taken."
	case writes(c.After):
		return "The number of rows written changed " + t.span() + "."
	default:
		return "The number of result rows changed " + t.span() + ", so the two runs give different answers."
	}
}

// warningSentences counts the warnings that went, and quotes the first of each kind that the second plan has.
func (c *Comparison) warningSentences() (sentences []string) {
	earlier := 0
	for _, w := range c.Warnings {
		if w.Before != nil {
			earlier++
		}
	}
	if n := len(c.withFate(Fixed)); n > 0 {
		sentences = append(sentences, someWarnings(n, earlier)+" "+wording.IsOrAre(n)+" fixed.")
	}
	// One that only went to other tables is told of with those of the second plan.
	hasMoved := func(w Warning) bool { return !slices.Contains(c.Unconfirmed, w.Rule) }
	if n := len(slices.DeleteFunc(c.withFate(Unconfirmed), hasMoved)); n > 0 {
		sentences = append(sentences,
			someWarnings(n, earlier)+" "+wording.IsOrAre(n)+" no longer shown, but the plans do not prove a fix.")
	}
	for _, present := range []struct {
		fate         Fate
		one, several string
	}{
		{Introduced, "There is a new warning", "There are %d new warnings; the first"},
		{Revealed, "Only the second plan can show this warning", "Only the second plan can show %d warnings; the first"},
		{Worse, "One warning got worse", "There are %d warnings that got worse; the first"},
		{Remaining, "One warning remains", "There are still %d warnings; the first"},
		{Exposed, "Next to look at, though no slower than before", "There are %d things to look at next; the first"},
	} {
		if list := c.withFate(present.fate); len(list) > 0 {
			sentences = append(sentences, byCount(len(list), present.one, present.several)+": "+list[0].After.Headline)
		}
	}
	return sentences
}

// someWarnings is the subject for n of the first plan's warnings.
func someWarnings(n, all int) string {
	switch {
	case all == 1:
		return "The earlier warning"
	case n == 2 && all == 2:
		return "Both earlier warnings"
	case n == all:
		return fmt.Sprintf("All %d earlier warnings", n)
	case n == 1:
		return fmt.Sprintf("One of the %d earlier warnings", all)
	}
	return fmt.Sprintf("Of the %d earlier warnings, %d", all, n)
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
	case c.skipsWrite():
		return "The proof ran only the SELECT, without the write, so the times cannot be compared."
	case !c.alike() && c.After.Proof != nil && c.After.Proof.Explained == plan.NotRun:
		return "The proof did not run the fixed statement, so it is unknown which is faster."
	case !c.alike():
		return which(func(p *plan.Plan) bool { return !p.Analyzed }, "plan has only estimates", "") +
			", so it is unknown which is faster."
	}
	return ""
}

func (t Total) span() string {
	return fmt.Sprintf("from %s to %s", t.Format(t.shift.was), t.Format(t.shift.is))
}

// phrase says how the total moved: "time fell from 3 s to 1 s".
func (t Total) phrase() string { return fmt.Sprintf("%s %s %s", t.Name, t.Trend, t.span()) }

// aside adds to a sentence a total that did not clearly move, if both plans have it.
func (t Total) aside() string {
	if t.Trend == "" {
		return ""
	}
	return fmt.Sprintf("; %s was %s and then %s", t.Name, t.Format(t.Before), t.Format(t.After))
}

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
		if c.proved() { // its headline has the factor
			text = wording.Capitalize(wall.phrase())
		}
		if cpu.moved() {
			return text + ", and CPU time " + cpu.span() + "."
		}
		return text + cpu.aside() + "."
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
			wall, cpu = cpu, Total{}
		}
		if wall.Before == wall.After && c.samePlan() {
			return ""
		}
		return fmt.Sprintf("The %s is about the same: %s and then %s, which is within the noise between runs%s.",
			wall.Name, wall.Format(wall.Before), wall.Format(wall.After), cpu.aside())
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
