// Package grid finds the results of queries in a paste, and reads their cells by column name.
//
// It reads what psql and Trino's client print (aligned, boxed, unaligned or expanded), CSV with commas or semicolons,
// the tabs that a console's grid puts on the clipboard, its export as JSON, and Markdown. It knows no query: the
// caller says which headers it wants, and that also tells a table from SQL or prose that has the same words.
package grid

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// Table is one result.
type Table struct {
	*Header
	Rows       []Row
	Start, End int // it is lines[Start:End] of what was searched, with its rules and its count of rows
	Line       int // the number of its first line
	Counted    int // the rows that the client counted below it, or -1
}

// Cut reports whether rows are missing or end early.
func (t *Table) Cut() bool {
	return t.Counted > len(t.Rows) || len(t.Rows) > 0 && t.Rows[len(t.Rows)-1].Short
}

// Find returns the tables whose headers are wanted, in order. A table may have no rows.
func Find(lines []plan.Line, wanted func(*Header) bool) []*Table {
	var tables []*Table
	for at := 0; at < len(lines); at++ {
		t := At(lines[at:], wanted)
		if t != nil {
			t.Start, t.End = at, at+t.End
			tables, at = append(tables, t), t.End-1
		}
	}
	return tables
}

// At returns the table that lines start with, if its header is wanted, or else nil.
func At(lines []plan.Line, wanted func(*Header) bool) *Table {
	if len(lines) == 0 {
		return nil
	}
	t := readRecords(lines, wanted)
	if t == nil {
		t = readObjects(lines, wanted)
	}
	if t == nil {
		t = readRows(lines, wanted)
	}
	if t != nil {
		t.Line = lines[0].Number
	}
	return t
}

// Header names a table's columns. Names match whatever their case, spaces and underscores, since clients and
// spreadsheets write query_id as "Query Id" or "QueryId".
type Header struct {
	Names []string // as printed

	separator   rune
	opened      bool  // each line starts with a bar
	closed      bool  // each line ends with one
	bars        []int // where the rule under an aligned header is crossed, in characters
	indexByName map[string]int
}

// Column returns the index of the first of the names that is a column, or -1.
func (h *Header) Column(names ...string) int {
	for _, name := range names {
		at, known := h.indexByName[name]
		if !known {
			at = h.search(name)
		}
		if at >= 0 {
			return at
		}
	}
	return -1
}

// search remembers its answer, as every row asks for the same names.
func (h *Header) search(name string) int {
	if h.indexByName == nil {
		h.indexByName = map[string]int{}
	}
	at := -1
	for i, printed := range h.Names {
		if at < 0 && sameName(printed, name) {
			at = i
		}
	}
	h.indexByName[name] = at
	return at
}

func sameName(a, b string) bool {
	for {
		a, b = strings.TrimLeft(a, "_ "), strings.TrimLeft(b, "_ ")
		if a == "" || b == "" || a[0]|0x20 != b[0]|0x20 {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}

// Has reports whether any of the names is a column.
func (h *Header) Has(names ...string) bool { return h.Column(names...) >= 0 }

// Rename gives the column at an index another name. It does nothing for -1.
func (h *Header) Rename(at int, name string) {
	if at >= 0 {
		h.Names[at], h.indexByName = name, nil
	}
}

// Unread lists the names that nobody has asked for since the last Rename.
func (h *Header) Unread() (names []string) {
	for _, printed := range h.Names {
		asked := printed == ""
		for name := range h.indexByName {
			asked = asked || sameName(printed, name)
		}
		if !asked {
			names = append(names, printed)
		}
	}
	return names
}
