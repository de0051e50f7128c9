package figure

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

// Authored is what the author of a page or a course adds to a plan.
type Authored struct {
	HideFindings bool
	Notes        []Note
	Question     Question
	More         []Question // that follow Question, and are asked one at a time
}

// Questions lists all that are asked, in their order.
func (a Authored) Questions() []Question {
	if a.Question.Text == "" {
		return a.More
	}
	return append([]Question{a.Question}, a.More...)
}

// Asking returns the question with the given index, or else the zero Question.
func (a Authored) Asking(index int) Question {
	if all := a.Questions(); index >= 0 && index < len(all) {
		return all[index]
	}
	return Question{}
}

// Note is a remark that is pinned to an operator. Links store it, so its fields keep their names and meanings.
type Note struct {
	Operator string `json:"operator"` // as Find takes it
	Text     string `json:"text"`
	Side     int    `json:"side,omitempty"` // 1 for the second plan of a comparison
}

// Find returns the first operator that has the reference as its number, table, name or title, or else nil.
func Find(p *plan.Plan, reference string) *plan.Operator {
	i := slices.IndexFunc(p.Operators, func(op *plan.Operator) bool { return refersTo(reference, op) })
	if i < 0 {
		return nil
	}
	return p.Operators[i]
}

func refersTo(reference string, op *plan.Operator) bool {
	if reference == "" {
		return false
	}
	// Only a digit can start a number, and a failed conversion would allocate for every operator.
	if reference[0] >= '0' && reference[0] <= '9' {
		if number, err := strconv.Atoi(reference); err == nil {
			return number == op.Index+1
		}
	}
	is := func(name string) bool { return strings.EqualFold(name, reference) }
	if len(reference) > len(op.Name) && strings.EqualFold(reference[:len(op.Name)], op.Name) {
		if is(wording.Title(op)) || is(op.Name+" "+op.Subject) || is(op.Name+" on "+op.Subject) {
			return true
		}
	}
	return is(op.Table) || is(op.Name)
}

// Pinned returns the operator of a note among the one or two plans that are shown, or nil.
func (n Note) Pinned(plans []*plan.Plan) *plan.Operator {
	if n.Side < 0 || n.Side >= len(plans) {
		return nil
	}
	return Find(plans[n.Side], n.Operator)
}

// Place names where a note is pinned, or says that it could not be. It is empty for a note on the whole plan.
func (n Note) Place(plans []*plan.Plan) string {
	op := n.Pinned(plans)
	switch {
	case n.Operator == "":
		return ""
	case op == nil:
		return "The plan has no operator “" + n.Operator + "”"
	case n.Side == 1:
		return wording.Title(op) + " (after)"
	}
	return wording.Title(op)
}

// Tags gives the cards' tags: the notes, and what a comparison, if there is one, says of the other operators.
// Tags decide which operators get cards, so they must never depend on a question's answer or feedback.
func (a Authored) Tags(plans []*plan.Plan, comparison *compare.Comparison) map[*plan.Operator]graph.Tag {
	tags := map[*plan.Operator]graph.Tag{}
	if comparison != nil && !a.HideFindings {
		tags = panel.Tags(comparison)
	}
	for _, note := range a.Notes {
		if op := note.Pinned(plans); op != nil {
			tags[op] = graph.Tag{Class: graph.Noted, Text: "“" + note.Text + "”"}
		}
	}
	return tags
}

// Paragraphs gives the questions and the notes as plain text, for a document that cannot be clicked.
func (a Authored) Paragraphs(plans []*plan.Plan) []string {
	var paragraphs []string
	for _, q := range a.Questions() {
		paragraphs = append(paragraphs, q.Prompt(plans))
		for i, choice := range q.Choices {
			paragraphs = append(paragraphs, "("+strconv.Itoa(i+1)+") "+choice.Text)
		}
	}
	for _, note := range a.Notes {
		if place := note.Place(plans); place != "" {
			note.Text = place + ": " + note.Text
		}
		paragraphs = append(paragraphs, note.Text)
	}
	return paragraphs
}
