package compare

// When two figures differ. Greenplum prints only the rows of its busiest segment, so most of its counts are upper
// bounds, and two upper bounds prove nothing by themselves: ≤900 and ≤300 may both be 300. But such a count is also
// at least what the busiest segment had, and that may be enough to tell the two apart.

import "github.com/planscope/planscope/plan"

// gap is how far apart two figures must be, both as a factor and as an amount, to count as different.
type gap struct{ factor, amount float64 }

var (
	timeNoise   = gap{1.25, 50} // two runs of one plan differ by this much
	manyRows    = gap{2, 100}
	manyBytes   = gap{2, 1 << 20}
	manySplits  = gap{2, 100}
	anyQuantity = gap{1, 1}
)

// parts reports whether two figures are known and at least that far apart, taken at their face value.
func (g gap) parts(a, b plan.Figure) bool {
	low, high := min(a.Value, b.Value), max(a.Value, b.Value)
	return a.Known() && b.Known() && high >= g.factor*low && high-low >= g.amount
}

// grew reports whether after is above before by the gap.
func (g gap) grew(before, after plan.Figure) bool {
	return after.Value > before.Value && g.parts(before, after)
}

// shift is one figure in both plans, in the form that shows which is larger.
type shift struct {
	was, is plan.Figure
	trend   Trend
}

func (s shift) moved() bool { return s.trend == Fell || s.trend == Rose }

// shift compares a figure of the first plan with one of the second. If the larger is an upper bound, the result has
// its lower bound in its place.
func (c *Comparison) shift(noise gap, was, is plan.Figure) shift {
	return shiftWithin(noise, was, is, [2]plan.Figure{c.least(0, was), c.least(1, is)})
}

// least is the lowest that a figure of one side can be. It is unknown for an upper bound that could stand for zero.
func (c *Comparison) least(side int, f plan.Figure) plan.Figure {
	if f.Precision != plan.AtMost {
		return f
	}
	return f.Per(c.workers[side])
}

// shiftWithin is shift for figures whose lower bounds are given.
func shiftWithin(noise gap, was, is plan.Figure, least [2]plan.Figure) shift {
	s := shift{was, is, Fell}
	high, floor, low := &s.was, least[0], is
	if is.Value > was.Value {
		high, floor, low, s.trend = &s.is, least[1], was, Rose
	}
	switch {
	case !noise.parts(was, is):
		s.trend = Steady
	case low.Precision == plan.AtLeast && high.Precision != plan.AtLeast:
		s.trend = Unclear
	case high.Precision == plan.AtMost && low.Value >= floor.Value:
		s.trend = Unclear
	case high.Precision == plan.AtMost:
		*high = floor.As(plan.AtLeast)
	}
	return s
}

// boundingWorkers is the most workers by which a busiest one's rows were multiplied to make an upper bound.
// It is unknown for a plan whose upper bounds have another origin.
func boundingWorkers(p *plan.Plan) (most plan.Figure) {
	for _, op := range p.Operators {
		if op.Rows.Precision == plan.AtMost && op.Spread != nil {
			most = most.Larger(op.Spread.Workers)
		}
	}
	return most
}
