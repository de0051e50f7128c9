package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// How many times the usual time for a row an operator must take, by what it is seen to compute.
const (
	costlyPace     = 1.5 // a function that is known to be slow
	unfamiliarPace = 4   // a function that may be the user's own
	anyCallPace    = 8   // only functions that are usually quick
)

var costlyExpression = &analyzer.Rule{
	ID: "costly-expression", Title: "A slow function",
	Why: "The function runs once for every row, and takes far longer than reading the row does.",
	When: fmt.Sprintf("An operator that runs a regular expression, parses JSON or hashes takes %v times the usual time for a row; "+
		"one that runs an unfamiliar function, %d times; one that runs any function, %d times.", costlyPace, unfamiliarPace, anyCallPace),
	Causes:   []*analyzer.Rule{correlatedSubplan, joinExplosion, rowExpansion},
	YieldsTo: []*analyzer.Rule{crossJoin, joinFilter, smallFiles, noPruning, computedJoinKey},
	Run:      findCostlyExpressions,
}

// use is a function, and how often an operator calls it for each row.
type use struct {
	function string
	calls    int
	argument *plan.Expr // of the first call
}

func (u use) costly() bool { return isCostly(u.function) }

// usesIn lists the functions that op runs itself, those with the most calls first, and inner before outer.
func usesIn(op *operator) (uses []use) {
	own := slices.Concat(op.Computes, []*plan.Expr{op.Where})
	if op.Joins != nil {
		own = append(own, op.Joins.On, op.Joins.Residual)
	}
	// Without VERBOSE, what a projection computes shows only in the keys of the operator above it.
	if user := op.Consumer; op.Kind != plan.Receive && len(op.Computes) == 0 && user != nil {
		own = slices.Concat(own, user.By, op.By)
		if op.Sent != nil {
			own = append(own, op.Sent.By...)
		}
	}
	index := map[string]int{}
	for _, e := range own {
		for _, node := range slices.Backward(slices.Collect(e.Nodes())) {
			function := functionOf(node)
			if function == "" || node.Constant() {
				continue
			}
			if _, seen := index[function]; !seen {
				index[function], uses = len(uses), append(uses, use{function: function, argument: node.Args[0]})
			}
			uses[index[function]].calls++
		}
	}
	slices.SortStableFunc(uses, func(x, y use) int { return cmp.Compare(y.calls, x.calls) })
	return uses
}

// dearFunctions lists the functions of op that are known to be slow, or else those that are not known at all.
func dearFunctions(op *operator) []use {
	uses := usesIn(op)
	if costly := slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return !u.costly() }); len(costly) > 0 {
		return costly
	}
	return slices.DeleteFunc(uses, func(u use) bool { return !isUnfamiliar(u.function) })
}

func findCostlyExpressions(a *pass) {
	if !a.Timed {
		return
	}
	for _, op := range a.Operators {
		dearness := a.Dearness(op)
		// A slow function makes the planner's cost, and so the guess at the rows read, far too high.
		if op.Reads != nil && !op.Reads.Rows.Known() {
			dearness *= a.Examined(op).Per(op.Rows.Larger(plan.Exactly(1))).Value
		}
		if dearness < costlyPace || op.Kind == plan.Receive || op.Kind == plan.Window || op.Reads != nil && !readsFiles(op) && op.Reads.Connector != plan.JDBC {
			continue
		}
		uses, least := dearFunctions(op), float64(unfamiliarPace)
		switch {
		case len(uses) == 0:
			uses, least, dearness = usesIn(op), anyCallPace, a.Dearness(op)
			uses = slices.DeleteFunc(uses, func(u use) bool { return op.Kind == plan.Aggregate && cheapFunctions()[u.function] })
		case uses[0].costly():
			least = costlyPace
		}
		if len(uses) == 0 || dearness < least || op.Time.Value < noticeableMs && op.Reads == nil {
			continue
		}
		a.Report(suspect{
			Group: uses[0].function, Operators: []*operator{op}, Remains: 1 / (2 * dearness),
			Explain: func() *finding { return explainCostlyExpression(a, op, uses) },
		})
	}
}

func explainCostlyExpression(a *pass, op *operator, uses []use) *finding {
	first := uses[0]
	rows := tablesOf(a, append(scansOf(first.argument), op)...)
	f := say(true, "%s runs for every row of %s", first.function, rows)
	if first.calls > 1 {
		f = say(true, "%s runs %d times for every row of %s", first.function, first.calls, rows)
	}
	var names []string
	for _, u := range uses {
		names = append(names, u.function)
	}
	f.At(op.Line, filterLine(op))
	if op.Reads != nil && !op.Reads.Rows.Known() && op.Where != nil {
		f.Because("%s takes %s to find %s with %s.", wording.Title(op), op.Time.Duration(), op.Rows.Rows(), wording.Expression(op.Where))
	} else {
		f.Because("%s computes %s, and takes %s.", wording.Title(op), wording.List(names), a.Pace(op))
	}
	if strings.HasPrefix(first.function, exactMath) {
		return f.Fix("Cast its argument to double precision instead of numeric.").But("The result then has about 15 digits, so its last ones may change.")
	}
	if first.calls > 1 && isCostly(first.function) {
		f.Fix("Parse " + wording.Expression(first.argument) + " once, in a subquery, into a row or an array, and take all the values from that.")
	}
	switch {
	case strings.HasPrefix(first.function, "json"):
		f.Fix("Store the fields that you query in columns of their own when the data is loaded.")
	case strings.HasPrefix(first.function, "regexp"):
		f.Fix("Use LIKE, split_part or strpos where they match the same text, and avoid a leading or repeated .* in the pattern.")
	case isUnfamiliar(first.function) && !isCostly(first.function):
		f.Fix("If " + first.function + " is your own function, write its logic as plain SQL, and any lookup in it as a join.")
	}
	return f.Fix("Filter or group the rows first, so that it runs only once for each distinct value.")
}
