package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/rewrite"
	"github.com/planscope/planscope/wording"
)

// A rewrite's gain is a guess, so it must be a large one to raise a warning by itself.
const avoidableShare = 0.55

var avoidableWork = &analyzer.Rule{
	ID:         "avoidable-work",
	Title:      "The SQL asks for work that its result does not need",
	Answer:     analyzer.NeedlessWork,
	Inherent:   true,
	Why:        "An optimizer keeps to the shape of the query. The same result can often be had from another shape, with much less work.",
	When:       "The SQL is given, and a rewrite of it is likely to save %v of the work.",
	Thresholds: []any{percent(avoidableShare)},
	Run: func(a *pass) {
		if !a.Timed {
			return
		}
		steps := a.Rewrites()
		best := slices.IndexFunc(steps, func(step rewrite.Step) bool { return !step.Ordinary })
		if best < 0 || steps[best].Gain < avoidableShare || !a.Claim(steps[best]) {
			return
		}
		step := steps[best]
		a.Report(suspect{
			Operators: step.Relieves[:1], Stake: step.Relieves, Remains: 1 - step.Gain/analyzer.SumShares(step.Relieves),
			Explain: func() *finding {
				busiest := step.Relieves[0]
				return say(true, "%s", startSentence(step.Fault)).
					Because("%s takes %s of the work.", wording.Capitalize(busiest.Name), busiest.Share.Percent())
			},
		})
	},
}

// startSentence gives a clause a capital, unless it starts with the user's own SQL.
func startSentence(clause string) string {
	if first, _, _ := strings.Cut(clause, " "); slices.Contains([]string{"a", "all", "each", "every", "the"}, first) {
		return wording.Capitalize(clause)
	}
	return clause
}
