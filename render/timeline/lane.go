package timeline

// A lane is the part of a row that shows time. It is an SVG that is stretched to its cell, because a strict
// Content-Security-Policy forbids positions in style attributes.

import (
	"math"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
)

// A lane's own coordinates.
const (
	laneWidth  = 1000
	laneHeight = 100
	thinnest   = 3 // so that the shortest task can still be seen
)

// axis maps a stretch of the query's time to the width of a lane.
type axis struct {
	plan.Span
	step    float64    // between ticks, in ms
	grid    markup.Raw // behind every lane's shapes
	failure markup.Raw // in front of them
}

func newAxis(shown plan.Span, failed plan.Figure) axis {
	const mostTicks = 7
	shown.End = max(shown.End, shown.Start+1)
	a := axis{Span: shown}
	size, _ := a.unit()
	power := size * math.Pow(10, math.Floor(math.Log10(a.Length()/size/mostTicks)))
	for _, multiple := range []float64{10, 5, 2, 1} {
		if a.Length() <= multiple*power*mostTicks {
			a.step = multiple * power
		}
	}
	var grid markup.Writer
	for tick := 0.0; tick <= a.Length(); tick += a.step {
		grid.Add(`M{} 0v100`, a.x(a.Start+tick))
	}
	a.grid = markup.Of(`<path class="grid" d="{}"/>`, grid.Raw())
	if failed.Known() && failed.Value >= a.Start && failed.Value <= a.End {
		a.failure = markup.Of(`<path class="failure" d="M{} 0v100"/>`, a.x(failed.Value))
	}
	return a
}

// unit is the one in which all ticks are labelled.
func (a axis) unit() (ms float64, name string) {
	switch length := a.Length(); {
	case length > 4*3600e3:
		return 3600e3, " h"
	case length > 4*60e3:
		return 60e3, " min"
	case length > 1500:
		return 1e3, " s"
	}
	return 1, " ms"
}

func (a axis) x(ms float64) float64 {
	return min(max((ms-a.Start)/a.Length(), 0), 1) * laneWidth
}

// labels count from the start of a zoom, since ticks late in a long query would all round to the same figure.
func (a axis) labels() markup.Raw {
	const lastLabel = 0.9 * laneWidth // a later one would be cut off
	var w markup.Writer
	size, name := a.unit()
	origin := "0"
	if a.Start > 0 {
		origin = duration(a.Start)
	}
	w.Add(`<svg class="axis" aria-hidden="true"><text x="3" y="14">{}</text>`, origin)
	for tick := a.step; a.x(a.Start+tick) < lastLabel; tick += a.step {
		percent := strconv.FormatFloat(a.x(a.Start+tick)/laneWidth*100, 'f', 1, 64)
		w.Add(`<text x="{}%" dx="3" y="14">{}{}</text>`,
			percent, markup.If(a.Start > 0, "+"), strconv.FormatFloat(tick/size, 'g', 4, 64)+name)
	}
	return w.Raw() + `</svg>`
}

// lane's label is its tooltip, and what a screen reader says.
func (a axis) lane(label string, shapes markup.Raw) markup.Raw {
	return markup.Of(`<td class="lane"><svg viewBox="0 0 1000 100" preserveAspectRatio="none" role="img">`+
		`<title>{}</title>{}{}{}</svg></td>`, label, a.grid, shapes, a.failure)
}

// bar draws a span between two heights, or nothing if it lies outside the zoom.
func (a axis) bar(class string, s plan.Span, top, bottom int) markup.Raw {
	if s.End < a.Start || s.Start > a.End {
		return ""
	}
	width := max(a.x(s.End)-a.x(s.Start), thinnest)
	return markup.Of(`<rect class="{}" x="{}" y="{}" width="{}" height="{}"/>`,
		class, min(a.x(s.Start), laneWidth-width), top, width, bottom-top)
}

// load draws how many of the tasks were running over time. It is one shape of bounded size for any number of them.
func (a axis) load(class string, tasks []plan.Task, top, bottom int) markup.Raw {
	const least = 0.15 // of the height, so that one task left of thousands shows
	var running [laneWidth + 1]int
	for _, task := range tasks {
		running[int(a.x(task.Start+task.Idle))]++
		running[int(a.x(task.End))]--
	}
	peak := 0
	for x := range laneWidth {
		running[x+1] += running[x]
		peak = max(peak, running[x])
	}
	var path markup.Writer
	level := 0
	for x, count := range running {
		height := 0
		if count > 0 {
			height = int(max(float64(count)/float64(peak), least) * float64(bottom-top))
		}
		if height != level {
			path.Add(`H{}V{}`, x, bottom-height)
			level = height
		}
	}
	return markup.Of(`<path class="{}" d="M0 {}{}z"/>`, class, bottom, path.Raw())
}
