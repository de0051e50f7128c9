package report

import (
	"fmt"

	"github.com/planscope/planscope/compare"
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
	headlines := func(p *plan.Plan, rules []string) (items []string) {
		for _, rule := range rules {
			items = append(items, rule+": "+compare.Warning(p, rule).Headline)
		}
		return items
	}
	w.list("Fixed", headlines(c.Before, c.Fixed))
	w.list("Introduced", headlines(c.After, c.Introduced))
	w.list("Remaining", headlines(c.After, c.Remaining))
	rows := [][]string{{"Total", "Before", "After", "Trend"}}
	for _, t := range c.Totals {
		rows = append(rows, []string{t.Name, t.Format(t.Before), t.Format(t.After), string(t.Trend)})
	}
	w.table(rows)
	var changes []string
	for _, change := range c.Changes {
		changes = append(changes, change.Message)
	}
	w.list("What changed", changes)
	rows = [][]string{append([]string{"Operator", "Change"}, panel.DifferenceColumns(c)...)}
	for _, pair := range c.Largest(10) {
		op := pair.After
		if op == nil {
			op = pair.Before
		}
		rows = append(rows, append([]string{wording.Title(op), string(pair.Status)}, panel.DifferenceCells(c, pair)...))
	}
	if len(rows) > 1 {
		w.table(rows)
	}
}
