package analyzer

import (
	"strings"

	"github.com/planscope/planscope/plan"
)

// SubplanName gives "SubPlan 1" for the root of that subquery. Greenplum's heading may go on with its slice.
func SubplanName(root *plan.Operator) string {
	name, _, _ := strings.Cut(root.Heading, "  ")
	return name
}

// HashedSubplans holds the roots of the subqueries that run only once, into a hash table. Only the expression that
// calls one says so.
func HashedSubplans(p *plan.Plan) map[*plan.Operator]bool {
	hashed := map[*plan.Operator]bool{}
	for _, owner := range p.Operators {
		if owner.Input(plan.SubPlan) == nil {
			continue
		}
		names := hashedNames(owner)
		for _, root := range owner.Inputs {
			// Old releases print no number in the expression.
			if root.Role == plan.SubPlan && (names[SubplanName(root)] || names["SubPlan"]) {
				hashed[root] = true
			}
		}
	}
	return hashed
}

func hashedNames(op *plan.Operator) map[string]bool {
	names := map[string]bool{}
	for e := range op.Expressions() {
		for node := range e.Nodes() {
			if node.Hashed {
				names[node.Name] = true
			}
		}
	}
	return names
}
