package teach_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
)

func TestGlossaryLacksNothing(t *testing.T) {
	terms := strings.Fields("Fragment Stage Task split Slice Segment Step Stream gather redistribute broadcast fetch")
	for _, name := range plantest.Names(t) {
		for _, op := range analyzed.Plan(t, plantest.File(t, name)).Operators {
			terms = append(terms, op.Name)
			if op.Joins != nil && op.Joins.Label != "" {
				terms = append(terms, op.Joins.Label)
			}
		}
	}
	for _, term := range terms {
		if teach.Define(term) == "" {
			t.Errorf("no entry for %q", term)
		}
	}
}

func TestCompoundNames(t *testing.T) {
	for name, want := range map[string]string{
		"Parallel Hash Left Join":           "looks up each probe row in it. Several processes share the work. It keeps unmatched left rows.",
		"Parallel Hash Left Anti Semi Join": "Several processes share the work. It keeps the rows that have no match.",
		"Hash Left Anti Semi (Not-In) Join": "in it. It keeps the rows that have no match. A NULL on the build side matches everything, so every segment needs all of that side.",
	} {
		if got := teach.Define(name); !strings.HasSuffix(got, want) {
			t.Errorf("%s: %s", name, got)
		}
	}
	if got := teach.Define("Quantum Hash Join"); got != "" {
		t.Error(got)
	}
}

func TestEveryLessonHasItsSQLAndSaysIfItIsInvented(t *testing.T) {
	for _, lesson := range teach.Lessons {
		text, after, err := lesson.Texts()
		if err != nil {
			t.Fatal(err)
		}
		p := analyzed.Plan(t, text)
		if p.SQL == "" || lesson.Illustrative != (p.Engine == plan.Redshift) || lesson.Illustrative != strings.HasPrefix(text, "-- Illustrative") || (after != "") != (lesson.ID == "before-and-after") {
			t.Errorf("%+v", lesson)
		}
	}
}
