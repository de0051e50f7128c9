package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// A scan is wasteful if it keeps this part, or less, of so many rows.
const (
	wastedKept = 0.05
	wastedRows = 1e6
)

var noPushdown = &Rule{
	ID: "no-pushdown", Title: "No pushdown",
	Why: "Rows are read and decoded only to be thrown away; storage could have skipped them.",
	When: "Trino: a scan's filter drops 95% of 1 million rows. Greenplum and PostgreSQL: the same is a note, and a warning from 100 million. " +
		"Redshift: a filter on 1 million rows runs above Spectrum instead of in it.",
	run: findMissedPushdowns,
}

// Greenplum is built to scan, so only a far larger waste is worth a warning there.
const wastedHeapFactor = 100

func findMissedPushdowns(a *pass) {
	for _, op := range a.Operators {
		size := wastedScan(op)
		switch {
		case a.Engine == plan.Redshift:
			if op.Name == "S3 Query Scan" && op.Predicate != "" && op.Feed() != nil {
				a.reportLateFilter(op)
			}
			continue
		case size < 1 || a.Engine == plan.Trino && couldPrune(op):
			continue
		case a.Engine != plan.Trino:
			size /= wastedHeapFactor
		}
		a.report(suspect{group: a.groupOf(op), operators: []*plan.Operator{op}, size: size, explain: func() *finding {
			f := explainWaste(say(true, "the scan of %s throws away nearly all that it reads", name(op)), op)
			if hiddenColumn(op.Predicate) != "" {
				f = f.fix("Compare the bare column with a constant of its type, as a range if need be.")
			}
			if a.Engine == plan.Trino {
				return f.rewrite("Write the table sorted by the filter's column (sorted_by), so that whole files can be skipped.")
			}
			return f.fix("Index or partition the table by the filter's column.")
		}})
	}
}

func (a *pass) reportLateFilter(op *plan.Operator) {
	fetched := op.Feed().Output()
	a.report(suspect{operators: []*plan.Operator{op}, size: fetched.Value / wastedRows, explain: func() *finding {
		return say(false, "the filter on %s runs in the cluster, not in Spectrum", wording.List(wording.Tables(a.Lineage, op))).at(filterLine(op)).
			because("Spectrum is expected to send %s, which are then filtered by %s.", fetched.Rows(), quoteFilter(op)).
			fix("Use plain comparisons or LIKE on bare columns, which Spectrum can apply itself.")
	}})
}

// wastedScan sizes a scan that drops nearly all it reads against wastedRows, and is 0 for any other.
func wastedScan(op *plan.Operator) float64 {
	if op.Reads == nil || op.Predicate == "" || !op.Rows.Known() || op.Rows.Value > wastedKept*op.Reads.Rows.Value {
		return 0
	}
	return op.Reads.Rows.Value / wastedRows
}

func explainWaste(f *finding, op *plan.Operator) *finding {
	f = f.at(op.Line, plan.Find(op.Details, "Input").Line).
		because("It reads %s and keeps %s, by the filter %s.", op.Reads.Rows.Rows(), op.Rows.Count(), quoteFilter(op))
	if hider := hiddenColumn(op.Predicate); hider != "" {
		f = f.because("%s", sentence("the filter puts "+hider+" around a column, which hides it from storage"))
	}
	return f
}
