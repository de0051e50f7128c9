package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

func statements(p *plan.Plan) (all string) {
	for _, f := range p.Findings {
		for _, fix := range f.Fixes {
			if fix.Kind != plan.AdviceFix {
				all += fix.SQL + "\n"
			}
		}
	}
	return all
}

func TestFixesHeedTheCatalog(t *testing.T) {
	moves := hashJoin("(a.x = b.x)", "a", "a.x", "b", "b.x")
	const (
		alterA = "ALTER TABLE a SET DISTRIBUTED BY (x)"
		index  = "CREATE INDEX ON x_rays (scan_no)"
		sorted = "ALTER TABLE orders ALTER SORTKEY (placed)"
	)
	for _, c := range []struct{ plan, statement, allows, forbids, reason string }{
		{moves, alterA, "CREATE TABLE a (id int, x int, PRIMARY KEY (id, x))", "CREATE TABLE a (id int PRIMARY KEY, x int)", "primary key"},
		{moves, alterA, "CREATE TABLE a (id int, x int); CREATE INDEX ON a (id)", "CREATE TABLE a (id int, x int); CREATE UNIQUE INDEX ON a (id) WHERE x > 0", "unique index"},
		{moves, alterA, "CREATE TABLE a (id int, x int) DISTRIBUTED BY (id, x)", "CREATE TABLE a (id int, x int) DISTRIBUTED BY (x)", "already"},
		{moves, alterA, "CREATE TABLE a (x int)", "CREATE EXTERNAL TABLE a (x int) LOCATION ('gpfdist://etl/a') FORMAT 'CSV'", "external"},
		{moves, alterA, "CREATE VIEW c AS SELECT 1 AS x", "CREATE VIEW a AS SELECT 1 AS x", "a view"},
		{moves, alterA, "CREATE TABLE a AS SELECT 1 AS x", "CREATE MATERIALIZED VIEW a AS SELECT 1 AS x", "materialized"},
		{moves, alterA, "CREATE TABLE a (x int) PARTITION BY RANGE (x)", "CREATE TABLE p (x int) PARTITION BY RANGE (x); CREATE TABLE a PARTITION OF p DEFAULT", "a partition"},
		{"lessons/ds-moving", "ALTER TABLE visits ALTER DISTKEY", "CREATE TABLE visits (id int PRIMARY KEY, coupon_id int) SORTKEY (id)",
			"CREATE TABLE visits (id int, coupon_id int) INTERLEAVED SORTKEY (id)", "interleaved"},
		{"advice/redshift-sortkey-not", sorted, "CREATE TABLE orders (id int, placed date) INTERLEAVED SORTKEY (placed, id)", "CREATE TABLE orders (id int, placed date) SORTKEY (placed, id)", "already"},
		{"advice/pruning-wrong-column", index, "CREATE TABLE x_rays (id int, scan_no int, UNIQUE (id, scan_no))", "CREATE TABLE x_rays (id int, scan_no int); CREATE INDEX ON x_rays (scan_no, id)", "already"},
		{"slow/greenplum-function-on-lookup", "CREATE INDEX ON reads", "CREATE TABLE reads (plate text UNIQUE)", "CREATE TABLE reads (plate text); CREATE INDEX ON reads (upper(plate))", "an expression"},
		{storedUnevenly, "DISTRIBUTED RANDOMLY", "CREATE TABLE t (id int)", "CREATE TABLE t (id int PRIMARY KEY)", "primary key"},
	} {
		if p := analyzeWith(t, c.plan, c.allows); !strings.Contains(statements(p), c.statement) {
			t.Errorf("%s should allow %s:\n%s", c.allows, c.statement, said(p))
		}
		p := analyzeWith(t, c.plan, c.forbids)
		_, refusal, _ := strings.Cut(said(p), "is not suggested: ")
		refusal, _, _ = strings.Cut(refusal, ".")
		if strings.Contains(statements(p), c.statement) || !strings.Contains(refusal, c.reason) {
			t.Errorf("%s should forbid %s:\n%s", c.forbids, c.statement, said(p))
		}
		if slices.ContainsFunc(p.Findings, func(f *plan.Finding) bool { return f.Alarms() && f.Fixes == nil }) {
			t.Errorf("%s leaves a warning without a fix:\n%s", c.forbids, said(p))
		}
	}
}

var storedUnevenly = gathered("4", "900.0") + ran("Seq Scan on t", "200000", "900.0") +
	"allstat: seg_firststart_total_ntuples/seg0_1 ms_1 ms_200000/seg1_1 ms_1 ms_9/seg2_1 ms_1 ms_9/seg3_1 ms_1 ms_9//end"

// In every fixture, each table is declared in two schemas.
func TestAnAmbiguousTableGetsNoStatement(t *testing.T) {
	withheld := 0
	for _, name := range plantest.Names(t) {
		text := plantest.File(t, name)
		report, err := planscope.Read(text, "")
		if err != nil || statements(report.Plans[0]) == "" {
			continue
		}
		ddl := "CREATE TABLE other (x int);"
		for _, op := range report.Plans[0].Operators {
			if op.Reads != nil {
				ddl += `CREATE TABLE one."` + op.Relation() + `" (x int); CREATE TABLE two."` + op.Relation() + `" (x int);`
			}
		}
		for _, f := range analyzeWith(t, text, ddl).Findings {
			for _, fix := range f.Fixes {
				for _, target := range fix.Targets {
					if !target.Table.Ambiguous {
						continue
					}
					withheld++
					if strings.Contains(fix.SQL, " "+target.Table.Name) {
						t.Errorf("%s: %s", name, fix.SQL)
					}
				}
			}
			if f.Alarms() && f.Fixes == nil {
				t.Errorf("%s: %s has no fix", name, f.Rule)
			}
		}
	}
	if withheld < 10 {
		t.Errorf("only %d fixes were for an ambiguous table", withheld)
	}
}

func TestEachFixHasItsKind(t *testing.T) {
	seen := map[plan.FixKind]bool{}
	for _, c := range slow {
		for _, f := range analyze(t, c[0]).Findings {
			for _, fix := range f.Fixes {
				want := plan.StatementFix
				switch verb, _, _ := strings.Cut(fix.SQL, " "); {
				case fix.Rewrite != nil:
					want = plan.RewriteFix
				case fix.SQL == "" || fix.Sketch:
					want = plan.AdviceFix
				case verb == "SELECT" || verb == "SHOW" || strings.Contains(fix.SQL, "allstat") || strings.Contains(fix.SQL, "trace_fallback"):
					want = plan.CheckFix
				case (verb == "SET" || verb == "RESET") && !fix.Rewrites:
					want = plan.SettingFix
				}
				seen[want] = true
				if fix.Kind != want {
					t.Errorf("%s: %q is %q", c[0], fix.SQL, fix.Kind)
				}
			}
		}
	}
	if len(seen) != 5 {
		t.Errorf("the kinds seen are %v", seen)
	}
}
