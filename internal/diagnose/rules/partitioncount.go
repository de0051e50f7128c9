package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// Rows in each partition on one worker. With fewer, opening the partition takes longer than reading it.
const tinyPartitionRows = 1000

var partitionCount = &analyzer.Rule{
	ID: "partition-count", Title: "Very many partitions, or none",
	Answer: analyzer.TooManyRows,
	Why:    "Each partition is planned, locked and opened on every segment, however few rows it has.",
	When: "Reported when a scan reads %v partitions or more, or none at all. It is a note, " +
		"unless the partitions average under %v rows on each segment and the scan takes %v of the work.",
	Thresholds: []any{manyPartitions, count(tinyPartitionRows), percent(dominantShare)},
	Engines:    greenplumOnly,
	Fallback:   true,
	Run:        findPartitionCounts,
}

func findPartitionCounts(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := scans[0]
		partitions := scan.Reads.Partitions.Or(plan.Exactly(float64(len(scans))))
		if partitions.Value > 0 && partitions.Value < manyPartitions {
			continue
		}
		read, _ := tally(a, scans)
		s := suspect{
			Group: groupOf(scan), Operators: reading(scans), Standing: analyzer.Aside,
			Explain: func() *finding {
				if partitions.Value == 0 {
					return say(a.Analyzed, "no partition of %s matches", tableOf(scan)).Because("None is scanned.").
						Fix("Check the range of the filter.")
				}
				f := say(a.Analyzed, "%s is read from %s partitions", tableOf(scan), partitions.Full()).
					Because("Each is opened on its own, for %s.", read.Per(partitions).Rows())
				return describeGuessedRows(a, f, scans).
					Fix("Filter on the partition key, or rewrite the table with coarser partitions.")
			},
		}
		if a.Timed && partitions.Value > 0 && read.Per(partitions).Per(scan.Stage.Workers).Value < tinyPartitionRows {
			s.Standing, s.Least = analyzer.Mentioned, dominantShare
		}
		a.Report(s)
	}
}
