package greenplum

// The lines that tell of more segments than the busiest, and so give a real total.

import (
	"math"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// readSegments improves on the busiest segment's figure with those of allstat, or of Cloudberry's "Rows out".
func (d *dialect) readSegments(n *pgtree.Node, op *plan.Operator) {
	spread := plan.Spread{Workers: d.parts(op)}
	if spread.Workers.Value < 2 {
		return
	}
	var total, reporting plan.Figure
	allstat, summary := plan.Find(op.Details, "allstat"), plan.Find(op.Details, "Rows out")
	if n.JSON == nil && allstat.Line == 0 && summary.Line == 0 {
		return
	}
	if n.JSON != nil {
		spread.Each = workersInJSON(n.JSON)
	} else {
		spread.Each = workersInText(allstat.Value)
	}
	if spread.Each != nil {
		spread.Line, reporting = allstat.Line, plan.Exactly(float64(len(spread.Each)))
		for _, worker := range spread.Each {
			total, spread.Max = total.Plus(plan.Exactly(worker.Rows)), spread.Max.Larger(plan.Exactly(worker.Rows))
		}
	} else { // "400.00 rows avg x 3 workers, 1000 rows max (seg0), 100 rows min (seg2)."
		spread.Line, reporting = summary.Line, scan.NumberAfter(summary.Value, " rows avg x ")
		total = scan.NumberBefore(summary.Value, " rows avg x ").Times(reporting)
		total.Value = math.Round(total.Value)
		spread.Max = scan.NumberBefore(summary.Value, " rows max")
	}
	if !total.Known() || !spread.Max.Known() {
		return
	}
	// Of a segment's parallel workers, only one reports.
	if d.parallel[op.Stage] && reporting.Value > 0 && reporting.Value < spread.Workers.Value {
		total = total.Times(spread.Workers).Per(reporting).As(plan.Approximate)
	}
	op.Spread, op.Rows = new(spread), total
}

// workersInText reads "seg_firststart_total_ntuples/seg0_25 ms_20 ms_30016/...//end", if it is whole.
func workersInText(allstat string) (workers []plan.Worker) {
	entries, whole := strings.CutSuffix(allstat, "//end")
	if !whole {
		return nil
	}
	for entry := range strings.SplitSeq(scan.After(entries, "/"), "/") {
		rows, _ := scan.Number(entry[strings.LastIndexByte(entry, '_')+1:])
		if !rows.Known() {
			return nil
		}
		elapsed := scan.Duration(scan.After(scan.After(entry, "_"), "_"))
		workers = append(workers, plan.Worker{Name: scan.Before(entry, "_"), Rows: rows.Value, Time: elapsed})
	}
	return workers
}
