package greenplum

// What the text packs into lines of detail, FORMAT JSON has as members. A node's sizes are in kB, a slice's in bytes.

import (
	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

const kB = 1 << 10

func readMemoryInJSON(v *jsontree.Value, op *plan.Operator) {
	spills := func(key string, spilled bool) {
		if spilled && op.SpillLine == 0 {
			op.SpillLine = v.LineOf(key)
		}
	}
	work := v.Get("work_mem")
	op.Memory = v.Number("Executor Memory").Larger(work.Number("Used")).Scale(kB)
	if peak := v.Number("Peak Memory Usage"); peak.Value > 0 {
		op.Memory = op.Memory.Larger(peak.Times(op.Stage.Workers).Scale(kB))
	}
	onDisk := v.Field("Sort Space Type") == "Disk"
	if sorted := v.Number("Sort Space Used").Scale(kB); onDisk {
		op.Spilled = sorted
	} else {
		op.Memory = op.Memory.Larger(sorted)
	}
	if used := v.Number("Disk Usage"); used.Value > 0 {
		op.Spilled = used.Scale(kB)
	}
	spills("Sort Method", onDisk)
	spills("work_mem", work.Number("Workfile Spilling").Value > 0)
	spills("Hash Batches", v.Number("Hash Batches").Value > 1)
	spills("HashAgg Batches", v.Number("HashAgg Batches").Value > 1)
}

func workersInJSON(v *jsontree.Value) (workers []plan.Worker) {
	for _, segment := range v.Get("Allstat").List() {
		rows := segment.Number("Tuples")
		if !rows.Known() {
			return nil
		}
		name, elapsed := "seg"+segment.Field("Segment index"), segment.Number("Time To Total Result")
		workers = append(workers, plan.Worker{Name: name, Rows: rows.Value, Time: elapsed})
	}
	return workers
}

func (d *dialect) readFooterInJSON(result *jsontree.Value) {
	d.Totals.Planning = result.Number("Planning Time")
	d.Totals.Execution = result.Number("Execution Time").Or(result.Number("Total Runtime"))
	statement := result.Get("Statement statistics")
	d.Totals.MemoryGiven = statement.Number("Memory used").Scale(kB)
	d.Totals.MemoryWanted = statement.Number("Memory wanted").Scale(kB)
	if name := result.Get("Settings").Field("Optimizer") + result.Field("Optimizer"); name != "" {
		d.Optimizer = optimizerNamed(name)
	}
	for _, entry := range result.Get("Slice statistics").List() {
		memory := entry.Get("Executor Memory")
		if memory == nil {
			continue
		}
		each, _ := scan.Number(memory.Text)
		shown := entry.Detail("Executor memory", pgtree.ShowSliceMemory(entry))
		d.setSliceMemory(entry.Field("Slice"), each.Or(memory.Number("Average")), memory.Number("Workers"), shown)
	}
}
