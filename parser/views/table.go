package views

// Telling a table of the views from other text, and cutting its rows into cells.

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

type table struct {
	separator rune
	columns   []string
}

// startsRows tells a table from SQL that lists the same columns.
func (t table) startsRows(lines []plan.Line) bool {
	const lookAhead = 4 // the header may be wrapped, and has a rule under it
	isNumber := func(cell string) bool { return scan.Digit(strings.TrimSpace(cell)) }
	for _, line := range lines[:min(len(lines), lookAhead)] {
		cells := t.cells(line.Text)
		if len(cells) >= 3 && slices.ContainsFunc(cells, isNumber) {
			return true
		}
	}
	return false
}

// startsColumnName knows the columns that the views have first.
func startsColumnName(text string) bool {
	if text == "" || strings.IndexByte("qunpcs", text[0]|0x20) < 0 { // it is asked of every line of every paste
		return false
	}
	start := strings.ToLower(text[:min(len(text), len("quer"))])
	return scan.HasAnyPrefix(start, "quer", "user", "node", "plan", "chil", "seg", "stm", "slic", "step")
}

func header(text string) (table, bool) {
	const longest = 2000
	text = strings.TrimLeft(scan.Unindent(text), ` |"`)
	if len(text) > longest || !startsColumnName(text) {
		return table{}, false
	}
	for _, separator := range "|\t,;" {
		t := table{separator: separator}
		for name := range strings.SplitSeq(strings.ToLower(text), string(separator)) {
			t.columns = append(t.columns, strings.Trim(name, ` "`))
		}
		isProse := slices.ContainsFunc(t.columns, func(name string) bool { return strings.ContainsAny(name, " (:") })
		ofView := t.has("nodeid", "plan_node_id", "step", "step_id", "maxtime", "is_diskbased")
		if len(t.columns) >= 3 && ofView && !isProse {
			return t, true
		}
	}
	return table{}, false
}

func (t table) column(names ...string) int {
	return slices.IndexFunc(t.columns, func(name string) bool { return slices.Contains(names, name) })
}

func (t table) has(names ...string) bool { return t.column(names...) >= 0 }

// cells splits a row. In an aligned table nothing is quoted, so extra bars are the last cell's own text.
func (t table) cells(text string) []string {
	if t.separator == '|' {
		if inner, boxed := strings.CutPrefix(strings.TrimSpace(text), "|"); boxed {
			text = strings.TrimSuffix(inner, "|")
		}
		columns := slices.DeleteFunc(slices.Clone(t.columns), func(name string) bool { return name == "" })
		return strings.SplitN(text, "|", len(columns))
	}
	text = strings.TrimRight(text, " ")
	if text != "" && !strings.Contains(text, `"`) { // a reader for each of 10,000 rows of numbers is slow
		return strings.Split(text, string(t.separator))
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes = t.separator, true
	cells, err := reader.Read()
	if err != nil {
		return nil
	}
	return cells
}
