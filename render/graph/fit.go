package graph

// The overview starts as one card for the whole plan, which fits any room. Detail is then added, the most
// interesting first, and each step is kept only if a trial layout still fits. The number of trials is
// bounded, so the time is linear in the plan.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

const (
	fileOperators = 80  // a file has all of so many
	fewOperators  = 30  // and a picture that is asked to be whole, of so many
	mostCards     = 120 // a trial with more is given up before it is laid out
	mostStages    = 18  // that are tried one by one
	mostMisses    = 4   // in a row, after which the room counts as full

	notable  = 0.1 // of the interest: such a stage is worth opening in part
	dominant = 0.5 // and this one is worth grouping others for
)

// room is Options.Room with its blanks filled in.
func (s *survey) room() Room {
	const fileWidth, pageHeight = 1600, 1000
	room := s.options.Room
	if room.Width <= 0 {
		room.Width = fileWidth
	}
	if room.Height <= 0 {
		room.Height = pageHeight
	}
	return room
}

// overview chooses the shape and the detail, before the user's own folds.
func (s *survey) overview() *Scene {
	options := s.options
	forFile, usual := options.Room.Width <= 0, shape{options.Sideways, usualCard}
	switch {
	case options.Expand != Auto:
		return newScene(s, usual, options.Expand)
	case forFile && len(s.plan.Operators) <= fileOperators:
		return newScene(s, usual, All)
	case options.Whole && len(s.plan.Operators) <= fewOperators:
		return s.whole()
	case options.Sideways:
		return s.fit(shape{true, narrowCard}).Scene
	}
	// Wide cards, bottom-up, read best. Another shape is tried only where it could help, and must gain something.
	const worthNarrowing, worthTurning = 1.05, 1.2
	best := s.fit(shape{false, wideCard})
	if best.tooWide {
		if narrow := s.fit(shape{false, narrowCard}); narrow.worth() > worthNarrowing*best.worth() {
			best = narrow
		}
	}
	if !best.complete && !forFile && !options.Upright {
		if turned := s.fit(shape{true, narrowCard}); turned.worth() > worthTurning*best.worth() {
			best = turned
		}
	}
	return best.Scene
}

// whole draws every operator, in the first shape that fits the room, or else in the one that has to shrink least.
func (s *survey) whole() (best *Scene) {
	shapes := []shape{{false, wideCard}, {false, narrowCard}, {true, narrowCard}}
	if s.options.Sideways {
		shapes = shapes[2:]
	} else if s.options.Upright {
		shapes = shapes[:2]
	}
	bestScale := 0.0
	for _, sh := range shapes {
		scene := newScene(s, sh, All)
		scene.build(true)
		scene.arrangeTidily()
		scale := scene.Scale()
		if s.options.Room.Height <= 0 { // a page grows to hold it
			scale = s.room().Width / scene.Width
		}
		scene.Width, scene.Height = 0, 0
		if scale > bestScale && bestScale < Legible {
			best, bestScale = scene, scale
		}
	}
	return best
}

// fitting is the search for one shape. Between trials, its scene has the most detail that is known to fit.
type fitting struct {
	*Scene
	spare    detail
	complete bool // every operator is drawn
	tooWide  bool // some trial was
}

func (s *survey) fit(sh shape) *fitting {
	f := &fitting{Scene: newScene(s, sh, Auto), spare: newDetail(s.plan, Auto)}
	f.complete = len(s.plan.Operators) <= mostCards && f.tryAll(All)
	if f.complete {
		return f
	}
	stages := s.foremostStages(s.uncrowded(s.plan.Flow), mostStages)
	if !f.tryAll(Stages) || len(stages) > 0 && !f.open(stages[0], mostCards) && f.interestOf(stages[0]) >= dominant {
		f.group(stages)
	}
	for _, stage := range stages {
		// A cooler stage must not be open beside a hotter one that is not.
		if !f.open(stage, mostCards) {
			break
		}
	}
	return f
}

// group is for a plan whose stages cannot each have a box, or only at the cost of the dominant one's operators.
func (f *fitting) group(stages []*plan.Stage) {
	const leading, mostLayers = 3, 3
	f.detail = newDetail(f.plan, Auto)
	first := stages[:min(len(stages), leading)]
	f.separate(f.headsOfGroups(), nil)
	f.box(first)
	if len(first) > 0 && f.interestOf(first[0]) >= notable {
		f.open(first[0], leading)
	}
	if slices.Contains(f.crowded, true) {
		for range mostLayers {
			f.try(func(d *detail) { d.layers++ })
		}
	}
	f.box(stages[len(first):])
}

// try keeps a change if the picture still fits.
func (f *fitting) try(change func(*detail)) bool {
	f.spare.copyFrom(f.detail)
	change(&f.detail)
	fits := f.build(true)
	if fits {
		f.arrangeTidily()
		fits = f.Scale() >= Legible
		f.tooWide = f.tooWide || f.Width*Legible > f.room().Width
	}
	if !fits {
		f.detail, f.spare = f.spare, f.detail
	}
	f.Width, f.Height = 0, 0
	return fits
}

func (f *fitting) tryAll(expand Expand) bool {
	return f.try(func(d *detail) { *d = newDetail(f.plan, expand) })
}

func (s *survey) interestOf(stage *plan.Stage) (interest float64) {
	for _, op := range stage.Operators {
		interest += s.interest[op.Index]
	}
	return interest
}

// box gives stages boxes of their own, while there is room.
func (f *fitting) box(stages []*plan.Stage) {
	misses := 0
	for _, stage := range stages {
		if f.try(func(d *detail) { d.boxed[stage.Index] = true }) {
			misses = 0
			continue
		}
		misses++
		if misses == mostMisses {
			return
		}
	}
}

// open draws up to most of a stage's operators: all, or all that do more than relay, or the foremost.
// What is not drawn is summed up by its steps.
func (f *fitting) open(stage *plan.Stage, most int) bool {
	draw := func(operators []*plan.Operator) bool {
		if len(operators) == 0 || len(operators) > most {
			return false
		}
		done := !slices.ContainsFunc(operators, func(op *plan.Operator) bool { return !f.detail.drawn[op.Index] })
		return done || f.try(func(d *detail) { d.draw(operators...) })
	}
	if draw(stage.Operators) {
		return true
	}
	working := slices.DeleteFunc(f.uncrowded(stage.Operators), f.slim)
	if len(working) < len(stage.Operators) && draw(working) {
		return true
	}
	// Part of a stage is worth the room only if the eye should go there.
	if f.interestOf(stage) < notable {
		return false
	}
	steps := f.separate(f.headsIn(stage), stage)
	if steps+1 >= enoughSteps {
		working = slices.DeleteFunc(working, func(op *plan.Operator) bool {
			return op.Part == nil || op.Part.Share.Value < dominant
		})
	}
	working = f.foremost(working, min(most, handful))
	drawn := 0
	for drawn < len(working) && draw(working[:drawn+1]) {
		drawn++
	}
	return drawn > 0 || steps > 0
}

// worth rates the detail: every box and step counts, and an operator's card counts by its interest.
func (f *fitting) worth() (worth float64) {
	const perBox, perCard, perInterest = 1, 0.25, 3
	for _, boxed := range f.detail.boxed {
		if boxed {
			worth += perBox
		}
	}
	for i, drawn := range f.detail.drawn {
		if drawn {
			worth += perCard + perInterest*min(f.interest[i], 1)
		}
		if f.detail.apart[i] {
			worth += perBox
		}
	}
	return worth
}
