package analyzer

// Before any operator is blamed, the elapsed time is split: a query that mostly waited is not cured by tuning.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Clock holds the times of the whole query, in milliseconds.
type Clock struct {
	Elapsed plan.Figure // from submission to the end
	Run     plan.Figure // the part of that after queueing, waiting for locks and planning
	// Work is what the operators' shares are shares of: the CPU time, or the part of Run that the plan covers.
	Work plan.Figure
	// Delivery is the share of the work that only hands the result to the client.
	Delivery float64
}

// QuickMs is a time too short to warn about, whatever share of a query it is.
const QuickMs = 60

// An exchange whose time is this many times what its rows need has mostly waited.
const waitFactor = 5

// HugeResultRows is more rows than anyone reads.
const HugeResultRows = 100_000

// A slow network can make a huge result take this many times the usual for a row, with no waiting at all.
const slowNetworkFactor = 50

// A wait of up to this many times the senders' visible time is the ordinary difference between workers.
const ordinaryWait = 3

// Wait is the part of an exchange's time that moving its rows cannot have taken.
func (a *Pass) Wait(op *plan.Operator) plan.Figure {
	if !a.Profile.PartlyWaits || op.Kind != plan.Receive || a.Dearness(op) < waitFactor {
		return plan.Figure{}
	}
	if op.Rows.Value >= HugeResultRows && a.Dearness(op) < slowNetworkFactor && op == a.Result() {
		return plan.Figure{}
	}
	return op.Time.Scale(1 - 1/a.Dearness(op))
}

// setWaitsAside takes out of an exchange's share the time in which it waited for work that the plan shows:
// the same operators on a slower worker, or the producer of a shared result.
func (a *Pass) setWaitsAside() {
	if !a.Profile.PartlyWaits {
		return
	}
	readsShared := make([]bool, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		readsShared[op.Index] = readsShared[op.Index] || op.Variant == plan.Shared && len(op.Inputs) == 0
		if op.Consumer != nil && readsShared[op.Index] {
			readsShared[op.Consumer.Index] = true
		}
		wait, sender := a.Wait(op), op.Feed()
		if wait.Known() && sender != nil && (readsShared[op.Index] || wait.Value <= ordinaryWait*sender.Elapsed.Value) {
			op.Waited = wait
		}
	}
}

// Result returns the exchange that takes the query's result out of the cluster, or nil.
func (a *Pass) Result() *plan.Operator {
	op := a.Flow[0]
	for op.Kind != plan.Receive && op.Relays() {
		op = op.Feed()
	}
	if x := received(op); x != nil && x.Movement == plan.Gather {
		return op
	}
	return nil
}

// splitElapsed sets the clock, and divides the elapsed time into the plan's phases.
func (a *Pass) splitElapsed() {
	t := a.Totals
	a.Clock.Elapsed = t.Elapsed
	if t.Elapsed.Known() {
		run := t.Elapsed.Value - t.Queued.Value - t.Planning.Value - a.period(plan.Locking).Value
		a.Clock.Run = plan.Exactly(max(run, 0))
	}
	if !a.Timed {
		return
	}
	var working, waiting plan.Figure
	if a.Profile.TimeIsCPU {
		working, waiting = a.splitByCPU()
	} else {
		working, waiting = a.splitByOperators()
	}
	if !t.Elapsed.Known() || a.Incomplete {
		return
	}
	// One part of a query can be compiled while another runs, so only the time that is left over is given to that.
	left := a.Clock.Run.Value - working.Value - waiting.Value
	compiling := plan.Exactly(min(a.period(plan.Compiling).Or(t.Compiling).Value, max(left, 0))).As(plan.Approximate)
	rest := plan.Exactly(left - compiling.Value).As(plan.Approximate)
	for _, phase := range []plan.Phase{
		{Kind: plan.Queueing, Time: t.Queued}, {Kind: plan.Locking, Time: a.period(plan.Locking)},
		{Kind: plan.Planning, Time: t.Planning}, {Kind: plan.Compiling, Time: compiling},
		{Kind: plan.Working, Time: working}, {Kind: plan.Waiting, Time: waiting}, {Kind: plan.Unexplained, Time: rest},
	} {
		if phase.Time.Value > t.Elapsed.Value*1e-9 { // anything less is an error of rounding
			a.Phases = append(a.Phases, phase)
		}
	}
}

// checkTimeline adds a notice if the tasks make the timeline longer than the query was.
func (a *Pass) checkTimeline() {
	elapsed := a.Totals.Elapsed
	if a.Timeline == nil || !elapsed.Known() {
		return
	}
	if over := a.Timeline.Elapsed - elapsed.Value; over > plan.ClockSlack(elapsed.Value) {
		a.Notify(a.Line, "The timeline runs on for "+plan.Exactly(over).Duration()+" after the query's "+
			elapsed.Duration()+". Either a task was slow to stop, or a worker's clock is wrong.")
	}
}

// period adds up the timeline's periods of one kind.
func (a *Pass) period(kind plan.PhaseKind) (total plan.Figure) {
	if a.Timeline == nil {
		return total
	}
	for _, period := range a.Timeline.Periods {
		if period.Kind == kind {
			total = total.Plus(plan.Exactly(period.Length()))
		}
	}
	return total
}

// splitByCPU cannot know how many threads ran at once. Work took at most the CPU time, had it run on one thread,
// and waiting at most the time for which threads were held without computing.
func (a *Pass) splitByCPU() (working, waiting plan.Figure) {
	a.Clock.Work = a.Totals.CPU.Or(plan.ByTime.Total(a.Plan))
	var held float64
	for _, s := range a.Stages {
		held += max(s.Scheduled.Value-s.CPU.Value, 0)
	}
	run := a.Clock.Run.Value
	working = plan.Exactly(min(a.Clock.Work.Value, run)).As(plan.AtMost)
	return working, plan.Exactly(min(held, run-working.Value)).As(plan.Approximate)
}

// splitByOperators counts as waiting the exchanges' time that no other operator accounts for, and the delivery of
// the result. The rest of the time that the operators cover is work.
func (a *Pass) splitByOperators() (working, waiting plan.Figure) {
	var covered, waitingShare float64
	for _, op := range a.Operators {
		covered += op.Time.Value
		if !op.Waited.Known() && a.Wait(op).Known() && op.Feed() != nil && op.Feed().Time.Known() {
			waitingShare += op.Share.Value
		}
	}
	if result := a.Result(); result != nil && !a.Wait(result).Known() {
		a.Clock.Delivery = result.Share.Value
	}
	// Stages run side by side, so their operators' times can add up to more than the run.
	covered = min(covered, a.Clock.Run.Or(a.Flow[0].Elapsed).Or(plan.Exactly(covered)).Value)
	a.Clock.Work = plan.Exactly(covered)
	waiting = a.Clock.Work.Scale(waitingShare + a.Clock.Delivery).As(plan.Approximate)
	return plan.Exactly(covered - waiting.Value).As(plan.Approximate), waiting
}

// Phase returns the time of one kind, which is unknown if there was none.
func (a *Pass) Phase(kind plan.PhaseKind) plan.Figure {
	for _, phase := range a.Phases {
		if phase.Kind == kind {
			return phase.Time
		}
	}
	return plan.Figure{}
}
