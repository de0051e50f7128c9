package workload_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/workload"
)

// serialJoin asks for dim to be spread evenly. With 40 rows, the advisor finds no key for it.
func serialJoin(dim string, rows int) string {
	return fmt.Sprintf(`XN Hash Left Join DS_DIST_ALL_INNER  (cost=0.00..900000.00 rows=50000000 width=16)
  Hash Cond: ("outer".id = "inner".id)
  ->  XN Seq Scan on %s  (cost=0.00..40.00 rows=%d width=8)
  ->  XN Hash  (cost=0.00..500000.00 rows=50000000 width=8)
        ->  XN Seq Scan on %[1]s_facts  (cost=0.00..500000.00 rows=50000000 width=8)`, dim, rows)
}

// decisions is what a report tells its reader to do, apart from how that is worded.
func decisions(r *workload.Report) (text string) {
	for _, s := range r.Engines {
		for _, fix := range s.Fixes {
			text += fmt.Sprintln(fix.Title, fix.Kind, fix.Runs, fix.Queries)
		}
		text += fmt.Sprintln(s.Distribution.Uneven, s.Distribution.Outweighed)
	}
	return text
}

func TestRewordingARemedyChangesNoDecision(t *testing.T) {
	texts := []string{serialJoin("dim", 4000), serialJoin("few", 40), plantest.File(t, "lessons/ds-moving")}
	want := decisions(report(t, workload.Setup{}, texts...))
	if !strings.Contains(want, "Change the distribution keys") || !strings.Contains(want, "[few]") {
		t.Fatal(want)
	}
	remedies := &profile.For(plan.Redshift).Remedies
	original := *remedies
	t.Cleanup(func() { *remedies = original })
	for _, remedy := range []*profile.Remedy{&remedies.Distribute, &remedies.Replicate, &remedies.SpreadEvenly, &remedies.Analyze} {
		remedy.Advice, remedy.SQL = "Do this.", "-- now\n"+strings.ToLower(remedy.SQL)
	}
	r := report(t, workload.Setup{}, texts...)
	if got := decisions(r); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, q := range r.Engines[0].Queries {
		if strings.Contains(q.Verdict, "Do this.") {
			t.Errorf("one plan's key is advised: %s", q.Verdict)
		}
	}
}

func TestFixesDoNotDependOnTheOrderOfThePlans(t *testing.T) {
	texts := []string{serialJoin("dim", 4000), serialJoin("few", 40), serialJoin("fewer", 30)}
	for _, name := range plantest.Names(t) {
		if strings.HasPrefix(name, "advice/") || strings.HasPrefix(name, "lessons/") {
			texts = append(texts, plantest.File(t, name))
		}
	}
	told := func() (fixes []string) {
		r := report(t, workload.Setup{}, texts...)
		slices.SortFunc(r.Engines, func(a, b *workload.Section) int { return strings.Compare(string(a.Engine), string(b.Engine)) })
		for _, s := range r.Engines {
			for _, fix := range s.Fixes {
				fixes = append(fixes, fmt.Sprintln(fix.Title, fix.Advice, fix.SQL, fix.Caveat, fix.Runs))
			}
		}
		return fixes
	}
	want, random := told(), rand.New(rand.NewPCG(1, 2))
	for range 3 {
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		if diff := cmp.Diff(want, told()); diff != "" || len(want) < 20 {
			t.Fatalf("of %d fixes: %s", len(want), diff)
		}
	}
}

func TestAPlansFixHeedsTheWorkloadsDDL(t *testing.T) {
	lookup := plantest.File(t, "advice/pruning-wrong-column")
	for _, c := range [][3]string{ // a plan, the DDL, and the first fix's SQL
		{lookup, "CREATE TABLE lab.x_rays (scan_no int)", "CREATE INDEX ON lab.x_rays (scan_no);"},
		{lookup, "CREATE TABLE lab.x_rays (scan_no int UNIQUE)", ""},
		{lookup, "CREATE TABLE lab.x_rays (scan_no int); CREATE TABLE old.x_rays (scan_no int)", ""},
		{serialJoin("few", 40), "CREATE TABLE few (id int) DISTSTYLE ALL", "ALTER TABLE few ALTER DISTSTYLE EVEN;"},
		{serialJoin("few", 40), "CREATE TABLE few (id int) DISTSTYLE ALL INTERLEAVED SORTKEY (id)", ""},
	} {
		fix := report(t, workload.Setup{DDL: c[1]}, c[0]).Engines[0].Fixes[0]
		if fix.SQL != c[2] || fix.Advice == "" || fix.SQL == "" && fix.Caveat == "" {
			t.Errorf("%s: %+v", c[1], fix)
		}
	}
}
