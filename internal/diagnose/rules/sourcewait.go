package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// How many times its CPU time a scan must hold its threads for. A machine that is merely busy reaches about 20.
const (
	heldFactor     = 30
	storageFactor  = 4 // if the engine itself says that the time went to storage
	sourceWaitMs   = 500
	sourceWaitPart = 0.4 // of the elapsed time
)

var sourceWait = &analyzer.Rule{
	ID: "source-wait", Title: "A scan waits for its source",
	Answer: analyzer.Waiting,
	Why:    "The scan uses almost no CPU while it waits, so it does not show among the hot operators.",
	When: "Reported when a scan's scheduled time is at least %v times its CPU time. If the scan reads another " +
		"database, or Trino says that it waited for storage, %v times is enough. " +
		"It is a warning if the wait may be %v of the elapsed time.",
	Thresholds: []any{heldFactor, storageFactor, percent(sourceWaitPart)},
	Engines:    trinoOnly,
	Run:        findSourceWaits,
}

func findSourceWaits(a *pass) {
	for _, op := range a.Operators {
		if op.Reads == nil {
			continue
		}
		cpu := max(op.Time.Value, 1)
		// No busy machine slows a scan of another database alone.
		factor := float64(heldFactor)
		if op.Reads.Connector == plan.JDBC {
			factor = storageFactor
		}
		stored := op.Reads.StorageTime.Value >= storageFactor*cpu && op.Reads.StorageTime.Value >= op.Scheduled.Value/2
		if !stored && op.Scheduled.Value < factor*cpu {
			continue
		}
		// At least as long as each split waited, and at most the time that work does not account for.
		waited := op.Scheduled.Value - op.Time.Value
		if idle := a.Phase(plan.Waiting); idle.Known() {
			waited = min(waited, idle.Value)
		} else if a.Clock.Elapsed.Known() {
			continue
		}
		if waited >= sourceWaitMs {
			a.Report(suspect{
				Operators: []*operator{op}, Wait: plan.Exactly(waited), Least: sourceWaitPart,
				Explain: func() *finding { return explainSourceWait(op) },
			})
		}
	}
}

func explainSourceWait(scan *operator) *finding {
	source, advice := "storage", "Check the storage's latency and throttling, and read fewer and larger files."
	if scan.Reads.Connector == plan.JDBC {
		source = "its source database"
		advice = "Run EXPLAIN on the query in the source database: the time is spent there, or on the connection to it."
	}
	return say(true, "the scan of %s waits %s for %s", tableOf(scan), scan.Scheduled.Duration(), source).
		Because("In that time, summed over its threads, it uses %s of CPU and gets %s.",
			scan.Time.Duration(), scan.RowsRead().Rows()).
		Fix(advice)
}
