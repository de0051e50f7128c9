package rules_test

import (
	"slices"
	"strings"
	"testing"
)

const redshiftJoin = `XN Hash Join DS_BCAST_INNER  (cost=500.00..800.00 rows=3000000 width=22)
  Hash Cond: ("outer".shop_id = "inner".shop_id)
  ->  XN Seq Scan on visits  (cost=0.00..480.00 rows=3000000 width=16)
        Filter: (day = '2025-01-01'::date)
  ->  XN Hash  (cost=400.00..400.00 rows=2000000 width=16)
        ->  XN Seq Scan on shops  (cost=0.00..400.00 rows=2000000 width=16)
`

func TestAnAlertIsEvidenceForItsRule(t *testing.T) {
	for event, rule := range map[string]string{
		"Broadcasted a large number of rows across the network": "large-broadcast",
		"Missing query planner statistics":                      "missing-stats",
	} {
		p := analyze(t, redshiftJoin+"----- Tables missing statistics: shops -----\nquery,event\n7,"+event)
		f := finding(p, rule)
		if !strings.Contains(f.Evidence, event) || !slices.Contains(f.Lines, 9) || strings.Count(said(p), event) != 1 {
			t.Error(said(p))
		}
	}
}

func TestAnAlertThatNoRuleCitesIsAFinding(t *testing.T) {
	const deleted = "Scanned a large number of deleted rows"
	for _, c := range []struct{ rows, says, statement string }{
		{"query,event\n7," + deleted, "does not say which of visits and shops", ""},
		{"table,event,solution\nshops," + deleted + ",x", "scan of shops reads many deleted rows", "VACUUM DELETE ONLY shops TO 100 PERCENT;"},
		{"query,event\n7,Very selective query filter:ratio=rows(5)/rows_pre_user_filter(9000)", "scan of visits reads far more", "ALTER TABLE visits ALTER SORTKEY (day);"},
		{"query,event\n7,Missing query planner statist", "missing or out of date", "ANALYZE visits;\nANALYZE shops;"},
		{"query,event\n7,Nested Loop Join in the query plan", "has a nested loop join", ""},
		{"query,event\n7,DS_DIST_ALL_INNER for Hash Join", "runs on one slice", ""},
		{"query,event\n7,Distributed a large number of rows", "are redistributed", ""},
		{"query,event,solution\n7,Something new,Do this", "“Something new. Do this”", ""},
	} {
		p := analyze(t, redshiftJoin+c.rows)
		f := finding(p, "engine-alert")
		if !f.Alarms() || !strings.Contains(f.Headline+f.Evidence+f.Caveat, c.says) || f.Fixes[0].SQL != c.statement {
			t.Errorf("%s:\n%s", c.rows, said(p))
		}
	}
}

func TestRedshiftsRowOfMissingStatisticsIsEvidence(t *testing.T) {
	p := analyze(t, "query,nodeid,parentid,plannode\n7,0,0,----- Tables missing statistics: visits -----\n"+
		"7,1,0,XN Seq Scan on visits  (cost=0.00..1.00 rows=10 width=4)")
	if f := finding(p, "missing-stats"); p.Incomplete || !slices.Contains(f.Lines, 2) || f.Fixes[0].SQL != "ANALYZE visits;" {
		t.Error(said(p))
	}
}

func TestStepsAloneShowAScanThatKeepsLittle(t *testing.T) {
	p := analyze(t, "seg,step,maxtime,rows,rows_pre_filter,label\n0,0,9000000,4000,280000000,scan tbl=1 name=visits")
	if f := finding(p, "no-pruning"); !f.Alarms() || !strings.Contains(f.Evidence, "280 M rows and keeps 4,000") {
		t.Error(said(p))
	}
}

func TestAnAlterThatEndsAutoSaysSo(t *testing.T) {
	const shops = "CREATE TABLE shops (id int, shop_id int) DISTSTYLE EVEN; CREATE TABLE visits (id int, shop_id int) "
	for ddl, want := range map[string]string{
		shops:                    "If a table's distribution is AUTO",
		shops + "DISTSTYLE AUTO": "This ends the AUTO distribution of visits:",
		shops + "DISTKEY (id)":   "",
	} {
		caveat := finding(analyzeWith(t, redshiftJoin, ddl), "large-broadcast").Caveat
		if !strings.Contains(caveat, want) || want == "" && strings.Contains(caveat, "AUTO") {
			t.Errorf("%s: %s", ddl, caveat)
		}
	}
	if p := analyze(t, "advice/redshift-sortkey-not"); !strings.Contains(said(p), "If the sort key is AUTO") {
		t.Error(said(p))
	}
}

func TestRedshiftsWindowHasAFrame(t *testing.T) {
	p := analyze(t, `XN Hash Join DS_DIST_NONE  (cost=500.00..800000.00 rows=900000000 width=22)
  Hash Cond: ("outer".shop = "inner".shop)
  Join Filter: ("inner".id <= "outer".id)
  ->  XN Seq Scan on t a  (cost=0.00..480.00 rows=900000 width=16)
  ->  XN Hash  (cost=400.00..400.00 rows=900000 width=16)
        ->  XN Seq Scan on t b  (cost=0.00..400.00 rows=900000 width=16)`)
	if !strings.Contains(finding(p, "join-explosion").Fixes[0].SQL, "ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)") {
		t.Error(said(p))
	}
}
