package unwrap

// A spreadsheet, an export or a server's CSV log has the plan in one column among others.

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// columns keeps the column that holds the plan.
func columns(p *Paste) bool {
	if len(p.samples) == 0 {
		return false
	}
	buffer := bufio.NewReader(nil)
	for _, separator := range ",;\t" {
		s := sheet{separator: separator, buffer: buffer}
		if s.findColumn(p.Lines) {
			s.keepColumn(p)
			return true
		}
	}
	return false
}

type sheet struct {
	separator     rune
	width, column int
	buffer        *bufio.Reader // shared by the rows' readers
}

// findColumn reports whether all plan text is in one column of rows that are equally wide.
func (s *sheet) findColumn(lines []plan.Line) bool {
	rows, proven := 0, false
	for len(lines) > 0 {
		row, used := nextRow(lines)
		lines = lines[used:]
		if !planLike(row) {
			continue
		}
		cells := s.cells(row)
		column := slices.IndexFunc(cells, planLike)
		rows++
		if rows == 1 {
			s.width, s.column = len(cells), column
		}
		if len(cells) < 2 || len(cells) != s.width || column != s.column || column < 0 {
			return false
		}
		// A plan has commas and semicolons of its own. They cut it within brackets, or leave some of it on each side.
		// A log's time has a comma too, and leaves digits at the start of the cell.
		cell := cells[column]
		quoted := strings.Contains(row, `"`+scan.Before(cell, `"`))
		cut := s.separator != '\t' && scan.NestingOf(cell).Depth != 0
		if !quoted && (cut || scan.Digit(cell) || slices.ContainsFunc(cells[column+1:], planLike)) {
			return false
		}
		proven = proven || quoted || rows > 1 || strings.Join(cells, "") == cell
	}
	return proven
}

func (s *sheet) keepColumn(p *Paste) {
	lines, noticed := p.Lines, false
	p.Lines = nil
	for len(lines) > 0 {
		row, used := nextRow(lines)
		cells := s.cells(row)
		if len(cells) != s.width {
			p.Lines, lines = append(p.Lines, lines[:used]...), lines[used:]
			continue
		}
		cell := cells[s.column]
		at := strings.Count(strings.Join(cells[:s.column], ""), "\n")
		for text := range strings.SplitSeq(cell, "\n") {
			p.Lines = append(p.Lines, plan.Line{Number: lines[at].Number, Text: text})
			at++
		}
		if strings.Contains(cell, "\n") && planLike(cell) { // it is a whole plan
			p.Lines = append(p.Lines, plan.Line{Number: lines[at-1].Number, Text: scan.Break})
		}
		others := strings.Join(slices.Delete(cells, s.column, s.column+1), " ")
		_, logged := scan.LoggedDuration(scan.Before(cell, "\n"))
		if !noticed && !logged && planLike(cell) && strings.Trim(others, "0123456789 ") != "" {
			noticed = true
			p.notify(lines[0].Number, "The plan is one column of a table. The other columns are left out: "+
				wording.Shorten(trim(others), 60))
		}
		lines = lines[used:]
	}
}

// nextRow joins the lines of one row, whose quoted cells may hold line breaks.
func nextRow(lines []plan.Line) (row string, used int) {
	first := lines[0].Text
	opensQuote := strings.HasPrefix(first, `"`) || scan.ContainsAny(first, `,"`, `;"`, "\t\"")
	if !opensQuote || strings.Count(first, `"`)%2 == 0 {
		return first, 1
	}
	parts := []string{first}
	for _, line := range lines[1:] {
		if line.Text == scan.Break {
			break
		}
		parts = append(parts, line.Text)
		if strings.Count(line.Text, `"`)%2 == 1 {
			break
		}
	}
	return strings.Join(parts, "\n"), len(parts)
}

// cells returns nil for what is no row.
func (s *sheet) cells(row string) []string {
	if !strings.ContainsRune(row, s.separator) {
		return nil
	}
	// If the whole paste was indented, the margin counts as part of the first cell, as it does where that has no quotes.
	if cell, quoted := strings.CutPrefix(strings.TrimLeft(row, " "), `"`); quoted {
		row = `"` + scan.Before(row, `"`) + cell
	}
	s.buffer.Reset(strings.NewReader(row))
	reader := csv.NewReader(s.buffer)
	reader.Comma = s.separator
	cells, err := reader.Read()
	if err != nil && s.separator == '\t' && !strings.Contains(row, "\n") { // the clipboard leaves quotes as they are
		return strings.Split(row, "\t")
	}
	if err != nil {
		return nil
	}
	return cells
}

// formulaGuards removes the apostrophe that an export puts before a cell that looks like a formula, as an arrow does.
func formulaGuards(p *Paste) bool {
	guarded := func(text string) bool {
		rest, found := strings.CutPrefix(text, "'")
		return found && strings.Count(rest, "'")%2 == 0 && !strings.Contains(rest, `\n`)
	}
	proves := func(text string) bool {
		return guarded(text) && planLike(text) && scan.HasAnyPrefix(text[1:], " ", "-")
	}
	return p.some(proves) && p.edit(func(text string) string {
		if guarded(text) {
			return text[1:]
		}
		return text
	})
}
