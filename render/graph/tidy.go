package graph

// Graphviz takes milliseconds for a small tree and minutes for 10,000 siblings. Trial layouts and very large
// pictures are placed here instead, in linear time, by pushing subtrees together until their outlines touch.

import "slices"

// outline is a subtree's extent across the flow at each rank, deepest first, less its offset.
type outline struct {
	ranks  [][2]float64
	offset float64
	forks  bool
}

func (o *outline) at(depth int) *[2]float64 { return &o.ranks[len(o.ranks)-1-depth] }

// placeTidily sets u in each tree, which is a list of nodes in preorder.
func placeTidily(trees [][]*node, sp spacing) error {
	for _, nodes := range trees {
		var stack []outline // of the subtrees whose parent is still to come, the first child's on top
		for _, n := range slices.Backward(nodes) {
			rest := len(stack) - len(n.children)
			slices.Reverse(stack[rest:])
			o := gather(n, stack[rest:], sp)
			o.ranks = append(o.ranks, [2]float64{-sp.breadth(n)/2 - o.offset, sp.breadth(n)/2 - o.offset})
			stack = append(stack[:rest], o)
		}
		nodes[0].u = 0
		for _, n := range nodes {
			for _, child := range n.children {
				child.u += n.u
			}
		}
	}
	return nil
}

// gather sets each child's u from its parent's centre, and returns the outline of them all.
func gather(n *node, subtrees []outline, sp spacing) outline {
	if len(subtrees) == 0 {
		return outline{}
	}
	all, deepest := subtrees[0], 0
	n.children[0].u = 0
	for i := 1; i < len(subtrees); i++ {
		next, distance := subtrees[i], 0.0
		for depth := range min(len(all.ranks), len(next.ranks)) {
			distance = max(distance, all.at(depth)[1]+all.offset+sp.across-next.at(depth)[0]-next.offset)
		}
		n.children[i].u, next.offset = distance, next.offset+distance
		if len(next.ranks) > len(all.ranks) {
			all, next, deepest = next, all, i
		}
		for depth := range next.ranks {
			into, from, shift := all.at(depth), next.at(depth), next.offset-all.offset
			into[0], into[1] = min(into[0], from[0]+shift), max(into[1], from[1]+shift)
		}
	}
	centre := n.children[len(subtrees)-1].u / 2
	// A chain of joins stays in one column, instead of drifting by half a card at each.
	if len(subtrees) == 2 && subtrees[deepest].forks && !subtrees[1-deepest].forks {
		centre = n.children[deepest].u
	}
	for _, child := range n.children {
		child.u -= centre
	}
	all.offset -= centre
	all.forks = all.forks || len(subtrees) > 1
	return all
}
