package plantest

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
)

// Evidence prints all that a diagnosis may rest on, with no name or value: what must survive redaction.
// Tables and literals are numbered, so that it shows which are equal.
func Evidence(p *plan.Plan) []string {
	var text strings.Builder
	numbers := map[string]int{}
	number := func(kind, name string) int {
		key := kind + strings.TrimSpace(name)
		if numbers[key] == 0 {
			numbers[key] = len(numbers) + 1
		}
		return numbers[key]
	}
	fmt.Fprintln(&text, Outline(p), Rules(p), p.Flavour, p.Release, p.Optimizer, p.Incomplete, p.Error != "")
	if p.Run != nil {
		fmt.Fprintln(&text, p.State, p.Totals,
			p.Run.RetryPolicy, p.Run.Retries, p.Run.FailedCPU, p.Run.GC, p.Run.TaskMemory)
	}
	if f := p.Failure; f != nil {
		fmt.Fprintln(&text, f.Kind, f.Limit, f.Task, f.Stage != nil, f.Operator != nil, len(f.Consumers))
	}
	for _, s := range p.Stages {
		for _, task := range s.Tasks {
			task.Node, task.Error = fmt.Sprint(number("node", task.Node)), ""
			fmt.Fprintln(&text, "task", task)
		}
		if !s.Missing {
			fmt.Fprintln(&text, "stage", s.ID, s.Placement, s.Coordinator, s.Workers, s.CPU, s.Scheduled, s.Blocked,
				s.InputRows, s.Memory, s.SkewLine > 0, spread(s.Spread))
		}
	}
	for _, op := range p.Operators {
		fmt.Fprint(&text, "operator ", op.ID, op.Variant, op.Partial, op.MovingFrame, op.NeverRan, op.Loops,
			op.Scheduled, op.Blocked, op.FirstRow, op.Elapsed, op.SpillLine > 0, spread(op.Spread), spread(op.Drivers))
		for _, nulls := range op.Nulls {
			fmt.Fprint(&text, " nulls ", nulls.Fraction)
		}
		if w := op.Writes; w != nil {
			fmt.Fprint(&text, " writes ", w.Rows, w.Bytes, w.Files, w.Partitions)
		}
		if j := op.Joins; j != nil {
			fmt.Fprint(&text, " join ", j.Method, j.Type, j.NotIn, j.Rejected, j.FirstMatchOnly, len(j.ProbeBy))
		}
		if op.Reads != nil {
			r := *op.Reads
			fmt.Fprint(&text, " scan ", number("table", fmt.Sprint(r.Table)), len(r.Table.Parts()), r.PartitionOf != "",
				r.PushedDown != "", len(r.PartitionKeys), len(r.IdleFilters), len(r.Columns))
			r.Table, r.PartitionOf, r.PushedDown, r.Lookup = plan.Table{}, "", "", nil
			r.PartitionKeys, r.IdleFilters, r.Columns = nil, nil, nil
			fmt.Fprint(&text, r)
		}
		for e := range op.Expressions() {
			text.WriteString("\n ")
			for node := range e.Nodes() {
				switch node.Kind {
				case plan.ColumnRef:
					fmt.Fprint(&text, " column", node.Scan != nil, node.Definition != nil, node.Descending)
				case plan.Literal:
					fmt.Fprint(&text, " literal", number("literal", node.Text[len(node.Name):]))
				case plan.Comparison, plan.Operation, plan.And, plan.Or, plan.Not:
					fmt.Fprint(&text, " ", node.Name, len(node.Args))
				default:
					fmt.Fprint(&text, " ", node.Kind, len(node.Args))
				}
			}
		}
		text.WriteString("\n")
	}
	return strings.Split(text.String(), "\n")
}

func spread(s *plan.Spread) string {
	if s == nil {
		return "even"
	}
	return fmt.Sprint(s.Workers, s.Mean, s.Max, s.StdDev, s.Skewness, len(s.Each))
}

// Judgement prints what a comparison concludes, without its names: what must survive redaction.
func Judgement(c *compare.Comparison) []string {
	list := []string{fmt.Sprint(c.Outcome, c.Alarming(), c.Cautions, c.Fixed, c.Introduced, c.Worse, c.Remaining)}
	for _, change := range c.Changes {
		list = append(list, fmt.Sprint(change.Kind, " leads: ", strings.Contains(c.Verdict, change.Message)))
	}
	return append(list, Differences(c)...)
}
