package analyzer

// Where an operator's rows come from, and where they go.

import "github.com/planscope/planscope/plan"

// Origin follows an input down through the operators that only hand its rows on.
func Origin(op *plan.Operator) *plan.Operator {
	for op != nil && op.Relays() {
		op = op.Feed()
	}
	return op
}

// Arrival returns the exchange that an input's rows have just come through, or nil.
func Arrival(op *plan.Operator) *plan.Exchange {
	for ; op != nil; op = op.Feed() {
		if op.Sent != nil {
			return op.Sent
		}
		if !op.Relays() {
			break
		}
	}
	return nil
}

// received returns the exchange whose rows op takes in, or nil unless it has exactly one.
func received(op *plan.Operator) *plan.Exchange {
	if feed := op.Feed(); op.Kind == plan.Receive && feed != nil {
		return feed.Sent
	}
	return nil
}

// Destination returns the operator that works on an exchange's rows, and its input that they come by.
// Both are nil for rows that are only handed to the user.
func Destination(x *plan.Exchange) (worker, input *plan.Operator) {
	input = x.Sender
	for worker = x.Receiver; worker != nil && worker.Stage == x.To; input, worker = worker, worker.Consumer {
		switch worker.Kind {
		case plan.Receive, plan.Local, plan.Hash, plan.Buffer, plan.Project:
		default:
			return worker, input
		}
	}
	return nil, nil
}

// DistinctRows counts an input's rows once, however often a broadcast copies them or a loop reads them.
func DistinctRows(op *plan.Operator) plan.Figure {
	if op == nil {
		return plan.Figure{}
	}
	if x := Arrival(op); x != nil && x.Movement == plan.Broadcast {
		return x.Rows
	}
	source := Origin(op)
	// A projection that calls a set-returning function makes more rows than it takes.
	mayMultiply := op.Kind == plan.Project && op.Loops == source.Loops && Arrival(op) == nil
	if !source.Output().Known() || mayMultiply && op.Output().Known() {
		source = op
	}
	return source.Output().Per(Loops(source))
}

// Arrived counts, once each, the rows that an input has handed over. That is all of them unless the run was cut short:
// rows that were sent may then still have been on their way.
func (a *Pass) Arrived(input *plan.Operator) plan.Figure {
	sent := DistinctRows(input)
	if !a.State.Partial() {
		return sent
	}
	arrived := input.Rows
	if x := Arrival(input); x != nil && x.Movement == plan.Broadcast {
		arrived = arrived.Per(input.Stage.Workers)
	}
	if sent.Known() && sent.Value < arrived.Value {
		return sent
	}
	return arrived
}

// Loops is how often one worker ran op, which is once if the plan does not say.
func Loops(op *plan.Operator) plan.Figure { return op.Loops.Or(plan.Exactly(1)) }
