package cluster_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/cluster"
	"github.com/planscope/planscope/workload"
)

func TestEachMovementHasItsPicture(t *testing.T) {
	for _, c := range []struct {
		plan     string
		operator int
		kind     string
		says     []string
	}{
		{"lessons/large-result", 1, "gather", []string{"after, the coordinator (", "go to the coordinator"}},
		{"lessons/large-broadcast", 7, "broadcast", []string{"after, segment 3 (600 k rows): A, B, C.", "all the rows of refunds_stale"}},
		{"lessons/redistribute", 7, "redistribute", []string{"after, segment 2: B, B, E, E.", "equal values of order_id"}},
		{"lessons/spill", 4, "colocated", []string{"joined, segment 1: A, A, D, D, square A, square D.", "would look the same"}},
		{"lessons/ds-collocated", 2, "colocated", []string{"Every node has all of regions"}},
		{"lessons/skew", 6, "skew", []string{"A, A, A, A, A, A, A, A, A,", "standard deviation of 2.5 M"}},
		{"lessons/group-by", 3, "two-stage", []string{"one for each value of c_nationkey", "partial, worker 2: no rows"}},
		{"lessons/no-pruning", 2, "two-stage", []string{"after, the coordinator (3 rows): A×6, A×6, A×6."}},
	} {
		p := analyzed.Plan(t, plantest.File(t, c.plan))
		got := string(cluster.Operator(p, p.Operators[c.operator-1]))
		for _, want := range append(c.says, `data-cluster="`+c.kind+`"`, "only an illustration") {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", c.plan, want, regexp.MustCompile(`><rect.*</svg>`).ReplaceAllString(got, ""))
			}
		}
	}
}

func TestOfManyWorkersTheExtremesAreDrawn(t *testing.T) {
	const text = `Gather Motion 5:1  (slice1; segments: 5)  (cost=0.00..9.00 rows=20 width=16) (actual time=1.0..2.0 rows=1010 loops=1)
  ->  Seq Scan on "<b>"  (cost=0.00..9.00 rows=300 width=8) (actual time=0.2..1.0 rows=900 loops=1)
        allstat: seg_firststart_total_ntuples/seg0_1 ms_1 ms_30/seg1_1 ms_1 ms_0/seg2_1 ms_1 ms_900/seg3_1 ms_1 ms_50/seg4_1 ms_1 ms_30//end`
	p := analyzed.Plan(t, text)
	got := string(cluster.Operator(p, p.Operators[1]))
	for _, want := range []string{"seg2 (900 rows)", "seg0 (30 rows)", "seg1 (0 rows): no rows", "Of 5 segments", "&lt;b&gt;"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}

func TestEveryPlanCanBeDrawn(t *testing.T) {
	drawn := 0
	for _, name := range plantest.Names(t) {
		p := analyzed.Plan(t, plantest.File(t, name))
		for _, op := range p.Operators[:min(len(p.Operators), 200)] {
			got := string(cluster.Operator(p, op))
			if got == "" {
				continue
			}
			drawn++
			if strings.Contains(got, " .") || strings.Contains(got, `"-`) || !strings.Contains(got, "cl-row") {
				t.Errorf("%s, operator %s: %s", name, op.ID, got)
			}
		}
	}
	if drawn < 100 {
		t.Errorf("only %d pictures", drawn)
	}
}

// The places of the controls in a setup.
const (
	ordersKey = iota
	customersKey
	hotValue
	partialAggregate
)

func everySetup() (setups []cluster.Setup) {
	for _, orders := range []string{"order_id", "customer_id", "replicated"} {
		for _, customers := range []string{"customer_id", "city", "replicated"} {
			for _, switches := range [][2]string{{"no", "no"}, {"no", "yes"}, {"yes", "no"}, {"yes", "yes"}} {
				setups = append(setups, cluster.Setup{orders, customers, switches[0], switches[1]})
			}
		}
	}
	return setups
}

// The playground's query with its first setup, as Greenplum's planner prints it. Its estimates are for one segment.
const (
	oneStep = `Gather Motion 3:1  (slice3; segments: 3)  (cost=0.00..9.00 rows=2 width=8)
  ->  HashAggregate  (cost=0.00..9.00 rows=1 width=8)
        Group Key: c.city
        ->  Redistribute Motion 3:3  (slice2; segments: 3)  (cost=0.00..9.00 rows=5 width=8)
              Hash Key: c.city
`
	twoSteps = `Gather Motion 3:1  (slice3; segments: 3)  (cost=0.00..9.00 rows=2 width=8)
  ->  HashAggregate  (cost=0.00..9.00 rows=1 width=8)
        Group Key: c.city
        ->  Redistribute Motion 3:3  (slice2; segments: 3)  (cost=0.00..9.00 rows=2 width=8)
              Hash Key: c.city
              ->  HashAggregate  (cost=0.00..9.00 rows=2 width=8)
                    Group Key: c.city
`
	theJoin = `->  Hash Join  (cost=0.00..9.00 rows=5 width=8)
      Hash Cond: (o.customer_id = c.customer_id)
      ->  Redistribute Motion 3:3  (slice1; segments: 3)  (cost=0.00..9.00 rows=5 width=8)
            Hash Key: o.customer_id
            ->  Seq Scan on orders o  (cost=0.00..9.00 rows=5 width=8)
      ->  Hash  (cost=0.00..9.00 rows=2 width=8)
            ->  Seq Scan on customers c  (cost=0.00..9.00 rows=2 width=8)`
)

func advisorMoves(t *testing.T, s cluster.Setup) plan.Figure {
	t.Helper()
	head, indent := oneStep, strings.Repeat(" ", 14)
	if s[partialAggregate] == "yes" {
		head, indent = twoSteps, strings.Repeat(" ", 20)
	}
	collector := workload.New(workload.Options{})
	text := head + indent + strings.ReplaceAll(theJoin, "\n", "\n"+indent) + "\n Optimizer: Postgres query optimizer\n"
	collector.Add("plan", strings.NewReader(text))
	report, err := collector.Report(workload.Setup{
		Keys:   []workload.Choice{{Table: "orders", Key: "order_id"}, {Table: "customers", Key: "customer_id"}},
		WhatIf: []workload.Choice{{Table: "orders", Key: s[ordersKey]}, {Table: "customers", Key: s[customersKey]}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return report.Engines[0].WhatIf.Rows.Advised
}

func TestThePlaygroundAgreesWithTheAdvisor(t *testing.T) {
	for _, s := range everySetup() {
		run := s.Run()
		if got, want := run.JoinMoved+run.GroupMoved, advisorMoves(t, s); float64(got) != want.Value {
			t.Errorf("%v: %d + %d rows move, and by the advisor %v", s, run.JoinMoved, run.GroupMoved, want.Value)
		}
	}
}

func TestThePlaygroundsResultNeverDependsOnItsKeys(t *testing.T) {
	for _, s := range everySetup() {
		var result []string
		for _, found := range regexp.MustCompile(`result, worker \d: ([LO][^.]*)`).FindAllStringSubmatch(string(cluster.Playground(s)), -1) {
			result = append(result, strings.Split(found[1], ", ")...)
		}
		slices.Sort(result)
		if got, want := fmt.Sprint(result), map[string]string{"no": "[L×9 O×6]", "yes": "[L×12 O×3]"}[s[hotValue]]; got != want {
			t.Errorf("%v: %s, want %s", s, got, want)
		}
	}
}

func TestAHotValueLoadsAWorkerOnlyIfRowsAreHashedByIt(t *testing.T) {
	for text, want := range map[string]int{
		"": 5, "hot=yes": 11, "hot=yes orders=customer_id customers=replicated": 11, "hot=yes customers=replicated": 5,
		"hot=yes customers=city": 5, "orders=replicated customers=replicated": 15,
	} {
		if s, err := cluster.ReadSetup(text); err != nil || s.Run().Busiest != want {
			t.Errorf("%q: %d, %v", text, s.Run().Busiest, err)
		}
	}
	if _, err := cluster.ReadSetup("orders=city"); err == nil || !strings.Contains(err.Error(), "order_id, customer_id, replicated") {
		t.Error(err)
	}
}
