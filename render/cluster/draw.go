package cluster

// A worker is a column, and time runs down it. So a row that stays goes straight down, and a line that leaves its
// column is a row that crosses the network. The still picture is complete: the animation only sends a dot along each
// line, as a dash of no length, which needs no style attribute.

import (
	"cmp"
	_ "embed"
	"strings"

	"github.com/planscope/planscope/render/markup"
)

// Style is the style sheet of the pictures and of the playground.
//
//go:embed cluster.css
var Style string

// In the picture's own units, which are about a pixel.
const (
	margin      = 17 // for the moments' names
	columnWidth = 94
	columnGap   = 5
	fullWidth   = drawnWorkers*(columnWidth+columnGap) - columnGap
	chip        = 20
	pitch       = 22
	textLine    = 18
	journey     = 44 // between two moments
)

type point struct{ x, y int }

// drawing collects a picture's layers from the bottom one up, and the same in words.
type drawing struct {
	*picture
	boxes, lines, chips markup.Writer
	words               []string
	y                   int
}

func (p *picture) svg() markup.Raw {
	d := drawing{picture: p}
	var before []point
	top := 0
	for i := range p.moments {
		m := &p.moments[i]
		isFirst, isLast := i == 0, i == len(p.moments)-1
		opens := isFirst || m.apart != p.moments[i-1].apart
		closes := isLast || m.apart != p.moments[i+1].apart
		// A box's name is on the side that has no lines.
		if opens {
			top = d.y
			d.y += 6
		}
		if isFirst {
			d.names(m)
			d.figures(m)
		}
		places := d.rows(m)
		d.join(i, before, places)
		if !isFirst {
			d.figures(m)
		}
		if isLast && (m.apart != p.moments[0].apart) {
			d.names(m)
		}
		if closes {
			d.y += 4
			d.box(m, top)
		}
		before = places
		d.y += journey
	}
	return markup.Of(`<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}{}{}</svg>`,
		margin+fullWidth+1, d.y-journey+1, strings.Join(d.words, " "), d.boxes.Raw(), d.lines.Raw(), d.chips.Raw())
}

// machines names the places that a moment's rows can be in, and gives the width of each.
func (d *drawing) machines(m *moment) (names []string, width int) {
	if m.apart != "" {
		return []string{m.apart}, fullWidth
	}
	return d.workers, (fullWidth+columnGap)/len(d.workers) - columnGap
}

func left(worker, width int) int { return margin + worker*(width+columnGap) }

func (d *drawing) box(m *moment, top int) {
	names, width := d.machines(m)
	for i, name := range names {
		d.boxes.Add(`<rect data-worker="{}" x="{}" y="{}" width="{}" height="{}" rx="8"/>`,
			name, left(i, width), top, width, d.y-top)
	}
}

func (d *drawing) names(m *moment) {
	names, _ := d.machines(m)
	d.across(m, "name", names)
}

func (d *drawing) figures(m *moment) { d.across(m, "figure", m.figures) }

// across writes one line of text, with a part for each worker.
func (d *drawing) across(m *moment, class string, texts []string) {
	if len(texts) == 0 {
		return
	}
	_, width := d.machines(m)
	for i, text := range texts {
		d.chips.Add(`<text class="cl-{}" x="{}" y="{}">{}</text>`, class, left(i, width)+width/2, d.y+textLine/2, text)
	}
	d.y += textLine
}

// rows draws a moment's rows, and returns the centre of each.
func (d *drawing) rows(m *moment) []point {
	names, width := d.machines(m)
	step := pitch
	for _, r := range m.rows {
		if r.count > 0 {
			step = max(step, 7*len([]rune(r.text()))+9)
		}
	}
	perLine, lines := (width-2)/step, 1
	places := make([]point, len(m.rows))
	for worker, name := range names {
		own := m.on(worker)
		var told []string
		for n, i := range own {
			line := n / perLine
			inLine := min(perLine, len(own)-line*perLine)
			x := left(worker, width) + (width-inLine*step)/2 + n%perLine*step + step/2
			places[i], lines = point{x, d.y + line*pitch + pitch/2}, max(lines, line+1)
			d.row(m.rows[i], places[i], step-(pitch-chip))
			told = append(told, string(markup.If(m.rows[i].square, "square "))+cmp.Or(m.rows[i].text(), "a row"))
		}
		if told == nil {
			told = []string{"no rows"}
		}
		if worker < len(m.figures) {
			name += " (" + m.figures[worker] + ")"
		}
		d.words = append(d.words, m.name+", "+name+": "+strings.Join(told, ", ")+".")
	}
	d.chips.Add(`<text class="cl-moment" transform="translate(7 {})rotate(-90)">{}</text>`, d.y+lines*pitch/2, m.name)
	d.y += lines * pitch
	return places
}

func (d *drawing) row(r row, at point, width int) {
	corner := chip / 2
	if r.square {
		corner = 2
	}
	d.chips.Add(`<g class="cl-row cl-k{}"><rect x="{}" y="{}" width="{}" height="{}" rx="{}"/>`+
		`<text x="{}" y="{}">{}</text></g>`, r.key, at.x-width/2, at.y-chip/2, width, chip, corner, at.x, at.y, r.text())
}

// join draws the way of each row of moment number, from where its rows were before.
func (d *drawing) join(number int, before, after []point) {
	for i, r := range d.moments[number].rows {
		for _, source := range r.from {
			from, to := before[source], after[i]
			middle := (from.y + to.y) / 2
			way := markup.Of(`d="M{} {}C{} {} {} {} {} {}"`, from.x, from.y, from.x, middle, to.x, middle, to.x, to.y)
			was := d.moments[number-1]
			stays := was.rows[source].worker == r.worker && was.apart == d.moments[number].apart
			d.lines.Add(`<g class="cl-way cl-k{} cl-t{}{}{}"><path {}/><path class="cl-dot" pathLength="1" {}/></g>`,
				r.key, number, markup.If(r.square, " cl-square"), markup.If(stays, " cl-stays"), way, way)
		}
	}
}

// IsIn reports whether some markup has a picture, and so needs Style.
func IsIn(html string) bool { return strings.Contains(html, `<figure class="cluster"`) }
