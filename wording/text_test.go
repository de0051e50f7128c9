package wording

import (
	"testing"

	"github.com/planscope/planscope/plan"
)

func TestTheSidesOfASelfJoinAreToldApart(t *testing.T) {
	column := func() *plan.Expr {
		scan := &plan.Operator{Table: "orders", Reads: &plan.Reads{Table: plan.Table{Name: "orders"}}}
		return &plan.Expr{Kind: plan.ColumnRef, Name: "day", Scan: scan}
	}
	got := Condition(&plan.Expr{Kind: plan.Comparison, Name: ">=", Args: []*plan.Expr{column(), column()}})
	if got != "orders.day >= other_orders.day" {
		t.Error(got)
	}
}

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Shorten("größe", 4), "grö…"},
		{Printable("a\x1b[2J\u202eb"), "a\uFFFD[2J\uFFFDb"},
		{List([]string{"a", "b", "c", "d"}), "a, b and 2 more"},
		{Capitalize("über all"), "Über all"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
