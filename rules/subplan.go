package rules

import (
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	subplanLoops = 5    // fewer runs can save little
	subplanRuns  = 1000 // on one worker, in a plan without times
)

const keepUnmatched = "Use a LEFT JOIN to keep the rows with no match; a count is then NULL for them instead of 0."

var correlatedSubplan = &analyzer.Rule{
	ID: "correlated-subplan", Title: "Correlated subquery",
	Why: "The subquery runs again for each outer row, where a join would read its table once.",
	When: "Reported when a SubPlan runs %v times or more and its result is not hashed. The saving is all of " +
		"the SubPlan's time. In a plan without times, it is a warning from %v runs on one worker.",
	Thresholds: []any{subplanLoops, count(subplanRuns)},
	Causes:     []*analyzer.Rule{orcaFallback},
	Run:        findCorrelatedSubplans,
}

func findCorrelatedSubplans(a *pass) {
	hashed := analyzer.HashedSubplans(a.Plan)
	for _, op := range a.Operators {
		if op.Role != plan.SubPlan || op.Parent == nil || op.NeverRan {
			continue
		}
		runs := op.Loops.Or(op.Parent.EstimatedRows.Per(op.Stage.Workers.Or(plan.Exactly(1))))
		// Greenplum 6 prints no loops for a subquery that never returned a row; what it reads has them.
		for below := op; below.Feed() != nil && !below.Loops.Known() && a.Analyzed; below = below.Feed() {
			runs = below.Feed().Loops.Or(runs)
		}
		if runs.Value < subplanLoops || !op.Loops.Known() && hashed[op] {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op, op.Parent}, Stake: subtree(op), Size: runs.Value / subplanRuns,
			Explain: func() *finding { return explainSubplan(a, op, runs) },
		})
	}
}

func explainSubplan(a *pass, op *operator, runs plan.Figure) *finding {
	f := say(a.Analyzed, "a subquery on %s runs again for each row of %s", tablesOf(a, op), outerRows(a, op.Parent)).
		Because("%s %s %s times on one %s.",
			analyzer.SubplanName(op), expects(a.Analyzed, "run"), runs.Full(), a.Profile.Worker)
	shape := ""
	if inner, outer := correlation(a, op); inner != nil {
		f.Because("It depends on the outer row by %s = %s.", wording.Condition(inner), wording.Condition(outer))
		if grouped := sketchGrouped([]*plan.Expr{inner}); grouped != "" {
			shape = "SELECT ... FROM ... LEFT JOIN " + grouped + " AS once ON ..."
		}
	}
	if slices.ContainsFunc(op.Parent.Where.Conjuncts(), testsSubqueryUnderOr) {
		return f.Because("An IN or EXISTS under an OR cannot be run as a join.").
			Fix("LEFT JOIN the subquery's DISTINCT keys, and write the test as key IS NOT NULL.").
			But("For NOT IN the test is key IS NULL, which changes the result if either column has a NULL.")
	}
	return f.Sketch("Compute the subquery once for all keys, with GROUP BY or a window, and join the result.", shape).
		But(keepUnmatched)
}

func testsSubqueryUnderOr(term *plan.Expr) bool {
	return term.Is(plan.Or) && slices.ContainsFunc(term.Disjuncts(), func(arm *plan.Expr) bool {
		return arm.Is(plan.Subquery) || arm.Is(plan.Not) && arm.Args[0].Is(plan.Subquery)
	})
}

func outerRows(a *pass, owner *operator) string {
	if feed := owner.Feed(); feed != nil {
		return a.Describe(feed)
	}
	if owner.Reads != nil {
		return tableOf(owner)
	}
	if owner.Kind != plan.Join {
		return wording.Title(owner)
	}
	var tables []string
	for _, input := range owner.Inputs {
		if !input.Aside() {
			tables = append(tables, wording.Tables(a.Lineage, input)...)
		}
	}
	return "the join of " + wording.List(tables)
}

// correlation finds the equality between a column of the subquery and one from outside it.
func correlation(a *pass, root *operator) (inner, outer *plan.Expr) {
	inside := func(e *plan.Expr) bool { return e.Is(plan.ColumnRef) && e.Scan != nil && a.Feeds(e.Scan, root) }
	for _, op := range subtree(root) {
		for _, term := range op.Where.Conjuncts() {
			if !isComparison(term, "=") {
				continue
			}
			left, right := term.Args[0].Bare(), term.Args[1].Bare()
			if inside(right) {
				left, right = right, left
			}
			if inside(left) && !inside(right) && !right.Constant() {
				return left, right
			}
		}
	}
	return nil, nil
}
