package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	parse "github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// How many times its CPU time a scan must hold its threads for. A machine that is merely busy reaches about 20.
const heldFactor = 30

var sourceWait = &analyzer.Rule{
	ID: "source-wait", Title: "A scan waits for its source",
	Answer: analyzer.Waiting,
	Why:    "The scan uses almost no CPU while it waits, so it does not show among the hot operators.",
	When: "Reported when a scan's scheduled time is at least %v times its CPU time. If the scan reads another " +
		"database, or Trino says that it waited for storage, %v times is enough. It is also reported when Trino says " +
		"that the scan waited %v for its splits. It is a warning if the wait may be %v of the elapsed time.",
	Thresholds: []any{heldFactor, unusualPace, milliseconds(taskDelayMs), percent(dominantShare)},
	Engines:    trinoOnly,
	Run:        findSourceWaits,
}

func findSourceWaits(a *pass) {
	for _, op := range a.Operators {
		if op.Reads == nil {
			continue
		}
		if wait := op.Reads.SplitWait; wait.Value >= taskDelayMs && a.Clock.Run.Known() && !awaitsFilter(op) {
			a.Report(suspect{
				Operators: []*operator{op}, Wait: plan.Exactly(min(wait.Value, a.Clock.Run.Value)), Least: dominantShare,
				Explain: func() *finding { return explainSplitWait(op) },
			})
			continue
		}
		cpu := max(op.Time.Value, 1)
		// No busy machine slows a scan of another database alone.
		factor := float64(heldFactor)
		if op.Reads.Connector == plan.JDBC {
			factor = unusualPace
		}
		stored := op.Reads.StorageTime.Value >= unusualPace*cpu && op.Reads.StorageTime.Value >= op.Scheduled.Value/2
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
		if waited >= longWaitMs/2 {
			a.Report(suspect{
				Operators: []*operator{op}, Wait: plan.Exactly(waited), Least: dominantShare,
				Explain: func() *finding { return explainSourceWait(op) },
			})
		}
	}
}

// awaitsFilter reports whether a scan's splits may have been held back until a join had its dynamic filter.
func awaitsFilter(scan *operator) bool {
	return slices.ContainsFunc(scan.Details, func(d plan.Detail) bool {
		collecting := parse.Duration(parse.After(d.Value, "collection time="))
		return collecting.Value > scan.Reads.SplitWait.Value/2
	})
}

func explainSplitWait(scan *operator) *finding {
	f := say(true, "the scan of %s waits %s for its splits", tableOf(scan), scan.Reads.SplitWait.Duration()).
		At(inputLine(scan)).
		Because("The coordinator needs that long to list %s splits from the table's metadata, "+
			"and the workers can read only what it has listed.", scan.Reads.Splits.Full())
	if scan.Reads.Connector == plan.Iceberg {
		f.Offer(plan.MergeManifests, on(scan))
	}
	return f.Fix("Filter on the partition key, or keep fewer files and partitions; and check how fast the catalog answers.")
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
