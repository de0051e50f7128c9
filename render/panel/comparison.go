package panel

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
)

// Sides names the two plans of a comparison.
var Sides = [2]string{"Before", "After"}

// Tags marks each operator that differs with a sign and a word, so that colour is not needed.
func Tags(c *compare.Comparison) map[*plan.Operator]graph.Tag {
	tags := map[*plan.Operator]graph.Tag{}
	for _, pair := range c.Pairs {
		switch class := string(pair.Status); pair.Status {
		case compare.Added:
			tags[pair.After] = graph.Tag{Class: class, Text: "+ added"}
		case compare.Removed:
			tags[pair.Before] = graph.Tag{Class: class, Text: "− removed"}
		case compare.Changed:
			tags[pair.Before] = graph.Tag{Class: class, Text: "≠ now " + pair.Now}
			tags[pair.After] = graph.Tag{Class: class, Text: "≠ was " + pair.Was}
		case compare.Unmatched:
			tags[pair.Operator()] = graph.Tag{Class: class, Text: "? no match"}
		case compare.Same:
		}
	}
	return tags
}

// on writes about one side of a comparison.
func (w *Panel) on(c *compare.Comparison, side int) *Panel {
	w.Plan, w.Side = [2]*plan.Plan{c.Before, c.After}[side], side
	return w
}

// ComparisonSummary writes the verdict, its cautions and both plans' notices.
func (w *Panel) ComparisonSummary(c *compare.Comparison) {
	verdict := text(c.Verdict)
	if c.Proof != nil {
		headline, rest, _ := strings.Cut(c.Verdict, ". ")
		verdict = markup.Of(`<b>{}.</b> {}`, headline, rest)
	}
	w.Add(`<p class="verdict {}">{}</p>`, markup.If(c.Alarming(), "sick"), verdict)
	for _, caution := range c.Cautions {
		w.Add(`<p class="caution">{}</p>`, caution)
	}
	for side, name := range Sides {
		w.on(c, side).Notices(name + ": ")
	}
}

// Fates gives the heading over the warnings of each fate, in the order in which they are listed.
var Fates = []struct {
	Fate    compare.Fate
	Heading string
}{
	{compare.Fixed, "Fixed"}, {compare.Introduced, "Introduced"}, {compare.Worse, "Worse"},
	{compare.Revealed, "Shown only in the second plan"}, {compare.Remaining, "Remaining"},
	{compare.Exposed, "Next to look at"}, {compare.Unconfirmed, "No longer shown"},
}

// Comparison writes the findings that went, came and stayed, the totals and the changes.
func (w *Panel) Comparison(c *compare.Comparison) {
	for _, group := range Fates {
		heading := markup.Of(`<h3>{}</h3>`, group.Heading)
		for _, warning := range c.Warnings {
			if warning.Fate == group.Fate {
				w.Add(`{}`, heading)
				w.comparedWarning(c, warning)
				heading = ""
			}
		}
	}
	w.totals(c)
	if len(c.Changes) > 0 {
		w.Add(`<h3>What changed</h3><ul>`)
		for _, change := range c.Changes {
			w.Add(`<li>{}</li>`, change.Message)
		}
		w.Add(`</ul>`)
	}
}

func (w *Panel) comparedWarning(c *compare.Comparison, warning compare.Warning) {
	if warning.After != nil {
		w.on(c, 1).Finding(warning.After, false)
	} else {
		w.on(c, 0).Finding(warning.Before, false)
	}
	if warning.Note != "" {
		w.Add(`<p class="quiet">{}</p>`, warning.Note)
	}
}

// ShownTotals leaves out those that are zero on both sides.
func ShownTotals(c *compare.Comparison) []compare.Total {
	return slices.DeleteFunc(slices.Clone(c.Totals), func(t compare.Total) bool { return t.Before.Value == 0 && t.After.Value == 0 })
}

func (w *Panel) totals(c *compare.Comparison) {
	totals := ShownTotals(c)
	if len(totals) == 0 {
		return
	}
	w.Add(`<h3>Totals</h3><table><thead><tr><td></td><th scope="col" class="number">Before</th>` +
		`<th scope="col" class="number">After</th><td></td></tr></thead><tbody>`)
	for _, t := range totals {
		w.Add(`<tr><th scope="row">{}</th><td class="number">{}</td><td class="number">{}</td><td>{}</td></tr>`,
			t.Name, t.Format(t.Before), t.Format(t.After), string(t.Trend))
	}
	w.Add(`</tbody></table>`)
}

// MostDifferences is the length of the table of differences.
const MostDifferences = 30

// Differences writes what changed in the SQL, and the operators that differ most.
func (w *Panel) Differences(c *compare.Comparison) {
	w.Statements(c)
	pairs := c.Largest(MostDifferences)
	if len(pairs) == 0 {
		w.Add(`<p class="quiet">No operator differs.</p>`)
		return
	}
	w.Add(`<table><caption>The largest differences</caption><thead><tr><th scope="col">Operator</th>` +
		`<th scope="col">Change</th>`)
	for _, name := range DifferenceColumns(c) {
		w.Add(`<th scope="col" class="number">{}</th>`, name)
	}
	w.Add(`</tr></thead><tbody>`)
	for _, pair := range pairs {
		op, side := pair.After, 1
		if op == nil {
			op, side = pair.Before, 0
		}
		w.Add(`<tr><th scope="row">{}</th><td>{}</td>`, w.on(c, side).operator(op), pair.Summary())
		for _, cell := range DifferenceCells(c, pair) {
			w.Add(`<td class="number">{}</td>`, cell)
		}
		w.Add(`</tr>`)
	}
	w.Add(`</tbody></table>`)
}

// DifferenceColumns names the figures that both plans have.
func DifferenceColumns(c *compare.Comparison) []string {
	if c.Measured() {
		return []string{"Rows before", "Rows after", "Time before", "Time after"}
	}
	return []string{"Estimated rows before", "Estimated rows after"}
}

// DifferenceCells fills those columns for one operator.
func DifferenceCells(c *compare.Comparison, pair *compare.Pair) []string {
	cells := []string{orDash(c.Rows(pair.Before), plan.Figure.Count), orDash(c.Rows(pair.After), plan.Figure.Count)}
	if !c.Measured() {
		return cells
	}
	for _, op := range []*plan.Operator{pair.Before, pair.After} {
		var time plan.Figure
		if op != nil {
			time = op.Time
		}
		cells = append(cells, orDash(time, plan.Figure.Duration))
	}
	return cells
}
