package workload

// What a server's log says around a plan: when the statement ended, in which session, and what called it.

import (
	"slices"
	"strings"
	"time"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// The end of the first line of an entry.
const entryMark = " ms  plan:"

// entry is auto_explain's message about one statement.
type entry struct {
	line     int     // of its piece, from 1
	second   string  // when it ended, or else all that stands before the message
	fraction string  // the milliseconds, if the log has them
	end      float64 // the two together in milliseconds, or 0 if the log has no dates
	duration float64
	session  string // the process id, if the log has it
	depth    int    // the lines of its context that name a function, which is 0 for a client's own statement
}

// readEntries finds the entries of a piece, in the text, CSV or JSON form of the log.
func readEntries(text string) (entries []entry) {
	if !strings.Contains(text, entryMark) {
		return nil
	}
	number, inEntry := 0, false
	for line := range strings.Lines(text) {
		number++
		head, rest, isHeading := strings.Cut(line, entryMark)
		at := strings.LastIndex(head, "duration: ")
		switch {
		case isHeading && at >= 0:
			e := readHeading(head[:at])
			e.line, e.duration = number, scan.Duration(head[at+len("duration: "):]+" ms").Value
			e.depth = callers(rest)
			entries, inEntry = append(entries, e), true
		case isLogEntry(line) || scan.ContainsAny(line, "ERROR:  ", ",ERROR,", `,"ERROR",`):
			inEntry = false // a context below this is another message's
		case inEntry:
			entries[len(entries)-1].depth += callers(line)
		}
	}
	return entries
}

// isOtherMessage reports whether a piece without entries is a line of a log in JSON, which has no plan to miss.
func isOtherMessage(text string) bool {
	return strings.HasPrefix(text, `{"timestamp":`) && strings.Contains(text, `"error_severity":`) &&
		strings.HasSuffix(strings.TrimSpace(text), "}") && !strings.Contains(text, "(cost=")
}

// callers counts the functions that a part of a context names, as in "PL/pgSQL function f() line 3 at PERFORM".
func callers(context string) int {
	return strings.Count(context, "SQL function ")
}

func readHeading(prefix string) entry {
	e := entry{second: prefix, session: sessionOf(prefix)}
	for at := 0; at+len(time.DateTime) <= len(prefix); at++ {
		second, rest := prefix[at:at+len(time.DateTime)], prefix[at+len(time.DateTime):]
		if second[len("2006")] != '-' {
			continue
		}
		ended, _ := scan.Time(second)
		if !ended.Known() {
			continue
		}
		e.second, e.end = second, ended.Value/1000
		if digits, _ := scan.Digits(strings.TrimPrefix(rest, ".")); len(digits) >= 3 {
			e.fraction = digits[:3]
			milliseconds, _ := scan.Number(e.fraction)
			e.end += milliseconds.Value
		}
		break
	}
	return e
}

// sessionOf finds the process id: "[123]" in text, the fourth cell in CSV, or a member in JSON.
func sessionOf(prefix string) string {
	candidates := []string{scan.After(prefix, `"pid":`), scan.After(prefix, "[")}
	if cells := strings.Split(prefix, ","); len(cells) > 3 {
		candidates = slices.Insert(candidates, 1, strings.TrimPrefix(cells[3], "p")) // Greenplum writes p123
	}
	for _, candidate := range candidates {
		if pid, _ := scan.Digits(candidate); pid != "" {
			return strings.Clone(pid)
		}
	}
	return ""
}

// entryOf returns the entry that a plan is in, or nil.
func entryOf(entries []entry, p *plan.Plan) *entry {
	after, _ := slices.BinarySearchFunc(entries, p.Line+1, func(e entry, line int) int { return e.line - line })
	if after == 0 {
		return nil
	}
	return &entries[after-1]
}

// calls holds, for each session, the statements whose caller may still be logged. A statement is logged when it ends,
// so its caller comes after it.
type calls map[string][]call

type call struct {
	end, duration float64
	depth         int
}

// nestedTime returns the part of an entry's time that the entries before it have already reported.
func (c calls) nestedTime(e entry) (nested float64) {
	waiting := c[e.session]
	for len(waiting) > 0 {
		last := waiting[len(waiting)-1]
		if nested+last.duration > e.duration || !e.made(last) {
			break
		}
		nested, waiting = nested+last.duration, waiting[:len(waiting)-1]
	}
	c[e.session] = append(waiting, call{e.end, e.duration, e.depth})
	return nested
}

// made reports whether an earlier statement of the session ran within this one. A context says that it was called,
// but not by what, since DO and CALL have no entries of their own. A terse log has no contexts, only times.
func (e entry) made(earlier call) bool {
	resolution := 1.0
	if e.fraction == "" {
		resolution = 1000
	}
	start, middle := e.end-e.duration, earlier.end-earlier.duration/2
	if earlier.depth > e.depth {
		return e.end == 0 || middle >= start-resolution
	}
	return e.end > 0 && e.session != "" && earlier.depth == 0 && middle >= start+resolution && earlier.end <= e.end
}
