package rewrite

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
)

const (
	joined = " FROM a JOIN b ON b.k = a.k"
	summed = "SELECT a.s, sum(b.x)" + joined + " GROUP BY a.s"
	ranked = "WITH r AS (SELECT k, rank() OVER (PARTITION BY k ORDER BY t) AS place FROM b) "
	byKey  = "WITH g AS (SELECT k, sum(x) AS v FROM b GROUP BY k) "
	either = " FROM a JOIN b ON a.k = b.k OR a.x = b.x"
	paths  = "WITH RECURSIVE r AS (SELECT k, 0 AS legs FROM a\nUNION ALL\nSELECT b.x, legs + 1 FROM r JOIN b ON b.k = r.k WHERE legs < 3)\n"
	hashed = "WITH p AS (SELECT md5(s) AS made FROM a), q AS (SELECT md5(s) AS made FROM b) "
	asOf   = "WITH p AS (SELECT a.id, row_number() OVER (PARTITION BY a.id ORDER BY b.d DESC) AS place FROM a JOIN b ON b.d <= a.d"
)

// nearMisses has, for each precondition, a statement that only it keeps from being rewritten.
var nearMisses = []struct {
	reason string
	engine plan.Engine
	sql    string
}{
	{"a part is not understood", pg, "SELECT DISTINCT x FROM a WHERE x IS WHATEVER"},
	{"a parameter goes by its place", trino, "SELECT a.s, sum(b.x)" + joined + " WHERE a.x = ? AND b.x = ? GROUP BY a.s"},
	{"a join goes by all the names", pg, "SELECT DISTINCT k FROM a NATURAL JOIN b"},
	{"a clause has rules of its own", pg, "SELECT a.s, sum(b.x) FROM a JOIN b TABLESAMPLE SYSTEM (1) ON b.k = a.k GROUP BY a.s"},
	{"a CTE writes", pg, "WITH gone AS (DELETE FROM c RETURNING k) " + summed},
	{"two CTEs have one name", pg, "WITH z AS (WITH z AS (SELECT 1) SELECT * FROM z) " + summed},
	{"it is part of a recursion", pg, "WITH RECURSIVE r AS (SELECT k FROM a UNION SELECT k + 1 FROM r) SELECT * FROM r"},
	{"an assumption cannot be checked", pg, "SELECT (SELECT count(*) FROM (SELECT DISTINCT x FROM b WHERE b.k = a.k) z) FROM a"},

	{"a join keeps its right side", pg, "SELECT a.s, sum(b.x) FROM a FULL JOIN b ON b.k = a.k AND b.x > 1 GROUP BY a.s"},
	{"joins are nested", pg, "SELECT a.s, sum(b.x) FROM a LEFT JOIN (b JOIN c ON c.k = b.k) ON b.k = a.k GROUP BY a.s"},
	{"a join merges columns", pg, "SELECT *, (SELECT max(x) FROM c WHERE c.k = a.k) FROM a JOIN b USING (k)"},
	{"a star shows a merged column once", pg, "SELECT *, (SELECT max(x) FROM c WHERE c.k = a.k) FROM a JOIN b USING (k)"},
	{"a function may be volatile", pg, "SELECT a.id, random()" + joined + " ORDER BY a.id LIMIT 3"},
	{"a name is of an unknown table", pg, "SELECT whose, sum(e.x) FROM d JOIN e ON e.k = d.k GROUP BY whose"},
	{"a name is of an unknown table", pg, "SELECT lower(s) AS s, count(*) FROM d GROUP BY s"},
	{"it selects what it does not group by", pg, "SELECT a.id, a.s, sum(b.x)" + joined + " GROUP BY a.id"},

	{"an aggregate cannot be worked out in parts", pg, "SELECT stddev(a.x)" + joined},
	{"an aggregate cannot be worked out in parts", redshift, "SELECT avg(b.x)" + joined},
	{"a function may see each row", pg, "SELECT sum(mine(a.x))" + joined},
	{"a function may see each row", pg, "SELECT DISTINCT count(*) OVER ()" + joined},
	{"a table is not the same for every row", pg, "SELECT count(*) FROM a, LATERAL (SELECT x FROM b WHERE b.k = a.k) z WHERE z.x = a.x"},
	{"all of a table's columns are shown", pg, "SELECT DISTINCT b.*" + joined},
	{"no rows would still make one", pg, "SELECT a.s, count(*) FROM a, b GROUP BY a.s"},
	{"it may fail on a row that the join drops", pg, "SELECT sum(1 / b.x)" + joined},
	{"a row without a partner adds something", pg, "SELECT sum(CASE WHEN b.x IS NULL THEN 1 END) FROM a LEFT JOIN b ON b.k = a.k"},
	{"a running total would hide rows that are told apart", pg, "SELECT p.id, q.s, sum(q.x) FROM a p JOIN a q ON q.d <= p.d GROUP BY 1, 2"},
	{"a running total may have no row for a value", pg, "SELECT a.id, sum(b.x) FROM a JOIN b ON b.d <= a.d GROUP BY 1"},

	{"a subquery does more than join", pg, "SELECT s, sum(x) FROM (SELECT a.s, b.x" + joined + " LIMIT 9) z GROUP BY s"},
	{"rows with partners are kept", pg, "SELECT a.id, b.k FROM a LEFT JOIN b ON b.k = a.k"},
	{"a count is not of all the rows", pg, "SELECT (SELECT count(x) FROM a) > 0"},
	{"a guard keeps it from some rows", pg, "SELECT CASE WHEN k = 1 THEN s::json ->> 'a' WHEN k = 2 THEN s::json ->> 'b' END FROM a"},

	{"something else reads the subquery", pg, byKey + "SELECT g.v, (SELECT sum(v) FROM g) FROM a JOIN g ON g.k = a.k"},
	{"a subquery picks its rows by order", pg, "SELECT z.k FROM a JOIN (SELECT k FROM b ORDER BY x LIMIT 3) z ON z.k = a.k"},
	{"its rows are computed across values", pg, "SELECT z.v FROM a JOIN (SELECT k, sum(x) OVER (PARTITION BY s) AS v FROM b) z ON z.k = a.k"},
	{"its rows are computed across values", pg, "SELECT z.v FROM a JOIN (SELECT k, sum(x) AS v FROM b GROUP BY ROLLUP (k)) z ON z.k = a.k"},
	{"the order is not one table's", pg, "SELECT a.id" + joined + " ORDER BY a.id, b.id LIMIT 3"},
	{"the order is not one table's", pg, "SELECT a.id FROM a LEFT JOIN b ON b.k = a.k ORDER BY b.id LIMIT 3"},
	{"rows are combined before the limit", pg, "SELECT a.k, count(*)" + joined + " GROUP BY a.k ORDER BY a.k LIMIT 3"},

	{"the list or the value may change", pg, "SELECT id FROM a WHERE k NOT IN (SELECT k FROM b LIMIT 3)"},
	{"a table may change between readings", pg, "SELECT a.id FROM a JOIN (SELECT * FROM c LIMIT 3) b ON a.k = b.k OR a.x = b.x"},
	{"a star would show other columns", pg, "SELECT *" + either},
	{"an alternative holds without a partner", pg, "SELECT a.id FROM a JOIN c ON c.k = a.k LEFT JOIN b ON a.k = b.k OR a.x = c.x"},
	{"the keys are made in different ways", pg, "SELECT a.id FROM a JOIN b ON md5(a.s) = md5(lower(b.s))"},
	{"a new column would show", pg, hashed + "SELECT * FROM p JOIN q ON p.made = q.made"},

	{"a bucket would show", pg, "SELECT * FROM a JOIN b ON a.d BETWEEN b.d AND b.t"},
	{"a NULL may be in a range", pg, "SELECT a.id FROM a JOIN b ON coalesce(a.d, b.d) >= b.t"},
	{"another condition may rule out the latest row", pg, asOf + " AND b.x > a.x) SELECT id FROM p WHERE place = 1"},
	{"each partner has a partition of its own", pg, "WITH p AS (SELECT rank() OVER (PARTITION BY b.s ORDER BY b.d DESC) AS place FROM a JOIN b ON b.d <= a.d) SELECT 1 FROM p WHERE place = 1"},

	{"a constant is not the start of a period", pg, "SELECT id FROM a WHERE date_trunc('month', t) >= '2024-01-15'"},
	{"the column is no date", pg, "SELECT id FROM a WHERE to_char(x, 'YYYY') = '2024'"},
	{"the type of a list's strings is not known", pg, "SELECT 1 FROM d WHERE day IN ('2024-01-01', '2024-01-02')"},

	{"a subquery has steps after its rows", pg, "SELECT (SELECT sum(x) FROM b WHERE b.k = a.k HAVING count(*) > 1) FROM a"},
	{"a subquery may differ from row to row", pg, "SELECT (SELECT sum(mine(x)) FROM b WHERE b.k = a.k) FROM a"},
	{"a join at the end would come too late", pg, "SELECT a.id FROM a JOIN c ON c.x = (SELECT max(x) FROM b WHERE b.k = a.k)"},
	{"an outer value is read elsewhere", pg, "SELECT (SELECT sum(b.x * a.x) FROM b WHERE b.k = a.k) FROM a"},
	{"an aggregate cannot be carried forward", pg, "SELECT (SELECT avg(q.x) FROM a q WHERE q.d <= p.d) FROM a p"},
	{"a NULL outer value may have matches", pg, "SELECT (SELECT sum(b.x) FROM b WHERE b.d > coalesce(a.d, b.t)) FROM a"},

	{"a block does more than filter and group", pg, "SELECT rank() OVER (ORDER BY x) FROM a WHERE k = 1 UNION ALL SELECT x FROM a"},
	{"a block's rows may differ from another's", pg, "SELECT x FROM a WHERE mine(k) UNION ALL SELECT k FROM a"},
	{"two summaries are not joined key to key", pg, byKey + ", h AS (SELECT k, max(x) AS w FROM b GROUP BY k) SELECT v, w FROM g JOIN h ON h.k = g.v"},

	{"another window needs all the rows", pg, "SELECT v FROM (SELECT rank() OVER (PARTITION BY k ORDER BY t) AS place, sum(x) OVER (ORDER BY t) AS v FROM b) r WHERE place = 1"},
	{"a reader wants more than the first", pg, ranked + "SELECT k FROM r WHERE place <= 2"},
	{"its rows may differ when read again", pg, "SELECT sum(x) OVER (PARTITION BY k) FROM (SELECT * FROM a LIMIT 3) z"},
	{"a window goes by order", pg, "SELECT sum(x) OVER (PARTITION BY k ORDER BY t) FROM a"},
	{"the windows have different partitions", pg, "SELECT sum(x) OVER (PARTITION BY k), sum(x) OVER (PARTITION BY s) FROM a"},
	{"a column differs within a partition", pg, "SELECT DISTINCT s, sum(x) OVER (PARTITION BY k) FROM a"},

	{"the rows may differ from run to run", pg, "SELECT DISTINCT random() FROM a"},
	{"a star shows the table", pg, "SELECT b.* FROM a LEFT JOIN b ON b.k = a.k"},
	{"something needs the table's columns", pg, "SELECT a.id FROM a LEFT JOIN b ON b.k = a.k WHERE b.x IS NULL"},
	{"the order picks rows", pg, "SELECT sum(x) FROM (SELECT x FROM a ORDER BY x LIMIT 3) z"},
	{"a reader may count on the order", pg, "SELECT array_agg(x) FROM (SELECT x FROM a ORDER BY x) z"},

	{"a guard keeps it from some rows", pg, "SELECT to_char(1 / a.x, '9')" + joined},
	{"equal values may be written differently", pg, "SELECT mine(n) FROM (SELECT x::numeric AS n FROM a) z"},
	{"JSON writes the field in its own way", trino, "SELECT json_extract_scalar(CAST(device AS json), '$.price') FROM logs"},
	{"the pattern is more than words", trino, "SELECT id FROM a WHERE regexp_like(s, 'a.c')"},
	{"the parsed column would show", pg, "SELECT *, j ->> 'a', j ->> 'b', j ->> 'c', j ->> 'd' FROM documents"},
	{"the array differs from row to row", pg, "SELECT id FROM a, (SELECT array_agg(x) AS xs FROM b GROUP BY k) g WHERE a.x = ANY (g.xs)"},
	{"the repeats of a recursion count", pg, paths + "SELECT k, count(*) FROM r GROUP BY k"},
	{"a text does not sort as its date", pg, "SELECT id FROM a WHERE to_char(d, 'MM/YYYY') > '03/2024'"},
	{"a window's function goes by the order", pg, "SELECT first_value(x) OVER (ORDER BY id " + toTheEnd + ") FROM a"},
	{"the wildcard is part of more", trino, "SELECT regexp_like(s, '.*|(a)') FROM a"},
	{"Trino's grouping sets take only columns", trino, "SELECT v, max(x) FROM (SELECT a.k + 1 AS v, b.x" + joined + ") j GROUP BY ROLLUP (v)"},
	{"the updated rows are returned", pg, "UPDATE a SET x = 1 RETURNING id"},
	{"a new value may differ each time", pg, "UPDATE a SET x = random()"},
}

const toTheEnd = "ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"

const pg, trino, redshift = plan.Postgres, plan.Trino, plan.Redshift

func testSubject(t *testing.T, engine plan.Engine) *subject {
	t.Helper()
	const columns = " (id integer, k integer, x integer, s varchar, t timestamp, d date);\n"
	ddl := "CREATE TABLE a" + columns + "CREATE TABLE b" + columns + "CREATE TABLE c" + columns
	if engine == trino {
		ddl += "CREATE TABLE logs (device row(os varchar, price double));"
	}
	if engine == pg {
		ddl += "CREATE TABLE visits (at timestamp, day date) PARTITION BY RANGE (day);"
	}
	tables := catalog.New(engine)
	if err := tables.Read("tables.sql", ddl); err != nil {
		t.Fatal(err)
	}
	s := newSubject(&plan.Plan{Engine: engine}, tables)
	s.exhaustive = true
	return s
}

func TestEachPreconditionRulesOutItsNearMiss(t *testing.T) {
	for _, c := range nearMisses {
		s := testSubject(t, c.engine)
		var allowed []string
		for _, p := range s.every(c.sql) {
			allowed = append(allowed, p.SQL)
		}
		s.waived = c.reason
		if !slices.ContainsFunc(s.every(c.sql), func(p *Proposal) bool { return !slices.Contains(allowed, p.SQL) }) {
			t.Errorf("%q rules out nothing for %s", c.reason, c.sql)
		}
	}
}

func TestEveryPreconditionHasANearMiss(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range nearMisses {
		tested[c.reason] = true
	}
	files, _ := filepath.Glob("*.go")
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`\.refuses\("([^"]+)"`).FindAllStringSubmatch(string(source), -1) {
			if found++; !tested[match[1]] {
				t.Errorf("%s: %q has no near miss", file, match[1])
			}
		}
	}
	if found < len(tested) {
		t.Errorf("found %d preconditions for %d reasons", found, len(tested))
	}
}
