package rules

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Where tables have no distribution key, a partitioned join is the norm. It is wasteful only if the build side
// is this much smaller.
const smallBuildFactor = 100

// Two sides are sent at once, and the rows of the second wait in buffers, so that its Motion shows hardly any time.
const bothSidesShare = 0.12

var redistribute = &analyzer.Rule{
	ID: "redistribute", Title: "Large redistribution for a join",
	Why: "The rows cross the network on every run, only because they are not where their matches are.",
	When: fmt.Sprintf("A join moves %s rows or more by its key. It is a note if the rows are not a table's own, or if only one side moves and it is under the engine's limit "+
		"or the other was small enough to broadcast. "+
		"In Trino, the probe side must have %d times the rows of a build side that could be broadcast.", count(broadcastRows), smallBuildFactor),
	Causes:   []*analyzer.Rule{missingStats, joinExplosion},
	YieldsTo: []*analyzer.Rule{skew, lateFilter},
	Run:      findRedistributions,
}

func findRedistributions(a *pass) {
	for _, join := range a.Operators {
		if join.Kind != plan.Join || len(join.Inputs) < 2 {
			continue
		}
		var moved []*plan.Exchange
		s := suspect{Group: "joins", Explain: func() *finding { return explainRedistribution(a, join, moved) }}
		for _, side := range join.Inputs[:2] {
			x := analyzer.Arrival(side)
			if x == nil || x.Movement != plan.Redistribute || x.Rows.Value < broadcastRows || !a.Profile.StoresByKey && !dwarfsBuild(a, join, side) {
				continue
			}
			moved, s.Operators = append(moved, x), append(s.Operators, x.Receiver)
			s.Stake, s.Size = append(s.Stake, movingWork(a, x, join)...), max(s.Size, sizeOf(x.Rows, a.Profile.Limits.Moved))
		}
		if moved == nil {
			continue
		}
		s.Operators = append(s.Operators, join)
		if a.Timed && a.Profile.StoresByKey && !avoidable(a, join, moved) {
			s.Group, s.Standing = "results", analyzer.CauseOnly
			if analyzer.SumShares(s.Stake) < analyzer.NoteShare {
				continue
			}
		}
		switch {
		case a.Profile.TimeIsCPU: // the scan and the join have their own work as well
			s.Remains = 0.5
		case len(moved) == 2:
			s.Least = bothSidesShare
		}
		a.Report(s)
	}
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
		return a.Base(x.Sender) != nil && (!ordinary || computedKey([]move{{x.Sender, x.By}}) != nil)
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
	f := say(first.Measured, "%s is moved across the network for the join on %s", a.Describe(first.Sender), wording.Keys(first.By))
	if len(moved) == 2 {
		f = say(first.Measured, "both sides of the join on %s are moved across the network", wording.Keys(first.By))
	}
	var moves []move
	for _, x := range moved {
		f.Because("The redistribution by %s %s %s of %s (%s).", wording.Keys(x.By), expects(x.Measured, "move"), x.Rows.Rows(), a.Describe(x.Sender), x.Bytes.Bytes()).At(x.Line)
		moves = append(moves, move{x.Sender, x.By})
	}
	if !a.Profile.StoresByKey {
		return f.Because("The other side has only %s.", analyzer.DistinctRows(join.Input(plan.Build)).Rows()).
			Run(a.Profile.Remedies.BroadcastJoins).Fix("Make sure that both tables have statistics, from which the optimizer chooses a broadcast.")
	}
	if computed := computedKey(moves); computed != nil {
		return explainComputedKey(f, computed)
	}
	if statements := distribute(a, moves...); statements != nil {
		f.Offer(a.Profile.Remedies.Distribute, statements...).But(chooseTogether)
		if len(statements) < len(moves) {
			f.But("The other side would still move.")
		}
	}
	return f.Fix("Filter or aggregate before the join, so that less has to move.")
}

func computedKey(moves []move) *plan.Expr {
	for _, m := range moves {
		if i := slices.IndexFunc(m.keys, func(key *plan.Expr) bool { return !key.Bare().Is(plan.ColumnRef) && !key.Constant() }); i >= 0 {
			return m.keys[i].Bare()
		}
	}
	return nil
}

func explainComputedKey(f *finding, key *plan.Expr) *finding {
	f.Because("The key is %s, so the rows move even if the table is distributed by that column.", wording.Expression(key))
	if key.Is(plan.Cast) && key.Args[0].Bare().Is(plan.ColumnRef) {
		return f.Fix("Give the two join columns the same type, and join them without a cast; changing a column's type rewrites its table.")
	}
	return f.Fix("Store the computed key in a column of its own when the table is loaded, and distribute and join by that.")
}
