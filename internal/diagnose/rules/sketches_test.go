package rules_test

import (
	"strings"
	"testing"
)

// A join hashes on shop, and spends its time on the filter.
func TestARewrittenJoinKeepsItsOtherConditions(t *testing.T) {
	const join = "SELECT ... FROM a JOIN b\n  ON "
	for filter, want := range map[string]string{
		"((a.x = b.x) OR (a.y = b.y))": join + "a.x = b.x AND a.shop = b.shop\nUNION ALL\n" +
			join + "a.y = b.y AND NOT coalesce(a.x = b.x, false) AND a.shop = b.shop",
		"((NOT (a.x IS DISTINCT FROM b.x)) AND (a.y <> b.y))": join + "a.x = b.x AND a.shop = b.shop AND a.y <> b.y\nUNION ALL\n" +
			join + "a.x IS NULL AND b.x IS NULL AND a.shop = b.shop AND a.y <> b.y",
		"((a.x >= b.low) AND (a.x < b.high))": "SELECT ... FROM a\nJOIN (SELECT ..., bucket FROM b ...) b\n" +
			"  ON b.bucket = floor(a.x / ...) AND a.shop = b.shop AND a.x >= b.low AND a.x < b.high",
	} {
		text := gathered("5000", "9000.0") + ran("Hash Join", "5000", "9000.0") +
			"Hash Cond: (a.shop = b.shop)\nJoin Filter: " + filter + "\n" +
			ran("Seq Scan on a", "9000", "5.0") + ran("Hash", "9000", "6.0") + ran("Seq Scan on b", "9000", "5.0")
		if got := finding(analyze(t, text), "join-filter").Fixes[0].SQL; got != want {
			t.Errorf("%s gives\n%s", filter, got)
		}
	}
}

// A UNION ALL of inner joins, or an inner join on buckets, would lose the rows that have no match.
func TestAnOuterJoinIsNotSketchedAsAnInnerOne(t *testing.T) {
	for _, filter := range []string{"((a.x = b.x) OR (a.y = b.y))", "(NOT (a.x IS DISTINCT FROM b.x))", "((a.x >= b.low) AND (a.x < b.high))"} {
		for _, join := range []string{"Hash Join", "Hash Left Join", "Hash Right Join", "Hash Full Join", "Hash Anti Join"} {
			text := gathered("5000", "9000.0") + ran(join, "5000", "9000.0") +
				"Hash Cond: (a.shop = b.shop)\nJoin Filter: " + filter + "\n" +
				ran("Seq Scan on a", "9000", "5.0") + ran("Hash", "9000", "6.0") + ran("Seq Scan on b", "9000", "5.0")
			if sql := finding(analyze(t, text), "join-filter").Fixes[0].SQL; (sql != "") != (join == "Hash Join") {
				t.Errorf("%s on %s gives %q", join, filter, sql)
			}
		}
	}
}

func TestAConditionOnAThirdTableIsLeftToTheReader(t *testing.T) {
	sql := analyze(t, "slow/greenplum-join-filter").Findings[0].Fixes[0].SQL
	if !strings.Contains(sql, "date_trunc('day', t.started_at) AND ... AND t.started_at >= s.slot_from") {
		t.Error(sql)
	}
}

func TestASortThatFeedsAListIsNotDropped(t *testing.T) {
	over := func(aggregate string) string {
		return gathered("1", "9000.0") + ran("Aggregate", "1", "9000.0") + "Output: " + aggregate + "\n" +
			ran("Sort", "900000", "8900.0") + "Sort Key: t.x\n" + ran("Seq Scan on t", "900000", "50.0")
	}
	if f := finding(analyze(t, over("array_agg(t.y)")), "large-sort"); f != nil {
		t.Error(f.Fixes)
	}
	if f := finding(analyze(t, over("sum(t.y)")), "large-sort"); f == nil || !strings.Contains(f.Caveat, "result changes") {
		t.Errorf("%+v", f)
	}
}

// A width of our own choosing could put every row into one bucket.
func TestTheWidthOfANumericBucketIsLeftToTheReader(t *testing.T) {
	if told := said(analyze(t, "slow/trino-calendar-of-numbers")); !strings.Contains(told, "floor(days.day_no / ...)") {
		t.Error(told)
	}
}

// One count that stays exact keeps most of the time.
func TestEveryDistinctCountIsApproximated(t *testing.T) {
	fixes := analyze(t, "slow/trino-many-count-distinct").Findings[0].Fixes
	last := fixes[len(fixes)-1] // after those that keep the result
	if strings.Count(last.SQL, "approx_distinct(") != 5 || !last.Changes || len(fixes) < 2 {
		t.Error(fixes)
	}
}

func TestAnInOverColumnsIsSketchedAsAnOr(t *testing.T) {
	const arm = "refunds.fan_id = fans.friend_id AND NOT coalesce(refunds.fan_id = fans.fan_id, false)"
	if sql := analyze(t, "slow/trino-join-on-in").Findings[0].Fixes[0].SQL; !strings.Contains(sql, arm) {
		t.Error(sql)
	}
}

func TestAWindowForAStrictInequalityLeavesOutTheRowItself(t *testing.T) {
	for comparison, leftOut := range map[string]bool{"<": true, "<=": false} {
		text := gathered("900000", "900.0") + ran("Hash Join", "900000", "900.0") +
			"Hash Cond: (a.shop = b.shop)\nJoin Filter: (b.id " + comparison + " a.id)\n" +
			ran("Seq Scan on t a", "9000", "5.0") + ran("Hash", "9000", "6.0") + ran("Seq Scan on t b", "9000", "5.0")
		sql := finding(analyze(t, text), "join-explosion").Fixes[0].SQL
		if !strings.Contains(sql, "ORDER BY id") || strings.Contains(sql, "AND 1 PRECEDING") != leftOut {
			t.Errorf("%s gives %s", comparison, sql)
		}
	}
}
