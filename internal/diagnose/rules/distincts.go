package rules

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

var manyDistincts = &analyzer.Rule{
	ID: "many-distincts", Title: "Several COUNT(DISTINCT)",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "Each DISTINCT aggregate needs the rows grouped by its own column, " +
		"so all of them are moved and hashed once for each.",
	When: "Reported when one SELECT has %v or more DISTINCT aggregates on different columns. " +
		"Greenplum may show them as that many aggregates over one shared scan.",
	Thresholds: []any{severalCopies},
	Run:        findManyDistincts,
}

func findManyDistincts(a *pass) {
	inChain := map[*operator]bool{}
	for _, op := range a.Flow {
		if op.Variant == plan.MarksDistinct && !inChain[op] {
			reportMarks(a, op, inChain)
		}
		if columns := distinctArguments(op); len(columns) >= severalCopies {
			reportDistincts(a, []*operator{op}, withRelays(op, op.Feed()), columns, len(columns))
		}
	}
	for _, shared := range sharedPasses(a) {
		if !shared.appended && len(shared.aggregates) >= severalCopies {
			var columns []*plan.Expr
			for _, aggregate := range shared.aggregates {
				if isCounted(aggregate) {
					columns = append(columns, aggregate.By[len(aggregate.By)-1])
				}
			}
			reportDistincts(a, shared.marked(), shared.stake, columns, len(shared.aggregates))
		}
	}
}

// isCounted reports whether an aggregate's groups are aggregated again by fewer keys, as a DISTINCT's values are.
// The plain aggregates of the same SELECT take one more pass, which ends with its own keys.
func isCounted(aggregate *operator) bool {
	return slices.ContainsFunc(upToFork(aggregate), func(op *operator) bool {
		return op.Kind == plan.Aggregate && len(op.By) < len(aggregate.By)
	})
}

// reportMarks follows a chain of MarkDistinct down from its top. Greenplum 7 does them all in one TupleSplit.
func reportMarks(a *pass, top *operator, inChain map[*operator]bool) {
	var marks, stake []*operator
	var columns []*plan.Expr
	for op := top; op != nil && op.Variant == plan.MarksDistinct; op = analyzer.Origin(op.Feed()) {
		inChain[op] = true
		marks = append(marks, op)
		stake = append(stake, withRelays(op, op.Feed())...)
		if len(op.By) > 0 {
			columns = append(columns, op.By[len(op.By)-1])
		}
	}
	passes := len(marks)
	if feed := top.Feed(); passes == 1 && feed != nil {
		passes, stake = int(top.Output().Per(feed.Output()).Value+0.5), charged(top)
	}
	if passes >= severalCopies {
		reportDistincts(a, marks, stake, columns, passes)
	}
}

// distinctArguments lists the x of each f(DISTINCT x) that op computes.
func distinctArguments(op *operator) (columns []*plan.Expr) {
	for _, e := range op.Computes {
		if !e.Is(plan.Call) || len(e.Args) != 1 || !e.Args[0].Is(plan.Opaque) {
			continue
		}
		// The tree has no kind for DISTINCT, so the column is the last part of an opaque argument.
		if parts := e.Args[0].Args; len(parts) > 0 && strings.HasPrefix(e.Args[0].Text, "DISTINCT ") {
			columns = append(columns, parts[len(parts)-1])
		}
	}
	return columns
}

func reportDistincts(a *pass, marked, stake []*operator, columns []*plan.Expr, passes int) {
	rows := marked[0].Output()
	if feed := marked[0].Feed(); feed != nil {
		rows = feed.Output()
	}
	distincts := passes
	if len(columns) > 1 {
		distincts = len(columns)
	}
	a.Report(suspect{
		Operators: marked, Stake: stake, Remains: 1 / float64(passes), Size: handledSize(a, rows),
		Explain: func() *finding {
			f := say(a.Analyzed, "%d COUNT(DISTINCT) aggregates each take their own pass over %s",
				distincts, tablesOf(a, marked...)).
				Because("Each pass groups %s by another column.", rows.Rows())
			if approximate := a.Profile.Remedies.Approximate; approximate.Offered() {
				f.Sketch(approximate.Advice, sketchApproximate(approximate, columns, distincts)).ChangesResult()
			}
			keepsMost := func(op *operator) bool { return op.Kind == plan.Aggregate && op.Rows.Per(rows).Value > distinctKept }
			if !slices.ContainsFunc(marked, keepsMost) { // or else grouping first would keep nearly every row too
				f.Fix("For exact counts, first GROUP BY the grouping columns and all the DISTINCT columns in a " +
					"subquery, and count over that.").
					But("Grouping first helps only if the columns have few combinations.")
			}
			return f.Fix("Where a column cannot repeat, such as a table's key, count it without DISTINCT.").
				But("A key does repeat after a join that matches its row several times.")
		},
	})
}
