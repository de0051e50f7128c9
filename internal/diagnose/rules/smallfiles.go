package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	manyFiles      = 100
	smallFileBytes = 128 << 10 // read from each split
	smallFileRows  = 1000      // where the bytes are not printed
	smallFilePace  = 3         // times the usual for a row; narrow columns of large files are read at the usual pace
)

var smallFiles = &analyzer.Rule{
	ID: "small-files", Title: "Small files",
	Answer: analyzer.DearRows, Inherent: true,
	Why: "Listing, opening and scheduling each file takes longer than reading or writing it.",
	When: "Reported when a scan has %v splits or more, reads under %v from each, and takes %v times the usual " +
		"time for a row. If the plan prints no bytes, each split must give under %v rows. " +
		"A write is reported when it makes %v files or more of that few rows.",
	Thresholds: []any{manyFiles, byteSize(smallFileBytes), smallFilePace, count(smallFileRows), manyFiles / 2},
	Engines:    trinoOnly,
	Run:        findSmallFiles,
}

func findSmallFiles(a *pass) {
	for _, op := range a.Operators {
		switch {
		case op.Variant == plan.WritesFiles && op.Feed() != nil:
			files := filesWritten(op)
			each := op.Feed().Rows.Per(files).Value
			slow := a.Dearness(op) >= smallFilePace
			if files.Value >= manyFiles/2 && (each < smallFileRows || each < 10*smallFileRows && slow) {
				a.Report(suspect{
					Operators: []*operator{op}, Explain: func() *finding { return explainSmallWrites(op, files) },
				})
			}
		case op.Reads == nil || op.Reads.Splits.Value < manyFiles:
		case hasSmallSplits(op) && (!a.Timed || a.Dearness(op) >= smallFilePace):
			above := upToFork(op)
			a.Report(suspect{
				Group: groupOf(op), Operators: []*operator{op}, Stake: above[:min(len(above), 2)], Size: 1,
				Explain: func() *finding { return explainSmallFiles(op) },
			})
		}
	}
}

func filesWritten(writer *operator) plan.Figure {
	// A writer returns a row for each file, and about as many with their statistics.
	guess := writer.Rows.Scale(0.5).As(plan.Approximate)
	if writer.Writes == nil {
		return guess
	}
	return writer.Writes.Files.Or(writer.Writes.Partitions.As(plan.AtLeast)).Or(guess)
}

func hasSmallSplits(scan *operator) bool {
	if storageSkipped(scan) {
		return false
	}
	if each := scan.Reads.Bytes.Per(scan.Reads.Splits); each.Value > 0 {
		return each.Value < smallFileBytes
	}
	return scan.Reads.Rows.Known() && scan.Reads.Rows.Per(scan.Reads.Splits).Value < smallFileRows
}

func explainSmallFiles(op *operator) *finding {
	reads, sizes := op.Reads, op.Stored().Sizes
	f := say(true, "%s is read from %s small files", tableOf(op), reads.Splits.As(plan.Exact).Full()).
		At(op.Line, inputLine(op)).
		Because("The scan gets %s from each split.", reads.Rows.Per(reads.Splits).Rows())
	// Files are merged only within a partition, so compacting helps only where a partition has several.
	each := sizes[plan.DataFiles].Per(sizes[plan.PartitionCount])
	if each.Known() {
		f.Because("By the table facts there are %s files in %s partitions.",
			sizes[plan.DataFiles].Full(), sizes[plan.PartitionCount].Full())
	} else if allCounted(reads.Partitions) {
		each = reads.Splits.Per(reads.Partitions)
	}
	keys, partitions := reads.PartitionKeys, "partitions"
	if facts := op.TableFacts; facts != nil && len(facts.PartitionedBy) > 0 {
		keys = facts.PartitionedBy
	}
	if len(keys) > 0 { // a query's record may count them without naming their key
		partitions += " by " + wording.List(keys)
	}
	// Iceberg prints as a constraint only what it can settle by its partitions.
	partitioned := reads.Partitioned || len(keys) > 0 || reads.Connector == plan.Iceberg && reads.PushedDown != ""
	const coarser = " are too fine: rewrite the table with coarser ones, such as months, or with none."
	if !each.Known() && (reads.Connector == plan.Iceberg || len(keys) > 0) {
		f.Offer(plan.CountFiles, on(op, keys...))
	}
	switch {
	case each.Known() && each.Value < 2:
		return f.Fix("The " + partitions + coarser)
	case !each.Known() && partitioned:
		return f.Fix("If each partition has several files, compact them. If it has one, the " + partitions + coarser)
	}
	if reads.Table.Catalog != "" {
		f.Offer(plan.Compact, on(op))
	}
	return f.Fix("Write the table in larger batches, so that each file is large.")
}

func explainSmallWrites(writer *operator, files plan.Figure) *finding {
	hedge := ""
	switch files.Precision {
	case plan.Approximate:
		hedge = "about "
	case plan.AtLeast:
		hedge = "at least "
	}
	f := say(true, "the write makes %s%s small files", hedge, files.As(plan.Exact).Full()).
		Because("Each gets %s.", writer.Feed().Rows.Per(files).Rows())
	if x := analyzer.Arrival(writer.Feed()); x != nil && len(x.By) > 0 {
		f.Because("There is at least one for each partition or bucket by %s.", wording.Keys(x.By))
	}
	return f.Fix("Partition the table more coarsely, such as by month, or use fewer buckets.")
}
