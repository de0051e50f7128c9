package session

// The course and the playground. A lesson is a document like any other: its plan is the text, and its question is in
// the view, so that a reload, a link and the history all keep it.

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/internal/course"
	"github.com/planscope/planscope/render/cluster"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/panel"
)

// listLessons writes the courses, and the gallery under them.
func listLessons(c *call) error {
	return c.dialog(func(w *panel.Panel) {
		course.WriteContents(&w.Writer, strings.Fields(c.Passed))
		w.Lessons()
	})
}

// startLesson takes the id of a course's lesson, and answers with the document to open.
func startLesson(c *call) error {
	lesson := course.Find(c.Argument)
	if lesson == nil {
		return fmt.Errorf("the course has no lesson %q", c.Argument)
	}
	c.parts["text"] = lesson.Plan
	*c.view = View{Lesson: lesson.ID, Question: lesson.Question, HideFindings: true}
	if lesson.Unfolded() {
		c.view.Expand = graph.All
	}
	return nil
}

// finishLesson shows what Planscope makes of a lesson's plan, once that can no longer give the answer away.
func (c *call) finishLesson() {
	if c.view.Lesson == "" {
		return
	}
	if right, _ := c.attempt(); right {
		c.view.HideFindings = false
	}
}

// lessonPanel writes a lesson in the place of the overview. Over an operator's details, it writes the question only
// if the click was an answer.
func (c *call) lessonPanel(w *panel.Panel, lesson *course.Lesson, isOverview bool) {
	if isOverview {
		lesson.WriteText(&w.Writer, c.sides[0].plan)
	} else if !c.view.Question.WantsClick() {
		return
	}
	c.question(w)
	right, _ := c.attempt()
	lesson.WriteEnd(&w.Writer, right)
}

// playground takes a setup. An embed shows the playground alone, and the workbench in its dialog.
func playground(c *call) error {
	setup, err := cluster.ReadSetup(c.Argument)
	if err != nil {
		return err
	}
	c.parts["playground"] = string(cluster.Playground(setup))
	c.parts["dialog"] = "<h2>Playground</h2>" + c.parts["playground"]
	return nil
}

// addStyle sends one more style sheet with the first markup that needs it, so that the page's first script need not
// hold it.
func (c *call) addStyle() {
	side := c.parts["side"]
	if c.parts["dialog"] != "" || cluster.IsIn(side) || side != "" && c.view.Question.Text != "" {
		c.parts["style"] = cluster.Style + figure.ChoiceStyle + course.Style
	}
}
