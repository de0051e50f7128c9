package graph

// Clusters defeat Graphviz's ordering of probe and build, so layout has two levels: first every stage's
// tree of cards, and then the tree of stages as boxes of the resulting sizes. At both, Graphviz places nodes
// across the flow. Along it they are packed here, since Graphviz would make each rank as tall as its tallest.

import (
	"math"
	"slices"
	"sort"
)

// node is a rectangle in a tree. u runs across the flow and v along it, from the root.
type node struct {
	x, y, w, h float64
	children   []*node
	role       string  // what it is to its parent, shown in the gap between them
	port       bool    // it only keeps a place
	lane       bool    // an exchange must reach it from outside the tree
	u, v       float64 // its centre across, and its start along
	laneU      float64 // where that exchange runs, from the node's centre
	rank       int
}

// spacing holds the gaps of one level.
type spacing struct {
	sideways            bool
	across, chain, fork float64
}

func (sp spacing) breadth(n *node) float64 {
	if sp.sideways && n.port {
		return 2 * lineHeight
	} else if sp.sideways {
		return n.h
	}
	return n.w
}

func (sp spacing) length(n *node) float64 {
	if sp.sideways && !n.port {
		return n.w
	}
	return n.h
}

// The gap at a fork of cards holds labels such as "probe".
func (s *Scene) spacings() (cards, boxes spacing) {
	if s.sideways {
		return spacing{true, 10, 12, 72}, spacing{true, 12, 30, 48}
	}
	return spacing{false, 10, 7, 25}, spacing{false, 14, 20, 32}
}

const margin = 8

// More cards than this are never seen at once. Graphviz would take a quarter of the time for such a picture, and the
// tidy placement scrolls better, since it keeps a chain of joins in one column.
const mostForGraphviz = 64

// Layout gives the scene its geometry.
func (s *Scene) Layout(graphviz Graphviz) error {
	if err := s.placeBoxes(graphviz); err != nil {
		return err
	}
	s.routeLinks()
	return nil
}

func (s *Scene) placeBoxes(graphviz Graphviz) error {
	if s.count > mostForGraphviz {
		s.arrangeTidily()
		return nil
	}
	err := s.arrange(func(trees [][]*node, sp spacing) error { return placeAcross(graphviz, trees, sp) })
	if err != nil {
		s.Width = 0
		return err
	}
	// The overview was fitted with the tidy placement, which can be narrower.
	if s.options.Expand == Auto && s.Scale() < Legible {
		s.arrangeTidily()
	}
	return nil
}

func (s *Scene) arrangeTidily() {
	_ = s.arrange(placeTidily) // which cannot fail
}

func (s *Scene) arrange(place func(trees [][]*node, sp spacing) error) error {
	inner, outer := s.spacings()
	var trees [][]*node
	var open []*box
	top := &node{port: true} // holds the roots together
	for _, b := range s.boxes {
		b.rank = 0
		if b.parent == nil {
			top.children = append(top.children, &b.node)
		}
		if b.open {
			trees, open = append(trees, preorder(&b.cards[0].node)), append(open, b)
			continue
		}
		c := b.cards[0]
		b.w, b.label = c.w, s.labelOf(b, c.w)
		c.x, c.y, b.h = 0, b.band(), b.band()+c.h
	}
	if err := place(trees, inner); err != nil {
		return err
	}
	for i, b := range open {
		clearLanes(trees[i], inner)
		w, h := pack(trees[i], inner)
		b.w = max(w, s.cardWidth) + 2*boxPadding
		b.label = s.labelOf(b, b.w)
		b.h = b.band() + boxHeader + h + boxPadding
		b.moveCards((b.w-w)/2, b.band()+boxHeader)
	}
	if len(top.children) == 1 {
		top = top.children[0]
	}
	stages := preorder(top)
	if err := place([][]*node{stages}, outer); err != nil {
		return err
	}
	s.straighten(outer)
	w, h := pack(stages, outer)
	s.Width, s.Height = w+2*margin, h+2*margin
	for _, b := range s.boxes {
		b.x, b.y = b.x+margin, b.y+margin
		b.moveCards(b.x, b.y)
	}
	return nil
}

func (b *box) moveCards(dx, dy float64) {
	for _, c := range b.cards {
		c.x, c.y = c.x+dx, c.y+dy
	}
}

// straighten slides each stage towards the lane that its exchange takes, as far as its neighbours allow.
func (s *Scene) straighten(sp spacing) {
	rank := slices.DeleteFunc(slices.Clone(s.boxes), func(b *box) bool { return b.parent != nil })
	for len(rank) > 0 {
		var below []*box
		for _, parent := range rank {
			parent.setLanes(sp)
			below = append(below, parent.senders...)
		}
		for i, b := range below {
			half, lane := sp.breadth(&b.node)/2, b.parent.u+b.entry
			// It is centred on the lane only as far as that keeps it under its parent.
			within := max(sp.breadth(&b.parent.node)/2-half, 0)
			u := b.u
			if len(b.parent.senders) == 1 {
				u = min(max(lane, b.parent.u-within), b.parent.u+within)
			}
			u = min(max(u, lane-b.slack(sp)), lane+b.slack(sp))
			if i+1 < len(below) {
				next := below[i+1]
				u = min(u, max(next.u-sp.breadth(&next.node)/2-sp.across-half, b.u))
			}
			if i > 0 {
				previous := below[i-1]
				u = max(u, min(previous.u+sp.breadth(&previous.node)/2+sp.across+half, b.u))
			}
			b.u = u
		}
		rank = below
	}
}

// setLanes says where each arrow meets b, while its cards are still placed from its own corner.
// Arrows into a summary are spread evenly along its side.
func (b *box) setLanes(sp spacing) {
	for i, sender := range b.senders {
		t := sender.target
		along := t.laneU
		if !b.open {
			along = sp.breadth(&t.node) * (float64(i+1)/float64(len(b.senders)+1) - 0.5)
		}
		sender.entry = t.x + t.w/2 + along - b.w/2
		if sp.sideways {
			sender.entry = t.y + t.h/2 + along - b.h/2
		}
	}
}

// slack is how far from a box's middle its arrow can leave.
func (b *box) slack(sp spacing) float64 {
	const corner = 20
	return max(sp.breadth(&b.node)/2-corner, 0)
}

func preorder(root *node) (nodes []*node) {
	for stack := []*node{root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack, nodes = stack[:len(stack)-1], append(nodes, n)
		for _, child := range slices.Backward(n.children) {
			child.rank, stack = n.rank+1, append(stack, child)
		}
	}
	return nodes
}

// clearLanes makes room for a straight line from each receiving leaf out of its tree. Within a rank,
// preorder runs across the flow, so moving all nodes from one index on keeps their order and their gaps,
// and a lane need only pass between the last node before it and the first after it in each deeper rank.
func clearLanes(nodes []*node, sp spacing) {
	const laneGap = 12
	var ranks [][]*node
	for _, n := range nodes {
		if n.rank == len(ranks) {
			ranks = append(ranks, nil)
		}
		ranks[n.rank] = append(ranks[n.rank], n)
	}
	passed := make([]int, len(ranks))
	previous, shift := math.Inf(-1), 0.0 // shift is owed to the nodes that are not yet passed
	for i, n := range nodes {
		n.u += shift
		passed[n.rank]++
		if !n.lane {
			continue
		}
		before, after := previous, math.Inf(1)
		for rank := n.rank + 1; rank < len(ranks); rank++ {
			row, next := ranks[rank], passed[rank]
			if next > 0 {
				before = max(before, row[next-1].u+sp.breadth(row[next-1])/2)
			}
			if next < len(row) {
				after = min(after, row[next].u+shift-sp.breadth(row[next])/2)
			}
		}
		reach := max(sp.breadth(n)/2-laneGap, 0)
		if n.port {
			reach = 0
		}
		if blocked := before + laneGap - (n.u + reach); blocked > 0 {
			n.u, shift, after = n.u+blocked, shift+blocked, after+blocked
			for head := i - 1; head >= 0 && len(nodes[head].children) == 1; head-- {
				nodes[head].u += blocked
			}
		}
		previous = max(min(n.u, after-laneGap), before+laneGap, n.u-reach)
		shift += max(previous+laneGap-after, 0)
		n.laneU = previous - n.u
	}
}

// span is a parent and its children, across the flow.
type span struct {
	from, to float64
	gap      float64
	children []*node
}

// pack sets each node as near to its parent as the nodes above allow, and turns u and v into x and y.
func pack(nodes []*node, sp spacing) (w, h float64) {
	from, to := math.Inf(1), math.Inf(-1)
	for _, n := range nodes {
		from, to = min(from, n.u-sp.breadth(n)/2), max(to, n.u+sp.breadth(n)/2)
	}
	const cell = 4
	skyline := make([]float64, int((to-from)/cell)+1)
	cells := func(a, b float64) []float64 { return skyline[int((a-from)/cell) : int((b-from)/cell)+1] }
	length := 0.0
	settle := func(n *node, v float64) {
		n.v, length = v, max(length, v+sp.length(n))
		raise(cells(n.u-sp.breadth(n)/2, n.u+sp.breadth(n)/2), v+sp.length(n))
	}
	settle(nodes[0], 0)
	for rank := nodes[:1]; len(rank) > 0; {
		spans := mergedSpans(rank, sp)
		rank = nil
		for _, s := range spans {
			v := slices.Max(cells(s.from, s.to)) + s.gap
			raise(cells(s.from, s.to), v)
			for _, child := range s.children {
				settle(child, v)
			}
			rank = append(rank, s.children...)
		}
	}
	for _, n := range nodes {
		n.x, n.y = n.u-from-n.w/2, n.v
		if sp.sideways {
			if n.port {
				n.w = 1
			}
			n.x, n.y = length-n.v-n.w, n.u-from-n.h/2
		}
	}
	if sp.sideways {
		return length, to - from
	}
	return to - from, length
}

func raise(skyline []float64, to float64) {
	for i := range skyline {
		skyline[i] = max(skyline[i], to)
	}
}

// mergedSpans joins the spans that overlap: their children start level, so that no edge runs through one.
func mergedSpans(parents []*node, sp spacing) []span {
	var spans []span
	for _, parent := range parents {
		if len(parent.children) == 0 {
			continue
		}
		s := span{from: math.Inf(1), to: math.Inf(-1), gap: sp.chain, children: slices.Clip(parent.children)}
		if parent.port {
			s.gap = 0
		} else if len(parent.children) > 1 || parent.children[0].role != "" {
			s.gap = sp.fork
		}
		for _, n := range []*node{parent, parent.children[0], parent.children[len(parent.children)-1]} {
			s.from, s.to = min(s.from, n.u-sp.breadth(n)/2), max(s.to, n.u+sp.breadth(n)/2)
		}
		spans = append(spans, s)
	}
	if len(spans) < 2 {
		return spans
	}
	sort.SliceStable(spans, func(i, j int) bool { return spans[i].from < spans[j].from })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.from < merged[last].to {
			m := &merged[last]
			m.to, m.gap, m.children = max(m.to, s.to), max(m.gap, s.gap), append(m.children, s.children...)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
