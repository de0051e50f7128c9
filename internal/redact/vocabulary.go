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

var functions = set(sqltext.Words, `
	count count_if sum avg min max min_by max_by arbitrary any_value bool_and bool_or every stddev stddev_pop
	stddev_samp variance var_pop var_samp corr median array_agg map_agg multimap_agg string_agg listagg histogram
	approx_distinct approx_percentile approx_set percentile_cont percentile_disc checksum grouping

	rank dense_rank row_number percent_rank cume_dist ntile lag lead first_value last_value nth_value

	regexp_like regexp_extract regexp_extract_all regexp_replace regexp_split regexp_count regexp_position
	regexp_match regexp_matches regexp_substr regexp_instr regexp_split_to_array regexp_split_to_table similar_escape

	json_parse json_format json_extract json_extract_scalar json_array_get json_array_length json_array_contains
	json_size json_query json_value json_exists json_extract_path json_extract_path_text jsonb_extract_path
	jsonb_extract_path_text json_extract_array_element_text json_array_elements jsonb_array_elements json_each
	jsonb_each json_agg jsonb_agg json_build_object jsonb_build_object to_json to_jsonb row_to_json

	date date_trunc date_part pgdate_part date_part_year date_add date_diff dateadd datediff date_format date_parse
	extract year quarter month week day hour minute second day_of_week day_of_month day_of_year last_day_of_month
	add_months age now getdate timezone at_timezone with_timezone convert_timezone from_unixtime to_unixtime
	from_iso8601_date from_iso8601_timestamp to_iso8601 format_datetime parse_datetime to_char to_date to_timestamp
	to_number timestamp timestamptz

	lower upper initcap length char_length octet_length substr substring left right trim btrim ltrim rtrim lpad rpad
	concat concat_ws replace translate reverse repeat split split_part split_to_map string_to_array strpos position
	starts_with format chr ascii levenshtein_distance normalize url_extract_host url_extract_path
	url_extract_parameter url_extract_query url_decode md5 sha1 sha256 sha512 crc32 xxhash64 to_hex from_hex to_utf8
	from_utf8 to_base64 from_base64 encode decode

	abs round floor ceil ceiling trunc truncate mod power pow sqrt exp ln log log10 sign random rand width_bucket
	coalesce nullif nvl greatest least if try fail int2 int4 int8 float8 numeric text varchar bpchar uuid

	sequence unnest generate_series generate_subscripts cardinality contains element_at array_length array_position
	array_distinct array_join array_sort array_to_string arrays_overlap flatten slice transform filter reduce zip
	any_match all_match map map_keys map_values map_entries array row st_contains st_intersects st_distance st_point

	year_of_week xpath xpath_exists xmlparse similarity sha224 sha384 digest crypt pgp_sym_encrypt pgp_sym_decrypt
	pgp_pub_encrypt pgp_pub_decrypt to_tsvector to_tsquery word_stem textregexeq texticregexeq textregexsubstr
	url_extract_fragment url_extract_port url_extract_protocol st_within st_dwithin st_geometryfromtext

	over any and or between in switch when equal not_equal less_than less_than_or_equal greater_than
	greater_than_or_equal is_distinct_from like_pattern combine_hash $operator$hash_code $operator$add
	$operator$subtract $operator$multiply $operator$divide $operator$modulus $operator$cast`)

var switches = set(sqltext.Words, `optimizer enable_seqscan enable_indexscan enable_indexonlyscan enable_bitmapscan
	enable_tidscan enable_sort enable_hashagg enable_groupagg enable_nestloop enable_mergejoin enable_hashjoin
	enable_material enable_memoize enable_incremental_sort enable_gathermerge enable_parallel_append
	enable_parallel_hash enable_partition_pruning enable_partitionwise_join enable_partitionwise_aggregate`)
