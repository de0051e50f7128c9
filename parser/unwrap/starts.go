package unwrap

// The functions in this file find the place in a line where a plan's own grammar surely starts.

import (
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/parser/scan"
)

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
	fragment := strings.Index(text, "Fragment ")
	if follows(fragment, "CPU: ", "Output layout: ", "Cost: ") && planLike(text[fragment:]) {
		found(fragment)
	}
	if at := strings.Index(text, "Output["); !inPlan && follows(at, "Layout: [") {
		found(at)
	} else if !inPlan && at >= 0 && strings.Contains(text[at:], " => [") {
		found(len(strings.TrimSuffix(text[:at], "- "))) // the older style starts an operator with a dash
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
	for start > 0 &&
		(isWord(head[start-1]) || head[start-1] == ' ' || head[start-1] == ':' && scan.Digit(head[start:])) {
		start--
	}
	for at := start; at+2 < len(head); at++ {
		capitalised := scan.Upper(head[at:]) && head[at+1] >= 'a' ||
			scan.HasAnyPrefix(head[at:], "XN ", "LD ", "S3 ", "CTE ")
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
	end := trimRight(text)
	if at < 0 && strings.HasSuffix(end, "{") && scan.ContainsAny(below, `"Plan"`, `"Query Text"`, `"0"`, `"id"`) {
		at = len(end) - 1
	}
	if at < 0 || strings.Contains(text[:at], `"`) {
		return -1
	}
	return at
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
		// An earlier string that follows a bracket is part of the same value.
		if first < 1 || strings.IndexByte("[{(", text[first-1]) < 0 {
			first = at
		}
		inside, after, closed := cutLiteral(rest[open+1:], rest[open])
		if closed && planLike(inside) && !strings.HasPrefix(scan.Unindent(after), ":") {
			return first
		}
		rest = after
	}
}
