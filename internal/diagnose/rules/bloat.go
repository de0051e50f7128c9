package rules

// A scan that is slow for the rows that it returns may read much that it does not return: dead rows, or the rest of a
// huge partition. A plan shows neither, so without table facts both are only suspected, and one check settles both.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// With less waste than this, a scan is not even twice as slow for it.
const bloatShare = 0.5

var bloatedTable = &analyzer.Rule{
	ID: "bloated-table", Title: "Bloated table",
	Answer: analyzer.DearRows,
	Why:    "A scan also reads the rows that were deleted or replaced, until their space is reclaimed.",
	When: "Reported when a sequential scan takes at least %v, and %v times the usual time for a row, and neither a slow " +
		"function nor wide rows explain that. It is proved if the table facts show %v of dead rows or empty space, " +
		"and otherwise suspected, unless they rule it out. " +
		"For Iceberg, the delete files must be %v of the data files, in bytes or in number.",
	Thresholds: []any{milliseconds(noticeableMs), extremePace, percent(bloatShare), percent(analyzer.NoteShare)},
	Engines:    []plan.Engine{plan.Trino, plan.Greenplum, plan.Postgres},
	Fallback:   true,
	Run:        findBloat,
}

var largePartition = &analyzer.Rule{
	ID: "large-partition", Title: "A partition holds too much",
	Answer: analyzer.TooManyRows,
	Why:    "A partition is read whole, however short the period that is asked for.",
	When: "Reported when a filter on a date leaves some partitions, and their scan takes %v times the usual time for " +
		"a row; or when it keeps %v or less of a default partition. It is proved if the table facts show that " +
		"the default partition is the largest, and otherwise suspected.",
	Thresholds: []any{extremePace, percent(wastedKept)},
	Engines:    executorEngines,
	Fallback:   true,
	Run:        findLargePartitions,
}

// knownBloated reports whether the facts show that most of what a scan reads is waste.
func knownBloated(scan *operator) bool { return scan.Stored().Wasted().Value >= bloatShare }

// mayBeBloated is also true if there are no facts to tell.
func mayBeBloated(scan *operator) bool { return knownBloated(scan) || !scan.Stored().Wasted().Known() }

func hasManyDeleteFiles(scan *operator) bool {
	sizes := scan.Stored().Sizes
	part := scan.Reads.DeleteBytes.Per(scan.Reads.FileBytes).Or(sizes[plan.DeleteFiles].Per(sizes[plan.DataFiles]))
	return part.Value >= analyzer.NoteShare
}

// crawls reports whether a plain scan of a table takes far too long for the rows that it is thought to read.
func crawls(a *pass, scan *operator) bool {
	sequential := !scan.Reads.Indexed && len(scan.Inputs) == 0
	return a.Dearness(scan) >= extremePace && scan.Time.Value >= noticeableMs && sequential && a.Managed(scan)
}

func findBloat(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		proved := knownBloated(scan) || hasManyDeleteFiles(scan)
		if !crawls(a, scan) || !proved && (a.Profile.TimeIsCPU || !mayBeBloated(scan)) {
			continue
		}
		remains := 1 / a.Dearness(scan)
		if knownBloated(scan) {
			remains = max(remains, 1-scan.Stored().Wasted().Value)
		}
		a.Report(suspect{
			Group: groupOf(scan), Operators: reading(scans), Remains: remains, Unproved: !proved,
			Explain: func() *finding {
				return describeBloat(scan).
					Because("Its scan takes %s to return %s: %s.", scan.Time.Duration(), scan.Rows.Rows(), a.Pace(scan)).
					Offer(plan.Reclaim, on(scan))
			},
		})
	}
}

func describeBloat(scan *operator) *finding {
	stored, table := scan.Stored(), tableOf(scan)
	switch sizes := stored.Sizes; {
	case scan.Reads.DeleteBytes.Value > 0:
		return say(true, "%s is read through %s of delete files", table, scan.Reads.DeleteBytes.Bytes()).
			Because("Its data files have %s, and each reads all the delete files that apply to it.", scan.Reads.FileBytes.Bytes())
	case hasManyDeleteFiles(scan):
		return say(true, "%s has %s delete files", table, sizes[plan.DeleteFiles].Full()).
			Because("By the table facts it has %s data files.", sizes[plan.DataFiles].Full())
	case stored.DeadShare().Value >= bloatShare:
		return say(true, "%s is bloated with dead rows", table).
			Because("By the table facts it holds %s dead rows beside %s live ones.",
				sizes[plan.DeadRows].Count(), sizes[plan.LiveRows].Count())
	case knownBloated(scan):
		return say(true, "%s is mostly empty space", table).
			Because("By the table facts its rows need only %s of its %s.",
				plan.Exactly(1-stored.Wasted().Value).As(plan.Approximate).Percent(), sizes[plan.StoredBytes].Bytes())
	}
	return say(true, "%s may be bloated with dead rows", table).
		Offer(plan.ShowStorage, on(scan)).Offer(plan.ShowProjection).
		Fix("If it takes several times the room that its rows need, VACUUM FULL reclaims that, but locks it meanwhile.").
		Fix("If instead its rows are wide and few columns are used, store the table by column.").
		But("A slow function, wide rows of which few columns are used, or a cold disk look the same.")
}

func findLargePartitions(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := slowest(scans)
		period, found := firstTest(scan.Where, func(t test) bool { return t.seeksBare() && isTemporal(t.condition, dateColumns{}) })
		if !found || !scan.Rows.Known() || knownBloated(scan) || isWide(scan) {
			continue
		}
		catchAll := overgrownDefault(scan, period)
		isDefault := isPartition(scan) && (catchAll != nil || isNamedDefault(scan))
		wastesDefault := isDefault && len(scan.Where.Columns()) == 1 && scan.Rows.Per(a.Examined(scan)).Value <= wastedKept
		// ORCA does not name the partitions that it reads, so only its pace can show that one of them is huge.
		if !wastesDefault && (!scan.Reads.Pruned || !crawls(a, scan)) {
			continue
		}
		a.Report(suspect{
			Group: groupOf(scan), Operators: reading(scans), Unproved: catchAll == nil,
			Explain: func() *finding { return explainLargePartition(a, scan, period, catchAll) },
		})
	}
}

// overgrownDefault returns the default partition, if the facts show it to be the largest and the scan may read it.
func overgrownDefault(scan *operator, period test) *plan.PartitionFacts {
	facts := scan.TableFacts
	if facts == nil || !slices.Contains(facts.PartitionedBy, period.column.Name) {
		return nil
	}
	largest := facts.LargestPartition()
	if largest == nil || !largest.Default || isPartition(scan) && scan.PartitionFacts != largest {
		return nil
	}
	return largest
}

func isNamedDefault(scan *operator) bool {
	lastWord := scan.Table[strings.LastIndexByte(scan.Table, '_')+1:]
	return isPartition(scan) && slices.Contains([]string{"default", "def", "other", "others", "extra"}, lastWord)
}

func explainLargePartition(a *pass, scan *operator, period test, catchAll *plan.PartitionFacts) *finding {
	f := say(true, "the period that is asked of %s may lie in a huge default partition", tableOf(scan)).
		Offer(plan.ShowStorage, on(scan)).
		But("The plan does not show the partitions' sizes, and many dead rows look the same.")
	if catchAll != nil {
		f = say(true, "the period that is asked of %s lies in its default partition", tableOf(scan)).
			Because("By the table facts, %s is its largest partition, with %s.",
				catchAll.Name, catchAll.Sizes[plan.StoredBytes].Bytes())
	}
	split := "move them into partitions of their own"
	if a.Profile.StoresByKey {
		split += ", with ALTER TABLE and SPLIT DEFAULT PARTITION"
	}
	return f.At(scan.Line, filterLine(scan)).
		Because("The scan takes %s to find %s with %s.", scan.Time.Duration(), scan.Rows.Rows(), wording.Expression(scan.Where)).
		Fix("Where the partitions by " + period.column.Name + " have run out and rows fall into the default one, " + split + ".")
}
