package timeline

// The rows under an open track: its controls, and a page of its tasks.

import (
	"cmp"
	"sort"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const tasksPerPage = 20

// byNode is the one order of tasks that is not a column's.
const byNode = "Node"

// sorted puts marked tasks first unless the user chose an order, so that none hides on a later page.
func (d *drawing) sorted(track *plan.Track) []rankedTask {
	rank := func(task plan.Task) float64 { return float64(chiefMark(task)) }
	for _, c := range columns {
		if c.heading == d.Sort {
			rank = func(task plan.Task) float64 { return -c.of(task).Value }
		}
	}
	tasks := make([]rankedTask, len(track.Tasks))
	for i, task := range track.Tasks {
		tasks[i] = rankedTask{&track.Tasks[i], rank(task)}
	}
	sort.SliceStable(tasks, func(i, j int) bool {
		a, b := tasks[i], tasks[j]
		switch {
		case d.Sort == byNode && a.Node != b.Node:
			return a.Node < b.Node
		case a.rank != b.rank:
			return a.rank < b.rank
		}
		return a.Start < b.Start
	})
	return tasks
}

// rankedTask has its rank worked out once, rather than in each comparison.
type rankedTask struct {
	*plan.Task
	rank float64
}

func (d *drawing) tasks(track *plan.Track, page int) {
	from, count := (page-1)*tasksPerPage, len(track.Tasks)
	to := min(from+tasksPerPage, count)
	d.Add(`<tr class="tools"><td colspan="{}">`, len(d.columns)+2)
	if count > tasksPerPage {
		d.Add(`<span>{} to {} of `, wording.Number(from+1), wording.Number(to))
	} else {
		d.Add(`<span>`)
	}
	d.Add(`{}</span>`, wording.Plural(count, taskNoun(track)))
	if page > 1 {
		d.Add(`{}`, d.control("earlier "+track.Name, strconv.Itoa(page-1)+":"+track.Name, "Previous", ""))
	}
	if to < count {
		d.Add(`{}`, d.control("later "+track.Name, strconv.Itoa(page+1)+":"+track.Name, "Next", ""))
	}
	if d.Zoom == track.Name {
		d.Add(`{}`, d.control("zoom "+track.Name, "zoom:", "Zoom out", ""))
	} else {
		d.Add(`{}`, d.control("zoom "+track.Name, "zoom:"+track.Name, "Zoom in", ""))
	}
	if count > 2 && !d.Static {
		d.orders(track)
	}
	d.Add(`</td></tr>`)
	for _, task := range d.sorted(track)[from:to] {
		d.task(*task.Task, d.shade(track))
	}
}

func (d *drawing) orders(track *plan.Track) {
	order := func(value, label string) {
		pressed := markup.Of(` aria-pressed="{}"`, d.Sort == value)
		d.Add(` {}`, d.control(label+track.Name, "sort:"+value, label, pressed))
	}
	d.Add(`<span>Sort by`)
	order("", "Start")
	for _, c := range d.columns {
		order(c.heading, c.heading)
	}
	if track.Tasks[0].Node != "" {
		order(byNode, byNode)
	}
	d.Add(`</span>`)
}

func (d *drawing) task(task plan.Task, shade string) {
	d.Add(`<tr class="task"><th scope="row" title="{}">{}`, taskName(task), task.ID)
	for m, has := range marksOf(task) {
		if has {
			d.Add(` <em class="{}">{}</em>`, markNames[m], markNames[m])
		}
	}
	if task.Outcome == plan.Stopped || task.Outcome == plan.Unfinished {
		d.Add(` <em>{}</em>`, string(task.Outcome))
	}
	label := fromTo(task.Span) + errorName(task)
	if task.Attempt > 0 {
		label += ", attempt " + strconv.Itoa(task.Attempt+1)
	}
	ran := plan.Span{Start: task.Start + task.Idle, End: task.End}
	shapes := d.bar("idle", task.Span, 25, 75) + d.bar(cmp.Or(markNames[chiefMark(task)], shade), ran, 25, 75)
	bar := markup.Of(`<g data-task="{}">{}</g>`, task.ID, shapes)
	d.Add(` <span class="quiet">{}</span></th>{}`, task.Node, d.axis.lane(label, bar))
	d.figures(task)
}
