package listing

import "github.com/planscope/planscope/plan"

// Doubt says why the plan's work is not placed in the SQL that it was given last. It is empty if it is, or if there is
// no SQL.
func Doubt(p *plan.Plan) string {
	if p.SQLRefusal == "" && p.SQL != "" && !p.Bound() {
		return "The SQL holds no query that this plan can be of, so none of it is marked."
	}
	return p.SQLRefusal
}
