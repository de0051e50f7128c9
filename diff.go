package planscope

import (
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/proof"
	"github.com/planscope/planscope/plan"
)

// Diff is the comparison of two plans.
type Diff struct {
	Schema int `json:"schema"`
	*Comparison
}

// The parts of a Diff. Their fields are those of its JSON.
type (
	Comparison = compare.Comparison
	Outcome    = compare.Outcome    // how the second run did against the first
	Warning    = compare.Warning    // a finding that is a warning or worse, in one plan or both
	Fate       = compare.Fate       // what became of a Warning
	Total      = compare.Total      // one figure of the whole query in both plans
	Trend      = compare.Trend      // the direction of a Total
	Change     = compare.Change     // one difference in how the query runs
	PartChange = compare.PartChange // one CTE, subquery or view in both statements
	Pair       = compare.Pair       // one operator in both plans
	Status     = compare.Status     // what became of a Pair's operator
	Proof      = proof.Verdict      // what the output of a proof script says of the two statements
)

// Compare tells what changed between two plans of one engine.
func Compare(before, after *plan.Plan) (*Diff, error) {
	c, err := compare.Plans(before, after)
	if err != nil {
		return nil, err
	}
	return &Diff{Schema, c}, nil
}

// Reaches reports whether a finding that is new in the second plan, on other tables or clearly worse is at least
// as severe as level. A proof that does not show the same result reaches every level.
func (d *Diff) Reaches(level plan.Severity) bool {
	if d.Disproved() {
		return true
	}
	for _, w := range d.Warnings {
		if w.Regressed() && w.After.Severity.Level() >= level.Level() {
			return true
		}
	}
	return false
}
