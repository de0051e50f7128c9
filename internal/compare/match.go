package compare

// Operators are matched by what they do and by which tables feed them, never by number or position, so that
// renumbered stages, generated names and swapped sides change nothing.

import (
	"cmp"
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
	pairOf        []*Pair
	repeats       []bool    // it has no partner, since the other plan does the same thing fewer times
	workFrom      []float64 // of the operator and all that its rows pass through

	shared []*plan.Link // from each shared result to its readers
	own    [stepKinds]ownSteps

	showsComputing bool // the plan prints what its operators compute
}

type matching struct {
	*Comparison
	*catalog
	before, after *side
	unrelated     string // why the plans may be of different queries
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

	// These tell like operators apart, so that branches which changed places are not matched crosswise.
	branch  uint64 // a hash of the operator and all below it
	purpose string // the keys of the nearest operator above it that has some
	rows    float64
}

// alone drops what an operator has from its surroundings.
func (l likeness) alone() likeness {
	l.branch, l.purpose, l.rows = 0, "", 0
	return l
}

func match(c *Comparison) *matching {
	m := &matching{Comparison: c, catalog: newCatalog(c.Before, c.After)}
	seed := maphash.MakeSeed()
	m.before, m.after = m.index(c.Before, seed), m.index(c.After, seed)

	// From the strictest likeness to the loosest. Within one, operators pair up in the order of the flow.
	m.pairUp(func(l likeness) likeness { return l })
	m.pairUp(func(l likeness) likeness {
		l.rows = 0
		return l
	})
	m.pairUp(func(l likeness) likeness {
		l.purpose, l.rows = "", 0
		return l
	})
	m.pairUp(func(l likeness) likeness {
		l.branch, l.rows = 0, 0
		return l
	})
	m.pairUp(likeness.alone)
	if c.whole() { // otherwise a looser likeness would stand in for the true partner, which is missing
		m.pairUpLoosely()
	}
	m.before.findUnpaired(m.after)
	m.after.findUnpaired(m.before)
	return m
}

func (m *matching) pairUpLoosely() {
	m.pairUp(func(l likeness) likeness {
		l.table, l.filter = "", ""
		return l.alone()
	})
	m.pairUp(func(l likeness) likeness {
		if l.keys == "" {
			return likeness{}
		}
		return likeness{feeds: l.feeds, kind: l.kind, partial: l.partial, keys: l.keys}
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
}

// findUnpaired sorts the operators that found no partner into repeats and steps of the plan's own.
func (s *side) findUnpaired(other *side) {
	branches := map[uint64]bool{}
	for _, l := range other.likenesses {
		branches[l.branch] = true
	}
	s.repeats = make([]bool, len(s.Operators))
	for i, l := range s.likenesses {
		s.repeats[i] = s.partner[i] == nil && branches[l.branch]
	}
	s.own = s.findOwnSteps()
}

func (m *matching) index(p *plan.Plan, seed maphash.Seed) *side {
	s := &side{
		Plan: p, lineage: plan.NewLineage(p), partner: make([]*plan.Operator, len(p.Operators)),
		pairOf: make([]*Pair, len(p.Operators)), workFrom: make([]float64, len(p.Operators)),
	}
	s.showsComputing = slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool { return len(op.Computes) > 0 })
	for _, link := range p.Links {
		if link.Kind == plan.SharedLink {
			s.shared = append(s.shared, link)
		}
	}
	s.feeds, s.places = s.hashTables(seed, m.role), s.hashTables(seed, m.own)
	for _, op := range p.Flow {
		s.workFrom[op.Index] = m.work(op)
		if op.Consumer != nil {
			s.workFrom[op.Index] += s.workFrom[op.Consumer.Index]
		}
	}
	s.likenesses = s.describeOperators()
	m.addSurroundings(s, seed)
	return s
}

// hashTables gives each operator the sum of its tables' hashes, which no order of joins or sides changes.
// The reader of a shared result has the tables that the result itself was made from.
func (s *side) hashTables(seed maphash.Seed, tableOf func(*plan.Operator) int) []uint64 {
	hashes := make([]uint64, len(s.Operators))
	if len(s.shared) > 0 {
		direct := sumTables(s.Plan, seed, tableOf, slices.Clone(hashes))
		for _, link := range s.shared {
			hashes[link.To.Index] = direct[link.From.Index]
		}
	}
	return sumTables(s.Plan, seed, tableOf, hashes)
}

// sumTables adds to each operator's hash those of the tables below it.
func sumTables(p *plan.Plan, seed maphash.Seed, tableOf func(*plan.Operator) int, hashes []uint64) []uint64 {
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

func (m *matching) addSurroundings(s *side, seed maphash.Seed) {
	list := s.likenesses
	for _, op := range slices.Backward(s.Flow) {
		l := list[op.Index].alone()
		for _, in := range op.Inputs {
			l.branch += list[in.Index].branch
		}
		list[op.Index].branch = maphash.Comparable(seed, l)
	}
	for _, op := range s.Flow {
		list[op.Index].rows = m.Rows(op).Value
		if up := op.Consumer; up != nil {
			list[op.Index].purpose = cmp.Or(list[up.Index].keys, list[up.Index].purpose)
		}
	}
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
