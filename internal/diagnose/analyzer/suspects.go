package analyzer

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
)

// Suspect is what a rule reports. It is cheap, because a thousand partitions may each be one; only the weightiest
// of each group is put into words.
type Suspect struct {
	Group     any              // suspects of one group are one finding, and are weighed together; nil stands alone
	Operators []*plan.Operator // to mark; the first carries the badge
	Standing  Standing
	// Unproved is set if the input does not prove the cause. The finding is then told as a suspicion.
	Unproved bool

	// What a fix could save: the work of these operators, or else of Operators, less the part that would remain.
	Stake   []*plan.Operator
	Remains float64
	// Wait is elapsed time at stake that is no operator's work.
	Wait plan.Figure
	// Least is the share of the work from which this warns, if that is not WarnShare.
	Least float64
	// Size takes the share's place in a plan without times. It is relative to the rule's limit, and warns from 1.
	Size float64

	// HotKey is a key that it shows to pile rows up. No table is then to be stored by it, even if this is a trifle.
	HotKey fixes.Sample

	// Explain must change nothing but its own finding.
	Explain func() *Finding

	share float64 // of the work that a fix could save
}

// Standing says how a suspect's severity is decided.
type Standing uint8

// The standings.
const (
	Weighed   Standing = iota // by what is at stake; a trifle is left out
	Mentioned                 // the same, but a trifle is still a note
	CauseOnly                 // a note, unless it explains a warning
	Aside                     // always a note
	Certain                   // always a warning
	Fatal                     // it ended the query: critical, and before all else
)

// Report adds a suspect to those of the rule that is running.
func (a *Pass) Report(s Suspect) {
	s.share = SumShares(s.atStake()) * (1 - s.Remains)
	a.suspects = append(a.suspects, &s)
	if s.HotKey.Columns != nil {
		a.samples = append(a.samples, s.HotKey)
	}
}

// inquiry is a group of suspects on its way to becoming a finding.
type inquiry struct {
	rule     *Rule
	first    *Suspect // the weightiest
	marked   []*plan.Operator
	stake    map[*plan.Operator]bool
	share    plan.Figure // of the work
	byStage  stageShares // where that share is
	wait     plan.Figure
	size     float64
	timed    bool // the share is of measured time
	severity plan.Severity
	cause    *inquiry
	effects  []*inquiry
	finding  *Finding
}

// Past this many findings of one rule, the rest are left out: a longer list is not read.
const mostPerRule = 4

// weighSuspects groups what a rule has reported, and keeps the groups that are worth telling.
func (a *Pass) weighSuspects(rule *Rule) {
	slices.SortStableFunc(a.suspects, func(x, y *Suspect) int {
		return cmp.Or(cmp.Compare(y.share, x.share), cmp.Compare(y.Size, x.Size))
	})
	groups := map[any]*inquiry{}
	var inquiries []*inquiry
	for _, s := range a.suspects {
		c := groups[s.Group]
		if c == nil || s.Group == nil {
			c = &inquiry{rule: rule, first: s, timed: a.Timed, stake: map[*plan.Operator]bool{}, byStage: stageShares{}}
			groups[s.Group] = c
			inquiries = append(inquiries, c)
		}
		c.add(s)
	}
	for _, c := range inquiries {
		c.severity = a.severity(c)
	}
	inquiries = slices.DeleteFunc(inquiries, a.trifling)
	for _, c := range inquiries {
		c.marked = Distinct(c.marked)
	}
	inquiries = slices.DeleteFunc(inquiries, func(c *inquiry) bool { return slices.ContainsFunc(a.cases, c.retells) })
	slices.SortStableFunc(inquiries, a.byImportance)
	a.cases = append(a.cases, inquiries[:min(len(inquiries), mostPerRule)]...)
}

func (s *Suspect) atStake() []*plan.Operator {
	if s.Stake != nil {
		return s.Stake
	}
	return s.Operators
}

func (c *inquiry) add(s *Suspect) {
	c.marked = append(c.marked, s.Operators...)
	c.size, c.wait = max(c.size, s.Size), c.wait.Plus(s.Wait)
	for _, op := range s.atStake() {
		if op != nil && !c.stake[op] {
			c.stake[op] = true
			share := op.Share.Scale(1 - s.Remains)
			c.share = c.share.Plus(share)
			c.byStage[op.Stage] += share.Value
		}
	}
}

// Distinct drops the operators that are nil or listed twice.
func Distinct(operators []*plan.Operator) []*plan.Operator {
	seen := make(map[*plan.Operator]bool, len(operators))
	kept := []*plan.Operator{}
	for _, op := range operators {
		if op != nil && !seen[op] {
			seen[op] = true
			kept = append(kept, op)
		}
	}
	return kept
}

// SumShares adds up the operators' shares of the work.
func SumShares(operators []*plan.Operator) (share float64) {
	for _, op := range operators {
		if op != nil {
			share += op.Share.Value
		}
	}
	return share
}
