package parser_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// One plan of each grammar.
var everyGrammar = []string{
	"lessons/skew", "trino/six-way-join.logical", "lessons/spill", "lessons/ds-moving", "greenplum/gp6-orca-healthy-star-costs-off",
}

// readsAlike checks that a rewritten fixture gives the same operators and figures, and returns its plan.
func readsAlike(t *testing.T, name string, rewrite func(string) string) *plan.Plan {
	t.Helper()
	text := plantest.File(t, name)
	clean := parse(t, text)
	if !strings.Contains(name, "json") {
		text = bare(text, clean)
	}
	text = rewrite(text)
	p := parse(t, text)
	if diff := cmp.Diff(shape(clean)+plantest.Outline(clean), shape(p)+plantest.Outline(p)); diff != "" {
		t.Errorf("%s: %s\n%s", name, wording.Shorten(diff, 200), wording.Shorten(text, 300))
	}
	return p
}

func TestEveryClient(t *testing.T) {
	for _, client := range plantest.Clients {
		t.Run(client.Name, func(t *testing.T) {
			for _, name := range everyGrammar {
				readsAlike(t, name, client.Wrap)
			}
		})
	}
}

func TestJSONInEveryClient(t *testing.T) {
	for _, client := range plantest.Clients {
		t.Run(client.Name, func(t *testing.T) {
			readsAlike(t, "trino/six-way-join.json", client.Wrap)
			readsAlike(t, "greenplum/gp6-orca-healthy-star-json", client.Wrap)
		})
	}
}

func TestLogPrefixes(t *testing.T) {
	printers := slices.DeleteFunc(slices.Clone(plantest.Clients), func(w plantest.Wrapping) bool {
		return !slices.Contains([]string{"none", "border", "Python rows", "Python cell", "CSV cell"}, w.Name)
	})
	for _, log := range plantest.Logs {
		t.Run(log.Name, func(t *testing.T) {
			for _, name := range everyGrammar {
				for _, client := range printers {
					readsAlike(t, name, func(text string) string { return log.Wrap(client.Wrap(text)) })
				}
			}
			readsAlike(t, "trino/six-way-join.json", log.Wrap)
			readsAlike(t, "postgres/parallel-join-json", log.Wrap)
		})
	}
}

func TestLeadInOnTheFirstLineOnly(t *testing.T) {
	for _, name := range append([]string{"trino/six-way-join.json", "postgres/parallel-join-json"}, everyGrammar[:4]...) {
		p := readsAlike(t, name, func(text string) string { return "10:00:01 INFO Plan is: " + strings.TrimLeft(text, " ") })
		if !strings.Contains(notices(p), "10:00:01 INFO Plan is:") {
			t.Error(name, p.Notices)
		}
	}
}

const (
	limit   = "Limit  (cost=0.00..9.00 rows=1 width=4)"
	seqScan = "Seq Scan on t  (cost=0.00..8.00 rows=70 width=4)"
	small   = limit + "\n  ->  " + seqScan + "\n        Filter: (a_b = 'x')\n"
)

func TestSmallPastes(t *testing.T) {
	for _, c := range []struct{ text, notice string }{
		{limit + "\n/* slow */ ->  " + seqScan, "left out: /* slow */"},
		{limit + "\nHERE ->  " + seqScan, "left out: HERE"},
		{limit + "\n  ->  <b>Seq Scan on t</b>  (cost=0.00..8.00 rows=70 width=4)", ""},
		{limit + "\n'  ->  " + seqScan, ""},
		{limit + "\n  \\-\\>  Seq Scan on t  \\(cost=0.00..8.00 rows=70 width=4\\)", ""},
		{limit + "\n  ->  Seq Scan on t  (... rows=70 width=4)", "cut short"},
		{limit + "\n  ->  Seq Scan on t  (cost=… rows=70 width=4)", "cut short"},
		{"Out[3]: [('" + limit + "',),\n ('  ->  " + seqScan + "',),\n ('        Filter: (a = 1)',)]", "Out[3]:"},
		{"INFO - Returned: [('" + limit + "',), ('  ->  " + seqScan + "',)]", "INFO - Returned:"},
		{"b'" + limit + `\n  ->  ` + seqScan + "'", ""},
		{"<tr><td>" + limit + "</td></tr>\n<tr><td>  -&gt;  " + seqScan + "</td></tr>", ""},
		{"[code]" + small + "[/code]", ""},
		{"INSERT INTO t VALUES ('a')\n" + small, ""},
		{"{noformat}" + strings.TrimSpace(small) + "{noformat}", ""},
		{"The plan: {code}\n" + small + "{code}", ""},
		{"- Plan: see below\n\n" + small, "- Plan: see below"},
		{"EXPLAIN SELECT\n  user_id, step, ts\nFROM t;\n" + small, ""},
		{"EXPLAIN SELECT\n  query, nodeid, parentid\nFROM t;\n" + small, ""},
		{"[RealDictRow([('QUERY PLAN', '" + limit + "')]),\n RealDictRow([('QUERY PLAN', '  ->  " + seqScan + "')])]", ""},
		{"[<Record QUERY PLAN='" + limit + "'>, <Record QUERY PLAN='  ->  " + seqScan + "'>]", ""},
		{"array([['" + limit + "'],\n       ['  ->  " + seqScan + "']], dtype=object)", ""},
		{"('Limit  (cost=0.00..9.00 '\n 'rows=1 width=4)\\n'\n '  ->  " + seqScan + "')", ""},
		{fmt.Sprintf("%61s\n0%60s\n1%60s\n2%60s", "QUERY PLAN", limit, "->  "+seqScan, "Filter: (a = 1)"), ""},
		{"0  Limit  (cost=0.00..9.00 rows=1 width=4) (actual time=0.1...\n1    ->  Seq Scan on t  (cost=0.00..8.00 rows=70 width=4) (...", "cut the long lines"},
	} {
		p := parse(t, c.text)
		if shape(p) != "Limit(t)" || p.Operators[1].EstimatedRows.Value != 70 ||
			!strings.Contains(notices(p), c.notice) || c.notice == "" && len(p.Notices) > 0 {
			t.Errorf("%q: %s, %v rows, %v", c.text, shape(p), p.Operators[len(p.Operators)-1].EstimatedRows, p.Notices)
		}
	}
}

func TestRemarkBeforeABranch(t *testing.T) {
	p := readsAlike(t, "lessons/skew", func(text string) string { return strings.Replace(text, "    └─ ", "!!  └─ ", 1) })
	if !strings.Contains(notices(p), "left out: !!") {
		t.Error(p.Notices)
	}
}

func TestShortenedFigureIsUnknown(t *testing.T) {
	op := parse(t, "Seq Scan on t  (cost=0.00..12... rows=34… width=4)").Operators[0]
	if op.EstimatedRows.Known() || op.Cost.Known() {
		t.Error(op.EstimatedRows, op.Cost)
	}
}

func TestEscapedMarkdown(t *testing.T) {
	for _, name := range everyGrammar {
		readsAlike(t, name, func(text string) string { return regexp.MustCompile(`[][()_*>]`).ReplaceAllString(text, `\$0`) })
	}
}

func TestCommaDecimals(t *testing.T) {
	for _, name := range everyGrammar {
		p := readsAlike(t, name, func(text string) string { return regexp.MustCompile(`(\d)\.(\d)`).ReplaceAllString(text, "$1,$2") })
		if clean := parse(t, plantest.File(t, name)); p.Totals != clean.Totals {
			t.Errorf("%s: %+v", name, p.Totals)
		}
	}
}

func TestGarbledDrawing(t *testing.T) {
	garblings := []func(string) string{strings.NewReplacer("│", "?", "├", "?", "└", "?", "─", "?").Replace}
	for _, page := range []*charmap.Charmap{charmap.CodePage437, charmap.CodePage866, charmap.Windows1252, charmap.Macintosh} {
		garblings = append(garblings, func(text string) string { garbled, _ := page.NewDecoder().String(text); return garbled })
	}
	for _, garble := range garblings {
		if p := readsAlike(t, "lessons/skew", garble); !strings.Contains(notices(p), "wrong encoding") {
			t.Error(p.Notices)
		}
	}
}

func TestWrappedJSON(t *testing.T) {
	for _, name := range []string{"trino/six-way-join.json", "postgres/parallel-join-json"} {
		for _, width := range []int{80, 97, 132} {
			p := readsAlike(t, name, func(text string) string {
				text = text[strings.IndexAny(text, "[{"):]
				return plantest.WrapAt(width)(regexp.MustCompile(` *\+?\n *|\(1 row\)`).ReplaceAllString(text, ""))
			})
			if !strings.Contains(notices(p), "line breaks") {
				t.Error(name, width, p.Notices)
			}
		}
	}
}

func TestAutoExplain(t *testing.T) {
	entry := func(ms int) string {
		return fmt.Sprintf("duration: %d.500 ms  plan:\nQuery Text: SELECT \"a\"\n\n  FROM t%d\n%s", ms, ms, strings.TrimSpace(small))
	}
	for name, write := range map[string]func(severity, message string) string{
		"CSV": func(severity, message string) string {
			return `2026-03-01 10:00:01 UTC,"ann",p59,"` + severity + `","` + strings.ReplaceAll(message, `"`, `""`) + `",,"a.c",` + "\n"
		},
		"stderr": func(severity, message string) string {
			return "2026-03-01 10:00:01 UTC [59] ann@shop " + severity + ":  " + strings.ReplaceAll(message, "\n", "\n\t") + "\n"
		},
		"syslog": func(severity, message string) string {
			return "Mar  1 10:00:01 mdw postgres[59]: " + severity + ":  " + strings.ReplaceAll(message, "\n", "#012#011") + "\n"
		},
		"JSON": func(severity, message string) string {
			return fmt.Sprintf(`{"pid":59,"error_severity":%q,"message":%q}`+"\n", severity, message)
		},
	} {
		plans, err := parser.Parse(write("LOG", entry(12))+write("ERROR", "division by zero")+write("LOG", entry(34)), "")
		var got []string
		for _, p := range plans {
			got = append(got, fmt.Sprint(shape(p), p.Totals.Execution.Value, p.SQL, p.Error, len(p.Operators[1].Details)))
		}
		want := []string{"Limit(t)12.5SELECT \"a\"\n\n  FROM t121", "Limit(t)34.5SELECT \"a\"\n\n  FROM t341"}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(name, err, diff)
		}
	}
}

func TestErrorMessageIsKept(t *testing.T) {
	for _, message := range []string{
		"ERROR:  Out of memory  (seg1 slice2 10.0.0.1:6000 pid=7)\nDETAIL:  Vmem limit reached",
		"Query 20260301_100001_00007_abcde failed: Query exceeded per-node memory limit of 1GB",
		"SQL Error [57014]: ERROR: canceling statement due to statement timeout",
		"psycopg2.errors.DiskFull: Disk Full",
		"Query exhausted resources at this scale factor",
	} {
		for _, name := range everyGrammar {
			after := readsAlike(t, name, func(text string) string { return text + message })
			before := readsAlike(t, name, func(text string) string { return "SELECT 1\n" + message + "\n" + text })
			for _, p := range []*plan.Plan{after, before} {
				if p.Error != message || len(p.Notices) != 1 || !strings.HasSuffix(p.Notices[0].Message, message[len(message)-9:]) {
					t.Errorf("%s: %q %v", name, p.Error, p.Notices)
				}
			}
		}
	}
}

func TestErrorMessageBelongsToItsStatement(t *testing.T) {
	plans, err := parser.Parse(small+"ERROR:  first\nSELECT 'ERROR: none';\nERROR:  second\nEXPLAIN SELECT 'ERROR: none';\n"+small, "")
	if err != nil || len(plans) != 2 || plans[0].Error != "ERROR:  first" || plans[1].Error != "ERROR:  second" {
		t.Fatal(plans, err)
	}
}

func TestAnotherStatementsErrorIsNotThePlans(t *testing.T) {
	for _, failed := range []string{"EXPLAIN SELECT x\n  FROM nosuch;", "selec 1;"} {
		failure := failed + "\npsql:q.sql:1: ERROR:  no\nLINE 1: x\n        ^\n"
		for _, text := range []string{failure + "EXPLAIN SELECT 2;\n" + small, "EXPLAIN SELECT 2;\n" + small + "\n" + failure} {
			contents, err := parser.Read(text, "")
			if err != nil {
				t.Fatal(err)
			}
			p := contents.Plans[0]
			if p.Error != "" || p.SQL != "EXPLAIN SELECT 2;" || len(p.Notices) != 1 || len(contents.Omissions) != 1 {
				t.Errorf("%q, %q and %v from\n%s", p.Error, p.SQL, p.Notices, text)
			}
		}
	}
}

func TestWhatIsNotOursIsNamed(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write([]byte(small))
	_ = writer.Close()
	for _, c := range [][2]string{
		{zipped.String(), "gzip"},
		{"PK\x03\x04\x14\x00", "zip"},
		{"\x89PNG\r\n", "picture"},
		{strings.Join(strings.Split(small, ""), "\x00"), "UTF-16 without a byte-order mark"},
		{"-> Limit: 5 row(s)  (cost=9.1 rows=5)\n    -> Table scan on t  (cost=9.1 rows=90)", "MySQL"},
		{"| EXPLAIN |\n| -> Filter: (a = 1)  (cost=9.1 rows=9)\n    -> Index range scan on t using i  (cost=9.1 rows=90)\n |", "MySQL"},
		{"   Query Plan\n0  Trino version: 434\\nQueued: 1.2ms, Analysis: 3...", "data frame"},
		{"| id | select_type | table |\n| 1 | SIMPLE | t |", "MySQL"},
		{"== Physical Plan ==\n*(1) Project [id#0L]\n+- *(1) Range (0, 9, step=1, splits=2)", "Spark"},
	} {
		text, err := parser.Decode([]byte(c[0]))
		if err == nil {
			_, err = parser.Parse(text, "")
		}
		if err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: %v", c[0], err)
		}
	}
}

func TestViewRowsWithTrailingSpaces(t *testing.T) {
	text := plantest.File(t, "redshift/sys-query-explain.synthetic")
	clean, padded := parse(t, text), parse(t, strings.ReplaceAll(text, "\n", "  \n"))
	if diff := cmp.Diff(clean.Operators[0].Details, padded.Operators[0].Details); diff != "" {
		t.Error(diff)
	}
}
