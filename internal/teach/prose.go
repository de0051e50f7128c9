package teach

// The parts from which a walk's sentences are made.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// prose is a step's sentences.
type prose []string

// say adds a sentence, unless one of its parts is empty: what the plan does not show is left unsaid.
func (p *prose) say(format string, parts ...string) {
	if slices.Contains(parts, "") {
		return
	}
	args := make([]any, len(parts))
	for i, part := range parts {
		args[i] = part
	}
	*p = append(*p, fmt.Sprintf(format, args...))
}

// with adds a clause to a phrase, if the clause has its subject: with("its rows", "by", keys).
func with(phrase, link, subject string) string {
	if subject == "" {
		return phrase
	}
	return phrase + " " + link + " " + subject
}

// count words a number of rows, and is empty if that is unknown.
func count(rows plan.Figure, measured bool) string {
	switch {
	case !rows.Known():
		return ""
	case measured:
		return rows.Rows()
	}
	return "an estimated " + rows.Rows()
}

// output words the rows that op returns, and is empty if the plan has no more than a placeholder for them.
func output(op *plan.Operator) string {
	if op.RoughEstimate && !op.Rows.Known() {
		return ""
	}
	return count(op.Output(), op.Rows.Known())
}

// filter words op's condition, and is empty if it has none.
func filter(op *plan.Operator) string {
	if op.Where == nil {
		return ""
	}
	text := op.Where.Text
	if op.Where.Kind == plan.Opaque && strings.Count(text, "(") > strings.Count(text, ")") {
		return "a condition holds that is cut short in the paste"
	}
	return wording.Expression(op.Where)
}

// shared reports whether several workers are known to run the stage.
func shared(s *plan.Stage) bool {
	return s.Placement != "" && s.Placement != plan.Single && s.Placement != plan.External && s.Workers.Value != 1
}

// who names what runs op, at the start of a sentence.
func (w *Walk) who(op *plan.Operator) string {
	switch s := op.Stage; {
	case s.Placement == plan.External:
		return s.Distribution
	case s.Coordinator:
		return wording.Capitalize(w.profile.Coordinator)
	case shared(s):
		return "Each " + w.profile.Worker
	case s.Placement == "" || w.plan.Engine == plan.Postgres: // whose one stage may have several processes
		return w.profile.Name
	}
	return "One " + w.profile.Worker
}

// itsRows names the rows that one of op's workers has.
func itsRows(op *plan.Operator) string {
	if shared(op.Stage) {
		return "its rows"
	}
	return "the rows"
}

// source names op's rows by their CTEs and tables.
func (w *Walk) source(op *plan.Operator) string { return wording.Rows(w.lineage, op) }
