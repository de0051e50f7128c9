package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var engineAlert = &analyzer.Rule{
	ID: "engine-alert", Title: "The engine's own alert",
	Answer: analyzer.Remark,
	Why:    "Redshift raises an alert from what it met while it ran the query, which the plan alone may not show.",
	When: "Reported for each alert from STL_ALERT_EVENT_LOG or SYS_QUERY_DETAIL, unless another finding cites it as " +
		"evidence. In a plan without times it is a warning. An alert that names no step or table marks every operator " +
		"that it can be about.",
	Engines: []plan.Engine{plan.Redshift},
	Run:     findAlerts,
}

func findAlerts(a *pass) {
	type group struct {
		text  string
		place any
	}
	for _, alert := range a.Alerts {
		if a.Cited(alert) {
			continue
		}
		operators := alerted(a, alert)
		s := suspect{
			Group: group{text: alert.Text}, Operators: operators, Standing: analyzer.Mentioned, Size: 1,
			Explain: func() *finding { return explainAlert(a, alert, operators) },
		}
		if len(operators) == 1 {
			s.Group = group{alert.Text, groupOf(operators[0])}
		}
		// There is no share to weigh these by.
		if operators == nil || alert.Kind == plan.StatisticsAlert {
			s.Standing, s.Stake = analyzer.Certain, []*operator{}
		}
		a.Report(s)
	}
}

// alerted lists the operators that an alert can be about. One about the plan as a whole is logged under any step.
func alerted(a *pass, alert plan.Alert) (operators []*operator) {
	if alert.Operator != nil && !alert.Kind.OfPlan() {
		return []*operator{alert.Operator}
	}
	for _, op := range a.Operators {
		if canRaise(a, op, alert.Kind) && len(operators) < mostAtStake {
			operators = append(operators, op)
		}
	}
	return operators
}

func canRaise(a *pass, op *operator, kind plan.AlertKind) bool {
	sends := func(movement plan.Movement) bool { return op.Sent != nil && op.Sent.Movement == movement }
	switch kind {
	case plan.DeletedRowsAlert, plan.StatisticsAlert:
		return op.Reads != nil && a.Managed(op)
	case plan.FilterAlert:
		return op.Reads != nil && op.Where != nil
	case plan.NestedLoopAlert:
		return op.Joins != nil && op.Joins.Method == plan.NestedLoop
	case plan.SerialAlert:
		return op.Joins != nil && op.Joins.Label == "DS_DIST_ALL_INNER"
	case plan.BroadcastAlert:
		return sends(plan.Broadcast)
	case plan.DistributionAlert: // a plan does not show the redistribution within a GROUP BY
		return sends(plan.Redistribute) || op.Kind == plan.Aggregate
	}
	return false
}

func explainAlert(a *pass, alert plan.Alert, operators []*operator) *finding {
	scans := slices.DeleteFunc(slices.Clone(operators), func(op *operator) bool { return op.Reads == nil })
	var tables []string
	for _, scan := range scans {
		if !slices.Contains(tables, tableOf(scan)) {
			tables = append(tables, tableOf(scan))
		}
	}
	table := "one of the tables"
	if len(tables) == 1 {
		table = tables[0]
	}
	var f *finding
	switch alert.Kind {
	case plan.DeletedRowsAlert:
		f = say(true, "the scan of %s reads many deleted rows", table)
		if len(tables) == 1 {
			f.Offer(plan.Reclaim, on(scans[0])).But("Rows that are inserted but not yet committed raise the same alert.")
		} else {
			f.Fix("Find the table by joining STL_ALERT_EVENT_LOG to STL_SCAN, and VACUUM it.")
		}
	case plan.FilterAlert:
		f = say(true, "the scan of %s reads far more rows than it keeps", table)
		found := false
		if len(scans) == 1 {
			_, found = firstTest(scans[0].Where, test.seeksBare)
		}
		if found {
			offerOrder(f, scans[0])
		} else {
			f.Fix("Sort the table by a column that the filter compares with constants, so that blocks can be skipped.")
		}
	case plan.StatisticsAlert:
		f = offerAnalyze(say(true, "the statistics of %s are missing or out of date", table), scans...)
		if scans == nil {
			f.Fixes = []plan.Fix{{Advice: "Analyze the tables that the query reads."}}
		}
	case plan.NestedLoopAlert:
		f = say(true, "the query has a nested loop join").Fix("Give each join an equality between its two sides.")
	case plan.SerialAlert:
		f = say(true, "a join runs on one slice").Fix("Give its outer table a DISTKEY, or DISTSTYLE EVEN, in place of ALL.")
	case plan.BroadcastAlert:
		f = say(true, "over a million rows are copied to every node").
			Fix("Give both sides of the join its column as their DISTKEY.")
	case plan.DistributionAlert:
		f = say(true, "over a million rows are redistributed for a join or a GROUP BY").
			Fix("Choose a DISTKEY that is among the columns that the query joins or groups by.")
	default:
		f = say(true, "%s raised an alert about this query", a.Profile.Name).Fix("Follow its advice.")
	}
	a.Cite(f, alert)
	if len(tables) > 1 && !alert.Kind.OfPlan() {
		f.But("The alert does not say which of " + wording.List(tables) + " it is about. " +
			"Paste the query's steps too, and select the alert's segment and step.")
	}
	return f
}
