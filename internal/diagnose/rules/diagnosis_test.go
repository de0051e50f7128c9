package rules_test

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// Each slow plan, the rule that must come first, and what its verdict must say.
var slow = [][3]string{
	{"slow/greenplum-campaign-tail", "dear-step", "may walk its index"},
	{"slow/greenplum-film-funnel", "wide-rows", "Select only the columns of page_views"},
	{"slow/greenplum-load-checks", "needless-work", "only to see whether there is one"},
	{"slow/greenplum-product-mix", "dear-step", "calls of sum"},
	{"slow/greenplum-queue-times", "dear-step", "14 calls of percentile_cont"},
	{"slow/greenplum-tier-spend", "needless-work", "sorted to make only"},
	{"slow/greenplum-web-visits", "dear-step", "Compare visitor_key byte by byte"},
	{"slow/greenplum-fleet-scorecard", "join-explosion", "The join on meter_id multiplies its rows 3×"},
	{"slow/greenplum-key-accounts", "late-aggregate", "only after the join with meter, supply_point and 2 more"},
	{"slow/greenplum-closing-reads", "late-filter", "only after the window, so Sort spills"},
	{"slow/trino-came-back", "join-explosion", "A correlated subquery runs as a join"},
	{"slow/trino-daily-activity", "needless-work", "No column of guilds, players and sessions is used"},
	{"slow/trino-hall-of-fame", "needless-work", "max(score, 3)"},
	{"slow/trino-player-value", "join-explosion", "so 3 COUNT(DISTINCT)"},
	{"slow/trino-payer-playtime", "computed-join-key", "surrogate key"},
	{"advice/gp-count-distinct-sorts", "needless-work", "The DISTINCT aggregate on reader_code sorts"},
	{"advice/gp-partial-aggregate-removes-nothing", "needless-work", "removes almost no rows"},
	{"advice/gp-top-n-per-group-spills", "needless-work", "to keep 450, so Sort spills"},
	{"advice/gp-two-distincts-called-three", "many-distincts", "2 COUNT(DISTINCT)"},
	{"advice/gp-huge-motion-called-healthy", "redistribute", "is moved across the network"},
	{"advice/trino-merge-reads-whole-target", "unneeded-rows", "the MERGE's ON"},
	{"advice/trino-time-filter-reads-all", "unneeded-rows", "6.4 bn rows of inverter_samples are read"},
	{"slow/greenplum-bad-join-key", "redistribute", "Both sides of the join on order_id"},
	{"lessons/bloated-table", "bloated-table", "may be bloated with dead rows"},
	{"slow/greenplum-cast-partkey-planner", "no-pruning", "a cast to date hides order_ts"},
	{"slow/greenplum-correlated-subquery-planner", "correlated-subplan", "for each row of customers"},
	{"slow/greenplum-ctas-bad-key", "skew", "The write is skewed on status"},
	{"slow/greenplum-default-value-skew", "skew", "The join is skewed on cust_id: one segment gets 87%"},
	{"slow/greenplum-global-window", "single-node", "without PARTITION BY runs on the coordinator"},
	{"slow/greenplum-hash-join-off", "planner-settings", "Reset enable_hashjoin"},
	{"slow/greenplum-join-fanout", "join-explosion", "The join on store_id multiplies"},
	{"slow/greenplum-join-filter", "join-filter", "Join on a bucket"},
	{"slow/greenplum-key-type-mismatch", "redistribute", "the same type"},
	{"slow/greenplum-multi-distinct", "many-distincts", "3 COUNT(DISTINCT)"},
	{"slow/greenplum-not-in", "large-broadcast", "NOT EXISTS"},
	{"slow/greenplum-or-join", "cross-join", "UNION ALL"},
	{"slow/greenplum-orca-fallback", "correlated-subplan", "A subquery on sales_2024"},
	{"slow/greenplum-plpgsql-filter-planner", "costly-expression", "to_usd"},
	{"slow/greenplum-plpgsql-per-row", "unexplained", "µs a row"},
	{"slow/greenplum-range-join", "cross-join", "Join on a bucket"},
	{"slow/greenplum-rownumber-hot-key", "skew", "skewed on device: one segment gets 83% of the rows, so Sort spills"},
	{"lessons/large-result", "large-result", "sends 2 M rows to the client"},
	{"slow/greenplum-sort-in-subquery", "large-sort", "Drop the subquery's ORDER BY"},
	{"slow/greenplum-spill", "spill", "more memory"},
	{"slow/greenplum-stale-stats", "misestimate", "so stg_events is copied to every segment"},
	{"slow/greenplum-stale-stats-planner", "misestimate", "Refresh the statistics"},
	{"lessons/stored-skew", "skew", "clicks_by_customer is stored unevenly"},
	{"slow/greenplum-storage-skew-by-status", "skew", "orders_by_status may be stored unevenly"},
	{"slow/greenplum-trunc-partkey", "no-pruning", "date_trunc() hides order_ts"},
	{"lessons/needless-distinct", "needless-distinct", "UNION ALL"},
	{"lessons/dominant-scan", "dominant-scan", "only the columns"},
	{"slow/trino-cte-reevaluated", "repeated-scan", "computed 4 times"},
	{"slow/trino-function-on-join-key", "computed-join-key", "replace() around dt"},
	{"slow/trino-gzip-unsplittable", "one-split", "single split"},
	{"slow/trino-iceberg-function-on-partition", "no-pruning", "format_datetime() hides ts"},
	{"slow/trino-join-then-distinct", "needless-distinct", "EXISTS"},
	{"slow/trino-json-reparse", "costly-expression", "json_parse runs 6 times"},
	{"slow/trino-many-count-distinct", "many-distincts", "5 COUNT(DISTINCT)"},
	{"slow/trino-no-partition-filter", "no-pruning", "Add a filter on dt"},
	{"slow/trino-not-in-big-subquery", "not-in", "NOT EXISTS"},
	{"slow/trino-null-key-skew", "skew", "skewed on user_id"},
	{"slow/trino-or-join", "cross-join", "UNION ALL"},
	{"slow/trino-order-by-no-limit", "large-sort", "Add a LIMIT"},
	{"slow/trino-range-join", "cross-join", "Join on a bucket"},
	{"lessons/costly-expression", "costly-expression", "regexp_extract"},
	{"slow/trino-selfjoin-running-total", "join-explosion", "window function"},
	{"slow/trino-small-partitions", "small-files", "Count the files and the partitions"},
	{"slow/trino-source-filter", "no-pushdown", "source database"},
	{"slow/trino-union-distinct", "needless-distinct", "UNION ALL"},
	{"slow/trino-unnest-blowup", "row-expansion", "into 365 rows"},
	{"slow/trino-window-frame", "window-frame", "recomputes its frame"},
	{"slow/trino-window-hot-key", "skew", "skewed on device_id"},
	{"slow/trino-window-hot-key-small", "skew", "one thread gets up to 82%"},
	{"slow/trino-writer-many-files", "small-files", "The write makes about 370"},
	{"slow/trino-wrong-build-side", "build-side", "Swap the two tables"},
	{"advice/chained-fanout", "join-explosion", "3 joins in a row"},
	{"slow/trino-cte-reordered", "repeated-scan", "claims is scanned 4 times"},
	{"slow/trino-window-distinct", "window-for-one-value", "one value for each member_id"},
	{"slow/trino-small-partitions-written", "small-files", "The write makes"},
	{"slow/trino-function-in-join", "costly-expression", "levenshtein_distance"},
	{"slow/greenplum-selfjoin-subqueries", "join-explosion", "instead of the self-join"},
	{"slow/greenplum-join-after-window", "late-filter", "only after the window"},
	{"slow/greenplum-or-above-cross-join", "join-filter", "each arm of the OR"},
	{"slow/greenplum-key-in-arithmetic", "join-filter", "Rearrange r.period - b.period = 1"},
	{"slow/greenplum-group-by-unique", "needless-distinct", "The GROUP BY over parcels removes no rows"},
	{"slow/greenplum-numeric-logarithm", "costly-expression", "double precision"},
	{"slow/trino-join-after-aggregate", "late-filter", "only after the aggregate"},
	{"slow/trino-intersect", "late-filter", "INTERSECT groups all the rows"},
	{"slow/greenplum-skew-behind-gather", "skew", "sk may be stored unevenly"},
	{"slow/greenplum-bloated-long-rows", "bloated-table", "Compare the room"},
	{"slow/greenplum-loop-on-equality", "planner-settings", "Reset enable_hashjoin"},
	{"slow/greenplum-filter-beside-partkey", "no-pruning", "filters on day_no instead of the partition key"},
	{"slow/trino-frame-under-equality", "window-frame", "recomputes its frame"},
	{"slow/trino-narrow-gzip", "one-split", "single split"},
	{"lessons/repeated-cte", "repeated-scan", "over 5 stages"},
	{"slow/greenplum-sorted-grouping", "spill", "enable_hashagg"},
	{"slow/greenplum-slow-planning", "slow-start", "Planning took"},
	{"slow/trino-two-joins-after-window", "late-filter", "only after the window"},
	{"slow/greenplum-filter-on-large-build", "join-filter", "far more pairs"},
	{"slow/trino-top-with-tiebreak", "late-filter", "picked only after the join"},
	{"slow/greenplum-numeric-power", "costly-expression", "numeric power runs"},
	{"slow/greenplum-join-after-except", "late-filter", "only after the EXCEPT, so Sort spills"},
	{"slow/greenplum-join-after-distinct-on", "late-filter", "only after the DISTINCT"},
	{"slow/greenplum-json-reparse", "costly-expression", "json cast runs at least 2 times"},
	{"slow/greenplum-series", "row-expansion", "generate_series turns each row"},
	{"slow/greenplum-function-on-lookup", "no-pushdown", "All of reads is read"},
	{"slow/greenplum-deep-offset", "large-sort", "OFFSET sorts 1.5 M rows of reads to return the last 100"},
	{"slow/greenplum-group-by-wide-keys", "late-aggregate", "Aggregate by account_id alone first"},
	{"slow/greenplum-array-join", "cross-join", "with UNNEST"},
	{"slow/greenplum-wide-row-store", "dominant-scan", "may read whole rows for a few columns"},
	{"slow/greenplum-partkey-as-text", "no-pruning", "compares posted_on as text"},
	{"slow/trino-deep-offset", "large-sort", "OFFSET sorts 1.5 M rows of trips"},
	{"slow/trino-group-by-wide-keys", "late-aggregate", "trips is grouped only after the join with accounts"},
	{"slow/trino-correlated-inequality", "join-explosion", "A correlated subquery runs as a join"},
	{"slow/trino-latest-after-join", "join-explosion", "Pick the top row for each account_id before the join"},
	{"slow/trino-array-join", "cross-join", "with UNNEST"},
	{"slow/trino-array-agg", "costly-expression", "array_agg has put every row of trips"},
	{"slow/trino-csv", "dominant-scan", "may be stored as text"},
	{"slow/trino-window-on-joined-key", "skew", "skewed on road"},
	{"slow/trino-filter-beside-partkey", "no-pruning", "filters on batch_no instead of the partition key"},
	{"slow/trino-json-filter-in-every-partition", "dominant-scan", "may be stored as text"},
	{"slow/greenplum-join-after-rank", "late-filter", "only after the window, so Sort spills"},
	{"slow/trino-join-after-latest-row", "late-filter", "join with patients comes only after the window"},
	{"slow/greenplum-or-join-reordered", "cross-join", "Give each arm of the OR its own join"},
	{"slow/greenplum-not-in-two-columns", "not-in", "NOT IN compares every row of calls"},
	{"slow/trino-surrogate-key", "single-node", "a column that is already unique"},
	{"slow/greenplum-function-in-aggregate", "costly-expression", "fee runs for every row of tickets"},
	{"slow/greenplum-in-under-or", "correlated-subplan", "LEFT JOIN the subquery's DISTINCT keys"},
	{"slow/greenplum-surrogate-key", "single-node", "a column that is already unique"},
	{"slow/greenplum-distincts-of-keys", "many-distincts", "count it without DISTINCT"},
	{"slow/greenplum-join-after-aggregate", "late-filter", "only after the aggregate, so HashAggregate spills"},
	{"slow/greenplum-partkey-as-text-range", "no-pruning", "compares sale_date as text"},
	{"slow/greenplum-join-key-as-text", "redistribute", "the same type"},
	{"slow/trino-outer-join-on-in", "cross-join", "one for each arm of the OR"},
	{"slow/trino-join-on-in", "cross-join", "Give each arm of the OR its own join"},
	{"slow/trino-cte-of-small-groups", "repeated-scan", "tickets is scanned 4 times"},
	{"slow/trino-date-through-text", "costly-expression", "instead of going through text"},
	{"slow/trino-many-likes", "costly-expression", "LIKE runs 4 times"},
	{"slow/trino-huge-limit", "large-sort", "a huge LIMIT keeps 2 M rows"},
	{"slow/trino-distinct-over-join", "needless-distinct", "Drop the DISTINCT"},
	{"slow/trino-lambda", "costly-expression", "split runs for every row"},
	{"slow/greenplum-correlated-inequality", "correlated-subplan", "on its whole condition"},
	{"slow/greenplum-correlated-on-two-keys", "correlated-subplan", "once for all keys"},
	{"slow/greenplum-range-join-reordered", "join-filter", "Join on a bucket"},
	{"slow/greenplum-hot-value-in-self-join", "join-explosion", "A hot value makes the join on patient_id multiply"},
	{"slow/greenplum-substring-pattern", "costly-expression", "regexp match (substring) runs"},
	{"slow/greenplum-function-after-join", "costly-expression", "every row of the join of encounters"},
	{"slow/greenplum-view-hides-partkey", "no-pruning", "to_char() hides dt"},
	{"slow/greenplum-stale-stats-in-four-joins", "misestimate", "expected 12 rows from stg_sessions"},
	{"slow/trino-two-partition-keys", "small-files", "Count the files and the partitions"},
	{"slow/trino-fan-out-after-lookups", "join-explosion", "The join on item_id, dt multiplies"},
	{"lessons/single-node", "single-node", "work the rank out from a running sum"},
	{"sql/account-activity", "needless-distinct", "UNION ALL"},
	{"sql/support-case-4471", "no-pushdown", "Partition or bucket the table by receipt"},
	{"slow/greenplum-credit-exposure", "avoidable-work", "The array (SELECT ids FROM held)::int[] is searched"},
	{"slow/greenplum-partner-scorecard", "costly-expression", "Parse e.payload once"},
	{"slow/trino-remote-surcharge", "join-filter", "distinct values or buckets of s.postcode"},
	{"slow/trino-repeat-buyers", "needless-work", "6 windows each sort"},
	{"slow/greenplum-handling-index", "unexplained", "may be slow because it calls power"},
	{"slow/trino-cold-chain-alerts", "unexplained", "Start the pattern with its rarest part"},
	{"slow/trino-lane-volumes", "costly-expression", "Aggregate the rows once"},
	{"slow/greenplum-kpi-tiles", "repeated-scan", "Read lines once"},
	{"sql/hub-health", "large-partition", "may lie in a huge default partition"},
	{"advice/trino-iceberg-delete-files", "bloated-table", "10.2 GB of delete files"},
	{"advice/trino-one-writer-does-all", "skew", "The write is skewed on called_at"},
	{"advice/trino-split-generation-wait", "source-wait", "waits 1.1 min for its splits"},
	{"advice/costly-rows", "costly-expression", "score_essay"},
	{"advice/date-trunc-on-partition-key", "no-pruning", "hides sold_at"},
	{"advice/driver-skew", "skew", "one thread"},
	{"advice/explosion-buried", "join-explosion", "so Hash Join on reader spills"},
	{"advice/jdbc-filter-advice", "no-pushdown", "source database"},
	{"advice/motion-wait", "slow-worker", "slow segment"},
	{"advice/orca-empty-table", "missing-stats", "kiln_firings has no statistics"},
	{"advice/pruning-wrong-column", "no-pushdown", "an index"},
	{"advice/scan-wait", "source-wait", "waits 2.1 min for its source database"},
	{"advice/stored-skew", "skew", "distribution key"},
	{"advice/trino-delta-small-files", "small-files", "5,000 small files"},
	{"advice/trino-slow-planning", "slow-start", "Planning took 58.2 s"},
}

func TestTheCauseComesFirst(t *testing.T) {
	for _, c := range slow {
		p := analyze(t, c[0])
		if firstWarning(p) != c[1] || !strings.Contains(p.Verdict, c[2]) || p.Health != plan.Sick {
			t.Errorf("%s: %v\n%s", c[0], plantest.Rules(p), p.Verdict)
		}
	}
}

func healthy(t *testing.T) (names []string) {
	paths, err := filepath.Glob("../../../testdata/healthy/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no healthy plans:", err)
	}
	for _, path := range paths {
		names = append(names, "healthy/"+strings.TrimSuffix(filepath.Base(path), ".txt"))
	}
	return append(names, "advice/partial-agg-estimate", "advice/lateral-unnest", "advice/cast-on-a-parameter", "advice/redshift-filter-on-distkey",
		"lessons/full-scan", "lessons/group-by", "lessons/broadcast-join", "lessons/motions", "lessons/ds-collocated", "trino/six-way-join.analyze")
}

func TestHealthyPlansDoNotWarn(t *testing.T) {
	for _, name := range healthy(t) {
		if p := analyze(t, name); firstWarning(p) != "" || p.Health == plan.Sick {
			t.Errorf("%s: %s", name, p.Verdict)
		}
	}
}

func TestOneFaultGetsOneWarning(t *testing.T) {
	for _, name := range []string{"slow/trino-outer-join-on-in", "slow/trino-cte-of-small-groups"} {
		if p := analyze(t, name); slices.ContainsFunc(p.Findings[1:], (*plan.Finding).Alarms) {
			t.Errorf("%s: %v", name, plantest.Rules(p))
		}
	}
}

func TestBranchesOfAUnionAreNotToldToAggregate(t *testing.T) {
	f := finding(analyze(t, "healthy/trino-union-all-load"), "repeated-scan")
	if !strings.Contains(f.Fixes[0].Advice, "branches with OR") || f.Share.Value > 0.2 {
		t.Error(f.Fixes, f.Share)
	}
}

func TestASlowGatherWaitsOnlyIfItsRowsCannotExplainIt(t *testing.T) {
	for rows, want := range map[int]string{400_000: "large-result", 400: "slow-worker"} {
		text := fmt.Sprintf(`Gather Motion 4:1  (slice1; segments: 4)  (cost=0.00..600.00 rows=%[1]d width=80) (actual time=3.000..8000.000 rows=%[1]d loops=1)
  ->  Seq Scan on t  (cost=0.00..440.00 rows=%[2]d width=80) (actual time=0.100..20.000 rows=%[2]d loops=1)
Optimizer: GPORCA
Execution Time: 8010.000 ms`, rows, rows/4)
		if p := analyze(t, text); firstWarning(p) != want {
			t.Errorf("%d rows: %s", rows, p.Verdict)
		}
	}
}

func TestAScanThatALimitStopsIsNotJudgedByItsRows(t *testing.T) {
	for _, name := range []string{"healthy/trino-plain-limit", "healthy/trino-limit-after-join"} {
		if p := analyze(t, name); p.Health != plan.Healthy || !strings.Contains(p.Verdict, "A LIMIT stops it early") {
			t.Errorf("%s: %s", name, p.Verdict)
		}
	}
}

var rowsAndTimes = regexp.MustCompile(`cost=[\d.]+|(rows=|rows: |time=|\.\.|[Tt]ime: |avg\.: |dev\.: |p\d\d=|min=|max=|ms_)?(\d+(?:\.\d+)?)( rows?[ ,\n]|ns\b|us\b|ms\b|s\b|m\b|%)?`)

// thousandfold scales a plan's rows and times, and leaves its costs, bytes, loops and percentages.
func thousandfold(text string) string {
	return rowsAndTimes.ReplaceAllStringFunc(text, func(match string) string {
		parts := rowsAndTimes.FindStringSubmatch(match)
		before, after := parts[1], parts[3]
		number, err := strconv.ParseFloat(parts[2], 64)
		if err != nil || after == "%" || before == "" && after == "" {
			return match
		}
		return before + strconv.FormatFloat(number*1000, 'f', -1, 64) + after
	})
}

var costsAndBytes = regexp.MustCompile(`(cost=[\d.]+\.\.|rows? \()(\d+(?:\.\d+)?)`)

// These diagnoses rest on the cost or the bytes of a row, so those must grow with the rows.
var byRowSize = []string{"slow/greenplum-function-on-lookup", "slow/greenplum-wide-row-store", "slow/trino-group-by-wide-keys"}

func thousandfoldCostsAndBytes(text string) string {
	return costsAndBytes.ReplaceAllStringFunc(text, func(match string) string {
		parts := costsAndBytes.FindStringSubmatch(match)
		number, _ := strconv.ParseFloat(parts[2], 64)
		return parts[1] + strconv.FormatFloat(number*1000, 'f', 2, 64)
	})
}

func TestAThousandTimesTheSizeHasTheSameDiagnosis(t *testing.T) {
	for _, c := range slow {
		text := thousandfold(plantest.File(t, c[0]))
		if slices.Contains(byRowSize, c[0]) {
			text = thousandfoldCostsAndBytes(text)
		}
		small, large := analyze(t, c[0]), analyze(t, text)
		was, is := small.Operators[0].Output().Value, large.Operators[0].Output().Value
		if math.Abs(is/was-1000) > 1 {
			t.Errorf("%s was not scaled: %v rows and %v", c[0], was, is)
		}
		if firstWarning(large) != c[1] {
			t.Errorf("%s: %v", c[0], plantest.Rules(large))
		}
	}
}

func TestEachSickLessonShowsItsRuleFirst(t *testing.T) {
	shown := 0
	for _, rule := range rules.All {
		name := "lessons/" + rule.ID
		if !slices.Contains(plantest.Names(t), name) {
			continue
		}
		shown++
		// This lesson is about an effect, and its cause comes first.
		want := map[string]string{"large-broadcast": "misestimate"}[rule.ID]
		if want == "" {
			want = rule.ID
		}
		if p := analyze(t, name); firstWarning(p) != want || !finding(p, rule.ID).Alarms() {
			t.Errorf("%s: %v", name, plantest.Rules(p))
		}
	}
	if shown < 13 {
		t.Errorf("%d of the 13 main rules have a lesson", shown)
	}
}

func TestEveryRuleIsTestedAndGivesAnAnswer(t *testing.T) {
	for _, rule := range rules.All {
		inSlow := slices.ContainsFunc(slow, func(c [3]string) bool { return c[1] == rule.ID })
		inRecords := slices.ContainsFunc(records, func(c record) bool { return c.rule == rule.ID })
		if !inSlow && !inRecords && !slices.ContainsFunc(nearMisses, func(c nearMiss) bool { return c.rule == rule.ID }) {
			t.Errorf("%s has no case", rule.ID)
		}
		if rule.Answer == 0 {
			t.Errorf("%s gives no answer", rule.ID)
		}
	}
}

func TestFindingsAreWhole(t *testing.T) {
	for _, c := range slow {
		p := analyze(t, c[0])
		if hole := regexp.MustCompile(`%!|\? rows| \.( |$)|  |\( *\)[^ ]`).FindString(strings.ReplaceAll(said(p), "\n  ", "\n")); hole != "" {
			t.Errorf("%s has %q in:\n%s", c[0], hole, said(p))
		}
		for _, f := range p.Findings {
			if f.Evidence == "" || f.Why == "" || f.Alarms() && (len(f.Fixes) == 0 || len(f.Lines) == 0) {
				t.Errorf("%s: %+v", c[0], f)
			}
		}
		if first := p.Findings[0]; p.Totals.Elapsed.Known() && (first.Saves.Value <= 0 || first.Saves.Value > p.Totals.Elapsed.Value*1.001) {
			t.Errorf("%s saves %s of %s", c[0], first.Saves.Duration(), p.Totals.Elapsed.Duration())
		}
	}
}

func TestAThousandPartitionsAreOneFinding(t *testing.T) {
	text := gathered("5", "10.0") + ran("Append", "5", "10.0")
	for i := range 1000 {
		text += strings.Replace(ran(fmt.Sprint("Seq Scan on sales_1_prt_", i), "20000", "0.01"), "rows=20000 width", "rows=10 width", 1)
	}
	p := analyze(t, text)
	f := finding(p, "misestimate")
	if n := strings.Count(fmt.Sprint(plantest.Rules(p)), "misestimate"); n != 1 || len(f.Operators) != 1000 || f.Fixes[0].SQL != "ANALYZE sales;" {
		t.Error(n, len(f.Operators), f.Fixes)
	}
}
