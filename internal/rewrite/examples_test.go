package rewrite

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/planscope/planscope/plan"
)

var update = flag.Bool("update", false, "rewrite testdata/examples.sql")

// examples has one statement or more for each kind. What becomes of them is in testdata/examples.sql, to be read.
var examples = []struct {
	kind   string
	engine plan.Engine
	sql    string
}{
	{"bare-range", pg, "SELECT id FROM a\nWHERE to_char(t, 'YYYY-MM') BETWEEN '2024-06' AND '2024-11' -- half a year\n  AND x > 0"},
	{"bare-range", trino, "SELECT id FROM a WHERE year(d) = 2024 AND month(d) = 2"},
	{"implied-range", pg, "SELECT count(*) FROM visits\nWHERE at >= '2024-03-01' AND at < '2024-03-08'"},
	{"long-list", pg, "SELECT id FROM a WHERE s IN ('x', 'y', 'z')"},
	{"aggregate-early", pg, "SELECT a.s, sum(b.x) AS total, count(*)\nFROM a\nJOIN b ON b.k = a.k\nWHERE b.d > '2024-01-01'\nGROUP BY a.s"},
	{"aggregate-early", trino, "SELECT a.s, count(DISTINCT b.id) AS n\nFROM a\nLEFT JOIN b ON b.k = a.id\nGROUP BY 1"},
	{"aggregate-early", redshift, "SELECT p.id, sum(q.x) AS running\nFROM a p\nJOIN a q ON q.k = p.k AND q.d <= p.d\nGROUP BY p.id"},
	{"aggregate-early", pg, "WITH j AS (SELECT a.s, b.x FROM a JOIN b ON b.k = a.k WHERE a.x > 0)\nSELECT s, max(x) FROM j GROUP BY s"},
	{"two-steps", pg, "SELECT s,\n  sum(CASE WHEN k = 1 THEN x END) AS one,\n  count(*) FILTER (WHERE k = 2) AS two\nFROM a\nGROUP BY ROLLUP (s)"},
	{"drop-partners", trino, "SELECT a.id\nFROM a\nLEFT JOIN b ON b.k = a.id AND b.x > 0\nWHERE b.k IS NULL"},
	{"share-expression", pg, "SELECT s::json ->> 'os' AS os, s::json ->> 'ram' AS ram\nFROM a"},
	{"cheaper-form", pg, "SELECT (SELECT count(*) FROM a WHERE x > 0) > 0 AS passed"},
	{"filter-early", pg, "WITH g AS (\n  SELECT k, sum(x) AS v\n  FROM b\n  GROUP BY k\n)\nSELECT v FROM a JOIN g ON g.k = a.k WHERE a.s = 'x'"},
	{"limit-early", pg, "SELECT a.id, b.s\nFROM a\nLEFT JOIN b ON b.id = a.k\nORDER BY a.t DESC\nLIMIT 20 OFFSET 5000"},
	{"subquery-as-join", pg, "SELECT a.id,\n  (SELECT count(*) FROM b WHERE b.k = a.k) AS n,\n  (SELECT max(t) FROM b WHERE b.k = a.k AND x > 0) AS last\nFROM a"},
	{"subquery-as-join", trino, "SELECT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.t > a.t) AS later\nFROM a"},
	{"not-exists", redshift, "SELECT id FROM a\nWHERE k NOT IN (SELECT k FROM b)"},
	{"split-or", trino, "SELECT a.s, count(*)\nFROM a JOIN b ON a.k = b.k OR a.x = b.x\nGROUP BY 1"},
	{"range-key", trino, "SELECT a.id, b.s\nFROM a\nJOIN b ON a.d BETWEEN b.d AND b.t"},
	{"null-safe-key", pg, "SELECT a.id\nFROM a\nJOIN b ON a.k IS NOT DISTINCT FROM b.k"},
	{"join-on-parts", pg, hashed + "\nSELECT count(*) FROM p JOIN q ON p.made = q.made"},
	{"latest-partner", trino, asOf + ")\nSELECT id FROM p WHERE place = 1"},
	{"union-in-one-pass", trino, "SELECT 'new' AS kind, count(*) FROM a WHERE x = 0\nUNION ALL\nSELECT 'old', count(*) FROM a WHERE x > 5"},
	{"summaries-in-one-pass", pg, byKey + ",\nh AS (SELECT k, max(t) AS last FROM b WHERE x > 0 GROUP BY k)\nSELECT g.k, v, last\nFROM g LEFT JOIN h ON h.k = g.k"},
	{"window-as-group", trino, "SELECT DISTINCT k, sum(x) OVER (PARTITION BY k) AS total\nFROM a"},
	{"latest-rows", pg, "SELECT DISTINCT ON (k) k, s\nFROM a\nORDER BY k, t DESC"},
	{"drop-deduplication", pg, "SELECT id FROM a\nUNION\nSELECT id FROM b"},
	{"drop-join", trino, "WITH wide AS (\n  SELECT a.x, b.s\n  FROM a\n  LEFT JOIN b ON b.id = a.k\n)\nSELECT sum(x) FROM wide"},
	{"drop-columns", pg, "WITH kept AS (SELECT * FROM a)\nSELECT p.x FROM kept p JOIN kept q ON q.id = p.k"},
	{"drop-order", pg, "SELECT k, sum(x) FROM (SELECT k, x FROM a ORDER BY t) z GROUP BY k"},
	{"cheaper-form", trino, "SELECT k, slice(array_agg(x ORDER BY x DESC), 1, 3) AS best FROM a GROUP BY k"},
	{"cheaper-form", trino, "SELECT json_extract_scalar(CAST(device AS json), '$.os') AS os FROM logs"},
	{"compute-once", trino, "SELECT id, regexp_extract(s, '[A-Z]+') AS browser\nFROM a"},
	{"parse-once", pg, "SELECT j ->> 'os' AS os, j ->> 'ram' AS ram, j ->> 'cpu' AS cpu\nFROM documents\nWHERE j ->> 'kind' = 'phone' AND id > 9"},
	{"array-as-table", trino, "SELECT a.id\nFROM a, (SELECT array_agg(k) AS ks FROM b) held\nWHERE NOT contains(held.ks, a.k)"},
	{"drop-repeats", pg, paths + "SELECT k, min(legs) FROM r GROUP BY k"},
	{"bare-range", pg, "SELECT id FROM a WHERE upper(to_char(d, 'FMMonth YYYY')) = 'MARCH 2024'"},
	{"cheaper-form", trino, "SELECT try(date_parse(s, '%d.%m.%Y')) AS day FROM a"},
	{"cheaper-form", trino, "SELECT max(x) OVER (PARTITION BY k ORDER BY t " + toTheEnd + ") AS ahead\nFROM a"},
	{"cheaper-form", trino, "SELECT id FROM a WHERE regexp_like(s, '(.*)(lost|late)[0-9]')"},
	{"two-steps", pg, "WITH keyed AS (SELECT md5(s || k) AS made, x FROM a)\nSELECT made, sum(x) FROM keyed GROUP BY 1"},
	{"call-once", pg, "SELECT id FROM a WHERE d >= period_start()"},
	{"skip-unchanged", redshift, "UPDATE a SET x = b.x\nFROM b\nWHERE b.id = a.id"},
	{"lighter-compression", plan.Greenplum, "CREATE TABLE copy WITH (appendonly = true, compresstype = zlib, compresslevel = 9) AS\nSELECT * FROM a"},
}

func TestExamples(t *testing.T) {
	var out strings.Builder
	shown := map[string]bool{}
	for _, c := range examples {
		var last *Proposal
		for _, p := range testSubject(t, c.engine).every(c.sql) {
			if p.Steps[0].Kind == c.kind {
				last = p
			}
		}
		if last == nil {
			t.Errorf("no %s for %s", c.kind, c.sql)
			continue
		}
		shown[c.kind] = true
		out.WriteString("-- " + c.kind + ", on " + string(c.engine) + "\n" + c.sql + ";\n-- " + last.Advice() + "\n" + last.SQL + ";\n")
		for _, assumption := range last.Assumes {
			out.WriteString("-- Assumes: " + assumption.Text + "\n")
		}
		out.WriteString("\n")
	}
	if len(shown) != len(kinds) {
		t.Errorf("%d of the %d kinds have an example", len(shown), len(kinds))
	}
	const file = "testdata/examples.sql"
	if *update {
		if err := os.WriteFile(file, []byte(out.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || string(want) != out.String() {
		t.Errorf("%s is out of date (%v). Run the test with -update, and read what has changed.", file, err)
	}
}
