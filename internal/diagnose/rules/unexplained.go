package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	unexplainedPace  = 8 // times the usual for a row
	unexplainedShare = 0.35
	unexplainedMs    = 300 // a cold start can take this long
	// Each line of a Greenplum plan may be another segment's, so an operator can be given some of its inputs' time.
	overInputs = 1.5
)

var unexplained = &analyzer.Rule{
	ID: "unexplained", Title: "A hot spot that the plan does not explain",
	Answer: analyzer.DearRows,
	Why:    "The operator's rows do not account for its time, so something that the plan does not print is slow.",
	When: "Reported when an operator takes at least %v, and %v times the usual time for a row, " +
		"and no other warning covers it. It is a warning from %v of the work.",
	Thresholds: []any{milliseconds(unexplainedMs), unexplainedPace, percent(unexplainedShare)},
	Fallback:   true,
	Run:        findUnexplained,
}

func findUnexplained(a *pass) {
	for _, op := range a.Operators {
		dearness := a.Dearness(op)
		mayHaveWaited := op.Kind == plan.Receive && a.Profile.PartlyWaits
		if dearness < unexplainedPace || op.Time.Value < unexplainedMs || mayHaveWaited {
			continue
		}
		ownTime := !op.Elapsed.Known() || op.Time.Value >= overInputs*(op.Elapsed.Value-op.Time.Value)
		// A write of few rows spends its time on opening files, and a scan that storage has pruned on what it skips.
		fixedCost := op.Kind == plan.Write && a.Handled(op).Value < skewRows && op.Time.Value < slowStartMs
		if !ownTime || fixedCost || op.Reads != nil && (op.Reads.Connector == plan.Generated || storageSkipped(op)) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op}, Least: unexplainedShare, Remains: 1 / dearness,
			Explain: func() *finding { return describeUnexplained(a, op) },
		})
	}
}

func describeUnexplained(a *pass, op *operator) *finding {
	f := say(true, "%s takes %s, far more than its rows explain", wording.Title(op), a.Pace(op)).
		Because("It handles %s in %s, %s the usual time.",
			a.Handled(op).Rows(), op.Time.Duration(), plan.Exactly(a.Dearness(op)).Factor())
	if op.Kind == plan.Join {
		f.Because("A key that many rows share does that, as does a slow expression.")
	} else {
		f.Because("A slow function or expression is the likeliest cause.")
	}
	if len(op.Computes) == 0 {
		f.Offer(plan.ShowProjection)
	}
	return f.Fix("Time this step on its own, leaving out its expressions one by one.")
}
