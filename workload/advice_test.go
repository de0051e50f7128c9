package workload_test

import (
	"math"
	"strings"
	"testing"

	"github.com/planscope/planscope/workload"
)

const groupOverOuterJoin = `Gather Motion 4:1  (slice4; segments: 4)  (cost=0.00..9.00 rows=1500000 width=16)
  ->  HashAggregate  (cost=0.00..9.00 rows=1500000 width=16)
        Group Key: GROUPED.id
        ->  Redistribute Motion 4:4  (slice3; segments: 4)  (cost=0.00..9.00 rows=2000000 width=16)
              Hash Key: GROUPED.id
              ->  Hash Left Join  (cost=0.00..9.00 rows=2000000 width=16)
                    Hash Cond: (p.id = i.id)
                    ->  Redistribute Motion 4:4  (slice1; segments: 4)  (cost=0.00..9.00 rows=2000000 width=16)
                          Hash Key: p.id
                          ->  Seq Scan on parcels p  (cost=0.00..9.00 rows=2000000 width=16)
                    ->  Hash  (cost=0.00..9.00 rows=1500000 width=8)
                          ->  Redistribute Motion 4:4  (slice2; segments: 4)  (cost=0.00..9.00 rows=1500000 width=8)
                                Hash Key: i.id
                                ->  Seq Scan on invoices i  (cost=0.00..9.00 rows=1500000 width=8)
 Optimizer: Postgres query optimizer
`

func TestAnOuterJoinsNullableKeyIsNotColocated(t *testing.T) {
	for _, c := range []struct {
		join, grouped string
		moved         float64
	}{{"Left ", "i", 8e6}, {"Left ", "p", 0}, {"Right ", "p", 8e6}, {"Right ", "i", 0}, {"Full ", "p", 8e6}, {"", "i", 0}} {
		text := strings.NewReplacer("Left ", c.join, "GROUPED", c.grouped).Replace(groupOverOuterJoin)
		if got := report(t, workload.Setup{}, text).RowsMoved.Advised.Value; got != c.moved {
			t.Errorf("%+v: %v rows", c, got)
		}
	}
}

// A full join leaves rows with a null key wherever their other side lay, so even a join must move its output.
func TestAFullJoinsOutputIsNotHashed(t *testing.T) {
	const text = `Gather Motion 4:1  (slice3; segments: 4)  (cost=0.00..9.00 rows=2000000 width=16)
  ->  Hash Join  (cost=0.00..9.00 rows=2000000 width=16)
        Hash Cond: (p.id = c.id)
        ->  Hash KIND Join  (cost=0.00..9.00 rows=2000000 width=16)
              Hash Cond: (p.id = i.id)
              ->  Seq Scan on parcels p  (cost=0.00..9.00 rows=2000000 width=16)
              ->  Hash  (cost=0.00..9.00 rows=1500000 width=8)
                    ->  Seq Scan on invoices i  (cost=0.00..9.00 rows=1500000 width=8)
        ->  Hash  (cost=0.00..9.00 rows=1500000 width=8)
              ->  Redistribute Motion 4:4  (slice2; segments: 4)  (cost=0.00..9.00 rows=1500000 width=8)
                    Hash Key: c.id
                    ->  Seq Scan on claims c  (cost=0.00..9.00 rows=1500000 width=8)
 Optimizer: Postgres query optimizer
`
	setup := workload.Setup{Keys: choices("parcels=id invoices=id claims=random"), WhatIf: choices("parcels=id invoices=id claims=id")}
	for kind, moved := range map[string]float64{"Left": 0, "Full": 8e6} {
		r := report(t, setup, strings.Replace(text, "KIND", kind, 1))
		if got := r.Engines[0].WhatIf.Rows.Advised.Value; got != moved {
			t.Errorf("%v rows move after a %s join, want %v", got, kind, moved)
		}
	}
}

func TestRedshiftsGroupMovesRowsUnseen(t *testing.T) {
	const text = `XN Hash Join DS_DIST_NONE  (cost=0.00..9.00 rows=20000000 width=40)
  Hash Cond: ("outer".buyer = "inner".buyer)
  ->  XN Seq Scan on buyers  (cost=0.00..9.00 rows=20000000 width=24)
  ->  XN Hash  (cost=0.00..9.00 rows=18000000 width=16)
        ->  XN HashAggregate  (cost=0.00..9.00 rows=18000000 width=16)
              ->  XN Seq Scan on payments  (cost=0.00..9.00 rows=90000000 width=16)
                    Filter: (buyer IS NOT NULL)`
	r := report(t, workload.Setup{}, text)
	if keys(r, present) != "buyers=buyer" || keys(r, advice) != "payments=buyer" || r.RowsMoved.Now.Value != 36e6 {
		t.Errorf("%s now and %s advised, %+v", keys(r, present), keys(r, advice), r.RowsMoved)
	}
	if r := report(t, workload.Setup{Keys: choices("payments=buyer")}, text); r.RowsMoved.Now.Value != 0 {
		t.Errorf("a group by the table's key moves %+v", r.RowsMoved)
	}
}

func TestAReplicatedTableHasTheSizeOfOneCopy(t *testing.T) {
	want := map[string]float64{"customers": 100_000, "products": 8000, "categories": 60, "stores": 12}
	for _, table := range report(t, workload.Setup{}, fixture(t, "shop-after.txt")).Tables {
		if rows, replicated := want[table.Name]; replicated && math.Abs(table.Size.Value/rows-1) > 0.05 {
			t.Errorf("%s has %v rows, want %v", table.Name, table.Size.Value, rows)
		}
	}
}

func TestATemporaryTableGetsNoDDL(t *testing.T) {
	in := func(name string) string { return strings.Replace(groupOverOuterJoin, "on invoices", "on "+name, 1) }
	for _, files := range [][]string{
		{in("pg_temp_12.invoices"), in("pg_temp_57.invoices")},
		{redshiftSeed + "\nCREATE TEMP TABLE invoices (id int);\nCREATE TABLE\nEXPLAIN select 1;\n" + groupOverOuterJoin},
	} {
		for _, redact := range []bool{false, true} {
			r, err := collect(workload.Options{Redact: redact}, files...).Report(workload.Setup{})
			if err != nil {
				t.Fatal(err)
			}
			s := r.Engines[len(r.Engines)-1]
			if statements := s.Distribution.Statements; len(s.Tables) != 2 || len(statements) != 2 || strings.Contains(statements[0], "invoices") {
				t.Errorf("%d tables, and %q", len(s.Tables), statements)
			}
		}
	}
}

func TestARedshiftKeyIsOneColumn(t *testing.T) {
	for _, setup := range []workload.Setup{{WhatIf: choices("a=k,d")}, {Keys: choices("a=k,d")}} {
		if _, err := collect(workload.Options{}, redshiftSeed).Report(setup); err == nil || !strings.Contains(err.Error(), "one column") {
			t.Errorf("%+v: %v", setup, err)
		}
	}
}

func TestTheFixesAgreeWithTheAdvisor(t *testing.T) {
	const serial = `XN Hash Left Join DS_DIST_ALL_INNER  (cost=0.00..900000.00 rows=50000000 width=16)
  Hash Cond: ("outer".id = "inner".id)
  ->  XN Seq Scan on dim  (cost=0.00..40.00 rows=4000 width=8)
  ->  XN Hash  (cost=0.00..500000.00 rows=50000000 width=8)
        ->  XN Seq Scan on facts  (cost=0.00..500000.00 rows=50000000 width=8)`
	for _, c := range []struct {
		text        string
		says, never []string
	}{
		{fixture(t, "shop-after.txt"), []string{"Keep the keys"}, []string{"Change the distribution", "Distribute by", "ALTER TABLE"}},
		{serial, []string{"dim ALTER DISTKEY id", "Change the distribution keys"}, []string{"Keep the keys", "DISTSTYLE EVEN"}},
		// Forty values make no key, so only the plan's own fix is left.
		{strings.Replace(serial, "rows=4000", "rows=40", 1), []string{"DISTSTYLE EVEN", "see Fixes"}, []string{"Keep the keys", "DISTKEY"}},
	} {
		text := prose(t, report(t, workload.Setup{}, c.text))
		for _, want := range c.says {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in %s", want, text)
			}
		}
		for _, wrong := range c.never {
			if strings.Contains(text, wrong) {
				t.Errorf("%q in %s", wrong, text)
			}
		}
	}
}

func TestAQueryLeftToOneWorkerLoses(t *testing.T) {
	outer := strings.Replace(redshiftSeed, "Hash Join", "Hash Left Join", 1)
	for _, c := range []struct {
		text, keys string
		serial     bool
	}{
		{groupOverOuterJoin, "parcels=replicated invoices=replicated", true},
		{groupOverOuterJoin, "invoices=replicated", false},
		{outer, "a=replicated", true},
		{outer, "b=replicated", false},
	} {
		r := report(t, workload.Setup{WhatIf: choices(c.keys)}, c.text)
		p := r.Engines[0].WhatIf
		if said := strings.Contains(prose(t, r), "Q1 would run on one"); said != c.serial || (len(p.Losses) == 1) != c.serial {
			t.Errorf("%s: gains %v, losses %v", c.keys, p.Gains, p.Losses)
		}
	}
}
