package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// checkWhole holds an overview to its promise: legible in its room, with every operator and warning accounted for.
func checkWhole(t failer, p *plan.Plan, room Room) *Scene {
	t.Helper()
	s := layOut(t, p, Options{Room: room})
	check(t, s)
	if s.Scale()*12 < 11 {
		t.Fatalf("%.0f × %.0f does not fit %v", s.Width, s.Height, room)
	}
	operators := 0
	for _, b := range s.boxes {
		for _, c := range b.cards {
			operators += c.total
		}
	}
	if operators != len(p.Operators) {
		t.Fatalf("the cards stand for %d of %d operators", operators, len(p.Operators))
	}
	for op := range s.badges {
		if len(s.cards[op.Index].badges) == 0 {
			t.Fatalf("the warning on operator %s is lost", op.ID)
		}
	}
	return s
}

func TestEveryFixtureOpensWhole(t *testing.T) {
	for _, name := range plantest.Names(t) {
		t.Run(name, func(t *testing.T) {
			p := read(t, plantest.File(t, name))
			for _, room := range rooms {
				checkWhole(t, p, room)
			}
		})
	}
}

func TestRandomPlansOpenWhole(t *testing.T) {
	plantest.Check(t, func(r *rapid.T) {
		text := plantest.Print(rapid.SampledFrom(engines).Draw(r, "engine"), plantest.Random(r, 7, true))
		checkWhole(r, read(r, text), rapid.SampledFrom(rooms).Draw(r, "room"))
	})
}

// fan is a union of n stages, and pipeline a chain of them.
func fan(n int) *plantest.Node {
	top := &plantest.Node{}
	for range n {
		top.Inputs = append(top.Inputs, &plantest.Node{Inputs: []*plantest.Node{{}}, Moves: true})
	}
	return top
}

func pipeline(n int) *plantest.Node {
	top := &plantest.Node{}
	for range n {
		top = &plantest.Node{Inputs: []*plantest.Node{top}, Moves: true}
	}
	return top
}

func TestLargePlansOpenWholeAndAnyOperatorCanBeRevealed(t *testing.T) {
	shapes := map[string]*plantest.Node{
		"balanced": plantest.Balanced(10_000), "deep": plantest.Deep(1600), "wide": plantest.Wide(10_000),
		"fan": fan(5000), "pipeline": pipeline(500),
	}
	for _, engine := range engines {
		for name, root := range shapes {
			t.Run(string(engine)+" "+name, func(t *testing.T) {
				p := read(t, plantest.Print(engine, root))
				for _, room := range rooms[1:] {
					checkWhole(t, p, room)
				}
				s := checkWhole(t, p, desktop)
				for _, op := range []*plan.Operator{p.Flow[0], p.Flow[len(p.Flow)/3], p.Flow[len(p.Flow)-1]} {
					revealed := layOut(t, p, Options{Room: desktop, Folds: opened(s.Reveal(op)...)})
					check(t, revealed)
					if id, _ := revealed.Anchor(op); id != op.ID || revealed.Drawn() > s.Drawn()+2*smallStage {
						t.Errorf("revealing operator %s gives %q, among %d", op.ID, id, revealed.Drawn())
					}
				}
				if all := layOut(t, p, Options{Expand: All}); all.Drawn() != len(p.Operators) {
					t.Errorf("%d of %d are drawn", all.Drawn(), len(p.Operators))
				}
			})
		}
	}
}

func opened(keys ...string) map[string]bool {
	folds := map[string]bool{}
	for _, key := range keys {
		folds[key] = true
	}
	return folds
}

func TestTheTidyPlacementIsAsSoundAsGraphviz(t *testing.T) {
	plantest.Check(t, func(r *rapid.T) {
		text := plantest.Print(rapid.SampledFrom(engines).Draw(r, "engine"), plantest.Random(r, 7, true))
		s := New(read(r, text), Options{Expand: All, Sideways: rapid.Bool().Draw(r, "sideways")})
		s.arrangeTidily()
		check(r, s)
	})
}

func TestTheHotStageShowsItsOperators(t *testing.T) {
	p := read(t, plantest.File(t, "trino/six-way-join.analyze"))
	s := New(p, Options{Room: desktop})
	for _, op := range p.Hottest(2) {
		if id, _ := s.Anchor(op); id == "" {
			t.Errorf("%s is folded", op.Name)
		}
	}
}

// union is a plan with a scan of each cost.
func union(name string, costs ...int) string {
	var scans strings.Builder
	total := 0
	for i, cost := range costs {
		total += cost
		fmt.Fprintf(&scans, "  ->  Seq Scan on "+name+"  (cost=0.00..%d.00 rows=5 width=4)\n", i, cost)
	}
	return fmt.Sprintf("Append  (cost=0.00..%d.00 rows=5 width=4)\n%s", total, scans.String())
}

func TestASiblingIsDrawnOnlyIfItOutweighsTheRest(t *testing.T) {
	for first, want := range map[int]int{12: 1, 900: 2} {
		p := read(t, union("t%d", append([]int{first}, slices.Repeat([]int{10}, 30)...)...))
		if got := New(p, Options{Room: desktop}).Drawn(); got != want {
			t.Errorf("with a first scan of cost %d, %d operators are drawn", first, got)
		}
	}
}

func TestNamesAreShortenedWhereTheyAreAlike(t *testing.T) {
	for _, name := range []string{
		"customer_order_line_items_history_archive_%d",
		"t%d_customer_order_line_items_history_archive",
		"customer_order_line_items_history_%d_archive_of_all_regions_and_channels",
	} {
		s := New(read(t, union(name, 1, 1, 1)), Options{})
		for i, c := range s.cards[1:] {
			if line := c.lines[0]; !strings.Contains(line, fmt.Sprint(i)) || textWidth(line) > s.textRoom() {
				t.Errorf("scan %d of %s reads %q", i, name, line)
			}
		}
	}
}

func TestAHotCardShowsItsExpression(t *testing.T) {
	const text = `Seq Scan on logs  (cost=0.00..900.00 rows=5 width=4)
  Filter: ((level = 3) AND (md5(body) = 'x'::text))`
	if lines := New(read(t, text), Options{}).cards[0].lines; !slices.Contains(lines, "md5(body) = 'x'") {
		t.Error(lines)
	}
}

func TestEveryClickShowsMoreAndHidesNothing(t *testing.T) {
	p := read(t, plantest.File(t, "greenplum/gp6-planner-large-many-slices"))
	options := Options{Room: desktop, Folds: map[string]bool{}}
	for s := New(p, options); s.Drawn() < len(p.Operators); {
		folded := s.cards[slices.IndexFunc(s.cards, func(c *card) bool { return c.op == nil })]
		keys, open := s.Toggle(folded.key)
		for _, key := range keys {
			options.Folds[key] = open
		}
		next := layOut(t, p, options)
		check(t, next)
		if next.Drawn() < s.Drawn() || next.Drawn() == s.Drawn() && len(next.boxes) <= len(s.boxes) {
			t.Fatalf("a click on %q (%s) shows nothing new", folded.title, folded.key)
		}
		s = next
	}
}

func TestStoredFoldsKeepTheirMeaning(t *testing.T) {
	p := read(t, plantest.Print(plan.Trino, plantest.Wide(200)))
	for _, c := range []struct {
		expand Expand
		folds  map[string]bool
		drawn  int
	}{
		{Auto, nil, 1},
		{Auto, map[string]bool{"g2": true}, 201},
		{Auto, map[string]bool{"g2": false}, 1},
		{Auto, map[string]bool{"o7": true}, 2},
		{Auto, map[string]bool{"p7": true}, 2},
		{Auto, map[string]bool{"s0": false, "b0": true, "g2": true}, 0},
		{All, map[string]bool{"s0": false}, 0},
		{Stages, map[string]bool{"s0": true}, 1},
		{Auto, map[string]bool{"": true, "p999": true, "s9": true, "x": true}, 1},
	} {
		if got := New(p, Options{Room: desktop, Expand: c.expand, Folds: c.folds}).Drawn(); got != c.drawn {
			t.Errorf("%q with %v draws %d operators, not %d", c.expand, c.folds, got, c.drawn)
		}
	}
}

func TestParseRoom(t *testing.T) {
	sizes := map[string]Room{"688": {Width: 688}, "1040x640": desktop, "": {}, "688x": {}, "9": {}, "300x300x300": {}}
	for text, want := range sizes {
		if got, err := ParseRoom(text); got != want || (err == nil) != (want != Room{}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func BenchmarkPicture(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		shapes := map[string]*plantest.Node{"balanced": plantest.Balanced(n), "wide": plantest.Wide(n), "fan": fan(n / 2)}
		for name, root := range shapes {
			p := read(b, plantest.Print(plan.Greenplum, root))
			for _, expand := range []Expand{Auto, All} {
				b.Run(fmt.Sprintf("%s/%d/%s", name, n, expand), func(b *testing.B) {
					for b.Loop() {
						s := New(p, Options{Room: desktop, Expand: expand})
						if err := s.Layout(graphviz.Layout); err != nil {
							b.Fatal(err)
						}
						s.SVG(p.Work)
					}
				})
			}
		}
	}
}
