package analyzer

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const subplanRuns = 1000 // on one segment

var correlatedSubplan = &Rule{
	ID: "correlated-subplan", Title: "Correlated subquery",
	Why:     "The subquery runs again for each outer row, where a join would read its table once.",
	When:    "A SubPlan that is not hashed runs, or is expected to run, 1,000 times on one worker.",
	Engines: []plan.Engine{plan.Greenplum, plan.Postgres, plan.Redshift},
	run:     findCorrelatedSubplans,
}

func findCorrelatedSubplans(a *pass) {
	for _, op := range a.Operators {
		if op.Role != plan.SubPlan || op.Parent == nil || op.NeverRan {
			continue
		}
		runs := op.Loops.Or(op.Parent.EstimatedRows.Per(op.Stage.Workers.Or(plan.Exactly(1))))
		label, _, _ := strings.Cut(op.Heading, "  ")
		if runs.Value < subplanRuns || !op.Loops.Known() && isHashed(op, label) {
			continue
		}
		a.report(suspect{
			operators: []*plan.Operator{op}, stake: subtree(op), size: runs.Value / subplanRuns,
			explain: func() *finding {
				return say(op.Loops.Known(), "a subquery runs once for each row of %s", wording.Title(op.Parent)).
					because("%s, over %s, %s %s times on one %s.", label, wording.List(wording.Tables(a.Lineage, op)), expects(op.Loops.Known(), "run"), runs.Full(), a.words.Worker).
					fix("Rewrite it as a join to a grouped subquery, or as a window function.")
			},
		})
	}
}

// isHashed reports whether the subquery runs only once, into a hash table.
func isHashed(op *plan.Operator, label string) bool {
	return slices.ContainsFunc(op.Parent.Details, func(d plan.Detail) bool {
		return strings.Contains(d.Value, "hashed "+label+")") || strings.Contains(d.Value, "hashed subplan")
	})
}

// subtree lists op and what lies below it within its stage, up to a number that keeps rules linear.
func subtree(op *plan.Operator) []*plan.Operator {
	const most = 64
	operators := []*plan.Operator{op}
	for i := 0; i < len(operators) && len(operators) < most; i++ {
		for _, in := range operators[i].Inputs[:min(len(operators[i].Inputs), most)] {
			if in.Stage == op.Stage {
				operators = append(operators, in)
			}
		}
	}
	return operators
}
