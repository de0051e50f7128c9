package analyzer

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var crossJoinPairs = byEngine{trino: 10e6, greenplum: 1e6, redshift: 10e6}

var crossJoin = &Rule{
	ID: "cross-join", Title: "Cross join",
	Why: "With no equality to match on, the work grows with the product of the two sides.",
	When: "A nested loop or cross join tries 10 million pairs (Greenplum: 1 million), with more than one row on each side and no index on the inner one. " +
		"Redshift's own warning always counts.",
	causes: []string{"missing-stats", "misestimate"},
	run:    findCrossJoins,
}

func findCrossJoins(a *pass) {
	warning := a.warning("Nested Loop")
	for _, join := range a.Operators {
		if join.Kind != plan.Join || join.Joins.Method != plan.NestedLoop {
			continue
		}
		outer, inner := distinctRows(join.Input(plan.Probe)), distinctRows(join.Input(plan.Build))
		size := outer.Times(inner).Value / crossJoinPairs.of(a)
		if warning.Line > 0 {
			size = max(size, 1)
		} else if size < 1 || outer.Value < 2 || inner.Value < 2 || a.probesIndex(join) {
			continue
		}
		a.report(suspect{
			operators: []*plan.Operator{join}, stake: []*plan.Operator{join, filterAbove(join), join.Input(plan.Build)}, size: size, origin: join,
			explain: func() *finding { return a.explainCrossJoin(join, outer, inner).at(join.Line, warning.Line) },
		})
	}
	if warning.Line > 0 && len(a.suspects) == 0 {
		a.note(1, say(false, "Redshift warns of a nested loop join").because("It is not among the operators that were pasted.").at(warning.Line).
			fix("Give the join an equality."))
	}
}

func (a *pass) probesIndex(join *plan.Operator) bool {
	inner := join.Input(plan.Build)
	scans := a.Scans(inner)
	return slices.ContainsFunc(scans[:min(len(scans), 4)], func(scan *plan.Operator) bool {
		return scan.Reads.Indexed && scan.Stage == join.Stage && (scan.Reads.PushedDown != "" || len(scan.Children) > 0)
	})
}

// filterAbove finds the filter that holds a Trino cross join's condition, and most of its time.
func filterAbove(join *plan.Operator) *plan.Operator {
	if join.Parent != nil && join.Parent.Kind == plan.Filter {
		return join.Parent
	}
	return nil
}

func (a *pass) explainCrossJoin(join *plan.Operator, outer, inner plan.Figure) *finding {
	measured := join.Rows.Known()
	f := say(measured, "the join pairs every row of %s with every row of %s", wording.Rows(a.Lineage, join.Input(plan.Probe)), wording.Rows(a.Lineage, join.Input(plan.Build))).
		because("It %s %s pairs: %s by %s.", expects(measured, "build"), outer.Times(inner).Count(), outer.Rows(), inner.Count())
	condition := join.Joins.Condition
	if filter := filterAbove(join); filter != nil && condition == "" {
		condition = filter.Predicate
	}
	if condition == "" || condition == "true" {
		return f.because("It has no condition.").fix("Add the missing join condition.")
	}
	f = f.because("Its condition is %s.", wording.Shorten(condition, 140))
	if strings.Contains(condition, " OR ") {
		return f.fix("Split the OR into a UNION of two joins, each on one equality.")
	}
	return f.fix("Add an equality to the condition; for a range, match on a bucket such as the day as well.")
}
