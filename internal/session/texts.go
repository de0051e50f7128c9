package session

import (
	"slices"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// title names a plan in the list of the tab's earlier plans. Two runs of one query differ by their time.
func title(p *plan.Plan) string {
	const mostTables, longestName = 3, 40
	var tables []string
	for _, op := range p.Operators {
		name := wording.Shorten(op.Table, longestName)
		if name == "" || slices.Contains(tables, name) {
			continue
		}
		if len(tables) == mostTables {
			tables = append(tables, "…")
			break
		}
		tables = append(tables, name)
	}
	parts := []string{profile.For(p.Engine).Name}
	if p.Label != "" {
		parts = []string{wording.Shorten(p.Label, 2*longestName), parts[0]}
	} else if len(tables) > 0 {
		parts = append(parts, strings.Join(tables, ", "))
	}
	if p.Totals.Execution.Known() {
		parts = append(parts, p.Totals.Execution.Duration())
	}
	if p.AddedSQL != "" {
		parts = append(parts, "SQL added")
	}
	return strings.Join(parts, " · ")
}

// sharedEngine decides whether the engine that was set by hand for one plan also holds for a new one beside it.
// It does if detection takes both for the same engine, and so would make the same mistake twice.
func sharedEngine(texts []string, byHand plan.Engine) plan.Engine {
	var detected []plan.Engine
	for _, text := range texts {
		report, err := planscope.Read(text, "")
		if err != nil {
			return ""
		}
		detected = append(detected, report.Plans[0].Engine)
	}
	if len(detected) == 2 && detected[0] == detected[1] {
		return byHand
	}
	return ""
}
