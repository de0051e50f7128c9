package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

var costlyExpression = &analyzer.Rule{
	ID: "costly-expression", Title: "A slow function",
	Answer: analyzer.DearRows, Inherent: true,
	Why: "It is worked out once for every row, and takes far longer than reading the row does.",
	When: "Reported when an operator calls a function and takes longer than usual for a row. For a function that is " +
		"known to be slow, such as a regular expression, JSON parsing or a hash, and in Greenplum for an IN list of " +
		"%v values, %v times the usual time is enough. For one that is known to be quick it must take %v times, and " +
		"for any other %v times. Three or more LIKEs, TRY and lambdas count as such. A function of your own needs " +
		"only the usual time inside an aggregate that has %v rows for each group. " +
		"Where the plan prints no select list, the functions are taken from the SQL.",
	Thresholds: []any{longListValues, costlyPace, extremePace, unusualPace, count(fewRows)},
	Run:        findCostlyExpressions,
}

// use is a function, and how often an operator calls it for each row.
type use struct {
	family
	function string
	calls    int
	call     *plan.Expr // the first
}

func (u *use) costly() bool { return u.pace == costlyPace }

// usesIn lists the functions that op is seen to run itself.
func usesIn(op *operator) []*use {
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
	return usesAmong(own)
}

// usesAmong puts the slowest kind of function first, then those with the most calls, and inner before outer.
func usesAmong(expressions []*plan.Expr) (uses []*use) {
	byName := map[string]*use{}
	for _, e := range expressions {
		for _, node := range slices.Backward(slices.Collect(e.Nodes())) {
			function := functionOf(node)
			if function == "" || node.Constant() && !mayBeOwn(node) { // the engine works its own out beforehand
				continue
			}
			if byName[function] == nil {
				byName[function] = &use{family: familyOf(function), function: function, call: node}
				uses = append(uses, byName[function])
			}
			byName[function].calls++
		}
	}
	slices.SortStableFunc(uses, func(x, y *use) int { return cmp.Or(cmp.Compare(x.pace, y.pace), y.calls-x.calls) })
	const severalLikes = 3 // fewer are an ordinary filter
	return slices.DeleteFunc(uses, func(u *use) bool { return u.function == "LIKE" && u.calls < severalLikes })
}

// blamedIn picks, of op's functions, those of the slowest kind.
func blamedIn(a *pass, op *operator, uses []*use) []*use {
	_, hidesColumn := firstTest(op.Where, func(t test) bool { return t.wrapped() && t.seeks() })
	uses = slices.DeleteFunc(uses, func(u *use) bool {
		switch {
		case strings.HasPrefix(u.function, longList):
			return !a.Profile.SearchesLists
		case u.call.Constant():
			return !a.Profile.OwnFunctions
		case u.pace == extremePace: // sums and counts are an aggregate's ordinary work
			return op.Kind == plan.Aggregate && slices.Contains(cheapFunctions, u.function)
		}
		// A filter that hides its column from storage has a better fix than a quicker function.
		return hidesColumn && !u.costly() && u.cure != ""
	})
	if slower := slices.IndexFunc(uses, func(u *use) bool { return u.pace > uses[0].pace }); slower > 0 {
		return uses[:slower]
	}
	return uses
}

// runsDearFunction reports whether op's time may be that of a function.
func runsDearFunction(a *pass, op *operator) bool {
	uses := blamedIn(a, op, usesIn(op))
	return len(uses) > 0 && uses[0].pace < extremePace
}

func findCostlyExpressions(a *pass) {
	if !a.Timed {
		return
	}
	var selected selectLists
	for _, op := range a.Operators {
		makesItsRows := op.Reads != nil && !readsFiles(op) && op.Reads.Connector != plan.JDBC
		if op.Kind == plan.Receive || op.Kind == plan.Window || makesItsRows || paceByRowsKept(a, op) < 1 {
			continue
		}
		if op.Time.Value < noticeableMs && op.Reads == nil {
			continue
		}
		uses, dearness := blamedIn(a, op, usesIn(op)), a.Dearness(op)
		var unprinted []*use
		if mayProject(a, op) && dearness >= unusualPace && !runsDearFunction(a, op) {
			unprinted = slices.DeleteFunc(blamedIn(a, op, usesAmong(selected.in(a, op.Part))), func(u *use) bool {
				return u.pace == extremePace || sql.FunctionNamed(u.function).Aggregates() && op.Kind != plan.Aggregate
			})
		}
		switch {
		case len(unprinted) > 0:
			uses = unprinted
		case len(uses) == 0:
		case mayBeOwn(uses[0].call) && feedsFewGroups(op, uses[0]):
			dearness *= unusualPace // such an aggregate is that much quicker than usual
		case uses[0].costly() || mayBeOwn(uses[0].call):
			dearness = paceByRowsKept(a, op)
		}
		if len(uses) == 0 || dearness < uses[0].pace {
			continue
		}
		// A scan may be slow for its storage instead, and a select list may be worked out further up.
		guessed := len(unprinted) > 0 && (op.Reads != nil || op.Joins != nil)
		a.Report(suspect{
			Group: uses[0].function, Operators: []*operator{op}, Remains: 1 / (2 * dearness), Unproved: guessed,
			Explain: func() *finding { return explainCostlyExpression(a, op, uses, guessed) },
		})
	}
}

// paceByRowsKept is op's dearness if its filter has a slow function. That makes the planner's cost, and so the guess
// at the rows that a scan read, far too high.
func paceByRowsKept(a *pass, op *operator) float64 {
	if op.Reads == nil || op.Reads.Rows.Known() {
		return a.Dearness(op)
	}
	return a.Dearness(op) * a.Examined(op).Per(op.Rows.Larger(plan.Exactly(1))).Value
}

// feedsFewGroups reports whether op runs a function on the way into an aggregate that has few groups.
func feedsFewGroups(op *operator, u *use) bool {
	few := op.Kind == plan.Aggregate && op.Feed() != nil && op.Feed().Rows.Per(op.Rows).Value >= fewRows
	return few && !slices.Contains(op.Computes, u.call)
}

// mayProject reports whether op may work out a select list that only the SQL shows.
func mayProject(a *pass, op *operator) bool {
	projects := slices.Contains([]plan.Kind{plan.Scan, plan.Filter, plan.Project, plan.Join, plan.Aggregate}, op.Kind)
	return projects && a.Profile.HidesProjection && !a.Verbose && op.Part != nil && op.Loops.Value <= 1
}

// selectLists finds the expressions that a part of the SQL selects. Few plans need them, so it reads the SQL on demand.
type selectLists struct {
	statement *sql.Statement
	byPart    map[*plan.Part][]*plan.Expr
}

func (lists *selectLists) in(a *pass, part *plan.Part) []*plan.Expr {
	if lists.statement == nil {
		lists.statement, lists.byPart = statementOf(a), map[*plan.Part][]*plan.Expr{}
	}
	if list, known := lists.byPart[part]; known {
		return list
	}
	var list []*plan.Expr
	within := plan.Excerpt{From: part.Span.From - a.Statement.From, To: part.Span.To - a.Statement.From}
	for n := range lists.statement.Root.Nodes() {
		if n.Kind == sql.Output && n.First() != nil && within.Holds(n.Span) {
			list = append(list, sql.PlanExpression(n.First().In(lists.statement.Text)))
		}
	}
	lists.byPart[part] = list
	return list
}

func explainCostlyExpression(a *pass, op *operator, uses []*use, guessed bool) *finding {
	first := uses[0]
	scans := scansOf(first.call.Args[:min(len(first.call.Args), 1)]...)
	rows := tablesOf(a, append(scans, op)...)
	if len(scans) == 1 && outnumbers(op.Output(), scans[0]) {
		rows = a.Describe(op)
	}
	var names []string
	for _, u := range uses {
		names = append(names, u.function)
	}
	if guessed {
		return offerCheaperForm(a, say(true, "%s may be what makes %s slow", first.function, wording.Title(op)).
			Because("It takes %s, and the SQL computes %s in that step.", a.Pace(op), wording.List(names)).
			Check("To confirm it, explain the query without "+first.function+".", ""), op, first)
	}
	f := say(true, "%s runs for every row of %s", first.function, rows)
	switch {
	case collectsRows(op, first):
		f = say(true, "%s works on arrays into which array_agg has put every row of %s", first.function, rows)
	case strings.HasPrefix(first.function, longList):
		f = say(true, "%s is searched for every row of %s", first.function, rows)
	case first.call.Constant():
		f = say(true, "%s runs for every row of %s, although its arguments never change", first.function, rows)
	case first.calls > 1 && len(op.Computes) == 0 && a.Profile.HidesProjection:
		f = say(true, "%s runs at least %d times for every row of %s", first.function, first.calls, rows)
	case first.calls > 1:
		f = say(true, "%s runs %d times for every row of %s", first.function, first.calls, rows)
	}
	f.At(op.Line, filterLine(op))
	if op.Reads != nil && !op.Reads.Rows.Known() && op.Where != nil {
		f.Because("%s takes %s to find %s with %s.",
			wording.Title(op), op.Time.Duration(), op.Rows.Rows(), wording.Expression(op.Where))
	} else {
		f.Because("%s computes %s, and takes %s.", wording.Title(op), wording.List(names), a.Pace(op))
	}
	return offerCheaperForm(a, f, op, first)
}

func offerCheaperForm(a *pass, f *finding, op *operator, u *use) *finding {
	if u.call.Constant() {
		return offerOneCall(a, f, u.call)
	}
	argument, once := u.call.Args[0].Meaning(), a.Profile.Remedies.ParseJSONOnce
	switch name := wording.Expression(argument); {
	case collectsRows(op, u):
		return f.Fix("Drop the duplicates with GROUP BY or DISTINCT before array_agg, " +
			"or use an aggregate such as count or max instead of the array.").
			But("The result stays only if the query does not need the duplicates.")
	case u.function == "json cast" && isRow(argument):
		return f.Fix("Read the fields of " + name + " by name, as in " + name + ".field, instead of casting it to JSON: " +
			"only those fields are then read from storage.")
	case u.calls == 1 || !u.costly() || u.caveat != "":
	case u.function == "json cast" && once.Offered():
		f.Sketch(once.Advice, once.Statement(cmp.Or(sqltext.Expression(argument), "..."))).But(once.Caveat)
	default:
		f.Fix("Parse " + name + " once, in a subquery, into a row or an array, and take all the values from that.")
	}
	if u.cure != "" {
		f.Fix(u.cure).But(u.caveat)
	} else if a.Profile.OwnFunctions && mayBeOwn(u.call) {
		f.Fix("If " + u.function + " is your own function, write its logic as plain SQL, and any lookup in it as a join.")
	}
	return f.Fix("Filter or group the rows first, so that it runs only once for each distinct value.")
}

// offerOneCall is for a call whose arguments are constants.
func offerOneCall(a *pass, f *finding, call *plan.Expr) *finding {
	name, _, _ := strings.Cut(call.Text, "(")
	var signatures []string
	for _, known := range a.Functions {
		if known.Name == call.Name {
			signatures = append(signatures, sqltext.Quote(known.Schema, known.Name)+"("+known.Arguments+")")
		}
	}
	if len(call.Args) == 0 {
		signatures = []string{name + "()"}
	}
	// A parameter has no value yet when the query is planned, so it keeps even a stable function in the plan.
	varies := contains(call, func(node *plan.Expr) bool { return node.Is(plan.Parameter) })
	if a.Profile.Remedies.DeclareStable.Offered() && !varies {
		f.Because("%s works such a call out once, and skips partitions by it, unless the function is VOLATILE, "+
			"as it is by default.", a.Profile.Name)
		stable := plan.Fix{Action: plan.DeclareStable}
		if len(signatures) == 1 {
			stable.Value = signatures[0]
		}
		f.Propose(stable)
	}
	return f.Fix("Put the call in a subquery, (SELECT " + wording.Shorten(call.Text, 80) + "), which runs only once.")
}

func isRow(column *plan.Expr) bool {
	return column.Scan != nil && slices.ContainsFunc(column.Scan.Reads.Columns, func(known plan.Column) bool {
		return known.Name == column.Name && (strings.HasPrefix(known.Type, "struct") || strings.HasPrefix(known.Type, "row"))
	})
}

// collectsRows reports whether a function is given a whole group's rows as one array.
func collectsRows(op *operator, u *use) bool {
	isArrayAgg := func(e *plan.Expr) bool { return e.Is(plan.Call) && e.Name == "array_agg" }
	if !strings.HasPrefix(u.function, "array_") || u.function == "array_agg" {
		return false
	}
	below := analyzer.Origin(op.Feed())
	return contains(u.call, isArrayAgg) || below != nil && slices.ContainsFunc(below.Computes, isArrayAgg)
}
