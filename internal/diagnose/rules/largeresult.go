package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
)

var largeResult = &analyzer.Rule{
	ID: "large-result", Title: "Large result",
	Answer: analyzer.Symptom, Inherent: true,
	Why: "Every row of the result passes through one process and one connection, however large the cluster is.",
	When: "Reported when the query returns %v rows or more. " +
		"It is a warning if gathering them takes %v of the time.",
	Thresholds: []any{count(analyzer.HugeResultRows), percent(largeShare)},
	Run: func(a *pass) {
		gather := a.Result()
		if gather == nil || gather.Rows.Value < analyzer.HugeResultRows || a.Wait(gather).Known() {
			return
		}
		a.Report(suspect{Operators: []*operator{gather}, Least: largeShare, Explain: func() *finding {
			return say(true, "the query sends %s to the client", gather.Rows.Rows()).
				Because("The result, %s, is gathered on %s.", gather.Bytes.Bytes(), a.Profile.Coordinator).
				Fix("Aggregate or filter in the database, and fetch only what is used; that changes the result.").ChangesResult().
				Fix("If all of it is needed, write it to a table or export it in parallel.").
				But("EXPLAIN ANALYZE throws the rows away, so a real client takes longer still.")
		}})
	},
}
