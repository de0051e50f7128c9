package scan

import "strings"

// IsWholeQuery reports whether a line is a query from its verb to its semicolon. Its names and strings may look like
// any part of a plan.
func IsWholeQuery(text string) bool {
	return strings.HasSuffix(text, ";") &&
		HasAnyPrefix(text, "EXPLAIN ", "explain ", "SELECT ", "select ", "WITH ", "with ")
}
