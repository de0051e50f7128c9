package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Each line of a Greenplum plan may be another segment's, so an operator can be given some of its inputs' time.
const overInputs = 1.5

var unexplained = &analyzer.Rule{
	ID: "unexplained", Title: "A hot spot that the plan does not explain",
	Answer: analyzer.DearRows,
	Why:    "The operator's rows do not account for its time, so something that the plan does not print is slow.",
	When: "Reported when an operator takes at least %v, and %v times the usual time for a row, " +
		"and no other warning covers it. One that has half of the work and calls a function that may be slow " +
		"needs only %v times. It is a warning from %v of the work.",
	Thresholds: []any{milliseconds(coldStartMs), extremePace, slowPace, percent(dominantShare)},
	Fallback:   true,
	Run:        findUnexplained,
}

func findUnexplained(a *pass) {
	for _, op := range a.Operators {
		dearness := a.Dearness(op)
		mayHaveWaited := op.Kind == plan.Receive && a.Profile.PartlyWaits
		extreme := dearness >= extremePace && op.Time.Value >= coldStartMs
		slow := dearness >= slowPace && op.Time.Value >= longWaitMs && op.Share.Value >= analyzer.CriticalShare &&
			slices.ContainsFunc(callsIn(a, op), mayBeSlow) && !searchesText(op.Where)
		if !extreme && !slow || mayHaveWaited {
			continue
		}
		ownTime := !op.Elapsed.Known() || op.Time.Value >= overInputs*(op.Elapsed.Value-op.Time.Value)
		// A write of few rows spends its time on opening files, and a scan that storage has pruned on what it skips.
		fixedCost := op.Kind == plan.Write && a.Handled(op).Value < skewRows && op.Time.Value < longWaitMs
		if !ownTime || fixedCost || op.Reads != nil && (op.Reads.Connector == plan.Generated || storageSkipped(op)) {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op}, Least: dominantShare, Remains: 1 / dearness,
			Explain: func() *finding { return describeUnexplained(a, op) },
		})
	}
}

// isUncommon reports whether a function is more than the sums and counts that any query has.
func isUncommon(function string) bool {
	return !slices.Contains([]string{"count", "sum", "avg", "min", "max", "round", "coalesce", "in", "over"}, function)
}

func mayBeSlow(function string) bool {
	return !slices.Contains(cheapFunctions, function) || slices.Contains(exactFunctions, function)
}

// suspectFunction names a function in the SQL that is known to be slow, where the plan does not print it.
func suspectFunction(a *pass, op *operator) *finding {
	for _, function := range callsIn(a, op) {
		kind, reason := familyOf(function), ""
		if slices.Contains(exactFunctions, function) && a.Profile.HidesProjection {
			kind, reason = familyOf(exactMath), ", if its arguments are numeric"
		}
		if kind.cure != "" {
			return say(true, "%s may be slow because it calls %s for every row%s", wording.Title(op), function, reason).
				Because("It takes %s.", a.Pace(op)).
				Offer(plan.ShowProjection).Fix(kind.cure).But(kind.caveat)
		}
	}
	return nil
}

func describeUnexplained(a *pass, op *operator) *finding {
	if f := suspectFunction(a, op); f != nil {
		return f
	}
	f := say(true, "%s takes %s, more than its rows explain", wording.Title(op), a.Pace(op)).
		Because("It handles %s in %s, %s the usual time.",
			a.Handled(op).Rows(), op.Time.Duration(), plan.Exactly(a.Dearness(op)).Factor())
	switch {
	case op.Kind == plan.Write:
		return f.Fix("Look at the table's format, compression and partitioning, and at how many files are written.")
	case strings.HasPrefix(op.Name, "Patter"): // Trino 434 prints "PatterRecognition"
		return f.Because("MATCH_RECOGNIZE tries its pattern from every row, and may go through a long run again and again.").
			Fix("Start the pattern with its rarest part, or bound its repetitions.")
	case op.Kind == plan.Join:
		f.Because("A key that many rows share can do that, as can a slow expression.")
	case op.Reads != nil:
		f.Because("Deleted rows can do that, as can the table's format or a slow expression.").
			Offer(plan.ShowStorage, on(op))
	default:
		f.Because("A slow expression can do that, as can very wide rows.")
	}
	return f.Offer(plan.ShowProjection).Fix("Time this step on its own, leaving out its expressions one by one.")
}
