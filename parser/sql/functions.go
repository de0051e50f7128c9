package sql

// The engines' own functions, by what may be assumed of them. Of any other, nothing may.

import "sync"

// Function is what kind of function a name is.
type Function uint8

// The kinds of function.
const (
	UnknownFunction Function = iota // a user's own, which may be any of the others
	Scalar                          // gives one value, the same for the same arguments throughout a statement
	Volatile                        // may give another value each time
	SetReturning                    // gives any number of rows
	Aggregate                       // gives the same in whatever order its rows come
	Picking                         // an aggregate whose result depends on the order of its rows
	Ranking                         // a window function that treats ties alike
	Numbering                       // a window function that breaks ties as it likes
)

// Aggregates reports whether the function makes one value of many rows when it has no OVER.
func (f Function) Aggregates() bool { return f == Aggregate || f == Picking }

// FunctionNamed tells the kind of a function, by its name in lower case.
func FunctionNamed(name string) Function { return functions()[name] }

// Function tells what kind of function a Call is of.
func (n *Node) Function() Function {
	if len(n.Path) > 0 && n.Path[0] != "pg_catalog" {
		return UnknownFunction
	}
	return FunctionNamed(n.Name)
}

var functions = sync.OnceValue(func() map[string]Function {
	kinds := map[string]Function{}
	for name := range bareFunctions {
		kinds[name] = Scalar
	}
	for kind, names := range map[Function]string{
		Scalar: scalarFunctions,
		Volatile: `random rand uuid gen_random_uuid shuffle nextval currval setval clock_timestamp timeofday crypt
			pgp_sym_encrypt pgp_pub_encrypt fail`,
		SetReturning: setFunctions,
		Aggregate: `count count_if sum avg min max bool_and bool_or every bit_and bit_or stddev stddev_pop stddev_samp
			variance var_pop var_samp corr covar_pop covar_samp median histogram approx_distinct approx_set
			percentile_cont percentile_disc checksum`,
		Picking: `min_by max_by arbitrary any_value mode array_agg map_agg multimap_agg string_agg listagg json_agg
			jsonb_agg xmlagg approx_percentile`,
		Ranking:   `rank dense_rank percent_rank cume_dist ratio_to_report`,
		Numbering: `row_number ntile lag lead first_value last_value nth_value`,
	} {
		for name := range wordSet(names) {
			kinds[name] = kind
		}
	}
	return kinds
})

const setFunctions = `unnest generate_series generate_subscripts regexp_matches regexp_split_to_table json_array_elements
	jsonb_array_elements json_array_elements_text jsonb_array_elements_text json_each jsonb_each json_each_text
	jsonb_each_text`

const scalarFunctions = `
	regexp_like regexp_extract regexp_extract_all regexp_replace regexp_split regexp_count regexp_position
	regexp_match regexp_substr regexp_instr regexp_split_to_array similar_escape textregexeq texticregexeq
	textregexsubstr

	json_parse json_format json_extract json_extract_scalar json_array_get json_array_length json_array_contains
	json_size json_query json_value json_exists json_extract_path json_extract_path_text jsonb_extract_path
	jsonb_extract_path_text json_extract_array_element_text json_build_object jsonb_build_object to_json to_jsonb
	row_to_json xpath xpath_exists xmlparse

	date date_trunc date_part pgdate_part date_part_year date_add date_diff dateadd datediff date_format date_parse
	extract year quarter month week day hour minute second day_of_week day_of_month day_of_year year_of_week
	last_day_of_month add_months age now getdate timezone at_timezone with_timezone convert_timezone from_unixtime
	to_unixtime from_iso8601_date from_iso8601_timestamp to_iso8601 format_datetime parse_datetime to_char to_date
	to_timestamp to_number timestamp timestamptz

	lower upper initcap length char_length octet_length substr substring left right trim btrim ltrim rtrim lpad rpad
	concat concat_ws replace translate reverse repeat split split_part split_to_map string_to_array strpos position
	starts_with format chr ascii levenshtein_distance similarity normalize to_tsvector to_tsquery word_stem
	url_extract_host url_extract_path url_extract_parameter url_extract_query url_extract_fragment url_extract_port
	url_extract_protocol url_decode

	md5 sha1 sha224 sha256 sha384 sha512 crc32 xxhash64 digest pgp_sym_decrypt pgp_pub_decrypt to_hex from_hex to_utf8
	from_utf8 to_base64 from_base64 encode decode

	abs round floor ceil ceiling trunc truncate mod power pow sqrt exp ln log log10 sign width_bucket
	coalesce nullif nvl greatest least if try grouping convert int2 int4 int8 float8 numeric text varchar bpchar

	sequence cardinality contains element_at array_length array_position array_distinct array_join array_sort
	array_to_string arrays_overlap flatten slice transform filter reduce zip any_match all_match map map_keys map_values
	map_entries array row

	st_contains st_intersects st_distance st_point st_within st_dwithin st_geometryfromtext`
