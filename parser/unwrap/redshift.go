package unwrap

// The steps in this file remove what Redshift and its console print around a plan.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// nodeDumps drops the "{ NODE :field ...}" dump that EXPLAIN VERBOSE prints before the usual text.
func nodeDumps(p *Paste) bool {
	inside := false
	return p.edit(func(text string) string {
		if body := scan.Unindent(text); !inside && strings.HasPrefix(body, "{") {
			word := trim(body[1:])
			inside = len(word) > 2 && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
		}
		inside = inside && !strings.Contains(text, "(cost=")
		if inside {
			return ""
		}
		return text
	})
}

// stepLists turns the console's "Step - 1" list, which has the leaves first, into a plan without indentation.
// Each step is a line of the plan followed by a sentence about it.
func stepLists(p *Paste) bool {
	isStep := func(line plan.Line) bool {
		return scan.Digit(scan.After(line.Text[:min(len(line.Text), 16)], "Step - "))
	}
	start := slices.IndexFunc(p.Lines, isStep)
	if start < 0 || len(p.samples) == 0 {
		return false
	}
	var reversed []plan.Line
	end := start
	for end < len(p.Lines) && isStep(p.Lines[end]) {
		at := scan.Next(p.Lines, end+1)
		if at == len(p.Lines) {
			break
		}
		line := p.Lines[at]
		line.Text = scan.Unindent(line.Text)
		if scan.HasAnyPrefix(line.Text, "Sort Key", "Merge Key") {
			p.notify(line.Number, "The list gives this key without its operator, which is therefore not drawn.")
		} else {
			reversed = append(reversed, line)
		}
		end = at + 1
		if end < len(p.Lines) && !isStep(p.Lines[end]) {
			end++
		}
		end = scan.Next(p.Lines, end)
	}
	if len(reversed) == 0 {
		return false
	}
	slices.Reverse(reversed)
	p.Lines = slices.Concat(p.Lines[:start], reversed, p.Lines[end:])
	return true
}
