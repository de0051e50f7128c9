package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	repeatedLoops = 10_000 // fewer lookups beat any hash join
	repeatedShare = 0.4
)

var repeatedNode = &analyzer.Rule{
	ID: "repeated-node", Title: "An input is run again and again",
	Answer: analyzer.TooManyRows,
	Why:    "Each loop is quick, so the time hides in their number.",
	When: "Reported when a nested loop runs an index lookup %v times or more. " +
		"It is a warning from %v of the time.",
	Thresholds: []any{count(repeatedLoops), percent(repeatedShare)},
	Engines:    executorEngines,
	Run:        findRepeatedNodes,
}

func findRepeatedNodes(a *pass) {
	for _, op := range a.Operators {
		if op.Role != plan.Build || op.Loops.Value < repeatedLoops || op.Loops.Value <= op.Parent.Loops.Value {
			continue
		}
		// A lateral call is judged as an expansion, and a loop without an index as a cross join.
		if isLateral(op.Parent) || !probesIndex(a, op.Parent) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op, op.Parent}, Stake: buffers(op), Least: repeatedShare,
			Explain: func() *finding {
				return say(true, "%s is run %s times", wording.Title(op), op.Loops.Full()).
					Because("It is the inner side of a nested loop, where a hash join would read it once.").
					Fix("Filter the loop's outer side further, or check why the optimizer expected so few rows there.")
			},
		})
	}
}
