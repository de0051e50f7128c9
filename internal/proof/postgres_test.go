package proof_test

// The scripts are run on a real PostgreSQL, and their output is read back as the page reads it.

import (
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/pgtest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
)

const tables = `
CREATE TABLE orders (id int, customer int, total numeric(8, 2), weight float8, note json);
INSERT INTO orders VALUES (1, 1, 5, 0.1, '{"a": 1}'), (2, 1, 5, 0.2, '[]'), (3, 2, 7, 0.3, NULL), (4, NULL, NULL, 0.7, '1'),
  (4, NULL, NULL, 0.7, '1');
CREATE TABLE prices (id int, total int, note json);
INSERT INTO prices VALUES (1, 5, '{"a": 1}'), (2, 6, '{}'), (9, 1, NULL);
CREATE TABLE copied (id int);
CREATE SCHEMA other;
CREATE TABLE other.hidden AS SELECT 1 AS id;
`

const everything = `SELECT o::text FROM orders o UNION ALL SELECT c::text FROM copied c
  UNION ALL SELECT relname::text FROM pg_class WHERE relnamespace = 2200 ORDER BY 1`

const (
	update = "UPDATE orders AS o SET total = p.total FROM prices p WHERE p.id = o.id"
	merge  = "MERGE INTO orders o USING prices p ON p.id = o.id WHEN MATCHED AND p.total > 100 THEN DELETE " +
		"WHEN MATCHED %s THEN UPDATE SET total = p.total WHEN NOT MATCHED THEN INSERT (id, total) VALUES (p.id, p.total)"
)

var pairs = []struct{ name, original, fixed, want string }{
	{"equal rows", "SELECT id, total FROM orders WHERE id + 0 > 1", "SELECT id, total FROM orders WHERE id > 1",
		"Same result … Both queries return the same 4 rows."},
	{"a lost duplicate", "SELECT id, customer FROM orders", "SELECT DISTINCT id, customer FROM orders",
		"Different result. The original gives 5 rows. The fixed query lacks 1 of them, and has 0 rows that"},
	{"other duplicates", "SELECT least(id, 2) / 2 FROM orders", "SELECT least(id, 4) / 4 FROM orders",
		"Different result. … lacks 2 of them, and has 2 rows"},
	{"NULL is no empty text", "SELECT NULL::text AS x FROM orders", "SELECT ''::text AS x FROM orders", "Different result."},
	{"columns of one name and of none", "SELECT id, id, 1 + id, 'x' FROM orders", "SELECT id, id, id + 1, 'x' FROM orders", "Same result"},
	{"a star with json and repeated names", "SELECT * FROM orders o, prices p WHERE o.id = p.id",
		"SELECT * FROM orders o JOIN prices p ON o.id = p.id", "Same result … the same 2 rows."},
	{"a star with a difference", "SELECT * FROM orders", "SELECT * FROM orders WHERE customer = customer", "Different result."},
	{"json", "SELECT note FROM orders", "SELECT o.note FROM orders o", "Same result"},
	{"a sum in another order", "SELECT sum(weight * 1e9 / 7 ORDER BY id) AS w FROM orders",
		"WITH s AS (SELECT sum(weight) * 1e9 / 7 * (1 + 1e-14) AS w FROM orders) SELECT * FROM s",
		"Same result … In 1 row, sums of floating-point numbers agree only to 9 digits"},
	{"another sum", "SELECT sum(weight) AS w FROM orders", "SELECT sum(weight) + 1e-6 AS w FROM orders", "Different result."},
	{"an exact sum is not rounded", "SELECT sum(total) + 1e12 AS t FROM orders", "SELECT sum(total) + 1e12 + 0.01 AS t FROM orders",
		"Different result."},
	{"a double that is no sum is not rounded", "SELECT weight FROM orders", "SELECT weight + 1e-12 AS weight FROM orders", "Different result."},
	{"an array of sums", "SELECT ARRAY[sum(weight)] AS w FROM orders WHERE id = 1", "SELECT ARRAY[sum(weight)] AS w FROM orders WHERE id < 2",
		"Same result"},
	{"ties", "SELECT id FROM orders WHERE id < 3 ORDER BY total, id LIMIT 1", "SELECT id FROM orders WHERE id < 3 ORDER BY total, -id LIMIT 1",
		"Different result. … its LIMIT may keep any of the rows that tie."},
	{"comments", "SELECT id -- one;\nFROM orders -- two", "/* ; */ SELECT o.id FROM orders o -- it's three", "Same result"},
	{"brackets", "(SELECT id FROM orders) UNION (SELECT id FROM prices) ORDER BY 1", "(SELECT id FROM prices UNION SELECT id FROM orders)",
		"Same result"},
	{"no rows", "SELECT id FROM orders WHERE id < 0", "SELECT id FROM orders WHERE id < -1", "Same result … this shows little."},
	{"a fixed query that fails", "SELECT id FROM orders", "SELECT id FROM orders WHERE lost > 0",
		`this output of a proof script has no plan … column "lost" does not exist`},

	{"an update that skips unchanged rows", update, update + " AND o.total IS DISTINCT FROM p.total",
		"Same result. Both statements would write the same 1 row. The proof did not run the fixed statement"},
	{"an update that skips too many", update, update + " AND o.total > p.total", "Different result."},
	{"an update to other values", update, strings.Replace(update, "= p.total", "= p.total + 1", 1), "Different result."},
	{"an update of json", "UPDATE ONLY orders SET (note, total) = (p.note, 5) FROM prices p WHERE p.id = orders.id",
		"UPDATE ONLY orders SET (note, total) = (p.note, 5) FROM prices p WHERE p.id = orders.id " +
			"AND (orders.note::text, orders.total) IS DISTINCT FROM (p.note::text, 5)", "Same result. … the same 1 row."},
	{"a delete that joins a row twice", "DELETE FROM orders o USING prices p WHERE p.id >= o.id",
		"WITH top AS (SELECT max(id) AS id FROM prices) DELETE FROM orders o USING top WHERE top.id >= o.id", "Same result."},
	{"a delete by a subquery", "DELETE FROM orders o USING prices p WHERE p.id >= o.id",
		"DELETE FROM orders o WHERE o.id <= (SELECT max(id) FROM prices)", "Same result."},
	{"a delete of other rows", "DELETE FROM orders WHERE id > 2", "DELETE FROM orders WHERE id > 3", "Different result."},
	{"an insert", "INSERT INTO copied (id) SELECT id FROM orders",
		"WITH o AS (SELECT id FROM orders) INSERT INTO copied (id) SELECT id FROM o",
		"Same result. Both statements would write the same 5 rows. The proof ran only the SELECT"},
	{"a new table", "CREATE TABLE made AS SELECT id FROM orders", "CREATE TABLE made WITH (fillfactor = 90) AS (SELECT o.id FROM orders o)",
		"Same result. … only the SELECT"},
	{"select into", "SELECT id INTO TEMP made FROM orders", "SELECT o.id INTO TEMP made FROM orders o", "Same result. … only the SELECT"},
	{"a merge that skips unchanged rows", strings.Replace(merge, "%s", "", 1), strings.Replace(merge, "%s", "AND o.total <> p.total", 1),
		"Same result. Both statements would write the same 2 rows."},
	{"a merge that skips too many", strings.Replace(merge, "%s", "", 1), strings.Replace(merge, "%s", "AND o.total > p.total", 1),
		"Different result."},
}

// withRewrite gives a plan a finding whose fix is another statement.
func withRewrite(p *plan.Plan, original, fixed string, assumes ...plan.Assumption) plan.Fix {
	fix := plan.Fix{Kind: plan.RewriteFix, Rewrite: &plan.Rewrite{Original: original, SQL: fixed, Assumes: assumes}}
	p.Findings = append(p.Findings, &plan.Finding{Severity: plan.Info, Fixes: []plan.Fix{fix}})
	return fix
}

// judge gives the verdict of the comparison with an output, or the refusal.
func judge(t *testing.T, before *plan.Plan, output string) string {
	t.Helper()
	read, err := planscope.Read(output, "")
	if err != nil {
		return err.Error()
	}
	diff, err := planscope.Compare(before, analyzed.Plan(t, planscope.WithFixedSQL(output, read, before)))
	if err != nil {
		t.Fatal(err)
	}
	return diff.Verdict
}

// expect wants text to start with the first piece of a pattern, and to have the others.
func expect(t *testing.T, text, pattern string) {
	t.Helper()
	for i, piece := range strings.Split(pattern, " … ") {
		if i == 0 && !strings.HasPrefix(text, piece) || !strings.Contains(text, piece) {
			t.Errorf("want %q in:\n%s", piece, text)
		}
	}
}

func script(t *testing.T, p *plan.Plan, fix plan.Fix) string {
	t.Helper()
	text, err := planscope.ProofScript(p, fix)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

type database struct{ *pgtest.Server }

func (db database) explain(t *testing.T, settings, statement string) *plan.Plan {
	t.Helper()
	output := db.Query(settings + "BEGIN; EXPLAIN ANALYZE " + statement + "\n; ROLLBACK;")
	return analyzed.Plan(t, planscope.WithSQL(output, settings+statement))
}

func (db database) run(t *testing.T, script string, options ...string) string {
	t.Helper()
	output, err := db.Psql(script, options...)
	if err != nil {
		t.Fatal(err, output)
	}
	return output
}

func TestScriptsOnPostgreSQL(t *testing.T) {
	db := database{pgtest.Start(t)}
	db.Query(tables)
	stored := db.Query(everything)

	for _, c := range pairs {
		t.Run(c.name, func(t *testing.T) {
			before := db.explain(t, "", c.original)
			output := db.run(t, script(t, before, withRewrite(before, c.original, c.fixed)))
			expect(t, judge(t, before, output), c.want)
		})
	}

	const original, fixed = "SELECT DISTINCT id FROM prices", "SELECT id FROM prices"
	unique := plan.Assumption{Text: "No two prices have one id.", Check: "SELECT count(*) = count(DISTINCT id) FROM prices; -- so"}
	for _, c := range []struct{ name, check, want string }{
		{"holds", "SELECT true", "Same result … Both assumptions hold."},
		{"fails", "SELECT false", "An assumption fails. This does not hold: “The other”. So the fix is not safe"},
		{"is NULL", "SELECT NULL::boolean", "An assumption fails."},
		{"has no row", "SELECT true WHERE false", "An assumption fails."},
		{"is an error", "SELECT 1 / 0 = 1", "Not proved. The output lacks 1 step of the script. A statement failed with “ERROR:  division by zero”."},
		{"is absent", "", "Same result … The assumption holds. This could not be checked: The other."},
	} {
		t.Run("a check that "+c.name, func(t *testing.T) {
			before := db.explain(t, "", original)
			fix := withRewrite(before, original, fixed, unique, plan.Assumption{Text: "The other.", Check: c.check})
			expect(t, judge(t, before, db.run(t, script(t, before, fix))), c.want)
		})
	}

	for _, options := range []string{"-a", "-e", "-x", "-At", "-P border=2", "-P linestyle=unicode -P border=2", "--csv", "-c \\timing -f -"} {
		t.Run("psql "+options, func(t *testing.T) {
			before := db.explain(t, "", original)
			output := db.run(t, script(t, before, withRewrite(before, original, fixed, unique)), strings.Fields(options)...)
			expect(t, judge(t, before, output), "Same result")
			if notices := analyzed.Plan(t, output).Notices; len(notices) > 0 {
				t.Errorf("%v in:\n%s", notices, output)
			}
		})
	}

	t.Run("settings are repeated, and other statements left to the user", func(t *testing.T) {
		const query = "SELECT id FROM hidden"
		before := db.explain(t, "SET search_path = other;\n", query)
		fix := withRewrite(before, query, query+" WHERE true")
		fix.SQL = "CREATE TABLE public.unasked AS\rSELECT 1;\nSET work_mem = '9MB';"
		text := script(t, before, fix)
		expect(t, text, "-- Planscope's proof … does not run it … \nSET work_mem = '9MB';\n")
		expect(t, judge(t, before, db.run(t, text)), "Same result")
	})

	if now := db.Query(everything); now != stored {
		t.Errorf("a script wrote. Before:\n%s\nAfter:\n%s", stored, now)
	}
}
