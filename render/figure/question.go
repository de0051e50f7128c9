package figure

// One kind of question serves an author's exercise and the course, in a figure and in the workbench. The reader either
// clicks an operator, or takes one of several choices. A choice may bring a plan, which is then compared with the
// first: that is how a prediction is checked, and how a fix is seen to work or not.

import (
	_ "embed"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// ChoiceStyle is the style sheet for what WriteChoices and WriteSteps write.
//
//go:embed choices.css
var ChoiceStyle string

// Question is answered by one of its choices, or by a click on an operator if it has none. Without a text there is
// no question. Links store it, so its fields keep their names and meanings.
type Question struct {
	Text     string   `json:"text"`
	Answer   string   `json:"answer"` // as Find takes it; every operator that it names is right
	Side     int      `json:"side,omitempty"`
	Feedback []Note   `json:"feedback,omitempty"` // one without an operator is for any other wrong click
	Choices  []Choice `json:"choices,omitempty"`
}

// Choice is one answer that a question offers: a prediction, or a fix. Links store it too.
type Choice struct {
	Text     string `json:"text"`
	Right    bool   `json:"right,omitempty"`
	Feedback string `json:"feedback,omitempty"`
	Plan     string `json:"plan,omitempty"` // what the engine printed afterwards; only who takes this choice sees it
}

// WantsClick reports whether there is a question, and an operator answers it.
func (q Question) WantsClick() bool { return q.Text != "" && len(q.Choices) == 0 }

// Choice returns the choice with the given number, from 1, or else the zero Choice.
func (q Question) Choice(number int) Choice {
	if number < 1 || number > len(q.Choices) {
		return Choice{}
	}
	return q.Choices[number-1]
}

// Reply is what a reader who takes the choice is told.
func (c Choice) Reply() string {
	switch {
	case c.Right && c.Feedback == "":
		return "Right."
	case c.Right:
		return "Right. " + c.Feedback
	case c.Feedback == "":
		return "No. Try another."
	}
	return "No. " + c.Feedback
}

// Right returns the first operator that answers the question, or nil.
func (q Question) Right(plans []*plan.Plan) *plan.Operator {
	return Note{Operator: q.Answer, Side: q.Side}.Pinned(plans)
}

// Reply tells a reader who chose op, in the plan on the given side, whether that is right.
func (q Question) Reply(op *plan.Operator, side int) (right bool, reply string) {
	right = side == q.Side && refersTo(q.Answer, op)
	i := slices.IndexFunc(q.Feedback, func(n Note) bool { return side == q.Side && refersTo(n.Operator, op) })
	if i < 0 && !right {
		i = slices.IndexFunc(q.Feedback, func(n Note) bool { return n.Operator == "" })
	}
	reply = "Not " + wording.Title(op) + "."
	if right {
		reply = "Right: " + wording.Title(op) + "."
	}
	switch {
	case i >= 0:
		reply += " " + q.Feedback[i].Text
	case !right:
		reply += " Try another."
	}
	return right, reply
}

// Prompt is the question, with why it cannot be answered if that is so.
func (q Question) Prompt(plans []*plan.Plan) string {
	switch {
	case q.WantsClick() && q.Right(plans) == nil:
		return q.Text + " (The plan has no operator “" + q.Answer + "”, so no answer is right.)"
	case !q.WantsClick() && !slices.ContainsFunc(q.Choices, func(c Choice) bool { return c.Right }):
		return q.Text + " (No choice is marked as right.)"
	}
	return q.Text
}

// WriteChoices writes a button for each choice. chosen is the number of the one that the reader took, or 0.
// The replies are in attributes, so that nothing shows them unasked and a figure needs no download to answer.
func (q Question) WriteChoices(w *markup.Writer, chosen int) {
	if len(q.Choices) == 0 {
		return
	}
	w.Add(`<div class="ps-choices" role="group" aria-label="Your answer">`)
	for i, choice := range q.Choices {
		w.Add(`<button type="button" data-act="choose" data-arg="{}" aria-pressed="{}" `, i+1, i+1 == chosen)
		w.Add(`data-right="{}" data-reply="{}"{}>{}</button> `,
			choice.Right, choice.Reply(), markup.If(choice.Plan != "", " data-plan"), choice.Text)
	}
	w.Add(`</div>`)
}

// WriteSteps writes the buttons that lead from the question with the given index to its neighbours, if it has any.
func (a Authored) WriteSteps(w *markup.Writer, asked int) {
	count := len(a.Questions())
	if count < 2 {
		return
	}
	w.Add(`<div class="ps-steps"><span>Question {} of {}</span>`, asked+1, count)
	if asked > 0 {
		w.Add(`<button type="button" data-act="ask" data-arg="{}" aria-label="Previous question">Previous</button>`, asked-1)
	}
	if asked+1 < count {
		w.Add(`<button type="button" data-act="ask" data-arg="{}">Next question</button>`, asked+1)
	}
	w.Add(`</div>`)
}
