package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// fix compares a slow query's plan with that of its proven fix.
func fix(t *testing.T, name string) *compare.Comparison {
	t.Helper()
	return diff(t, "slow/"+name, "fixed/"+name)
}

func TestTheReasonIsTheChangeThatSavedTheTime(t *testing.T) {
	for _, c := range [][3]string{ // the fix, its reason, and the reason when it is undone
		{"trino-selfjoin-running-total", "The self-join of orders, which took 2.3 s, is gone.", "There is a new self-join of orders"},
		{"trino-window-hot-key", "The window over events, which took 7.4 s, is gone", "There is a new window over events"},
		{"trino-many-count-distinct", "The DISTINCT pass over events, which took 1.5 s, is gone, and so are 4 others.", "a new DISTINCT pass"},
		{"trino-cte-reevaluated", "The number of scans of lineitem went from 4 to 1.", "went from 1 to 4."},
		{"trino-or-join", "is a hash join instead of a nested loop.", "is a nested loop instead of a hash join."},
		{"trino-unnest-blowup", "The rows of orders are now grouped before the UNNEST", "no longer grouped before the UNNEST"},
		{"trino-null-key-skew", "The difference is in waiting, not in work.", "The difference is in waiting, not in work."},
		{"greenplum-multi-distinct", "The rows of orders are now grouped before the join", "no longer grouped before the join"},
		{"greenplum-join-fanout", "makes 200 rows instead of ≥388 k.", "makes ≥388 k rows instead of 200."},
		{"greenplum-plpgsql-filter-planner", "The scan of sales_2024 no longer calls to_usd.", "now calls to_usd."},
		{"greenplum-ctas-bad-key", "Most of the difference is outside the operators' times.", "outside the operators' times."},
		{"greenplum-stale-stats", "The broadcast of stg_events is gone", "it is broadcast instead."},
	} {
		done := fix(t, c[0])
		undone := compared(t, done.After, done.Before)
		if !strings.Contains(done.Verdict, c[1]) || !strings.Contains(undone.Verdict, c[2]) {
			t.Errorf("%s:\n%s\n%s", c[0], done.Verdict, undone.Verdict)
		}
		if compared(t, done.Before, done.After).Reaches(plan.Warning) || !undone.Reaches(plan.Warning) {
			t.Errorf("%s: only undoing the fix is a regression: %v, %v", c[0], done.Warnings, undone.Warnings)
		}
		for _, rule := range rules.All {
			isID := strings.Contains(rule.ID, "-") || rule.ID == "unexplained" // the others are plain words too
			if isID && strings.Contains(done.Verdict+undone.Verdict, rule.ID) {
				t.Errorf("%s: a verdict has the id %s", c[0], rule.ID)
			}
		}
	}
}

func TestAnExchangeThatCarriesFewerRowsIsNotGone(t *testing.T) {
	changes := fmt.Sprint(fix(t, "trino-window-hot-key").Changes)
	if strings.Contains(changes, "redistribution of events is gone") || !strings.Contains(changes, "reduced before they move") {
		t.Error(changes)
	}
}

func TestAChangedResultComesFirst(t *testing.T) {
	c := fix(t, "trino-order-by-no-limit")
	if !strings.HasPrefix(c.Verdict, "The number of result rows changed from 1,206,212 to 100") || !c.Alarming() {
		t.Error(c.Verdict)
	}
	text := broadcast("customers", 900)
	oneLess := strings.Replace(text, "rows=30 loops", "rows=29 loops", 1)
	if got := diff(t, text, oneLess).Verdict; !strings.HasPrefix(got, "The number of result rows changed from 30 to 29") {
		t.Error(got)
	}
	insert := func(rows int) string {
		return fmt.Sprintf(`Insert on archive  (cost=0.00..9.00 rows=0 width=0) (actual time=9.000..9.000 rows=0 loops=1)
  ->  Seq Scan on orders  (cost=0.00..9.00 rows=500 width=4) (actual time=0.100..1.000 rows=%d loops=1)
Execution Time: 9.500 ms`, rows)
	}
	if got := diff(t, insert(500), insert(20)).Verdict; !strings.HasPrefix(got, "The number of rows written changed from 500 to 20.") {
		t.Error(got)
	}
}

func TestBranchesThatChangedPlacesKeepTheirPartners(t *testing.T) {
	for _, pair := range fix(t, "greenplum-multi-distinct").Pairs {
		if pair.Before != nil && pair.After != nil && wording.Keys(pair.Before.By) != wording.Keys(pair.After.By) {
			t.Errorf("%s: %s", pair.Before.Name, pair.Summary())
		}
	}
	branch := func(status string, rows int) string {
		return fmt.Sprintf(`  ->  Sort  (cost=0.00..9.00 rows=9 width=4) (actual time=2.000..2.000 rows=%[2]d loops=1)
        Sort Key: id
        ->  Seq Scan on orders  (cost=0.00..9.00 rows=9 width=4) (actual time=0.100..1.000 rows=%[2]d loops=1)
              Filter: (status = '%[1]s'::text)
`, status, rows)
	}
	const top = "Append  (cost=0.00..19.00 rows=18 width=4) (actual time=2.000..5.000 rows=9010 loops=1)\n"
	open, paid := branch("open", 10), branch("paid", 9000)
	if c := diff(t, top+open+paid, top+paid+open); len(plantest.Differences(c)) > 0 {
		t.Error(c.Verdict, plantest.Differences(c))
	}
}

func TestTwoUpperBoundsAreNotAFall(t *testing.T) {
	// The same million rows are written, at first nearly all by one segment.
	c := fix(t, "greenplum-ctas-bad-key")
	if c.Totals[0].Name != "rows written" || c.Totals[0].Trend != compare.Unclear || strings.Contains(c.Verdict, "rows") {
		t.Error(c.Totals[0], c.Verdict)
	}
	for _, name := range []string{"greenplum-ctas-bad-key", "greenplum-multi-distinct", "trino-null-key-skew"} {
		c := fix(t, name)
		for _, pair := range c.Pairs {
			if strings.HasPrefix(pair.Was, "≤") && strings.HasPrefix(pair.Now, "≤") {
				t.Errorf("%s: %s", name, pair.Summary())
			}
		}
		for _, change := range c.Changes {
			if strings.Count(change.Message, "≤") > 1 {
				t.Errorf("%s: %s", name, change.Message)
			}
		}
	}
}

func TestDifferentQueriesFixNothing(t *testing.T) {
	for _, c := range [][3]string{
		{"slow/greenplum-or-join", "fixed/greenplum-stale-stats", "each read a table that the other does not"},
		{"slow/trino-window-hot-key", "fixed/trino-many-count-distinct", "use mostly different columns"},
		{"slow/greenplum-ctas-bad-key", "fixed/greenplum-plpgsql-per-row", "only one writes"},
	} {
		d := diff(t, c[0], c[1])
		if len(d.Fixed) > 0 || len(d.Unconfirmed) == 0 || !strings.Contains(fmt.Sprint(d.Cautions), c[2]) ||
			!strings.Contains(d.Verdict, "two different queries") || strings.Contains(d.Verdict, "fixed") {
			t.Error(c[0], d.Cautions, d.Verdict)
		}
	}
	if added := fix(t, "greenplum-plpgsql-per-row"); len(added.Cautions) > 0 || len(added.Fixed) == 0 {
		t.Error("a fix may add a table:", added.Cautions)
	}
}

func TestTrinosFirstSentenceHasTheCPUTime(t *testing.T) {
	for name, want := range map[string]string{"trino-or-join": "CPU time from 11.2 s to 97.8 ms", "trino-null-key-skew": "CPU time was 2"} {
		if first, _, _ := strings.Cut(fix(t, name).Verdict, ". "); !strings.Contains(first, want) {
			t.Errorf("want %q in %q", want, first)
		}
	}
}
