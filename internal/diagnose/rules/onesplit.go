package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/wording"
)

var oneSplit = &analyzer.Rule{
	ID: "one-split", Title: "One thread reads the table",
	Answer: analyzer.FewWorkers,
	Why:    "A split is read by one thread, and a compressed text file cannot be cut into several.",
	When: "Reported when a scan of files has only one split, takes at least %v, " +
		"and takes %v times the usual time for a row, unless the table facts show a columnar format. " +
		"It is a warning from %v of the work.",
	Thresholds: []any{milliseconds(coldStartMs), slowPace, percent(dominantShare)},
	Engines:    trinoOnly,
	Run:        findSingleSplits,
}

func findSingleSplits(a *pass) {
	for _, op := range a.Operators {
		if op.Reads == nil || !readsFiles(op) || op.Reads.Splits.Value != 1 || op.RowsRead().Value < skewRows {
			continue
		}
		if a.Dearness(op) < slowPace || op.Time.Value < coldStartMs || runsDearFunction(a, op) || op.Stored().Columnar() {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op}, Stake: stageAbove(op), Least: dominantShare, Unproved: op.Stored().Format == "",
			Explain: func() *finding { return explainSingleSplit(a, op) },
		})
	}
}

func explainSingleSplit(a *pass, scan *operator) *finding {
	f := say(true, "%s is read as a single split, and may be one compressed text file", tableOf(scan))
	if format := scan.Stored().Format; format != "" {
		f = say(true, "%s is read as a single split of %s, by one thread", tableOf(scan), wording.Format(format))
	}
	f.At(scan.Line, inputLine(scan)).Because("One thread reads all %s, at %s.", scan.RowsRead().Rows(), a.Pace(scan))
	return offerColumns(f, scan).Fix("Or deliver the data as many files instead of one.")
}
