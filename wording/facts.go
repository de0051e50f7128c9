package wording

// Table facts, in the words that a DBA says.

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Format names how rows are stored: "append-optimized by column", "ORC". It is "" if that is unknown.
func Format(format string) string {
	names := map[string]string{
		"heap": "heap", "ao_row": "append-optimized by row", "ao_column": "append-optimized by column",
		"parquet": "Parquet", "avro": "Avro", "text": "text", "textfile": "text",
	}
	return cmp.Or(names[format], strings.ToUpper(format))
}

// Storage names a table's format with its compression.
func Storage(op *plan.Operator) string {
	facts, format := op.TableFacts, op.Stored().Format
	switch {
	case facts.Compression == "" || format != facts.Format:
		return Format(format)
	case facts.Compression == "none":
		return strings.TrimPrefix(Format(format)+", uncompressed", ", ")
	case facts.Level > 0:
		return strings.TrimPrefix(Format(format)+", "+facts.Compression+" level "+strconv.Itoa(facts.Level), ", ")
	}
	return strings.TrimPrefix(Format(format)+", "+facts.Compression, ", ")
}

// Distribution says how a table's rows are spread: "by meter_id", "replicated". It is "" if that is unknown.
func Distribution(facts *plan.TableFacts) string {
	key := "by " + strings.Join(facts.DistributedBy, ", ")
	switch {
	case facts.Distribution == "hash":
		return key
	case len(facts.DistributedBy) > 0:
		return facts.Distribution + ", now " + key
	}
	return facts.Distribution
}

// Notable lists briefly what of a scan's table may explain the scan, the most telling first.
func Notable(scan *plan.Operator) (remarks []string) {
	const (
		share = 0.2 // of dead or unsorted rows
		drift = 2   // between the rows and the statistics
		skew  = 2
	)
	facts, stored := scan.TableFacts, scan.Stored()
	if facts == nil {
		return nil
	}
	add := func(applies bool, remark string) {
		if applies && remark != "" {
			remarks = append(remarks, remark)
		}
	}
	dead, sizes := stored.DeadShare(), facts.Sizes
	add(dead.Value >= share, dead.Percent()+" dead rows")
	add(dead.Value < share && stored.Wasted().Value >= 1-share, stored.Wasted().Percent()+" empty")
	add(scan.PartitionFacts != nil && scan.PartitionFacts.Default, "default partition")
	if largest := facts.LargestPartition(); largest != nil && largest.Default && scan.PartitionFacts == nil {
		part := largest.Sizes[plan.StoredBytes].Per(sizes[plan.StoredBytes])
		add(part.Value >= 0.5, part.Percent()+" in default partition")
	}
	add(facts.NoStatistics, "no statistics")
	grown := sizes[plan.LiveRows].Per(sizes[plan.AnalyzedRows])
	// Iceberg's count is from its files, so ANALYZE would not change it.
	drifted := grown.Known() && (grown.Value >= drift || grown.Value <= 1.0/drift) && sizes[plan.AnalyzedDays].Known()
	add(drifted || sizes[plan.StaleShare].Value >= share, "stale statistics")
	add(sizes[plan.UnsortedShare].Value >= share, sizes[plan.UnsortedShare].Percent()+" unsorted")
	add(sizes[plan.StorageSkew].Value >= skew && stored.Rows().Value >= 100_000, sizes[plan.StorageSkew].Factor()+" skew")
	add(true, cmp.Or(map[string]string{"ao_row": "AO row", "ao_column": "AO column"}[stored.Format], Format(stored.Format)))
	add(sizes[plan.DataFiles].Value > 1, sizes[plan.DataFiles].Count()+" files")
	add(true, Distribution(facts))
	return remarks
}
