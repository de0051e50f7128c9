package analyzer

// The verdict is one story: what is wrong, what that costs and where, and what to do. All three come from the
// first finding, so that they are about the same thing.

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func (a *Pass) giveVerdict() {
	a.Health = plan.Unclear
	sentences, cases := a.circumstances(), a.cases
	var failure *inquiry
	if len(cases) > 0 && cases[0].first.Standing == Fatal {
		failure, cases = cases[0], cases[1:]
		sentences = append(sentences, failure.finding.Headline, wording.Place(failure.finding.Operators))
	}
	unfinished := a.busiestUnreported()
	switch {
	case failure != nil && !a.ranTooLong():
		sentences = append(sentences, failure.finding.Fixes[0].Advice)
	case len(cases) > 0 && cases[0].finding.Alarms():
		a.Health = plan.Sick
		sentences = append(sentences, a.story(cases[0])...)
	case unfinished != nil:
		sentences = append(sentences, a.whereTasksStillRun(unfinished))
	case !a.Timed:
		sentences = append(sentences, a.withoutTimes()...)
	case a.Incomplete || a.Error != "" || a.State.Partial():
		sentences = append(sentences, a.whereTheTimeGoes(a.Hotspots(1)), a.whichStepsCost())
	default:
		sentences = append(sentences, a.accountForTime()...)
	}
	if a.Error != "" && !a.cancelled() {
		a.Health = plan.Sick
	}
	a.Verdict = strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}

func (a *Pass) cancelled() bool { return a.Failure != nil && a.Failure.Kind == plan.Cancelled }

// ranTooLong reports whether a failure is explained by whatever made the query slow.
func (a *Pass) ranTooLong() bool { return a.Failure.Kind == plan.TimedOut }

// circumstances says what the reader must know before trusting any figure.
func (a *Pass) circumstances() (sentences []string) {
	after := ""
	if a.Clock.Elapsed.Known() {
		after = " after " + a.Clock.Elapsed.Duration()
	}
	switch {
	case a.State == plan.Running:
		sentences = append(sentences, "The query was still running"+after+", so its figures are partial.")
	case a.cancelled():
		sentences = append(sentences, "The query was cancelled"+after+", so its figures are partial.")
	case a.Error != "" && a.Failure == nil:
		sentences = append(sentences, "An error came with this plan: “"+wording.Shorten(a.Error, 160)+"”.")
	case a.State == plan.Failed && a.Failure == nil: // Redshift's views do not say which
		sentences = append(sentences, "The query failed or was cancelled"+after+", so its figures are partial.")
	}
	if a.Incomplete {
		sentences = append(sentences, "This plan is incomplete, so only the part that was pasted is judged.")
	}
	return sentences
}

func (a *Pass) story(c *inquiry) []string {
	sentences := []string{c.finding.Headline}
	if len(c.effects) > 0 {
		sentences[0] = strings.TrimSuffix(sentences[0], ".") + ", so " + c.effects[0].finding.clause + "."
	}
	if a.Timed && !c.wait.Known() && c.share.Value >= NoteShare {
		sentences = append(sentences, fmt.Sprintf("That accounts for %s%s.", a.portion(c.share), a.inStages(c.byStage)))
	}
	sentences = append(sentences, wording.Place(c.finding.Operators))
	if fixes := c.finding.Fixes; len(fixes) > 0 {
		sentences = append(sentences, fixes[0].Advice)
	}
	return append(sentences, a.costlierSteps(c))
}

// place names a hot spot. An exchange is better known by its rows than by its operator.
func (a *Pass) place(spot plan.Hotspot) string {
	if x := received(spot.Top); x != nil {
		return "moving " + a.Describe(x.Sender) + a.linesOf(spot)
	}
	return wording.Hotspot(spot) + a.linesOf(spot)
}

func (a *Pass) whereTheTimeGoes(spots []plan.Hotspot) string {
	if len(spots) == 0 {
		return ""
	}
	shares := stageShares{}
	for _, op := range spots[0].Operators {
		shares[op.Stage] += op.Share.Value
	}
	return fmt.Sprintf("The largest part, %s, goes to %s%s.",
		a.portion(spots[0].Share), a.place(spots[0]), a.inStages(shares))
}

// busiestUnreported returns the stage whose unreported time is more than any other's or any hot spot's, or nil.
func (a *Pass) busiestUnreported() (busiest *plan.Stage) {
	most := 0.0
	if a.Timed {
		for _, spot := range a.Hotspots(1) {
			most = a.timeOf(spot.Share).Value
		}
	}
	for _, s := range a.Stages {
		if time := a.Unreported(s).Value; time > most {
			busiest, most = s, time
		}
	}
	return busiest
}

func (a *Pass) whereTasksStillRun(s *plan.Stage) string {
	return fmt.Sprintf("%s had used %s. Its tasks report on their operators only when they end.",
		s.Name, partOfTime(s.CPU, a.Totals.CPU, ofCPU))
}

// A hot spot that takes this many times the usual for a row is not accounted for by its rows. Half of that is
// enough if it has most of the work.
const unusualPace = 4

// accountForTime calls a plan healthy only if its time is that of its rows at an ordinary pace, and the rows
// are needed.
func (a *Pass) accountForTime() []string {
	spots := a.Hotspots(1)
	if a.Clock.Work.Value < QuickMs && a.Clock.Elapsed.Value < 10*QuickMs || len(spots) == 0 {
		a.Health = plan.Healthy
		ran := a.Clock.Run.Or(a.Clock.Work).Duration()
		return []string{"This query is quick: it ran for " + ran + ".", a.whichStepsCost(), a.bestStrength()}
	}
	top, share := spots[0].Top, spots[0].Share.Value
	where := a.whereTheTimeGoes(spots)
	generated := top.Reads != nil && top.Reads.Connector == plan.Generated
	switch dearness := a.Dearness(top); {
	case generated:
		where += " Its connector computes the rows as they are read."
	case stoppedAtOnce(top):
		where += " A LIMIT stops it early, so that is the time it takes to start reading."
	case a.Wait(top).Value > top.Time.Value/2:
		why := "Most of that is waiting for a " + a.Profile.Worker + " to start or finish."
		return []string{where, why, a.Profile.Remedies.ShowWorkers.Advice, a.whichStepsCost()}
	case dearness >= unusualPace && share >= WarnShare || dearness >= unusualPace/2 && share >= CriticalShare:
		next := a.Profile.Remedies.ShowProjection.Advice
		if next == "" {
			next = "Run it again to rule out a cold start, then time that step on its own."
		}
		pace := "At " + a.Pace(top) + " that is slower than usual, and the plan does not show why."
		return []string{where, pace, a.Quote(top), next, a.whichStepsCost()}
	case dearness > 0:
		where += fmt.Sprintf(" At %s that is an ordinary pace.", a.Pace(top))
	}
	if waste := a.largestWaste(); waste != nil {
		return []string{where, "But " + waste.finding.clause + ".", a.whichStepsCost()}
	}
	if idle := a.mostlyNotWork(); idle != "" {
		return []string{idle, "The operators themselves look sound.", where, a.whichStepsCost()}
	}
	a.Health = plan.Healthy
	return []string{"This plan looks healthy.", where, a.whichStepsCost(), a.bestStrength()}
}

// largestWaste returns a note that shows much of the work to be spent on rows or steps that the result does not
// need, or nil.
func (a *Pass) largestWaste() *inquiry {
	for _, c := range a.cases {
		wastes := c.rule.Answer == TooManyRows || c.rule.Answer == NeedlessWork && c.rule.Inherent
		if wastes && c.first.Standing != CauseOnly && c.share.Value >= WarnShare {
			return c
		}
	}
	return nil
}

// Any query can lose this long to starting its workers.
const ordinaryOverheadMs = 2000

// mostlyNotWork says where the elapsed time went, if less than half of it was work.
func (a *Pass) mostlyNotWork() string {
	working := a.Phase(plan.Working).Value
	if len(a.Phases) == 0 || a.Clock.Elapsed.Value-working <= max(working, ordinaryOverheadMs) {
		return ""
	}
	var longest plan.Phase
	for _, phase := range a.Phases {
		if phase.Kind != plan.Working && phase.Time.Value > longest.Time.Value {
			longest = phase
		}
	}
	return fmt.Sprintf("Only %s of the %s was work. %s took %s.",
		a.Phase(plan.Working).As(plan.Exact).Duration(), a.Clock.Elapsed.As(plan.Exact).Duration(),
		wording.Phase(longest.Kind, a.Plan), longest.Time.As(plan.Exact).Duration())
}

func (a *Pass) bestStrength() string {
	if len(a.Strengths) == 0 {
		return ""
	}
	return a.Strengths[0].Message
}

// movesMuch reports whether the exchanges together carry more than one of them may without a warning.
func (a *Pass) movesMuch() bool {
	const gigabyte = 1 << 30
	limit := a.Profile.Limits.Moved
	return a.Totals.BytesMoved.Known() && (a.Totals.BytesMoved.Value >= gigabyte || limit > 0 && a.Totals.RowsMoved.Value >= limit)
}

// withoutTimes says how little a plan that has no times and no warning can be trusted.
func (a *Pass) withoutTimes() []string {
	const noHarm = "no large movement, runaway join or wasted scan"
	var sentences []string
	switch {
	case a.Incomplete:
	case a.movesMuch():
		sentences = append(sentences, fmt.Sprintf("No rule warns, but by the plan's figures %s (%s) cross the network.",
			a.Totals.RowsMoved.Rows(), a.Totals.BytesMoved.Bytes()))
	case len(a.cases) > 0 && a.cases[0].size > 0 && a.cases[0].rule.Answer <= NeedlessWork:
		sentences = append(sentences, "No rule warns, but "+a.cases[0].finding.clause+".")
	case a.Work == "":
		sentences = append(sentences, "This plan has no figures, so only its shape can be read.")
	case a.Analyzed:
		sentences = append(sentences, "The row counts show "+noHarm+", but this plan has no times.")
	default:
		sentences = append(sentences, "The estimates show "+noHarm+"; they cannot show skew, spills or time.")
	}
	if a.Work == plan.ByCost {
		for _, spot := range a.Hotspots(1) {
			sentences = append(sentences, fmt.Sprintf("The largest part of the estimated cost, %s, is that of %s.",
				spot.Share.Percent(), a.place(spot)))
		}
		sentences = append(sentences, a.whichStepsCost())
	}
	if !a.Analyzed {
		sentences = append(sentences, a.Profile.GetActuals)
	}
	return sentences
}
