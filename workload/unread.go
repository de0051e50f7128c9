package workload

// What could not be read, and how the report names it.

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/plan"
)

// Unread is the parts of one file that could not be read for one cause.
type Unread struct {
	File  string   `json:"file"`
	Line  int      `json:"line"`            // of the first such part
	Parts int      `json:"parts"`           // of the file that have this cause
	Lines []int    `json:"lines"`           // of each part
	Names []string `json:"names,omitempty"` // the parts' statements or query ids, where they have them
	Cause string   `json:"cause"`
}

// Where names the file, and the first few parts.
func (u Unread) Where() string {
	const most = 5
	place := u.File
	if u.Line > 1 {
		place += ":" + strconv.Itoa(u.Line)
	}
	names := u.Names
	if names == nil && u.Parts > 1 {
		for _, line := range u.Lines[:min(len(u.Lines), most)] {
			names = append(names, "line "+strconv.Itoa(line))
		}
	}
	if names == nil {
		return place
	}
	names = names[:min(len(names), most)]
	listed := strings.Join(names, "; ")
	if u.Parts > len(names) {
		listed += fmt.Sprintf(" and %d more", u.Parts-len(names))
	}
	return place + " (" + listed + ")"
}

const hiddenCause = "it could not be read; without redaction the report says why"

// list notes a part of the file that was not read. name may be empty.
func (f *File) list(line int, name, cause string) {
	const longestName = 100
	c := f.collector
	if c.options.Redact && cause != errFull.Error() { // a refusal may quote the text
		name, cause = "", hiddenCause
	}
	at, seen := f.causes[cause]
	if !seen {
		cause = strings.Clone(cause)
		at, c.unread = len(c.unread), append(c.unread, Unread{File: c.files[f.index], Line: line, Cause: cause})
		f.causes[cause] = at
	}
	u := &c.unread[at]
	u.Parts++
	if u.Parts > MaxPlans { // the count is still right, and memory stays bounded
		return
	}
	u.Lines = append(u.Lines, line)
	if name != "" {
		u.Names = append(u.Names, keep(strings.TrimSuffix(name, ";"), longestName))
	}
}

// refuse lists a piece that the parser refused.
func (f *File) refuse(part piece, err error) {
	if queries, ok := errors.AsType[queryinfo.NoPlansError](err); ok {
		for _, query := range queries {
			f.list(part.line, "query "+query.ID, query.Cause.Error())
		}
		return
	}
	cause := err.Error()
	if located, ok := errors.AsType[*plan.LineError](err); ok { // the parser counts from the start of the piece
		cause = strings.Replace(cause, fmt.Sprint("line ", located.Line), fmt.Sprint("line ", part.lineOf(located.Line)), 1)
	}
	f.list(part.line, "", cause)
}

// errNothingRead names every file, as there is no report to do so.
func (c *Collector) errNothingRead() error {
	causes := ByCause(c.unread, len(c.unread))
	switch len(causes) {
	case 0:
		return ErrNoPlans
	case 1:
		return fmt.Errorf("%w; %s", ErrNoPlans, causes[0])
	}
	return fmt.Errorf("%w:\n%s", ErrNoPlans, strings.Join(causes, ".\n"))
}

// ByCause gives each cause once, after at most so many of the files that have it.
func ByCause(unread []Unread, mostFiles int) (items []string) {
	var causes []string
	places := map[string][]string{}
	for _, u := range unread {
		if places[u.Cause] == nil {
			causes = append(causes, u.Cause)
		}
		places[u.Cause] = append(places[u.Cause], u.Where())
	}
	for _, cause := range causes {
		all := places[cause]
		files := strings.Join(all[:min(len(all), mostFiles)], ", ")
		if more := len(all) - mostFiles; more > 0 {
			files += fmt.Sprintf(" and %d more, which the JSON lists", more)
		}
		items = append(items, files+": "+cause)
	}
	return items
}
