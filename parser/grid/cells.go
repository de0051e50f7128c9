package grid

// Cutting a row into cells.

import (
	"encoding/csv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Row reads one line as a row under the header.
func (h *Header) Row(line plan.Line) Row {
	cells := h.split(padded(line))
	// An editor drops the tabs of empty cells from the end of a line.
	return Row{Line: line.Number, Cells: cells, Short: len(cells) < len(h.Names) && h.separator != '\t', header: h}
}

// nextRow reads the row that lines start with, whose cells may hold line breaks.
func (h *Header) nextRow(lines []plan.Line) (row Row, used int) {
	if h.separator != '|' {
		joined, used := h.joinQuoted(lines)
		return h.Row(joined), used
	}
	// psql ends each line of a cell but the last with a plus.
	row, used = h.Row(lines[0]), 1
	for h.bars != nil && used < len(lines) && runsOn(row.Cells) {
		more := h.Row(lines[used])
		if len(more.Cells) != len(row.Cells) || !continues(row.Cells, more.Cells) {
			break
		}
		for at, cell := range row.Cells {
			if start, open := strings.CutSuffix(cell, "+"); open {
				row.Cells[at] = strings.TrimRight(start, " ") + "\n" + more.Cells[at]
			}
		}
		used++
	}
	return row, used
}

func runsOn(cells []string) bool {
	for _, cell := range cells {
		if strings.HasSuffix(cell, "+") {
			return true
		}
	}
	return false
}

// continues reports whether more has text only under the cells that run on.
func continues(cells, more []string) bool {
	for at, cell := range cells {
		if more[at] != "" && !strings.HasSuffix(cell, "+") {
			return false
		}
	}
	return true
}

// joinQuoted joins the lines over which a quoted cell runs. A quote that is never closed joins nothing.
func (h *Header) joinQuoted(lines []plan.Line) (joined plan.Line, used int) {
	const mostLines = 5000
	joined = lines[0]
	opens := strings.HasPrefix(joined.Text, `"`) || strings.Contains(joined.Text, string(h.separator)+`"`)
	if !opens || strings.Count(joined.Text, `"`)%2 == 0 {
		return joined, 1
	}
	for last := 1; last < min(len(lines), mostLines) && lines[last].Text != scan.Break; last++ {
		if strings.Count(lines[last].Text, `"`)%2 == 0 {
			continue
		}
		parts := []string{joined.Text}
		for _, line := range lines[1 : last+1] {
			parts = append(parts, padded(line))
		}
		joined.Text = strings.Join(parts, "\n")
		return joined, last + 1
	}
	return joined, 1
}

// isEmptyRow reports whether a line has separators only, as a spreadsheet saves an empty row.
func (h *Header) isEmptyRow(text string) bool {
	return h.separator != '|' && text != scan.Break && strings.Trim(text, ` "`+string(h.separator)) == ""
}

func (h *Header) split(text string) []string {
	var cells []string
	if h.separator == '|' {
		cells = h.splitAtBars(plainBars(text))
	} else {
		cells = h.splitQuoted(strings.Trim(text, " \r\n"))
	}
	for at, cell := range cells {
		cells[at] = strings.TrimSpace(cell)
	}
	return cells
}

// splitAtBars has no quotes to go by. If there are too many bars, those in line with the rule part the cells, and
// failing that the others are the last cell's own text.
func (h *Header) splitAtBars(text string) []string {
	cells := strings.Split(text, "|")
	if len(cells) > len(h.bars)+1 && h.bars != nil {
		cells = splitAt(text, h.bars, cells)
	}
	if h.opened && strings.TrimSpace(cells[0]) == "" {
		cells = cells[1:]
	}
	if last := len(cells) - 1; h.closed && last >= 0 && strings.TrimSpace(cells[last]) == "" {
		cells = cells[:last]
	}
	if last := len(h.Names) - 1; last >= 0 && len(cells) > len(h.Names) {
		cells = append(cells[:last], strings.Join(cells[last:], "|"))
	}
	return cells
}

// splitAt cuts text at the given characters if they are all bars, and otherwise returns the fallback.
func splitAt(text string, bars []int, fallback []string) []string {
	characters := []rune(text)
	var cells []string
	from := 0
	for _, at := range bars {
		if at >= len(characters) || characters[at] != '|' {
			return fallback
		}
		cells, from = append(cells, string(characters[from:at])), at+1
	}
	return append(cells, string(characters[from:]))
}

func (h *Header) splitQuoted(text string) []string {
	plain := strings.Split(text, string(h.separator))
	if !strings.Contains(text, `"`) { // a reader for each of 10,000 rows of numbers is slow
		return plain
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = h.separator, h.separator != '\t', h.separator != '\t'
	cells, err := reader.Read()
	if err != nil { // the clipboard leaves quotes as they are
		return plain
	}
	return cells
}
