package views

// What is of a whole statement: its times, its text, and the alerts that name no step.

import (
	"cmp"

	"github.com/planscope/planscope/plan"
)

// placeStatements gives the subjects the times and alerts of statements that have neither a plan nor steps. Their ids
// may be from other views than a subject's, so a table is taken only if it is about one statement.
func (r *Results) placeStatements(subjects []*Subject) {
	inTable := map[int]int{}
	for _, s := range r.statements {
		inTable[s.line]++
	}
	for _, s := range r.statements {
		if s.placed {
			continue
		}
		var nearest *Subject
		for _, subject := range subjects {
			if inTable[s.line] == 1 && s.mayBe(subject.statement) && (nearest == nil || subject.Plan.Line < s.line) {
				nearest = subject
			}
		}
		if nearest != nil {
			nearest.claim(s)
		} else if inTable[s.line] > 0 && subjects != nil {
			inTable[s.line] = 0 // one notice is enough
			r.notify(s.line, "This result has rows of queries that are not known to be any plan's here. They are left out.")
		}
	}
}

// absorb takes over what rows with another id, or none, tell of the same statement.
func (s *Statement) absorb(other *Statement) {
	for name, figure := range other.times {
		s.times[name] = s.times[name].Or(figure)
	}
	s.timesLine = cmp.Or(s.timesLine, other.timesLine)
	s.started, s.running = s.started.Or(other.started), s.running || other.running
	s.database, s.sql = cmp.Or(s.database, other.database), cmp.Or(s.sql, other.sql)
	s.lastLine, s.alerts = max(s.lastLine, other.lastLine), addAlerts(s.alerts, other.alerts)
}

// finish adds what is of the whole statement.
func (subject *Subject) finish() {
	s, p := subject.statement, subject.Plan
	if s == nil {
		return
	}
	for _, part := range subject.parts {
		s.absorb(part)
	}
	origin := s.origin(subject.queries)
	for i, q := range subject.queries {
		subject.Details[subject.roots[i]] = append(subject.Details[subject.roots[i]], q.timeline(origin)...)
		if q.inferred && i == 0 {
			p.Notify(q.segments[0].line, "The rows do not number their segments, so they are taken to be in the order "+
				"in which the steps ran.")
		}
	}
	var root any
	if subject.Output != nil {
		root = subject.Output.Nodes[0]
	} else {
		root, p.StepRows = subject.roots[0], subject
	}
	if line := s.actuals(); line != "" {
		subject.Details[root] = append(subject.Details[root], line.at(cmp.Or(s.timesLine, s.line)))
	}
	for _, a := range s.alerts {
		owner, key := subject.ownerOf(a), AlertKey
		if owner == nil {
			owner, key = root, QueryAlertKey
		}
		subject.Details[owner] = append(subject.Details[owner], a.detail(key))
	}
	p.History = plan.History{
		Database: s.database, Written: s.written, LastLine: s.lastLine,
		WritesHidden: s.lostTarget || s.mayWrite && s.written == nil,
	}
	if p.SQL == "" {
		p.SQL = s.sql
	}
	subject.checkChildren()
}

// ownerOf returns the only scan of the table that an alert names, or nil.
func (subject *Subject) ownerOf(a alert) (owner any) {
	if subject.Output == nil || a.table == "" {
		return nil
	}
	for _, n := range subject.Output.Nodes {
		if n.Name == "Seq Scan" && scannedBy(n) == a.table {
			if owner != nil {
				return nil
			}
			owner = n
		}
	}
	return owner
}
