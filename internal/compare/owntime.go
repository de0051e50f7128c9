package compare

// A warning's own time. Severity follows a finding's share of the run, so when a fix removes most of the work, what is
// left may begin to warn although it is no slower than it was. That is no regression.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// tookLonger reports whether the work that a warning of s is about takes more time there than in the other plan.
// Plans whose times cannot be compared cannot clear a warning, so for them it is true.
func (m *matching) tookLonger(s, other *side, w *warning) bool {
	if !m.timed() || !m.whole() || !m.finished() || m.unrelated != "" {
		return true
	}
	if timeNoise.grew(timeOf(m.doingTheSame(s, other, w.Operators)), timeOf(w.Operators)) {
		return true
	}
	// A warning may also be about a wait, or about work that its operators cause elsewhere. The other plan's figure
	// for that is its finding of the same rule. Without one, only a run that is no slower can clear the warning.
	for _, f := range other.Findings {
		if f.Rule == w.Rule && f.Saves.Known() && len(w.counterparts([]*warning{other.locate(f)})) > 0 {
			return timeNoise.grew(f.Saves, w.Saves)
		}
	}
	return timeNoise.grew(other.Totals.Elapsed, s.Totals.Elapsed)
}

func timeOf(operators []*plan.Operator) plan.Figure {
	total := plan.Exactly(0)
	for _, op := range operators {
		total = total.Plus(plan.ByTime.Of(op))
	}
	return total
}

// doingTheSame lists the other plan's operators that do the work of some of s. Those are their partners. One without
// a partner took over from the operators that only the other plan has on any of its tables.
func (m *matching) doingTheSame(s, other *side, operators []*plan.Operator) (same []*plan.Operator) {
	var unpaired []*plan.Operator
	for _, op := range operators {
		if partner := s.partner[op.Index]; partner != nil {
			same = append(same, partner)
		} else {
			unpaired = append(unpaired, op)
		}
	}
	onTables := m.readsAny(other, m.tablesRead(s, unpaired))
	for _, op := range other.Operators {
		if other.partner[op.Index] == nil && onTables[op.Index] {
			same = append(same, op)
		}
	}
	return same
}

// tablesRead holds the tables at or below the operators.
func (m *matching) tablesRead(s *side, operators []*plan.Operator) map[int]bool {
	tables, below := map[int]bool{}, map[*plan.Operator]bool{}
	for _, op := range operators {
		below[op] = true
	}
	for _, op := range s.Flow {
		below[op] = below[op] || below[op.Consumer]
		if below[op] && op.Reads != nil {
			tables[m.role(op)] = true
		}
	}
	return tables
}

// readsAny tells, by operator, whether one of the tables is at or below it.
func (m *matching) readsAny(s *side, tables map[int]bool) []bool {
	reads := make([]bool, len(s.Operators))
	for _, op := range slices.Backward(s.Flow) {
		reads[op.Index] = reads[op.Index] || op.Reads != nil && tables[m.role(op)]
		if reads[op.Index] && op.Consumer != nil {
			reads[op.Consumer.Index] = true
		}
	}
	return reads
}
