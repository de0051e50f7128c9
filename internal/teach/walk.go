package teach

// A walk has two layers. A step's text is built from the model alone: it says what the operator does, with the
// plan's own figures, and judges nothing. What is wrong there is told only by the findings, word for word. So a
// walk cannot contradict the diagnosis, and an exercise can leave the diagnosis out.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Walk goes through a plan in the order in which rows flow. Links store the number of a step, so a change to
// what gets a stop makes old links open on another one.
type Walk struct {
	plan    *plan.Plan
	profile *profile.Profile
	lineage *plan.Lineage
	stops   []stop
	root    *plan.Operator // the last operator; a paste of several excerpts has other roots too
	// repeatedBy holds, by operator, the root of the nearest subquery or inner side of a loop that it is part of.
	repeatedBy []*plan.Operator
	hashed     map[*plan.Operator]bool // the roots of the subqueries that run once, into a hash table
}

type stop struct {
	exchange *plan.Exchange
	// operators are those that are told here: unless the stop is an exchange, the one that it is about, and then
	// those that pass its rows on. Each operator is in one stop.
	operators []*plan.Operator
	findings  []*plan.Finding
}

// Step is one stop of a walk, in words.
type Step struct {
	Title, Text string
	Findings    []*plan.Finding  // to tell after the text, unless an exercise hides them
	Operators   []*plan.Operator // to light up; the first is the one to look at
	Exchange    bool             // the step is about the exchange into the first operator
}

// NewWalk orders the steps: InitPlans first, and a join's build side before its probe side.
func NewWalk(p *plan.Plan) *Walk {
	w := &Walk{
		plan: p, profile: profile.Of(p), lineage: plan.NewLineage(p),
		repeatedBy: findRepeats(p), hashed: analyzer.HashedSubplans(p),
	}
	stopOf := make([]int, len(p.Operators))
	for _, op := range executionOrder(p) {
		if !w.joinsLastStop(op) {
			w.stops = append(w.stops, stop{})
		}
		last := len(w.stops) - 1
		w.stops[last].operators = append(w.stops[last].operators, op)
		stopOf[op.Index], w.root = last, op
		if op.Sent != nil {
			w.stops = append(w.stops, stop{exchange: op.Sent})
		}
	}
	for _, f := range p.Findings {
		at := len(w.stops) - 1 // a warning about the whole query ends the walk
		if len(f.Operators) > 0 {
			at = stopOf[f.Operators[0].Index]
		} else if !f.Alarms() {
			continue
		}
		w.stops[at].findings = append(w.stops[at].findings, f)
	}
	return w
}

func executionOrder(p *plan.Plan) []*plan.Operator {
	byTurn := func(a, b *plan.Operator) int { return turn(a) - turn(b) }
	var stack, order []*plan.Operator
	for _, op := range p.Flow {
		if op.Consumer == nil {
			stack = append(stack, op)
		}
	}
	// Visiting each operator and then its last input first gives the order backwards.
	for len(stack) > 0 {
		op := stack[len(stack)-1]
		order = append(order, op)
		stack = append(stack[:len(stack)-1], op.Inputs...)
		slices.SortStableFunc(stack[len(stack)-len(op.Inputs):], byTurn)
	}
	slices.Reverse(order)
	return order
}

// turn orders the inputs of one operator by when they run.
func turn(input *plan.Operator) int {
	switch input.Role {
	case plan.InitPlan:
		return 0
	case plan.Build:
		return 1
	case plan.SubPlan:
		return 3
	}
	return 2
}

// joinsLastStop reports whether op only passes rows on, or is the next partition of the table that was just read.
func (w *Walk) joinsLastStop(op *plan.Operator) bool {
	if len(w.stops) == 0 || op.Consumer == nil {
		return false
	}
	if op.Reads == nil {
		receives := op.Kind == plan.Receive && len(op.Inputs) > 0
		works := op.Kind == plan.Hash || op.Kind == plan.Buffer || op.Variant == plan.OverPartitions
		return receives || op.Relays() && !works
	}
	last := w.stops[len(w.stops)-1]
	if last.exchange != nil || last.operators[0].Reads == nil {
		return false
	}
	first := last.operators[0]
	sameTable := op.Reads.PartitionOf != "" && op.Reads.PartitionOf == first.Reads.PartitionOf
	return sameTable && collector(op) == collector(first) && collector(op).Kind != plan.Join
}

// collector returns the operator that takes a scan's rows together with others, or else the root.
func collector(op *plan.Operator) *plan.Operator {
	for op.Consumer != nil {
		op = op.Consumer
		if !op.Relays() {
			break
		}
	}
	return op
}

// Len is the number of steps.
func (w *Walk) Len() int { return len(w.stops) }

// Step puts step i, from 0, into words.
func (w *Walk) Step(i int) Step {
	s := w.stops[i]
	step := Step{Findings: s.findings, Operators: s.operators}
	var text prose
	if i == 0 && w.plan.State.Partial() {
		text.say("This query had not run to its end, so the figures are only of the work that it had done.")
	}
	if x := s.exchange; x != nil {
		step.Title, step.Exchange = wording.Capitalize(wording.Action(x)), true
		step.Operators = slices.Concat([]*plan.Operator{x.Receiver, x.Sender}, s.operators)
		w.tellMove(&text, x)
	} else {
		step.Title = wording.Title(s.operators[0])
		w.tellWork(&text, s.operators)
	}
	var share plan.Figure
	for _, op := range s.operators {
		share = share.Plus(op.Share)
		w.tellMerge(&text, op)
		w.tellSubquery(&text, op)
	}
	if i == len(w.stops)-1 {
		w.tellEnd(&text)
	}
	const notable = 0.1
	if share.Value >= notable && w.plan.Work != plan.ByRows {
		text.say("This step is %s of the %s.", share.Percent(), wording.Metric(w.plan.Work, w.plan))
	}
	step.Text = strings.Join(text, " ")
	return step
}
