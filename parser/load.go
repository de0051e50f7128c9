package parser

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/parser/unwrap"
	"github.com/planscope/planscope/plan"
)

// Load reads a file as a stream, and returns the text to parse. For a query's JSON that is its record, which holds
// only what is used; for anything else it is what Decode gives. progress may be nil. It is told now and then how
// many bytes have been read.
func Load(file io.Reader, progress func(read int64)) (string, error) {
	input := bufio.NewReaderSize(&meter{Reader: file, progress: progress}, queryinfo.HeadSize)
	head, err := input.Peek(queryinfo.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if startsQuery(head) {
		return queryinfo.Transcribe(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
	}
	whole, err := io.ReadAll(io.LimitReader(input, plan.MaxBytes+1))
	if err != nil {
		return "", err
	}
	return Decode(whole)
}

// TooLarge refuses a file that is known to have over plan.MaxQueryBytes. It reads only enough to name the limit for
// that kind of file.
func TooLarge(file io.Reader) error {
	head, _ := io.ReadAll(io.LimitReader(file, queryinfo.HeadSize)) // it is refused either way
	if startsQuery(head) {
		return plan.ErrQueryTooLarge
	}
	return plan.ErrTooLarge
}

func startsQuery(head []byte) bool {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head) // it may end within a character
	return IsQuery(string(text))
}

// IsQuery tells from its start whether text holds a query's JSON.
func IsQuery(text string) bool { return queryinfo.Start(text) >= 0 }

// Reduce is Load for a paste. It returns any other text than a query's JSON as it is.
func Reduce(text string) (string, error) {
	if !IsQuery(text) {
		return text, nil
	}
	return queryinfo.Transcribe(&meter{Reader: strings.NewReader(text)})
}

// meter reports progress, and ends a stream that is too long.
type meter struct {
	io.Reader
	progress       func(int64)
	read, reported int64
	ended          bool // a terminal would wait for more after Ctrl+D
}

func (m *meter) Read(buffer []byte) (int, error) {
	const step = 1 << 20
	if m.ended {
		return 0, io.EOF
	}
	n, err := m.Reader.Read(buffer)
	m.read, m.ended = m.read+int64(n), errors.Is(err, io.EOF)
	if m.read > plan.MaxQueryBytes {
		return 0, plan.ErrQueryTooLarge
	}
	if m.progress != nil && (m.read-m.reported >= step || err != nil) {
		m.reported = m.read
		m.progress(m.read)
	}
	return n, err
}

// unwrapAroundRecords leaves records as they are, since their SQL and messages can look like any wrapping.
func unwrapAroundRecords(text string) (*unwrap.Paste, error) {
	if !queryinfo.HoldsRecord(text) {
		return unwrap.Text(text)
	}
	lines, err := unwrap.Lines(text)
	if err != nil {
		return nil, err
	}
	var records []plan.Line
	var others strings.Builder
	recorded := make([]bool, len(lines)+2)
	inside := false
	for _, line := range lines {
		inside = inside || line.Indent == 0 && queryinfo.IsStart(line.Text)
		if inside {
			records, recorded[line.Number] = append(records, line), true
		} else {
			others.WriteString(strings.Repeat(" ", line.Indent) + line.Text)
		}
		others.WriteString("\n")
		inside = inside && (line.Indent > 0 || !queryinfo.IsEnd(line.Text))
	}
	paste, err := unwrap.Text(strings.TrimRight(others.String(), "\n"))
	if err != nil {
		return nil, err
	}
	paste.Lines = slices.DeleteFunc(paste.Lines, func(line plan.Line) bool { return recorded[line.Number] })
	paste.Lines = append(paste.Lines, records...)
	sort.SliceStable(paste.Lines, func(i, j int) bool { return paste.Lines[i].Number < paste.Lines[j].Number })
	return paste, nil
}
