// Package workload reads many plans and reports on them together: which queries and tables cost the most, which fixes
// would save the most, and how the tables should be distributed.
//
// A plan is dropped as soon as it has been counted, so memory grows with the number of different queries and not with
// the text. Every string that is kept is cloned, since a part of a plan's text would hold on to all of it.
package workload

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/redact"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// MaxPlans is the most that a workload may have.
const MaxPlans = 10_000

var errFull = errors.New("the workload has reached its limit of 10,000 plans, so the rest of this file is left out")

// Options say how to read. The zero value will do.
type Options struct {
	Engine plan.Engine // empty to detect it
	Redact bool        // replace names and literals, and leave out statements and the names of files
}

// Collector gathers a workload.
type Collector struct {
	options Options
	mapping *redact.Mapping // nil unless it redacts
	files   []string
	unread  []Unread
	engines []*tally
	plans   int
}

// Unread is input that could not be read.
type Unread struct {
	File  string `json:"file"`
	Line  int    `json:"line"`  // of the first such part
	Parts int    `json:"parts"` // of the file that have this cause
	Cause string `json:"cause"`
}

// Place says where a plan is.
type Place struct {
	File  int `json:"file"` // an index into Report.Files
	Line  int `json:"line"`
	Piece int `json:"-"` // the line at which its piece starts
	Index int `json:"-"` // among that piece's plans
}

// New returns an empty workload.
func New(options Options) *Collector {
	c := &Collector{options: options}
	if options.Redact {
		c.mapping = redact.NewMapping()
	}
	return c
}

// Plans counts those that were read so far.
func (c *Collector) Plans() int { return c.plans }

// Add reads a file to its end. What cannot be read is listed in the report.
func (c *Collector) Add(name string, content io.Reader) {
	file := c.Open(name)
	if _, err := io.Copy(file, content); err != nil {
		file.Fail(err)
	}
	file.Close()
}

// File takes one file's bytes as they come.
type File struct {
	collector *Collector
	index     int
	text      *textWriter
	failed    bool
}

// Open starts a file, for a caller that cannot offer an io.Reader.
func (c *Collector) Open(name string) *File {
	if c.options.Redact {
		name = fmt.Sprint("file ", len(c.files)+1)
	}
	f := &File{collector: c, index: len(c.files)}
	c.files, f.text = append(c.files, name), newTextWriter(f.read)
	return f
}

// Write returns an error once the rest of the file is of no use. The report has its cause.
func (f *File) Write(content []byte) (int, error) {
	if f.failed {
		return 0, io.ErrClosedPipe
	}
	n, err := f.text.Write(content)
	if err != nil {
		f.Fail(err)
	}
	return n, err
}

// Fail gives up the rest of the file.
func (f *File) Fail(cause error) {
	if !f.failed {
		f.list(f.text.lines.first+1, cause)
	}
	f.failed = true
}

// Close reads the file's last plan.
func (f *File) Close() {
	if f.failed {
		return
	}
	if err := f.text.Close(); err != nil {
		f.Fail(err)
	}
}

// A file with more causes than this has the rest counted under the last.
const mostCauses = 5

func (f *File) list(line int, err error) {
	c, name, cause := f.collector, f.collector.files[f.index], strings.Clone(err.Error())
	if c.options.Redact && !errors.Is(err, errFull) { // a refusal may quote the text
		cause = "it could not be read; without redaction the report says why"
	}
	first := len(c.unread)
	for first > 0 && c.unread[first-1].File == name {
		first--
	}
	own := c.unread[first:]
	at := slices.IndexFunc(own, func(u Unread) bool { return u.Cause == cause })
	switch {
	case at >= 0:
		own[at].Parts++
	case len(own) >= mostCauses && !errors.Is(err, errFull):
		own[len(own)-1].Parts++
	default:
		c.unread = append(c.unread, Unread{File: name, Line: line, Parts: 1, Cause: cause})
	}
}

func (f *File) read(part piece) error {
	c := f.collector
	plans, err := parser.Parse(part.text, c.options.Engine)
	if err != nil {
		f.list(part.line, err)
	}
	for i, p := range plans {
		if c.plans == MaxPlans {
			return errFull
		}
		place := Place{File: f.index, Line: part.line, Piece: part.line, Index: i}
		if p.Source == "" {
			place.Line += p.Line - 1
		}
		if err := c.count(p, place); err != nil {
			f.list(place.Line, err)
		}
	}
	return nil
}

func (c *Collector) count(p *plan.Plan, place Place) error {
	s := readStatement(p)
	if c.mapping != nil {
		c.mapping.Learn(p)
		redacted, err := parser.Parse(c.mapping.Text(p), p.Engine)
		if err != nil {
			return err
		}
		p, s.text = redacted[0], ""
		for i, table := range s.writes {
			s.writes[i] = c.mapping.Table(table)
		}
	}
	analyzer.Analyze(p, rules.All)
	at := slices.IndexFunc(c.engines, func(t *tally) bool { return t.engine == p.Engine })
	if at < 0 {
		at, c.engines = len(c.engines), append(c.engines, newTally(p.Engine))
	}
	c.engines[at].add(p, s, place)
	c.plans++
	return nil
}

// keep makes a string fit to be kept.
func keep(text string, longest int) string { return strings.Clone(wording.Shorten(text, longest)) }
