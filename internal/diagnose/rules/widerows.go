package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var wideRows = &analyzer.Rule{
	ID: "wide-rows", Title: "Wide rows are carried for a small result",
	Answer: analyzer.TooManyRows,
	Why:    "Storing, moving and sorting take time for every byte, and few of these bytes reach the result.",
	When: "Reported when rows of %v bytes or more are stored, moved, sorted or grouped, and the result has %v of " +
		"their bytes or less. It is a warning from %v of the work.",
	Thresholds: []any{wideRowBytes, percent(lateKept), percent(analyzer.CriticalShare)},
	Fallback:   true, NeedsWholeRun: true,
	Run: findWideRows,
}

// carrying lists the kinds of operator that copy their rows whole.
var carrying = []plan.Kind{plan.Buffer, plan.Receive, plan.Local, plan.Hash, plan.Sort, plan.Window, plan.Limit, plan.Aggregate}

func findWideRows(a *pass) {
	if !a.Timed || a.Funnel.Writes {
		return
	}
	for _, op := range a.Operators {
		if !slices.Contains(carrying, op.Kind) || op.Feed() == nil {
			continue
		}
		source := op.Feed()
		if source.Rows.Value == 0 { // a shared result's buffer returns none itself
			source = analyzer.Origin(source)
		}
		wide := source.Rows.Value >= fewRows && source.Bytes.Per(source.Rows).Value >= wideRowBytes
		if !wide || a.Flow[0].OutputBytes().Value > lateKept*source.Bytes.Value {
			continue
		}
		a.Report(suspect{
			Group: "wide", Operators: []*operator{op}, Least: analyzer.CriticalShare,
			Explain: func() *finding { return explainWideRows(a, op, source) },
		})
	}
}

func explainWideRows(a *pass, op, source *operator) *finding {
	f := say(true, "%s carries wide rows of %s, of which the result needs little", wording.Title(op), a.Describe(source)).
		Because("It takes in %s for %s.", source.Bytes.Bytes(), source.Rows.Rows())
	switch {
	case op.Variant == plan.Shared:
		return f.Because("A WITH query that is read twice is stored with all its columns, used or not.").
			Fix("List only the columns that its readers use, instead of SELECT *.")
	case op.Kind == plan.Aggregate:
		return f.Fix("Group by a short key, and take the long values with max() or join them afterwards.")
	}
	return f.Fix("Select only the columns that this step needs, with the table's key, " +
		"and join the wide ones to the few rows that are left.")
}
