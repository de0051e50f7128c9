package analyzer

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
)

// Suspect is what a rule reports. It is cheap, because a thousand partitions may each be one; only the weightiest
// of each group is put into words.
type Suspect struct {
	Group     any              // suspects of one group are one finding, and are weighed together; nil stands alone
	Operators []*plan.Operator // to mark; the first carries the badge
	Standing  Standing

	// What a fix could save: the work of these operators, or else of Operators, less the part that would remain.
	Stake   []*plan.Operator
	Remains float64
	// Wait is elapsed time at stake that is no operator's work.
	Wait plan.Figure
	// Least is the share of the work from which this warns, if that is not WarnShare.
	Least float64
	// Size takes the share's place in a plan without times. It is relative to the rule's limit, and warns from 1.
	Size float64

	Explain func() *Finding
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

// The shares of the work, and in a plan without times the sizes, that decide a finding's severity.
const (
	NoteShare     = 0.1
	WarnShare     = 0.2
	CriticalShare = 0.5
	CriticalMs    = 10_000 // a shorter query has nothing critical
	NoteSize      = 0.25
	CriticalSize  = 100
)

// Report adds a suspect to those of the rule that is running.
func (a *Pass) Report(s Suspect) { a.suspects = append(a.suspects, s) }

// inquiry is a group of suspects on its way to becoming a finding.
type inquiry struct {
	rule     *Rule
	first    Suspect // the weightiest
	marked   []*plan.Operator
	stake    map[*plan.Operator]bool
	share    plan.Figure // of the work
	wait     plan.Figure
	size     float64
	severity plan.Severity
	cause    *inquiry
	effects  []*inquiry
	finding  *Finding
}

// Past this many findings of one rule, the rest are left out: a longer list is not read.
const mostPerRule = 4

func (a *Pass) weighSuspects(rule *Rule) {
	groups := map[any]*inquiry{}
	var inquiries []*inquiry
	for _, s := range byWeight(a.suspects) {
		c := groups[s.Group]
		if c == nil || s.Group == nil {
			c = &inquiry{rule: rule, first: s, stake: map[*plan.Operator]bool{}}
			groups[s.Group], inquiries = c, append(inquiries, c)
		}
		c.add(s)
	}
	for _, c := range inquiries {
		c.marked, c.severity = Distinct(c.marked), a.severity(c)
	}
	inquiries = slices.DeleteFunc(inquiries, func(c *inquiry) bool { return a.trifling(c) || a.yields(c) })
	slices.SortStableFunc(inquiries, a.byImportance)
	a.cases = append(a.cases, inquiries[:min(len(inquiries), mostPerRule)]...)
}

func byWeight(suspects []Suspect) []Suspect {
	type weighed struct {
		Suspect
		share float64
	}
	list := make([]weighed, len(suspects))
	for i, s := range suspects {
		list[i] = weighed{s, SumShares(s.atStake()) * (1 - s.Remains)}
	}
	slices.SortStableFunc(list, func(x, y weighed) int { return cmp.Or(cmp.Compare(y.share, x.share), cmp.Compare(y.Size, x.Size)) })
	for i := range list {
		suspects[i] = list[i].Suspect
	}
	return suspects
}

func (s Suspect) atStake() []*plan.Operator {
	if s.Stake != nil {
		return s.Stake
	}
	return s.Operators
}

func (c *inquiry) add(s Suspect) {
	c.marked = append(c.marked, s.Operators...)
	c.size, c.wait = max(c.size, s.Size), c.wait.Plus(s.Wait)
	for _, op := range s.atStake() {
		if op != nil && !c.stake[op] {
			c.stake[op] = true
			c.share = c.share.Plus(op.Share.Scale(1 - s.Remains))
		}
	}
}

// saves is the elapsed time that a fix could save at most.
func (a *Pass) saves(c *inquiry) plan.Figure {
	if c.wait.Known() || !a.Timed {
		return c.wait.As(plan.AtMost)
	}
	if a.Profile.TimeIsCPU {
		return c.share.Times(a.Clock.Run).As(plan.AtMost)
	}
	return c.share.Times(a.Clock.Work).As(plan.AtMost)
}

// weight is the part of the whole that is at stake, by the best measure that the plan has.
func (a *Pass) weight(c *inquiry) float64 {
	switch whole := a.Clock.Elapsed; {
	case whole.Known() && (a.Timed || c.wait.Known()):
		return a.saves(c).Per(whole).Value
	case c.wait.Known():
		return min(c.wait.Per(a.Clock.Work).Value, 1)
	case !a.Timed && a.Profile.CostsOmitMoving:
		return 0 // which leaves the order to the sizes
	}
	return c.share.Value
}

// pressure is what is at stake against what it takes to warn.
func (a *Pass) pressure(c *inquiry) float64 {
	switch {
	case c.wait.Known():
		return a.weight(c) / cmp.Or(c.first.Least, WarnShare)
	case !a.Timed:
		return c.size
	}
	// Delivering a result that the user asked for does not make the other work any less worth saving.
	share := c.share.Value
	if !c.stake[a.Result()] {
		share /= max(1-a.Clock.Delivery, NoteShare)
	}
	return share / cmp.Or(c.first.Least, WarnShare)
}

func (a *Pass) severity(c *inquiry) plan.Severity {
	standing := c.first.Standing
	switch {
	case standing == Fatal:
		return plan.Critical
	case standing == Aside, standing == CauseOnly, standing != Certain && (a.pressure(c) < 1 || a.negligible(c)):
		return plan.Info
	case a.Timed && a.weight(c) >= CriticalShare && a.Clock.Elapsed.Or(a.Clock.Work).Value >= CriticalMs:
		return plan.Critical
	case !a.Timed && c.size >= CriticalSize:
		return plan.Critical
	}
	return plan.Warning
}

// negligible reports whether a fix would hardly be felt, however large its share of the work.
func (a *Pass) negligible(c *inquiry) bool {
	if !a.Timed || c.wait.Known() {
		return false
	}
	mostlyStarting := a.Clock.Run.Value < NoteShare*a.Clock.Elapsed.Value
	return mostlyStarting || c.share.Times(a.Clock.Work).Value < QuickMs
}

func (a *Pass) trifling(c *inquiry) bool {
	switch {
	case c.first.Standing != Weighed || c.severity != plan.Info:
		return false
	case !a.Timed:
		return c.size < NoteSize
	}
	return a.negligible(c) || a.pressure(c) < NoteShare/WarnShare
}

// yields reports whether a better rule's warning is about the same operator, or the same wait.
func (a *Pass) yields(c *inquiry) bool {
	return slices.ContainsFunc(a.cases, func(other *inquiry) bool {
		if other.severity == plan.Info || !c.rule.Fallback && !slices.Contains(c.rule.YieldsTo, other.rule) {
			return false
		}
		if len(c.marked) == 0 {
			return other.wait.Known()
		}
		return other.stake[c.marked[0]] || !c.rule.Fallback && slices.Contains(other.marked, c.marked[0])
	})
}

// Distinct drops the operators that are nil or listed twice.
func Distinct(operators []*plan.Operator) []*plan.Operator {
	seen := make(map[*plan.Operator]bool, len(operators))
	kept := []*plan.Operator{}
	for _, op := range operators {
		if op != nil && !seen[op] {
			seen[op], kept = true, append(kept, op)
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
