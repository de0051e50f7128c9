package parser_test

import (
	"slices"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// conditions gives every expression of a plan with each column under its table's name.
func conditions(t *testing.T, text string) (list []string) {
	t.Helper()
	plans, err := parser.Parse(text, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, op := range plans[0].Operators {
		for e := range op.Expressions() {
			list = append(list, wording.Condition(e))
		}
	}
	return list
}

const renamedSymbols = `Fragment 1 [HASH]
    Aggregate[type = FINAL, keys = [expr_26, n_name_353]]
    │   Layout: [expr_26:bigint, n_name_353:varchar, sum:double]
    │   sum := sum("sum_4")
    └─ RemoteSource[sourceFragmentIds = [2]]
           Layout: [expr_26:bigint, n_name_353:varchar, sum_4:double]

Fragment 2 [SOURCE]
    Output layout: [expr_26, n_name_9, sum_4]
    Output partitioning: HASH [expr_26]
    ScanProject[table = hive:geo:nation]
        Layout: [expr_26:bigint, n_name_9:varchar, sum_4:double]
        expr_26 := ("n_key_8" % BIGINT '4')
        n_key_8 := n_key:bigint:REGULAR
        n_name_9 := n_name:varchar(25):REGULAR
`

func TestColumnsAreResolvedToTheirTables(t *testing.T) {
	for _, c := range [][2]string{
		{renamedSymbols, "nation.n_key % 4"},
		{renamedSymbols, "nation.n_name"},
		{plantest.File(t, "trino/six-way-join.analyze"), "lineitem.l_orderkey = orders.o_orderkey"},
		{"XN Hash Join DS_DIST_NONE\n  Hash Cond: (\"outer\".k = \"inner\".id)\n  ->  XN Seq Scan on a\n  ->  XN Hash\n        ->  XN Seq Scan on b", "a.k = b.id"},
		{"Sort\n  Sort Key: sales_1_prt_2.day DESC\n  ->  Seq Scan on sales_1_prt_2", "sales.day"},
	} {
		if got := conditions(t, c[0]); !slices.Contains(got, c[1]) {
			t.Errorf("want %q in %q", c[1], got)
		}
	}
}

func TestTablesOfOneNameAreToldApart(t *testing.T) {
	plans, err := parser.Parse("Append\n  ->  Seq Scan on staging.invoices\n  ->  Seq Scan on mart.invoices\n  ->  Seq Scan on mart.shops", "")
	if err != nil {
		t.Fatal(err)
	}
	got := wording.Tables(plan.NewLineage(plans[0]), plans[0].Operators[0])
	if !slices.Equal(got, []string{"staging.invoices", "mart.invoices", "shops"}) {
		t.Error(got)
	}
}
