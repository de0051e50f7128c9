package fixes

// Redshift tunes a table whose distribution or sort key is AUTO, as both are by default. Setting either ends that.

import (
	"slices"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// MayEndAuto is the warning for a change of distribution to a table whose present one is not known.
const MayEndAuto = "If a table's distribution is AUTO, as it is by default, this ends that: " +
	"Redshift stops choosing it, until ALTER DISTSTYLE AUTO."

// endsAuto says what a fix does to automatic tuning, or is empty.
func (r *Reconciler) endsAuto(fix *plan.Fix) string {
	if !r.TunesTables {
		return ""
	}
	if fix.Action == plan.Order { // the DDL shows a key that Redshift has chosen just as one that its owner has
		return "If the sort key is AUTO, as it is by default, this ends that: " +
			"Redshift stops choosing it, until ALTER SORTKEY AUTO."
	}
	if !fix.Action.MovesLess() && fix.Action != plan.SpreadEvenly {
		return ""
	}
	var automatic []string
	for _, target := range fix.Targets {
		if r.Table(target.Table).Key.Style == catalog.Automatic {
			automatic = append(automatic, wording.Table(target.Table))
		}
	}
	switch {
	case slices.ContainsFunc(fix.Targets, func(t plan.Target) bool { return r.Table(t.Table).Key.Style == "" }):
		return MayEndAuto
	case automatic != nil:
		return "This ends the AUTO distribution of " + wording.List(automatic) + ": " +
			"Redshift stops choosing it, until ALTER DISTSTYLE AUTO."
	}
	return ""
}
