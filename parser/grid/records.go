package grid

// A table in expanded form, which has a line for each cell: its column's name, a bar and its value.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

func startsRecord(text string) bool {
	text = scan.Unindent(text)
	return scan.HasAnyPrefix(text, "-", "+", "─", "┌", "├") &&
		strings.HasPrefix(strings.TrimLeft(text, "+-─┌├"), "[ RECORD ")
}

func readRecords(lines []plan.Line, wanted func(*Header) bool) *Table {
	if !startsRecord(lines[0].Text) {
		return nil
	}
	t := &Table{Header: &Header{}, Counted: -1}
	for t.End < len(lines) && startsRecord(lines[t.End].Text) {
		if len(t.Rows) > 0 && strings.Contains(lines[t.End].Text, "[ RECORD 1 ]") {
			break // another result
		}
		names, cells, used := readRecord(lines[t.End+1:])
		if len(t.Rows) == 0 {
			t.Names = names
			if len(names) == 0 || !wanted(t.Header) {
				return nil
			}
		}
		row := Row{Line: lines[t.End].Number, Cells: cells, Short: len(cells) < len(t.Names), header: t.Header}
		t.Rows, t.End = append(t.Rows, row), t.End+1+used
	}
	if t.End < len(lines) && isRule(lines[t.End].Text) { // the bottom of a box
		t.End++
	}
	return t
}

func readRecord(lines []plan.Line) (names, cells []string, used int) {
	for ; used < len(lines) && !startsRecord(lines[used].Text); used++ {
		text := plainBars(strings.TrimSpace(lines[used].Text))
		if strings.HasPrefix(text, "|") && strings.HasSuffix(text, "|") && strings.Count(text, "|") > 2 {
			text = text[1 : len(text)-1]
		}
		name, value, found := strings.Cut(text, "|")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch last := len(cells) - 1; {
		case found && name == "" && last >= 0: // a later line of the cell above
			cells[last] = strings.TrimRight(strings.TrimSuffix(cells[last], "+"), " ") + "\n" + value
		case found && mayBeNames(name):
			names, cells = append(names, name), append(cells, value)
		default:
			return names, cells, used
		}
	}
	return names, cells, used
}
