package main

// The options for those who put a plan in a page or a course.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

func (o *options) addAuthorFlags(flags *pflag.FlagSet) {
	question := &o.authored.Question
	appendTo := func(notes *[]figure.Note) func(string) error {
		return func(value string) error {
			operator, text, found := strings.Cut(value, "=")
			if !found {
				return errors.New("write OPERATOR=TEXT")
			}
			note := figure.Note{Text: text}
			note.Operator, note.Side = sided(operator)
			*notes = append(*notes, note)
			return nil
		}
	}
	flags.BoolVar(&o.authored.HideFindings, "hide-findings", false, "write an exercise, with no verdict or finding")
	flags.Func("note", "pin a note, as `OPERATOR=TEXT`; in a diff, after:OPERATOR is in AFTER",
		appendTo(&o.authored.Notes))
	flags.StringVar(&question.Text, "question", "",
		"ask `TEXT`, which an embed's reader answers by clicking an operator")
	flags.Func("answer", "the `OPERATOR` that answers the question", func(value string) error {
		question.Answer, question.Side = sided(value)
		return nil
	})
	flags.Func("feedback", "what a click on an operator is told, as `OPERATOR=TEXT`", appendTo(&question.Feedback))
	flags.StringVar(&o.script, "script", "", "the `URL` of planscope.js for an embed (default planscope/planscope.js)")
}

func sided(reference string) (operator string, side int) {
	operator, after := strings.CutPrefix(reference, "after:")
	if after {
		side = 1
	}
	return operator, side
}

func (o *options) checkAuthorFlags() error {
	q := o.authored.Question
	if (q.Text == "") != (q.Answer == "") || q.Text == "" && q.Feedback != nil {
		return errors.New("a question needs both --question and --answer")
	}
	return nil
}

// checkPins refuses a name that the plan does not have, while the author is still there to correct it.
func (o *options) checkPins(reports []*planscope.Report) error {
	var plans []*plan.Plan
	for _, r := range reports {
		plans = append(plans, r.Plans[0])
	}
	q := o.authored.Question
	pins := append(slices.Clone(o.authored.Notes), figure.Note{Operator: q.Answer, Side: q.Side})
	for _, feedback := range q.Feedback {
		pins = append(pins, figure.Note{Operator: feedback.Operator, Side: q.Side})
	}
	for _, pin := range pins {
		if pin.Operator != "" && pin.Pinned(plans) == nil {
			return fmt.Errorf("the plan has no operator %q; give its number, table, name or title", pin.Operator)
		}
	}
	return nil
}

func (o *options) page() figure.Page {
	return figure.Page{
		Script: o.script, Texts: o.texts,
		Attributes: []figure.Attribute{{Name: "engine", Value: o.engine}, {Name: "theme", Value: o.theme}},
	}
}
