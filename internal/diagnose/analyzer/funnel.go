package analyzer

import "github.com/planscope/planscope/plan"

// addFunnel counts the rows at four points on their way to the result. A part of a plan or of a run has no funnel,
// since its figures would not be of the same rows.
func addFunnel(p *plan.Plan) {
	if p.Incomplete || p.State.Partial() || !p.Totals.RowsRead.Known() {
		return
	}
	funnel := plan.Funnel{Read: p.Totals.RowsRead}
	if len(p.Exchanges) > 0 {
		funnel.Moved = p.Totals.RowsMoved
	}
	result := p.Flow[0]
	for _, op := range p.Flow {
		// A join that a loop runs again is counted once, as its rows are the same ones.
		if op.Kind == plan.Join && op.Output().Known() {
			funnel.Joined = funnel.Joined.Larger(op.Output().Per(Loops(op)))
		}
		if op.Kind == plan.Write && op.Feed() != nil { // which itself returns only a count
			result, funnel.Writes = op.Feed(), true
		}
	}
	funnel.Returned = result.Output().Or(Origin(result).Output())
	if p.Analyzed && !result.Rows.Known() { // an estimate among actuals would pass for one
		funnel.Returned = Origin(result).Rows
	}
	p.Funnel = funnel
}
