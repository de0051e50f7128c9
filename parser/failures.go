package parser

// An error message between plans is either about a plan, as when a query ran out of memory and was then explained, or
// about another statement of a script. The second kind must not pass for the first, nor lend the plan its statement.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/wording"
)

// Omission is a statement or a query that stands among the plans and has none.
type Omission struct {
	Line  int
	Name  string // the statement, or the query's id; it may be empty
	Cause string
}

// Unanswered is the cause of an omission that no error message explains.
const Unanswered = "no plan follows the statement, which may have failed"

// failure is an error message, with the statement that stands right above it.
type failure struct {
	line      int
	message   string
	statement string
	// sqlEnd is the number of lines of SQL before the message, and sqlStart of those before the statement.
	sqlStart, sqlEnd int
}

// isError reports whether text starts an error message of an engine or of a driver.
func isError(text string) bool {
	if scan.HasAnyPrefix(text, "--", "Query Text:") {
		return false
	}
	if scan.HasAnyPrefix(text, "SQL Error", "Query exceeded ", "Query exhausted ", "Query timeout", "Query failed") {
		return true
	}
	if strings.Contains(scan.After(text, "Query "), " failed: ") {
		return true
	}
	for _, label := range []string{"ERROR:", "FATAL:", "PANIC:", "Exception: ", "Error: ", "Invalid operation: "} {
		if strings.Contains(text, label) && scan.Index(text, label) >= 0 {
			return true
		}
	}
	// Python names an exception with its module, and Trino an error with its code.
	name, _, found := strings.Cut(text, ": ")
	return found && !strings.Contains(name, " ") &&
		scan.ContainsAny(name, ".errors.", ".exceptions.", "EXCEEDED_", "_ERROR")
}

var errorFields = sqltext.Words("detail hint context error code query location process where")

// readError returns the message that lines start with, and how many it takes up.
func readError(lines []plan.Line) (message string, used int) {
	parts := []string{lines[0].Text}
	for used = 1; used < len(lines); used++ {
		text := lines[used].Text
		pointsAtFault := text == "^" || strings.HasPrefix(text, "LINE ") && scan.Digit(text[len("LINE "):])
		switch {
		case errorFields[strings.ToLower(scan.Detail(lines[used]).Key)]:
			parts = append(parts, text)
		case text != "" && !pointsAtFault:
			return strings.Join(parts, "\n"), used
		}
	}
	return strings.Join(parts, "\n"), used
}

// settleFailures gives each error to the plan that it is about, or else notes it as an omission. It returns the SQL
// without the statements of the second kind.
func (s *surroundings) settleFailures(failures []failure, sql []string, next *plan.Plan) (rest []string) {
	owner := cmp.Or(next, s.previous)
	planned := owner.SQL // the plan's own statement, if it has one apart from those that failed
	if planned == "" && len(failures) > 0 {
		planned = strings.Join(sql[failures[len(failures)-1].sqlEnd:], "\n")
	}
	planned = oneLine(planned)
	kept := 0
	for i, f := range failures {
		about := owner
		if f.statement == "" && f.sqlEnd == 0 { // nothing else has been run since the previous plan
			about = cmp.Or(s.previous, next)
		}
		hasRival := planned != "" || i < len(failures)-1
		if f.concerns(about, planned, hasRival) {
			about.Error = cmp.Or(about.Error, f.message)
			about.Notify(f.line, "An error message was pasted with the plan: "+excerpt(f.message))
			continue
		}
		s.omit(owner, Omission{f.line, excerpt(f.statement), "the statement failed with “" + excerpt(f.message) + "”"})
		rest, kept = append(rest, sql[kept:f.sqlStart]...), f.sqlEnd
	}
	return slices.Concat(rest, sql[kept:])
}

// concerns reports whether the error is about a plan. A statement that got as far as its actual rows did not fail.
func (f failure) concerns(p *plan.Plan, planned string, hasRival bool) bool {
	fromScript := strings.HasPrefix(f.message, "psql:")
	switch {
	case p.Analyzed && fromScript:
		return false
	case f.statement == "", !hasRival:
		return true
	}
	return !p.Analyzed && strings.HasSuffix(withoutExplain(planned), withoutExplain(f.statement))
}

// withoutExplain writes a statement so that it is the same with or without EXPLAIN.
func withoutExplain(statement string) string {
	words := strings.Fields(strings.ToLower(strings.TrimRight(statement, "; \n")))
	start := slices.IndexFunc(words, func(word string) bool {
		return statementStarts[word] && word != "explain" && word != "analyze"
	})
	return strings.Join(words[max(start, 0):], " ")
}

func (s *surroundings) omit(neighbour *plan.Plan, o Omission) {
	s.omissions = append(s.omissions, o)
	subject := "There is no plan here"
	if o.Name != "" {
		subject = "There is no plan for " + strings.TrimSuffix(o.Name, ";")
	}
	neighbour.Notify(o.Line, subject+": "+o.Cause+".")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func excerpt(text string) string {
	const longest = 300
	return oneLine(wording.Shorten(text, longest))
}
