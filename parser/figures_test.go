package parser_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var figures = map[string]func(*plan.Operator) string{
	"rows":       func(op *plan.Operator) string { return op.Rows.Full() },
	"estimate":   func(op *plan.Operator) string { return op.EstimatedRows.Full() },
	"time":       func(op *plan.Operator) string { return op.Time.Full() },
	"blocked":    func(op *plan.Operator) string { return op.Blocked.Full() },
	"cost":       func(op *plan.Operator) string { return op.Cost.Full() },
	"bytes":      func(op *plan.Operator) string { return op.Bytes.Bytes() },
	"memory":     func(op *plan.Operator) string { return op.Memory.Bytes() },
	"spilled":    func(op *plan.Operator) string { return op.Spilled.Bytes() },
	"read":       func(op *plan.Operator) string { return op.RowsRead().Full() },
	"splits":     func(op *plan.Operator) string { return op.Reads.Splits.Full() },
	"partitions": func(op *plan.Operator) string { return op.Reads.Partitions.Full() },
	"table":      func(op *plan.Operator) string { return op.Qualified },
	"sent":       func(op *plan.Operator) string { return wording.Volume(op.Sent) },
	"busiest":    func(op *plan.Operator) string { return op.Spread.Max.Full() + " against " + op.Spread.Mean.Full() },
	"ran":        func(op *plan.Operator) string { return map[bool]string{true: "no", false: "yes"}[op.NeverRan] },
}

const (
	gather  = "Gather Motion 4:1  (slice1; segments: 4)  (cost=0.00..50.00 rows=400 width=8)"
	rowsOut = gather + "\n  Rows out:  300 rows at destination with 2 ms to first row, 30 ms to end, start offset by 1 ms.\n" +
		"  ->  Seq Scan on t  (cost=0.00..40.00 rows=100 width=8)\n" +
		"        Rows out:  Avg 150.0 rows x 2 workers.  Max 200 rows (seg1) with 1 ms to first row, 20 ms to end of 5 scans, start offset by -3 ms."
	emptyParent = gather + " (actual time=90.0..90.0 rows=0 loops=1)\n  ->  Sort  (cost=0.00..45.00 rows=100 width=8) (never executed)\n" +
		"        ->  Seq Scan on t  (cost=0.00..40.00 rows=100 width=8) (actual time=1.0..80.0 rows=50 loops=1)"
	oldPresto = "Fragment 1 [HASH]\n    Cost: CPU 2.00s, Input: 4,000 rows (1kB), Output: 1,600 rows (2kB)\n" +
		"    - ScanProject[table = tpch:tpch:orders:sf1.0] => [a:bigint]\n            Cost: 25.00%, Input: 4,000 rows (0B), Output: 1,600 rows (2kB)"
	cumulative = "- Output[a] => [a:bigint]\n        Estimates: {rows: 5 (1kB), cpu: 900.00, memory: 0.00, network: 0.00}\n" +
		"    - TableScan[hive:web:t] => [a:bigint]\n            Estimates: {rows: 5 (1kB), cpu: 600.00, memory: 0.00, network: 0.00}"
	athena = `{"fragments": [{"id": "1", "stageStats": {"totalCpuTime": "9.00ms", "inputRows": "8 rows", "inputDataSize": "1kB", "outputRows": "8 rows",
		"outputDataSize": "1kB"}, "logicalPlan": {"1": [{"name": "TableScan", "identifier": "[awsdatacatalog:HiveTableHandle{schemaName=web, tableName=t}]",
		"outputs": ["a"], "details": "", "distributedNodeStats": {"nodeCpuTime": "7.00ms", "nodeCpuFraction": "100.00%", "nodeOutputRows": "8 rows",
		"nodeOutputDataSize": "1kB"}, "children": []}]}}]}`
)

const (
	perFragment = "Fragment 2 [SOURCE]\n    Cost: CPU 9.00s\n    - Values => []\n            Cost: 100.00%\n" +
		"Fragment 3 [SOURCE]\n    Cost: CPU 1.00s\n    - Values => []\n            Cost: 100.00%"
	onlyDrivers = `TableScan[table = a:b:c]
    Layout: []
    CPU: 1.00ms (100.00%), Output: 400 rows (1kB)
    Input avg.: 100.00 rows, Input std.dev.: 0.00%`
	rescanned = `Dynamic Seq Scan on t (dynamic scan id: 1)  (cost=0.00..1.00 rows=1 width=4)
  Partitions scanned:  Avg 36.0 (out of 36) x 3 workers of 100 scans.  Max 36 parts (seg0).`
	split = `Update on t  (cost=0.00..3.00 rows=20 width=8)
  ->  Redistribute Motion 4:4  (slice1; segments: 4)  (cost=0.00..2.00 rows=20 width=8)
        ->  Split  (cost=0.00..2.00 rows=20 width=8)
              ->  Seq Scan on t  (cost=0.00..1.00 rows=10 width=8)`
	cloudberryRowsOut = "Rows out: 30.00 rows avg x 4 workers, 90 rows max (seg0), 5 rows min (seg2)."
	twoOfFour         = "allstat: seg_firststart_total_ntuples/seg0_1 ms_8 ms_90/seg1_1 ms_8 ms_90//end"
	workersMotion     = `Broadcast Workers Motion 4:4  (slice1; segments: 4)  (cost=0.00..2.00 rows=20 width=8)
  ->  Parallel Seq Scan on t  (cost=0.00..1.00 rows=10 width=8)`
	sharedBitmap = `Gather (actual time=81.0..90.0 rows=800 loops=1)
  Workers Launched: 7
  ->  Parallel Bitmap Heap Scan on t (actual time=81.0..89.0 rows=100 loops=8)
        ->  Bitmap Index Scan on ix (actual time=80.0..80.0 rows=800 loops=1)`
	diststyleAll = `nodeid,parentid,actual_rows,rows_read,slices,max_slice_rows,plannode
1,0,5000,,8,700,XN Hash Join DS_DIST_ALL_NONE  (cost=0.00..90.00 rows=5000 width=8)
2,1,5000,5000,8,700,->  XN Seq Scan on facts  (cost=0.00..50.00 rows=5000 width=8)
3,1,800,,4,200,->  XN Hash  (cost=2.00..2.00 rows=200 width=8)
4,3,800,800,4,200,->  XN Seq Scan on dim  (cost=0.00..2.00 rows=200 width=8)`
)

func motion(kind, width string) string {
	return kind + " Motion 4:4  (slice1; segments: 4)  (cost=0.00..2.00 rows=100 width=" + width + ")\n" +
		"  ->  Seq Scan on t  (cost=0.00..1.00 rows=25 width=" + width + ")"
}

func cloudberry(scan, detail string) string {
	return "Redistribute Motion 4:4  (slice1; segments: 4) (actual time=1.0..9.0 rows=90 loops=1)\n" +
		"  ->  " + scan + " Scan on t (actual time=1.0..8.0 rows=90 loops=1)\n        " + detail
}

func oneSender(rows, footer string) string {
	return "Broadcast Motion 1:4  (slice1; segments: 1)  (cost=0.00..2.00 rows=" + rows + " width=4)\n  ->  Result  (cost=0.00..1.00 rows=10 width=4)\n" + footer
}

func scanOf(handle string) string { return "TableScan[table = " + handle + "]\n    Layout: []" }

func TestFigures(t *testing.T) {
	for _, c := range []struct {
		trap, plan string
		operator   int
		figure     string
		want       string
	}{
		{"Trino's CPU is the operator's own", "trino/six-way-join.analyze", 10, "time", "725"},
		{"m is minutes", "trino/six-way-join.analyze", 3, "blocked", "81,000"},
		{"Blocked is no work", "trino/six-way-join.analyze", 3, "time", "0"},
		{"sizes are binary", "trino/six-way-join.analyze", 11, "bytes", "206 MB"},
		{"a broadcast's producer counts one copy", "trino/six-way-join.analyze", 16, "sent", "46 k rows · 1.5 MB × 3"},
		{"and its receiver all", "trino/six-way-join.analyze", 13, "rows", "138,024"},
		{"a RemoteSource takes its producer's estimate", "trino/six-way-join.analyze", 13, "estimate", "67,183"},
		{"the last group is the output", "trino/six-way-join.analyze", 17, "estimate", "227,651"},
		{"a scan's input is what it read", "trino/six-way-join.analyze", 17, "read", "1,500,000"},
		{"? is unknown", "trino/odd-literal-newline.analyze", 1, "estimate", "?"},
		{"splits from drivers", "lessons/small-files", 5, "splits", "~3,000"},
		{"Spilled", "trino/sick-spill-join.before", 5, "spilled", "229 MB"},
		{"old Presto gives a percentage", oldPresto, 1, "time", "~500"},
		{"and groups its digits", oldPresto, 1, "rows", "1,600"},
		{"of the fragment's time", oldPresto + "\n" + perFragment, 2, "time", "~9,000"},
		{"splits of a scan without an Input line", onlyDrivers, 1, "splits", "~4"},
		{"old costs are cumulative", cumulative, 1, "cost", "300"},
		{"Athena's JSON", athena, 1, "time", "7"},
		{"Athena's handle", athena, 1, "table", "awsdatacatalog.web.t"},
		{"Iceberg's handle", scanOf("ice:lake.order$data@12 constraint on [d]"), 1, "table", `ice.lake."order"`},
		{"Athena's Iceberg", scanOf("awsdatacatalog$iceberg-aws:web.t$data@12"), 1, "table", "awsdatacatalog.web.t"},
		{"Athena's S3 Tables", scanOf("awsdatacatalog$iceberg-aws:catalog:123:s3tablescatalog/b-1$schema:web.t$data@12"), 1, "table", `"s3tablescatalog/b-1".web.t`},
		{"a handle printed as a record", scanOf("k:KafkaTableHandle[schemaName=web, tableName=t]"), 1, "table", "k.web.t"},
		{"a handle with one field for both names", scanOf("m:MongoTableHandle{schemaTableName=web.t, limit=1}"), 1, "table", "m.web.t"},
		{"the information schema's handle", scanOf("c:InformationSchemaTableHandle{catalogName=c, table=VIEWS}"), 1, "table", "c.information_schema.views"},
		{"JDBC's handle", scanOf("pg:public.t shop.public.t columns=[a:integer:int4]"), 1, "table", "pg.public.t"},
		{"a pushed-down query is no table", scanOf("pg:Query[SELECT 1]"), 1, "table", ""},

		{"Greenplum estimates per segment", "lessons/large-broadcast", 5, "estimate", "600,000"},
		{"and prints the busiest segment", "lessons/large-broadcast", 5, "rows", "≤600,801"},
		{"a Broadcast shows the whole table", "lessons/large-broadcast", 8, "sent", "600 k rows · ~29.8 MB × 3"},
		{"which fixes its child's total", "lessons/large-broadcast", 8, "rows", "600,000"},
		{"time includes the children", "lessons/large-broadcast", 4, "time", "~1,063"},
		{"ORCA's floor is no work", "lessons/large-broadcast", 5, "cost", "9"},
		{"ORCA 6 divides the coordinator's rows", "greenplum/gp6-orca-single-node-window.before", 3, "estimate", "600,000"},
		{"allstat has every segment", "greenplum/gp6-orca-skew-storage-allstat.before", 6, "busiest", "840,156 against 300,000"},
		{"an InitPlan's time is outside its parent's", "greenplum/gp6-planner-healthy-initplan", 1, "time", "~0"},
		{"operatorMem breaks the line", "greenplum/gp6-planner-operator-memory-splits-line", 1, "rows", "50"},
		{"work files are one segment's", "lessons/spill", 4, "spilled", "≥17.4 MB"},
		{"node memory is a sum", "lessons/spill", 4, "memory", "4.6 MB"},
		{"6's JSON has totals", "greenplum/gp6-planner-spill-hash-join-json", 4, "estimate", "600,000"},
		{"Rows out counts only workers with rows", rowsOut, 2, "busiest", "200 against 75"},
		{"and sums over scans", rowsOut, 2, "time", "20"},
		{"never executed, above rows, did run", emptyParent, 2, "ran", "yes"},
		{"its time is lost, not zero", emptyParent, 2, "time", "?"},
		{"nor is it its parent's", emptyParent, 1, "time", "~10"},
		{"1:N shows the total up to 6", oneSender("40", ""), 1, "estimate", "40"},
		{"and one receiver's in 7", oneSender("10", "Planning Time: 1 ms"), 1, "estimate", "40"},
		{"a disabled method's penalty", "Sort  (cost=0.00..10000000007.00 rows=1 width=4)\n  ->  Result  (cost=0.00..2.00 rows=1 width=4)", 1, "cost", "5"},
		{"COSTS OFF", "greenplum/gp6-orca-healthy-star-costs-off", 2, "estimate", "?"},

		{"a row without columns is a header", motion("Broadcast", "0"), 2, "sent", "est. 100 rows · 400 B × 4"},
		{"columns are padded", motion("Gather", "10"), 2, "sent", "est. 400 rows · 10.9 kB"},
		{"but not in 7", motion("Gather", "10") + "\nPlanning Time: 1 ms", 2, "sent", "est. 400 rows · 9.4 kB"},
		{"partitions are those of one scan", rescanned, 1, "partitions", "36"},
		{"a Split's two rows are one update", split, 1, "estimate", "40"},
		{"and both move", split, 3, "sent", "est. 80 rows · 1.6 kB"},
		{"Cloudberry's Rows out is a total", cloudberry("Seq", cloudberryRowsOut), 2, "busiest", "90 against 30"},
		{"it leaves the time alone", cloudberry("Seq", cloudberryRowsOut), 2, "time", "8"},
		{"one parallel worker of two reports", cloudberry("Parallel Seq", twoOfFour), 2, "rows", "~360"},
		{"a segment that never started does not", cloudberry("Seq", twoOfFour), 2, "rows", "180"},
		{"one worker of a segment gets a copy", workersMotion, 2, "sent", "est. ~40 rows · ~800 B × ~2"},

		{"one process builds a shared bitmap", sharedBitmap, 3, "time", "80"},
		{"PostgreSQL's rows are per loop", "postgres/parallel-join", 8, "rows", "~102,399"},
		{"parallel loops run side by side", "postgres/parallel-join", 8, "time", "35"},
		{"a CTE is charged once, and compiling not at all", "postgres/cte-and-spill", 8, "time", "~249"},

		{"Redshift adds 1e12 to a Sort", "lessons/ds-moving", 3, "cost", "115"},
		{"Network costs nothing", "lessons/ds-moving", 2, "cost", "0"},
		{"the movement penalty is no work", "lessons/ds-moving", 5, "cost", "~285,000"},
		{"a collocated join keeps its cost", "lessons/ds-collocated", 3, "cost", "525,000"},
		{"what moves is the child's output", "lessons/ds-moving", 14, "sent", "est. 3 M rows · 51.5 MB"},
		{"Spectrum runs once for each partition", "redshift/spectrum.illustrative", 6, "sent", "est. 3 M rows · 34.3 MB"},
		{"and its scan is charged for all", "redshift/spectrum.illustrative", 6, "cost", "~8,970,000"},
		{"DISTSTYLE ALL counts once", diststyleAll, 4, "read", "200"},
		{"1e99 is unknown", "XN Result  (cost=0.00.." + strings.Repeat("9", 99) + ".00 rows=1 width=4)", 1, "cost", "?"},
		{"provisioned actuals", "redshift/actuals-provisioned.synthetic", 5, "busiest", "38,400,000 against 12,000,000"},
		{"their time", "redshift/actuals-provisioned.synthetic", 6, "time", "~14,261"},
		{"Serverless actuals", "redshift/actuals-serverless.synthetic", 6, "read", "2,400,000,000"},
	} {
		text := c.plan
		if !strings.ContainsAny(text, " [") {
			text = plantest.File(t, text)
		}
		op := parse(t, text).Operators[c.operator-1]
		if got := figures[c.figure](op); got != c.want {
			t.Errorf("%s: %s of %s is %s, want %s", c.trap, c.figure, wording.Title(op), got, c.want)
		}
	}
}

func TestQueryTimes(t *testing.T) {
	p := parse(t, "Queued: 1.50s, Analysis: 250.00ms, Planning: 750.00ms, Execution: 1.50m\n"+scanOf("a:b:c"))
	if got := p.Totals; got.Queued.Value != 1500 || got.Planning.Value != 1000 || got.Execution.Value != 90_000 ||
		got.Elapsed.Value != 91_500 {
		t.Errorf("%+v", got)
	}
}

func TestJoinedPartitioningLine(t *testing.T) {
	p := parse(t, "Fragment 2 [SOURCE]\n    Output partitioning: HASH (replicate nulls and any) [k]    TableScan[table = a:b:c]\n        Layout: [k:bigint]")
	if shape(p) != "c" {
		t.Error(shape(p))
	}
}

func TestGreenplumJSONEstimatesAsItsText(t *testing.T) {
	for json, text := range map[string]string{
		"greenplum/gp6-orca-healthy-star-json":         "lessons/motions",
		"greenplum/gp6-planner-subplan-nested-json":    "greenplum/gp6-planner-subplan-nested",
		"greenplum/gp7alpha-planner-healthy-star-json": "greenplum/gp7alpha-planner-healthy-star",
	} {
		a, b := parse(t, plantest.File(t, json)), parse(t, plantest.File(t, text))
		for i, op := range a.Operators {
			const segments = 3
			if gap := op.EstimatedRows.Value - b.Operators[i].EstimatedRows.Value; max(gap, -gap) > segments || shape(a) != shape(b) {
				t.Errorf("%s: %s is %v apart", json, wording.Title(op), gap)
			}
		}
	}
}

// Links that were shared with a redacted JSON plan by release 0.1 hold the second footer.
func TestRedactedJSONKeepsItsTotals(t *testing.T) {
	for _, footer := range []string{"Row estimates: totals over all segments", "Transcribed from: JSON with total rows"} {
		p := parse(t, gather+"\n  ->  Seq Scan on t  (cost=0.00..40.00 rows=400 width=8)\n"+footer)
		if got := p.Operators[1].EstimatedRows.Value; got != 400 || len(p.Notices) > 0 {
			t.Error(footer, got, p.Notices)
		}
	}
}

func TestJSONIsNotReadAsText(t *testing.T) {
	const node = `"Node Type": "Seq Scan", "Relation Name": "a\nb (cost=", "Alias": "->  x", "Filter": "(c = '\nSettings: ')"`
	p := parse(t, `[{"Plan": {`+node+`}}]`)
	if op := p.Operators[0]; op.Table != "a\nb (cost=" || op.Alias != "->  x" || len(p.Details)+len(p.Notices) > 0 {
		t.Errorf("%q %q %v %v", op.Table, op.Alias, p.Details, p.Notices)
	}
	p = parse(t, `{"0": {"name": "ScanFilter", "children": [],
		"descriptor": {"table": "hive:web:o'brien", "filterPredicate": "(a = 1)"}}}`)
	if op := p.Operators[0]; op.Table != "o'brien" || op.Predicate != "(a = 1)" {
		t.Errorf("%q %q", op.Table, op.Predicate)
	}
	if got := parse(t, plantest.File(t, "greenplum/gp6-orca-healthy-star-json")).Release; got != 6 {
		t.Error("release", got)
	}
}

func TestAnUnprintedMergeMakesTotalsLowerBounds(t *testing.T) {
	for name, want := range map[string]plan.Precision{"trino/six-way-join.analyze": plan.AtLeast, "lessons/skew": plan.Exact} {
		p := parse(t, plantest.File(t, name))
		if p.Totals.CPU.Precision != want || p.MergeUnprinted != (want == plan.AtLeast) {
			t.Error(name, p.Totals.CPU, p.MergeUnprinted)
		}
	}
}
