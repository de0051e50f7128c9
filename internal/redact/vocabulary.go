package redact

// The engines' own words. Each list is asked only about a word in the place that the list is named for.

import (
	"sync"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/sqltext"
)

// set waits with building a set until it is used, since most visits never redact.
func set(read func(string) map[string]bool, list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool { return read(list) })
}

// The keywords of what the expression tree has no kind for.
var opaqueKeywords = set(sqltext.Words, `CASE WHEN THEN ELSE END DISTINCT PARTIAL OVER FILTER WHERE ORDER BY ASC DESC
	ARRAY AS FROM AT TIME ZONE COLLATE ESCAPE CURRENT_DATE CURRENT_TIMESTAMP ROW ROW_NUMBER RANK AND OR NOT IN IS LIKE
	BETWEEN WITHIN GROUP PARTITION NULLS FIRST LAST ROWS RANGE UNBOUNDED PRECEDING FOLLOWING CURRENT CAST FOR BOTH`)

var types = set(scan.Set, `bigint, integer, int, smallint, tinyint, int2, int4, int8, double, double precision, real,
	float, float4, float8, numeric, decimal, boolean, bool, text, varchar, char, bpchar, character, character varying,
	name, string, varbinary, binary, bytea, date, time, time with time zone, time without time zone, timestamp,
	timestamptz, timestamp with time zone, timestamp without time zone, interval, interval day to second,
	interval year to month, json, jsonb, jsonpath, super, uuid, inet, ipaddress, oid, regclass, array, map, row, struct,
	geometry, hyperloglog, likepattern, joniregexp, unknown`)

// What plans print as calls, beside the functions that SQL has.
var printedCalls = set(sqltext.Words, `over any and or between in switch when equal not_equal less_than less_than_or_equal greater_than
	greater_than_or_equal is_distinct_from like_pattern combine_hash $operator$hash_code $operator$add
	$operator$subtract $operator$multiply $operator$divide $operator$modulus $operator$cast`)

var switches = set(sqltext.Words, `optimizer enable_seqscan enable_indexscan enable_indexonlyscan enable_bitmapscan
	enable_tidscan enable_sort enable_hashagg enable_groupagg enable_nestloop enable_mergejoin enable_hashjoin
	enable_material enable_memoize enable_incremental_sort enable_gathermerge enable_parallel_append
	enable_parallel_hash enable_partition_pruning enable_partitionwise_join enable_partitionwise_aggregate`)

// The grammar takes some words for keywords by their place alone, as with an option of EXPLAIN, so that is not enough.
var sqlKeywords = set(sqltext.Words, `all analyze and any approximate array as asc at between binding both by case
	cast collate conflict connect constraint copy create cross cube current current_date current_time current_timestamp
	current_user cursor declare default delete desc distinct distributed do else end escape except exclude exists
	explain false fetch filter first following for from full group grouping groups having if ignore ilike in inner
	insert intersect interval into is isnull join key last lateral leading left like limit local localtime
	localtimestamp matched materialized merge minus natural next no not nothing notnull null nulls of offset on only or
	order ordinality others outer over overlaps partition partitioned pivot placing preceding prepare prior qualify
	randomly range read recursive replace replicated respect returning right rollup row rows schema select session_user
	set sets share similar some start symmetric sysdate table tablesample temp temporary then ties time to top trailing
	true try_cast uescape unbounded union unknown unlogged unpivot update using values variadic verbose version view
	when where window with within zone

	bernoulli system buffers costs format json on off text timing type data

	appendonly appendoptimized orientation compresstype compresslevel diststyle distkey sortkey even auto

	epoch year quarter month week day dow doy hour minute second years months weeks days hours minutes seconds`)

// The words of the types whose names have several.
var typeWords = set(sqltext.Words, "precision varying with without zone year month day hour minute second to")

var storageSettings = set(sqltext.Words, `orientation=row orientation=column compresstype=none compresstype=zlib
	compresstype=zstd compresstype=quicklz compresstype=rle_type`)
