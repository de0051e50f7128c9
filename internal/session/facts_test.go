package session_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/session"
)

func TestFactsJoinAPlanOrChangeNothing(t *testing.T) {
	planText, facts := plantest.File(t, "facts/greenplum/credit-score.plan"), plantest.File(t, "facts/greenplum/credit-score")
	script, err := planscope.FactsQuery(analyzed.Plan(t, planText))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text, says string
		joins      bool
	}{
		{facts, "have joined", true},
		{"CREATE TABLE credit_score (a int); CREATE TABLE other (a int); INSERT INTO other VALUES (1);", "does not use other", true},
		{facts[:len(facts)/2], "cut off", false},
		{plantest.File(t, "facts/greenplum/hub-health"), "Nothing was added. The plan does not use edw.comms_log", false},
		{script, "the script itself", false},
	} {
		if response, _ := open(c.text).do("open", ""); !response.Joins {
			t.Errorf("%.40q is refused with %+v", c.text, response)
		}
		response, text := join("", planText, c.text)
		if j := response.Joined; j == nil || j.Fits != c.joins || j.Changed != c.joins || (text != planText) != c.joins || !strings.Contains(j.Message, c.says) {
			t.Errorf("%.40q: %+v %+v", c.text, response, j)
		}
	}
	const query = "SELECT band, count(*) FROM mart.credit_score GROUP BY 1"
	_, text := join("", facts, "CREATE INDEX i ON mart.credit_score (band);", planText, query)
	if p := analyzed.Plan(t, text); !p.Bound() || len(p.Tables) != 1 || len(p.Tables[0].Indexes) != 1 {
		t.Error(text)
	}
}

func TestThePageGivesTheScript(t *testing.T) {
	for text, want := range map[string]string{
		plantest.File(t, "facts/trino/care-sla.plan"):     "SHOW STATS FOR hive.game.tickets;",
		"Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)": "only for Trino, Greenplum and Redshift",
	} {
		if _, parts := open(text).do("facts", ""); !strings.Contains(parts["dialog"], want) {
			t.Error(parts["dialog"])
		}
	}
}

func TestASharedPlanTakesOnlyItsOwnFacts(t *testing.T) {
	file := func(name string) string { return plantest.File(t, "facts/greenplum/"+name) }
	_, text := join("", file("credit-score.plan")+"\n"+file("hub-health.plan"), file("credit-score"), file("hub-health"))
	for number, tables := range [][2]string{{"credit_score", "comms_log"}, {"comms_log", "credit_score"}} {
		_, parts := shareOf(session.Request{View: session.View{Plan: number}}, text)
		if p := analyzed.Plan(t, parts["text"]); !strings.Contains(p.FactsText, tables[0]) || strings.Contains(parts["text"], tables[1]) {
			t.Error(parts["text"])
		}
	}
}
