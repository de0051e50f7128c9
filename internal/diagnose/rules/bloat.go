package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const (
	bloatPace = 8 // times the usual for a row
	// In less time than this, starting up and other load outweigh the rows.
	noticeableMs = 50
)

var bloatedTable = &analyzer.Rule{
	ID: "bloated-table", Title: "Bloated table",
	Answer: analyzer.DearRows,
	Why:    "A scan reads every page of a table, including those that hold only deleted or old versions of rows.",
	When: "Reported when a sequential scan takes at least %v, and %v times the usual time for a row, " +
		"and neither a slow function nor wide rows explain that. " +
		"With table facts, at least %v of the table must be dead rows or empty space.",
	Thresholds: []any{milliseconds(noticeableMs), bloatPace, percent(bloatShare)},
	Engines:    executorEngines,
	Fallback:   true,
	Run:        findBloat,
}

func findBloat(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		sequential := !scan.Reads.Indexed && len(scan.Inputs) == 0
		if a.Dearness(scan) < bloatPace || scan.Time.Value < noticeableMs || !sequential || !a.Managed(scan) {
			continue
		}
		if !mayBeBloated(scan) {
			continue
		}
		remains := 1 / a.Dearness(scan)
		if knownBloated(scan) {
			remains = max(remains, 1-scan.Stored().Wasted().Value)
		}
		a.Report(suspect{
			Group: groupOf(scan), Operators: reading(scans), Remains: remains,
			Explain: func() *finding { return explainBloat(a, scan) },
		})
	}
}

func explainBloat(a *pass, scan *operator) *finding {
	if knownBloated(scan) {
		return explainKnownBloat(a, scan)
	}
	f := say(true, "%s looks bloated with dead rows", tableOf(scan)).
		Because("Its scan takes %s to return %s: %s, where a fraction of a microsecond is usual.",
			scan.Time.Duration(), scan.Rows.Rows(), a.Pace(scan)).
		Offer(plan.Reclaim, on(scan))
	if len(scan.Computes) == 0 {
		f.But("A slow function in the select list, wide rows of which few columns are used, " +
			"or a cold disk look the same.").
			Offer(plan.ShowProjection)
	}
	return f
}

func explainKnownBloat(a *pass, scan *operator) *finding {
	stored := scan.Stored()
	f := say(true, "%s is mostly empty space", tableOf(scan)).
		Because("By the table facts its rows need only %s of its %s.",
			plan.Exactly(1-stored.Wasted().Value).As(plan.Approximate).Percent(), stored.Sizes[plan.StoredBytes].Bytes())
	if stored.DeadShare().Value >= bloatShare {
		f = say(true, "%s is bloated with dead rows", tableOf(scan)).
			Because("By the table facts it holds %s dead rows beside %s live ones.",
				stored.Sizes[plan.DeadRows].Count(), stored.Sizes[plan.LiveRows].Count())
	}
	return f.Because("Its scan takes %s to return %s: %s.", scan.Time.Duration(), scan.Rows.Rows(), a.Pace(scan)).
		Offer(plan.Reclaim, on(scan))
}
