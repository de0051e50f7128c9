package bind

// Finding the GROUP BY, window, ORDER BY or LIMIT of an operator. Its keys and functions decide where the plan prints
// them. Otherwise, and between equals, it is the next step of its kind that its rows come to.

import (
	"iter"
	"slices"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

func stepKindOf(op *operator) (kind stepKind, isStep bool) {
	switch {
	case op.Kind == plan.Aggregate:
		return groups, true
	case op.Kind == plan.Window:
		return windows, true
	case op.Kind == plan.Sort, op.Kind == plan.Limit && len(op.By) > 0:
		return sorts, true
	}
	return limits, op.Kind == plan.Limit
}

// vote is what speaks for one step.
type vote struct {
	step  *step
	found float64 // the likeness of the operator's keys and calls to the step's, added up
	keys  []*term // of the step, that the operator has
	calls []*term
}

func (b *binder) placeStep(op *operator) {
	kind, isStep := stepKindOf(op)
	if !isStep {
		return
	}
	votes, printed := b.gatherVotes(op, kind)
	next := b.nextSteps(op, kind)
	winners := bestVotes(op, votes, printed, next)
	if winners == nil && (printed == 0 || op.view != nil) && (op.view == nil || isLastOfKind(op)) {
		for _, s := range next {
			winners = append(winners, &vote{step: s})
		}
	}
	if winners == nil {
		return
	}
	var blocks []*block
	for _, winner := range winners {
		in := winner.step.block
		if !slices.Contains(blocks, in) {
			blocks, op.places = append(blocks, in), append(op.places, place{block: in})
		}
		at := &op.places[slices.Index(blocks, in)]
		at.spans = append(at.spans, b.stepSpans(op, winner)...)
	}
	// A decorrelated subquery's step lies outside the reach, and the outer query goes on above it.
	if first := winners[0].step; op.reach.has(first.block) {
		op.reach, op.floor, op.view = op.reach.and(b.readersOfAny(blocks)), max(op.floor, first.order), nil
	}
}

// gatherVotes also counts the keys and calls that op prints.
func (b *binder) gatherVotes(op *operator, kind stepKind) (votes []*vote, printed int) {
	byStep := map[*step]*vote{}
	for _, e := range op.expressions {
		if e.use != asKey && e.use != asCall {
			continue
		}
		printed++
		likest := map[*vote]float64{}
		for t, like := range b.stepTermsLike(e, op, kind) {
			v := byStep[t.step]
			if v == nil {
				v = &vote{step: t.step}
				byStep[t.step], votes = v, append(votes, v)
			}
			v.found += max(like-likest[v], 0)
			likest[v] = max(likest[v], like)
			if t.use == asCall && like >= likest[v] {
				v.calls = append(v.calls, t)
			} else if t.use == asKey && !t.optional && !slices.Contains(v.keys, t) {
				v.keys = append(v.keys, t)
			}
		}
	}
	return votes, printed
}

// stepTermsLike yields the keys or calls of steps of one kind that are like e, each with its likeness.
func (b *binder) stepTermsLike(e expression, op *operator, kind stepKind) iter.Seq2[*term, float64] {
	const substituted = 0.95 // the column that is printed counts for more than one that equals it
	return func(yield func(*term, float64) bool) {
		worth := 1.0
		for _, spelling := range b.spellings(e.printed, op) {
			for t := range b.candidates(spelling, e.use) {
				like := worth * likeness(spelling, t.written)
				if t.step.kind == kind && like >= alike && !yield(t, like) {
					return
				}
			}
			worth = substituted
		}
	}
}

// bestVotes returns the steps that have the most of op's keys and calls, and the fewest other keys.
func bestVotes(op *operator, votes []*vote, printed int, next []*step) (winners []*vote) {
	const leastShare = 0.45 // planners drop keys that are constant, and add their own
	highest := 0.0
	for _, v := range votes {
		score := (v.found + float64(len(v.keys))) / float64(printed+v.step.keys)
		reached := op.reach.has(v.step.block)
		if correlated := len(v.step.block.Outer) > 0 && len(v.calls) > 0; correlated {
			score = max(score, alike)
		} else if score < leastShare || v.found < leastShare*float64(printed) || !reached && score < identical {
			continue
		}
		if v.step.kind == groups && v.step.order <= op.floor && !op.followsStep {
			continue
		}
		if reached {
			score += withinReach
		}
		if slices.Contains(next, v.step) {
			score += comesNext
		} else if v.step.order <= op.floor {
			score -= doneBelow
		}
		if score > highest+noise {
			winners, highest = nil, score
		}
		if score > highest-noise {
			winners = append(winners, v)
		}
	}
	return winners
}

// nextSteps lists the steps of a kind that op's rows can come to first. There are several if their CTE has several
// readers, or for the windows of one block.
func (b *binder) nextSteps(op *operator, kind stepKind) (next []*step) {
	if op.reach == nil && len(b.ordered) > 1 {
		return nil
	}
	passed := b.emptySet()
	for in := range b.members(op.reach) {
		b.comparisons--
		if passed.has(in) || b.comparisons < 0 {
			continue
		}
		for _, s := range in.steps {
			if s.kind == kind && s.awaits(op) && (kind == windows || !passed.has(in)) {
				next = append(next, s)
				passed.addAll(in.readers)
			}
		}
	}
	return next
}

// awaits reports whether op's rows have yet to go through s. An INTERSECT of three branches takes two operators.
func (s *step) awaits(op *operator) bool {
	if op.Variant == plan.SetOperation {
		return s.block.Branches != nil && s.order >= op.floor
	}
	return s.order > op.floor
}

// isLastOfKind tells the statement's own step from those of a view, which lie below it.
func isLastOfKind(op *operator) bool {
	for above := op.Consumer; above != nil; above = above.Consumer {
		if above.Kind == op.Kind {
			return false
		}
	}
	return true
}

func (b *binder) stepSpans(op *operator, v *vote) []sql.Span {
	spans := slices.Clone(v.step.spans)
	calls := v.calls
	if !slices.ContainsFunc(op.expressions, func(e expression) bool { return e.use == asCall }) {
		calls = v.step.calls
	}
	if v.step.kind == groups {
		for _, call := range calls {
			spans = append(spans, b.spansOf(call.node)...)
		}
	}
	if v.step.kind == sorts && (op.Kind == plan.Limit || op.Variant == plan.KeepsTop) {
		spans = append(spans, limitSpans(v.step.block)...)
	}
	if spans == nil {
		spans = append(spans, b.firstLine(v.step.block.Node.Span))
	}
	return spans
}
