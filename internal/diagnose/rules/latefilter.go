package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	lateKept  = 0.05 // of the rows that were joined or windowed
	setKept   = 0.2  // of an EXCEPT's, an INTERSECT's or a ranking's, which move and sort whole inputs
	lateShare = 0.35
)

var lateFilter = &analyzer.Rule{
	ID: "late-filter", Title: "Rows are dropped too late",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The earlier steps work on rows that are then thrown away.",
	When: "Reported when a filter, a selective join or a top-N keeps %v of its rows or less, " +
		"after all those rows went through joins, windows or aggregates. " +
		"A join after an EXCEPT, an INTERSECT or a pick of each partition's top rows may keep %v. " +
		"It is a warning if those earlier steps take %v of the work.",
	Thresholds:    []any{percent(lateKept), percent(setKept), percent(lateShare)},
	NeedsWholeRun: true,
	Run:           findLateFilters,
}

func findLateFilters(a *pass) {
	for _, op := range a.Operators {
		if reportJoinAfterRanking(a, op) {
			continue
		}
		input := droppedInput(op)
		if input == nil || input.Rows.Value < fewRows || !op.Rows.Known() {
			continue
		}
		if keptInTheEnd(op, input) > mostKept(input)*input.Rows.Value {
			continue
		}
		wasted, stake := workOn(a, input, subjectOf(op, input))
		if wasted == nil {
			wasted, stake = groupingFor(op, input)
		}
		if wasted == nil {
			continue
		}
		if op.Kind == plan.Join && op.Where != nil { // its own filter comes after its work
			stake = append(stake, withJoinInputs(op)...)
		}
		a.Report(suspect{
			Operators: append([]*operator{op}, wasted...), Stake: stake, Remains: op.Rows.Value / input.Rows.Value,
			Least: lateShare, Size: handledSize(a, input.Rows),
			Explain: func() *finding { return explainLateFilter(a, op, input, wasted[0]) },
		})
	}
}

// reportJoinAfterRanking finds a join that drops whole partitions of a window, after their top rows were picked.
// The few rows that reach the join say nothing of the many that were ranked.
func reportJoinAfterRanking(a *pass, join *operator) bool {
	if !joinsByKey(join) || !join.Rows.Known() {
		return false
	}
	for _, side := range join.Inputs[:2] {
		window := rankingBelow(side)
		if window == nil || !dropsUnmatched(join, side) || !partitionsBy(window, keysOf(join, side)) {
			continue
		}
		ranked, kept := window.Feed().Rows, join.Rows.Per(analyzer.DistinctRows(side)).Value
		if ranked.Value < fewRows || kept > setKept {
			continue
		}
		a.Report(suspect{
			Operators: []*operator{join, window}, Stake: withSorts(window), Remains: kept,
			Least: lateShare, Size: handledSize(a, ranked),
			Explain: func() *finding {
				f := say(true, "the selective join with %s comes only after the window",
					a.Describe(otherSide(join, side))).
					Because("%s are ranked for each %s, and the join keeps %s of the %s top rows.", ranked.Rows(),
						wording.Keys(window.By), join.Rows.Count(), analyzer.DistinctRows(side).Count())
				return offerEarlierJoin(a, f, join, window)
			},
		})
		return true
	}
	return false
}

// rankingBelow returns the window whose top rows an input holds, or nil.
func rankingBelow(input *operator) *operator {
	op := analyzer.Origin(input)
	picked := op.Variant == plan.KeepsTop
	if op.Kind != plan.Window && op.Where != nil && op.Kind != plan.Join && op.Feed() != nil {
		op, picked = analyzer.Origin(op.Feed()), true
	}
	if !picked || op.Kind != plan.Window || op.Feed() == nil {
		return nil
	}
	return op
}

// partitionsBy goes by the columns' names, since a subquery puts its own alias before them.
func partitionsBy(window *operator, keys []*plan.Expr) bool {
	return slices.ContainsFunc(keys, func(key *plan.Expr) bool {
		return key.Is(plan.ColumnRef) && slices.ContainsFunc(window.By, func(by *plan.Expr) bool {
			return by.Is(plan.ColumnRef) && by.Name == key.Name
		})
	})
}

// mostKept is the part of an input's rows that may be kept for the work on the rest to count as wasted.
func mostKept(input *operator) float64 {
	if analyzer.Origin(input).Variant == plan.SetOperation {
		return setKept
	}
	return lateKept
}

// keptInTheEnd counts the rows that are left of a selective join's after the joins that follow it.
func keptInTheEnd(op, input *operator) float64 {
	kept := op.Rows.Value
	if op.Kind != plan.Join || kept > input.Rows.Value/2 {
		return kept
	}
	next := workerAbove(op)
	if next != nil && next.Kind == plan.Join && next.Rows.Known() && analyzer.Origin(droppedInput(next)) == op {
		return min(kept, keptInTheEnd(next, op))
	}
	return kept
}

// droppedInput returns the input whose rows op may drop by something that could be known earlier, or nil.
func droppedInput(op *operator) *operator {
	switch {
	case joinsByKey(op):
		larger := largerSide(op)
		if dropsUnmatched(op, larger) || op.Where != nil && !testsForNoMatch(op.Where) {
			return larger
		}
	case op.Variant == plan.KeepsTop && op.Kind != plan.Window && len(subjectOf(op, op.Feed())) == 1:
		return op.Feed()
	case op.Where != nil && op.Reads == nil && op.Kind != plan.Aggregate && !testsForNoMatch(op.Where):
		below := analyzer.Origin(op.Feed())
		if below == nil {
			return nil
		}
		if below.Kind != plan.Window || !slices.ContainsFunc(op.Where.Conjuncts(), testsWindowResult) {
			return op.Feed()
		}
	}
	return nil
}

// groupingFor finds an aggregation whose groups op drops by their key, so that their rows need not have been grouped.
func groupingFor(op, input *operator) (wasted, stake []*operator) {
	grouping := analyzer.Origin(input)
	if grouping.Kind != plan.Aggregate {
		return nil, nil
	}
	d := deduplicationAt(grouping)
	// A set operation compares by all its columns, and does not print them.
	byKey := op.Kind == plan.Join && (grouping.Variant == plan.SetOperation || hasKeys(grouping, keysOf(op, input)))
	if byKey || d.union && intersects(op.Where) {
		return d.steps, append(d.stake, relays(input)...)
	}
	return nil, nil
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

// testsForNoMatch knows an anti join, whose filter can only come after it.
func testsForNoMatch(filter *plan.Expr) bool {
	return contains(filter, func(node *plan.Expr) bool {
		return node.Name == "IS NULL" || node.Is(plan.Subquery) || node.Is(plan.Not) && node.Args[0].Is(plan.ColumnRef)
	})
}

// subjectOf lists the scans whose columns op drops its input's rows by. It is nil if the plan does not show them.
func subjectOf(op, input *operator) []*operator {
	switch {
	case op.Where != nil:
		return scansOf(op.Where)
	case op.Kind == plan.Join:
		return scansOf(keysOf(op, input)...)
	}
	return scansOf(op.By[:min(len(op.By), 1)]...) // a top-N's later keys only break ties
}

// workOn follows rows down through the joins and windows that they passed without being needed. A condition on
// several tables needs the join that brings them together, so it stops there.
func workOn(a *pass, input *operator, subject []*operator) (wasted, stake []*operator) {
	for op := input; op != nil && len(stake) < mostAtStake; {
		switch {
		case joinsByKey(op) && len(subject) == 1:
			next := largerSide(op)
			dropsRowsItself := op.Rows.Value < analyzer.DistinctRows(next).Value/2
			if dropsRowsItself || !a.Feeds(subject[0], op) {
				return wasted, stake
			}
			wasted, stake = append(wasted, op), append(stake, withJoinInputs(op)...)
			op = next
		case op.Kind == plan.Window && op.Variant != plan.KeepsTop:
			wasted, stake = append(wasted, op), append(stake, op)
			op = op.Feed()
		case op.Relays() || op.Kind == plan.Sort:
			stake = append(stake, op)
			op = op.Feed()
		default:
			return wasted, stake
		}
	}
	return wasted, stake
}

func explainLateFilter(a *pass, op, input, wasted *operator) *finding {
	step := string(wasted.Kind)
	counts := fmt.Sprintf("%s go through %s, and %s are kept.",
		input.Rows.Rows(), wording.Title(wasted), op.Rows.Count())
	if wasted.Kind == plan.Aggregate {
		counts = fmt.Sprintf("%s makes %s out of %s, and %s are kept.",
			wording.Title(wasted), input.Rows.Rows(), deduplicationAt(wasted).rows.Count(), op.Rows.Count())
	}
	switch {
	case wasted.Variant == plan.SetOperation && strings.Contains(wasted.Name, "Except"):
		step = "EXCEPT"
	case wasted.Variant == plan.SetOperation:
		step = "INTERSECT"
	case wasted.Variant == plan.Deduplicates:
		step = "DISTINCT"
	case wasted.Kind == plan.Join && op.Kind == plan.Join:
		step = "join on " + wording.Keys(wasted.Joins.ProbeBy)
	}
	switch {
	case wasted.Kind == plan.Aggregate && op.Kind != plan.Join:
		return say(true, "INTERSECT groups all the rows of %s, and keeps only %s",
			tablesOf(a, wasted), op.Rows.Count()).Because("%s", counts).
			Fix("Select DISTINCT from the smaller input, and test for the larger with IN or EXISTS.").
			But("INTERSECT takes two NULLs as equal and IN does not, so the result changes if the columns have any.")
	case op.Where != nil && wasted.Kind != plan.Aggregate:
		f := say(true, "the filter %s comes only after the %s", wording.Expression(op.Where), step).
			At(filterLine(op), wasted.Line).Because("%s", counts)
		if wasted.Kind == plan.Window {
			return f.Fix("Filter in the subquery, before the window: " +
				"keep only the partitions that can have a matching row.").
				But("The result stays only if the filter keeps or drops whole partitions; " +
					"otherwise the window sees other rows.")
		}
		return f.Fix("Filter the table in a subquery before it is joined, on its bare column.").
			But("Below an outer join, a filter also changes which rows find no match, " +
				"so make that an inner join if you mean it to drop them.")
	case op.Kind == plan.Join:
		f := say(true, "the selective join with %s comes only after the %s", a.Describe(otherSide(op, input)), step).
			Because("%s", counts)
		return offerEarlierJoin(a, f, op, wasted)
	}
	return say(true, "the top rows by %s are picked only after the %s", wording.Keys(op.By), step).
		Because("%s", counts).
		Fix("Take the top rows with ORDER BY and LIMIT in a subquery first, and join only those.").
		But("The result stays only if each of those rows has exactly one match, " +
			"and no other table's column has to break a tie for the last place.")
}

func offerEarlierJoin(a *pass, f *finding, join, wasted *operator) *finding {
	const joinFirst = "Apply the selective join first, in a subquery or as a filter with IN, " +
		"so that the other steps get few rows."
	if wasted.Variant == plan.SetOperation {
		return f.Fix("Filter each of its inputs first, with IN or EXISTS, to the keys that can match.")
	}
	if wasted.Kind == plan.Aggregate {
		return f.Fix("Keep only the keys that can match, with IN or EXISTS, before the GROUP BY or DISTINCT.")
	}
	if wasted.Kind == plan.Window {
		return f.Fix(joinFirst).
			But("The result stays only if the join keeps or drops whole partitions; " +
				"otherwise the window sees other rows.")
	}
	unknown := withoutStatistics(a, a.Scans(join))
	if len(unknown) > 0 {
		f.Because("The optimizer could not know, because %s has no statistics.", tableOf(unknown[0]))
		return offerAnalyze(f, unknown...).Fix(joinFirst)
	}
	return f.Fix(joinFirst).Offer(plan.KeepJoinOrder)
}
