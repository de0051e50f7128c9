package trino

// How rows go from one fragment to another, and how many.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

var movements = map[string]plan.Movement{
	"GATHER": plan.Gather, "REPARTITION": plan.Redistribute, "REPLICATE": plan.Broadcast,
	"SINGLE": plan.Gather, "COORDINATOR_ONLY": plan.Gather, "BROADCAST": plan.Broadcast,
}

func logicalExchange(h head, sender, receiver *plan.Operator) *plan.Exchange {
	label := scan.Before(h.first("type"), " ")
	x := &plan.Exchange{
		From: sender.Stage, Sender: sender, Receiver: receiver, Line: receiver.Line,
		Label: label, Movement: movements[label],
	}
	if h.name == "RemoteMerge" {
		x.Movement, x.Label = plan.Gather, "MERGE"
	}
	return x
}

// connect labels an exchange from its producer's header.
func (b *builder) connect(receiver *plan.Operator, id string) {
	from := b.stages[id]
	if from == nil {
		from = b.stage(id, receiver.Line)
		from.Missing = true
		b.NotifyLoss(receiver.Line, from.Name+" is read here but is not in the paste.")
	}
	x := &plan.Exchange{From: from, Receiver: receiver, Line: receiver.Line}
	if len(from.Roots) > 0 {
		x.Sender = from.Roots[0]
	}
	if d := plan.Find(from.Details, "Output partitioning"); d.Line > 0 {
		keysAt := max(strings.LastIndex(d.Value, " ["), 0)
		if d.Value == "" || d.Value[0] != '[' && keysAt == 0 {
			keysAt = len(d.Value)
		}
		x.Label, x.Line, x.Movement = d.Value[:keysAt], d.Line, plan.Redistribute
		if movement, named := movements[x.Label]; named {
			x.Movement = movement
		}
		x.Keys = scan.Split(scan.Unbracket(strings.TrimSpace(scan.Before(d.Value[keysAt:], "][$hash"))), ", ")
		x.By = symbols(x.Keys)
	}
	b.AddExchange(x)
}

// inferRouting fills in what JSON and logical plans do not print, where the consumer leaves no doubt.
func inferRouting(x *plan.Exchange) {
	movement, keys := neededRouting(x.Receiver)
	if x.Movement == "" {
		x.Movement = movement
	}
	if x.Movement == plan.Redistribute && x.Keys == nil && x.Label != "ROUND_ROBIN" {
		x.Keys, x.By = keys, symbols(keys)
	}
}

// neededRouting tells how rows must arrive for the operator that works on them.
func neededRouting(receiver *plan.Operator) (movement plan.Movement, keys []string) {
	passesOn := func(op *plan.Operator) bool { return op.Kind == plan.Local || op.Name == "Project" }
	below := receiver
	for below.Parent != nil && below.Parent.Stage == below.Stage && passesOn(below.Parent) {
		below = below.Parent
	}
	switch consumer := below.Parent; {
	case receiver.Name == "RemoteMerge", consumer != nil && consumer.Name == "Output":
		return plan.Gather, nil
	case consumer == nil:
	case consumer.Kind == plan.Join:
		return joinRouting(consumer, below.Role)
	case consumer.Partial:
	case consumer.Kind == plan.Limit:
		return plan.Gather, nil
	case consumer.Name == "Aggregate" || consumer.Kind == plan.Window:
		if consumer.Keys == nil {
			return plan.Gather, nil
		}
		return plan.Redistribute, consumer.Keys
	}
	return plan.Unlabelled, nil
}

func joinRouting(join *plan.Operator, side plan.Role) (movement plan.Movement, keys []string) {
	switch label := join.Joins.Label; {
	case side == plan.Build && (label == "REPLICATED" || join.Name == "CrossJoin"):
		return plan.Broadcast, nil
	case label != "PARTITIONED":
		return plan.Unlabelled, nil
	case side == plan.Build:
		return plan.Redistribute, join.Joins.BuildKeys
	}
	return plan.Redistribute, join.Joins.ProbeKeys
}

// weigh takes the volume from the producer, which counts one copy of a broadcast; the receiver counts all.
func weigh(x *plan.Exchange, sent volume) {
	counted := x.Sender
	if counted == nil {
		counted = x.Receiver
	}
	x.Rows, x.Bytes = sent.rows.Or(counted.Output()), sent.bytes.Or(counted.OutputBytes())
	x.Measured = sent.rows.Known() || counted.Rows.Known()
	// A partial aggregate's estimate repeats its input.
	if !x.Measured && counted.RoughEstimate {
		x.Rows, x.Bytes = x.Rows.As(plan.AtMost), x.Bytes.As(plan.AtMost)
	}
	switch {
	case x.Movement != plan.Broadcast || !x.Measured:
	case x.Sender == nil:
		x.Copies = plan.Exactly(1)
	case len(x.Receiver.Inputs) == 1 && x.Receiver.Rows.Value >= x.Rows.Value:
		x.Copies = x.Receiver.Rows.Per(x.Rows).Or(x.To.Workers)
	default:
		x.Copies = x.To.Workers
	}
}
