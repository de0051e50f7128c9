package report

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

const longestDiff = 20_000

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
		w.warnings(c, group.Fate, group.Heading)
	}
	rows := [][]string{{"Total", "Before", "After", "Trend"}}
	for _, t := range panel.ShownTotals(c) {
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
	if parts := panel.PartRows(c); parts != nil {
		w.table(parts)
	}
	if c.SQLDiff != "" {
		w.heading(2, "What changed in the SQL")
		w.code(wording.Shorten(strings.TrimSuffix(c.SQLDiff, "\n"), longestDiff))
		w.gap()
	}
	rows = [][]string{append([]string{"Operator", "Change"}, panel.DifferenceColumns(c)...)}
	for _, pair := range c.Largest(10) {
		cells := []string{wording.Title(pair.Operator()), pair.Summary()}
		rows = append(rows, append(cells, panel.DifferenceCells(c, pair)...))
	}
	if len(rows) > 1 {
		w.table(rows)
	}
}

// warnings writes those of one fate. The second plan's are still to be dealt with, so they have their evidence and
// fixes. The first plan's have their evidence, to show what was wrong.
func (w *Prose) warnings(c *compare.Comparison, fate compare.Fate, heading string) {
	var gone []string
	for _, warning := range c.Warnings {
		switch {
		case warning.Fate != fate:
		case warning.After == nil:
			gone = append(gone, warning.Before.Headline+" "+warning.Before.Evidence+" "+warning.Note)
		default:
			w.finding(c.After, warning.After, heading, warning.Note)
		}
	}
	w.list(heading, gone)
}
