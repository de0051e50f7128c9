package grid

// A table that a console has exported as JSON: an array with an object for each row.

import (
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// startsObjects looks only as far as the first value, so that a plan in JSON is not read twice.
func startsObjects(lines []plan.Line) bool {
	const mostLines, mostBytes = 3, 200
	if !strings.HasPrefix(scan.Unindent(lines[0].Text), "[") {
		return false
	}
	var words []string
	for _, line := range lines[:min(len(lines), mostLines)] {
		words = append(words, strings.Fields(line.Text[:min(len(line.Text), mostBytes)])...)
	}
	start := strings.Join(words, "")
	value := scan.After(start, `":`)
	return strings.HasPrefix(start, `[{"`) && value != "" && !scan.HasAnyPrefix(value, "{", "[")
}

func readObjects(lines []plan.Line, wanted func(*Header) bool) *Table {
	if !startsObjects(lines) {
		return nil
	}
	array, used, err := jsontree.Read(lines)
	if err != nil || len(array.Items) == 0 {
		return nil
	}
	t := &Table{Header: &Header{}, End: used, Counted: -1}
	for _, member := range array.Items[0].Items {
		t.Names = append(t.Names, member.Key)
	}
	if len(t.Names) < 2 || !wanted(t.Header) {
		return nil
	}
	columns := map[string]int{}
	for at, name := range t.Names {
		columns[name] = at
	}
	for _, object := range array.Items {
		row := Row{Line: object.Line, Cells: make([]string, len(t.Names)), header: t.Header}
		for _, member := range object.Items {
			if at, known := columns[member.Key]; known {
				row.Cells[at] = strings.TrimSpace(member.Text)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
