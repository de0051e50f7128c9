package workload

// A table from Redshift's views may have been sorted by any column, so a query's rows can be anywhere in it. The table
// is read to its end, and then gives one piece for each query.

import (
	"cmp"
	"errors"
	"sort"
	"strings"
	"unicode"

	"github.com/planscope/planscope/parser/views"
)

const notARow = "this line is not a whole row of its table"

var errTable = errors.New("the table is over the limit of 128 MB, so the rest of this file is left out")

type viewTable struct {
	*views.Header
	header  string
	byQuery map[string]*queryRows
	strays  []int // the lines that are neither rows nor the table's frame
}

type queryRows struct {
	text  strings.Builder
	lines []int
}

// add takes a line of the table, counted from 1.
func (t *viewTable) add(text string, line int) {
	query := t.Query(text)
	if query == "" {
		if text != t.header && !isFrame(text) {
			t.strays = append(t.strays, line)
		}
		return
	}
	if t.byQuery[query] == nil {
		t.byQuery[query] = &queryRows{}
	}
	rows := t.byQuery[query]
	rows.text.WriteString(text + "\n")
	rows.lines = append(rows.lines, line)
}

// isFrame reports whether a line is blank, a rule, or a client's count of the rows.
func isFrame(text string) bool {
	isContent := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !strings.ContainsFunc(text, isContent) || strings.HasSuffix(text, " rows)")
}

// pieces lists the queries by their ids, which is the order in which they ran.
func (t *viewTable) pieces() (pieces []piece) {
	var ids []string
	for id := range t.byQuery {
		ids = append(ids, id)
	}
	sort.SliceStable(ids, func(i, j int) bool { return cmp.Or(len(ids[i])-len(ids[j]), strings.Compare(ids[i], ids[j])) < 0 })
	for _, id := range ids {
		rows := t.byQuery[id]
		pieces = append(pieces, piece{
			text: t.header + "\n" + rows.text.String(), line: rows.lines[0], rows: rows.lines, query: id,
		})
	}
	for _, line := range t.strays {
		pieces = append(pieces, piece{line: line, fault: notARow})
	}
	return pieces
}

// followTable reports whether a line belongs to a table of Redshift's views, and emits what that line ends.
func (s *splitter) followTable(whole []byte) (isRow bool, err error) {
	if s.table == nil && len(whole) > telling {
		return false, nil
	}
	text := string(whole)
	if t := s.table; t != nil {
		if text == t.header || t.Query(text) != "" || !s.endsTable(text) {
			t.add(text, s.line+1)
			return true, nil
		}
		if err := s.endTable(s.scanned, s.line); err != nil {
			return false, err
		}
	}
	header := views.ReadHeader(text)
	if header == nil {
		return false, nil
	}
	if s.hasPlan {
		err = s.flush(s.scanned, s.line)
	}
	s.table = &viewTable{Header: header, header: text, byQuery: map[string]*queryRows{}}
	return true, err
}

func (s *splitter) endsTable(text string) bool {
	return views.ReadHeader(text) != nil || s.startsPiece(text)
}

// endTable emits the table, which is the buffer up to an offset.
func (s *splitter) endTable(end, line int) error {
	t := s.table
	s.table, s.hasPlan, s.previous = nil, false, 0
	pieces := t.pieces()
	if len(t.byQuery) <= 1 { // it is read as a single plan would be, with its statement and its wrapped lines
		whole := piece{text: string(s.buffer[:end]), line: s.first + 1}
		for query := range t.byQuery {
			whole.query = query
		}
		pieces = []piece{whole}
	}
	s.drop(end, line)
	s.emitted = true
	for _, next := range pieces {
		if err := s.emit(next); err != nil {
			return err
		}
	}
	return nil
}
