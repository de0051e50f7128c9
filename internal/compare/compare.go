// Package compare tells what changed between two plans of one query, and whether it helped.
//
// It claims only what both plans show. What is absent from a plan that is cut off, or that has only estimates,
// may still be in the query, so it is never called fixed or gone. Nothing depends on how a name is spelt or
// sorts, so two plans compare the same after they are redacted.
package compare

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// Comparison is the difference between two plans. Swapping them mirrors it, apart from a proof.
type Comparison struct {
	Verdict  string   `json:"verdict"`
	Outcome  Outcome  `json:"outcome"`
	Cautions []string `json:"cautions"` // what cannot be compared, and why

	Proof *proof.Verdict `json:"proof,omitempty"` // if the second plan is the output of a proof script

	// The rules of Warnings, by fate. A rule is fixed or unconfirmed only if it no longer warns anywhere.
	Fixed       []string `json:"fixed"`
	Unconfirmed []string `json:"unconfirmed"`
	Introduced  []string `json:"introduced"` // with those revealed
	Worse       []string `json:"worse"`
	Remaining   []string `json:"remaining"` // with those that are worse or exposed

	Warnings []Warning `json:"warnings"`
	Totals   []Total   `json:"totals"`
	Changes  []Change  `json:"changes"` // most telling first
	Pairs    []*Pair   `json:"operators"`

	// Only if both plans have their SQL.
	SQLDiff string       `json:"sql_diff,omitempty"`  // unified
	Parts   []PartChange `json:"sql_parts,omitempty"` // the largest change of time first

	Before *plan.Plan `json:"before"`
	After  *plan.Plan `json:"after"`

	workers [2]plan.Figure // of each plan: see boundingWorkers
}

// Plans compares two analyzed plans of the same engine.
func Plans(before, after *plan.Plan) (*Comparison, error) {
	if before.Engine != after.Engine {
		return nil, fmt.Errorf("one plan is from %s and the other from %s; "+
			"their operators and figures do not correspond, so compare two plans of one engine",
			profile.Of(before).Name, profile.Of(after).Name)
	}
	c := &Comparison{Before: before, After: after, Cautions: []string{}, Totals: []Total{}, Warnings: []Warning{}}
	c.workers = [2]plan.Figure{boundingWorkers(before), boundingWorkers(after)}
	c.Proof = proof.Judge(before, after)
	c.addTotals()
	m := match(c)
	m.unrelated = m.doubt()
	c.Pairs = m.pairs()
	c.Changes = m.changes()
	c.SQLDiff, c.Parts = c.sqlDiff(), c.partChanges()
	c.addWarnings(m)
	c.addCautions(m)
	c.Outcome = c.outcome()
	c.Verdict = m.verdict()
	return c, nil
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

// alike reports whether both plans have actuals or neither has, so that their figures mean the same.
func (c *Comparison) alike() bool { return c.Before.Analyzed == c.After.Analyzed }

// timed reports whether both plans give their operators' times.
func (c *Comparison) timed() bool { return c.Before.Work == plan.ByTime && c.After.Work == plan.ByTime }

// whole reports whether both pastes hold all of their plan.
func (c *Comparison) whole() bool { return !cutOff(c.Before) && !cutOff(c.After) }

// finished reports whether neither run ended in an error or was still going, which would leave its figures short.
func (c *Comparison) finished() bool { return !unfinished(c.Before) && !unfinished(c.After) }

func unfinished(p *plan.Plan) bool { return p.Error != "" || p.State.Partial() }

func cutOff(p *plan.Plan) bool {
	return p.Incomplete || slices.ContainsFunc(p.Stages, func(s *plan.Stage) bool { return s.Missing })
}

func (c *Comparison) addCautions(m *matching) {
	caution := func(text string) { c.Cautions = append(c.Cautions, text) }
	if !c.whole() {
		caution("What is missing from a paste may still be in its query. Paste the whole plan to compare the rest.")
	}
	if !c.finished() {
		caution("A run that failed stopped early, so the totals are not compared.")
	}
	switch {
	case !c.alike():
		caution("Only one plan has actuals, so only shapes and estimates are compared. " +
			"A finding that needs actuals cannot show in the other.")
	case !c.Measured() && c.Before.Engine == plan.Redshift:
		caution("Both plans have only estimates, which cannot show that a fix worked. " +
			"Redshift's costs are no measure of speed, so they are left out.")
	case !c.Measured():
		caution("Both plans have only estimates, which cannot show that the query got faster.")
	}
	if c.Proof == nil && c.Before.Proof != nil && c.Before.Proof.Original == proof.FingerprintOf(c.After) {
		caution("The first plan is from the proof of the second one's fix. Swap them to see what it proves.")
	}
	was, is := c.Before.Optimizer, c.After.Optimizer
	if was != is && was != "" && is != "" {
		caution("One plan is ORCA's and the other the Postgres planner's. Their costs are on unrelated scales.")
	}
	if m.unrelated != "" {
		caution("These plans " + m.unrelated + ", so they may be of different queries. No warning counts as fixed.")
	}
}
