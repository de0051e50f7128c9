package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// The subquery's rows against the outer query's. Below this, NOT EXISTS would do the same work.
const notInFactor = 2

var notIn = &analyzer.Rule{
	ID: "not-in", Title: "NOT IN over a large subquery",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "One NULL in the subquery changes the answer for every row, so the engine must hold all of it, " +
		"and cannot swap the sides.",
	When: "Reported when the subquery of a NOT IN has at least %v times the rows of the outer query, " +
		"or when NOT IN runs as a nested loop. If the subquery is broadcast, the finding is large-broadcast instead.",
	Thresholds: []any{notInFactor},
	Run:        findNotIn,
}

func findNotIn(a *pass) {
	for _, join := range a.Operators {
		if !isWholeJoin(join) || !join.Joins.NotIn {
			continue
		}
		probe, build := join.Input(plan.Probe), join.Input(plan.Build)
		held, probed := analyzer.DistinctRows(build), analyzer.DistinctRows(probe)
		looped := join.Joins.Method == plan.NestedLoop
		toldAsBroadcast := isBroadcast(build) && isLargeBroadcast(a, analyzer.Arrival(build))
		if held.Value < fewRows || !looped && (held.Value < notInFactor*probed.Value || toldAsBroadcast) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{join}, Stake: withRelays(join, build), Size: handledSize(a, held),
			Explain: func() *finding {
				if looped {
					return offerNotExists(say(join.Rows.Known(), "NOT IN compares every row of %s with every row of %s",
						a.Describe(probe), a.Describe(build)).
						Because("It runs as a nested loop, of %s by %s.", probed.Rows(), held.Count()), join)
				}
				f := say(join.Rows.Known(), "NOT IN holds all of %s in memory", a.Describe(build)).
					Because("It keeps %s to check %s of %s.", held.Rows(), probed.Count(), a.Describe(probe))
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
