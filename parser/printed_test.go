package parser_test

// What engines print beside a plan's tree and its usual figures.

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func onlyPlan(t *testing.T, text string) *plan.Plan {
	t.Helper()
	plans, err := parser.Parse(text, "")
	if err != nil || len(plans) != 1 || len(plans[0].Notices) > 0 {
		t.Fatalf("want one plan without notices, got %v and %v", plans, err)
	}
	return plans[0]
}

func firstScan(p *plan.Plan) *plan.Operator {
	return p.Operators[slices.IndexFunc(p.Operators, func(op *plan.Operator) bool { return op.Reads != nil })]
}

func TestAPagerSpellsOutTheTree(t *testing.T) {
	text := plantest.File(t, "trino/six-way-join.analyze")
	for _, spelt := range []*strings.Replacer{
		strings.NewReplacer("│", "<E2><94><82>", "─", "<E2><94><80>", "├", "<E2><94><9C>", "└", "<E2><94><94>"),
		strings.NewReplacer("│", "<U+2502>", "─", "<U+2500>", "├", "<U+251C>", "└", "<U+2514>"),
	} {
		if got, want := plantest.Outline(onlyPlan(t, spelt.Replace(text))), plantest.Outline(onlyPlan(t, text)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCompilingIsNoOperatorsTime(t *testing.T) {
	const scan = "Seq Scan on t  (cost=0.00..9.00 rows=5 width=4) (actual time=900.0..1000.0 rows=5 loops=1)\nJIT:\n  Functions: 4\n"
	for _, c := range []struct {
		plan           string
		compiling, own float64
	}{
		{plantest.File(t, "advice/gp-jit-taken-for-bloat"), 5480, 190},
		{scan + "  Timing: Generation 1.0 ms, Inlining 9.0 ms, Optimization 500.0 ms, Emission 290.0 ms, Total 800.0 ms", 800, 200},
		{scan + "  Timing: Generation 1.0 ms, Total 2700.0 ms", 900, 100}, // summed over parallel workers
		{`[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t", "Actual Startup Time": 900, "Actual Total Time": 1000,
			"Actual Rows": 5, "Actual Loops": 1}, "JIT": {"Timing": {"Total": 800}}}]`, 800, 200},
	} {
		p := onlyPlan(t, c.plan)
		if got, own := p.Totals.Compiling.Value, firstScan(p).Time.Value; int(got) != int(c.compiling) || int(own) != int(c.own) {
			t.Errorf("compiling took %v and the scan %v, want %v and %v", got, own, c.compiling, c.own)
		}
	}
}

func TestTheReasonForAFallbackIsKept(t *testing.T) {
	p := onlyPlan(t, plantest.File(t, "advice/gp-fallback-reason-dropped"))
	if !strings.HasPrefix(p.Fallback.Value, "Feature not supported: Multiple") || p.Fallback.Line != 2 {
		t.Errorf("got %+v", p.Fallback)
	}
}

func TestAScanTellsOfItsSplitsAndDeleteFiles(t *testing.T) {
	reads := firstScan(onlyPlan(t, plantest.File(t, "advice/trino-iceberg-delete-files"))).Reads
	got := []float64{reads.SplitWait.Value, reads.Files.Value, reads.FileBytes.Value, reads.DeleteBytes.Value}
	if want := []float64{1100, 64, 732e6, 10914e6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPartitionIsKnownByItsAlias(t *testing.T) {
	for scanned, want := range map[string]string{
		"visits_2026_03 visits": "visits", "visits_p7 visits_2": "visits", "visits_default visits_3": "visits",
		"visits_archive visits": "visits_archive", "visits_2026_03 v": "visits_2026_03", "visits_2026_03": "visits_2026_03",
	} {
		p := onlyPlan(t, "Seq Scan on "+scanned+"  (cost=0.00..9.00 rows=5 width=4)\nOptimizer: Postgres-based planner")
		if got := firstScan(p).Relation(); got != want {
			t.Errorf("%s is of %s, want %s", scanned, got, want)
		}
	}
}

func TestAReplicatedTableThatORCADealsOutIsCountedOnce(t *testing.T) {
	p := onlyPlan(t, plantest.File(t, "advice/gp-replicated-dealt-out"))
	if scan := firstScan(p); !scan.Reads.Replicated || scan.Rows.Value != 300001 || scan.Parent.EstimatedRows.Value != 300003 {
		t.Errorf("got %v rows, and %v above", scan.Rows, scan.Parent.EstimatedRows)
	}
}

func TestTryAndLambdasReadAsTheyWereWritten(t *testing.T) {
	for printed, want := range map[string]string{
		`"$internal$try"("$INTERNAL$BIND"("v", (v_8) -> CAST("v_8" AS bigint)))`: "try(CAST(v AS bigint))",
		`$try(Bind(v, w, (v_8, w_9) -> (v_8 / w_9)))`:                            "try(v / w)",
		`any_match("w", "$INTERNAL$BIND"("v", (v_8, x) -> ("x" = "v_8")))`:       "any_match(w, (v, x) -> (x = v))",
	} {
		p := onlyPlan(t, "Fragment 1 [SOURCE]\nScanProject[table = hive:web:t]\n    Layout: []\n    e := "+printed+
			"\n    v := v:string:REGULAR\n    w := w:string:REGULAR")
		if got := wording.Expression(p.Operators[0].Computes[0]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
