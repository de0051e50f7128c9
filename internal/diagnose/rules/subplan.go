package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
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
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The subquery runs again for each outer row, where a join would read its table once.",
	When: "Reported when a SubPlan runs %v times or more and its result is not hashed. The saving is all of " +
		"the SubPlan's time. In a plan without times, it is a warning from %v runs on one worker.",
	Thresholds: []any{subplanLoops, count(subplanRuns)},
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
	c := correlationOf(a, op)
	if len(c.terms) > 0 {
		f.Because("It depends on the outer row by %s.", wording.Condition(c.condition()))
	}
	if slices.ContainsFunc(op.Parent.Where.Conjuncts(), testsSubqueryUnderOr) {
		advice := "LEFT JOIN the subquery's DISTINCT keys, and write the test as key IS NOT NULL."
		if !c.byKeysAlone() {
			advice = "LEFT JOIN the subquery's table on its whole condition, write the test as key IS NOT NULL, " +
				"and keep each outer row only once."
		}
		return f.Because("An IN or EXISTS under an OR cannot be run as a join.").Fix(advice).
			But("For NOT IN the test is key IS NULL, which changes the result if either column has a NULL.")
	}
	if !c.byKeysAlone() {
		return offerJoinOnCondition(a, f, op, c.condition())
	}
	shape := ""
	if grouped := sketchGrouped(c.keys); grouped != "" {
		shape = "SELECT ... FROM ... LEFT JOIN " + grouped + " AS once ON ..."
	}
	return f.Sketch("Compute the subquery once for all keys, with GROUP BY or a window, and join the result.", shape).
		But(keepUnmatched)
}

// offerJoinOnCondition is for a subquery whose answer differs between outer rows with the same key.
func offerJoinOnCondition(a *pass, f *finding, root *operator, condition *plan.Expr) *finding {
	shape := ""
	if scans := a.Scans(root); len(scans) == 1 {
		shape = sketchJoinThenGroup(scans[0], condition)
	}
	return f.Sketch("LEFT JOIN the subquery's table on its whole condition, "+
		"and then aggregate or rank the matches of each outer row.", shape).
		But("The result stays only if the GROUP BY has a unique key of the outer rows, the subquery's other " +
			"conditions go in the ON, and count(*) becomes a count of one of the subquery's columns.")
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
		return a.Describe(owner)
	}
	var tables []string
	for _, input := range owner.Inputs {
		if !input.Aside() {
			tables = append(tables, wording.Tables(a.Lineage, input)...)
		}
	}
	return "the join of " + wording.List(tables)
}

// correlation is how a subquery depends on the outer row.
type correlation struct {
	terms []*plan.Expr // the conditions that use a column from outside
	keys  []*plan.Expr // the subquery's own column, for each of them that is a plain equality
}

// byKeysAlone reports whether outer rows with the same keys get the same answer, so that a GROUP BY can give it.
func (c correlation) byKeysAlone() bool { return len(c.keys) == len(c.terms) }

func (c correlation) condition() *plan.Expr {
	if len(c.terms) == 1 {
		return c.terms[0]
	}
	return &plan.Expr{Kind: plan.And, Name: "AND", Args: c.terms}
}

func correlationOf(a *pass, root *operator) (c correlation) {
	inside := func(e *plan.Expr) bool { return e.Is(plan.ColumnRef) && e.Scan != nil && a.Feeds(e.Scan, root) }
	outside := func(e *plan.Expr) bool { return e.Is(plan.ColumnRef) && !inside(e) }
	for _, op := range subtree(root) {
		for _, term := range conditionsOf(op) {
			// A column that no scan is known for may be the subquery's own, unless it is tested against one that is.
			if !contains(term, outside) || scansOf(term) == nil && !contains(term, inside) {
				continue
			}
			c.terms = append(c.terms, term)
			if !isComparison(term, "=") {
				continue
			}
			own, other := term.Args[0].Bare(), term.Args[1].Bare()
			if inside(other) {
				own, other = other, own
			}
			if inside(own) && !contains(other, inside) {
				c.keys = append(c.keys, own)
			}
		}
	}
	return c
}

// conditionsOf lists all that an operator tests.
func conditionsOf(op *operator) []*plan.Expr {
	terms := op.Where.Conjuncts()
	if op.Reads != nil {
		terms = append(terms, op.Reads.Lookup.Conjuncts()...)
	}
	if op.Joins != nil {
		terms = slices.Concat(terms, op.Joins.On.Conjuncts(), op.Joins.Residual.Conjuncts())
	}
	return terms
}
