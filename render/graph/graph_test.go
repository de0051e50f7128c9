package graph

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/rules"
)

type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func draw(t failer, text string, options Options) *Scene {
	t.Helper()
	plans, err := parser.Parse(text, "")
	if err != nil {
		t.Fatal(err)
	}
	analyzer.Analyze(plans[0], rules.All)
	s := New(plans[0], options)
	if err := s.Layout(graphviz.Layout); err != nil {
		t.Fatal(err)
	}
	return s
}

func overlap(a, b node) bool {
	return a.x < b.x+b.w && b.x < a.x+a.w && a.y < b.y+b.h && b.y < a.y+a.h
}

// check holds a scene to what a reader relies on.
func check(t failer, s *Scene) {
	t.Helper()
	across := func(n *node) float64 {
		return map[bool]float64{false: n.x + n.w/2, true: n.y + n.h/2}[s.options.Sideways]
	}
	inOrder := func(parent *node) {
		for i, child := range parent.children {
			before := child.y >= parent.y+parent.h
			if s.options.Sideways {
				before = child.x+child.w <= parent.x
			}
			if !before || i > 0 && across(parent.children[i-1]) >= across(child) {
				t.Fatalf("input %d of %+v is out of order", i, parent)
			}
		}
	}
	for i, b := range s.boxes {
		inOrder(&b.node)
		label := node{x: b.x, y: b.y - labelGap - labelHeight, w: b.w, h: labelHeight}
		if s.options.Sideways {
			label = node{x: b.x + b.w + labelGap, y: b.y, w: labelWidth, h: b.h}
		}
		for j, other := range s.boxes {
			if j != i && overlap(b.node, other.node) || b.parent != nil && overlap(label, other.node) {
				t.Fatalf("%s or its label overlaps %s", b.stage.Name, other.stage.Name)
			}
		}
		if b.x < 0 || b.y < 0 || b.x+b.w > s.Width || b.y+b.h > s.Height {
			t.Fatalf("%s is outside the picture", b.stage.Name)
		}
		for j, c := range b.cards {
			inOrder(&c.node)
			checkCard(t, s, b, j)
		}
	}
}

func checkCard(t failer, s *Scene, b *box, index int) {
	t.Helper()
	c := b.cards[index]
	if c.x < b.x || c.y < b.y+boxHeader-0.01 || c.x+c.w > b.x+b.w || c.y+c.h > b.y+b.h {
		t.Fatalf("%q is outside its stage", c.title)
	}
	lane := node{x: c.x + c.w/2 + c.laneU - 4, y: c.y + c.h, w: 8, h: b.h}
	if s.options.Sideways {
		lane = node{x: b.x, y: c.y + c.h/2 + c.laneU - 4, w: c.x - b.x, h: 8}
	}
	for i, other := range b.cards {
		if i != index && (overlap(c.node, other.node) || c.lane && overlap(lane, other.node)) {
			t.Fatalf("%q or the exchange into it runs into %q", c.title, other.title)
		}
	}
	if c.op != nil && c.op.Kind == plan.Join && len(c.op.Inputs) == 2 && (c.inputs[0].role != "probe" || c.inputs[1].role != "build") {
		t.Fatalf("a join has %q and then %q", c.inputs[0].role, c.inputs[1].role)
	}
	var printed []int
	for _, in := range c.inputs {
		if in.op != nil {
			printed = append(printed, in.op.Index)
		}
	}
	if !slices.IsSorted(printed) {
		t.Fatalf("inputs %v are not in their printed order", printed)
	}
}

func TestChildrenKeepTheirOrderAndNothingOverlaps(t *testing.T) {
	plantest.Check(t, func(r *rapid.T) {
		engine := rapid.SampledFrom([]plan.Engine{plan.Trino, plan.Greenplum, plan.Redshift}).Draw(r, "engine")
		options := Options{Expand: rapid.SampledFrom([]Expand{All, Auto, Stages}).Draw(r, "expand"), Sideways: rapid.Bool().Draw(r, "sideways")}
		check(r, draw(r, plantest.Print(engine, plantest.Random(r, 7, true)), options))
	})
}

func TestFixturesDrawCleanly(t *testing.T) {
	for _, name := range plantest.Names(t) {
		t.Run(name, func(t *testing.T) {
			check(t, draw(t, plantest.File(t, name), Options{}))
			check(t, draw(t, plantest.File(t, name), Options{Expand: All, Sideways: true}))
		})
	}
}

func boxesIn(s *Scene) (n int) {
	for _, b := range s.boxes {
		for _, c := range b.cards {
			if !c.port {
				n++
			}
		}
	}
	return n
}

func TestLargePlansOpenSmallAndAnyOperatorCanBeRevealed(t *testing.T) {
	for _, engine := range []plan.Engine{plan.Trino, plan.Greenplum, plan.Redshift} {
		for name, root := range map[string]*plantest.Node{"balanced": plantest.Balanced(2000), "deep": plantest.Deep(800), "wide": plantest.Wide(500)} {
			text := plantest.Print(engine, root)
			s := draw(t, text, Options{})
			if n := boxesIn(s); n > budget || n < 3 || slices.Contains(s.cards, nil) {
				t.Errorf("%s %s opens on %d boxes", engine, name, n)
			}
			check(t, s)
			for _, i := range []int{0, len(s.cards) / 3, len(s.cards) - 1} {
				op, folds := s.plan.Operators[i], map[string]bool{}
				for _, key := range s.Reveal(op) {
					folds[key] = true
				}
				if id, _ := New(s.plan, Options{Folds: folds}).Anchor(op); id != op.ID {
					t.Errorf("%s %s: operator %s stays hidden", engine, name, op.ID)
				}
			}
			if all := New(s.plan, Options{Expand: All}); all.Drawn() != len(s.cards) {
				t.Errorf("%s %s: %d of %d drawn", engine, name, all.Drawn(), len(s.cards))
			}
		}
	}
}

func TestPicture(t *testing.T) {
	for _, c := range []struct {
		name    string
		options Options
		want    string
	}{
		{"greenplum/gp6-planner-large-366-partitions", Options{}, ">366 partition scans<"},
		{"greenplum/gp6-planner-large-366-partitions", Options{}, ">most: "},
		{"greenplum/gp6-planner-rollup-distinct", Options{}, `data-link="shared"`},
		{"greenplum/gp6-planner-healthy-initplan", Options{}, ">runs once, first<"},
		{"lessons/large-broadcast", Options{}, ">600 k rows · ~29.8 MB × 3<"},
		{"lessons/large-broadcast", Options{}, `data-finding="large-broadcast"`},
		{"lessons/large-broadcast", Options{}, `stroke-width="16"`},
		{"lessons/large-broadcast", Options{}, `class="card h4 flagged" data-operator="7"`},
		{"lessons/large-broadcast", Options{}, "Heat: measured time."},
		{"lessons/large-broadcast", Options{Expand: Stages}, ">5 operators, folded<"},
		{"lessons/ds-moving", Options{}, "Heat: estimated cost. Stages are inferred."},
	} {
		s := draw(t, plantest.File(t, c.name), c.options)
		if svg := string(File(Light, Figure{Scene: s, Metric: s.plan.Work})); !strings.Contains(svg, c.want) || strings.Contains(svg, "light-dark") {
			t.Errorf("%s lacks %s", c.name, c.want)
		}
	}
}

func TestAMissingStageIsDrawn(t *testing.T) {
	s := draw(t, "Fragment 1 [HASH]\n    RemoteSource[sourceFragmentIds = [7, 8]]\n        Layout: []", Options{})
	if check(t, s); strings.Count(string(s.SVG("")), `class="stage missing"`) != 2 {
		t.Error(s.SVG(""))
	}
}

func TestABadLayoutIsAnErrorNotAPicture(t *testing.T) {
	s := New(draw(t, plantest.File(t, "lessons/skew"), Options{}).plan, Options{})
	if err := s.Layout(func(string) (string, error) { return "node 0 1.0 1.0\n", nil }); err == nil {
		t.Error("half a layout was accepted")
	}
}
