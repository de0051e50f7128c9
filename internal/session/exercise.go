package session

import (
	"strings"

	"github.com/planscope/planscope/internal/exercise"
)

// makeExercise takes a command and then the form's fields, with a NUL between any two. Without a command it starts a
// form from the view. "done" answers with the view that has the exercise, and any other with the next form.
func makeExercise(c *call) error {
	selected := c.selected()
	c.forgetAttempt()
	if err := c.load(); err != nil { // without the plan that a choice brought
		return err
	}
	v, fields := c.view, strings.Split(c.Argument, "\x00")
	command, draft := fields[0], exercise.Read(fields[1:])
	switch command {
	case "":
		draft.Questions = v.authored().Questions()
		draft.HideFindings = v.HideFindings || len(draft.Questions) == 0
	case "done":
		if err := draft.Finish(c.plans()); err != nil {
			return err
		}
		v.setQuestions(draft.Questions)
		v.HideFindings, v.Revealed = draft.HideFindings, false
		v.Tab, v.Step = "", 0
		c.forgetAttempt() // the selection may be an answer now
		return nil
	}
	edited := draft.Edit(command)
	form := exercise.Form{Draft: draft, Plans: c.plans(), Selected: selected, Edited: edited}
	c.parts["form"], c.parts["style"] = string(form.Write()), exercise.Style
	return nil
}
