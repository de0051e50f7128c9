package teach

// What an operator does, for a step of a walk. Scans, joins and aggregates have files of their own.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// tellWork tells what the first of a stop's operators does, and what comes of it.
func (w *Walk) tellWork(text *prose, operators []*plan.Operator) {
	op := operators[0]
	ran := func(o *plan.Operator) bool { return !o.NeverRan }
	switch {
	case op.Variant == plan.SelectsPartitions && !op.Idle():
		w.tellSelector(text, op)
		return
	case !slices.ContainsFunc(operators, ran):
		text.say("%s", Define(op.Name))
		text.say("Here it never ran, or returned nothing: no row was asked of it or found.")
		return
	case op.Reads != nil:
		w.tellScan(text, operators)
	case op.Kind == plan.Join:
		w.tellJoin(text, op)
	case op.Kind == plan.Aggregate:
		w.tellAggregate(text, op)
	default:
		w.tellOther(text, op)
	}
	w.tellRepeats(text, op)
}

func (w *Walk) tellOther(text *prose, op *plan.Operator) {
	who, keys := w.who(op), wording.Keys(op.By)
	switch {
	case op.Kind == plan.Hash:
		text.say("%s puts %s of %s into a hash table.", who, itsRows(op), w.side(op, plan.Build))
		text.say("The join returns nothing before that is done.")
		return
	case op.Kind == plan.Receive && len(op.Inputs) == 0:
		text.say("Rows arrive here from a part of the plan that is not in the paste.")
	case op.Variant == plan.MergesRuns: // see tellMerge
		return
	case op.Consumer == nil && op.Relays(): // see tellEnd
		if op != w.root || op.Sent != nil {
			text.say("This part of the paste ends here.")
		}
		return
	case op.Variant == plan.Shared && op.Feed() != nil:
		text.say("%s stores %s of %s, so that other operators can read them too.", who, itsRows(op), w.source(op))
		return
	case op.Variant == plan.KeepsTop && op.Kind != plan.Window:
		text.say("%s keeps only the first of %s, without sorting the rest.", who, with(itsRows(op), "by", keys))
	case op.Kind == plan.Sort:
		text.say("%s sorts %s.", who, with(itsRows(op), "by", keys))
		if op.Partial {
			text.say("Each thread makes a sorted run of its own.")
		}
	case op.Where != nil && (op.Kind == plan.Filter || op.Kind == plan.Project) && op.Feed() != nil:
		text.say("%s keeps the rows where %s.", who, filter(op))
		text.say("That leaves %s.", output(op))
		return
	case op.Kind == plan.Local && len(op.Inputs) > 1:
		text.say("%s unites the rows of %s. Nothing crosses the network.", who, wording.Plural(len(op.Inputs), "input"))
	case op.Kind == plan.Window:
		text.say("%s", Define(op.Name))
		text.say("The rows are partitioned by %s.", keys)
	default:
		text.say("%s", cmp.Or(Define(op.Name), "Planscope does not know this operator."))
	}
	if op.Kind == plan.Limit && op.Partial {
		text.say("A later step cuts what is left to the final number.")
	}
	// What is printed as the rows of these is often a count of reports or of bitmaps.
	if op.Kind != plan.Write && !strings.Contains(op.Name, "Bitmap") {
		tellOutput(text, op)
	}
}

func tellOutput(text *prose, op *plan.Operator) {
	text.say("It keeps only the rows where %s.", filter(op))
	text.say("%s returns %s.", inAll(op), output(op))
}

// inAll starts a sentence with a figure of op, which is of all its workers.
func inAll(op *plan.Operator) string {
	if shared(op.Stage) {
		return "In all, it"
	}
	return "It"
}

func (w *Walk) tellMerge(text *prose, op *plan.Operator) {
	runs := "the sorted streams that arrive"
	if op.Kind == plan.Local {
		runs = "the sorted runs of its threads"
	}
	// A Gather Motion is a merge if it has a key to merge by.
	if op.Variant == plan.MergesRuns || op.Kind == plan.Receive && plan.Find(op.Details, "Merge Key").Line > 0 {
		text.say("%s merges %s into one order, by always taking the row that comes first.", w.who(op), runs)
	}
}

// tellEnd tells where the rows of the plan's root go.
func (w *Walk) tellEnd(text *prose) {
	switch root := w.root; {
	case w.plan.State == plan.Failed:
		text.say("The query failed before its result was complete.")
	case w.plan.State == plan.Running:
		text.say("The result was not complete yet.")
	case w.plan.MergeUnprinted:
		text.say("A last stage, which is not printed, merges the %ss' streams in the same way.", w.profile.Worker)
	case !root.Relays() || root.Sent != nil:
	case w.plan.Incomplete || w.plan.Error != "" || root.Stage.Placement != plan.Single:
		text.say("%s.", with("The plan ends here", "with", output(root)))
	case output(root) == "":
		text.say("The result goes to the client.")
	default:
		text.say("The result, %s, goes to the client.", output(root))
	}
}
