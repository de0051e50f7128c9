package views

// What the rows leave to be worked out: a step's totals, which step feeds which, and each step's part of the time.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/plan"
)

func (q *query) settle() {
	slices.SortStableFunc(q.segments, func(a, b *Segment) int { return a.Number - b.Number })
	for _, g := range q.segments {
		slices.SortStableFunc(g.Steps, func(a, b *Step) int { return a.Number - b.Number })
		for _, s := range g.Steps {
			s.addUpSlices()
		}
		g.settleSpills()
		if g.end.Known() && g.start.Known() {
			g.time = g.time.Or(plan.Exactly(max(g.end.Value-g.start.Value, 0)))
		}
	}
	q.link()
	q.shareTime()
}

func (q *query) shareTime() {
	for from := 0; from < len(q.segments); {
		to := from + 1
		for to < len(q.segments) && q.segments[to].runsWith(q.segments[to-1]) {
			to++
		}
		shareStream(q.segments[from:to])
		from = to
	}
}

func (s *Step) addUpSlices() {
	var total figures
	for number, f := range s.bySlice {
		total.rows, total.bytes, total.input = total.rows.Plus(f.rows), total.bytes.Plus(f.bytes), total.input.Plus(f.input)
		total.spilled = total.spilled.Larger(f.spilled)
		if number < firstLeaderSlice && f.rows.Known() {
			total.slices, total.most = total.slices.Plus(plan.Exactly(1)), total.most.Larger(f.rows)
		}
	}
	s.fill(total)
}

// settleSpills gives the blocks that only the segment's own row has to the largest of its steps that hold rows.
func (g *Segment) settleSpills() {
	if len(g.Steps) == 0 {
		return
	}
	rest := g.blocks.Value
	for _, s := range g.Steps {
		rest -= s.blocks.Value
	}
	holding := func(s *Step) int { return precedence(s.Kind.holds(), s.Kind == HashJoin) }
	largest := slices.MaxFunc(g.Steps, func(a, b *Step) int {
		return cmp.Or(holding(a)-holding(b), cmp.Compare(a.bytes.Value, b.bytes.Value), a.Number-b.Number)
	})
	if rest > 0 {
		largest.blocks = largest.blocks.Plus(plan.Exactly(rest))
	}
	g.blocks = plan.Figure{}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// precedence scores some tests so that each outweighs all that follow it.
func precedence(tests ...bool) (score int) {
	for _, holds := range tests {
		score = 2*score + oneIf(holds)
	}
	return score
}

// link joins the steps into trees. The views name no step's input, but a worktable or a hash table has one id where it
// is filled and where it is read. Without ids, a step reads the latest result of its sort that nothing has read yet.
func (q *query) link() {
	var unread []*Step
	take := func(s *Step, fits func(*Step) bool) {
		const lookBack = 200
		from, at := max(len(unread)-lookBack, 0), -1
		for i := from; i < len(unread); i++ {
			if fits(unread[i]) && (at < 0 || s.kinship(unread[i]) >= s.kinship(unread[at])) {
				at = i
			}
		}
		if at >= 0 {
			s.Inputs, unread[at].Next = append(s.Inputs, unread[at]), s
			unread = slices.Delete(unread, at, at+1)
		}
	}
	for _, g := range q.segments {
		for i, s := range g.Steps {
			if i > 0 {
				s.Inputs, g.Steps[i-1].Next = []*Step{g.Steps[i-1]}, s
			} else {
				take(s, s.mayScan)
			}
			if s.Kind.joins() && len(s.Inputs) > 0 {
				take(s, func(last *Step) bool { return (last.Kind == Hash) == (s.Kind == HashJoin) })
			}
		}
		if len(g.Steps) > 0 {
			unread = append(unread, g.Steps[len(g.Steps)-1])
		}
	}
}

// kinship is how strongly the rows suggest that s reads the result of last.
func (s *Step) kinship(last *Step) int {
	sameTable := s.tableID > 0 && s.tableID == last.tableID
	sameNode := s.Node > 0 && (s.Node == last.Node || s.Kind.joins() && s.Node < last.Node)
	return precedence(sameTable, sameNode, !s.Kind.joins() && s.rows.Known() && s.rows == last.rows)
}

// mayScan reports whether s, which starts a segment, can be reading the result of the step that ends an earlier one.
func (s *Step) mayScan(last *Step) bool {
	switch {
	case s.Table.Name != "" || last.Kind == Hash || last.Kind.writes():
		return false
	case s.worktable || s.Kind != "" && s.Kind != Scan:
		return true
	case last.Kind.sends() && last.Segment.Number+1 == s.Segment.Number:
		return true
	case s.Kind == "" && !s.rows.Known():
		return s.kinship(last) > 0 || s.EstimatedRows.Known() && s.EstimatedRows == last.EstimatedRows
	}
	return s.kinship(last) > 0 || !s.rows.Known() && s.tableID <= 0
}

// runsWith reports whether g is in the stream of the segment before it.
func (g *Segment) runsWith(before *Segment) bool {
	if g.Stream >= 0 && before.Stream >= 0 {
		return g.Stream == before.Stream
	}
	if g.start.Known() && before.end.Known() {
		return g.start.Value < before.end.Value
	}
	return len(before.Steps) > 0 && before.Steps[len(before.Steps)-1].Kind.sends()
}

// shareStream divides a stream's time among its steps. Redshift times only segments, and one that waits for its sender
// takes as long as the sender does. So each stretch of time goes to the steps of all the segments that were still
// running, in proportion to their rows.
func shareStream(stream []*Segment) {
	running := slices.DeleteFunc(slices.Clone(stream), func(g *Segment) bool { return !g.time.Known() })
	slices.SortStableFunc(running, func(a, b *Segment) int { return cmp.Compare(a.time.Value, b.time.Value) })
	weight := 0.0
	for _, g := range running {
		weight += g.weight()
	}
	at, perRow := 0.0, 0.0
	for _, g := range running {
		perRow += (g.time.Value - at) / max(weight, 1)
		at, weight = g.time.Value, weight-g.weight()
		for _, s := range g.Steps {
			s.time = plan.Exactly(perRow * s.weight())
		}
	}
}

func (g *Segment) weight() (total float64) {
	for _, s := range g.Steps {
		total += s.weight()
	}
	return total
}

// weight is the rows that a step handled. A projection has none of its own, since the SYS views may not list it.
func (s *Step) weight() float64 {
	if s.Kind == Project && len(s.Segment.Steps) > 1 {
		return 0
	}
	in := s.input.Value
	if len(s.Inputs) > 0 && s.Inputs[0].Segment == s.Segment {
		in = max(in, s.Inputs[0].rows.Value)
	}
	return max(in, s.rows.Value, 1)
}
