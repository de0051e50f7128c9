package workload

// A run counts once, however often it is given. But two runs of one query may print exactly the same, so a run is known
// by the best evidence that it has:
//
//   - the id that Trino or Redshift gave it;
//   - in a server's log, when it ended and how long it took;
//   - its measured times, if it has so many that no other run will have the same;
//   - otherwise, only by standing after the same runs, or at the start of a file of the same name.
//
// Without an id, two plans in one file are always two runs.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

type identity struct {
	key      digest
	fraction string // of a log's time. It is not in the key, as one form of a log may have it and another not.
	issued   bool   // by the engine
}

// sighting is a run that has been met.
type sighting struct {
	fraction string
	file     int  // the latest that had it
	partial  bool // only a part of it has been met
	held     *arrival
}

// identify also notes the identity for the file's next plan.
func (f *File) identify(r *arrival, part piece, e *entry) identity {
	p := r.plan
	var id identity
	switch {
	case p.Run != nil && p.Run.ID != "":
		id = identity{key: digestOf("trino", p.Run.ID), issued: true}
	case part.query != "": // another cluster has the same ids, and a query may have several plans
		id = identity{key: digestOf("redshift", part.query, strconv.Itoa(r.place.Index), contentOf(p)), issued: true}
	case e != nil: // all this is at the top of an entry, and so also in one that was still being written
		duration := strconv.FormatFloat(e.duration, 'f', 3, 64)
		id = identity{key: digestOf("log", e.second, duration, oneLine(p.SQL)), fraction: strings.Clone(e.fraction)}
	case hasTellingTimes(p):
		id.key = digestOf("times", contentOf(p))
	default:
		id.key = digestOf("after", f.previous.String(), contentOf(p))
	}
	f.previous = id.key
	return id
}

// contentOf digests what a plan says, whatever its wrapping and its line ends.
func contentOf(p *plan.Plan) string {
	parts := []string{oneLine(p.SQL)}
	add := func(details []plan.Detail) {
		for _, d := range details {
			parts = append(parts, d.Key, d.Value)
		}
	}
	add(p.Details)
	for _, stage := range p.Stages {
		add(stage.Details)
	}
	for _, op := range p.Operators {
		parts = append(parts, op.Printed)
		add(op.Details)
	}
	return digestOf(parts...).String()
}

// hasTellingTimes reports whether a plan has several different times of a millisecond or more.
func hasTellingTimes(p *plan.Plan) bool {
	const enough = 4
	var times []float64
	note := func(figures ...plan.Figure) {
		for _, figure := range figures {
			if figure.Value >= 1 && len(times) < enough && !slices.Contains(times, figure.Value) {
				times = append(times, figure.Value)
			}
		}
	}
	note(p.Totals.Elapsed, p.Totals.Execution, p.Totals.CPU)
	for _, op := range p.Operators {
		note(op.FirstRow, op.Elapsed.Or(op.Time), op.Scheduled, op.Blocked)
	}
	return len(times) == enough
}

// sightings holds the runs that have been met.
type sightings map[digest][]*sighting

// meet returns the run that has this identity, and whether it was met before.
func (all sightings) meet(id identity, file int) (s *sighting, again bool) {
	for _, s := range all[id.key] {
		sameMoment := s.fraction == id.fraction || s.fraction == "" || id.fraction == ""
		if id.issued || s.file != file && sameMoment {
			s.file = file
			return s, true
		}
	}
	s = &sighting{fraction: id.fraction, file: file}
	all[id.key] = append(all[id.key], s)
	return s, false
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
