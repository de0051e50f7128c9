package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Where tables have no distribution key, a partitioned join is the norm. It is wasteful only if the build side
// is this much smaller.
const smallBuildFactor = 100

// Two sides are sent at once, and the rows of the second wait in buffers, so that its Motion shows hardly any time.
const bothSidesShare = 0.12

var redistribute = &analyzer.Rule{
	ID: "redistribute", Title: "Large redistribution for a join", Alert: plan.DistributionAlert,
	Answer: analyzer.NeedlessWork,
	Why:    "The rows cross the network on every run, only because they are not where their matches are.",
	When: "Reported when %v rows or more are redistributed for a join. It is only a note if a new " +
		"distribution key would not clearly help: when the rows are an intermediate result and not a table's, " +
		"or when only one side moves and either its rows are under the engine's limit or the other side was small " +
		"enough to broadcast. Even that warns if the rows are wide and moving them takes half of the work. " +
		"Otherwise it is a warning from %v of the work if both sides move and hold most of the query's rows, " +
		"or else from %v. Partitioned joins are normal in Trino, so there it is reported only if the build side " +
		"could be broadcast and the probe side has %v times its rows.",
	Thresholds: []any{count(broadcastRows), percent(bothSidesShare), percent(largeShare), smallBuildFactor},
	Run:        findRedistributions,
}

func findRedistributions(a *pass) {
	for _, join := range a.Operators {
		moved := largeRedistributions(a, join)
		if moved == nil {
			continue
		}
		s := suspect{Group: "joins", Explain: func() *finding { return explainRedistribution(a, join, moved) }}
		for _, x := range moved {
			s.Operators = append(s.Operators, x.Receiver)
			s.Stake = append(s.Stake, movingWork(a, x, join)...)
			s.Size = max(s.Size, sizeOf(x.Rows, a.Profile.Limits.Moved))
		}
		s.Operators = append(s.Operators, join)
		if a.Timed && a.Profile.StoresByKey && !avoidable(a, join, moved) {
			share := analyzer.SumShares(s.Stake)
			if share < analyzer.NoteShare {
				continue
			}
			s.Group = "results"
			if share < analyzer.CriticalShare || moved[0].Bytes.Per(moved[0].Rows).Value < carriedRowBytes {
				s.Standing = analyzer.CauseOnly
			}
		}
		switch {
		case a.Profile.TimeIsCPU: // the scan and the join have their own work as well
			s.Remains = 0.5
		case s.Group == "results":
			s.Least = analyzer.CriticalShare
		case len(moved) == 2 && movesMainRows(a, moved):
			s.Least = bothSidesShare
		case computedKey(a, moved[0]) == nil:
			s.Least = largeShare
		}
		a.Report(s)
	}
}

// movesMainRows reports whether the exchanges carry the query's bulk, rather than a lookup that is prepared for it.
func movesMainRows(a *pass, moved []*plan.Exchange) bool {
	return moved[0].Rows.Plus(moved[1].Rows).Value >= a.Totals.RowsRead.Value/2
}

// largeRedistributions lists those that bring a join its sides, if op is one.
func largeRedistributions(a *pass, op *operator) (moved []*plan.Exchange) {
	if !isWholeJoin(op) {
		return nil
	}
	for _, side := range op.Inputs[:2] {
		x := analyzer.Arrival(side)
		large := x != nil && x.Movement == plan.Redistribute && x.Rows.Value >= broadcastRows
		if large && (a.Profile.StoresByKey || dwarfsBuild(a, op, side)) {
			moved = append(moved, x)
		}
	}
	return moved
}

// avoidable reports whether a table's own rows move for want of a better key. Where the other side is small enough
// to broadcast, the optimizer chose to move them, usually because a later step needs them by that key anyway.
func avoidable(a *pass, join *operator, moved []*plan.Exchange) bool {
	const clearlyCheaper = 2
	return slices.ContainsFunc(moved, func(x *plan.Exchange) bool {
		stays := join.Inputs[0]
		if analyzer.Arrival(stays) == x {
			stays = join.Inputs[1]
		}
		copies := analyzer.DistinctRows(stays).Times(join.Stage.Workers)
		chosen := copies.Known() && copies.Value*clearlyCheaper < x.Rows.Value
		// A table has one key and is joined by several, so it is ordinary for one side to move, unless that is large.
		ordinary := len(moved) == 1 && (chosen || x.Rows.Value < a.Profile.Limits.Moved)
		return a.Base(x.Sender) != nil && (!ordinary || computedKey(a, x) != nil)
	})
}

func dwarfsBuild(a *pass, join, side *operator) bool {
	return side.Role == plan.Probe && canBroadcast(a, join) &&
		analyzer.DistinctRows(side).Value >= smallBuildFactor*analyzer.DistinctRows(join.Input(plan.Build)).Value
}

// movingWork lists the operators whose time holds the moving. CPU time has it in the sender's and the join's as well.
func movingWork(a *pass, x *plan.Exchange, join *operator) []*operator {
	if a.Profile.TimeIsCPU || !a.Timed {
		return append(carriers(x), x.Sender, join)
	}
	return []*operator{x.Receiver}
}

func explainRedistribution(a *pass, join *operator, moved []*plan.Exchange) *finding {
	first := moved[0]
	f := say(first.Measured, "%s is moved across the network for the join on %s",
		a.Describe(first.Sender), wording.Keys(first.By))
	if len(moved) == 2 {
		f = say(first.Measured, "both sides of the join on %s are moved across the network", wording.Keys(first.By))
	}
	var moves []move
	for _, x := range moved {
		f.Because("The redistribution by %s %s %s of %s (%s).", wording.Keys(x.By), expects(x.Measured, "move"),
			x.Rows.Rows(), a.Describe(x.Sender), x.Bytes.Bytes()).At(x.Line)
		moves = append(moves, move{x.Sender, x.By, true})
	}
	if !a.Profile.StoresByKey {
		return f.Because("The other side has only %s.", analyzer.DistinctRows(join.Input(plan.Build)).Rows()).
			Offer(plan.BroadcastJoins).
			Fix("Make sure that both tables have statistics, from which the optimizer chooses a broadcast.")
	}
	for _, x := range moved {
		if computed := computedKey(a, x); computed != nil {
			return explainComputedKey(f, computed)
		}
	}
	if keys, possible := distribute(a, moves...); possible {
		f.Propose(keys)
	}
	return f.Fix("Filter or aggregate before the join, so that less has to move.")
}

// computedKey returns the first of an exchange's keys that no table can be stored by, or nil.
func computedKey(a *pass, x *plan.Exchange) *plan.Expr {
	for _, key := range x.By {
		if !a.Profile.KeyCastsAreReal {
			key = key.Bare()
		}
		if !key.Meaning().Is(plan.ColumnRef) && !key.Constant() {
			return key.Meaning()
		}
	}
	return nil
}

func explainComputedKey(f *finding, key *plan.Expr) *finding {
	const movesAnyway = "so the rows move even if the table is distributed by that column."
	if key.Is(plan.Cast) && key.Args[0].Bare().Is(plan.ColumnRef) {
		f.Because("The join casts %s to %s, %s", wording.Expression(key.Args[0]), key.Name, movesAnyway)
		return f.Fix("Give the two join columns the same type, and join them without a cast; " +
			"changing a column's type rewrites its table.")
	}
	f.Because("The key is %s, %s", wording.Expression(key), movesAnyway)
	return f.Fix("Store the computed key in a column of its own when the table is loaded, " +
		"and distribute and join by that.")
}
