package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

const (
	// Of the rows read, the part that a filter on a date may keep and still have been worth pruning for.
	prunableKept = 0.35
	// The planner lists only the partitions that are left, so a short list may be the result of pruning.
	severalPartitions = 3
	// An estimate this many times the rows found was made without the column's statistics.
	guessedFactor = 2
	// Without times, the rows that Spectrum must read, against the engine's limit for one operator.
	spectrumSize = 1000
)

var noPruning = &analyzer.Rule{
	ID: "no-pruning", Title: "No pruning", Alert: plan.FilterAlert,
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The engine can skip partitions or blocks only by a plain comparison on the column that they are stored by.",
	When: "Reported when a scan reads several partitions, the plan shows none being skipped, and either a " +
		"filter on a date keeps %v of the rows or less, or most partitions or splits return no rows. In Redshift, " +
		"it is reported when a Spectrum scan has no partition filter, " +
		"or when a scan of a local table keeps %v or less of the rows that it reads.",
	Thresholds: []any{percent(prunableKept), percent(wastedKept)},
	Run:        findUnpruned,
}

func findUnpruned(a *pass) {
	for _, scans := range a.ScanGroups {
		scan := scans[0]
		filter, read, kept := tallyFiltered(a, scans)
		s := suspect{Group: groupOf(scan), Operators: reading(scans), Remains: kept.Per(read).Value}
		if filter != scan {
			s.Stake = append(withRelays(filter, filter.Feed()), scans...)
		}
		t, prunable := prunableTest(a, scans, filter)
		switch {
		case scan.Reads.Pruned:
			continue
		case scan.Reads.External && scan.Reads.Partitioned && a.Profile.SkipsBlocks:
			s.Size = max(sizeIf(scan.Where != nil || findsPartition(scan)), sizeOf(read, a.Profile.Limits.Handled*spectrumSize))
			s.Remains = 0
			s.Explain = func() *finding { return explainSpectrum(scan) }
		case couldSkipBlocks(a, scan) && s.Remains <= wastedKept:
			s.Size = handledSize(a, read)
			s.Explain = func() *finding { return explainUnskippedBlocks(a, scan) }
		case a.Profile.SkipsBlocks && !scan.Rows.Known() && hidesSortKey(scan):
			s.Size, s.Remains = handledSize(a, kept), 0
			s.Explain = func() *finding { return explainHiddenSortKey(scan) }
		case prunable && !a.Analyzed && t.wrapped():
			s.Size = 1
			s.Explain = func() *finding { return explainUnpruned(a, scans, t) }
		case prunable && a.Analyzed && (s.Remains <= prunableKept || mostlyEmpty(scans)):
			s.Size, s.Remains = 1, min(s.Remains, prunableKept)
			s.Explain = func() *finding { return explainUnpruned(a, scans, t) }
		default:
			continue
		}
		a.Report(s)
	}
}

// filterOf returns the operator that holds a scan's filter. That is the scan itself, unless the filter is on a column
// that a view computes: ORCA then puts it on a Result above.
func filterOf(scan *operator) *operator {
	above := workerAbove(scan)
	if scan.Where != nil || above == nil || above.Where == nil || above.Stage != scan.Stage {
		return scan
	}
	if above.Kind != plan.Filter && above.Kind != plan.Project {
		return scan
	}
	return above
}

// tallyFiltered is tally with the rows that pass the scans' filter, wherever that is.
func tallyFiltered(a *pass, scans []*operator) (filter *operator, read, kept plan.Figure) {
	read, kept = tally(a, scans)
	filter = filterOf(scans[0])
	if filter != scans[0] {
		kept = filter.Output()
	}
	return filter, read, kept
}

// couldSkipBlocks reports whether a sort key could serve a scan's filter, and the plan shows how much it read.
func couldSkipBlocks(a *pass, scan *operator) bool {
	return a.Profile.SkipsBlocks && !scan.Reads.External && scan.Reads.Rows.Known() &&
		(scan.Where != nil || a.StepRows != nil) // steps alone do not show their filters
}

// partitionsRead counts the partitions that a table's scans read, and reports false if they may have been pruned.
func partitionsRead(scans []*operator) (partitions plan.Figure, unpruned bool) {
	reads := scans[0].Reads
	switch {
	case reads.Pruned:
		return reads.Partitions, false
	case reads.PartitionOf != "":
		return plan.Exactly(float64(len(scans))), len(scans) >= severalPartitions
	case reads.Connector == plan.Iceberg:
		return plan.Figure{}, reads.PushedDown == "" && reads.Splits.Value != 1
	}
	return reads.Partitions, reads.Partitioned && (!reads.Partitions.Known() || reads.Partitions.Value > 1)
}

// prunableTest returns the test by which partitions could have been skipped: one on a date, or one that empties them.
func prunableTest(a *pass, scans []*operator, filter *operator) (test, bool) {
	scan := scans[0]
	if _, unpruned := partitionsRead(scans); !unpruned || scan.Reads.External || scan.Reads.Indexed {
		return test{}, false
	}
	empties, dates := mostlyEmpty(scans) || fewSplitsMatch(scan), dateColumns{}
	aboutPartitions := func(t test) bool {
		return empties || isTemporal(t.condition, dates) || t.comparesDateAsText() && isCastDate(scan, t)
	}
	hidesKey := func(t test) bool {
		return t.wrapped() && (aboutPartitions(t) || slices.Contains(scan.Reads.PartitionKeys, t.column.Name))
	}
	if t, found := firstTest(filter.Where, hidesKey); found {
		return t, true
	}
	// The planner keeps the test that it pruned by, and does not say how many partitions there are.
	total := scan.Reads.TotalPartitions.Known() || !a.Profile.StoresByKey && scan.Reads.Partitioned
	if !total && !empties {
		return test{}, false
	}
	return firstTest(scan.Where, func(t test) bool { return t.seeks() && aboutPartitions(t) })
}

// isCastDate tells a date that is cast to text from a varchar, which prints the same. The cast hides the column's
// statistics, so ORCA expects a fixed 40% of the rows, whereas it estimates an equality on a varchar about right.
// A range gets that 40% either way. But ORCA's width of a scan includes the filter's columns, so a row that is too
// narrow to hold the text gives the cast away too.
func isCastDate(scan *operator, t test) bool {
	const textBytes = float64(len("2026-05-25"))
	width := scan.OutputBytes().Per(scan.Output()).Value
	if scan.Reads.TotalPartitions.Known() && 0 < width && width < textBytes {
		return true
	}
	return t.equality() && scan.EstimatedRows.Per(scan.Rows).Value >= guessedFactor
}

// mostlyEmpty reports whether a filter left most partitions with no rows, and the others with many: proof that
// it is about the partition key, or a column that goes with it.
func mostlyEmpty(scans []*operator) bool {
	const manyRows = 100
	empty, most := 0, 0.0
	for _, scan := range scans {
		if scan.Rows.Known() && scan.Rows.Value == 0 {
			empty++
		}
		most = max(most, scan.Rows.Value)
	}
	return len(scans) >= severalPartitions && float64(empty) >= (1-prunableKept)*float64(len(scans)) && most >= manyRows
}

// fewSplitsMatch is mostlyEmpty for Trino, which has one scan for all partitions. Its splits read evenly, yet a few
// of them hand all the rows to the next operator, which runs in the same threads.
func fewSplitsMatch(scan *operator) bool {
	// The deviation of rows between threads, against their mean. With rows in one thread in five, it is 2.
	const even, fewOfThem = 1, 2
	next := scan.Consumer
	if scan.Drivers == nil || next == nil || next.Drivers == nil || next.Stage != scan.Stage || scan.Role == plan.Build {
		return false
	}
	return scan.Reads.PartitionKeys != nil && scan.Rows.Value >= fewRows && next.Kind != plan.Local &&
		scan.Drivers.StdDev.Per(scan.Drivers.Mean).Value < even &&
		next.Drivers.StdDev.Per(next.Drivers.Mean).Value >= fewOfThem
}

func explainUnpruned(a *pass, scans []*operator, t test) *finding {
	scan := scans[0]
	partitions, _ := partitionsRead(scans)
	extent := "is not limited to any partition"
	if allCounted(partitions) {
		extent = "reads " + partitions.As(plan.Exact).Full() + " partitions"
	}
	keys, column := scan.Reads.PartitionKeys, t.column.Name
	offKey := keys != nil && !slices.Contains(keys, column) || keys == nil && !t.wrapped()
	f := say(a.Analyzed, "the scan of %s %s, because %s hides %s", tableOf(scan), extent, wrapper(t.subject), column)
	asText := keys == nil && offKey && t.comparesDateAsText()
	switch {
	case asText:
		f = say(a.Analyzed, "the scan of %s %s, because it compares %s as text", tableOf(scan), extent, column)
	case offKey:
		f = say(a.Analyzed, "the scan of %s %s, because it filters on %s instead of the partition key",
			tableOf(scan), extent, column)
	}
	describeWaste(a, f, scans)
	switch {
	case asText:
		name := sqltext.Quote(column)
		return f.Sketch("If "+column+" is a date, drop its cast to text; otherwise filter on the partition key as well.",
			"WHERE "+name+" "+t.condition.Name+" DATE '...'").
			But("The plan prints a date that is cast to text just as it prints a varchar.")
	case offKey && keys != nil:
		f.Because("The table is partitioned by %s.", wording.List(keys))
		if fewSplitsMatch(scan) {
			f.Because("The rows that it keeps come from only a few of its splits, so %s probably goes with that key.",
				column)
		}
		return f.Sketch("Add a filter on "+wording.List(keys)+" that covers the same period.",
			"WHERE "+sqltext.Quote(keys[0])+" BETWEEN ... AND ...").
			But("Make the new filter wide enough to hold every row that the present one keeps, or the result changes.")
	case offKey:
		return f.Fix("Add a filter on the partition key that covers the same period, or partition the table by " +
			column + ".").
			But("The plan does not name the partition key. Make the new filter wide enough to hold every row that " +
				"the present one keeps.")
	}
	f.Sketch("Compare the bare "+column+" with constants of its own type, as a range if need be.", sketchBareTest(t))
	if keys == nil {
		f.But("The plan does not name the partition key; if it is not " + column + ", filter on that key as well.")
	}
	return f
}

func describeWaste(a *pass, f *finding, scans []*operator) *finding {
	scan := scans[0]
	holder, read, kept := tallyFiltered(a, scans)
	f.At(scan.Line, filterLine(holder), inputLine(scan))
	switch filter := wording.Expression(holder.Where); {
	case scan.Reads.Rows.Known():
		return f.Because("It reads %s and keeps %s, by the filter %s.", read.Rows(), kept.Count(), filter)
	case a.Analyzed:
		return f.Because("It reads every row and keeps %s, by the filter %s.", kept.Count(), filter)
	default:
		return f.Because("Its filter is %s.", filter)
	}
}

// findsPartition reports whether a Spectrum scan reads no column of its files, and only works out a value for another
// scan, as a subquery for the latest partition does.
func findsPartition(scan *operator) bool {
	return scan.EstimatedBytes.Known() && scan.EstimatedBytes.Value == 0 &&
		slices.ContainsFunc(upToFork(loopOver(scan)), func(op *operator) bool { return op.Role == plan.InitPlan })
}

// loopOver returns the operator that runs a scan for each partition, or else the scan.
func loopOver(scan *operator) *operator {
	if fetch := scan.Consumer; fetch != nil && fetch.Consumer != nil && fetch.Consumer.Variant == plan.OverPartitions {
		return fetch.Consumer
	}
	return scan
}

func explainSpectrum(scan *operator) *finding {
	f := say(scan.Rows.Known(), "the scan of %s skips no partition", tableOf(scan)).At(scan.Line, filterLine(scan)).
		Because("Its PartitionInfo has no filter, so every partition on S3 is read.")
	if findsPartition(scan) {
		return f.Because("It is in a subquery that uses no column of the files.").
			Fix("Look the partition's value up in svv_external_partitions first, and write it into the query as a constant.").
			But("That view also lists partitions that have no rows.")
	}
	return f.Fix("Add a filter on the partition column that covers the rows you need.")
}

func hidesPeriod(t test) bool {
	return t.wrapped() && t.seeks() && isTemporal(t.condition, dateColumns{})
}

// hidesSortKey reports whether a table's only filter on time hides its column. Most are sorted by such a column.
func hidesSortKey(scan *operator) bool {
	t, hidden := firstTest(scan.Where, hidesPeriod)
	_, bare := firstTest(scan.Where, func(t test) bool { return t.seeksBare() && isTemporal(t.condition, dateColumns{}) })
	if !hidden || bare || scan.Reads.External {
		return false
	}
	return scan.TableFacts == nil || scan.TableFacts.SortedBy == nil || slices.Contains(scan.TableFacts.SortedBy, t.column.Name)
}

func explainHiddenSortKey(scan *operator) *finding {
	t, _ := firstTest(scan.Where, hidesPeriod)
	f := say(false, "%s hides %s, so the scan of %s can skip no block by it", wrapper(t.subject), t.column.Name, tableOf(scan)).
		At(scan.Line, filterLine(scan)).Because("Its filter is %s.", wording.Expression(scan.Where)).
		Sketch("Compare the bare "+t.column.Name+" with constants, as a range.", sketchBareTest(t))
	if scan.TableFacts == nil || scan.TableFacts.SortedBy == nil {
		f.But("That helps only if the sort key is this column, or one that goes with it.")
	}
	return f
}

func explainUnskippedBlocks(a *pass, scan *operator) *finding {
	f := say(true, "the scan of %s skips too few blocks", tableOf(scan))
	if scan.Where == nil {
		return f.Because("It reads %s and keeps %s.", scan.Reads.Rows.Rows(), scan.Rows.Count()).
			Fix("Sort the table by the column that the query filters on. Paste its EXPLAIN above the steps to see which.").
			But("Deleted rows that await a VACUUM count as read too.")
	}
	describeWaste(a, f, []*operator{scan})
	if _, found := firstTest(scan.Where, test.seeksBare); found {
		return offerOrder(f, scan)
	}
	if t, found := firstTest(scan.Where, test.seeks); found {
		return f.Sketch("Compare the bare "+t.column.Name+" with constants, and sort the table by it.",
			sketchBareTest(t))
	}
	return f.Fix("No sort key can serve this filter; add one on the sort key, such as a range of dates, " +
		"or store what it tests in a column.")
}
