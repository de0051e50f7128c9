package grid

// A table that has a line of names, and then a line for each row.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// ReadHeader reads one line as the names of two or more columns, or returns nil. It is for a caller that cannot hold
// all the lines, and reads each row with Row.
func ReadHeader(text string) *Header {
	if !mayBeNames(text) {
		return nil
	}
	text = plainBars(strings.Trim(text, " \r\n"))
	at := strings.IndexAny(text, "|\t,;")
	if at < 0 {
		return nil
	}
	h := &Header{separator: rune(text[at])}
	if h.separator == '|' {
		h.opened, h.closed = at == 0, strings.HasSuffix(text, "|")
	}
	h.Names = h.split(text)
	if len(h.Names) < 2 {
		return nil
	}
	return h
}

// mayBeNames is a quick test, as it is asked of every line of every paste.
func mayBeNames(text string) bool {
	const longest = 4000
	if len(text) > longest {
		return false
	}
	text = scan.Unindent(text)
	for i := range len(text) {
		switch text[i] {
		case '(', ':', '=', '[', '{', '>', '\'', '-', '*':
			return false
		}
	}
	first := strings.TrimLeft(text, `|│║ "`)
	return first != "" && !scan.Digit(first)
}

// plainBars turns the bars of a box that is drawn in Unicode into plain ones.
func plainBars(text string) string {
	for _, bar := range []string{"│", "║"} {
		if strings.Contains(text, bar) {
			text = strings.ReplaceAll(text, bar, "|")
		}
	}
	return text
}

func isRule(text string) bool {
	text = strings.TrimSpace(text)
	return scan.HasAnyPrefix(text, "-", "+", "=", "|", ":", "─", "═", "┌", "├", "└", "╔", "╟", "╠", "╚") &&
		strings.Trim(text, "-+=|: ─═┌┐└┘├┤┬┴┼╔╗╚╝╟╢╠╣╤╧╪") == "" &&
		scan.ContainsAny(text, "---", "-+-", "===", "──", "══")
}

// rowCount reads "(17 rows)".
func rowCount(text string) (count int, found bool) {
	inside, opened := strings.CutPrefix(strings.TrimSpace(text), "(")
	figure, rest := scan.Number(inside)
	return int(figure.Value), opened && figure.Known() && (rest == " rows)" || rest == " row)")
}

func isBlank(line plan.Line) bool {
	return line.Text != scan.Break && strings.TrimSpace(line.Text) == ""
}

func padded(line plan.Line) string { return strings.Repeat(" ", line.Indent) + line.Text }

// readHeading reads the names with the rules around them, and returns how many lines they take.
func readHeading(lines []plan.Line) (h *Header, used int) {
	if len(lines) > 1 && scan.HasAnyPrefix(scan.Unindent(lines[0].Text), "+-", "┌", "╔") {
		used++ // the top of a box
	}
	h = ReadHeader(lines[used].Text)
	if h == nil {
		return nil, 0
	}
	names := lines[used].Text
	used++
	// A page that is too narrow wraps the names, and only the rule shows where they end.
	if h.separator == '|' && used+1 < len(lines) && isRule(lines[used+1].Text) && !isBlank(lines[used]) {
		whole := ReadHeader(names + " " + lines[used].Text)
		if whole != nil && len(whole.Names) == strings.Count(lines[used+1].Text, "+")+1 {
			h, used = whole, used+1
		}
	}
	if next := scan.Next(lines, used); next < len(lines) && isRule(lines[next].Text) {
		for at, r := range []rune(padded(lines[next])) {
			if strings.ContainsRune("+|┼├┤╪╟╢╠╣", r) {
				h.bars = append(h.bars, at)
			}
		}
		used = next + 1
	}
	return h, used
}

func readRows(lines []plan.Line, wanted func(*Header) bool) *Table {
	h, used := readHeading(lines)
	if h == nil || !wanted(h) {
		return nil
	}
	t := &Table{Header: h, End: used, Counted: -1}
	for at := used; at < len(lines) && t.Counted < 0; {
		count, isCount := rowCount(lines[at].Text)
		switch {
		case isBlank(lines[at]) || h.isEmptyRow(lines[at].Text):
			at++
			continue
		case isCount:
			t.Counted, used = count, 1
		case isRule(lines[at].Text) && t.startsAnother(lines[at:]):
			return t.proven(lines)
		case isRule(lines[at].Text):
			used = 1
		default:
			var row Row
			row, used = h.nextRow(lines[at:])
			if !t.takes(row) || t.startsAnother(lines[at:]) {
				return t.proven(lines)
			}
			t.Rows = append(t.Rows, row)
		}
		at += used
		t.End = at
	}
	return t.proven(lines)
}

// startsAnother reports whether lines start with names that have a rule under them. In a box that has a rule under
// every row, nothing does.
func (t *Table) startsAnother(lines []plan.Line) bool {
	h, _ := readHeading(lines)
	return h != nil && h.bars != nil && !slices.Equal(h.bars, t.bars)
}

// takes reports whether a row is the table's own, and not the text that follows it.
func (t *Table) takes(row Row) bool {
	if len(row.Cells) < 2 || 2*len(row.Cells) <= len(t.Names) && t.separator != '\t' {
		return false
	}
	if len(t.Rows) == 0 {
		return true
	}
	// It is not, if it has words and no number where the first row has numbers.
	words := false
	for at, above := range t.Rows[0].Cells {
		cell := row.Cell(at)
		if startsNumber(above) && startsNumber(cell) {
			return true
		}
		words = words || startsNumber(above) && cell != ""
	}
	return !words
}

// proven returns nil for what may as well be a list of columns in SQL.
func (t *Table) proven(lines []plan.Line) *Table {
	switch {
	case t.bars != nil || t.Counted >= 0:
		return t
	case len(t.Rows) == 0 && slices.ContainsFunc(lines[t.End:], func(l plan.Line) bool { return !isBlank(l) }):
		return nil
	case t.separator == ',' && strings.Contains(lines[0].Text, ", "):
		if len(t.Rows) == 0 || !slices.ContainsFunc(t.Rows[0].Cells, startsNumber) {
			return nil
		}
	}
	return t
}
