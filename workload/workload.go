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
	"strings"

	"github.com/planscope/planscope/internal/redact"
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
	options   Options
	mapping   *redact.Mapping           // nil unless it redacts
	realNames map[plan.Table]plan.Table // of the tables, by their redacted names
	files     []string
	unread    []Unread
	engines   []*tally
	plans     int

	met         sightings
	repeats     int
	held        []*sighting // in the order in which they were met
	outdated    bool
	temporary   map[string]bool     // the tables that a statement has created for its session
	unqualified map[plan.Table]bool // the tables that a statement has named without their schema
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
	c := &Collector{options: options, met: sightings{}, temporary: map[string]bool{}, unqualified: map[plan.Table]bool{}}
	if options.Redact {
		c.mapping, c.realNames = redact.NewMapping(), map[plan.Table]plan.Table{}
	}
	return c
}

// Plans counts those that were read so far.
func (c *Collector) Plans() int { return c.plans }

// Outdated reports whether a run that an earlier Report counted in part has since come whole, as a query does that was
// still running. A new Collector that is given all the files before its first Report counts the whole one.
func (c *Collector) Outdated() bool { return c.outdated }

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
	causes    map[string]int // the index of each among the collector's unread
	previous  digest         // the identity of the latest plan
	calls     calls
}

// Open starts a file, for a caller that cannot offer an io.Reader.
func (c *Collector) Open(name string) *File {
	f := &File{collector: c, index: len(c.files), causes: map[string]int{}, previous: digestOf(name), calls: calls{}}
	if c.options.Redact {
		name = fmt.Sprint("file ", len(c.files)+1)
	}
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
		f.list(f.text.lines.first+1, "", cause.Error())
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

// keep makes a string fit to be kept.
func keep(text string, longest int) string { return strings.Clone(wording.Shorten(text, longest)) }
