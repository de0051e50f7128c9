package overview

// The join map: tables as boxes, and joins as lines as wide as the data that they move. Graphviz places the boxes and
// routes the lines. It is given only sizes, never a name.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload"
	"github.com/planscope/planscope/workload/advisor"
)

const (
	mostEdges     = 40 // those that move the most
	pointsPerInch = 72
	boxHeight     = 42
	labelHeight   = 32
	letterWidth   = 7.2 // generous, at 12 px
	longestName   = 28
	widestEdge    = 16
	margin        = 12
)

type point struct{ x, y float64 }

type box struct {
	table  *workload.Table
	centre point
	width  float64
}

type edge struct {
	join     *workload.Join
	from, to int
	curve    []point
	label    point
}

// Layout is a join map with its places worked out. Trying other keys does not change it.
type Layout struct {
	boxes []box
	edges []edge
	size  point
	left  int // joins that are not drawn
}

var errLayout = errors.New("the join map could not be laid out")

// Lay places the tables and joins of one engine. It returns nil if there are no joins.
func Lay(s *workload.Section, graphviz graph.Graphviz) (*Layout, error) {
	l := &Layout{left: max(len(s.Joins)-mostEdges, 0)}
	boxOf := func(label string) int {
		at := slices.IndexFunc(l.boxes, func(b box) bool { return b.table.Label == label })
		if at < 0 {
			table := s.Tables[slices.IndexFunc(s.Tables, func(t *workload.Table) bool { return t.Label == label })]
			letters := max(len([]rune(label)), len("~999 M read"))
			for _, key := range append([]advisor.Key{table.Present}, table.Options...) {
				letters = max(letters, len([]rune(key.String()))+2)
			}
			width := float64(min(letters, longestName))*letterWidth + 2*margin
			at, l.boxes = len(l.boxes), append(l.boxes, box{table: table, width: width})
		}
		return at
	}
	var lines strings.Builder
	for _, join := range first(s.Joins, mostEdges) {
		e := edge{join: join, from: boxOf(join.Tables[0]), to: boxOf(join.Tables[1])}
		if l.boxes[e.from].table.Size.Value < l.boxes[e.to].table.Size.Value { // facts above their dimensions
			e.from, e.to = e.to, e.from
		}
		l.edges = append(l.edges, e)
		// The label is a stand-in, of the size of the real one.
		letters := strings.Repeat("n", max(len([]rune(condition(join))), len("~999 MB → ~999 MB")-2))
		fmt.Fprintf(&lines, "%d->%d[label=\"%s\\n%[3]s\"];\n", e.from, e.to, letters)
	}
	if len(l.edges) == 0 {
		return nil, nil
	}
	dot := []byte(`digraph{nodesep=0.3;ranksep=0.5;edge[dir=none,fontsize=13];node[shape=box,fixedsize=true,label=""];`)
	for i, b := range l.boxes {
		width, height := b.width/pointsPerInch, float64(boxHeight)/pointsPerInch
		dot = fmt.Appendf(dot, "%d[width=%.3f,height=%.3f];\n", i, width, height)
	}
	plain, err := graphviz(string(dot) + lines.String() + "}")
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errLayout, err)
	}
	if err := l.read(plain); err != nil {
		return nil, err
	}
	return l, nil
}

func condition(join *workload.Join) string {
	return wording.Shorten(strings.Join(join.On, "; "), longestName)
}

// read takes Graphviz's plain format: "graph scale width height", "node name x y ...", and
// "edge tail head n x1 y1 ... label x y style colour".
func (l *Layout) read(plain string) error {
	placed := 0
	for line := range strings.Lines(strings.ReplaceAll(plain, "\\\n", "")) {
		fields := strings.Fields(line)
		number := func(at int) float64 {
			if at >= len(fields) {
				return 0
			}
			value, _ := strconv.ParseFloat(fields[at], 64) // what is missed shows in the count
			return value
		}
		pointAt := func(at int) point {
			return point{number(at)*pointsPerInch + margin, l.size.y - margin - number(at+1)*pointsPerInch}
		}
		switch {
		case strings.HasPrefix(line, "graph "):
			l.size = point{number(2)*pointsPerInch + 2*margin, number(3)*pointsPerInch + 2*margin}
		case strings.HasPrefix(line, "node ") && int(number(1)) < len(l.boxes):
			l.boxes[int(number(1))].centre = pointAt(2)
			placed++
		case strings.HasPrefix(line, "edge "):
			from, to := int(number(1)), int(number(2))
			at := slices.IndexFunc(l.edges, func(e edge) bool { return e.from == from && e.to == to })
			if at < 0 {
				return errLayout
			}
			points := int(number(3))
			for i := range points {
				l.edges[at].curve = append(l.edges[at].curve, pointAt(4+2*i))
			}
			l.edges[at].placeLabel(pointAt(4 + 2*points + 1))
			placed++
		}
	}
	if placed != len(l.boxes)+len(l.edges) {
		return errLayout
	}
	return nil
}

// placeLabel moves a label from beside its line, where it could be taken for the next line's, onto it.
func (e *edge) placeLabel(beside point) {
	const samples, sideways = 20, 0.01
	e.label = beside
	nearest := math.Inf(1)
	for i := 0; i+3 < len(e.curve) && e.from != e.to; i += 3 {
		for step := range samples {
			at := onBezier(e.curve[i:i+4], float64(step)/samples)
			if distance := math.Abs(at.y-beside.y) + sideways*math.Abs(at.x-beside.x); distance < nearest {
				e.label, nearest = at, distance
			}
		}
	}
}

func onBezier(controls []point, t float64) (at point) {
	u := 1 - t
	for i, weight := range []float64{u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t} {
		at = point{at.x + weight*controls[i].x, at.y + weight*controls[i].y}
	}
	return at
}

// SVG draws the map. With a prediction, each line shows what would move over what moves now.
func (l *Layout) SVG(p *workload.Prediction, live bool) markup.Raw {
	volumes, most := make([]advisor.Change, len(l.edges)), 1.0
	for i, e := range l.edges {
		now := advisor.Volume{Bytes: e.join.Bytes.Value}
		volumes[i] = advisor.Change{Now: now, Then: now}
		if p != nil {
			volumes[i] = p.Joins[e.join]
		}
		most = max(most, volumes[i].Now.Bytes, volumes[i].Then.Bytes)
	}
	var w markup.Writer
	w.Add(`<svg class="joinmap" xmlns="http://www.w3.org/2000/svg" role="group" aria-label="Join map" `+
		`width="{}" height="{}" viewBox="0 0 {} {}">`, l.size.x, l.size.y, l.size.x, l.size.y)
	for i, e := range l.edges {
		e.draw(&w, "was", volumes[i].Now.Bytes/most)
		e.draw(&w, "will", volumes[i].Then.Bytes/most)
	}
	for i, e := range l.edges {
		moves := e.join.Bytes.Bytes()
		if p != nil {
			moves = plan.Exactly(volumes[i].Now.Bytes).Bytes()
		}
		if volumes[i].Then != volumes[i].Now {
			moves += " → " + plan.Exactly(volumes[i].Then.Bytes).Bytes()
		}
		w.Add(`<text class="on" x="{}" y="{}">{}</text><text x="{}" y="{}">{}</text>`,
			e.label.x, e.label.y-3, condition(e.join), e.label.x, e.label.y-3+labelHeight/2, moves)
	}
	for _, b := range l.boxes {
		b.draw(&w, p, live)
	}
	w.Add(`</svg>`)
	return w.Raw()
}

// draw gives a line its width from its share of the most that any moves. A join in place is a dashed hairline.
func (e edge) draw(w *markup.Writer, class string, share float64) {
	if share == 0 {
		class += " local"
	}
	w.Add(`<path class="{}" stroke-width="{}" d="`, class, 1+math.Ceil(share*(widestEdge-1)))
	for i, at := range e.curve {
		w.Add(`{}{} {}`, []string{"M", "C", " "}[min(i, 2)], at.x, at.y)
	}
	w.Add(`"/>`)
}

func (b box) draw(w *markup.Writer, p *workload.Prediction, live bool) {
	class, below, control := "table", b.table.RowsRead.Count()+" read", markup.Raw("")
	if p != nil && b.table.Advised {
		key := p.Keys[b.table]
		below = key.String()
		if !key.Equal(b.table.Present) {
			class, below = "table changed", "→ "+below
		}
		if live {
			control = markup.Of(` role="button" tabindex="0" data-table="{}"`, b.table.Qualified)
		}
	}
	w.Add(`<g class="{}"{}><title>{}</title><rect x="{}" y="{}" width="{}" height="{}" rx="6"/>`,
		class, control, b.table.Label+": "+below, b.centre.x-b.width/2, b.centre.y-boxHeight/2, b.width, boxHeight)
	w.Add(`<text class="name" x="{}" y="{}">{}</text><text x="{}" y="{}">{}</text></g>`,
		b.centre.x, b.centre.y-4, wording.Shorten(b.table.Label, longestName),
		b.centre.x, b.centre.y+13, wording.Shorten(below, longestName))
}
