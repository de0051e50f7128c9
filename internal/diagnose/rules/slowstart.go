package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const (
	dwarfsRun      = 5   // half of a long wait is enough if it is this many times the run
	slowStartShare = 0.5 // of the elapsed time
)

var slowStart = &analyzer.Rule{
	ID: "slow-start", Title: "Slow start",
	Answer: analyzer.Waiting,
	Why:    "The time went by before any row was read, so tuning the operators will not help.",
	When: "Reported when queueing, waiting for locks, planning and compiling together take %v or more. " +
		"Half of that is enough if it is %v times as long as the query then ran. " +
		"It is a warning from %v of the elapsed time.",
	Thresholds: []any{milliseconds(longWaitMs), dwarfsRun, percent(slowStartShare)},
	Run:        findSlowStart,
}

func findSlowStart(a *pass) {
	t := a.Totals
	start := t.Queued.Plus(t.Planning).Plus(a.Phase(plan.Locking)).Plus(a.Phase(plan.Compiling))
	long := start.Value >= longWaitMs || start.Value >= longWaitMs/2 && start.Value >= dwarfsRun*a.Clock.Run.Value
	if !a.Clock.Elapsed.Known() || !long {
		return
	}
	s := suspect{Wait: start, Least: slowStartShare, Explain: func() *finding { return explainSlowStart(a) }}
	if a.Clock.Run.Value < start.Value && t.Planning.Value > t.Queued.Value {
		s.Operators, s.Stake = []*operator{mostPartitioned(a)}, []*operator{}
	}
	a.Report(s)
}

// mostPartitioned returns the scan with so many partitions that planning them takes time, or nil.
func mostPartitioned(a *pass) (scan *operator) {
	most := float64(manyPartitions - 1)
	for _, scans := range a.ScanGroups {
		if partitions, _ := partitionsRead(scans); partitions.Value > most {
			scan, most = scans[0], partitions.Value
		}
	}
	return scan
}

func explainSlowStart(a *pass) *finding {
	t, whole := a.Totals, a.Clock.Elapsed.Duration()
	var f *finding
	locking, compiling := a.Phase(plan.Locking), a.Phase(plan.Compiling)
	switch max(t.Queued.Value, t.Planning.Value, locking.Value, compiling.Value) {
	case locking.Value:
		f = say(true, "the query waited for locks for %s of its %s", locking.Duration(), whole).
			Fix("Find the transaction that held its tables, and commit it sooner or run it at another time.")
	case compiling.Value:
		if t.Compiling.Known() { // which is part of the run
			return say(true, "JIT compiling took %s of the query's %s", compiling.Duration(), whole).
				Because("The rest of the run took %s.", plan.Exactly(a.Clock.Run.Value-compiling.Value).Duration()).
				At(plan.Find(a.Details, "JIT").Line).Offer(plan.SkipJIT)
		}
		f = say(true, "compiling took %s of the query's %s", compiling.Duration(), whole).
			Fix("Run it again before you judge it: the compiled code is kept for statements of the same shape.")
	case t.Queued.Value:
		f = say(true, "the query was queued for %s of its %s", t.Queued.Duration(), whole).
			Fix("Look at the cluster's load, and at the limits of your resource group or queue.")
	default:
		f = say(true, "planning took %s of the query's %s", t.Planning.Duration(), whole)
		if scan := mostPartitioned(a); scan != nil {
			f.Fix("Filter on the partition key of " + tableOf(scan) +
				", or give it fewer partitions: each one is looked up and planned.")
		}
		f.Fix("Put fewer joins and branches into one statement, and check how fast the catalog answers.")
	}
	for _, key := range []string{"Queued", "Planning time", "Planning Time"} {
		f.At(plan.Find(a.Details, key).Line)
	}
	return f.Because("It then ran for %s.", a.Clock.Run.Duration())
}
