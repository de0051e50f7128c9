package redshift

// Every node holds all of a table with DISTSTYLE ALL. The planner estimates one copy, while the system views add
// up the copies.

import "github.com/planscope/planscope/plan"

// countReplicatedOnce finds the sides of joins that are labelled as replicated, and counts one copy of their rows.
func countReplicatedOnce(p *plan.Plan) {
	replicated := make([]bool, len(p.Operators))
	for i, op := range p.Operators {
		parent := op.Parent
		switch {
		case parent == nil || op.Aside() || op.Sent != nil:
		case replicated[parent.Index]:
			replicated[i] = true
		case parent.Joins != nil:
			label := parent.Joins.Label
			replicated[i] = label == "DS_DIST_ALL_NONE" && op.Role == plan.Build ||
				label == "DS_DIST_ALL_INNER" && op.Role == plan.Probe
		}
		if replicated[i] {
			keepOneCopy(op)
		}
	}
}

func keepOneCopy(op *plan.Operator) {
	part := plan.Figure{Value: 1, Precision: plan.AtMost} // Serverless does not tell how many copies there are
	if op.Spread != nil && op.Spread.Max.Known() {
		part = op.Spread.Max.Per(op.Rows).Or(plan.Exactly(1)) // one slice of each node holds the copy
	} else if op.Rows.Known() {
		op.RoughEstimate = true
	}
	op.Rows, op.Bytes, op.Spread = op.Rows.Times(part), op.Bytes.Times(part), nil
	if op.Reads != nil {
		op.Reads.Replicated, op.Reads.Rows = true, op.Reads.Rows.Times(part)
	}
}
