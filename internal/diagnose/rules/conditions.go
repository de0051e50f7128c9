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

// firstTest returns the first test of a filter that passes. An OR counts if all its arms test the same column.
func firstTest(filter *plan.Expr, passes func(test) bool) (test, bool) {
	for _, term := range filter.Conjuncts() {
		arms := term.Disjuncts()
		t, ok := testOf(arms[0].Conjuncts()[0])
		if ok && (len(arms) == 1 || len(term.Columns()) == 1) && passes(t) {
			return t, true
		}
	}
	return test{}, false
}

func testOf(condition *plan.Expr) (test, bool) {
	if !condition.Is(plan.Comparison) {
		return test{}, false
	}
	varying := slices.DeleteFunc(slices.Clone(condition.Args), (*plan.Expr).Constant)
	if len(varying) != 1 {
		return test{}, false
	}
	columns := varying[0].Columns()
	if len(columns) != 1 {
		return test{}, false
	}
	return test{condition, varying[0].Bare(), columns[0]}, true
}

// wrapped reports whether a function, a cast or arithmetic hides the column from storage and statistics.
func (t test) wrapped() bool { return t.subject.Kind != plan.ColumnRef }

// seeks reports whether storage that is ordered by the column could answer the test.
func (t test) seeks() bool {
	if t.condition.Name == "LIKE" {
		pattern := t.condition.Args[1].Bare()
		startsWithWildcard := strings.Contains(pattern.Text, "'%") || strings.Contains(pattern.Text, "'_")
		return pattern.Is(plan.Literal) && !startsWithWildcard
	}
	return t.equality() || isInequality(t.condition)
}

// seeksBare reports whether such storage could answer the test as it is written.
func (t test) seeksBare() bool { return t.seeks() && !t.wrapped() }

func (t test) equality() bool { return isComparison(t.condition, "=", "IN", "= ANY") }

// comparesDateAsText reports whether a column is cast to text and set against a constant such as '2026-05-25'.
func (t test) comparesDateAsText() bool {
	if len(t.condition.Args) != 2 || !t.condition.Args[0].Is(plan.Cast) || t.wrapped() || !t.seeks() {
		return false
	}
	shape := strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, t.condition.Args[1].Bare().Text)
	return shape == "'0000-00-00'" && t.condition.Name != "LIKE"
}

// isTemporal reports whether e is about a date or a time, as nearly all partition keys are.
func isTemporal(e *plan.Expr, dates dateColumns) bool {
	return contains(e, func(node *plan.Expr) bool {
		if node.Kind == plan.ColumnRef {
			return dates.has(node)
		}
		callsDateFunction := node.Kind == plan.Call && slices.Contains(dateFunctions, strings.ToLower(node.Name))
		return callsDateFunction || isDateType(node.Name)
	})
}

func isDateType(name string) bool {
	name = strings.ToLower(name)
	return name == "date" || strings.HasPrefix(name, "timestamp")
}

// dateColumns remembers which columns of each scan are dates or times, where the scan prints their types. A filter
// may test thousands of columns, and must not search the scan's list for each.
type dateColumns map[*operator]map[string]bool

func (dates dateColumns) has(column *plan.Expr) bool {
	scan := column.Scan
	if scan != nil && dates[scan] == nil {
		dates[scan] = map[string]bool{}
		for _, known := range scan.Reads.Columns {
			dates[scan][known.Name] = isDateType(known.Type)
		}
	}
	return dates[scan][column.Name]
}

// wrapper names what a computed expression puts around its column: "date_trunc()", "a cast to date".
func wrapper(e *plan.Expr) string {
	e = e.Bare()
	switch e.Kind {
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

// isComparison reports whether e compares by one of the given operators.
func isComparison(e *plan.Expr, operators ...string) bool {
	return e.Is(plan.Comparison) && slices.Contains(operators, e.Name)
}

func isInequality(e *plan.Expr) bool { return isComparison(e, "<", "<=", ">", ">=", "BETWEEN") }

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
