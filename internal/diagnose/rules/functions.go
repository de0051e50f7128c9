package rules

// What is known of functions by their names. These are lists, not sets: making a set takes a call at start-up, and
// after any such call Go no longer lays out the package's rules as constant data.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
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
	"minute", "second", "unnest", "sequence", "generate_series", "combine_hash", "fail", "over", "filter", "in", "any", "array",
}

// family is a kind of function that is slow for one reason, and has one cure.
type family struct {
	starts       []string // of the names that functionOf gives
	pace         float64  // from which an operator's time is put down to it
	cure, caveat string
}

// A function that parses, searches or hashes all of its argument is to blame as soon as its operator is slow at all.
const costlyPace = 1.5

var families = []family{
	{
		[]string{"regexp", "textregex", "texticregex"}, costlyPace,
		"Use LIKE, split_part or strpos where they match the same text, and avoid a leading or repeated .* in the pattern.", "",
	},
	{
		[]string{"json", "xpath", "xml", "url_extract", "url_decode"}, costlyPace,
		"Store the fields that you query in columns of their own when the data is loaded.", "",
	},
	{
		[]string{
			"levenshtein", "similarity", "md5", "sha", "crc32", "digest", "crypt", "pgp_", "st_", "to_tsvector",
			"normalize", "word_stem",
		}, costlyPace, "", "",
	},
	{
		[]string{exactMath}, costlyPace, "Cast its arguments to double precision instead of numeric.",
		"The result then has about 15 digits, so its last ones may change.",
	},
	{
		[]string{longList}, costlyPace,
		"Join to the values instead, as with IN (SELECT unnest(ARRAY[…])): they are then hashed, not compared one by one.", "",
	},
	{
		[]string{"LIKE"}, unusualPace,
		"Use = or strpos where they match the same text, and avoid _ and a repeated % in the pattern.", "",
	},
	{
		[]string{"date_parse", "date_format", "parse_datetime", "format_datetime", "from_iso8601", "to_char", "to_date", "to_timestamp"},
		unusualPace, "Keep dates and times in their own types: use date_trunc or a cast instead of going through text.", "",
	},
	{
		[]string{"TRY"}, unusualPace,
		"Test the value with CASE or IF before TRY gets it: each value that fails there costs an exception.", "",
	},
	{
		[]string{lambda}, unusualPace,
		"Work the value out with arithmetic or a string function, instead of walking an array for each row.", "",
	},
}

// familyOf also gives a pace, but no cure, for a function that is of none.
func familyOf(function string) family {
	for _, f := range families {
		if slices.ContainsFunc(f.starts, func(start string) bool { return strings.HasPrefix(function, start) }) {
			return f
		}
	}
	if slices.Contains(cheapFunctions, function) || slices.Contains(dateFunctions, function) || function[0] == '$' {
		return family{pace: extremePace}
	}
	return family{pace: unusualPace}
}

// The starts of our names for work that is not simply a function's.
const (
	exactMath = "numeric " // a logarithm, root or power of one, which is worked out digit by digit
	longList  = "the IN list"
	lambda    = "the lambda in "
)

// A shorter list is searched about as fast as a row is read.
const longListValues = 100

// listedValues counts the constants that a column is compared with, as in PostgreSQL's "a = ANY ('{1,2}')".
func listedValues(e *plan.Expr) (values int) {
	if !isComparison(e, "= ANY", "<> ALL") || !e.Args[1].Constant() {
		return 0
	}
	for i, part := range strings.Split(e.Args[1].Text, `"`) {
		if i%2 == 0 { // a value that has a comma is in quotes
			values += strings.Count(part, ",")
		}
	}
	return values + 1
}

// exactFunctions are quick on floats, and slow on PostgreSQL's numeric.
var exactFunctions = []string{"ln", "log", "exp", "power", "sqrt"}

func isExactMath(call *plan.Expr) bool {
	return slices.Contains(exactFunctions, call.Name) && slices.ContainsFunc(call.Args, isNumeric)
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

// mayBeOwn reports whether a node calls a function that is not known to be the engine's.
func mayBeOwn(node *plan.Expr) bool {
	name := strings.ToLower(node.Name)
	return node.Is(plan.Call) && sql.FunctionNamed(name) == sql.UnknownFunction && familyOf(name).pace == unusualPace
}

// walksArray tells a lambda from PostgreSQL's lookup of a key that is a column, whose left side is a table's column too.
func walksArray(e *plan.Expr) bool { return e.IsLambda() && e.Args[0].Scan == nil }

// functionOf names the function that a node runs, counting operators that search text or parse JSON as such.
func functionOf(node *plan.Expr) string {
	switch {
	case node.Kind == plan.Call && isExactMath(node):
		return exactMath + node.Name
	case node.Kind == plan.Call && extractsByPattern(node):
		return "regexp match (substring)"
	case node.Kind == plan.Call && node.Name == "try":
		return "TRY"
	case node.Kind == plan.Call && slices.ContainsFunc(node.Args, walksArray):
		return lambda + node.Name
	case listedValues(node) >= longListValues:
		return longList + " of " + wording.Number(listedValues(node)) + " values"
	case node.Kind == plan.Call:
		return strings.ToLower(node.Name)
	case node.Kind == plan.Comparison && strings.Contains(node.Name, "~"):
		return "regexp match (" + node.Name + ")"
	case node.Kind == plan.Comparison && strings.HasSuffix(node.Name, "LIKE"):
		return "LIKE"
	case node.Kind == plan.Cast && strings.HasPrefix(node.Name, "json"):
		return node.Name + " cast"
	case node.IsLambda():
		return ""
	case node.Kind == plan.Operation && (node.Name == "->" || node.Name == "->>" || node.Name == "#>>"):
		return "json lookup (" + node.Name + ")"
	}
	return ""
}
