package parser_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func parse(t fataler, text string) *plan.Plan {
	t.Helper()
	plans, err := parser.Parse(text, "")
	if err != nil || len(plans) != 1 {
		t.Fatalf("got %d plans and error %v from:\n%s", len(plans), err, wording.Shorten(text, 3000))
	}
	return plans[0]
}

// shape prints the tree as "Parent(Child Child)", with a scan's table for its name.
func shape(p *plan.Plan) string {
	var print func(op *plan.Operator) string
	print = func(op *plan.Operator) string {
		var children []string
		for _, child := range op.Children {
			children = append(children, print(child))
		}
		if op.Table != "" && children == nil {
			return op.Table
		}
		return strings.TrimSuffix(op.Name+"("+strings.Join(children, ", ")+")", "()")
	}
	var roots []string
	for _, op := range p.Operators {
		if op.Parent == nil {
			roots = append(roots, print(op))
		}
	}
	return strings.Join(roots, "; ")
}

func notices(p *plan.Plan) string { return fmt.Sprint(p.Notices) }

func TestFixturesRaiseNoNotice(t *testing.T) {
	for _, name := range plantest.Names(t) {
		if p := parse(t, plantest.File(t, name)); len(p.Notices) > 0 && name != "trino/adaptive.synthetic" {
			t.Errorf("%s: %v", name, p.Notices)
		}
	}
}

func TestEngineAndShape(t *testing.T) {
	for _, c := range []struct {
		name   string
		engine plan.Engine
		shape  string
	}{
		{"trino/odd-literal-newline.analyze", plan.Trino, "ScanFilterProject"},
		{"trino/odd-alias-newline", plan.Trino, "Output(TableScan)"},
		{"trino/adaptive.synthetic", plan.Trino, "Output(AdaptivePlan(InnerJoin(RemoteSource, RemoteSource))); shops; visits"},
		{"greenplum/gp6-planner-literal-with-newline", plan.Greenplum, "Gather Motion(stores)"},
		{"greenplum/gp6-planner-subplan-nested", plan.Greenplum, "Gather Motion(Seq Scan(Aggregate(Aggregate(Gather Motion(promotions)), Result(Materialize(Broadcast Motion(products))))))"},
		{"greenplum/gp6-planner-names-brackets-quotes-html", plan.Greenplum, `Gather Motion(Hash Join(Redistribute Motion(<b>t&amp;c</b>), Hash(Redistribute Motion(Q1 (Final) on "v2"))))`},
		{"redshift/sys-query-explain.synthetic", plan.Redshift, "Hash Join(visits, Hash(shops))"},
		{"redshift/spectrum.illustrative", plan.Redshift, "HashAggregate(Hash Join(Partition Loop(clicks, S3 Query Scan(clicks)), Hash(shops)))"},
		{"postgres/parallel-join-json", plan.Postgres, "Limit(Sort(Finalize GroupAggregate(Gather Merge(Sort(Partial HashAggregate(Hash Join(visits, Hash(shops))))))))"},
	} {
		if p := parse(t, plantest.File(t, c.name)); p.Engine != c.engine || shape(p) != c.shape {
			t.Errorf("%s: %s %s", c.name, p.Engine, shape(p))
		}
	}
}

func TestExchanges(t *testing.T) {
	for name, want := range map[string]string{
		"lessons/partitioned-join":                  "2>1 redistribute by c_mktsegment, 3>2 redistribute by o_custkey, 4>2 redistribute by c_custkey",
		"lessons/large-broadcast":                   "2>0 gather, 1>2 broadcast",
		"greenplum/gp6-planner-healthy-initplan":    "2>4 gather, 3>5 gather, 1>0 gather",
		"lessons/ds-collocated":                     "",
		"lessons/ds-moving":                         "1>0 gather, 2>1 redistribute by coupon_id, 3>1 redistribute by coupon_id, 4>1 redistribute by coupon_id, 5>1 broadcast",
		"lessons/ds-serial":                         "1>0 gather, 2>1 redistribute by order_id",
		"redshift/spectrum.illustrative":            "1>0 fetch",
		"trino/semi-join-partitioned.explain":       "1>0 gather, 2>1 redistribute by c_custkey, 3>1 redistribute by o_custkey",
		"greenplum/gp6-orca-healthy-star-costs-off": "3>0 gather, 2>3 redistribute by name, 1>2 broadcast",
	} {
		var got []string
		for _, x := range parse(t, plantest.File(t, name)).Exchanges {
			got = append(got, x.From.ID+">"+x.To.ID+" "+wording.Action(x))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: %s", name, strings.Join(got, ", "))
		}
	}
}

func TestLogicalAndJSONPlansMoveRowsAsTheTextDoes(t *testing.T) {
	movements := func(name string) (list []string) {
		for _, x := range parse(t, plantest.File(t, name)).Exchanges {
			if x.Movement == plan.Broadcast || x.Keys != nil {
				list = append(list, wording.Action(x)+" "+x.Rows.Full())
			}
		}
		slices.Sort(list)
		return list
	}
	for _, name := range []string{"trino/six-way-join.json", "trino/six-way-join.logical"} {
		if diff := cmp.Diff(movements("trino/six-way-join.explain"), movements(name)); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestLinks(t *testing.T) {
	for name, want := range map[string]string{
		"greenplum/gp6-planner-rollup-distinct":  "shared 3>9",
		"greenplum/gp6-planner-healthy-initplan": "initplan 2>1, initplan 6>1",
		"postgres/cte-and-spill":                 "initplan 2>1, initplan 4>1, shared 2>8, shared 2>11",
	} {
		var got []string
		for _, l := range parse(t, plantest.File(t, name)).Links {
			got = append(got, fmt.Sprintf("%s %s>%s", l.Kind, l.From.ID, l.To.ID))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

// bare leaves out the SQL and the table that a fixture may have around it.
func bare(text string, p *plan.Plan) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")[p.Line-1:]
	if last := len(lines) - 1; strings.HasSuffix(lines[last], " rows)") {
		lines = lines[:last]
	}
	return strings.Join(lines, "\n") + "\n"
}

func textFixtures(t *testing.T) (names []string) {
	return slices.DeleteFunc(plantest.Names(t), func(name string) bool {
		return strings.Contains(name, "json") || strings.Contains(name, "synthetic") || strings.Contains(name, "-large-")
	})
}

func TestAnyWrappingReadsAsTheCleanPlan(t *testing.T) {
	names := textFixtures(t)
	for range 5 {
		names = append(names, "trino/odd-literals.analyze", "greenplum/gp6-planner-names-brackets-quotes-html")
	}
	plantest.Check(t, func(r *rapid.T) {
		for range 8 {
			text := plantest.File(t, rapid.SampledFrom(names).Draw(r, "plan"))
			clean := parse(r, text)
			text = bare(text, clean)
			wrappings := []plantest.Wrapping{plantest.Clients[rapid.IntRange(0, len(plantest.Clients)-1).Draw(r, "client")]}
			for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(plantest.Carriers)-1), 0, 2, rapid.ID).Draw(r, "carriers") {
				wrappings = append(wrappings, plantest.Carriers[i])
			}
			for _, w := range wrappings {
				r.Log(w.Name)
				text = w.Wrap(text)
			}
			p := parse(r, text)
			if diff := cmp.Diff(shape(clean)+plantest.Outline(clean), shape(p)+plantest.Outline(p)); diff != "" {
				r.Fatalf("%s\n%s", diff, wording.Shorten(text, 1500))
			}
		}
	})
}

// Each of these once changed a figure without a notice.
func TestWrappingsThatMisleadEachOther(t *testing.T) {
	for name, wrappings := range map[string][]string{
		"greenplum/gp6-orca-skew-storage-allstat.before": {"spreadsheet, one empty column", "indented"},
		"slow/greenplum-hash-join-off":                   {"psql wrapped"}, // which breaks within the indentation
	} {
		text := plantest.File(t, name)
		clean := parse(t, text)
		text = bare(text, clean)
		all := slices.Concat(plantest.Clients, plantest.Carriers)
		for _, wrapping := range wrappings {
			text = all[slices.IndexFunc(all, func(w plantest.Wrapping) bool { return w.Name == wrapping })].Wrap(text)
		}
		if diff := cmp.Diff(plantest.Outline(clean), plantest.Outline(parse(t, text))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestWrappingKeepsLineNumbersAndSQL(t *testing.T) {
	text := "> shop=# EXPLAIN SELECT *\n> shop-# FROM t;\n>   QUERY PLAN\n> ------\n>  Limit  (cost=0.00..1.00 rows=1 width=4)\n" +
		">    ->  Seq Scan on t  (cost=0.00..9.00 rows=9 width=4)\n>          Filter: (a > 1)\n> (3 rows)\n"
	p := parse(t, text)
	if got := fmt.Sprint(p.Operators[0].Line, p.Operators[1].Line, p.Operators[1].LastLine, p.Notices, p.SQL); got != "5 6 7 []EXPLAIN SELECT *\nFROM t;" {
		t.Error(got)
	}
}

func TestEncodings(t *testing.T) {
	text := plantest.File(t, "greenplum/gp6-planner-names-non-ascii")
	little, big := []byte{0xff, 0xfe}, []byte{0xfe, 0xff}
	for _, unit := range utf16.Encode([]rune(text)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for name, file := range map[string][]byte{"UTF-16LE": little, "UTF-16BE": big, "UTF-8 with a mark": []byte("\ufeff" + text), "CR": []byte(strings.ReplaceAll(text, "\n", "\r"))} {
		decoded, err := parser.Decode(file)
		if p := parse(t, decoded); err != nil || shape(p) != shape(parse(t, text)) || len(p.Notices) > 0 {
			t.Errorf("%s: %v %s %v", name, err, shape(p), p.Notices)
		}
	}
	decoded, _ := parser.Decode([]byte("\nSeq Scan on caf\xe9  (cost=0.00..1.00 rows=1 width=4)"))
	if got := notices(parse(t, decoded)); !strings.HasPrefix(got, "[{2 Some characters could not be read") {
		t.Error(got)
	}
}

func TestSeveralPlans(t *testing.T) {
	var text string
	for _, name := range []string{"lessons/skew", "lessons/skew", "lessons/spill", "lessons/spill", "trino/six-way-join.json", "lessons/ds-moving", "lessons/ds-serial"} {
		text += plantest.File(t, name) + "\n"
	}
	plans, err := parser.Parse(text, "")
	var got []string
	for _, p := range plans {
		got = append(got, fmt.Sprint(p.Engine, len(p.Operators), len(p.Notices), p.SQL != ""))
	}
	want := []string{"trino10 0 true", "trino10 0 true", "greenplum7 0 true", "greenplum7 0 true", "trino31 0 false", "redshift14 0 true", "redshift8 0 true"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	trees := "XN Seq Scan on a  (cost=0.00..1.00 rows=1 width=4)\n \nXN Seq Scan on b  (cost=0.00..1.00 rows=1 width=4)\n"
	if got := shape(parse(t, trees)); got != "a; b" {
		t.Error("Redshift trees parted by a blank line are one plan, not", got)
	}
}

func TestEngineSetByHand(t *testing.T) {
	text := "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)"
	for _, engine := range []plan.Engine{plan.Greenplum, plan.Redshift, plan.Postgres} {
		if plans, err := parser.Parse(text, engine); err != nil || plans[0].Engine != engine {
			t.Error(engine, err)
		}
	}
	if _, err := parser.Parse(text, plan.Trino); err == nil || !strings.Contains(err.Error(), "no Trino plan") {
		t.Error(err)
	}
}

func TestKognitio(t *testing.T) {
	p := parse(t, "Diagnostic on demo for 8.1:\n1 We apply 1 shared lock on table SHOPS(12).\n2 We select rows from the replicated table SHOPS(12).\n"+
		"Approximately\n40 rows will be in the result set with an estimated cost of\n0.5.\n3 We fetch rows and send them to the user.\n-- Estimated Total Cost : 0.6\n")
	if scan := p.Operators[1]; p.Engine != plan.Kognitio || shape(p) != "Fetch(Select(Lock))" || fmt.Sprint(scan.Table, scan.EstimatedRows.Value, scan.Cost.Value) != "SHOPS40 0.5" {
		t.Errorf("%s %+v", shape(p), scan)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{" \n\n", "empty"},
		{"EXPLAIN SELECT 1;", "SQL without its plan"},
		{"shop=# select 1;\nERROR:  relation \"t\" does not exist", "line 2 is an error message"},
		{"Dear all,\nthe result is slow.\nLimit\nyour joins", "not a plan"},
		{`{"inputTableColumnInfos": []}`, "TYPE IO"},
		{" Valid\n-----\n true\n(1 row)", "TYPE VALIDATE"},
		{"digraph logical_plan {\n}", "GRAPHVIZ, which is not read; run it with FORMAT TEXT"},
		{"- Plan: \n    Node Type: \"Limit\"", "YAML, which is not read; run it with FORMAT TEXT"},
		{"<explain xmlns=\"x\">\n<Query>", "XML, which is not read; run it with FORMAT TEXT"},
		{"[\n{\n\"Plan\": {\n\"Node Type\": \"Limit\",,\n}}]", "broken at line 4"},
		{"[\n{\n\"Plan\": {\n\"Node Type\": \"Limit\",", "cut off at line 4"},
		{plantest.File(t, "refused/gp6-planner-initplan-invalid-json"), "JSON is broken at line"},
		{"query_id | elapsed_time | queue_time\n87 | 9000000 | 8000000", "took 9 s, of which it queued for 8 s"},
		{"Trino version: 434\nFragment 0 [SINGLE]\n", "cut off before its first operator"},
	} {
		if _, err := parser.Parse(c[0], ""); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: %v", wording.Shorten(c[0], 40), err)
		}
	}
}

func TestLimits(t *testing.T) {
	sorts := func(n int) string {
		return "XN Limit\n" + strings.Repeat("->  XN Sort\n", n-2) + "->  XN Seq Scan on t\n"
	}
	for _, c := range []struct {
		text string
		want error
	}{
		{strings.Repeat("x", plan.MaxBytes+1), plan.ErrTooLarge},
		{"XN Append\n" + strings.Repeat("  ->  XN Result\n", plan.MaxOperators), plan.ErrTooMany},
		{"XN Append\n" + strings.Repeat("  ->  XN Result\n", plan.MaxOperators-1), nil},
		{sorts(plan.MaxDepth + 1), plan.ErrTooDeep},
		{sorts(plan.MaxDepth), nil},
		{strings.Repeat(`{"children":[`, 5000), plan.ErrTooDeep},
		{`{"queryId":"q","session":{},"unread":` + strings.Repeat("[", 20_000), plan.ErrTooDeep},
		{`{"queryId":"q","session":{},"unread":["` + strings.Repeat("x", plan.MaxQueryBytes), plan.ErrQueryTooLarge},
	} {
		if _, err := parser.Parse(c.text, ""); !errors.Is(err, c.want) {
			t.Errorf("%q: got %v, want %v", c.text[:20], err, c.want)
		}
	}
}

func TestJSONOfCountlessValuesIsRefused(t *testing.T) {
	_, err := parser.Parse(`[{"Plan":{"Output":[`+strings.Repeat("1,", jsontree.MaxValues), "")
	if err == nil || !strings.Contains(err.Error(), "limit of 2,500,000 values") {
		t.Error(err)
	}
}
