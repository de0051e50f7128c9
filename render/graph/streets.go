package graph

// A line finds its way between the cards by an A* search. The streets are the horizontal and vertical lines that run
// just outside some obstacle, through its middle or to a door. Every gap has one, and they are far fewer than pixels.

import (
	"container/heap"
	"math"
	"slices"
)

const (
	clearance = 4  // pixels that a line keeps from any obstacle; two cards are at least ten apart
	comfort   = 12 // and those that it keeps where it can

	// These bound the memory and the time in a vast picture.
	mostCrossings    = 1 << 23
	mostVisits       = 400_000
	mostVisitsOfLine = 60_000
)

type point struct{ x, y float64 }

// door is a point on a card's left or right edge, with the point in front of it.
type door struct{ at, outside point }

// ground says what is at a crossing.
type ground uint8

const (
	free ground = iota
	narrow
	blocked
)

// crossing indexes the streets across and down.
type crossing struct{ x, y int32 }

type streets struct {
	xs, ys []float64
	ground []ground           // row by row; nil if there are too many crossings
	used   map[crossing]*card // by the lines so far, and from which producer
	visits int                // that are left
}

func (e extent) grown(by float64) extent {
	return extent{e.left - by, e.top - by, e.right + by, e.bottom + by}
}

func newStreets(obstacles []extent, doors []door, width, height float64) *streets {
	s := &streets{used: map[crossing]*card{}, visits: mostVisits}
	for _, e := range obstacles {
		tight, wide := e.grown(clearance), e.grown(comfort)
		s.xs = append(s.xs, wide.left, tight.left, (e.left+e.right)/2, tight.right, wide.right)
		s.ys = append(s.ys, wide.top, tight.top, (e.top+e.bottom)/2, tight.bottom, wide.bottom)
	}
	for _, d := range doors {
		s.ys = append(s.ys, d.at.y)
	}
	s.xs, s.ys = wholePixels(s.xs, width), wholePixels(s.ys, height)
	if len(s.xs) > mostCrossings/len(s.ys) {
		return s
	}
	s.ground = make([]ground, len(s.xs)*len(s.ys))
	for _, e := range obstacles {
		s.cover(e.grown(comfort), narrow)
		s.cover(e.grown(clearance), blocked)
	}
	return s
}

// wholePixels rounds and sorts the places of streets, and keeps those that are within the picture.
func wholePixels(places []float64, limit float64) []float64 {
	for i := range places {
		places[i] = math.Round(places[i])
	}
	slices.Sort(places)
	return slices.DeleteFunc(slices.Compact(places), func(at float64) bool { return at < 1 || at > limit-1 })
}

// cover marks the crossings that are inside e, and not on its edge.
func (s *streets) cover(e extent, with ground) {
	from, to := s.nearest(point{e.left + 1, e.top + 1}), s.nearest(point{e.right, e.bottom})
	for y := from.y; y < to.y; y++ {
		row := s.ground[int(y)*len(s.xs):]
		for x := from.x; x < to.x; x++ {
			row[x] = max(row[x], with)
		}
	}
}

// nearest returns the first crossing that is not left of p or above it.
func (s *streets) nearest(p point) crossing {
	x, _ := slices.BinarySearch(s.xs, math.Round(p.x))
	y, _ := slices.BinarySearch(s.ys, math.Round(p.y))
	return crossing{int32(x), int32(y)}
}

func (s *streets) groundAt(c crossing) ground {
	if c.x < 0 || c.y < 0 || int(c.x) >= len(s.xs) || int(c.y) >= len(s.ys) {
		return blocked
	}
	return s.ground[int(c.y)*len(s.xs)+int(c.x)]
}

func (s *streets) pointAt(c crossing) point { return point{s.xs[c.x], s.ys[c.y]} }

func distance(a, b point) float64 { return math.Abs(a.x-b.x) + math.Abs(a.y-b.y) }

// trail is a way from a door as far as some crossing.
type trail struct {
	heading
	previous *trail
	start    point
	cost     float64
	promise  float64 // the cost, and a guess at what is still to come
}

type heading struct {
	crossing
	vertical bool
}

// trails is a heap with the most promising first.
type trails []*trail

func (t trails) Len() int           { return len(t) }
func (t trails) Less(i, j int) bool { return t[i].promise < t[j].promise }
func (t trails) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }
func (t *trails) Push(next any)     { *t = append(*t, next.(*trail)) }

func (t *trails) Pop() any {
	last := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	return last
}

// route returns the corners of a short line from one of some doors to one of others, or nil if it finds none.
func (s *streets) route(from, to []door, producer *card) []point {
	const haste = 1.5 // overrating the distance left gives a line that is nearly as short, after far fewer visits
	if s.ground == nil {
		return nil
	}
	var open trails
	cheapest := map[heading]float64{}
	add := func(t trail) {
		if cost, seen := cheapest[t.heading]; seen && cost <= t.cost {
			return
		}
		left := math.Inf(1)
		for _, d := range to {
			left = min(left, distance(s.pointAt(t.crossing), d.outside))
		}
		cheapest[t.heading], t.promise = t.cost, t.cost+haste*left
		heap.Push(&open, &t)
	}
	for _, d := range from {
		if c := s.nearest(d.outside); s.groundAt(c) != blocked {
			add(trail{heading: heading{crossing: c}, start: d.at})
		}
	}
	ends, done := map[crossing]point{}, map[heading]bool{}
	for _, d := range to {
		ends[s.nearest(d.outside)] = d.at
	}
	for len(open) > 0 && len(done) < mostVisitsOfLine && s.visits > 0 {
		t := heap.Pop(&open).(*trail)
		if end, arrived := ends[t.crossing]; arrived {
			return s.take(t, end, producer)
		}
		if done[t.heading] {
			continue
		}
		done[t.heading] = true
		s.visits--
		for _, step := range [...]crossing{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			next := heading{crossing{t.x + step.x, t.y + step.y}, step.x == 0}
			if s.groundAt(next.crossing) != blocked && !done[next] {
				add(trail{heading: next, previous: t, start: t.start, cost: t.cost + s.toll(t.heading, next, producer)})
			}
		}
	}
	return nil
}

// toll is the cost of a step, in pixels. A reader can follow a line best if it seldom turns, keeps off the cards'
// edges, and does not run along another result's line.
func (s *streets) toll(from, to heading, producer *card) float64 {
	const turn, inNarrows, alongAnother = 40, 1.4, 4
	cost := distance(s.pointAt(from.crossing), s.pointAt(to.crossing))
	if s.groundAt(to.crossing) == narrow {
		cost *= inNarrows
	}
	if other := s.used[to.crossing]; other != nil && other != producer {
		cost *= alongAnother
	}
	if from.vertical != to.vertical {
		cost += turn
	}
	return cost
}

// claim marks a crossing as used, with those so near beside it that two lines would look like one.
func (s *streets) claim(h heading, producer *card) {
	const apart = 6
	at := s.pointAt(h.crossing)
	beside := extent{at.x, at.y - apart, at.x + 1, at.y + apart + 1}
	if h.vertical {
		beside = extent{at.x - apart, at.y, at.x + apart + 1, at.y + 1}
	}
	from, to := s.nearest(point{beside.left, beside.top}), s.nearest(point{beside.right, beside.bottom})
	for y := from.y; y < to.y; y++ {
		for x := from.x; x < to.x; x++ {
			s.used[crossing{x, y}] = producer
		}
	}
}

// take marks a trail as used, and returns its corners.
func (s *streets) take(last *trail, end point, producer *card) []point {
	corners := []point{end.rounded(), s.pointAt(last.crossing)}
	for t := last; t.previous != nil; t = t.previous {
		s.claim(t.heading, producer)
		if before := t.previous; before.vertical != t.vertical || before.previous == nil {
			corners = append(corners, s.pointAt(before.crossing))
		}
	}
	corners = append(corners, last.start.rounded())
	slices.Reverse(corners)
	return corners
}

func (p point) rounded() point { return point{math.Round(p.x), math.Round(p.y)} }
