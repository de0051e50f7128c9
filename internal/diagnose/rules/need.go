package rules

// Which rows the result needs. Each operator that drops rows is followed down, as far as what it drops them by was
// already known. All the work on that way was spent, for the most part, on rows that the result does not need.
// The test knows nothing of the kind of query: only of each operator, and whether a condition could pass through it.

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

// drop is an operator that discards at least half of one input's rows.
type drop struct {
	op, input *operator
	by        []*plan.Expr // what decides a row's fate
	subject   []*operator  // the scans that those expressions read; nil if the plan does not show them
	kept      float64      // the part of the input's rows that is left, after the drops further up as well

	wasted []*operator // the joins, windows and groupings that worked on the dropped rows, the highest first
	stake  []*operator // those, with what brings them their rows
	ends   []*operator // where the rows could first have been dropped
}

// drops lists a plan's drops, from the result down.
func drops(a *pass) (all []*drop) {
	later := map[*operator]float64{} // the part of an operator's rows that the drops above it keep
	for _, op := range a.Flow {
		for _, input := range op.Inputs {
			by := dropsBy(op, input)
			kept := op.Rows.Per(analyzer.DistinctRows(input).Times(analyzer.Loops(op)))
			if by == nil || !input.Rows.Known() || !kept.Known() || kept.Value > 0.5 {
				continue
			}
			d := &drop{op: op, input: input, by: by, subject: scansOf(by...), kept: kept.Value}
			if part, dropped := later[op]; dropped {
				d.kept *= part
			}
			d.follow(a, input, false)
			for _, end := range d.ends {
				later[end] = d.kept
			}
			all = append(all, d)
		}
	}
	return all
}

// dropsBy returns what op drops an input's rows by. It is nil if op drops none, or if it must see all of them to
// choose, as a HAVING, a rank, an anti join and a test of both sides must.
func dropsBy(op, input *operator) []*plan.Expr {
	filters := op.Where != nil && !testsForNoMatch(op.Where)
	switch {
	case input.Aside():
	case joinsByKey(op) && filters && input == largerSide(op):
		return []*plan.Expr{op.Where}
	case joinsByKey(op) && dropsUnmatched(op, input) && op.Joins.Residual == nil:
		return keysOf(op, input)
	case op.Kind == plan.Join || op.Kind == plan.Aggregate || op.Kind == plan.Window || op.Reads != nil:
	case op.Variant == plan.KeepsTop && len(op.By) > 0 && len(scansOf(op.By[0])) == 1:
		return op.By[:1] // the later keys only break ties
	case filters && !picksByRank(op):
		return []*plan.Expr{op.Where}
	}
	return nil
}

// picksByRank reports whether op chooses rows by what a window has computed.
func picksByRank(op *operator) bool {
	return followsWindow(op) && slices.ContainsFunc(op.Where.Conjuncts(), testsWindowResult)
}

func followsWindow(op *operator) bool {
	below := analyzer.Origin(op.Feed())
	return below != nil && below.Kind == plan.Window && op.Kind != plan.Aggregate
}

// testsForNoMatch knows an anti join, whose filter can only come after it.
func testsForNoMatch(filter *plan.Expr) bool {
	return contains(filter, func(node *plan.Expr) bool {
		return node.Name == "IS NULL" || node.Is(plan.Subquery) || node.Is(plan.Not) && node.Args[0].Is(plan.ColumnRef)
	})
}

// follow goes down from op while the drop could have come first. Once the rows have been picked from among others,
// only whole groups or partitions can be left out.
func (d *drop) follow(a *pass, op *operator, picked bool) {
	next := []*operator{op.Feed()}
	switch {
	case len(d.stake) >= mostAtStake || a.Base(op) != nil && op.Kind != plan.Sort && !op.Relays():
		next = nil
	case op.Relays() || op.Kind == plan.Sort:
	case op.Kind == plan.Union || op.Kind == plan.Local || op.Kind == plan.Receive:
		next = op.Inputs
	case op.Where != nil && followsWindow(op):
		picked = true
	case op.Kind == plan.Window && (d.keepsWhole(op) || !picked && op.Variant != plan.KeepsTop):
		d.wasted = append(d.wasted, op)
	case op.Kind == plan.Aggregate && d.keepsWhole(op):
		d.wasted, picked = append(d.wasted, op), true
	case joinsByKey(op) && d.passes(a, op):
		next = []*operator{largerSide(op)}
		d.wasted, d.stake = append(d.wasted, op), append(d.stake, relays(otherSide(op, next[0]))...)
	default:
		next = nil
	}
	if len(next) == 0 || next[0] == nil {
		d.ends = append(d.ends, op)
		return
	}
	d.stake = append(d.stake, op)
	for _, input := range next {
		d.follow(a, input, picked)
	}
}

// passes reports whether a join could have been given only the rows that are kept. A condition on several tables
// needs the join that brings them together, and a join that drops rows itself is worth doing first.
func (d *drop) passes(a *pass, join *operator) bool {
	dropsRowsItself := join.Rows.Value < analyzer.DistinctRows(largerSide(join)).Value/2
	return !dropsRowsItself && len(d.subject) == 1 && a.Feeds(d.subject[0], join)
}

// keepsWhole reports whether the drop keeps or discards whole groups of op. It goes by the columns' names, since a
// subquery puts its own alias before them.
func (d *drop) keepsWhole(op *operator) bool {
	if d.op.Kind != plan.Join {
		return op.Kind == plan.Aggregate && intersects(d.op.Where) && deduplicationAt(op).union
	}
	// A set operation compares by all its columns, and does not print them.
	return op.Variant == plan.SetOperation || slices.ContainsFunc(d.by, func(key *plan.Expr) bool {
		return hasKeys(op, []*plan.Expr{key})
	})
}

// intersects knows the filter with which Trino ends an INTERSECT: each input's count of the row is at least 1.
// Redaction changes that number, but leaves it the same in every term.
func intersects(filter *plan.Expr) bool {
	terms := filter.Conjuncts()
	return len(terms) > 1 && !slices.ContainsFunc(terms, func(term *plan.Expr) bool {
		isBound := isComparison(term, ">=") && term.Args[1].Is(plan.Literal)
		return !isBound || term.Args[1].Text != terms[0].Args[1].Text
	})
}

// taken counts the rows that op works on.
func taken(op *operator) plan.Figure {
	switch {
	case op.Kind == plan.Aggregate:
		return deduplicationAt(op).rows
	case isWholeJoin(op):
		return largerSide(op).Rows
	case op.Feed() != nil:
		return op.Feed().Rows
	}
	return op.Rows
}
