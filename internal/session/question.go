package session

// A question beside the graph. The reader's attempt is part of the view: the selected operator, or the choice.

import "github.com/planscope/planscope/render/panel"

// takeChoice takes a choice's number. The plan that comes with it takes the place of the last choice's.
func takeChoice(c *call) {
	v := c.view
	v.Choice, v.Side, v.Selected, v.Finding, v.Step = c.number(), 0, "", "", 0
	v.Folds = v.Folds[:min(len(v.Folds), 1)]
}

// turnToQuestion takes a question's index. What answered the last one must not answer this one.
func turnToQuestion(c *call) {
	takeChoice(c)
	c.view.Asked, c.view.Choice = c.number(), 0
}

func revealFindings(c *call) {
	v := c.view
	v.HideFindings, v.Revealed = false, v.Revealed || v.HideFindings
}

// attempt says whether the reader has answered rightly, and what to tell them.
func (c *call) attempt() (right bool, reply string) {
	q, op := c.view.asking(), c.selected()
	choice := q.Choice(c.view.Choice)
	switch {
	case q.WantsClick() && op != nil:
		return q.Reply(op, c.view.Side)
	case q.WantsClick():
		return false, "Click an operator to answer."
	case choice.Text == "":
		return false, ""
	}
	return choice.Right, choice.Reply()
}

func (c *call) question(w *panel.Panel) {
	q := c.view.asking()
	if q.Text == "" {
		return
	}
	right, reply := c.attempt()
	w.Add(`<div class="note question"><b>{}</b> `, q.Prompt(c.plans()))
	q.WriteChoices(&w.Writer, c.view.Choice)
	w.Add(`<span class="reply" role="status" data-right="{}">{}</span>`, right, reply)
	c.view.authored().WriteSteps(&w.Writer, c.view.Asked)
	w.Add(`</div>`)
}

// forgetAttempt takes out of the view what the author did to try their own question, before the view is shared.
func (c *call) forgetAttempt() {
	if v := c.view; v.Question.Text != "" {
		v.Side, v.Selected, v.Finding, v.Folds, v.From, v.Choice = 0, "", "", nil, 0, 0
		v.Asked, v.HideFindings, v.Revealed = 0, v.HideFindings || v.Revealed, false
		v.HideFindings = v.HideFindings || v.Lesson != "" // which a right answer revealed
	}
}
