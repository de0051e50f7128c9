package pgtree

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// Operator gives what a node is and does. Its figures are left to the engine's dialect.
func (n *Node) Operator() *plan.Operator {
	op := &plan.Operator{
		Line: n.Line, Name: n.Name, Kind: n.class.Kind, Variant: variantOf(n.Name), Role: n.Role, Heading: n.Heading,
		Printed: n.Printed, Details: n.Details, Partial: scan.ContainsAny(n.Name, "Partial ", "S3 "),
	}
	for _, d := range n.Details {
		readExpressions(op, d)
	}
	switch {
	case n.class.Kind == plan.Join:
		n.describeJoin(op)
	case n.class.Kind == plan.Scan:
		n.DescribeScan(op)
	case op.Keys == nil && n.class.Kind != plan.Receive:
		op.Subject = withoutPreposition(scan.Before(n.Target, " (dynamic"))
	}
	return op
}

func readExpressions(op *plan.Operator, d plan.Detail) {
	switch d.Key {
	case "Filter":
		if op.Where == nil {
			op.Predicate, op.Where = d.Value, sql.PlanExpression(d.Value)
		}
	case "Group Key", "Group By", "Sort Key", "Sort Key (Distinct)", "Sort Key (Limit)", "Merge Key",
		"Partition By", "Partition":
		if op.Keys == nil && op.Kind != plan.Receive {
			op.Keys = scan.Split(d.Value, ", ")
			op.By = sql.PlanKeys(op.Keys)
		}
	case "Order By", "Order":
		op.Order = sql.PlanKeys(scan.Split(d.Value, ", "))
	case "Output", "Function Call":
		op.Computes = append(op.Computes, computed(d.Value)...)
	case "Sort Method":
		if strings.Contains(d.Value, "top-N") {
			op.Variant = plan.KeepsTop
		}
	}
}

// computed picks from a node's output what the node works out itself. What an input has already worked out is
// printed in one more pair of brackets.
func computed(output string) (list []*plan.Expr) {
	for _, item := range scan.Split(output, ", ") {
		if !strings.Contains(item, "(") {
			continue
		}
		e := sql.PlanExpression(strings.TrimPrefix(item, "PARTIAL "))
		ownBrackets := 1 // an operator is always printed in a pair
		if e.Kind == plan.Call || e.Kind == plan.Opaque || e.Kind == plan.Cast {
			ownBrackets = 0
		}
		if e.Start <= ownBrackets {
			list = append(list, e)
		}
	}
	return list
}

func withoutPreposition(target string) string {
	if scan.HasAnyPrefix(target, "on ", "for ", "of ") {
		return scan.After(target, " ")
	}
	return target
}

// DescribeScan fills in the table that n reads.
func (n *Node) DescribeScan(op *plan.Operator) {
	op.Reads = &plan.Reads{
		Indexed:  scan.ContainsAny(n.Name, "Index", "Bitmap"),
		External: scan.HasAnyPrefix(n.Name, "External", "Foreign", "S3 ") || strings.Contains(n.Target, " location:"),
	}
	op.Reads.PushedDown = n.Detail("Index Cond") + n.Detail("Recheck Cond")
	op.Reads.Lookup = sql.PlanExpression(op.Reads.PushedDown)
	parts, alias := n.table()
	if len(parts) == 0 {
		return
	}
	op.Table, op.Qualified, op.Alias = parts[len(parts)-1], sqltext.Quote(parts...), alias
	if parent, _, ok := plan.PartitionParent(op.Table); ok {
		parts[len(parts)-1] = parent
		op.Reads.PartitionOf = sqltext.Quote(parts...)
	}
	op.Reads.Table = plan.TableOf(parts...)
}

// table returns the parts of the name that n reads from, and its alias if it has one.
func (n *Node) table() (parts []string, alias string) {
	if n.JSON != nil {
		return tableInJSON(n.JSON)
	}
	target := n.Target
	if strings.HasPrefix(target, "(") { // Custom Scan (provider) on t
		target = scan.After(target, ") ")
	}
	parts, rest := scan.NameParts(withoutPreposition(strings.TrimPrefix(target, "using ")))
	if table, ok := strings.CutPrefix(rest, " on "); ok { // the first name was an index's
		parts, rest = scan.NameParts(table)
	}
	names, _ := scan.NameParts(strings.TrimPrefix(rest, " "))
	if len(names) == 1 && !strings.HasPrefix(rest, " location:") {
		alias = names[0]
	}
	return parts, alias
}

// SharedResult names what a Shared Scan or a CTE Scan is of: a number, or the CTE. Other nodes have none.
func (n *Node) SharedResult() string {
	switch {
	case n.JSON != nil:
		return n.JSON.Field("Share ID") + n.JSON.Field("CTE Name")
	case n.Name == "Shared Scan":
		id, _ := scan.Digits(scan.After(scan.After(n.Target, "id "), ":"))
		return id
	case n.Name == "CTE Scan":
		parts, _ := n.table()
		return strings.Join(parts, ".")
	}
	return ""
}

// Number reads the detail that is just a count.
func (n *Node) Number(key string) plan.Figure {
	if n.JSON != nil {
		return n.JSON.Number(key)
	}
	number, _ := scan.Number(n.Detail(key))
	return number
}

var joinTypes = []struct{ word, joinType string }{
	{"Anti", "anti"}, {"NOT IN", "anti"}, {"Semi", "semi"}, {"EXISTS", "semi"}, {" IN ", "semi"}, {"Intersect", "semi"},
	{"Left", "left"}, {"Right", "right"}, {"Full", "full"}, {"", "inner"},
}

func (n *Node) describeJoin(op *plan.Operator) {
	j := &plan.Joins{Method: plan.HashJoin, Label: n.Label, NotIn: scan.ContainsAny(n.Name, "Not-In", "NOT IN")}
	op.Joins = j
	for _, t := range joinTypes {
		if strings.Contains(n.Name, t.word) {
			j.Type = t.joinType
			break
		}
	}
	switch {
	case strings.Contains(n.Name, "Nested Loop"):
		j.Method, j.Condition = plan.NestedLoop, n.Detail("Join Filter")
	case strings.Contains(n.Name, "Merge"):
		j.Method, j.Condition = plan.MergeJoin, n.Detail("Merge Cond")
	default:
		j.Condition = n.Detail("Hash Cond")
	}
	if filter := n.Detail("Join Filter"); filter != "true" {
		j.Residual = sql.PlanExpression(filter)
	}
	if j.Method != plan.NestedLoop {
		j.On = sql.PlanExpression(j.Condition)
		j.ProbeBy, j.BuildBy, _ = j.On.Equalities()
		j.ProbeKeys, j.BuildKeys = plan.Texts(j.ProbeBy), plan.Texts(j.BuildBy)
	}
}
