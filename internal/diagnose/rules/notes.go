package rules

// What is worth knowing whatever the time says. Several are checks of Greenplum's PlanChecker.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	manyPartitions = 100
	manyMotions    = 5
	manySlices     = 100
	blockedFactor  = 5 // from this multiple of the query's run time on, readers take Blocked for the problem
)

// note reports what has no work at stake, and so never warns.
func note(a *pass, operators []*operator, explain func() *finding) {
	var group any
	if len(operators) > 0 {
		group = groupOf(operators[0])
	}
	a.Report(suspect{
		Group: group, Operators: operators, Stake: []*operator{}, Standing: analyzer.Aside, Explain: explain,
	})
}

var idleDynamicFilter = &analyzer.Rule{
	ID: "idle-dynamic-filter", Title: "Idle dynamic filter",
	Answer: analyzer.Remark,
	Why:    "A dynamic filter lets a scan skip rows that the join would drop. One that ends as ALL skips nothing.",
	When: "Reported when all of a scan's dynamic filters ended as ALL, " +
		"although the join above keeps only %v of the scan's rows or less. It is always a note.",
	Thresholds: []any{percent(computedKeyKept)},
	Engines:    trinoOnly,
	Run: func(a *pass) {
		for _, op := range a.Operators {
			if op.Reads == nil || len(op.Reads.IdleFilters) < max(op.Reads.DynamicFilters, 1) {
				continue
			}
			join := workerAbove(op)
			if join == nil || op.Rows.Value < analyzer.HugeResultRows || join.Rows.Value > computedKeyKept*op.Rows.Value {
				continue
			}
			note(a, []*operator{op}, func() *finding {
				return say(true, "the dynamic filter on %s let everything through", tableOf(op)).
					At(op.Reads.IdleFilters[0].Line).
					Because("It was collected as ALL, as happens when the build side has too many keys. "+
						"The scan returned %s, and the join kept %s.", op.Rows.Rows(), join.Rows.Count()).
					Fix("Filter the join's build side further, or raise the dynamic-filtering size limits.")
			})
		}
	},
}

var motionCount = &analyzer.Rule{
	ID: "motion-count", Title: "Many Motions",
	Answer:     analyzer.Remark,
	Why:        "So much movement suggests that the tables' distribution keys do not match how they are joined.",
	When:       "Reported when the plan has %v or more Broadcast and Redistribute Motions. It is always a note.",
	Thresholds: []any{manyMotions},
	Engines:    greenplumOnly,
	Run: func(a *pass) {
		gathers := func(x *plan.Exchange) bool { return x.Movement == plan.Gather }
		moves := slices.DeleteFunc(slices.Clone(a.Exchanges), gathers)
		if len(moves) < manyMotions {
			return
		}
		largest := slices.MaxFunc(moves, plan.ByVolume)
		note(a, nil, func() *finding {
			return say(false, "the plan moves rows between segments %d times", len(moves)).At(largest.Line).
				Because("The largest Motion is the %s of %s (%s).",
					largest.Movement, a.Describe(largest.Sender), wording.Volume(largest)).
				Fix("Review the distribution keys, starting with the largest Motion.")
		})
	},
}

var sliceCount = &analyzer.Rule{
	ID: "slice-count", Title: "Many slices",
	Answer:     analyzer.Remark,
	Why:        "Each slice is a process on every segment, with its own connections and memory.",
	When:       "Reported when the plan has more than %v slices. It is always a note.",
	Thresholds: []any{manySlices},
	Engines:    greenplumOnly,
	Run: func(a *pass) {
		if len(a.Stages) > manySlices {
			note(a, nil, func() *finding {
				return say(false, "the plan has %d slices", len(a.Stages)).Because("They all run at once.").
					Fix("Split the query with temporary tables.")
			})
		}
	},
}

var childPartition = &analyzer.Rule{
	ID: "child-partition", Title: "A partition is queried directly",
	Answer: analyzer.Remark,
	Why:    "ORCA prunes and estimates from the root of a partitioned table.",
	When: "Reported when a plan made by ORCA scans a table whose name is that of a partition, " +
		"such as sales_1_prt_3. It is always a note.",
	Engines: greenplumOnly,
	Run: func(a *pass) {
		for _, op := range a.Operators {
			if a.Optimizer != plan.ORCA || !isPartition(op) {
				continue
			}
			note(a, []*operator{op}, func() *finding {
				return say(false, "a partition of %s is scanned by name", tableOf(op)).
					Because("ORCA's plan reads %s.", op.Table).
					But("Early releases of 7 print partitions this way themselves.").
					Fix("Query the root table, with a filter on the partition key.")
			})
		}
	},
}

var blockedTime = &analyzer.Rule{
	ID: "blocked-time", Title: "Blocked time",
	Answer: analyzer.Remark,
	Why: "Blocked is summed over every thread that waits, idle ones too. It shows who waited, " +
		"never who was slow.",
	When: "Reported when a stage's Blocked time is at least %v times as long as the query ran. " +
		"It is always a note.",
	Thresholds: []any{blockedFactor},
	Engines:    trinoOnly,
	Run: func(a *pass) {
		most := slices.MaxFunc(a.Stages, func(x, y *plan.Stage) int {
			return cmp.Compare(x.Blocked.Value, y.Blocked.Value)
		})
		if ran := a.Totals.Execution; most.Blocked.Per(ran).Value >= blockedFactor {
			note(a, nil, func() *finding {
				return say(true, "the high Blocked time is not itself a problem").
					At(plan.Find(most.Details, "CPU").Line).
					Because("%s was blocked for %s in a query of %s, because its threads waited for other stages.",
						most.Name, most.Blocked.Duration(), ran.Duration())
			})
		}
	},
}
