package rules_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// insert writes a table's rows in PostgreSQL, in a time that includes that of reading them.
func insert(rows, ms, scanMs string) string {
	return strings.TrimPrefix(ran("Insert on copy", "0", ms), "->  ") + ran("Seq Scan on t", rows, scanMs) + "Planning Time: 1.0 ms\nExecution Time: " + ms + " ms"
}

func TestASlowWriteIsMarkedAndExplained(t *testing.T) {
	update, copied := plantest.File(t, "sql/nightly-position"), plantest.File(t, "sql/regulator-copy")
	const position = "CREATE TABLE mart.bill_position (bill_id int PRIMARY KEY, status text, amount numeric, segment text);" +
		"CREATE INDEX ON mart.bill_position (status);"
	_, bare, _ := strings.Cut(copied, "DISTRIBUTED BY (event_id);")
	const where = "WHERE src.bill_id = bp.bill_id"
	for name, c := range map[string]struct{ text, ddl, says, never string }{
		"an update":            {update, "", `(?s)IS DISTINCT FROM.*'mart\.bill_position'::regclass`, `busy or failing|compressed`},
		"with its DDL":         {update, position, `indexes must be written too: it has 2`, `regclass`},
		"that skips unchanged": {strings.Replace(update, where, where+" AND bp.amount <> src.amount", 1), "", `writing mart\.bill_position`, `IS DISTINCT FROM`},
		"that adds":            {strings.Replace(update, "= src.amount", "= bp.amount + src.amount", 1), "", `writing mart\.bill_position`, `IS DISTINCT FROM`},
		"a new table":          {copied, "", `(?s)zlib at level 9.*compresslevel = 1`, `cluster is quiet|regclass`},
		"lightly compressed":   {strings.Replace(copied, "zlib, compresslevel = 9", "zstd, compresslevel = 1", 1), "", `zstd at level 1`, `more lightly`},
		"without the SQL":      {bare, "", `writing the new table`, `cluster is quiet`},
	} {
		p := analyzeWith(t, c.text, c.ddl)
		told := said(p)
		if firstWarning(p) != "slow-write" || !regexp.MustCompile(c.says).MatchString(told) || regexp.MustCompile(c.never).MatchString(told) {
			t.Errorf("%s:\n%s", name, told)
			continue
		}
		// Only an UPDATE with nothing dear about it may as well have waited for a lock.
		f, mayHaveWaited := p.Findings[0], strings.HasPrefix(name, "that ")
		if f.Operators[0] != p.Flow[0] || f.Suspected != mayHaveWaited || strings.HasPrefix(f.Fixes[0].Advice, "To confirm") != mayHaveWaited {
			t.Errorf("%s: %+v", name, f)
		}
	}
}

// The rows are never gathered, so this is a CREATE TABLE AS. Writing them takes 2 µs each.
func TestAnOrdinaryWriteIsNotTakenForABusyCluster(t *testing.T) {
	text := strings.TrimPrefix(ran(redistribution, "9000000", "2000.0"), "->  ") + "Hash Key: k\n" + ran("Seq Scan on t", "9000000", "1000.0") +
		"Optimizer: Postgres query optimizer\nExecution time: 20000.0 ms"
	if p := analyze(t, text); firstWarning(p) != "" {
		t.Error(said(p))
	}
}

func TestAWriteIsNotBlamedWithoutCause(t *testing.T) {
	update, copied := plantest.File(t, "sql/nightly-position"), plantest.File(t, "sql/regulator-copy")
	for name, text := range map[string]string{
		"nearly all of the time, at the usual pace": insert("10000000", "30000.0", "2000.0"),
		"a few rows, which waited for something":    insert("50", "30000.0", "1.0"),
		"the query is what is slow":                 insert("100000", "30000.0", "29800.0"),
		"a quick one":                               strings.Replace(copied, "8338.681", "1250.0", 1),
		"only the Motions wait":                     strings.Replace(update, "4927.898", "2650.0", 1),
		"a query":                                   gathered("100000", "300.0") + ran("Seq Scan on t", "25000", "100.0") + "Execution time: 9000.0 ms",
	} {
		if p := analyze(t, text); finding(p, "slow-write") != nil || p.Work != plan.ByTime {
			t.Errorf("%s:\n%s", name, said(p))
		}
	}
}
