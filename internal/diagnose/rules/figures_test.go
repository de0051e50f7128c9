package rules_test

// The figures in a sentence are the plan's own. internal/corpus checks that for every sentence of every plan.

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
)

func TestFiguresInSentences(t *testing.T) {
	for _, c := range []struct{ plan, says string }{
		// Fragment 1 prints 5.77 s, and the rest is in the partial steps below it.
		{"slow/trino-union-distinct", "of the 10.3 s of CPU time, mostly in Fragment 1."},
		// A Motion waits for a slower segment, so the operators' times cover half of the run.
		{"healthy/greenplum-top-n", "The largest part, 256 ms of the 474 ms of operator time, goes to HashAggregate"},
		{"advice/trino-filtered-probe-side", "against 993 of audience on the probe side. " +
			"Without its dynamic filter, the optimizer expects 75 k rows there."},
		// Greenplum 6 does not print how many rows a filter removed.
		{"healthy/greenplum-varchar-date", "At ~0.2 µs a row (by the table's estimated size) that is"},
		// One of eight segments has 9 M of some 40 M rows.
		{"advice/stored-skew", "one segment has ~1.8× the expected share of its rows"},
	} {
		if text := said(analyze(t, c.plan)); !strings.Contains(text, c.says) {
			t.Errorf("%s: no %q in:\n%s", c.plan, c.says, text)
		}
	}
}

// skewedScan is a scan on 320 segments, of which one has twice the rows, under a Motion that ends after motionMs.
func skewedScan(motionMs string) string {
	return "Gather Motion 320:1  (slice1; segments: 320)  (cost=0.00..900.00 rows=320 width=8)\n" +
		"  Rows out:  320 rows at destination with 1 ms to first row, " + motionMs + " ms to end.\n" +
		"  ->  Seq Scan on clicks  (cost=0.00..800.00 rows=9000000 width=8)\n" +
		"        Rows out:  Avg 9000000.0 rows x 320 workers.  Max 18000000 rows (seg47) " +
		"with 1 ms to first row, 2000 ms to end.\n" +
		"Total runtime: " + motionMs + " ms\n"
}

func TestSkewAmongManySegmentsIsAMultiple(t *testing.T) {
	if p := analyze(t, skewedScan("2010")); !strings.Contains(p.Verdict, "one segment has 2× an even share of its rows") {
		t.Error(p.Verdict)
	}
}

func TestSkewIsNotBlamedForAWaitThatOutlastsTheBusiestSegment(t *testing.T) {
	if p := analyze(t, skewedScan("600000")); firstWarning(p) != "slow-worker" || finding(p, "skew") != nil {
		t.Error(plantest.Rules(p), said(p))
	}
}

func TestAFindingOnRowsThatWereCutOffIsNotFromActuals(t *testing.T) {
	join := gathered("4000000", "9001.0") + ran("Hash Join", "1000000", "9000.0") + "Hash Cond: (a.k = b.k)\n"
	build := ran("Hash", "2000", "2.0") + ran("Seq Scan on b", "2000", "1.0")
	for probe, measured := range map[string]bool{ran("Seq Scan on a", "2000", "1.0"): true, gp("Seq Scan on a", "2000"): false} {
		if f := finding(analyze(t, join+probe+build), "join-explosion"); f == nil || f.Measured != measured {
			t.Errorf("with %s%+v", probe, f)
		}
	}
}
