package plan

import (
	"slices"
	"sort"
)

// Steps lists the parts of the SQL that have operators, the one with the most work first. It is empty for a query of
// one block, which has no steps to tell apart.
func (p *Plan) Steps() (steps []*Part) {
	for _, part := range p.Parts {
		if len(part.Operators) > 0 {
			steps = append(steps, part)
		}
	}
	if !slices.ContainsFunc(steps, func(part *Part) bool { return part.Kind != MainPart }) {
		return nil
	}
	sort.SliceStable(steps, func(i, j int) bool { return steps[i].Share.Value > steps[j].Share.Value })
	return steps
}

// Unplaced gathers the operators that are in none of the parts, with their work.
func (p *Plan) Unplaced() *Part {
	rest := &Part{}
	for _, op := range p.Operators {
		if op.Part == nil {
			rest.Operators = append(rest.Operators, op)
		}
	}
	rest.AddUp()
	return rest
}

// AddUp works out the part's share and time from those of its operators.
func (part *Part) AddUp() {
	part.Share, part.Time = Exactly(0), Figure{}
	for _, op := range part.Operators {
		part.Share, part.Time = part.Share.Plus(op.Share), part.Time.Plus(ByTime.Of(op))
	}
	// An operator may also carry out a filter or an expression that the planner has moved there from another part.
	part.Share, part.Time = part.Share.As(Approximate), part.Time.As(Approximate)
}
