package analyzer

import "github.com/planscope/planscope/plan"

// shareParts adds up the work of each CTE, subquery and view. One that the planner has merged into another has none.
func shareParts(p *plan.Plan) {
	if p.Work == "" {
		return
	}
	for _, part := range p.Parts {
		part.Share, part.Time = plan.Exactly(0), plan.Figure{}
		for _, op := range part.Operators {
			part.Share, part.Time = part.Share.Plus(op.Share), part.Time.Plus(op.Time)
		}
		// An operator may also carry out a filter or an expression that the planner has moved there from another part.
		part.Share, part.Time = part.Share.As(plan.Approximate), part.Time.As(plan.Approximate)
	}
}
