// Package pgtree reads the arrow tree that PostgreSQL prints and that Greenplum and Redshift inherit.
// It knows the grammar and the operators; what the figures mean is left to each dialect.
package pgtree

import (
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

// Output is the result of one EXPLAIN.
type Output struct {
	Nodes    []*Node // in printed order; only Redshift has more than one root
	Footer   []plan.Detail
	Warnings []plan.Detail
	Lines    int             // how many were used
	JSON     *jsontree.Value // nil in FORMAT TEXT
}

type reader struct {
	Output
	plan        *plan.Plan
	lines       []plan.Line
	at          int
	ends        func([]plan.Line) bool
	treeFrom    int  // index in Nodes of the current tree's root
	awaited     int  // inputs that the current tree still lacks
	margin      int  // the root's column
	indented    bool // whether the plan has kept its indentation
	noticedWrap bool
	heading     plan.Line   // of the subplan whose root comes next
	strays      []plan.Line // not understood, and not yet followed by more of the plan
}

// Starts reports whether lines start with a node.
func Starts(lines []plan.Line) bool {
	text, arrow := cutArrow(lines[0].Text)
	key := scan.Detail(plan.Line{Text: text}).Key
	if !scan.Upper(text) || key != "" && !scan.NestingOf(key).Open() { // "(dynamic scan id: 1)" is no key
		return false
	}
	if scan.ContainsAny(text, "(cost=", "(actual ") || scan.HasAnyPrefix(text, "XN ", "LD ") {
		return true
	}
	n := parseHead(text, 0)
	prose := n.class.Kind == plan.Scan && !arrow && len(strings.Fields(n.Name)) > 3 // that ends in "Scan"
	if !n.known || prose || n.Motion() && !n.Senders.Known() {
		return false
	}
	next := scan.Next(lines, 1)
	if next == len(lines) || lines[next].Text == scan.Break {
		return arrow || n.Motion() || n.class.Kind == plan.Scan && n.Target != "" || next < len(lines)
	}
	return arrow || belongsUnderNode(lines[next], lines[0].Indent)
}

// belongsUnderNode reports whether a line is one that follows a node at the given indentation.
func belongsUnderNode(line plan.Line, indent int) bool {
	_, arrow := cutArrow(line.Text)
	return arrow || line.Indent == indent+2 || scan.Detail(line).Key != "" ||
		isHeading(line.Text) || startsFigures(line.Text)
}

func cutArrow(text string) (rest string, found bool) {
	rest, found = strings.CutPrefix(text, "->")
	return scan.Unindent(rest), found
}

func roleOf(heading string) plan.Role {
	if strings.HasPrefix(heading, "SubPlan") {
		return plan.SubPlan
	}
	return plan.InitPlan
}

// Read reads one plan from the start of lines, and adds its notices to p.
// ends is asked about a line that is not of this grammar: whether something else starts there.
func Read(p *plan.Plan, lines []plan.Line, ends func([]plan.Line) bool) (*Output, error) {
	r := &reader{plan: p, lines: lines, ends: ends, margin: lines[0].Indent}
	if _, arrow := cutArrow(lines[0].Text); arrow {
		p.NotifyLoss(lines[0].Number, "This is an excerpt: the top of the plan is not in the paste.")
	}
	for ; r.at < len(lines) && lines[r.at].Text != scan.Break; r.at++ {
		if lines[r.at].Text == "" {
			continue
		}
		more, err := r.line(lines[r.at])
		if err != nil {
			return nil, err
		}
		if !more {
			break
		}
	}
	r.check()
	return &r.Output, r.closeTree()
}

// line reads the current line, and reports false if it starts another plan.
func (r *reader) line(line plan.Line) (more bool, err error) {
	text, arrow := cutArrow(line.Text)
	settled := r.strays != nil || r.Footer != nil || r.Warnings != nil
	switch {
	case len(r.Nodes) == 0, arrow && scan.Upper(text) && !settled:
		return true, r.node(text, line)
	case strings.HasPrefix(text, "-----") && strings.HasSuffix(text, "-----"):
		r.Warnings = append(r.Warnings, plan.Detail{Value: strings.Trim(text, "- "), Line: line.Number})
	case startsFooter(text):
		r.Footer = append(r.Footer, scan.Detail(line))
	case line.Indent <= r.margin+1 && !arrow && r.ends(r.lines[r.at:]):
		return false, nil
	case isHeading(text) && r.Footer == nil:
		if r.heading.Text != "" {
			r.plan.NotifyLoss(line.Number, "Lines are missing above this one: a heading has no operator.")
		}
		r.heading = line
	case r.Footer != nil && r.continuesFooter(line):
		r.Footer = append(r.Footer, scan.Detail(line))
	case (arrow || line.Indent <= r.margin+1 || strings.Contains(text, "(cost=")) && Starts(r.lines[r.at:]):
		return r.laterNode(text, line, arrow, settled)
	case !settled && r.isDetail(line):
		n := r.Nodes[len(r.Nodes)-1]
		line.Text = r.withContinuation(line.Text, false)
		n.Details = append(n.Details, scan.Detail(line))
	case r.strays != nil && r.Footer == nil && line.Indent > r.margin+1 && scan.Detail(line).Key != "":
		n := r.Nodes[len(r.Nodes)-1]
		n.Details = append(n.Details, scan.Detail(line))
	default:
		r.strays = append(r.strays, line)
		return true, nil
	}
	r.accept()
	return true, nil
}

// laterNode places a node that has no arrow, or that comes after the tree seemed to be over.
func (r *reader) laterNode(text string, line plan.Line, arrow, settled bool) (more bool, err error) {
	switch {
	case r.Footer != nil || r.Warnings != nil:
		return false, nil
	case arrow, line.Indent > r.margin+1, r.awaited > 0 && !settled && r.follows():
		return true, r.node(text, line)
	case r.Nodes[0].Site == "" || settled:
		return false, nil
	}
	if err := r.closeTree(); err != nil {
		return false, err
	}
	return true, r.node(text, line)
}

func (r *reader) continuesFooter(line plan.Line) bool {
	keyed := scan.Detail(line).Key != "" && r.strays == nil && r.follows()
	return (keyed || line.Indent > r.margin+1) && !Starts(r.lines[r.at:])
}

// follows reports whether the current line comes right after the one before it.
func (r *reader) follows() bool { return r.lines[r.at-1].Text != "" }

// accept counts the current line as part of the plan, so that any strays before it were inside the plan.
func (r *reader) accept() {
	for _, stray := range r.strays {
		scan.NotifyStray(r.plan, stray)
	}
	r.strays, r.Lines = nil, r.at+1
}

func (r *reader) node(text string, line plan.Line) error {
	if len(r.Nodes) == plan.MaxOperators {
		return plan.ErrTooMany
	}
	n := parseHead(r.withContinuation(text, true), line.Number)
	n.Index, n.column = len(r.Nodes), line.Indent
	if len(text) < len(line.Text) {
		n.column += len("->  ")
	}
	r.awaited += n.class.Arity.Least
	if r.heading.Text != "" {
		n.Heading, n.Role, n.column = r.heading.Text, roleOf(r.heading.Text), r.heading.Indent+len("->  ")
		n.OwnSlice, _ = scan.Digits(scan.After(n.Heading, "(slice"))
		if r.heading.Indent <= r.margin+1 { // it has lost its indentation, so no column tells whose it is
			n.column = -1
		}
		if line.Indent == r.heading.Indent+len("  ")+levelColumns && n.column >= 0 {
			r.plan.NotifyLoss(line.Number,
				"Lines are missing above this one: it is indented more than one level below its heading.")
		}
		r.heading = plan.Line{}
	} else if n.Index > r.treeFrom {
		r.awaited = max(r.awaited-1, n.class.Arity.Least)
	}
	r.indented = r.indented || line.Indent > r.margin+1
	r.Nodes = append(r.Nodes, n)
	r.accept()
	return nil
}

func (r *reader) isDetail(line plan.Line) bool {
	if line.Indent > r.margin+1 && !strings.HasPrefix(line.Text, "--") && strings.Trim(line.Text, ".…") != "" ||
		scan.HasAnyPrefix(line.Text, keylessStarts...) {
		return true
	}
	return !r.indented && scan.Detail(line).Key != ""
}

func (r *reader) closeTree() error {
	nodes := r.Nodes[r.treeFrom:]
	r.treeFrom, r.awaited = len(r.Nodes), 0
	items := make([]tree.Item, len(nodes))
	for i, n := range nodes {
		items[i] = n.item()
	}
	if err := tree.Build(r.plan, items, func(op, sub int) bool { return nodes[op].mentions(nodes[sub]) }); err != nil {
		return err
	}
	if !r.plan.Rebuilt {
		tree.CheckSteps(r.plan, items, levelColumns)
	}
	for i, item := range items {
		if item.Parent >= 0 {
			parent := nodes[item.Parent]
			nodes[i].Parent, parent.Children = parent, append(parent.Children, nodes[i])
		}
	}
	return nil
}

func (n *Node) item() tree.Item {
	arity := n.class.Arity
	if n.Detail("Subplans Removed") != "" { // perhaps all of them
		arity.Least = 0
	}
	return tree.Item{Name: n.Name, Line: n.Line, Column: n.column, Arity: arity, Cost: n.Cost, Role: n.Role, Parent: -1}
}

// mentions reports whether a leaf's details use an InitPlan's result, or any node's details use a SubPlan.
func (n *Node) mentions(root *Node) bool {
	name := strings.TrimSpace(scan.Before(root.Heading, "("))
	if root.Role == plan.InitPlan {
		if n.class.Arity.Least > 0 {
			return false
		}
		name = scan.Before(scan.Before(scan.After(root.Heading, "(returns "), ")"), ",")
	}
	for _, d := range n.Details {
		if _, rest, found := strings.Cut(d.Value, name); name != "" && found && !scan.Digit(rest) {
			return true
		}
	}
	return false
}
