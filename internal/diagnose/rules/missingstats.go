package rules

import (
	"math"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var missingStats = &analyzer.Rule{
	ID: "missing-stats", Title: "Missing statistics", Alert: plan.StatisticsAlert,
	Answer: analyzer.Misled,
	Why: "Without statistics the optimizer guesses the join order, " +
		"which side to hold in memory and what to broadcast.",
	When: "In Trino, reported when a scan has no row estimate. In Greenplum and PostgreSQL, reported when the " +
		"optimizer took a table to be empty and the scan returned %v rows or more. It is a warning if the guess led " +
		"to a poor join. Redshift's own message about missing statistics is always a warning.",
	Thresholds: []any{count(fewRows)},
	Run:        findMissingStats,
}

func findMissingStats(a *pass) {
	joins := slices.ContainsFunc(a.Operators, func(op *operator) bool { return op.Kind == plan.Join })
	warning := engineSays(a, "missing statistics")
	scans := withoutStatistics(a, a.Flow)
	for _, scan := range scans {
		path, misled := consequences(a, scan)
		s := suspect{
			Group: "tables", Operators: []*operator{scan, misled}, Stake: path, Standing: analyzer.Mentioned,
			Size:    sizeIf(joins),
			Explain: func() *finding { return explainMissingStats(a, scans).At(warning.Line) },
		}
		switch {
		case warning.Line > 0:
			s.Standing, s.Size = analyzer.Certain, 1
		case a.Profile.GuessesStats && scan.Rows.Known() && joins:
			s.Stake, s.Size = slices.Concat(path, joinsAbove(scan)), 1
		case a.Timed:
			s.Standing = analyzer.CauseOnly
		}
		a.Report(s)
	}
	if warning.Line > 0 && scans == nil {
		a.Report(suspect{Standing: analyzer.Certain, Explain: func() *finding {
			return say(false, "%s reports tables without statistics", a.Profile.Name).
				Because("It says: %s.", warning.Value).
				At(warning.Line).Fix("Analyze the tables that it names.")
		}})
	}
}

// withoutStatistics picks the scans of tables that have none.
func withoutStatistics(a *pass, operators []*operator) (scans []*operator) {
	for _, op := range operators {
		if op.Reads != nil && lacksStatistics(a, op) {
			scans = append(scans, op)
		}
	}
	return scans
}

func lacksStatistics(a *pass, scan *operator) bool {
	switch {
	case isForced(a, joinReordering): // the planner then has no reason to look them up
		return false
	case !a.Profile.GuessesStats:
		return scan.Reads.NoStatistics
	case scan.NeverRan || inSubPlan(scan):
		return false
	case !scan.Rows.Known(): // the planner guesses from the file's size, and an empty partition is ordinary
		return scan.Reads.NoStatistics && scan.Reads.PartitionOf == "" && a.Optimizer == plan.ORCA ||
			scan.Reads.Partitioned && takenForEmpty(a, scan)
	}
	return analyzer.DistinctRows(scan).Value >= fewRows && (scan.Reads.NoStatistics || takenForEmpty(a, scan))
}

// takenForEmpty knows a filtered table without statistics from one with stale ones by what ORCA does with it:
// several partitions cost it nothing to read, or it gathers all the rows and joins them on the coordinator.
func takenForEmpty(a *pass, scan *operator) bool {
	if a.Optimizer != plan.ORCA || !scan.Cost.Known() || math.Round(scan.Cost.Value*100) > 0 {
		return false
	}
	if scan.Reads.Partitions.Value >= severalPartitions && scan.EstimatedRows.Value <= scan.Stage.Workers.Value {
		return true
	}
	return slices.ContainsFunc(joinsAbove(scan), func(op *operator) bool {
		return op.Kind == plan.Join && op.Stage.Coordinator
	})
}

// joinsAbove lists all that lies above op, with the inner sides of the loops among it.
func joinsAbove(op *operator) (operators []*operator) {
	for up := op.Consumer; up != nil && len(operators) < mostAtStake; up = up.Consumer {
		operators = append(operators, up)
		if up.Kind == plan.Join && up.Joins.Method == plan.NestedLoop && up.Input(plan.Build) != nil {
			operators = append(operators, subtree(up.Input(plan.Build))...)
		}
	}
	return operators
}

// explainMissingStats speaks for all such tables at once, since one ANALYZE of each is the whole fix.
func explainMissingStats(a *pass, scans []*operator) *finding {
	const mostLines = 20
	var names []string
	var external, internal []*operator
	seen := map[plan.Table]bool{}
	for _, scan := range scans {
		if seen[scan.Reads.Table] {
			continue
		}
		seen[scan.Reads.Table] = true
		names = append(names, tableOf(scan))
		if scan.Reads.External && a.Profile.Remedies.CountExternal.Offered() {
			external = append(external, scan)
		} else {
			internal = append(internal, scan)
		}
	}
	verb, first := "has", scans[0]
	if len(names) > 1 {
		verb = "have"
	}
	f := say(first.Rows.Known(), "%s %s no statistics", wording.List(names), verb)
	for _, scan := range scans[:min(len(scans), mostLines)] {
		f.At(scan.Line)
	}
	describeGuess(f, first)
	if a.Optimizer == plan.ORCA && first.Reads.Partitioned {
		f.But("ORCA goes by the statistics of the whole table, not those of its partitions. " +
			"If optimizer_analyze_root_partition is off, run ANALYZE ROOTPARTITION as well.")
	}
	if internal != nil {
		offerAnalyze(f, internal...)
	}
	if external != nil {
		f.Offer(plan.CountExternal, eachTable(external)...)
	}
	return f
}

func describeGuess(f *finding, scan *operator) {
	switch {
	case !scan.EstimatedRows.Known():
		f.Because("The scan of %s has no row estimate.", tableOf(scan)).But("Some connectors cannot keep statistics.")
	case scan.Reads.External:
		f.Because("%s is estimated at %s, which looks like the default for an external table.",
			tableOf(scan), scan.EstimatedRows.Rows())
	case scan.Rows.Known():
		f.Because("The optimizer expected %s of %s, and %s arrived.",
			scan.EstimatedRows.Rows(), tableOf(scan), scan.Rows.Count())
	default:
		f.Because("The optimizer has only a guess for %s: %s.", tableOf(scan), scan.EstimatedRows.Rows())
	}
}
