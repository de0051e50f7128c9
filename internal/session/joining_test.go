package session_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/session"
)

// model is a dbt model's plan, and its SQL.
func model(t *testing.T) (planText, sql string) {
	t.Helper()
	return plantest.Read(t, "sql/dbt-model.plan.txt"), plantest.Read(t, "sql/dbt-model.sql")
}

func join(number string, texts ...string) (session.Response, string) {
	response, parts := new(session.Server).Handle(session.Request{Action: "join", Argument: number}, texts)
	return response, parts["text"]
}

func TestOnlyASupplementIsOfferedToAPlan(t *testing.T) {
	planText, sql := model(t)
	for text, joins := range map[string]bool{
		sql:                            true,
		"select 1":                     true,
		"Dear all, it is slow.":        false,
		planText:                       false,
		sql + "\nERROR:  no table":     false,
		sql + "\n[\n {\n  \"Plan\": {": false,
	} {
		if response, _ := open(text).do("open", ""); response.Joins != joins {
			t.Errorf("%.40q: %+v", text, response)
		}
	}
}

func TestAPlanAndItsSQLJoinInEitherOrder(t *testing.T) {
	planText, sql := model(t)
	response, text := join("", planText, sql)
	if _, other := join("1", sql, planText); other != text || !response.Joined.Fits || !analyzed.Plan(t, text).Bound() {
		t.Errorf("%+v", response.Joined)
	}
	if _, again := join("1", text, sql); again != text {
		t.Error("the same SQL was added twice")
	}
	for _, texts := range [][]string{{planText, planText}, {sql, sql}, {planText, sql, "select 1"}, {planText, "hello"}, {"hello", sql}, {}} {
		if response, _ := join("", texts...); response.Error == "" || response.Joined != nil {
			t.Errorf("%.20q were joined", texts)
		}
	}
}

func TestSQLJoinsOnlyThePlanThatIsShown(t *testing.T) {
	planText, sql := model(t)
	_, text := join("2", planText+"\n"+planText, sql)
	if plans := analyzed.Report(t, text).Plans; plans[0].SQL != "" || !plans[1].Bound() {
		t.Error("the SQL went to the wrong plan")
	}
}

func TestSQLThatIsOfNoUseSaysWhy(t *testing.T) {
	planText, _ := model(t)
	for sql, why := range map[string]string{
		"select * from elsewhere where a = 1":                                   "does not seem to be this plan's",
		"select " + strings.Repeat("(", 1100) + "1" + strings.Repeat(")", 1100): "1,000 levels",
		"select '" + strings.Repeat("x", 4<<20) + "' from orders":               "4 MB",
	} {
		// The second has a statement of its own, which does fit.
		for _, text := range []string{planText, plantest.Read(t, "sql/dbt-model.txt")} {
			if response, _ := join("", text, sql); response.Joined.Fits || !strings.Contains(response.Joined.Message, why) {
				t.Errorf("want %q, got %+v", why, response.Joined)
			}
		}
	}
}

func TestAModelNamesItsPlan(t *testing.T) {
	const name = "model.shop.fct_customer_360"
	planText, sql := model(t)
	_, text := join("", planText, sql)
	if response, _ := open(text).do("open", ""); response.Name != name || !strings.HasPrefix(response.Titles[0], name) {
		t.Error(response.Name, response.Titles)
	}
}

func TestAQuerysJSONKeepsAddedSQLWithItsRecord(t *testing.T) {
	query := plantest.Query(t, "ok-tpch-q3")
	sql := "-- as in the repository\n" + analyzed.Plan(t, query).SQL
	response, text := join("", query, sql)
	if p := analyzed.Plan(t, text); !response.Joined.Fits || p.SQL != strings.TrimSpace(sql) || p.Source != "" || p.Timeline == nil {
		t.Errorf("%+v: %.200s", response.Joined, text)
	}
}
