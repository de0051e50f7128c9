package rules

// The keys that would spare a join its exchange. Whether a table may have one is for package fixes to say.

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
)

// move is an input of a join, with the keys by which it would have to be stored so as to stay in place.
type move struct {
	input    *operator
	keys     []*plan.Expr
	optional bool // the other side gains from its key, even if this one keeps moving
}

// distribute proposes to store the sides of one join by their keys. It reports false if no keys could serve.
func distribute(a *pass, moves ...move) (fix plan.Fix, possible bool) {
	fix.Action = plan.Distribute
	for _, m := range moves {
		scan, keys := a.Base(m.input), m.keys
		if a.Profile.KeyIsOneColumn {
			keys = keys[:min(len(keys), 1)]
		}
		columns := columnsOf(scan, keys)
		switch {
		case columns == nil && !m.optional:
			return fix, false
		case columns == nil:
			fix.Assumes = []plan.Assumption{{Text: fixes.OtherSideMoves}}
		case len(fix.Targets) > 0 && fix.Targets[0].Table == scan.Reads.Table: // which cannot have two keys
			return fix, slices.Equal(fix.Targets[0].Columns, columns)
		default:
			target := on(scan, columns...)
			target.Optional = m.optional
			fix.Targets = append(fix.Targets, target)
		}
	}
	return fix, len(fix.Targets) > 0
}
