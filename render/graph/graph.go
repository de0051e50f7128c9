// Package graph draws a plan as stages with their operators inside and exchanges between them.
//
// Folding is a pure step before layout. Graphviz then decides only where boxes lie across the flow, and
// never sees the user's text. The SVG and the DOT export are written from the same scene.
package graph

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// Graphviz lays out a graph with dot, and returns the result in the "plain" format.
type Graphviz func(dot string) (string, error)

// Expand says how much of a plan is drawn.
type Expand string

// The ways to expand.
const (
	Auto   Expand = ""       // about 80 boxes: the hot stages and those with findings are open
	All    Expand = "all"    // every operator
	Stages Expand = "stages" // every stage as one card
)

// Options choose the scene. The zero value is the view that opens.
type Options struct {
	Expand       Expand
	Folds        map[string]bool // the user's own choices, by the key in data-fold: true is open
	Sideways     bool            // rows flow left to right instead of bottom-up
	HideFindings bool
	Tags         map[*plan.Operator]Tag
}

// Tag is a line added to an operator's card.
type Tag struct{ Class, Text string }

// Scene is a folded plan, laid out.
type Scene struct {
	Width, Height float64

	plan    *plan.Plan
	options Options
	folds   *folds
	boxes   []*box  // parents first
	cards   []*card // for each operator, the card that shows it or that it is folded into
	badges  map[*plan.Operator]*plan.Finding
}

// New folds a plan. The scene has no geometry until Layout is called.
func New(p *plan.Plan, options Options) *Scene {
	s := &Scene{plan: p, options: options, badges: map[*plan.Operator]*plan.Finding{}}
	for _, f := range p.Findings {
		for _, op := range f.Operators {
			if f.Alarms() && !options.HideFindings && s.badges[op] == nil {
				s.badges[op] = f
			}
		}
	}
	s.folds = newFolds(p, options)
	s.build()
	return s
}

// Sideways reports whether rows flow left to right.
func (s *Scene) Sideways() bool { return s.options.Sideways }

// Drawn counts the operators that have a card of their own.
func (s *Scene) Drawn() (operators int) {
	for i, c := range s.cards {
		if c.op != nil && c.op.Index == i {
			operators++
		}
	}
	return operators
}

// Reveal returns the keys of the folds that hide op.
func (s *Scene) Reveal(op *plan.Operator) []string { return s.folds.hiding(op) }

// Anchor returns the key of an element that stands where op is: its own card, or the fold that hides it.
func (s *Scene) Anchor(op *plan.Operator) (operator, fold string) {
	if c := s.cards[op.Index]; c.op != op {
		return "", c.key
	}
	return op.ID, ""
}

// Open reports whether the fold with the given key is open.
func (s *Scene) Open(key string) bool { return s.folds.open(key) }

// Focus is where the view opens: on the first warning, or else on the most work. It returns the middle of
// that card, and the left and right of its stage.
func (s *Scene) Focus() (x, y, left, right float64) {
	c := s.cards[s.folds.interesting[0].Index]
	if s.folds.warnings == 0 && s.plan.Work != "" {
		work, most := heat{metric: s.plan.Work}, 0.0
		for _, b := range s.boxes {
			for _, other := range b.cards {
				if value := work.ofCard(other).Value; value > most {
					c, most = other, value
				}
			}
		}
	}
	b := s.boxes[slices.IndexFunc(s.boxes, func(b *box) bool { return slices.Contains(b.cards, c) })]
	return c.x + c.w/2, c.y + c.h/2, b.x, b.x + b.w
}
