package teach

// How a join finds matches and which rows it returns, for a step of a walk.

import (
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func (w *Walk) tellJoin(text *prose, op *plan.Operator) {
	w.tellMethod(text, op)
	condition := op.Joins.Residual
	if condition != nil && condition.Kind != plan.Literal { // ORCA prints "Join Filter: true"
		text.say("It tests each pair for %s.", wording.Condition(condition))
	}
	w.tellJoinType(text, op)
	switch {
	case !w.profile.StoresByKey:
	case op.Joins.Label != "": // which holds even if the inputs are not in the paste
		text.say("It is marked %s. %s", op.Joins.Label, Define(op.Joins.Label))
	case shared(op.Stage) && w.liesHere(op, plan.Probe) && w.liesHere(op, plan.Build):
		text.say("Both sides are joined where they are stored, so neither has to move.")
	}
	tellOutput(text, op)
}

// side names a join's input by its CTEs and tables, or by its role if it has none or is not in the paste.
func (w *Walk) side(input *plan.Operator, role plan.Role) string {
	if input != nil {
		origins, _ := w.lineage.Origins(input)
		if origins[0].Leaf == nil {
			return w.source(input)
		}
	}
	return "the " + string(role) + " side"
}

// liesHere reports whether a side of a join is a table that the join's own stage reads.
func (w *Walk) liesHere(join *plan.Operator, side plan.Role) bool {
	scan := w.lineage.Base(join.Input(side))
	return scan != nil && scan.Stage == join.Stage
}

func (w *Walk) tellMethod(text *prose, op *plan.Operator) {
	who, keys, inner := w.who(op), wording.Keys(op.Joins.ProbeBy), op.Input(plan.Build)
	probe, build := itsRows(op)+" of "+w.side(op.Input(plan.Probe), plan.Probe), w.side(inner, plan.Build)
	scan := w.lineage.Base(inner)
	switch method := op.Joins.Method; {
	case method == plan.MergeJoin:
		sorted := with("both sorted", "by", keys)
		text.say("%s walks through %s and those of %s in step, %s.", who, probe, build, sorted)
	case method == plan.SpatialJoin:
		text.say("%s looks up %s in a spatial index of %s.", who, probe, build)
	case method == plan.NestedLoop && scan != nil && scan.Reads.Lookup != nil && w.repeatedBy[scan.Index] == inner:
		text.say("%s takes %s one by one, and runs the index lookup on %s for each.", who, probe, build)
	case method == plan.NestedLoop:
		text.say("%s takes %s one by one, and goes through %s for each.", who, probe, build)
	case inner != nil && inner.Kind == plan.Hash:
		text.say("%s looks up %s in the hash table of %s.", who, with(probe, "by", keys), build)
	default:
		text.say("%s builds a hash table of %s, and looks up %s in it.", who, build, with(probe, "by", keys))
	}
}

func (w *Walk) tellJoinType(text *prose, op *plan.Operator) {
	// The side whose rows the type is about. In a right semi or anti join, too, it is the build side.
	side := plan.Probe
	if op.Joins.Type == "right" || strings.Contains(op.Name, "Right") {
		side = plan.Build
	}
	rows := w.side(op.Input(side), side)
	switch op.Joins.Type {
	case "left", "right":
		text.say("As an outer join, it also keeps the rows of %s that have no match.", rows)
	case "full":
		text.say("As a full join, it also keeps the rows of both sides that have no match.")
	case "semi":
		text.say("As a semi join, it only asks whether a row of %s has a match, and never repeats one.", rows)
	case "anti":
		text.say("As an anti join, it keeps only the rows of %s that have no match.", rows)
	}
	if op.Joins.NotIn {
		text.say("This is NOT IN, so one NULL in the subquery leaves no row.")
	}
}
