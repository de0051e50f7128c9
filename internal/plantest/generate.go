package plantest

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Node is an operator of a generated plan. With no inputs it is a scan, with one a sort or an exchange,
// with two a join, and with more a union.
type Node struct {
	Inputs []*Node
	Moves  bool // of a node with one input
}

func moved(n *Node) *Node { return &Node{Inputs: []*Node{n}, Moves: true} }

// Balanced is a tree of joins over about n operators.
func Balanced(n int) *Node {
	if n <= 3 {
		return moved(&Node{})
	}
	return &Node{Inputs: []*Node{Balanced(n/2 - 1), moved(Balanced(n/2 - 1))}}
}

// Deep is a chain of joins over about n operators.
func Deep(n int) *Node {
	top := &Node{}
	for range n / 4 {
		top = &Node{Inputs: []*Node{top, moved(&Node{})}}
	}
	return top
}

// Wide is a union of n scans.
func Wide(n int) *Node {
	top := &Node{}
	for range max(n, 3) {
		top.Inputs = append(top.Inputs, &Node{})
	}
	return top
}

// Print writes the tree as the engine would, with a table t1, t2, ... for each scan in printed order.
func Print(engine plan.Engine, root *Node) string {
	p := &printer{}
	if engine != plan.Trino {
		p.arrows(engine, moved(root), 0)
		return p.text.String()
	}
	p.fragments = []*Node{root}
	for id := 0; id < len(p.fragments); id++ {
		fmt.Fprintf(&p.text, "Fragment %d [HASH]\n    Output layout: [k]\n    Output partitioning: HASH [k]\n", id)
		p.boxes(p.fragments[id], "    ", "")
		p.text.WriteString("\n")
	}
	return p.text.String()
}

type printer struct {
	text           strings.Builder
	tables, slices int
	fragments      []*Node
}

func size(n *Node) int {
	total := 1
	for _, in := range n.Inputs {
		total += size(in)
	}
	return total
}

func (p *printer) node(engine plan.Engine, depth int, cost float64, name, detail string) {
	head := ""
	if depth > 0 {
		head = strings.Repeat(" ", 6*depth-4) + "->  "
	}
	if engine == plan.Redshift {
		head += "XN "
	}
	fmt.Fprintf(&p.text, "%s%s  (cost=0.00..%.2f rows=1000 width=8)\n", head, name, cost)
	if detail != "" {
		fmt.Fprintf(&p.text, "%s%s\n", strings.Repeat(" ", 6*depth+2), detail)
	}
}

func (p *printer) arrows(engine plan.Engine, n *Node, depth int) {
	cost := 10 * float64(size(n))
	switch {
	case len(n.Inputs) == 0:
		p.tables++
		p.node(engine, depth, cost, fmt.Sprint("Seq Scan on t", p.tables), "Filter: (v > 5)")
	case len(n.Inputs) == 2:
		name := "Hash Join"
		if engine == plan.Redshift {
			name += " DS_DIST_NONE"
		}
		p.node(engine, depth, cost, name, "Hash Cond: (a.k = b.k)")
		p.arrows(engine, n.Inputs[0], depth+1)
		p.node(engine, depth+1, 10*float64(size(n.Inputs[1])), "Hash", "")
		p.arrows(engine, n.Inputs[1], depth+2)
		return
	case len(n.Inputs) > 2:
		p.node(engine, depth, cost, "Append", "")
	case !n.Moves:
		p.node(engine, depth, cost, "Sort", "Sort Key: k")
	case engine == plan.Redshift:
		p.node(engine, depth, cost, "Network", "Distribute")
	default:
		p.slices++
		name := fmt.Sprintf("Redistribute Motion 4:4  (slice%d; segments: 4)", p.slices)
		p.node(engine, depth, cost, name, "Hash Key: k")
	}
	for _, in := range n.Inputs {
		p.arrows(engine, in, depth+1)
	}
}

func (p *printer) boxes(n *Node, indent, branch string) {
	head, inputs := "LocalExchange[partitioning = SINGLE]", n.Inputs
	switch {
	case len(inputs) == 0:
		p.tables++
		head = fmt.Sprintf("TableScan[table = hive:web:t%d]", p.tables)
	case len(inputs) == 2:
		head = "InnerJoin[criteria = (k = k_0), distribution = PARTITIONED]"
	case len(inputs) == 1 && n.Moves:
		head, inputs = fmt.Sprintf("RemoteSource[sourceFragmentIds = [%d]]", len(p.fragments)), nil
		p.fragments = append(p.fragments, n.Inputs[0])
	case len(inputs) == 1:
		head = "Sort[orderBy = [k ASC NULLS LAST]]"
	}
	fmt.Fprintf(&p.text, "%s%s%s\n", indent, branch, head)
	switch branch {
	case "├─ ":
		indent += "│  "
	case "└─ ":
		indent += "   "
	}
	margin := indent + "    "
	if len(inputs) > 0 {
		margin = indent + "│   "
	}
	p.text.WriteString(margin + "Layout: [k:bigint]\n")
	p.text.WriteString(margin + "Estimates: {rows: 1000 (8.79kB), cpu: 8.79k, memory: 0B, network: 0B}\n")
	for i, in := range inputs {
		if i < len(inputs)-1 {
			p.boxes(in, indent, "├─ ")
		} else {
			p.boxes(in, indent, "└─ ")
		}
	}
}

// Flat removes a plan's indentation.
func Flat(text string) string {
	var flat strings.Builder
	for line := range strings.Lines(text) {
		flat.WriteString(strings.TrimLeft(line, " │"))
	}
	return flat.String()
}

// OneLine turns a plan's line breaks into spaces.
func OneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }
