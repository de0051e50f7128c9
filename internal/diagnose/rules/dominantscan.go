package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	manyColumns  = 15
	wideRowBytes = 200
	// A columnar file is smaller than the values in it, so a scan that fetches this many times the bytes that it
	// returns is probably reading whole rows.
	unusedBytesFactor = 2
	unusedWidthFactor = 10 // the same for a table's width, which is that of its values
)

var dominantScan = &analyzer.Rule{
	ID: "dominant-scan", Title: "One scan dominates",
	Answer: analyzer.TooManyRows,
	Why:    "When reading is most of the work, only reading less will help.",
	When: "Reported when a scan reads wide rows, of %v columns or %v bytes, and takes at least %v times the " +
		"usual time for a row. It is also reported when a scan of files takes %v times the usual, " +
		"as CSV and JSON do; %v times is enough if it fetches %v times the bytes that it returns, " +
		"and a scan whose filter searches text must be twice as slow. " +
		"It is a warning from %v of the work. Under ORCA, whose costs show a table's width, a slow scan of wide rows " +
		"is also reported if the table is %v times as wide as the columns in use; " +
		"that is a warning from the usual share.",
	Thresholds: []any{
		manyColumns, wideRowBytes, slowPace, unusualPace, slowPace, unusedBytesFactor, percent(dominantShare),
		unusedWidthFactor,
	},
	Fallback: true,
	Run:      findDominantScans,
}

func findDominantScans(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		s := suspect{Group: groupOf(scan), Operators: reading(scans), Least: dominantShare}
		switch dearness := a.Dearness(scan); {
		case scan.RowsRead().Value < fewRows || scan.Reads.Indexed || storageSkipped(scan):
			continue
		case tooSlowForItsWidth(a, scan) || hasManyDeleteFiles(scan):
			continue
		case isWide(scan) && dearness >= slowPace && scan.Reads.Connector != plan.Generated:
			s.Explain = func() *finding { return explainWideScan(a, scan) }
		case dearness >= slowPace && usesLittleOfEachRow(a, scan):
			s.Least, s.Unproved = analyzer.WarnShare, mayBeBloated(scan)
			s.Explain = func() *finding { return explainUnusedWidth(a, scan) }
		case dearness >= textPace(scan) && parsesRows(scan) && scan.Time.Value >= coldStartMs:
			s.Unproved = scan.Stored().Format == ""
			s.Explain = func() *finding { return explainTextScan(a, scan) }
		default:
			continue
		}
		a.Report(s)
	}
}

func explainTextScan(a *pass, scan *operator) *finding {
	f := say(true, "%s is slow to read, and may be stored as text", tableOf(scan))
	if format := scan.Stored().Format; format != "" {
		f = say(true, "%s is slow to read, as it is stored as %s", tableOf(scan), wording.Format(format))
	}
	return offerColumns(f.Because("The scan takes %s, far more than ORC or Parquet usually do: "+
		"a row of CSV or JSON is parsed whole, whichever columns are used.", a.Pace(scan)), scan)
}

// offerColumns advises a copy that is stored by column, after a look at the present format if that is unknown.
func offerColumns(f *finding, scan *operator) *finding {
	if scan.Stored().Format == "" {
		f.Offer(plan.ShowStorage, on(scan)).But("The plan does not show how the table is stored.")
	}
	return f.Offer(plan.CopyByColumn, on(scan)).
		Otherwise(plan.Fix{Advice: "Load the data into a table that is stored by column, and query that."})
}

// textPace is how slow a scan must be for its format to be blamed.
func textPace(scan *operator) float64 {
	if scan.Where == nil && scan.Rows == scan.Reads.Rows && scan.Reads.Bytes.Per(scan.Bytes).Value >= unusedBytesFactor {
		return slowPace
	}
	if searchesText(scan.Where) { // which takes about as long as parsing it
		return extremePace
	}
	return unusualPace
}

// storedWidth is the bytes in a row of a scan's table, by the optimizer's cost. A filter would add to that cost.
func storedWidth(a *pass, scan *operator) plan.Figure {
	if scan.Where != nil || a.Profile.ScanByteCost == 0 || scan.Reads.Partitioned || scan.Reads.Replicated {
		return plan.Figure{}
	}
	bytes := scan.Cost.Scale(1 / a.Profile.ScanByteCost).Times(scan.Stage.Workers)
	return bytes.Per(scan.EstimatedRows).As(plan.Approximate)
}

func usesLittleOfEachRow(a *pass, scan *operator) bool {
	used := scan.OutputBytes().Per(scan.Output()).Value
	return a.Managed(scan) && !scan.Stored().Columnar() && storedWidth(a, scan).Value >= max(wideRowBytes, unusedWidthFactor*used)
}

func explainUnusedWidth(a *pass, scan *operator) *finding {
	verb := "reads"
	if mayBeBloated(scan) { // many dead rows cost the same
		verb = "may read"
	}
	return offerColumns(say(true, "the scan of %s %s whole rows for a few columns", tableOf(scan), verb).
		Because("By the optimizer's cost a row holds %s, of which the query uses %s. The scan takes %s.",
			storedWidth(a, scan).Bytes(), scan.OutputBytes().Per(scan.Output()).Bytes(), a.Pace(scan)), scan)
}

func isWide(scan *operator) bool {
	return len(scan.Reads.Columns) >= manyColumns || scan.OutputBytes().Per(scan.Output()).Value >= wideRowBytes
}

// tooSlowForItsWidth reports whether a heap's pace is better explained by dead rows than by the size of its live ones.
func tooSlowForItsWidth(a *pass, scan *operator) bool {
	widths := scan.OutputBytes().Per(scan.Output()).Value / wideRowBytes
	return slices.Contains(executorEngines, a.Engine) && a.Managed(scan) && mayBeBloated(scan) &&
		a.Dearness(scan) >= 2*extremePace*max(widths, 1)
}

// parsesRows reports whether a scan's time can be that of its format: it reads files, and did not skip most of them.
func parsesRows(scan *operator) bool {
	const rowsForEachSplit = 10_000
	if scan.Stored().Columnar() {
		return false
	}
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
