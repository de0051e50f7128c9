//go:build trino

package livetrino

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
)

const tables = `
CREATE SCHEMA hive.shop;
CREATE SCHEMA iceberg.shop;
CREATE TABLE sales AS SELECT orderkey * 4 + n AS sale, custkey AS buyer, IF(orderkey % 10 > 0, 1, custkey) AS agent,
	CAST(totalprice AS bigint) AS amount, orderdate AS day FROM tpch.sf1.orders, UNNEST(ARRAY[0, 1]) AS copies(n);
CREATE TABLE returns AS SELECT sale, amount AS refund FROM sales WHERE sale % 4 = 0;
CREATE TABLE buyers AS SELECT custkey AS buyer, nationkey AS nation FROM tpch.sf1.customer;
CREATE TABLE few AS SELECT * FROM buyers WHERE buyer <= 2000;
`

// trial is a slow query, and the rule whose statements must cure it.
type trial struct {
	name, rule string
	setup      string // tables, and settings of the session
	query      string
	rewritten  string // the query as the advice beside the statement has it, if that asks for a change
}

const (
	sumOfSales  = "SELECT count(*), sum(amount), sum(buyer) FROM "
	sumOfOthers = "SELECT sum(s.amount), max(o.day) FROM "
)

// smallFiles writes a table in 600 files.
func smallFiles(table string) string {
	const tenPartitions = " SELECT amount, buyer, CAST(buyer % 10 AS integer) AS part FROM sales WHERE sale < 4000;"
	partitioning := map[bool]string{true: "partitioning", false: "partitioned_by"}[strings.HasPrefix(table, "iceberg")]
	return "CREATE TABLE " + table + " WITH (" + partitioning + " = ARRAY['part']) AS" + tenPartitions +
		strings.Repeat("INSERT INTO "+table+tenPartitions, 59)
}

var trials = []trial{
	{
		name: "no statistics", rule: "late-filter",
		setup: "SET SESSION hive.collect_column_statistics_on_write = false;" +
			"CREATE TABLE bare AS SELECT * FROM sales;" +
			"CALL system.drop_stats('shop', 'bare');" +
			"SET SESSION hive.collect_column_statistics_on_write = true;",
		query: sumOfOthers + "bare s JOIN sales o ON o.sale = s.sale JOIN few f ON f.buyer = s.buyer AND f.nation = 1",
	},
	{
		name: "a selective join last", rule: "late-filter",
		setup:     "SET SESSION join_reordering_strategy = 'NONE';",
		query:     sumOfOthers + "sales s JOIN sales o ON o.sale = s.sale JOIN few f ON f.buyer = s.buyer AND f.nation = 1",
		rewritten: sumOfOthers + "sales o JOIN (sales s JOIN few f ON f.buyer = s.buyer AND f.nation = 1) ON o.sale = s.sale",
	},
	{
		name: "the larger side hashed", rule: "build-side",
		setup: "SET SESSION join_reordering_strategy = 'NONE'; SET SESSION join_distribution_type = 'PARTITIONED';",
		query: "SELECT nation, sum(amount), max(day) FROM buyers JOIN sales USING (buyer) GROUP BY 1 ORDER BY 1",
	},
	{
		name: "a large side broadcast", rule: "large-broadcast",
		setup: "SET SESSION join_reordering_strategy = 'NONE'; SET SESSION join_distribution_type = 'BROADCAST';",
		query: "SELECT sum(refund), sum(amount), max(day), max(agent) FROM returns JOIN sales USING (sale) WHERE refund > 300000",
	},
	{
		name: "a hot join key", rule: "skew",
		setup: "SET SESSION join_distribution_type = 'PARTITIONED';",
		query: "SELECT nation, sum(amount), max(day) FROM sales JOIN buyers ON agent = buyers.buyer GROUP BY 1 ORDER BY 1",
	},
	{
		name: "a sort on one node", rule: "single-node",
		setup: "SET SESSION distributed_sort = false;",
		query: "SELECT sale FROM returns ORDER BY refund, sale",
	},
	{name: "small Hive files", rule: "small-files", setup: smallFiles("hive.shop.crumbs"), query: sumOfSales + "hive.shop.crumbs"},
	{name: "small Iceberg files", rule: "small-files", setup: smallFiles("iceberg.shop.crumbs"), query: sumOfSales + "iceberg.shop.crumbs"},
	{
		name: "unsorted Iceberg files", rule: "no-pushdown",
		// Small row groups stand in for a table of many gigabytes.
		setup: "SET SESSION iceberg.parquet_writer_block_size = '8MB';" +
			"CREATE TABLE iceberg.shop.heap AS SELECT buyer, sha512(to_big_endian_64(sale)) AS token FROM sales;",
		query: "SELECT count(*), max(to_hex(token)) FROM iceberg.shop.heap WHERE buyer = 70001",
	},
}

func TestStatementsCureTheFindingAndKeepTheResult(t *testing.T) {
	address := start(t)
	(&session{address: address, settings: map[string]string{}}).run(t, tables)
	for _, trial := range trials {
		t.Run(trial.name, func(t *testing.T) {
			s := &session{address: address, settings: map[string]string{}}
			s.run(t, trial.setup)
			result := s.run(t, trial.query)
			before := diagnose(t, s, trial.query)
			finding := warning(before, trial.rule)
			if finding == nil {
				t.Fatalf("no warning of %s: %s", trial.rule, before.Verdict)
			}
			applied := 0
			for _, fix := range finding.Fixes {
				if fix.Kind == plan.StatementFix || fix.Kind == plan.SettingFix || fix.Kind == plan.CheckFix {
					t.Log(fix.SQL)
					s.run(t, fix.SQL)
					applied++
				}
			}
			if applied == 0 {
				t.Fatalf("%q comes with no statement", finding.Headline)
			}
			query := cmp.Or(trial.rewritten, trial.query)
			if diff := gocmp.Diff(result, s.run(t, query)); diff != "" {
				t.Errorf("the result changed:\n%s", diff)
			}
			after := diagnose(t, s, query)
			if remains := warning(after, trial.rule); remains != nil {
				t.Errorf("still: %s %s", remains.Headline, remains.Evidence)
			}
			t.Logf("CPU time went from %s to %s", before.Totals.CPU.Duration(), after.Totals.CPU.Duration())
		})
	}
}

func diagnose(t *testing.T, s *session, query string) *plan.Plan {
	t.Helper()
	text := s.run(t, "EXPLAIN ANALYZE "+query)[0][0].(string)
	must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprint(time.Now().UnixMilli(), ".txt")), []byte(text), 0o600))
	report, err := planscope.Read(text, "")
	must(t, err)
	return report.Plans[0]
}

func warning(p *plan.Plan, rule string) *plan.Finding {
	i := slices.IndexFunc(p.Findings, func(f *plan.Finding) bool { return f.Rule == rule && f.Alarms() })
	if i < 0 {
		return nil
	}
	return p.Findings[i]
}
