package trino

// Once the reader has sorted the lines into fragments and nodes, this file reads what they say.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/tree"
	"github.com/planscope/planscope/plan"
)

func readPreamble(p *plan.Plan) {
	for _, d := range p.Details {
		if d.Key != "Queued" {
			p.Version = d.Value
			release, _ := scan.Digits(d.Value)
			p.Release, _ = strconv.Atoi(release) // 0 if it is no number
			continue
		}
		phase := func(label string) plan.Figure { return scan.Duration(scan.After(d.Value, label+": ")) }
		p.Totals.Queued = scan.Duration(d.Value)
		p.Totals.Planning = phase("Analysis").Plus(phase("Planning"))
		p.Totals.Execution = phase("Execution")
		// Execution runs from the start of planning to the end. A query is analyzed while it waits in the queue.
		if p.Totals.Execution.Known() {
			p.Totals.Elapsed = p.Totals.Execution.Plus(p.Totals.Queued.Larger(phase("Analysis"))).As(plan.Approximate)
		}
	}
}

// interpret reads the lines of a fragment, and finds its tree.
func (f *fragment) interpret(p *plan.Plan) error {
	f.readHeader()
	f.nodes = withoutInitialPlans(p, f.nodes)
	if len(f.nodes) == 0 {
		return nil
	}
	for _, n := range f.nodes {
		n.head = parseHead(n.printed)
		n.presto = scan.ContainsAny(n.printed, "] => [", ") => [", "[PlanNodeId ", "TableHandle {connectorId")
		n.readDetails()
	}
	items := f.items()
	for i := range items[1:] {
		if items[i].Arity == tree.Several && f.nodes[i+1].glyph == lastChild {
			items[i].Arity = tree.Unary
		}
	}
	err := tree.Build(p, items, nil)
	for i, n := range f.nodes {
		n.parent = items[i].Parent
	}
	if !p.Rebuilt && !p.Incomplete {
		tree.CheckSteps(p, items, f.levelColumns())
	}
	return err
}

// levelColumns is what each level adds to the indentation: "│  ", or four spaces in the dash style.
func (f *fragment) levelColumns() int {
	if f.nodes[len(f.nodes)-1].glyph == "" {
		return 4
	}
	return 3
}

func withoutInitialPlans(p *plan.Plan, nodes []*node) []*node {
	below := -1 // the column of the initial plan that is being left out
	return slices.DeleteFunc(nodes, func(n *node) bool {
		if n.column <= below {
			below = -1
		}
		if below < 0 && strings.HasPrefix(n.printed, initialPlan) {
			below = n.column
			notifyInitialPlan(p, n.line)
		}
		return below >= 0
	})
}

func (f *fragment) readHeader() {
	for _, d := range f.details {
		switch d.Key {
		case "CPU", "Cost":
			f.readActuals(d)
		case "Peak Memory":
			f.memory, f.tasks = scan.Bytes(d.Value), scan.NumberAfter(d.Value, "Tasks count: ").Or(f.tasks)
		case "Output layout":
			f.layout = readList(d.Value)
		case "":
			if strings.HasSuffix(d.Value, "might be skewed") {
				f.skewLine = d.Line
			}
		}
	}
}

func (f *fragment) readActuals(d plan.Detail) {
	text := strings.TrimPrefix(d.Value, "CPU ")
	f.athena = strings.Contains(text, "Data Scanned: ")
	f.cpu, f.blocked = scan.Duration(text), scan.Duration(scan.After(text, "Blocked "))
	f.scheduled = scan.Duration(scan.After(text, "Scheduled: "))
	f.input = readVolume(field(text, "Input: ", "Input ")).rows
	f.sent = readVolume(field(text, "Output: ", "Output "))
	mean := scan.NumberAfter(text, "avg.: ")
	f.tasks = scan.NumberBefore(text, " tasks").Or(f.input.Per(mean))
	f.tasks.Value = math.Round(f.tasks.Value)
	if mean.Known() {
		deviation := scan.NumberAfter(text, "std.dev.: ")
		f.spread = &plan.Spread{Workers: f.tasks, Mean: mean, StdDev: deviation, Line: d.Line}
	}
}

func (n *node) readDetails() {
	for _, d := range n.details {
		switch d.Key {
		case "Layout":
			if n.head.Kind == plan.Receive {
				for _, typed := range readList(d.Value) {
					n.outputs = append(n.outputs, scan.Before(typed, ":"))
				}
			}
		case "Estimates":
			n.estimates = readEstimates(d.Value)
		case "CPU", "CPU fraction", "Cost":
			if strings.HasPrefix(d.Value, "{") {
				n.estimates = readEstimates(d.Value)
			} else {
				n.actuals = readActuals(d)
			}
		case "Input avg.", "Left (probe) Input avg.", "Input total", "Left (probe) Input total":
			mean := scan.NumberAfter(d.String(), "avg.: ") // PrestoDB has it after the total
			n.drivers = driverSpread(mean, scan.NumberAfter(d.Value, "std.dev.: "), d.Line)
		}
	}
}

func readActuals(d plan.Detail) *actuals {
	a := &actuals{
		line:      d.Line,
		output:    readVolume(scan.After(d.Value, "Output: ") + scan.After(d.Value, "Output ")),
		input:     readVolume(scan.After(d.Value, "Input: ")).rows,
		scheduled: scan.Duration(scan.After(d.Value, "Scheduled: ")),
		blocked:   scan.Duration(scan.After(d.Value, "Blocked: ")),
		spilled:   scan.Bytes(scan.After(d.Value, "Spilled: ")),
		share:     readShare(d.Value),
	}
	if d.Key == "CPU" {
		a.cpu, a.share = scan.Duration(d.Value), readShare(scan.After(scan.Before(d.Value, ", "), "("))
	}
	return a
}

// readShare reads "26.5%".
func readShare(text string) plan.Figure {
	if percent, rest := scan.Number(text); strings.HasPrefix(rest, "%") {
		return percent.Scale(0.01)
	}
	return plan.Figure{}
}

func readEstimates(text string) (estimates []estimate) {
	for group := range strings.SplitSeq(text, "}/{") {
		output := readVolume(scan.After(group, "rows: "))
		estimates = append(estimates, estimate{output, cost(scan.After(group, "cpu: "))})
	}
	return estimates
}

// cost reads a figure that is printed like a size without its B: "1.83M".
func cost(text string) plan.Figure {
	if number, rest := scan.Number(text); scan.HasAnyPrefix(rest, ",", "}") {
		return number
	}
	return scan.Bytes(text)
}

// readVolume reads "6001215 rows (206.04MB)".
func readVolume(text string) volume {
	rows, rest := scan.Number(text)
	if !scan.HasAnyPrefix(rest, " row", " (", " lines") { // the line was cut, perhaps within the number
		return volume{}
	}
	return volume{rows, scan.Bytes(scan.After(scan.Before(rest, ", "), "("))}
}

// readList reads "[a, b]".
func readList(text string) []string { return scan.Split(scan.Unbracket(text), ", ") }

// field returns what follows a label that is outside all brackets: Blocked has its own Input and Output.
func field(text string, labels ...string) string {
	for _, label := range labels {
		if i := scan.Index(text, label); i >= 0 {
			return text[i+len(label):]
		}
	}
	return ""
}
