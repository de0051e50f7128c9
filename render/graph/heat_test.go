package graph

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

func TestACardOfACutPlanHasTheShareThatTheListHas(t *testing.T) {
	whole := plantest.File(t, "slow/trino-union-distinct")
	cut, _, _ := strings.Cut(whole, "Fragment 2 [")
	s := draw(t, cut, Options{Expand: All})
	top, h := s.plan.Hottest(1)[0], s.heat(plan.ByTime)
	want := read(t, whole).Operators[top.Index].Share.Percent()
	if card := h.label(plan.ByTime.Of(top)); !s.plan.Incomplete || card != want || top.Share.Percent() != want {
		t.Errorf("the card has %s and the list %s, of a true %s", card, top.Share.Percent(), want)
	}
}

func TestARunningStageOutweighsTheOperatorThatHasReported(t *testing.T) {
	s := draw(t, plantest.Query(t, "running"), Options{Expand: All})
	h := s.heat(plan.ByTime)
	stage, scan := h.long(h.of(s.plan.Stages[1].Operators)), h.level(plan.ByTime.Of(s.plan.Hottest(1)[0]))
	if stage != "2.9 s · 99%" || scan != 0 {
		t.Errorf("the stage has %q, and the scan the heat %d", stage, scan)
	}
}
