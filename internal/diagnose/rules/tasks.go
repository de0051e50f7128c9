package rules

// What only the record of a query's tasks can show.

import (
	"maps"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Less than this is lost to scheduling in any query.
const taskDelayMs = 2000

var garbageCollection = &analyzer.Rule{
	ID: "garbage-collection", Title: "Pauses for garbage collection",
	Answer:     analyzer.Waiting,
	Why:        "A full collection stops every task on its node, and the other nodes then wait for it.",
	When:       "Reported when full garbage collections paused one task for %v or more in all.",
	Thresholds: []any{milliseconds(taskDelayMs)},
	Engines:    trinoOnly,
	Run: func(a *pass) {
		if a.Run == nil || a.Run.GC.Value < taskDelayMs {
			return
		}
		a.Report(suspect{Wait: a.Run.GC, Explain: func() *finding {
			return say(true, "a worker stood still for %s in garbage collection", a.Run.GC.Duration()).At(a.Run.Line).
				Because("Its heap was nearly full, of this query's rows or of others'.").
				Fix("Leave more of the workers' heap outside the memory that queries may use, " +
					"or run fewer queries at once.")
		}})
	},
}

var retries = &analyzer.Rule{
	ID: "retries", Title: "Tasks were run again",
	Answer: analyzer.Waiting,
	Why:    "A failed attempt's work is thrown away, and its stage waits for the next.",
	When: "Reported when a task needed more than one attempt. " +
		"The saving is the length of each stage's longest failed attempt, added up.",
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
				longest = max(longest, task.Length())
				errors[task.Error] = true
			}
		}
		lost += longest
	}
	delete(errors, "")
	wait := plan.Exactly(min(lost, a.Timeline.Elapsed))
	a.Report(suspect{Wait: wait, Standing: analyzer.Mentioned, Explain: func() *finding {
		f := say(true, "%s failed and had to be run again", wording.Plural(int(a.Run.Retries.Value), "task")).
			At(a.Run.Line).
			Because("The failed attempts used %s of CPU time.", a.Run.FailedCPU.Duration())
		if len(errors) > 0 {
			f.Because("They ended with %s.", wording.List(slices.Sorted(maps.Keys(errors))))
		}
		return f.Fix("Remove the cause of the failures: lost workers, or tasks that start with too little memory.")
	}})
}

var slowNode = &analyzer.Rule{
	ID: "slow-node", Title: "One node is slow",
	Answer: analyzer.Waiting,
	Why: "A stage ends when its last task does. A task that is late without having more to do points to its " +
		"machine.",
	When: "Reported when the query waited %v or more for a late task that had less than %v times the rows and " +
		"CPU time of a typical task, and all the late tasks of that stage ran on the same node.",
	Thresholds: []any{milliseconds(taskDelayMs), skewFactor},
	Engines:    trinoOnly,
	Fallback:   true,
	Run:        findSlowNodes,
}

func findSlowNodes(a *pass) {
	if a.Run == nil || a.Timeline == nil {
		return
	}
	for _, track := range a.Timeline.Tracks {
		late := track.Stragglers()
		if len(late) == 0 || slices.ContainsFunc(late, func(task plan.Task) bool { return task.Node != late[0].Node }) {
			continue
		}
		task, usual := late[0], track.Typical
		hadMoreToDo := !task.Rows.Known() || task.Rows.Value >= skewFactor*usual.Rows.Value ||
			task.CPU.Value >= skewFactor*usual.CPU.Value
		delay := min(task.Length()-usual.Length(), track.Critical.Length())
		if task.Node == "" || hadMoreToDo || delay < taskDelayMs {
			continue
		}
		a.Report(suspect{Group: task.Node, Wait: plan.Exactly(delay), Explain: func() *finding {
			return say(true, "the node %s is slower than the others", task.Node).At(a.Run.Line).
				Because("In %s its task took %s for %s, where the usual task took %s for %s.", track.Name,
					plan.Exactly(task.Length()).Duration(), task.Rows.Rows(), plan.Exactly(usual.Length()).Duration(),
					usual.Rows.Count()).
				But("One run cannot tell a bad machine from one that another query kept busy.").
				Fix("Look at that node's load, disks and network, " +
					"and take it out of the cluster if it is slow for other queries too.")
		}})
	}
}
