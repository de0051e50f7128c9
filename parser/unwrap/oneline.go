package unwrap

import (
	"strings"
	"unicode"

	"github.com/planscope/planscope/parser/pgtree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// What starts a line of each grammar.
var (
	arrowStarts    = append(pgtree.LineStarts(), "-> ", "Worker ", "----- Tables", "----- Update", "----- Nested")
	fragmentStarts = []string{
		"Fragment ", "Queued: ", "CPU: ", "Peak Memory: ", "Amount of input", "Output layout: ",
		"Output partitioning: ", "Stage Execution Strategy", "├─ ", "└─ ", "Layout: ", "Estimates: ", "Left (probe) ",
		"Right (build) ", "Input avg.: ", "Distribution: ", "dynamicFilterAssignments", "Dynamic filters:", "- df_",
		"Input: ", "Cost: ",
	}
)

// oneLine breaks a plan whose line breaks became spaces.
func oneLine(p *Paste) bool {
	if len(p.samples) == 0 || !p.most(func(text string) bool { return lineStarts(text) != nil }) {
		return false
	}
	lines := p.Lines
	p.Lines = nil
	for _, line := range lines {
		starts := lineStarts(line.Text)
		if starts == nil {
			p.Lines = append(p.Lines, line)
			continue
		}
		p.notify(line.Number, "The plan was all on one line, and has been broken into lines again.")
		for text := line.Text; text != "" && len(p.Lines) < mostLines; {
			var first string
			first, text = cutLine(text, starts)
			p.Lines = append(p.Lines, plan.Line{Number: line.Number, Text: first})
		}
	}
	return true
}

func lineStarts(text string) []string {
	body := strings.TrimLeft(text, " \t->│├└─")
	arrow := scan.Index(body, " -> ")
	holdsNode := arrow > 0 && scan.Upper(scan.Unindent(body[arrow+len(" -> "):]))
	switch {
	case holdsNode && scan.ContainsAny(body, "(cost=", " Motion "):
		return arrowStarts
	case scan.Index(body, " Layout: [") > 0, startsDashed(scan.After(body, " - ")):
		return fragmentStarts
	}
	return nil
}

// cutLine cuts at the next start of a line. The spaces and bars before it are that line's indentation.
func cutLine(text string, starts []string) (first, rest string) {
	var n scan.Nesting
	own := len(text) - len(strings.TrimLeft(text, " │├└─"))
	// The key that starts this line may have a shorter one inside it: "Join Filter:", "Left (probe) Input avg.:".
	key := scan.Detail(plan.Line{Text: text[own:]}).Key
	if strings.Count(key, " ") <= 3 && !scan.HasAnyPrefix(key, "Send", "Distribute ", "Sub", "Init") {
		own += len(key)
	}
	figures := false // the line is a node's, and its figures have begun
	for i := own; i < len(text); i++ {
		startsWord := i > own && text[i-1] == ' ' && text[i] != ' ' && !n.Open()
		if startsWord && (figures && scan.Upper(text[i:]) || startsAt(text, i, starts)) {
			first = strings.TrimRight(text[:i], " │")
			if len(first) > own {
				return first, text[len(first)+1:]
			}
		}
		figures = figures || n.Quote == 0 && strings.HasPrefix(text[i:], "(cost=")
		n.Step(text[i])
	}
	return text, ""
}

func startsAt(text string, i int, starts []string) bool {
	before := strings.TrimRight(text[:i], " ")
	if strings.HasSuffix(before, ",") || strings.HasSuffix(before, "->") {
		return false
	}
	if slice, ok := strings.CutPrefix(text[i:], "(slice"); ok {
		_, rest := scan.Digits(slice)
		return strings.HasPrefix(strings.TrimLeft(rest, ") *"), "Executor memory")
	}
	if operator, ok := strings.CutPrefix(text[i:], "- "); ok && startsDashed(operator) {
		return true
	}
	// A fragment's root has no glyph, and is known by the Layout after it.
	arguments := strings.TrimLeftFunc(text[i:], unicode.IsLetter)
	if scan.Upper(text[i:]) && strings.HasPrefix(arguments, "[") {
		_, rest := scan.Group(arguments)
		return !strings.HasSuffix(before, "Join") && strings.HasPrefix(strings.TrimLeft(rest, " │"), "Layout: [")
	}
	return scan.HasAnyPrefix(text[i:], starts...)
}

// startsDashed knows an operator of Presto or Athena after its dash, as in "Aggregate(FINAL)[key] => [key:bigint]".
func startsDashed(text string) bool {
	if !scan.Upper(text) {
		return false
	}
	rest := scan.Unindent(strings.TrimLeftFunc(text, unicode.IsLetter))
	for scan.HasAnyPrefix(rest, "[", "(") {
		_, rest = scan.Group(rest)
		rest = scan.Unindent(rest)
	}
	return strings.HasPrefix(rest, "=> ")
}
