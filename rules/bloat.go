package rules

import (
	"fmt"

	"github.com/planscope/planscope/analyzer"
)

const (
	bloatPace = 8 // times the usual for a row
	// In less time than this, starting up and other load outweigh the rows.
	noticeableMs = 50
)

var bloatedTable = &analyzer.Rule{
	ID: "bloated-table", Title: "Bloated table",
	Why: "A scan reads every page of a table, including those that hold only deleted or old versions of rows.",
	When: fmt.Sprintf("A sequential scan, with no slow function or wide row to explain it, takes %d ms and %d times the usual time for a row.",
		noticeableMs, bloatPace),
	Engines:  executorEngines,
	Fallback: true,
	Run:      findBloat,
}

func findBloat(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		if a.Dearness(scan) < bloatPace || scan.Time.Value < noticeableMs || scan.Reads.Indexed || !managed(scan) || len(scan.Inputs) > 0 {
			continue
		}
		a.Report(suspect{Group: groupOf(scan), Operators: reading(scans), Remains: 1 / a.Dearness(scan), Explain: func() *finding {
			f := say(true, "%s looks bloated with dead rows", tableOf(scan)).
				Because("Its scan takes %s to return %s: %s, where a fraction of a microsecond is usual.", scan.Time.Duration(), scan.Rows.Rows(), a.Pace(scan)).
				Run(a.Profile.Remedies.Reclaim, target(scan))
			if len(scan.Computes) == 0 {
				f.But("A slow function in the select list, wide rows of which few columns are used, or a cold disk look the same.").
					Run(a.Profile.Remedies.ShowProjection)
			}
			return f
		}})
	}
}
