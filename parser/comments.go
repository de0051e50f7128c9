package parser

// Tools such as dbt and Looker put a comment before each statement. It is part of the SQL, and may name the query.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// leadingComments finds the end of the comments that start at a line, and whether they go with a statement: one that
// starts on the line at which they end, or that came before them.
func leadingComments(lines []plan.Line, start int, afterStatement bool) (end int, belong bool) {
	open, isBlock := false, false
	for end = start; end < len(lines) && lines[end].Text != scan.Break; end++ {
		text, _ := cutPrompt(lines[end].Text)
		if strings.HasPrefix(text, "/*") && !open {
			open, isBlock = true, true
		}
		if open {
			var closed bool
			_, text, closed = strings.Cut(text, "*/")
			text, open = strings.TrimSpace(text), !closed
		} else if end == start && !strings.HasPrefix(text, "-- ") {
			break
		}
		if text != "" && !strings.HasPrefix(text, "--") {
			return end, (end > start || isBlock) && startsStatement(text)
		}
	}
	return end, isBlock && !open && afterStatement
}
