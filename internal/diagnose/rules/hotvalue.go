package rules

// A key that is frequent on both sides of a join pairs all its rows with each other. It need not have enough rows
// to skew the join's inputs, so it shows only as one long chain in the hash table.

import "github.com/planscope/planscope/plan"

const hotChainFactor = 100 // the longest chain against the mean

// hasHotValue reports whether one value of a join's key is frequent, and the others are too rare to give the join
// so many matches for each row.
func hasHotValue(join *operator, matches float64) bool {
	chains := join.Joins.Chains
	standsOut := chains.Longest.Value >= max(fewRows, hotChainFactor*chains.Mean.Value)
	return standsOut && 2*chains.Mean.Value < matches
}

func offerWithoutHotValue(f *finding, join *operator) {
	chains := join.Joins.Chains
	f.At(join.Line, chains.Line).
		Because("One bucket of its hash table holds %s, against a mean of %s.",
			chains.Longest.Rows(), chains.Mean.As(plan.Approximate).Count()).
		Fix("If the hot value is a placeholder, such as -1 or 'unknown', exclude it in the join's ON condition.").ChangesResult().
		But("Excluding a value drops its matches from the result.")
	if !repeatsElsewhere(join) {
		offerHotValues(f, join.Joins.BuildBy)
	}
}
