package compare_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

func compared(t *testing.T, before, after *plan.Plan) *planscope.Diff {
	t.Helper()
	d, err := planscope.Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func export(t *testing.T, d *planscope.Diff, format planscope.Format) string {
	t.Helper()
	text, err := d.Export(format, planscope.Drawing{Graphviz: graphviz.Layout})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// broadcast prints a measured join that sends the given rows of a table to three segments.
func broadcast(table string, rows int) string {
	return fmt.Sprintf(`Gather Motion 3:1  (slice2; segments: 3)  (cost=0.00..900.00 rows=30 width=8) (actual time=1.000..900.000 rows=30 loops=1)
  ->  Hash Join  (cost=0.00..800.00 rows=10 width=8) (actual time=1.000..890.000 rows=10 loops=1)
        Hash Cond: (o.customer_id = c.id)
        ->  Seq Scan on orders o  (cost=0.00..10.00 rows=1000 width=400) (actual time=0.100..10.000 rows=1000 loops=1)
              Filter: (tier = 'tier_1'::text)
        ->  Hash  (cost=0.00..700.00 rows=%[2]d width=40) (actual time=800.000..800.000 rows=%[2]d loops=1)
              ->  Broadcast Motion 3:3  (slice1; segments: 3)  (cost=0.00..700.00 rows=%[2]d width=40) (actual time=1.000..700.000 rows=%[2]d loops=1)
                    ->  Seq Scan on %[1]s c  (cost=0.00..100.00 rows=%[3]d width=40) (actual time=0.100..50.000 rows=%[3]d loops=1)
Execution time: 910.000 ms
`, table, rows, rows/3)
}

// warned reads that join and gives it one warning, so that these tests do not depend on the rules' thresholds.
func warned(t *testing.T, table string, rows int, severity plan.Severity) *plan.Plan {
	t.Helper()
	p := read(t, broadcast(table, rows))
	marked := []*plan.Operator{p.Operators[4], p.Operators[1]}
	p.Findings = []*plan.Finding{{ID: "f1", Rule: "large-broadcast", Severity: severity, Measured: true, Operators: marked}}
	return p
}

func TestAChangeInPlanningIsTold(t *testing.T) {
	planned := func(ms string) *plan.Plan { return read(t, broadcast("customers", 30)+"Planning time: "+ms+" ms\n") }
	d := compared(t, planned("3000.0"), planned("5.0"))
	if !strings.Contains(d.Verdict, "Planning time fell from 3 s to 5 ms.") {
		t.Error(d.Verdict)
	}
	if d := compared(t, planned("90.0"), planned("5.0")); strings.Contains(d.Verdict, "Planning") {
		t.Error(d.Verdict)
	}
}

func TestRowsThatAFilterKeptAreNotCalledRead(t *testing.T) {
	d := compared(t, read(t, "lessons/no-pruning"), read(t, "lessons/partition-pruning"))
	if text := export(t, d, planscope.Text); strings.Contains(text, "rows read") {
		t.Error(text)
	}
}

func TestOnlyTwoWholeRunsShowAFix(t *testing.T) {
	sick, cured := "trino/sick-redistribute.before", "trino/sick-redistribute.after"
	if d := compared(t, read(t, sick), read(t, cured)); len(d.Fixed) == 0 || d.Alarming() {
		t.Fatal(d.Verdict)
	}
	for name, spoil := range map[string]func(*plan.Plan){
		"is incomplete":      func(p *plan.Plan) { p.NotifyLoss(1, "It is cut off.") },
		"has only estimates": func(p *plan.Plan) { p.Analyzed = false },
		"run failed":         func(p *plan.Plan) { p.Error = "Query exceeded the memory limit" },
	} {
		for side := range 2 {
			plans := []*plan.Plan{read(t, sick), read(t, cured)}
			spoil(plans[side])
			d := compared(t, plans[0], plans[1])
			if len(d.Fixed) > 0 || len(d.Unconfirmed) == 0 || !strings.Contains(strings.SplitN(d.Verdict, ". ", 2)[0], name) {
				t.Errorf("%s: %v %s", name, d.Fixed, d.Verdict)
			}
			for _, format := range planscope.Formats {
				if text := export(t, d, format); strings.Contains(text, "Fixed") || strings.Contains(text, `"fate": "fixed"`) {
					t.Errorf("%s: the %s claims a fix", name, format)
				}
			}
		}
	}
}

func TestWhatAPasteLacksIsNotGone(t *testing.T) {
	whole := plantest.File(t, "trino/sick-redistribute.before")
	c := diff(t, whole, whole[:strings.LastIndex(whole, "Fragment ")])
	if len(c.Changes) > 0 || len(c.Totals) != 1 || strings.Contains(c.Verdict, "is the same") {
		t.Error(c.Verdict, c.Changes, c.Totals)
	}
	for _, pair := range c.Pairs {
		if pair.Status != compare.Same && pair.Status != compare.Unmatched {
			t.Errorf("%s is %s", pair.Operator().Name, pair.Status)
		}
	}
}

func TestAWarningThatOnlyLostItsRankIsNotFixed(t *testing.T) {
	d := compared(t, warned(t, "customers", 900_000, plan.Warning), warned(t, "customers", 900_000, plan.Info))
	if len(d.Fixed) > 0 || fmt.Sprint(d.Unconfirmed) != "[large-broadcast]" {
		t.Error(d.Verdict)
	}
}

func TestASmallEditIsNotTheSamePlan(t *testing.T) {
	text := broadcast("shop.customers", 900)
	for _, c := range [][3]string{
		{"o.customer_id = c.id", "o.referrer_id = c.id", "changed from o.customer_id = c.id to o.referrer_id = c.id."},
		{"o.customer_id = c.id", "o.id = c.customer_id", "changed from o.customer_id = c.id to o.id = c.customer_id."},
		{"tier_1", "tier_2", "The filter on orders changed from tier = 'tier_1' to tier = 'tier_2'."},
		{"width=400", "width=12", "The width of the rows taken from orders went from 400 B to 12 B."},
		{"shop.customers", "staging.customers", "The plan reads staging.customers in place of shop.customers."},
		{"o.customer_id = c.id", "c.id = o.customer_id", "The plan is the same."},
		{"shop.customers", "customers", "The plan is the same."},
	} {
		if got := diff(t, text, strings.Replace(text, c[0], c[1], 1)).Verdict; !strings.Contains(got, c[2]) {
			t.Errorf("%s: want %q in %q", c[1], c[2], got)
		}
	}
}

func TestTheOutcomeWeighsElapsedAndCPUTime(t *testing.T) {
	for _, c := range []struct {
		wall, cpu float64 // after 1,000 ms of each
		outcome   compare.Outcome
		alarming  bool
		start     string
	}{
		{100, 100, compare.Faster, false, "The second run is 10× faster"},
		{10_000, 1000, compare.Slower, true, "The second run is 10× slower"},
		{1300, 1000, compare.Slower, false, "The second run is 1.3× slower"},
		{950, 90, compare.Cheaper, false, "The second run does 11× less work"},
		{950, 4000, compare.Dearer, true, "The second run does 4× more work"},
		{500, 4000, compare.Mixed, true, "The result is mixed"},
		{1100, 900, compare.Unchanged, false, "The plan is the same. The time is about the same"},
	} {
		before, after := read(t, "trino/six-way-join.analyze"), read(t, "trino/six-way-join.analyze")
		before.Totals.Execution, before.Totals.CPU = plan.Exactly(1000), plan.Exactly(1000)
		after.Totals.Execution, after.Totals.CPU = plan.Exactly(c.wall), plan.Exactly(c.cpu)
		d := compared(t, before, after)
		sick := strings.Contains(export(t, d, planscope.HTML), `class="verdict sick"`)
		if d.Outcome != c.outcome || sick != c.alarming || !strings.HasPrefix(d.Verdict, c.start) {
			t.Errorf("%v: %s, alarming %v: %s", c, d.Outcome, sick, d.Verdict)
		}
	}
}

func TestAWarningCountsOnlyIfItsOwnTimeGrew(t *testing.T) {
	for _, c := range []struct {
		table    string
		rows     int
		severity plan.Severity
		slower   bool // the broadcast takes twice as long
		fate     compare.Fate
	}{
		{"shop.customers", 900_000, plan.Warning, false, compare.Remaining},
		{"shop.customers", 1_000_000, plan.Critical, false, compare.Remaining},
		{"shop.customers", 90_000, plan.Warning, false, compare.Remaining},
		{"shop.customers", 1_500_000, plan.Critical, true, compare.Worse},
		{"shop.customers", 1_500_000, plan.Critical, false, compare.Remaining},
		{"shop.customers", 3_600_000_000, plan.Warning, true, compare.Worse},
		{"shop.suppliers", 900_000, plan.Warning, true, compare.Introduced},
		{"staging.customers", 900_000, plan.Warning, true, compare.Introduced},
		{"staging.customers", 900_000, plan.Warning, false, compare.Exposed},
	} {
		after := warned(t, c.table, c.rows, c.severity)
		if c.slower {
			after.Operators[4].Time = after.Operators[4].Time.Scale(2)
		}
		d := compared(t, warned(t, "shop.customers", 900_000, plan.Warning), after)
		fate, regressed := d.Warnings[len(d.Warnings)-1].Fate, c.fate == compare.Worse || c.fate == compare.Introduced
		if fate != c.fate || d.Reaches(plan.Warning) != regressed || len(d.Fixed) > 0 {
			t.Errorf("%v: %s: %s", c, fate, d.Verdict)
		}
	}
}

func TestExportsTellTheSidesAndWhatChanged(t *testing.T) {
	text := broadcast("customers", 900)
	d := compared(t, read(t, text), read(t, strings.Replace(text, "tier_1", "tier_2", 1)))
	dot := export(t, d, planscope.DOT)
	before, after, _ := strings.Cut(dot, "cluster_plan2")
	if strings.Count(dot, "digraph") != 1 || !strings.Contains(before, `label="Before.`) || !strings.Contains(after, `label="After.`) {
		t.Error(dot)
	}
	for _, name := range regexp.MustCompile(`(?m)^ *(n\d+ \[|subgraph \w+ )`).FindAllString(before, -1) {
		if strings.Contains(after, name) {
			t.Errorf("both plans have %s, so Graphviz would merge them", name)
		}
	}
	if markdown := export(t, d, planscope.Markdown); !strings.Contains(markdown, "| changed: tier = 'tier_1' → tier = 'tier_2' |") {
		t.Error(markdown)
	}
}

func TestMarkdownHasTheEvidenceAndTheFixes(t *testing.T) {
	d := compared(t, read(t, "lessons/large-broadcast"), read(t, "lessons/before-and-after"))
	markdown := strings.ReplaceAll(export(t, d, planscope.Markdown), `\`, "")
	gone, present := d.Before.Findings[0], d.After.Findings[0]
	for _, want := range []string{gone.Evidence, present.Evidence, present.Fixes[0].Advice, "```sql\n" + present.Fixes[0].SQL} {
		if !strings.Contains(markdown, want) {
			t.Errorf("want %q in %s", want, markdown)
		}
	}
}
