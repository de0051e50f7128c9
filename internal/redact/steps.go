package redact

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
)

var stepVerbs = map[string]string{
	"Lock": "apply a lock", "Fetch": "fetch rows", "Join": "join rows", "Aggregate": "aggregate rows",
	"Sort": "sort rows", "Select": "select rows",
}

// steps prints Kognitio's sentences with only what is read from them.
func (w *printer) steps() {
	for i, op := range slices.Backward(w.plan.Operators) {
		text := strconv.Itoa(len(w.plan.Operators)-i) + " We " + cmp.Or(stepVerbs[op.Name], "go on")
		switch {
		case op.Reads != nil:
			text += " on the table " + w.names(op.Reads.Table.Parts())
		case op.Subject != "":
			text += " on the table " + w.name(op.Subject)
		}
		text += "."
		if op.EstimatedRows.Known() {
			text += " Approximately " + op.EstimatedRows.As(plan.Exact).Full() + " rows."
		}
		if op.Cost.Known() {
			text += " It has an estimated cost of " + strconv.FormatFloat(op.Cost.Value, 'f', -1, 64) + "."
		}
		w.line(0, text)
	}
}
