package trino

import (
	"math"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// volume reads "6001215 rows (206.04MB)".
func volume(text string) (rows, bytes plan.Figure) {
	rows, rest := scan.Number(text)
	if !scan.HasAnyPrefix(rest, " row", " (", " lines") { // the line was cut, perhaps within the number
		return plan.Figure{}, plan.Figure{}
	}
	if _, size, found := strings.Cut(scan.Before(rest, ", "), "("); found {
		bytes = scan.Bytes(size)
	}
	return rows, bytes
}

// field returns what follows a label that is outside all brackets: Blocked has its own Input and Output.
func field(text string, labels ...string) string {
	for _, label := range labels {
		if i := scan.Index(text, label); i >= 0 {
			return text[i+len(label):]
		}
	}
	return ""
}

func readFigures(op *plan.Operator) {
	var perDriver plan.Figure
	for _, d := range op.Details {
		switch d.Key {
		case "Estimates":
			readEstimates(op, d.Value)
		case "CPU", "CPU fraction", "Cost":
			if strings.HasPrefix(d.Value, "{") {
				readEstimates(op, d.Value)
			} else {
				readActuals(op, d)
			}
		case "Input avg.", "Left (probe) Input avg.":
			perDriver, _ = scan.Number(d.Value)
			deviation := scan.NumberAfter(d.Value, "std.dev.: ").Scale(0.01) // printed as a percentage of the mean
			op.Drivers = &plan.Spread{Mean: perDriver, StdDev: deviation.Times(perDriver), Line: d.Line}
		case "Input":
			if op.Reads != nil {
				op.Reads.Rows, _ = volume(d.Value)
				op.Reads.Bytes = scan.Bytes(scan.After(d.Value, "Physical input: "))
				op.Reads.StorageTime = scan.Duration(scan.After(d.Value, "Physical input time: "))
				op.Reads.Splits = scan.NumberAfter(d.Value, "Splits: ")
			}
		}
	}
	if reads := op.Reads; reads != nil && !reads.Splits.Known() {
		reads.Splits = reads.Rows.Per(perDriver).As(plan.Approximate) // a scan has a driver for each split
		reads.Splits.Value = math.Round(reads.Splits.Value)
	}
}

func readActuals(op *plan.Operator, d plan.Detail) {
	op.Rows, op.Bytes = volume(scan.After(d.Value, "Output: ") + scan.After(d.Value, "Output "))
	op.Scheduled = scan.Duration(scan.After(d.Value, "Scheduled: "))
	op.Blocked = scan.Duration(scan.After(d.Value, "Blocked: "))
	if d.Key == "CPU" {
		op.Time = scan.Duration(d.Value)
	} else if percent, rest := scan.Number(d.Value); strings.HasPrefix(rest, "%") {
		op.Share = percent.Scale(0.01) // old Presto gives only this; timeFromShares turns it into time
	}
	if op.Reads != nil {
		op.Reads.Rows, _ = volume(scan.After(d.Value, "Input: "))
	}
	if op.Spilled = scan.Bytes(scan.After(d.Value, "Spilled: ")); op.Spilled.Value > 0 {
		op.SpillLine = d.Line
	}
}

// readEstimates reads a group for each fused step: the first is the table, and the last the output.
func readEstimates(op *plan.Operator, text string) {
	first := true
	for group := range strings.SplitSeq(text, "}/{") {
		op.EstimatedRows, op.EstimatedBytes = volume(scan.After(group, "rows: "))
		if first && op.Reads != nil {
			op.Reads.EstimatedRows = op.EstimatedRows
		}
		first = false
		op.Cost = op.Cost.Plus(cost(scan.After(group, "cpu: ")))
	}
}

// cost reads a figure that is printed like a size without its B: "1.83M".
func cost(text string) plan.Figure {
	if number, rest := scan.Number(text); scan.HasAnyPrefix(rest, ",", "}") {
		return number
	}
	return scan.Bytes(text)
}

func lastCost(op *plan.Operator) plan.Figure {
	text := plan.Find(op.Details, "Estimates").Value
	return cost(scan.After(text[max(strings.LastIndex(text, "{"), 0):], "cpu: "))
}

// ownCosts takes the inputs' part out of the costs of old versions, which show by never falling on the way up.
func ownCosts(p *plan.Plan) {
	total := make([]plan.Figure, len(p.Operators))
	own := make([]plan.Figure, len(p.Operators))
	compared := false
	for _, op := range slices.Backward(p.Flow) {
		var below plan.Figure
		for _, in := range op.Inputs {
			below = below.Plus(total[in.Index])
		}
		printed := lastCost(op)
		if printed.Known() && printed.Value < below.Value*0.99 {
			return
		}
		compared = compared || printed.Known() && below.Value > 0
		total[op.Index], own[op.Index] = printed.Or(below), printed
		own[op.Index].Value = max(printed.Value-below.Value, 0)
	}
	if compared && p.Version == "" {
		for i, op := range p.Operators {
			op.Cost = own[i]
		}
	}
}

// readStage reads a fragment's header, and returns the rows and bytes that it sends.
func readStage(s *plan.Stage) (rows, bytes plan.Figure) {
	for _, d := range s.Details {
		switch d.Key {
		case "CPU", "Cost":
			text := strings.TrimPrefix(d.Value, "CPU ")
			s.CPU, s.Blocked = scan.Duration(text), scan.Duration(scan.After(text, "Blocked "))
			s.Scheduled = scan.Duration(scan.After(text, "Scheduled: "))
			s.InputRows, _ = volume(field(text, "Input: ", "Input "))
			rows, bytes = volume(field(text, "Output: ", "Output "))
			mean := scan.NumberAfter(text, "avg.: ")
			s.Workers = scan.NumberBefore(text, " tasks").Or(s.InputRows.Per(mean))
			s.Workers.Value = math.Round(s.Workers.Value)
			if mean.Known() {
				s.Spread = &plan.Spread{Workers: s.Workers, Mean: mean, StdDev: scan.NumberAfter(text, "std.dev.: "), Line: d.Line}
			}
		case "":
			if strings.HasSuffix(d.Value, "might be skewed") {
				s.SkewLine = d.Line
			}
		case "Peak Memory":
			s.Memory, s.Workers = scan.Bytes(d.Value), scan.NumberAfter(d.Value, "Tasks count: ").Or(s.Workers)
		}
	}
	return rows, bytes
}

func timeFromShares(p *plan.Plan) {
	for _, op := range p.Operators {
		if op.Share.Known() {
			op.Time = op.Share.Times(p.Totals.CPU).As(plan.Approximate)
		}
	}
}

// inheritEstimates gives a RemoteSource, which has none, its producers' estimate. It also marks the estimates
// that only repeat the input of a partial step, and the scans that have no statistics.
func inheritEstimates(p *plan.Plan) {
	// Versions that print no estimates at all must not look as if they had no statistics.
	printed := p.Version != "" || slices.ContainsFunc(p.Operators, func(op *plan.Operator) bool { return plan.Find(op.Details, "Estimates").Line > 0 })
	for _, op := range slices.Backward(p.Flow) {
		if op.Kind == plan.Receive && !op.EstimatedRows.Known() {
			var rows, bytes plan.Sum
			for _, in := range op.Inputs {
				rows.Add(in.EstimatedRows)
				bytes.Add(in.EstimatedBytes)
			}
			op.EstimatedRows, op.EstimatedBytes = rows.Total(), bytes.Total()
		}
		op.RoughEstimate = op.Partial
		if feed := op.Feed(); feed != nil && op.Relays() {
			// A broadcast's estimate is of one copy, while the actual rows count them all.
			op.RoughEstimate = feed.RoughEstimate || feed.Sent != nil && feed.Sent.Movement == plan.Broadcast
		}
		if op.Reads != nil {
			// The engine's own tables never have statistics, and cannot be analyzed.
			op.Reads.NoStatistics = printed && op.Reads.Connector != plan.System && !op.Reads.EstimatedRows.Known()
		}
	}
}
