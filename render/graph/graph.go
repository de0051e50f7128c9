// Package graph draws a plan as stages with their operators inside and exchanges between them.
//
// What does not fit the room is summarised, never cut off. Choosing what to summarise is a pure step
// before layout. Graphviz then decides only where boxes lie across the flow, and never sees the user's
// text. The SVG and the DOT export are written from the same scene.
package graph

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Graphviz lays out a graph with dot, and returns the result in the "plain" format.
type Graphviz func(dot string) (string, error)

// Expand says how much of a plan is drawn.
type Expand string

// The ways to expand.
const (
	Auto   Expand = ""       // the whole plan, in as much detail as fits the room
	All    Expand = "all"    // every operator
	Stages Expand = "stages" // every stage as one card
)

// Room is the space for a picture, in pixels. Without a height, the picture takes what it needs, up to
// about a page. The zero Room is a file's: a plan of up to 80 operators is drawn in full.
type Room struct{ Width, Height float64 }

// ParseRoom reads a width, or a width and a height: "688" or "1040x640".
func ParseRoom(text string) (Room, error) {
	const least = 240 // holds one card
	var sides []float64
	for side := range strings.SplitSeq(text, "x") {
		pixels, _ := strconv.Atoi(side) // 0 if it is no number
		sides = append(sides, float64(pixels))
	}
	if len(sides) > 2 || slices.Min(sides) < least {
		return Room{}, errors.New("give a size of at least 240 pixels each way, such as 688 or 1040x640")
	}
	sides = append(sides, 0)
	return Room{sides[0], sides[1]}, nil
}

// Legible is the least scale at which a picture may be shown. Its text is then just over 11 px.
const Legible = 0.92

// Options choose the scene.
type Options struct {
	Room         Room
	Expand       Expand
	Folds        map[string]bool // the user's own choices, from Toggle and Reveal: true is open
	Sideways     bool            // rows flow left to right
	Upright      bool            // rows flow bottom-up; with neither, a picture for a room takes the better one
	Whole        bool            // a small plan has every operator drawn, even if they outgrow the room
	HideFindings bool
	Tags         map[*plan.Operator]Tag
}

// Tag is a line added to an operator's card.
type Tag struct{ Class, Text string }

// Noted is the class of a tag that an author wrote. Its operator is the first to get a card.
const Noted = "noted"

// Scene is a folded plan, laid out.
type Scene struct {
	Width, Height float64

	*survey
	shape
	detail    detail
	faces     map[*plan.Operator]face // kept between trials, as are the next two
	phrases   map[*plan.Operator]string
	sentences map[wordedAs][]string
	boxes     []*box  // parents first
	cards     []*card // for each operator, the card that shows it or that it is folded into
	count     int     // of the cards
	links     []link
}

// New folds a plan. The scene has no geometry until Layout is called.
//
// The user's folds come on top of the overview and do not change it, so that opening one thing closes no other.
func New(p *plan.Plan, options Options) *Scene {
	s := newSurvey(p, options).overview()
	s.applyFolds()
	s.build(false)
	return s
}

func newScene(s *survey, sh shape, expand Expand) *Scene {
	return &Scene{
		survey: s, shape: sh, detail: newDetail(s.plan, expand), cards: make([]*card, len(s.plan.Operators)),
		faces: map[*plan.Operator]face{}, phrases: map[*plan.Operator]string{}, sentences: map[wordedAs][]string{},
	}
}

// Sideways reports whether rows flow left to right.
func (s *Scene) Sideways() bool { return s.sideways }

// Scale is the factor, at most 1, that brings the laid-out picture within its room.
func (s *Scene) Scale() float64 {
	room := s.room()
	return min(1, room.Width/s.Width, room.Height/s.Height)
}

// Drawn counts the operators that have a card of their own.
func (s *Scene) Drawn() (operators int) {
	for _, c := range s.cards {
		if c.op != nil {
			operators++
		}
	}
	return operators
}

// Anchor returns the key of an element that stands where op is: its own card, or the fold that hides it.
func (s *Scene) Anchor(op *plan.Operator) (operator, fold string) {
	if c := s.cards[op.Index]; c.op != op {
		return "", c.key
	}
	return op.ID, ""
}

// Grouped reports whether op's stage shares a box with other stages.
func (s *Scene) Grouped(op *plan.Operator) bool { return s.cards[op.Index].box.group }

// Focus is where a picture that is larger than its room opens: on the first warning, or else on the most
// work. It returns the middle of that card, and the left and right of its stage.
func (s *Scene) Focus() (x, y, left, right float64) {
	c := s.cards[s.foremost(s.plan.Operators, 1)[0].Index]
	return c.x + c.w/2, c.y + c.h/2, c.box.x, c.box.x + c.box.w
}
