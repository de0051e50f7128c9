package course

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/cluster"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/markup"
)

// Style is the style sheet for what this package writes.
//
//go:embed course.css
var Style string

const playgroundButton = `<button data-act="playground" data-arg="">Open the playground</button>`

// WriteContents lists every course. passed has the IDs of the lessons whose questions the student has answered.
func WriteContents(w *markup.Writer, passed []string) {
	w.Add(`<h2>A short course</h2><p class="quiet">From what a worker is to fixing a slow query. ` +
		`Each lesson ends with a question.</p><div class="courses">`)
	for _, course := range All() {
		var list markup.Writer
		done := 0
		for i, lesson := range course.Lessons {
			isPassed := slices.Contains(passed, lesson.ID)
			isNext := !isPassed && done == i
			if isPassed {
				done++
			}
			list.Add(`<li><button class="link" data-act="course" data-arg="{}"{}>{}</button>{}</li>`,
				lesson.ID, markup.If(isNext, ` aria-current="step"`), lesson.Title,
				markup.If(isPassed, ` <span role="img" aria-label="done">✓</span>`))
		}
		w.Add(`<div role="group" aria-label="{}"><h3>{} <small>{} of {} done</small></h3><ol>{}</ol></div>`,
			course.Engine, course.Engine, done, len(course.Lessons), list.Raw())
	}
	w.Add(`</div><p class="buttons">`+playgroundButton+`{}</p>`,
		markup.If(len(passed) > 0, ` <button data-act="lessons" data-forget>Forget my progress</button>`))
}

// WriteText writes all that comes before the question. p is the lesson's plan, which the student may have edited.
func (l *Lesson) WriteText(w *markup.Writer, p *plan.Plan) {
	w.Add(`<div class="course"><p class="quiet">{} · Lesson {} of {}{}</p><h2>{}</h2>`,
		l.course.Engine, l.number(), len(l.course.Lessons),
		markup.If(strings.HasPrefix(l.Plan, "-- Illustrative"), " · The plans are illustrative: no cluster printed them."),
		l.Title)
	for _, paragraph := range l.paragraphs {
		w.Add(`<p>{}</p>`, paragraph)
	}
	switch op := figure.Find(p, l.show); {
	case l.show == "workers":
		w.Add(`{}`, cluster.Stored(p))
	case l.show == "playground":
		w.Add(`<p>` + playgroundButton + `</p>`)
	case op != nil:
		w.Add(`{}`, cluster.Operator(p, op))
	}
	w.Add(`</div>`)
}

// WriteEnd writes the way onward. The page keeps the progress, and learns of a right answer from data-passed.
func (l *Lesson) WriteEnd(w *markup.Writer, passed bool) {
	w.Add(`<p class="buttons onward"{}>`, markup.If(passed, markup.Of(` data-passed="{}"`, l.ID)))
	if l.number() < len(l.course.Lessons) {
		w.Add(`<button{} data-act="course" data-arg="{}">Next lesson</button> `,
			markup.If(passed, ` class="primary"`), l.course.Lessons[l.number()].ID)
	} else if passed {
		w.Add(`<b>That was the last lesson. Now paste a plan of your own.</b> `)
	}
	w.Add(`<button data-act="lessons">All lessons</button></p>`)
}
