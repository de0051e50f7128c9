package rules

// What only the record of a query's tasks can show.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Less than this is lost to scheduling in any query.
const taskDelayMs = 2000

var garbageCollection = &analyzer.Rule{
	ID: "garbage-collection", Title: "Pauses for garbage collection",
	Why:     "A full collection stops every task on its node, and the other nodes then wait for it.",
	When:    fmt.Sprintf("A task stood still in full collections for %s or more.", plan.Exactly(taskDelayMs).Duration()),
	Engines: trinoOnly,
	Run: func(a *pass) {
		if a.Run == nil || a.Run.GC.Value < taskDelayMs {
			return
		}
		a.Report(suspect{Wait: a.Run.GC, Explain: func() *finding {
			return say(true, "a worker stood still for %s in garbage collection", a.Run.GC.Duration()).At(a.Run.Line).
				Because("Its heap was nearly full, of this query's rows or of others'.").
				Fix("Leave more of the workers' heap outside the memory that queries may use, or run fewer queries at once.")
		}})
	},
}

var retries = &analyzer.Rule{
	ID: "retries", Title: "Tasks were run again",
	Why:     "A failed attempt's work is thrown away, and its stage waits for the next.",
	When:    "A task has more than one attempt. At stake is the longest failed attempt of each stage.",
	Engines: trinoOnly,
	Run:     findRetries,
}

func findRetries(a *pass) {
	if a.Run == nil || a.Run.Retries.Value == 0 || a.Timeline == nil {
		return
	}
	var lost float64
	errors := map[string]bool{}
	for _, track := range a.Timeline.Tracks {
		var longest float64
		for _, task := range track.Tasks {
			if task.Outcome == plan.Broken {
				longest, errors[task.Error] = max(longest, task.Length()), true
			}
		}
		lost += longest
	}
	delete(errors, "")
	wait := plan.Exactly(min(lost, a.Timeline.Elapsed))
	a.Report(suspect{Wait: wait, Standing: analyzer.Mentioned, Explain: func() *finding {
		f := say(true, "%s failed and had to be run again", wording.Plural(int(a.Run.Retries.Value), "task")).At(a.Run.Line).
			Because("The failed attempts used %s of CPU time.", a.Run.FailedCPU.Duration())
		if len(errors) > 0 {
			f.Because("They ended with %s.", wording.List(slices.Sorted(maps.Keys(errors))))
		}
		return f.Fix("Remove the cause of the failures: lost workers, or tasks that start with too little memory.")
	}})
}

var slowNode = &analyzer.Rule{
	ID: "slow-node", Title: "One node is slow",
	Why: "A stage ends when its last task does. A task that is late without having more to do points to its machine.",
	When: fmt.Sprintf("A stage that set the elapsed time waited %s for a task with less than %v times the usual rows and CPU time, "+
		"and all its late tasks ran on one node.", plan.Exactly(taskDelayMs).Duration(), skewFactor),
	Engines:  trinoOnly,
	YieldsTo: []*analyzer.Rule{garbageCollection, retries},
	Run:      findSlowNodes,
}

func findSlowNodes(a *pass) {
	if a.Timeline == nil {
		return
	}
	for _, track := range a.Timeline.Tracks {
		late := track.Stragglers()
		if len(late) == 0 || slices.ContainsFunc(late, func(task plan.Task) bool { return task.Node != late[0].Node }) {
			continue
		}
		task, usual := late[0], track.Typical
		hadMoreToDo := !task.Rows.Known() || task.Rows.Value >= skewFactor*usual.Rows.Value || task.CPU.Value >= skewFactor*usual.CPU.Value
		delay := min(task.Length()-usual.Length(), track.Critical.Length())
		if task.Node == "" || hadMoreToDo || delay < taskDelayMs {
			continue
		}
		a.Report(suspect{Group: task.Node, Wait: plan.Exactly(delay), Explain: func() *finding {
			return say(true, "the node %s is slower than the others", task.Node).At(a.Run.Line).
				Because("In %s its task took %s for %s, where the usual task took %s for %s.", track.Name,
					plan.Exactly(task.Length()).Duration(), task.Rows.Rows(), plan.Exactly(usual.Length()).Duration(), usual.Rows.Count()).
				But("One run cannot tell a bad machine from one that another query kept busy.").
				Fix("Look at that node's load, disks and network, and take it out of the cluster if it is slow for other queries too.")
		}})
	}
}

// The session properties that take a choice away from the optimizer.
const (
	joinDistribution = "join_distribution_type"
	joinReordering   = "join_reordering_strategy"
)

func isForced(a *pass, name string) bool {
	setting := a.Run.Setting(name)
	return setting.Line > 0 && !strings.EqualFold(setting.Value, "AUTOMATIC")
}

// citeSetting says that the session forced a choice, if the record shows that it did.
func citeSetting(a *pass, f *finding, name string) *finding {
	if !isForced(a, name) {
		return f
	}
	setting := a.Run.Setting(name)
	return f.At(setting.Line).Because("The session set %s to %s.", name, setting.Value)
}

// eventualRows is an input's rows, or its estimate if the query stopped before it had that many.
func eventualRows(a *pass, op *operator) plan.Figure {
	rows := analyzer.DistinctRows(op)
	switch {
	case op == nil || !a.State.Partial():
		return rows
	case !op.EstimatedRows.Known():
		return plan.Figure{}
	}
	return rows.Larger(op.EstimatedRows)
}
