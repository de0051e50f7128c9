package redact

// Everything that redaction may keep. A word that is missing here costs readability, never secrecy.

import (
	"slices"
	"strings"
	"sync"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/sqltext"
)

// set waits with building a set until it is used, since most visits never redact.
func set(read func(string) map[string]bool, list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool { return read(list) })
}

// The keys of the lines that hold only measurements.
var figureKeys = set(scan.Set, `Estimates, CPU, CPU fraction, Cost, Input, Input avg., Input total, Left (probe) Input avg., Right (build) Input avg.,
	Left (probe) Input total, Right (build) Input total, Collisions avg., Peak Memory, Queued, Trino version, metrics, connector metrics,
	Left (probe) metrics, Right (build) metrics, Task input distribution, Task output distribution, Output buffer active time,
	Dynamic filters, Stage Execution Strategy, Output encoding, Output partition count, Input partition count,
	Actuals,`+strings.Join(slices.Concat(pgtree.FigureKeys, pgtree.FooterFigureKeys), ","))

var figureStarts = append([]string{"(slice", "Amount of input"}, pgtree.KeylessStarts...)

// What a bracket of figures on a node's line starts with.
var figureGroups = []string{"cost", "actual", "never", "slice", "rows=", "share slice", "dynamic scan", "selector id"}

var figureWords = set(sqltext.Words, `a across active actual actuals all allstat amount analysis at avg b based batch batches be bitmaps blocked blocks broadcast
	buckets buffer buffers build by bytes chain collisions columnar compressed connector c co cos cost count cpu d data db destination dev disk dispatched
	distribute distribution dynamic e encoding end entry est estimates executed execution executor expansions external extra fetches file files
	filter filtered filters finishing first firststart for fraction from g gang gb generation gporca greenplum groups h hash heap heapsort hit i id in index
	initial inner input io join k kb last launched ld leader left legacy length lessen lines loops m max mb mem memory merge method metrics might
	min ms n network never no nonempty not ns ntuples number o of offset operatormem optimizer originally out outer output overflow overflowing
	overflows p partition partitions parts pb peak per physical pivotal planned planner planning postgres pqo probe processed query queued quicksort
	read removed requested reused right robin round row rows runtime s scan scanned scans scheduled seg segment segments selected selector send set
	share shared size skewed skewness slice slices sort source spill spilled spilling splits stage start statement statistics status std strategy
	subplans t table task tasks tb text the this time to top total trino ungrouped us usage used using utilization version wait wanted
	width with work worker workers workfile wrote x xn affecting`)

// The keys of the lines that hold expressions.
var expressionKeys = set(scan.Set, "Layout, LAYOUT, Output layout, Output partitioning, Distribution,"+
	strings.Join(pgtree.ExpressionKeys, ","))

var planWords = set(sqltext.Words, `AND OR NOT IN IS NULL ANY ALL AS ASC DESC NULLS FIRST LAST BETWEEN LIKE CASE WHEN THEN ELSE END DISTINCT FROM CAST ROW ARRAY
	OVER true false SubPlan InitPlan PartSelected FINAL PARTIAL INTERMEDIATE SINGLE HASH FIXED SOURCE BROADCAST ROUND_ROBIN COORDINATOR_ONLY MERGE
	GATHER REPARTITION REPLICATE REPLICATED PARTITIONED REGULAR PARTITION_KEY PlanNodeId`)

// Plain words that are kept only before what follows them here.
var phrases = map[string]string{"hashed": " SubPlan", "subplan": " ", "partition": " by (", "collection": " time="}

var targetWords = set(sqltext.Words, `on using for of InitPlan SubPlan CTE returns TEXT PARQUET ORC ICEBERG
	DS_DIST_NONE DS_DIST_ALL_NONE DS_DIST_INNER DS_DIST_OUTER DS_DIST_BOTH DS_BCAST_INNER DS_DIST_ALL_INNER`)

var argumentNames = set(sqltext.Words, `type keys criteria filter distribution filterPredicate partitioning arguments orderBy partitionBy count limit
	columnNames hash target table symbols distinct marker dynamicFilters dynamicFilterAssignments`)

var types = set(sqltext.Words, `bigint integer int smallint tinyint int2 int4 int8 double real float numeric decimal boolean text varchar char bpchar
	character string varbinary bytea date time timestamp timestamptz interval json jsonb uuid array map row oid`)

var typeTails = set(sqltext.Words, `with without time zone precision varying`)

var functions = set(sqltext.Words, `count sum avg min max abs round floor ceil coalesce nullif lower upper length substr substring trim concat cast
	to_char to_date date_trunc date_part date_format extract rank dense_rank row_number percent_rank lag lead approx_distinct`)

var sqlWords = set(sqltext.Words, `explain analyze verbose select distinct from where group by having order limit offset join inner left right full outer
	cross on using and or not in is null like between exists case when then else end as asc desc union all except intersect with recursive over
	partition insert into values update set delete merge create table use reset session begin commit rollback alter drop true false`)

// What follows "enable_" in the planner's settings.
var plannerMethods = set(sqltext.Words, `seqscan indexscan indexonlyscan bitmapscan tidscan sort hashagg groupagg nestloop mergejoin hashjoin material memoize`)
