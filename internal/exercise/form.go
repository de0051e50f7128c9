package exercise

import (
	"cmp"
	_ "embed"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Style is the form's style sheet.
//
//go:embed form.css
var Style string

// A longer menu is of no use. In a larger plan, the author selects the operator first.
const mostOptions = 500

// Form is a draft, and what it is about.
type Form struct {
	Draft
	Plans    []*plan.Plan   // one, or the two of a comparison
	Selected *plan.Operator // or nil
	Edited   int            // the index of the question that gets the focus, or -1
}

// Write writes the fields that Read takes, and the buttons whose commands Edit takes.
func (f Form) Write() markup.Raw {
	var w markup.Writer
	w.Add(`<h2>Make an exercise</h2><form class="authoring"><p><label><input type="checkbox" name="hide"{}> `+
		`Hide the findings until the student reveals them</label></p>`, markup.If(f.HideFindings, " checked"))
	for i, q := range f.Questions {
		w.Add(`<fieldset><legend>Question {}</legend>`, i+1)
		isNew := i == f.Edited && len(q.Choices) <= 2
		field(&w, "question", "Ask", q.Text, isNew)
		if len(q.Choices) == 0 {
			f.click(&w, q)
		}
		for j, choice := range q.Choices {
			f.choice(&w, j, choice, i == f.Edited && !isNew && j == len(q.Choices)-1)
		}
		w.Add(`<p class="buttons">`)
		if len(q.Choices) > 0 {
			w.Add(`<button type="button" value="choice {}">Add a choice</button>`, i)
		}
		w.Add(`<button type="button" value="remove {}">Remove the question</button></p></fieldset>`, i)
	}
	w.Add(`<h3>Add a question</h3><p class="buttons"><button type="button" value="click"{}>Click the cause</button>`+
		`<button type="button" value="predict">Predict</button><button type="button" value="fix">Choose a fix</button></p>`+
		`<p class="quiet">The student clicks an operator, or picks one of your choices: which side moves, how many rows, `+
		`or what to change. A choice can then show the plan that followed from it.</p>`+
		`<p class="problem"></p><p><button type="button" class="primary" value="done">Done</button></p></form>`,
		markup.If(f.Edited < 0, " autofocus"))
	return w.Raw()
}

func field(w *markup.Writer, name, label, value string, focused bool) {
	w.Add(`<label>{} <input name="{}" value="{}" autocomplete="off"{}></label>`,
		label, name, value, markup.If(focused, " autofocus"))
}

// click writes the fields of a question that an operator answers.
func (f Form) click(w *markup.Writer, q figure.Question) {
	w.Add(`<label>The right operator <select name="answer">`)
	f.options(w, q)
	w.Add(`</select></label>`)
	answer := cmp.Or(q.Answer, notChosen)
	field(w, "reply", "If right, say", replyTo(q, answer), false)
	// These come from an exercise that was written in HTML or on the command line.
	for _, note := range q.Feedback {
		if note.Operator != "" && note.Operator != answer {
			w.Add(`<input type="hidden" name="operator" value="{}">`, note.Operator)
			field(w, "reply", "To a click on "+note.Operator+", say", note.Text, false)
		}
	}
	w.Add(`<input type="hidden" name="operator">`)
	field(w, "reply", "If wrong, say", replyTo(q, ""), false)
}

func replyTo(q figure.Question, operator string) string {
	for _, note := range q.Feedback {
		if note.Operator == operator {
			return note.Text
		}
	}
	return ""
}

func (f Form) options(w *markup.Writer, q figure.Question) {
	right := q.Right(f.Plans)
	chosen := right
	if q.Answer == "" {
		chosen = f.Selected
	}
	w.Add(`<option></option>`)
	for side, p := range f.Plans {
		prefix := markup.If(side == 1, after)
		for _, op := range p.Operators {
			if op.Index >= mostOptions && op != chosen {
				continue
			}
			reference := strconv.Itoa(op.Index + 1)
			if op == right {
				reference = q.Answer // a name may stand for several operators
			}
			w.Add(`<option value="{}{}"{}>{}. {} ({}{})</option>`, prefix, reference, markup.If(op == chosen, " selected"),
				op.Index+1, wording.Title(op), op.Stage.Name, markup.If(side == 1, ", after"))
		}
	}
}

func (f Form) choice(w *markup.Writer, index int, choice figure.Choice, focused bool) {
	w.Add(`<div class="choice">`)
	field(w, "choice", "Choice "+strconv.Itoa(index+1), choice.Text, focused)
	w.Add(`<label><input type="checkbox" name="right"{}> Right</label>`, markup.If(choice.Right, " checked"))
	field(w, "feedback", "Then say", choice.Feedback, false)
	// A comparison has no room for a third plan. A parser drops the first line break of a textarea.
	w.Add("<details{}{}><summary>Then show a plan</summary><textarea name=\"plan\" wrap=\"off\" spellcheck=\"false\" "+
		"aria-label=\"The plan after choice {}\" placeholder=\"Paste the plan of the run after this choice\">\n{}"+
		"</textarea></details></div>",
		markup.If(choice.Plan != "", " open"), markup.If(len(f.Plans) > 1, " hidden"), index+1, choice.Plan)
}
