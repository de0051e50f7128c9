package rules

// Work is needless if nothing uses its output, if it removes no rows, if a later step undoes it, or if it is done
// twice. Each of those is one test here, which is put to every operator.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var needlessWork = &analyzer.Rule{
	ID: "needless-work", Title: "A step that the result does not need",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "The same result can be had without this work.",
	When: "Reported for an outer join of which no column is used, which only a Trino plan shows; " +
		"a partial aggregate that returns %v of its rows or more, of which the final step keeps %v or less; " +
		"a list of all a group's values that is then cut down; a ranking that spills to keep %v of its rows or less; " +
		"a DISTINCT aggregate that sorts its rows at %v times the usual time; " +
		"a sort for a few groups that could be hashed; a count that is only compared with 0; " +
		"and windows that each sort the same rows in another way. It is a warning from %v of the work.",
	Thresholds:    []any{percent(distinctKept), percent(lateKept), percent(lateKept), slowPace, percent(largeShare)},
	NeedsWholeRun: true,
	Run:           findNeedlessWork,
}

func findNeedlessWork(a *pass) {
	reportUnusedJoins(a)
	for _, op := range a.Operators {
		if op.Feed() == nil || op.Feed().Output().Value < fewRows {
			continue
		}
		switch op.Kind {
		case plan.Aggregate:
			reportIdlePartial(a, op)
			reportCollecting(a, op)
			reportSortedCount(a, op)
			reportSortedGroups(a, op)
			reportCountAsTest(a, op)
		case plan.Window:
			reportRanking(a, op)
			reportResorting(a, op)
		}
	}
}

func reportNeedless(a *pass, s suspect) {
	s.Least, s.Size = max(s.Least, largeShare), sizeOf(s.Operators[0].Output(), a.Profile.Limits.Handled*hugeSize)
	a.Report(s)
}

// reportUnusedJoins follows the columns back from the result. An outer join is unused if it adds none of them,
// or only the keys of other joins that are unused.
func reportUnusedJoins(a *pass) {
	var joins, stake []*operator
	var tables []string
	needed := map[*operator][]string{} // of an operator's columns, where that is fewer than it returns
	for _, join := range a.Flow {
		if !joinsByKey(join) || join.Joins.Type != "left" && join.Joins.Type != "right" || join.Where != nil {
			continue
		}
		optional := join.Inputs[0]
		if !dropsUnmatched(join, optional) {
			optional = join.Inputs[1]
		}
		main := otherSide(join, optional)
		columns, fewer := needed[join]
		if !fewer {
			columns = layoutOf(join)
		}
		adds := func(column string) bool { return slices.Contains(layoutOf(optional), column) }
		repeatsRows := join.Output().Value > analyzer.DistinctRows(main).Value
		if layoutOf(optional) == nil || slices.ContainsFunc(columns, adds) || repeatsRows || join.Output().Value < fewRows {
			continue
		}
		needed[main] = columns
		joins, tables = append(joins, join), append(tables, a.Describe(optional))
		stake = slices.Concat(stake, withRelays(join, main), subtree(optional))
		if len(joins) == mostAtStake {
			break
		}
	}
	if joins == nil {
		return
	}
	reportNeedless(a, suspect{Operators: joins, Stake: stake, Explain: func() *finding {
		return say(a.Analyzed, "no column of %s is used, yet every row is joined to it", wording.List(tables)).
			Because("A LEFT JOIN keeps all %s whether they match or not, and here it repeats none.", joins[0].Output().Rows()).
			Fix("Drop the unused joins. If they are in a view, query its tables or a narrower view.").
			But("The result stays only if no row can have two matches.")
	}})
}

// layoutOf lists the columns that a Trino operator returns, each with its type.
func layoutOf(op *operator) []string {
	layout := strings.Trim(plan.Find(op.Details, "Layout").Value, "[]")
	if layout == "" {
		return nil
	}
	return strings.Split(layout, ", ")
}

// reportIdlePartial finds a first step of grouping that never meets a group twice, although the groups are large.
func reportIdlePartial(a *pass, partial *operator) {
	final, rows := workerAbove(partial), partial.Feed().Rows
	if final == nil || final.Kind != plan.Aggregate || final.Where != nil || !sameKeys(final, partial) || !final.Rows.Known() {
		return
	}
	if partial.Rows.Value < distinctKept*rows.Value || final.Rows.Value > lateKept*rows.Value {
		return
	}
	stake := append(relays(final.Feed()), partial)
	reportNeedless(a, suspect{Operators: []*operator{partial}, Stake: stake, Explain: func() *finding {
		f := say(true, "the partial aggregate by %s removes almost no rows", wording.Keys(partial.By)).
			Because("It passes on %s of %s, so nearly all are hashed, moved and hashed again to make %s groups.",
				partial.Rows.Count(), rows.Rows(), final.Rows.Count())
		if a.Profile.StoresByKey {
			return f.Fix("Group by the table's distribution key as well, or distribute it by one of these columns, " +
				"so that each group is complete where it lies.").
				Fix("Or give the statement enough memory for the first step to hold all the groups.")
		}
		return f.Fix("Store the table sorted or bucketed by these columns, so that the rows of a group come together.")
	}})
}

// cutsDown lists the functions that keep little of a list.
var cutsDown = []string{"slice", "element_at", "cardinality", "array_length", "array_max", "array_min", "contains"}

// reportCollecting finds an aggregate that lists all of a group's values, for a later step to keep a few.
func reportCollecting(a *pass, op *operator) {
	if op.Partial || op.Consumer == nil {
		return
	}
	for _, e := range slices.Concat(op.Computes, op.Consumer.Computes) {
		for call := range e.Nodes() {
			if !call.Is(plan.Call) || !slices.Contains(cutsDown, call.Name) || len(call.Args) == 0 {
				continue
			}
			list := call.Args[0].Meaning()
			if !strings.HasPrefix(list.Text, "array_agg(") {
				continue
			}
			d := deduplicationAt(op)
			reportNeedless(a, suspect{Group: op, Operators: d.steps, Stake: d.stake, Explain: func() *finding {
				f := say(a.Analyzed, "an array_agg collects all %s of %s, and %s() then keeps little of each list",
					d.rows.Rows(), a.Describe(op.Feed()), call.Name).
					Because("The lists take %s. %s", op.OutputBytes().Bytes(), a.Quote(op))
				if a.Engine == plan.Trino && call.Name == "slice" {
					f.Fix("Use max(x, n), min(x, n) or max_by(x, y, n), which hold only the first n of a group.")
				}
				return f.Fix("Use an aggregate that holds only what is kept, such as count for a length or max for an end.").
					But("Those pass over NULLs, which array_agg keeps.")
			}})
		}
	}
}

// reportSortedCount finds a DISTINCT aggregate in PostgreSQL's executor, which sorts every value only to skip repeats.
func reportSortedCount(a *pass, op *operator) {
	columns := distinctArguments(op)
	if len(columns) == 0 || !a.Profile.HidesProjection || a.Dearness(op) < slowPace {
		return
	}
	reportNeedless(a, suspect{Operators: []*operator{op}, Explain: func() *finding {
		return say(true, "the DISTINCT aggregate on %s sorts all %s of %s",
			wording.Keys(columns), op.Feed().Rows.Rows(), a.Describe(op.Feed())).
			Because("It takes %s. A DISTINCT inside an aggregate is found by sorting, never by hashing.", a.Pace(op)).
			Fix("SELECT DISTINCT in a subquery, which can hash, and aggregate over that.")
	}})
}

// reportSortedGroups finds a sort of every row for a grouping whose groups would fit in the smallest hash table.
func reportSortedGroups(a *pass, op *operator) {
	sort := op.Feed()
	if sort.Kind != plan.Sort || !sameKeys(op, sort) || op.Variant != 0 || !a.Analyzed || op.Where != nil {
		return
	}
	// Sorting is right for few rows. If few were expected, the fault lies further down.
	if sort.EstimatedRows.Known() && cautiousRows(sort).Value >= misestimateFactor*sort.EstimatedRows.Value {
		return
	}
	// Without the aggregates in sight, one of them may need the order.
	calls := callsIn(a, op)
	if op.Rows.Value*fewRows > sort.Rows.Value || calls == nil || slices.ContainsFunc(calls, isUncommon) ||
		strings.Contains(strings.ToLower(a.Quote(op)), "distinct") || distinctArguments(op) != nil {
		return
	}
	reportNeedless(a, suspect{Operators: []*operator{sort, op}, Least: analyzer.CriticalShare, Explain: func() *finding {
		return say(true, "all %s of %s are sorted to make only %s groups", sort.Rows.Rows(), a.Describe(sort), op.Rows.Count()).
			Because("A hash aggregate by %s would need no sort.", wording.Keys(op.By)).
			Check("See that hash aggregation is not switched off.", "SHOW enable_hashagg;").
			Fix("If it is on, refresh the statistics of those columns, from which the optimizer counts the groups.")
	}})
}

// reportCountAsTest finds a subquery that counts all its rows, only for the count to be compared with 0.
func reportCountAsTest(a *pass, op *operator) {
	if len(op.By) > 0 || len(op.Spans) == 0 || op.Unsure || !slices.Equal(callsIn(a, op), []string{"count"}) {
		return
	}
	if !comparedWithZero(a, a.SQL[op.Spans[0].To:]) {
		return
	}
	reportNeedless(a, suspect{Group: "counts", Operators: []*operator{op}, Stake: subtree(op), Explain: func() *finding {
		return say(a.Analyzed, "%s of %s are counted only to see whether there is one",
			op.Feed().Output().Rows(), a.Describe(op.Feed())).
			Because("The SQL compares the count with 0.").
			Fix("Use EXISTS, with LIMIT 1 in its subquery, which can stop at the first matching row.")
	}})
}

// comparedWithZero reports whether the subquery that the SQL starts inside is followed by "> 0" or the like.
func comparedWithZero(a *pass, rest string) bool {
	depth := 0
	var after []string
	for word := range wordsOf(a, rest) {
		switch {
		case depth < 0:
			after = append(after, word)
		case word == "(":
			depth++
		case word == ")":
			depth--
		}
		if len(after) == 2 {
			return slices.Contains([]string{">", "=", "<>", "!="}, after[0]) && after[1] == "0"
		}
	}
	return false
}

// reportRanking finds a window that sorts every row on disk, for a filter to keep the first few of each partition.
func reportRanking(a *pass, window *operator) {
	user, steps := workerAbove(window), withSorts(window)
	spills := slices.ContainsFunc(steps, func(op *operator) bool { return op.SpillLine > 0 })
	if user == nil || !spills || !picksByRank(user) || picksOne(a, user, window) {
		return
	}
	if !user.Rows.Known() || user.Rows.Value > lateKept*window.Rows.Value {
		return
	}
	reportNeedless(a, suspect{Operators: []*operator{window, user}, Stake: steps, Explain: func() *finding {
		return say(true, "a window ranks all %s of %s to keep %s",
			window.Rows.Rows(), tablesOf(a, window), user.Rows.Count()).
			Because("Every row is sorted before %s is tested.", wording.Expression(user.Where)).
			Fix("Before the window, filter out the rows that cannot be near the top, with a bound on what it orders by.").
			But("The result stays only if every partition keeps enough rows within that bound.")
	}})
}

// reportResorting finds windows in a row that each sort the same rows in another way. Two orders of one partition are
// common, and seldom can be made one.
func reportResorting(a *pass, top *operator) {
	var windows []*operator
	var keys []string
	steps := withSorts(top)
	for _, op := range steps {
		if key := wording.Keys(op.By); op.Kind == plan.Window && key != "" {
			windows = append(windows, op)
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	if len(keys) < 2 && (len(windows) <= severalCopies || !slices.ContainsFunc(windows, differsInOrder(windows))) {
		return
	}
	reportNeedless(a, suspect{
		Group: steps[len(steps)-1], Operators: windows, Stake: steps, Remains: 1 / float64(len(windows)),
		Explain: func() *finding {
			f := say(a.Analyzed, "%d windows each sort all %s of %s again", len(windows), top.Output().Rows(), tablesOf(a, top))
			if len(keys) == 1 {
				return f.Because("They are all partitioned by %s, but differ in their ORDER BY.", keys[0]).
					Fix("Give the windows one ORDER BY where their orders mean the same. A lag in descending order is a lead in ascending order.").
					But("The result stays only if the orders agree on every row.")
			}
			return f.Because("They differ in their PARTITION BY (%s), and all the columns go along.", strings.Join(keys, "; ")).
				Fix("Compute a total for each partition with GROUP BY, and join it back.").
				Fix("Give the windows only the columns that they need, and join the others afterwards.")
		},
	})
}

func differsInOrder(windows []*operator) func(*operator) bool {
	return func(op *operator) bool { return wording.Keys(op.Order) != wording.Keys(windows[0].Order) }
}
