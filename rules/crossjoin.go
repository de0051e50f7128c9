package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// With fewer rows than this on one side, as with a scalar subquery or a short list, a loop is the right join.
const loopRows = 8

var crossJoin = &analyzer.Rule{
	ID: "cross-join", Title: "Cross join",
	Why: "With no equality to match on, the work grows with the product of the two sides.",
	When: fmt.Sprintf("A nested loop or cross join has %d rows or more on each side, and no index on the inner one. "+
		"Redshift's own warning always counts.", loopRows),
	Causes:   []*analyzer.Rule{plannerSettings},
	YieldsTo: []*analyzer.Rule{notIn},
	Run:      findCrossJoins,
}

func findCrossJoins(a *pass) {
	warning, found := engineSays(a, "Nested Loop"), false
	for _, join := range a.Operators {
		if join.Kind != plan.Join || join.Joins.Method != plan.NestedLoop {
			continue
		}
		outer, inner := analyzer.DistinctRows(join.Input(plan.Probe)), analyzer.DistinctRows(join.Input(plan.Build))
		s := suspect{
			Operators: []*operator{join, filterAbove(join)}, Stake: slices.Concat(charged(join), buffers(join.Input(plan.Build))),
			Size:    sizeOf(outer.Times(inner), a.Profile.Limits.Pairs),
			Explain: func() *finding { return explainCrossJoin(a, join, outer, inner).At(join.Line, warning.Line) },
		}
		switch {
		case warning.Line > 0:
			s.Standing, found = analyzer.Certain, true
		case min(outer.Value, inner.Value) < loopRows || probesIndex(a, join) || isLateral(join):
			continue
		}
		a.Report(s)
	}
	if warning.Line > 0 && !found {
		a.Report(suspect{Standing: analyzer.Certain, Explain: func() *finding {
			return say(false, "%s warns of a nested loop join", a.Profile.Name).At(warning.Line).
				Because("It is not among the operators that were pasted.").Fix("Give the join an equality.")
		}})
	}
}

// buffers lists what a loop reads again for each outer row.
func buffers(inner *operator) []*operator {
	if inner == nil {
		return nil
	}
	return slices.DeleteFunc(subtree(inner), func(op *operator) bool { return op != inner && op.Loops.Value <= 1 })
}

func probesIndex(a *pass, join *operator) bool {
	if join.Input(plan.Build) == nil {
		return false
	}
	scans := a.Scans(join.Input(plan.Build))
	return slices.ContainsFunc(scans[:min(len(scans), 4)], func(scan *operator) bool {
		return scan.Reads.Indexed && scan.Stage == join.Stage && (scan.Reads.Lookup != nil || len(scan.Children) > 0)
	})
}

// filterAbove finds the filter that holds a Trino cross join's condition, and most of its time.
func filterAbove(join *operator) *operator {
	if up := join.Consumer; up != nil && up.Where != nil && up.Kind != plan.Join && up.Stage == join.Stage {
		return up
	}
	return nil
}

func explainCrossJoin(a *pass, join *operator, outer, inner plan.Figure) *finding {
	measured := join.Rows.Known()
	f := say(measured, "the join compares every row of %s with every row of %s", a.Describe(join.Input(plan.Probe)), a.Describe(join.Input(plan.Build))).
		Because("It %s %s pairs: %s by %s.", expects(measured, "test"), outer.Times(inner).Count(), outer.Rows(), inner.Count())
	condition := join.Joins.Residual
	if filter := filterAbove(join); filter != nil && condition == nil {
		condition = filter.Where
	}
	if condition == nil {
		return f.Because("It has no condition.").
			Fix("Add the missing join condition, which changes the result.").
			Fix("If every pair is meant, as with a calendar, aggregate each side first.")
	}
	f.Because("Its condition, %s, has no equality to hash on.", wording.Condition(condition))
	return offerEquality(a, f, join, condition)
}

// offerEquality picks the rewrite that gives a join's condition an equality, by the condition's form.
func offerEquality(a *pass, f *finding, join *operator, condition *plan.Expr) *finding {
	if offerWindow(a, f, join, condition) {
		return f
	}
	terms := condition.Conjuncts()
	find := func(passes func(*plan.Expr) bool) *plan.Expr {
		if i := slices.IndexFunc(terms, passes); i >= 0 {
			return terms[i]
		}
		return nil
	}
	if equality := nullSafeEquality(terms); equality != nil {
		return f.Sketch("Replace IS NOT DISTINCT FROM with a plain equality, and join the NULL keys in a UNION ALL branch if they must match.",
			innerOnly(join, sketchNullSafe(equality.Args[0], equality.Args[1])))
	}
	if or := find(func(e *plan.Expr) bool { return e.Is(plan.Or) }); or != nil {
		return offerUnion(f, join, condition, or)
	}
	if equality := find(mixesSides); equality != nil {
		return f.Fix("Rearrange " + wording.Condition(equality) + " so that each side of the = uses one table only; the join can then hash on it.")
	}
	if find(searchesText) != nil {
		return f.Fix("Extract the part that must match, such as a prefix, a word or a domain, into a column, and join on that with an equality.").
			But("Keep the present condition as well, and check that every match has the extracted part, or the result changes.")
	}
	if value := rangeValue(terms); value != nil {
		return f.Sketch("Join on a bucket as well, such as the day: list each range once for every bucket that it covers, and match buckets by equality.",
			innerOnly(join, sketchBuckets(condition, value))).
			Fix("If the ranges are days of a calendar, aggregate to one row a day first and use a window.")
	}
	if find(isHashable) != nil {
		return offerAnalyze(a, f.But("The condition could be hashed, so the optimizer chose the loop: it expected few rows, or hash joins are switched off."), a.Scans(join))
	}
	return f.Fix("Add an equality that every matching pair satisfies, so that the join can hash on it.")
}

func isHashable(e *plan.Expr) bool {
	return e.Is(plan.Comparison) && e.Name == "=" && len(scansOf(e.Args[0])) == 1 && len(scansOf(e.Args[1])) == 1
}

func offerUnion(f *finding, join *operator, condition, or *plan.Expr) *finding {
	if join.Joins.Type != "inner" {
		return f.Fix("Find the matches with a UNION ALL of inner joins, one for each arm of the OR, and join the outer table to those by its key.").
			But("Each join must leave out the pairs of the arms before it, or they come twice.")
	}
	return f.Sketch("Give each arm of the OR its own join, and combine them with UNION ALL; each leaves out the pairs of the arms before it, so the result stays.",
		sketchOrJoin(condition, or))
}

// innerOnly drops a shape that would lose the unmatched rows of an outer join.
func innerOnly(join *operator, shape string) string {
	if join.Joins.Type != "inner" {
		return ""
	}
	return shape
}

func nullSafeEquality(terms []*plan.Expr) *plan.Expr {
	for _, term := range terms {
		if term.Is(plan.Not) && term.Args[0].Is(plan.Comparison) && term.Args[0].Name == "IS DISTINCT FROM" {
			return term.Args[0]
		}
		if term.Is(plan.Comparison) && term.Name == "IS NOT DISTINCT FROM" {
			return term
		}
	}
	return nil
}

func searchesText(e *plan.Expr) bool {
	return contains(e, func(node *plan.Expr) bool {
		searches := slices.Contains([]string{"strpos", "position", "starts_with", "contains", "charindex"}, functionOf(node))
		return searches || node.Kind == plan.Comparison && strings.HasSuffix(node.Name, "LIKE") || strings.HasPrefix(functionOf(node), "regexp")
	})
}

// rangeValue returns what the terms place within a range: the value that is bounded twice, or else one that is bounded.
func rangeValue(terms []*plan.Expr) (value *plan.Expr) {
	seen := map[string]bool{}
	for _, term := range terms {
		if !isInequality(term) || slices.ContainsFunc(term.Args, usesSeveralTables) {
			continue
		}
		if term.Name == "BETWEEN" {
			return term.Args[0]
		}
		for _, side := range term.Args {
			if seen[side.Text] {
				return side
			}
			seen[side.Text] = true
		}
		value = term.Args[0]
	}
	return value
}
