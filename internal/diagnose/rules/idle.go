package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const (
	idleFactor = 8 // the run against the work in it
	idleMs     = 5000
)

var idleTime = &analyzer.Rule{
	ID: "idle-time", Title: "Most of the time is not work",
	Answer: analyzer.Waiting,
	Why:    "Tuning the operators cannot save time that they did not take.",
	When: "Reported when the query ran for %v or more, " +
		"and for at least %v times as long as all its operators worked. " +
		"In Greenplum and PostgreSQL, a statement that writes many rows is left to slow-write.",
	Thresholds: []any{milliseconds(idleMs), idleFactor},
	Fallback:   true, NeedsWholeRun: true,
	Run: func(a *pass) {
		run, work := a.Clock.Run, a.Clock.Work
		if a.Incomplete || !work.Known() || run.Value < idleMs || run.Value < idleFactor*work.Value {
			return
		}
		if _, writes := longWrite(a); writes { // which is work, though no operator shows it
			return
		}
		a.Report(suspect{Wait: plan.Exactly(run.Value - work.Value), Explain: func() *finding {
			f := say(true, "the query ran for %s on only %s of work", run.Duration(), work.Duration()).At(a.Line)
			if a.Phase(plan.Waiting).Value > a.Phase(plan.Unexplained).Value {
				return f.Because("Its threads were held without computing, " +
					"as happens when storage is slow or other queries have the cores.").
					Fix("Run it again when the cluster is quiet; if it is still slow, look at the storage's latency.")
			}
			return f.Because("The rest passed outside the operators: waiting for locks or workers, listing files, " +
				"running triggers or committing.").
				Fix("Run it again when the cluster is quiet; if it is still slow, " +
					"watch what it waits for while it runs.")
		}})
	},
}
