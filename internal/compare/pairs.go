package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Status is what became of an operator.
type Status string

// The statuses.
const (
	Same      Status = "same"
	Changed   Status = "changed"
	Added     Status = "added"
	Removed   Status = "removed"
	Unmatched Status = "unmatched" // its partner may be in the part of a plan that was not pasted
)

// Pair is one operator in both plans. Before or After is nil if only the other plan has it.
type Pair struct {
	Before *plan.Operator `json:"before"`
	After  *plan.Operator `json:"after"`
	Status Status         `json:"status"`
	Was    string         `json:"was,omitempty"` // what changed, before
	Now    string         `json:"now,omitempty"` // and after

	differences []difference
}

// Operator returns the pair's operator in the second plan, or else in the first.
func (pair *Pair) Operator() *plan.Operator { return cmp.Or(pair.After, pair.Before) }

func (m *matching) pairs() (pairs []*Pair) {
	removed, added := Removed, Added
	if !m.whole() {
		removed, added = Unmatched, Unmatched
	}
	for _, op := range m.before.Operators {
		pair := &Pair{Before: op, After: m.before.partner[op.Index], Status: removed}
		pairs = append(pairs, pair)
		m.before.pairOf[op.Index] = pair
		if pair.After == nil {
			continue
		}
		m.after.pairOf[pair.After.Index] = pair
		pair.Status = Same
		is := pair.After
		pair.differences = slices.Concat(m.inKind(op, is), m.inMeaning(op, is), m.inSize(op, is))
		if len(pair.differences) > 0 {
			const longest = 60
			first := pair.differences[0]
			pair.Status = Changed
			pair.Was = wording.Shorten(cmp.Or(first.was, "none"), longest)
			pair.Now = wording.Shorten(cmp.Or(first.now, "none"), longest)
		}
	}
	for _, op := range m.after.Operators {
		if m.after.partner[op.Index] == nil {
			pair := &Pair{After: op, Status: added}
			pairs = append(pairs, pair)
			m.after.pairOf[op.Index] = pair
		}
	}
	return pairs
}

// work is an operator's time if both plans were timed, and otherwise its rows.
func (c *Comparison) work(op *plan.Operator) float64 {
	if c.timed() && op != nil {
		return plan.ByTime.Of(op).Value
	}
	return c.Rows(op).Value
}

// growth is how much more work the pair does in the second plan.
func (c *Comparison) growth(pair *Pair) float64 { return c.work(pair.After) - c.work(pair.Before) }

// growthAt is the growth of some operators of one plan, each set against its partner.
func (c *Comparison) growthAt(s *side, operators []*plan.Operator) (sum float64) {
	for _, op := range operators {
		sum += c.growth(s.pairOf[op.Index])
	}
	return sum
}

// Largest lists up to n pairs that differ most: in time if both plans were timed, and otherwise in rows.
func (c *Comparison) Largest(n int) []*Pair {
	pairs := slices.DeleteFunc(slices.Clone(c.Pairs), func(pair *Pair) bool {
		return pair.Status == Same && (!c.timed() || !timeNoise.parts(pair.Before.Time, pair.After.Time))
	})
	slices.SortStableFunc(pairs, func(a, b *Pair) int {
		return cmp.Compare(math.Abs(c.growth(b)), math.Abs(c.growth(a)))
	})
	return pairs[:min(len(pairs), n)]
}

// Summary says what became of the operator: "changed: 10 rows → 4,000 rows".
func (pair *Pair) Summary() string {
	if pair.Status != Changed {
		return string(pair.Status)
	}
	return fmt.Sprintf("%s: %s → %s", pair.Status, pair.Was, pair.Now)
}
