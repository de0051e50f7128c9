package rules

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

var slowWorker = &analyzer.Rule{
	ID: "slow-worker", Title: "A Motion waits for a slow segment",
	Answer: analyzer.Waiting,
	Why: "The plan shows each operator on the segment that returned the most rows, " +
		"which need not be the slowest.",
	When: "Reported when a Motion waits %v or more, which is far longer than moving its rows takes, " +
		"and several times as long as the operators that feed it. It is a warning from %v of the time.",
	Thresholds: []any{milliseconds(coldStartMs), percent(dominantShare)},
	Engines:    greenplumOnly,
	Fallback:   true,
	Run:        findSlowWorkers,
}

func findSlowWorkers(a *pass) {
	write, writes := longWrite(a)
	for _, op := range a.Operators {
		sender := op.Feed()
		if op.Waited.Known() || a.Wait(op).Value < coldStartMs || sender == nil {
			continue
		}
		if writes && slices.Contains(write.stake, op) { // it waits for the write to take its rows
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op}, Stake: subtree(op), Least: dominantShare,
			Unproved: sender.Spread == nil || len(sender.Spread.Each) == 0,
			Explain:  func() *finding { return explainSlowWorker(a, op, sender) },
		})
	}
}

func explainSlowWorker(a *pass, motion, sender *operator) *finding {
	const reasons = ": it may hold more rows or dead rows, or its host may be busy or failing."
	wait := a.Wait(motion).As(plan.Exact).Duration()
	f := say(true, "the Motion waits %s for what may be a slow segment that the plan does not show", wait).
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
	return say(true, "the Motion waits %s for a slow segment", wait).
		Because("%s The slowest, %s, took %s.", f.Evidence, last.Name, last.Time.Duration()).
		At(motion.Line, sender.Spread.Line).
		Fix("Look at " + last.Name + reasons)
}
