package workload_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/workload"
)

// prose gives the report as text, in one line.
func prose(t *testing.T, r *workload.Report) string {
	t.Helper()
	return strings.Join(strings.Fields(export(t, r, planscope.Text)), " ")
}

// event gives a query's JSON as a line of an event log.
func event(t *testing.T, name string) string {
	t.Helper()
	var line bytes.Buffer
	if err := json.Compact(&line, []byte(plantest.Query(t, name))); err != nil {
		t.Fatal(err)
	}
	return line.String() + "\n"
}

var trinoID = regexp.MustCompile(`\d{8}_\d{6}_\d{5}_\w{5}`)

func withID(text string, id int) string {
	return trinoID.ReplaceAllString(text, fmt.Sprintf("20270101_000000_%05d_aaaaa", id))
}

func upTo(text, mark string) string {
	before, _, _ := strings.Cut(text, mark)
	return before
}

func logged(at, statement, node string) string {
	return "2027-01-04 " + at + " UTC [7] LOG:  duration: 0.003 ms  plan:\n\tQuery Text: " + statement +
		"\n\t" + node + "  (cost=0.00..0.01 rows=1 width=4)\n"
}

func TestARunCountsOnce(t *testing.T) {
	shop, log, rows := fixture(t, "shop-before.txt"), fixture(t, "postgres/server.log"), fixture(t, "redshift-views.csv")
	toTheSecond := regexp.MustCompile(`(?m)^(\S+ \d\d:\d\d:\d\d)\.\d+`).ReplaceAllString(log, "$1")
	ping := func(at string) string { return logged(at, "select 1", "Result") }
	quick := "EXPLAIN ANALYZE select 1;\nResult  (cost=0.00..0.01 rows=1 width=4) (actual time=0.001..0.001 rows=1 loops=1)\n"
	for name, c := range map[string]struct {
		files         []string
		runs, repeats int
	}{
		"a copy":                  {[]string{shop, shop}, 27, 27},
		"a copy from Windows":     {[]string{shop, strings.ReplaceAll(shop, "\n", "\r\n")}, 27, 27},
		"a transcript that grew":  {[]string{shop[:strings.LastIndex(shop, "EXPLAIN")], shop}, 27, 26},
		"three forms of a log":    {[]string{log, fixture(t, "postgres/server.csv"), fixture(t, "postgres/server.json")}, 23, 46},
		"a log to the second":     {[]string{fixture(t, "postgres/server.csv"), toTheSecond}, 23, 23},
		"a log that grew":         {[]string{upTo(log, "2027-01-04 21:31:03.297"), log}, 23, 7},
		"JSON and its event":      {[]string{event(t, "insert-iceberg"), event(t, "event-insert-iceberg")}, 1, 1},
		"an event sent twice":     {[]string{event(t, "event-or-join") + event(t, "event-or-join")}, 1, 1},
		"two exports of Redshift": {[]string{rows, upTo(rows, "\n1003,")}, 3, 2},

		"alike but for their ids":         {[]string{withID(event(t, "event-or-join"), 1), withID(event(t, "event-or-join"), 2)}, 2, 0},
		"alike in one millisecond":        {[]string{ping("10:00:00.001") + ping("10:00:00.001")}, 2, 0},
		"alike across a log's rotation":   {[]string{ping("10:00:00.001"), ping("10:00:00.002")}, 2, 0},
		"one more alike in a grown log":   {[]string{ping("10:00:00"), ping("10:00:00") + ping("10:00:00")}, 2, 1},
		"too quick for its times to tell": {[]string{quick, quick + quick}, 3, 0},
		"estimates in two files":          {[]string{redshiftSeed, redshiftSeed}, 2, 0},
		"one id on two clusters":          {[]string{rows, strings.ReplaceAll(rows, "000,", "001,")}, 6, 0},
	} {
		if r := report(t, workload.Setup{}, c.files...); r.Runs != c.runs || r.Repeats != c.repeats || len(r.Unread) > 0 {
			t.Errorf("%s: %d runs and %d repeats, want %d and %d; %v", name, r.Runs, r.Repeats, c.runs, c.repeats, r.Unread)
		}
	}
	if text := prose(t, report(t, workload.Setup{}, shop, shop)); !strings.Contains(text, "Skipped 27 repeats") {
		t.Error(text)
	}
}

func TestAFinishedQueryReplacesItsSnapshot(t *testing.T) {
	running, finished := withID(event(t, "running"), 1), withID(event(t, "event-or-join"), 1)
	want := report(t, workload.Setup{}, finished).Engines[0].Time
	for _, files := range [][]string{{running, finished}, {finished, running}} {
		if r := report(t, workload.Setup{}, files...); r.Runs != 1 || r.Engines[0].Time != want {
			t.Errorf("%d runs of %v, want %v", r.Runs, r.Engines[0].Time, want)
		}
	}
	c := collect(workload.Options{}, running)
	if r, err := c.Report(workload.Setup{}); err != nil || r.Engines[0].Runs != 1 || c.Outdated() {
		t.Fatal(r, err)
	}
	c.Add("later", strings.NewReader(finished))
	if !c.Outdated() {
		t.Error("the report still has the snapshot, and nothing says so")
	}
}

func TestNestedStatementsCountTheirTimeOnce(t *testing.T) {
	log := fixture(t, "postgres/server.log")
	const clientsWaited = 449.7 // the entries without a context, and those within DO and CALL
	for name, text := range map[string]string{
		"text": log, "CSV": fixture(t, "postgres/server.csv"), "JSON": fixture(t, "postgres/server.json"),
		"terse": regexp.MustCompile(`(?m)^.* CONTEXT: .*\n(\t.*\n)*`).ReplaceAllString(log, ""),
	} {
		if got := report(t, workload.Setup{}, text).Engines[0].Time.Value; math.Abs(got-clientsWaited) > 0.2 {
			t.Errorf("%s: %v ms, want %v", name, got, clientsWaited)
		}
	}
	// Another session's statement ran at the same time, and not within it.
	inner := strings.Replace(logged("10:00:00.600", "select 1", "Result"), "0.003", "200.000", 1)
	outer := strings.NewReplacer("0.003", "900.000", "[7]", "[8]").Replace(logged("10:00:01.000", "select f()", "Result"))
	if got := report(t, workload.Setup{}, inner+outer).Engines[0].Time.Value; got != 1100 {
		t.Errorf("two sessions took %v ms", got)
	}
}

func TestStatementsSentTogetherAreToldApart(t *testing.T) {
	runs := map[string]int{}
	for _, q := range report(t, workload.Setup{}, fixture(t, "postgres/server.log")).Engines[0].Queries {
		runs[q.Label] = q.Runs
		if q.PlanChanged {
			t.Errorf("the plan of %q changed", q.Label)
		}
	}
	if runs["select count(*) from orders where amount>5"] != 1 || runs["select max(amount) from orders"] != 1 ||
		runs["select count(*) from stores"] != 3 {
		t.Error(runs)
	}
	const views = "select ';' from a; select 1 from b" // nothing in the plans tells whose they are
	r := report(t, workload.Setup{}, logged("10:00:00", views, "Seq Scan on t")+logged("10:00:00", views, "Seq Scan on u"))
	if queries := r.Engines[0].Queries; len(queries) != 2 || queries[0].Label != "One of these statements: "+views {
		t.Errorf("%+v", queries[0])
	}
}

func TestAFailedStatementIsNamedAndTakesNoPlan(t *testing.T) {
	transcript := fixture(t, "postgres/errors.txt")
	withoutErrors := regexp.MustCompile(`(?m)^(psql:|LINE|HINT| +\^).*\n`).ReplaceAllString(transcript, "")
	for text, failed := range map[string][]string{
		transcript:    {"from nosuch", "pg_sleep(1)", "selec 1", "into audit", "create table stores", "amoun from"},
		withoutErrors: {"from nosuch", "pg_sleep(1)", "selec 1", "into audit", "amoun from"},
	} {
		r := report(t, workload.Setup{}, text)
		var got []string
		for _, q := range r.Engines[0].Queries {
			got = append(got, fmt.Sprintf("%s: %d %s", q.Label, q.Runs, q.Health))
		}
		if want := []string{"select count(*) from orders: 1 healthy", "select count(*) from stores: 2 healthy"}; !slices.Equal(got, want) {
			t.Errorf("%q", got)
		}
		for _, statement := range failed {
			if !strings.Contains(fmt.Sprint(r.Unread), statement) {
				t.Errorf("%q is not named in %v", statement, r.Unread)
			}
		}
	}
}

func TestAScriptsPlansMayFollowAllItsStatements(t *testing.T) {
	const result = "QUERY PLAN\n----------\n Seq Scan on t  (cost=0.00..1.00 rows=5 width=4)\n(1 row)\n\n"
	r := report(t, workload.Setup{}, "EXPLAIN select a from t;\nEXPLAIN select b from t;\n"+result+result)
	if q := r.Engines[0].Queries; len(q) != 2 || q[0].Label != "select a from t" || q[1].Label != "select b from t" || len(r.Unread) > 0 {
		t.Errorf("%+v, %v", q[0], r.Unread)
	}
}

func TestALoggedStatementMayHaveAnyLines(t *testing.T) {
	const sql = "\nexplain analyze\n\ninsert into t\nselect 1"
	entry := func(second int) string {
		return fmt.Sprintf(`2027-01-04 10:00:0%d.000 UTC,"ann","shop",7,LOG,00000,"duration: 5.000 ms  plan:`, second) +
			"\nQuery Text: " + sql + "\nResult  (cost=0.00..0.01 rows=1 width=4)\",,\"" + sql + "\",0\n"
	}
	r := report(t, workload.Setup{}, entry(1)+entry(2))
	if s := r.Engines[0]; s.Time.Value != 10 || s.Queries[0].Runs != 2 || s.Queries[0].Label != "insert into t select 1" || len(r.Unread) > 0 {
		t.Errorf("%+v, %v", s.Queries[0], r.Unread)
	}
}

func TestDamageCostsOnlyItsOwnQuery(t *testing.T) {
	line := func(id int) string { return withID(event(t, "event-or-join"), id) }
	pruned, failed := event(t, "pruned-by-history"), event(t, "failed-analysis")
	const xml = "QUERY PLAN\n <explain xmlns=\"http://www.postgresql.org/2009/explain\">\n </explain>\n(1 row)\n\n"
	for name, c := range map[string]struct {
		text   string
		runs   int
		unread string
	}{
		"a line without its end":   {line(1) + line(2)[:5000] + "\n" + line(3), 2, "secret0:2: the query's JSON is"},
		"a line cut after a comma": {line(1) + line(2)[:strings.Index(line(2), ",")+1] + "\n" + line(3), 2, "secret0:2"},
		"a line without its start": {line(1) + line(2)[5000:] + line(3), 2, "secret0:2"},
		"lines with a prefix":      {"INFO " + line(1)[:5000] + "\nINFO " + line(2), 1, "secret0: the query's JSON is"},
		"a log without its start":  {line(1)[5000:] + line(2), 1, "lost its start"},
		"a list":                   {"[" + line(1) + "," + pruned + "," + line(2) + "]", 2, trinoID.FindString(pruned) + "): this query's plan was pruned"},
		"a list of lines":          {"[\n" + line(1) + ",\n" + failed + ",\n" + line(2) + "]\n", 2, "failed before it had a plan"},
		"a list without its end":   {"[" + line(1) + "," + line(2)[:5000], 1, "query number 2, or of any after it"},
		"another format":           {xml + redshiftSeed, 1, "FORMAT XML"},
		"a row without its id":     {fixture(t, "redshift-views.csv") + "Scan on t\n", 3, "not a whole row"},
	} {
		if r := report(t, workload.Setup{}, c.text); r.Runs != c.runs || len(r.Unread) != 1 || !strings.Contains(prose(t, r), c.unread) {
			t.Errorf("%s: %d runs, and %v", name, r.Runs, r.Unread)
		}
	}
	_, err := collect(workload.Options{}, "hello", "", "["+pruned+","+failed+"]").Report(workload.Setup{})
	for _, want := range []string{"secret0: this is not a plan", "secret1: the input is empty", "pruned", "failed before"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

func TestRedshiftsCSVInAnyOrder(t *testing.T) {
	original := fixture(t, "redshift-views.csv")
	rewrite := func(separator rune, change func(header []string, rows [][]string)) string {
		table, err := csv.NewReader(strings.NewReader(original)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		change(table[0], table[1:])
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = separator
		if err := writer.WriteAll(table); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	withoutLines := func(text string) string {
		return regexp.MustCompile(`secret0:\d+`).ReplaceAllString(prose(t, report(t, workload.Setup{}, text)), "")
	}
	want := withoutLines(original)
	if !strings.Contains(want, "3 runs of 2 queries") {
		t.Fatal(want)
	}
	for name, text := range map[string]string{
		"CR":       strings.ReplaceAll(original, "\n", "\r"),
		"CRLF":     strings.ReplaceAll(original, "\n", "\r\n"),
		"CRCRLF":   strings.ReplaceAll(original, "\n", "\r\r\n"),
		"a title":  "Slow queries\n\n" + original,
		"reversed": rewrite(';', func(_ []string, rows [][]string) { slices.Reverse(rows) }),
		"by time": rewrite(',', func(header []string, rows [][]string) {
			at := slices.Index(header, "time_us")
			slices.SortStableFunc(rows, func(a, b []string) int { return strings.Compare(a[at], b[at]) })
		}),
		"columns": rewrite('\t', func(header []string, rows [][]string) {
			for _, row := range append(rows, header) {
				slices.Reverse(row[:len(row)-3])
			}
		}),
		"headers": rewrite(',', func(header []string, _ [][]string) {
			for i, name := range header {
				header[i] = strings.ToUpper(name[:1]) + strings.NewReplacer("_i", " I", "_", " ").Replace(name[1:])
			}
		}),
	} {
		if got := withoutLines(text); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestPlansAreInTheOrderInWhichTheyRan(t *testing.T) {
	const sql = "select * from t where a = 1"
	r := report(t, workload.Setup{}, logged("11:00:00", sql, "Index Scan using i on t"), logged("10:00:00", sql, "Seq Scan on t"))
	if plans := r.Engines[0].Queries[0].Plans; len(plans) != 2 || plans[0].Place.File != 1 {
		t.Errorf("%+v", plans)
	}
}

func trinoScan(sql, elapsed, cpu, days string) string {
	return sql + "\nTrino version: 434\nQueued: 1.00ms, Analysis: 1.00ms, Planning: 1.00ms, Execution: " + elapsed +
		"\nFragment 1 [SOURCE]\n    CPU: " + cpu + ", Scheduled: " + cpu + ", Input: 9 rows (81B); per task: avg.: 9.00 std.dev.: 0.00, Output: 9 rows (81B)\n" +
		"    TableScan[table = hive:s:t]\n        Layout: [a:bigint]\n        a := a:bigint:REGULAR\n" +
		"        day:date:PARTITION_KEY\n            :: [" + days + "]\n"
}

func TestTrinoIsRankedByCPU(t *testing.T) {
	r := report(t, workload.Setup{}, trinoScan("EXPLAIN ANALYZE select waits from t;", "50.00s", "1.00s", "[1]"),
		trinoScan("EXPLAIN ANALYZE select works from t;", "2.00s", "9.00s", "[1]"))
	if text := prose(t, r); !strings.Contains(text, "Q1: 1 run, 9 s (90% of the CPU time), elapsed 2 s select works") {
		t.Error(text)
	}
}

func TestPartitionFiltersAreCounted(t *testing.T) {
	const all, two = "[1], [2], [3], [4], [5]", "[1], [2]"
	scan := func(sql, days string) string { return trinoScan(sql, "1.00s", "1.00s", days) }
	for name, c := range map[string]struct {
		files []string
		runs  int
	}{
		"by the statement":   {[]string{scan("EXPLAIN ANALYZE select a from t where day < 3;", two)}, 1},
		"only selected":      {[]string{scan("EXPLAIN ANALYZE select a from t where a > 0 group by day;", "[1]")}, 0},
		"one value":          {[]string{scan("", "[1]")}, 1},
		"fewer than another": {[]string{scan("", two), scan("", all)}, 1},
		"nothing tells":      {[]string{scan("", all), scan("", all)}, 0},
	} {
		for _, redact := range []bool{false, true} {
			r, err := collect(workload.Options{Redact: redact}, c.files...).Report(workload.Setup{})
			if err != nil {
				t.Fatal(err)
			}
			runs := 0
			for _, use := range r.Tables[0].Filters {
				runs += use.Runs
			}
			if runs != c.runs {
				t.Errorf("%s, redacted %v: %v", name, redact, r.Tables[0].Filters)
			}
		}
	}
}

// Such a statement once passed for a plan of nine segments, which changed the advice, but not the redacted advice.
func TestSQLThatLooksLikeAPlanIsNone(t *testing.T) {
	for _, sql := range []string{
		`EXPLAIN SELECT * FROM "a (b)" WHERE c IN ('it''s ((', '->  Gather Motion 9:1  (slice9; segments: 9)  (cost=0.00..1.00 rows=1 width=1)');`,
		`EXPLAIN SELECT * FROM t WHERE c = E'a\n  ->  Sort  (cost=1.00..2.00 rows=3 width=4)\nb';`,
	} {
		if r := report(t, workload.Setup{}, greenplumSeed, sql); r.Runs != 1 || !strings.Contains(prose(t, r), "SQL without its plan") {
			t.Errorf("%d runs with %s", r.Runs, sql)
		}
	}
}
