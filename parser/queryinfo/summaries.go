package queryinfo

// The engine runs a node as one or more operators, and has a summary of each over all its drivers.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// summaries are those of one node.
type summaries []*jsontree.Value

func class(summary *jsontree.Value) string {
	return strings.TrimSuffix(summary.Field("operatorType"), "Operator")
}

var (
	// These take a join's build side, or hand rows on to another pipeline.
	builds = sqltext.Words("HashBuilder NestedLoopBuild SetBuilder SpatialIndexBuilder HashBuild NestedLoopJoinBuild")
	// These send a fragment's rows, and count as its root's.
	sends = sqltext.Words("TaskOutput PartitionedOutput OptimizedPartitionedOutput")
	// These continue in another pipeline what a node has started.
	resumes = sqltext.Words("LocalExchangeSource LocalMergeSource LookupOuter")
)

func (list summaries) where(test func(class string) bool) (kept summaries) {
	for _, summary := range list {
		if test(class(summary)) {
			kept = append(kept, summary)
		}
	}
	return kept
}

// main leaves out what neither takes the node's main input nor gives its output.
func (list summaries) main() summaries {
	joins := slices.ContainsFunc(list, func(s *jsontree.Value) bool { return builds[class(s)] })
	kept := list.where(func(class string) bool {
		return !builds[class] && !sends[class] && (class != "DynamicFilterSource" || !joins)
	})
	if kept == nil { // an Output does nothing but send
		return list.where(func(class string) bool { return sends[class] })
	}
	return kept
}

// ends returns the first operator of each pipeline for a direction of -1, and the last for 1.
func (list summaries) ends(direction int) (kept summaries) {
	position := map[string]int{}
	for _, summary := range list {
		i, seen := position[summary.Field("pipelineId")]
		switch {
		case !seen:
			position[summary.Field("pipelineId")] = len(kept)
			kept = append(kept, summary)
		case cmp.Compare(summary.Number("operatorId").Value, kept[i].Number("operatorId").Value) == direction:
			kept[i] = summary
		}
	}
	return kept
}

func (list summaries) takers() summaries {
	return list.main().where(func(class string) bool { return !resumes[class] }).ends(-1)
}

func (list summaries) givers() summaries {
	return list.main().where(func(class string) bool { return class != "LocalExchangeSink" }).ends(1)
}

type reading func(v *jsontree.Value, keys ...string) plan.Figure

func count(v *jsontree.Value, keys ...string) plan.Figure { return v.Number(keys[0]) }

// sum adds up the given members of all.
func (list summaries) sum(read reading, keys ...string) (total plan.Figure) {
	for _, summary := range list {
		for _, key := range keys {
			total = total.Plus(read(summary, key))
		}
	}
	return total
}

// peakMemory is that of one driver.
func (list summaries) peakMemory() (peak plan.Figure) {
	for _, summary := range list {
		peak = peak.Larger(size(summary, "peakUserMemoryReservation"))
		peak = peak.Larger(size(summary, "peakRevocableMemoryReservation"))
	}
	return peak
}

func (list summaries) metric(name string) (found summaries) {
	for _, summary := range list {
		metric := cmp.Or(summary.Get("metrics").Get(name), summary.Get("connectorMetrics").Get(name))
		if metric != nil {
			found = append(found, metric)
		}
	}
	return found
}

func positive(f plan.Figure) plan.Figure {
	if f.Value > 0 {
		return f
	}
	return plan.Figure{}
}

// work prints the lines that every node has.
func (list summaries) work() []string {
	cpu := list.sum(millis, "addInputCpu", "getOutputCpu", "finishCpu", "additionalCpu", "isBlockedCpu")
	if !cpu.Known() {
		return nil
	}
	givers, takers := list.givers(), list.takers()
	output := showVolume(givers.sum(count, "outputPositions"), givers.sum(size, "outputDataSize"))
	lines := []string{clauses(
		"CPU", showTime(cpu), "Scheduled", showTime(list.sum(millis, "addInputWall", "getOutputWall", "finishWall")),
		"Blocked", showTime(list.sum(millis, "blockedWall")), "Output", cmp.Or(output, "unknown"),
		"Spilled", showSize(positive(list.sum(size, "spilledDataSize"))))}

	drivers := takers.sum(count, "totalDrivers")
	rows, squares := takers.sum(count, "inputPositions"), takers.sum(count, "sumSquaredInputPositions")
	mean, deviation := moments(rows, squares, drivers)
	if mean.Known() {
		percent := cmp.Or(decimals(deviation.Per(mean).Scale(100), 2, ""), "?")
		lines = append(lines, "Input avg.: "+decimals(mean, 2, " rows")+", Input std.dev.: "+percent+"%")
	}
	var most plan.Figure
	for _, distribution := range takers.metric("Input rows distribution") {
		most = most.Larger(distribution.Number("max"))
	}
	if drivers.Known() {
		lines = append(lines, clauses(driversKey, showCount(drivers),
			mostRowsLabel, showCount(most), mostMemoryLabel, showSize(positive(list.peakMemory()))))
	}
	for _, name := range []string{"Filter CPU time", "Projection CPU time"} {
		if spent := showTime(positive(list.metric(name).sum(millis, "duration"))); spent != "" {
			lines = append(lines, "'"+name+"' = {duration="+spent+"}")
		}
	}
	return lines
}

// input prints what a scan read. It has a driver for each split.
func (list summaries) input() string {
	scans := list.takers()
	rows := showVolume(scans.sum(count, "inputPositions"), scans.sum(size, "inputDataSize"))
	if rows == "" {
		return ""
	}
	stored := scans.sum(size, "physicalInputDataSize").Or(scans.sum(size, "rawInputDataSize"))
	return clauses("Input", rows, "Physical input", showSize(positive(stored)),
		"Physical input time", showTime(positive(scans.sum(millis, "physicalInputReadTime"))),
		"Splits", showCount(scans.sum(count, "totalDrivers")),
		filesLabel, showCount(scans.metric("dataFiles").sum(count, "total")))
}

// written prints what a writer stored, given the files and partitions that the commit lists.
func (list summaries) written(committed plan.Writes) string {
	writers := list.where(func(class string) bool { return class == "TableWriter" })
	rows := showVolume(writers.sum(count, "inputPositions"), writers.sum(size, "physicalWrittenDataSize"))
	if rows == "" {
		return ""
	}
	return clauses(writtenKey, rows,
		filesLabel, showCount(committed.Files), partitionsLabel, showCount(committed.Partitions))
}
