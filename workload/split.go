package workload

// A log or a transcript can be far larger than memory should hold, and one damaged plan must not cost the others. So a
// file is cut into pieces of about one plan, each with the statement above it, and every piece is read by itself.

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

var errEndless = errors.New("one plan, with the text before it, is over the limit of 32 MB, " +
	"so the rest of this file is left out")

type piece struct {
	text  string
	line  int    // of the file, where the piece starts
	fault string // why its text is of no use

	// Of the rows of one query in Redshift's views, which have their header put before them.
	query string
	rows  []int // their lines in the file
}

// lineOf gives the line of the file for one of the piece, both from 1.
func (p piece) lineOf(line int) int {
	if p.rows == nil {
		return p.line + line - 1
	}
	return p.rows[min(max(line-2, 0), len(p.rows)-1)]
}

// Plans with nothing but blank lines between them are cut apart only past this size, as a blank line proves little.
// Text between plans is dropped past it.
const longPiece = 256 << 10

// splitter is an io.Writer of text.
type splitter struct {
	emit func(piece) error

	buffer       []byte
	scanned      int // bytes of buffer that are whole lines, and were looked at
	line         int // lines of the file that were looked at
	first        int // the line that buffer starts with, from 0
	hasPlan      bool
	cut          int // where the next piece starts if another plan follows, or 0
	cutLine      int
	previous     byte   // the last character of the line before, or 0 if that was blank
	fault        string // of the piece that is being read
	afterComment bool
	emitted      bool
	isLog        bool // text between its plans is other messages
	newlines     bool // a line has ended with one, so a carriage return alone ends none

	explains int // since the last line of a plan
	awaited  int // plans that may still come for the EXPLAINs before this one

	inEntry    bool       // the latest plan is in a server's log
	afterEvent bool       // the line before was a query's JSON, whole or not
	inList     bool       // the piece is a list in JSON, whose queries may each have a line
	table      *viewTable // of Redshift's views, while its lines are being read
}

func (s *splitter) Write(text []byte) (int, error) {
	searched := max(len(s.buffer)-1, s.scanned)
	s.buffer = append(s.buffer, text...)
	for {
		at := s.lineEnd(s.buffer[searched:])
		if at < 0 {
			break
		}
		if err := s.look(searched + at + 1); err != nil {
			return 0, err
		}
		searched = s.scanned
	}
	switch {
	case len(s.buffer) <= plan.MaxQueryBytes:
		return len(text), nil
	case s.table != nil:
		return 0, cmp.Or(s.endTable(s.scanned, s.line), errTable)
	case queryinfo.Start(string(s.buffer[:queryinfo.HeadSize])) >= 0:
		return 0, plan.ErrQueryTooLarge
	}
	return 0, errEndless
}

// lineEnd returns the offset of the last byte of text's first line, or -1 if it is not all there.
func (s *splitter) lineEnd(text []byte) int {
	if s.newlines {
		return bytes.IndexByte(text, '\n')
	}
	for i, c := range text {
		if c == '\n' || c == '\r' && i+1 < len(text) && text[i+1] != '\n' {
			s.newlines = c == '\n'
			return i
		}
	}
	return -1
}

// Close emits the rest.
func (s *splitter) Close() error {
	if s.scanned < len(s.buffer) {
		if err := s.look(len(s.buffer)); err != nil {
			return err
		}
	}
	switch {
	case s.table != nil:
		return s.endTable(len(s.buffer), s.line)
	case s.emitted && !s.hasPlan && (s.isLog || len(bytes.TrimSpace(s.buffer)) == 0):
		return nil
	}
	return s.flush(len(s.buffer), s.line)
}

// look takes the line that ends at the given offset.
func (s *splitter) look(end int) error {
	whole := bytes.TrimRight(s.buffer[s.scanned:end], " \t\r\n")
	length := end - s.scanned
	isRow, err := s.followTable(whole)
	switch {
	case err != nil:
		return err
	case isRow:
		s.scanned, s.line = s.scanned+length, s.line+1
		return nil
	}
	return s.lookAtText(whole, length)
}

// This many bytes at the start of a line tell what it is.
const telling = 2000

func (s *splitter) lookAtText(whole []byte, length int) error {
	text := string(whole[:min(len(whole), telling)])
	kind := s.followEvents(text, whole)
	isEvent := kind != noEvent
	switch {
	case !s.hasPlan || s.cut > 0:
	case s.awaited > 0 && startsResult(text):
	case isEvent || s.startsPiece(text):
		s.cut, s.cutLine = s.scanned, s.line
	}
	planned, start := isEvent || showsPlan(text), s.scanned
	s.countExplains(text, planned)
	s.afterComment = strings.HasPrefix(text, "-- ")
	s.scanned, s.line, s.previous = start+length, s.line+1, 0
	if len(whole) > 0 {
		s.previous = whole[len(whole)-1]
	}
	var err error
	switch {
	case s.cut > 0 && planned:
		err = s.flush(s.cut, s.cutLine)
	case s.cut > 0 && s.scanned-s.cut > longPiece && isLogEntry(text):
		err, s.hasPlan, s.isLog = s.flush(s.cut, s.cutLine), false, true
	case !s.hasPlan && s.scanned > longPiece && isLogEntry(text):
		s.drop(start, s.line-1)
		s.isLog = true
	}
	s.hasPlan = s.hasPlan || planned
	s.inEntry = strings.Contains(text, entryMark) || s.inEntry && !startsResult(text)
	if kind == headlessEvent { // the plan within it must not be read alone, without its id and its state
		s.fault = lostStart
	}
	return err
}

// countExplains keeps a script's EXPLAINs in one piece with their plans, where all the statements come first.
func (s *splitter) countExplains(text string, planned bool) {
	switch {
	case planned && s.explains > 0:
		s.awaited, s.explains = s.explains-1, 0
	case strings.EqualFold(firstWord(text), "explain"):
		s.explains++
	case s.explains == 0 && isHeader(text):
		s.awaited = max(s.awaited-1, 0)
	}
}

// flush emits the buffer up to an offset, at which the given line starts.
func (s *splitter) flush(end, line int) error {
	next := piece{text: string(s.buffer[:end]), line: s.first + 1, fault: s.fault}
	s.drop(end, line)
	s.emitted, s.fault = true, ""
	return s.emit(next)
}

func (s *splitter) drop(end, line int) {
	s.buffer, s.scanned, s.first, s.cut = s.buffer[end:], s.scanned-end, line, 0
}

// showsPlan knows the formats that are refused too, so that they do not share a piece with a plan that can be read.
func showsPlan(line string) bool {
	text := scan.Unindent(line)
	return strings.HasPrefix(line, "{") || scan.ContainsAny(text, "  (cost=", entryMark) ||
		scan.HasAnyPrefix(text, "->  ", "Fragment ", "Output[", "- Output[", `"Node Type"`, "- Plan:", "<explain ")
}

func isLogEntry(line string) bool { return scan.ContainsAny(line, "LOG:  ", `,"LOG",`, ",LOG,") }

func (s *splitter) startsPiece(line string) bool {
	switch {
	case line == "":
		return false
	case s.inEntry: // its statement may have lines of any kind
		return isLogEntry(line) || startsResult(line) || s.previous == '}' && strings.HasPrefix(line, `{"`)
	case line[0] == '{':
		return s.previous == '}' || s.previous == 0
	case startsResult(line):
		return true
	case line[0] == ' ' || line[0] == '\t':
		return false
	case s.previous == 0 && s.scanned > longPiece && !strings.HasPrefix(line, "Fragment "), isLogEntry(line):
		return true
	}
	word := firstWord(line)
	// A statement that makes or fills a table goes with the plans after it. Its verb is not capitalised as a node is.
	writes := writeVerbs[strings.ToLower(word)] && (word == strings.ToLower(word) || word == strings.ToUpper(word))
	return strings.EqualFold(word, "explain") || writes && (s.previous == 0 || s.afterComment)
}

func isHeader(line string) bool { return strings.EqualFold(strings.TrimSpace(line), "QUERY PLAN") }

func startsResult(line string) bool {
	return isHeader(line) || strings.HasPrefix(strings.TrimSpace(line), "Trino version: ")
}

// firstWord passes over a prompt.
func firstWord(line string) string {
	word, rest, _ := strings.Cut(line, " ")
	if strings.HasSuffix(word, "#") || strings.HasSuffix(word, ">") {
		return scan.Before(rest, " ")
	}
	return word
}

var writeVerbs = sqltext.Words("create drop insert update delete truncate copy")
