package session_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/session"
)

func shareOf(request session.Request, texts ...string) (session.View, session.Parts) {
	request.Action = "share"
	response, parts := new(session.Server).Handle(request, texts)
	return response.View, parts
}

func plansIn(t *testing.T, text string) int {
	t.Helper()
	report, err := planscope.Read(text, "")
	if err != nil {
		t.Fatal(err)
	}
	return len(report.Plans)
}

func TestOnePlanOfSeveralIsSharedAlone(t *testing.T) {
	secret := "EXPLAIN SELECT * FROM secret;\n" + scans("secret") + "(2 rows)\n"
	for _, name := range []string{
		"lessons/large-broadcast", "lessons/skew", "lessons/ds-moving", "lessons/no-pruning", "postgres/parallel-join-json",
	} {
		own := plantest.File(t, name)
		for _, gap := range []string{"", "\n", "ERROR:  no secret\nDETAIL:  A secret.\n"} {
			view, parts := shareOf(session.Request{View: session.View{Plan: 1}}, secret+gap+own+secret)
			text := parts["text"]
			if strings.Contains(text, "secret") || view.Plan != 0 || !strings.Contains(parts["others"], "leave out 2 other") {
				t.Errorf("%s after %q: %+v, %s\n%s", name, gap, view, parts["others"], text)
			}
			if strings.Contains(own, "SELECT") != strings.Contains(text, "SELECT") {
				t.Errorf("%s lost its SQL", name)
			}
		}
	}
}

func TestWhatIsSharedIsWhatIsShown(t *testing.T) {
	three := scans("one") + scans("two") + scans("three")
	for _, c := range []struct {
		request session.Request
		texts   []string
		want    int
	}{
		{session.Request{View: session.View{Plan: 1, Pair: true}}, []string{three}, 2},
		{session.Request{View: session.View{Plan: 2}, Redact: true}, []string{three}, 1},
		{session.Request{View: session.View{Plan: 2, AfterPlan: 1}}, []string{three, three}, 1},
		{session.Request{Whole: true}, []string{three}, 3},
		{session.Request{Whole: true, Redact: true}, []string{three}, 3},
	} {
		view, parts := shareOf(c.request, c.texts...)
		if view.Plan != 0 || view.AfterPlan != 0 || view.Pair != c.request.View.Pair || plansIn(t, parts["text"]) != c.want {
			t.Errorf("%+v: %+v\n%s", c.request, view, parts["text"])
		}
		if len(c.texts) == 2 && parts["after"] != scans("two") {
			t.Error(parts["after"])
		}
	}
	_, parts := new(session.Server).Handle(session.Request{Action: "embed", View: session.View{Plan: 1}}, []string{three})
	if code := parts["file"]; !strings.Contains(code, "on two") || strings.Contains(code, "on three") {
		t.Error(code)
	}
}

func TestPlansThatCannotBeCutApartAreSaidToBeShared(t *testing.T) {
	const node = `{"Plan": {"Node Type": "Result", "Startup Cost": 0, "Total Cost": 1, "Plan Rows": 1, "Plan Width": 4}}`
	text := "[" + node + ", " + node + "]"
	view, parts := shareOf(session.Request{View: session.View{Plan: 1}}, text)
	if view.Plan != 1 || parts["text"] != text || !strings.Contains(parts["others"], "also hold 1 other plan") {
		t.Errorf("%+v %s", view, parts["others"])
	}
}

func TestAPlanIsSharedWithTheStepsBelowIt(t *testing.T) {
	withSteps := func(table string) string {
		return "QUERY PLAN\nXN Seq Scan on " + table + "  (cost=0.00..1.00 rows=5 width=8)\n(1 row)\n\n" +
			"seg,step,maxtime,rows,label\n0,0,900,77,scan tbl=1 name=" + table + "\n" + strings.Repeat("0,1,900,77,project\n", 9) + "\n"
	}
	_, parts := shareOf(session.Request{}, withSteps("own")+withSteps("secret"))
	if text := parts["text"]; strings.Contains(text, "secret") || !strings.Contains(text, "name=own") || plansIn(t, text) != 1 {
		t.Error(text)
	}
}
