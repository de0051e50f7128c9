package rules

// What the rules ask of a filter or a join's condition.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
)

// test is a conjunct that compares one column, bare or wrapped, with constants.
type test struct {
	condition *plan.Expr
	subject   *plan.Expr // the side that has the column
	column    *plan.Expr
}

// testsOf lists the tests in a filter. An OR counts if all its arms test the same thing.
func testsOf(filter *plan.Expr) (tests []test) {
	for _, term := range filter.Conjuncts() {
		arms := term.Disjuncts()
		first, ok := testOf(arms[0].Conjuncts()[0])
		if ok && (len(arms) == 1 || len(term.Columns()) == 1) {
			tests = append(tests, first)
		}
	}
	return tests
}

func testOf(condition *plan.Expr) (test, bool) {
	if !condition.Is(plan.Comparison) {
		return test{}, false
	}
	varying := slices.DeleteFunc(slices.Clone(condition.Args), (*plan.Expr).Constant)
	if len(varying) != 1 || len(varying[0].Columns()) != 1 {
		return test{}, false
	}
	return test{condition, varying[0].Bare(), varying[0].Columns()[0]}, true
}

// wrapped reports whether a function, a cast or arithmetic hides the column from storage and statistics.
func (t test) wrapped() bool { return t.subject.Kind != plan.ColumnRef }

// seeks reports whether storage that is ordered by the column could answer the test.
func (t test) seeks() bool {
	if t.condition.Name == "LIKE" {
		pattern := t.condition.Args[1].Bare()
		return pattern.Is(plan.Literal) && !strings.Contains(pattern.Text, "'%") && !strings.Contains(pattern.Text, "'_")
	}
	return t.equality() || slices.Contains([]string{"<", "<=", ">", ">=", "BETWEEN"}, t.condition.Name)
}

func (t test) equality() bool {
	return t.condition.Name == "=" || t.condition.Name == "IN" || t.condition.Name == "= ANY"
}

// temporal reports whether the test is about a date or a time, as nearly all partition keys are.
func (t test) temporal() bool { return isTemporal(t.condition) }

func isTemporal(e *plan.Expr) bool {
	for node := range e.Expanded() {
		kind := node.Name
		if node.Kind == plan.ColumnRef {
			kind = columnType(node)
		}
		kind = strings.ToLower(kind)
		if node.Kind == plan.Call && dateFunctions()[kind] || kind == "date" || strings.HasPrefix(kind, "timestamp") {
			return true
		}
	}
	return false
}

// columnType gives a column's type where its scan prints one.
func columnType(column *plan.Expr) string {
	if column.Scan == nil {
		return ""
	}
	for _, known := range column.Scan.Reads.Columns {
		if known.Name == column.Name {
			return known.Type
		}
	}
	return ""
}

// firstTest returns the first test of a filter that passes.
func firstTest(filter *plan.Expr, passes func(test) bool) (test, bool) {
	tests := testsOf(filter)
	if i := slices.IndexFunc(tests, passes); i >= 0 {
		return tests[i], true
	}
	return test{}, false
}

// wrapper names what a computed expression puts around its column: "date_trunc()", "a cast to date".
func wrapper(e *plan.Expr) string {
	switch e = e.Bare(); e.Kind {
	case plan.Call:
		return e.Name + "()"
	case plan.Cast:
		return "a cast to " + e.Name
	}
	return "an expression"
}

// contains reports whether any node of e, or of what its columns stand for, passes.
func contains(e *plan.Expr, passes func(*plan.Expr) bool) bool {
	for node := range e.Expanded() {
		if passes(node) {
			return true
		}
	}
	return false
}

func isInequality(e *plan.Expr) bool {
	return e.Is(plan.Comparison) && slices.Contains([]string{"<", "<=", ">", ">=", "BETWEEN"}, e.Name)
}

// scansOf lists the scans whose columns the expressions use, or nil if a column is not resolved.
func scansOf(expressions ...*plan.Expr) (scans []*operator) {
	for _, e := range expressions {
		for _, column := range e.Columns() {
			if column.Scan == nil || column.Scan.Table == "" {
				return nil
			}
			if !slices.Contains(scans, column.Scan) {
				scans = append(scans, column.Scan)
			}
		}
	}
	return scans
}
