package redshift

// Steps without a plan are drawn as they ran. Each segment is a stage, and each step an operator.

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// The operator for each kind of step. Its name is the one that EXPLAIN has for it, where there is one.
var stepOperators = []struct {
	step views.Kind
	name string
	kind plan.Kind
}{
	{views.Scan, "Seq Scan", plan.Scan}, {views.Project, "Project", plan.Project}, {views.Hash, "Hash", plan.Hash},
	{views.HashJoin, "Hash Join", plan.Join}, {views.MergeJoin, "Merge Join", plan.Join},
	{views.NestedLoop, "Nested Loop", plan.Join}, {views.Aggregate, "Aggregate", plan.Aggregate},
	{views.Unique, "Unique", plan.Aggregate}, {views.Sort, "Sort", plan.Sort}, {views.Merge, "Merge", plan.Sort},
	{views.Window, "Window", plan.Window}, {views.Limit, "Limit", plan.Limit}, {views.Save, "Save", plan.Buffer},
	{views.Distribute, "Distribute", plan.Project}, {views.Broadcast, "Broadcast", plan.Project},
	{views.Return, "Return", plan.Project}, {views.Parse, "Parse", plan.Other},
	{views.Insert, "Insert", plan.Write}, {views.Delete, "Delete", plan.Write},
}

// BuildSteps fills in the subject's plan from its steps.
func BuildSteps(subject *views.Subject) {
	p := subject.Plan
	var queryOf []int
	for i, segments := range subject.Segments {
		stages := map[*views.Segment]*plan.Stage{}
		for _, g := range slices.Backward(segments) {
			stages[g] = addSegment(p, g, i+1)
		}
		operators := map[*views.Step]*plan.Operator{}
		for _, s := range consumersFirst(segments) {
			op := stepOperator(s)
			operators[s], queryOf = op, append(queryOf, i+1)
			p.AddOperator(op, stages[s.Segment], operators[s.Next])
			op.Details = subject.Details[s]
			readActuals(p, op, plan.Figure{})
			if s.Next != nil && s.Next.Segment != s.Segment {
				p.AddExchange(handOver(s, op))
			}
		}
	}
	for _, x := range p.Exchanges {
		x.Measured, x.Rows, x.Bytes = x.Sender.Rows.Known(), x.Sender.Output(), x.Sender.OutputBytes()
		if x.Movement == plan.Gather {
			x.To.Placement, x.To.Coordinator = plan.Single, true
		}
	}
	p.Connect()
	readRun(p, queryOf)
}

func addSegment(p *plan.Plan, g *views.Segment, query int) *plan.Stage {
	s := p.AddStage("Segment", strconv.Itoa(g.Number), g.Steps[0].Line)
	if query > 1 {
		s.ID, s.Name = strconv.Itoa(query)+"."+s.ID, segmentName(s.ID, query)
	}
	s.Placement = plan.Parallel
	if g.Stream >= 0 {
		s.Distribution = "stream " + strconv.Itoa(g.Stream)
	}
	return s
}

// consumersFirst lists the steps as EXPLAIN lists operators: each before its inputs, and the last to run at the top.
func consumersFirst(segments []*views.Segment) (steps []*views.Step) {
	var stack []*views.Step
	for _, g := range segments {
		if last := g.Steps[len(g.Steps)-1]; last.Next == nil {
			stack = append(stack, last)
		}
	}
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		steps, stack = append(steps, s), stack[:len(stack)-1]
		for _, input := range slices.Backward(s.Inputs) {
			stack = append(stack, input)
		}
	}
	return steps
}

func stepOperator(s *views.Step) *plan.Operator {
	op := &plan.Operator{Line: s.Line, Name: "Step " + strconv.Itoa(s.Number), Kind: plan.Other}
	if s.Number < 0 {
		op.Name = "All steps"
	}
	op.Printed = op.Name
	for _, known := range stepOperators {
		if known.step == s.Kind {
			op.Name, op.Kind, op.Printed = known.name, known.kind, op.Printed+": "+string(s.Kind)
		}
	}
	op.EstimatedRows, op.EstimatedBytes = s.EstimatedRows, s.EstimatedBytes
	op.RoughEstimate = s.EstimatedRows.Known() // it is its node's, which may have several steps
	table := s.Table
	switch {
	case s.Kind == views.Scan && table.Name != "":
		op.Table, op.Qualified = table.Name, sqltext.Table(table)
		op.Reads = &plan.Reads{Table: table, Temporary: scan.HasAnyPrefix(table.Name, scan.TemporaryMarks...)}
	case s.Kind == views.Scan && len(s.Inputs) > 0:
		op.Name, op.Kind = "Worktable Scan", plan.Receive
	case s.Kind == views.Scan:
		op.Name, op.Kind = "Scan", plan.Other // of a table that the rows do not name
	case op.Kind == plan.Join:
		methods := map[views.Kind]plan.Method{
			views.HashJoin: plan.HashJoin, views.MergeJoin: plan.MergeJoin, views.NestedLoop: plan.NestedLoop,
		}
		op.Joins = &plan.Joins{Method: methods[s.Kind]}
	case s.Kind == views.Merge:
		op.Variant = plan.MergesRuns
	case s.Kind == views.Unique:
		op.Variant = plan.Deduplicates
	case op.Kind == plan.Write && table.Name != "":
		op.Subject = sqltext.Table(table)
	case s.Kind == "" && s.Node > 0:
		op.Subject = "of plan node " + strconv.Itoa(s.Node)
	}
	if table.Name != "" {
		op.Printed += " " + sqltext.Table(table)
	}
	return op
}

// handOver gives the way from a segment's last step to the step that reads its result.
func handOver(s *views.Step, op *plan.Operator) *plan.Exchange {
	x := &plan.Exchange{From: op.Stage, Sender: op, Receiver: op.Parent, Line: op.Line, Label: string(s.Kind)}
	switch s.Kind {
	case views.Distribute:
		x.Movement = plan.Redistribute
	case views.Broadcast:
		x.Movement = plan.Broadcast
	case views.Return:
		x.Movement = plan.Gather
	case "":
		x.Movement = plan.Unlabelled
	default:
		x.Movement, x.Label, x.Stays = plan.Unlabelled, "worktable", true
	}
	if s.Kind == views.Hash {
		x.Label = "hash table"
	}
	return x
}
