package compare

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Trend is the direction of a total.
type Trend string

// The trends.
const (
	Fell    Trend = "fell"
	Rose    Trend = "rose"
	Steady  Trend = "steady"  // equal, or within noise
	Unclear Trend = "unclear" // the figures differ, but are only bounds that may overlap
)

// Total is one figure of the whole query in both plans.
type Total struct {
	Name   string                   `json:"name"`
	Before plan.Figure              `json:"before"`
	After  plan.Figure              `json:"after"`
	Trend  Trend                    `json:"trend"`
	Format func(plan.Figure) string `json:"-"`

	measure measure
	shift   shift
}

type measure int

const (
	resultRows measure = iota
	wallTime
	queueTime
	planningTime
	cpuTime
	rowsMoved
	bytesMoved
	rowsRead
	spill
	peakMemory
	stageCount
)

// Queueing and planning vary far more than the run does, with the cluster's load and its caches.
var slowerStart = gap{2, 500}

func (c *Comparison) addTotals() {
	was, is := c.Before.Totals, c.After.Totals
	add := func(m measure, name string, before, after plan.Figure, format func(plan.Figure) string, noise gap) {
		if before.Known() && after.Known() {
			s := c.shift(noise, before, after)
			if m == rowsMoved {
				s = shiftWithin(noise, before, after, c.leastMoved())
			}
			c.Totals = append(c.Totals, Total{name, before, after, s.trend, format, m, s})
		}
	}
	count, bytes, duration := plan.Figure.Count, plan.Figure.Bytes, plan.Figure.Duration
	comparable := c.alike() && c.finished() && !c.skipsWrite()
	if comparable && c.Measured() && c.whole() && writes(c.Before) == writes(c.After) {
		name := "rows returned"
		if writes(c.After) {
			name = "rows written"
		}
		add(resultRows, name, result(c.Before), result(c.After), plan.Figure.Full, anyQuantity)
	}
	if comparable { // the engine prints it, so it holds for a plan that is cut off too
		add(wallTime, "time", was.Execution, is.Execution, duration, timeNoise)
		// That time leaves out queueing, and in most engines planning. They are listed only when they matter.
		if slowerStart.parts(was.Queued, is.Queued) {
			add(queueTime, "time in the queue", was.Queued, is.Queued, duration, slowerStart)
		}
		if slowerStart.parts(was.Planning, is.Planning) {
			add(planningTime, "planning time", was.Planning, is.Planning, duration, slowerStart)
		}
	}
	if !c.whole() {
		return
	}
	if comparable {
		prefix := ""
		if !c.Measured() {
			prefix = "estimated "
		}
		rows := gap{1.1, 100}
		add(cpuTime, "CPU time", was.CPU, is.CPU, duration, timeNoise)
		add(rowsMoved, prefix+"rows moved", orNone(c.Before, was.RowsMoved), orNone(c.After, is.RowsMoved), count, rows)
		add(bytesMoved, prefix+"bytes moved", orNone(c.Before, was.BytesMoved), orNone(c.After, is.BytesMoved),
			bytes, gap{1.1, 1 << 10})
		if !hidesRowsRead(c.Before) && !hidesRowsRead(c.After) {
			add(rowsRead, prefix+"rows read", was.RowsRead, is.RowsRead, count, rows)
		}
		if was.Spilled.Known() || is.Spilled.Known() {
			add(spill, "spill", spilled(c.Before), spilled(c.After), bytes, gap{1.1, 1})
		}
		add(peakMemory, "peak memory", was.PeakMemory, is.PeakMemory, bytes, gap{1.25, 1 << 20})
	}
	stages := func(p *plan.Plan) plan.Figure { return plan.Exactly(float64(len(p.Stages))) }
	add(stageCount, "stages", stages(c.Before), stages(c.After), count, anyQuantity)
}

// leastMoved gives the fewest rows that each plan can have moved. It is more than the bound of their sum allows,
// since a broadcast's rows are exact.
func (c *Comparison) leastMoved() (least [2]plan.Figure) {
	for side, p := range []*plan.Plan{c.Before, c.After} {
		for _, x := range p.Exchanges {
			least[side] = least[side].Plus(c.least(side, x.RowsMoved()))
		}
	}
	return least
}

func isWriter(op *plan.Operator) bool { return op.Kind == plan.Write }

// writes reports whether a statement stores its rows. Greenplum prints no writer for CREATE TABLE AS, but its rows
// then end on the segments, where only the busiest is counted.
func writes(p *plan.Plan) bool {
	endsOnWorkers := len(p.Flow) > 0 && p.Flow[0].Spread != nil && p.Flow[0].Rows.Precision == plan.AtMost
	return endsOnWorkers || slices.ContainsFunc(p.Operators, isWriter)
}

// result is the number of rows that a query returned, or that a statement wrote.
func result(p *plan.Plan) plan.Figure {
	// A writer puts out only a count or nothing, and so do the writers above it.
	for _, op := range slices.Backward(p.Flow) {
		switch {
		case !isWriter(op):
		case op.Writes != nil && op.Writes.Rows.Known():
			return op.Writes.Rows
		case op.Feed() != nil:
			return op.Feed().Rows
		default:
			return plan.Figure{}
		}
	}
	if len(p.Flow) == 0 || p.Flow[0].Partial { // its last step is not printed
		return plan.Figure{}
	}
	return p.Flow[0].Rows
}

// total returns the total of a measure. Its Trend is empty unless both plans have it.
func (c *Comparison) total(m measure) Total {
	for _, t := range c.Totals {
		if t.measure == m {
			return t
		}
	}
	return Total{}
}

func (t Total) moved() bool { return t.shift.moved() }

// hidesRowsRead reports whether a scan prints only the rows that its filter kept. Those stay the same when a fix
// spares it most of the table.
func hidesRowsRead(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool {
		if op.Reads == nil || op.Where == nil || op.NeverRan {
			return false
		}
		if op.Rows.Known() {
			return !op.Reads.Rows.Known()
		}
		return !op.Reads.EstimatedRows.Known()
	})
}

// orNone is zero for a plan that has no exchange to move anything.
func orNone(p *plan.Plan, moved plan.Figure) plan.Figure {
	if len(p.Exchanges) == 0 {
		return plan.Exactly(0)
	}
	return moved
}

// spilled is zero for a plan that ran with no sign of a spill.
func spilled(p *plan.Plan) plan.Figure {
	if slices.ContainsFunc(p.Operators, spills) {
		return p.Totals.Spilled
	}
	return plan.Exactly(0)
}
