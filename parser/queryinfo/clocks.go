package queryinfo

// A query is timed by the coordinator's clock, and each task by its own node's. A node whose tasks lie outside the
// query has a wrong clock. The lengths of its tasks are still right, so they are moved, all by the same amount.

import (
	"maps"
	"math"
	"slices"

	"github.com/planscope/planscope/plan"
)

// stint is when a node's tasks ran by its own clock, in milliseconds since the query was submitted.
type stint struct {
	plan.Span
	// lastSure is the last start, or the last end of a task that finished. Any other task can outlive its query.
	lastSure float64
}

func (q *query) stints() map[string]stint {
	stints := map[string]stint{}
	for _, s := range q.stages {
		for _, task := range s.everyTask() {
			created := instant(task.Get("stats"), "createTime")
			if !created.Known() {
				continue
			}
			start := created.Value - q.created.Value
			end := max(instant(task.Get("stats"), "endTime").Or(created).Value-q.created.Value, start)
			sure := start
			if outcome(task.Get("taskStatus").Field("state")) == "" {
				sure = end
			}
			all, seen := stints[nodeOf(task)]
			if !seen {
				all = stint{plan.Span{Start: start, End: end}, sure}
			}
			all.Start, all.End, all.lastSure = min(all.Start, start), max(all.End, end), max(all.lastSure, sure)
			stints[nodeOf(task)] = all
		}
	}
	return stints
}

func (q *query) findWrongClocks() {
	q.clocksAhead = map[string]float64{}
	if !q.created.Known() || !q.Totals.Elapsed.Known() {
		return
	}
	run := plan.Span{Start: q.Totals.Queued.Value, End: q.Totals.Elapsed.Value}
	slack, stints := plan.ClockSlack(run.End), q.stints()
	var wrong []string
	firstStart := math.Inf(1) // on a node whose clock is right
	for _, node := range slices.Sorted(maps.Keys(stints)) {
		switch s := stints[node]; {
		case s.Start >= run.Start-slack && s.lastSure <= run.End+slack:
			firstStart = min(firstStart, s.Start)
		case s.lastSure-s.Start <= run.Length()+slack: // or else no move would make them fit
			wrong = append(wrong, node)
		}
	}
	for _, node := range wrong {
		// Nodes get their first tasks at about the same time.
		s := stints[node]
		start := max(min(firstStart, run.End-s.Length()), run.Start)
		q.clocksAhead[node] = math.Round(s.Start - start)
		q.Notify(0, wrongClock(node, s.Start-start))
	}
}

func wrongClock(node string, ahead float64) string {
	whose, way := "A worker's clock", "ahead of"
	if node != "" {
		whose = "The clock of " + node
	}
	if ahead < 0 {
		way = "behind"
	}
	return whose + " is about " + plan.Exactly(math.Abs(ahead)).Duration() + " " + way + " the coordinator's. " +
		"Its tasks have been moved to fit the timeline: their lengths are right, but their starts are a guess."
}
