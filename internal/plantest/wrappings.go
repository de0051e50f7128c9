package plantest

import (
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"
)

// Wrapping is something that a client, chat or mail does to a plan, and that must change nothing.
type Wrapping struct {
	Name string
	Wrap func(string) string
}

func eachLine(rewrite func(number int, line string) string) func(string) string {
	return func(text string) string {
		lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
		for i, line := range lines {
			lines[i] = rewrite(i+1, line)
		}
		return strings.Join(lines, "\n") + "\n"
	}
}

func prefixed(prefix string) func(string) string {
	return eachLine(func(_ int, line string) string { return prefix + line })
}

func boxed(left, right string) func(string) string {
	return func(text string) string {
		width := 0
		for line := range strings.Lines(text) {
			width = max(width, utf8.RuneCountInString(line))
		}
		row := eachLine(func(_ int, line string) string {
			return left + line + strings.Repeat(" ", max(width-utf8.RuneCountInString(line), 0)) + right
		})
		return row("QUERY PLAN") + strings.Repeat("-", width) + "\n" + row(text) + "(1 row)\n"
	}
}

// marked breaks long lines as psql does, with a mark on both sides.
func marked(mark string) func(string) string {
	const width = 90
	return eachLine(func(_ int, line string) string {
		var pieces []string
		for piece := range slices.Chunk([]rune(line), width) {
			pieces = append(pieces, string(piece))
		}
		return " " + strings.Join(pieces, mark+"\n"+mark)
	})
}

func quoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

func quoteCSV(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

// withoutPsql removes the header, the footer and the marks that psql puts around JSON. No server logs those.
func withoutPsql(text string) string {
	_, body, framed := strings.Cut(text, "---\n [")
	if !framed {
		return text
	}
	body, _, _ = strings.Cut(" ["+body, "\n(1 row)")
	return strings.ReplaceAll(body, "+\n", "\n")
}

func quoteIfNeeded(text, separator string) string {
	if strings.ContainsAny(text, separator+`"`) {
		return quoteCSV(text)
	}
	return text
}

var (
	escapeSQL    = strings.NewReplacer(`'`, `''`)
	escapeTSV    = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`)
	escapePython = strings.NewReplacer(`\`, `\\`, "\n", `\n`, `'`, `\'`)
)

// Clients wrap the plan itself.
var Clients = []Wrapping{
	{"none", func(text string) string { return text }},
	{"aligned", boxed(" ", " ")},
	{"border", boxed("| ", " |")},
	{"unicode border", boxed("│ ", " │")},
	{"DBeaver", boxed("", "|")},
	{"psql wrapped", marked(".")},
	{"psql wrapped, Unicode", marked("…")},
	{"expanded", eachLine(func(n int, line string) string {
		return fmt.Sprintf("-[ RECORD %d ]----\nQUERY PLAN | %s", n, line)
	})},
	{"CSV rows", func(text string) string {
		return "\"QUERY PLAN\"\n" + eachLine(func(_ int, line string) string { return quoteCSV(line) })(text)
	}},
	{"CSV cell", func(text string) string { return quoteCSV(text) + "\n" }},
	{"TSV cell", func(text string) string { return escapeTSV.Replace(text) + "\n" }},
	{"JSON cell", func(text string) string { return `{"Query Plan":` + quoteJSON(text) + "}\n" }},
	{"JSON rows", func(text string) string {
		rows := eachLine(func(_ int, line string) string { return `  {"QUERY PLAN": ` + quoteJSON(line) + "}," })
		return "[\n" + rows(text) + "]\n"
	}},
	{"Python cell", func(text string) string { return "[['" + escapePython.Replace(text) + "']]\n" }},
	{"Python rows", eachLine(func(_ int, line string) string { return "('" + escapePython.Replace(line) + "',)" })},
	{"row numbers", eachLine(func(n int, line string) string { return fmt.Sprint(n, "\t", line) })},
	{"spreadsheet", eachLine(func(_ int, line string) string { return "," + quoteIfNeeded(line, ",") + ",," })},
	{"spreadsheet, one empty column", eachLine(func(_ int, line string) string {
		return quoteIfNeeded(line, ",") + ","
	})},
	{"spreadsheet, semicolons", eachLine(func(n int, line string) string {
		return fmt.Sprint(n, ";", quoteIfNeeded(line, ";"), ";ok")
	})},
	{"spreadsheet, clipboard", eachLine(func(_ int, line string) string { return "before\t" + line + "\tsee me" })},
	{"CSV log", func(text string) string {
		return `2026-03-01 10:00:01 UTC,"ann",p59,"LOG",` + quoteCSV(withoutPsql(text)) + ",,,\"a.c\",366,\n"
	}},
	{"INSERT statements", eachLine(func(_ int, line string) string {
		return `INSERT INTO export("QUERY PLAN") VALUES ('` + escapeSQL.Replace(line) + "');"
	})},
	{"INSERT of rows", func(text string) string {
		rows := eachLine(func(_ int, line string) string { return "\t('" + escapeSQL.Replace(line) + "')," })
		return "INSERT INTO export VALUES\n" + rows(text)
	}},
	{"INSERT of a cell", func(text string) string {
		return "insert into export values (7, 'q', '" + escapeSQL.Replace(text) + "');\n"
	}},
	{"Jupyter", func(text string) string { return "Out[3]: '" + escapePython.Replace(text) + "'\n" }},
	{"Python records", eachLine(func(_ int, line string) string {
		return "Row(plan='" + escapePython.Replace(line) + "')"
	})},
	{"R vector", eachLine(func(n int, line string) string {
		return fmt.Sprintf("%5s %s", fmt.Sprintf("[%d]", n), quoteJSON(line))
	})},
	{"prompt", func(text string) string {
		return "shop=# EXPLAIN SELECT 1\nshop-# FROM t;\n" + text + "\nTime: 3.1 ms\nshop=# \n"
	}},
}

// Carriers wrap whatever a client printed, in any order.
var Carriers = []Wrapping{
	{"mail", prefixed("> ")},
	{"SQL comment", prefixed("-- ")},
	{"hash comment", prefixed("# ")},
	{"block comment", func(text string) string { return "/*\n" + text + "\n*/\n" }},
	{"indented", prefixed("    ")},
	{"chat", func(text string) string { return "Why is this slow?\n\n```sql\n" + text + "\n```\nThanks!\n" }},
	{"Jira", func(text string) string { return "{code:sql}" + strings.TrimRight(text, "\n") + "{code}\n" }},
	{"CRLF", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }},
	{"non-breaking spaces", func(text string) string { return strings.ReplaceAll(text, "  ", "\u00a0\u00a0") }},
	{"HTML", func(text string) string { return "<pre>\n" + html.EscapeString(text) + "</pre>\n" }},
}

// Logs put a prefix, in which only numbers change, before each line that a program prints.
var Logs = []Wrapping{
	logged("Python", "2026-03-01 10:00:01,%03d INFO explain: "),
	logged("Airflow", "[2026-03-01, 10:00:01 UTC] {logging_mixin.py:%d} INFO - "),
	logged("dbt", "\x1b[0m10:00:%02d  "),
	logged("dbt's file", "10:00:01.%06d [info ] [Thread-1 (]: "),
	logged("kubectl", "[pod/trino-cli-7d9f8/cli] 2026-03-01T10:00:01.%dZ "),
	logged("Compose", "db-1  | 10:%d "),
	logged("syslog", "Mar  1 10:00:01 mdw postgres[4711]: [5-%d] "),
	logged("Trino's server", "2026-03-01T10:00:01.%03dZ\tINFO\tmain\tstdout\t"),
	logged("grep", "plans/q7.txt:%d:"),
}

func logged(name, format string) Wrapping {
	return Wrapping{name, eachLine(func(n int, line string) string { return fmt.Sprintf(format, n) + line })}
}
