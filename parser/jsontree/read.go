package jsontree

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

const (
	// MaxNesting allows for an object and an array at each level of a plan, or of its stages.
	MaxNesting = 2*plan.MaxDepth + 10
	// MaxValues bounds the memory that short values can claim. Nothing within the other limits comes near it.
	MaxValues = 2_500_000
	// Building a value takes far longer than counting it, so after this many the rest are counted first.
	manyValues = MaxValues / 10
)

var errTooManyValues = errors.New("the JSON is over the limit of 2,500,000 values; run EXPLAIN with FORMAT TEXT")

// NewDecoder is lenient where engines and clients are careless.
func NewDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Read reads the value that lines start with, and returns how many lines it takes up.
func Read(lines []plan.Line) (*Value, int, error) {
	source := &lineReader{lines: lines}
	decoder := NewDecoder(source)
	open := []*Value{{}} // the objects and arrays that are being read, after one that holds the document
	var next *Value      // after its key and before its value
	for values := 0; ; {
		enclosing, _ := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, 0, source.refusal(err)
		}
		at, parent := source.lineAt(decoder.InputOffset()), open[len(open)-1]
		switch kind := token.Kind(); {
		case (kind == '}' || kind == ']') && len(open) == 2:
			return parent, at + 1, nil
		case kind == '}' || kind == ']':
			open = open[:len(open)-1]
		case enclosing == '{' && next == nil:
			next = &Value{Key: token.String(), Line: lines[at].Number}
		default:
			if next == nil {
				next = &Value{Line: lines[at].Number}
			}
			parent.Items = append(parent.Items, next)
			if kind == '{' || kind == '[' {
				open = append(open, next)
			} else if kind != 'n' {
				next.Text = token.String()
			}
			next = nil
			values++
			if values == manyValues && hasTooManyValues(lines) {
				return nil, 0, errTooManyValues
			}
		}
		if len(open) > MaxNesting {
			return nil, 0, plan.ErrTooDeep
		}
	}
}

// hasTooManyValues stops counting at broken JSON, where Read will stop too.
func hasTooManyValues(lines []plan.Line) bool {
	decoder := NewDecoder(&lineReader{lines: lines})
	for values := 0; values <= MaxValues; {
		token, err := decoder.ReadToken()
		if err != nil || decoder.StackDepth() == 0 {
			return false
		}
		enclosing, tokens := decoder.StackIndex(decoder.StackDepth())
		isKey := enclosing == '{' && tokens%2 == 1
		if kind := token.Kind(); !isKey && kind != '}' && kind != ']' {
			values++
		}
	}
	return true
}

// lineReader serves lines up to the next break as one text, so that nothing past the value is copied.
type lineReader struct {
	lines   []plan.Line
	served  int // lines
	pending string
	current int   // the line that lineAt last returned
	start   int64 // its offset
}

func (r *lineReader) Read(buffer []byte) (int, error) {
	if r.pending == "" {
		if r.served == len(r.lines) || r.lines[r.served].Text == scan.Break {
			return 0, io.EOF
		}
		r.pending = r.lines[r.served].Text + "\n"
		r.served++
	}
	n := copy(buffer, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// lineAt takes offsets in rising order.
func (r *lineReader) lineAt(offset int64) int {
	for r.current+1 < r.served && offset > r.start+int64(len(r.lines[r.current].Text)) {
		r.start += int64(len(r.lines[r.current].Text)) + 1
		r.current++
	}
	return r.current
}

func (r *lineReader) refusal(err error) error {
	const remedy = "or run EXPLAIN with FORMAT TEXT"
	fault, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if !isSyntax || errors.Is(err, io.ErrUnexpectedEOF) {
		line := r.lines[max(r.served-1, 0)].Number
		return plan.AtLine(line, fmt.Errorf("the JSON is cut off at line %d; copy all of it, %s", line, remedy))
	}
	line := r.lines[r.lineAt(fault.ByteOffset)].Number
	return plan.AtLine(line,
		fmt.Errorf("the JSON is broken at line %d (%w); copy it again, %s", line, fault.Err, remedy))
}
