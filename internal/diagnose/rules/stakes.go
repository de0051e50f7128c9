package rules

// Whose work a fault causes. Each list is bounded, so that the rules take time in proportion to the plan.

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const mostAtStake = 64

// carriers lists the operators whose work is to move x's rows and take them in.
func carriers(x *plan.Exchange) (operators []*operator) {
	worker, _ := analyzer.Destination(x)
	for _, op := range stageAbove(x.Receiver) {
		if op == worker {
			break
		}
		operators = append(operators, op)
	}
	return operators
}

// relays lists an input and the operators below it that only hand its rows on.
func relays(op *operator) (operators []*operator) {
	for ; op != nil && op.Relays() && len(operators) < mostAtStake; op = op.Feed() {
		operators = append(operators, op)
	}
	return operators
}

// withRelays lists op and what it takes to bring it one of its inputs.
func withRelays(op, input *operator) []*operator { return append([]*operator{op}, relays(input)...) }

// withJoinInputs lists a join and what it takes to bring it both of its inputs.
func withJoinInputs(join *operator) []*operator {
	return append(withRelays(join, join.Input(plan.Probe)), relays(join.Input(plan.Build))...)
}

// charged lists op and the operators above it that its rows keep busy, up to the one that cuts them down.
func charged(op *operator) []*operator {
	const stillMany = 0.25
	operators := []*operator{op}
	for up := op.Consumer; up != nil && !op.Aside() && len(operators) < mostAtStake; up = up.Consumer {
		if isWholeJoin(up) && stillMany*largerSide(up).Output().Value > op.Output().Value {
			break // it is the other side that keeps this join busy
		}
		operators = append(operators, up)
		keepsRows := up.Kind == plan.Buffer // which returns none of them itself when it is shared
		if !keepsRows && up.Output().Known() && up.Output().Value < stillMany*op.Output().Value {
			break
		}
	}
	return operators
}

// chargedToReaders is charged, and goes on to the other readers if op's rows are written as a shared result.
func chargedToReaders(a *pass, op *operator) []*operator {
	operators := charged(op)
	for _, link := range a.Links {
		if link.Kind == plan.SharedLink && len(operators) < mostAtStake && slices.Contains(operators, link.From) {
			operators = append(operators, charged(link.To)...)
		}
	}
	return operators
}

// subtree lists op and what lies below it.
func subtree(op *operator) []*operator {
	const most = 8 * mostAtStake
	operators := []*operator{op}
	for i := 0; i < len(operators) && len(operators) < most; i++ {
		inputs := operators[i].Inputs
		operators = append(operators, inputs[:min(len(inputs), most)]...)
	}
	return operators
}

// stageAbove lists op and the operators above it in its stage.
func stageAbove(op *operator) (operators []*operator) {
	for up := op; up != nil && up.Stage == op.Stage && len(operators) < mostAtStake; up = up.Consumer {
		operators = append(operators, up)
	}
	return operators
}

// workerAbove returns the next operator that does more with op's rows than hand them on, or nil.
func workerAbove(op *operator) *operator {
	for range mostAtStake {
		if op.Consumer == nil || !op.Consumer.Relays() {
			break
		}
		op = op.Consumer
	}
	return op.Consumer
}

// upToFork lists op and what lies above it, until its rows meet others.
func upToFork(op *operator) []*operator {
	path := []*operator{op}
	for up := op.Consumer; up != nil && len(path) < mostAtStake; up = up.Consumer {
		if len(up.Inputs) > 2 || up.Feed() != path[len(path)-1] {
			break
		}
		path = append(path, up)
	}
	return path
}
