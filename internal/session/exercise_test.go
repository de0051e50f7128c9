package session

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/render/figure"
)

func twoQuestions() View {
	return View{
		Question: figure.Question{Text: "First?", Answer: "1"},
		More:     []figure.Question{{Text: "Is it refunds_stale?", Answer: "8"}},
	}
}

func TestRedactionDropsEveryQuestion(t *testing.T) {
	request := Request{Action: "share", Side: -1, Redact: true, View: twoQuestions()}
	response, _ := new(Server).Handle(request, []string{plantest.File(t, "lessons/large-broadcast")})
	if questions := response.View.authored().Questions(); response.Error != "" || len(questions) > 0 {
		t.Error(response.Error, questions)
	}
}

func TestALaterQuestionsAnswerFollowsAnEdit(t *testing.T) {
	was := plantest.File(t, "lessons/large-broadcast")
	is := strings.Replace(was, " Aggregate ", " Limit  (cost=0.00..924.04 rows=1 width=16)\n->  Aggregate ", 1)
	response, _ := new(Server).Handle(Request{Action: "follow", View: twoQuestions()}, []string{was, is})
	if response.Error != "" || response.View.More[0].Answer != "9" {
		t.Errorf("%+v", response)
	}
}
