package rules

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
)

// The subquery's rows against the outer query's. Below this, NOT EXISTS would do the same work.
const notInFactor = 2

var notIn = &analyzer.Rule{
	ID: "not-in", Title: "NOT IN over a large subquery",
	Why: "One NULL in the subquery changes the answer for every row, so the engine must hold all of it, and cannot swap the sides.",
	When: fmt.Sprintf("NOT IN holds a subquery with %d times the rows of the outer query, or runs as a nested loop. "+
		"One that is broadcast is reported as large-broadcast.", notInFactor),
	Run: findNotIn,
}

func findNotIn(a *pass) {
	for _, join := range a.Operators {
		if join.Kind != plan.Join || !join.Joins.NotIn || len(join.Inputs) < 2 {
			continue
		}
		held, probed := analyzer.DistinctRows(join.Input(plan.Build)), analyzer.DistinctRows(join.Input(plan.Probe))
		x := analyzer.Arrival(join.Input(plan.Build))
		looped := join.Joins.Method == plan.NestedLoop
		if !looped && (held.Value < notInFactor*probed.Value || x != nil && x.Movement == plan.Broadcast && isLargeBroadcast(a, x)) {
			continue
		}
		if held.Value < fewRows {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{join}, Stake: slices.Concat([]*operator{join}, relays(join.Input(plan.Build))),
			Size: sizeOf(held, a.Profile.Limits.Handled),
			Explain: func() *finding {
				f := say(join.Rows.Known(), "NOT IN holds all of %s in memory", a.Describe(join.Input(plan.Build))).
					Because("It keeps %s to check %s of %s.", held.Rows(), probed.Count(), a.Describe(join.Input(plan.Probe)))
				return offerNotExists(f, join)
			},
		})
	}
}

func offerNotExists(f *finding, join *operator) *finding {
	shape := ""
	if j := join.Joins; len(j.ProbeBy) == 1 {
		shape = sketchNotExists(j.ProbeBy[0], j.BuildBy[0])
	}
	return f.Sketch("Write NOT IN as NOT EXISTS, or as a LEFT JOIN that keeps the rows with no match.", shape).
		But("The result changes if either column has a NULL: NOT IN then drops rows that NOT EXISTS keeps.")
}
