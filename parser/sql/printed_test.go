package sql_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// outline writes a tree in prefix form. A column is @name, a literal #, and what is opaque has a question mark.
func outline(e *plan.Expr) string {
	name := map[plan.ExprKind]string{
		plan.ColumnRef: "@" + e.Name, plan.Literal: "#", plan.Opaque: "?", plan.Cast: "::" + e.Name,
	}[e.Kind]
	if name == "" {
		name = e.Name
	}
	var args []string
	for _, arg := range e.Args {
		if arg.Kind != plan.Opaque || arg.Args != nil {
			args = append(args, outline(arg))
		}
	}
	if args == nil {
		return name
	}
	return name + "(" + strings.Join(args, " ") + ")"
}

func TestBothGrammars(t *testing.T) {
	for _, c := range [][2]string{
		{`(date_trunc('month'::text, s.d) = '2024-03-01'::timestamp without time zone)`, `=(date_trunc(::text(#) @d) ::timestamp without time zone(#))`},
		{`((s.d)::date = $1)`, `=(::date(@d) $1)`},
		{`(amount > ($0)::numeric(12,2))`, `>(@amount ::numeric(12,2)($0))`},
		{`((a < b) AND (city <> 'Portland OR USA'::text))`, `AND(<(@a @b) <>(@city ::text(#)))`},
		{`a = 1 OR b = 2 AND NOT c IS NULL`, `OR(=(@a #) AND(=(@b #) NOT(IS NULL(@c))))`},
		{`(NOT (a.k IS DISTINCT FROM "B"."K k"))`, `NOT(IS DISTINCT FROM(@k @K k))`},
		{`((x = 'JP') OR (hashed SubPlan 2))`, `OR(=(@x #) SubPlan 2)`},
		{`(pg_catalog.sum((sum(t.v))) > 0)`, `>(sum(sum(@v)) #)`},
		{`(("id" BETWEEN "lo" AND "hi") AND ("k" IN (1,234)))`, `AND(BETWEEN(@id @lo @hi) IN(@k # #))`},
		{`CAST(CASE WHEN (a > 1) THEN 1 END AS bigint)`, `::bigint(?(?(>(@a #) #)))`},
		{`CAST(ts AT TIME ZONE 'UTC' AS date)`, `::date(?(@ts #))`},
		{`(CAST("k" AS varchar(25)) = VARCHAR '4')`, `=(::varchar(25)(@k) #)`},
		{`(id) = (BIGINT'7')`, `=(@id #)`},
		{`"$like"("body", "$literal$"(from_base64('AA==')))`, `LIKE(@body)`},
		{`(ts + INTERVAL '1' DAY)`, `+(@ts #)`},
		{`(CASE WHEN (f(a) > 0) THEN 'x' ELSE b END = c)`, `=(?(?(>(f(@a) #) #) ?(@b)) @c)`},
		{`a IN ()`, `?(@a)`},
		{`a AND (*)`, `AND(@a)`},
		{`count(*)`, `count(#)`},
		{`("attrs"[VARCHAR 'bal'] = 9.9E-1)`, `=(?(@attrs #) #)`},
	} {
		if got := outline(sql.PlanExpression(c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestFingerprintsIgnoreOnlyWhatMeansNothing(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`(o.id = l.order_id)`, `((lines_1.order_id)::text = orders.id)`, true},
		{`((a = $0) AND (b = 1))`, `((b = 1) AND (a = $3))`, true},
		{`(tier = 'tier_1')`, `(tier = 'tier_2')`, false},
		{`(a < b)`, `(b < a)`, false},
		{`CASE WHEN a THEN 1 END`, `CASE WHEN a THEN 2 END`, false},
	} {
		if same := sql.PlanExpression(c.a).Fingerprint() == sql.PlanExpression(c.b).Fingerprint(); same != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, same)
		}
	}
}

func TestTheRestOfAnEndlessConditionIsOneOpaqueTerm(t *testing.T) {
	terms := sql.PlanExpression(strings.Repeat("a AND ", 200_000) + "z").Conjuncts()
	last := terms[len(terms)-1]
	if len(terms) != 100_001 || last.Kind != plan.Opaque || !strings.HasSuffix(last.Text, "z") {
		t.Errorf("%d terms", len(terms))
	}
}
