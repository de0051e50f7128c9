// Package course is a short course for each engine, made of the gallery's plans and of an exercise's questions.
//
// The lessons are prose, so they are kept in course.txt. A line "= Engine" starts a course. A lesson is a paragraph of
// "field: value" lines, where an indented line continues the one before it and | separates the parts of a value:
//
//	ID: title                        the first line; browsers keep progress by the ID, so it never changes
//	plan: file                       of internal/teach/lessons
//	show: what                       "workers", "playground", or the operator whose workers are drawn
//	fold: to fit                     the plan is too large to unfold, although a click answers
//	say: text                        a paragraph
//	ask: text                        the question, which is followed by either
//	right: text | feedback | file    its choices; the file is the plan afterwards, if there is one
//	wrong: text | feedback
//	answer: operator | feedback      or what a click is told
//	not: operator | feedback
//	else: feedback
package course

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/render/figure"
)

//go:embed course.txt
var source string

// Lesson is a plan, a few sentences about it, and a question.
type Lesson struct {
	ID, Title  string
	Plan       string // the text that the engine printed
	Question   figure.Question
	fits       bool // the graph is folded to fit, whatever the question
	show       string
	paragraphs []string
	course     *Course
}

// Course is one engine's lessons, in order.
type Course struct {
	Engine  string
	Lessons []*Lesson
}

var courses []*Course

// All lists the courses. It reads them on first use, since most visits need none.
func All() []*Course {
	if courses != nil {
		return courses
	}
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSpace(source), "\n  ", " "), "\n\n") {
		engine, startsCourse := strings.CutPrefix(paragraph, "= ")
		if startsCourse {
			courses = append(courses, &Course{Engine: engine})
			continue
		}
		current := courses[len(courses)-1]
		lesson := &Lesson{course: current}
		for line := range strings.SplitSeq(paragraph, "\n") {
			lesson.read(line)
		}
		current.Lessons = append(current.Lessons, lesson)
	}
	return courses
}

func (l *Lesson) read(line string) {
	field, value, _ := strings.Cut(line, ": ")
	first, rest, _ := strings.Cut(value, " | ")
	feedback, file, _ := strings.Cut(rest, " | ")
	q := &l.Question
	switch field {
	case "plan":
		l.Plan = planOf(value)
	case "show":
		l.show = value
	case "fold":
		l.fits = true
	case "say":
		l.paragraphs = append(l.paragraphs, value)
	case "ask":
		q.Text = value
	case "right", "wrong":
		choice := figure.Choice{Text: first, Right: field == "right", Feedback: feedback, Plan: planOf(file)}
		q.Choices = append(q.Choices, choice)
	case "answer":
		q.Answer = first
		fallthrough
	case "not":
		q.Feedback = append(q.Feedback, figure.Note{Operator: first, Text: feedback})
	case "else":
		q.Feedback = append(q.Feedback, figure.Note{Text: value})
	default:
		if l.ID != "" {
			panic("course.txt has an unknown field: " + line)
		}
		l.ID, l.Title = field, value
	}
}

func planOf(file string) string {
	if file == "" {
		return ""
	}
	text, err := teach.ReadLesson(file)
	if err != nil {
		panic(err) // both are compiled in, and every test of the course reads them
	}
	return text
}

// Find returns the lesson with the ID, or nil.
func Find(id string) *Lesson {
	if id == "" {
		return nil
	}
	for _, course := range All() {
		for _, lesson := range course.Lessons {
			if lesson.ID == id {
				return lesson
			}
		}
	}
	return nil
}

// Unfolded reports whether the lesson opens with a card for every operator, so that a small screen hides no answer.
func (l *Lesson) Unfolded() bool { return l.Question.WantsClick() && !l.fits }

// number is the lesson's place in its course, from 1.
func (l *Lesson) number() int { return slices.Index(l.course.Lessons, l) + 1 }
