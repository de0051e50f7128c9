package graph

// Links and saved plans store the user's folds, so these keys keep their meaning. Each is a letter and an id.
//
//	s, a stage      its operators are drawn, or summed up in a sentence
//	t, a stage      it has a box of its own
//	p, an operator  it has a card of its own
//	b, a stage      the stages that feed it have boxes of their own, or are one group with it
//	o, an operator  it and what feeds it are drawn, or folded
//	g, an operator  the same for it and its later siblings
//
// Only the first three are written today. A card that sums up several things has the key "m" and its first
// operator's id. That key is never stored: Toggle turns it into the others.

import (
	"maps"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
)

const (
	smallStage = 30 // operators; a larger stage opens on its foremost ones
	handful    = 14 // of the operators or stages that one click brings
)

// detail says what is drawn by itself. Whatever else is connected shares a card: operators within their
// stage, and stages as a group. Either kind of card ends before an operator that is set apart.
type detail struct {
	boxed []bool // by stage
	open  []bool // by stage: its box has cards in it
	drawn []bool // by operator, if its stage is open
	apart []bool // by operator
	// Many like stages are one group. The stages that feed them are the next, and so on for this many layers.
	layers int
}

func newDetail(p *plan.Plan, expand Expand) detail {
	return detail{
		boxed: slices.Repeat([]bool{expand != Auto}, len(p.Stages)),
		open:  slices.Repeat([]bool{expand == All}, len(p.Stages)),
		drawn: slices.Repeat([]bool{expand == All}, len(p.Operators)),
		apart: make([]bool, len(p.Operators)),
	}
}

func (d *detail) copyFrom(other detail) {
	d.layers = other.layers
	copy(d.boxed, other.boxed)
	copy(d.open, other.open)
	copy(d.drawn, other.drawn)
	copy(d.apart, other.apart)
}

func (d *detail) draw(operators ...*plan.Operator) {
	for _, op := range operators {
		d.drawn[op.Index], d.open[op.Stage.Index], d.boxed[op.Stage.Index] = true, true, true
	}
}

// fold puts op and all that feeds it into one card.
func (s *Scene) fold(op *plan.Operator) {
	for _, below := range s.feeding(op) {
		s.detail.drawn[below.Index], s.detail.apart[below.Index] = false, false
		if below.Stage != op.Stage {
			s.detail.boxed[below.Stage.Index] = false
		}
	}
}

func (s *Scene) applyFolds() {
	folds := s.options.Folds
	if len(folds) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(folds)) { // which puts "p" after "g" and "o"
		if op := s.operatorOf(key); op != nil {
			s.applyToOperator(key[0], op, folds[key])
		}
	}
	for _, stage := range s.plan.Stages {
		open, chosen := folds["b"+stage.ID]
		if !chosen {
			continue
		}
		for _, in := range stage.Inputs {
			s.detail.boxed[in.Index] = open
			for _, root := range in.Roots {
				s.detail.apart[root.Index] = false
			}
		}
	}
	for _, stage := range s.plan.Stages {
		open, chosen := folds["s"+stage.ID]
		if chosen || folds["t"+stage.ID] {
			s.detail.boxed[stage.Index] = true
		}
		switch {
		case open && len(stage.Operators) <= smallStage:
			s.detail.draw(stage.Operators...)
		case open:
			s.detail.open[stage.Index] = true
			s.detail.draw(s.foremost(s.uncrowded(stage.Operators), handful)...)
		case chosen:
			s.detail.open[stage.Index] = false
		}
	}
}

func (s *Scene) applyToOperator(kind byte, op *plan.Operator, open bool) {
	roots := []*plan.Operator{op}
	if kind == 'g' && op.Consumer != nil {
		siblings := op.Consumer.Inputs
		roots = siblings[slices.Index(siblings, op):]
	}
	switch kind {
	case 'p':
		if open {
			s.detail.draw(op)
		}
	case 'g', 'o':
		for _, root := range roots {
			if below := s.feeding(root); open {
				s.detail.draw(below[:min(len(below), handful)]...)
			} else {
				s.fold(root)
			}
		}
	}
}

// operatorOf returns the operator whose id follows the key's letter, or nil.
func (s *Scene) operatorOf(key string) *plan.Operator {
	id, err := strconv.Atoi(key[min(len(key), 1):])
	if err != nil || id < 1 || id > len(s.plan.Operators) {
		return nil
	}
	return s.plan.Operators[id-1]
}

// Reveal returns the keys to open so that op has a card. Its siblings stay as they are.
func (s *Scene) Reveal(op *plan.Operator) []string {
	switch c := s.cards[op.Index]; {
	case c.op == op:
		return nil
	case c.box.open:
		return []string{"p" + op.ID}
	}
	return []string{"s" + op.Stage.ID, "p" + op.ID}
}

// Toggle answers a click on the element with the given data-fold: the keys to set, and what to set them to.
func (s *Scene) Toggle(key string) (keys []string, open bool) {
	if op := s.operatorOf(key); op != nil && key[0] == 'm' {
		return s.more(s.cards[op.Index]), true
	}
	for _, stage := range s.plan.Stages {
		if key == "s"+stage.ID && len(stage.Operators) > 0 {
			return []string{key}, !s.cards[stage.Operators[0].Index].box.open
		}
	}
	return nil, false
}

// more picks the foremost of the operators or stages that a card sums up.
func (s *Scene) more(c *card) (keys []string) {
	if c.box.open {
		for _, op := range s.foremost(c.hidden, handful) {
			keys = append(keys, "p"+op.ID)
		}
		return keys
	}
	for _, stage := range s.foremostStages(c.hidden, handful) {
		keys = append(keys, "t"+stage.ID)
	}
	return keys
}

// foremostStages returns up to n of the operators' stages, the most interesting first.
func (s *survey) foremostStages(operators []*plan.Operator, n int) []*plan.Stage {
	var stages []*plan.Stage
	interest, seen := make([]float64, len(s.plan.Stages)), make([]bool, len(s.plan.Stages))
	for _, op := range operators {
		if !seen[op.Stage.Index] {
			seen[op.Stage.Index], stages = true, append(stages, op.Stage)
		}
		interest[op.Stage.Index] += s.interest[op.Index]
	}
	return plan.Largest(stages, n, func(stage *plan.Stage) float64 { return interest[stage.Index] })
}
