package session_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/session"
	"github.com/planscope/planscope/render/figure"
)

func ask(action string, view session.View, texts ...string) session.Response {
	response, _ := new(session.Server).Handle(session.Request{Action: action, Side: -1, View: view}, texts)
	return response
}

// scans is a plan with a scan of each table, which are operators 2 and up.
func scans(tables string) string {
	text := "Append  (cost=0.00..9.00 rows=5 width=4)\n"
	for table := range strings.FieldsSeq(tables) {
		text += "  ->  Seq Scan on " + table + "  (cost=0.00..1.00 rows=5 width=4)\n"
	}
	return text
}

func TestAnEditKeepsTheSelectedOperator(t *testing.T) {
	for _, c := range []struct{ name, was, is, selected, want string }{
		{"a line goes above it", scans("a b c"), scans("b c"), "3", "2"},
		{"a line comes above it", scans("a b c"), scans("z a b c"), "3", "4"},
		{"a line goes below it", scans("a b c"), scans("a b"), "3", "3"},
		{"it goes", scans("a b c"), scans("a c"), "3", ""},
		{"it is renamed", scans("a b c"), scans("a bb c"), "3", "3"},
		{"it is moved", scans("a b c d"), scans("c d a b"), "3", "5"},
		{"it has twins", scans("z a a a"), scans("a a a"), "4", "3"},
		{"several are replaced", scans("a b c"), scans("x y c"), "3", ""},
		{"its figures change", scans("a b"), strings.ReplaceAll(scans("z a b"), "rows=5", "rows=6"), "3", "4"},
		{"the line ends change", strings.ReplaceAll(scans("z a a"), "\n", "\r\n"), scans("a a"), "4", "3"},
		{"it is selected by name", scans("a b"), scans("b"), "b", "b"},
		{"the old text was refused", "no plan", scans("a b"), "2", ""},
	} {
		response := ask("follow", session.View{Selected: c.selected}, c.was, c.is)
		if response.Error != "" || response.View.Selected != c.want {
			t.Errorf("%s: want %q, got %+v", c.name, c.want, response)
		}
	}
}

func TestAnEditKeepsThePlanTheFoldsAndTheNotesOfItsOwnSide(t *testing.T) {
	view := func(plan int, id string) session.View {
		return session.View{
			AfterPlan: plan, Side: 1, Selected: id, Folds: []map[string]bool{{"p4": true}, {"p" + id: true}},
			Notes:    []figure.Note{{Operator: "4"}, {Operator: id, Side: 1}},
			Question: figure.Question{Text: "Which?", Answer: id, Side: 1},
		}
	}
	got := ask("follow", view(1, "4"), scans("a b c"), scans("a b c"), scans("x")+scans("a b c"), scans("b c")).View
	if want := view(0, "3"); !reflect.DeepEqual(got, want) {
		t.Errorf("want %+v\ngot  %+v", want, got)
	}
}

func TestAnEditKeepsTheStepTheStageAndTheFinding(t *testing.T) {
	p := open(scans("a b c"))
	p.do("step", "2")
	if got := ask("follow", p.view, scans("a b c"), scans("y z a b c")).View.Step; got != 4 {
		t.Errorf("step 2 became step %d", got)
	}
	sick := plantest.File(t, "lessons/large-broadcast")
	view := session.View{Selected: "s1", Finding: "f2"}
	if got := ask("follow", view, sick, "-- slow\n"+sick).View; !reflect.DeepEqual(got, view) {
		t.Errorf("%+v", got)
	}
	if got := ask("follow", view, sick, plantest.File(t, "lessons/spill")).View; got.Finding != "" {
		t.Errorf("another plan's finding is selected: %+v", got)
	}
}

func TestAPasteThatCompletesAPlanIsNotOpened(t *testing.T) {
	for _, name := range []string{"lessons/large-broadcast", "lessons/skew", "lessons/ds-moving", "greenplum/gp6-planner-subplan-nested"} {
		whole := plantest.File(t, name)
		first := max(strings.Index(whole, "->"), strings.Index(whole, "└─"))
		for cut := first; cut < len(whole); cut += 37 {
			for _, at := range []int{cut, strings.LastIndex(whole[:cut], "\n") + 1} {
				if ask("check", session.View{}, whole[:at], whole[at:], "").Error == "" {
					t.Errorf("%s: the end from %.40q is opened", name, whole[at:])
				}
			}
		}
	}
}

func TestAWholePlanIsOpenedWhereverItIsPasted(t *testing.T) {
	names := []string{"lessons/large-broadcast", "lessons/skew", "lessons/ds-moving"}
	for _, name := range names {
		text := plantest.File(t, name)
		for _, other := range names {
			for _, at := range []int{0, len(text) / 3, len(text) / 2, len(strings.TrimSpace(text)), len(text)} {
				if response := ask("check", session.View{}, text[:at], plantest.File(t, other), text[at:]); response.Error != "" {
					t.Errorf("%s at %d of %s: %s", other, at, name, response.Error)
				}
			}
		}
	}
}
