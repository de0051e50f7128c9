package rules_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

// hashJoin joins two Greenplum tables of which the first is moved by the given keys, and the second too if it has any.
func hashJoin(condition, probe, probeKeys, build, buildKeys string) string {
	side := func(table, keys, slice string) string {
		scan := gp("Seq Scan on "+table, "400000")
		if keys == "" {
			return scan
		}
		return gp("Redistribute Motion 4:4  ("+slice+"; segments: 4)", "400000") + "Hash Key: " + keys + "\n" + scan
	}
	return gather + gp("Hash Join", "400000") + "Hash Cond: " + condition + "\n" + side(probe, probeKeys, "slice2") + gp("Hash", "400000") + side(build, buildKeys, "slice3")
}

func TestFixesNameRealTablesAndColumns(t *testing.T) {
	odd := gather + gp("Hash Join", "5") + `Hash Cond: (a."Order" = b."user")` + "\n" + gp(`Seq Scan on "x""; DROP TABLE y; --" a`, "900000") + gp("Hash", "5") +
		gp(broadcast, "400000") + gp(`Seq Scan on "Sales"."order" b`, "100000")
	for _, c := range [][3]string{
		{odd, "large-broadcast", `ALTER TABLE "Sales"."order" SET DISTRIBUTED BY ("user");` + "\n" + `ALTER TABLE "x""; DROP TABLE y; --" SET DISTRIBUTED BY ("Order");`},
		{hashJoin("((a.x = b.p) AND (a.y = b.q))", "a", "a.x, a.y", "b", "b.p, b.q"), "redistribute", "ALTER TABLE a SET DISTRIBUTED BY (x, y);\nALTER TABLE b SET DISTRIBUTED BY (p, q);"},
		{"lessons/ds-moving", "redistribute", "ALTER TABLE visits ALTER DISTKEY coupon_id;\nALTER TABLE coupons ALTER DISTKEY coupon_id;"},
		{"lessons/ds-serial", "single-node", "ALTER TABLE days ALTER DISTSTYLE EVEN;"},
		{"slow/greenplum-spill", "spill", "SET statement_mem = '40MB';"},
		{"lessons/skew", "skew", "SELECT user_id, count(*) AS n FROM hive.shop.events GROUP BY user_id ORDER BY n DESC LIMIT 10;"},
		{"lessons/small-files", "small-files", "SET SESSION hive.non_transactional_optimize_enabled = true;\nALTER TABLE hive.shop.clicks_small EXECUTE optimize(file_size_threshold => '128MB');"},
		{"advice/trino-delta-small-files", "small-files", `ALTER TABLE "delta".web.hits EXECUTE optimize(file_size_threshold => '128MB');`},
		{"advice/redshift-sortkey-not", "no-pruning", "ALTER TABLE orders ALTER SORTKEY (placed);"},
		{"advice/pruning-wrong-column", "no-pushdown", "CREATE INDEX ON x_rays (scan_no);"},
		{"slow/greenplum-function-on-lookup", "no-pushdown", "CREATE INDEX ON reads ((upper(plate)));"},
		{"slow/greenplum-json-reparse", "costly-expression", "(SELECT ..., CAST(form AS jsonb) AS parsed FROM ... OFFSET 0)"},
		{"slow/trino-latest-after-join", "join-explosion", "(SELECT account_id, ... FROM hive.toll.plan_history GROUP BY account_id)"},
		{"slow/trino-group-by-wide-keys", "late-aggregate", "(SELECT account_id, ... FROM hive.toll.trips GROUP BY account_id)"},
		{"slow/greenplum-not-in", "large-broadcast", "SELECT ... FROM orders\nWHERE NOT EXISTS (SELECT 1 FROM lines WHERE lines.order_id = orders.order_id AND ...)"},
		{"slow/trino-selfjoin-running-total", "join-explosion", "SELECT ..., sum(...) OVER (PARTITION BY o_orderpriority ORDER BY o_orderkey) FROM hive.shop.orders"},
		{"slow/greenplum-correlated-on-two-keys", "correlated-subplan",
			"SELECT ... FROM ... LEFT JOIN (SELECT patient_id, facility_id, ... FROM public.encounters GROUP BY patient_id, facility_id) AS once ON ..."},
		{"slow/greenplum-correlated-inequality", "correlated-subplan",
			"SELECT ... FROM encounters e\nLEFT JOIN encounters x ON x.admit_date < e.admit_date AND x.patient_id = e.patient_id\nGROUP BY ..."},
		{"slow/greenplum-hot-value-in-self-join", "join-explosion", "SELECT patient_id, count(*) AS n FROM public.ed_visits GROUP BY patient_id ORDER BY n DESC LIMIT 10;"},
		{"slow/trino-fan-out-after-lookups", "join-explosion", "(SELECT item_id, dt, ... FROM hive.game.events GROUP BY item_id, dt)"},
		{"slow/trino-two-partition-keys", "small-files",
			`SELECT count(DISTINCT "$path") AS files, count(DISTINCT (dt, server_id)) AS partitions FROM hive.game.crashes;`},
		{"slow/greenplum-or-join", "cross-join", "SELECT ... FROM customers JOIN leads\n  ON customers.email = leads.email\nUNION ALL\n" +
			"SELECT ... FROM customers JOIN leads\n  ON customers.phone = leads.phone AND NOT coalesce(customers.email = leads.email, false)"},
	} {
		f := finding(analyze(t, c[0]), c[1])
		i := slices.IndexFunc(f.Fixes, func(fix plan.Fix) bool { return fix.SQL == c[2] })
		if i < 0 || f.Fixes[i].Rewrites != strings.Contains(c[2], "ALTER TABLE") || f.Fixes[i].Sketch != strings.Contains(c[2], "...") {
			t.Errorf("%s: %+v", c[1], f.Fixes)
		}
	}
}

func TestHarmfulAdviceIsNotGiven(t *testing.T) {
	correlated := strings.Replace(ran("Seq Scan on t", "90000", "900.0"), "431.00 rows=90000", "9431.00 rows=90", 1)
	temporary := leader + rs("Hash Join DS_DIST_OUTER", "5") + "Outer Dist Key: k\n" + rs("Seq Scan on volt_tt_5f", "2000000") + rs("Hash", "5") + rs("Seq Scan on b", "5")
	for _, c := range [][3]string{ // the plan, a rule that must speak, and what must not be said
		{"slow/greenplum-default-value-skew", "skew", `DISTRIBUTED BY`},
		{"slow/greenplum-key-type-mismatch", "redistribute", `DISTRIBUTED BY`},
		{"slow/greenplum-stale-stats", "large-broadcast", `REPLICATED|DISTRIBUTED BY`},
		{"slow/greenplum-ctas-bad-key", "skew", `UNION ALL`},
		{"slow/greenplum-correlated-subquery-planner", "correlated-subplan", `stale|ANALYZE`},
		{"slow/greenplum-correlated-inequality", "correlated-subplan", `once for all keys`},
		{"slow/greenplum-orca-fallback", "correlated-subplan", `DISTINCT keys`},
		{"slow/greenplum-join-fanout", "join-explosion", `hot value`},
		{"slow/greenplum-range-join-reordered", "join-filter", `floor\(|larger input`},
		{"slow/trino-two-partition-keys", "small-files", `optimize`},
		{"slow/greenplum-range-join", "cross-join", `UNION`},
		{"slow/trino-small-partitions", "small-files", `optimize`},
		{"slow/trino-no-partition-filter", "no-pruning", `query_partition_filter_required`},
		{"healthy/greenplum-local-window-planner", "misestimate", `ANALYZE`},
		{gathered("4", "900.0") + correlated + "Filter: ((city = 'Oslo'::text) AND (country = 'NO'::text))\nOptimizer: Pivotal Optimizer (GPORCA)", "misestimate", `ANALYZE|STATISTICS`},
		{"advice/athena-broadcast", "large-broadcast", `SET SESSION|SHOW STATS|ANALYZE \S+;`},
		{"advice/expression-key", "redistribute", `same type|ALTER`},
		{"advice/gp-self-join", "redistribute", `ALTER`},
		{"advice/implied-splits", "small-files", `optimize`},
		{"advice/jdbc-filter-advice", "no-pushdown", `sorted_by|ANALYZE`},
		{"advice/or-inside-a-literal", "cross-join", `UNION`},
		{"advice/presto-hive-no-pruning", "no-pushdown", `SET SESSION|sorted_by`},
		{"advice/redshift-filter-on-distkey", "skew", `DISTSTYLE`},
		{"advice/redshift-sortkey-like", "no-pruning", `SORTKEY`},
		{temporary, "redistribute", `ALTER`},
		{strings.Replace(hashJoin("(a.x = b.x)", "a", "a.x", "b", ""), "Seq Scan on a", "Index Scan using a_pkey on a", 1), "redistribute", `ALTER`},
	} {
		p := analyze(t, c[0])
		if harm := regexp.MustCompile(c[2]).FindString(said(p)); harm != "" || finding(p, c[1]) == nil {
			t.Errorf("%.60s: %q in\n%s", c[0], harm, said(p))
		}
	}
}

func TestAChangedResultIsDeclared(t *testing.T) {
	for _, name := range []string{"slow/greenplum-global-window", "slow/greenplum-not-in", "lessons/needless-distinct", "slow/greenplum-join-fanout", "slow/trino-order-by-no-limit"} {
		if text := said(analyze(t, name)); !regexp.MustCompile(`(?i)changes? the result|result changes`).MatchString(text) {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestATableGetsOneKey(t *testing.T) {
	text := said(analyze(t, "lessons/ds-moving"))
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(`ALTER TABLE (\w+)`).FindAllStringSubmatch(text, -1) {
		if seen[match[1]] {
			t.Errorf("%s is altered twice in:\n%s", match[1], text)
		}
		seen[match[1]] = true
	}
	if len(seen) < 2 {
		t.Error(text)
	}
}

// Each road has ten rows in plazas. It is the trips that pile up, so counting plazas would show nothing.
func TestHotValuesAreNotSoughtInATableThatWasJoinedOn(t *testing.T) {
	if told := said(analyze(t, "slow/trino-window-on-joined-key")); strings.Contains(told, "FROM hive.toll.plazas") {
		t.Error(told)
	}
}

func TestAnIndexIsNotBuiltOnAFunctionThatMayVary(t *testing.T) {
	text := strings.Replace(plantest.File(t, "slow/greenplum-function-on-lookup"), "upper(", "concat(", 1)
	if told := said(analyze(t, text)); strings.Contains(told, "CREATE INDEX") || !strings.Contains(told, "an index on plate") {
		t.Error(told)
	}
}

// The key is drugs.drug_id, but it is stock that has twenty rows for each.
func TestATableWhoseKeyIsUniqueIsNotGrouped(t *testing.T) {
	p := analyze(t, "slow/greenplum-fan-out-of-a-join-json")
	if told := said(p); firstWarning(p) != "join-explosion" || strings.Contains(told, "FROM drugs GROUP BY") {
		t.Error(told)
	}
}
