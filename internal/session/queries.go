package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
)

// These need no open plan.
var standalone = map[string]func(*call) error{
	"help":    func(c *call) error { return c.dialog(func(w *panel.Panel) { w.Help(c.Argument) }) },
	"lessons": listLessons,
	"look-up": lookUp,
	"lesson":  lesson,
	"check":   checkPaste,
	"join":    join,
	"follow":  followEdit,

	"course":     startLesson,
	"playground": playground,
}

// These leave the view as it is.
var queries = map[string]func(*call) error{
	"search": search, "share": share, "export": export, "figure": drawFigure, "embed": embedCode, "facts": offerFacts,
	"change": showChange, "prove": offerProof, "original": findOriginal, "exercise": makeExercise,
}

func (c *call) dialog(write func(*panel.Panel)) error {
	var w panel.Panel
	write(&w)
	c.parts["dialog"] = string(w.Raw())
	return nil
}

// lookUp takes a page of Help and, after a space, the words to find in it.
func lookUp(c *call) error {
	var w panel.Panel
	page, words, _ := strings.Cut(c.Argument, " ")
	w.Found(page, words)
	c.parts["found"] = string(w.Raw())
	return nil
}

// lesson takes a lesson's id, or an engine's name for its sample.
func lesson(c *call) (err error) {
	i := slices.IndexFunc(teach.Lessons, func(l teach.Lesson) bool {
		return l.ID == c.Argument || l.ID == teach.Samples[plan.Engine(c.Argument)]
	})
	if i < 0 {
		return fmt.Errorf("there is no lesson %q", c.Argument)
	}
	l := teach.Lessons[i]
	c.parts["text"], c.parts["after"], err = l.Texts()
	caveat := markup.If(l.Illustrative, " The plan is illustrative: no cluster printed it.")
	c.parts["lesson"] = string(markup.Of("<b>{}.</b> {}{}", l.Title, l.Look, caveat))
	return err
}
