package greenplum

// An Append takes any number of inputs and a Result may have none, so the tree's shape does not show that one is
// lost. Their costs do.

import (
	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/plan"
)

func (d *dialect) checkCosts() {
	for _, n := range d.nodes {
		if n.Name == "Append" && lacksChild(n) || n.Name == "Result" && d.lacksScan(n) {
			d.NotifyLoss(n.Line, "Lines are missing below this "+n.Name+": its inputs here do not explain its cost.")
			return
		}
	}
}

// lacksChild reports whether an Append has more rows and more cost than its children together.
func lacksChild(n *pgtree.Node) bool {
	const rounding = 0.99
	var rows, cost plan.Sum
	for _, child := range n.Children {
		rows.Add(child.Rows)
		cost.Add(child.Cost)
	}
	short := func(parts plan.Sum, whole plan.Figure) bool {
		return parts.Total().Precision == plan.Exact && parts.Total().Value+1 < whole.Value*rounding
	}
	return n.Detail("Subplans Removed") == "" && short(rows, n.Rows) && short(cost, n.Cost)
}

// lacksScan reports whether a Result without inputs costs what only reading a table does.
func (d *dialect) lacksScan(n *pgtree.Node) bool {
	return d.Optimizer == plan.ORCA && n.Children == nil && n.Detail("One-Time Filter") == "" &&
		n.Cost.Value >= orcaScanFloor
}
