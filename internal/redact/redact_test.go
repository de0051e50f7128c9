package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
)

func TestShapeFiguresAndFindingsStay(t *testing.T) {
	for _, name := range plantest.Names(t) {
		report := analyzed.Report(t, plantest.File(t, name))
		was, is := report.Plans[0], analyzed.Plan(t, planscope.Redact(report)[0])
		diff := cmp.Diff(plantest.Evidence(was), plantest.Evidence(is))
		if diff != "" || len(is.Notices) != len(was.Notices) {
			t.Errorf("%s: %v\n%s", name, is.Notices, diff)
		}
	}
}

func TestNothingSecretSurvives(t *testing.T) {
	const cost = "  (cost=0.00..1.00 rows=1 width=4)\n"
	for _, text := range []string{
		"SELECT secret FROM t -- secret\nWHERE a = 'secret' /* secret */ AND b = 31337;\nSeq Scan on t" + cost,
		"my secret title\nSeq Scan on secret.t secret" + cost + "  Filter: (secret(a) = 31337.5 AND \"secret b\" = 'it''s secret'::secret)\n  Secret Key: secret 31337\nsecret\n",
		"Secret Shuffle on secret" + cost + "  ->  Index Scan using secret on t" + cost + "        Filter: (a = 'one\n31337 secret'::text)\nSettings: search_path=secret, enable_secret=on",
		"Gather Motion 1:1  (slice1; segments: 1)" + cost + "  ->  Seq Scan on t_1_prt_secret" + cost + "  (slice1)    Executor memory: 5K bytes (seg0:secret-31337). secret",
		"XN Subquery Scan secret" + cost + "  ->  S3 Seq Scan lake.t location:\"s3://secret/31337\" format:TEXT" + cost + "----- Tables missing statistics: secret -----\n----- secret -----",
		"Output[columnNames = [secret]]\n│   Layout: [secret:row(secret bigint)]\n│   a := 'one\n│   CPU: 31337 secret'\n└─ TableScan[table = secret:Query[SELECT secret, 31337]]\n       Layout: []\n       d:date:PARTITION_KEY\n           :: [[secret, 31337]]",
		"Fragment 1 [secret:31337]\n    Output partitioning: secret [secret]\n    Values[]\n        Layout: []\n        (31337, 'secret')",
		`[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "secret", "Secret": "31337"}, "Query Text": "secret"}]`,
		"1 We select rows from the table SECRET(31337) where secret.\n",
	} {
		if got := planscope.Redact(analyzed.Report(t, text))[0]; strings.Contains(strings.ToLower(got), "secret") || strings.Contains(got, "31337") {
			t.Errorf("a secret survives in:\n%s", got)
		}
	}
}

func TestNamesThatAreAlsoVocabularyAreReplaced(t *testing.T) {
	got := planscope.Redact(analyzed.Report(t, "Seq Scan on date rows  (cost=0.00..1.00 rows=1 width=4)\n  Filter: ((time > count) AND (count(type) > 5))"))[0]
	if want := "Seq Scan on table1 name1  (cost=0.00..1.00 rows=1 width=4)\n  Filter: ((name2 > name3) AND (count(name4) > 1))\n"; got != want {
		t.Error(got)
	}
}

func TestOneMappingServesBothPlans(t *testing.T) {
	scans := func(a, b string) *planscope.Report {
		return analyzed.Report(t, "XN Append\n  ->  XN Seq Scan on "+a+"\n  ->  XN Seq Scan on "+b)
	}
	texts := planscope.Redact(scans("shops", "visits"), scans("visits", "shops"))
	if before, after := analyzed.Plan(t, texts[0]).Operators, analyzed.Plan(t, texts[1]).Operators; before[1].Table != after[2].Table || before[1].Table == before[2].Table {
		t.Error(texts)
	}
}

func TestAGuessIsStillDeclared(t *testing.T) {
	flat := plantest.Flat(plantest.File(t, "lessons/ds-moving"))
	if p := analyzed.Plan(t, planscope.Redact(analyzed.Report(t, flat))[0]); len(p.Notices) == 0 || !strings.Contains(p.Notices[0].Message, "rebuilt") {
		t.Error(p.Notices)
	}
}

func TestWhatADiagnosisReadsStays(t *testing.T) {
	const scan = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n  "
	for _, c := range [][2]string{
		{"Rows Removed by Index Recheck: 4821", "Rows Removed by Index Recheck: 4821"},
		{"Wrote 1396K bytes to inner workfile. For Acme.", "Wrote 1396K bytes to inner workfile."},
		{"Buffers: shared hit=3 read=2, temp written=9 <-- 123", "Buffers: shared hit=3 read=2, temp written=9"},
		{"Filter: ((a ~~ '%x'::text) OR (a ~~ 'x%'::text))", "Filter: ((name1 ~~ '%v1'::text) OR (name1 ~~ 'v2%'::text))"},
		{"Filter: ((a = 'x') AND (b = 'y') AND (c = 'x'))", "Filter: ((name1 = 'v1') AND (name2 = 'v2') AND (name3 = 'v1'))"},
		{"Filter: (regexp_like(a, 'x') AND mine(a) AND my.lower(a))", "Filter: (regexp_like(name1, 'v1') AND name2(name1) AND name3.name4(name1))"},
		{"Filter: ((a)::character varying(9) = (b)::mood)", "Filter: ((name1)::character varying = (name2)::name3)"},
	} {
		_, got, _ := strings.Cut(planscope.Redact(analyzed.Report(t, scan+c[0]))[0], "\n")
		if strings.TrimSpace(got) != c[1] {
			t.Errorf("%s became %s", c[0], got)
		}
	}
}

func TestAFailureAndALossStay(t *testing.T) {
	report := analyzed.Report(t, plantest.File(t, "lessons/spill")+"\nERROR:  Out of memory on host secret\n")
	report.Plans[0].NotifyLoss(1, "A notice of a later release: secret")
	for range 2 { // redacting again loses nothing either
		redacted, err := planscope.Redacted(report)
		if err != nil {
			t.Fatal(err)
		}
		report = redacted[0]
		if p := report.Plans[0]; !p.Incomplete || !strings.Contains(p.Error, "memory") || strings.Contains(fmt.Sprint(p.Error, p.Notices), "secret") {
			t.Error(p.Incomplete, p.Error, p.Notices)
		}
	}
}

// Links hold these lines, so every release must read them.
func TestAStoredRedactionStillReads(t *testing.T) {
	p := analyzed.Plan(t, plantest.File(t, "stored/redacted-v1"))
	if !p.Incomplete || p.Flavour != plan.Athena || p.Release != 434 || len(p.Notices) != 2 {
		t.Error(p.Incomplete, p.Flavour, p.Release, p.Notices)
	}
}

func TestAComparisonStays(t *testing.T) {
	for _, pair := range [][2]string{
		{"lessons/large-broadcast", "lessons/before-and-after"}, {"lessons/no-pruning", "lessons/partition-pruning"},
		{"trino/sick-redistribute.before", "trino/sick-redistribute.after"},
	} {
		judge := func(reports ...*planscope.Report) []string {
			d, err := planscope.Compare(reports[0].Plans[0], reports[1].Plans[0])
			if err != nil {
				t.Fatal(err)
			}
			return plantest.Judgement(d.Comparison)
		}
		before, after := analyzed.Report(t, plantest.File(t, pair[0])), analyzed.Report(t, plantest.File(t, pair[1]))
		redacted, err := planscope.Redacted(before, after)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(judge(before, after), judge(redacted...)); diff != "" {
			t.Errorf("%s:\n%s", pair[0], diff)
		}
	}
}

func TestWhatAPagerCutKeepsItsShape(t *testing.T) {
	const scan = "Fragment 1 [SOURCE]\n    ScanFilter[table = hive:s:t, filterPredicate = %s\n        Layout: []\n"
	for _, text := range []string{
		fmt.Sprintf(scan, `(lower(CAST("secret`),
		fmt.Sprintf(scan, `(lower(upper("secret"`),
		fmt.Sprintf(scan, `("a" IN (1, 'secret`),
		fmt.Sprintf(scan, `a]`) + "        Estimates: {rows: 9 (9B), cpu: 0, memory: 0B, network: 0B}/{r\n",
		"Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n  Filter: (a = 'secret\n",
	} {
		report := analyzed.Report(t, text)
		redacted := planscope.Redact(report)[0]
		diff := cmp.Diff(plantest.Evidence(report.Plans[0]), plantest.Evidence(analyzed.Plan(t, redacted)))
		if diff != "" || strings.Contains(redacted, "secret") {
			t.Errorf("%s\n%s", redacted, diff)
		}
	}
}
