package rules

import (
	"math"
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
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
	Answer: analyzer.FewWorkers, Inherent: true,
	Why: "A stage ends when its busiest worker does, so the others sit idle and more of them will not help.",
	When: "Reported when the busiest worker has at least %v rows, and %v times as many as the average worker. " +
		"Trino usually prints only a standard deviation. There it is reported for a hash-partitioned stage if the " +
		"deviation between tasks is %v of their mean, or if the deviation between the threads of a window or an " +
		"aggregate is %v of their mean, or twice that for a partitioned join. Where the record of a query gives the busiest task or thread, " +
		"%v times the mean is also enough. The saving is the time that the stage would gain if its rows were spread " +
		"evenly.",
	Thresholds: []any{count(skewRows), skewFactor, percent(taskDeviation), percent(driverDeviation), exactFactor},
	Run:        findSkew,
}

// imbalance is how unevenly an operator's rows fall.
type imbalance struct {
	busiest, mean, workers plan.Figure
	worker                 string
	line                   int
	suspected              bool // the mean is only an estimate's
}

// skewed is the place where an imbalance starts, with the operators that it holds up.
type skewed struct {
	imbalance
	at    *operator
	stake []*operator
}

func (m imbalance) factor() float64 { return m.busiest.Per(m.mean).Value }

// doubted reports whether only an estimate shows the imbalance, and the table facts do not bear it out.
func (m imbalance) doubted(op *operator) bool {
	return m.suspected && (op.TableFacts == nil || op.TableFacts.Sizes[plan.StorageSkew].Value < skewFactor)
}

func findSkew(a *pass) {
	var found []*skewed
	if a.Profile.TimeIsCPU {
		found = skewedStages(a)
	} else {
		found = skewedOperators(a)
	}
	if found == nil {
		return
	}
	hashedInto := redistributionsInto(a)
	for _, place := range found {
		reportSkew(a, place.at, hashedInto[place.at.Index], place.imbalance, place.stake)
	}
}

// skewedOperators finds the lowest uneven operators of each stage. Those above them only inherit the imbalance.
func skewedOperators(a *pass) (found []*skewed) {
	inherited := make([]bool, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		m, uneven := imbalanceOf(a, op)
		if uneven && !inherited[op.Index] {
			found = append(found, &skewed{m, op, heldUpBy(a, op)})
		}
		if up := op.Consumer; up != nil && up.Stage == op.Stage && (uneven || inherited[op.Index]) {
			inherited[up.Index] = true
		}
	}
	return found
}

// heldUpBy lists the operators whose time depends on op's busiest worker. A Motion that mostly waits depends on its
// senders, and not on its receivers.
func heldUpBy(a *pass, op *operator) []*operator {
	waits := func(motion *operator) bool { return motion != nil && a.Wait(motion).Value > motion.Time.Value/2 }
	above := stageAbove(op)
	next := above[len(above)-1].Consumer
	above = slices.DeleteFunc(above, waits)
	if waits(next) && !outlastsBusiest(a, next) {
		return append(above, next)
	}
	return above
}

// outlastsBusiest reports whether a Motion waits far longer than the busiest of its senders ran, which their skew then
// cannot explain. Only an uneven sender is known to be shown on its busiest worker.
func outlastsBusiest(a *pass, motion *operator) bool {
	sender := motion.Feed()
	if sender == nil || motion.Waited.Known() || !sender.Elapsed.Known() {
		return false
	}
	_, uneven := imbalanceOf(a, sender)
	return uneven
}

func imbalanceOf(a *pass, op *operator) (m imbalance, uneven bool) {
	s := op.Spread
	if s == nil || op.Reads != nil && op.Reads.Replicated {
		return m, false
	}
	m = imbalance{busiest: s.Max, mean: s.Mean, workers: s.Workers, worker: a.Profile.Worker, line: s.Line}
	// The estimate of such a scan is the table's size, against which one segment's rows can be judged.
	wholeTable := op.Kind == plan.Scan && op.Where == nil &&
		!op.Reads.Indexed && !op.Reads.Pruned && !op.Reads.NoStatistics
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

// skewedStages finds the worst imbalance of each hash-partitioned stage, between its tasks or an operator's threads.
func skewedStages(a *pass) (found []*skewed) {
	for _, s := range a.Stages {
		if len(s.Received) == 0 {
			continue
		}
		// A connector may have a partitioning of its own, as for a write.
		x := slices.MaxFunc(s.Received, plan.ByVolume)
		if s.Placement != plan.Hashed && (s.Placement != plan.Parallel || x.Movement != plan.Redistribute || x.By == nil) {
			continue
		}
		if user, _ := analyzer.Destination(x); user != nil && user.Kind == plan.Join && !joinsByKey(user) {
			continue // with no key to spread the rows by, one task gets them all: the cross join is the fault
		}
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
			input, least := op.Feed(), driverDeviation
			if op.Kind == plan.Join && op.Joins.Label == "PARTITIONED" {
				keyed, input, least = true, op.Input(plan.Probe), 2*driverDeviation // threads take its pages as they come
			}
			if !keyed && !flagged || op.Drivers == nil || input == nil || op.Share.Value < analyzer.NoteShare {
				continue
			}
			m := fromDeviation(op.Drivers, input.Rows.Per(op.Drivers.Mean), least, "thread")
			if m.factor() > worst.factor() && (op.Kind != plan.Join || !worst.busiest.Known()) {
				worst, at = m, op
			}
		}
		if worst.busiest.Value >= skewRows {
			found = append(found, &skewed{worst, at, s.Operators[:min(len(s.Operators), mostAtStake)]})
		}
	}
	return found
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

// reportSkew takes x, which may be nil, for the redistribution that piled the rows up.
func reportSkew(a *pass, op *operator, x *plan.Exchange, m imbalance, stake []*operator) {
	marked, hotKey := []*operator{op}, fixes.Sample{Skew: m.factor()}
	if x != nil {
		worker, _ := analyzer.Destination(x)
		marked = []*operator{op, x.Receiver, worker}
		for _, key := range x.By {
			if key.Bare().Is(plan.ColumnRef) {
				hotKey.Columns = append(hotKey.Columns, key.Bare().Name)
			}
		}
	}
	for _, busy := range stake {
		if busy.Share.Value >= analyzer.NoteShare {
			marked = append(marked, busy)
		}
	}
	s := suspect{
		Group: groupOf(op), Operators: marked, Stake: stake, Remains: unevenRemains(a, stake, m.factor()),
		Unproved: m.doubted(op),
		Size:     handledSize(a, m.busiest), HotKey: hotKey, Explain: func() *finding { return explainSkew(a, op, x, m) },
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

// redistributionsInto gives, by operator, the largest redistribution whose rows reach it within its stage, or nil.
func redistributionsInto(a *pass) []*plan.Exchange {
	largest := make([]*plan.Exchange, len(a.Operators))
	for _, x := range a.Exchanges {
		if x.Movement != plan.Redistribute {
			continue
		}
		for _, op := range stageAbove(x.Receiver) {
			if largest[op.Index] == nil || x.Rows.Value > largest[op.Index].Rows.Value {
				largest[op.Index] = x
			}
		}
	}
	return largest
}
