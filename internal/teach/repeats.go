package teach

// Subqueries and loops: the parts of a plan that run apart from the flow of rows, or more than once.

import "github.com/planscope/planscope/plan"

// findRepeats gives Walk.repeatedBy.
func findRepeats(p *plan.Plan) []*plan.Operator {
	repeatedBy := make([]*plan.Operator, len(p.Operators))
	for _, op := range p.Flow {
		switch {
		case op.Consumer == nil || op.Sent != nil || op.Role == plan.InitPlan:
		case op.Role == plan.SubPlan, op.Role == plan.Build && op.Consumer.Joins.Method == plan.NestedLoop:
			repeatedBy[op.Index] = op
		default:
			repeatedBy[op.Index] = repeatedBy[op.Consumer.Index]
		}
	}
	return repeatedBy
}

// tellRepeats needs a reason as well as a count, because PostgreSQL also counts its parallel processes as loops.
func (w *Walk) tellRepeats(text *prose, op *plan.Operator) {
	root := w.repeatedBy[op.Index]
	if root == nil || op.Loops.Value <= 1 {
		return
	}
	times := op.Loops.Full() + " times"
	if shared(op.Stage) {
		times += " on one " + w.profile.Worker
	}
	place := "the inner side of a nested loop"
	if root.Role == plan.SubPlan {
		place = "a subquery"
	}
	text.say("As part of %s it runs %s, and its figures are of all those runs.", place, times)
}

// tellSubquery says how often a subquery runs, once the walk has come to its root.
func (w *Walk) tellSubquery(text *prose, op *plan.Operator) {
	if !op.Aside() || op.Consumer == nil {
		return
	}
	user := op.Consumer.Name
	switch {
	case op.Role == plan.InitPlan:
		text.say("This ends a subquery whose result is kept for %s and the operators below it.", user)
	case w.hashed[op]:
		text.say("This ends a subquery whose result goes into a hash table, in which %s looks up its rows.", user)
	case op.Loops.Value > 1:
		text.say("This ends the subquery, which %s runs again for each row that needs it.", user)
	default:
		text.say("This ends a subquery, which %s may run again for each of its rows.", user)
	}
}
