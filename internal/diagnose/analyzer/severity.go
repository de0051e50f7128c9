package analyzer

// How much a finding matters. A rule does not say: it follows from the work that the rule has put at stake.

import (
	"cmp"

	"github.com/planscope/planscope/plan"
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

// notePressure is the pressure from which a finding in a plan with times is a note.
const notePressure = NoteShare / WarnShare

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

// pressure is what is at stake against what it takes to warn, so a finding warns from 1.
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
	case standing == Aside || standing == CauseOnly:
		return plan.Info
	case standing != Certain && (a.pressure(c) < 1 || a.negligible(c)):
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

// trifling reports whether a finding is not even worth a note.
func (a *Pass) trifling(c *inquiry) bool {
	switch {
	case c.first.Standing != Weighed || c.severity != plan.Info:
		return false
	case !a.Timed:
		return c.size < NoteSize
	}
	return a.negligible(c) || a.pressure(c) < notePressure
}
