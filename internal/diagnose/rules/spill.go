package rules

import (
	"math"
	"strconv"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	// What Greenplum says it wants leaves out the operators' overheads, and asking again only doubles it.
	wantedFactor = 3
	// The rows that fit in memory would take as long with more of it. An operator that spills has some that do not.
	mostThatFits = 0.8
	// The default of max_statement_mem. A statement that needs more should be made smaller.
	mostMegabytes = 2000
	megabyte      = 1 << 20
)

var spill = &analyzer.Rule{
	ID: "spill", Title: "Spill to disk",
	Answer: analyzer.Symptom,
	Why:    "What does not fit in memory is written to disk and read back, often more than once.",
	When: "Reported when an operator shows spilled bytes, work files, an external sort or more than one " +
		"batch. Greenplum's asterisk beside a slice is not enough. The saving is the operator's time, " +
		"reduced in proportion to how much of the memory it wanted it already had. " +
		"The engine understates what it wants, so the fix asks for %v times that amount.",
	Thresholds: []any{wantedFactor},
	Run:        findSpills,
}

func findSpills(a *pass) {
	for _, op := range a.Operators {
		if op.SpillLine == 0 {
			continue
		}
		// A join and its Hash tell of the same spill. All spills have one fix.
		owner := op
		if op.Kind == plan.Hash && op.Parent != nil {
			owner = op.Parent
		}
		marked := []*operator{owner, op}
		if build := owner.Input(plan.Build); build != nil && build.Kind == plan.Hash {
			marked = append(marked, build)
		}
		a.Report(suspect{
			Group: "memory", Operators: analyzer.Distinct(marked), Standing: analyzer.Mentioned, Size: 1,
			Remains: min(a.Totals.MemoryGiven.Per(a.Totals.MemoryWanted).Value, mostThatFits),
			Explain: func() *finding { return explainSpill(a, op, owner) },
		})
	}
}

func explainSpill(a *pass, op, owner *operator) *finding {
	f := say(true, "%s spills to disk", wording.Title(owner)).At(op.SpillLine)
	if spilled := owner.Spilled.Or(op.Spilled); spilled.Value > 0 {
		f.Because("It wrote %s.", spilled.Bytes())
	}
	held, smaller := owner.Feed(), "Carry fewer columns and rows into it."
	if owner.Kind == plan.Join {
		held = owner.Input(plan.Build)
		smaller = "Make the build side smaller: fewer columns, an earlier filter, or the smaller table on that side."
	}
	if held != nil {
		f.Because("It works on %s of %s.", analyzer.DistinctRows(held).Rows(), a.Describe(held))
	}
	if given := a.Totals.MemoryGiven; given.Known() {
		f.Because("The statement had %s.", given.Bytes())
	}
	if sortsForFewGroups(a, owner) {
		f.Fix("A hash aggregate would need no sort: check that enable_hashagg is not switched off, " +
			"and that no aggregate has DISTINCT or ORDER BY.")
	}
	remedy, megabytes := a.Profile.Remedies.MoreMemory, megabytesNeeded(a, owner.Spilled.Or(op.Spilled))
	switch {
	case !remedy.Offered():
		smaller += " Otherwise add memory or workers."
	case !remedy.TakesArguments():
		f.Offer(plan.MoreMemory)
	case megabytes > 0 && megabytes < mostMegabytes:
		f.Propose(plan.Fix{Action: plan.MoreMemory, Value: strconv.Itoa(int(megabytes))})
	case megabytes == 0:
		f.Offer(plan.MoreMemory).But("The plan does not say how much memory would be enough.")
	}
	return f.Fix(smaller)
}

// sortsForFewGroups reports whether the planner sorts for a GROUP BY although it expected far fewer groups than rows.
func sortsForFewGroups(a *pass, op *operator) bool {
	const fewer = 10
	user := op.Consumer
	if op.Kind != plan.Sort || user == nil || user.Kind != plan.Aggregate || len(user.By) == 0 {
		return false
	}
	return a.Optimizer == plan.Planner && op.EstimatedRows.Per(user.EstimatedRows).Value >= fewer
}

// megabytesNeeded is 0 if the plan does not tell.
func megabytesNeeded(a *pass, spilled plan.Figure) float64 {
	const step = 10
	needed := a.Totals.MemoryWanted
	if !a.Profile.StoresByKey { // on one server, what was written is what did not fit
		needed = needed.Or(spilled)
	}
	if !needed.Known() {
		return 0
	}
	return math.Ceil(max(needed.Value*wantedFactor, a.Totals.MemoryGiven.Value*2)/megabyte/step) * step
}
