package redact_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
)

// Each plan has NAME, TEXT or NUMBER in every place where a user's own can stand.
var templates = []string{
	`shop=# EXPLAIN ANALYZE SELECT NAME, NUMBER FROM NAME /* TEXT */ WHERE a = $$TEXT$$ AND b = E'\' TEXT'; -- TEXT
Gather Motion 3:1  (slice1; segments: 3)  (cost=0.00..9.00 rows=3 width=8) (actual time=1.0..9.0 rows=3 loops=1)
  Merge Key: (NAME_f(t.NAME)) DESC NULLS LAST, "TEXT"
  InitPlan 1 (returns $0)  (slice2)
    ->  Function Scan on NAME_g NAME_a  (cost=0.00..1.00 rows=1 width=4) (actual time=0.1..0.2 rows=1 loops=1)
          Function Call: NAME_s.NAME_g(NUMBER, 'TEXT'::NAME_s.NAME_y)
  ->  Hash Join  (cost=0.00..8.00 rows=1 width=8) (actual time=1.0..8.0 rows=1 loops=1)
        Output: t.NAME, CASE WHEN (t.NAME > NUMBER) THEN 'TEXT'::text ELSE NULL::text END, (t.NAME)[NUMBER]
        Hash Cond: (t.NAME = ("TEXT".NAME)::numeric(12,2))
        Rows Removed by Join Filter: 7
        Extra Text: (seg0)   Hash chain length 1.0 avg, 1 max, using 1 of 8 buckets.
        ->  Index Scan using NAME_ix on NAME_s.NAME_t_1_prt_NAME t  (cost=0.00..4.00 rows=1 width=4) (actual time=0.1..4.0 rows=1 loops=1)
              Index Cond: (NAME = ANY ('{TEXT,NUMBER}'::text[]))
              Filter: ((NAME ~~ '%TEXT'::text) AND (NAME <> -NUMBER) AND (NAME COLLATE "TEXT" > $0))
              Rows out:  1 rows (seg0:NAME-NUMBER) with 4 ms to end.
        ->  Hash  (cost=0.00..2.00 rows=1 width=4) (actual time=2.0..2.0 rows=1 loops=1)
              Buckets: 1024  Batches: 1  Memory Usage: 9kB
              ->  Foreign Scan on "TEXT"  (cost=0.00..2.00 rows=1 width=4) (actual time=0.1..2.0 rows=1 loops=1)
                    Remote SQL: SELECT NAME FROM NAME WHERE a = NUMBER
  (slice1)    Executor memory: 5K bytes (seg0:NAME-NUMBER).
Settings: search_path=NAME, enable_NAME=on, application_name='TEXT'
Trigger NAME: time=1.5 calls=2
Query Identifier: NUMBER
Execution time: 9.5 ms
ERROR:  invalid input syntax: "TEXT"
DETAIL:  Key (NAME)=(NUMBER) exists.
`,
	`XN Hash Join DS_DIST_BOTH  (cost=0.00..9.00 rows=1 width=8)
  Outer Dist Key: "outer".NAME
  Hash Cond: ("outer".NAME = "inner"."TEXT")
  Remarks: TEXT NUMBER
  ->  XN Subquery Scan NAME_q  (cost=0.00..4.00 rows=1 width=4)
        ->  XN Seq Scan on volt_tt_NAME  (cost=0.00..4.00 rows=1 width=4)
  ->  XN Hash  (cost=0.00..2.00 rows=1 width=4)
        ->  XN S3 Query Scan NAME_t  (cost=0.00..2.00 rows=1 width=4)
              ->  S3 Seq Scan NAME_s.NAME_t NAME_a location:"s3://NAME/NUMBER" format:TEXT  (cost=0.00..1.00 rows=1 width=4)
                    Filter: (NAME = NUMBER)
----- Tables missing statistics: NAME_t -----
----- TEXT NUMBER -----
`,
	`Trino version: 434-NAME-NUMBER
Fragment 0 [SINGLE]
    Output layout: [NAME]
    Output partitioning: SINGLE []
    Output[columnNames = [TEXT]]
    │   Layout: [NAME:row(NAME varchar(25), b array(NAME_y))]
    │   TEXT := NAME
    └─ TableWriter[target = NAME_c:NAME_s:NAME_w:NUMBER]
       │   Layout: [NAME_NUMBER:bigint]
       └─ TopN[count = NUMBER, orderBy = [NAME DESC NULLS LAST]]
          │   Layout: [NAME:bigint]
          └─ RemoteSource[sourceFragmentIds = [1]]
                 Layout: [NAME:bigint]

Fragment 1 [NAME_c:Handle{TEXT=NUMBER}]
    CPU: 7.00ms, Scheduled: 9.00ms, Input: 15 rows (1kB); per task: avg.: 5.00 std.dev.: 1.00, Output: 15 rows (1kB)
    Output layout: [NAME]
    Output partitioning: NAME_c:NUMBER [NAME]
    Window[partitionBy = [NAME], orderBy = [NAME ASC NULLS LAST]]
    │   Layout: [NAME:bigint]
    │   NAME_r := NAME_f("NAME") ROWS NUMBER PRECEDING CURRENT_ROW
    └─ InnerJoin[criteria = ("NAME" = "NAME_k"), filter = ("NAME" > BIGINT 'NUMBER'), NAME_o = TEXT]
       │   Layout: [NAME:bigint]
       │   dynamicFilterAssignments = {NAME_k -> #df_1}
       ├─ ScanFilterProject[table = NAME_c:NAME_s:NAME_t, filterPredicate = ("NAME" IN (NUMBER, VARCHAR 'TEXT')), dynamicFilters = {"NAME" = #df_1}]
       │      Layout: [NAME:bigint]
       │      Estimates: {rows: 15 (1kB), cpu: 2k, memory: 0B, network: 0B}
       │      CPU: 3.00ms (42.86%), Scheduled: 4.00ms (44.44%), Output: 15 rows (1kB)
       │      Input avg.: 15.00 rows, Input std.dev.: 0.00%
       │      expr := CAST(concat("NAME", VARCHAR 'TEXT') AS row(NAME bigint))
       │      NAME := NAME:struct<NAME:int>:REGULAR
       │      NAME_p:date:PARTITION_KEY
       │          :: [[TEXT], [NUMBER, <max>)]
       │      Input: 15 rows (1kB), Filtered: 0.00%
       │      connector metrics:
       │        'TEXT' = LongCount{total=NUMBER}
       │      Dynamic filters:
       │          - df_1, [ SortedRangeSet[type=varchar, ranges=2, {[TEXT], [NUMBER]}] ], collection time=9.50ms
       └─ Union[]
          │   Layout: [NAME_k:bigint]
          ├─ TableScan[table = NAME_c:Query[SELECT NAME FROM NAME WHERE a = NUMBER] constraint on [NAME]]
          │      Layout: [NAME_k:bigint]
          └─ Values[]
                 Layout: [NAME_k:bigint]
                 (NUMBER, VARCHAR 'TEXT')
Query 20240101_NUMBER failed: TEXT
`,
	`[{"Query Text": "TEXT NUMBER", "Plan": {"Node Type": "Seq Scan", "Relation Name": "TEXT", "Schema": "NAME", "Alias": "NAME_a",
 "Filter": "(NAME = NUMBER)", "NAME": NUMBER, "Output": ["NAME"]}, "Settings": {"NAME": "TEXT"}}]
`,
	`{"0": {"name": "TableScan", "descriptor": {"table": "NAME_c:NAME_s:NAME_t", "NAME_o": "TEXT"},
 "outputs": [{"symbol": "NAME", "type": "NAME_y"}], "details": ["NAME := NAME:bigint:REGULAR", "TEXT NUMBER"], "children": []}}
`,
	"1 We apply a lock on the table NAME.\n2 We select rows from the table NAME_s.NAME(NUMBER) where TEXT.\n",
}

var places = regexp.MustCompile(`NAME|NUMBER|(format:)?TEXT`)

func fill(template, name, text, number string) string {
	return places.ReplaceAllStringFunc(template, func(place string) string {
		return map[string]string{"NAME": name, "TEXT": text, "NUMBER": number, "format:TEXT": place}[place]
	})
}

// Any piece of a canary is a leak: damage may cut one in two.
var canary = regexp.MustCompile(`(?i)zq|qz|7351|3517|5173|1735`)

const (
	canaryName   = "zqzqzq"
	canaryNumber = "735173517351"
)

// Texts that try to pass for a part of the plan.
var canaryTexts = []string{
	"zqzq", "7351-73-5173", "zq rows=735173 width=735173", "zq (cost=735173 zq", "zq, Output: 735173 zq", "zq'' 735173",
	"zq) AND (735173", "zq], [735173", "zq\n735173 zq", "zq := 735173", "zq: 735173 ms", "zq SubPlan 735173", "zq $735173",
}

func damage(t *rapid.T, text string) string {
	lines := strings.Split(text, "\n")
	at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
	column := rapid.IntRange(0, len(lines[at])).Draw(t, "column")
	remark := rapid.SampledFrom([]string{"  <-- ", " -- ", " zq ", ", zq ", " (zq "}).Draw(t, "mark") +
		rapid.SampledFrom(canaryTexts).Draw(t, "remark")
	switch rapid.SampledFrom([]string{"remark", "insertion", "new line", "clip", "lose", "join", "top", "all"}).Draw(t, "damage") {
	case "remark":
		lines[at] += remark
	case "insertion":
		lines[at] = lines[at][:column] + remark + " zq " + lines[at][column:]
	case "new line":
		lines = slices.Insert(lines, at, strings.Repeat(" ", column%20)+remark)
	case "clip":
		lines[at] = lines[at][:column]
	case "lose":
		lines = slices.Delete(lines, at, at+1)
	case "join":
		return strings.Join(lines[:at], "\n") + " " + strings.Join(lines[at:], "\n")
	case "top":
		lines = lines[at:]
	case "all":
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(plantest.Damages))).Draw(t, "of the whole")
		return plantest.Damages[name](text)
	}
	return strings.Join(lines, "\n")
}

// outputs lists everything that can leave with redaction on.
func outputs(report *planscope.Report, formats []planscope.Format) ([]string, error) {
	texts := planscope.Redact(report)
	redacted, err := planscope.Redacted(report)
	if err != nil {
		return texts, err
	}
	diff, err := planscope.Compare(redacted[0].Plans[0], redacted[0].Plans[0])
	if err != nil {
		return texts, err
	}
	for _, format := range formats {
		for _, export := range []func(planscope.Format, planscope.Drawing) (string, error){redacted[0].Export, diff.Export} {
			text, err := export(format, planscope.Drawing{Graphviz: graphviz.Layout})
			if err != nil {
				return texts, err
			}
			texts = append(texts, text)
		}
	}
	return texts, nil
}

func TestNoCanaryReachesAnyFormat(t *testing.T) {
	for _, template := range templates {
		texts, err := outputs(analyzed.Report(t, fill(template, canaryName, "zqzq", canaryNumber)), planscope.Formats)
		if err != nil {
			t.Error(err)
		}
		for _, text := range texts {
			if strings.Contains(text, "zq") || strings.Contains(text, "735173") {
				t.Errorf("a canary survives in:\n%s", text)
			}
		}
	}
}

func TestNoCanarySurvivesWrappingOrDamage(t *testing.T) {
	const pastes = 20 // for each of rapid's checks, as most of them try only one place
	tried, refused := 0, 0
	plantest.Check(t, func(t *rapid.T) {
		for range pastes {
			text := rapid.SampledFrom(canaryTexts).Draw(t, "text")
			paste := fill(rapid.SampledFrom(templates).Draw(t, "plan"), canaryName, text, canaryNumber)
			for range rapid.IntRange(0, 3).Draw(t, "damages") {
				paste = damage(t, paste)
			}
			paste = rapid.SampledFrom(plantest.Clients).Draw(t, "client").Wrap(paste)
			if rapid.Bool().Draw(t, "carried") {
				paste = rapid.SampledFrom(plantest.Carriers).Draw(t, "carrier").Wrap(paste)
			}
			if rapid.Bool().Draw(t, "damaged again") {
				paste = damage(t, paste)
			}
			tried++
			report, err := planscope.Read(paste, "")
			if err != nil {
				refused++
				continue
			}
			// Every other format is made from this text.
			redacted := planscope.Redact(report)[0]
			if canary.MatchString(redacted) {
				t.Fatalf("%q survives in:\n%s\nof:\n%s", canary.FindString(redacted), redacted, paste)
			}
			again, err := planscope.Redacted(report)
			if err != nil {
				t.Fatalf("%v:\n%s\nof:\n%s", err, redacted, paste)
			}
			was, is := report.Plans[0], again[0].Plans[0]
			if was.Incomplete && !is.Incomplete || len(was.Notices) > 0 && len(is.Notices) == 0 {
				t.Fatalf("%v became %v:\n%s\nof:\n%s", was.Notices, is.Notices, redacted, paste)
			}
		}
	})
	if refused > tried/2 {
		t.Errorf("%d of %d pastes were refused, and so tested nothing", refused, tried)
	}
}

// A search cannot find a secret that is also a word of the plan. But the result must not depend on it.
func TestASecretMayLookLikeVocabulary(t *testing.T) {
	for i, template := range templates {
		want := planscope.Redact(analyzed.Report(t, fill(template, "plain", "other", "735173")))[0]
		for _, c := range [][2]string{
			{"type", "IN"}, {"session", "FIXED"}, {"date", "OR"}, {"rows", "SINGLE"}, {"limit", "CASE"},
			{"hash", "ALL"}, {"partitioning", "count"}, {"lower", "true"}, {"varchar_", "NULL"},
		} {
			got := planscope.Redact(analyzed.Report(t, fill(template, c[0], c[1], "42424")))[0]
			// A name that is also a type, or an ordinary name of the template, rightly shares its replacement.
			if serials.ReplaceAllString(got, "") != serials.ReplaceAllString(want, "") {
				t.Errorf("plan %d with %v gives:\n%s\nand not:\n%s", i, c, got, want)
			}
		}
	}
}

var serials = regexp.MustCompile(`\b(name|table|v)\d+(_\d+)?`)
