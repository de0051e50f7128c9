package views

// Planscope's earlier queries worked out each node's figures in SQL, and named their columns as a line of actuals names
// its figures. People have saved their results. Rows without plan text tell what segments a node ran in, and when.

import (
	"cmp"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/plan"
)

// reducedColumns are those that only the earlier queries return.
var reducedColumns = []string{"actual_rows", "time_us", "slice_rows", "query_us", "elapsed_us"}

func (t *reader) reducedActuals(row grid.Row) string {
	if !t.reduced {
		return ""
	}
	return copied(row, nodeColumns)
}

// Redshift numbers a plan's nodes from its root.
const rootID = 1

func (t *reader) attachSegments() {
	for _, row := range t.Rows {
		if !row.Whole("segment").Known() || len(t.nodes) == 0 {
			continue
		}
		q := t.statement(row).query(id(row, childID))
		owner := cmp.Or(q.nodes[id(row, nodeID)], q.nodes[rootID], t.nodes[0])
		owner.lines = append(owner.lines, plan.Line{Number: owner.lines[0].Number, Text: copied(row, segmentColumns)})
	}
}

func copied(row grid.Row, columns []string) string {
	var line actuals
	for _, name := range columns {
		line.add(name, measure(row, name))
	}
	if line == "" {
		return ""
	}
	return line.at(row.Line).String()
}
