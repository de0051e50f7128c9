package compare

// Whether a warning that both plans have got worse, and whether one that went was really fixed.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planscope/planscope/plan"
)

// loads are the figures by which the same warning can be better or worse, the most telling first.
var loads = []struct {
	name   string
	of     func(*plan.Operator) plan.Figure
	gap    gap
	format func(plan.Figure) string
}{
	{"rows moved", moved((*plan.Exchange).RowsMoved), gap{2, 1000}, plan.Figure.Count},
	{"data moved", moved((*plan.Exchange).BytesMoved), manyBytes, plan.Figure.Bytes},
	{"spill", func(op *plan.Operator) plan.Figure { return op.Spilled }, manyBytes, plan.Figure.Bytes},
	{"rows", (*plan.Operator).Output, gap{2, 1000}, plan.Figure.Count},
	{"rows read", (*plan.Operator).RowsRead, gap{2, 1000}, plan.Figure.Count},
	{"rows on the busiest worker", busiest, gap{2, 1000}, plan.Figure.Count},
	{"partitions read", read(func(r *plan.Reads) plan.Figure { return r.Partitions }), gap{2, 4}, plan.Figure.Count},
	{"splits", read(func(r *plan.Reads) plan.Figure { return r.Splits }), manySplits, plan.Figure.Count},
	// An operator's time varies more between runs than a query's does.
	{"time", plan.ByTime.Of, gap{3, 500}, plan.Figure.Duration},
}

// moved measures the exchanges that an operator sends or receives.
func moved(measure func(*plan.Exchange) plan.Figure) func(*plan.Operator) plan.Figure {
	return func(op *plan.Operator) (total plan.Figure) {
		if op.Sent != nil && op.Kind != plan.Receive {
			total = measure(op.Sent)
		}
		for _, in := range op.Inputs {
			if in.Sent != nil {
				total = total.Plus(measure(in.Sent))
			}
		}
		return total
	}
}

func read(measure func(*plan.Reads) plan.Figure) func(*plan.Operator) plan.Figure {
	return func(op *plan.Operator) plan.Figure {
		if op.Reads == nil {
			return plan.Figure{}
		}
		return measure(op.Reads)
	}
}

func busiest(op *plan.Operator) plan.Figure {
	if spread := cmp.Or(op.Spread, op.Stage.Spread); spread != nil {
		return spread.Max
	}
	return plan.Figure{}
}

// worsening says which figure of the warnings clearly grew, or nothing. Less is enough if the severity rose too.
func (c *Comparison) worsening(before, after []*warning, graver bool) string {
	// The largest, since one finding may mark an exchange at both ends, or the same rows at several operators.
	largest := func(list []*warning, measure func(*plan.Operator) plan.Figure) (most plan.Figure) {
		for _, w := range list {
			for _, op := range w.Operators {
				most = most.Larger(measure(op))
			}
		}
		return most
	}
	for _, load := range loads {
		was, is, enough := largest(before, load.of), largest(after, load.of), load.gap
		if graver {
			enough.factor = timeNoise.factor
		}
		if s := c.shift(enough, was, is); s.trend == Rose {
			return fmt.Sprintf("The %s rose from %s to %s.", load.name, load.format(s.was), load.format(s.is))
		}
	}
	return ""
}

// untouched reports whether nothing improved at the operators of a finding of the first plan. It then ceased to
// warn only because something else became larger.
func (m *matching) untouched(f *plan.Finding) bool {
	if !f.Measured || len(f.Operators) == 0 || !m.timed() || m.direction() < 0 {
		return false
	}
	return !slices.ContainsFunc(f.Operators, func(was *plan.Operator) bool {
		pair := m.Pairs[was.Index]
		return pair.Status != Same || heavier(was, pair.After)
	})
}

// heavier reports whether op exceeds other by more than noise in any load, or in the error of its estimate.
func heavier(op, other *plan.Operator) bool {
	noise := gap{timeNoise.factor, 1}
	for _, load := range loads {
		if noise.grew(load.of(other), load.of(op)) {
			return true
		}
	}
	return noise.grew(plan.ByError.Of(other), plan.ByError.Of(op))
}
