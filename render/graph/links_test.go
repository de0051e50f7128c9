package graph

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
)

// shapes is an SVG element, with what is needed to find its text and its dotted lines.
type shapes struct {
	XMLName   xml.Name
	Class     string   `xml:"class,attr"`
	Transform string   `xml:"transform,attr"`
	Path      string   `xml:"d,attr"`
	X         float64  `xml:"x,attr"`
	Y         float64  `xml:"y,attr"`
	Text      string   `xml:",chardata"`
	Children  []shapes `xml:",any"`
}

// inked is where a picture has text and dotted lines. It is read from the SVG, and not from the router's obstacles.
type inked struct {
	texts    map[extent]string
	segments []extent
	pieces   int
}

func (in *inked) add(e shapes, at point, parent string) {
	var dx, dy float64
	_, _ = fmt.Sscanf(e.Transform, "translate(%g %g)", &dx, &dy) // most elements have none
	at = point{at.x + dx, at.y + dy}
	switch {
	case e.XMLName.Local == "text":
		left, width := at.x+e.X, textWidth(e.Text)
		if strings.Contains(e.Class, "end") {
			left -= width
		} else if strings.Contains(e.Class, "middle") || strings.Contains(parent, "exchange") {
			left -= width / 2
		}
		in.texts[extent{left, at.y + e.Y - 10, left + width, at.y + e.Y + 2}] = e.Text
	case e.XMLName.Local == "path" && e.Class == "shared":
		for _, piece := range strings.Split(e.Path, "M")[1:] {
			in.addPiece(piece)
		}
	}
	for _, child := range e.Children {
		in.add(child, at, e.Class)
	}
}

func (in *inked) addPiece(piece string) {
	in.pieces++
	var last point
	for i, corner := range strings.Split(piece, "L") {
		var p point
		_, _ = fmt.Sscan(corner, &p.x, &p.y)
		if i > 0 {
			in.segments = append(in.segments, extent{min(p.x, last.x), min(p.y, last.y), max(p.x, last.x), max(p.y, last.y)})
		}
		last = p
	}
}

func checkNoLineCrossesText(t *testing.T, s *Scene) (lines, pieces int) {
	t.Helper()
	var root shapes
	if err := xml.Unmarshal([]byte("<svg>"+s.Shapes(s.plan.Work)+"</svg>"), &root); err != nil {
		t.Fatal(err)
	}
	in := inked{texts: map[extent]string{}}
	in.add(root, point{}, "")
	for _, segment := range in.segments {
		line := segment.grown(1)
		if line.left < 0 || line.top < 0 || line.right > s.Width || line.bottom > s.Height {
			t.Errorf("the line %v leaves the picture", segment)
		}
		for box, text := range in.texts {
			if line.left < box.right && box.left < line.right && line.top < box.bottom && box.top < line.bottom {
				t.Errorf("the line %v crosses %q", segment, text)
			}
		}
	}
	return len(s.linkedCards()), in.pieces
}

func TestDottedLinesCrossNoText(t *testing.T) {
	all := 0
	for _, name := range append(plantest.Names(t), withSQL...) {
		p := read(t, plantest.File(t, name))
		if len(p.Links) == 0 {
			continue
		}
		choices := []Options{{}, {Expand: All}, {Expand: All, Sideways: true}, {Expand: Stages}}
		for _, room := range rooms {
			choices = append(choices, Options{Room: room}, Options{Room: room, Sideways: true})
		}
		for _, options := range choices {
			lines, pieces := checkNoLineCrossesText(t, layOut(t, p, options))
			if pieces != lines {
				t.Errorf("%s with %+v has %d lines in %d pieces", name, options, lines, pieces)
			}
			all += lines
		}
	}
	if all < 100 {
		t.Errorf("only %d lines were checked", all)
	}
}

func TestALineWithNoWayThroughKeepsItsTwoEnds(t *testing.T) {
	text := "Append  (cost=0.00..1.00 rows=1 width=4)\n  CTE c\n    ->  Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n" +
		strings.Repeat("  ->  CTE Scan on c  (cost=0.00..1.00 rows=1 width=4)\n", 600)
	lines, pieces := checkNoLineCrossesText(t, draw(t, text, Options{Expand: All}))
	if lines != 600 || pieces <= lines {
		t.Errorf("%d lines in %d pieces; the search was to run out of visits", lines, pieces)
	}
}

func BenchmarkRouteLinks(b *testing.B) {
	s := layOut(b, read(b, plantest.File(b, "sql/dbt-model")), Options{Expand: All})
	for b.Loop() {
		s.routeLinks()
	}
}
