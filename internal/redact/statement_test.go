package redact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
)

const scanOfT = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n"

// Each statement fits scanOfT, and has NAME, TEXT or NUMBER in every place where a user's own can stand.
var statementTemplates = []string{
	`SET search_path = NAME; SET NAME.NAME = 'TEXT'; /* {"node_id": "TEXT"} */
EXPLAIN (NAME, FORMAT NAME) WITH NAME (NAME) AS (SELECT $NAME$TEXT$NAME$, E'\' TEXT', N'TEXT', U&'TEXT', x'NUMBER') -- TEXT
SELECT "TEXT", NAME.NAME(NUMBER.5e1), a::NAME.NAME(NUMBER), CAST(a AS row(NAME int)), NAME 'TEXT', :NAME, %(NAME)s, $NUMBER,
  a LIKE '%TEXT' ESCAPE 'TEXT', a COLLATE NAME, a OPERATOR(NAME.+) NUMBER, f(NAME => 1), {{ TEXT }}, extract(NAME FROM a),
  sum(a) OVER (NAME ORDER BY NUMBER ROWS NUMBER PRECEDING), (a).NAME AS NAME, NAME NAME NAME 'TEXT'
FROM t NAME TABLESAMPLE NAME (NUMBER) ORDER BY NUMBER LIMIT NUMBER FOR UPDATE OF NAME;
\set NAME TEXT`,
	`CREATE TABLE NAME.NAME WITH (NAME = NAME, location = 'TEXT') TABLESPACE NAME AS SELECT * FROM t DISTRIBUTED BY (NAME)`,
	`DECLARE NAME NAME CURSOR FOR SELECT * FROM t`,
	`INSERT INTO NAME (NAME) SELECT * FROM t ON CONFLICT ON CONSTRAINT NAME DO UPDATE SET NAME = NUMBER RETURNING NAME`,
}

func TestNoCanaryInTheSQLReachesAnyFormat(t *testing.T) {
	for _, template := range statementTemplates {
		report := analyzed.Report(t, planscope.WithSQL(scanOfT, fill(template, canaryName, "zqzq", canaryNumber)))
		texts, err := outputs(report, planscope.Formats)
		if err != nil || !strings.Contains(texts[0], "FROM table1") {
			t.Errorf("the statement is not kept: %v %v\n%s", err, report.Plans[0].Notices, texts[0])
		}
		for _, text := range texts {
			if strings.Contains(text, "zq") || strings.Contains(text, "735173") {
				t.Errorf("a canary survives in:\n%s", text)
			}
		}
	}
}

// A lost quote or bracket turns literals into words, and words into keywords.
func TestNoCanarySurvivesDamageToTheSQL(t *testing.T) {
	plantest.Check(t, func(r *rapid.T) {
		template := rapid.SampledFrom(statementTemplates).Draw(r, "template")
		sql := fill(template, canaryName, rapid.SampledFrom(canaryTexts).Draw(r, "text"), canaryNumber)
		at := rapid.IntRange(0, len(sql)-1).Draw(r, "at")
		sql = sql[:at] + rapid.SampledFrom([]string{"", "'", `"`, "(", ")", "*/", "\n", ";"}).Draw(r, "mark") + sql[at+1:]
		text := planscope.Redact(analyzed.Report(t, planscope.WithSQL(scanOfT, sql)))[0]
		if leak := canary.FindString(text); leak != "" {
			r.Fatalf("%q survives in:\n%s\nof:\n%s", leak, text, sql)
		}
	})
}

func TestTheStatementKeepsItsShape(t *testing.T) {
	const sql = "select date, count(*) -- why\n  from t /* and\nhow */ where a b c\n  group by 1"
	want := "select name1, count(*)\n  from table1\nwhere {...}\n  group by 1;"
	redacted := planscope.Redact(analyzed.Report(t, planscope.WithSQL(scanOfT, sql)))[0]
	if got := analyzed.Plan(t, redacted).SQL; got != want {
		t.Errorf("%q", got)
	}
}

func TestRedactedWorkIsAtTheSameLines(t *testing.T) {
	// The lines count from the statement's first, since comments above it are left out.
	marks := func(p *plan.Plan) (lines [][]plan.Lines) {
		first := plan.NewLineStarts(p.SQL).Of(p.Statement)[0]
		for _, op := range p.Operators {
			own := slices.Clone(op.SQLLines)
			for i := range own {
				own[i] = plan.Lines{own[i][0] - first, own[i][1] - first}
			}
			lines = append(lines, own)
		}
		return lines
	}
	for _, name := range []string{"dbt-model", "hub-health", "came-back", "net-bookings", "nightly-position", "behind-a-view"} {
		report := analyzed.Report(t, plantest.File(t, "sql/"+name))
		was, is := report.Plans[0], analyzed.Plan(t, planscope.Redact(report)[0])
		if diff := cmp.Diff(marks(was), marks(is)) + cmp.Diff(plantest.Evidence(was), plantest.Evidence(is)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestSQLThatDoesNotFitIsLeftOut(t *testing.T) {
	text := planscope.Redact(analyzed.Report(t, planscope.WithSQL(scanOfT, "select 1 from u where a = 1 and b = 2")))[0]
	if p := analyzed.Plan(t, text); p.SQL != "" || len(p.Notices) != 1 {
		t.Error(text)
	}
}

func TestANewTableKeepsHowItIsStored(t *testing.T) {
	text := planscope.Redact(analyzed.Report(t, plantest.File(t, "sql/regulator-copy")))[0]
	if !strings.Contains(text, "orientation = column, compresstype = zlib, compresslevel = 9") {
		t.Error(text)
	}
}
