package pgtree

// FORMAT JSON gives the tree and its figures outright. Each node keeps its JSON, from which the dialect takes
// what only it understands.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

// FindJSON returns the results in a document: the objects that have a "Plan".
func FindJSON(v *jsontree.Value) (results []*jsontree.Value) {
	if v.Get("Plan").Get("Node Type") != nil {
		return []*jsontree.Value{v}
	}
	for _, item := range v.List() {
		results = append(results, FindJSON(item)...)
	}
	return results
}

// ReadJSON reads one result, and adds its notices to p.
func ReadJSON(p *plan.Plan, result *jsontree.Value) (*Output, error) {
	out := &Output{JSON: result, Footer: showFooter(result)}
	out.addJSON(result.Get("Plan"), nil)
	if len(out.Nodes) > plan.MaxOperators {
		return nil, plan.ErrTooMany
	}
	items := make([]tree.Item, len(out.Nodes))
	for i, n := range out.Nodes {
		items[i] = n.item()
		if n.JSON.Get("Node Type") == nil && !p.Incomplete {
			p.NotifyLoss(n.Line, "Lines are missing: this node has no “Node Type”.")
		}
		if n.Parent != nil {
			items[i].Parent = n.Parent.Index
		}
	}
	return out, tree.Check(p, items)
}

func (out *Output) addJSON(v *jsontree.Value, parent *Node) {
	n := &Node{JSON: v, Line: v.LineOf("Node Type"), Name: nodeName(v), Parent: parent, Index: len(out.Nodes)}
	n.class, n.known = classify(n.Name)
	n.takeFigures(v)
	if heading := v.Field("Subplan Name"); heading != "" {
		n.Heading, n.Role = heading, roleOf(heading)
		// A Motion's "Slice" is its sender's, and so not the one that the InitPlan opens.
		if v.Field("Parent Relationship") == "InitPlan" && v.Get("Slice") != nil && !n.Motion() {
			n.OwnSlice = v.Field("Slice")
			n.Heading += "  (slice" + n.OwnSlice + ")"
		}
	}
	n.Target, n.Details = showTarget(v), showDetails(v)
	n.Printed = jsontree.OneLine(showHead(n))
	out.Nodes = append(out.Nodes, n)
	if parent != nil {
		parent.Children = append(parent.Children, n)
	}
	for _, child := range v.Get("Plans").List() {
		out.addJSON(child, n)
	}
}

func (n *Node) takeFigures(v *jsontree.Value) {
	n.Cost, n.Rows, n.Width = v.Number("Total Cost"), v.Number("Plan Rows"), v.Number("Plan Width")
	n.HasEstimate = v.Get("Total Cost") != nil
	if n.Motion() {
		n.Senders, n.Receivers = v.Number("Senders"), v.Number("Receivers")
		n.Slice = v.Field("Slice")
		if segments := v.Number("Segments"); segments.Value > 0 && v.Field("Gang Type") != "entry db" {
			n.Segments = segments // the coordinator has none
		}
	}
	loops := v.Number("Actual Loops")
	n.NeverRan = loops.Known() && loops.Value == 0
	if !n.NeverRan {
		n.FirstRow, n.Time = v.Number("Actual Startup Time"), v.Number("Actual Total Time")
		n.Actual, n.Loops = v.Number("Actual Rows"), loops
	}
}

var strategies = map[string]string{"Hashed": "Hash", "Sorted": "Group", "Mixed": "Mixed"}

// nodeName gives a node the name that it has in the text, by which users and the glossary know it.
func nodeName(v *jsontree.Value) string {
	name := v.Field("Node Type")
	switch join := v.Field("Join Type"); {
	case name == "Aggregate":
		name = strategies[v.Field("Strategy")] + name
		if mode := v.Field("Partial Mode"); mode != "" && mode != "Simple" {
			name = mode + " " + name
		}
	case name == "SetOp" && v.Field("Strategy") == "Hashed":
		name = "HashSetOp " + v.Field("Command")
	case name == "SetOp":
		name += " " + v.Field("Command")
	case name == "ModifyTable":
		name = v.Field("Operation")
	case join != "" && join != "Inner":
		name = strings.TrimSuffix(name, " Join") + " " + join + " Join"
	case v.Field("Scan Direction") == "Backward":
		name += " Backward"
	}
	if !scan.Upper(name) {
		name = "Unnamed " + name
	}
	if v.Field("Parallel Aware") == "true" {
		name = "Parallel " + name
	}
	return strings.TrimSpace(name)
}

// tableInJSON returns the parts of the scanned table's name, and its alias if it has one of its own.
func tableInJSON(v *jsontree.Value) (parts []string, alias string) {
	name := v.Field("Relation Name")
	if name == "" {
		return nil, ""
	}
	if v.Field("Alias") != name {
		alias = v.Field("Alias")
	}
	return slices.DeleteFunc([]string{v.Field("Schema"), name}, func(part string) bool { return part == "" }), alias
}

// ParallelAware reports whether a result is of PostgreSQL 9.6 or later, and so of Greenplum 7 or later.
func ParallelAware(result *jsontree.Value) bool {
	return result.Get("Plan").Get("Parallel Aware") != nil
}
