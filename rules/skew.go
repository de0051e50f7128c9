package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	skewFactor      = 1.5    // the busiest worker against the mean
	suspectedFactor = 1.7    // the busiest segment of a scan against its estimate, which may itself be out
	taskDeviation   = 0.5    // of the mean rows for a task
	driverDeviation = 1.0    // of the mean rows for a thread, of which there are more to be uneven by chance
	exactFactor     = 3      // the busiest task or thread against the mean, where a query's record gives its rows
	skewRows        = 10_000 // on the busiest worker; fewer are uneven by chance
	skewnessLimit   = 50     // of Redshift's 0 to 100
)

var skew = &analyzer.Rule{
	ID: "skew", Title: "Skew",
	Why: "A stage ends when its busiest worker does, so the others sit idle and more of them will not help.",
	When: fmt.Sprintf("The busiest worker has %v times the mean and %s rows. In Trino, the rows of a hash-partitioned stage deviate by %s of the mean "+
		"between tasks, or by %s between the threads of a window or an aggregate, or one of them has %d times the mean. "+
		"At stake is what the stage would gain from an even spread.",
		skewFactor, count(skewRows), percent(taskDeviation), percent(driverDeviation), exactFactor),
	Causes: []*analyzer.Rule{joinExplosion},
	Run:    findSkew,
}

// imbalance is how unevenly an operator's rows fall.
type imbalance struct {
	busiest, mean, workers plan.Figure
	worker                 string
	line                   int
	suspected              bool // the mean is only an estimate's
}

func (m imbalance) factor() float64 { return m.busiest.Per(m.mean).Value }

func findSkew(a *pass) {
	if a.Profile.TimeIsCPU {
		findSkewedStages(a)
		return
	}
	skewed := make([]bool, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		inherited := slices.ContainsFunc(op.Inputs, func(in *operator) bool { return skewed[in.Index] && in.Stage == op.Stage })
		m, uneven := imbalanceOf(a, op)
		skewed[op.Index] = inherited || uneven
		if uneven && !inherited {
			reportSkew(a, op, m, heldUpBy(a, op))
		}
	}
}

// heldUpBy lists the operators whose time depends on op's busiest worker. A Motion that mostly waits depends on its
// senders, and not on its receivers.
func heldUpBy(a *pass, op *operator) []*operator {
	waits := func(motion *operator) bool { return motion != nil && a.Wait(motion).Value > motion.Time.Value/2 }
	above := stageAbove(op)
	next := above[len(above)-1].Consumer
	above = slices.DeleteFunc(above, waits)
	if waits(next) {
		return append(above, next)
	}
	return above
}

func imbalanceOf(a *pass, op *operator) (m imbalance, uneven bool) {
	s := op.Spread
	if s == nil || op.Reads != nil && op.Reads.Replicated {
		return m, false
	}
	m = imbalance{busiest: s.Max, mean: s.Mean, workers: s.Workers, worker: a.Profile.Worker, line: s.Line}
	wholeTable := op.Kind == plan.Scan && op.Where == nil && !op.Reads.Indexed && !op.Reads.Pruned && !op.Reads.NoStatistics
	switch {
	case s.Skewness.Value >= skewnessLimit:
		m.busiest = op.Rows.Scale(s.Skewness.Value / 100).As(plan.Approximate)
		m.mean = m.busiest.Scale(1 - s.Skewness.Value/100)
	case m.factor() < skewFactor && wholeTable && op.Rows.Precision == plan.AtMost:
		// More than the whole estimate on one segment is stale statistics, whatever the spread.
		m.mean, m.suspected = op.EstimatedRows.Per(s.Workers), true
		if m.factor() < suspectedFactor || m.factor() > s.Workers.Value*1.01 {
			return m, false
		}
	}
	return m, m.factor() >= skewFactor && m.busiest.Value >= skewRows
}

func findSkewedStages(a *pass) {
	for _, s := range a.Stages {
		if s.Placement != plan.Hashed || len(s.Received) == 0 {
			continue
		}
		x := slices.MaxFunc(s.Received, plan.ByVolume)
		var worst imbalance
		at := x.Receiver
		if s.Spread != nil {
			worst = fromDeviation(s.Spread, s.Workers, taskDeviation, "task")
		}
		for _, op := range s.Operators {
			// Only these take their rows by key within a task.
			keyed := len(op.By) > 0 && !op.Partial && (op.Kind == plan.Window || op.Kind == plan.Aggregate)
			// Where the tasks' deviation was cut off, the engine's own flag vouches for any operator's threads.
			flagged := s.SkewLine > 0 && (s.Spread == nil || !s.Spread.StdDev.Known())
			if !keyed && !flagged || op.Drivers == nil || op.Feed() == nil || op.Share.Value < analyzer.NoteShare {
				continue
			}
			if m := fromDeviation(op.Drivers, op.Feed().Rows.Per(op.Drivers.Mean), driverDeviation, "thread"); m.factor() > worst.factor() {
				worst, at = m, op
			}
		}
		if worst.busiest.Value >= skewRows {
			reportSkew(a, at, worst, s.Operators[:min(len(s.Operators), mostAtStake)])
		}
	}
}

// fromDeviation gives the busiest worker's rows. Where they are not printed, it takes all the deviation to be that
// worker's, which is the most that it can have.
func fromDeviation(s *plan.Spread, workers plan.Figure, least float64, worker string) imbalance {
	workers = s.Workers.Or(workers)
	workers.Value = math.Round(workers.Value)
	// Among many workers, one can be far above the mean while their deviation is small.
	uneven := s.StdDev.Per(s.Mean).Value >= least || s.Max.Per(s.Mean).Value >= exactFactor
	if !uneven || workers.Value < 2 {
		return imbalance{}
	}
	busiest := s.Max.Or(s.Mean.Plus(s.StdDev.Scale(math.Sqrt(workers.Value - 1))).As(plan.AtMost))
	return imbalance{busiest: busiest, mean: s.Mean, workers: workers, worker: worker, line: s.Line}
}

func reportSkew(a *pass, op *operator, m imbalance, stake []*operator) {
	x := hashedInto(op)
	marked := []*operator{op}
	if x != nil {
		worker, _ := analyzer.Destination(x)
		marked = []*operator{op, x.Receiver, worker}
		for _, key := range x.By {
			analyzer.Shared(a, newKeyring).skewed[key.Fingerprint()] = true
		}
	}
	for _, busy := range stake {
		if busy.Share.Value >= analyzer.NoteShare {
			marked = append(marked, busy)
		}
	}
	s := suspect{
		Group: groupOf(op), Operators: marked, Stake: stake, Remains: unevenRemains(a, stake, m.factor()),
		Size: sizeOf(m.busiest, a.Profile.Limits.Handled), Explain: func() *finding { return explainSkew(a, op, x, m) },
	}
	if op.Reads != nil && op.Where != nil && m.busiest.Value >= op.Rows.Value {
		s.Standing = analyzer.Aside // the filter asks for one value of the distribution key
	}
	a.Report(s)
}

// unevenRemains is the part of some operators' share that would remain if their work were spread factor times as well.
// A share of CPU time understates it, since the elapsed time goes by the busiest worker.
func unevenRemains(a *pass, stake []*operator, factor float64) float64 {
	if !a.Profile.TimeIsCPU {
		return 1 / factor
	}
	share := analyzer.SumShares(stake)
	saved := (factor - 1) / (1 + share*(factor-1))
	return max(1-saved, 0)
}

// hashedInto returns the largest redistribution whose rows reach op within its stage, or nil.
func hashedInto(op *operator) (largest *plan.Exchange) {
	for _, x := range op.Stage.Received {
		reaches := x.Movement == plan.Redistribute && slices.Contains(stageAbove(x.Receiver), op)
		if reaches && (largest == nil || x.Rows.Value > largest.Rows.Value) {
			largest = x
		}
	}
	return largest
}

func explainSkew(a *pass, op *operator, x *plan.Exchange, m imbalance) *finding {
	part := "most"
	if m.workers.Known() && !m.suspected {
		part = m.busiest.Per(m.mean.Times(m.workers)).Percent()
	}
	if m.busiest.Precision == plan.AtMost {
		part = "up to " + part
	}
	if x != nil && len(x.By) > 0 {
		return explainHotKey(a, x, m, part)
	}
	f := say(true, "one %s does %s of %s", m.worker, part, wording.Title(op))
	scan := largestScan(a, op)
	filtered := scan != nil && scan.Where != nil
	if scan != nil && !filtered && op.Kind != plan.Join {
		f = say(true, "%s is stored unevenly: one %s has %s of its rows", tableOf(scan), m.worker, part)
	}
	describeImbalance(a, f, m)
	switch {
	case scan == nil || !a.Profile.StoresByKey:
		return f.Fix("Spread these rows by a column with many even values.")
	case filtered && op == scan:
		f.But("The filter, " + wording.Expression(scan.Where) + ", may ask for few values of the distribution key, which is harmless.")
		if m.busiest.Value >= op.Rows.Value {
			return f
		}
	}
	if !managed(scan) {
		return f.Fix("Give the table a distribution key with many evenly spread values.")
	}
	analyzer.Shared(a, newKeyring).settled[scan.Reads.Table] = true
	spread, confirm := a.Profile.Remedies.SpreadEvenly, a.Profile.Remedies.CountByWorker
	if m.suspected {
		return f.Run(confirm, target(scan)).Run(spread, target(scan))
	}
	return f.Run(spread, target(scan)).Run(confirm, target(scan))
}

// largestScan returns the scan in op's stage that gives it the most rows, or nil.
func largestScan(a *pass, op *operator) (largest *operator) {
	for _, scan := range a.Scans(op) {
		if scan.Stage == op.Stage && (largest == nil || scan.Rows.Value > largest.Rows.Value) {
			largest = scan
		}
	}
	return largest
}

func describeImbalance(a *pass, f *finding, m imbalance) {
	f.At(m.line)
	switch {
	case m.suspected:
		f.Because("One %s returned %s, where an even share of the estimate is %s.", m.worker, m.busiest.Rows(), m.mean.Count()).
			But("Stale statistics look the same; the count by segment tells them apart.")
	case m.workers.Known():
		f.Because("The busiest of %s %ss has %s, against a mean of %s.", m.workers.Count(), m.worker, m.busiest.Rows(), m.mean.Count())
	default:
		f.Because("%s rates the skew as high: the busiest %s has about %s.", a.Profile.Name, m.worker, m.busiest.Rows())
	}
}

func explainHotKey(a *pass, x *plan.Exchange, m imbalance, part string) *finding {
	worker, side := analyzer.Destination(x)
	for worker != nil && worker.Kind == plan.Sort && worker.Consumer != nil {
		worker = worker.Consumer
	}
	what := "write"
	if worker != nil && slices.Contains([]plan.Kind{plan.Join, plan.Window, plan.Aggregate}, worker.Kind) {
		what = string(worker.Kind)
	} else if worker != nil && worker.Kind != plan.Write || len(x.To.Roots) > 0 && x.To.Roots[0].Sent != nil && worker == nil {
		what = "redistribution"
	}
	f := say(true, "the %s is skewed on %s: one %s gets %s of the rows", what, wording.Keys(x.By), m.worker, part).At(x.Line)
	describeImbalance(a, f, m)
	if nulls := nullsIn(x); nulls.Fraction >= analyzer.NoteShare {
		f.At(nulls.Line).Because("By the statistics, the key is NULL in %s of the rows.", percent(nulls.Fraction))
	} else {
		f.Because("The key has a hot value, often NULL or a default, or too few values.")
	}
	switch {
	case what == "write" && a.Profile.StoresByKey:
		f.Fix("Give the table that is written a distribution key with many evenly spread values.")
	case what == "write":
		f.Fix("Partition the table that is written by a column with evener values.")
	case what == "join" && side != nil && side.Role == plan.Probe && canBroadcast(a, worker):
		f.Run(a.Profile.Remedies.BroadcastJoins)
		fallthrough
	case what == "join":
		f.Fix("Join the hot value in a UNION ALL branch of its own; a NULL key matches nothing anyway.")
	case what == "window":
		f.Fix("Use GROUP BY instead of the window if you can, or compute the hot value in a UNION ALL branch of its own.")
	default:
		f.Fix("Aggregate in two steps: first by this key and a column with many values, then by this key alone.")
	}
	if query := hotValues(x.By); query != "" {
		f.Fix("Find the hot values with this query.", query)
	}
	return f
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
