//go:build corpus

package corpus

// What a sentence may say: the model's figures, and what a reader could work out from them in one step. None of it
// comes from the rules' own arithmetic, or the check would repeat their mistakes.

import (
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// evidence holds the values that a sentence may give.
type evidence struct {
	values, perRow map[dimension][]float64
	// worked holds counts that are worked out from two others, by the word that a sentence must have to give one.
	// There are so many that one of them would otherwise match by chance.
	worked map[string][]float64
}

func (e *evidence) add(d dimension, figures ...plan.Figure) {
	e.values[d] = append(e.values[d], known(figures...)...)
}

func known(figures ...plan.Figure) (values []float64) {
	for _, f := range figures {
		if f.Known() {
			values = append(values, f.Value)
		}
	}
	return values
}

func (e *evidence) has(q quantity, sentence string) bool {
	if q.perRow {
		return slices.ContainsFunc(e.perRow[q.dimension], q.is)
	}
	for word, values := range e.worked {
		if q.dimension == counted && strings.Contains(strings.ToLower(sentence), word) && slices.ContainsFunc(values, q.is) {
			return true
		}
	}
	return slices.ContainsFunc(e.values[q.dimension], q.is)
}

// evidenceOf gathers the figures of the whole query, and of the operators that a sentence is about.
func evidenceOf(p *plan.Plan, about []*plan.Operator, withEstimates bool) *evidence {
	e := &evidence{map[dimension][]float64{}, map[dimension][]float64{}, map[string][]float64{}}
	e.addQuery(p)
	engine, near := profile.Of(p), neighbours(about)
	for _, op := range about {
		e.addWorkedOut(op, engine, withEstimates)
	}
	e.addGrowth(about, near)
	for _, op := range near {
		e.addOperator(op, withEstimates)
		e.addStage(op.Stage)
		if x := op.Sent; x != nil && (x.Measured || withEstimates) {
			e.add(counted, x.Rows, x.RowsMoved())
			e.add(sized, x.Bytes, x.BytesMoved())
		}
	}
	read := func(scan *plan.Operator) plan.Figure {
		if withEstimates && scan.Where != nil {
			return scan.RowsRead().Larger(sizeByCost(scan, engine))
		}
		return scan.RowsRead()
	}
	e.addSums(about, read, func(*plan.Operator) string { return "" })
	e.addSums(near, read, func(op *plan.Operator) string { return string(op.Kind) })
	e.addSums(near, read, (*plan.Operator).Relation)
	return e
}

// neighbours lists some operators with all that feeds them, and all that they feed.
func neighbours(about []*plan.Operator) (near []*plan.Operator) {
	seen := map[*plan.Operator]bool{}
	for pending := slices.Clone(about); len(pending) > 0; pending = pending[1:] {
		if op := pending[0]; !seen[op] {
			seen[op], near, pending = true, append(near, op), append(pending, op.Inputs...)
		}
	}
	for _, op := range about {
		for up := op.Consumer; up != nil && !seen[up]; up = up.Consumer {
			seen[up], near = true, append(near, up)
		}
	}
	return near
}

func (e *evidence) addQuery(p *plan.Plan) {
	t := p.Totals
	running := t.Elapsed.Plus(t.Queued.Plus(t.Planning).Scale(-1))
	e.add(timed, t.Queued, t.Planning, t.Execution, t.Elapsed, t.CPU, running, p.Flow[0].Elapsed, plan.ByTime.Total(p))
	if t.Compiling.Known() {
		e.add(timed, running.Plus(t.Compiling.Scale(-1)))
	}
	e.add(sized, t.PeakMemory, t.MemoryGiven, t.MemoryWanted, t.Spilled, t.BytesMoved)
	for _, phase := range p.Phases {
		e.add(timed, phase.Time)
	}
	for _, part := range p.Parts {
		var time, share plan.Figure
		for _, op := range part.Operators {
			time, share = time.Plus(plan.ByTime.Of(op)), share.Plus(op.Share)
		}
		e.add(timed, time)
		e.add(ratio, share)
	}
	if r := p.Run; r != nil {
		e.add(timed, r.FailedCPU, r.GC)
	}
	if f := p.Failure; f != nil {
		e.add(timed, f.Limit)
		e.add(sized, f.Limit)
		for _, consumer := range f.Consumers {
			e.add(sized, consumer.Bytes)
		}
	}
	if p.Timeline == nil {
		return
	}
	e.add(timed, plan.Exactly(p.Timeline.Elapsed))
	for _, period := range p.Timeline.Periods {
		e.add(timed, plan.Exactly(period.Length()))
		if period.Kind == plan.Locking {
			e.add(timed, running.Plus(plan.Exactly(-period.Length())))
		}
	}
	for _, track := range p.Timeline.Tracks {
		e.add(timed, plan.Exactly(track.Critical.Length()))
		for _, task := range track.Tasks {
			e.add(timed, plan.Exactly(task.Length()), plan.Exactly(task.End))
			e.add(counted, task.Rows)
		}
	}
}

func (e *evidence) addStage(s *plan.Stage) {
	e.add(timed, s.CPU, s.Scheduled, s.Blocked)
	e.add(sized, s.Memory)
	e.addSpread(s.Spread, s.Workers)
}

func (e *evidence) addSpread(s *plan.Spread, workers plan.Figure) {
	if s == nil {
		return
	}
	workers = s.Workers.Or(workers)
	// The busiest worker has at most all of the deviation.
	busiest := s.Max.Or(s.Mean.Plus(s.StdDev.Scale(math.Sqrt(math.Round(workers.Value) - 1))))
	e.add(counted, s.Mean, busiest)
	e.add(ratio, busiest.Per(s.Mean), busiest.Per(s.Mean.Scale(math.Round(workers.Value))))
	for _, worker := range s.Each {
		e.add(timed, worker.Time)
	}
}

func (e *evidence) addOperator(op *plan.Operator, withEstimates bool) {
	rows, bytes := []plan.Figure{op.Rows}, []plan.Figure{op.Bytes, op.Memory, op.Spilled}
	if withEstimates {
		rows, bytes = append(rows, op.EstimatedRows), append(bytes, op.EstimatedBytes)
	}
	e.add(ratio, op.Stored().Sizes[plan.StorageSkew])
	if r := op.Reads; r != nil {
		rows = append(rows, r.Rows, r.Splits, r.Files, r.Partitions)
		e.add(sized, r.FileBytes, r.DeleteBytes)
		e.add(timed, r.SplitWait)
		bytes = append(bytes, r.Bytes)
		e.add(timed, r.StorageTime)
		if withEstimates {
			rows = append(rows, r.EstimatedRows)
		}
	}
	if w := op.Writes; w != nil {
		rows, bytes = append(rows, w.Rows, w.Files, w.Partitions), append(bytes, w.Bytes)
	}
	if op.Joins != nil {
		rows = append(rows, op.Joins.Rejected, op.Joins.Chains.Longest)
	}
	e.add(sized, bytes...)
	e.add(timed, op.Time, op.Scheduled, op.Blocked, op.Elapsed, op.FirstRow)
	e.add(counted, op.Loops)
	for _, each := range rows {
		e.add(counted, each, each.Per(op.Loops), each.Per(op.Stage.Workers))
	}
	for _, nulls := range op.Nulls {
		e.add(ratio, plan.Exactly(nulls.Fraction))
	}
	e.addSpread(op.Spread, op.Stage.Workers)
	if op.Spread != nil {
		e.add(counted, op.Rows.Times(op.Spread.Skewness).Scale(0.01))
	}
	if feed := op.Feed(); feed != nil && op.Drivers != nil {
		e.addSpread(op.Drivers, feed.Rows.Per(op.Drivers.Mean))
	}
}

// sizeByCost is the number of rows that a scan's cost implies, before its filter.
func sizeByCost(op *plan.Operator, engine *profile.Profile) plan.Figure {
	if op.Reads == nil {
		return plan.Figure{}
	}
	rows := op.Cost.Per(plan.Exactly(engine.ScanRowCost)).Times(op.Loops.Or(plan.Exactly(1)))
	if engine.CostPerWorker {
		return rows.Times(op.Stage.Workers)
	}
	return rows
}

// rowsAround lists the ways to count the rows that op takes in and returns: in all, in one loop and on one worker.
func rowsAround(op *plan.Operator, engine *profile.Profile, withEstimates bool) (counts []float64) {
	const mostInputs = 4
	operators := []*plan.Operator{op}
	for _, input := range op.Inputs[:min(len(op.Inputs), mostInputs)] {
		for operators = append(operators, input); input.Relays(); input = input.Feed() {
			operators = append(operators, input.Feed())
		}
	}
	for _, op := range operators {
		rows := []plan.Figure{op.Rows, op.RowsRead()}
		if withEstimates {
			rows = append(rows, op.EstimatedRows, sizeByCost(op, engine))
		}
		for _, each := range rows {
			counts = append(counts, known(each, each.Per(op.Loops), each.Per(op.Stage.Workers))...)
		}
		if op.Spread != nil {
			counts = append(counts, known(op.Spread.Max)...)
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// addWorkedOut adds what follows from two of an operator's figures.
func (e *evidence) addWorkedOut(op *plan.Operator, engine *profile.Profile, withEstimates bool) {
	counts := rowsAround(op, engine, withEstimates)
	divisors := slices.Clone(counts)
	if op.Reads != nil {
		divisors = append(divisors, known(op.Reads.Splits, op.Reads.Files, op.Reads.Partitions)...)
	}
	if op.Writes != nil {
		divisors = append(divisors, known(op.Writes.Files, op.Writes.Partitions)...)
	}
	for _, a := range counts {
		for _, b := range divisors {
			e.values[ratio] = append(e.values[ratio], a/max(b, 1))
			e.worked["each"] = append(e.worked["each"], a/max(b, 1))
			e.worked["pairs"] = append(e.worked["pairs"], a*b)
		}
	}
	for _, rows := range append(counts, handledByJoin(op, engine)) {
		pace := op.Time.Value / max(rows, 1)
		e.perRow[timed] = append(e.perRow[timed], pace)
		e.perRow[sized] = append(e.perRow[sized], op.Bytes.Value/max(rows, 1))
		usual := rows * engine.UsualMicros[op.Kind] / 1000
		e.values[ratio] = append(e.values[ratio], op.Time.Value/usual)
		if op.Kind == plan.Receive { // what moving the rows does not take is waiting
			e.values[timed] = append(e.values[timed], op.Time.Value-usual)
		}
	}
}

// addGrowth adds how the rows grow or shrink over several steps, on their way to or from a sentence's operators.
func (e *evidence) addGrowth(about, near []*plan.Operator) {
	const mostSteps = 4
	for _, op := range about[:min(len(about), mostSteps)] {
		for _, other := range near {
			e.add(ratio, op.Output().Per(other.Output()))
			e.worked["removes"] = append(e.worked["removes"], other.Rows.Value-op.Rows.Value)
		}
	}
}

// handledByJoin adds up the rows that go in and come out, over the workers that op's time is of.
func handledByJoin(op *plan.Operator, engine *profile.Profile) (rows float64) {
	for _, each := range append([]*plan.Operator{op}, op.Inputs...) {
		switch {
		case engine.TimeIsCPU:
			rows += each.Rows.Value
		case each.Spread != nil && each.Spread.Max.Known():
			rows += each.Spread.Max.Value
		default:
			rows += each.Rows.Value / max(each.Stage.Workers.Value, 1)
		}
	}
	return rows
}

// addSums adds up the operators that have the same key, such as the scans of one table.
func (e *evidence) addSums(
	operators []*plan.Operator, read func(*plan.Operator) plan.Figure, key func(*plan.Operator) string,
) {
	type sum struct{ scans, rows, read, time, share, bytes, spilled plan.Figure }
	sums := map[string]sum{}
	for _, op := range operators {
		s := sums[key(op)]
		s.rows, s.read, s.time = s.rows.Plus(op.Output()), s.read.Plus(read(op)), s.time.Plus(op.Time)
		s.share, s.spilled = s.share.Plus(op.Share), s.spilled.Plus(op.Spilled)
		if op.Reads != nil {
			s.scans, s.bytes = s.scans.Plus(plan.Exactly(1)), s.bytes.Plus(op.Reads.Bytes)
		}
		sums[key(op)] = s
	}
	for _, s := range sums {
		e.add(counted, s.rows, s.read)
		e.worked["each"] = append(e.worked["each"], known(s.read.Per(s.scans))...)
		e.add(timed, s.time)
		e.add(ratio, s.share)
		e.add(sized, s.bytes, s.spilled)
	}
}
