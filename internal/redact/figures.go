package redact

// The lines of figures that the engines print. form.go explains the notation.

import (
	"slices"
	"sync"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/views"
)

// The forms are built when they are first used, since most visits never redact.

var trinoForms = sync.OnceValue(func() []form {
	const estimate = "{<source: CostBasedSourceInfo, |source: HistoryBasedSourceInfo, |>rows: #~ ({cost})~" +
		", cpu: {cost}~, memory: {cost}~, network: {cost}~}"
	work := []string{
		"Scheduled: {time}~ (#%)", "Blocked: {time}~ (#%)", "Blocked {time}~ (Input: {time}, Output: {time})",
		"Input: {rows}", "Output: {rows}", "Input # ({size})", "Output # ({size})", "Output: unknown",
		"Data Scanned: {size}", "per task:", "avg.: #", "std.dev.: #", "# tasks", "Spilled: {size}", "Filtered: #%",
	}
	spread := []string{"count=#", "+p#={cost}", "min={cost}", "max={cost}", "total={cost}", "}"}
	return []form{
		newForm("CPU: {time}~ (#%)", work...),
		newForm("<CPU fraction|Cost>: #%", work...),
		newForm("Cost: CPU {time}", work...),
		newForm("Cost: unknown", work...),
		// A later step's estimate that is cut off must still show, or the table's would pass for the output's.
		newForm("<Estimates|Cost|Reorder joins cost >: "+estimate, "+/"+estimate, "bytes: {cost}}", "/{"),
		newForm("Estimates:"),
		newForm("Input: {rows}", "Filtered: #%", "Physical <input|Input>: {size}", "Physical input time: {time}",
			"Splits: #", "Files: #", "Splits generation wait time: {time}"),
		newForm("<Left (probe) |Right (build) |>Input avg.: # <rows|lines>", "Input std.dev.: #%"),
		newForm("<Left (probe) |Right (build) |>Input total: {rows}", "avg.: # rows", "std.dev.: #%"),
		newForm("Drivers: #", "Most input rows in one: #", "Most memory in one: {size}"),
		newForm("Written: {rows}", "Files: #", "Partitions: #"),
		newForm("Partitions read: #"),
		newForm("Collisions avg.: #~ (#% est.)", "Collisions std.dev.: #%"),
		newForm("Peak Memory: {size}", "Tasks count: #", "per task:", "max: {size}"),
		newForm("Queued: {time}", "Analysis: {time}", "Planning: {time}", "Execution: {time}", "Finishing: {time}"),
		newForm("Amount of input data processed by the workers for this stage might be skewed"),
		newForm("Output buffer active time: {time}", append(spread, "buffer utilization distribution (%): {")...),
		newForm("Task <input|output> distribution: {", spread...),
		newForm("'<CPU time|Scheduled time|Blocked time> distribution (s)' = {", spread...),
		newForm("'Input <rows |>distribution' = {", spread...),
		newForm("'<Projection CPU|Filter CPU|Dynamic Filter CPU|Accumulator update CPU|Group by hash update CPU|" +
			"Physical input read> time' = {duration={time}}"),
		newForm("'<Dynamic Filter output positions|Input rows processed without partial aggregation enabled>' = " +
			"LongCount{total=#}"),
		newForm("'<Orc|Parquet>ReaderCompressionFormat_<ZLIB|ZSTD|SNAPPY|GZIP|LZ4|NONE>' = LongCount{total=#}"),
		newForm("'<dataFiles|dataFileSizeBytes|dataManifests|deleteFileSizeBytes|deleteManifests>' = LongCount{total=#}"),
		newForm("<Left (probe) |Right (build) |connector |splits generation |>metrics:"),
		newForm("Dynamic filters:"),
		newForm("Distribution: <PARTITIONED|REPLICATED>"),
		newForm("maySkipOutputDuplicates = <true|false>"),
		newForm("Stage Execution Strategy: <UNGROUPED_EXECUTION|GROUPED_EXECUTION>"),
		newForm("<Partition|Output partition|Input partition> count: #"),
		newForm("Active Drivers: [ # / # ]"),
		newForm("Index size: std.dev.: # bytes", "# rows"),
		newForm("<Index count per driver|Rows per driver|Size of partition>: std.dev.: #"),
	}
})

// The tail of a line about memory, over Greenplum's workers.
var memoryClauses = []string{
	"+avg x # workers", "+avg x #x(#) workers", "+avg", "+{size} <max|wanted>", "+max", "+{seg}", "(entry db)",
	"Work_mem: {size}", "Peak memory: {size}", "Vmem reserved: {size}", "Workfile: (# spilling<, |>", "# reused", ")",
	"to lessen workfile I/O~ affecting # workers", "Segments: #", "Max: {size}", "(segment #)",
}

// These two can also start a line, where a hash join names no segment.
const (
	batchHeading    = "<Initial|Overflow|Secondary Overflow> batch<es|> #~..#"
	workfileTraffic = "<Wrote|Read> {size} <to|from> <inner|outer> workfile"
)

// What Greenplum's hash tables and work files say of themselves.
var remarkClauses = []string{
	"+{seg}", "+Hash chain length # avg, # max", "+chain length # avg, # max", "+using # of # buckets",
	"+total # expansions", "+Skipped # empty batches", "+" + batchHeading, "+:",
	"+" + workfileTraffic, "+#K avg x # <nonempty|overflowing> batches",
	"+#K max", "+# groups total in # batches", "+# overflows", "+# spill <groups|partitions>",
	"+hash table(s): #", "+disk usage: {size}",
	"+Work file set: # files (# compressed), avg file size #~, compression buffer size # bytes",
}

var detailForms = sync.OnceValue(func() []form {
	actuals := []string{
		"(No row requested)", "Avg # <rows |>x # workers", "# rows avg x # workers", "+# rows <max|min>", "# rows",
		"+at destination", "Max # <rows|>", "Max/Last(seg#@/seg#@) #/# rows", "+{seg}", "with", "# ms to first row",
		"#/# ms to first row", "# ms to end~ of # scans", "#/# ms to end~ of # scans", "start offset by # ms",
		"start offset by #/# ms",
	}
	hashing := []string{"Batches: #~ (originally #)", "Memory Usage: {size}", "Disk Usage: {size}"}
	buffers := []string{"+<shared|local|temp>", "+<hit|read|dirtied|written>=#"}
	var measured []string
	for _, column := range views.ActualColumns {
		measured = append(measured, column+"=#")
	}
	return []form{
		newForm("Rows <out|in>:", actuals...),
		newForm("Bitmaps out:", append(actuals, "# {seg}")...),
		newForm("Rows Removed by <Filter|Join Filter|Index Recheck|Conflict Filter|Pushdown Runtime Filter>: #"),
		newForm("allstat: seg_firststart_total_ntuples", "+/seg#_{time}_{time}_#", "//end"),
		newForm("Extra Text:", remarkClauses...),
		newForm("{seg}", remarkClauses...),
		newForm("Hash chain length # avg, # max", remarkClauses...),
		newForm(batchHeading, remarkClauses...),
		newForm(workfileTraffic, remarkClauses...),
		newForm("Sort Method: <quicksort|top-N heapsort|external merge|external sort|still in progress>",
			"Memory: {size}", "Disk: {size}", "Max Memory: {size}", "Avg Memory: {size}~ (# segments)"),
		newForm("<Buckets|Batches|Planned Partitions>: #~ (originally #)", hashing...),
		newForm("<Executor memory|Executor Memory|work_mem|Work_mem used|Work_mem wanted|Work_mem|Memory|"+
			"Peak Memory Usage>: {size}", memoryClauses...),
		newForm("<Partitions selected|Partitions scanned|Number of partitions to scan>: <Avg |>#",
			"(out of #)", "x # workers~ of # scans", "of # scans", "Max # parts", "{seg}"),
		newForm("<Subplans Removed|Heap Fetches|Workers Planned|Workers Launched|Parallel Workers>: #"),
		newForm("Original Hash <Batches|Buckets>: #"),
		newForm("Heap Blocks:", "exact=#", "lossy=#"),
		newForm("Buffers:", buffers...),
		newForm("Hits: #", "Misses: #", "Evictions: #", "Overflows: #", "Memory Usage: {size}"),
		newForm("Inner Unique: <true|false>"),
		newForm("Locus: <Entry|SingleQE|General|SegmentGeneral|Replicated|HashedWorkers|Hashed|Strewn>"),
		newForm("Send to <leader|slice>", "#"),
		newForm("Distribute~ Round Robin"),
		newForm("Broadcast"),
		newForm(views.ActualsKey+":", measured...),
	}
})

var footerForms = sync.OnceValue(func() []form {
	return []form{
		newForm("<Planning time|Planning Time|Execution time|Execution Time|Total runtime|Total Runtime>: {time}"),
		newForm("<Memory used|Memory wanted|Total memory used across slices>: {size}"),
		newForm("<Slice statistics|Statement statistics|JIT>:"),
		newForm("(slice#): Functions: #", "avg x # workers", "# max", "{seg}", "Timing: {time}", "total", "+avg x # workers",
			"{time} max", "+{seg}"),
		newForm("Timing:", "+<Generation|Inlining|Optimization|Emission|Total> {time}", "(Deform {time})"),
		newForm("<* |_ |X |> (slice#)", slices.Concat([]string{"*", "Executor memory: {size}"}, memoryClauses)...),
		newForm("<Executor memory|Work_mem>: {size}", memoryClauses...),
		newForm("Optimizer< status|>: <Pivotal Optimizer (GPORCA)|GPORCA|PQO|Postgres query optimizer|" +
			"Postgres-based planner|legacy query optimizer>~ version #~.#"),
		newForm(pgtree.TotalsKey + ": totals over all segments"),
	}
})

// The brackets of figures on a node's line. An author may have put dots in the place of some.
var bracketForms = sync.OnceValue(func() []form {
	return []form{
		newForm("(slice#", "gang#", "segments: #"),
		newForm("(never exec<uted|>"),
		newForm("(actual", "time=#..#", "time=^", "+…", "rows=#", "loops=#"),
		newForm("(", "cost=#..#", "cost~=^", "+…", "rows=#", "width=#"),
	}
})
