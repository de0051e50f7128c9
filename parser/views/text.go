package views

// Rows of STL_EXPLAIN and SYS_QUERY_EXPLAIN become the text that EXPLAIN would have printed.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

var infoKeys = scan.List("Hash Cond:, Merge Cond:, Join Filter:, Inner Dist Key:, Outer Dist Key:, Order:, Remarks:")

// splitInfo parts the details that the view keeps in one cell.
func splitInfo(info string) []string {
	for _, key := range infoKeys {
		info = strings.ReplaceAll(info, " "+key, "\n"+key)
	}
	details := strings.Split(strings.ReplaceAll(info, ") Filter:", ")\nFilter:"), "\n")
	for i, detail := range details {
		if key, value, found := strings.Cut(detail, ":"); found {
			details[i] = strings.TrimSpace(key) + ": " + strings.TrimSpace(value)
		}
	}
	return details
}

// write prints a plan for each statement, with a tree for each of its queries.
func (r *Results) write(nodes []*node) (lines []plan.Line) {
	var statements []*Statement
	byStatement := map[*Statement][]*node{}
	for _, n := range nodes {
		s := n.query.statement
		if byStatement[s] == nil {
			statements = append(statements, s)
		}
		byStatement[s] = append(byStatement[s], n)
	}
	for _, s := range statements {
		for _, root := range r.roots(byStatement[s]) {
			lines = r.writeNode(append(lines, plan.Line{Number: root.lines[0].Number}), root, 0)
		}
		for _, q := range s.queries {
			lines, q.warnings = append(lines, q.warnings...), nil
		}
		if s.sys { // ids from the other views may all be of one statement
			lines = append(lines, plan.Line{Number: lines[len(lines)-1].Number, Text: scan.Break})
		}
	}
	return lines
}

// roots links the nodes by their ids, which run in printed order whatever the order of the rows.
func (r *Results) roots(nodes []*node) (roots []*node) {
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Or(a.query.number-b.query.number, a.id-b.id) })
	linked := map[*node]bool{}
	var open []*node // the path to the latest node
	for _, n := range nodes {
		if len(open) > 0 && open[0].query != n.query {
			open = nil
		}
		parent := n.query.nodes[n.parent]
		if !linked[parent] { // it is listed later, or in another table
			parent = nil
		}
		if parent == nil && n.parent != 0 && len(n.query.segments) > 0 {
			parent = r.adopt(n, open)
		}
		for len(open) > 0 && open[len(open)-1] != parent {
			open = open[:len(open)-1]
		}
		if parent != nil {
			parent.children = append(parent.children, n)
		} else {
			roots = append(roots, n)
		}
		open, linked[n] = append(open, n), true
	}
	return roots
}

// adopt finds a parent for a node whose own is not among the rows: an inner join to the steps drops a node that has
// none, such as a Subquery Scan. It is the nearest node above that lacks an input.
func (r *Results) adopt(n *node, open []*node) *node {
	for _, above := range slices.Backward(open) {
		name, inputs := above.lines[0].Text, 1
		switch {
		case scan.ContainsAny(name, " Join", "Nested Loop", "Intersect", "Partition Loop"):
			inputs = 2
		case strings.Contains(name, "Append"):
			inputs = len(above.children) + 1
		case strings.Contains(name, "Seq Scan"):
			inputs = 0
		}
		if len(above.children) < inputs {
			if n.parent > 0 {
				r.notify(n.lines[0].Number, "This node's parent is not among the rows, so its place is a guess. "+
					"A join drops the nodes that have no steps, unless it is an outer join.")
			}
			return above
		}
	}
	return nil
}

func (r *Results) writeNode(lines []plan.Line, n *node, depth int) []plan.Line {
	r.written[n.lines[0].Number] = append(r.written[n.lines[0].Number], n)
	for i, line := range n.lines {
		line.Indent = 6*depth + 2
		if i == 0 && depth == 0 {
			line.Indent = 0
		} else if i == 0 {
			line.Indent, line.Text = 6*depth-4, "->  "+line.Text
		}
		lines = append(lines, line)
	}
	if depth > plan.MaxDepth { // deep enough to be refused by the reader of the text
		return lines
	}
	for _, child := range n.children {
		lines = r.writeNode(lines, child, depth+1)
	}
	return lines
}
