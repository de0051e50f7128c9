package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func duration(ms float64) string { return plan.Exactly(ms).Duration() }

func number(n int) string { return plan.Exactly(float64(n)).Full() }

func fromTo(s plan.Span) string { return "From " + duration(s.Start) + " to " + duration(s.End) }

// Summary says in a few sentences what the timeline shows. The plan must have one.
func Summary(p *plan.Plan) string {
	t := p.Timeline
	var sentences []string
	switch {
	case t.Running:
		sentences = append(sentences, "The query was still running after "+duration(t.Elapsed)+".")
	case t.Failed.Known():
		sentences = append(sentences, "The query was stopped after "+t.Failed.Duration()+"."+culprit(t))
	default:
		name, longest := longestPart(p)
		sentences = append(sentences,
			"Of "+duration(t.Elapsed)+", the longest part is "+name+": "+duration(longest)+".")
	}
	if track := worstHeldUp(t); track != nil {
		sentences = append(sentences, straggling(track))
	}
	retries := 0
	for _, track := range t.Tracks {
		retries += countMarks(track)[retry]
	}
	if retries > 0 {
		sentences = append(sentences, "The query needed "+retry.counted(retries)+".")
	}
	return strings.Join(sentences, " ")
}

func longestPart(p *plan.Plan) (name string, ms float64) {
	for _, period := range p.Timeline.Periods {
		if period.Length() >= ms {
			name, ms = strings.ToLower(wording.Phase(period.Kind, p)), period.Length()
		}
	}
	for _, track := range p.Timeline.Tracks {
		if track.Critical.Length() >= ms {
			name, ms = "the wait for "+track.Name, track.Critical.Length()
		}
	}
	return name, ms
}

// culprit names the first failure among the last attempts, as an earlier attempt's was survived.
func culprit(t *plan.Timeline) string {
	var broken []plan.Task
	for _, track := range t.Tracks {
		for _, task := range track.Tasks {
			if task.Outcome == plan.Broken {
				broken = append(broken, task)
			}
		}
	}
	if len(broken) == 0 {
		return ""
	}
	first := slices.MinFunc(broken, func(a, b plan.Task) int {
		return cmp.Or(b.Attempt-a.Attempt, cmp.Compare(a.End, b.End))
	})
	return " " + taskName(first) + " failed at " + duration(first.End) + errorName(first) + "."
}

func errorName(task plan.Task) string {
	if task.Error == "" {
		return ""
	}
	return " (" + task.Error + ")"
}

// worstHeldUp returns the track whose last straggler ran over by the most, or nil.
func worstHeldUp(t *plan.Timeline) (worst *plan.Track) {
	most := 0.0
	for _, track := range t.Tracks {
		late := track.Stragglers()
		if len(late) > 0 && late[0].Length()-track.Typical.Length() > most {
			worst, most = track, late[0].Length()-track.Typical.Length()
		}
	}
	return worst
}

// straggling gives the straggler's rows too, since they tell skew from a slow node.
func straggling(track *plan.Track) string {
	task := track.Stragglers()[0]
	text := taskName(task) + " held up " + track.Name + ": it took " + duration(task.Length()) +
		" against a typical " + duration(track.Typical.Length())
	if task.Rows.Known() && track.Typical.Rows.Known() {
		text += ", for " + task.Rows.Rows() + " against " + track.Typical.Rows.Count()
	}
	return text + "."
}

// taskName does not call one of Redshift's slices, which has a name in words, a task.
func taskName(task plan.Task) string {
	name := wording.Capitalize(task.ID)
	if name == task.ID {
		name = "Task " + name
	}
	if task.Node == "" {
		return name
	}
	return name + " on " + task.Node
}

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
	return number(n) + " " + name
}

// operatorsOf returns what a track ran.
func operatorsOf(track *plan.Track) []*plan.Operator {
	if track.Stage != nil {
		return track.Stage.Operators
	}
	return track.Operators
}

// busiest returns the operator that a track is known by, or nil.
func busiest(track *plan.Track) *plan.Operator {
	operators := operatorsOf(track)
	if len(operators) == 0 {
		return nil
	}
	return slices.MaxFunc(operators, func(a, b *plan.Operator) int { return cmp.Compare(a.Share.Value, b.Share.Value) })
}

// Table is the timeline for a terminal or for Markdown, with its headings as the first row. Of many tracks it keeps
// those on the path that set the elapsed time, and those with a marked task.
func Table(p *plan.Plan) [][]string {
	const few = 12
	rows := [][]string{{"Start", "Time", "Part", "Notes"}}
	add := func(start string, s plan.Span, name string, notes ...string) {
		rows = append(rows, []string{start, duration(s.Length()), name, strings.Join(notes, ", ")})
	}
	omitted := 0
	inOrder(p.Timeline, func(period plan.Period) {
		start := duration(period.Start)
		if period.Unplaced {
			start = "?"
		}
		add(start, period.Span, wording.Phase(period.Kind, p))
	}, func(track *plan.Track) {
		var notes []string
		if track.Critical.Length() > 0 {
			notes = append(notes, "waited for "+duration(track.Critical.Length()))
		}
		for m, n := range countMarks(track) {
			if n > 0 {
				notes = append(notes, mark(m).counted(n))
			}
		}
		if len(notes) == 0 && len(p.Timeline.Tracks) > few {
			omitted++
			return
		}
		add(duration(track.Start), track.Span, track.Name, notes...)
	})
	if omitted > 0 {
		rows = append(rows, []string{"", "", "and " + number(omitted) + " more", ""})
	}
	return rows
}

// inOrder visits the periods before execution, the tracks, and the period after them.
func inOrder(t *plan.Timeline, period func(plan.Period), track func(*plan.Track)) {
	for _, each := range t.Periods {
		if each.Kind != plan.Finishing {
			period(each)
		}
	}
	for _, each := range t.Tracks {
		track(each)
	}
	for _, each := range t.Periods {
		if each.Kind == plan.Finishing && each.Length() > 0 {
			period(each)
		}
	}
}
