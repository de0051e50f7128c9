package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	dominantShare = 0.5
	manyColumns   = 40
	notableRows   = 100_000 // fewer are not worth a note on how they are read
	vastScanRows  = 1e9
	slowScanMs    = 60_000
)

var dominantScan = &Rule{
	ID: "dominant-scan", Title: "One scan dominates",
	Why:  "When reading is most of the work, only reading less will help.",
	When: "The scan of one table reads 100,000 rows, and holds half of the work or reads 40 columns. A warning from a measured 1 billion rows, or a minute of elapsed time.",
	run:  findDominantScans,
}

func findDominantScans(a *pass) {
	for _, scans := range a.scanGroups {
		op, share := scans[0], sumShares(scans)
		var rows, elapsed plan.Sum
		for _, scan := range scans {
			rows.Add(scan.RowsRead())
			elapsed.Add(scan.Time)
		}
		read, columns := rows.Total(), len(op.Reads.Columns)
		dominant := share.Value >= dominantShare && a.Work != plan.ByRows
		var size float64
		if a.Analyzed {
			size = read.Value / vastScanRows
		}
		if dominant && a.Engine != plan.Trino { // whose time is CPU, summed over the cluster
			size = max(size, elapsed.Total().Value/slowScanMs)
		}
		if size < 1 && read.Value < notableRows || !dominant && columns < manyColumns {
			continue
		}
		a.report(suspect{group: a.groupOf(op), operators: scans, size: size, explain: func() *finding {
			f := say(a.Analyzed, "the scan of %s is most of the query", name(op))
			if !dominant {
				f = say(a.Analyzed, "the scan of %s reads very many columns", name(op))
			}
			if f = f.because("It %s %s, with %s of the %s.", expects(a.Analyzed, "read"), read.Rows(), share.Percent(), wording.Metric(a.Work, a.Plan)); columns > 0 {
				f = f.because("It takes %s.", wording.Plural(columns, "column"))
			}
			return f.fix("Select only the columns that you need, and filter on a column that the table is partitioned or sorted by.")
		}})
	}
}
