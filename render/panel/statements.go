package panel

// The two statements of a comparison.

import (
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
)

const mostPartChanges = 30

// PartRows gives the table of each CTE's time, with its header, or nil if there is none.
func PartRows(c *compare.Comparison) (rows [][]string) {
	timeOf := func(part *plan.Part, absent string) string {
		switch {
		case part == nil:
			return absent
		case len(part.Operators) == 0:
			return "no work of its own"
		}
		return orDash(part.Time, plan.Figure.Duration)
	}
	for _, change := range c.Parts[:min(len(c.Parts), mostPartChanges)] {
		if before, after := change.Times(); before.Known() || after.Known() {
			rows = append(rows, []string{change.Name, timeOf(change.Before, "not there"), timeOf(change.After, "gone")})
		}
	}
	if rows == nil {
		return nil
	}
	return append([][]string{{"CTE", "Time before", "Time after"}}, rows...)
}

// Statements writes each CTE's time in both plans, and what changed in the SQL.
func (w *Panel) Statements(c *compare.Comparison) {
	if rows := PartRows(c); rows != nil {
		w.Add(`<table><caption>By CTE</caption><thead><tr><th scope="col">{}</th><th scope="col" class="number">{}</th>`+
			`<th scope="col" class="number">{}</th></tr></thead><tbody>`, rows[0][0], rows[0][1], rows[0][2])
		for _, row := range rows[1:] {
			w.Add(`<tr><th scope="row">{}</th><td class="number">{}</td><td class="number">{}</td></tr>`, row[0], row[1], row[2])
		}
		w.Add(`</tbody></table>`)
	}
	if c.SQLDiff != "" {
		w.Add(`<h3>What changed in the SQL</h3>`)
		w.Diff(hunks(c.SQLDiff))
	}
}
