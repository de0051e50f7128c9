package plan

// Where rows come from, in the terms of the query's author: tables, but also CTEs, subqueries and views.

import (
	"slices"
	"strings"
)

// Origin is one of the things that some rows are made from. Exactly one of its fields is set.
type Origin struct {
	Table Table
	Part  *Part     // the whole result of a CTE, a view or a subquery with an alias
	CTE   string    // a result that the plan itself names
	Leaf  *Operator // it makes rows from no table, as VALUES does, or its input is not in the paste
}

// Making is how rows are made from their origins.
type Making uint8

// The ways to make rows.
const (
	Selected Making = iota // they are rows of their one origin, perhaps filtered or sorted
	Derived
	Joined
)

// naming is the part of a Lineage that Origins needs. Its slices are indexed by operator.
type naming struct {
	producers map[*Operator]*Operator // by the readers of a shared result
	completes []bool                  // it is the last to work on the rows of a part that has a name
	named     []bool                  // it, or something below it, is a reader or completes a part
}

func (l *Lineage) indexNames(p *Plan) {
	l.producers = map[*Operator]*Operator{}
	l.completes, l.named = make([]bool, len(p.Operators)), make([]bool, len(p.Operators))
	for _, link := range p.Links {
		if link.Kind == SharedLink {
			l.producers[link.To] = link.From
		}
	}
	for _, x := range p.Exchanges {
		if x.Sender != nil && len(x.Receiver.Inputs) == 0 { // a second reader of one stage
			l.producers[x.Receiver] = x.Sender
		}
	}
	// A planner may put other work between two steps of a part. Only the upper one then has the part's rows.
	until := map[*Part]int{}
	for i, op := range p.Flow {
		if part := op.Part; part != nil && !op.Relays() && i >= until[part] {
			until[part] = i + l.size[op.Index]
			l.completes[op.Index] = part.HasName() && !op.Unsure
		}
	}
	for _, op := range slices.Backward(p.Flow) {
		reads := len(op.Inputs) == 0 && (op.Variant == Shared || l.producers[op] != nil)
		l.named[op.Index] = l.named[op.Index] || reads || l.completes[op.Index]
		if op.Consumer != nil && l.named[op.Index] {
			l.named[op.Consumer.Index] = true
		}
	}
}

// HasName reports whether the part's name is one that the author gave it.
func (part *Part) HasName() bool {
	return part.Kind != MainPart && (part.Kind != SubqueryPart || !strings.HasPrefix(part.Name, "subquery at line "))
}

// Origins lists what op's rows are made from. It follows a shared result to its producer, and stops at the first name
// on each path. In a vast subtree it looks only at the nearest operators.
func (l *Lineage) Origins(op *Operator) ([]Origin, Making) {
	search := originSearch{Lineage: l, steps: 200}
	search.visit(op)
	if len(search.found) == 0 {
		return []Origin{{Leaf: search.leaf}}, Selected
	}
	if len(search.found) > 1 {
		search.making = max(search.making, Derived)
	}
	return search.found, search.making
}

type originSearch struct {
	*Lineage
	found  []Origin
	making Making
	leaf   *Operator // the first that has no name
	steps  int       // that are left, which also ends a circle of shared results
}

func (s *originSearch) visit(op *Operator) {
	s.steps--
	switch producer := s.producers[op]; {
	case s.Base(op) != nil:
		s.add(Origin{Table: s.Base(op).Reads.Table})
	case op.ReadsCTE() != "":
		s.add(Origin{CTE: op.ReadsCTE()})
	case s.completes[op.Index] && producer == nil:
		s.add(Origin{Part: op.Part})
	case s.steps <= 0 || !s.named[op.Index]:
		s.addTables(op)
	case producer != nil:
		s.visit(producer)
	default:
		s.visitInputs(op)
	}
}

func (s *originSearch) visitInputs(op *Operator) {
	switch {
	case op.Kind == Join:
		s.making = Joined
	case op.Kind == Union || op.remakesRows():
		s.making = max(s.making, Derived)
	}
	if op.Reads != nil && op.Table != "" {
		s.add(Origin{Table: op.Reads.Table})
	}
	for _, in := range op.Inputs {
		if !in.Aside() { // it is consulted, and gives no rows
			s.visit(in)
		}
	}
	s.noteLeaf(op)
}

func (s *originSearch) addTables(op *Operator) {
	tables := s.Tables(op)
	for _, table := range tables {
		s.add(Origin{Table: table})
	}
	switch {
	case tables == nil:
		s.noteLeaf(op)
	case s.Joined(op):
		s.making = Joined
	default:
		s.making = max(s.making, Derived)
	}
}

// noteLeaf remembers where op's rows start, in case nothing else has a name.
func (s *originSearch) noteLeaf(op *Operator) {
	for s.leaf == nil {
		first := slices.IndexFunc(op.Inputs, func(in *Operator) bool { return !in.Aside() })
		if first < 0 {
			s.leaf = op
		} else {
			op = op.Inputs[first]
		}
	}
}

func (s *originSearch) add(origin Origin) {
	const most = 100
	if len(s.found) < most && !slices.Contains(s.found, origin) {
		s.found = append(s.found, origin)
	}
}

// remakesRows reports whether the rows that op returns are more than some of its input's.
func (op *Operator) remakesRows() bool {
	return op.Kind == Aggregate || op.Kind == Limit || op.Kind == Window || op.Variant == Unnests
}

// ReadsCTE returns the name of the CTE that op reads, if the plan prints it.
func (op *Operator) ReadsCTE() string {
	if op.Name != "CTE Scan" {
		return ""
	}
	return op.Target()
}

// Target is the CTE, function or subquery that PostgreSQL prints after "Scan on", without its alias or its quotes.
func (op *Operator) Target() string {
	_, target, _ := strings.Cut(op.Printed, " Scan on ")
	if quoted, ok := strings.CutPrefix(target, `"`); ok {
		name, _, _ := strings.Cut(quoted, `"`)
		return name
	}
	name, _, _ := strings.Cut(target, " ")
	return name
}
