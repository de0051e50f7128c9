package analyzer

import (
	"math"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var spill = &Rule{
	ID: "spill", Title: "Spill to disk",
	Why:    "What does not fit in memory is written to disk and read back, often more than once.",
	When:   "An operator reports spilled bytes, work files, an external sort or more than one batch. Greenplum's asterisk alone is no proof.",
	causes: []string{"large-broadcast", "join-explosion", "skew", "missing-stats", "misestimate"},
	run:    findSpills,
}

func findSpills(a *pass) {
	for _, op := range a.Operators {
		if op.SpillLine == 0 {
			continue
		}
		// A join and its Hash tell of the same spill, whose cause is on the build side. All spills have one fix.
		owner := op
		if op.Kind == plan.Hash && op.Parent != nil {
			owner = op.Parent
		}
		held := owner.Input(plan.Build)
		var cause *plan.Operator
		if held == nil {
			held = owner.Feed()
		} else {
			cause = held
		}
		a.report(suspect{
			group: "memory", operators: []*plan.Operator{owner}, stake: distinct([]*plan.Operator{owner, cause}), size: 1, origin: cause,
			explain: func() *finding { return a.explainSpill(op, owner, held) },
		})
	}
}

func (a *pass) explainSpill(op, owner, held *plan.Operator) *finding {
	f := say(true, "%s spills to disk", wording.Title(owner)).at(op.SpillLine)
	if spilled := owner.Spilled.Or(op.Spilled); spilled.Value > 0 {
		f = f.because("It wrote %s.", spilled.Bytes())
	}
	if held != nil {
		f = f.because("It works on %s of %s.", distinctRows(held).Rows(), wording.Rows(a.Lineage, held))
	}
	smaller := "Carry fewer columns and rows into it."
	if owner.Kind == plan.Join {
		smaller = "Make the build side smaller: fewer columns, an earlier filter, or the smaller table on that side."
	}
	switch wanted := a.Totals.MemoryWanted; {
	case a.Engine == plan.Trino && owner.Kind == plan.Join:
		return f.fix(smaller).fix("With statistics, Trino picks the smaller side itself.", append(a.analyzeTables(owner), "SET SESSION join_reordering_strategy = 'AUTOMATIC';")...)
	case a.Engine == plan.Trino:
		return f.fix(smaller).fix("Use approx_distinct or approx_percentile where close is good enough, or add memory or workers.")
	case a.Engine == plan.Redshift:
		return f.fix(smaller).fix("Under manual WLM, take more of the queue's memory for this session.", "SET wlm_query_slot_count TO 2;")
	case a.Engine == plan.Postgres:
		return f.fix(smaller).fix("Raise work_mem for this session.")
	case wanted.Known():
		megabytes := strconv.FormatFloat(math.Ceil(wanted.Value*1.1/megabyte), 'f', 0, 64)
		return f.because("Greenplum asks for %s to avoid it.", wanted.Bytes()).
			fix("Give the statement the memory that it wants, within max_statement_mem and your resource group.", "SET statement_mem = '"+megabytes+"MB';").fix(smaller)
	}
	return f.fix("Raise statement_mem for this statement; work_mem normally has no effect.").fix(smaller).but("The plan does not say how much memory would be enough.")
}
