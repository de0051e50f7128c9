package analyzer_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// blames is a rule that warns of one operator, so that these tests do not depend on which real rule comes first.
func blames(index int) []*analyzer.Rule {
	return []*analyzer.Rule{{ID: "test", Run: func(a *analyzer.Pass) {
		a.Report(analyzer.Suspect{
			Operators: a.Operators[index : index+1], Standing: analyzer.Certain,
			Explain: func() *analyzer.Finding { return analyzer.Say(true, "it is slow") },
		})
	}}}
}

func TestTheVerdictSaysWhereInTheSQL(t *testing.T) {
	const model, oneBlock = "sql/dbt-model", "lessons/no-pruning"
	const costly = "goes to `favourite_category`, lines 102 to 115 (~2.2 s), then `engagement`, lines 92 to 100 (~2.1 s)."
	for _, c := range []struct {
		name           string
		rules          []*analyzer.Rule
		unsure         bool
		want, unwanted string
	}{
		{model, blames(15), false, "In the SQL, it is in `engagement`, lines 92 to 100.", "may be"},
		{model, blames(15), true, "In the SQL, it may be in `engagement`, lines 92 to 100.", "it is in"},
		{model, blames(41), false, "The most time " + costly, "main query"},
		{model, blames(28), false, "it is in `favourite_category`", "The most time"},
		{model, nil, false, "The most time " + costly, "of the SQL"},
		{model, nil, true, "The most time probably " + costly, "of the SQL"},
		{oneBlock, blames(0), false, "In the SQL, it is at line 2.", "main query"},
		{oneBlock, nil, false, " (at line 2 of the SQL)", "main query"},
		{oneBlock, nil, true, " (perhaps at line 2 of the SQL)", "main query"},
		{"sql/dbt-model.plan", blames(15), false, "It is slow.", "SQL"},
	} {
		plans, err := parser.Parse(plantest.File(t, c.name), "")
		if err != nil {
			t.Fatal(err)
		}
		p := plans[0]
		bind.Plan(p, nil)
		setUnsure(p, c.unsure)
		analyzer.Analyze(p, c.rules)
		if !strings.Contains(p.Verdict, c.want) || strings.Contains(p.Verdict, c.unwanted) {
			t.Errorf("%s: want %q without %q in: %s", c.name, c.want, c.unwanted, p.Verdict)
		}
	}
}

func setUnsure(p *plan.Plan, unsure bool) {
	for _, op := range p.Operators {
		op.Unsure = unsure
	}
}
