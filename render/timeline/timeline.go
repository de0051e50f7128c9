// Package timeline draws when a query's stages and tasks ran, and how rows fall on workers.
//
// The timeline is a table, so that its figures can be read without the picture. Its size does not grow with the
// number of tasks: a stage's row draws them as one shape, and an open stage lists a page of them.
package timeline

import (
	_ "embed"
	"slices"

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
