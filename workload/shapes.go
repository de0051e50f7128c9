package workload

// Two runs are of one query if their statements differ only in literals. Without a statement, what the plan asks of
// its tables decides, which stays the same when the plan changes.

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

type digest uint64

func digestOf(parts ...string) digest {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(parts, "\x00"))) // it cannot fail
	return digest(hash.Sum64())
}

func (d digest) String() string { return strconv.FormatUint(uint64(d), 16) }

// logicalShape digests the tables, with the columns that filter, join and group them.
func logicalShape(p *plan.Plan) digest {
	var parts []string
	for _, op := range p.Operators {
		switch {
		case op.Reads != nil:
			parts = append(parts, "scan "+op.Relation())
			for _, condition := range conditionsOf(op) {
				parts = append(parts, "where "+op.Relation()+" "+withoutLiterals(condition))
			}
		case op.Joins != nil:
			for _, key := range slices.Concat(op.Joins.ProbeBy, op.Joins.BuildBy) {
				parts = append(parts, "join "+withoutLiterals(key))
			}
		case op.Kind == plan.Aggregate || op.Kind == plan.Window:
			parts = append(parts, string(op.Kind))
			for _, key := range op.By {
				parts = append(parts, string(op.Kind)+" "+withoutLiterals(key))
			}
		case op.Kind == plan.Write || op.Kind == plan.Limit:
			parts = append(parts, string(op.Kind))
		}
	}
	slices.Sort(parts)
	return digestOf(slices.Compact(parts)...)
}

func conditionsOf(scan *plan.Operator) []*plan.Expr {
	return append(scan.Where.Conjuncts(), scan.Reads.Lookup.Conjuncts()...)
}

func withoutLiterals(e *plan.Expr) string {
	var text strings.Builder
	for node := range e.Expanded() {
		if node.Kind == plan.ColumnRef || node.Kind == plan.Call || node.Kind == plan.Comparison {
			text.WriteString(node.Name + " ")
		}
	}
	return text.String()
}

// physicalShape digests a plan's tree. How many partitions it reads is a matter of its literals.
func physicalShape(p *plan.Plan) digest {
	shapes := make([]digest, len(p.Operators))
	var whole digest
	const mix = 1099511628211
	for _, op := range slices.Backward(p.Flow) {
		var inputs []digest
		for _, in := range op.Inputs {
			inputs = append(inputs, shapes[in.Index])
		}
		inputs = slices.Compact(inputs)
		shape := digestOf(op.Name, op.Relation(), movementOf(op))
		for _, in := range inputs {
			shape = shape*mix + in
		}
		if len(inputs) == 1 && op.Sent == nil && (op.Kind == plan.Union || op.Kind == plan.Project) {
			shape = inputs[0]
		}
		shapes[op.Index] = shape
		if op.Consumer == nil {
			whole = whole*mix + shape
		}
	}
	return whole
}

func movementOf(op *plan.Operator) string {
	if op.Sent == nil {
		return ""
	}
	return string(op.Sent.Movement)
}
