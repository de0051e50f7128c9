package report

import (
	"cmp"
	"fmt"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

// Comparison writes the verdict, the findings that went and came, and what changed.
func (w *Prose) Comparison(c *compare.Comparison) {
	w.wrap("", "", c.Verdict)
	w.gap()
	cautions := append([]string{}, c.Cautions...)
	for side, p := range []*plan.Plan{c.Before, c.After} {
		for _, notice := range p.Notices {
			cautions = append(cautions, fmt.Sprintf("%s, line %d: %s", panel.Sides[side], notice.Line, notice.Message))
		}
	}
	w.list("Cautions", cautions)
	for _, group := range panel.Fates {
		var items []string
		for _, warning := range c.Warnings {
			if warning.Fate == group.Fate {
				items = append(items, warning.Rule+": "+cmp.Or(warning.After, warning.Before).Headline+" "+warning.Note)
			}
		}
		w.list(group.Heading, items)
	}
	rows := [][]string{{"Total", "Before", "After", "Trend"}}
	for _, t := range c.Totals {
		rows = append(rows, []string{t.Name, t.Format(t.Before), t.Format(t.After), string(t.Trend)})
	}
	if len(rows) > 1 {
		w.table(rows)
	}
	var changes []string
	for _, change := range c.Changes {
		changes = append(changes, change.Message)
	}
	w.list("What changed", changes)
	rows = [][]string{append([]string{"Operator", "Change"}, panel.DifferenceColumns(c)...)}
	for _, pair := range c.Largest(10) {
		cells := []string{wording.Title(pair.Operator()), pair.Summary()}
		rows = append(rows, append(cells, panel.DifferenceCells(c, pair)...))
	}
	if len(rows) > 1 {
		w.table(rows)
	}
}
