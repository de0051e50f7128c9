package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/wording"
)

const (
	rejectedFactor = 10 // pairs dropped for each row of the join's input or output
	joinFilterPace = 5  // where the plan does not count them: times the usual for a row
	equalityPace   = 2  // the same for an equality, which few pairs are likely to pass
)

var joinFilter = &analyzer.Rule{
	ID: "join-filter", Title: "A join's filter drops most pairs",
	Answer: analyzer.TooManyRows,
	Why: "The join hashes on a key that many rows share, " +
		"and then tests the rest of its condition on every pair that the key matches.",
	When: "Reported when a hash or merge join tests a condition besides its key, and that rejects at least %v " +
		"pairs for each row of the join's probe side or output. Not every plan counts the pairs, so it is also " +
		"reported when such a join takes %v times the usual time for a row. " +
		"If the condition is an equality that cannot be hashed, %v times is enough.",
	Thresholds: []any{rejectedFactor, joinFilterPace, equalityPace},
	Run:        findJoinFilters,
}

func findJoinFilters(a *pass) {
	for _, join := range a.Operators {
		if !joinsByKey(join) || join.Joins.Residual == nil {
			continue
		}
		rejected := join.Joins.Rejected.Per(join.Rows.Larger(join.Inputs[0].Rows)).Value
		counted := join.Joins.Rejected.Known()
		if !counted && !searchesText(join.Joins.Residual) && slices.ContainsFunc(usesIn(join), (*use).costly) {
			continue // the function explains the time, however few pairs there are
		}
		pace := float64(joinFilterPace)
		if !counted && slices.ContainsFunc(join.Joins.Residual.Conjuncts(), mixesSides) {
			pace = equalityPace
		}
		if rejected < rejectedFactor && (a.Dearness(join) < pace || a.Handled(join).Value < fewRows) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{join}, Remains: 1 / max(rejected, a.Dearness(join)),
			Size:    sizeOf(join.Joins.Rejected, a.Profile.Limits.Pairs),
			Explain: func() *finding { return explainJoinFilter(a, join) },
		})
	}
}

func explainJoinFilter(a *pass, join *operator) *finding {
	j := join.Joins
	f := say(true, "the join on %s matches far more pairs than its filter keeps", wording.Keys(j.ProbeBy)).
		Because("It hashes on that key alone, and tests %s on each pair to return %s.",
			wording.Condition(j.Residual), join.Rows.Rows())
	if j.Rejected.Known() {
		f.Because("It rejects %s pairs.", j.Rejected.Count())
	} else {
		f.Because("That takes %s.", a.Pace(join)).
			But("The plan does not count the pairs, and a slow function in the filter looks the same.")
	}
	if hasHotValue(join, a.Dearness(join)) {
		offerWithoutHotValue(f, join)
	}
	return offerEquality(a, f, join, j.Residual)
}
