package rules

import (
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

var engineWarning = &analyzer.Rule{
	ID: "engine-warning", Title: "The engine's own warning",
	Answer: analyzer.Remark,
	Why:    "Redshift prints a warning only for what it knows to be slow.",
	When: "Reported for each line below the plan that starts with “-----”, unless another rule covers it. " +
		"It is always a warning.",
	Engines: []plan.Engine{plan.Redshift},
	Run: func(a *pass) {
		for _, w := range a.Warnings {
			if strings.Contains(w.Value, "statistics") || strings.Contains(w.Value, "Nested Loop") {
				continue
			}
			a.Report(suspect{Standing: analyzer.Certain, Explain: func() *finding {
				return say(false, "Redshift warns about this query").Because("It says: %s", w.Value).At(w.Line).
					Fix("Follow its advice.")
			}})
		}
	},
}

// engineSays returns the last of the engine's own warnings that has the words, or one whose Line is 0.
func engineSays(a *pass, words string) (found plan.Detail) {
	for _, w := range a.Warnings {
		if strings.Contains(w.Value, words) {
			found = w
		}
	}
	return found
}
