package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// How many times the usual time for a row an operator must take, by what it is seen to compute.
const (
	costlyPace     = 1.5 // a function that is known to be slow
	unfamiliarPace = 4   // a function that may be the user's own, or that works by a pattern
	anyCallPace    = 8   // only functions that are usually quick

	// An aggregate with this many rows for each group is this many times quicker than usual.
	fewGroupsRows   = 1000
	fewGroupsFactor = 4
)

var costlyExpression = &analyzer.Rule{
	ID: "costly-expression", Title: "A slow function",
	Answer: analyzer.DearRows, Inherent: true,
	Why: "The function runs once for every row, and takes far longer than reading the row does.",
	When: "Reported when an operator calls a function and takes longer than usual for a row. For a function " +
		"that is known to be slow, such as a regular expression, JSON parsing or a hash, %v times the usual time is " +
		"enough. For three or more LIKEs, for parsing or formatting a date, and for a function that Planscope does not know, " +
		"it must take %v times, and for any other function %v times. " +
		"For an unknown function inside an aggregate with %v rows or more for each group, " +
		"the usual time is divided by %v.",
	Thresholds: []any{costlyPace, unfamiliarPace, anyCallPace, count(fewGroupsRows), fewGroupsFactor},
	Run:        findCostlyExpressions,
}

// use is a function, and how often an operator calls it for each row.
type use struct {
	function string
	calls    int
	argument *plan.Expr // of the first call
}

func (u *use) costly() bool { return isCostly(u.function) }

func (u *use) byPattern() bool { return slices.Contains(textFunctions, u.function) }

// usesIn lists the functions that op runs itself, those with the most calls first, and inner before outer.
func usesIn(op *operator) (uses []*use) {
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
	byName := map[string]*use{}
	for _, e := range own {
		for _, node := range slices.Backward(slices.Collect(e.Nodes())) {
			function := functionOf(node)
			if function == "" || node.Constant() {
				continue
			}
			if byName[function] == nil {
				byName[function] = &use{function: function, argument: node.Args[0]}
				uses = append(uses, byName[function])
			}
			byName[function].calls++
		}
	}
	slices.SortStableFunc(uses, func(x, y *use) int { return y.calls - x.calls })
	const severalLikes = 3 // fewer are an ordinary filter
	return slices.DeleteFunc(uses, func(u *use) bool { return u.function == "LIKE" && u.calls < severalLikes })
}

// dearFunctions lists the functions of op that are known to be slow, or else those that are not known at all.
func dearFunctions(op *operator) []*use {
	uses := usesIn(op)
	if slices.ContainsFunc(uses, (*use).costly) {
		return slices.DeleteFunc(uses, func(u *use) bool { return !u.costly() })
	}
	return slices.DeleteFunc(uses, func(u *use) bool { return !isUnfamiliar(u.function) })
}

// patternFunctions lists those of op that work by a pattern. A filter that hides its column from storage has a better
// fix than a quicker function, so it has none.
func patternFunctions(op *operator) []*use {
	if _, hides := firstTest(op.Where, func(t test) bool { return t.wrapped() && t.seeks() }); hides {
		return nil
	}
	return slices.DeleteFunc(usesIn(op), func(u *use) bool { return !u.byPattern() })
}

// commonFunctions lists those to blame where op has no dear ones, and how slow op must be for that.
func commonFunctions(op *operator) (uses []*use, least float64) {
	uses = patternFunctions(op)
	if len(uses) > 0 {
		return uses, unfamiliarPace
	}
	uses = usesIn(op)
	if op.Kind == plan.Aggregate { // sums and counts are its ordinary work
		uses = slices.DeleteFunc(uses, func(u *use) bool { return slices.Contains(cheapFunctions, u.function) })
	}
	return uses, anyCallPace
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
		makesItsRows := op.Reads != nil && !readsFiles(op) && op.Reads.Connector != plan.JDBC
		if dearness < 1 || op.Kind == plan.Receive || op.Kind == plan.Window || makesItsRows {
			continue
		}
		if op.Time.Value < noticeableMs && op.Reads == nil {
			continue
		}
		uses, least := dearFunctions(op), float64(unfamiliarPace)
		switch {
		case len(uses) == 0:
			dearness = a.Dearness(op)
			uses, least = commonFunctions(op)
		case uses[0].costly():
			least = costlyPace
		case feedsFewGroups(op, uses[0]):
			dearness *= fewGroupsFactor
		}
		if len(uses) == 0 || dearness < least {
			continue
		}
		a.Report(suspect{
			Group: uses[0].function, Operators: []*operator{op}, Remains: 1 / (2 * dearness),
			Explain: func() *finding { return explainCostlyExpression(a, op, uses) },
		})
	}
}

// feedsFewGroups reports whether op runs a function on the way into an aggregate that has few groups.
func feedsFewGroups(op *operator, u *use) bool {
	isTheAggregate := func(e *plan.Expr) bool { return functionOf(e) == u.function }
	few := op.Kind == plan.Aggregate && op.Feed() != nil && op.Feed().Rows.Per(op.Rows).Value >= fewGroupsRows
	return few && !slices.ContainsFunc(op.Computes, isTheAggregate)
}

func explainCostlyExpression(a *pass, op *operator, uses []*use) *finding {
	first := uses[0]
	scans := scansOf(first.argument)
	rows := tablesOf(a, append(scans, op)...)
	if len(scans) == 1 && outnumbers(op.Output(), scans[0]) {
		rows = a.Describe(op)
	}
	collected := collectsRows(op, first)
	f := say(true, "%s runs for every row of %s", first.function, rows)
	switch {
	case collected:
		f = say(true, "%s works on arrays into which array_agg has put every row of %s", first.function, rows)
	case first.calls > 1 && len(op.Computes) == 0 && a.Profile.HidesProjection:
		f = say(true, "%s runs at least %d times for every row of %s", first.function, first.calls, rows)
	case first.calls > 1:
		f = say(true, "%s runs %d times for every row of %s", first.function, first.calls, rows)
	}
	var names []string
	for _, u := range uses {
		names = append(names, u.function)
	}
	f.At(op.Line, filterLine(op))
	if op.Reads != nil && !op.Reads.Rows.Known() && op.Where != nil {
		f.Because("%s takes %s to find %s with %s.",
			wording.Title(op), op.Time.Duration(), op.Rows.Rows(), wording.Expression(op.Where))
	} else {
		f.Because("%s computes %s, and takes %s.", wording.Title(op), wording.List(names), a.Pace(op))
	}
	if strings.HasPrefix(first.function, exactMath) {
		return f.Fix("Cast its arguments to double precision instead of numeric.").
			But("The result then has about 15 digits, so its last ones may change.")
	}
	if collected {
		return f.Fix("Drop the duplicates with GROUP BY or DISTINCT before array_agg, " +
			"or use an aggregate such as count or max instead of the array.").
			But("The result stays only if the query does not need the duplicates.")
	}
	switch parsed := wording.Expression(first.argument); {
	case first.calls == 1 || !first.costly():
	case first.function == "json cast": // the json type is text, which every lookup parses again
		f.Sketch("Cast "+parsed+" to jsonb once, in a subquery with OFFSET 0, and take all the values from that.",
			"(SELECT ..., CAST(... AS jsonb) AS parsed FROM ... OFFSET 0)").
			But("Without OFFSET 0 the planner repeats the cast. jsonb reorders keys and drops white space, " +
				"and Greenplum has it only from version 6.")
	default:
		f.Fix("Parse " + parsed + " once, in a subquery, into a row or an array, and take all the values from that.")
	}
	switch {
	case strings.HasPrefix(first.function, "json"):
		f.Fix("Store the fields that you query in columns of their own when the data is loaded.")
	case strings.HasPrefix(first.function, "regexp"):
		f.Fix("Use LIKE, split_part or strpos where they match the same text, " +
			"and avoid a leading or repeated .* in the pattern.")
	case first.function == "LIKE":
		f.Fix("Use = or strpos where they match the same text, and avoid _ and a repeated % in the pattern.")
	case first.byPattern():
		f.Fix("Keep dates and times in their own types: use date_trunc or a cast instead of going through text.")
	case isUnfamiliar(first.function) && !isCostly(first.function):
		f.Fix("If " + first.function +
			" is your own function, write its logic as plain SQL, and any lookup in it as a join.")
	}
	return f.Fix("Filter or group the rows first, so that it runs only once for each distinct value.")
}

// collectsRows reports whether a function is given a whole group's rows as one array.
func collectsRows(op *operator, u *use) bool {
	isArrayAgg := func(e *plan.Expr) bool { return e.Is(plan.Call) && e.Name == "array_agg" }
	if !strings.HasPrefix(u.function, "array_") || u.function == "array_agg" {
		return false
	}
	below := analyzer.Origin(op.Feed())
	return contains(u.argument, isArrayAgg) || below != nil && slices.ContainsFunc(below.Computes, isArrayAgg)
}
