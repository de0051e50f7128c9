package analyzer

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// An estimate this far out changes the choice of join, and fewer rows than these make any choice cheap.
const misestimateFactor = 10

var misestimateRows = byEngine{trino: 100_000, greenplum: 10_000, redshift: 100_000}

var misestimate = &Rule{
	ID: "misestimate", Title: "Wrong estimate",
	Why: "Every choice above this operator was made for far fewer rows than it got.",
	When: "A scan, filter, join or aggregate returns 10 times its estimate, and at least 100,000 rows (Greenplum: 10,000 on one segment). " +
		"Only the lowest such operator is reported. Overestimates are not: limits and run-time filters make them normal.",
	run: findMisestimates,
}

func findMisestimates(a *pass) {
	inherited := make([]bool, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		rows := op.Rows.Per(op.Loops.Or(plan.Exactly(1)))
		if op.Spread != nil && a.Engine == plan.Greenplum {
			rows = op.Spread.Max.Per(op.Loops)
		}
		judged := op.Kind == plan.Scan || op.Kind == plan.Join || op.Kind == plan.Filter || op.Predicate != "" || op.Kind == plan.Aggregate && a.Engine != plan.Trino
		wrong := judged && !op.RoughEstimate && op.EstimatedRows.Known() && rows.Value >= misestimateRows.of(a) &&
			surely(op).Value >= misestimateFactor*max(op.EstimatedRows.Value, 1)
		if wrong && !inherited[op.Index] && (op.Reads == nil || !op.Reads.NoStatistics) {
			a.report(suspect{
				group: a.groupOf(op), operators: []*plan.Operator{op}, stake: []*plan.Operator{op, op.Consumer}, size: 1,
				explain: func() *finding { return a.explainMisestimate(op) },
			})
		}
		if op.Consumer != nil && (wrong || inherited[op.Index]) {
			inherited[op.Consumer.Index] = true
		}
	}
}

// surely is the rows that op returned. Of an upper bound, which assumes that every segment is as busy as
// the busiest, it takes no more than nine segments' worth: on a large cluster, skew alone would look like
// a wrong estimate.
func surely(op *plan.Operator) plan.Figure {
	const segments = 9
	if op.Rows.Precision == plan.AtMost && op.Spread != nil && op.Spread.Workers.Value > segments {
		return op.Spread.Max.Scale(segments)
	}
	return op.Rows
}

// groupOf makes the scans of one table, and of its partitions, one finding.
func (a *pass) groupOf(op *plan.Operator) any {
	if op.Reads != nil && op.Table != "" {
		return target(op)
	}
	return op
}

func (a *pass) explainMisestimate(op *plan.Operator) *finding {
	f := say(true, "the optimizer expected %s from %s and got %s", op.EstimatedRows.Rows(), wording.Rows(a.Lineage, op), op.Rows.Count()).
		because("%s returned %s its estimate.", wording.Title(op), op.Rows.Per(op.EstimatedRows.Larger(plan.Exactly(1))).Factor()).at(op.Line)
	hider := hiddenColumn(op.Predicate)
	switch {
	case hider != "":
		f = f.because("Its filter puts %s around a column, which statistics cannot see through: %s", hider, quoteFilter(op)).at(filterLine(op)).
			fix("Compare the bare column with a constant of its type.")
	case op.Kind == plan.Scan && op.Predicate == "":
		f = f.because("It has no filter, so the table's statistics look stale.")
	default:
		f = f.but("The plan cannot tell stale statistics from columns that depend on each other.")
	}
	f = f.fix("Refresh the statistics, then explain again.", a.analyzeTables(op)...)
	if a.Engine == plan.Trino && op.Kind == plan.Join {
		f = f.fix("Or write the joins from the largest table to the smallest, and keep that order.", "SET SESSION join_reordering_strategy = 'NONE';")
	}
	return f
}
