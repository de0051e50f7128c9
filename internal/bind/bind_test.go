package bind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// arrows writes a plan from lines such as "..Seq Scan on a", with a dot for each level. A line with none is a detail.
func arrows(lines ...string) (text string) {
	level := 0
	for _, line := range lines {
		name := strings.TrimLeft(line, ".")
		if name == line {
			text += strings.Repeat("      ", level) + "  " + line + "\n"
			continue
		}
		if level = len(line) - len(name) - 1; level > 0 {
			text += strings.Repeat("      ", level-1) + "  ->  "
		}
		text += name + "  (cost=0.00..1.00 rows=1 width=4)\n"
	}
	return text
}

func bound(t *testing.T, sql, text string) *plan.Plan {
	t.Helper()
	return analyzed.Plan(t, planscope.WithSQL(text, sql))
}

// marked puts «» around what an operator carries out.
func marked(p *plan.Plan, op *plan.Operator) (text string) {
	done := 0
	for _, span := range plan.SpansOf([]*plan.Operator{op}) {
		text, done = text+p.SQL[done:span.From]+"«"+span.In(p.SQL)+"»", span.To
	}
	return text + p.SQL[done:]
}

var unmarked = strings.NewReplacer("«", "", "»", "")

func TestWhatAnOperatorCarriesOut(t *testing.T) {
	const a, b = "..Seq Scan on a", "..Seq Scan on b"
	twice := arrows(".Append", "..Seq Scan on t", "Filter: (n > 1)", "..Seq Scan on t t_1", "Filter: (n < 1)")
	nested := arrows(".Aggregate", "..HashAggregate", "Group Key: a.k", "...Seq Scan on a")
	merged := arrows(".Merge Join", "Merge Cond: (a.k = b.k)", "..Sort", "Sort Key: a.k", "...Seq Scan on a", b)
	intersects := arrows(".Aggregate", "..HashSetOp Intersect", "...Append", "....HashSetOp Intersect", ".....Append",
		"......Seq Scan on a", "......Seq Scan on b", "....Seq Scan on c")
	byEqualKey := arrows(".HashAggregate", "Group Key: b.j", "..Hash Join", "Hash Cond: (a.k = b.j)", "...Seq Scan on a", "...Seq Scan on b")
	deduplicated := arrows(".Hash Join", "Hash Cond: (b.k = a.k)", b, "..HashAggregate", "Group Key: a.k",
		"...HashAggregate", "Group Key: a.k", "Filter: (min(a.v) > 1)", "....Seq Scan on a")
	redshift := arrows(".XN HashAggregate", "..XN Hash Join DS_BCAST_INNER", `Hash Cond: ("outer".k = "inner".j)`,
		"...XN Seq Scan on a", "...XN Hash", "....XN Seq Scan on b")
	for _, c := range []struct {
		sql, plan string
		operator  int
	}{
		{"SELECT orders FROM «shop.Orders» -- FROM orders", arrows(".Seq Scan on orders"), 0},
		{"SELECT 1 FROM t x LEFT JOIN «t AS y» ON true", arrows(".Nested Loop", "..Seq Scan on t x", "..Seq Scan on t y"), 2},
		{"SELECT 1 FROM «t» WHERE «n BETWEEN 1 AND 2»", arrows(".Seq Scan on t", "Filter: ((n >= 1) AND (n <= 2))"), 0},
		{"SELECT 1 FROM «t» WHERE «extract(year FROM d) = 2024»", arrows(".Seq Scan on t", "Filter: (date_part('year'::text, d) = 2024)"), 0},
		{"WITH c AS (SELECT n AS m FROM «t») SELECT * FROM c WHERE «m = 7»", arrows(".Seq Scan on t", "Filter: (n = 7)"), 0},
		{"SELECT 1 FROM t WHERE n < 1 UNION ALL SELECT 1 FROM «t» WHERE «1 < n»", twice, 1},
		{"SELECT 1 FROM t WHERE n < 1 «UNION ALL» SELECT 1 FROM t WHERE 1 < n", twice, 0},
		{"SELECT 1 FROM a, b WHERE «b.j = a.k»", arrows(".Hash Join", "Hash Cond: (a.k = b.j)", a, b), 0},
		{"SELECT 1 FROM a «JOIN b» USING («k»)", merged, 0},
		{"SELECT 1 FROM a «JOIN b» ON «a.k = b.k» ORDER BY a.k", merged, 1},
		{"SELECT 1 FROM a WHERE «k IN (SELECT j FROM b)»", arrows(".Hash Semi Join", "Hash Cond: (a.k = b.j)", a, b), 0},
		{"SELECT 1 FROM a CROSS JOIN «b»", arrows(".Nested Loop", a, b), 0},
		{"SELECT «max(n)» FROM (SELECT k, sum(v) n FROM a GROUP BY 1) s", nested, 0},
		{"SELECT max(n) FROM (SELECT k, «sum(v)» n FROM a «GROUP BY 1») s", nested, 1},
		{"SELECT «DISTINCT» k FROM a", arrows(".HashAggregate", "Group Key: a.k", a), 0},
		{"SELECT k AS x FROM a «ORDER BY x DESC» LIMIT 3", arrows(".Limit", "..Sort", "Sort Key: k DESC", "...Seq Scan on a"), 1},
		{"SELECT k AS x FROM a ORDER BY x DESC «LIMIT 3»", arrows(".Limit", "..Sort", "Sort Key: k DESC", "...Seq Scan on a"), 0},
		{"SELECT count(*) FROM (TABLE a «INTERSECT» TABLE b «INTERSECT» TABLE c) s", intersects, 1},
		{"SELECT count(*) FROM (TABLE a «INTERSECT» TABLE b «INTERSECT» TABLE c) s", intersects, 2},
		{"SELECT «count(*)» FROM (TABLE a INTERSECT TABLE b INTERSECT TABLE c) s", intersects, 0},
		{"SELECT a.k FROM a JOIN b ON a.k = b.j «GROUP BY a.k»", byEqualKey, 0},
		{"SELECT 1 FROM b WHERE «k IN (SELECT k FROM a GROUP BY k HAVING min(v) > 1)»", deduplicated, 2},
		{"«UPDATE a» SET «v = 1»", arrows(".Update on a", a), 0},
		{"SELECT k, «count(*)» FROM a JOIN b ON k = j «GROUP BY k»", redshift, 0},
		{"SELECT k, count(*) FROM a «JOIN b» ON «k = j» GROUP BY k", redshift, 1},
		{"SELECT k FROM «some_view»", arrows(".Seq Scan on t", "Filter: (n = 1)"), 0},
		{"SELECT 1 FROM b; SELECT 1 FROM «a» WHERE «n = 1»; SELECT 1 FROM b WHERE k = 2", arrows(".Seq Scan on a", "Filter: (n = 1)"), 0},
	} {
		p := bound(t, unmarked.Replace(c.sql), c.plan)
		if got := marked(p, p.Operators[c.operator]); got != c.sql || p.Operators[c.operator].Unsure {
			t.Errorf("\n got %s\nwant %s\n%v", got, c.sql, p.Notices)
		}
	}
}

func TestLinesCountAsInTheUsersFile(t *testing.T) {
	p := bound(t, "\r\n\r\nselect *\r\nfrom t\r\n", arrows(".Seq Scan on t"))
	if got := p.Operators[0].SQLLines; !slices.Equal(got, []plan.Lines{{4, 4}}) {
		t.Error(got)
	}
}

func TestEqualsAreAllMarkedAsUnsure(t *testing.T) {
	const sql = "WITH x AS (SELECT k FROM «t»), y AS (SELECT k FROM «t») SELECT * FROM x UNION ALL SELECT * FROM y"
	p := bound(t, unmarked.Replace(sql), arrows(".Append", "..Seq Scan on t", "..Seq Scan on t t_1"))
	if op := p.Operators[1]; marked(p, op) != sql || !op.Unsure || op.Part != nil {
		t.Errorf("%s, in %v", marked(p, op), op.Part)
	}
}

// Each case gives the start of an operator's title, and the part and the line that it is first marked at.
func TestRealPlans(t *testing.T) {
	for name, want := range map[string]map[string]string{
		"dbt-model": {
			"Seq Scan orders": "stg_orders 17", "CTE Scan stg_sessions s_1": "engagement 98", "Hash Join on product_id": "favourite_category 111",
			"GroupAggregate": "engagement 99", "Sort by customer_id, started_at": "first_touch 86",
		},
		"hub-health":      {"Dynamic Seq Scan": "this_week 5", "HashAggregate by maker": "main query 29"},
		"arrears-letters": {"Nested Loop": "overdue 8"},
		"welfare-calls":   {"Seq Scan payment": "subquery at line 7 8", "Seq Scan bill": "subquery at line 10 11"},
		"regulator-copy":  {"Result": "main query 3"},
		"came-back":       {"RightJoin": "orders 7", "Aggregate final by player_id": "orders 5"},
		"net-bookings":    {"TopNRanking": "priced 5", "FilterProject": "main query 18"},
		"handset-mix":     {"ScanFilterProject client_logs": "handsets 6"},
		"payer-playtime":  {"InnerJoin lower(": "main query 18"},
		"behind-a-view":   {"HashAggregate": "spend 5", "Seq Scan customers": "spend 5", "Seq Scan orders": "main query 7"},
	} {
		p := analyzed.Plan(t, plantest.File(t, "sql/"+name))
		lines := plan.NewLineStarts(p.SQL)
		for _, op := range p.Operators {
			if op.Part == nil || op.Unsure {
				t.Errorf("%s: %s %s is not placed", name, op.Name, op.Subject)
				continue
			}
			for title, place := range want {
				if strings.HasPrefix(op.Name+" "+op.Subject, title) {
					if got := fmt.Sprint(op.Part.Name, " ", lines.Of(op.Spans[0])[0]); got != place {
						t.Errorf("%s: %s is in %s, want %s", name, title, got, place)
					}
					delete(want, title)
				}
			}
		}
		if len(want) > 0 {
			t.Errorf("%s lacks %v", name, want)
		}
	}
}

func TestPartsHaveTheirOwnWorkOnly(t *testing.T) {
	p := bound(t, plantest.Read(t, "sql/dbt-model.sql"), plantest.File(t, "sql/dbt-model.plan"))
	shares, sum := map[string]string{}, 0.0
	for _, part := range p.Parts {
		shares[part.Name], sum = fmt.Sprintf("%.2f", part.Share.Value), sum+part.Share.Value
	}
	if shares["engagement"] != "0.26" || shares["favourite_category"] != "0.27" || shares["stg_customers"] != "0.00" ||
		sum < 0.999 || sum > 1.001 || p.Label != "model.shop.fct_customer_360" || len(p.Notices) > 0 {
		t.Error(shares, sum, p.Label, p.Notices)
	}
}

func TestSQLThatDoesNotFitIsNamedAndNotMarked(t *testing.T) {
	text := plantest.File(t, "sql/dbt-model.plan")
	for sql, want := range map[string]string{
		"select * from orders where status = 'new' and placed > now() and total < 5": "does not seem to be this plan's",
		"select a from elsewhere where b = 'x' group by a, c":                        "which the SQL does not name",
		"set work_mem = '1GB'":                "holds no query",
		"select " + strings.Repeat("(", 1001): "limit of 1,000 levels",
	} {
		p := bound(t, sql, text)
		isMarked := func(op *plan.Operator) bool { return op.Spans != nil }
		if len(p.Notices) != 1 || !strings.Contains(p.Notices[0].Message, want) || p.Bound() || slices.ContainsFunc(p.Operators, isMarked) {
			t.Errorf("%.60s: %v", sql, p.Notices)
		}
	}
	if p := bound(t, "select a from b where c = 1 and d = 2", plantest.File(t, "sql/dbt-model")); !p.Bound() || len(p.Notices) != 1 {
		t.Errorf("the plan's own SQL is lost: %v", p.Notices)
	}
}

func TestTablesGetTheirSchemas(t *testing.T) {
	one, two := arrows(".Seq Scan on items"), arrows(".Append", "..Seq Scan on items", "..Seq Scan on items items_1")
	aliased := arrows(".Nested Loop", "..Seq Scan on items a", "..Seq Scan on items b")
	for _, c := range []struct{ sql, ddl, plan, want string }{
		{`select * from "Staging".items`, "", one, `"Staging".items`},
		{"set search_path = edw; select * from items", "", one, "edw.items"},
		{"set search_path = edw, public; select * from items", "", one, "items"},
		{"select * from edw.items", "", arrows(".Seq Scan on items_1_prt_2"), "edw.items_1_prt_2"},
		{"select * from x.items b, y.items a", "", aliased, "y.items x.items"},
		{"select * from x.items union all select * from y.items", "", two, "? ?"},
		{"select * from edw.some_view", "", one, "items"},
		{"", "create table sales.items (a int)", one, "sales.items"},
		{"", "create table x.items (a int); create table y.items (a int)", one, "?"},
		{"select * from items", "create table x.items (a int)", one, "items"},
	} {
		var facts []planscope.Facts
		if c.ddl != "" {
			facts = append(facts, planscope.Facts{Text: c.ddl})
		}
		report, err := planscope.Read(planscope.WithSQL(c.plan, c.sql), "", facts...)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, op := range report.Plans[0].Operators {
			if op.Reads != nil && op.Reads.Table.Ambiguous {
				names = append(names, "?")
			} else if op.Reads != nil {
				names = append(names, op.Qualified)
			}
		}
		if got := strings.Join(names, " "); got != c.want || strings.Contains(got, "?") != (len(report.Plans[0].Notices) == 1) {
			t.Errorf("%s%s: %s, %v", c.sql, c.ddl, got, report.Plans[0].Notices)
		}
	}
}

// Any part of any statement may come with any plan.
func TestMarksStayWithinTheSQL(t *testing.T) {
	var texts []string
	for _, name := range []string{"dbt-model", "hub-health", "came-back", "nightly-position", "behind-a-view"} {
		texts = append(texts, plantest.File(t, "sql/"+name))
	}
	plantest.Check(t, func(r *rapid.T) {
		plans, _ := parser.Parse(rapid.SampledFrom(texts).Draw(r, "plan"), "")
		p := plans[0]
		words := strings.SplitAfter(p.SQL, " ")
		from := rapid.IntRange(0, len(words)).Draw(r, "from")
		to := rapid.IntRange(from, min(from+30, len(words))).Draw(r, "to")
		p.SQL = strings.Join(slices.Delete(words, from, to), "")
		bind.Plan(p, nil)
		for _, op := range p.Operators {
			for _, span := range op.Spans {
				if span.From < 0 || span.From > span.To || span.To > len(p.SQL) {
					r.Fatalf("%s has the span %v in\n%s", op.Name, span, p.SQL)
				}
			}
		}
	})
}

// BenchmarkBind binds a model of 2,000 lines to 1,000 operators, and one ten times as large.
func BenchmarkBind(b *testing.B) {
	for _, ctes := range []int{166, 1660} {
		sql, lines := "with", []string{".Append"}
		var branches []string
		for i := range ctes {
			sql += fmt.Sprintf("\nc%[1]d as (\n  select\n    o.customer,\n    sum(o.total) as spent,\n    count(*) as orders\n"+
				"  from orders o\n  join stores s on s.id = o.store\n  where o.batch = %[1]d\n    and s.open\n  group by 1\n),", i)
			branches = append(branches, fmt.Sprint("select * from c", i))
			lines = append(lines, "..GroupAggregate", fmt.Sprintf("Group Key: o_%d.customer", i), "...Sort",
				fmt.Sprintf("Sort Key: o_%d.customer", i), "....Hash Join", fmt.Sprintf("Hash Cond: (o_%[1]d.store = s_%[1]d.id)", i),
				fmt.Sprint(".....Seq Scan on orders o_", i), fmt.Sprintf("Filter: (batch = %d)", i),
				".....Hash", fmt.Sprint("......Seq Scan on stores s_", i), "Filter: open")
		}
		plans, _ := parser.Parse(arrows(lines...), "")
		p := plans[0]
		p.SQL = strings.TrimSuffix(sql, ",") + "\n" + strings.Join(branches, " union all\n")
		b.Run(fmt.Sprint(len(p.Operators)), func(b *testing.B) {
			for b.Loop() {
				bind.Plan(p, nil)
			}
			sure := 0
			for _, op := range p.Operators {
				if op.Part != nil && !op.Unsure {
					sure++
				}
			}
			b.ReportMetric(float64(sure)/float64(len(p.Operators)), "placed")
		})
	}
}
