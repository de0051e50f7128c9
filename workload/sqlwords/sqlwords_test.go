package sqlwords

import (
	"fmt"
	"testing"
)

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"select a from t where b = 1", "EXPLAIN (ANALYZE, VERBOSE) SELECT a\nFROM t /* job 7 */ WHERE b = -2.5;", true},
		{"select a from t where b in (1)", "explain analyze select a from t where b in ('it''s', $1, 3)", true},
		{"insert into t values (1, 'a')", "insert into t values (1, 'a'), (2, 'b')", true},
		{"select a - 1 from t", "select a from t", false},
		{"select a from t1", "select a from t2", false},
		{`select "A" from t`, `select "a" from t`, false},
	} {
		a, b := Statements(c.a)[0].Explained().Shape(), Statements(c.b)[0].Explained().Shape()
		if (a == b) != c.same {
			t.Errorf("%q against %q", a, b)
		}
	}
}

func TestWrites(t *testing.T) {
	for sql, want := range map[string]string{
		"INSERT INTO s.t SELECT * FROM u": "[s t]", `UPDATE ONLY "T" SET a = 1`: "[T]", "truncate table t": "[t]",
		"WITH d AS (DELETE FROM u RETURNING *) INSERT INTO t SELECT * FROM d": "[u][t]", "COPY t FROM stdin": "[t]",
		"CREATE TEMP TABLE t AS SELECT 1": "[t]", "SELECT 'insert into t' FROM u FOR UPDATE": "", "COPY t TO stdout": "",
	} {
		got := ""
		for _, table := range Statements(sql)[0].Writes() {
			got += fmt.Sprint(table.Parts())
		}
		if got != want {
			t.Errorf("%s writes %q, want %q", sql, got, want)
		}
	}
}
