package growth

// Each shape is sick in a way that makes the rules look at all of its parts, since a healthy plan is passed over
// quickly whatever its size.

import (
	"fmt"
	"strings"
)

type shape struct {
	name  string
	large int
	print func(n int) string
}

var shapes = []shape{
	{"repeated-scans", 10_000, repeatedScans},
	{"repeated-joins", 4_000, repeatedJoins},
	{"skewed-stages", 5_000, skewedStages},
	{"unanalyzed-tables", 10_000, unanalyzedTables},
	{"join-chain", 900, joinChain},
	{"subplans", 10_000, subplans},
	{"partitions", 10_000, partitions},
	{"conjuncts", 40_000, conjuncts},
	{"dated-columns", 40_000, datedColumns},
	{"join-keys", 40_000, joinKeys},
	{"window-keys", 40_000, windowKeys},
	{"skewed-columns", 40_000, skewedColumns},
	{"distincts", 900, distincts},
	{"warnings", 10_000, warnings},
	{"long-warning", 100_000, longWarning},
	{"or-join", 40_000, orJoin},
	{"shared-scans", 10_000, sharedScans},
	{"settings", 40_000, settings},
}

// each prints a format n times, with a new number for # each time. They start from 2, as the top slice is 1.
func each(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i+2))
	}
	return strings.Join(parts, separator)
}

// node is a Greenplum operator that returned the rows it expected, after a time that includes its inputs'.
func node(depth int, name string, rows, ms int, details ...string) string {
	indent := strings.Repeat(" ", 6*depth)
	head := name
	if depth > 0 {
		head = indent[len("->  "):] + "->  " + name
	}
	line := fmt.Sprintf("%s  (cost=0.00..%d.00 rows=%d width=8) (actual time=1.0..%d.0 rows=%d loops=1)\n",
		head, ms, rows, ms, rows)
	for _, detail := range details {
		line += indent + "  " + detail + "\n"
	}
	return line
}

// gathered puts operators, from depth 1, under the top of a plan.
func gathered(ms int, operators ...string) string {
	return node(0, "Gather Motion 4:1  (slice1; segments: 4)", 10, ms) + strings.Join(operators, "") +
		fmt.Sprintf("Optimizer: Postgres query optimizer\nExecution time: %d.0 ms\n", ms)
}

// appended is a union of n branches, from depth 2, each of which takes 100 ms.
func appended(n int, branch ...string) string {
	return gathered(100*n, node(1, "Append", 10, 100*n), each(n, strings.Join(branch, ""), ""))
}

func repeatedScans(n int) string {
	statement := "EXPLAIN ANALYZE " + each(n, "SELECT k FROM t WHERE v = #", "\nUNION ALL ") + ";\n"
	return statement + appended(n, node(2, "Seq Scan on t t_#", 50_000, 100, "Filter: (v = #)"))
}

func repeatedJoins(n int) string {
	return appended(n,
		node(2, "Hash Join", 900_000, 100, "Hash Cond: (a_#.k = b_#.k)"),
		node(3, "Seq Scan on a a_#", 20_000, 10),
		node(3, "Hash", 200_000, 50),
		node(4, "Broadcast Motion 4:4  (slice#; segments: 4)", 200_000, 40),
		node(5, "Seq Scan on b b_#", 50_000, 10))
}

func skewedStages(n int) string {
	return appended(n,
		node(2, "Redistribute Motion 4:4  (slice#; segments: 4)", 90_000, 100, "Hash Key: t#.k",
			"allstat: seg_firststart_total_ntuples/seg0_1 ms_100 ms_90000/seg1_1 ms_1 ms_9/seg2_1 ms_1 ms_9"+
				"/seg3_1 ms_1 ms_9//end"),
		node(3, "Seq Scan on t#", 23_000, 50))
}

func unanalyzedTables(n int) string {
	scan := strings.Replace(node(2, "Seq Scan on t#", 50_000, 100), "100.00 rows=50000", "431.00 rows=1", 1)
	return strings.Replace(appended(n, scan), "Postgres query optimizer", "Pivotal Optimizer (GPORCA)", 1)
}

// joinChain is left-deep, and has a union of five scans at each level, so that the scans below a join are many.
func joinChain(n int) string {
	var joins, builds []string
	for i := range n {
		condition := fmt.Sprintf("Hash Cond: (f.k = d%d_2.k)", i)
		joins = append(joins, node(i+1, "Hash Join", 20_000*(i+1), 100*(n-i+1), condition))
		depth := n - i + 1
		scan := node(depth+2, fmt.Sprintf("Seq Scan on d d%d_#", depth-2), 20_000, 1)
		builds = append(builds, node(depth, "Hash", 200_000, 50), node(depth+1, "Append", 200_000, 20),
			each(5, scan, ""))
	}
	fact := node(n+1, "Seq Scan on f", 20_000*(n+1), 50)
	return gathered(100*(n+1), strings.Join(joins, ""), fact, strings.Join(builds, ""))
}

func subplans(n int) string {
	scan := node(3, "Seq Scan on s#", 1, 1, "Filter: (k = t.k)")
	subplan := "        SubPlan #\n" + strings.Replace(scan[len("    "):], "loops=1", "loops=100", 1)
	return gathered(100*n+10,
		node(1, "Result", 100, 100*n+10, "Output: "+each(n, "(SubPlan #)", ", ")),
		node(2, "Seq Scan on t", 100, 1), each(n, subplan, ""))
}

func partitions(n int) string {
	return appended(n,
		node(2, "Seq Scan on t_1_prt_# t_#", 0, 100, "Filter: (to_char(d, 'YYYY'::text) = '2024'::text)"))
}

func conjuncts(n int) string {
	filter := each(n, "(abs(c#) = #)", " AND ")
	return "EXPLAIN ANALYZE SELECT 1 FROM t WHERE " + filter + ";\n" +
		gathered(900, node(1, "Seq Scan on t", 10, 900, "Filter: ("+filter+")", "Rows Removed by Filter: 9000000"))
}

func joinKeys(n int) string {
	moved := func(depth int, slice, table string) string {
		keys := "Hash Key: " + each(n, table+".c#", ", ")
		return node(depth, "Redistribute Motion 4:4  ("+slice+"; segments: 4)", 900_000, 400, keys) +
			node(depth+1, "Seq Scan on "+table, 900_000, 10)
	}
	return gathered(990,
		node(1, "Hash Join", 1000, 990, "Hash Cond: ("+each(n, "(a.c# = b.c#)", " AND ")+")"),
		node(2, "HashAggregate", 900_000, 500, "Group Key: "+each(n, "a.c#", ", ")), moved(3, "slice2", "a"),
		node(2, "Hash", 900_000, 450), moved(3, "slice3", "b"))
}

func windowKeys(n int) string {
	keys := each(n, "c#", ", ")
	return "EXPLAIN ANALYZE SELECT " + keys + ", rank() OVER (PARTITION BY " + keys + ") FROM t;\n" + gathered(900,
		node(1, "WindowAgg", 900_000, 900, "Partition By: "+keys),
		node(2, "Sort", 900_000, 500, "Sort Key: "+keys),
		node(3, "Seq Scan on t", 900_000, 10))
}

// trinoOperator is printed without indentation, which the parser rebuilds.
func trinoOperator(head string, rows int, details ...string) string {
	return fmt.Sprintf("%s\nLayout: []\nCPU: 1.00s, Output: %d rows (1MB)\n%s", head, rows,
		strings.Join(append(details, ""), "\n"))
}

func datedColumns(n int) string {
	head := "ScanFilter[table = hive:s:t, filterPredicate = (" + each(n, `(abs("c#") = #)`, " AND ") + ")]"
	return "Fragment 1 [SOURCE]\nOutput partitioning: SINGLE []\n" + trinoOperator(head, 10,
		each(n, "c# := c#:bigint:REGULAR", "\n"), "d := d:date:PARTITION_KEY",
		"Input: 9000000 rows (9MB), Filtered: 99.99%")
}

func skewedColumns(n int) string {
	keys := each(n, "c#", ", ")
	return "Fragment 1 [HASH]\n" +
		"CPU: 2.00s, Input: 900000 rows (9MB); per task: avg.: 300000.00 std.dev.: 400000.00, Output: 9 rows (1kB)\n" +
		"Output partitioning: SINGLE []\n" +
		trinoOperator("Aggregate[keys = ["+keys+"]]", 9) +
		trinoOperator("└─ RemoteSource[sourceFragmentIds = [2]]", 900_000) +
		"Fragment 2 [SOURCE]\nOutput partitioning: HASH [" + keys + "]\n" +
		trinoOperator("TableScan[table = hive:s:t]", 900_000, each(n, "c# := c#:bigint:REGULAR", "\n"))
}

func distincts(n int) string {
	return "Fragment 1 [SOURCE]\nOutput partitioning: SINGLE []\n" + trinoOperator("Aggregate[]", 1) +
		each(n, trinoOperator("└─ MarkDistinct[distinct = [c#:bigint], marker = m#]", 900_000), "") +
		trinoOperator("└─ TableScan[table = hive:s:t]", 900_000)
}

func warnings(n int) string {
	return "XN Append  (cost=0.00..100.00 rows=1 width=8)\n" +
		each(n, "  ->  XN Nested Loop DS_BCAST_INNER  (cost=0.00..9.00 rows=9000000 width=8)\n"+
			"        ->  XN Seq Scan on a#  (cost=0.00..1.00 rows=3000 width=8)\n"+
			"        ->  XN Seq Scan on b#  (cost=0.00..1.00 rows=3000 width=8)\n", "") +
		each(n, "----- Something is slow in step # -----\n", "")
}

func longWarning(n int) string {
	return "XN Seq Scan on t  (cost=0.00..1.00 rows=1 width=8)\n----- " + each(n, "word#", " ") + " -----\n"
}

func orJoin(n int) string {
	condition := "Join Filter: (((a.k = b.k) OR (a.j = b.j)) AND " + each(n, "(a.c# <> b.d#)", " AND ") + ")"
	return gathered(990,
		node(1, "Nested Loop", 1000, 990, condition),
		node(2, "Seq Scan on a", 9000, 10), node(2, "Seq Scan on b", 9000, 10))
}

func sharedScans(n int) string {
	const share = "Shared Scan (share slice:id 1:0)"
	return gathered(100*n+100,
		node(1, "Sequence", 10, 100*n+100),
		node(2, share, 900_000, 100), node(3, "Seq Scan on t", 900_000, 50),
		node(2, "Append", 10, 100*n),
		each(n, node(3, "HashAggregate", 10, 100, "Group Key: c#")+node(4, share, 900_000, 10), ""))
}

func settings(n int) string {
	return repeatedJoins(n/40) + "Settings: " + each(n, "enable_method#=off", ", ") + "\n"
}
