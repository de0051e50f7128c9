package fixes_test

import (
	"testing"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

func on(action plan.Action, table string, columns ...string) plan.Fix {
	return plan.Fix{Action: action, Targets: []plan.Target{{Table: plan.TableOf(table), Columns: columns}}}
}

func TestATableGetsOneDistributionAndOneOrder(t *testing.T) {
	r := fixes.Reconciler{
		Policy: fixes.Policy{Profile: profile.For(plan.Redshift)},
		Table:  func(plan.Table) *fixes.Table { return &fixes.Table{Rows: plan.Exactly(50)} },
	}
	r.Decide(plan.Order, on(plan.Order, "b", "day").Targets[0])
	for i, c := range []struct {
		fix  plan.Fix
		want string
	}{
		{on(plan.Distribute, "a", "x"), "ALTER TABLE a ALTER DISTKEY x;"},
		{on(plan.Distribute, "a", "x"), ""},
		{on(plan.Distribute, "a", "y"), ""},
		{on(plan.SpreadEvenly, "a"), ""},
		{on(plan.Replicate, "a"), ""},
		{on(plan.Order, "a", "y"), "ALTER TABLE a ALTER SORTKEY (y);"},
		{on(plan.Order, "b", "y"), ""},
		{on(plan.Order, "b", "day"), "ALTER TABLE b ALTER SORTKEY (day);"},
		{on(plan.Replicate, "b"), "ALTER TABLE b ALTER DISTSTYLE ALL;"},
	} {
		got := ""
		if fix := r.Reconcile(c.fix).Fix; fix != nil {
			got = r.Word(*fix).SQL
		}
		if got != c.want {
			t.Errorf("fix %d gives %q, want %q", i, got, c.want)
		}
	}
}
