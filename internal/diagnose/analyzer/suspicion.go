package analyzer

// A cause that the input does not prove is only suspected. What that means for the reader is enforced here, whatever
// its rule has written: it is worded as a suspicion, its first fix is a check, and no table is changed for it.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Check adds a way to settle a suspicion that is no action of the engine's. The SQL may be empty.
func (f *Finding) Check(advice, sql string) *Finding {
	return f.Propose(plan.Fix{Kind: plan.CheckFix, Advice: advice, SQL: sql})
}

// doubt turns a finding into a suspicion. A rule knows best which part of its headline is in doubt, and says "may"
// there. If it has not, all of it is.
func (f *Finding) doubt() {
	f.Suspected = true
	if !strings.Contains(f.clause, " may ") {
		f.clause = "it may be that " + f.clause
		f.Headline = "I" + f.clause[1:] + "."
	}
	var checks, cures []plan.Fix
	for _, proposed := range f.Fixes {
		switch fix := harmless(&proposed); {
		case fix == nil:
		case fix.Kind == plan.CheckFix || fix.Action.Kind() == plan.CheckFix:
			checks = append(checks, *fix)
		default:
			cures = append(cures, *fix)
		}
	}
	// The engine may lack the rule's checks, but this one can always be made.
	lastResort := plan.Fix{Advice: "To confirm that, time this step on its own."}
	if checks == nil {
		checks = []plan.Fix{lastResort}
	} else {
		(&Finding{Finding: plan.Finding{Fixes: checks[:1]}}).Otherwise(lastResort)
	}
	f.Fixes = slices.Concat(checks, cures)
}

// harmless leaves out of a fix and its alternatives those that lock or rewrite a table. It may leave nil.
func harmless(fix *plan.Fix) *plan.Fix {
	if fix == nil {
		return nil
	}
	if fix.Rewrites || fix.Action.ChangesStorage() {
		return harmless(fix.Otherwise)
	}
	kept := *fix
	kept.Otherwise = harmless(fix.Otherwise)
	return &kept
}
