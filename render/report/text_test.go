package report_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/panel"
)

func export(t *testing.T, r *planscope.Report, format planscope.Format, authored figure.Authored) string {
	t.Helper()
	text, err := r.Export(format, planscope.Drawing{Graphviz: graphviz.Layout, Authored: authored})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	words := strings.Join(strings.Fields(text), " ")
	for _, want := range wanted {
		if !strings.Contains(words, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

func TestReportsGiveTheWorkByCTE(t *testing.T) {
	r := analyzed.Report(t, plantest.File(t, "sql/dbt-model"))
	p := r.Plans[0]
	p.Operators[41].Binding = plan.Binding{} // the aggregate of order_totals
	expect(t, export(t, r, planscope.Text, figure.Authored{}), "Query: model.shop.fct_customer_360",
		"By CTE (measured time)", "26% ~2.1 s engagement lines 92 to 100", "11% ~881 ms Not placed in the SQL")
	expect(t, export(t, r, planscope.Markdown, figure.Authored{}), "## model.shop.fct_customer_360",
		" `engagement`, lines 92 to 100", "| engagement | lines 92 to 100 |", "| Not placed in the SQL |")
	table := []string{"<caption>By CTE</caption>", ">engagement, lines 92 to 100<", ">Not placed in the SQL<"}
	html := export(t, r, planscope.HTML, figure.Authored{})
	expect(t, html, append(table, "<dd>model.shop.fct_customer_360</dd>", "<code>engagement</code>, lines 92 to 100")...)

	totals, side := &panel.Panel{Plan: p}, &panel.Panel{Plan: p}
	totals.Totals(panel.Place{})
	expect(t, string(totals.Raw()), table...)
	side.Highlights()
	side.Operator(p.Operators[15], false)
	expect(t, string(side.Raw()), "<h3>By CTE", "<small>lines 92 to 100</small>", " · in engagement")
}

func TestAQueryOfOneBlockHasNoCTEs(t *testing.T) {
	r := analyzed.Report(t, plantest.File(t, "lessons/no-pruning"))
	for _, format := range []planscope.Format{planscope.Text, planscope.Markdown, planscope.HTML} {
		if text := export(t, r, format, figure.Authored{}); strings.Contains(text, "By CTE") {
			t.Errorf("%s has a table of one row", format)
		}
	}
}

func TestAFindingsLinesAreQuotedUnlessItIsHidden(t *testing.T) {
	r := analyzed.Report(t, plantest.File(t, "lessons/no-pruning"))
	for _, format := range []planscope.Format{planscope.Text, planscope.Markdown} {
		expect(t, export(t, r, format, figure.Authored{}), "In the SQL, it is at line 2.", "2 | …", "sum(amount) FROM sales WHERE", "| ^^^^^")
		exercise := export(t, r, format, figure.Authored{HideFindings: true})
		if strings.Contains(exercise, "^^") || strings.Contains(exercise, "In the SQL") {
			t.Errorf("the exercise gives the finding away:\n%s", exercise)
		}
	}
}

func TestAHotSpotListsAllItsStages(t *testing.T) {
	const fragment = "    TableScan[table = hive:s:t]\n        Layout: []\n" +
		"        CPU: 1.00s (50.00%), Scheduled: 1.00s (50.00%), Blocked: 0.00ns (0.00%), Output: 5 rows (1kB)\n\n"
	r := analyzed.Report(t, "Fragment 1 [SINGLE]\n    RemoteSource[sourceFragmentIds = [2, 3]]\n        Layout: []\n\n"+
		"Fragment 2 [SOURCE]\n"+fragment+"Fragment 3 [SOURCE]\n"+fragment)
	expect(t, export(t, r, planscope.Text, figure.Authored{}), "2 scans of t 2 and 3 ")
}
