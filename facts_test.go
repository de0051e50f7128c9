package planscope_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	return plantest.Read(t, "facts/"+name)
}

func withFacts(t *testing.T, text string, facts ...string) *plan.Plan {
	t.Helper()
	var files []planscope.Facts
	for _, text := range facts {
		files = append(files, planscope.Facts{Name: "facts.txt", Text: text})
	}
	report, err := planscope.Read(text, "", files...)
	if err != nil {
		t.Fatal(err)
	}
	return report.Plans[0]
}

func scanOf(t *testing.T, p *plan.Plan, table string) *plan.Operator {
	t.Helper()
	at := slices.IndexFunc(p.Operators, func(op *plan.Operator) bool { return op.Reads != nil && (op.Table == table || op.Relation() == table) })
	if at < 0 {
		t.Fatalf("no scan of %s", table)
	}
	return p.Operators[at]
}

// told prints all that is known of a scan's table, as name=value.
func told(scan *plan.Operator) string {
	f := scan.TableFacts
	if f == nil {
		return "nothing"
	}
	text := fmt.Sprintf("kind=%s format=%s compression=%s:%d distribution=%s%v partitioned=%v sorted=%v not_null=%v indexes=%v no_statistics=%t ",
		f.Kind, scan.Stored().Format, f.Compression, f.Level, f.Distribution, f.DistributedBy, f.PartitionedBy, f.SortedBy, f.NotNull,
		f.Indexes, f.NoStatistics)
	for _, size := range plan.AllSizes {
		if figure := scan.Stored().Sizes[size]; figure.Known() {
			text += fmt.Sprintf("%s=%.10g ", size, figure.Value)
		} else {
			text += string(size) + "=? "
		}
	}
	return " " + text + fmt.Sprintf("wasted=%s default=%t ", scan.Stored().Wasted().As(plan.Exact).Percent(), scan.PartitionFacts != nil && scan.PartitionFacts.Default)
}

var pairs = [][2]string{
	{"greenplum/hub-health", "greenplum/hub-health.txt"}, {"greenplum/credit-score", "greenplum/credit-score.txt"},
	{"greenplum/month-to-date", "greenplum/tuning.txt"}, {"greenplum/awkward", "greenplum/awkward.csv"},
	{"greenplum/seven", "greenplum/seven.txt"}, {"redshift/tickit", "redshift/tickit.txt"},
	{"trino/care-sla", "trino/tuning.csv"}, {"trino/guild-chatter", "trino/tuning.csv"},
	{"trino/awkward", "trino/awkward.csv"}, {"trino/awkward", "trino/awkward.interactive.txt"},
}

// The values are those that the tables were created with.
func TestWhatTheScriptsTell(t *testing.T) {
	for _, c := range []struct {
		pair        int
		table, want string
	}{
		{0, "comms_log", "format=ao_row|compression=zlib:1|distribution=hash[meter_id]|partitioned=[log_date]|not_null=[log_id log_date]|partitions=4|rows=2000000|dead_rows=0|analyzed_days=0"},
		{1, "credit_score", "rows=80000|dead_rows=2320000|wasted=97%"},
		{2, "reading", "format=ao_column|compression=zstd:1|partitioned=[read_date]"},
		{3, `it's | a \ "table";`, `distribution=hash[a, b]|rows=250|dead_rows=750|{on_expression btree [ c] false false true}]`},
		{3, "two_levels_1_prt_old_2_prt_rest", "format=ao_column|distribution=random[]|partitioned=[day region]|rows=314|default=true|no_statistics=true"},
		{3, "two_levels_1_prt_new_2_prt_north", "format=heap|rows=186|default=false"},
		{3, "by_column", "compression=rle_type, zlib:1|distribution=hash[b a]"},
		{3, "everywhere", "distribution=replicated[]|rows=100"},
		{3, "kept_view", "kind=materialized view"},
		{3, "outside", "kind=external table|rows=?|analyzed_rows=?"},
		{3, "twin", "nothing"},
		{3, "gone", "nothing"},
		{3, "deleted", "dead_rows=190000|wasted=95%"},
		{3, "vacuumed", "dead_rows=0|wasted=95%"},
		{3, "rewritten", "dead_rows=?|wasted=0%"},
		{3, "reloaded", "dead_rows=?|wasted=0%"},
		{4, "sales_rest", "partitioned=[day region]|rows=1340|default=true|indexes=[{sales_key btree [id day region] true false false}]"},
		{5, "sales", "distribution=hash[listid]|sorted=[dateid eventid]|rows=172456|dead_rows=27544|bytes=109051904|unsorted=0.125|stale=0.03|skew=1.02"},
		{5, "event", "distribution=automatic[eventid]|sorted=[]|unsorted=?"},
		{6, "tickets", "format=orc|analyzed_rows=400000|files=1"},
		{7, "chat_messages", "format=parquet|partitioned=[sent_on bucket(guild_id, 25)]|files=1500|partitions=1500|most_files=1|delete_files=0"},
		{8, "inventory", "rows=1078167|dead_rows=7921833|files=3|delete_files=9|partitions=?"},
		{8, "appended", "files=3|partitions=2|most_files=2"},
		{8, `it's 100% "odd"`, "analyzed_rows=1|files=1"},
		{8, "ad_views", "no_statistics=true|analyzed_rows=?|files=?"},
		{8, "network_postbacks", "format=csv"},
		{8, "nation", "analyzed_rows=25"},
		{8, "gone", "nothing"},
	} {
		got := told(scanOf(t, withFacts(t, fixture(t, pairs[c.pair][0]+".plan.txt"), fixture(t, pairs[c.pair][1])), c.table))
		for want := range strings.SplitSeq(c.want, "|") {
			if got != want && !strings.Contains(got, " "+want+" ") {
				t.Errorf("%s lacks %s:\n%s", c.table, want, got)
			}
		}
	}
	p := withFacts(t, fixture(t, "greenplum/month-to-date.plan.txt"), fixture(t, "greenplum/tuning.txt"))
	want := []plan.FunctionFacts{{Schema: "edw", Name: "open_period_start", Language: "plpgsql", Volatility: "volatile"}}
	if diff := cmp.Diff(want, p.Functions); diff != "" {
		t.Error(diff)
	}
}

func TestAClientsPromptsAndErrorsChangeNothing(t *testing.T) {
	text := fixture(t, "trino/awkward.plan.txt")
	saved, typed := withFacts(t, text, fixture(t, "trino/awkward.csv")), withFacts(t, text, fixture(t, "trino/awkward.interactive.txt"))
	if diff := cmp.Diff(saved.FactsText, typed.FactsText); diff != "" || len(saved.Notices)+len(typed.Notices) > 0 {
		t.Error(diff, saved.Notices, typed.Notices)
	}
}

func TestFactsAreTheSameFromAFileInTheTextAndStored(t *testing.T) {
	for _, pair := range pairs {
		text, output := fixture(t, pair[0]+".plan.txt"), fixture(t, pair[1])
		want := withFacts(t, text, output)
		joined, _, err := planscope.WithFacts(text, "", planscope.Facts{Text: output})
		if err != nil || !parser.IsFacts(output) || parser.IsFacts(joined) || parser.IsFacts(text) {
			t.Fatal(pair, err)
		}
		for how, whole := range map[string]string{"stored": joined, "below": text + "\n" + output, "above": output + "\n" + text} {
			got := analyzed.Plan(t, whole)
			if diff := cmp.Diff([]string{want.FactsText, want.SQL}, []string{got.FactsText, got.SQL}); diff != "" || len(got.Operators) != len(want.Operators) {
				t.Error(pair, how, diff)
			}
			if diff := cmp.Diff(plantest.Rules(want), plantest.Rules(got)); diff != "" {
				t.Error(pair, how, diff)
			}
		}
		if again, notices, _ := planscope.WithFacts(joined, "", planscope.Facts{Text: want.FactsText}); again != joined || notices != nil {
			t.Error(pair, "changes when it is added again", notices)
		}
	}
}

const ordersPlan = `Gather Motion 2:1  (slice1; segments: 2)  (cost=0.00..9.00 rows=100 width=8)
  ->  Seq Scan on orders  (cost=0.00..9.00 rows=50 width=8)
Optimizer: Postgres query optimizer
`

func TestOnlyThePlansTablesAreStored(t *testing.T) {
	const dump = `SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE shop.orders (id integer NOT NULL, note text DEFAULT 'secret') DISTRIBUTED BY (id); -- secret
CREATE TABLE shop.secrets (secret text) DISTRIBUTED RANDOMLY;
CREATE VIEW shop.secret_view AS SELECT * FROM shop.secrets;
COPY shop.orders (id, note) FROM stdin;
1	secret
\.
INSERT INTO shop.orders VALUES (2, 'secret');
ALTER TABLE ONLY shop.orders ADD CONSTRAINT orders_pkey PRIMARY KEY (id);`
	joined, notices, err := planscope.WithFacts(ordersPlan, "", planscope.Facts{Text: dump})
	if err != nil || !parser.IsFacts(dump) || strings.Contains(joined, "secret") || len(notices) != 1 || !strings.Contains(notices[0], "shop.secrets") {
		t.Errorf("%v, %v:\n%s", err, notices, joined)
	}
	p := analyzed.Plan(t, joined)
	if got := told(p.Operators[1]); !strings.Contains(got, "hash[id]") || !strings.Contains(got, "orders_pkey") || len(p.Notices) > 0 {
		t.Error(got, p.Notices)
	}
	// SHOW STATS has each column's lowest and highest value, and SHOW CREATE TABLE the files' place.
	if stored := withFacts(t, fixture(t, "trino/guild-chatter.plan.txt"), fixture(t, "trino/tuning.csv")).FactsText; regexp.MustCompile("2026-|file:|299999").MatchString(stored) {
		t.Error(stored)
	}
}

func TestFactsThatAreOfOtherTablesOrCutOffChangeNothing(t *testing.T) {
	check := func(text, facts, want string) {
		t.Helper()
		joined, notices, err := planscope.WithFacts(text, "", planscope.Facts{Text: facts})
		if err != nil || joined != text || len(notices) != 1 || !strings.Contains(notices[0], want) {
			t.Fatalf("%v, %v; want %q for:\n%s", err, notices, want, facts)
		}
		if p := withFacts(t, text, facts); p.FactsText != "" || !slices.ContainsFunc(p.Notices, func(n plan.Notice) bool { return strings.Contains(n.Message, want) }) {
			t.Fatal(p.FactsText, p.Notices)
		}
	}
	check(ordersPlan, fixture(t, "greenplum/hub-health.txt"), "The plan does not use edw.comms_log")
	check(strings.ReplaceAll(ordersPlan, "orders", "shop.orders"), "CREATE TABLE archive.orders (a int)", "does not use archive.orders")
	check(ordersPlan, "CREATE TABLE orders (id int,\n note te", "cut off")
	check(ordersPlan, `planscope-facts/2 1/1 {"table":["orders"]}`, "newer release")
	for _, pair := range [][2]string{pairs[0], pairs[5], pairs[8]} {
		text, output := fixture(t, pair[0]+".plan.txt"), fixture(t, pair[1])
		records := regexp.MustCompile(`planscope-facts/1 \d+/.*`).FindAllStringIndex(output, -1)
		first, last := records[0], records[len(records)-1]
		for at := first[1]; at < last[0]; at += 97 {
			check(text, output[:at], "cut off")
			check(text, output[at:], "cut off")
		}
		if middle := records[len(records)/2]; len(records) > 2 {
			check(text, output[:middle[0]]+output[middle[1]:], "cut off")
		}
	}
}

func TestResultsByThemselves(t *testing.T) {
	const (
		statistics = ` column_name | data_size | distinct_values_count | nulls_fraction | row_count | low_value | high_value
-------------+-----------+-----------------------+----------------+-----------+-----------+------------
 guild_id    |      NULL |                3922.0 |            0.0 |      NULL | 0         | 3999
 guild_name  |   38890.0 |                3997.0 |            0.0 |      NULL | NULL      | NULL
 league      |   22934.0 |                   4.0 |            0.0 |      NULL | NULL      | NULL
 NULL        |      NULL |                  NULL |           NULL |     1.2E7 | NULL      | NULL
(4 rows)
`
		headless = `"guild_id","","3922.0","0.0","","0","3999"
"guild_name","38890.0","3997.0","0.0","","",""
"league","22934.0","4.0","0.0","","",""
"","","","","4000.0","",""
`
		files = `content,file_path,file_format,record_count,file_size_in_bytes
0,s3://lake/live/chat_messages-71c5/data/a.parquet,PARQUET,200,3000
0,s3://lake/live/chat_messages-71c5/data/b.parquet,PARQUET,100,2000
1,s3://lake/live/chat_messages-71c5/data/c.parquet,PARQUET,10,500
`
		partitions = "partition\trecord_count\tfile_count\ttotal_size\n{sent_on=2026-02-13}\t169\t4\t2587\n{sent_on=2026-02-14}\t10\t1\t413\n"
		shown      = "  Create Table\n-----\n CREATE TABLE hive.game.guilds ( \n    guild_id bigint \n ) \n WITH ( \n    format = 'AVRO' \n ) \n(1 row)\n"
	)
	trino, hive, redshift := fixture(t, "trino/guild-chatter.plan.txt"), fixture(t, "trino/awkward.plan.txt"), fixture(t, "redshift/tickit.plan.txt")
	for _, c := range [][4]string{
		{trino, statistics, "guilds", "analyzed_rows=12000000"},
		{trino, "trino> SHOW STATS FOR game.calendar;\n" + statistics, "calendar", "analyzed_rows=12000000"},
		{trino, headless, "guilds", "analyzed_rows=4000"},
		{trino, files, "chat_messages", "bytes=5000 files=2 delete_files=1"},
		{trino, partitions, "chat_messages", "bytes=3000 files=5 delete_files=? partitions=2 most_files=4"},
		{trino, shown, "guilds", "format=avro"},
		{hive, "trino> SELECT * FROM hive.odd.\"appended$partitions\";\n day \n-----\n   1 \n   2 \n(2 rows)\n", "appended", "partitions=2"},
		{redshift, "table,skew_rows,diststyle\nsales,4.50,EVEN\n", "sales", "skew=4.5"},
		{redshift, "CREATE TABLE public.event (eventid integer) DISTSTYLE ALL;", "event", "distribution=replicated"},
	} {
		if !parser.IsFacts(c[1]) {
			t.Errorf("not taken for facts:\n%s", c[1])
		}
		for _, p := range []*plan.Plan{withFacts(t, c[0], c[1]), analyzed.Plan(t, c[0]+"\n"+c[1])} {
			if got := told(scanOf(t, p, c[2])); !strings.Contains(got, c[3]) || len(p.Notices) > len(analyzed.Plan(t, c[0]).Notices) {
				t.Errorf("%s\ngives %s %v", c[1], got, p.Notices)
			}
		}
	}
	for facts, want := range map[string]string{
		strings.ReplaceAll(statistics, "guild_", "other_"):              "does not name its table",
		strings.ReplaceAll(files, "chat_messages", "other"):             "does not name its table",
		strings.Split(statistics, " NULL        |")[0]:                  "cut off",
		strings.Replace(statistics, "(4 rows)", "(9 rows)", 1):          "cut off",
		"SELECT * FROM live.\"chat_messages$files\" LIMIT 3;\n" + files: "only part of a table",
	} {
		if p := withFacts(t, trino, facts); p.FactsText != "" || len(p.Notices) != 1 || !strings.Contains(p.Notices[0].Message, want) {
			t.Errorf("%s\ngives %v; want %q", facts, p.Notices, want)
		}
	}
}

func TestLaterFactsWin(t *testing.T) {
	text := fixture(t, "greenplum/credit-score.plan.txt")
	for _, c := range [][2]string{
		{fixture(t, "greenplum/credit-score.txt"), "hash[customer_id]"},
		{"ALTER TABLE credit_score SET DISTRIBUTED BY (band);", "hash[band]"},
		{"CREATE TABLE credit_score (score int) DISTRIBUTED RANDOMLY;", "format=ao_row compression=zlib:1 distribution=random"},
		{"CREATE INDEX by_score ON mart.credit_score (score);", "dead_rows=2320000"},
		{strings.Replace(fixture(t, "greenplum/credit-score.txt"), "2320000", "null", 1), "indexes=[] no_statistics=false rows=80000 dead_rows=?"},
	} {
		var notices []string
		text, notices, _ = planscope.WithFacts(text, "", planscope.Facts{Text: c[0]})
		if got := told(scanOf(t, analyzed.Plan(t, text), "credit_score")); !strings.Contains(got, c[1]) || notices != nil {
			t.Errorf("%s\ngives %s %v", c[0], got, notices)
		}
	}
	if n := strings.Count(text, "-- Planscope table facts"); n != 1 {
		t.Errorf("%d sections", n)
	}
}

func TestDDLAroundPlans(t *testing.T) {
	const create, explain = "CREATE TABLE orders (id int, day date) DISTRIBUTED BY (id);\n", "EXPLAIN SELECT * FROM orders;\n" + ordersPlan + "\n"
	const alter = "ALTER TABLE orders SET DISTRIBUTED BY (day);\n"
	const dump = "--\n-- Greenplum Database database dump\n--\nCREATE FUNCTION f() RETURNS int AS $$\nBEGIN\n RETURN 1;\nEND $$;\n" + create +
		"COPY orders FROM stdin;\n1\tERROR: none\n\\.\n--\n-- Greenplum Database database dump complete\n--\n"
	if p := analyzed.Plan(t, dump+explain); !p.Bound() || len(p.Notices) > 0 || len(p.Tables) != 1 {
		t.Error(p.SQL, p.Notices)
	}
	for text, want := range map[string]string{
		create + explain:                   "[id]",
		explain + create:                   "[id]",
		create + explain + explain:         "[id][id]",
		create + explain + alter + explain: "[id][day]",
		create + explain + alter:           "[id]",
		planscope.WithSQL(ordersPlan, create+"SELECT * FROM orders"): "[id]",
	} {
		got := ""
		for _, p := range analyzed.Report(t, text).Plans {
			got += fmt.Sprint(p.Operators[1].TableFacts.DistributedBy)
		}
		if got != want {
			t.Errorf("%s\ngives %s; want %s", text, got, want)
		}
	}
	if parser.IsFacts(create+"SELECT * FROM orders") || parser.IsFacts("CREATE TABLE t AS SELECT * FROM orders") {
		t.Error("a query is taken for facts")
	}
}

func TestTheDiagnosisUsesFacts(t *testing.T) {
	file := func(name string) string { return plantest.File(t, name) }
	// of writes the same record for each of a plan's tables.
	of := func(name, fields string) (facts string) {
		for _, table := range catalog.UsesOf(analyzed.Plan(t, file(name))).Tables {
			facts += `planscope-facts/1 {"table":["` + strings.Join(table.Parts(), `","`) + `"],` + fields + "}\n"
		}
		return facts
	}
	const clean = `"sizes":{"rows":1000,"dead_rows":0}`
	for _, c := range []struct{ plan, facts, guess, says string }{
		{"facts/greenplum/hub-health.plan", fixture(t, "greenplum/hub-health.txt"), "may lie|dead rows", "lies in its default partition"},
		{"facts/greenplum/credit-score.plan", fixture(t, "greenplum/credit-score.txt"), "looks bloated|look the same", "2.3 M dead rows beside 80 k"},
		{"lessons/bloated-table", of("lessons/bloated-table", clean), "bloated|VACUUM", ""},
		{"lessons/bloated-table", of("lessons/bloated-table", `"format":"heap","sizes":{"rows":1000,"dead_rows":0,"bytes":9e8,"row_bytes":50}`), "dead rows", "mostly empty space"},
		{"slow/greenplum-wide-row-store", of("slow/greenplum-wide-row-store", clean), "may read", "reads whole rows for a few columns"},
		{"slow/greenplum-wide-row-store", of("slow/greenplum-wide-row-store", `"format":"ao_column",`+clean), "orientation = column", ""},
		{"slow/trino-gzip-unsplittable", of("slow/trino-gzip-unsplittable", `"format":"orc"`), "compressed text", ""},
		{"slow/trino-csv", of("slow/trino-csv", `"format":"orc"`), "ORC or Parquet", ""},
		{"slow/trino-csv", of("slow/trino-csv", `"format":"csv"`), "may be stored", "stored as CSV"},
		{"facts/trino/guild-chatter.plan", fixture(t, "trino/tuning.csv"), "If each partition", "1,500 files in 1,500 partitions"},
		{"advice/trino-delta-small-files", of("advice/trino-delta-small-files", `"partitioned_by":[{"column":"day"}]`), "EXECUTE optimize", "by day are too fine"},
		{"slow/trino-small-partitions", of("slow/trino-small-partitions", `"sizes":{"files":9000,"partitions":300}`), "too fine", "EXECUTE optimize"},
	} {
		said := func(p *plan.Plan) (text string) {
			for _, f := range p.Findings {
				text += f.Headline + " " + f.Evidence + " " + f.Caveat + fmt.Sprintln(f.Fixes)
			}
			return text
		}
		guess := regexp.MustCompile(c.guess)
		if !guess.MatchString(said(analyzed.Plan(t, file(c.plan)))) {
			t.Errorf("%s does not guess %q without facts", c.plan, c.guess)
		}
		if got := said(withFacts(t, file(c.plan), c.facts)); guess.MatchString(got) || !strings.Contains(got, c.says) {
			t.Errorf("%s says:\n%s\nwant %q and not %q", c.plan, got, c.says, c.guess)
		}
	}
}

func TestATableThatIsStoredUnevenly(t *testing.T) {
	text := strings.ReplaceAll(fixture(t, "redshift/tickit.plan.txt"), "rows=172456", "rows=1724560000")
	for row, warns := range map[string]bool{"74.3,1724560000": true, "1.5,1724560000": false, "74.3,5000": false} {
		p := withFacts(t, text, "table,diststyle,skew_rows,tbl_rows\nsales,KEY(listid),"+row)
		at := slices.IndexFunc(p.Findings, func(f *plan.Finding) bool { return f.Rule == "uneven-table" })
		if (at >= 0) != warns || warns && !strings.Contains(fmt.Sprint(p.Findings[at].Fixes), "DISTSTYLE EVEN") {
			t.Error(row, plantest.Rules(p))
		}
	}
}

func TestARedactedPlanKeepsItsFactsAndFindings(t *testing.T) {
	for _, pair := range pairs {
		was := withFacts(t, fixture(t, pair[0]+".plan.txt"), fixture(t, pair[1]))
		redacted, err := planscope.Redacted(&planscope.Report{Plans: []*plan.Plan{was}})
		if err != nil {
			t.Fatal(err)
		}
		is := redacted[0].Plans[0]
		if diff := cmp.Diff(plantest.Rules(was), plantest.Rules(is)); diff != "" || len(is.Functions) != len(was.Functions) {
			t.Error(pair, diff, is.Functions)
		}
		for i, op := range was.Operators {
			if diff := cmp.Diff(op.Stored(), is.Operators[i].Stored()); diff != "" {
				t.Error(pair, op.Table, diff)
			}
		}
		for i, f := range was.Findings {
			if len(f.Fixes) != len(is.Findings[i].Fixes) {
				t.Error(pair, f.Fixes, is.Findings[i].Fixes)
			}
		}
	}
}

func TestStoredFacts(t *testing.T) {
	p := withFacts(t, fixture(t, "greenplum/hub-health.plan.txt"), plantest.File(t, "stored/facts-output-v1"))
	if got := told(scanOf(t, p, "comms_log")); !strings.Contains(got, "rows=2000000 dead_rows=0") || len(p.Notices) > 0 {
		t.Error(got, p.Notices)
	}
	// Nothing that was stored may be lost in reading it.
	text := plantest.File(t, "stored/added-facts-v1")
	plans := analyzed.Report(t, text).Plans
	for _, p := range plans {
		if diff := cmp.Diff(p.Given.Added+"\n", p.FactsText); diff != "" || p.FactsText == "" {
			t.Error(diff)
		}
	}
	if len(plans) != 2 || len(plans[1].Functions) != 1 {
		t.Error(len(plans))
	}
}
