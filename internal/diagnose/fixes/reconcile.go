// Package fixes takes the fixes that rules have proposed, settles which of them stand, and words those.
//
// A rule sees one fault, and proposes what would cure it without regard to any other. But a table has only one
// distribution and one order, the engine refuses some changes, and others have been made already. All of that is
// settled here, in the same way for the findings of one plan and for those of a workload.
package fixes

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Reconciler settles the fixes of one report. Give them to it from the most important down: where two want different
// things for one table, the earlier one has its way.
type Reconciler struct {
	Policy
	// Table gives what is known of a table. It never returns nil.
	Table func(plan.Table) *Table

	claims map[aspect]claim
}

// aspect is something of which a table has only one.
type aspect struct {
	table   plan.Table
	isOrder bool // or else it is the distribution
}

// claim is what an aspect is to become.
type claim struct {
	action  plan.Action
	columns []string
	given   bool // a fix has the statement for it
}

func aspectOf(action plan.Action, table plan.Table) (a aspect, exclusive bool) {
	table.Namesake = false
	return aspect{table, action == plan.Order}, action == plan.Order || action == plan.SpreadEvenly || action.MovesLess()
}

// Decide records a choice that was made with more in view than any one fix has. Fixes must then agree with it.
func (r *Reconciler) Decide(action plan.Action, target plan.Target) { r.claim(action, target, false) }

func (r *Reconciler) claim(action plan.Action, target plan.Target, given bool) {
	if r.claims == nil {
		r.claims = map[aspect]claim{}
	}
	if a, exclusive := aspectOf(action, target.Table); exclusive {
		r.claims[a] = claim{action, target.Columns, given}
	}
}

// Outcome is what has become of a fix.
type Outcome struct {
	Fix      *plan.Fix // it, or what has taken its place, with only the targets that stand. It is nil if nothing does
	Refusals []Refusal // of the tables that the DDL describes
}

// Refusal is why a target gets no statement.
type Refusal struct {
	Action plan.Action
	Target plan.Target
	Reason string
}

// Reconcile returns a fix as it can be offered, or else the first of its alternatives that can.
func (r *Reconciler) Reconcile(proposed plan.Fix) (o Outcome) {
	for option := &proposed; option != nil && o.Fix == nil; option = option.Otherwise {
		if option.Action == 0 || r.remedy(option).Offered() {
			o.Fix = r.narrow(*option, &o.Refusals)
		}
	}
	return o
}

// narrow leaves a fix the targets that can and need to be changed. It returns nil if the fix is then of no use.
func (r *Reconciler) narrow(fix plan.Fix, refusals *[]Refusal) *plan.Fix {
	if len(fix.Targets) == 0 {
		return &fix
	}
	var kept []plan.Target
	var partial, ruledOut bool
	for _, target := range fix.Targets {
		reason, met := r.judge(fix.Action, target)
		if reason == "" {
			kept = append(kept, target)
			continue
		}
		if r.Table(target.Table).Kind != "" {
			*refusals = append(*refusals, Refusal{fix.Action, target, reason})
		}
		partial = partial || !met
		ruledOut = ruledOut || !met && !target.Optional
	}
	if kept == nil || ruledOut {
		return nil
	}
	for _, target := range kept {
		r.claim(fix.Action, target, true)
	}
	fix.Targets = kept
	fix.Assumes = slices.Concat(fix.Assumes, r.assumptions(&fix, partial))
	return &fix
}

// judge says why a target gets no statement, or gives an empty reason. It is met if it will be as wanted without one.
func (r *Reconciler) judge(action plan.Action, target plan.Target) (reason string, met bool) {
	table := r.Table(target.Table)
	a, exclusive := aspectOf(action, target.Table)
	earlier, claimed := r.claims[a]
	claimed = claimed && exclusive
	switch {
	case claimed && (earlier.action != action || !slices.Equal(earlier.columns, target.Columns)):
		return "a more important fix has other plans for it", false
	case claimed && earlier.given:
		return "an earlier fix does that", true
	case table.Has(action, target):
		return "the DDL has that already", true
	case action == plan.Index && target.Expression != "" && slices.Contains(table.Indexed, ""):
		return "the DDL has an index on an expression, which may be this one", false
	case action.Kind() == plan.CheckFix && target.Table.Ambiguous: // a check is nothing without its query
		return "its name is ambiguous", false
	}
	return r.Objection(table, action, target.Columns), false
}

// OtherSideMoves is the proviso of a key that only one side of a join gets.
const OtherSideMoves = "The other side of the join may still have to move."

// assumptions lists the preconditions that are still open. A fix is partial if some of its targets were ruled out.
func (r *Reconciler) assumptions(fix *plan.Fix, partial bool) (open []plan.Assumption) {
	undeclared := func(target plan.Target) bool { return r.Table(target.Table).Kind == "" }
	if requires := r.remedy(fix).Requires; requires != "" && slices.ContainsFunc(fix.Targets, undeclared) {
		open = append(open, plan.Assumption{Text: requires})
	}
	if partial && fix.Action == plan.Distribute {
		open = append(open, plan.Assumption{Text: OtherSideMoves})
	}
	return open
}
