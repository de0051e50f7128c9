package grid

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/plan"
)

func find(text string) []*Table {
	var lines []plan.Line
	for i, line := range strings.Split(text, "\n") {
		lines = append(lines, plan.Line{Number: i + 1, Text: line})
	}
	return Find(lines, func(h *Header) bool { return h.Has("query_id") && h.Has("label") })
}

func TestEveryFormGivesTheSameRows(t *testing.T) {
	for name, text := range map[string]string{
		"aligned":   " query_id | label  | rows\n----------+--------+------\n        7 | a || b | 1200\n        8 |        |\n(2 rows)",
		"unaligned": "query_id|rows|label\n7|1200|a || b\n8||\n(2 rows)",
		"boxed": "+----------+--------+------+\n| query_id | label  | rows |\n+----------+--------+------+\n" +
			"|        7 | a || b | 1200 |\n|        8 | NULL   | NULL |\n+----------+--------+------+",
		"unicode": "┌──────────┬────────┬──────┐\n│ query_id │ label  │ rows │\n├──────────┼────────┼──────┤\n" +
			"│        7 │ a || b │ 1200 │\n│        8 │        │      │\n└──────────┴────────┴──────┘",
		"markdown":     "| query_id | rows | label |\n|---|---|---|\n| 7 | 1200 | a || b |\n| 8 | | |",
		"closing bars": "query_id|rows|label |\n--------+----+------+\n       7|1200|a || b|\n       8|    |      |",
		"wrapped":      "query_id | rows |\nlabel\n---------+------+------\n7 | 1200 | a || b\n8 | |",
		"expanded": "-[ RECORD 1 ]---\nquery_id | 7\nlabel    | a || b\nrows     | 1200\n" +
			"-[ RECORD 2 ]---\nquery_id | 8\nlabel    |\nrows     |",
		"csv":        "\"Query Id\",\"Label\",\"Rows\"\n7,\"a || b\",\"1,200\"\n,,\n8,,",
		"json":       "[\n  {\n    \"query_id\": 7, \"label\": \"a || b\", \"rows\": 1200},\n  {\"rows\": null, \"query_id\": \"8\"}\n]",
		"semicolons": "QUERY_ID;LABEL;ROWS\n7;a || b;1.200\n\n8;;",
		"tabs":       "queryId\trows\tlabel\n7\t1200.0\ta || b\n8\tNULL",
	} {
		tables := find("Some words, and more\n" + text + "\nselect query_id, label, rows from t;")
		if len(tables) != 1 {
			t.Errorf("%s: found %d tables", name, len(tables))
			continue
		}
		table, got := tables[0], ""
		for _, row := range table.Rows {
			rows := row.Whole("rows")
			got += fmt.Sprintf("%s:%s:%v:%v ", row.Text("query", "query_id"), row.Text("label"), rows.Known(), rows.Value)
		}
		if got != "7:a || b:true:1200 8::false:0 " || table.Cut() {
			t.Errorf("%s: got %s, cut %v", name, got, table.Cut())
		}
		if table.Start != 1 || table.End != strings.Count(text, "\n")+2 {
			t.Errorf("%s: takes lines %d to %d", name, table.Start, table.End)
		}
	}
}

func TestCellsHoldLineBreaks(t *testing.T) {
	for _, text := range []string{
		" query_id | label\n----------+-------\n        7 | one  +\n          | two\n(1 row)",
		"query_id,label\n7,\"one\ntwo\"",
		"-[ RECORD 1 ]-\nquery_id | 7\nlabel    | one+\n         | two",
	} {
		tables := find(text)
		if len(tables) != 1 || len(tables[0].Rows) != 1 || tables[0].Rows[0].Text("label") != "one\ntwo" {
			t.Errorf("%q: got %+v", text, tables)
		}
	}
}

func TestWhereTablesEnd(t *testing.T) {
	for text, want := range map[string]string{
		"select\n  query_id, label, rows\n  , a, b\nfrom t":          "",
		"query_id,label\n1,a\nquery_id,label,rows\n2,b,3\n3,c,4":     "1 2 ",
		"query_id | label\n---+---\n(0 rows)":                        "0 ",
		"query_id,label\n":                                           "0 ",
		"query_id | label\n---+---\n1 | a\n(3 rows)":                 "1 cut ",
		"query_id,label,rows\n1,a,2\n1,b":                            "2 cut ",
		"query_id | label\n---+---\nx | a\n\nb | c\n-----+--\ny | z": "1 ",
	} {
		got := ""
		for _, table := range find(text) {
			got += fmt.Sprint(len(table.Rows), " ")
			if table.Cut() {
				got += "cut "
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDecimals(t *testing.T) {
	for cell, want := range map[string]float64{
		"74.31": 74.31, "74,31": 74.31, "1,234.5": 1234.5, "1.234,5": 1234.5, "1,234": 1234, "0,125": 0.125,
		"1.250": 1.25, "-1": -1, "1 200": 1200, "4.2E+08": 4.2e8, "1.234.567": 1234567,
	} {
		row := ReadHeader("a\tb").Row(plan.Line{Text: "x\t" + cell})
		if got := row.Decimal("b"); got.Value != want {
			t.Errorf("%s: got %v, want %v", cell, got.Value, want)
		}
	}
}
