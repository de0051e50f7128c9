package factscript_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/factscript"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func script(t *testing.T, p *plan.Plan) string {
	t.Helper()
	text, err := factscript.For(p)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAScriptAsksForWhatThePlanUses(t *testing.T) {
	for name, c := range map[string]struct{ has, lacks []string }{
		"greenplum/month-to-date": {[]string{"('edw', 'reading')", "'open_period_start'", "pg_partition_rule"}, []string{"comms_log", "'sum'", "pg_partition_tree"}},
		"greenplum/awkward":       {[]string{`E'it''s | a \u005c "table";'`, "'two_levels_1_prt_old_2_prt_rest'", "pg_partition_rule", "pg_partition_tree"}, nil},
		"greenplum/seven":         {[]string{"'sales_north'", "pg_partition_tree"}, []string{"pg_partition_rule"}},
		"trino/awkward": {
			[]string{`SHOW CREATE TABLE hive.odd."it's 100% ""odd""";`, "SHOW STATS FOR tpch.tiny.nation;", `"inventory$snapshots"`, `"days$partitions"`, `"ad_views$properties"`},
			[]string{"nation$", "ad_views$partitions", "days$snapshots"},
		},
		"redshift/tickit": {[]string{"SHOW TABLE event;", "svv_table_info", `"table" = 'sales'`}, nil},
	} {
		text := script(t, analyzed.Plan(t, plantest.File(t, "facts/"+name+".plan")))
		for _, want := range c.has {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %s", name, want)
			}
		}
		for _, unwanted := range c.lacks {
			if strings.Contains(text, unwanted) {
				t.Errorf("%s has %s", name, unwanted)
			}
		}
		if !factscript.Is(text) || catalog.Holds(text) {
			t.Errorf("the script of %s passes for its output", name)
		}
	}
}

func TestAScriptAsksForTheTableThatIsWritten(t *testing.T) {
	const text = "Insert  (slice0; segments: 2)  (cost=0.00..9.00 rows=5 width=8)\n  ->  Seq Scan on orders  (cost=0.00..9.00 rows=5 width=8)\nOptimizer: Pivotal Optimizer (GPORCA)"
	got := script(t, analyzed.Plan(t, planscope.WithSQL(text, `INSERT INTO mart.totals SELECT s."Rate's"(a) FROM orders`)))
	if !strings.Contains(got, "('mart', 'totals')") || !strings.Contains(got, "'Rate''s'") {
		t.Error(got)
	}
}

// Whatever a name holds, the script has the same statements, none of which writes, and its only reading of a table's
// rows has a limit.
func TestNoNameChangesWhatAScriptDoes(t *testing.T) {
	bare := func(p *plan.Plan, name string) string {
		for _, op := range p.Operators {
			if op.Reads != nil {
				op.Table, op.Reads.Table.Name, op.Reads.Table.Schema = name, name, name
			}
		}
		text := script(t, p)
		var kept []string
		for token := range sql.Tokens(text, p.Engine) {
			if word := token.In(text); !strings.Contains(word, "zq") {
				kept = append(kept, word)
			}
		}
		return strings.Join(kept, " ")
	}
	writes := regexp.MustCompile(`(?i)(^|;) ?(insert|update|delete|drop|create|alter|set|analyze|call|vacuum)\b`)
	for _, name := range []string{"greenplum/seven", "trino/awkward", "redshift/tickit"} {
		p := analyzed.Plan(t, plantest.File(t, "facts/"+name+".plan"))
		want := bare(p, "zq")
		if writes.MatchString(want) {
			t.Errorf("%s writes: %s", name, writes.FindString(want))
		}
		for _, odd := range []string{`zq'; DROP TABLE t; --`, `zq"; DROP TABLE t; --`, `zq\`, `zq\'`, "zq{mark}{}{tables}", "zq%s", "zq */ $$ :x"} {
			if got := bare(p, odd); got != want {
				t.Errorf("%s with the name %s:\n%s", name, odd, got)
			}
		}
	}
	text := script(t, analyzed.Plan(t, plantest.File(t, "facts/trino/awkward.plan")))
	for _, read := range regexp.MustCompile(`FROM (hive|iceberg|tpch)\.\w+\.\w+.*`).FindAllString(text, -1) {
		if !strings.Contains(read, " LIMIT ") {
			t.Error(read)
		}
	}
}

func TestPlansThatHaveNoScript(t *testing.T) {
	for text, want := range map[string]string{
		"Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)":                                 "only for Trino, Greenplum and Redshift",
		"Result  (cost=0.00..1.00 rows=1 width=4)\nOptimizer: Pivotal Optimizer (GPORCA)": "names no table",
	} {
		if _, err := factscript.For(analyzed.Plan(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
