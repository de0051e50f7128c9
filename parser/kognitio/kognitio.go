// Package kognitio reads Kognitio's numbered steps as a chain, with the last step on top.
package kognitio

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

const (
	header = "Diagnostic on "
	footer = "Estimated Total Cost"
)

// Starts reports whether lines start with a plan.
func Starts(lines []plan.Line) bool {
	if strings.HasPrefix(lines[0].Text, header) {
		next := scan.Next(lines, 1)
		return next < len(lines) && startsStep(lines[next].Text, 1)
	}
	return startsStep(lines[0].Text, 1) && strings.Contains(lines[0].Text, " We ")
}

// A sentence may wrap just before a number, so only the next number in turn starts a step.
func startsStep(text string, number int) bool {
	digits, rest := scan.Digits(text)
	return digits == strconv.Itoa(number) && scan.HasAnyPrefix(rest, " ", "\t", ". ") &&
		scan.Upper(strings.TrimLeft(rest, ". \t"))
}

// Read fills in p, and returns the number of lines that it used.
func Read(p *plan.Plan, lines []plan.Line) (used int, err error) {
	var steps [][]plan.Line
	for _, line := range lines {
		if line.Text == scan.Break || used > 0 && strings.HasPrefix(line.Text, header) {
			break
		}
		used++
		switch {
		case startsStep(line.Text, len(steps)+1):
			steps = append(steps, []plan.Line{line})
		case line.Text == "":
		case len(steps) == 0 || strings.Contains(line.Text, footer):
			p.Details = append(p.Details, plan.Detail{Value: line.Text, Line: line.Number})
		default:
			steps[len(steps)-1] = append(steps[len(steps)-1], line)
		}
		if strings.Contains(line.Text, footer) {
			break
		}
	}
	if len(steps) > plan.MaxDepth {
		return 0, plan.ErrTooDeep
	}
	p.StagesInferred = true
	stage := p.AddStage(profile.Of(p).Stage, "0", lines[0].Number)
	var parent *plan.Operator
	for _, step := range slices.Backward(steps) {
		op := operator(step)
		p.AddOperator(op, stage, parent)
		parent = op
	}
	return used, nil
}

var verbs = []struct {
	word, name string
	kind       plan.Kind
}{
	{" lock", "Lock", plan.Other}, {"We fetch", "Fetch", plan.Other}, {" join", "Join", plan.Other},
	{" aggregat", "Aggregate", plan.Aggregate}, {"We sort", "Sort", plan.Sort},
	{"We select", "Select", plan.Scan}, {"", "Step", plan.Other},
}

func operator(lines []plan.Line) *plan.Operator {
	op := &plan.Operator{Line: lines[0].Number, Printed: lines[0].Text}
	parts := []string{op.Printed}
	for _, line := range lines[1:] {
		op.Details = append(op.Details, plan.Detail{Value: line.Text, Line: line.Number})
		parts = append(parts, line.Text)
	}
	text := strings.Join(parts, " ")
	for _, verb := range verbs {
		if strings.Contains(scan.Before(text, ". "), verb.word) {
			op.Name, op.Kind = verb.name, verb.kind
			break
		}
	}
	op.EstimatedRows, op.Cost = scan.NumberAfter(text, "Approximately "), scan.NumberAfter(text, "estimated cost of ")
	if name, _ := scan.NameParts(scan.After(text, " table ")); len(name) > 0 {
		if op.Name == "Lock" {
			op.Subject = name[len(name)-1]
		} else {
			op.Table, op.Qualified = name[len(name)-1], strings.Join(name, ".")
			op.Reads = &plan.Reads{Table: plan.TableOf(name...)}
		}
	}
	return op
}
