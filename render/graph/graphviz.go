package graph

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const pointsPerInch = 72

var errLayout = errors.New("this much of the plan is more than Graphviz can lay out; fold some of it")

// placeAcross sets u in each tree, which is a list of nodes in preorder. Graphviz sees each shape of tree
// once, and no tree that is a mere chain.
func placeAcross(graphviz Graphviz, trees [][]*node, sp spacing) error {
	dot := fmt.Appendf(nil, "digraph{ordering=out;splines=none;nodesep=%.3f;ranksep=0.1;", sp.across/pointsPerInch)
	dot = append(dot, `node[shape=box,fixedsize=true,label="",height=0.1];`...)
	firstID := make([]int, len(trees))
	shapes := map[string]int{}
	count := 0
	var shape []byte
	for i, nodes := range trees {
		isChain := nodes[len(nodes)-1].rank-nodes[0].rank == len(nodes)-1
		if isChain {
			firstID[i] = -1
			continue
		}
		shape = shape[:0]
		for _, n := range nodes {
			shape = append(strconv.AppendInt(shape, int64(n.rank), 36), ' ')
			shape = append(strconv.AppendInt(shape, int64(sp.breadth(n)), 36), ' ')
		}
		id, seen := shapes[string(shape)]
		if !seen {
			id, count = count, count+len(nodes)
			shapes[string(shape)], dot = id, appendTree(dot, nodes, id, sp)
		}
		firstID[i] = id
	}
	if count == 0 {
		return nil
	}
	plain, err := graphviz(string(append(dot, '}')))
	if err != nil {
		return fmt.Errorf("%w (%w)", errLayout, err)
	}
	across, err := readPlain(plain, count)
	if err != nil {
		return err
	}
	for i, nodes := range trees {
		if firstID[i] >= 0 {
			for j, n := range nodes {
				n.u = across[firstID[i]+j]
			}
			if !inOrder(nodes, sp) {
				return errLayout
			}
		}
	}
	return nil
}

func appendTree(dot []byte, nodes []*node, firstID int, sp spacing) []byte {
	path := make([]int, 0, 16) // the indexes of the current node's ancestors
	for i, n := range nodes {
		dot = strconv.AppendInt(dot, int64(firstID+i), 10)
		width := max(sp.breadth(n), 1) / pointsPerInch
		dot = append(strconv.AppendFloat(append(dot, "[width="...), width, 'f', 3, 64), "];"...)
		path = path[:n.rank-nodes[0].rank]
		if i > 0 {
			parent := path[len(path)-1]
			dot = append(strconv.AppendInt(dot, int64(firstID+parent), 10), "->"...)
			dot = strconv.AppendInt(dot, int64(firstID+i), 10)
			if len(nodes[parent].children) == 1 {
				dot = append(dot, "[weight=9]"...) // keeps a chain straight
			}
			dot = append(dot, '\n')
		}
		path = append(path, i)
	}
	return dot
}

// readPlain takes each node's centre from lines of the form "node 7 1.25 0.05 ...".
func readPlain(plain string, count int) ([]float64, error) {
	across := make([]float64, count)
	for line := range strings.Lines(plain) {
		rest, isNode := strings.CutPrefix(line, "node ")
		if !isNode {
			continue
		}
		name, rest, _ := strings.Cut(rest, " ")
		x, _, _ := strings.Cut(rest, " ")
		id, idErr := strconv.Atoi(name)
		inches, xErr := strconv.ParseFloat(x, 64)
		if idErr != nil || xErr != nil || id < 0 || id >= len(across) {
			return nil, errLayout
		}
		across[id], count = inches*pointsPerInch, count-1
	}
	if count != 0 {
		return nil, errLayout
	}
	return across, nil
}

// inOrder checks that each rank keeps the printed order. Graphviz prints five digits, so in a very wide
// picture neighbours can come out too close; they are moved apart.
func inOrder(nodes []*node, sp spacing) bool {
	var last []*node // by rank
	for _, n := range nodes {
		rank := n.rank - nodes[0].rank
		if rank == len(last) {
			last = append(last, n)
			continue
		}
		left := last[rank]
		least := left.u + (sp.breadth(left)+sp.breadth(n))/2 + sp.across - 1
		if n.u < left.u {
			return false
		}
		n.u, last[rank] = max(n.u, least), n
	}
	return true
}
