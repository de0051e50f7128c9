package compare

// Whether the expressions of two plans mean the same.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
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

// calls lists the functions that op calls for each row, each once.
func calls(op *plan.Operator) (names []string) {
	const most = 50
	for _, e := range slices.Concat(op.Computes, filters(op)) {
		for node := range e.Nodes() {
			isOwn := node.Is(plan.Call) && !strings.HasPrefix(node.Name, "$") // Trino's internal ones start so
			if isOwn && len(names) < most && !slices.Contains(names, node.Name) {
				names = append(names, node.Name)
			}
		}
	}
	return names
}

// callSentence names the functions that only one operator of a pair calls, if there are any.
// The direction is the one in which that can move the time, or 0 for either.
func (m *matching) callSentence(pair *Pair) (text string, direction float64) {
	if m.before.showsComputing != m.after.showsComputing { // only one was explained with VERBOSE
		return "", 0
	}
	only := func(names, others []string) string {
		isShared := func(name string) bool { return slices.Contains(others, name) }
		return wording.List(slices.DeleteFunc(slices.Clone(names), isShared))
	}
	was, is := calls(pair.Before), calls(pair.After)
	switch gone, come := only(was, is), only(is, was); {
	case gone != "" && come != "":
		return fmt.Sprintf("The %s calls %s instead of %s.", m.after.title(pair.After), come, gone), 0
	case gone != "":
		return fmt.Sprintf("The %s no longer calls %s.", m.after.title(pair.After), gone), -1
	case come != "":
		return fmt.Sprintf("The %s now calls %s.", m.after.title(pair.After), come), 1
	}
	return "", 0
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
