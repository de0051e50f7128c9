package parser_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var engines = []plan.Engine{plan.Trino, plan.Greenplum, plan.Redshift}

func TestDamagedPlansAreRepaired(t *testing.T) {
	for _, name := range textFixtures(t) {
		text := plantest.File(t, name)
		clean := parse(t, text)
		// A line break within a literal cannot be told from one that was added or lost.
		if strings.Contains(name, "newline") || strings.Contains(name, "splits-line") {
			continue
		}
		for damage, apply := range plantest.Damages {
			t.Run(name+"/"+damage, func(t *testing.T) {
				p := parse(t, apply(bare(text, clean)))
				if shape(p) != shape(clean) && !strings.Contains(notices(p), "is a guess") {
					t.Fatalf("got %s\nwant %s", shape(p), shape(clean))
				}
				// A wrap that is not found leaves its line cut short.
				if shape(p) == shape(clean) && p.Incomplete && !strings.HasPrefix(damage, "wrapped") {
					t.Fatal("it is whole, and is said not to be:", p.Notices)
				}
				for i, op := range p.Operators {
					if was := clean.Operators[i]; shape(p) == shape(clean) && (op.Rows != was.Rows || op.EstimatedRows != was.EstimatedRows || op.Time != was.Time) {
						t.Fatalf("%s has other figures: %s", wording.Title(op), op.Printed)
					}
				}
			})
		}
	}
}

func TestPrestoOnOneLine(t *testing.T) {
	for _, name := range []string{"advice/scan-wait", "advice/implied-splits", "advice/presto-hive-no-pruning"} {
		text := plantest.File(t, name)
		want, got := parse(t, text), parse(t, strings.Join(strings.Fields(text), " "))
		if shape(got) != shape(want) || got.Operators[0].Rows != want.Operators[0].Rows {
			t.Errorf("%s: got %s with %v rows, want %s", name, shape(got), got.Operators[0].Rows, shape(want))
		}
	}
}

func TestFlatTreesAreRebuiltOrSaidToBeGuessed(t *testing.T) {
	plantest.Check(t, func(r *rapid.T) {
		unions := rapid.Bool().Draw(r, "unions")
		text := plantest.Print(rapid.SampledFrom(engines).Draw(r, "engine"), plantest.Random(r, 4, unions))
		clean, flat := parse(r, text), parse(r, plantest.Flat(text))
		guessed := strings.Contains(notices(flat), "is a guess")
		if shape(flat) != shape(clean) && !guessed || guessed && !unions {
			r.Fatalf("got %s\nwant %s\n%v", shape(flat), shape(clean), flat.Notices)
		}
	})
}

func TestCostsDecideBetweenTwoTrees(t *testing.T) {
	p := parse(t, `XN Append (cost=0.00..60.00 rows=3 width=4)
-> XN Append (cost=0.00..30.00 rows=2 width=4)
-> XN Seq Scan on a (cost=0.00..10.00 rows=1 width=4)
-> XN Seq Scan on b (cost=0.00..20.00 rows=1 width=4)
-> XN Seq Scan on c (cost=0.00..30.00 rows=1 width=4)`)
	if shape(p) != "Append(Append(a, b), c)" || !strings.Contains(notices(p), "{2 More than one tree fits: which operators feed this Append is a guess.}") {
		t.Error(shape(p), p.Notices)
	}
}

func TestLossesAreNoticed(t *testing.T) {
	const scan = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)"
	for _, c := range [][2]string{
		{"Hash Join  (cost=0.00..9.00 rows=1 width=4)\n  ->  " + scan, "{1 Hash Join takes 2 inputs and has 1 here"},
		{"->  " + scan, "{1 This is an excerpt"},
		{"Limit  (cost=0.00..9.00 rows=1 width=4)\n  ->  Seq Scan on t  (cost=0.00..1.00 rows=12", "{2 This line is cut short"},
		{"Limit  (cost=0.00..9.00 rows=1 width=4)\nlook here!\n  ->  " + scan, "{2 This line was not understood and is left out: look here!"},
		{"My slow query\n\n" + scan, "{1 This line was not understood"},
		{"QUERY PLAN\n" + scan + "\n(90 rows)", "{3 The client counted 90 rows"},
		{"Fragment 1 [HASH]\n    RemoteSource[sourceFragmentIds = [7]]\n        Layout: []", "{2 Fragment 7 is read here but is not in the paste"},
		{"Fragment 1 [HASH]\n    RemoteSource[2]\nFragment 2 [HASH]\n    RemoteSource[1]", "read each other in a circle"},
	} {
		if got := notices(parse(t, c[0])); !strings.Contains(got, c[1]) {
			t.Errorf("%q: %s", c[0], got)
		}
	}
}

func TestHalfANumberIsUnknown(t *testing.T) {
	if op := parse(t, "Seq Scan on t  (cost=0.00..1.00 rows=12").Operators[0]; op.EstimatedRows.Known() || op.Cost.Value != 1 {
		t.Error(op.EstimatedRows, op.Cost)
	}
}

func TestAbsentStagesAreMissing(t *testing.T) {
	for _, text := range []string{
		"Fragment 1 [HASH]\n    RemoteSource[sourceFragmentIds = [7]]\n        Layout: []",
		"Gather Motion 3:1  (slice7; segments: 3)  (cost=0.00..1.00 rows=1 width=4)",
	} {
		if s := parse(t, text).Stages[1]; s.ID != "7" || !s.Missing {
			t.Errorf("%q: %+v", text, s)
		}
	}
}

func TestUnknownOperatorsAndDetailsAreKept(t *testing.T) {
	p := parse(t, "Quantum Shuffle  (cost=0.00..9.00 rows=1 width=4)\n  Qubits: 7\n  ->  Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)")
	if shape(p) != "Quantum Shuffle(t)" || plan.Find(p.Operators[0].Details, "Qubits").Value != "7" || len(p.Notices) > 0 {
		t.Error(shape(p), p.Operators[0].Details, p.Notices)
	}
}
