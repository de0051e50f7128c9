package figure_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

func TestFind(t *testing.T) {
	p := analyzed.Plan(t, plantest.File(t, "lessons/large-broadcast"))
	for reference, want := range map[string]string{
		"5": "5", "shipments": "5", "seq scan": "5", "Seq Scan on refunds_stale": "8", "Seq Scan refunds_stale": "8",
		"Hash Join on order_id": "4", "Hash": "6", "": "", "0": "", "9": "", "Seq Scan on absent": "",
	} {
		got := ""
		if op := figure.Find(p, reference); op != nil {
			got = op.ID
		}
		if got != want {
			t.Errorf("%q finds %q, want %q", reference, got, want)
		}
	}
}

// picturesOf returns what a reader sees of a pre-rendered figure's graphs, in its wide and its narrow form.
func picturesOf(t *testing.T, f figure.Figure) string {
	t.Helper()
	written, err := f.Write(figure.Column, 328)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(regexp.MustCompile(`<svg.*?</small>`).FindAllString(string(written.Markup), -1), "\n")
}

func TestWhatIsDrawnDoesNotDependOnTheAnswer(t *testing.T) {
	for _, name := range []string{"lessons/large-broadcast", "lessons/skew", "trino/six-way-join.analyze"} {
		p := analyzed.Plan(t, plantest.File(t, name))
		f := figure.Figure{Plans: []*plan.Plan{p}, Graphviz: graphviz.Layout}
		f.HideFindings, f.Question = true, figure.Question{Text: "Which?", Answer: "1"}
		want := picturesOf(t, f)
		for _, op := range plan.Largest(p.Operators, 4, func(op *plan.Operator) float64 { return float64(op.Index) }) {
			f.Question.Answer, f.Question.Feedback = op.ID, []figure.Note{{Operator: op.ID, Text: "Yes."}}
			if picturesOf(t, f) != want {
				t.Errorf("%s is drawn differently when the answer is %s", name, op.ID)
			}
		}
		if len(p.Operators) <= 30 && strings.Contains(want, "Summarised") {
			t.Errorf("%s has operators that cannot be clicked", name)
		}
	}
}

func TestAComparisonWithHiddenFindingsDoesNotSayWhatChanged(t *testing.T) {
	plans := []*plan.Plan{
		analyzed.Plan(t, plantest.File(t, "lessons/no-pruning")),
		analyzed.Plan(t, plantest.File(t, "lessons/partition-pruning")),
	}
	diff, err := planscope.Compare(plans[0], plans[1])
	if err != nil {
		t.Fatal(err)
	}
	for _, hidden := range []bool{false, true} {
		if tags := (figure.Authored{HideFindings: hidden}).Tags(plans, diff.Comparison); (len(tags) == 0) != hidden {
			t.Errorf("with HideFindings %v, the tags are %v", hidden, tags)
		}
	}
}

func TestWhatCannotBePinnedIsSaid(t *testing.T) {
	plans := []*plan.Plan{analyzed.Plan(t, plantest.File(t, "lessons/large-broadcast"))}
	authored := figure.Authored{
		Question: figure.Question{Text: "Which?", Answer: "absent"},
		Notes:    []figure.Note{{Operator: "1", Side: 1, Text: "There is no second plan."}, {Operator: "1", Side: -1}},
	}
	paragraphs := authored.Paragraphs(plans)
	if got := strings.Count(strings.Join(paragraphs, "\n"), "The plan has no operator"); got != 3 {
		t.Errorf("got %q", paragraphs)
	}
}
