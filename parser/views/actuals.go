package views

// Figures reach a plan as lines of text under its nodes. So they are shown, redacted and read back like any other line.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// ActualsKey starts the detail line that holds a node's actuals, as "name=number" pairs.
const ActualsKey = "Actuals"

var (
	nodeColumns = scan.List(`actual_rows, actual_bytes, rows_read, slices, max_slice_rows, min_slice_rows, skewness,
		time_us, spilled, spilled_mb, unsure`)
	statementColumns = scan.List(`query_us, elapsed_us, lock_us, planning_us, queue_us, compile_us, aborted, running`)
	segmentColumns   = scan.List(`segment, slice, start_us, end_us, slice_rows`)

	// ActualColumns are all the names that a line of actuals can have.
	ActualColumns = slices.Concat(nodeColumns, statementColumns, segmentColumns)
)

// actuals is such a line while it is written.
type actuals string

func (a *actuals) add(name string, figure plan.Figure) {
	if figure.Known() {
		*a += actuals(" " + name + "=" + digits(figure))
	}
}

func (a actuals) at(line int) plan.Detail {
	return plan.Detail{Key: ActualsKey, Value: strings.TrimSpace(string(a)), Line: line}
}

// digits returns "" for a figure that is not known.
func digits(figure plan.Figure) string {
	if !figure.Known() {
		return ""
	}
	return strconv.FormatFloat(math.Round(figure.Value), 'f', 0, 64)
}

func whole(number int) plan.Figure {
	if number < 0 {
		return plan.Figure{}
	}
	return plan.Exactly(float64(number))
}

// positive is for a figure that the views give as 0 in the steps that do not count it.
func positive(figure plan.Figure) plan.Figure {
	if figure.Value <= 0 {
		return plan.Figure{}
	}
	return figure
}

// details gives the lines for an operator that ran as the steps. output is the one whose rows it put out, or nil.
func details(steps []*Step, output *Step, unsure bool) (lines []plan.Detail) {
	var line actuals
	evidence := cmp.Or(output, steps[0]).Line
	if output != nil {
		line.add("actual_rows", output.rows)
		line.add("actual_bytes", positive(output.bytes))
		if output.Kind == Scan || output.Kind == "" {
			line.add("rows_read", positive(output.input))
		}
		line.add("slices", positive(output.slices))
		line.add("max_slice_rows", output.most)
		line.add("min_slice_rows", output.fewest)
		line.add("skewness", output.skewness)
	}
	var time, blocks plan.Figure
	var alerts []alert
	spilled := false
	for _, s := range steps {
		time, blocks, alerts = time.Plus(s.time), blocks.Plus(s.blocks), addAlerts(alerts, s.alerts)
		if s.spills() {
			spilled, evidence = true, s.Line
		}
	}
	line.add("time_us", time)
	line.add("spilled", positive(whole(oneIf(spilled))))
	line.add("spilled_mb", positive(blocks))
	line.add("unsure", positive(whole(oneIf(unsure && line != ""))))
	if line != "" {
		lines = append(lines, line.at(evidence))
	}
	for _, a := range alerts {
		lines = append(lines, a.detail(AlertKey))
	}
	for i, s := range steps {
		if s.Segment.end.Known() && (i == 0 || s.Segment != steps[i-1].Segment) {
			lines = append(lines, s.Segment.actuals().at(s.Line))
		}
	}
	return lines
}

// outputOf picks the step whose rows are a node's output, or nil.
func outputOf(n *pgtree.Node, steps []*Step) (output *Step) {
	if len(steps) == 0 {
		return nil
	}
	// The later steps of a scan or a Network may count the copies of a broadcast. Elsewhere it is the last working step
	// with rows, such as the second half of a two-step aggregate.
	output = steps[0]
	if stepFor(n) != Scan && n.Name != "Network" {
		merit := func(s *Step) int {
			return precedence(s.Kind == stepFor(n), s.Kind.works(), s.Kind == Broadcast, s.rows.Value > 0)
		}
		for _, s := range steps {
			if merit(s) >= merit(output) {
				output = s
			}
		}
	}
	copies := n.Name == "Hash" && n.Parent != nil && n.Parent.Label == "DS_BCAST_INNER"
	if copies || output.uncounted() {
		return nil
	}
	return output
}

// uncounted reports whether a step shows no rows, and is of a kind that can do so whatever it passes on.
func (s *Step) uncounted() bool {
	return s.rows.Known() && s.rows.Value == 0 && (s.Kind == Merge || s.Kind == Return)
}

func (g *Segment) actuals() (line actuals) {
	line.add("segment", whole(g.Number))
	return line
}

// timeline gives a line for each of a query's segments, and for each slice of the long ones.
func (q *query) timeline(origin plan.Figure) (lines []plan.Detail) {
	write := func(g *Segment, number int, ran slice) {
		if !ran.start.Known() || !ran.end.Known() {
			return
		}
		line := g.actuals()
		line.add("slice", whole(number))
		line.add("start_us", plan.Exactly(max(ran.start.Value-origin.Value, 0)))
		line.add("end_us", plan.Exactly(max(ran.end.Value-origin.Value, 0)))
		line.add("slice_rows", ran.rows)
		lines = append(lines, line.at(g.line))
	}
	short := q.time() / 20 // no slice of such a segment holds the query up
	for _, g := range q.segments {
		write(g, -1, slice{span: g.span})
		if g.time.Value < short {
			continue
		}
		for _, number := range slices.Sorted(maps.Keys(g.slices)) {
			write(g, number, *g.slices[number])
		}
	}
	return lines
}

// actuals gives the times of the whole statement.
func (s *Statement) actuals() (line actuals) {
	for _, name := range statementColumns {
		line.add(name, s.times[name])
	}
	line.add("running", positive(whole(oneIf(s.running))))
	return line
}

// origin is when a statement was submitted. If the rows do not say, its waits are taken to precede the first segment.
func (s *Statement) origin(queries []*query) plan.Figure {
	var ran span
	for _, q := range queries {
		for _, g := range q.segments {
			ran.cover(g.span)
		}
	}
	// A start that is far from the segments' is on another clock.
	lead := ran.start.Value - s.started.Value
	if s.started.Known() && lead >= 0 && (s.started.Value == 0 || lead <= s.times["elapsed_us"].Value) {
		return s.started
	}
	waits := s.times["lock_us"].Value + s.times["planning_us"].Value + s.times["queue_us"].Value
	return plan.Exactly(ran.start.Value - waits)
}
