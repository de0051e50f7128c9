package analyzer

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// pass is the analysis of one plan.
type pass struct {
	*plan.Plan
	*plan.Lineage
	words      *profile.Profile
	scanGroups [][]*plan.Operator
	rule       *Rule // the one that is running
	suspects   []suspect
	findings   []*finding
}

func newPass(p *plan.Plan) *pass {
	return &pass{Plan: p, Lineage: plan.NewLineage(p), words: profile.Of(p), scanGroups: groupScans(p)}
}

// suspect is what a rule reports. It is cheap, because a thousand partitions may each be one; only the
// largest of each group is put into words.
type suspect struct {
	group     any              // suspects of one group are one finding; nil stands alone
	operators []*plan.Operator // the first carries the badge
	stake     []*plan.Operator // whose work is at stake, if not that of operators
	spared    float64          // the part of that work, 0 to 1, which would remain after a fix
	size      float64          // relative to the rule's threshold: from 1 on it is a warning
	origin    *plan.Operator   // a cause lies at or below it
	explain   func() *finding
	weight    float64
}

type finding struct {
	plan.Finding
	clause string // the headline without its capital and full stop
	rule   *Rule
	origin *plan.Operator
	size   float64
	cause  *finding
}

func (a *pass) report(s suspect) { a.suspects = append(a.suspects, s) }

// note reports something about the whole plan.
func (a *pass) note(size float64, f *finding) {
	a.report(suspect{size: size, explain: func() *finding { return f }})
}

// Past this many findings of one rule, the rest are counted in the last: a longer list is not read.
const mostPerRule = 6

func (a *pass) explainSuspects() {
	for i, s := range a.suspects {
		a.suspects[i].weight = sumShares(s.atStake()).Value * (1 - s.spared)
	}
	slices.SortStableFunc(a.suspects, func(x, y suspect) int {
		return cmp.Or(cmp.Compare(when(y.size >= 1), when(x.size >= 1)), cmp.Compare(y.weight, x.weight), cmp.Compare(y.size, x.size))
	})
	var groups [][]suspect
	index := map[any]int{}
	for _, s := range a.suspects {
		i, seen := index[s.group]
		if !seen || s.group == nil {
			if i = min(len(groups), mostPerRule-1); i == len(groups) {
				groups = append(groups, nil)
			}
			index[s.group] = i
		}
		if len(groups[i]) == 0 || s.size >= 1 || groups[i][0].size < 1 { // a warning does not badge harmless operators
			groups[i] = append(groups[i], s)
		}
	}
	for _, group := range groups {
		a.findings = append(a.findings, a.explain(group))
	}
}

func (s suspect) atStake() []*plan.Operator {
	if s.stake != nil {
		return s.stake
	}
	return s.operators
}

// A warning is critical if it holds half of the work, and the query is slow or the size is vast.
const (
	criticalShare = 0.5
	criticalMs    = 10_000
	criticalSize  = 100
)

func (a *pass) explain(group []suspect) *finding {
	first := group[0]
	f := first.explain()
	f.rule, f.Rule, f.Why, f.origin, f.size = a.rule, a.rule.ID, a.rule.Why, first.origin, first.size
	f.Headline = sentence(f.clause)
	var stake []*plan.Operator
	for _, s := range group {
		f.Operators = append(f.Operators, s.operators...)
		stake = append(stake, s.atStake()...)
	}
	f.Operators, f.Share = distinct(f.Operators), sumShares(distinct(stake)).Scale(1-first.spared)
	if len(group) > 1 && len(f.Operators) > len(distinct(first.operators)) {
		f.Evidence += " The same holds for " + wording.Plural(len(f.Operators)-len(distinct(first.operators)), "more operator") + "."
	}
	if f.Lines == nil && len(first.operators) > 0 {
		f.Lines = []int{first.operators[0].Line}
	}
	f.Lines = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(f.Lines, func(line int) bool { return line == 0 }))))
	switch {
	case f.size < 1:
		f.Severity = plan.Info
	case f.Share.Value >= criticalShare && (a.Totals.Execution.Value >= criticalMs || f.size >= criticalSize):
		f.Severity = plan.Critical
	default:
		f.Severity = plan.Warning
	}
	return f
}

func distinct(operators []*plan.Operator) []*plan.Operator {
	seen := make(map[*plan.Operator]bool, len(operators))
	kept := []*plan.Operator{}
	for _, op := range operators {
		if op != nil && !seen[op] {
			seen[op], kept = true, append(kept, op)
		}
	}
	return kept
}

func sumShares(operators []*plan.Operator) (share plan.Figure) {
	for _, op := range operators {
		if op != nil {
			share = share.Plus(op.Share)
		}
	}
	return share
}
