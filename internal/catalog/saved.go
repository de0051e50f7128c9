package catalog

// SHOW TABLE and SHOW CREATE TABLE return DDL as a result, which clients save with a title, borders, quotes and a
// count of rows. These are removed line by line, so that lines keep their numbers.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
)

// The titles of those results, in lower case, and that of Redshift's view v_generate_tbl_ddl.
var titles = []string{
	"show table ddl statement", "show view ddl statement", "show external table ddl statement", "create table",
	"create view", "create materialized view", "createtab_stmt", "ddl",
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *reader) unwrap(text string) string {
	lines := strings.Split(lineEnds.Replace(strings.TrimPrefix(text, "\uFEFF")), "\n")
	inResult := false
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		switch {
		case strings.HasPrefix(line, "COPY ") && strings.HasSuffix(line, " stdin;"): // a dump's rows can look like anything
			for i < len(lines) && lines[i] != `\.` {
				i++
			}
		case scan.HasAnyPrefix(line, `\i `, `\ir `, `\include`):
			r.notifyAt(Source{r.file, i + 1}, "The file that this line includes was not read. Give it too.")
		case isTitle(lines, i) || strings.HasPrefix(line, "-[ RECORD "):
			lines[i], inResult = ";", true
		case isRowCount(line):
			lines[i], inResult = ";", false
		case isTiming(line) || isReply(lines, i) || strings.HasPrefix(line, "```") || inResult && isRule(line):
			lines[i] = ""
		case inResult && strings.HasPrefix(lines[i], `"`) || strings.HasPrefix(line, `"`) && startsDDL(line[1:]):
			i += unquoteCell(lines[i:])
		case inResult || startsDDL(line) && strings.HasSuffix(strings.ReplaceAll(line, " ", ""), "(+"):
			lines[i], inResult = withoutBorders(line), true
		}
	}
	return strings.Join(lines, "\n")
}

func startsDDL(text string) bool {
	return scan.HasAnyPrefix(strings.ToLower(clip(text, 20)), "create table ", "create external ", "create view ",
		"create or replace ", "create materialized ", "alter table ")
}

// isTitle also looks at the next line, because "CREATE TABLE" may be the first line of a statement.
func isTitle(lines []string, i int) bool {
	const longest = 1000 // with the spaces that centre it
	if len(lines[i]) > longest || !slices.Contains(titles, strings.ToLower(strings.Trim(lines[i], " \t\"|│"))) {
		return false
	}
	if i > 0 && isRule(strings.TrimSpace(lines[i-1])) {
		lines[i-1] = ""
	}
	next := strings.Trim(lineAfter(lines, i), `"`)
	return isRule(next) || startsDDL(next) || strings.HasPrefix(next, "--DROP TABLE")
}

func lineAfter(lines []string, i int) string {
	if i+1 == len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[i+1])
}

// isReply knows the "CREATE TABLE" with which psql answers a statement, before its next prompt.
func isReply(lines []string, i int) bool {
	const longest = len("CREATE MATERIALIZED VIEW")
	line := lines[i]
	if i == 0 || len(line) > longest || !scan.Upper(line) || line != strings.ToUpper(line) || !strings.HasSuffix(lines[i-1], ";") {
		return false
	}
	prompt, _, _ := strings.Cut(lineAfter(lines, i), " ")
	return !strings.HasSuffix(line, ";") && (sql.IsPrompt(prompt) || prompt == "" && i+2 >= len(lines))
}

func isRule(line string) bool {
	return line != "" && strings.Trim(line, "-+|─┌┐├┤└┘") == ""
}

func isRowCount(line string) bool {
	count, rest := scan.Digits(strings.TrimPrefix(line, "("))
	return count != "" && (rest == " row)" || rest == " rows)")
}

// isTiming knows what psql and Trino's CLI print after a result.
func isTiming(line string) bool {
	return scan.HasAnyPrefix(line, "Time: ", "Splits: ") || strings.HasPrefix(line, "Query ") && strings.Contains(line, "FINISHED") ||
		scan.Digit(line) && strings.HasSuffix(line, "B/s]")
}

// withoutBorders takes a line of psql's or Trino's table, in which a mark at the end says that the cell goes on.
func withoutBorders(line string) string {
	title, value, expanded := strings.Cut(line, "| ")
	if expanded && slices.Contains(titles, strings.ToLower(strings.TrimSpace(title))) {
		line = value
	}
	line = strings.TrimRight(strings.Trim(line, "|│"), " ")
	return strings.TrimSuffix(strings.TrimSuffix(line, "+"), "↵")
}

// unquoteCell rewrites the cell of CSV that lines start with, and returns how many more lines it takes. It leaves
// alone a quote that ends within its line, as that of a column's name does.
func unquoteCell(lines []string) (more int) {
	open := false
	for last, line := range lines {
		open = open != (strings.Count(line, `"`)%2 == 1)
		if open {
			continue
		}
		cell := strings.TrimSpace(strings.Join(lines[:last+1], "\n"))
		if _, rest := scan.CutQuoted(cell); rest == "" {
			copy(lines, strings.Split(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`), "\n"))
		}
		return last
	}
	return len(lines)
}
