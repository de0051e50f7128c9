package statement_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/statement"
)

// operator reads an operator and the lines under it.
func operator(t *testing.T, head string, lines ...string) *plan.Operator {
	t.Helper()
	const costs = "  (cost=0.00..1.00 rows=1 width=4)"
	text := head + costs
	for _, line := range lines {
		if strings.HasPrefix(line, "->") {
			line += costs
		}
		text += "\n  " + line
	}
	return analyzed.Plan(t, text).Operators[0]
}

// Each statement has «» around what should be marked.
func TestFind(t *testing.T) {
	const a, b = "->  Seq Scan on a", "->  Seq Scan on b"
	for sql, op := range map[string]*plan.Operator{
		"SELECT orders FROM «shop.Orders» -- FROM orders":              operator(t, "Seq Scan on orders"),
		"SELECT 1 FROM t x LEFT JOIN «t AS y» ON x.a = y.a":            operator(t, "Seq Scan on t y"),
		`SELECT 1 FROM a JOIN b ON x = y, «"My Table"»`:                operator(t, `Seq Scan on "My Table"`),
		"SELECT 1 FROM a JOIN (b JOIN «c» USING (k)) USING (k)":        operator(t, "Seq Scan on c"),
		"SELECT 1 FROM «t» WHERE «n BETWEEN 1 AND 2» AND m = 1":        operator(t, "Seq Scan on t", "Filter: ((n >= 1) AND (n <= 2))"),
		"SELECT 1 FROM «t» WHERE s <> 'a AND b' AND «lower(s) = 'x'»":  operator(t, "Seq Scan on t", "Filter: (lower(s) = 'x'::text)"),
		"SELECT 1 FROM «t» WHERE «extract(year FROM d) = 2024»":        operator(t, "Seq Scan on t", "Filter: (date_part('year'::text, d) = 2024)"),
		"SELECT 1 FROM a WHERE k IN (SELECT k FROM «b» WHERE «n > 1»)": operator(t, "Seq Scan on b", "Filter: (n > 1)"),
		"SELECT 1 FROM a, b WHERE a.k > 0 AND «b.j = a.k»":             operator(t, "Hash Join", "Hash Cond: (a.k = b.j)", a, b),
		"SELECT 1 FROM «a» CROSS JOIN «b»":                             operator(t, "Nested Loop", a, b),
		"SELECT k, n FROM a GROUP BY «1», n":                           operator(t, "HashAggregate", "Group Key: a.k", a),
		"SELECT k, sum(n) AS total FROM a ORDER BY k, «total DESC»":    operator(t, "Sort", "Sort Key: (sum(a.n))", a),
		"SELECT «count(*)», 1 FROM a":                                  operator(t, "Aggregate", a),
		"SELECT count(*), (SELECT max(k) FROM b) FROM a":               operator(t, "Aggregate", a),
		"SELECT k FROM a «UNION ALL» SELECT k FROM b":                  operator(t, "Append", a, b),
		"SELECT k FROM «a»":                                            operator(t, "Hash", a),
		"SELECT k FROM some_view WHERE j = 1":                          operator(t, "Seq Scan on t", "Filter: (n = 1)"),
	} {
		plain := strings.NewReplacer("«", "", "»", "").Replace(sql)
		got, done := "", 0
		for _, span := range statement.New(plain).Find(op) {
			got, done = got+plain[done:span.From]+"«"+plain[span.From:span.To]+"»", span.To
		}
		got += plain[done:]
		if got != sql {
			t.Errorf("got  %s\nwant %s", got, sql)
		}
	}
}

func TestMarksStayInOrderWithinAnyText(t *testing.T) {
	op := operator(t, "Seq Scan on t", "Filter: (n = 1)")
	pieces := strings.Fields(`select from where t n 1 ( ) ' " '' /* -- , and between case end group by é`)
	plantest.Check(t, func(r *rapid.T) {
		sql := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(r, "sql"), " ")
		done := 0
		for _, span := range statement.New(sql).Find(op) {
			if span.From < done || span.To <= span.From || span.To > len(sql) {
				r.Fatal(span)
			}
			done = span.To
		}
	})
}
