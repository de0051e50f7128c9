package session

// Cuts some plans out of a paste that has more, as the user pasted them and with their SQL.
//
// What lies between two plans may belong to either, and only the parser knows which. So a few cuts are tried, and one
// is taken only if it reads as the very same plans.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// A plan's last known line is followed by at most this many that are also its own: a table's border, a count of rows,
// or the rest of an error message.
const mostTrailingLines = 6

// excerpt returns the text of plans[from:to]. It fails if they share lines, or a heading, with the others.
func excerpt(text string, plans []*plan.Plan, from, to int, engine plan.Engine) (string, bool) {
	text, _, _ = parser.CutAdded(text) // it has been read, so it is sound
	lines := strings.SplitAfter(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text), "\n")
	wanted := plans[from:to]
	earliest, latest := 0, len(lines)
	if from > 0 {
		earliest = pastBrackets(lines, lastLine(plans[from-1]))
	}
	if to < len(plans) {
		latest = min(plans[to].Line-1, latest)
	}
	first, last := wanted[0].Line-1, pastBrackets(lines, lastLine(wanted[len(wanted)-1]))
	if earliest > first || last > latest {
		return "", false
	}
	// After an empty line, the client has finished with the plan before.
	var starts []int
	if blank := slices.IndexFunc(lines[earliest:first], isBlank); blank >= 0 && from > 0 {
		starts = append(starts, earliest+blank+1)
	}
	starts = append(starts, upTo(earliest, first)...)
	// The earliest end is tried first, since the next plan's SQL could pass unnoticed.
	ends := upTo(last, latest)
	if to == len(plans) {
		ends = append(ends, latest)
	}
	for _, start := range starts {
		for _, end := range ends {
			cut := strings.Join(lines[start:end], "")
			for i, p := range wanted {
				if p.AddedSQL != "" {
					cut = parser.Add(cut, parser.Added{SQL: p.AddedSQL, Plan: i + 1})
				}
			}
			cut = parser.AddFacts(cut, wanted)
			report, err := planscope.Read(cut, engine)
			if err == nil && slices.EqualFunc(report.Plans, wanted, readAlike) {
				return cut, true
			}
		}
	}
	return "", false
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// pastBrackets moves on from a line over those that only close JSON's brackets, of which there can be any number.
func pastBrackets(lines []string, line int) int {
	for line < len(lines) && !isBlank(lines[line]) && strings.Trim(lines[line], "]},+| \t\r\n") == "" {
		line++
	}
	return line
}

// upTo lists a plan's last known line and those that may trail it.
func upTo(line, limit int) (lines []int) {
	for n := line; n <= min(line+mostTrailingLines, limit); n++ {
		lines = append(lines, n)
	}
	return lines
}

// lastLine is the last line that the plan is known to have.
func lastLine(p *plan.Plan) int {
	last := max(p.Line, p.History.LastLine)
	details := slices.Concat(p.Details, p.Warnings)
	for _, op := range p.Operators {
		last = max(last, op.LastLine)
	}
	for _, s := range p.Stages {
		details = append(details, s.Details...)
	}
	for _, d := range details {
		last = max(last, d.Line)
	}
	for _, notice := range p.Notices {
		last = max(last, notice.Line)
	}
	return last
}

// readAlike reports whether a plan of an excerpt says all that it said in the whole paste.
func readAlike(cut, whole *plan.Plan) bool {
	sameOperator := func(a, b *plan.Operator) bool {
		return a.Printed == b.Printed && len(a.Details) == len(b.Details) && a.Rows == b.Rows && a.Time == b.Time
	}
	return cut.Engine == whole.Engine && cut.SQL == whole.SQL && cut.Error == whole.Error &&
		cut.Verdict == whole.Verdict && cut.Totals == whole.Totals && cut.Incomplete == whole.Incomplete &&
		len(cut.Details) == len(whole.Details) && len(cut.Notices) <= len(whole.Notices) &&
		(cut.Timeline == nil) == (whole.Timeline == nil) && slices.EqualFunc(cut.Operators, whole.Operators, sameOperator)
}
