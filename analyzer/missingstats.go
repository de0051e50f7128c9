package analyzer

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// A table this small is planned well enough without statistics; Greenplum's may truly hold one row.
const unanalyzedRows = 1000

var missingStats = &Rule{
	ID: "missing-stats", Title: "Missing statistics",
	Why: "Without statistics the optimizer guesses the join order, which side to hold in memory and what to broadcast.",
	When: "Trino: a scan's first estimate is unknown; a warning if the query has a join. Greenplum: an unfiltered scan is estimated at one row; " +
		"a warning if 1,000 rows arrive or, without actuals, if ORCA planned a join on it. Redshift: its own warning, or an external table at the default of 10 billion rows.",
	run: findMissingStats,
}

func findMissingStats(a *pass) {
	joins := slices.ContainsFunc(a.Operators, func(op *plan.Operator) bool { return op.Kind == plan.Join })
	warning := a.warning("missing statistics")
	inSubPlan := make([]bool, len(a.Operators))
	warned := false
	for _, op := range a.Flow {
		inSubPlan[op.Index] = op.Role == plan.SubPlan || op.Consumer != nil && inSubPlan[op.Consumer.Index]
		if op.Reads == nil || !op.Reads.NoStatistics {
			continue
		}
		read := op.RowsRead().Per(op.Loops.Or(plan.Exactly(1)))
		small := op.Rows.Known() && read.Value < unanalyzedRows
		warns := joins && !small
		switch a.Engine {
		case plan.Redshift:
			warns = joins || !op.Reads.External
			warned = warned || !op.Reads.External
		case plan.Greenplum, plan.Postgres:
			if small || inSubPlan[op.Index] || op.NeverRan || !op.Rows.Known() && (op.Reads.PartitionOf != "" || a.Optimizer != plan.ORCA) {
				continue
			}
			warns = warns || op.Rows.Known()
		default:
		}
		a.report(suspect{
			group: "tables", operators: []*plan.Operator{op}, size: when(warns),
			explain: func() *finding { return a.explainMissingStats(op, warning) },
		})
	}
	if warning.Line > 0 && !warned {
		a.note(1, say(false, "Redshift reports tables without statistics").because("It says: %s.", warning.Value).at(warning.Line).
			fix("Analyze the tables that it names."))
	}
}

// when is the size of a finding that either warns or does not.
func when(warns bool) float64 {
	if warns {
		return 1
	}
	return 0
}

// explainMissingStats speaks for all such tables at once, since one ANALYZE of each is the whole fix.
func (a *pass) explainMissingStats(op *plan.Operator, warning plan.Detail) *finding {
	const mostStatements = 20
	var names, analyze []string
	var lines []int
	seen := map[string]bool{}
	for _, s := range a.suspects {
		if len(s.operators) == 0 || s.size < a.suspects[0].size || seen[target(s.operators[0])] {
			continue
		}
		scan := s.operators[0]
		seen[target(scan)], names = true, append(names, name(scan))
		switch {
		case len(lines) == mostStatements:
			continue
		case scan.Reads.External && a.Engine == plan.Redshift:
			analyze = append(analyze, "SELECT count(*) FROM "+target(scan)+";", "ALTER TABLE "+target(scan)+" SET TABLE PROPERTIES ('numRows' = 'the count');")
		case scan.Table != "" && !scan.Reads.Temporary && !scan.Reads.External:
			analyze = append(analyze, "ANALYZE "+target(scan)+";")
		}
		lines = append(lines, scan.Line)
	}
	verb := "has"
	if len(names) > 1 {
		verb = "have"
	}
	confirmed := op.Rows.Known() && a.Engine != plan.Trino
	f := say(confirmed, "%s %s no statistics", wording.List(names), verb).at(lines...).at(warning.Line)
	switch {
	case a.Engine == plan.Trino:
		f = f.because("The scan of %s has no row estimate.", name(op)).but("Some connectors cannot keep statistics; SHOW STATS FOR the table tells.")
	case a.Engine == plan.Redshift && op.Reads.External:
		f = f.because("%s is estimated at exactly 10 billion rows, which looks like the default for an external table.", name(op))
	case a.Engine == plan.Redshift:
		f = f.because("Redshift says so itself, below the plan.")
	case confirmed:
		f = f.because("The optimizer took %s for empty, and %s arrived.", name(op), op.Rows.Rows())
	default:
		f = f.because("The scan of %s has no filter, and is estimated at one row.", name(op)).but("A table that really is tiny looks the same.")
	}
	f = f.fix("Collect statistics, then explain again.", analyze...)
	if a.Engine == plan.Greenplum && op.Reads.Partitioned {
		f = f.fix("ORCA plans a partitioned table from its root's statistics.", "ANALYZE ROOTPARTITION "+target(op)+";")
	}
	return f
}
