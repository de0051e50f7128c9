package figure_test

import (
	"fmt"
	"strings"
	"testing"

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

func TestTheAnswerHasACardAtEveryWidth(t *testing.T) {
	text := "Append  (cost=0.00..90000.00 rows=5 width=4)\n"
	for i := range 300 {
		text += fmt.Sprintf("  ->  Seq Scan on t%d  (cost=0.00..%d.00 rows=5 width=4)\n", i, i+1)
	}
	f := figure.Figure{Plans: []*plan.Plan{analyzed.Plan(t, text)}, Graphviz: graphviz.Layout}
	f.Question = figure.Question{Text: "Which?", Answer: "t7"}
	for _, width := range []float64{240, 328, figure.Column} {
		written, err := f.Write(width, 0)
		if err != nil || !strings.Contains(string(written.Markup), `data-for="9" data-right="true"`) {
			t.Errorf("at %v pixels the answer cannot be clicked: %v", width, err)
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
