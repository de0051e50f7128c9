package rules

import (
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	hugeResultRows = 100_000 // more than anyone reads
	sortShare      = 0.35
	// Sorts and results are ordinary, so without times they must be this many times the engine's limit.
	hugeSize = 100
)

var largeSort = &analyzer.Rule{
	ID: "large-sort", Title: "Large sort",
	Why: "A sort holds all its rows before it returns the first.",
	When: "Reported when an ORDER BY without a LIMIT sorts %v rows or more. " +
		"It is a warning from %v of the work. A sort that a window, a merge join or a grouping needs is not reported.",
	Thresholds: []any{count(hugeResultRows), percent(sortShare)},
	Causes:     []*analyzer.Rule{joinExplosion, rowExpansion, crossJoin},
	YieldsTo:   []*analyzer.Rule{singleNode},
	Run:        findLargeSorts,
}

func findLargeSorts(a *pass) {
	for _, op := range a.Operators {
		rows := op.Output()
		if op.Kind != plan.Sort || op.Variant != 0 || rows.Value < hugeResultRows {
			continue
		}
		steps, user := []*operator{op}, op.Consumer
		for user != nil && (user.Relays() || user.Variant == plan.MergesRuns) && len(steps) < mostAtStake {
			steps, user = append(steps, user), user.Consumer
		}
		if user != nil && needsOrder(user, op) {
			continue
		}
		marked := slices.DeleteFunc(slices.Clone(steps), func(step *operator) bool { return step.Kind == plan.Project })
		a.Report(suspect{
			Operators: marked, Stake: steps, Least: sortShare, Size: sizeOf(rows, a.Profile.Limits.Handled*hugeSize),
			Explain: func() *finding { return explainLargeSort(a, op, user) },
		})
	}
}

// needsOrder reports whether user may rely on a sort, or cuts it short. Sorted rows also make a table quicker to read.
func needsOrder(user, sort *operator) bool {
	switch user.Kind {
	case plan.Join:
		return user.Joins.Method == plan.MergeJoin
	case plan.Aggregate:
		return user.Variant != 0 || slices.ContainsFunc(user.By, func(key *plan.Expr) bool {
			return len(sort.By) == 0 || key.Fingerprint() == sort.By[0].Fingerprint()
		})
	}
	return true
}

func explainLargeSort(a *pass, op, user *operator) *finding {
	measured := op.Rows.Known()
	f := say(measured, "ORDER BY sorts all %s of %s", op.Output().Rows(), a.Describe(op.Feed())).
		Because("It %s %s by %s.", expects(measured, "order"), op.OutputBytes().Bytes(), wording.Keys(op.By))
	if user != nil {
		return f.Fix("Drop the subquery's ORDER BY: the steps above it do not keep the order.")
	}
	return f.Fix("Add a LIMIT if only the first rows are read, or drop the ORDER BY if the order is not needed; " +
		"both change the result.").
		Fix("Select fewer or narrower columns.")
}
