package sqltext_test

import (
	"testing"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

func TestNamesAreQuotedWhereTheyMustBe(t *testing.T) {
	if got := sqltext.Quote("web", "Order", "user", `a"b`, "1st"); got != `web."Order"."user"."a""b"."1st"` {
		t.Error(got)
	}
}

func TestOnlyWhatWasUnderstoodBecomesSQL(t *testing.T) {
	for _, c := range [][2]string{
		{`(("Order" = 1) AND ((b < 2) OR (NOT c)))`, `"Order" = 1 AND (b < 2 OR NOT c)`},
		{`((a + b) * (c - -1))`, `(a + b) * (c - -1)`},
		{`(- (- a))`, `- (- a)`},
		{`((note)::text ~~ 'it''s%'::text)`, `CAST(note AS text) LIKE 'it''s%'`},
		{`(d = ANY ('{1,2}'::integer[]))`, `d = ANY ('{1,2}'::integer[])`},
		{`(x BETWEEN DATE '2024-01-01' AND y)`, `x BETWEEN DATE '2024-01-01' AND y`},
		{`(x IN (varchar(3) 'abc', decimal(3,1) '1.5'))`, `x IN ('abc', DECIMAL '1.5')`},
		{`(a = $0)`, ""},
		{`(a = (SubPlan 1))`, ""},
		{`(a = 1); DROP TABLE t`, ""},
		{`(a -- b)`, ""},
		{`(a = 'cut`, ""},
		{`lower(a`, ""},
		{`"$like"(a, "$literal$"(from_base64('AA==')))`, ""},
		{`"a; b"(c)`, ""},
		{`CASE WHEN a THEN 1 END`, ""},
	} {
		e := sql.PlanExpression(c[0])
		for node := range e.Nodes() {
			node.Scan = &plan.Operator{}
		}
		if got := sqltext.Expression(e); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}
