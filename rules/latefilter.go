package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	lateKept  = 0.05 // of the rows that were joined or windowed
	lateShare = 0.35
)

var lateFilter = &analyzer.Rule{
	ID: "late-filter", Title: "Rows are dropped too late",
	Why: "The joins and windows below work on rows that are then thrown away.",
	When: fmt.Sprintf("A filter, a selective join or a top-N keeps %s of its rows or less, and the joins or windows that all those rows went through hold %s of the work.",
		percent(lateKept), percent(lateShare)),
	YieldsTo: []*analyzer.Rule{correlatedSubplan, joinExplosion, rowExpansion, crossJoin, skew, singleNode},
	Run:      findLateFilters,
}

func findLateFilters(a *pass) {
	for _, op := range a.Operators {
		input := droppedInput(op)
		if input == nil || input.Rows.Value < fewRows || !op.Rows.Known() || op.Rows.Value > lateKept*input.Rows.Value {
			continue
		}
		wasted, stake := workOn(a, input, subjectOf(op, input))
		if wasted == nil {
			continue
		}
		if op.Kind == plan.Join && op.Where != nil { // its own filter comes after its work
			stake = append(stake, withJoinInputs(op)...)
		}
		a.Report(suspect{
			Operators: append([]*operator{op}, wasted...), Stake: stake, Remains: op.Rows.Value / input.Rows.Value, Least: lateShare,
			Size: sizeOf(input.Rows, a.Profile.Limits.Handled), Explain: func() *finding { return explainLateFilter(a, op, input, wasted[0]) },
		})
	}
}

// droppedInput returns the input whose rows op may drop by something that could be known earlier, or nil.
func droppedInput(op *operator) *operator {
	switch {
	case op.Kind == plan.Join && op.Joins.Method != plan.NestedLoop && len(op.Inputs) >= 2:
		larger := slices.MaxFunc(op.Inputs[:2], byRows)
		if op.Joins.Type == "inner" || op.Joins.Type == "semi" || op.Where != nil && !testsForNoMatch(op.Where) {
			return larger
		}
	case op.Variant == plan.KeepsTop && op.Kind != plan.Window && len(scansOf(op.By...)) == 1:
		return op.Feed()
	case op.Where != nil && op.Reads == nil && op.Kind != plan.Aggregate && !testsForNoMatch(op.Where):
		below := analyzer.Origin(op.Feed())
		if below != nil && (below.Kind != plan.Window || !slices.ContainsFunc(op.Where.Conjuncts(), testsWindowResult)) {
			return op.Feed()
		}
	}
	return nil
}

func byRows(x, y *operator) int {
	return cmp.Compare(analyzer.DistinctRows(x).Value, analyzer.DistinctRows(y).Value)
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
	case op.Kind == plan.Join && input.Role == plan.Probe:
		return scansOf(op.Joins.ProbeBy...)
	case op.Kind == plan.Join:
		return scansOf(op.Joins.BuildBy...)
	}
	return scansOf(op.By...)
}

// workOn follows rows down through the joins and windows that they passed without being needed. A condition on
// several tables needs the join that brings them together, so it stops there.
func workOn(a *pass, input *operator, subject []*operator) (wasted, stake []*operator) {
	for op := input; op != nil && len(stake) < mostAtStake; {
		switch {
		case op.Kind == plan.Join && op.Joins.Method != plan.NestedLoop && len(op.Inputs) >= 2 && len(subject) == 1:
			next := slices.MaxFunc(op.Inputs[:2], byRows)
			if op.Rows.Value < analyzer.DistinctRows(next).Value/2 || !a.Feeds(subject[0], op) { // this join drops rows itself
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
	step := "join"
	if wasted.Kind == plan.Window {
		step = "window"
	}
	counts := fmt.Sprintf("%s go through %s, and %s are kept.", input.Rows.Rows(), wording.Title(wasted), op.Rows.Count())
	switch {
	case op.Where != nil:
		f := say(true, "the filter %s comes only after the %s", wording.Expression(op.Where), step).At(filterLine(op), wasted.Line).Because("%s", counts)
		if wasted.Kind == plan.Window {
			return f.Fix("Filter in the subquery, before the window: keep only the partitions that can have a matching row.").
				But("The result stays only if the filter keeps or drops whole partitions; otherwise the window sees other rows.")
		}
		return f.Fix("Filter the table in a subquery before it is joined, on its bare column.").
			But("Below an outer join, a filter also changes which rows find no match, so make that an inner join if you mean it to drop them.")
	case op.Kind == plan.Join:
		f := say(true, "the selective join with %s comes only after the %s", a.Describe(otherSide(op, input)), step).Because("%s", counts)
		return offerEarlierJoin(a, f, op, wasted)
	}
	return say(true, "the top rows by %s are picked only after the %s", wording.Keys(op.By), step).Because("%s", counts).
		Fix("Take the top rows with ORDER BY and LIMIT in a subquery first, and join only those.").
		But("The result stays only if each of those rows has exactly one match.")
}

func offerEarlierJoin(a *pass, f *finding, join, wasted *operator) *finding {
	const joinFirst = "Apply the selective join first, in a subquery or as a filter with IN, so that the other steps get few rows."
	if wasted.Kind == plan.Window {
		return f.Fix(joinFirst).But("The result stays only if the join keeps or drops whole partitions; otherwise the window sees other rows.")
	}
	unknown := slices.DeleteFunc(slices.Clone(a.Scans(join)), func(scan *operator) bool { return !scan.Reads.NoStatistics })
	if len(unknown) > 0 {
		offerAnalyze(a, f.Because("The optimizer could not know, because %s has no statistics.", tableOf(unknown[0])), unknown)
	}
	return f.Fix(joinFirst).Run(a.Profile.Remedies.KeepJoinOrder)
}
