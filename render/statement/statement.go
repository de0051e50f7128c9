// Package statement finds what an operator is about in the SQL that was pasted with its plan.
//
// A planner rewrites what it is given, so a condition is not looked for by its text. It is taken to be the term,
// in the right kind of clause, that names all its columns and is otherwise most like it. Where several fit equally,
// all are marked; where none names the columns, none is.
package statement

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Statement is SQL that is ready to be searched.
type Statement struct {
	terms    []*term
	searches int // since Find was called
}

// Each search goes through all the terms, and generated SQL can have thousands of conditions.
const mostSearches = 300

// New divides sql into its terms.
func New(sql string) *Statement {
	terms := divide(tokenize(sql))
	resolve(terms)
	return &Statement{terms: terms}
}

// Find returns the tables, conditions, keys and calls that the operators carry out, in order and without overlaps.
func (s *Statement) Find(operators ...*plan.Operator) []Span {
	const mostOperators = 50 // more are the partitions of one table
	var found []Span
	s.searches = 0
	for _, op := range operators[:min(len(operators), mostOperators)] {
		spans := s.operator(op)
		for spans == nil && op.Relays() { // it is about the rows that it hands on
			op = op.Feed()
			spans = s.operator(op)
		}
		found = append(found, spans...)
	}
	// Of two that start together the longer comes first, so that it swallows the other.
	sort.SliceStable(found, func(i, j int) bool {
		return cmp.Or(found[i].From-found[j].From, found[j].To-found[i].To) < 0
	})
	var outermost []Span
	for _, span := range found {
		if len(outermost) == 0 || span.From >= outermost[len(outermost)-1].To {
			outermost = append(outermost, span)
		}
	}
	return outermost
}

func (s *Statement) operator(op *plan.Operator) (spans []Span) {
	spans = s.table(op)
	tests := op.Where.Conjuncts()
	if op.Joins != nil {
		tests = slices.Concat(tests, op.Joins.On.Conjuncts(), op.Joins.Residual.Conjuncts())
	}
	if op.Reads != nil {
		tests = slices.Concat(tests, op.Reads.Lookup.Conjuncts())
	}
	for _, test := range tests {
		spans = append(spans, s.expression(test, conditions)...)
	}
	for _, computed := range op.Computes {
		if computed.Is(plan.Call) {
			needed, hints := wordsOf(computed)
			needed = append(needed, computed.Name)
			spans = append(spans, s.best(needed, hints, output, conditions, grouping, ordering)...)
		}
	}
	switch op.Kind {
	case plan.Aggregate:
		for _, key := range op.By {
			spans = append(spans, s.expression(key, grouping)...)
		}
	case plan.Sort:
		for _, key := range op.By {
			spans = append(spans, s.expression(key, ordering)...)
		}
	case plan.Window:
		needed, hints := wordsOf(slices.Concat(op.By, op.Order)...)
		spans = append(spans, s.best(append(needed, "over"), hints, output, conditions)...)
	case plan.Limit:
		spans = append(spans, s.best(nil, nil, limiting)...)
	case plan.Union:
		spans = append(spans, s.best([]string{"union"}, nil, combining)...)
	}
	if spans == nil {
		return s.unspoken(op)
	}
	return spans
}

// unspoken finds what an operator is about when the plan prints no expression for it.
func (s *Statement) unspoken(op *plan.Operator) (spans []Span) {
	switch {
	case op.Variant == plan.Deduplicates:
		return slices.Concat(s.best([]string{"distinct"}, nil, output), s.best([]string{"union"}, nil, combining))
	case op.Kind == plan.Join:
		for _, input := range op.Inputs {
			for input.Feed() != nil {
				input = input.Feed()
			}
			spans = append(spans, s.table(input)...)
		}
	case op.Kind == plan.Aggregate:
		query := 0
		for _, t := range s.terms {
			if t.clause != output || t.count(commonAggregates) == 0 || t.words["over"] {
				continue
			}
			if spans != nil && t.query != query {
				return nil // it could be either query's
			}
			spans, query = append(spans, t.Span), t.query
		}
	}
	return spans
}

var commonAggregates = []string{"count", "sum", "min", "max", "avg"}

func (s *Statement) table(op *plan.Operator) []Span {
	return s.best([]string{op.Relation()}, []string{op.Alias}, tables)
}

func (s *Statement) expression(e *plan.Expr, in clause) []Span {
	needed, hints := wordsOf(e)
	if needed == nil {
		return nil
	}
	return s.best(needed, hints, in)
}

// wordsOf lists the columns of expressions, and the other words that the user may have written with them.
func wordsOf(expressions ...*plan.Expr) (columns, hints []string) {
	for _, e := range expressions {
		for node := range e.Expanded() {
			switch node.Kind {
			case plan.ColumnRef:
				columns, hints = append(columns, node.Name), append(hints, node.Qualifier)
			case plan.Literal:
				for _, t := range tokenize(node.Text) {
					hints = append(hints, t.text)
				}
			default:
				hints = append(hints, node.Name)
			}
		}
	}
	return columns, hints
}

// best returns the terms that have all the needed words and the most hints; of those, the ones with the least else.
func (s *Statement) best(needed, hints []string, in ...clause) (spans []Span) {
	const hintWorth = 1000 // more than any number of other words
	s.searches++
	if s.searches > mostSearches {
		return nil
	}
	highest := 0
	for _, t := range s.terms {
		if !slices.Contains(in, t.clause) || !t.hasAll(needed) {
			continue
		}
		score := hintWorth*t.count(hints) - len(t.words)
		if t.clause == tables { // two readings of one table differ only by their aliases
			score = t.count(hints)
		}
		if spans == nil || score > highest {
			spans, highest = nil, score
		}
		if score == highest {
			spans = append(spans, t.Span)
		}
	}
	return spans
}

// hasAll stops at the first word that is missing, so that a list of thousands costs most terms nothing.
func (t *term) hasAll(words []string) bool {
	for _, word := range words {
		if !t.words[strings.ToLower(word)] {
			return false
		}
	}
	return true
}

func (t *term) count(words []string) (n int) {
	for _, word := range words {
		if t.words[strings.ToLower(word)] {
			n++
		}
	}
	return n
}
