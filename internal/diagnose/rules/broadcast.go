package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const (
	broadcastRows   = 10_000 // a smaller broadcast is how joins should work
	broadcastFactor = 1.25   // all its copies against both sides of the join, which is what partitioning would move
	// In a plan with times, the part of Trino's limit from which a broadcast is judged by its time.
	broadcastBytesPart = 0.25
)

var largeBroadcast = &analyzer.Rule{
	ID: "large-broadcast", Title: "Large broadcast", Alert: plan.BroadcastAlert,
	Answer: analyzer.NeedlessWork,
	Why: "Every worker receives and holds the whole input, " +
		"so the cost grows with the cluster instead of shrinking.",
	When: "Reported when %v rows or more are broadcast, and all the copies together have at least %v times " +
		"the rows of the join's two sides, which is what redistributing would move. In Trino, " +
		"one copy must also reach %v of the limit on a broadcast's size.",
	Thresholds: []any{count(broadcastRows), broadcastFactor, percent(broadcastBytesPart)},
	Run:        findLargeBroadcasts,
}

func findLargeBroadcasts(a *pass) {
	for _, x := range a.Exchanges {
		if x.Movement != plan.Broadcast || !isLargeBroadcast(a, x) {
			continue
		}
		join, _ := analyzer.Destination(x)
		s := suspect{
			Operators: []*operator{x.Receiver, join}, Stake: carriers(x), Size: broadcastSize(a, x),
			Explain: func() *finding { return explainBroadcast(a, x) },
		}
		// Where no operator of its own builds the hash table, the join's time is mostly that.
		if join != nil && join.Kind == plan.Join && (a.Profile.UsualMicros[plan.Hash] == 0 || !a.Timed) {
			s.Stake = append(s.Stake, join)
		}
		a.Report(s)
	}
}

func broadcastSize(a *pass, x *plan.Exchange) float64 {
	limits := a.Profile.Limits
	size := max(sizeOf(x.Rows, limits.Broadcast), sizeOf(x.Bytes, limits.BroadcastBytes))
	if !x.Measured && x.Rows.Precision == plan.AtMost { // only a partial aggregate's input is known
		return min(size, analyzer.NoteSize)
	}
	return size
}

func isLargeBroadcast(a *pass, x *plan.Exchange) bool {
	if !a.Timed {
		return broadcastSize(a, x) >= analyzer.NoteSize
	}
	if x.Rows.Value < broadcastRows || x.Bytes.Value < a.Profile.Limits.BroadcastBytes*broadcastBytesPart {
		return false
	}
	join, side := analyzer.Destination(x)
	if join == nil || join.Kind != plan.Join || side == nil || x.RowsMoved().Precision == plan.AtLeast {
		return true
	}
	others := eventualRows(a, otherSide(join, side))
	if a.State.Partial() && !others.Known() {
		return false
	}
	return x.RowsMoved().Value >= broadcastFactor*(x.Rows.Value+others.Value)
}

func explainBroadcast(a *pass, x *plan.Exchange) *finding {
	join, side := analyzer.Destination(x)
	f := say(x.Measured, "%s is copied to every %s", a.Describe(x.Sender), a.Profile.Host)
	if join != nil && join.Kind == plan.Join && join.Joins.NotIn {
		f = say(x.Measured, "NOT IN copies all of %s to every %s", a.Describe(x.Sender), a.Profile.Host)
	}
	f.At(x.Line, x.Receiver.Line).
		Because("The broadcast %s %s (%s) to each.", expects(x.Measured, "deliver"), x.Rows.Rows(), x.Bytes.Bytes())
	if join == nil || join.Kind != plan.Join || side == nil || otherSide(join, side) == nil {
		return f.Fix("Filter or aggregate the rows before they are broadcast.")
	}
	other := otherSide(join, side)
	others := eventualRows(a, other)
	citeSetting(a, f, joinDistribution)
	otherIsSmaller := others.Known() && others.Value < x.Rows.Value
	if otherIsSmaller {
		f.Because("The join's other side has only %s.", others.Rows())
	}
	switch {
	case join.Joins.NotIn:
		return offerNotExists(f.Because("NOT IN needs all of its subquery in every place."), join)
	case otherIsSmaller && a.Profile.BuildsOnRight:
		f.Fix(swapSides).Offer(plan.PartitionJoins)
	case join.Joins.Method == plan.NestedLoop:
		return f.Fix("Give the join an equality, so that its rows can be partitioned instead.")
	case a.Profile.StoresByKey:
		offerCollocation(a, f, join, side, others)
	default:
		f.Offer(plan.PartitionJoins)
	}
	return f.Fix("Filter or aggregate that side before the join.")
}

// offerCollocation advises storing the tables so that the broadcast side need not move: by the join key, or else
// whole on every worker. others is the rows of the side that stays.
func offerCollocation(a *pass, f *finding, join, side *operator, others plan.Figure) {
	// With only the copied table stored by its key, the other side has to come to it.
	// That pays if it is not far larger.
	const fewHosts = 4
	staying, scan := otherSide(join, side), a.Base(side)
	if scan == nil {
		return
	}
	replica := plan.Fix{Action: plan.Replicate, Targets: []plan.Target{on(scan)}}
	keys, possible := distribute(a, move{side, keysOf(join, side), false},
		move{staying, keysOf(join, staying), others.Value <= fewHosts*analyzer.DistinctRows(side).Value})
	if possible {
		f.Propose(keys).Otherwise(replica)
	} else {
		f.Propose(replica)
	}
}

// canBroadcast reports whether the engine could, and safely, be told to broadcast a join's build side.
func canBroadcast(a *pass, join *operator) bool {
	if join.Kind != plan.Join || join.Joins.Type == "right" || join.Joins.Type == "full" {
		return false
	}
	x := analyzer.Arrival(join.Input(plan.Build))
	return x != nil && x.Bytes.Known() && x.Bytes.Value < a.Profile.Limits.BroadcastBytes
}
