package wording_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func TestRowsGoByTheUsersNames(t *testing.T) {
	const costs = "  (cost=0.00..1.00 rows=1 width=4)\n"
	model, bare := plantest.File(t, "sql/dbt-model"), plantest.File(t, "sql/dbt-model.plan")
	for _, c := range []struct {
		text     string
		operator int
		want     string
	}{
		{model, 15, "engagement"},
		{model, 16, "the join of stg_orders and stg_sessions"},
		{model, 17, "stg_orders"},
		{model, 38, "the join of stg_orders and order_totals"},
		{model, 47, "payments"},
		{bare, 15, "the join of stg_orders and stg_sessions"},
		{bare, 42, "the result from stg_items"},
		{plantest.File(t, "sql/nightly-position"), 0, "the subquery src"},
		{"Sort" + costs + "  ->  Function Scan on generate_series g" + costs, 1, "generate_series()"},
		{"Sort" + costs + `  ->  Values Scan on "*VALUES*"` + costs, 1, "the VALUES list"},
		{"Sort" + costs + `  ->  CTE Scan on "My Orders" o` + costs, 1, "My Orders"},
		{"Fragment 1 [HASH]\n    RemoteSource[sourceFragmentIds = [7]]\n        Layout: []", 1, "a missing input"},
	} {
		p := analyzed.Plan(t, c.text)
		lineage := plan.NewLineage(p)
		var got []string
		for i, op := range p.Operators {
			if c.operator == 0 || c.operator == i+1 {
				got = append(got, wording.Rows(lineage, op))
			}
		}
		if !slices.Contains(got, c.want) {
			t.Errorf("operator %d has %q, want %q", c.operator, got, c.want)
		}
	}
}

func TestASharedResultIsNamedAsItsProducerIs(t *testing.T) {
	p := analyzed.Plan(t, plantest.File(t, "greenplum/gp6-planner-rollup-distinct"))
	if got := wording.Rows(plan.NewLineage(p), p.Links[0].To); got != "products" {
		t.Error(got)
	}
}

func TestNoRowsAreNamedByAnOperator(t *testing.T) {
	for _, name := range plantest.Names(t) {
		p := analyzed.Plan(t, plantest.File(t, name))
		lineage := plan.NewLineage(p)
		for _, op := range p.Operators {
			if rows := wording.Rows(lineage, op); rows == "" || strings.Contains(rows, "output of") {
				t.Errorf("%s: %s returns %q", name, op.Name, rows)
			}
		}
	}
}

func TestPlace(t *testing.T) {
	cte := &plan.Part{Name: "engagement", Kind: plan.CTEPart, Lines: plan.Lines{92, 100}}
	view := &plan.Part{Name: "v", Kind: plan.ViewPart, Lines: plan.Lines{3, 3}}
	main := &plan.Part{Name: "main query", Kind: plan.MainPart, Lines: plan.Lines{1, 9}}
	at := func(part *plan.Part, unsure bool, lines ...plan.Lines) *plan.Operator {
		return &plan.Operator{Binding: plan.Binding{Part: part, Unsure: unsure, SQLLines: lines}}
	}
	line := func(n int) plan.Lines { return plan.Lines{n, n} }
	for want, operators := range map[string][]*plan.Operator{
		"":                                       {at(nil, false)},
		"is at line 4":                           {at(main, false, line(4))},
		"is at lines 4 to 5":                     {at(nil, false), at(main, false, line(5)), at(main, false, line(4))},
		"is at line 5":                           {at(main, false, line(5)), at(cte, true, line(98))},
		"may be at lines 4 and 98":               {at(nil, true, line(4), line(98))},
		"is in `engagement`, lines 92 to 100":    {at(cte, false, line(98))},
		"may be in the view `v`, line 3":         {at(view, true, line(3))},
		"is at line 4, and also in `engagement`": {at(main, false, line(4)), at(cte, false, line(98))},
	} {
		if want != "" {
			want = "In the SQL, it " + want + "."
		}
		if got := wording.Place(operators); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyTheNamesOfPartsAreSetAsCode(t *testing.T) {
	p, got := &plan.Plan{Parts: []*plan.Part{{Name: "a"}}}, ""
	for piece, isName := range wording.Pieces(p, "x = '`' in `a`, not `b` or `a") {
		got += fmt.Sprintf("[%s %t]", piece, isName)
	}
	if want := "[x = '`' in  false][a true][, not `b` or `a false]"; got != want {
		t.Error(got)
	}
}
