package analyzer_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
)

// Two findings want another key for items: one by a, and one by b.
const twoKeys = `XN Append  (cost=0.00..900000.00 rows=9 width=16)
  ->  XN Hash Join DS_BCAST_INNER  (cost=0.00..400000.00 rows=9 width=16)
        Hash Cond: ("outer".a = "inner".a)
        ->  XN Seq Scan on left_side  (cost=0.00..90000.00 rows=9000000 width=8)
        ->  XN Hash  (cost=0.00..80000.00 rows=8000000 width=8)
              ->  XN Seq Scan on items  (cost=0.00..80000.00 rows=8000000 width=8)
  ->  XN Hash Join DS_DIST_BOTH  (cost=0.00..400000.00 rows=9 width=16)
        Outer Dist Key: right_side.b
        Inner Dist Key: items.b
        Hash Cond: ("outer".b = "inner".b)
        ->  XN Seq Scan on right_side  (cost=0.00..90000.00 rows=9000000 width=8)
        ->  XN Hash  (cost=0.00..80000.00 rows=8000000 width=8)
              ->  XN Seq Scan on items  (cost=0.00..80000.00 rows=8000000 width=8)`

func TestAdviceDoesNotDependOnTheOrderOfWording(t *testing.T) {
	findings := func(text string, last ...*analyzer.Rule) string {
		plans, err := parser.Parse(text, "")
		if err != nil {
			return ""
		}
		analyzer.Analyze(plans[0], slices.Concat(rules.All, last))
		written, err := json.Marshal(plans[0].Findings)
		if err != nil {
			t.Fatal(err)
		}
		return string(written)
	}
	if told := findings(twoKeys); strings.Count(told, "ALTER TABLE items") != 1 || !strings.Contains(told, "large-broadcast") {
		t.Errorf("want one key for each table in %s", told)
	}
	texts := slices.Repeat([]string{twoKeys}, 8)
	for _, name := range plantest.Names(t) {
		texts = append(texts, plantest.File(t, name))
	}
	shuffled := analyzer.WordInAnotherOrder(rand.New(rand.NewPCG(1, 2)))
	for _, text := range texts {
		if want, got := findings(text), findings(text, shuffled); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
