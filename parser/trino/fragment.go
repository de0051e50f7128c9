package trino

// The readers of text and of JSON both give fragments of nodes, with their figures as numbers. The builder makes
// the model of those, and does not know where they came from.

import (
	"math"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

// fragment is a tree with its header. A logical plan, or the top of an excerpt, has no id.
type fragment struct {
	id      string
	line    int
	runs    string // the partitioning after the id
	details []plan.Detail
	nodes   []*node  // in printed order
	layout  []string // the symbols that it sends
	indent  int      // of its header's details, in the text
	athena  bool     // it has the figure that only Athena prints

	cpu, scheduled, blocked plan.Figure
	input, tasks, memory    plan.Figure
	spread                  *plan.Spread // of input over tasks
	skewLine                int
	sent                    volume
}

type node struct {
	printed string
	head    head
	line    int
	parent  int // an index in the fragment's nodes, or -1
	details []plan.Detail
	outputs []string // the symbols, which only a Receive needs
	presto  bool     // it is in the style that Trino left behind

	estimates []estimate // one for each fused step: the first is the table, and the last the output
	actuals   *actuals
	drivers   *plan.Spread

	column int    // in the text
	glyph  string // middleChild, lastChild, or neither
}

// How the text draws the branch to an input.
const (
	middleChild = "├"
	lastChild   = "└"
)

type volume struct{ rows, bytes plan.Figure }

type estimate struct {
	volume
	cpu plan.Figure
}

type actuals struct {
	line                    int
	cpu, scheduled, blocked plan.Figure
	share                   plan.Figure // of the CPU time, 0 to 1
	output                  volume
	input, spilled          plan.Figure
}

func (f *fragment) items() []tree.Item {
	items := make([]tree.Item, len(f.nodes))
	for i, n := range f.nodes {
		items[i] = tree.Item{Name: n.head.name, Line: n.line, Column: n.column, Arity: n.head.arity(), Parent: n.parent}
	}
	return items
}

func (f *fragment) setFigures(s *plan.Stage) {
	s.Details, s.SkewLine = f.details, f.skewLine
	s.CPU, s.Scheduled, s.Blocked = f.cpu, f.scheduled, f.blocked
	s.InputRows, s.Workers, s.Memory, s.Spread = f.input, f.tasks, f.memory, f.spread
}

func (n *node) setFigures(op *plan.Operator) {
	for _, e := range n.estimates {
		op.EstimatedRows, op.EstimatedBytes, op.Cost = e.rows, e.bytes, op.Cost.Plus(e.cpu)
	}
	op.Drivers = n.drivers
	if a := n.actuals; a != nil {
		op.Rows, op.Bytes, op.Spilled = a.output.rows, a.output.bytes, a.spilled
		op.Time, op.Scheduled, op.Blocked = a.cpu, a.scheduled, a.blocked
		if a.spilled.Value > 0 {
			op.SpillLine = a.line
		}
	}
	if op.Reads != nil {
		n.setScanFigures(op)
	}
}

func (n *node) setScanFigures(op *plan.Operator) {
	reads := op.Reads
	if len(n.estimates) > 0 {
		reads.EstimatedRows = n.estimates[0].rows
	}
	if n.actuals != nil {
		reads.Rows = n.actuals.input
	}
	// This line is among the free text, which JSON has too.
	if input := plan.Find(n.details, "Input").Value; input != "" {
		reads.Rows = readVolume(input).rows
		reads.Bytes = scan.Bytes(scan.After(input, "Physical input: "))
		reads.StorageTime = scan.Duration(scan.After(input, "Physical input time: "))
		reads.Splits = scan.NumberAfter(input, "Splits: ")
		reads.SplitWait = scan.Duration(scan.After(input, "Splits generation wait time: "))
	}
	reads.Files, reads.FileBytes = n.metric("dataFiles"), n.metric("dataFileSizeBytes")
	reads.DeleteBytes = n.metric("deleteFileSizeBytes")
	if !reads.Splits.Known() && n.drivers != nil { // a scan has a driver for each split
		read := reads.Rows
		if !strings.Contains(op.Name, "Filter") {
			read = read.Or(op.Rows)
		}
		reads.Splits = read.Per(n.drivers.Mean).As(plan.Approximate)
		reads.Splits.Value = math.Round(reads.Splits.Value)
	}
}

// metric reads a connector's count: "'dataFiles' = LongCount{total=64}".
func (n *node) metric(name string) plan.Figure {
	for _, d := range n.details {
		if rest, quoted := strings.CutPrefix(d.Value, "'"); quoted && scan.Before(rest, "'") == name {
			return scan.NumberAfter(rest, "total=")
		}
	}
	return plan.Figure{}
}

// driverSpread takes the deviation as it is printed: a percentage of the mean.
func driverSpread(mean, deviation plan.Figure, line int) *plan.Spread {
	return &plan.Spread{Mean: mean, StdDev: deviation.Scale(0.01).Times(mean), Line: line}
}

func notifyInitialPlan(p *plan.Plan, line int) {
	p.Notify(line, "This is the initial version of an adaptive plan. Only the current one is drawn.")
}
