package analyzer

// Giving findings the user's statement, fixed. Package rewrite knows nothing of rules: a rewrite belongs to a finding if
// it relieves the operators that the finding has at stake.

import (
	"slices"

	"github.com/planscope/planscope/internal/rewrite"
	"github.com/planscope/planscope/plan"
)

// Each proposal reads the statement several times, and few people get past the first.
const mostProposals = 3

// Rewrites lists what could be done to the statement first, the likeliest to save most at the top.
func (a *Pass) Rewrites() []rewrite.Step {
	if !a.soughtRewrites {
		a.rewriter, a.soughtRewrites = rewrite.For(a.Plan, a.Catalog, a.Dearness), true
	}
	return a.rewriter.Steps()
}

// Claim reports whether the work that a step would save is still to be explained. Suspicions about it are then dropped.
func (a *Pass) Claim(step rewrite.Step) bool {
	explains := func(c *inquiry) bool { return c.severity != plan.Info && !c.first.Unproved && c.isRelievedBy(step) }
	if slices.ContainsFunc(a.cases, explains) {
		return false
	}
	a.cases = slices.DeleteFunc(a.cases, func(c *inquiry) bool { return c.first.Unproved && c.isRelievedBy(step) })
	return true
}

// offerRewrites gives each warning the statement that cures it. One statement serves all the findings that it cures.
func (a *Pass) offerRewrites() {
	var proposals []*rewrite.Proposal
	for _, c := range a.cases {
		if c.severity == plan.Info || c.cause != nil || !slices.ContainsFunc(a.Rewrites(), c.isRelievedBy) {
			continue
		}
		place := slices.IndexFunc(proposals, func(p *rewrite.Proposal) bool { return slices.ContainsFunc(p.Steps, c.isRelievedBy) })
		if place < 0 && len(proposals) < mostProposals {
			if p := a.rewriter.Propose(c.isRelievedBy); p != nil {
				place, proposals = len(proposals), append(proposals, p)
			}
		}
		if place >= 0 {
			c.offer(proposals[place])
		}
	}
}

// isRelievedBy reports whether a step would take away much of what a finding, or its effects, have at stake.
func (c *inquiry) isRelievedBy(step rewrite.Step) bool {
	const much = 0.25
	relieved := 0.0
	for _, op := range step.Relieves {
		if c.stake[op] || slices.Contains(c.marked, op) {
			relieved += op.Share.Value
		}
	}
	isEffectRelieved := slices.ContainsFunc(c.effects, func(effect *inquiry) bool { return effect.isRelievedBy(step) })
	return relieved > 0 && relieved >= much*c.share.Value || isEffectRelieved
}

// offer puts a rewrite first, and drops the sketches that it makes real. It is first for a suspicion too, since it changes
// no table and its proof is the check. Only the statistics of a misled planner come before it.
func (c *inquiry) offer(p *rewrite.Proposal) {
	f, place := c.finding, 0
	f.Fixes = slices.DeleteFunc(f.Fixes, func(fix plan.Fix) bool { return fix.Sketch })
	if len(f.Fixes) > 0 && c.rule.Answer == Misled && f.Fixes[0].Action == plan.Analyze {
		place = 1
	}
	f.Fixes = slices.Insert(f.Fixes, place, plan.Fix{Kind: plan.RewriteFix, Advice: p.Advice(), Rewrite: &p.Rewrite})
}
