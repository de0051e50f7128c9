package views

// Telling a table of the views from other text, and cutting its rows into cells.

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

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

// The columns that are read, by their names without underscores. Clients and spreadsheets write query_id as
// "Query Id" or "QueryId".
var knownColumns = sync.OnceValue(func() map[string]string {
	known := map[string]string{}
	for _, name := range slices.Concat(ActualColumns, scan.List(`query, query_id, userid, child_query_sequence, nodeid,
		plan_node_id, parentid, plan_parent_id, plannode, info, plan_info, node_info, result_rows, step, step_id,
		maxtime, is_diskbased`)) {
		known[squeeze(name)] = name
	}
	return known
})

func squeeze(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == ' ' }), "")
}

// mayBeHeader is a quick test, as it is asked of every line of every paste.
func mayBeHeader(text string) bool {
	const longest = 2000
	return text != "" && len(text) <= longest && text[0] != '-' && text[0] < utf8.RuneSelf &&
		strings.IndexByte(text, '(') < 0 && strings.IndexByte(text, ':') < 0 &&
		scan.ContainsAny(text, "ode", "ODE", "tep", "TEP", "axtime", "AXTIME", "iskbased", "ISKBASED")
}

func header(text string) (table, bool) {
	text = strings.TrimLeft(scan.Unindent(text), ` |"`)
	if !mayBeHeader(text) {
		return table{}, false
	}
	for _, separator := range "|\t,;" {
		t := table{separator: separator}
		for name := range strings.SplitSeq(strings.ToLower(text), string(separator)) {
			name = strings.Trim(name, ` "`)
			t.columns = append(t.columns, cmp.Or(knownColumns()[squeeze(name)], name))
		}
		isProse := slices.ContainsFunc(t.columns, func(name string) bool { return strings.Contains(name, " ") })
		ofSteps := t.has("nodeid", "plan_node_id", "step", "step_id", "maxtime", "is_diskbased") && !isProse &&
			scan.HasAnyPrefix(t.columns[0], "quer", "user", "node", "plan", "chil", "seg", "stm", "slic", "step")
		if len(t.columns) >= 3 && (ofSteps || t.isTree() && !strings.HasPrefix(t.columns[0], "select ")) {
			return t, true
		}
	}
	return table{}, false
}

func (t table) isTree() bool {
	return t.has("nodeid", "plan_node_id") && t.has("parentid", "plan_parent_id")
}

// Header is the first line of a table that has the plans of queries, with their ids.
type Header struct{ table }

// ReadHeader returns nil for any other line.
func ReadHeader(line string) *Header {
	t, ok := header(line)
	isSQL := t.separator == ',' && strings.HasSuffix(line, ",") && strings.Contains(line, ", ")
	if !ok || isSQL || !t.isTree() || !t.has("query", "query_id") {
		return nil
	}
	return &Header{t}
}

// Query returns the id of the query that a row is of, or "" if the line is no row.
func (h *Header) Query(line string) string {
	cells := h.cells(line)
	number := func(names ...string) string {
		at := h.column(names...)
		if at >= len(cells) {
			return ""
		}
		digits, rest := scan.Digits(integer(strings.TrimSpace(cells[at])))
		if rest != "" {
			return ""
		}
		return digits
	}
	if number("nodeid", "plan_node_id") == "" {
		return ""
	}
	return number("query", "query_id")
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
