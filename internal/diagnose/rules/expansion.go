package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const (
	expansionFactor = 6  // a ROLLUP of three columns makes four rows of each
	unnestFactor    = 12 // a list of tags makes fewer, and each costs less than a grouping set
)

var rowExpansion = &analyzer.Rule{
	ID: "row-expansion", Title: "Rows multiplied by UNNEST or CUBE",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "Everything above works on the copies, although the rows could often be reduced before they are made.",
	When: "Reported when an UNNEST or a set-returning function turns each row into %v or more, " +
		"or grouping sets into %v or more, and an aggregate or a filter later reduces them again. " +
		"The saving includes the work that the extra rows cause in later operators.",
	Thresholds: []any{unnestFactor, expansionFactor},
	Run:        findExpansions,
}

func findExpansions(a *pass) {
	for _, shared := range sharedPasses(a) {
		sets := plan.Exactly(float64(len(shared.aggregates)))
		if shared.appended && sets.Value >= expansionFactor {
			rows := shared.readers[0].Output()
			a.Report(suspect{
				Operators: shared.marked(), Stake: shared.stake, Remains: 1 / sets.Value,
				Size:    handledSize(a, rows.Times(sets)),
				Explain: func() *finding { return explainGroupingSets(a, shared.readers[len(shared.readers)-1], sets) },
			})
		}
	}
	for _, op := range a.Operators {
		input := expandedInput(op)
		if input == nil || !op.Rows.Known() || op.Rows.Value < fewRows {
			continue
		}
		factor, stake := op.Rows.Per(input.Rows), charged(op)
		last := stake[len(stake)-1]
		isTheResult := last.Consumer == nil && last.Rows.Value >= op.Rows.Value/2 // so the copies are wanted
		least := float64(unnestFactor)
		if op.Variant == plan.GroupingSets {
			least = expansionFactor
		}
		if factor.Value < least || isTheResult {
			continue
		}
		if op.Kind == plan.Join {
			stake = append(stake, op.Input(plan.Build))
		}
		a.Report(suspect{
			Operators: []*operator{op}, Stake: stake, Remains: 1 / factor.Value, Size: handledSize(a, op.Rows),
			Explain: func() *finding { return explainExpansion(a, op, input, factor.As(plan.Exact)) },
		})
	}
}

// expandedInput returns the input whose rows op can multiply without a join on a key, or nil.
func expandedInput(op *operator) *operator {
	switch {
	case op.Kind == plan.Join && isLateral(op):
		return op.Input(plan.Probe)
	case op.Variant == plan.Unnests || op.Variant == plan.GroupingSets || op.Kind == plan.Project:
		if feed := op.Feed(); feed != nil && feed.Loops == op.Loops && feed.Stage == op.Stage {
			return feed
		}
	}
	return nil
}

// isLateral reports whether a loop calls a function for each row, as UNNEST in a FROM clause does.
func isLateral(join *operator) bool {
	inner := join.Input(plan.Build)
	callsFunction := inner != nil && inner.Variant == plan.CallsFunction
	return callsFunction && join.Joins.Method == plan.NestedLoop && join.Joins.Residual == nil
}

func explainExpansion(a *pass, op, input *operator, factor plan.Figure) *finding {
	if op.Variant == plan.GroupingSets {
		return explainGroupingSets(a, input, factor)
	}
	headline := "an UNNEST or a series turns each row of %s into %s rows"
	instead := "To test or sum an array's elements, use an array function instead."
	isSeries := func(e *plan.Expr) bool { return strings.Contains(e.Text, "generate_series(") }
	if slices.ContainsFunc(op.Computes, isSeries) {
		headline = "a call of generate_series turns each row of %s into %s rows"
		instead = "To count the steps of a series, subtract its ends instead."
	}
	return say(true, headline, tablesOf(a, input), factor.Full()).
		Because("%s makes %s from %s, which are then reduced again.", op.Name, op.Rows.Rows(), input.Rows.Count()).
		Fix("Aggregate or filter first, so that far fewer rows are multiplied.").
		Fix(instead).
		But("Weigh each group by its count if you aggregate first, or the sums will change.")
}

func explainGroupingSets(a *pass, input *operator, sets plan.Figure) *finding {
	return say(a.Analyzed, "the grouping sets make %s copies of each row of %s", sets.Full(), tablesOf(a, input)).
		Because("A CUBE or ROLLUP turns %s into %s.", input.Output().Rows(), input.Output().Times(sets).Count()).
		Fix("Group by all the columns first, and apply the CUBE to that small result.").
		Fix("Or list only the GROUPING SETS that you need.").
		But("Add up the partial sums and counts; an average or a distinct count cannot be taken from partial ones.")
}
