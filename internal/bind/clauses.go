package bind

// The steps of each block: the clauses that need an operator of their own.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

type stepKind uint8

const (
	combines stepKind = iota // a set operation
	groups                   // GROUP BY, aggregates, DISTINCT, and a set operation that compares rows
	windows
	sorts
	limits
)

type step struct {
	kind  stepKind
	block *block
	order int // among all steps: a step never comes before one whose rows it takes
	spans []sql.Span
	keys  int // how many it has that are not optional
	calls []*term
}

func (b *binder) addStep(in *block, kind stepKind, spans ...sql.Span) *step {
	s := &step{kind: kind, block: in, order: len(b.terms.steps) + 1, spans: spans}
	in.steps, b.terms.steps = append(in.steps, s), append(b.terms.steps, s)
	return s
}

func (b *binder) stepAt(order int) *step { return b.terms.steps[order-1] }

func (b *binder) addSteps(in *block, aggregates, overs []*sql.Node) {
	if in.Node.Kind == sql.SetOperation {
		operators := b.setOperators(in.Node)
		b.addStep(in, combines, operators...)
		if in.Node.Name != "union all" {
			b.addResultKeys(b.addStep(in, groups, operators...))
		}
	}
	if in.Grouped {
		b.addGrouping(in, aggregates)
	}
	for _, over := range overs {
		s := b.addStep(in, windows, over.Span)
		b.addKeys(s, over.Child(sql.Window))
		b.addKeys(s, namedWindow(in, over.Child(sql.Window).Name))
		b.addCall(s, over.First())
	}
	if distinct := in.Node.Child(sql.Distinct); distinct != nil {
		s := b.addStep(in, groups, distinct.Span)
		b.addKeys(s, distinct)
		if distinct.Name == "" {
			b.addResultKeys(s)
		}
	}
	if order := in.Clause(sql.OrderBy); order != nil {
		b.addKeys(b.addStep(in, sorts, order.Span), order)
	}
	if spans := limitSpans(in); spans != nil {
		b.addStep(in, limits, spans...)
	}
}

func (b *binder) addGrouping(in *block, aggregates []*sql.Node) {
	s := b.addStep(in, groups)
	if clause := in.Node.Child(sql.GroupBy); clause != nil {
		s.spans = append(s.spans, clause.Span)
		b.addKeys(s, clause)
	}
	// DISTINCT in an aggregate groups by its argument first, and a correlated subquery by what ties it to the row.
	var alsoGroups []*sql.Node
	for _, call := range aggregates {
		b.addCall(s, call)
		alsoGroups = append(alsoGroups, call.Child(sql.Distinct).Arguments()...)
	}
	if len(in.Outer) > 0 {
		for n := range in.Node.Child(sql.Where).OwnNodes() {
			if n.Kind == sql.Column {
				alsoGroups = append(alsoGroups, n)
			}
		}
	}
	for _, key := range alsoGroups {
		b.addTerm(&term{use: asKey, node: key, block: in, step: s, optional: true})
	}
}

func (b *binder) addCall(s *step, call *sql.Node) {
	s.calls = append(s.calls, b.addTerm(&term{use: asCall, node: call, block: s.block, step: s}))
}

// addKeys adds the keys within a clause.
func (b *binder) addKeys(s *step, clause *sql.Node) {
	holders := []sql.Kind{sql.PartitionBy, sql.OrderBy, sql.GroupingSets, sql.Row}
	holdsKeys := func(n *sql.Node) bool { return n == clause || slices.Contains(holders, n.Kind) }
	for key := range clause.NodesWhile(holdsKeys) {
		if !holdsKeys(key) && key.Kind != sql.Frame {
			b.addKey(s, &term{node: key})
		}
	}
}

func (b *binder) addResultKeys(s *step) {
	for _, result := range s.block.Results {
		column := &meaning{origins: []origin{{strings.ToLower(result.Name), nil, s.block.Block}}}
		column.add(b.meaningOfResult(result))
		b.addKey(s, &term{written: &written{columns: []*meaning{column}}})
	}
}

func (b *binder) addKey(s *step, key *term) {
	key.use, key.block, key.step = asKey, s.block, s
	b.addTerm(key)
	s.keys++
}

func namedWindow(in *block, name string) *sql.Node {
	defined := in.Node.Child(sql.Windows).Arguments()
	at := slices.IndexFunc(defined, func(n *sql.Node) bool { return n.Kind == sql.Identifier && n.Name == name })
	if at < 0 || at+1 == len(defined) {
		return nil
	}
	return defined[at+1]
}

func limitSpans(in *block) (spans []sql.Span) {
	for _, kind := range []sql.Kind{sql.Limit, sql.Offset} {
		if clause := in.Clause(kind); clause != nil {
			spans = append(spans, clause.Span)
		}
	}
	return spans
}
