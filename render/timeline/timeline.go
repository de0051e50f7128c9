// Package timeline draws when a query's stages and tasks ran, and how rows fall on workers.
//
// The timeline is a table, so that its figures can be read without the picture. Its size does not grow with the
// number of tasks: a stage's row draws them as one shape, and an open stage lists a page of them.
package timeline

import (
	_ "embed"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Style is the style sheet, which the site shares. It takes its colours from the panels'.
//
//go:embed timeline.css
var Style string

// Options say what to show.
type Options struct {
	State
	Operator *plan.Operator // the selection, if it is an operator
	Stage    *plan.Stage    // or a stage
	Static   bool           // no script stands behind the markup, so there are no controls
}

// A column is one of the figures beside the lanes.
type column struct {
	heading string
	of      func(plan.Task) plan.Figure
	format  func(plan.Figure) string
}

var columns = []column{
	{"Time", func(t plan.Task) plan.Figure { return plan.Exactly(t.Length()) }, plan.Figure.Duration},
	{"Rows", func(t plan.Task) plan.Figure { return t.Rows }, plan.Figure.Count},
	{"CPU", func(t plan.Task) plan.Figure { return t.CPU }, plan.Figure.Duration},
	{"Memory", func(t plan.Task) plan.Figure { return t.Memory }, plan.Figure.Bytes},
}

type drawing struct {
	markup.Writer
	Options
	plan    *plan.Plan
	axis    axis
	columns []column        // those that some track has a figure for
	trouble *plan.Track     // open unless the user closes it
	drawn   map[string]bool // the classes of the shapes so far, for the legend
}

// Draw writes a plan's timeline as HTML.
func Draw(p *plan.Plan, options Options) markup.Raw {
	t := p.Timeline
	if t == nil {
		return `<p class="quiet">This plan does not say when its stages ran. ` +
			`Trino's query JSON does, and so do the results of Planscope's queries for Redshift.</p>`
	}
	d := &drawing{Options: options, plan: p, trouble: mostTroubled(t), drawn: map[string]bool{}}
	d.axis = newAxis(d.zoomed(), t.Failed)
	d.columns = columns[:1:1]
	for _, c := range columns[1:] {
		if slices.ContainsFunc(t.Tracks, func(track *plan.Track) bool { return c.of(total(track)).Known() }) {
			d.columns = append(d.columns, c)
		}
	}
	d.Add(`<div class="timeline"><p class="story">{} {}</p>`, Summary(p), d.zoomControl())
	d.Add(`<table><thead><tr><th>Part</th><th class="lane"><span class="unseen">When</span>{}</th>`, d.axis.labels())
	for _, c := range d.columns {
		d.Add(`<th class="number">{}</th>`, c.heading)
	}
	d.Add(`</tr></thead><tbody>`)
	inOrder(t, d.period, d.track)
	d.Add(`</tbody></table>`)
	d.legend()
	d.Add(`</div>`)
	return d.Raw()
}

func mostTroubled(t *plan.Timeline) *plan.Track {
	for _, track := range t.Tracks {
		if track.Outcome == plan.Broken {
			return track
		}
	}
	return worstHeldUp(t)
}

// zoomed returns the stretch of time to show.
func (d *drawing) zoomed() plan.Span {
	t := d.plan.Timeline
	if d.Zoom == execution {
		return plan.Span{Start: firstStart(t), End: t.Elapsed}
	}
	for _, track := range t.Tracks {
		if track.Name == d.Zoom {
			return track.Span
		}
	}
	return plan.Span{End: t.Elapsed}
}

func firstStart(t *plan.Timeline) float64 {
	start := t.Elapsed
	for _, track := range t.Tracks {
		start = min(start, track.Start)
	}
	return start
}

// zoomControl offers the way out of a zoom, or past a wait that leaves the stages little room.
func (d *drawing) zoomControl() markup.Raw {
	t := d.plan.Timeline
	switch {
	case d.axis.Length() < t.Elapsed:
		return d.control("zoom", "zoom:", "Show the whole query", "")
	case len(t.Tracks) > 0 && firstStart(t) > t.Elapsed/4:
		return d.control("zoom", "zoom:"+execution, "Zoom to the execution", "")
	}
	return ""
}

// control is a button that changes the State. Its key stays the same when its argument changes, to keep the focus.
func (d *drawing) control(key, argument, label string, attributes markup.Raw) markup.Raw {
	return markup.If(!d.Static, markup.Of(
		`<button class="link" data-act="timeline" data-arg="{}" data-key="{}"{}>{}</button>`,
		argument, key, attributes, label))
}

func (d *drawing) bar(class string, s plan.Span, top, bottom int) markup.Raw {
	d.drawn[class] = true
	return d.axis.bar(class, s, top, bottom)
}

// figures ends a row. The cells that it has no figure for stay empty.
func (d *drawing) figures(task plan.Task) {
	for _, c := range d.columns {
		d.Add(`<td class="number">{}</td>`, markup.If(c.of(task).Known(), markup.Of("{}", c.format(c.of(task)))))
	}
	d.Add(`</tr>`)
}

func (d *drawing) period(period plan.Period) {
	class, label := "period", fromTo(period.Span)
	if period.Unplaced {
		class, label = "unplaced", duration(period.Length())+" in all; the engine does not say when"
	}
	d.Add(`<tr class="phase"><th scope="row">{}</th>{}`,
		wording.Phase(period.Kind, d.plan), d.axis.lane(label, d.bar(class, period.Span, 25, 75)))
	d.figures(plan.Task{Span: period.Span})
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

// legend explains only the shapes that were drawn.
func (d *drawing) legend() {
	d.drawn["failure"] = d.plan.Timeline.Failed.Known()
	d.Add(`<ul class="legend">`)
	for _, key := range [][2]string{
		{"ran", "Running (a stage is taller while more of its tasks run)"},
		{"light", "Running, with under 5% of the work"},
		{"idle", "Not running"},
		{"path", "The path that set the elapsed time"},
		{"straggler", "Straggler"},
		{"retry", "Retry"},
		{"failed", "Failed"},
		{"failure", "The query is stopped"},
		{"unplaced", "Length known, but not when"},
	} {
		if d.drawn[key[0]] {
			d.Add(`<li><svg aria-hidden="true"><rect class="{}" width="14" height="10"/></svg>{}</li>`, key[0], key[1])
		}
	}
	d.Add(`</ul>`)
}
