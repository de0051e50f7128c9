package rules_test

// What each piece of evidence leads to, and what may not be said without it.

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// evidence is a plan with its table facts, the rule that must warn first, and patterns for all that the report says.
type evidence struct {
	plan, facts string
	rule        string
	suspected   bool
	says, never string
}

func checkEvidence(t *testing.T, cases map[string]evidence) {
	t.Helper()
	for name, c := range cases {
		p := analyzeWith(t, c.plan, c.facts)
		told := said(p)
		if firstWarning(p) != c.rule || c.rule != "" && p.Findings[0].Suspected != c.suspected {
			t.Errorf("%s: %v\n%s", name, plantest.Rules(p), told)
			continue
		}
		if !regexp.MustCompile("(?s)"+c.says).MatchString(told) || c.never != "" && regexp.MustCompile(c.never).MatchString(told) {
			t.Errorf("%s:\n%s", name, told)
		}
	}
}

// changed is a fixture with some of its text replaced.
func changed(t *testing.T, name string, pairs ...string) string {
	t.Helper()
	text := plantest.File(t, name)
	result := strings.NewReplacer(pairs...).Replace(text)
	if result == text {
		t.Fatalf("%s has none of %q", name, pairs)
	}
	return result
}

// filtered is a Greenplum scan that reads 2 M rows on each segment, at the usual pace, and keeps 50.
func filtered(table, filter string) string {
	return gathered("200", "900.0") + "->  Seq Scan on " + table +
		"  (cost=0.00..60000.00 rows=50 width=8) (actual time=1.0..900.0 rows=50 loops=1)\nFilter: " + filter +
		"\nOptimizer: Postgres-based planner"
}

func TestDearExpressionsGetTheirEnginesCure(t *testing.T) {
	const rule = "costly-expression"
	list := func(n int) string {
		return filtered("bill", "((day >= '2024-01-01'::date) AND (no = ANY ('{"+strings.Repeat(`"a,b",`, n-1)+"z}'::text[])))")
	}
	fee := changed(t, "facts/greenplum/tuning", `"arguments" : ""`, `"arguments" : "integer"`)
	checkEvidence(t, map[string]evidence{
		"a lambda":        {"facts/trino/care-sla.plan", "", rule, false, `The lambda in filter runs.*arithmetic`, `ORC|own function|single split`},
		"TRY":             {"sql/reward-values", "", rule, false, `TRY runs 2 times.*exception`, `(?i)\$internal|own function`},
		"a row as JSON":   {"sql/handset-mix", "", rule, false, `device\.field`, `jsonb|OFFSET`},
		"text as JSON":    {changed(t, "sql/handset-mix", "device:struct<", "device:string<"), "", rule, false, `Parse device once`, `jsonb|OFFSET`},
		"Trino's own":     {changed(t, "sql/reward-values", `"$internal$try"`, "hamming_distance"), "", rule, false, `runs`, `own function`},
		"a long list":     {list(1400), "", rule, false, `IN list of 1,400 values`, `INDEX`},
		"a short list":    {list(99), "", "no-pushdown", false, `CREATE INDEX ON bill \(no, day\);`, `IN list`},
		"a constant call": {"facts/greenplum/month-to-date.plan", "", rule, false, `never change.*ALTER FUNCTION edw\.open_period_start\(\) STABLE;`, `VERBOSE`},
		"with arguments":  {changed(t, "facts/greenplum/month-to-date.plan", "_start()", "_start(1)"), "", rule, false, `declare it STABLE.*\(SELECT edw\.open_period_start\(1\)\)`, `ALTER FUNCTION`},
		"and their types": {changed(t, "facts/greenplum/month-to-date.plan", "_start()", "_start(1)"), fee, rule, false, `ALTER FUNCTION edw\.open_period_start\(integer\) STABLE;`, ``},
		"of a parameter":  {changed(t, "facts/greenplum/month-to-date.plan", "_start())", "_start($0))"), "", rule, false, `never change`, `STABLE|VOLATILE`},
	})
}

func TestTheSQLStandsInForVerbose(t *testing.T) {
	perRow := plantest.File(t, "slow/greenplum-plpgsql-per-row")
	grouping := func(value string) string {
		return "EXPLAIN ANALYZE SELECT status, sum(" + value + ") FROM orders WHERE order_ts >= '2024-09-01' GROUP BY status;\n" + perRow
	}
	scan := gathered("40000", "900.0") + ran("Seq Scan on t", "10000", "890.0")
	checkEvidence(t, map[string]evidence{
		"no SQL":           {perRow, "", "unexplained", false, `VERBOSE`, `likeliest`},
		"a function":       {grouping("to_usd(amount, currency)"), "", "costly-expression", false, `to_usd runs for every row of orders`, `VERBOSE`},
		"no function":      {grouping("amount"), "", "unexplained", false, `Time this step`, `VERBOSE|sum runs`},
		"verbose already":  {strings.Replace(perRow, "Group Key: status", "Output: status\nGroup Key: status", 1), "", "unexplained", false, ``, `VERBOSE`},
		"or else the scan": {"EXPLAIN ANALYZE SELECT score(a) FROM t;\n" + scan, "", "costly-expression", true, `score may be what`, `VERBOSE`},
	})
}

func TestStorageIsBlamedAsFarAsItIsKnown(t *testing.T) {
	const period = "((day >= '2024-11-01'::date) AND (day <= '2024-11-07'::date))"
	const text = "CREATE TABLE hive.toll.trips_csv (id varchar) WITH (format = 'CSV');"
	checkEvidence(t, map[string]evidence{
		"dead rows":            {"slow/greenplum-bloated-long-rows", "", "bloated-table", true, `pg_relation_size`, `VACUUM FULL \w+;`},
		"a slow partition":     {"sql/hub-health", "", "large-partition", true, `pg_relation_size.*SPLIT DEFAULT PARTITION`, `bloated|VACUUM|VERBOSE`},
		"with its facts":       {"sql/hub-health", plantest.File(t, "facts/greenplum/hub-health"), "large-partition", false, `comms_log_1_prt_other is its largest`, `bloated|pg_relation_size`},
		"named as a default":   {filtered("log_1_prt_other", period), "", "large-partition", true, `default partition`, `INDEX`},
		"named as a month":     {filtered("log_1_prt_m11", period), "", "no-pushdown", false, `INDEX`, `default partition`},
		"delete files":         {"advice/trino-iceberg-delete-files", "", "bloated-table", false, `ALTER TABLE iceberg\.cdc\.wallets EXECUTE optimize;`, `VACUUM`},
		"hardly any":           {changed(t, "advice/trino-iceberg-delete-files", "10914000000", "10914"), "", "unexplained", false, `"wallets\$snapshots"`, `optimize`},
		"an unknown format":    {"slow/trino-csv", "", "dominant-scan", true, `SHOW CREATE TABLE hive\.toll\.trips_csv;`, `as it is stored`},
		"a known one":          {"slow/trino-csv", text, "dominant-scan", false, `CREATE TABLE hive\.toll\.trips_csv_by_column WITH`, `SHOW CREATE`},
		"small files":          {"facts/trino/guild-chatter.plan", "", "small-files", false, `FROM iceberg\.live\."chat_messages\$partitions";.*too fine`, `optimize`},
		"one split":            {"slow/trino-gzip-unsplittable", "", "one-split", true, `may be one compressed text file`, ``},
		"half of a filter":     {filtered("t", "((day >= '2024-01-01'::date) AND (note ~~ '%x%'::text))"), "", "no-pushdown", false, `CASE WHEN \(day >= '2024-01-01'::date\)`, `CREATE INDEX`},
		"a hidden sort key":    {"advice/redshift-function-on-filter-column", "", "no-pruning", false, `bare logged_at.*only if the sort key`, ``},
		"another sort key":     {"advice/redshift-function-on-filter-column", "CREATE TABLE sensor_log (id int, logged_at timestamp) SORTKEY (id);", "", false, ``, `hides`},
		"the latest partition": {"advice/redshift-latest-partition-subquery", "", "no-pruning", false, `svv_external_partitions`, ``},
	})
}

func TestWaitsAndWritesGetTheirEnginesCure(t *testing.T) {
	const splits, writer = "advice/trino-split-generation-wait", "advice/trino-one-writer-does-all"
	even := []string{"193469779.44", "1.00", "974.68%", "1.00%", "331.66%", "1.00%", "    Amount of input data processed by the workers for this stage might be skewed\n", ""}
	checkEvidence(t, map[string]evidence{
		"JIT":              {"advice/gp-jit-taken-for-bloat", "", "slow-start", false, `rest of the run took 3\d\d ms.*SET jit = off;`, `bloated|is kept`},
		"splits":           {splits, "", "source-wait", false, `ALTER TABLE iceberg\.web\.page_hits EXECUTE optimize_manifests;`, `quiet`},
		"an older Trino":   {changed(t, splits, "version: 479", "version: 434"), "", "source-wait", false, `for its splits`, `optimize_manifests`},
		"a dynamic filter": {changed(t, splits, "wait time: 1.14m", "wait time: 1.14m\n           Dynamic filters:\n               - df_1, ALL, collection time=1.10m"), "", "", false, ``, `its splits`},
		"one writer":       {writer, "", "skew", false, `Trino itself warns.*use_preferred_write_partitioning = false;`, ``},
		"even writers":     {changed(t, writer, even...), "", "", false, ``, `skew`},
		"slow writers":     {changed(t, writer, append(even, "35.65m", "3.57h", "39.03m", "3.63h")...), "", "slow-write", false, `compression_codec`, `function`},
		"memory in 7":      {"advice/gp7-spill-ratio-is-gone", "", "spill", false, `SET statement_mem`, `memory_spill_ratio`},
		"memory in 6":      {"slow/greenplum-spill", "", "spill", false, `memory_spill_ratio`, ``},
	})
}

func TestORCAsReasonIsQuoted(t *testing.T) {
	f := finding(analyze(t, "advice/gp-fallback-reason-dropped"), "orca-fallback")
	if f == nil || !f.Alarms() || !strings.Contains(f.Evidence, "Multiple Distinct") || f.Fixes[1].SQL != "SET optimizer_enable_multiple_distinct_aggs = on;" {
		t.Errorf("%+v", f)
	}
}

func TestWrongEstimatesAreExplainedByWhatIsShown(t *testing.T) {
	const guessed = "advice/trino-underestimate-not-correlation"
	checkEvidence(t, map[string]evidence{
		"a loop above":  {"sql/contractor-invoice", "", "misestimate", false, `ANALYZE stg\.contractor_line;`, `far more than its rows`},
		"a pattern":     {guessed, "", "misestimate", false, `cannot tell how many rows pass NOT \(tags LIKE`, `independent|others imply`},
		"plain columns": {changed(t, guessed, "(NOT (tags LIKE varchar '%synthetic%'))", "(tags = varchar 'a')"), "", "misestimate", false, `which they may not be`, ``},
	})
}

func TestAPartitionedTableThatORCATakesToBeEmpty(t *testing.T) {
	const name = "advice/gp-empty-root"
	estimated := regexp.MustCompile(`\(actual time.*|\(never executed\)|(?m)^ *(Extra Text|Sort Method|Partitions scanned|Planning|\(slice|Memory|Execution|\(\d+ rows).*\n`).
		ReplaceAllString(plantest.File(t, name), "")
	checkEvidence(t, map[string]evidence{
		"as it ran":          {name, "", "missing-stats", false, `ROOTPARTITION.*ANALYZE big2;`, `stale`},
		"as estimated":       {estimated, "", "missing-stats", false, `ANALYZE big2;`, ``},
		"one of them may be": {strings.Replace(estimated, "selected: 4", "selected: 1", 1), "", "", false, ``, `no statistics`},
	})
}

func TestSkewShowsInAJoinsThreads(t *testing.T) {
	join := func(deviation string) string {
		return fragment(1, "HASH", "SINGLE []") +
			strings.TrimPrefix(tr("InnerJoin[criteria = (a = b), distribution = PARTITIONED]", "2.00s", "8000000",
				"Left (probe) Input avg.: 250000.00 rows, Input std.dev.: "+deviation), "└─ ") +
			tr("RemoteSource[sourceFragmentIds = [2]]", "0.10s", "8000000") + tr("RemoteSource[sourceFragmentIds = [3]]", "0.10s", "900000") +
			fragment(2, "SOURCE", "HASH [a]") + strings.TrimPrefix(tr("TableScan[table = hive:web:t]", "0.50s", "8000000"), "└─ ") +
			fragment(3, "SOURCE", "HASH [b]") + strings.TrimPrefix(tr("TableScan[table = hive:web:u]", "0.10s", "900000"), "└─ ")
	}
	if f := finding(analyze(t, join("450.00%")), "skew"); f == nil || !f.Alarms() || !strings.Contains(f.Headline, "join is skewed on a") {
		t.Errorf("%+v", f)
	}
	if f := finding(analyze(t, join("150.00%")), "skew"); f != nil {
		t.Errorf("%+v", f)
	}
}

func TestATableThatMayBeReplicatedIsCountedOnce(t *testing.T) {
	join := func(held string) string {
		return gathered("4", "900.0") + ran("Aggregate", "1", "900.0") + ran("Hash Join", "100000", "890.0") + "Hash Cond: (f.k = d.k)\n" +
			ran("Seq Scan on f", "100000", "40.0") + ran("Hash", held, "700.0") + ran("Seq Scan on d", held, "150.0") + "Optimizer: GPORCA"
	}
	for _, c := range []struct {
		held, facts string
		larger      bool
	}{
		{"350000", "", false}, {"1300000", "", true},
		{"350000", "CREATE TABLE d (k int) DISTRIBUTED REPLICATED;", false}, {"350000", "CREATE TABLE d (k int) DISTRIBUTED BY (k);", true},
	} {
		if p := analyzeWith(t, join(c.held), c.facts); (finding(p, "build-side") != nil) != c.larger {
			t.Errorf("%+v:\n%s", c, said(p))
		}
	}
}

func TestOnlyASketchHasGapsAndItAsksForTheSQL(t *testing.T) {
	for _, c := range slow {
		p := analyze(t, c[0])
		for _, f := range p.Findings {
			for i, fix := range f.Fixes {
				asks := strings.Contains(f.Caveat, "Add the query's SQL")
				if fix.Kind != plan.AdviceFix && strings.Contains(fix.SQL, "...") || fix.Sketch && asks != (p.SQL == "") {
					t.Errorf("%s: %+v, but %s", c[0], fix, f.Caveat)
				}
				if i > 0 && f.Fixes[i-1].Changes && !fix.Changes {
					t.Errorf("%s: %q comes after a fix that changes the result", c[0], fix.Advice)
				}
			}
		}
	}
}
