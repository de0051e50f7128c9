package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Sorts and scans are ordinary, so without times they must be this many times the engine's limit.
const hugeSize = 100

var largeSort = &analyzer.Rule{
	ID: "large-sort", Title: "Large sort",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "A sort holds all its rows before it returns the first.",
	When: "Reported when an ORDER BY without a LIMIT sorts %v rows or more, or when a LIMIT keeps or an OFFSET skips " +
		"that many sorted rows. It is a warning from %v of the work. " +
		"A sort that a window, a merge join or a grouping needs is not reported.",
	Thresholds: []any{count(analyzer.HugeResultRows), percent(largeShare)},
	Run:        findLargeSorts,
}

func findLargeSorts(a *pass) {
	for _, op := range a.Operators {
		reportDeepOffset(a, op)
		rows := op.Output()
		isFinalTopN := op.Kind == plan.Limit && op.Variant == plan.KeepsTop && !op.Partial
		if isFinalTopN && op.Rows.Value >= analyzer.HugeResultRows {
			reportHugeLimit(a, op)
		}
		if op.Kind != plan.Sort || op.Variant != 0 || rows.Value < analyzer.HugeResultRows {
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
			Operators: marked, Stake: steps, Least: largeShare, Size: sizeOf(rows, a.Profile.Limits.Handled*hugeSize),
			Explain: func() *finding { return explainLargeSort(a, op, user) },
		})
	}
}

// reportDeepOffset finds a page that is taken from far down a sorted result. No plan prints the OFFSET, but a plain
// LIMIT takes no more rows than it returns. Trino numbers the rows of a top-N, and filters by that number.
func reportDeepOffset(a *pass, op *operator) {
	const skippedForEachKept = 10
	feed, filters := op.Feed(), op.Kind == plan.Filter && isComparison(op.Where, ">")
	if feed == nil || !filters && (op.Kind != plan.Limit || op.Variant != 0) || !op.Rows.Known() {
		return
	}
	if feed.Rows.Value < max(analyzer.HugeResultRows, skippedForEachKept*op.Rows.Value) {
		return
	}
	steps := []*operator{op}
	var sort *operator
	for in := feed; in != nil && len(steps) < mostAtStake; in = in.Feed() {
		numbers := in.Name == "RowNumber" && len(in.By) == 0
		if !in.Relays() && !numbers && in.Kind != plan.Limit && in.Kind != plan.Sort {
			break
		}
		steps = append(steps, in)
		if in.Variant == plan.KeepsTop || in.Kind == plan.Sort && !filters {
			sort = in
		}
	}
	if sort == nil || len(sort.By) == 0 || filters && scansOf(op.Where) != nil {
		return
	}
	a.Report(suspect{
		Operators: []*operator{sort, op}, Stake: steps, Least: largeShare, Size: handledSize(a, feed.Rows),
		Explain: func() *finding {
			return say(true, "OFFSET sorts %s of %s to return the last %s",
				feed.Rows.Rows(), tablesOf(a, sort), op.Rows.Count()).
				Because("Every row before the page is sorted by %s and then skipped.", wording.Keys(sort.By)).
				Fix("Page by key instead: filter for the rows that sort after the previous page's last, " +
					"and drop the OFFSET.").
				But("The sort key must be unique and never NULL, or rows are lost between pages.")
		},
	})
}

// reportHugeLimit finds a top-N that is far from few. It keeps its rows in a heap, which is slower than a plain sort.
func reportHugeLimit(a *pass, top *operator) {
	if user := workerAbove(top); user != nil && user.Name == "RowNumber" {
		return // an OFFSET
	}
	steps := append(relays(top.Feed()), top)
	if partial := analyzer.Origin(top.Feed()); partial != nil && partial.Variant == plan.KeepsTop {
		steps = append(steps, partial)
	}
	a.Report(suspect{Operators: []*operator{top}, Stake: steps, Least: largeShare, Explain: func() *finding {
		return say(true, "ORDER BY with a huge LIMIT keeps %s of %s in order", top.Rows.Rows(), tablesOf(a, top)).
			Because("Each worker holds up to that many rows by %s, and one node then ranks them all again.",
				wording.Keys(top.By)).
			Fix("Lower the LIMIT, or choose the rows with a filter instead; both change the result.")
	}})
}

// needsOrder reports whether user may rely on a sort, or cuts it short. Sorted rows also make a table quicker to read.
func needsOrder(user, sort *operator) bool {
	switch user.Kind {
	case plan.Join:
		return user.Joins.Method == plan.MergeJoin
	case plan.Aggregate:
		if user.Variant != 0 || slices.ContainsFunc(user.Computes, listsInOrder) {
			return true
		}
		return slices.ContainsFunc(user.By, func(key *plan.Expr) bool {
			return len(sort.By) == 0 || key.Fingerprint() == sort.By[0].Fingerprint()
		})
	}
	return true
}

// listsInOrder reports whether e has an aggregate, such as string_agg, whose value shows the order of its rows.
func listsInOrder(e *plan.Expr) bool {
	return contains(e, func(node *plan.Expr) bool { return node.Is(plan.Call) && strings.HasSuffix(node.Name, "agg") })
}

func explainLargeSort(a *pass, op, user *operator) *finding {
	measured := op.Rows.Known()
	f := say(measured, "ORDER BY sorts all %s of %s", op.Output().Rows(), a.Describe(op.Feed())).
		Because("It %s %s by %s.", expects(measured, "order"), op.OutputBytes().Bytes(), wording.Keys(op.By))
	if user != nil {
		return f.Fix("Drop the subquery's ORDER BY: the steps above it do not keep the order.").
			But("The result changes if an aggregate such as string_agg or array_agg relies on that order.")
	}
	return f.Fix("Add a LIMIT if only the first rows are read, or drop the ORDER BY if the order is not needed; " +
		"both change the result.").ChangesResult().
		Fix("Select fewer or narrower columns.").ChangesResult()
}
