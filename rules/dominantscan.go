package rules

import (
	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	dominantShare = 0.4
	manyColumns   = 15
	wideRowBytes  = 200
	widePace      = 2 // times the usual for a row
	rowFormatPace = 4
)

var dominantScan = &analyzer.Rule{
	ID: "dominant-scan", Title: "One scan dominates",
	Why: "When reading is most of the work, only reading less will help.",
	When: "Reported when a scan reads wide rows, of %v columns or %v bytes, and takes at least %v times the " +
		"usual time for a row. It is also reported when a scan of files takes %v times the usual, " +
		"as CSV and JSON do. It is a warning from %v of the work.",
	Thresholds: []any{manyColumns, wideRowBytes, widePace, rowFormatPace, percent(dominantShare)},
	YieldsTo:   []*analyzer.Rule{repeatedScan, oneSplit, smallFiles, noPruning, computedJoinKey, costlyExpression},
	Run:        findDominantScans,
}

func findDominantScans(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		s := suspect{Group: groupOf(scan), Operators: reading(scans), Least: dominantShare}
		switch dearness := a.Dearness(scan); {
		case scan.RowsRead().Value < fewRows || scan.Reads.Indexed || storageSkipped(scan):
			continue
		case tooSlowForItsWidth(a, scan):
			continue
		case isWide(scan) && dearness >= widePace && scan.Reads.Connector != plan.Generated:
			s.Explain = func() *finding { return explainWideScan(a, scan) }
		case dearness >= rowFormatPace && parsesRows(scan) && scan.Time.Value >= unexplainedMs:
			s.Explain = func() *finding {
				return say(true, "%s is slow to read, as text files are", tableOf(scan)).
					Because("The scan takes %s, far more than ORC or Parquet would: CSV and JSON are parsed whole, "+
						"whichever columns are used.", a.Pace(scan)).
					Fix("Load the data into a columnar table, such as ORC or Parquet, and query that.").
					But("The plan does not name the format; heavy compression or long strings look the same.")
			}
		default:
			continue
		}
		a.Report(s)
	}
}

func isWide(scan *operator) bool {
	return len(scan.Reads.Columns) >= manyColumns || scan.OutputBytes().Per(scan.Output()).Value >= wideRowBytes
}

// tooSlowForItsWidth reports whether a heap's pace is better explained by dead rows than by the size of its live ones.
func tooSlowForItsWidth(a *pass, scan *operator) bool {
	widths := scan.OutputBytes().Per(scan.Output()).Value / wideRowBytes
	return a.Profile.Remedies.Reclaim.Offered() && managed(scan) && a.Dearness(scan) >= 2*bloatPace*max(widths, 1)
}

// parsesRows reports whether a scan's time can be that of its format: it reads files, and did not skip most of them.
func parsesRows(scan *operator) bool {
	const rowsForEachSplit = 10_000
	if scan.Reads.Connector == plan.Hive {
		return scan.Reads.Rows.Per(scan.Reads.Splits).Value >= rowsForEachSplit
	}
	return scan.Reads.External
}

func explainWideScan(a *pass, scan *operator) *finding {
	f := say(true, "the scan of %s reads very wide rows", tableOf(scan)).
		Because("It returns %s a row, and takes %s.", scan.OutputBytes().Per(scan.Output()).Bytes(), a.Pace(scan))
	if columns := len(scan.Reads.Columns); columns > 0 {
		f.Because("It reads %s.", wording.Plural(columns, "column"))
	}
	return f.Fix("Select only the columns that you need, instead of SELECT *.").
		Fix("If you need them all for a few rows, find those rows' keys first, and fetch the wide columns by a join.")
}
