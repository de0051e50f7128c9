package pgtree

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// resolver ties columns to the scans that read them.
type resolver struct {
	lineage *plan.Lineage
	scans   map[string]*plan.Operator // by alias, or by table where there is none
}

// ResolveColumns ties each column of a connected plan to its scan, as far as the plan shows it.
func ResolveColumns(p *plan.Plan) {
	r := resolver{lineage: plan.NewLineage(p), scans: map[string]*plan.Operator{}}
	// A subquery may refer to a scan that is printed anywhere.
	for _, op := range p.Operators {
		r.add(op)
	}
	// Before 6 an alias can be used twice. Going upwards, the last scan to have it is the nearest below.
	for _, op := range slices.Backward(p.Flow) {
		r.add(op)
		for e := range op.Expressions() {
			r.resolve(op, e)
		}
	}
}

func (r resolver) resolve(op *plan.Operator, e *plan.Expr) {
	if e.Kind == plan.ColumnRef && e.Scan == nil {
		e.Scan = r.find(op, e)
	}
	for _, arg := range e.Args {
		r.resolve(op, arg)
	}
}

func (r resolver) add(op *plan.Operator) {
	switch {
	case op.Reads == nil:
	case op.Alias != "":
		r.scans[op.Alias] = op
	default:
		r.scans[op.Table], r.scans[op.Relation()] = op, op
	}
}

func (r resolver) find(op *plan.Operator, column *plan.Expr) *plan.Operator {
	if column.Name == "" || column.Name[0] == '?' { // "?column2?" is something computed
		return nil
	}
	switch column.Qualifier {
	case "":
		return r.onlyScan(op)
	case "outer":
		return r.onlyScan(sideOf(op, plan.Probe))
	case "inner":
		return r.onlyScan(sideOf(op, plan.Build))
	}
	return r.scans[column.Qualifier]
}

// sideOf finds the input that Redshift calls "outer" or "inner", from the join or from an exchange below it.
func sideOf(op *plan.Operator, role plan.Role) *plan.Operator {
	for op != nil && op.Kind != plan.Join {
		op = op.Consumer
	}
	if op == nil {
		return nil
	}
	return op.Input(role)
}

// onlyScan returns a scan of the one table that op's rows come from, or nil if there are several.
func (r resolver) onlyScan(op *plan.Operator) *plan.Operator {
	switch {
	case op == nil:
		return nil
	case op.Reads != nil:
		return op
	case len(r.lineage.Tables(op)) == 1 && !r.lineage.Joined(op):
		return r.lineage.Scans(op)[0]
	}
	return nil
}
