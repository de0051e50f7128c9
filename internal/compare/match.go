package compare

// Operators are matched by what they do and by which tables feed them, never by number or position, so that
// renumbered stages, generated names and swapped sides change nothing.

import (
	"hash/maphash"
	"slices"

	"github.com/planscope/planscope/plan"
)

// side is one plan, indexed for matching.
type side struct {
	*plan.Plan
	lineage *plan.Lineage
	// By operator: a hash of the tables that feed it. In feeds a table and its copy count as one.
	feeds, places []uint64
	likenesses    []likeness
	partner       []*plan.Operator
	workFrom      []float64 // of the operator and all that its rows pass through
}

type matching struct {
	*Comparison
	*catalog
	before, after *side
}

// likeness is what two operators must share to be paired. One that is not compared is left empty.
type likeness struct {
	feeds       uint64
	kind        plan.Kind
	partial     bool
	name, table string
	filter      string
	keys        string
	movement    plan.Movement
}

func match(c *Comparison) *matching {
	m := &matching{Comparison: c, catalog: newCatalog(c.Before, c.After)}
	seed := maphash.MakeSeed()
	m.before, m.after = m.index(c.Before, seed), m.index(c.After, seed)

	// From the strictest likeness to the loosest. Within one, operators pair up in the order of the flow.
	m.pairUp(func(l likeness) likeness { return l })
	if !c.whole() {
		return m // a looser likeness would stand in for the true partner, which is missing
	}
	m.pairUp(func(l likeness) likeness {
		l.table, l.filter = "", ""
		return l
	})
	m.pairUp(func(l likeness) likeness {
		loose := likeness{feeds: l.feeds, kind: l.kind, partial: l.partial}
		if l.kind == plan.Other || l.kind == plan.Project || l.kind == plan.Buffer { // which say little
			loose.name = l.name
		}
		return loose
	})
	m.pairUp(func(l likeness) likeness {
		if l.keys == "" {
			return likeness{}
		}
		return likeness{kind: l.kind, partial: l.partial, keys: l.keys}
	})
	return m
}

func (m *matching) index(p *plan.Plan, seed maphash.Seed) *side {
	s := &side{
		Plan: p, lineage: plan.NewLineage(p), partner: make([]*plan.Operator, len(p.Operators)),
		feeds: hashTables(p, seed, m.role), places: hashTables(p, seed, m.own),
		workFrom: make([]float64, len(p.Operators)),
	}
	for _, op := range p.Flow {
		s.workFrom[op.Index] = m.work(op)
		if op.Consumer != nil {
			s.workFrom[op.Index] += s.workFrom[op.Consumer.Index]
		}
	}
	s.likenesses = s.describeOperators()
	return s
}

// hashTables gives each operator the sum of its tables' hashes, which no order of joins or sides changes.
func hashTables(p *plan.Plan, seed maphash.Seed, tableOf func(*plan.Operator) int) []uint64 {
	hashes := make([]uint64, len(p.Operators))
	partial := cutOff(p)
	for _, op := range slices.Backward(p.Flow) {
		switch {
		case op.Reads != nil:
			hashes[op.Index] = maphash.Comparable(seed, tableOf(op))
		case partial && (len(op.Inputs) == 0 || op.Kind == plan.Join && len(op.Inputs) < 2):
			hashes[op.Index] = maphash.Comparable(seed, p) // unknown tables, which match none of another plan's
		}
		var previous uint64
		for _, in := range op.Inputs {
			below := hashes[in.Index]
			if below != previous || op.Kind != plan.Union { // partitions count once
				hashes[op.Index] += below
			}
			previous = below
		}
	}
	return hashes
}

func (s *side) describeOperators() []likeness {
	list := make([]likeness, len(s.Operators))
	for i, op := range s.Operators {
		keys := op.By
		if op.Kind == plan.Join { // whichever side each is on
			keys = slices.Concat(op.Joins.ProbeBy, op.Joins.BuildBy)
		}
		list[i] = likeness{
			feeds: s.feeds[i], kind: op.Kind, partial: op.Partial, name: op.Name, table: op.Table,
			filter: s.set(filters(op)), keys: s.set(keys),
		}
		if in := op.Feed(); in != nil && in.Sent != nil {
			list[i].movement = in.Sent.Movement
		}
	}
	return list
}

// pairUp pairs the operators that are still single and alike once loosened. The empty likeness pairs nothing.
func (m *matching) pairUp(loosen func(likeness) likeness) {
	waiting := map[likeness][]*plan.Operator{}
	for _, op := range m.before.Flow {
		if m.before.partner[op.Index] == nil {
			key := loosen(m.before.likenesses[op.Index])
			waiting[key] = append(waiting[key], op)
		}
	}
	delete(waiting, likeness{})
	for _, op := range m.after.Flow {
		if m.after.partner[op.Index] != nil {
			continue
		}
		if key := loosen(m.after.likenesses[op.Index]); len(waiting[key]) > 0 {
			partner := waiting[key][0]
			waiting[key] = waiting[key][1:]
			m.before.partner[partner.Index], m.after.partner[op.Index] = op, partner
		}
	}
}
