package rules_test

// How the analyzer weighs, orders and tells what the rules report.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// spillAndBloat has a sort that spills, over a bloated table, in the given times.
func spillAndBloat(sortMs, scanMs int) string {
	whole := fmt.Sprint(sortMs+scanMs, ".0")
	return gathered("4", whole) + ran("Sort", "1000", whole) + "Sort Method:  external merge  Disk: 900kB\n" +
		ran("Seq Scan on t", "1000", fmt.Sprint(scanMs, ".0")) + "Execution time: " + whole + " ms"
}

func TestSeverityAndOrderFollowTheTime(t *testing.T) {
	for _, c := range []struct {
		sortMs, scanMs int
		want           string
	}{
		{600, 400, "[warning spill warning bloated-table]"},
		{400, 600, "[warning bloated-table warning spill]"},
		{50, 950, "[warning bloated-table info spill]"},            // a trifle is a note
		{60_000, 40_000, "[critical spill warning bloated-table]"}, // half of a slow query is critical
		{30, 20, "[info spill]"},                                   // a quick query gets no warning
	} {
		if got := fmt.Sprint(plantest.Rules(analyze(t, spillAndBloat(c.sortMs, c.scanMs)))); got != c.want {
			t.Errorf("%d ms and %d ms: %s", c.sortMs, c.scanMs, got)
		}
	}
}

func TestAStoryRunsFromCauseToEffect(t *testing.T) {
	p := analyze(t, "lessons/large-broadcast")
	cause, effect := p.Findings[0], p.Findings[1]
	if effect.Cause != cause.ID || effect.Rule != "large-broadcast" || strings.Contains(fmt.Sprint(effect.Fixes), "ALTER") {
		t.Errorf("%+v", effect)
	}
	const want = "The optimizer expected 60 rows from refunds_stale and got 600 k, so refunds_stale is copied to every segment. " +
		"That accounts for 2.9 s of the 3.3 s, in Slice 2. In the SQL, it is at line 2. Refresh the statistics, then explain again."
	if p.Verdict != want {
		t.Error(p.Verdict)
	}
}

func TestHealthHasItsReasons(t *testing.T) {
	whole := plantest.File(t, "healthy/greenplum-colocated-join")
	cut, _, _ := strings.Cut(whole, "->  Hash  (")
	for _, c := range []struct {
		plan   string
		health plan.Health
		says   string
	}{
		{whole, plan.Healthy, "goes to Hash Join on order_id, in Slice 1. At ~0.3 µs a row that is an ordinary pace."},
		{"healthy/greenplum-direct-dispatch", plan.Healthy, "This query is quick"},
		{"healthy/trino-tpch-q3", plan.Unclear, "Only 779 ms of the 4.1 s was work."},
		{"lessons/ds-collocated", plan.Unclear, "they cannot show skew, spills or time"},
		{gathered("4", "250.0") + ran("Aggregate", "1", "250.0") + ran("Seq Scan on t", "40000", "10.0"), plan.Unclear, "At ~6 µs a row that is slower than usual"},
		{cut, plan.Unclear, "This plan is incomplete"},
		{whole + "ERROR:  canceling statement due to statement timeout\n", plan.Sick, "statement timeout"},
	} {
		if p := analyze(t, c.plan); p.Health != c.health || !strings.Contains(p.Verdict, c.says) {
			t.Errorf("want %s with %q, got %s: %s", c.health, c.says, p.Health, p.Verdict)
		}
	}
}

func TestPhasesAddUpToTheElapsedTime(t *testing.T) {
	for _, c := range slow {
		p, sum := analyze(t, c[0]), 0.0
		for _, phase := range p.Phases {
			sum += phase.Time.Value
		}
		if p.Work == plan.ByTime && !p.Incomplete && math.Abs(sum-p.Totals.Elapsed.Value) > 0.01 {
			t.Errorf("%s: %v in %v", c[0], p.Phases, p.Totals.Elapsed)
		}
	}
}

func TestWaitingBelongsToWhatIsWaitedFor(t *testing.T) {
	if top := analyze(t, "healthy/greenplum-top-n").Hottest(1)[0]; top.Name != "HashAggregate" {
		t.Error("a Motion's ordinary wait is charged to it, so the hottest is", top.Name)
	}
	if top := analyze(t, "advice/motion-wait").Hottest(1)[0]; top.Kind != plan.Receive {
		t.Error("a wait for what the plan does not show is charged to", top.Name)
	}
}

func TestStrengths(t *testing.T) {
	for name, kind := range map[string]string{
		"lessons/ds-collocated": "collocated-join", "lessons/direct-dispatch": "direct-dispatch", "lessons/partition-pruning": "partitions-pruned",
		"redshift/spectrum.illustrative": "filter-pushed-down", "lessons/group-by": "partial-aggregation",
	} {
		has := func(name string) bool {
			return slices.ContainsFunc(analyze(t, name).Strengths, func(s plan.Strength) bool { return s.Kind == kind })
		}
		if !has(name) || has("lessons/ds-moving") {
			t.Errorf("%s: %v", name, analyze(t, name).Strengths)
		}
	}
	if p := analyze(t, "advice/explosion-buried"); strings.Contains(said(p), "joined where they lie") {
		t.Error("the join that is blamed is also praised")
	}
}

func TestSharesAndCriticalPath(t *testing.T) {
	var path []string
	total := 0.0
	for _, s := range analyze(t, "trino/six-way-join.analyze").Stages {
		total += s.Share.Value
		if s.Critical {
			path = append(path, s.ID)
		}
	}
	if got := fmt.Sprintf("%v %.6f", path, total); got != "[1 2 3 4 5 6 7] 1.000000" {
		t.Error(got)
	}
}
