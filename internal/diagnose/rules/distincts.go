package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const severalDistincts = 3

var manyDistincts = &analyzer.Rule{
	ID: "many-distincts", Title: "Several COUNT(DISTINCT)",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "Each DISTINCT aggregate needs the rows grouped by its own column, " +
		"so all of them are moved and hashed once for each.",
	When: "Reported when one SELECT has %v or more DISTINCT aggregates on different columns. " +
		"Greenplum may show them as that many aggregates over one shared scan.",
	Thresholds: []any{severalDistincts},
	Run:        findManyDistincts,
}

func findManyDistincts(a *pass) {
	inChain := map[*operator]bool{}
	for _, op := range a.Flow {
		if op.Variant == plan.MarksDistinct && !inChain[op] {
			reportMarks(a, op, inChain)
		}
		if columns := distinctArguments(op); len(columns) >= severalDistincts {
			reportDistincts(a, []*operator{op}, withRelays(op, op.Feed()), columns, len(columns))
		}
	}
	for _, shared := range sharedPasses(a) {
		if !shared.appended && len(shared.aggregates) >= severalDistincts {
			var columns []*plan.Expr
			for _, aggregate := range shared.aggregates {
				columns = append(columns, aggregate.By[max(len(aggregate.By)-1, 0):]...)
			}
			reportDistincts(a, shared.marked(), shared.stake, columns, len(shared.aggregates))
		}
	}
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
	if passes >= severalDistincts {
		reportDistincts(a, marks, stake, columns, passes)
	}
}

// distinctArguments lists the x of each f(DISTINCT x) that op computes.
func distinctArguments(op *operator) (columns []*plan.Expr) {
	for _, e := range op.Computes {
		if !e.Is(plan.Call) || len(e.Args) != 1 || !e.Args[0].Is(plan.Opaque) {
			continue
		}
		// The tree has no kind for DISTINCT, so the keyword and the column are the parts of an opaque argument.
		if parts := e.Args[0].Args; len(parts) == 2 && parts[0].Text == "DISTINCT" {
			columns = append(columns, parts[1])
		}
	}
	return columns
}

func reportDistincts(a *pass, marked, stake []*operator, columns []*plan.Expr, passes int) {
	rows := marked[0].Output()
	if feed := marked[0].Feed(); feed != nil {
		rows = feed.Output()
	}
	a.Report(suspect{
		Operators: marked, Stake: stake, Remains: 1 / float64(passes), Size: handledSize(a, rows),
		Explain: func() *finding {
			f := say(a.Analyzed, "%d COUNT(DISTINCT) aggregates each take their own pass over %s",
				passes, tablesOf(a, marked...)).
				Because("Each pass groups %s by another column.", rows.Rows())
			if approximate := a.Profile.Remedies.Approximate; approximate.Offered() {
				f.Sketch(approximate.Advice, sketchApproximate(approximate, columns, passes))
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
