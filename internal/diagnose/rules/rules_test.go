package rules_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// nearMiss is a plan in which # marks the figure that decides whether a rule speaks.
type nearMiss struct {
	rule         string
	plan         string
	fires, quiet string // what stands for # in each case
	severity     plan.Severity
}

const (
	broadcast      = "Broadcast Motion 4:4  (slice2; segments: 4)"
	redistribution = "Redistribute Motion 4:4  (slice2; segments: 4)"
)

const filteredByCall = `SELECT k FROM t WHERE d >= #();
Gather Motion 3:1  (slice1; segments: 3)  (cost=0.00..900.00 rows=900000 width=4) (actual time=1.000..300.000 rows=900000 loops=1)
  ->  Seq Scan on t  (cost=0.00..900.00 rows=300000 width=4) (actual time=0.500..295.000 rows=300000 loops=1)
        Filter: (d >= #())
Execution time: 301.000 ms`

var nearMisses = []nearMiss{
	{"avoidable-work", filteredByCall, "period_start", "now", plan.Warning},
	// Plans without times.
	{"uneven-table", leader + rs("Seq Scan on t", "9000000000") + "\ntable,diststyle,tbl_rows,skew_rows\nt,KEY(a),9000000000,#", "40", "1.5", plan.Critical},
	{"engine-alert", leader + rs("Seq Scan on t", "5") + "#", "query,event\n7,Scanned a large number of deleted rows", "", plan.Warning},
	{"missing-stats", leader + rs("Seq Scan on t", "5") + "#", "----- Tables missing statistics: t -----", "", plan.Warning},
	{"missing-stats", "Trino version: 434\n" + trinoScan("#:runtime:nodes", "true", "5"), "hive", "system", plan.Info},
	{"cross-join", gather + gp("Nested Loop", "5") + gp("Seq Scan on a", "250000") + gp("Seq Scan on b", "#"), "8", "1", plan.Warning},
	{"cross-join", gather + gp("Nested Loop", "5") + gp("Seq Scan on a", "900") + gp("#", "900") + "Index Cond: (k = a.k)", "Seq Scan on b", "Index Scan using i on b", plan.Warning},
	{"cross-join", leader + rs("Nested Loop DS_BCAST_INNER", "4") + rs("Seq Scan on a", "2") + rs("Seq Scan on b", "2") + "#", "----- Nested Loop Join in the query plan - review the join predicates -----", "", plan.Warning},
	{"join-explosion", gather + gp("Hash Join", "#") + gp("Seq Scan on a", "5000") + gp("Hash", "5") + gp("Seq Scan on b", "5"), "50000", "49999", plan.Warning},
	{"correlated-subplan", gather + gp("Seq Scan on a", "1000") + "Filter: (#SubPlan 1)\nSubPlan 1\n" + gp("Seq Scan on b", "5"), "", "hashed ", plan.Warning},
	{"large-broadcast", gather + gp(broadcast, "#") + gp("Seq Scan on t", "25000"), "100000", "24999", plan.Warning},
	{"large-broadcast", leader + rs("Hash Join DS_BCAST_INNER", "5") + rs("Seq Scan on a", "9000000") + rs("Hash", "#") + rs("Seq Scan on b", "#"), "100000000", "249999", plan.Critical},
	{"redistribute", leader + rs("Hash Join DS_DIST_OUTER", "5") + rs("Seq Scan on a", "#") + rs("Hash", "5") + rs("Seq Scan on b", "5"), "999999", "249999", plan.Info},
	{"single-node", "#  (cost=0.00..600.00 rows=5 width=8)\n" + gp("Gather Motion 4:1  (slice1; segments: 4)", "100000") + gp("Seq Scan on t", "25000"), "WindowAgg", "Limit", plan.Warning},
	{"no-pruning", gather + gp("Dynamic Seq Scan on t", "50") + "Number of partitions to scan: # (out of 4)\nFilter: ((d)::date = $1)", "4", "3", plan.Warning},
	{"no-pushdown", leader + rs("S3 Query Scan c", "5") + "#\n->  S3 Seq Scan lake.c c location:\"s3://b\" format:TEXT  (cost=0.00..9.00 rows=1000000 width=8)", "Filter: (f(a) = 1)", "", plan.Warning},
	{"engine-warning", leader + rs("Seq Scan on t", "5") + "#", "----- Something new is slow -----", "", plan.Warning},
	{"partition-count", gather + gp("Dynamic Seq Scan on t", "50") + "Number of partitions to scan: # (out of 400)", "100", "99", plan.Info},
	{"partition-count", gather + gp("Dynamic Seq Scan on t", "50") + "Number of partitions to scan: # (out of 400)", "0", "1", plan.Info},
	{"motion-count", "#", motions(5), motions(4), plan.Info},
	{"slice-count", "#", motions(99), motions(98), plan.Info},
	{"orca-fallback", gather + gp("Seq Scan on t", "5") + "Optimizer: Postgres query optimizer\nSettings: optimizer=#", "on", "off", plan.Info},
	{"planner-settings", gather + gp("Seq Scan on t", "5") + "Settings: enable_hashjoin = 'on', enable_nestloop = '#'", "on", "off", plan.Info},
	{"child-partition", gather + gp("Seq Scan on t_1_prt_2", "5") + "Optimizer: #", "GPORCA", "Postgres query optimizer", plan.Info},

	// Plans with times.
	{"skew", gathered("4", "900.0") + ran("Seq Scan on t", "200000", "900.0") + "allstat: seg_firststart_total_ntuples/seg0_1 ms_1 ms_200000/seg1_1 ms_1 ms_#/seg2_1 ms_1 ms_#/seg3_1 ms_1 ms_#//end", "111000", "112000", plan.Warning},
	{"spill", gathered("5", "900.0") + ran("Sort", "5", "900.0") + "Sort Method:  #\n" + ran("Seq Scan on t", "5", "1.0") + "* (slice1)    Executor memory: 5K bytes.  Work_mem: 5K bytes max, 9K bytes wanted.", "external merge  Disk: 900kB", "top-N heapsort  Memory: 9kB", plan.Warning},
	{"bloated-table", gathered("4", "500.0") + ran("Aggregate", "1", "500.0") + ran("Seq Scan on t", "#", "500.0"), "100000", "130000", plan.Warning},
	{"needless-distinct", gathered("4", "900.0") + ran("Aggregate", "1", "900.0") + ran("Unique", "#", "900.0") + ran("Sort", "400000", "800.0") + ran("Seq Scan on t", "400000", "50.0"), "360000", "350000", plan.Warning},
	{"row-expansion", gathered("4", "900.0") + ran("Aggregate", "1", "900.0") + ran("ProjectSet", "#", "500.0") + ran("Seq Scan on t", "100000", "50.0"), "1200000", "1190000", plan.Warning},
	{"window-for-one-value", gathered("4", "900.0") + ran("Subquery Scan on x", "#", "900.0") + "Filter: (x.n = 1)\n" + ran("WindowAgg", "400000", "850.0") + "Partition By: t.k\n" + ran("Sort", "400000", "600.0") + "Sort Method:  external merge  Disk: 9000kB\n" + ran("Seq Scan on t", "400000", "50.0"), "100000", "101000", plan.Warning},
	{"late-filter", gathered("4", "900.0") + ran("Subquery Scan on x", "100", "900.0") + "Filter: (x.# )\n" + ran("WindowAgg", "400000", "850.0") + "Partition By: t.k\n" + ran("Sort", "400000", "600.0") + ran("Seq Scan on t", "400000", "50.0"), "shop = 'north'::text", "n <= 3", plan.Warning},
	{"late-filter", gathered("4", "900.0") + ran("Hash Join", "#", "900.0") + "Hash Cond: (t.shop = s.id)\n" + ran("Hash Join", "900000", "850.0") + "Hash Cond: (t.k = u.k)\n" + ran("Seq Scan on t", "900000", "90.0") + ran("Hash", "300000", "150.0") + ran("Seq Scan on u", "300000", "30.0") + ran("Hash", "1", "1.0") + ran("Seq Scan on s", "1", "1.0"), "45000", "46000", plan.Warning},
	{"repeated-node", gathered("4", "900.0") + ran("Nested Loop", "50000", "900.0") + ran("Seq Scan on a", "50000", "5.0") + "->  Index Scan using i on b  (cost=0.00..1.00 rows=1 width=8) (actual time=0.05..0.08 rows=1 loops=#)\nIndex Cond: (k = a.k)", "10000", "9999", plan.Warning},
	{"no-pushdown", trinoScan("hive:web:t", "(lower(a) = 'x')", "#", "Input: 9000000 rows (1MB)"), "450000", "460000", plan.Warning},
	{"no-pruning", trinoScan("hive:web:t", "(year(ts) = 2024)", "10", "day:date:PARTITION_KEY", ":: #", "Input: 9000000 rows (1MB)"), "[[2020-01-01, 2026-01-01]]", "[[2020-01-01]]", plan.Warning},
	{"small-files", trinoScan("hive:web:t", "true", "900", "Input: 900 rows (1MB), Physical input: 1MB, Splits: #"), "100", "99", plan.Warning},
	{"slow-start", "Queued: #, Analysis: 0.00ms, Planning: 10.00ms, Execution: 1.00s\n" + trinoScan("hive:web:t", "true", "9000000"), "20.00s", "900.00ms", plan.Critical},
	{"idle-time", "Queued: 1.00ms, Analysis: 1.00ms, Planning: 1.00ms, Execution: #\n" + trinoScan("hive:web:t", "true", "9000000"), "9.00s", "7.00s", plan.Warning},
	{"slow-write", insert("100000", "#", "300.0"), "1600.0", "1400.0", plan.Warning},
	{"idle-dynamic-filter", fragment(1, "SOURCE", "SINGLE []") + tr("InnerJoin[criteria = (a = b)]", "1.00s", "900") + tr("ScanFilter[table = hive:web:t]", "1.00s", "9000000", "Dynamic filters:", "- df_1, #, collection time=1s") + tr("Values[]", "0.00ms", "5"), "ALL", "[ SortedRangeSet[type=bigint, ranges=1, {[1]}] ]", plan.Info},
	{"blocked-time", "Queued: 1.00ms, Analysis: 1.00ms, Planning: 1.00ms, Execution: 12.00s\n" + fragment(1, "SINGLE", "SINGLE []", "CPU: 1s, Blocked # (Input: 1s, Output: 1s)") + tr("Values[]", "1.00s", "5"), "1.00m", "59.00s", plan.Info},
}

func TestRulesHaveNearMisses(t *testing.T) {
	for _, c := range nearMisses {
		p := analyze(t, strings.ReplaceAll(c.plan, "#", c.fires))
		if f := finding(p, c.rule); f == nil || f.Severity != c.severity || strings.Contains(said(p), "%!") {
			t.Errorf("%s with %.30q: got %v, want %s", c.rule, c.fires, plantest.Rules(p), c.severity)
		}
		if f := finding(analyze(t, strings.ReplaceAll(c.plan, "#", c.quiet)), c.rule); f != nil {
			t.Errorf("%s with %.30q fires: %s", c.rule, c.quiet, f.Evidence)
		}
	}
}

func TestRedshiftActualsShowSkewAndSpill(t *testing.T) {
	for _, name := range []string{"redshift/actuals-provisioned.synthetic", "redshift/actuals-serverless.synthetic"} {
		p := analyze(t, name)
		for _, rule := range []string{"skew", "spill"} {
			if f := finding(p, rule); p.Work != plan.ByTime || f == nil || !f.Measured || !f.Alarms() {
				t.Errorf("%s: %s in %v", name, rule, plantest.Rules(p))
			}
		}
	}
}
