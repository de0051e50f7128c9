package timeline

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// A mark is what sets a task apart. They are in the order in which marked tasks are listed.
type mark int

const (
	failed mark = iota
	straggler
	retry
	unmarked
)

// markNames are also the classes that colour the marks.
var markNames = [...]string{"failed", "straggler", "retry", ""}

func marksOf(task plan.Task) [unmarked]bool {
	return [...]bool{task.Outcome == plan.Broken, task.Straggler, task.Attempt > 0}
}

// chiefMark is the first of a task's marks.
func chiefMark(task plan.Task) mark {
	for m, has := range marksOf(task) {
		if has {
			return mark(m)
		}
	}
	return unmarked
}

func countMarks(track *plan.Track) (counts [unmarked]int) {
	for _, task := range track.Tasks {
		for m, has := range marksOf(task) {
			if has {
				counts[m]++
			}
		}
	}
	return counts
}

// counted gives "1 retry" or "3 stragglers".
func (m mark) counted(n int) string {
	name := markNames[m]
	if n > 1 {
		name = [...]string{"failed", "stragglers", "retries"}[m]
	}
	return wording.Number(n) + " " + name
}
