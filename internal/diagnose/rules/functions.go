package rules

// What is known of functions by their names. These are lists, not sets: making a set takes a call at start-up, and
// after any such call Go no longer lays out the package's rules as constant data.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// dateFunctions take a date or a time apart, or write it another way.
var dateFunctions = []string{
	"date", "date_trunc", "date_part", "date_format", "format_datetime", "to_char", "to_date", "to_timestamp",
	"extract", "year", "month", "day", "quarter", "week", "hour", "day_of_week", "day_of_month", "day_of_year",
	"year_of_week", "date_add", "date_diff", "dateadd", "datediff", "age", "trunc", "timezone", "at_timezone",
	"from_unixtime", "to_unixtime", "to_iso8601", "date_parse", "parse_datetime", "from_iso8601_timestamp",
	"from_iso8601_date", "last_day_of_month", "convert_timezone", "timestamptz", "timestamp",
}

// cheapFunctions are the built-in ones, aggregates among them, that take about as long as reading the row.
var cheapFunctions = []string{
	"count", "sum", "avg", "min", "max", "abs", "round", "floor", "ceil", "ceiling", "mod", "sign", "sqrt", "power",
	"ln", "exp", "coalesce", "nullif", "if", "greatest", "least", "lower", "upper", "length", "char_length", "substr",
	"substring", "left", "right", "trim", "btrim", "ltrim", "rtrim", "lpad", "rpad", "concat", "replace", "split_part",
	"strpos", "position", "starts_with", "reverse", "int2", "int4", "int8", "float8", "numeric", "text", "varchar",
	"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead", "first_value",
	"last_value", "nth_value", "stddev", "variance", "bool_and", "bool_or", "count_if", "min_by", "max_by",
	"arbitrary", "any_value", "approx_distinct", "cardinality", "element_at", "row", "grouping", "now", "random",
	"unnest", "sequence", "generate_series", "combine_hash", "fail", "over", "filter", "in", "any", "array",
}

// The starts of the names of built-in functions that parse, search or hash all of their argument.
var costlyStarts = []string{
	"regexp", "json", "xpath", "xml", "levenshtein", "similarity", "md5", "sha", "crc32", "digest", "crypt", "st_",
	"to_tsvector", "url_extract", "url_decode", "normalize", "word_stem", "pgp_", "textregex", "texticregex",
	exactMath,
}

// textFunctions are the built-in ones that read or write text by a pattern. They are too common to blame as readily
// as the costly ones.
var textFunctions = []string{
	"LIKE", "date_parse", "date_format", "parse_datetime", "format_datetime", "from_iso8601_timestamp",
	"to_char", "to_date", "to_timestamp",
}

// exactMath starts our name for a logarithm, root or power of a numeric, which is worked out digit by digit.
const exactMath = "numeric "

func isExactMath(call *plan.Expr) bool {
	switch call.Name {
	case "ln", "log", "exp", "power", "sqrt":
		return slices.ContainsFunc(call.Args, isNumeric)
	}
	return false
}

// isNumeric reports whether e is cast to numeric, or is arithmetic on such a value with no float to make it one too.
func isNumeric(e *plan.Expr) bool {
	if e.Is(plan.Operation) {
		return slices.ContainsFunc(e.Args, isNumeric) && !strings.Contains(e.Text, "::double precision")
	}
	return e.Is(plan.Cast) && strings.HasPrefix(e.Name, "numeric")
}

// extractsByPattern knows PostgreSQL's substring(text FROM pattern), which has a text where others have a position.
func extractsByPattern(call *plan.Expr) bool {
	if call.Name != "substring" || len(call.Args) < 2 {
		return false
	}
	return strings.HasSuffix(call.Args[1].Text, "::text")
}

func isCostly(function string) bool {
	return slices.ContainsFunc(costlyStarts, func(start string) bool { return strings.HasPrefix(function, start) })
}

// isUnfamiliar reports whether a function may be the user's own.
func isUnfamiliar(function string) bool {
	known := slices.Contains(cheapFunctions, function) || slices.Contains(dateFunctions, function) ||
		slices.Contains(textFunctions, function)
	return !known && !strings.HasPrefix(function, "$")
}

// functionOf names the function that a node runs, counting operators that search text or parse JSON as such.
func functionOf(node *plan.Expr) string {
	switch {
	case node.Kind == plan.Call && isExactMath(node):
		return exactMath + node.Name
	case node.Kind == plan.Call && extractsByPattern(node):
		return "regexp match (substring)"
	case node.Kind == plan.Call:
		return strings.ToLower(node.Name)
	case node.Kind == plan.Comparison && strings.Contains(node.Name, "~"):
		return "regexp match (" + node.Name + ")"
	case node.Kind == plan.Comparison && strings.HasSuffix(node.Name, "LIKE"):
		return "LIKE"
	case node.Kind == plan.Cast && strings.HasPrefix(node.Name, "json"):
		return node.Name + " cast"
	case node.Kind == plan.Operation && node.Name == "->" && !node.Args[len(node.Args)-1].Constant():
		return "" // a lambda, not a key
	case node.Kind == plan.Operation && (node.Name == "->" || node.Name == "->>" || node.Name == "#>>"):
		return "json lookup (" + node.Name + ")"
	}
	return ""
}
