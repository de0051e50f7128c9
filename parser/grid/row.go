package grid

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Row is a table's row. Its methods take a column's names, and read the first of them that the table has.
type Row struct {
	Line  int      // the number of its first line
	Cells []string // without padding or quotes; there may be fewer than columns
	Short bool     // it was cut before its last column

	header *Header
}

// Cell returns the cell at an index, or "" if there is none or the client marks it as NULL.
func (r Row) Cell(at int) string {
	if at < 0 || at >= len(r.Cells) || isNull(r.Cells[at]) {
		return ""
	}
	return r.Cells[at]
}

func isNull(cell string) bool {
	switch cell {
	case "", "NULL", "null", "[NULL]", "(null)", "<null>", `\N`, "NaN":
		return true
	}
	return false
}

// Has reports whether any of the names is a column.
func (r Row) Has(names ...string) bool { return r.header.Has(names...) }

// Text returns a cell, or "" for NULL.
func (r Row) Text(names ...string) string { return r.Cell(r.header.Column(names...)) }

// Flag reads a truth value. It is not known if the cell holds none.
func (r Row) Flag(names ...string) (value, known bool) {
	switch strings.ToLower(r.Text(names...)) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	}
	return false, false
}

// Whole reads a column of whole numbers. Since they have no decimals, "1.234" is 1,234.
func (r Row) Whole(names ...string) plan.Figure {
	return number(ungroup(r.Text(names...), ",."+groupingSpaces))
}

// Decimal reads a column of numbers that may have decimals. Of a point and a comma, the later is the decimal mark.
// A comma alone is one too, unless three digits follow it.
func (r Row) Decimal(names ...string) plan.Figure {
	cell := r.Text(names...)
	mark := strings.LastIndexAny(cell, ".,")
	if mark < 0 || strings.Count(cell, cell[mark:mark+1]) > 1 {
		return r.Whole(names...)
	}
	if cell[mark] == ',' && len(cell)-mark == len(",000") && !strings.Contains(cell, ".") && cell[0] != '0' {
		return r.Whole(names...)
	}
	return number(ungroup(cell[:mark], ",."+groupingSpaces) + cell[mark:])
}

const groupingSpaces = "' \u00a0\u202f\u2019"

// ungroup takes the marks out of a number whose digits they part into threes.
func ungroup(cell, marks string) string {
	if !strings.ContainsAny(cell, marks) {
		return cell
	}
	groups := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(marks, r) })
	isOther := func(group string) bool { return len(group) != 3 || strings.ContainsAny(group, "eE") }
	if len(groups) < 2 || slices.ContainsFunc(groups[1:], isOther) {
		return cell
	}
	return strings.Join(groups, "")
}

func number(cell string) plan.Figure {
	if !startsNumber(cell) {
		return plan.Figure{}
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	switch {
	case err != nil:
		return plan.Figure{}
	case strings.Contains(cell, "E+"): // a spreadsheet has rounded it
		return plan.Exactly(value).As(plan.Approximate)
	}
	return plan.Exactly(value)
}

func startsNumber(cell string) bool { return scan.Digit(strings.TrimLeft(cell, "-.")) }
