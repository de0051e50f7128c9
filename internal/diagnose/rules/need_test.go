package rules_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
)

func TestTheFunnelCountsRowsOnTheirWay(t *testing.T) {
	for name, want := range map[string]string{
		"slow/greenplum-fleet-scorecard":          "Rows: ~3.6 M read → ≤7.2 M joined → ≤2.1 M moved → 30 returned",
		"advice/trino-merge-reads-whole-target":   "Rows: 2.2 bn read → 380 k joined → 2.2 bn moved → 380 k written",
		"advice/redshift-windows-move-everything": "Estimated rows: 230 M read → 460 M moved → 230 M returned",
	} {
		if got := panel.Funnel(analyze(t, name)); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
	cut, _, _ := strings.Cut(plantest.File(t, "advice/trino-merge-reads-whole-target"), "Fragment 4")
	if got := panel.Funnel(analyze(t, cut)); got != "" {
		t.Errorf("a part of a plan has the funnel %s", got)
	}
}

func TestAPlanIsHealthyOnlyIfItsRowsAreNeeded(t *testing.T) {
	p := analyze(t, "trino/six-way-join.analyze")
	if p.Health != plan.Unclear || !strings.Contains(p.Verdict, "But 6 M rows of lineitem are read") {
		t.Error(p.Health, p.Verdict)
	}
}

func TestAFanOutIsNotPraised(t *testing.T) {
	for _, strength := range analyze(t, "slow/trino-player-value").Strengths {
		if strength.Kind == "partial-aggregation" {
			t.Error(strength.Message)
		}
	}
}

func TestEstimatesOfMuchMovementAreNotCalledHarmless(t *testing.T) {
	windows := plantest.File(t, "advice/redshift-windows-move-everything")
	if p := analyze(t, windows); firstWarning(p) != "needless-work" {
		t.Error(p.Verdict)
	}
	if p := analyze(t, strings.Replace(windows, "Partition: playlist_id", "Partition: account_id", 1)); !strings.Contains(p.Verdict, "cross the network") {
		t.Error(p.Verdict)
	}
}

func TestNeedlessWorkHasNearMisses(t *testing.T) {
	for _, c := range [][3]string{ // the plan, and an edit that makes the work needed
		{"slow/trino-daily-activity", "LeftJoin", "InnerJoin"},
		{"slow/trino-hall-of-fame", "slice := slice(", "slice := reverse("},
		{"advice/gp-partial-aggregate-removes-nothing", "rows=43120000", "rows=4312000"},
		{"advice/gp-top-n-per-group-spills", "external merge  Disk", "quicksort  Memory"},
		{"advice/gp-count-distinct-sorts", "DISTINCT ", ""},
	} {
		if f := finding(analyze(t, strings.ReplaceAll(plantest.File(t, c[0]), c[1], c[2])), "needless-work"); f != nil {
			t.Errorf("%s: %s", c[0], f.Headline)
		}
	}
}
