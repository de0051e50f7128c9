package workload

// A log or a transcript can be far larger than memory should hold, and one damaged plan must not cost the others. So a
// file is cut into pieces of about one plan, each with the statement above it, and every piece is read by itself.

import (
	"bytes"
	"errors"
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

var errEndless = errors.New("one plan, with the text before it, is over the limit of 32 MB, " +
	"so the rest of this file is left out")

type piece struct {
	text string
	line int // of the file, where the piece's first line is or, with a header put before it, would be
}

// Plans with nothing but blank lines between them are cut apart only past this size, as a blank line proves little.
// Text between plans is dropped past it.
const longPiece = 256 << 10

// splitter is an io.Writer of text.
type splitter struct {
	emit func(piece) error

	buffer   []byte
	scanned  int // bytes of buffer that are whole lines, and were looked at
	line     int // lines of the file that were looked at
	first    int // the line that buffer starts with, from 0
	hasPlan  bool
	emitted  bool
	cut      int // where the next piece starts if another plan follows, or 0
	cutLine  int
	previous byte // the last character of the line before, or 0 if that was blank

	// In a table of Redshift's views, every piece needs the header.
	header, query string
	headerLine    int
	candidate     string // the last line that could be one
}

func (s *splitter) Write(text []byte) (int, error) {
	searched := len(s.buffer)
	s.buffer = append(s.buffer, text...)
	for {
		at := bytes.IndexByte(s.buffer[searched:], '\n')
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
	case queryinfo.Start(string(s.buffer[:queryinfo.HeadSize])) >= 0:
		return 0, plan.ErrQueryTooLarge
	}
	return 0, errEndless
}

// Close emits the rest.
func (s *splitter) Close() error {
	if s.scanned < len(s.buffer) {
		if err := s.look(len(s.buffer)); err != nil {
			return err
		}
	}
	if s.emitted && !s.hasPlan {
		return nil
	}
	return s.flush(len(s.buffer), s.line)
}

// look takes the line that ends at the given offset.
func (s *splitter) look(end int) error {
	const telling = 2000 // bytes at the start of a line
	whole := bytes.TrimRight(s.buffer[s.scanned:end], " \t\r\n")
	text := string(whole[:min(len(whole), telling)])
	startsRows, isRow := s.followViews(text)
	if s.hasPlan && s.cut == 0 && (startsRows || s.header == "" && s.startsPiece(text)) {
		s.cut, s.cutLine = s.scanned, s.line
	}
	planned, start := isRow || s.header == "" && showsPlan(text), s.scanned
	s.scanned, s.line, s.previous = end, s.line+1, 0
	if len(whole) > 0 {
		s.previous = whole[len(whole)-1]
	}
	var err error
	switch {
	case s.cut > 0 && planned:
		err = s.flush(s.cut, s.cutLine)
	case s.cut > 0 && s.scanned-s.cut > longPiece && isLogEntry(text):
		err, s.hasPlan = s.flush(s.cut, s.cutLine), false
	case !s.hasPlan && s.scanned > longPiece && isLogEntry(text):
		s.drop(start, s.line-1)
	}
	s.hasPlan = s.hasPlan || planned
	return err
}

// flush emits the buffer up to an offset, at which the given line starts.
func (s *splitter) flush(end, line int) error {
	next := piece{string(s.buffer[:end]), s.first + 1}
	if s.header != "" && s.first > s.headerLine {
		next = piece{s.header + "\n" + next.text, s.first}
	}
	s.drop(end, line)
	s.emitted = true
	return s.emit(next)
}

func (s *splitter) drop(end, line int) {
	s.buffer, s.scanned, s.first, s.cut = s.buffer[end:], s.scanned-end, line, 0
}

func showsPlan(line string) bool {
	text := scan.Unindent(line)
	return strings.HasPrefix(line, "{") || scan.HasAnyPrefix(text, "->  ", "Fragment ", "Output[", "- Output[") ||
		strings.Contains(text, "  (cost=")
}

func isLogEntry(line string) bool { return scan.ContainsAny(line, "LOG:  ", `,"LOG",`) }

func (s *splitter) startsPiece(line string) bool {
	title := strings.TrimSpace(line)
	switch {
	case line == "":
		return false
	case line[0] == '{':
		return s.previous == '}' || s.previous == 0
	case strings.EqualFold(title, "QUERY PLAN"), strings.HasPrefix(title, "Trino version: "):
		return true
	case line[0] == ' ' || line[0] == '\t':
		return false
	case s.previous == 0 && s.scanned > longPiece && !strings.HasPrefix(line, "Fragment "), isLogEntry(line):
		return true
	}
	word, rest, _ := strings.Cut(line, " ")
	if strings.HasSuffix(word, "#") || strings.HasSuffix(word, ">") { // a prompt
		word = scan.Before(rest, " ")
	}
	return strings.EqualFold(word, "explain")
}

// followViews reports whether a line is a row from Redshift's views, and whether it is the first of its query.
func (s *splitter) followViews(line string) (first, isRow bool) {
	row := strings.TrimLeft(line, ` |"`)
	query, _ := scan.Digits(row)
	switch {
	case s.header != "" && query == "":
		return false, false
	case s.header != "":
	case strings.EqualFold(row[:min(len(row), len("query"))], "query"):
		s.candidate, s.headerLine = line, s.line
		return false, false
	case query != "" && s.candidate != "" && views.Starts([]plan.Line{{Text: s.candidate}, {Text: line}}):
		s.header, s.query = s.candidate, query
	default:
		return false, false
	}
	first, s.query = query != s.query, query
	return first, true
}
