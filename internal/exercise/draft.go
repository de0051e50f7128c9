// Package exercise is the form behind "Make an exercise".
//
// The form itself holds the draft. Each of its buttons sends all the fields, and gets back a new form with one part
// more or less, so the page needs to know nothing of questions.
package exercise

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

// Draft is an exercise that is being written. Its questions may still lack anything.
type Draft struct {
	HideFindings bool
	Questions    []figure.Question
}

const (
	after     = "after:" // starts the value of an operator that is in the second plan of a comparison
	notChosen = "?"      // stands for the right operator while there is none, so that its reply is kept
)

// Read takes the form's fields in their order, each name followed by its value. A "question" or a "choice" starts a
// new one, and the fields that follow are about it.
func Read(fields []string) (d Draft) {
	q, choice := &figure.Question{}, &figure.Choice{}
	operator := ""
	for i := 0; i+1 < len(fields); i += 2 {
		text := strings.TrimSpace(fields[i+1])
		switch fields[i] {
		case "hide":
			d.HideFindings = true
		case "question":
			d.Questions = append(d.Questions, figure.Question{Text: text})
			q = &d.Questions[len(d.Questions)-1]
		case "answer":
			q.Answer = strings.TrimPrefix(text, after)
			if q.Answer != text {
				q.Side = 1
			}
			operator = cmp.Or(q.Answer, notChosen)
		case "operator":
			operator = text
		case "reply":
			if text != "" {
				q.Feedback = append(q.Feedback, figure.Note{Operator: operator, Text: text})
			}
		case "choice":
			q.Choices = append(q.Choices, figure.Choice{Text: text})
			choice = &q.Choices[len(q.Choices)-1]
		case "right":
			choice.Right = true
		case "feedback":
			choice.Feedback = text
		case "plan":
			if text != "" {
				choice.Plan = fields[i+1] // whose indentation matters
			}
		}
	}
	return d
}

// Edit carries out a button's command, and returns the index of the question that it added or added to, or else -1.
func (d *Draft) Edit(command string) (edited int) {
	verb, number, _ := strings.Cut(command, " ")
	i, err := strconv.Atoi(number)
	exists := err == nil && i >= 0 && i < len(d.Questions)
	switch {
	case verb == "click":
		d.Questions = append(d.Questions, figure.Question{Text: "Which operator is the cause?"})
	case verb == "predict":
		d.Questions = append(d.Questions, figure.Question{Choices: make([]figure.Choice, 2)})
	case verb == "fix":
		d.Questions = append(d.Questions, figure.Question{Text: "Which fix helps most?", Choices: make([]figure.Choice, 2)})
	case verb == "choice" && exists:
		d.Questions[i].Choices = append(d.Questions[i].Choices, figure.Choice{})
		return i
	case verb == "remove" && exists:
		d.Questions = append(d.Questions[:i], d.Questions[i+1:]...)
		return -1
	default:
		return -1
	}
	return len(d.Questions) - 1
}

// Finish drops the choices that were left blank, and refuses a question that a student could not answer.
func (d *Draft) Finish(plans []*plan.Plan) error {
	for i := range d.Questions {
		if err := finish(&d.Questions[i], plans); err != nil {
			return fmt.Errorf("question %d %w", i+1, err)
		}
	}
	return nil
}

func finish(q *figure.Question, plans []*plan.Plan) error {
	switch {
	case q.Text == "":
		return errors.New("has no text")
	case q.WantsClick() && q.Right(plans) == nil:
		return errors.New("needs its right operator")
	case q.WantsClick():
		return nil
	}
	var choices []figure.Choice
	for i, choice := range q.Choices {
		if choice == (figure.Choice{}) {
			continue
		}
		if choice.Text == "" {
			return fmt.Errorf("has no text in choice %d", i+1)
		}
		if err := checkPlan(choice.Plan, plans[0]); err != nil {
			return fmt.Errorf("has a plan in choice %d that cannot be shown: %w", i+1, err)
		}
		choices = append(choices, choice)
	}
	if len(choices) < 2 {
		return errors.New("needs two choices or more")
	}
	if !slices.ContainsFunc(choices, func(c figure.Choice) bool { return c.Right }) {
		return errors.New("needs a choice that is ticked as right")
	}
	q.Choices = choices
	return nil
}

// checkPlan does now what a student's choice will do.
func checkPlan(text string, before *plan.Plan) error {
	if text == "" {
		return nil
	}
	report, err := planscope.Read(text, "")
	if err == nil {
		_, err = planscope.Compare(before, report.Plans[0])
	}
	return err
}
