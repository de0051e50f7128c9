package analyzer_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestEachSickLessonShowsItsRule(t *testing.T) {
	shown := 0
	for _, rule := range analyzer.Rules {
		if name := "lessons/" + rule.ID; slices.Contains(plantest.Names(t), name) {
			p := analyze(t, name)
			if i := slices.Index(p.Findings, finding(p, rule.ID)); i < 0 || i > 1 || !p.Findings[i].Alarms() {
				t.Errorf("%s: %v", name, plantest.Rules(p))
			}
			shown++
		}
	}
	if shown != 13 {
		t.Errorf("%d of the 13 main rules have a lesson", shown)
	}
}

func TestHealthyPlansDoNotWarn(t *testing.T) {
	for _, name := range []string{"lessons/full-scan", "lessons/group-by", "lessons/broadcast-join", "lessons/motions", "lessons/ds-collocated", "trino/six-way-join.analyze"} {
		if p := analyze(t, name); len(p.Findings) > 0 && p.Findings[0].Alarms() || !strings.HasPrefix(p.Verdict, "Nothing wrong was found; ") {
			t.Errorf("%s: %s", name, p.Verdict)
		}
	}
	if verdict := analyze(t, "lessons/ds-collocated").Verdict; !strings.Contains(verdict, "cannot show skew, spills or time") {
		t.Error(verdict)
	}
}

func TestCauseComesFirst(t *testing.T) {
	text := gather + gp("Hash Join", "5", "5") + "work_mem: 9kB  Workfile: (4 spilling)\n" + gp("Seq Scan on orders", "500000", "500000") + gp("Hash", "80", "800000") +
		gp("Broadcast Motion 4:4  (slice2; segments: 4)", "80", "800000") + gp("Seq Scan on refunds", "20", "200000")
	var story []string
	for _, f := range analyze(t, text).Findings[:3] {
		story = append(story, f.ID+" "+f.Rule+" "+f.Cause)
	}
	if got := strings.Join(story, ", "); got != "f1 misestimate , f2 large-broadcast f1, f3 spill f2" {
		t.Error(got)
	}
	const want = "41% of the time goes to the broadcast of refunds_stale. The optimizer expected 60 rows from refunds_stale and got 600 k, " +
		"so refunds_stale is copied to every segment: refresh the statistics, then explain again."
	if got := analyze(t, "lessons/large-broadcast").Verdict; got != want {
		t.Error(got)
	}
}

func TestAThousandPartitionsAreOneFinding(t *testing.T) {
	text := gather + gp("Append", "5", "5")
	for i := range 1000 {
		text += gp(fmt.Sprint("Seq Scan on sales_1_prt_", i), "10", "20000")
	}
	p := analyze(t, text)
	f := finding(p, "misestimate")
	if n := strings.Count(fmt.Sprint(plantest.Rules(p)), "misestimate"); n != 1 || len(f.Operators) != 1000 || f.Fixes[0].SQL != "ANALYZE sales;" {
		t.Error(n, len(f.Operators), f.Fixes)
	}
}

func TestTrinosSkewLineIsExplainedNotObeyed(t *testing.T) {
	if f := finding(analyze(t, "trino/six-way-join.analyze"), "skew"); f == nil || f.Alarms() || !strings.Contains(f.Headline, "no cause for alarm") {
		t.Errorf("%+v", f)
	}
}

func TestFixesNameRealTablesAndColumns(t *testing.T) {
	odd := gather + gp("Hash Join", "5", "") + `Hash Cond: (a."Order" = b."user")` + "\n" + gp(`Seq Scan on "x""; DROP TABLE y; --" a`, "900000", "") + gp("Hash", "5", "") +
		gp("Broadcast Motion 4:4  (slice2; segments: 4)", "400000", "") + gp(`Seq Scan on "Sales"."order" b`, "100000", "")
	for _, c := range [][3]string{
		{odd, "large-broadcast", `ALTER TABLE "Sales"."order" SET DISTRIBUTED BY ("user");` + "\n" + `ALTER TABLE "x""; DROP TABLE y; --" SET DISTRIBUTED BY ("Order");`},
		{"lessons/ds-moving", "redistribute", "ALTER TABLE visits ALTER DISTKEY coupon_id;"},
		{"lessons/ds-moving", "large-broadcast", "ALTER TABLE customers ALTER DISTSTYLE ALL;"},
		{"lessons/ds-serial", "single-node", "ALTER TABLE days ALTER DISTSTYLE EVEN;"},
		{"lessons/spill", "spill", "SET statement_mem = '15MB';"},
		{"lessons/skew", "skew", "SELECT user_id, count(*) AS n FROM hive.shop.events GROUP BY user_id ORDER BY n DESC LIMIT 10;"},
		{"lessons/small-files", "small-files", "SET SESSION hive.non_transactional_optimize_enabled = true;\nALTER TABLE hive.shop.clicks_small EXECUTE optimize(file_size_threshold => '128MB');"},
		{"redshift/actuals-provisioned.synthetic", "no-pruning", "ALTER TABLE visits ALTER SORTKEY (visited_on);"},
	} {
		f := finding(analyze(t, c[0]), c[1])
		i := slices.IndexFunc(f.Fixes, func(fix plan.Fix) bool { return fix.SQL == c[2] })
		if i < 0 || f.Fixes[i].Rewrites != strings.Contains(c[2], "ALTER TABLE") {
			t.Errorf("%s: %+v", c[1], f.Fixes)
		}
	}
	temporary := leader + rs("Hash Join DS_DIST_OUTER", "5") + "Outer Dist Key: k\n" + rs("Seq Scan on volt_tt_5f", "2000000") + rs("Hash", "5") + rs("Seq Scan on b", "5")
	if fixes := fmt.Sprint(finding(analyze(t, temporary), "redistribute").Fixes); strings.Contains(fixes, "ALTER") {
		t.Error("DDL for Redshift's own temporary table:", fixes)
	}
}

func TestRedshiftActualsShowSkewAndSpill(t *testing.T) {
	for _, name := range []string{"redshift/actuals-provisioned.synthetic", "redshift/actuals-serverless.synthetic"} {
		p := analyze(t, name)
		for _, rule := range []string{"skew", "spill"} {
			if f := finding(p, rule); !p.Analyzed || p.Work != plan.ByTime || f == nil || !f.Measured || !f.Alarms() {
				t.Errorf("%s: %s in %v", name, rule, plantest.Rules(p))
			}
		}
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
}

func TestSharesAndCriticalPath(t *testing.T) {
	var path []string
	total := 0.0
	for _, s := range analyze(t, "trino/six-way-join.analyze").Stages {
		if total += s.Share.Value; s.Critical {
			path = append(path, s.ID)
		}
	}
	if got := fmt.Sprintf("%v %.6f", path, total); got != "[1 2 3 4 5 6 7] 1.000000" {
		t.Error(got)
	}
}

func TestManualIsUpToDate(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Findings\n\n<!-- Generated from the rules by `go test ./analyzer -update`. -->\n\n" +
		"A finding is `info` until it passes its rule's size. A warning is `critical` if half of the work is at stake, and the query ran for\n" +
		"10 s or the size is 100 times the threshold. Beside a warning with a fifth of the measured time at stake, one with under a\n" +
		"fiftieth becomes `info`, unless it is a cause or an effect of another, or Redshift printed a warning. Findings are ranked by what is at stake,\n" +
		"and a cause comes before its effects.\n\nThe thresholds are starting values, chosen on small test clusters.\n")
	for _, rule := range analyzer.Rules {
		fmt.Fprintf(&page, "\n## %s\n\n**%s.** %s\n\n%s\n", rule.ID, rule.Title, rule.Why, rule.When)
		var engines []string
		for _, engine := range rule.Engines {
			engines = append(engines, profile.For(engine).Name)
		}
		if engines != nil {
			fmt.Fprintf(&page, "\nOnly for %s.\n", wording.List(engines))
		}
	}
	const path = "../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if current, err := os.ReadFile(path); err != nil || string(current) != page.String() {
		t.Errorf("%s is out of date (%v); run go test ./analyzer -update", path, err)
	}
}
