package analyzer

// The work by the parts of the user's SQL, and how the verdict tells of it.

import (
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// shareParts adds up the work of each CTE, subquery and view. One that the planner has merged into another has none.
func shareParts(p *plan.Plan) {
	if p.Work == "" {
		return
	}
	for _, part := range p.Parts {
		part.AddUp()
	}
}

// costlySteps returns the few parts that stand out by their time, or by their cost in a plan that has no times.
func (a *Pass) costlySteps() (costly []*plan.Part) {
	const (
		most     = 3
		least    = 0.1 // of the work
		ofLeader = 0.5 // with less, a part is not in the same class as the first
	)
	steps := a.Steps()
	if len(steps) == 0 || !a.Timed && a.Work != plan.ByCost || a.Unplaced().Share.Value > steps[0].Share.Value {
		return nil
	}
	for _, part := range steps[:min(len(steps), most)] {
		if part.Share.Value >= max(least, ofLeader*steps[0].Share.Value) {
			costly = append(costly, part)
		}
	}
	return costly
}

// whichStepsCost says which CTEs take the time. It is empty if none stands out, or only the main query does.
func (a *Pass) whichStepsCost() string {
	costly := a.costlySteps()
	if len(costly) == 0 || len(costly) == 1 && costly[0].Kind == plan.MainPart {
		return ""
	}
	subject := "The most " + a.Profile.Time
	if !a.Timed {
		subject = "The most estimated cost"
	}
	if slices.ContainsFunc(costly, mostlyUnsure) {
		subject += " probably"
	}
	items := make([]string, len(costly))
	for i, part := range costly {
		amount := part.Share.Percent()
		if a.Timed {
			amount = part.Time.Duration()
		}
		items[i] = wording.Part(part) + " (" + amount + ")"
	}
	return subject + " goes to " + strings.Join(items, ", then ") + "."
}

func mostlyUnsure(part *plan.Part) bool {
	unsure := 0.0
	for _, op := range part.Operators {
		if op.Unsure {
			unsure += op.Share.Value
		}
	}
	return unsure > part.Share.Value/2
}

// costlierSteps is for a finding that explains only some of the time, while more of it is in another CTE.
func (a *Pass) costlierSteps(c *inquiry) string {
	const most = 0.5
	costly := a.costlySteps()
	if !a.Timed || c.wait.Known() || c.share.Value >= most || len(costly) == 0 || !costly[0].HasName() {
		return ""
	}
	if len(c.marked) > 0 && c.marked[0].Part == costly[0] {
		return ""
	}
	return a.whichStepsCost()
}

// Quote gives the SQL that op carries out, as a sentence, or "" if that is not known for certain. Of much SQL it
// gives the longest pieces, as those hold the expressions.
func (a *Pass) Quote(op *plan.Operator) string {
	const mostPieces, longest = 3, 160
	if op.Unsure || len(op.Spans) == 0 {
		return ""
	}
	spans := plan.SpansOf([]*plan.Operator{op})
	sort.SliceStable(spans, func(i, j int) bool { return spans[i].To-spans[i].From > spans[j].To-spans[j].From })
	var pieces []string
	for _, span := range spans[:min(len(spans), mostPieces)] {
		text := wording.Shorten(span.In(a.SQL), 10*longest) // a list of values may have megabytes
		pieces = append(pieces, "“"+wording.Shorten(strings.Join(strings.Fields(text), " "), longest)+"”")
	}
	return "Its SQL has " + wording.List(pieces) + "."
}

// linesOf gives a hot spot's lines, as an aside. It is empty where the verdict names the costly parts instead.
func (a *Pass) linesOf(spot plan.Hotspot) string {
	alike := slices.DeleteFunc(slices.Clone(spot.Operators), func(op *plan.Operator) bool {
		return op.Kind != spot.Top.Kind
	})
	lines := plan.SQLLinesOf(alike)
	if lines == nil || a.whichStepsCost() != "" {
		return ""
	}
	if slices.ContainsFunc(alike, func(op *plan.Operator) bool { return op.Unsure }) {
		return " (perhaps at " + wording.Lines(lines...) + " of the SQL)"
	}
	return " (at " + wording.Lines(lines...) + " of the SQL)"
}
