package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// With fewer rows than this on one side, as with a scalar subquery or a short list, a loop is the right join.
const loopRows = 8

var crossJoin = &analyzer.Rule{
	ID: "cross-join", Title: "Cross join", Alert: plan.NestedLoopAlert,
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "With no equality to match on, the work grows with the product of the two sides.",
	When: "Reported when a nested loop or cross join has %v rows or more on each side, " +
		"and uses no index on the inner side. Redshift's own message about a nested loop is always a warning.",
	Thresholds: []any{loopRows},
	Run:        findCrossJoins,
}

func findCrossJoins(a *pass) {
	warning, found := engineSays(a, "Nested Loop"), false
	for _, join := range a.Operators {
		if join.Kind != plan.Join || join.Joins.Method != plan.NestedLoop {
			continue
		}
		probe, build := join.Input(plan.Probe), join.Input(plan.Build)
		outer, inner := analyzer.DistinctRows(probe), analyzer.DistinctRows(build)
		standing := analyzer.Weighed
		switch {
		case warning.Line > 0:
			standing, found = analyzer.Certain, true
		case min(outer.Value, inner.Value) < loopRows || probesIndex(a, join) || isLateral(join):
			continue
		}
		a.Report(suspect{
			Operators: []*operator{join, filterAbove(join)}, Stake: append(charged(join), buffers(build)...),
			Standing: standing, Size: sizeOf(outer.Times(inner), a.Profile.Limits.Pairs),
			Explain: func() *finding { return explainCrossJoin(a, join, outer, inner).At(join.Line, warning.Line) },
		})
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

// probesIndex reports whether a loop looks its inner rows up, rather than go through them all.
func probesIndex(a *pass, join *operator) bool {
	if join.Input(plan.Build) == nil {
		return false
	}
	scans := a.Scans(join.Input(plan.Build))
	return slices.ContainsFunc(scans[:min(len(scans), 4)], func(scan *operator) bool {
		looksUp := scan.Reads.Lookup != nil || len(scan.Children) > 0 // a bitmap scan's condition is its child's
		return scan.Reads.Indexed && scan.Stage == join.Stage && looksUp
	})
}

// filterAbove finds the filter that holds a Trino cross join's condition, and most of its time.
func filterAbove(join *operator) *operator {
	if up := join.Consumer; up != nil && up.Where != nil && up.Kind != plan.Join && up.Stage == join.Stage {
		return up
	}
	return nil
}

// testsPairsOf reports whether next hashes on one table of a cross join and only tests the other. The query then
// lacks no condition: the optimizer has joined its tables in another order.
func testsPairsOf(a *pass, next, cross *operator) bool {
	if next == nil || !joinsByKey(next) || !usesSeveralTables(next.Joins.Residual) {
		return false
	}
	hashed := scansOf(slices.Concat(next.Joins.ProbeBy, next.Joins.BuildBy)...)
	return slices.ContainsFunc(scansOf(next.Joins.Residual), func(scan *operator) bool {
		return a.Feeds(scan, cross) && !slices.Contains(hashed, scan)
	})
}

func explainCrossJoin(a *pass, join *operator, outer, inner plan.Figure) *finding {
	measured := join.Rows.Known()
	f := say(measured, "the join compares every row of %s with every row of %s",
		a.Describe(join.Input(plan.Probe)), a.Describe(join.Input(plan.Build))).
		Because("It %s %s pairs: %s by %s.",
			expects(measured, "test"), outer.Times(inner).Count(), outer.Rows(), inner.Count())
	condition := join.Joins.Residual
	if filter := filterAbove(join); filter != nil && condition == nil {
		condition = filter.Where
	}
	if next := workerAbove(join); condition == nil && testsPairsOf(a, next, join) {
		condition = next.Joins.Residual
		f.Because("The optimizer pairs them because the next join's condition, %s, has no equality to hash on.",
			wording.Condition(condition))
		return offerEquality(a, f, next, condition)
	}
	if condition == nil {
		return f.Because("It has no condition.").
			Fix("Add the missing join condition, which changes the result.").
			Fix("If every pair is meant, as with a calendar, aggregate each side first.")
	}
	f.Because("Its condition, %s, has no equality to hash on.", wording.Condition(condition))
	return offerEquality(a, f, join, condition)
}
