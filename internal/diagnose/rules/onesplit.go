package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
)

const (
	oneSplitShare = 0.5
	// Columnar files are read faster than this, and are split when they are large enough to matter.
	oneSplitPace = 2
)

var oneSplit = &analyzer.Rule{
	ID: "one-split", Title: "One thread reads the table",
	Answer: analyzer.FewWorkers,
	Why:    "A split is read by one thread, and a compressed text file cannot be cut into several.",
	When: "Reported when a scan of files has only one split, takes at least %v, " +
		"and takes %v times the usual time for a row, unless the table facts show a columnar format. " +
		"It is a warning from %v of the work.",
	Thresholds: []any{milliseconds(unexplainedMs), oneSplitPace, percent(oneSplitShare)},
	Engines:    trinoOnly,
	Run:        findSingleSplits,
}

func findSingleSplits(a *pass) {
	for _, op := range a.Operators {
		if op.Reads == nil || !readsFiles(op) || op.Reads.Splits.Value != 1 || op.RowsRead().Value < skewRows {
			continue
		}
		if a.Dearness(op) < oneSplitPace || op.Time.Value < unexplainedMs || len(dearFunctions(op)) > 0 || op.Stored().Columnar() {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{op}, Stake: stageAbove(op), Least: oneSplitShare,
			Explain: func() *finding { return explainSingleSplit(a, op) },
		})
	}
}

func explainSingleSplit(a *pass, scan *operator) *finding {
	return say(true, "%s is read as a single split, by one thread", tableOf(scan)).
		At(scan.Line, inputLine(scan)).
		Because("That thread reads all %s, at %s: the pace of one compressed text file, such as gzip CSV or JSON.",
			scan.RowsRead().Rows(), a.Pace(scan)).
		Fix("Rewrite the table as ORC or Parquet, which can be split and are far quicker to read.").
		Fix("Or deliver the data as many files instead of one.")
}
