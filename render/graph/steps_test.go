package graph

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

var withSQL = []string{
	"sql/dbt-model", "sql/dbt-model.plan", "sql/dbt-model.after", "sql/came-back", "sql/hub-health", "sql/net-bookings",
	"sql/nightly-position", "sql/welfare-calls", "sql/behind-a-view",
}

func partNamed(p *plan.Plan, name string) *plan.Part {
	return p.Parts[slices.IndexFunc(p.Parts, func(part *plan.Part) bool { return part.Name == name })]
}

func TestPlansWithSQLOpenWhole(t *testing.T) {
	for _, name := range withSQL {
		p := read(t, plantest.File(t, name))
		for _, room := range rooms {
			checkWhole(t, p, room)
		}
	}
}

func TestAPlanOfOneStageOpensAsItsCTEs(t *testing.T) {
	s := draw(t, plantest.File(t, "sql/dbt-model"), Options{Room: desktop})
	for _, part := range s.plan.Steps() {
		c := s.cards[part.Operators[0].Index]
		if c.title != part.Name || c.total != len(part.Operators) {
			t.Errorf("%s has %d operators, and its card %q has %d", part.Name, len(part.Operators), c.title, c.total)
		}
	}
	if s.count != 12 {
		t.Errorf("twelve CTEs have %d cards", s.count)
	}
}

func TestAStepOpensAndOldFoldsStillClose(t *testing.T) {
	p := read(t, plantest.File(t, "sql/dbt-model"))
	s, engagement := layOut(t, p, Options{Room: desktop}), partNamed(p, "engagement")
	_, fold := s.Anchor(engagement.Operators[0])
	keys, _ := s.Toggle(fold)
	open := layOut(t, p, Options{Room: desktop, Folds: opened(keys...)})
	check(t, open)
	if open.Drawn() != len(engagement.Operators) || !strings.Contains(string(open.SVG("")), ">in engagement<") {
		t.Errorf("opening engagement draws %d operators", open.Drawn())
	}
	for _, key := range []string{"o1", "s0"} {
		if closed := layOut(t, p, Options{Room: desktop, Folds: map[string]bool{key: false}}); closed.count != 1 {
			t.Errorf("closing %s leaves %d cards", key, closed.count)
		}
	}
}

func TestStagesNameTheirCTEs(t *testing.T) {
	for _, c := range []struct {
		name    string
		options Options
		want    string
	}{
		{"sql/hub-health", Options{Expand: Stages}, `class="name" x="7" y="30">baseline`},
		{"sql/net-bookings", Options{Expand: All}, ">priced · "},
		{"sql/dbt-model", Options{Expand: Stages}, ">favourite_category +11<"},
		{"sql/dbt-model.plan", Options{Room: desktop}, ">Read stg_orders"},
	} {
		if svg := string(draw(t, plantest.File(t, c.name), c.options).Shapes("")); !strings.Contains(svg, c.want) {
			t.Errorf("%s lacks %s", c.name, c.want)
		}
	}
	if svg := draw(t, plantest.File(t, "lessons/no-pruning"), Options{Expand: Stages}).Shapes(""); strings.Contains(string(svg), "main query") {
		t.Error("a query of one block has a step")
	}
}

func TestACardClaimsNoMoreThanIsKnown(t *testing.T) {
	p := read(t, plantest.File(t, "sql/dbt-model"))
	for _, op := range partNamed(p, "engagement").Operators {
		op.Unsure = true
	}
	for _, op := range partNamed(p, "first_touch").Operators {
		op.Binding = plan.Binding{}
	}
	svg := string(layOut(t, p, Options{Room: desktop}).Shapes(""))
	if !strings.Contains(svg, ">perhaps engage") || strings.Contains(svg, "first_touch") {
		t.Error(svg)
	}
	if got := listIn([]string{strings.Repeat("long_", 20), "b", "c"}, 100); !strings.HasSuffix(got, "… +2") {
		t.Errorf("the count is cut off in %q", got)
	}
}

func TestADominantStepShowsItsOperators(t *testing.T) {
	p := read(t, plantest.File(t, "sql/dbt-model"))
	hot := partNamed(p, "favourite_category")
	hot.Share = plan.Exactly(0.9)
	s := layOut(t, p, Options{Room: Room{1500, 800}})
	drawn := slices.DeleteFunc(slices.Clone(p.Operators), func(op *plan.Operator) bool { return s.cards[op.Index].op != op })
	if len(drawn) == 0 || len(drawn) > len(hot.Operators) || drawn[0].Part != hot {
		t.Errorf("%d operators are drawn", len(drawn))
	}
}
