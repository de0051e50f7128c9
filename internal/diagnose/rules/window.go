package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const rowsForEachValue = 4

var windowForOneValue = &analyzer.Rule{
	ID: "window-for-one-value", Title: "A window where an aggregate would do",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "A window moves and sorts every row, while an aggregate reduces the rows where they lie and " +
		"moves only one for each key.",
	When: "Reported when a window with PARTITION BY is followed by a DISTINCT, or by a filter such as " +
		"row_number() = 1, that keeps at most one row in %v. It is a warning from %v of the work. " +
		"Rows that neither move nor spill are ranked about as quickly as they could be grouped and joined back, " +
		"so such a filter is not reported.",
	Thresholds:    []any{rowsForEachValue, percent(largeShare)},
	NeedsWholeRun: true,
	Run:           findWindowsForOneValue,
}

func findWindowsForOneValue(a *pass) {
	for _, window := range a.Operators {
		partitioned := window.Kind == plan.Window && len(window.By) > 0
		if !partitioned || window.Variant == plan.KeepsTop || window.Rows.Value < fewRows {
			continue
		}
		user := workerAbove(window)
		for user != nil && user.Kind == plan.Sort {
			user = workerAbove(user)
		}
		keepsFew := user != nil && user.Rows.Known() && user.Rows.Value*rowsForEachValue <= window.Rows.Value
		if !keepsFew || !picksOne(a, user, window) {
			continue
		}
		if user.Kind != plan.Aggregate && a.Profile.StoresByKey && !slices.ContainsFunc(withSorts(window), movesOrSpills) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{window, user}, Stake: append(withSorts(window), user), Least: largeShare,
			Size: handledSize(a, window.Rows),
			Explain: func() *finding {
				return say(true, "a window over all of %s is used for one value for each %s",
					tablesOf(a, window), wording.Keys(window.By)).
					Because("It sorts %s, of which %s are kept.", window.Rows.Rows(), user.Rows.Count()).
					Sketch("Use GROUP BY with an aggregate such as max instead, "+
						"and join back to the table if you need the whole row.", sketchGrouped(window.By)).
					But("Joining back returns every row that ties, where row_number keeps one, " +
						"and loses the rows whose key or value is NULL.")
			},
		})
	}
}

func movesOrSpills(op *operator) bool { return op.Kind == plan.Receive || op.SpillLine > 0 }

// picksOne reports whether user keeps one row for each of the window's partitions.
func picksOne(a *pass, user, window *operator) bool {
	if user.Kind == plan.Aggregate {
		// Where the plan hides the DISTINCT, it shows as a grouping by the window's key and by its result.
		isComputed := func(key *plan.Expr) bool { return !key.Bare().Is(plan.ColumnRef) }
		groupsByResult := slices.ContainsFunc(user.By, isComputed) && hasKeys(user, window.By[:1])
		return user.Variant == plan.Deduplicates || a.Profile.HidesProjection && groupsByResult
	}
	return slices.ContainsFunc(user.Where.Conjuncts(), func(term *plan.Expr) bool {
		return term.Name == "=" && testsWindowResult(term)
	})
}

// testsWindowResult reports whether a condition above a window may be about what the window computed.
// The planner prints a subquery's columns by its own names, so there a small number is taken for a rank.
func testsWindowResult(condition *plan.Expr) bool {
	const mostRankDigits = 2
	ranks := contains(condition, func(node *plan.Expr) bool {
		return node.Is(plan.Call) || node.Is(plan.Opaque) && !node.Constant()
	})
	if ranks || scansOf(condition) != nil {
		return ranks
	}
	return !slices.ContainsFunc(condition.Args, func(side *plan.Expr) bool {
		return side.Constant() && len(side.Text) > mostRankDigits
	})
}

// withSorts lists an operator with the windows, sorts and exchanges that prepare its rows.
func withSorts(op *operator) []*operator {
	operators := []*operator{op}
	for in := op.Feed(); in != nil && len(operators) < mostAtStake; in = in.Feed() {
		if !in.Relays() && in.Kind != plan.Sort && in.Kind != plan.Window {
			break
		}
		operators = append(operators, in)
	}
	return operators
}
