// Package analyzer follows a query's time from the top down. It splits the elapsed time, shares the work out
// among the operators, lets each rule say which of that work it can explain, ranks the explanations by the time
// that their fixes could save, and tells the first as one story.
//
// This package is the machinery. What is known about slow queries is in package rules.
package analyzer

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/internal/rewrite"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Rule is one check.
type Rule struct {
	ID    string
	Title string
	// Answer is the kind of reason that it gives. Overlapping findings are settled by that.
	Answer Answer
	Why    string // it matters; shown with each finding
	// When says when it fires, for the manual. It is a format with a %v for each of the Thresholds. They are kept
	// apart so that a rule is constant data, which takes no code and no time to set up.
	When       string
	Thresholds []any
	Engines    []plan.Engine // whose plans hold the evidence; nil for all
	// Alert is the engine's own alert for the same fault, which the rule's findings then cite.
	Alert plan.AlertKind
	// Inherent marks a fault of the query or its data, which better estimates would not cure.
	Inherent bool
	// Fallback marks a rule that says little more than where the time is, and so yields to any earlier warning there.
	Fallback bool
	// NeedsWholeRun marks a rule that would take rows that have yet to come for rows that were dropped.
	NeedsWholeRun bool
	Run           func(*Pass)
}

// Condition is When with its thresholds filled in.
func (r *Rule) Condition() string { return fmt.Sprintf(r.When, r.Thresholds...) }

func (r *Rule) appliesTo(p *plan.Plan) bool {
	if r.NeedsWholeRun && p.State.Partial() {
		return false
	}
	return r.Engines == nil || slices.Contains(r.Engines, p.Engine)
}

// Context is what is known apart from the plan.
type Context struct {
	Catalog *catalog.Catalog // may be nil
	// InWorkload is set if the plan is one of many. The keys that suit it alone are then left unworded, since those of
	// all the plans have yet to be weighed.
	InWorkload bool
}

// Pass is the analysis of one plan, as the rules see it.
type Pass struct {
	*plan.Plan
	*plan.Lineage
	Context
	Profile *profile.Profile
	Timed   bool // shares are of measured time
	// ScanGroups lists the scans, with the partitions that one Append reads together.
	ScanGroups [][]*plan.Operator
	Clock      Clock

	suspects []*Suspect // of the rule that is running
	cases    []*inquiry // of the rules so far; after rank, in the order in which they are told
	tables   map[plan.Table]*fixes.Table
	samples  []fixes.Sample // of the keys that the rules have found to be skewed
	dearness []float64      // by operator

	rewriter       *rewrite.Rewriter
	soughtRewrites bool
}

// Analyze analyzes a plan of which nothing else is known.
func Analyze(p *plan.Plan, rules []*Rule) { Context{}.Analyze(p, rules) }

// Analyze fills in the shares, totals, findings and verdict of a parsed plan.
func (c Context) Analyze(p *plan.Plan, rules []*Rule) {
	a := &Pass{
		Plan: p, Lineage: plan.NewLineage(p), Context: c, Profile: profile.Of(p), ScanGroups: groupScans(p),
		tables: map[plan.Table]*fixes.Table{},
	}
	a.measurePace()
	a.setWaitsAside()
	shareWork(p)
	shareParts(p)
	a.Timed = p.Work == plan.ByTime
	addTotals(p)
	addFunnel(p)
	markCriticalPath(p)
	a.splitElapsed()
	a.checkTimeline()
	for _, rule := range rules {
		if rule.appliesTo(p) {
			a.suspects = nil
			rule.Run(a)
			a.weighSuspects(rule)
		}
	}
	a.rank()
	a.explain()
	a.settleFixes()
	a.offerRewrites()
	a.findStrengths()
	a.giveVerdict()
}

// Describe names op's rows for a sentence.
func (a *Pass) Describe(op *plan.Operator) string { return wording.Rows(a.Lineage, op) }

// groupScans gives each scan a group of its own, unless it is one of the partitions under an Append. One operator,
// such as a Result, may stand between the two.
func groupScans(p *plan.Plan) (groups [][]*plan.Operator) {
	type key struct {
		table plan.Table
		union *plan.Operator
	}
	index := map[key]int{}
	for _, op := range p.Operators {
		if op.Reads == nil {
			continue
		}
		union := op.Parent
		if union != nil && union.Kind != plan.Union {
			union = union.Parent
		}
		if op.Reads.PartitionOf != "" && union != nil {
			siblings := key{op.Reads.Table, union}
			if i, seen := index[siblings]; seen {
				groups[i] = append(groups[i], op)
				continue
			}
			index[siblings] = len(groups)
		}
		groups = append(groups, []*plan.Operator{op})
	}
	return groups
}
