package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	repeatedLoops = 10
	repeatedShare = 0.2
	repeatedMs    = 60_000
)

var repeatedNode = &Rule{
	ID: "repeated-node", Title: "An input is run again and again",
	Why:     "Each loop is quick, so the time hides in their number.",
	When:    "The inner side of a nested loop runs 10 times and holds a fifth of the time. A warning from one minute.",
	Engines: []plan.Engine{plan.Greenplum, plan.Postgres},
	run:     findRepeatedNodes,
}

func findRepeatedNodes(a *pass) {
	for _, op := range a.Operators {
		if op.Role != plan.Build || op.Loops.Value < repeatedLoops || op.Loops.Value <= op.Parent.Loops.Value || a.Work != plan.ByTime {
			continue
		}
		inner := subtree(op)
		if share := sumShares(inner); share.Value >= repeatedShare {
			a.report(suspect{operators: []*plan.Operator{op}, stake: inner, size: share.Value * a.Totals.Execution.Value / repeatedMs, explain: func() *finding {
				return say(true, "%s is run %s times", wording.Title(op), op.Loops.Full()).
					because("It is the inner side of a loop, and its runs add up to %s of the time.", share.Percent()).
					fix("Make the loop's outer side smaller, or give the join an equality so that it can hash.")
			}})
		}
	}
}
