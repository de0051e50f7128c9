package analyzer

// How a rule puts a finding into words.

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Finding is a finding while a rule words it.
type Finding struct {
	plan.Finding
	clause string // the headline without its capital and full stop
}

// Say starts a finding with its headline, as a clause in lower case. A user's name at its start keeps its case.
func Say(measured bool, format string, args ...any) *Finding {
	f := &Finding{clause: fmt.Sprintf(format, args...)}
	f.Measured, f.Headline = measured, f.clause+"."
	if format[0] != '%' || wording.IsDescription(f.clause) {
		f.Headline = wording.Capitalize(f.Headline)
	}
	return f
}

// Because adds a sentence of evidence.
func (f *Finding) Because(format string, args ...any) *Finding {
	f.Evidence = strings.TrimSpace(f.Evidence + " " + fmt.Sprintf(format, args...))
	return f
}

// At adds the lines that hold the evidence. A 0 is passed over.
func (f *Finding) At(lines ...int) *Finding {
	f.Lines = append(f.Lines, lines...)
	return f
}

// But adds what the plan cannot tell, or what a fix risks.
func (f *Finding) But(caveat string) *Finding {
	if !strings.Contains(f.Caveat, caveat) {
		f.Caveat = strings.TrimSpace(f.Caveat + " " + caveat)
	}
	return f
}

// Propose adds a way out. Whether it is offered is settled later, together with those of the other findings.
func (f *Finding) Propose(fix plan.Fix) *Finding {
	f.Fixes = append(f.Fixes, fix)
	return f
}

// Fix adds advice that has no SQL.
func (f *Finding) Fix(advice string) *Finding { return f.Propose(plan.Fix{Advice: advice}) }

// Sketch adds advice to rewrite the query, with the shape of that if one can be given.
func (f *Finding) Sketch(advice, shape string) *Finding {
	return f.Propose(plan.Fix{Advice: advice, SQL: shape, Sketch: shape != ""})
}

// ChangesResult marks the last fix as one that gives another result. It then comes after those that keep it.
func (f *Finding) ChangesResult() *Finding {
	f.Fixes[len(f.Fixes)-1].Changes = true
	return f
}

// Offer proposes an action. It is left out if the engine lacks it, or if the tables do not allow it.
func (f *Finding) Offer(action plan.Action, targets ...plan.Target) *Finding {
	return f.Propose(plan.Fix{Action: action, Targets: targets})
}

// Otherwise gives the last fix an alternative, for when it and its earlier alternatives are left out.
func (f *Finding) Otherwise(alternative plan.Fix) *Finding {
	last := &f.Fixes[len(f.Fixes)-1]
	for last.Otherwise != nil {
		last = last.Otherwise
	}
	last.Otherwise = &alternative
	return f
}

// explain has the rules word their findings.
func (a *Pass) explain() {
	for i, c := range a.cases {
		f := c.first.Explain()
		c.finding = f
		f.ID, f.Rule, f.Why = "f"+strconv.Itoa(i+1), c.rule.ID, c.rule.Why
		f.Severity, f.Operators, f.SQLLines = c.severity, c.marked, plan.SQLLinesOf(c.marked)
		f.Measured = f.Measured && !slices.ContainsFunc(c.marked, restsOnEstimates)
		if c.first.Unproved {
			f.doubt()
		}
		if c.saysOnlyWhere() && len(c.marked) > 0 {
			f.Because("%s", a.Quote(c.marked[0]))
		}
		a.addStake(f, c)
		a.citeAlerts(f, c)
		if c.cause != nil {
			// Its own cure would be wasted, or even harmful, once the cause is gone.
			f.Cause = c.cause.finding.ID
			f.Fixes = []plan.Fix{{Advice: "Fix its cause first: " + c.cause.finding.clause + "."}}
			f.Caveat = ""
		}
		f.Lines = slices.DeleteFunc(append([]int{}, f.Lines...), func(line int) bool { return line == 0 })
		if len(f.Lines) == 0 && len(c.marked) > 0 {
			f.Lines = []int{c.marked[0].Line}
		}
		slices.Sort(f.Lines)
		f.Lines = slices.Compact(f.Lines)
		a.Findings = append(a.Findings, &f.Finding)
	}
}

// saysOnlyWhere reports whether a warning leaves it to the reader to see the cause, in the SQL of its operator.
func (c *inquiry) saysOnlyWhere() bool {
	vague := c.rule.Fallback || c.first.Unproved || c.rule.Answer == Symptom
	return vague && c.cause == nil && c.severity != plan.Info
}

// settleFixes reconciles the fixes of all the findings, and words those that stand.
func (a *Pass) settleFixes() {
	a.describeTables()
	reconciler := fixes.Reconciler{Policy: a.policy(), Table: a.table}
	for _, c := range a.cases {
		f, proposals := c.finding, c.finding.Fixes
		f.Fixes = nil
		sort.SliceStable(proposals, func(i, j int) bool { return !proposals[i].Changes && proposals[j].Changes })
		for _, proposed := range proposals {
			outcome := reconciler.Reconcile(proposed)
			for _, refusal := range outcome.Refusals {
				f.But(refusal.String())
			}
			if outcome.Fix != nil {
				a.word(f, *outcome.Fix)
			}
		}
	}
}

func (a *Pass) word(f *Finding, fix plan.Fix) {
	if a.InWorkload && fix.Action.MovesLess() {
		f.Propose(fix)
		return
	}
	f.Propose(a.policy().Word(fix))
	if fix.Sketch && a.SQL == "" {
		f.But("Add the query's SQL to get the whole query instead of a sketch, where it can be rewritten safely.")
	}
	for _, caveat := range a.policy().Caveats(fix) {
		f.But(caveat)
	}
}

// restsOnEstimates reports whether the rows that op takes in or returns are only estimated. Among actuals that
// happens where a line was cut short, or a task has not ended.
func restsOnEstimates(op *plan.Operator) bool {
	estimated := func(op *plan.Operator) bool {
		source := Origin(op)
		return !source.Rows.Known() && source.EstimatedRows.Known() && !source.NeverRan
	}
	return estimated(op) || slices.ContainsFunc(op.Inputs, estimated)
}

// addStake says what a fix could save, where the plan has a measure of that.
func (a *Pass) addStake(f *Finding, c *inquiry) {
	harmless := c.first.Standing == CauseOnly && c.effects == nil
	if harmless || c.first.Standing == Fatal {
		return
	}
	f.Saves = a.saves(c)
	if a.Timed && !c.wait.Known() || a.Work == plan.ByCost && !a.Profile.CostsOmitMoving {
		f.Share = c.share
	}
}
