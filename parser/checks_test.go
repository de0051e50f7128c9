package parser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// without deletes the first line that holds a mark.
func without(text, mark string) string {
	lines := strings.Split(text, "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, mark) })
	return strings.Join(slices.Delete(lines, at, at+1), "\n")
}

func TestWholePlansAreComplete(t *testing.T) {
	for _, name := range plantest.Names(t) {
		if p := parse(t, plantest.File(t, name)); p.Incomplete {
			t.Error(name, p.Notices)
		}
	}
}

func TestALostOperatorIsNoticed(t *testing.T) {
	for _, name := range textFixtures(t) {
		text := plantest.File(t, name)
		lines := strings.Split(text, "\n")
		for _, op := range parse(t, text).Operators {
			plans, refusal := parser.Parse(strings.Join(slices.Concat(lines[:op.Line-1], lines[op.Line:]), "\n"), "")
			if refusal == nil && len(plans[0].Notices) == 0 {
				t.Errorf("%s reads as whole without line %d", name, op.Line)
			}
		}
	}
}

func TestWhatDoesNotAddUpIsALoss(t *testing.T) {
	const appended = `Append  (cost=0.00..30.00 rows=300 width=4)
  ->  Seq Scan on a  (cost=0.00..10.00 rows=100 width=4)
        Filter: (x > 1)
  ->  Seq Scan on b  (cost=0.00..20.00 rows=200 width=4)
        Filter: (x > 1)`
	const values = "\n    Values[]\n        Layout: []\n"
	const pieced = `Fragment 1 [HASH]
    RemoteSource[2]
        CPU: 1.00ms (100.00%), Output: 900000 rows (1MB)
Fragment 2 [SOURCE]
    CPU: 1.00ms, Output: 5 rows (1kB)
    Output partitioning: HASH [k]` + values
	skew, broadcast := plantest.File(t, "lessons/skew"), plantest.File(t, "lessons/large-broadcast")
	for _, c := range [][2]string{
		{"Fragment 3" + scan.After(skew, "Fragment 3"), "of the query's CPU time"},
		{"Fragment 1 [HASH]" + values + "Fragment 2 [SOURCE]" + values, "The stage that reads Fragment 2 is not"},
		{"Fragment 4 [SOURCE]" + values, "This is an excerpt"},
		{"Fragment 1 [HASH]\n    CPU: 9.00s" + values + "        CPU: 1.00s (?%), Output: 1 row (1B)", "took 9"},
		{"Fragment 1 [HASH]" + values + "        CPU: 1.00ms (100.00%), Output: 80 ro", "{4 This line is cut short"},
		{pieced, "{2 Lines are missing, or are of another run"},
		{without(skew, "LocalExchange["), "an operator or a fragment that is not named"},
		{strings.Replace(over("Union[]", "a", "b"), "└─ TableScan", "├─ TableScan", 1), "another input follows"},
		{without(broadcast, "Broadcast Motion"), "indented more than one level"},
		{motion("Gather", "4") + "\n  (slice2)    Executor memory: 58K bytes.", "{3 Slice 2 has statistics"},
		{without(appended, "on b"), "the second “Filter”"},
		{scan.Before(appended, "  ->  Seq Scan on b"), "below this Append"},
		{"Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n  Filter: (a > (SubPlan 1))", "SubPlan 1 is used here"},
		{"CTE Scan on c  (cost=0.00..1.00 rows=1 width=4)", "makes the rows of this CTE Scan"},
		{"Result  (cost=0.00..501.00 rows=9000 width=4)\nOptimizer: GPORCA", "below this Result"},
		{appended + "\n(20 rows)", "far fewer are here"},
		{`[{"Plan": {"Node Type": "Limit", "Plans": [{"Plan Rows": 1}]}}]`, "no “Node Type”"},
		{`[{"Plan": {"Node Type": "Hash Join", "Plans": [{"Node Type": "Result"}]}}]`, "takes 2 inputs and has 1"},
	} {
		if p := parse(t, c[0]); !p.Incomplete || !strings.Contains(notices(p), c[1]) {
			t.Errorf("want %q, got %v in\n%s", c[1], p.Notices, c[0])
		}
	}
}

func TestWhatOnlyLooksLikeALoss(t *testing.T) {
	const cost = "  (cost=0.00..1.00 rows=1 width=4)\n"
	for _, text := range []string{
		motion("Gather", "4") + "\n  (slice2)", // ORCA numbers slices that it does not use
		motion("Gather", "4") + "\n(3 rows)",   // a blank row was dropped
		"Limit" + cost + "             ->  Seq Scan on t" + cost,
		"Limit" + cost + "  ->  Sort" + cost + "/* too slow */->  Seq Scan on t" + cost,
		"Seq Scan on t" + cost + "  Filter: (a = 'SubPlan 1'::text)",
		"Result  (cost=0.00..431.00 rows=1 width=4)\n  One-Time Filter: false\nOptimizer: GPORCA",
	} {
		if p := parse(t, text); p.Incomplete {
			t.Errorf("%v in\n%s", p.Notices, text)
		}
	}
}

func TestAPartialPlanKeepsTheEnginesPercentages(t *testing.T) {
	text := plantest.File(t, "lessons/skew")
	p := parse(t, "Fragment 3"+scan.After(text, "Fragment 3"))
	if got := p.Operators[0].Share.Percent(); got != "26%" || p.Totals.CPU.Precision != plan.AtLeast {
		t.Error(got, p.Totals.CPU)
	}
}
