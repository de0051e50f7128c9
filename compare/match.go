package compare

// Operators are matched by what they do and by which tables feed them, never by number or position, so that
// renumbered stages, generated names and swapped sides change nothing.

import (
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// side is one plan, indexed for matching.
type side struct {
	*plan.Plan
	lineage *plan.Lineage
	tables  []uint64 // by operator: a hash of the set of tables that feed it
	partner []*plan.Operator
}

type matching struct {
	before, after *side
	renamed       map[string]string // a table of the first plan, to its copy in the second
	related       bool
	pairs         []*Pair
}

func match(before, after *plan.Plan) *matching {
	m := &matching{}
	m.findRenames(before, after)
	seed := maphash.MakeSeed()
	m.before, m.after = index(before, seed, m.renamed), index(after, seed, nil)
	// From the strictest likeness to the loosest. Within one, operators pair up in the order of the flow.
	for _, likeness := range []func(*side, *plan.Operator) string{
		func(s *side, op *plan.Operator) string {
			return s.feeds(op) + op.Name + op.Table + plain(op.Predicate) + keysOf(op) + step(op) + movementInto(op)
		},
		func(s *side, op *plan.Operator) string {
			return s.feeds(op) + op.Name + keysOf(op) + step(op) + movementInto(op)
		},
		func(s *side, op *plan.Operator) string { return s.feeds(op) + string(op.Kind) + step(op) + ownName(op) },
		func(_ *side, op *plan.Operator) string {
			if keys := keysOf(op); keys != "" {
				return string(op.Kind) + keys + step(op)
			}
			return ""
		},
	} {
		m.pairUp(likeness)
	}
	for _, op := range before.Operators {
		if partner := m.before.partner[op.Index]; partner != nil {
			m.pairs = append(m.pairs, &Pair{Before: op, After: partner, Status: Same})
		} else {
			m.pairs = append(m.pairs, &Pair{Before: op, Status: Removed})
		}
	}
	for _, op := range after.Operators {
		if m.after.partner[op.Index] == nil {
			m.pairs = append(m.pairs, &Pair{After: op, Status: Added})
		}
	}
	return m
}

func index(p *plan.Plan, seed maphash.Seed, renamed map[string]string) *side {
	s := &side{Plan: p, lineage: plan.NewLineage(p), tables: make([]uint64, len(p.Operators)), partner: make([]*plan.Operator, len(p.Operators))}
	for _, op := range slices.Backward(p.Flow) {
		if op.Reads != nil {
			name := op.Relation()
			if copied, ok := renamed[name]; ok {
				name = copied
			}
			s.tables[op.Index] = maphash.String(seed, name)
		}
		var previous uint64
		for _, in := range op.Inputs {
			if below := s.tables[in.Index]; below != previous || op.Kind != plan.Union { // partitions count once
				s.tables[op.Index], previous = s.tables[op.Index]+below, below
			}
		}
	}
	return s
}

func (s *side) feeds(op *plan.Operator) string {
	return strconv.FormatUint(s.tables[op.Index], 36) + " "
}

func (m *matching) pairUp(likeness func(*side, *plan.Operator) string) {
	waiting := map[string][]*plan.Operator{}
	for _, op := range m.before.Flow {
		if m.before.partner[op.Index] == nil {
			key := likeness(m.before, op)
			waiting[key] = append(waiting[key], op)
		}
	}
	for _, op := range m.after.Flow {
		if m.after.partner[op.Index] != nil {
			continue
		}
		if key := likeness(m.after, op); key != "" && len(waiting[key]) > 0 {
			partner := waiting[key][0]
			waiting[key], m.before.partner[partner.Index], m.after.partner[op.Index] = waiting[key][1:], op, partner
		}
	}
}

func step(op *plan.Operator) string { return strconv.FormatBool(op.Partial) }

// ownName keeps apart the operators whose kind says little.
func ownName(op *plan.Operator) string {
	if op.Kind == plan.Other || op.Kind == plan.Project || op.Kind == plan.Buffer {
		return op.Name
	}
	return ""
}

func movementInto(op *plan.Operator) string {
	if in := op.Feed(); in != nil && in.Sent != nil {
		return string(in.Sent.Movement)
	}
	return ""
}

// keysOf lists an operator's keys in a fixed order, whichever side of a join each is on.
func keysOf(op *plan.Operator) string {
	if op.Kind == plan.Join {
		return keySet(slices.Concat(op.Joins.ProbeBy, op.Joins.BuildBy))
	}
	return keySet(op.By)
}

func keySet(keys []*plan.Expr) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = plain(key.Fingerprint())
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

// plain removes the numbers that the engines add to make names unique: sum_15, orders_1, $2, SubPlan 3.
func plain(text string) string {
	var kept []byte
	for i := 0; i < len(text); i++ {
		end := i + 1
		if text[i] == '_' || text[i] == '$' || text[i] == ' ' && strings.HasSuffix(text[:i], "lan") {
			for end < len(text) && text[end] >= '0' && text[end] <= '9' {
				end++
			}
		}
		if end == i+1 {
			kept = append(kept, text[i])
		}
		i = end - 1
	}
	return string(kept)
}

// traits are the words by which a table can be known under another name: its alias and the columns it is asked for.
func traits(p *plan.Plan) map[string]map[string]bool {
	byTable := map[string]map[string]bool{}
	for _, op := range p.Operators {
		if op.Reads == nil {
			continue
		}
		words := byTable[op.Relation()]
		if words == nil {
			words = map[string]bool{}
			byTable[op.Relation()] = words
		}
		for _, column := range op.Reads.Columns {
			words["column "+column.Name] = true
		}
		for part := range strings.SplitSeq(op.Relation(), "_") {
			words["name "+part] = true
		}
		words["name "+strings.SplitN(op.Relation(), "_", 2)[0]+" first"] = true
		if op.Alias != "" {
			words["alias "+op.Alias] = true
		}
		if op.Predicate != "" {
			words["filter "+op.Predicate] = true
		}
	}
	return byTable
}

// findRenames pairs the tables that only one plan has, where each is the other's best likeness.
func (m *matching) findRenames(before, after *plan.Plan) {
	const most = 50
	was, is := traits(before), traits(after)
	only := func(a, b map[string]map[string]bool) []string {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return b[name] != nil })
		return names[:min(len(names), most)]
	}
	gone, come := only(was, is), only(is, was)
	best := func(words map[string]bool, names []string, others map[string]map[string]bool) (name string, shared int) {
		for _, candidate := range names {
			count := 0
			for word := range words {
				if others[candidate][word] {
					count++
				}
			}
			if count > shared {
				name, shared = candidate, count
			}
		}
		return name, shared
	}
	m.renamed = map[string]string{}
	for _, name := range gone {
		if copied, shared := best(was[name], come, is); shared > 0 {
			if back, _ := best(is[copied], gone, was); back == name {
				m.renamed[name] = copied
			}
		}
	}
	m.related = len(gone) < len(was) || len(m.renamed) > 0 || len(was)+len(is) == 0
	// Where nothing else is left over, the one table must have taken the other's place.
	if len(gone) == 1 && len(come) == 1 {
		m.renamed[gone[0]] = come[0]
	}
}
