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
	// Rekeyed reports whether a workload's advisor gives a table another key. It is nil for a single plan.
	Rekeyed func(plan.Table) bool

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
	Fix       *plan.Fix // it, or what has taken its place, with only the targets that stand. It is nil if nothing does
	Refusals  []Refusal // of the tables that the DDL describes
	Overruled bool      // a more important fix, or a decision, wants something else for one of its tables
	Deferred  bool      // to the advisor, whose keys take its place
}

// Refusal is why a target gets no statement.
type Refusal struct {
	Action plan.Action
	Target plan.Target
	Reason string
}

// Reconcile returns a fix as it can be offered, or else the first of its alternatives that can.
func (r *Reconciler) Reconcile(proposed plan.Fix) (o Outcome) {
	if r.defers(proposed) {
		return Outcome{Deferred: true}
	}
	for option := &proposed; option != nil && o.Fix == nil; option = option.Otherwise {
		if option.Action == 0 || r.remedy(option).Offered() {
			o.Fix = r.narrow(*option, &o)
		}
	}
	return o
}

// defers reports whether the advisor has the say. Each plan asks for the keys that suit it alone, and the advisor has
// weighed them all. But it counts only data moved, so where it keeps a key that piles the work up, the fix stands.
func (r *Reconciler) defers(fix plan.Fix) bool {
	if r.Rekeyed == nil {
		return false
	}
	return fix.Action.MovesLess() || fix.Action == plan.SpreadEvenly && r.Rekeyed(fix.Targets[0].Table)
}

// narrow leaves a fix the targets that can and need to be changed. It returns nil if the fix is then of no use.
func (r *Reconciler) narrow(fix plan.Fix, o *Outcome) *plan.Fix {
	if len(fix.Targets) == 0 {
		return &fix
	}
	var kept []plan.Target
	var partial, ruledOut bool
	for _, target := range fix.Targets {
		state, reason := r.judge(fix.Action, target)
		if state == needed {
			kept = append(kept, target)
			continue
		}
		if r.Table(target.Table).Kind != "" {
			o.Refusals = append(o.Refusals, Refusal{fix.Action, target, reason})
		}
		o.Overruled = o.Overruled || state == overruled
		partial = partial || state != met
		ruledOut = ruledOut || state != met && !target.Optional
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

// state is how a target stands to an action.
type state uint8

const (
	needed state = iota
	met          // it will be as wanted without a statement
	overruled
	refused
)

// judge also gives the reason, unless the action is needed.
func (r *Reconciler) judge(action plan.Action, target plan.Target) (state, string) {
	table := r.Table(target.Table)
	a, exclusive := aspectOf(action, target.Table)
	earlier, claimed := r.claims[a]
	claimed = claimed && exclusive
	switch {
	case claimed && (earlier.action != action || !slices.Equal(earlier.columns, target.Columns)):
		return overruled, "a more important fix changes the table in another way"
	case claimed && earlier.given:
		return met, "an earlier fix does that"
	case table.Has(action, target):
		return met, "the DDL has that already"
	case action == plan.Index && target.Expression != "" && slices.Contains(table.Indexed, ""):
		return refused, "the DDL has an index on an expression, which may be this one"
	case action.Kind() == plan.CheckFix && target.Table.Ambiguous: // a check is nothing without its query
		return refused, "its name is ambiguous"
	}
	if objection := r.Objection(table, action, target.Columns); objection != "" {
		return refused, objection
	}
	return needed, ""
}

// OtherSideMoves is the proviso of a key that only one side of a join gets.
const OtherSideMoves = "The other side of the join may still have to move."

// assumptions lists the preconditions that are still open. A fix is partial if some of its targets were ruled out.
func (r *Reconciler) assumptions(fix *plan.Fix, partial bool) (open []plan.Assumption) {
	undeclared := func(target plan.Target) bool { return r.Table(target.Table).Kind == "" }
	if requires := r.remedy(fix).Requires; requires != "" && slices.ContainsFunc(fix.Targets, undeclared) {
		open = append(open, plan.Assumption{Text: requires})
	}
	if warning := r.endsAuto(fix); warning != "" {
		open = append(open, plan.Assumption{Text: warning})
	}
	if partial && fix.Action == plan.Distribute {
		open = append(open, plan.Assumption{Text: OtherSideMoves})
	}
	return open
}
