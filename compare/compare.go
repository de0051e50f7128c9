// Package compare tells what changed between two plans of one query, and whether it helped.
package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Comparison is the difference between two plans. Swapping them mirrors it.
type Comparison struct {
	Verdict  string   `json:"verdict"`
	Cautions []string `json:"cautions"` // what cannot be compared, and why

	// Rules that warn only before, only after, and in both.
	Fixed      []string `json:"fixed"`
	Introduced []string `json:"introduced"`
	Remaining  []string `json:"remaining"`

	Totals  []Total  `json:"totals"`
	Changes []Change `json:"changes"` // most telling first
	Pairs   []*Pair  `json:"operators"`

	Before *plan.Plan `json:"before"`
	After  *plan.Plan `json:"after"`
}

// Change is one difference in how the query runs.
type Change struct {
	Kind    string `json:"kind"` // distribution, join-method, join-order, join-sides, pruning, table or stages
	Message string `json:"message"`
}

// Status is what became of an operator.
type Status string

// The statuses.
const (
	Same    Status = "same"
	Changed Status = "changed"
	Added   Status = "added"
	Removed Status = "removed"
)

// Pair is one operator in both plans. Before is nil if it was added, and After if it was removed.
type Pair struct {
	Before *plan.Operator `json:"before"`
	After  *plan.Operator `json:"after"`
	Status Status         `json:"status"`
	Was    string         `json:"was,omitempty"` // what changed, before
	Now    string         `json:"now,omitempty"` // and after
}

// Plans compares two analyzed plans of the same engine.
func Plans(before, after *plan.Plan) (*Comparison, error) {
	if before.Engine != after.Engine {
		return nil, fmt.Errorf("one plan is from %s and the other from %s; their operators and figures do not correspond, so compare two plans of one engine",
			profile.Of(before).Name, profile.Of(after).Name)
	}
	c := &Comparison{Before: before, After: after, Cautions: []string{}, Changes: []Change{}}
	m := match(before, after)
	c.Pairs = m.pairs
	for _, pair := range c.Pairs {
		c.judge(pair)
	}
	was, is := warnings(before), warnings(after)
	c.Fixed, c.Introduced, c.Remaining = without(was, is), without(is, was), without(was, without(was, is))
	c.addTotals()
	c.addChanges(m)
	c.addCautions(m)
	c.Verdict = c.verdict()
	return c, nil
}

func warnings(p *plan.Plan) (rules []string) {
	for _, f := range p.Findings {
		if f.Alarms() && !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func without(rules, others []string) []string {
	return slices.DeleteFunc(append([]string{}, rules...), func(rule string) bool { return slices.Contains(others, rule) })
}

// Warning returns p's most important warning of a rule, or nil.
func Warning(p *plan.Plan, rule string) *plan.Finding {
	for _, f := range p.Findings {
		if f.Rule == rule && f.Alarms() {
			return f
		}
	}
	return nil
}

// Rows gives an operator's rows in the terms that both plans have.
func (c *Comparison) Rows(op *plan.Operator) plan.Figure {
	switch {
	case op == nil:
		return plan.Figure{}
	case c.Measured():
		return op.Rows
	}
	return op.EstimatedRows
}

// Measured reports whether both plans have actuals.
func (c *Comparison) Measured() bool { return c.Before.Analyzed && c.After.Analyzed }

// Rows that differ by less than this factor, or by fewer than these, are no change worth marking.
const (
	rowsFactor = 2
	fewRows    = 100
)

func (c *Comparison) judge(pair *Pair) {
	was, is := pair.Before, pair.After
	if was == nil || is == nil {
		return
	}
	before, after := c.Rows(was), c.Rows(is)
	pair.Status = Changed
	switch {
	case was.Name != is.Name:
		pair.Was, pair.Now = was.Name, is.Name
	case was.Kind == plan.Join && was.Joins.Label != is.Joins.Label:
		pair.Was, pair.Now = was.Joins.Label, is.Joins.Label
	case was.Table != is.Table:
		pair.Was, pair.Now = was.Table, is.Table
	case (was.SpillLine > 0) != (is.SpillLine > 0) && c.Measured():
		place := map[bool]string{true: "on disk", false: "in memory"}
		pair.Was, pair.Now = place[was.SpillLine > 0], place[is.SpillLine > 0]
	case differ(before, after, rowsFactor, fewRows):
		pair.Was, pair.Now = before.Rows(), after.Rows()
	case was.Reads != nil && is.Reads != nil && was.Predicate != is.Predicate && plain(was.Predicate) != plain(is.Predicate):
		pair.Was, pair.Now = cmp.Or(wording.Shorten(was.Predicate, 60), "unfiltered"), cmp.Or(wording.Shorten(is.Predicate, 60), "unfiltered")
	default:
		pair.Status = Same
	}
}

// differ reports whether two known figures are apart by a factor and by an amount.
func differ(a, b plan.Figure, factor, amount float64) bool {
	low, high := min(a.Value, b.Value), max(a.Value, b.Value)
	return a.Known() && b.Known() && high >= factor*low && high-low >= amount
}

func (c *Comparison) addCautions(m *matching) {
	caution := func(text string) { c.Cautions = append(c.Cautions, text) }
	switch {
	case c.Before.Analyzed != c.After.Analyzed:
		caution("Only one plan has actuals, so only shapes and estimates are compared. A finding that needs actuals cannot show in the other.")
	case !c.Measured() && c.Before.Engine == plan.Redshift:
		caution("Both plans have only estimates. Redshift's costs are no measure of speed, so they are left out.")
	case !c.Measured():
		caution("Both plans have only estimates, which cannot show that the query got faster.")
	}
	if was, is := c.Before.Optimizer, c.After.Optimizer; was != is && was != "" && is != "" {
		caution("One plan is ORCA's and the other the Postgres planner's. Their costs are on unrelated scales.")
	}
	if !m.related {
		caution("These plans have no table in common, so they may be of different queries.")
	}
}
