package analyzer

// The checks of Greenplum's PlanChecker that count things in the plan or read its settings.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

var greenplumOnly = []plan.Engine{plan.Greenplum}

const (
	manyPartitions = 100
	manyMotions    = 5
	manySlices     = 100
)

var partitionCount = &Rule{
	ID: "partition-count", Title: "Very many partitions, or none",
	Why:     "Each partition is planned, locked and opened on every segment. And a scan of none returns nothing.",
	When:    "A scan reads 100 partitions or more, or none. Always a note.",
	Engines: greenplumOnly,
	run: func(a *pass) {
		for _, scans := range a.scanGroups {
			op := scans[0]
			count := op.Reads.Partitions.Or(plan.Exactly(float64(len(scans))))
			if count.Value > 0 && count.Value < manyPartitions {
				continue
			}
			a.report(suspect{group: target(op), operators: scans, explain: func() *finding {
				if count.Value == 0 {
					return say(a.Analyzed, "no partition of %s matches", name(op)).because("None is scanned.").fix("Check the range of the filter.")
				}
				return say(a.Analyzed, "the plan has %[2]s partitions of %[1]s", name(op), count.Full()).because("Each is opened on its own.").
					rewrite("Use coarser partitions, or filter on the partition key.")
			}})
		}
	},
}

var motionCount = &Rule{
	ID: "motion-count", Title: "Many Motions",
	Why:     "So much movement suggests that the tables' distribution keys do not match how they are joined.",
	When:    "The plan has 5 or more Broadcast and Redistribute Motions. Always a note.",
	Engines: greenplumOnly,
	run: func(a *pass) {
		moves := slices.DeleteFunc(slices.Clone(a.Exchanges), func(x *plan.Exchange) bool { return x.Movement == plan.Gather })
		if len(moves) < manyMotions {
			return
		}
		largest := slices.MaxFunc(moves, plan.ByVolume)
		a.note(0, say(false, "the plan moves rows between segments %d times", len(moves)).at(largest.Line).
			because("The largest Motion is the %s of %s (%s).", largest.Movement, wording.Rows(a.Lineage, largest.Sender), wording.Volume(largest)).
			fix("Review the distribution keys, starting with the largest Motion."))
	},
}

var sliceCount = &Rule{
	ID: "slice-count", Title: "Many slices",
	Why:     "Each slice is a process on every segment, with its own connections and memory.",
	When:    "The plan has more than 100 slices. Always a note.",
	Engines: greenplumOnly,
	run: func(a *pass) {
		if len(a.Stages) > manySlices {
			a.note(0, say(false, "the plan has %d slices", len(a.Stages)).because("They all run at once.").fix("Split the query with temporary tables."))
		}
	},
}

// setting lists the settings that pass the test, with their line.
func (a *pass) setting(test func(name, value string) bool) (found []string, line int) {
	for _, d := range a.Details {
		if d.Key != "Settings" {
			continue
		}
		for name, value := range d.Settings() {
			if test(name, value) && sqltext.Quote(name) == name {
				found, line = append(found, name), d.Line
			}
		}
	}
	return found, line
}

func (a *pass) orcaRequested() int {
	_, line := a.setting(func(name, value string) bool { return name == "optimizer" && value == "on" })
	return line
}

var orcaFallback = &Rule{
	ID: "orca-fallback", Title: "ORCA fell back to the planner",
	Why:     "The Postgres planner handles partitions and correlated subqueries less well.",
	When:    "Settings show optimizer=on, and the Postgres planner made the plan. From 6 on, only VERBOSE shows the settings. Always a note.",
	Engines: greenplumOnly,
	run: func(a *pass) {
		if line := a.orcaRequested(); line > 0 && a.Optimizer == plan.Planner {
			a.note(0, say(false, "ORCA could not plan this query").because("It is switched on, yet the Postgres planner made the plan.").at(line).
				fix("Ask for the reason, and explain again.", "SET optimizer_trace_fallback = on;"))
		}
	},
}

var plannerSettings = &Rule{
	ID: "planner-settings", Title: "Planner methods are switched",
	Why:     "A method that is switched off by hand stays off when the data has changed.",
	When:    "An enable_* setting is not at its default: off for nestloop and mergejoin in Greenplum, on for the rest. Always a note.",
	Engines: []plan.Engine{plan.Greenplum, plan.Postgres},
	run: func(a *pass) {
		names, line := a.setting(func(name, value string) bool {
			offByDefault := a.Engine == plan.Greenplum && (name == "enable_nestloop" || name == "enable_mergejoin") || strings.HasPrefix(name, "enable_partitionwise")
			return strings.HasPrefix(name, "enable_") && (value == "on") == offByDefault
		})
		if names != nil {
			a.note(0, say(false, "the planner's methods are not at their defaults").because("The settings change %s.", wording.List(names)).at(line).
				fix("Reset them, and compare the plans.", "RESET "+strings.Join(names, ";\nRESET ")+";"))
		}
	},
}

var childPartition = &Rule{
	ID: "child-partition", Title: "A partition is queried directly",
	Why:     "ORCA prunes and estimates from the root of a partitioned table.",
	When:    "A table named like a partition is scanned while ORCA is on. Always a note.",
	Engines: greenplumOnly,
	run: func(a *pass) {
		if a.Optimizer != plan.ORCA {
			return
		}
		for _, op := range a.Operators {
			if op.Reads != nil && op.Reads.PartitionOf != "" {
				a.report(suspect{group: target(op), operators: []*plan.Operator{op}, explain: func() *finding {
					return say(false, "a partition of %s is scanned by name", name(op)).because("ORCA's plan reads %s.", op.Table).
						but("Early releases of 7 print partitions this way themselves.").fix("Query the root table, with a filter on the partition key.")
				}})
			}
		}
	},
}
