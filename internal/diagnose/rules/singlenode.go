package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const gatheredRows = 10_000 // fewer are the partial results that any aggregate gathers

var singleNode = &analyzer.Rule{
	ID: "single-node", Title: "Work on a single node", Alert: plan.SerialAlert,
	Answer: analyzer.FewWorkers,
	Why:    "One process does this part alone, however large the cluster is.",
	When: "Reported when %v rows or more are gathered on one node for a window, sort, aggregate or join. " +
		"In Redshift, a DS_DIST_ALL_INNER join gets at least a note, however few its rows.",
	Thresholds: []any{count(gatheredRows)},
	Run:        findSingleNodeWork,
}

// In Redshift, a join whose outer table is on every node runs on one slice.
const serialJoin = "DS_DIST_ALL_INNER"

func findSingleNodeWork(a *pass) {
	for _, x := range a.Exchanges {
		onlyBounded := !x.Measured && x.Rows.Precision == plan.AtMost // by a partial aggregate's input
		many := x.Rows.Value >= gatheredRows && !onlyBounded
		if x.Movement != plan.Gather || !many && x.Label != serialJoin {
			continue
		}
		worker := soleWorker(x)
		if worker == nil {
			continue
		}
		s := suspect{
			Group: x.To, Operators: []*operator{worker, x.Receiver}, Stake: stageAbove(x.Receiver),
			Size: handledSize(a, x.Rows), Explain: func() *finding { return explainSingleNode(a, x, worker) },
		}
		// The senders sort all the rows only so that the one worker can merge them.
		sorter := analyzer.Origin(x.Sender)
		if sorter != nil && sorter.Kind == plan.Sort && worker.Kind == plan.Window {
			s.Stake = append(s.Stake, sorter)
		}
		if x.Label == serialJoin {
			s.Standing = analyzer.Mentioned
		}
		a.Report(s)
	}
}

// soleWorker returns the operator that rows are gathered for, unless they are only merged, limited or handed out.
func soleWorker(x *plan.Exchange) *operator {
	worker, _ := analyzer.Destination(x)
	sortsForWindow := func(op *operator) bool {
		return op.Kind == plan.Sort && op.Parent != nil && op.Parent.Kind == plan.Window
	}
	for worker != nil && (worker.Kind == plan.Filter || sortsForWindow(worker)) {
		worker = worker.Parent
	}
	kinds := []plan.Kind{plan.Window, plan.Aggregate, plan.Join, plan.Sort}
	if worker == nil || !slices.Contains(kinds, worker.Kind) || worker.Variant == plan.MergesRuns {
		return nil
	}
	return worker
}

// writesEveryRow reports whether all of a window's rows go into a table, so that no LIMIT could serve instead.
// Greenplum 6 prints no write for CREATE TABLE AS: the rows just stay on the segments.
func writesEveryRow(a *pass, window *operator) bool {
	user := workerAbove(window)
	if user == nil && a.Engine == plan.Greenplum {
		return !a.Incomplete && window.Stage != a.Flow[0].Stage && a.Result() == nil
	}
	return user != nil && user.Kind == plan.Write
}

// ranksAmongAll reports whether e has a window function whose value depends on the number of all rows.
func ranksAmongAll(e *plan.Expr) bool {
	return contains(e, func(node *plan.Expr) bool {
		return node.Is(plan.Call) && (node.Name == "percent_rank" || node.Name == "cume_dist")
	})
}

func explainSingleNode(a *pass, x *plan.Exchange, worker *operator) *finding {
	place := "one " + a.Profile.Worker
	if x.To.Coordinator {
		place = a.Profile.Coordinator
	}
	what := wording.Title(worker)
	if worker.Kind == plan.Window && len(worker.By) == 0 {
		what = "the window without PARTITION BY"
	}
	f := say(x.Measured, "%s runs on %s alone", what, place).At(worker.Line, x.Line).
		Because("The gather %s %s of %s there.", expects(x.Measured, "bring"), x.Rows.Rows(), a.Describe(x.Sender))
	switch {
	case x.Label == serialJoin:
		f.Because("The outer table has a copy on every node, so only one slice may return its rows.")
		if scan := a.Base(worker.Input(plan.Probe)); a.Managed(scan) {
			advice := "Spread " + tableOf(scan) +
				" over the slices: as the outer table of this join, it should not be DISTSTYLE ALL."
			return f.Propose(plan.Fix{Action: plan.SpreadEvenly, Targets: []plan.Target{on(scan)}, Advice: advice}).
				Otherwise(plan.Fix{Advice: advice})
		}
	case worker.Kind == plan.Window:
		if writesEveryRow(a, worker) {
			f.Fix("If the window only numbers the rows for a key, use a column that is already unique instead.").
				But("The keys are then other values, with gaps.")
		}
		if slices.ContainsFunc(worker.Computes, ranksAmongAll) {
			f.Fix("Count the rows for each value with GROUP BY, work the rank out from a running sum of those counts, " +
				"and join it back; for a percentile, compute the cut-off once and filter by that.")
		}
		return f.Fix("For the first rows, use ORDER BY with LIMIT and number only those; for a grand total, " +
			"join a plain aggregate.").
			Fix("Or give the window a PARTITION BY, which changes the result: it starts again in each partition.")
	case worker.Kind == plan.Sort:
		f.Offer(plan.SortEverywhere)
	case worker.Kind == plan.Aggregate:
		f.Fix("A DISTINCT, ordered or list aggregate without GROUP BY cannot be shared out: " +
			"group by its column in a subquery first.").
			But("Unless it is DISTINCT, weigh each value by its count, or the result changes.")
	}
	return f.Fix("Reduce the rows before this step.")
}
