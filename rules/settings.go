package rules

// The two rules that read the planner's settings, which a plan shows only with VERBOSE or SETTINGS.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// settings lists the settings that pass a test, with their line.
func settings(a *pass, passes func(name, value string) bool) (names []string, line int) {
	for _, d := range a.Details {
		if d.Key != "Settings" {
			continue
		}
		for name, value := range d.Settings() {
			if passes(name, value) && sqltext.Quote(name) == name {
				names, line = append(names, name), d.Line
			}
		}
	}
	return names, line
}

var orcaFallback = &analyzer.Rule{
	ID: "orca-fallback", Title: "ORCA fell back to the planner",
	Why:     "The Postgres planner handles partitions and correlated subqueries less well.",
	When:    "Settings show optimizer=on, and the Postgres planner made the plan. It warns if that left a correlated subquery or an unpruned scan.",
	Engines: greenplumOnly,
	Run: func(a *pass) {
		_, line := settings(a, func(name, value string) bool { return name == "optimizer" && value == "on" })
		if line == 0 || a.Optimizer != plan.Planner {
			return
		}
		subplans := slices.DeleteFunc(slices.Clone(a.Operators), func(op *operator) bool { return op.Role != plan.SubPlan })
		a.Report(suspect{Operators: subplans, Standing: analyzer.CauseOnly, Explain: func() *finding {
			return say(false, "ORCA could not plan this query").Because("It is switched on, yet the Postgres planner made the plan.").At(line).
				Run(a.Profile.Remedies.ShowFallback).Fix("Then rewrite the construct that it names, such as several DISTINCT aggregates.")
		}})
	},
}

var plannerSettings = &analyzer.Rule{
	ID: "planner-settings", Title: "Planner methods are switched",
	Why: "A method that is switched off by hand stays off when the data has changed.",
	When: "An enable_* setting is not at its default, Greenplum uses a merge join, which is off by default, " +
		"or the planner loops over an equality between inputs that it knows to be large. " +
		"At stake are the loops, merge joins and sorts that stand in for a hash join or a hash aggregate.",
	Engines: executorEngines,
	Run:     findSwitchedMethods,
}

func findSwitchedMethods(a *pass) {
	names, line := settings(a, func(name, value string) bool {
		offByDefault := slices.ContainsFunc(a.Profile.OffByDefault, func(start string) bool { return strings.HasPrefix(name, start) })
		return (strings.HasPrefix(name, "enable_") || strings.HasPrefix(name, "optimizer_enable_hash")) && (value == "on") == offByDefault
	})
	evidence := "The settings change " + wording.List(names) + "."
	if names == nil && a.Timed {
		names, evidence = inferSwitches(a)
	}
	if names == nil {
		return
	}
	a.Report(suspect{Operators: standIns(a, names), Standing: analyzer.Mentioned, Explain: func() *finding {
		return say(false, "the planner's methods are switched away from their defaults").Because("%s", evidence).At(line).
			Fix("Reset "+wording.List(names)+", and compare the plans.", "RESET "+strings.Join(names, ";\nRESET ")+";")
	}})
}

// inferSwitches knows a switch by a join that the planner would not otherwise choose. Most plans do not print the settings.
func inferSwitches(a *pass) (names []string, evidence string) {
	for _, op := range a.Operators {
		switch {
		case op.Kind != plan.Join:
		// A full join can get a merge join while that method is off.
		case op.Joins.Method == plan.MergeJoin && op.Joins.Type != "full" && slices.Contains(a.Profile.OffByDefault, "enable_mergejoin"):
			return []string{"enable_hashjoin", "enable_mergejoin", "enable_hashagg"},
				"It sorts for a merge join, which it does only if that is switched on, or hash joins are switched off."
		case op.Joins.Method == plan.NestedLoop && a.Optimizer != plan.ORCA && loopsKnowingly(a, op):
			return []string{"enable_hashjoin", "enable_nestloop"},
				"It loops over an equality although it expected many rows on both sides, which it does only if hash joins are switched off."
		}
	}
	return nil, ""
}

func loopsKnowingly(a *pass, join *operator) bool {
	const many = 100
	expectedFew := func(side *operator) bool {
		source := analyzer.Origin(side)
		return source.EstimatedRows.Per(source.Loops.Or(plan.Exactly(1))).Value < many
	}
	if len(join.Inputs) < 2 || probesIndex(a, join) || slices.ContainsFunc(join.Inputs[:2], expectedFew) {
		return false
	}
	return slices.ContainsFunc(join.Joins.Residual.Conjuncts(), isHashable)
}

// standIns lists the operators that do the work of the methods that are switched off.
func standIns(a *pass, switched []string) (operators []*operator) {
	off := func(method string) bool {
		return slices.ContainsFunc(switched, func(name string) bool { return strings.HasSuffix(name, "enable_"+method) })
	}
	for _, op := range a.Operators {
		loops := op.Kind == plan.Join && op.Joins.Method != plan.HashJoin && off("hashjoin")
		groups := op.Kind == plan.Aggregate && len(op.By) > 0 && off("hashagg")
		if !loops && !groups {
			continue
		}
		operators = append(operators, op)
		for _, input := range op.Inputs {
			for ; input != nil && (input.Kind == plan.Sort || input.Kind == plan.Buffer); input = input.Feed() {
				operators = append(operators, input)
			}
		}
	}
	return operators
}
