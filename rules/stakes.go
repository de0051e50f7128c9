package rules

// Whose work a fault causes. Each list is bounded, so that the rules take time in proportion to the plan.

import (
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const mostAtStake = 64

// carriers lists the operators whose work is to move x's rows and take them in.
func carriers(x *plan.Exchange) (operators []*operator) {
	worker, _ := analyzer.Destination(x)
	for op := x.Receiver; op != nil && op != worker && op.Stage == x.To && len(operators) < mostAtStake; op = op.Consumer {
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

// withJoinInputs lists a join and what it takes to bring it its inputs.
func withJoinInputs(join *operator) []*operator {
	return slices.Concat([]*operator{join}, relays(join.Input(plan.Probe)), relays(join.Input(plan.Build)))
}

// charged lists op and the operators above it that its rows keep busy, up to the one that cuts them down.
func charged(op *operator) []*operator {
	const stillMany = 0.25
	operators := []*operator{op}
	for up := op.Consumer; up != nil && !op.Aside() && len(operators) < mostAtStake; up = up.Consumer {
		if up.Kind == plan.Join && len(up.Inputs) >= 2 && stillMany*slices.MaxFunc(up.Inputs[:2], byRows).Output().Value > op.Output().Value {
			break // it is the other side that keeps this join busy
		}
		operators = append(operators, up)
		if up.Output().Known() && up.Output().Value < stillMany*op.Output().Value {
			break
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

// reading lists a table's scans with the operators that gather their partitions. Greenplum 6 loses the time of a
// scan that returns nothing, and it then shows in the operator above.
func reading(scans []*operator) []*operator {
	operators := slices.Clone(scans)
	for op := scans[0]; op.Consumer != nil && len(operators) < len(scans)+3; op = op.Consumer {
		up := op.Consumer
		lost := op.Rows.Known() && !op.Time.Known()
		if !lost && up.Variant != plan.OverPartitions && (up.Kind != plan.Union || op.Reads == nil || op.Reads.PartitionOf == "") {
			break
		}
		operators = append(operators, up)
	}
	return operators
}

// tally adds up what a table's scans read and what they kept.
func tally(a *pass, scans []*operator) (read, kept plan.Figure) {
	for _, scan := range scans {
		read, kept = read.Plus(a.Examined(scan)), kept.Plus(scan.Output())
	}
	return read, kept
}

// otherSide returns the join's input that side is not.
func otherSide(join, side *operator) *operator {
	if side.Role == plan.Probe {
		return join.Input(plan.Build)
	}
	return join.Input(plan.Probe)
}

// tableOf names a scan's table for a sentence.
func tableOf(scan *operator) string {
	if scan.Table == "" {
		return "an unnamed table or query"
	}
	return wording.Table(scan.Reads.Table)
}

// tablesOf names the tables that the rows of the first of the operators to have any come from.
func tablesOf(a *pass, operators ...*operator) string {
	for _, op := range operators {
		if names := wording.Tables(a.Lineage, op); names != nil {
			return wording.List(names)
		}
	}
	return a.Describe(operators[0])
}

// groupOf makes the scans of one table, and of its partitions, one finding.
func groupOf(op *operator) any {
	if op.Reads != nil && op.Table != "" {
		return op.Reads.Table
	}
	return op
}

func filterLine(op *operator) int {
	if line := plan.Find(op.Details, "Filter").Line; line > 0 {
		return line
	}
	return op.Line
}
