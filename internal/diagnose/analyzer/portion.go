package analyzer

// How the verdict words a share of the work: as time, and by the stages that hold it. A reader checks these figures
// against the plan, so none is more than the operators or the stage show.

import (
	"math"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// timeOf is the operators' own time for a share, as their cards give it.
func (a *Pass) timeOf(share plan.Figure) plan.Figure {
	return plan.Exactly(share.Value * a.AllWork.Value)
}

const ofCPU = " of CPU time"

// portion words a share as time: "1.4 s of the 3.3 s".
func (a *Pass) portion(share plan.Figure) string {
	const tolerance = 0.1
	switch {
	case a.Incomplete: // the whole is unknown
		return share.Percent() + " of the " + a.Profile.Time
	case a.Profile.TimeIsCPU:
		return partOfTime(a.timeOf(share), a.Clock.Work, ofCPU)
	case math.Abs(a.AllWork.Value-a.Clock.Work.Value) > tolerance*a.Clock.Work.Value:
		// The operators' times are no parts of the run if stages ran side by side, or a slower worker is not shown.
		return partOfTime(a.timeOf(share), a.AllWork, " of operator time")
	}
	return partOfTime(a.timeOf(share), a.Clock.Run.Or(a.Clock.Work), "")
}

func partOfTime(part, whole plan.Figure, unit string) string {
	const nearlyAll = 0.95
	ofWhole := " of the " + whole.As(plan.Exact).Duration() + unit
	switch {
	case !whole.Known():
		return part.Duration() + unit
	case part.Value >= nearlyAll*whole.Value:
		return "nearly all" + ofWhole
	}
	return part.Duration() + ofWhole
}

// stageShares divides a share of the work among the stages.
type stageShares map[*plan.Stage]float64

// inStages names the stage that has all or most of a share, or else counts those that have it between them.
func (a *Pass) inStages(shares stageShares) string {
	const (
		all      = 0.995 // the rest is lost in rounding
		printing = 1.02  // a time is printed with three digits
		enough   = 0.75  // with less in the busy stages, their count would hide how far the work is spread
	)
	if len(a.Stages) == 1 {
		return ""
	}
	total := 0.0
	for _, s := range a.Stages {
		total += shares[s]
	}
	busy, held := 0, 0.0
	for _, s := range a.Stages {
		switch share := shares[s]; {
		case share > total/2 && s.CPU.Known() && a.timeOf(plan.Exactly(share)).Value > printing*s.CPU.Value:
			return "" // the engine gives the stage less than its operators, as Athena can
		case share > all*total:
			return ", in " + s.Name
		case share > total/2:
			return ", mostly in " + s.Name
		case share >= NoteShare*total:
			busy++
			held += share
		}
	}
	if busy < 2 || held < enough*total {
		return ""
	}
	return ", over " + wording.Plural(busy, "stage")
}
