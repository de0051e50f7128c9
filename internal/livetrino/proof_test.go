//go:build trino

package livetrino

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

const (
	nations = " FROM tpch.tiny.nation"
	orders  = " FROM tpch.tiny.orders"
)

var proofs = []struct{ name, original, fixed, want string }{
	{"equal rows", "SELECT name, regionkey" + nations + " WHERE nationkey + 0 > 4", "SELECT name, regionkey" + nations + " WHERE nationkey > 4",
		"the same 20 rows"},
	{"a lost duplicate", "SELECT regionkey" + nations, "SELECT DISTINCT regionkey" + nations, "Different result"},
	{"repeated names", "SELECT name, name, NULL, 1 + regionkey" + nations, "SELECT name, name, NULL, regionkey + 1" + nations, "Same result"},
	{"a star", "SELECT *" + nations + " n, tpch.tiny.region r WHERE n.regionkey = r.regionkey",
		"SELECT *" + nations + " n JOIN tpch.tiny.region r ON n.regionkey = r.regionkey", "the same 25 rows"},
	{"a star with a difference", "SELECT *" + nations, "SELECT *" + nations + " WHERE nationkey > 0", "Different result"},
	{"nested types", "SELECT ARRAY[regionkey], MAP(ARRAY[name], ARRAY[1]), ROW(1, name), CAST(name AS json)" + nations,
		"SELECT ARRAY[n.regionkey], MAP(ARRAY[name], ARRAY[1]), ROW(1, name), CAST(name AS json)" + nations + " n", "Same result"},
	{"a sum in another order", "SELECT orderstatus, sum(totalprice / 7) AS s, sum(custkey) AS c" + orders + " GROUP BY 1",
		"SELECT orderstatus, sum(s) / 7 AS s, sum(c) AS c FROM (SELECT orderstatus, sum(totalprice) AS s, sum(custkey) AS c" + orders +
			" GROUP BY orderstatus, clerk) GROUP BY 1", "agree only to 9 digits"},
	{"another sum", "SELECT sum(totalprice) AS s" + orders, "SELECT sum(totalprice) + 100 AS s" + orders, "Different result"},
	{"a CTE and a LIMIT", "WITH n AS (SELECT name" + nations + ") SELECT name FROM n ORDER BY 1 DESC OFFSET 2 LIMIT 3",
		"SELECT name" + nations + " ORDER BY name DESC OFFSET 2 LIMIT 3", "the same 3 rows"},
}

// print runs a script, and gives its rows as the command line prints them from a file: each value in quotes.
func (s *session) print(script string) (output string) {
	for statement := range sql.Statements(script, plan.Trino) {
		rows, err := s.query(statement.Text[:statement.Tokens[len(statement.Tokens)-1].To])
		if err != nil {
			output += "Query 20240101_000000_00001_abcde failed: " + err.Error() + "\n"
		}
		for _, row := range rows {
			output += `"` + strings.ReplaceAll(fmt.Sprint(row[0]), `"`, `""`) + "\"\n"
		}
	}
	return output
}

func TestProofs(t *testing.T) {
	s := &session{address: start(t), settings: map[string]string{}}
	for _, c := range proofs {
		t.Run(c.name, func(t *testing.T) {
			before := analyzed.Plan(t, planscope.WithSQL(s.print("EXPLAIN ANALYZE "+c.original), c.original))
			assumption := plan.Assumption{Text: "There are nations.", Check: "SELECT count(*) > 0" + nations}
			fix := plan.Fix{Rewrite: &plan.Rewrite{Original: c.original, SQL: c.fixed, Assumes: []plan.Assumption{assumption}}}
			before.Findings = []*plan.Finding{{Severity: plan.Info, Fixes: []plan.Fix{fix}}}
			script, err := planscope.ProofScript(before, fix)
			must(t, err)
			output := s.print(script)
			after := analyzed.Plan(t, planscope.WithFixedSQL(output, analyzed.Report(t, output), before))
			diff, err := planscope.Compare(before, after)
			must(t, err)
			if !strings.Contains(diff.Verdict, c.want) {
				t.Errorf("want %q in %s\n%s", c.want, diff.Verdict, output)
			}
		})
	}
}
