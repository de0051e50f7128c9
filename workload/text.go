package workload

// From a file's bytes to its pieces: once to count them, and again to open one.

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planscope/planscope/parser"
)

// textWriter decodes bytes as parser.Decode does, and cuts the text into pieces.
type textWriter struct {
	decoder *transform.Writer
	lines   *splitter
	started bool
}

func newTextWriter(emit func(piece) error) *textWriter {
	lines := &splitter{emit: emit}
	decoder := transform.NewWriter(lines, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	return &textWriter{decoder: decoder, lines: lines}
}

func (w *textWriter) Write(content []byte) (int, error) {
	const head = 4096
	if !w.started { // an archive or a picture is refused by its first bytes
		w.started = true
		if _, err := parser.Decode(content[:min(len(content), head)]); err != nil {
			return 0, err
		}
	}
	return w.decoder.Write(content)
}

func (w *textWriter) Close() error {
	if err := w.decoder.Close(); err != nil {
		return err
	}
	return w.lines.Close()
}

// Finder gets a plan's text back from its file, whose bytes are written to it until it returns io.EOF or they end.
type Finder struct {
	*textWriter
	Text string // the piece that holds the plan, as its plan number Place.Index
}

// Find returns a Finder of the plan at a place.
func Find(place Place) *Finder {
	f := &Finder{}
	f.textWriter = newTextWriter(func(part piece) error {
		if part.line != place.Piece {
			return nil
		}
		f.Text = part.text
		return io.EOF
	})
	return f
}
