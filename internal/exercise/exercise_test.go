package exercise_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope/internal/exercise"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

func broadcast(t *testing.T) *plan.Plan {
	t.Helper()
	return analyzed.Plan(t, plantest.File(t, "lessons/large-broadcast"))
}

var control = regexp.MustCompile(`(?s)<input type="checkbox" name="(\w+)" checked>` +
	`|<input (?:type="hidden" )?name="(\w+)"(?: value="(.*?)")?` +
	`|<select name="(\w+)">(?:[^\n]*?<option value="([^"]*)" selected>)??(?:[^<]|<option(?: value="[^"]*")?>|</option>)*</select>` +
	`|<textarea name="(\w+)".*?>\n(.*?)</textarea>`)

// submitted returns the fields that a browser would send for a form.
func submitted(form string) (fields []string) {
	form = strings.ReplaceAll(form, "</select>", "</select>\n")
	for _, m := range control.FindAllStringSubmatch(form, -1) {
		fields = append(fields, m[1]+m[2]+m[4]+m[6], html.UnescapeString(m[3]+m[5]+m[7]))
	}
	return fields
}

func TestADraftComesBackFromItsFormUnchanged(t *testing.T) {
	draft := exercise.Draft{HideFindings: true, Questions: []figure.Question{
		{Text: `Is "a" <b>?`, Answer: "Seq Scan", Feedback: []figure.Note{
			{Operator: "Seq Scan", Text: "Yes."}, {Operator: "4", Text: "Lower."}, {Text: "No."},
		}},
		{Text: "After?", Answer: "3", Side: 1},
		{Choices: []figure.Choice{{Text: "A", Plan: "\n  </textarea>\n"}, {Text: "B", Right: true, Feedback: "So."}, {}}},
		{Feedback: []figure.Note{{Operator: "?", Text: "Written before the operator was chosen."}}},
	}}
	form := exercise.Form{Draft: draft, Plans: []*plan.Plan{broadcast(t), broadcast(t)}}
	if diff := cmp.Diff(draft, exercise.Read(submitted(string(form.Write())))); diff != "" {
		t.Error(diff)
	}
}

func TestWhatAStudentCouldNotAnswerIsRefused(t *testing.T) {
	plans := []*plan.Plan{broadcast(t)}
	trino := plantest.File(t, "trino/six-way-join.analyze")
	const twoChoices = "question|Q|choice|A|right||choice|B"
	for fields, want := range map[string]string{
		"question|Q|answer|5|question| |answer|5":    "question 2 has no text",
		"question|Q|answer|":                         "question 1 needs its right operator",
		"question|Q|choice|A|right||choice|":         "question 1 needs two choices or more",
		"question|Q|choice|A|choice|B":               "question 1 needs a choice that is ticked as right",
		twoChoices + "|choice||feedback|Lost words.": "question 1 has no text in choice 3",
		twoChoices + "|plan|hello":                   "question 1 has a plan in choice 2 that cannot be shown",
		twoChoices + "|plan|TRINO":                   "compare two plans of one engine",
	} {
		list := strings.Split(fields, "|")
		list[len(list)-1] = strings.Replace(list[len(list)-1], "TRINO", trino, 1)
		draft := exercise.Read(list)
		if err := draft.Finish(plans); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", fields, err)
		}
	}
	draft := exercise.Read(strings.Split(twoChoices+"|choice|", "|"))
	if err := draft.Finish(plans); err != nil || len(draft.Questions[0].Choices) != 2 {
		t.Error(draft, err)
	}
}

func TestEdit(t *testing.T) {
	var draft exercise.Draft
	for _, command := range []string{"click", "fix", "predict", "choice 1", "remove 0", "remove 7", "choice", ""} {
		draft.Edit(command)
	}
	if q := draft.Questions; len(q) != 2 || len(q[0].Choices) != 3 || len(q[1].Choices) != 2 {
		t.Errorf("%+v", q)
	}
}
