package compare

// Whether the expressions of two plans mean the same.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// filters lists the conditions that op's rows must meet, whether an index or the operator tests them.
func filters(op *plan.Operator) []*plan.Expr {
	if op.Reads == nil {
		return op.Where.Conjuncts()
	}
	return slices.Concat(op.Reads.Lookup.Conjuncts(), op.Where.Conjuncts())
}

// column identifies a column by its name. Trino numbers the symbols that it makes up, anew in each plan.
func (s *side) column(e *plan.Expr) string {
	if stem, _, numbered := plan.CutSymbol(e.Name); numbered && s.Engine == plan.Trino && e.Scan == nil {
		return stem
	}
	return e.Name
}

// list is equal for two lists of expressions that mean the same in the same order.
func (s *side) list(expressions []*plan.Expr) string {
	prints := fingerprints(expressions, s.column)
	for i, e := range expressions {
		if e.Descending {
			prints[i] += " descending"
		}
	}
	return strings.Join(prints, ",")
}

// set is list for expressions whose order does not matter.
func (s *side) set(expressions []*plan.Expr) string { return setBy(expressions, s.column) }

func setBy(expressions []*plan.Expr, identify func(*plan.Expr) string) string {
	prints := fingerprints(expressions, identify)
	slices.Sort(prints)
	return strings.Join(slices.Compact(prints), ",")
}

func fingerprints(expressions []*plan.Expr, identify func(*plan.Expr) string) []string {
	prints := make([]string, len(expressions))
	for i, e := range expressions {
		prints[i] = e.FingerprintBy(identify)
	}
	return prints
}

// only lists the expressions that others lacks.
func (s *side) only(expressions, others []*plan.Expr) []*plan.Expr {
	shared := map[string]bool{}
	for _, fingerprint := range fingerprints(others, s.column) {
		shared[fingerprint] = true
	}
	isShared := func(e *plan.Expr) bool { return shared[e.FingerprintBy(s.column)] }
	return slices.DeleteFunc(slices.Clone(expressions), isShared)
}

func conditions(join *plan.Operator) []*plan.Expr {
	return slices.Concat(join.Joins.On.Conjuncts(), join.Joins.Residual.Conjuncts())
}

// sameCondition tells a.x = b.y from a.y = b.x, wherever both plans show which table each column is of.
func (m *matching) sameCondition(was, is *plan.Operator) bool {
	resolved := true
	withTable := func(column *plan.Expr) string {
		resolved = resolved && column.Scan != nil
		return strconv.Itoa(m.role(column.Scan)) + "." + column.Name
	}
	same := setBy(conditions(was), withTable) == setBy(conditions(is), withTable)
	if resolved {
		return same
	}
	return m.before.set(conditions(was)) == m.after.set(conditions(is))
}
