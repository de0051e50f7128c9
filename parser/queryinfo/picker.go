package queryinfo

// Picking the listed members out of a stream of JSON.

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/plan"
)

// picker reads the listed members from a stream.
type picker struct {
	*jsontext.Decoder
	values *int // how many have been kept, also from within strings
}

func newPicker(r io.Reader, values *int) picker {
	return picker{jsontree.NewDecoder(r), values}
}

// value returns nil for null.
func (p picker) value(f field, depth int) (*jsontree.Value, error) {
	*p.values++
	switch {
	case depth > jsontree.MaxNesting:
		return nil, plan.ErrTooDeep
	case *p.values > jsontree.MaxValues:
		return nil, errTooManyValues
	}
	v := &jsontree.Value{Key: f.name}
	if kind := p.PeekKind(); kind == '{' || kind == '[' {
		return v, p.items(v, f, depth)
	}
	raw, err := p.ReadValue()
	switch {
	case err != nil, raw.Kind() == 'n':
		return nil, err
	case raw.Kind() != '"':
		v.Text = string(raw) + f.unit
		return v, nil
	}
	if f.fields == nil || raw[1] != '{' && raw[1] != '[' {
		v.Text = string(unquote(raw))
		return v, nil
	}
	inner, err := newPicker(&unquoter{rest: raw[1 : len(raw)-1]}, p.values).value(f, depth+1)
	if isSyntax(err) { // a listener may cut a long string short, and the rest of the document is still good
		return nil, nil
	}
	return inner, err
}

// items reads an object or a list into v.
func (p picker) items(v *jsontree.Value, f field, depth int) error {
	open, err := p.ReadToken()
	object := open.Kind() == '{'
	for err == nil && p.PeekKind() != '}' && p.PeekKind() != ']' {
		var item *jsontree.Value
		if object {
			item, err = p.member(f.fields, depth+1)
		} else {
			item, err = p.value(field{fields: f.fields}, depth+1)
		}
		if item != nil {
			v.Items = append(v.Items, item)
		}
	}
	if err == nil {
		_, err = p.ReadToken()
	}
	return err
}

// member returns nil for one that is not listed.
func (p picker) member(listed fields, depth int) (*jsontree.Value, error) {
	name, err := p.ReadValue()
	if err != nil {
		return nil, err
	}
	f, kept := listed[string(name[1:len(name)-1])]
	if !kept {
		f, kept = listed["*"]
		if kept {
			f.name = string(unquote(name))
		}
	}
	if kept {
		return p.value(f, depth)
	}
	skipped, err := p.ReadValue()
	if err == nil && isDeeper(skipped, jsontree.MaxNesting-depth) {
		return nil, plan.ErrTooDeep
	}
	return nil, err
}

// isDeeper holds a value that is not read to the limit too, so that it is the same in every browser. Few values are
// long enough, and have enough brackets, to need a second reading.
func isDeeper(value jsontext.Value, levels int) bool {
	if len(value) <= 2*levels || bytes.Count(value, []byte("["))+bytes.Count(value, []byte("{")) <= levels {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder.StackDepth() <= levels {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// unquote may return part of raw.
func unquote(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	// The decoder has checked it, and bytes that are not UTF-8 only become U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return text
}

// unquoter serves a string's text piece by piece, since one string can be nearly all of an event.
type unquoter struct {
	rest          []byte // still escaped
	quoted, plain []byte
	served        int // of plain
}

func (u *unquoter) Read(buffer []byte) (int, error) {
	const piece = 32 << 10
	if u.served == len(u.plain) {
		if len(u.rest) == 0 {
			return 0, io.EOF
		}
		// A comma is never within an escape or a character.
		length := min(piece, len(u.rest))
		before, _, _ := bytes.Cut(u.rest[length:], []byte(","))
		length += len(before)
		u.quoted = append(append(append(u.quoted[:0], '"'), u.rest[:length]...), '"')
		u.plain, _ = jsontext.AppendUnquote(u.plain[:0], u.quoted) // as in unquote
		u.rest, u.served = u.rest[length:], 0
	}
	n := copy(buffer, u.plain[u.served:])
	u.served += n
	return n, nil
}
