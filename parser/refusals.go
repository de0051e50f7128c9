package parser

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/trino"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

var (
	errSQL = errors.New("this is SQL without its plan; run it with EXPLAIN or EXPLAIN ANALYZE in front, " +
		"and paste the result")
	errProofScript  = errors.New("this is the proof script itself; run it in your database, and give its output")
	errFacts        = errors.New("these are table facts without their plan; give the output of EXPLAIN too")
	errEmpty        = errors.New("the input is empty; paste the output of EXPLAIN or EXPLAIN ANALYZE")
	errWrappedQuery = errors.New("this is a query's JSON within other text, such as a table, a string or " +
		"quoted mail; save the JSON as a file of its own, and open that")
	errTypeIO = errors.New("this is the output of EXPLAIN (TYPE IO), which lists tables and holds no plan; " +
		"run plain EXPLAIN or EXPLAIN ANALYZE")
	errValidate = errors.New("this looks like the output of EXPLAIN (TYPE VALIDATE), which holds no plan; " +
		"run plain EXPLAIN or EXPLAIN ANALYZE")
	errEncoding = errors.New("this is not UTF-8 text: it has zero bytes, " +
		"as binary files and UTF-16 without a byte-order mark do; save the plan as UTF-8")
	errShortened = errors.New("a data frame shows only the start of this cell; print the cell itself, " +
		"as in print(df.iloc[0, 0])")
	errNoPlan = errors.New("this is not a plan that Planscope knows; paste the output of EXPLAIN from Trino, " +
		"Greenplum, Redshift or PostgreSQL")
)

// The first bytes of files that people take for a plan's.
var signatures = []struct{ start, what, remedy string }{
	{"\x1f\x8b", "compressed with gzip", unpack},
	{"\x28\xb5\x2f\xfd", "compressed with zstd", unpack},
	{"\xfd7zXZ", "compressed with xz", unpack},
	{"BZh91AY", "compressed with bzip2", unpack},
	{"\x04\x22\x4d\x18", "compressed with lz4", unpack},
	{"7z\xbc\xaf", "a compressed 7z archive", unpack},
	{"PK\x03\x04", "a compressed zip archive, or a workbook or document",
		"unpack or open it, and paste the plan's text"},
	{"%PDF-", "a PDF", copyText},
	{"\x89PNG", "a picture", copyText},
	{"\xff\xd8\xff", "a picture", copyText},
}

const (
	unpack   = "unpack it first"
	copyText = "copy the plan from the SQL client as text"
)

// notText refuses a file that is known not to be text.
func notText(file []byte) error {
	for _, s := range signatures {
		if bytes.HasPrefix(file, []byte(s.start)) {
			return fmt.Errorf("this file is %s; %s", s.what, s.remedy)
		}
	}
	return nil
}

// How MySQL's tree names its operators. PostgreSQL capitalises every word.
var mysqlOperators = []string{
	"-> Table scan on ", "-> Index scan on ", "-> Index lookup on ", "-> Index range scan on ", "-> Single-row ",
	"-> Covering index ", "-> Nested loop ", "-> Inner hash join", "-> Rows fetched before execution",
}

// otherFormat refuses the formats that are not read. Parts of them look like text, so it comes first.
func otherFormat(lines []plan.Line) error {
	for i, line := range lines {
		var format string
		switch text := line.Text; {
		case strings.HasPrefix(text, "digraph ") && strings.HasSuffix(text, "_plan {"):
			format = "GRAPHVIZ"
		case strings.HasPrefix(text, "<explain xmlns"):
			format = "XML"
		case text == "- Plan:" && i+1 < len(lines) && strings.HasPrefix(lines[i+1].Text, "Node Type: "):
			format = "YAML"
		case scan.HasAnyPrefix(text, mysqlOperators...) && !strings.Contains(text, " width=") &&
			scan.ContainsAny(text, " on ", "(cost="):
			return otherEngine(line, "MySQL")
		default:
			continue
		}
		return plan.AtLine(line.Number, fmt.Errorf(
			"line %d starts a plan in FORMAT %s, which is not read; run it with FORMAT TEXT", line.Number, format))
	}
	return nil
}

// What only another engine's plan holds.
var otherEngines = []struct{ mark, engine string }{
	{"select_type", "MySQL"}, {`"query_block"`, "MySQL"}, {"== Physical Plan ==", "Spark"},
	{"Plan hash value: ", "Oracle"}, {"STAGE DEPENDENCIES:", "Hive"}, {"<ShowPlanXML", "SQL Server"},
	{"partitionsAssigned", "Snowflake"}, {"ReadFromMergeTree", "ClickHouse"},
}

func otherEngine(line plan.Line, engine string) error {
	return plan.AtLine(line.Number, fmt.Errorf(
		"line %d is part of a plan from %s, which is not read; Planscope reads Trino, Greenplum, "+
			"Redshift and PostgreSQL",
		line.Number, engine))
}

// noPlan says what the input is instead.
func noPlan(lines []plan.Line, engine plan.Engine) error {
	cause := errEmpty
	for _, line := range lines {
		for _, other := range otherEngines {
			if strings.Contains(line.Text, other.mark) {
				return otherEngine(line, other.engine)
			}
		}
		text, _ := cutPrompt(line.Text)
		switch {
		case text == "" || text == scan.Break:
		case strings.Contains(text, "\x00"):
			return errEncoding
		case strings.Contains(text, `"inputTableColumnInfos"`):
			return errTypeIO
		case strings.HasPrefix(text, "0  ") && scan.ContainsAny(text, "...", "(cost="):
			return errShortened
		case isError(text):
			return plan.AtLine(line.Number, fmt.Errorf(
				"line %d is an error message, not a plan: %q; fix the query and run EXPLAIN again",
				line.Number, wording.Shorten(text, 120)))
		case startsStatement(text):
			cause = errSQL
		case strings.Trim(text, `"`) == "true":
			cause = errValidate
		case errors.Is(cause, errEmpty):
			cause = errNoPlan
		}
	}
	if engine != "" && (errors.Is(cause, errNoPlan) || errors.Is(cause, errSQL) && holdsPlan(lines)) {
		return fmt.Errorf("no %s plan was found; choose another engine, or let Planscope detect it",
			profile.For(engine).Name)
	}
	return cause
}

// holdsPlan reports whether any engine's plan starts among the lines.
func holdsPlan(lines []plan.Line) bool {
	for at := range lines {
		if trino.Starts(lines[at:]) || pgtree.Starts(lines[at:]) {
			return true
		}
	}
	return false
}
