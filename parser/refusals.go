package parser

import (
	"errors"
	"fmt"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

var (
	errEmpty    = errors.New("the input is empty; paste the output of EXPLAIN or EXPLAIN ANALYZE")
	errSQL      = errors.New("this is SQL without its plan; run it with EXPLAIN or EXPLAIN ANALYZE in front, and paste the result")
	errTypeIO   = errors.New("this is the output of EXPLAIN (TYPE IO), which lists tables and holds no plan; run plain EXPLAIN or EXPLAIN ANALYZE")
	errValidate = errors.New("this looks like the output of EXPLAIN (TYPE VALIDATE), which holds no plan; run plain EXPLAIN or EXPLAIN ANALYZE")
	errNoPlan   = errors.New("this is not a plan that Planscope knows; paste the output of EXPLAIN from Trino, Greenplum, Redshift or PostgreSQL")
)

// otherFormat refuses the formats that are not read. Parts of them look like text, so it comes first.
func otherFormat(lines []plan.Line) error {
	for _, line := range lines {
		var format string
		switch text := line.Text; {
		case strings.HasPrefix(text, "digraph "):
			format = "GRAPHVIZ"
		case strings.HasPrefix(text, "<explain "):
			format = "XML"
		case strings.HasPrefix(text, "- Plan:"):
			format = "YAML"
		default:
			continue
		}
		return plan.AtLine(line.Number, fmt.Errorf(
			"line %d starts a plan in FORMAT %s, which is not read; run it with FORMAT TEXT", line.Number, format))
	}
	return nil
}

// noPlan says what the input is instead.
func noPlan(lines []plan.Line, engine plan.Engine) error {
	cause := errEmpty
	for _, line := range lines {
		text, _ := cutPrompt(line.Text)
		switch {
		case text == "" || text == scan.Break:
		case scan.ContainsAny(text, "ERROR:", "FATAL:", " failed: ", "SQL Error", "Exception: ", "Error: "):
			return plan.AtLine(line.Number, fmt.Errorf(
				"line %d is an error message, not a plan: %q; fix the query and run EXPLAIN again",
				line.Number, wording.Shorten(text, 120)))
		case startsStatement(text):
			cause = errSQL
		case strings.Trim(text, `"`) == "true":
			cause = errValidate
		case errors.Is(cause, errEmpty):
			cause = errNoPlan
		}
	}
	if engine != "" && errors.Is(cause, errNoPlan) {
		return fmt.Errorf("no %s plan was found; choose another engine, or let Planscope detect it", profile.For(engine).Name)
	}
	return cause
}
