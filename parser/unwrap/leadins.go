package unwrap

// Loggers, grids and people put text in front of a plan's lines, in more formats than anyone could list. So
// nothing here knows a format. It finds the place in a line where the plan's own grammar surely starts, and
// calls what stands before it the lead-in. A lead-in that the next line repeats, numbers apart, is a prefix,
// and is removed wherever it occurs. Any other is a remark on that one line.

import (
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// What Trino draws its tree with.
const drawing = " \t│├└─"

// leadIns removes prefixes and remarks.
func leadIns(p *Paste) (changed bool) {
	var prefix string // the latest one
	done := 0         // the lines before this one are not cut again
	inPlan := false   // there has been plan text since the last blank line
	for i := range p.Lines {
		line := &p.Lines[i]
		if rest, found := cutPrefix(line.Text, prefix); found {
			line.Text, done = rest, i+1
			continue
		}
		lead, nested := p.leadIn(i, inPlan)
		inPlan = trim(line.Text) != "" && line.Text != scan.Break && (inPlan || planLike(line.Text))
		if lead == "" {
			continue
		}
		changed = true
		if !p.repeats(i, lead) {
			p.dropRemark(line, lead, nested)
			continue
		}
		prefix = lead
		for above := i; above >= done; above-- {
			rest, found := cutPrefix(p.Lines[above].Text, prefix)
			if !found {
				break
			}
			p.Lines[above].Text = rest
		}
		done = i + 1
		if strings.Trim(prefix, "0123456789 \t|│,.:[]") != "" { // row numbers need no word
			p.notify(line.Number, "This line and those around it start with a prefix, which is left out: "+wording.Shorten(trim(prefix), 60))
		}
	}
	return changed
}

func (p *Paste) repeats(i int, lead string) bool {
	_, below := cutPrefix(p.text(i+1), lead)
	_, above := cutPrefix(p.text(i-1), lead)
	return below || above
}

// dropRemark keeps a nested operator in the column where the reader of the text sees it.
func (p *Paste) dropRemark(line *plan.Line, lead string, nested bool) {
	rest := line.Text[len(lead):]
	if nested {
		line.Text = strings.Repeat(" ", utf8.RuneCountInString(lead)) + rest
	} else {
		line.Text = scan.Unindent(rest)
	}
	p.notify(line.Number, "This line starts with other text, which is left out: "+wording.Shorten(strings.Trim(lead, drawing), 60))
}

// leadIn returns what stands before the plan's text in line i, and whether that text is below the plan's top.
func (p *Paste) leadIn(i int, inPlan bool) (lead string, nested bool) {
	text := p.Lines[i].Text
	if scan.HasAnyPrefix(scan.Unindent(text), "-> ", "├─ ", "└─ ") {
		return "", false
	}
	if at := quotedPlanAt(text); at >= 0 && !inPlan { // within a plan, it is just a literal
		return beforeValue(text[:at]), false
	}
	at := branchAt(text)
	nested = at >= 0 && !planLike(text[:at]) && !holdsMoreLines(text[at:])
	if !nested {
		at = topAt(text, p.text(i-1), p.text(i+1), inPlan)
	}
	if at <= 0 || planLike(text[:at]) || strings.Trim(text[:at], drawing+"-") == "" {
		return "", false
	}
	lead = trimRight(text[:at])
	if nested {
		lead = strings.TrimRight(lead, drawing)
	}
	if strings.HasSuffix(trimRight(text), "|") { // the bar is a table's border
		lead = trimRight(strings.TrimSuffix(lead, "|"))
	}
	switch unquoted := strings.TrimRight(lead, `'"`); {
	case !scan.NestingOf(lead).Open():
		return lead, nested
	case inPlan:
		return "", false
	case unquoted != lead: // the string goes on below
		return beforeValue(unquoted), false
	case p.repeats(i, lead) && !isCode(lead): // some logs cut a thread's name in the middle of a bracket
		return lead, nested
	}
	return "", false
}

// holdsMoreLines reports whether text, from an operator on, is a plan that has lost its line breaks.
func holdsMoreLines(text string) bool {
	return strings.Contains(text, `\n `) || scan.Upper(scan.Unindent(scan.After(text, " -> ")))
}

// isCode reports whether a lead-in is no more than the start of a value, as in JSON or a row of Python.
func isCode(lead string) bool {
	return strings.Trim(lead, drawing+`-[{("'`) == "" || strings.Contains(lead, `"`)
}

// quotedPlanAt finds the quote that opens the first string of a printed value that holds plan text, or returns -1.
func quotedPlanAt(text string) int {
	first := -1
	for rest := text; ; {
		open := strings.IndexAny(rest, `'"`)
		if open < 0 || planLike(rest[:open]) {
			return -1
		}
		at := len(text) - len(rest) + open
		if at > 1 && isWord(text[at-1]) && isWord(text[at-2]) { // an apostrophe
			rest = rest[open+1:]
			continue
		}
		if first < 1 || strings.IndexByte("[{(", text[first-1]) < 0 { // after a bracket, the earlier string is of this value
			first = at
		}
		inside, after, closed := cutLiteral(rest[open+1:], rest[open])
		if closed && planLike(inside) && !strings.HasPrefix(scan.Unindent(after), ":") {
			return first
		}
		rest = after
	}
}

// beforeValue cuts text, which a quote follows, before the brackets and the name that belong to that value.
func beforeValue(text string) string {
	for text != "" && (isWord(text[len(text)-1]) || strings.IndexByte("[{(", text[len(text)-1]) >= 0) {
		text = text[:len(text)-1]
	}
	if isCode(text) {
		return ""
	}
	return trimRight(text)
}

// branchAt finds the arrow or the branch before an operator, or returns -1.
func branchAt(text string) int {
	for _, branch := range []string{"├─ ", "└─ "} {
		if at := strings.Index(text, branch); at >= 0 && isTrinoOperator(text[at+len(branch):]) {
			return at
		}
	}
	at := strings.Index(text, "->  ")
	if at < 0 {
		at = strings.Index(text, "-> ")
	}
	if at < 0 {
		return -1
	}
	// JSON's operator is an arrow too, but has one space after it and no figures.
	node := scan.Unindent(text[at+len("->"):])
	if scan.Upper(node) && (strings.HasPrefix(text[at:], "->  ") || planLike(node)) {
		return at
	}
	return -1
}

func isTrinoOperator(text string) bool {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r < utf8.RuneSelf && isLetter(byte(r)) })
	return scan.Upper(text) && (rest == "" || scan.HasAnyPrefix(rest, "[", "(", " =>", " Unnest"))
}

// topAt finds where the first line of a plan starts, or returns -1. Prose may quote such a line, so the
// lines above and below have to agree.
func topAt(text, above, below string, inPlan bool) int {
	first := len(text)
	found := func(at int) {
		if at >= 0 {
			first = min(first, at)
		}
	}
	follows := func(at int, parts ...string) bool {
		return at >= 0 && scan.ContainsAny(below, parts...)
	}
	if at := strings.Index(text, "Trino version: "); follows(at, "Queued: ", "Fragment ", "Output[") {
		found(at)
	}
	if at := strings.Index(text, "Queued: "); follows(at, "Fragment ") {
		found(at)
	}
	if at := strings.Index(text, "Fragment "); follows(at, "CPU: ", "Output layout: ", "Cost: ") && planLike(text[at:]) {
		found(at)
	}
	if at := strings.Index(text, "Output["); !inPlan && follows(at, "Layout: [") {
		found(at)
	} else if !inPlan && at >= 0 && strings.Contains(text[at:], " => [") { // the older style starts an operator with a dash
		found(len(strings.TrimSuffix(text[:at], "- ")))
	}
	if !planLike(above) {
		found(rootAt(text))
	}
	if !inPlan {
		found(jsonAt(text, below))
	}
	if first == len(text) {
		return -1
	}
	return first
}

// rootAt finds the name before a node's figures: the first capitalised word that no log's punctuation follows.
func rootAt(text string) int {
	head, figures, found := strings.Cut(text, "(cost=")
	if !found || !strings.Contains(figures, `\n`) && !strings.HasSuffix(strings.TrimRight(figures, ` '",;+|]}>`), ")") {
		return -1
	}
	for _, afterName := range []string{" (slice", " (Not-In)", " on ", " using ", " for ", "Scan "} {
		if at := strings.Index(head, afterName); at >= 0 {
			head = head[:at+len(scan.Before(afterName, " "))]
		}
	}
	// Go back over the words of the name.
	start := len(head)
	for start > 0 && (isWord(head[start-1]) || head[start-1] == ' ' || head[start-1] == ':' && scan.Digit(head[start:])) {
		start--
	}
	for at := start; at+2 < len(head); at++ {
		capitalised := scan.Upper(head[at:]) && head[at+1] >= 'a' || scan.HasAnyPrefix(head[at:], "XN ", "LD ", "S3 ", "CTE ")
		if capitalised && (at == start || head[at-1] == ' ') {
			return at
		}
	}
	return -1
}

// jsonAt finds the bracket that opens a plan in JSON.
func jsonAt(text, below string) int {
	at := -1
	for _, start := range []string{`[{"`, `{"`} {
		if i := strings.Index(text, start); i >= 0 && (at < 0 || i < at) && planLike(text[i:]) {
			at = i
		}
	}
	if end := trimRight(text); at < 0 && strings.HasSuffix(end, "{") && scan.ContainsAny(below, `"Plan"`, `"Query Text"`, `"0"`, `"id"`) {
		at = len(end) - 1
	}
	if at < 0 || strings.Contains(text[:at], `"`) {
		return -1
	}
	return at
}

// cutPrefix removes a prefix like the given one. Numbers, ids and the width of padding may differ.
func cutPrefix(text, like string) (rest string, found bool) {
	if like == "" {
		return text, false
	}
	rest = text
	for like != "" {
		var want, got string
		want, like = cutToken(scan.Unindent(like))
		got, rest = cutToken(scan.Unindent(rest))
		if !alike(want, got) {
			return text, false
		}
	}
	if scan.HasAnyPrefix(rest, " ", "\t") {
		rest = rest[1:]
	}
	return rest, true
}

// cutToken takes a word or else one byte.
func cutToken(text string) (token, rest string) {
	end := 0
	for end < len(text) && isWord(text[end]) {
		end++
	}
	end = min(max(end, 1), len(text))
	return text[:end], text[end:]
}

func alike(want, got string) bool {
	const digits = "0123456789"
	if _, letters := scan.Digits(want); letters == "" {
		return got != "" && strings.Trim(got, digits) == ""
	}
	return want == got || strings.ContainsAny(want, digits) && strings.ContainsAny(got, digits)
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isWord(c byte) bool { return isLetter(c) || c >= '0' && c <= '9' || c == '_' }
