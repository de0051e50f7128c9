package analyzer

// How a rule puts a finding into words.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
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

// Fix adds a way out, with the statements, if any, that can be run as they are.
func (f *Finding) Fix(advice string, statements ...string) *Finding {
	statements = slices.DeleteFunc(statements, func(statement string) bool { return statement == "" })
	f.Fixes = append(f.Fixes, plan.Fix{Advice: advice, SQL: strings.Join(statements, "\n")})
	return f
}

// Sketch adds a way out that is a rewrite of the query, with its shape if one can be given.
func (f *Finding) Sketch(advice, shape string) *Finding {
	f.Fixes = append(f.Fixes, plan.Fix{Advice: advice, SQL: shape, Sketch: shape != ""})
	return f
}

// Offer adds a remedy with the given statements, if the engine has it.
func (f *Finding) Offer(r profile.Remedy, statements ...string) *Finding {
	if !r.Offered() {
		return f
	}
	f.Fix(r.Advice, statements...).But(r.Caveat)
	f.Fixes[len(f.Fixes)-1].Rewrites = r.Rewrites
	return f
}

// Run adds a remedy whose statement takes the given arguments, if the engine has it.
func (f *Finding) Run(r profile.Remedy, args ...any) *Finding {
	return f.Offer(r, r.Statement(args...))
}

// explain words the findings in the order of their importance, so that the first has the first say on any table.
func (a *Pass) explain() {
	for i, c := range a.cases {
		f := c.first.Explain()
		c.finding = f
		f.ID, f.Rule, f.Why = "f"+strconv.Itoa(i+1), c.rule.ID, c.rule.Why
		f.Severity, f.Operators, f.SQLLines = c.severity, c.marked, plan.SQLLinesOf(c.marked)
		f.Measured = f.Measured && !slices.ContainsFunc(c.marked, restsOnEstimates)
		a.addStake(f, c)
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
