package rules

// The two rules that read the planner's settings, which a plan shows only with VERBOSE or SETTINGS, and the session
// properties that other rules cite.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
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
	Answer: analyzer.Forced,
	Why:    "The Postgres planner handles partitions and correlated subqueries less well.",
	When: "Reported when ORCA's message stands above the plan, or the settings show optimizer=on but the Postgres " +
		"planner made it. It is a note, " +
		"and becomes a warning if it led to a slow correlated subquery, or its reason is several slow DISTINCT aggregates.",
	Engines: greenplumOnly,
	Run:     findFallback,
}

func findFallback(a *pass) {
	_, line := settings(a, func(name, value string) bool { return name == "optimizer" && value == "on" })
	line = cmp.Or(a.Fallback.Line, line)
	if line == 0 || a.Optimizer != plan.Planner {
		return
	}
	reason := strings.TrimSuffix(wording.Shorten(a.Fallback.Value, 200), ".")
	distincts := strings.Contains(reason, profile.SeveralDistincts)
	isOther := func(op *operator) bool { return op.Role != plan.SubPlan && (!distincts || op.Kind != plan.Aggregate) }
	s := suspect{Operators: slices.DeleteFunc(slices.Clone(a.Operators), isOther), Standing: analyzer.CauseOnly}
	s.Explain = func() *finding {
		f := say(false, "ORCA could not plan this query")
		switch {
		case reason == "":
			return f.At(line).Because("It is switched on, yet the Postgres planner made the plan.").Offer(plan.ShowFallback).
				Fix("Then rewrite the construct that it names, such as several DISTINCT aggregates.")
		case distincts:
			f = say(false, "ORCA left the DISTINCT aggregates to the planner, which sorts the rows for each")
			return f.At(line).Because("Its reason is: %s.", reason).
				Fix("GROUP BY the grouping columns and all the DISTINCT columns in a subquery first, if they have few combinations.").
				Offer(plan.PlanDistincts)
		}
		return f.At(line).Because("Its reason is: %s.", reason).Fix("Rewrite the construct that it names.")
	}
	if distincts {
		s.Standing = analyzer.Mentioned
	}
	a.Report(s)
}

var plannerSettings = &analyzer.Rule{
	ID: "planner-settings", Title: "Planner methods are switched",
	Answer: analyzer.Forced,
	Why:    "A method that is switched off by hand stays off when the data has changed.",
	When: "Reported when the plan's settings show an enable_* setting that is not at its default. " +
		"Most plans do not print their settings, so two joins also count as evidence: a merge join in Greenplum, " +
		"where it is off by default, and a nested loop on an equality between inputs that the planner knew to be " +
		"large. The saving is the time of the loops, merge joins and sorts that replaced a hash join or a hash " +
		"aggregate.",
	Engines: executorEngines,
	Run:     findSwitchedMethods,
}

func findSwitchedMethods(a *pass) {
	names, line := settings(a, func(name, value string) bool {
		switchesMethod := strings.HasPrefix(name, "enable_") || strings.HasPrefix(name, "optimizer_enable_hash")
		return switchesMethod && (value == "on") == isOffByDefault(a, name)
	})
	evidence := "The settings change " + wording.List(names) + "."
	if names == nil && a.Timed {
		names, evidence = inferSwitches(a)
	}
	if names == nil {
		return
	}
	a.Report(suspect{Operators: standIns(a, names), Standing: analyzer.Mentioned, Explain: func() *finding {
		return say(false, "the planner's methods are switched away from their defaults").Because("%s", evidence).
			At(line).
			Propose(plan.Fix{
				Kind: plan.SettingFix, Advice: "Reset " + wording.List(names) + ", and compare the plans.",
				SQL: "RESET " + strings.Join(names, ";\nRESET ") + ";",
			})
	}})
}

func isOffByDefault(a *pass, name string) bool {
	return slices.ContainsFunc(a.Profile.OffByDefault, func(start string) bool {
		return strings.HasPrefix(name, start)
	})
}

// inferSwitches knows a switch by a join that the planner would not otherwise choose. Most plans do not print the
// settings.
func inferSwitches(a *pass) (names []string, evidence string) {
	for _, op := range a.Operators {
		switch {
		case op.Kind != plan.Join:
		// A full join can get a merge join while that method is off.
		case op.Joins.Method == plan.MergeJoin && op.Joins.Type != "full" && isOffByDefault(a, "enable_mergejoin"):
			return []string{"enable_hashjoin", "enable_mergejoin", "enable_hashagg"},
				"It sorts for a merge join, which it does only if that is switched on, or hash joins are switched off."
		case op.Joins.Method == plan.NestedLoop && a.Optimizer != plan.ORCA && loopsKnowingly(a, op):
			return []string{"enable_hashjoin", "enable_nestloop"},
				"It loops over an equality although it expected many rows on both sides, " +
					"which it does only if hash joins are switched off."
		}
	}
	return nil, ""
}

func loopsKnowingly(a *pass, join *operator) bool {
	const many = 100
	expectedFew := func(side *operator) bool {
		source := analyzer.Origin(side)
		return source.EstimatedRows.Per(analyzer.Loops(source)).Value < many
	}
	if join.Joins.NotIn { // NOT IN on several columns has no hash join to choose
		return false
	}
	if len(join.Inputs) < 2 || probesIndex(a, join) || slices.ContainsFunc(join.Inputs[:2], expectedFew) {
		return false
	}
	return slices.ContainsFunc(join.Joins.Residual.Conjuncts(), isHashable)
}

// standIns lists the operators that do the work of the methods that are switched off.
func standIns(a *pass, switched []string) (operators []*operator) {
	off := func(method string) bool {
		return slices.ContainsFunc(switched, func(name string) bool {
			return strings.HasSuffix(name, "enable_"+method)
		})
	}
	noHashJoins, noHashAggregates := off("hashjoin"), off("hashagg")
	for _, op := range a.Operators {
		loops := noHashJoins && op.Kind == plan.Join && op.Joins.Method != plan.HashJoin
		groups := noHashAggregates && op.Kind == plan.Aggregate && len(op.By) > 0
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

// Trino's session properties that take a choice away from the optimizer. Only the record of a query lists them.
const (
	joinDistribution = "join_distribution_type"
	joinReordering   = "join_reordering_strategy"
)

func isForced(a *pass, name string) bool {
	setting := a.Run.Setting(name)
	return setting.Line > 0 && !strings.EqualFold(setting.Value, "AUTOMATIC")
}

// citeSetting says that the session forced a choice, if the record shows that it did.
func citeSetting(a *pass, f *finding, name string) {
	if isForced(a, name) {
		setting := a.Run.Setting(name)
		f.At(setting.Line).Because("The session set %s to %s.", name, setting.Value)
	}
}
