package timeline

// A track's row: its name and marks, its lane and its figures.

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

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

// total gives a track's figures as if it were one task. Peaks of memory cannot be added, and Trino can
// report a stage's as 0 when its tasks' are not.
func total(track *plan.Track) plan.Task {
	sum := plan.Task{Span: track.Span}
	for _, task := range track.Tasks {
		sum.Rows, sum.CPU = sum.Rows.Plus(task.Rows), sum.CPU.Plus(task.CPU)
		sum.Memory = sum.Memory.Larger(task.Memory.As(plan.AtLeast))
	}
	if s := track.Stage; s != nil {
		sum.Rows, sum.CPU, sum.Memory = s.InputRows.Or(sum.Rows), s.CPU.Or(sum.CPU), s.Memory.Larger(sum.Memory)
	}
	return sum
}

// page returns which page of a track's tasks is shown, from 1, or 0 if it is closed.
func (d *drawing) page(track *plan.Track) int {
	page, chosen := d.Open[track.Name]
	if !chosen && track == d.trouble {
		page = 1
	}
	return min(max(page, 0), (len(track.Tasks)+tasksPerPage-1)/tasksPerPage)
}

func (d *drawing) track(track *plan.Track) {
	page, op := d.page(track), busiest(track)
	selected := slices.ContainsFunc(operatorsOf(track), func(op *plan.Operator) bool {
		return op == d.Operator || op.Stage == d.Stage
	})
	target, does := "", ""
	if op != nil {
		target, does = op.ID, wording.Title(op)
	}
	if track.Stage != nil {
		target = "s" + track.Stage.ID
	}
	d.Add(`<tr class="track{}" data-op="{}"><th scope="row">`, markup.If(selected, " selected"), target)
	if len(track.Tasks) > 0 {
		d.Add(`{}`, d.control("open "+track.Name, strconv.Itoa(1-min(page, 1))+":"+track.Name, "",
			markup.Of(` aria-expanded="{}" aria-label="Tasks of {}"`, page > 0, track.Name)))
	}
	if d.Static {
		d.Add(`<b>{}</b>`, track.Name)
	} else {
		d.Add(`<button class="link name" data-act="select" data-arg="{}" data-key="name {}">{}</button>`,
			target, track.Name, track.Name)
	}
	for m, n := range countMarks(track) {
		if n > 0 {
			d.Add(` <em class="{}">{}</em>`, markNames[m], mark(m).counted(n))
		}
	}
	d.Add(`<small title="{}">{}</small></th>{}`, does, does, d.trackLane(track))
	d.figures(total(track))
	if page > 0 {
		d.tasks(track, page)
	}
}

func (d *drawing) trackLane(track *plan.Track) markup.Raw {
	const top, bottom, mostMarked = 14, 72, 12
	label, shapes := fromTo(track.Span), d.bar(d.shade(track), track.Span, top, bottom)
	if len(track.Tasks) > 0 {
		label += ", in " + wording.Plural(len(track.Tasks), taskNoun(track))
		shapes = d.bar("idle", track.Span, top, bottom) + d.axis.load(d.shade(track), track.Tasks, top, bottom)
	}
	// A straggler shows for the time by which it ran over, and a failure as the moment of it.
	var marked [unmarked]int
	for _, task := range track.Tasks {
		m := chiefMark(task)
		if m > straggler || marked[m] == mostMarked {
			continue
		}
		marked[m]++
		if m == straggler {
			overrun := plan.Span{Start: task.Start + track.Typical.Length(), End: task.End}
			shapes += d.bar("straggler", overrun, bottom-(bottom-top)/min(len(track.Tasks), 4), bottom)
		} else {
			shapes += d.bar("failed", plan.Span{Start: task.End, End: task.End}, 0, bottom+top)
		}
	}
	if track.Critical.Length() > 0 {
		label += ". The query waited " + duration(track.Critical.Length()) + " for it"
		shapes += d.bar("path", track.Critical, bottom+6, bottom+16)
	}
	return d.axis.lane(label, shapes)
}

// shade is paler for a stage that did little, since one that only waits for its input lasts as long as the input.
func (d *drawing) shade(track *plan.Track) string {
	const little = 0.05 // of the work
	if s := track.Stage; s != nil && s.Share.Known() && s.Share.Value < little {
		return "light"
	}
	return "ran"
}

func taskNoun(track *plan.Track) string {
	if track.Stage == nil {
		return "slice"
	}
	return "task"
}
