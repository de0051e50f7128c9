package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	dominantShare = 0.4
	manyColumns   = 15
	wideRowBytes  = 200
	widePace      = 2 // times the usual for a row
	rowFormatPace = 4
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
		manyColumns, wideRowBytes, widePace, rowFormatPace, widePace, unusedBytesFactor, percent(dominantShare),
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
		case tooSlowForItsWidth(a, scan):
			continue
		case isWide(scan) && dearness >= widePace && scan.Reads.Connector != plan.Generated:
			s.Explain = func() *finding { return explainWideScan(a, scan) }
		case dearness >= widePace && usesLittleOfEachRow(a, scan):
			s.Least = analyzer.WarnShare
			s.Explain = func() *finding { return explainUnusedWidth(a, scan) }
		case dearness >= textPace(scan) && parsesRows(scan) && scan.Time.Value >= unexplainedMs:
			s.Explain = func() *finding { return explainTextScan(a, scan) }
		default:
			continue
		}
		a.Report(s)
	}
}

func explainTextScan(a *pass, scan *operator) *finding {
	const load = "Load the data into a columnar table, such as ORC or Parquet, and query that."
	if format := scan.Stored().Format; format != "" {
		return say(true, "%s is slow to read, as it is stored as %s", tableOf(scan), wording.Format(format)).
			Because("The scan takes %s, far more than ORC or Parquet would: each row is parsed whole, "+
				"whichever columns are used.", a.Pace(scan)).
			Fix(load)
	}
	return say(true, "%s is slow to read, as text files are", tableOf(scan)).
		Because("The scan takes %s, far more than ORC or Parquet would: CSV and JSON are parsed whole, "+
			"whichever columns are used.", a.Pace(scan)).
		Fix(load).
		But("The plan does not name the format; heavy compression or long strings look the same.")
}

// textPace is how slow a scan must be for its format to be blamed.
func textPace(scan *operator) float64 {
	if scan.Where == nil && scan.Rows == scan.Reads.Rows && scan.Reads.Bytes.Per(scan.Bytes).Value >= unusedBytesFactor {
		return widePace
	}
	if searchesText(scan.Where) { // which takes about as long as parsing it
		return 2 * rowFormatPace
	}
	return rowFormatPace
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
	f := say(true, "the scan of %s seems to read whole rows for a few columns", tableOf(scan)).
		Because("By the optimizer's cost a row holds %s, of which the query uses %s. The scan takes %s.",
			storedWidth(a, scan).Bytes(), scan.OutputBytes().Per(scan.Output()).Bytes(), a.Pace(scan)).
		Sketch("Store the table by column, so that only the columns in use are read.",
			"CREATE TABLE ... WITH (appendonly = true, orientation = column) AS SELECT * FROM "+tableSQL(scan)+
				" DISTRIBUTED BY (...)")
	if !mayBeBloated(scan) {
		return f.But("A table that is stored by column is slow to update.")
	}
	return f.Offer(plan.Reclaim, on(scan)).
		But("The plan does not show how the table is stored, and many dead rows look the same. " +
			"A table that is stored by column is slow to update.")
}

func isWide(scan *operator) bool {
	return len(scan.Reads.Columns) >= manyColumns || scan.OutputBytes().Per(scan.Output()).Value >= wideRowBytes
}

// tooSlowForItsWidth reports whether a heap's pace is better explained by dead rows than by the size of its live ones.
func tooSlowForItsWidth(a *pass, scan *operator) bool {
	widths := scan.OutputBytes().Per(scan.Output()).Value / wideRowBytes
	return slices.Contains(bloatedTable.Engines, a.Engine) && a.Managed(scan) && mayBeBloated(scan) &&
		a.Dearness(scan) >= 2*bloatPace*max(widths, 1)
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
