package workload_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/workload"
)

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func collect(options workload.Options, texts ...string) *workload.Collector {
	c := workload.New(options)
	for i, text := range texts {
		c.Add(fmt.Sprint("secret", i), strings.NewReader(text))
	}
	return c
}

func report(tb testing.TB, setup workload.Setup, texts ...string) *workload.Report {
	tb.Helper()
	r, err := collect(workload.Options{}, texts...).Report(setup)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func choices(text string) (list []workload.Choice) {
	for pair := range strings.FieldsSeq(text) {
		table, key, _ := strings.Cut(pair, "=")
		list = append(list, workload.Choice{Table: table, Key: key})
	}
	return list
}

// keys lists one key of each table, leaving out those that say nothing.
func keys(r *workload.Report, of func(*workload.Table) fmt.Stringer) string {
	var list []string
	for _, table := range r.Tables {
		if key := strings.ReplaceAll(of(table).String(), " ", ""); key != "keep" && key != "unknown" {
			list = append(list, table.Label+"="+key)
		}
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

func advice(t *workload.Table) fmt.Stringer  { return t.Advice }
func present(t *workload.Table) fmt.Stringer { return t.Present }

const (
	smallShopTables = " products=replicated categories=replicated stores=replicated"
	byOrder         = "order_items=order_id orders=order_id page_views=session_id payments=order_id"
	freightAdvice   = "claims=region,parcel_no invoice_lines=invoice_id parcels=region,parcel_no pings=trip_id " +
		"scans=region,parcel_no shippers=replicated"
)

func TestAdviceAndPresentKeys(t *testing.T) {
	for file, want := range map[string][2]string{
		"shop-before.txt": {
			"order_items=item_id",
			"categories=replicated customers=replicated " + byOrder + " products=replicated returns=order_id",
		},
		"shop-after.txt": {
			"categories=replicated customers=replicated " + byOrder + " products=replicated returns=order_id stores=replicated", "",
		},
		"freight-orca.txt":    {"invoices=invoice_id parcels=shipper_id", freightAdvice},
		"freight-planner.txt": {"invoices=invoice_id parcels=shipper_id", freightAdvice},
	} {
		r := report(t, workload.Setup{}, fixture(t, file))
		if got := [2]string{keys(r, present), keys(r, advice)}; got != want || !r.Engines[0].Distribution.Exact {
			t.Errorf("%s:\n got %q\nwant %q", file, got, want)
		}
	}
}

// The measures are the interconnect's own counts under each design.
func TestPredictionsAreNearTheMeasures(t *testing.T) {
	for design, measured := range map[string]float64{
		"order_items=keep orders=keep page_views=keep payments=keep returns=keep customers=keep products=keep categories=keep": 15219814,
		"orders=keep page_views=product_id payments=keep returns=keep customers=keep products=keep categories=keep":            8944330,
		"customers=customer_id" + smallShopTables: 4223869,
		"orders=customer_id order_items=keep payments=customer_id returns=item_id customers=customer_id page_views=customer_id": 11030713,
		smallShopTables: 2594772,
	} {
		r := report(t, workload.Setup{WhatIf: choices(design)}, fixture(t, "shop-before.txt"))
		moved := r.Engines[0].WhatIf.Rows
		if math.Abs(moved.Advised.Value/measured-1) > 0.2 || math.Abs(moved.Now.Value/15219814-1) > 0.01 {
			t.Errorf("%s: %+v, and %v were measured", design, moved, measured)
		}
	}
}

func TestKeysThatMustNotBeAdvised(t *testing.T) {
	for _, c := range []struct{ file, choice, reason string }{
		{"shop-before.txt", "page_views=customer_id", "one segment got 1.9× the mean"},
		{"shop-before.txt", "orders=order_date,missing", "no plan uses a column missing"},
		{"shop-before.txt", "order_items=replicated", "too large"},
		{"freight-orca.txt", "parcels=depot_id", "only about 40 values"},
		{"freight-orca.txt", "tariffs=replicated", "writes to it"},
		{"freight-orca.txt", "scans=replicated", "partitioned"},
		{"freight-orca.txt", "invoices=shipper_id", "primary key"},
	} {
		setup := workload.Setup{WhatIf: choices(c.choice), DDL: fixture(t, strings.Split(c.file, "-")[0]+"-schema.sql")}
		if c.file == "shop-before.txt" {
			setup.DDL = ""
		}
		warnings := report(t, setup, fixture(t, c.file)).Engines[0].WhatIf.Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], c.reason) {
			t.Errorf("%s: %q, want %q", c.choice, warnings, c.reason)
		}
	}
}

func TestTheUsersKeysGoBeforeTheInferredOnes(t *testing.T) {
	setup := workload.Setup{DDL: fixture(t, "freight-schema.sql"), Keys: choices("pings=trip_id")}
	r := report(t, setup, fixture(t, "freight-orca.txt"))
	if got := keys(r, present); !strings.Contains(got, "claims=random") || !strings.Contains(got, "pings=trip_id") {
		t.Errorf("present keys: %s", got)
	}
	// The DDL also tells that the INSERT's table has the columns of its source.
	if got := keys(r, advice); strings.Contains(got, "pings") || !strings.Contains(got, "parcel_totals=region,parcel_no") {
		t.Errorf("advice: %s", got)
	}
	if said := strings.Join(r.Engines[0].Distribution.Assumptions, " "); !strings.Contains(said, "do not explain the exchanges of 2 runs") {
		t.Errorf("a key that the plans contradict goes unmentioned: %s", said)
	}
	for _, bad := range []workload.Setup{{DDL: "hello"}, {DDL: "CREATE TABLE x (a int)"}, {Keys: choices("nothing=a")}, {WhatIf: choices("pings=")}} {
		if _, err := collect(workload.Options{}, fixture(t, "freight-orca.txt")).Report(bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestRedshift(t *testing.T) {
	join := func(name, label, keys, condition, outer, inner string) string {
		return fmt.Sprintf("QUERY PLAN\nXN Hash %sJoin %s  (cost=0.00..9.00 rows=9000000 width=8)\n%s  Hash Cond: (%s)\n"+
			"  ->  XN Seq Scan on %s\n  ->  XN Hash  (cost=0.00..1.00 rows=1 width=8)\n        ->  XN Seq Scan on %s\n\n",
			name, label, keys, condition, outer, inner)
	}
	const (
		lines  = "lines l  (cost=0.00..90000.00 rows=9000000 width=16)"
		orders = "orders o  (cost=0.00..30000.00 rows=3000000 width=16)"
		shops  = "shops s  (cost=0.00..90.00 rows=9000 width=16)"
		days   = "days d  (cost=0.00..90.00 rows=9000 width=16)"
	)
	text := join("", "DS_DIST_OUTER", "  Outer Dist Key: l.order_id\n", `("outer".order_id = "inner".id) AND ("outer".shop = "inner".shop)`, lines, orders) +
		join("", "DS_BCAST_INNER", "", `"outer".shop = "inner".id`, orders, shops) +
		join("", "DS_BCAST_INNER", "", `"outer".day = "inner".day`, orders, days) +
		join("Left ", "DS_DIST_BOTH", "", `"outer".day = "inner".day`, days, "notes n  (cost=0.00..1.00 rows=90 width=8)")
	r := report(t, workload.Setup{Nodes: 40}, text)
	want := []string{"ALTER TABLE shops ALTER DISTSTYLE ALL;", "ALTER TABLE lines ALTER DISTKEY order_id;", "ANALYZE shops;", "ANALYZE lines;"}
	if got := r.Engines[0].Distribution.Statements; !slices.Equal(got, want) || keys(r, present) != "orders=id" {
		t.Errorf("%q, with the present keys %s", got, keys(r, present))
	}
}

func TestQueriesGoByShape(t *testing.T) {
	text := fixture(t, "shop-before.txt")
	var withoutSQL strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "EXPLAIN") {
			withoutSQL.WriteString(line)
		}
	}
	for _, text := range []string{text, withoutSQL.String()} {
		queries := report(t, workload.Setup{}, text).Engines[0].Queries
		if q := queries[0]; len(queries) != 21 || q.Runs != 3 || !q.PlanChanged || q.Fastest.Value >= q.Median.Value || queries[2].PlanChanged {
			t.Errorf("%d queries, the first of them %+v", len(queries), q)
		}
	}
}

func TestFixesAreMerged(t *testing.T) {
	stale := plantest.File(t, "lessons/large-broadcast")
	fixes := report(t, workload.Setup{}, stale+stale, fixture(t, "shop-before.txt")).Engines[0].Fixes
	analyze := slices.IndexFunc(fixes, func(f *workload.Fix) bool { return strings.HasPrefix(f.Title, "ANALYZE ") })
	if analyze < 0 || fixes[analyze].Runs != 2 || fixes[0].Share.Value > 1 {
		t.Fatalf("%+v", fixes[0])
	}
	for _, fix := range fixes {
		if strings.Contains(fix.SQL, "DISTRIBUTED") {
			t.Errorf("one plan's key is advised: %s", fix.SQL)
		}
	}
}

func TestDifferentAdviceIsNotMerged(t *testing.T) {
	r := report(t, workload.Setup{}, plantest.Query(t, "failed-memory-limit"), plantest.Query(t, "failed-memory-limit-join"))
	if fixes := r.Engines[0].Fixes; len(fixes) != 2 || fixes[0].Title != fixes[1].Title {
		t.Errorf("want two fixes for the memory of one table, got %+v", fixes)
	}
}

func TestAnOrderIsAdvisedWhereTheFiltersAgree(t *testing.T) {
	scan := func(filter string, rows int) string {
		return fmt.Sprintf("QUERY PLAN\nXN Seq Scan on events  (cost=0.00..125000.00 rows=%d width=8)\n  Filter: (%s)\n\n", rows, filter)
	}
	for text, want := range map[string]string{
		scan("day >= '2025-01-01'::date", 9000) + scan("day = '2025-02-01'::date", 90):             "ALTER TABLE events ALTER SORTKEY (day);",
		scan("day >= '2025-01-01'::date", 9_000_000) + scan("day > '2025-02-01'::date", 9_000_000): "",
		scan("day = '2025-01-01'::date", 90) + scan("shop = 7", 90):                                "",
		scan("trunc(day) = '2025-01-01'::date", 90) + scan("day <> '2025-02-01'::date", 90):        "",
	} {
		got := ""
		if order := report(t, workload.Setup{}, text).Tables[0].Order; order != nil {
			got = order.SQL
		}
		if got != want {
			t.Errorf("%s gives %q", text, got)
		}
	}
}

func TestInput(t *testing.T) {
	shop, trino := fixture(t, "shop-before.txt"), plantest.File(t, "lessons/group-by")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shop)
	entry := "2025-01-01 10:00:00 UTC [7] LOG:  duration: 9.5 ms  plan:\n\tQuery Text: select %d from t\n" +
		"\tSeq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n"
	noise := strings.Repeat("2025-01-01 10:00:00 UTC [7] LOG:  connection received\n", 12_000)
	rows := "query_id,plan_node_id,plan_parent_id,actual_rows,plan_node\n"
	for id := range 3 {
		rows += fmt.Sprintf("%d,1,0,1,XN Aggregate  (cost=0.00..2.00 rows=1 width=0)\n%[1]d,2,1,5,XN Seq Scan on t  (cost=0.00..1.00 rows=5 width=0)\n", id+1)
	}
	for name, c := range map[string]struct {
		files []string
		want  string // runs, engines, unread
	}{
		"UTF-16":              {[]string{utf16}, "27 1 0"},
		"CRLF":                {[]string{strings.ReplaceAll(shop, "\n", "\r\n")}, "27 1 0"},
		"two engines":         {[]string{shop + trino}, "28 2 0"},
		"bad files":           {[]string{"", "hello", "\x1f\x8b\x08\x00", shop}, "27 1 3"},
		"a log":               {[]string{noise + fmt.Sprintf(entry, 1) + noise + fmt.Sprintf(entry, 2) + noise}, "2 1 0"},
		"Redshift's views":    {[]string{rows}, "3 1 0"},
		"one bad JSON line":   {[]string{`{"Plan": {"Node Type": "Result"}}` + "\n" + `{"Plan": [}` + "\n" + `{"Plan": {"Node Type": "Result"}}`}, "2 1 1"},
		"more than the limit": {[]string{strings.Repeat(fmt.Sprintf(entry, 1), workload.MaxPlans+1)}, "10000 1 1"},
	} {
		r := report(t, workload.Setup{}, c.files...)
		if got := fmt.Sprint(r.Runs, len(r.Engines), len(r.Unread)); got != c.want {
			t.Errorf("%s: %s, want %s; %v", name, got, c.want, r.Unread)
		}
	}
}

func TestEveryFixtureCountsAsItsPlans(t *testing.T) {
	all, plans := workload.New(workload.Options{}), 0
	for _, name := range plantest.Names(t) {
		text := plantest.File(t, name)
		alone, err := planscope.Read(text, "")
		if err != nil {
			t.Fatal(err)
		}
		plans += len(alone.Plans)
		if all.Add(name, strings.NewReader(text)); all.Plans() != plans {
			t.Fatalf("%s has %d plans, and the workload counts otherwise", name, len(alone.Plans))
		}
	}
	if r, err := all.Report(workload.Setup{}); err != nil || len(r.Unread) > 0 {
		t.Error(err, r)
	}
}

func TestAPlanIsFoundAgain(t *testing.T) {
	text := fixture(t, "shop-before.txt")
	c := workload.New(workload.Options{})
	c.Add("shop", iotest.OneByteReader(strings.NewReader(text)))
	r, _ := c.Report(workload.Setup{})
	for _, q := range r.Engines[0].Queries {
		finder := workload.Find(q.Place)
		if _, err := io.WriteString(finder, text); err == nil {
			_ = finder.Close() // it ends with io.EOF
		}
		found, err := parser.Parse(finder.Text, "")
		if err != nil {
			t.Fatal(err)
		}
		bind.Plan(found[q.Place.Index], nil)
		analyzer.Analyze(found[q.Place.Index], rules.All)
		line := strings.Split(text, "\n")[q.Place.Line-1]
		if !strings.HasPrefix(found[q.Place.Index].Verdict, q.Verdict) || !strings.Contains(line, found[0].Operators[0].Name) {
			t.Errorf("query %d at %+v is not found again", q.ID, q.Place)
		}
	}
}

func BenchmarkThousandPlans(b *testing.B) {
	text := strings.Repeat(fixture(b, "shop-before.txt"), 37)
	b.ReportAllocs()
	for b.Loop() {
		report(b, workload.Setup{}, text)
	}
}

// Each of these shapes once led to a wrong guess.
func TestInferenceFromAwkwardPlans(t *testing.T) {
	node := func(depth int, name, detail string) string {
		text := strings.Repeat("      ", depth-1) + "  ->  " + name + "  (cost=0.00..9.00 rows=9000 width=8)\n"
		if detail != "" {
			text += strings.Repeat("      ", depth) + "  " + detail + "\n"
		}
		return text
	}
	const gather, motion = "Gather Motion 3:1  (slice2; segments: 3)  (cost=0.00..9.00 rows=9 width=8)\n", "Redistribute Motion 3:3  (slice1; segments: 3)"
	for want, text := range map[string]string{
		// One side is sent by a part of the join's key.
		"slots=hour": node(1, "Hash Join", "Hash Cond: ((t.city = s.city) AND (date_trunc('hour'::text, t.at) = s.hour))") +
			node(2, motion, "Hash Key: date_trunc('hour'::text, t.at)") + node(3, "Seq Scan on trips t", "") +
			node(2, "Hash", "") + node(3, "Seq Scan on slots s", ""),
		// The chain of a ROLLUP runs in place whatever the key.
		"": node(1, "HashAggregate", `Group Key: r.city, r.day, r."grouping"`) + node(2, motion, "Hash Key: r.city, r.day") +
			node(3, "GroupAggregate", `Group Key: r.city, r."grouping", r.group_id, r.day`) + node(4, "Subquery Scan on r", "") +
			node(5, "GroupAggregate", "Group Key: t.city, t.day") + node(6, "Seq Scan on trips t", ""),
	} {
		if got := keys(report(t, workload.Setup{}, gather+text), present); got != want {
			t.Errorf("%q, want %q, from\n%s", got, want, text)
		}
	}
}

func TestAColumnThatTheJoinCastsToTextIsNoKey(t *testing.T) {
	text := plantest.File(t, "slow/greenplum-join-key-as-text")
	if got := keys(report(t, workload.Setup{}, text), advice); got != "" {
		t.Errorf("%q is advised", got)
	}
	// A varchar prints with the cast in a condition, and without it in the key.
	varchar := strings.Replace(text, "Hash Key: (tickets.ticket_id)::text", "Hash Key: tickets.ticket_id", 1)
	if got := keys(report(t, workload.Setup{}, varchar), advice); got != "tickets=ticket_id" {
		t.Errorf("%q is advised for a varchar", got)
	}
}

func TestAColumnTiedToASmallTableIsNoKey(t *testing.T) {
	const text = `XN Hash Join DS_DIST_BOTH  (cost=0.00..9.00 rows=900 width=8)
  Hash Cond: ((z.city = s.city) AND (z.hour = s.hour))
  ->  XN Hash Join DS_BCAST_INNER  (cost=0.00..9.00 rows=900 width=8)
        Hash Cond: (z.city = c.city)
        ->  XN Seq Scan on zones z  (cost=0.00..9.00 rows=900 width=8)
        ->  XN Hash  (cost=0.00..1.00 rows=12 width=8)
              ->  XN Seq Scan on cities c  (cost=0.00..1.00 rows=12 width=8)
  ->  XN Hash  (cost=0.00..1.00 rows=9000000 width=8)
        ->  XN Seq Scan on slots s  (cost=0.00..1.00 rows=9000000 width=8)`
	warnings := report(t, workload.Setup{WhatIf: choices("slots=city")}, text).Engines[0].WhatIf.Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "tables of up to 900 rows") {
		t.Errorf("%q", warnings)
	}
}
