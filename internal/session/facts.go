package session

// Table facts as a supplement, and the script that asks for them.

import (
	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/factscript"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
)

var tableFacts = supplement{
	name: "The table facts", joined: "The table facts have joined their plan.", several: true,
	// The script is taken too, so as to say that it is not its output.
	is: func(text string) bool { return parser.IsFacts(text) || factscript.Is(text) && !holdsPlan(text) },
	// They go to every plan of the text that uses their tables.
	add: func(text, facts string, engine plan.Engine, _ int) (string, []string) {
		joined, notices, err := planscope.WithFacts(text, engine, planscope.Facts{Text: facts})
		if err != nil {
			return text, []string{err.Error() + "."}
		}
		return joined, notices
	},
	doubt: func(p *plan.Plan) string {
		if p.FactsText == "" {
			return "The facts tell of none of this plan's tables."
		}
		return ""
	},
}

func holdsPlan(text string) bool { return count(text).plans > 0 }

// offerFacts gives the script for the plans that are shown.
func offerFacts(c *call) error {
	script, err := planscope.FactsQuery(c.plans()...)
	return c.dialog(func(w *panel.Panel) { w.OfferFacts(script, err) })
}
