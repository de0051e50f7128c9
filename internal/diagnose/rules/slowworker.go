package rules

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const (
	hiddenWaitShare = 0.4
	hiddenWaitMs    = 500
)

var slowWorker = &analyzer.Rule{
	ID: "slow-worker", Title: "A Motion waits for a slow segment",
	Answer: analyzer.Waiting,
	Why: "The plan shows each operator on the segment that returned the most rows, " +
		"which need not be the slowest.",
	When: "Reported when a Motion waits %v or more, which is far longer than moving its rows takes, " +
		"and several times as long as the operators that feed it. It is a warning from %v of the time.",
	Thresholds: []any{milliseconds(hiddenWaitMs), percent(hiddenWaitShare)},
	Engines:    greenplumOnly,
	Fallback:   true,
	Run:        findSlowWorkers,
}

func findSlowWorkers(a *pass) {
	for _, op := range a.Operators {
		sender := op.Feed()
		if op.Waited.Known() || a.Wait(op).Value < hiddenWaitMs || sender == nil {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op}, Stake: subtree(op), Least: hiddenWaitShare,
			Explain: func() *finding { return explainSlowWorker(a, op, sender) },
		})
	}
}

func explainSlowWorker(a *pass, motion, sender *operator) *finding {
	const reasons = ": it may hold more rows or dead rows, or its host may be busy or failing."
	wait := a.Wait(motion).As(plan.Exact).Duration()
	f := say(true, "the Motion waits %s for a slow segment that the plan does not show", wait).
		Because("It receives only %s of %s.", motion.Rows.Rows(), a.Describe(sender))
	if sender.Elapsed.Known() {
		f.Because("The segment that is shown had sent its rows after %s.", sender.Elapsed.Duration())
	}
	if sender.Spread == nil || len(sender.Spread.Each) == 0 {
		return f.Offer(plan.ShowWorkers).Fix("Then look at that segment" + reasons)
	}
	last := slices.MaxFunc(sender.Spread.Each, func(x, y plan.Worker) int {
		return cmp.Compare(x.Time.Value, y.Time.Value)
	})
	return f.Because("The slowest, %s, took %s.", last.Name, last.Time.Duration()).
		At(motion.Line, sender.Spread.Line).
		Fix("Look at " + last.Name + reasons)
}
