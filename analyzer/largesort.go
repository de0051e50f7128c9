package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	largeSortNoteRows = 1e6
	largeSortRows     = 100e6
)

var largeSort = &Rule{
	ID: "large-sort", Title: "Large sort",
	Why:  "A sort holds all its rows before it returns the first.",
	When: "A sort that no limit cuts short orders 1 million rows. A warning from 100 million.",
	run:  findLargeSorts,
}

func findLargeSorts(a *pass) {
	for _, op := range a.Operators {
		rows := op.Output()
		if op.Kind != plan.Sort || op.Name == "Merge" || rows.Value < largeSortNoteRows || underLimit(op) {
			continue
		}
		a.report(suspect{operators: []*plan.Operator{op}, size: rows.Value / largeSortRows, explain: func() *finding {
			return say(op.Rows.Known(), "the sort of %s is large", wording.Rows(a.Lineage, op.Feed())).
				because("It %s %s (%s).", expects(op.Rows.Known(), "order"), rows.Rows(), op.OutputBytes().Bytes()).
				fix("Add a LIMIT, drop an ORDER BY that nothing needs, or sort fewer columns.")
		}})
	}
}

func underLimit(op *plan.Operator) bool {
	up := op.Consumer
	for up != nil && (up.Relays() || up.Name == "Merge") {
		up = up.Consumer
	}
	return up != nil && up.Kind == plan.Limit
}
