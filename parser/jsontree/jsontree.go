// Package jsontree reads JSON into a tree that keeps the order of keys and the line of each value.
package jsontree

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// Value is any JSON value. Its methods accept nil, which stands for a value that is absent.
type Value struct {
	Key   string // in the enclosing object
	Line  int
	Text  string   // of a string, a number or a boolean
	Items []*Value // of an array or an object
}

// Each level of a plan takes an object and an array.
const maxNesting = 2*plan.MaxDepth + 10

// Read reads the value that lines start with, and returns how many lines it takes up.
func Read(lines []plan.Line) (*Value, int, error) {
	source := &lineReader{lines: lines}
	decoder := json.NewDecoder(source)
	decoder.UseNumber()
	type frame struct {
		value  *Value
		object bool
	}
	stack := []frame{{value: &Value{}}}
	var next *Value // after its key and before its value
	for {
		token, err := decoder.Token()
		at := source.lineAt(decoder.InputOffset())
		if err != nil {
			return nil, 0, broken(err, lines[source.failedAt(decoder, err)].Number)
		}
		top := stack[len(stack)-1]
		switch key, isString := token.(string); {
		case token == json.Delim('}') || token == json.Delim(']'):
			if stack = stack[:len(stack)-1]; len(stack) == 1 {
				return top.value, at + 1, nil
			}
		case isString && top.object && next == nil:
			next = &Value{Key: key, Line: lines[at].Number}
		default:
			if next == nil {
				next = &Value{Line: lines[at].Number}
			}
			top.value.Items = append(top.value.Items, next)
			if delim, opens := token.(json.Delim); opens {
				stack = append(stack, frame{next, delim == '{'})
			} else if token != nil {
				next.Text = fmt.Sprint(token)
			}
			if next = nil; len(stack) > maxNesting {
				return nil, 0, plan.ErrTooDeep
			}
		}
	}
}

func broken(err error, line int) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return plan.AtLine(line, fmt.Errorf(
			"the JSON is cut off at line %d; copy all of it, or run EXPLAIN with FORMAT TEXT", line))
	}
	return plan.AtLine(line, fmt.Errorf(
		"the JSON is broken at line %d (%w); copy it again, or run EXPLAIN with FORMAT TEXT", line, err))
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

func (r *lineReader) failedAt(decoder *json.Decoder, err error) int {
	if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
		return r.lineAt(decoder.InputOffset())
	}
	return max(r.served-1, 0)
}

// Get returns the member with the given key.
func (v *Value) Get(key string) *Value {
	for _, item := range v.List() {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// List returns the items of an array or the members of an object.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Field is the member with the given key, as text.
func (v *Value) Field(key string) string { return v.Get(key).String() }

// String gives a scalar as it is, and an array or an object as a list.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	if len(v.Items) == 0 {
		return v.Text
	}
	var text strings.Builder
	v.writeItems(&text)
	return text.String()
}

func (v *Value) writeItems(text *strings.Builder) {
	for i, item := range v.Items {
		if i > 0 {
			text.WriteString(", ")
		}
		if item.Key != "" {
			text.WriteString(item.Key + "=")
		}
		text.WriteString(item.Text)
		item.writeItems(text)
	}
}

// Number is the member with the given key as a figure. It is unknown if it is absent, or a string such as "NaN".
func (v *Value) Number(key string) plan.Figure {
	member := v.Get(key)
	if member == nil {
		return plan.Figure{}
	}
	number, _ := scan.Number(member.Text)
	return number
}

// LineOf is the line of the member with the given key, or v's own if it has none. v must not be nil.
func (v *Value) LineOf(key string) int { return cmp.Or(v.Get(key), v).Line }

// Fill replaces each "{key}" in a template with that member. If one is absent, it returns "".
func (v *Value) Fill(template string) string {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		key, after, _ := strings.Cut(rest, "}")
		member := v.Get(key)
		if member == nil {
			return ""
		}
		text.WriteString(member.String())
		template = after
	}
}

// Detail makes the one line that shows v. v must not be nil.
func (v *Value) Detail(key, value string) plan.Detail {
	return plan.Detail{Key: key, Value: OneLine(value), Line: v.Line}
}

// OneLine is for a string that is shown as a line, and may hold line breaks.
func OneLine(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", " ") }
