package teach

// Grouping, and what else the model counts as an aggregate, for a step of a walk.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func (w *Walk) tellAggregate(text *prose, op *plan.Operator) {
	who, keys := w.who(op), wording.Keys(op.By)
	first := op.Partial || isFirstStep(op)
	switch {
	case op.Variant == plan.SetOperation && strings.Contains(op.Name, "Intersect"):
		text.say("%s computes INTERSECT: it keeps the rows that both inputs have.", who)
	case op.Variant == plan.SetOperation && strings.Contains(op.Name, "Except"):
		text.say("%s computes EXCEPT: it keeps the rows of the first input that the second lacks.", who)
	case op.Variant == plan.Deduplicates:
		text.say("%s removes the duplicates from %s.", who, with(itsRows(op), "by", keys))
	case op.Variant != 0 || strings.HasPrefix(op.Name, "DistinctLimit"):
		text.say("%s", Define(op.Name))
	case isLaterStep(op):
		text.say("%s combines the %s.", who, with("partial results", "by", keys))
	default:
		text.say("%s aggregates %s.", who, with(itsRows(op), "by", keys))
	}
	if first {
		text.say("The result is only partial, and a later step completes it.")
	}
	feed := op.Feed()
	_, moves := nextWorker(op)
	if first && moves && feed != nil && op.Rows.Known() && feed.Rows.Value > op.Rows.Value {
		text.say("That cuts %s to %s before they move.", feed.Rows.Rows(), op.Rows.Count())
		return
	}
	tellOutput(text, op)
}

// carries reports whether op may stand between two steps of an aggregate.
func carries(op *plan.Operator) bool { return op.Relays() || op.Kind == plan.Sort }

// nextWorker returns the next operator that combines or drops op's rows, and whether they cross the network first.
func nextWorker(op *plan.Operator) (next *plan.Operator, moves bool) {
	next = op.Consumer
	for next != nil && carries(next) {
		next = next.Consumer
	}
	return next, next != nil && next.Stage != op.Stage
}

// isFirstStep recognises a partial aggregate that is not named one, as in Greenplum up to 6: its rows are moved
// only to be grouped in the same way again.
func isFirstStep(op *plan.Operator) bool {
	next, moves := nextWorker(op)
	if !moves || !shared(op.Stage) || next.Kind != plan.Aggregate || next.Partial || next.Variant != op.Variant {
		return false
	}
	if len(op.By) == 0 && op.Name != "Aggregate" { // it groups, by keys that are not printed
		return false
	}
	return slices.Equal(grouping(op), grouping(next))
}

func isLaterStep(op *plan.Operator) bool {
	below := op.Feed()
	for below != nil && carries(below) {
		below = below.Feed()
	}
	return below != nil && below.Kind == plan.Aggregate && (below.Partial || isFirstStep(below))
}

func grouping(op *plan.Operator) (keys []string) {
	for _, key := range op.By {
		keys = append(keys, key.Fingerprint())
	}
	slices.Sort(keys)
	return keys
}
