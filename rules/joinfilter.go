package rules

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	rejectedFactor = 10 // pairs dropped for each row of the join's input or output
	joinFilterPace = 5  // where the plan does not count them: times the usual for a row
	equalityPace   = 2  // the same for an equality, which few pairs are likely to pass
)

var joinFilter = &analyzer.Rule{
	ID: "join-filter", Title: "A join's filter drops most pairs",
	Why: "The join hashes on a key that many rows share, and then tests the rest of its condition on every pair that the key matches.",
	When: fmt.Sprintf("A hash or merge join has a further condition, and either rejects %d pairs for each row or takes %d times the usual time for a row "+
		"(%d times if the condition is an equality).", rejectedFactor, joinFilterPace, equalityPace),
	YieldsTo: []*analyzer.Rule{joinExplosion},
	Run:      findJoinFilters,
}

func findJoinFilters(a *pass) {
	for _, join := range a.Operators {
		if join.Kind != plan.Join || join.Joins.Method == plan.NestedLoop || join.Joins.Residual == nil || len(join.Inputs) < 2 {
			continue
		}
		rejected := join.Joins.Rejected.Per(join.Rows.Larger(join.Inputs[0].Rows)).Value
		if !join.Joins.Rejected.Known() && !searchesText(join.Joins.Residual) && slices.ContainsFunc(usesIn(join), use.costly) {
			continue // the function explains the time, however few pairs there are
		}
		pace := float64(joinFilterPace)
		if !join.Joins.Rejected.Known() && slices.ContainsFunc(join.Joins.Residual.Conjuncts(), mixesSides) {
			pace = equalityPace
		}
		if rejected < rejectedFactor && (a.Dearness(join) < pace || a.Handled(join).Value < fewRows) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{join}, Remains: 1 / max(rejected, a.Dearness(join)),
			Size: sizeOf(join.Joins.Rejected, a.Profile.Limits.Pairs), Explain: func() *finding { return explainJoinFilter(a, join) },
		})
	}
}

func explainJoinFilter(a *pass, join *operator) *finding {
	j := join.Joins
	f := say(true, "the join on %s matches far more pairs than its filter keeps", wording.Keys(j.ProbeBy)).
		Because("It hashes on that key alone, and tests %s on each pair to return %s.", wording.Condition(j.Residual), join.Rows.Rows())
	if j.Rejected.Known() {
		f.Because("It rejects %s pairs.", j.Rejected.Count())
	} else {
		f.Because("That takes %s.", a.Pace(join)).But("The plan does not count the pairs, and a slow function in the filter looks the same.")
	}
	return offerEquality(a, f, join, j.Residual)
}

// mixesSides reports whether an equality cannot be hashed because one of its sides uses both tables, as in a.x - b.x = 1.
func mixesSides(term *plan.Expr) bool {
	return term.Is(plan.Comparison) && term.Name == "=" && slices.ContainsFunc(term.Args, usesSeveralTables)
}

func usesSeveralTables(e *plan.Expr) bool { return len(scansOf(e)) > 1 }
