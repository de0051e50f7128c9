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
	lateKept    = 0.05 // of the rows that were joined
	groupedKept = 0.2  // of those that were grouped, ranked or compared, which means moving and sorting all of them
)

var lateFilter = &analyzer.Rule{
	ID: "late-filter", Title: "Rows are dropped too late",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The earlier steps work on rows that are then thrown away.",
	When: "Reported when a filter, a selective join or a top-N keeps %v of its rows or less, " +
		"after all those rows went through joins, windows or aggregates that it could have come before. " +
		"A join that drops whole groups or partitions may keep %v. " +
		"It is a warning if those earlier steps take %v of the work.",
	Thresholds:    []any{percent(lateKept), percent(groupedKept), percent(largeShare)},
	NeedsWholeRun: true,
	Run:           findLateFilters,
}

func findLateFilters(a *pass) {
	for _, d := range drops(a) {
		if d.wasted == nil {
			continue
		}
		first, most := d.wasted[0], lateKept
		if d.op.Kind == plan.Join && first.Kind != plan.Join && d.keepsWhole(first) {
			most = groupedKept
		}
		rows := taken(first)
		byLargerTable := d.op.Kind == plan.Join && analyzer.DistinctRows(otherSide(d.op, d.input)).Value > rows.Value
		if d.kept > most || rows.Value < fewRows || byLargerTable {
			continue
		}
		stake := d.stake
		if d.op.Kind == plan.Join && d.op.Where != nil { // its own filter comes after its work
			stake = append(stake, withJoinInputs(d.op)...)
		}
		a.Report(suspect{
			Operators: slices.Concat([]*operator{d.op}, d.wasted), Stake: stake, Remains: d.kept,
			Least: largeShare, Size: handledSize(a, rows),
			Explain: func() *finding { return explainLateFilter(a, d.op, d.input, first) },
		})
	}
}

func explainLateFilter(a *pass, op, input, wasted *operator) *finding {
	step := string(wasted.Kind)
	counts := fmt.Sprintf("%s go through %s, and %s are kept.", taken(wasted).Rows(), wording.Title(wasted), op.Rows.Count())
	if input.Rows.Value < taken(wasted).Value/2 {
		counts = fmt.Sprintf("%s go through %s. Of the %s that are left after it, %s are kept.",
			taken(wasted).Rows(), wording.Title(wasted), analyzer.DistinctRows(input).Count(), op.Rows.Count())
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
		f := say(true, "the selective join with %s comes only after the %s", partnerOf(a, op, input), step).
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
