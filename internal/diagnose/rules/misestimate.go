package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// An estimate this far out changes the choice of join.
const misestimateFactor = 10

var misestimate = &analyzer.Rule{
	ID: "misestimate", Title: "Wrong estimate",
	Answer: analyzer.Misled,
	Why:    "Every choice above this operator was made for far fewer rows than it got.",
	When: "Reported when a scan, filter, join or aggregate returns at least %v times the estimated rows. " +
		"Later operators inherit the error, so only the first is reported. It can be a warning if the estimate made " +
		"a join hash, broadcast, gather or loop over too many rows; the saving is then the work of that join, " +
		"and of the joins right after it that were misled too. " +
		"Otherwise it is a note. Estimates that are too high are not reported, " +
		"because limits and run-time filters often cause them.",
	Thresholds: []any{misestimateFactor},
	Run:        findMisestimates,
}

func findMisestimates(a *pass) {
	inherited := make([]bool, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		wrong := underestimated(op)
		if op.Consumer != nil && (wrong || inherited[op.Index]) {
			inherited[op.Consumer.Index] = true
		}
		if !wrong || inherited[op.Index] || inSubPlan(op) || op.Reads != nil && lacksStatistics(a, op) {
			continue
		}
		path, misled := consequences(a, op)
		if op.Reads == nil { // rows that a join has made must go to their next matches, however many were expected
			path = slices.DeleteFunc(path, isRedistribution)
		}
		s := suspect{
			Group: groupOf(op), Operators: []*operator{op, misled}, Stake: path, Standing: analyzer.Mentioned, Size: 1,
			Explain: func() *finding { return explainMisestimate(a, op) },
		}
		if misled == nil {
			s.Standing = analyzer.CauseOnly
		}
		a.Report(s)
	}
}

func underestimated(op *operator) bool {
	// Any other operator only hands on the estimate of its input.
	judged := op.Kind == plan.Scan || op.Kind == plan.Join || op.Where != nil ||
		op.Kind == plan.Aggregate && !op.Partial
	if !judged || op.RoughEstimate || !op.EstimatedRows.Known() || op.Rows.Per(analyzer.Loops(op)).Value < fewRows {
		return false
	}
	return cautiousRows(op).Value >= misestimateFactor*max(op.EstimatedRows.Value, 1)
}

// cautiousRows is the rows that op returned. Of an upper bound, which assumes that every segment is as busy as
// the busiest, it takes no more than nine segments' worth: on a large cluster, skew alone would look like
// a wrong estimate.
func cautiousRows(op *operator) plan.Figure {
	const segments = 9
	if op.Rows.Precision == plan.AtMost && op.Spread != nil && op.Spread.Workers.Value > segments {
		return op.Spread.Max.Scale(segments)
	}
	return op.Rows
}

// inSubPlan reports whether op belongs to a subquery, whose estimates are for one outer row wherever its filter runs.
func inSubPlan(op *operator) bool {
	for steps := 0; op != nil && steps < mostAtStake; op, steps = op.Consumer, steps+1 {
		if op.Role == plan.SubPlan {
			return true
		}
	}
	return false
}

// consequences follows rows that the optimizer did not expect up to the first join, and returns that join if it
// was planned for few rows. The path lists the operators on the way, and the join's inner side if it is a loop.
func consequences(a *pass, op *operator) (path []*operator, misled *operator) {
	input := op
	for input.Consumer != nil && len(path) < mostAtStake {
		up := input.Consumer
		path = append(path, up)
		if up.Kind == plan.Join && !input.Aside() && plannedForFew(up, input) {
			return append(path, misledJoins(up, input)...), up
		}
		if up.Output().Known() && up.Output().Value < op.Output().Value/misestimateFactor {
			break
		}
		input = up
	}
	// A sort or a hash table that was sized for few rows spills, which the rule for spills looks for here.
	if worker := workerAbove(op); worker != nil && worker.Kind != plan.Join && a.Analyzed {
		return []*operator{worker}, nil
	}
	return []*operator{}, nil
}

// misledJoins lists the work of a join that was planned for few rows on one side, and of the joins right above it that
// inherit its wrong estimate and were misled too. A loop's work includes all that it runs for each of those rows.
func misledJoins(join, side *operator) (operators []*operator) {
	for len(operators) < mostAtStake {
		operators = append(operators, withJoinInputs(join)...)
		if inner := join.Input(plan.Build); join.Joins.Method == plan.NestedLoop && side.Role == plan.Probe && inner != nil {
			operators = append(operators, subtree(inner)...)
		}
		next := workerAbove(join)
		if !underestimated(join) || next == nil || !isWholeJoin(next) {
			break
		}
		side = next.Inputs[0]
		if analyzer.Origin(side) != join {
			side = next.Inputs[1]
		}
		if !plannedForFew(next, side) {
			break
		}
		join = next
	}
	return operators
}

// plannedForFew reports whether a join treats one side in a way that only suits few rows: it loops over them, gathers
// them, or holds or copies them although they are about as many as the other side's.
func plannedForFew(join, side *operator) bool {
	const comparable = 0.5
	rows, others := analyzer.DistinctRows(side), analyzer.DistinctRows(otherSide(join, side))
	x := analyzer.Arrival(side)
	switch {
	case join.Joins.Method == plan.NestedLoop:
		return true
	case x != nil && x.Movement == plan.Gather:
		return true
	case x != nil && x.Movement == plan.Broadcast:
		rows = x.RowsMoved()
	case side.Role == plan.Probe || join.Joins.Type == "anti": // whose sides cannot be swapped
		return false
	}
	return rows.Value >= comparable*others.Value
}

func explainMisestimate(a *pass, op *operator) *finding {
	f := say(true, "the optimizer expected %s from %s and got %s",
		op.EstimatedRows.Rows(), a.Describe(op), op.Rows.Count()).
		Because("%s returned %s its estimate.",
			wording.Title(op), op.Rows.Per(op.EstimatedRows.Larger(plan.Exactly(1))).Factor()).
		At(op.Line, filterLine(op))
	hidden, isHidden := firstTest(op.Where, test.wrapped)
	columns, guessed := op.Where.Columns(), slices.IndexFunc(op.Where.Conjuncts(), defiesStatistics)
	switch {
	case op.Reads != nil && outgrown(a, op):
		f.Because("That is more rows than the statistics give the whole table, so they are stale.")
		return offerAnalyze(f, op)
	case op.Reads != nil && knownStale(op):
		f.Because("By the table facts it has %s, and its statistics are of %s.",
			op.Stored().Sizes[plan.LiveRows].Rows(), op.Stored().Sizes[plan.AnalyzedRows].Count())
		return offerAnalyze(f, op)
	case op.Reads != nil && isHidden:
		return f.Because("Its filter puts %s around %s, which statistics cannot see through.",
			wrapper(hidden.subject), hidden.column.Name).
			Sketch("Compare "+hidden.column.Name+" itself with constants, or store the computed value in a column.",
				sketchBareTest(hidden))
	case op.Reads != nil && guessed >= 0:
		f.Because("Statistics cannot tell how many rows pass %s, so the optimizer guessed.",
			wording.Expression(op.Where.Conjuncts()[guessed]))
	case op.Reads != nil && len(columns) == 1:
		f.Because("Its filter is %s, so that column's statistics may be stale.", wording.Expression(op.Where))
		return offerAnalyze(f, op)
	case op.Reads != nil && len(columns) > 1:
		f.Because("Its filter is %s. The optimizer takes those columns to be independent, which they may not be.",
			wording.Expression(op.Where))
		if names := columnsOf(op, columns); names != nil {
			f.Offer(plan.RelateColumns, on(op, names...))
		}
		f.Fix("Drop any condition that the others imply.")
	default:
		f.Because("No statistics describe rows that the query itself computes.")
	}
	f.Fix("Write these rows to a temporary table, collect its statistics, and join that.")
	return f.Offer(plan.KeepJoinOrder)
}

// defiesStatistics reports whether a condition is more than a comparison of a column with constants.
func defiesStatistics(condition *plan.Expr) bool {
	for condition.Is(plan.Not) {
		condition = condition.Args[0]
	}
	t, simple := testOf(condition)
	return !simple && !condition.Bare().Is(plan.ColumnRef) && !condition.Is(plan.Or) ||
		simple && strings.HasSuffix(condition.Name, "LIKE") && !t.seeks()
}

// knownStale reports whether the facts show a table to have at least doubled since it was analyzed.
func knownStale(scan *operator) bool {
	sizes := scan.Stored().Sizes
	return sizes[plan.LiveRows].Per(sizes[plan.AnalyzedRows]).Value >= 2
}

// outgrown reports whether a scan read or returned more rows than the optimizer took its table to hold.
func outgrown(a *pass, scan *operator) bool {
	const margin = 4 // the size that is read from a cost is a low guess
	assumed := a.AssumedSize(scan)
	return !scan.Reads.Indexed && assumed.Known() && scan.RowsRead().Value > margin*assumed.Value
}
