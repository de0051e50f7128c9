// Package markup writes HTML and SVG in which every string is escaped, so that plan text stays text.
// It stands in for html/template, which would add a third to the download.
package markup

import (
	"math"
	"strconv"
	"strings"

	"github.com/planscope/planscope/wording"
)

// Raw is markup that is already safe.
type Raw string

// Writer collects markup. It must not be copied once it has been written to.
type Writer struct{ buffer strings.Builder }

// Few values take more bytes than this.
const usualValue = 24

// Add writes format with each {} replaced by the next value: a string, an int, a float64, a bool or Raw.
func (w *Writer) Add(format Raw, values ...any) {
	// Growing by doubling from the start would allocate several times for every short piece of markup.
	w.buffer.Grow(len(format) + usualValue*len(values))
	var digits [20]byte
	rest := string(format)
	for _, value := range values {
		var before string
		before, rest, _ = strings.Cut(rest, "{}")
		w.buffer.WriteString(before)
		switch v := value.(type) {
		case string:
			w.text(v)
		case Raw:
			w.buffer.WriteString(string(v))
		case int:
			w.buffer.Write(strconv.AppendInt(digits[:0], int64(v), 10))
		case float64: // a coordinate
			w.buffer.Write(strconv.AppendInt(digits[:0], int64(math.Round(v)), 10))
		case bool:
			w.buffer.WriteString(strconv.FormatBool(v))
		default:
			panic("markup: a value of an unknown type for " + string(format))
		}
	}
	w.buffer.WriteString(rest)
}

func (w *Writer) text(text string) {
	for i := range len(text) {
		// Every character that Printable replaces starts with one of these bytes, and most text has none.
		if c := text[i]; c < ' ' || c == 0x7f || c == 0xc2 || c == 0xe2 || c == 0xef {
			text = wording.Printable(text)
			break
		}
	}
	done := 0
	for i := range len(text) {
		var entity string
		switch text[i] {
		case '<':
			entity = "&lt;"
		case '>':
			entity = "&gt;"
		case '&':
			entity = "&amp;"
		case '"':
			entity = "&quot;"
		default:
			continue
		}
		w.buffer.WriteString(text[done:i])
		w.buffer.WriteString(entity)
		done = i + 1
	}
	w.buffer.WriteString(text[done:])
}

// Raw returns what was written.
func (w *Writer) Raw() Raw { return Raw(w.buffer.String()) }

// Of is Add on a new Writer.
func Of(format Raw, values ...any) Raw {
	var w Writer
	w.Add(format, values...)
	return w.Raw()
}

// If returns markup only if the condition holds.
func If(condition bool, markup Raw) Raw {
	if condition {
		return markup
	}
	return ""
}
