package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func duration(ms float64) string { return plan.Exactly(ms).Duration() }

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
