package graph

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

// The picture's room in a window of 1440 × 900, in one half of a comparison, on a phone, and in a column of text.
var (
	desktop = Room{1040, 640}
	rooms   = []Room{desktop, {518, 620}, {388, 420}, {Width: 688}}
	engines = []plan.Engine{plan.Trino, plan.Greenplum, plan.Redshift}
)

func read(t failer, text string) *plan.Plan {
	t.Helper()
	plans, err := parser.Parse(text, "")
	if err != nil {
		t.Fatal(err)
	}
	bind.Plan(plans[0], nil)
	analyzer.Analyze(plans[0], rules.All)
	return plans[0]
}

func draw(t failer, text string, options Options) *Scene {
	t.Helper()
	return layOut(t, read(t, text), options)
}

func layOut(t failer, p *plan.Plan, options Options) *Scene {
	t.Helper()
	s := New(p, options)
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
		return map[bool]float64{false: n.x + n.w/2, true: n.y + n.h/2}[s.sideways]
	}
	inOrder := func(parent *node) {
		for i, child := range parent.children {
			before := child.y >= parent.y+parent.h
			if s.sideways {
				before = child.x+child.w <= parent.x
			}
			if !before || i > 0 && across(parent.children[i-1]) >= across(child) {
				t.Fatalf("input %d of %+v is out of order", i, parent)
			}
		}
	}
	for i, b := range s.boxes {
		inOrder(&b.node)
		for j, other := range s.boxes {
			if j != i && overlap(b.node, other.node) {
				t.Fatalf("%s overlaps %s", b.stage.Name, other.stage.Name)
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
	if c.x < b.x || c.y < b.y+b.band()-0.01 || c.x+c.w > b.x+b.w+0.01 || c.y+c.h > b.y+b.h+0.01 {
		t.Fatalf("%q is outside its stage", c.title)
	}
	lane := node{x: c.x + c.w/2 + c.laneU - 4, y: c.y + c.h, w: 8, h: b.h}
	if s.sideways {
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
		options.Room = rapid.SampledFrom(append([]Room{{}}, rooms...)).Draw(r, "room")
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

func TestPicture(t *testing.T) {
	for _, c := range []struct {
		name    string
		options Options
		want    string
	}{
		{"greenplum/gp6-planner-large-366-partitions", Options{}, ">365 partitions<"},
		{"greenplum/gp6-planner-large-many-slices", Options{Room: desktop}, ">18 stages<"},
		{"greenplum/gp6-planner-large-many-slices", Options{Room: desktop}, ">18 broadcasts · "},
		{"trino/six-way-join.analyze", Options{Room: desktop}, ">Scan orders, join customer on o_custkey<"},
		{"trino/six-way-join.analyze", Options{Room: desktop}, ">1.4 s · 78%<"},
		{"trino/six-way-join.analyze", Options{Room: desktop}, ">725 ms · 6 M → 184 k rows"},
		{"greenplum/gp6-planner-rollup-distinct", Options{}, `data-link="shared"`},
		{"greenplum/gp6-planner-healthy-initplan", Options{}, ">InitPlan · runs once, first<"},
		{"lessons/large-broadcast", Options{}, ">600 k rows · ~29.8 MB × 3<"},
		{"lessons/large-broadcast", Options{}, `data-finding="large-broadcast"`},
		{"lessons/large-broadcast", Options{}, `stroke-width="12"`},
		{"lessons/large-broadcast", Options{}, `class="card h4 flagged" data-operator="7"`},
		{"lessons/large-broadcast", Options{}, "Heat: measured time."},
		{"lessons/large-broadcast", Options{Expand: Stages}, ">Scan shipments, join"},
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
	if check(t, s); strings.Count(string(s.SVG("")), ` missing" data-stage`) != 2 {
		t.Error(s.SVG(""))
	}
}

func TestABadLayoutIsAnErrorNotAPicture(t *testing.T) {
	s := New(read(t, plantest.File(t, "lessons/skew")), Options{})
	if err := s.Layout(func(string) (string, error) { return "node 0 1.0 1.0\n", nil }); err == nil {
		t.Error("half a layout was accepted")
	}
}

func TestOnlyTheSecondStepOfAnAggregateIsShownAsItsFirst(t *testing.T) {
	twoSteps := plantest.File(t, "lessons/group-by")
	nested := strings.NewReplacer("type = PARTIAL, ", "", "type = FINAL, ", "").Replace(twoSteps)
	for text, want := range map[string]string{twoSteps: "avg(c_acctbal)", nested: "avg(avg(c_acctbal))"} {
		if got := dearest(read(t, text).Operators[0]); got != want {
			t.Errorf("the card says %s, and not %s", got, want)
		}
	}
}
