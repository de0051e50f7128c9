package rules

// The words and fixes for the skew that skew.go finds. It comes from a hot key, or from how a table is stored.

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// part words how much of the rows the busiest worker has. Among hundreds of workers, even many times a fair share is a
// tiny percentage, so a small one is given as that multiple.
func (m imbalance) part() string {
	const telling = 0.25
	share := m.busiest.Per(m.mean.Times(m.workers))
	part := share.Percent()
	switch {
	case !share.Known(), m.suspected && share.Value > 0.5:
		part = "most"
	case m.suspected:
		part = plan.Exactly(m.factor()).As(plan.Approximate).Factor() + " the expected share"
	case share.Value < telling:
		part = plan.Exactly(m.factor()).Factor() + " an even share"
	}
	if m.busiest.Precision == plan.AtMost {
		return "up to " + part
	}
	return part
}

func explainSkew(a *pass, op *operator, x *plan.Exchange, m imbalance) *finding {
	part := m.part()
	if x != nil && len(x.By) > 0 {
		return explainHotKey(a, x, m, part)
	}
	f := say(true, "one %s does %s of %s", m.worker, part, wording.Title(op))
	scan := largestScan(a, op)
	filtered := scan != nil && scan.Where != nil
	switch {
	case scan == nil || filtered || op.Kind == plan.Join:
	case m.doubted(op):
		f = say(true, "%s may be stored unevenly: one %s has %s of its rows", tableOf(scan), m.worker, part)
	default:
		f = say(true, "%s is stored unevenly: one %s has %s of its rows", tableOf(scan), m.worker, part)
	}
	describeImbalance(a, f, m)
	switch {
	case scan == nil || !a.Profile.StoresByKey:
		return f.Fix("Spread these rows by a column with many even values.")
	case filtered && op == scan:
		f.But("The filter, " + wording.Expression(scan.Where) +
			", may ask for few values of the distribution key, which is harmless.")
		if m.busiest.Value >= op.Rows.Value {
			return f
		}
	}
	anotherKey := plan.Fix{Advice: "Give the table a distribution key with many evenly spread values."}
	switch {
	case !a.Managed(scan):
		return f.Propose(anotherKey)
	case m.doubted(op):
		return f.Offer(plan.CountByWorker, on(scan)).Propose(anotherKey).
			But("Stale statistics look the same; the count by segment tells them apart.")
	}
	return f.Offer(plan.SpreadEvenly, on(scan)).Otherwise(anotherKey).Offer(plan.CountByWorker, on(scan))
}

func describeImbalance(a *pass, f *finding, m imbalance) {
	f.At(m.line)
	switch {
	case m.suspected:
		f.Because("One %s returned %s, where an even share of the estimate is %s.",
			m.worker, m.busiest.Rows(), m.mean.Count())
	case m.workers.Known():
		f.Because("The busiest of %s %ss has %s, against a mean of %s.",
			m.workers.Count(), m.worker, m.busiest.Rows(), m.mean.Count())
	default:
		f.Because("%s rates the skew as high: the busiest %s has %s.", a.Profile.Name, m.worker, m.busiest.Rows())
	}
}

func explainHotKey(a *pass, x *plan.Exchange, m imbalance, part string) *finding {
	worker, side := analyzer.Destination(x)
	for worker != nil && worker.Kind == plan.Sort && worker.Consumer != nil {
		worker = worker.Consumer
	}
	what := skewedStep(x, worker)
	f := say(true, "the %s is skewed on %s: one %s gets %s of the rows", what, wording.Keys(x.By), m.worker, part).
		At(x.Line)
	describeImbalance(a, f, m)
	if x.To.SkewLine > 0 {
		f.At(x.To.SkewLine).Because("%s itself warns of skew in this stage.", a.Profile.Name)
	}
	if nulls := nullsIn(x); nulls.Fraction >= analyzer.NoteShare {
		f.At(nulls.Line).Because("By the statistics, the key is NULL in %s of the rows.", percent(nulls.Fraction))
	} else {
		f.Because("The key has a hot value, often NULL or a default, or too few values.")
	}
	switch {
	case what == "write" && a.Profile.StoresByKey:
		f.Fix("Give the table that is written a distribution key with many evenly spread values.")
	case what == "write":
		f.Offer(plan.SpreadWriters).Fix("Partition the table that is written by a column with evener values.")
	case what == "join" && side != nil && side.Role == plan.Probe && canBroadcast(a, worker):
		f.Offer(plan.BroadcastJoins)
		fallthrough
	case what == "join":
		f.Fix("Join the hot value in a UNION ALL branch of its own; a NULL key matches nothing anyway.")
	case what == "window":
		f.Fix("Use GROUP BY instead of the window if you can, " +
			"or compute the hot value in a UNION ALL branch of its own.").
			Fix("If the hot value is a placeholder whose rows you do not need, filter it out before the window.")
	default:
		f.Fix("Aggregate in two steps: first by this key and a column with many values, then by this key alone.")
	}
	// A value may be hot only in the joined rows, and the table would then not show it.
	if scans := scansOf(x.By...); len(scans) == 1 && !outnumbers(x.Rows, scans[0]) {
		offerHotValues(f, x.By)
	}
	return f
}

// skewedStep names what an exchange's rows were hashed for. If no operator works on them and the stage sends nothing
// on, they can only be written.
func skewedStep(x *plan.Exchange, worker *operator) string {
	switch {
	case worker == nil && (len(x.To.Roots) == 0 || x.To.Roots[0].Sent == nil):
		return "write"
	case worker == nil:
		return "redistribution"
	}
	switch worker.Kind {
	case plan.Join, plan.Window, plan.Aggregate, plan.Write:
		return string(worker.Kind)
	}
	return "redistribution"
}

// nullsIn returns what the statistics say of the nulls in an exchange's only key.
func nullsIn(x *plan.Exchange) plan.Nulls {
	key := x.By[0].Bare()
	if len(x.By) > 1 || key.Scan == nil {
		return plan.Nulls{}
	}
	for _, nulls := range key.Scan.Nulls {
		if nulls.Symbol == key.Text {
			return nulls
		}
	}
	return plan.Nulls{}
}
