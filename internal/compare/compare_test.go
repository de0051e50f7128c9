package compare_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func read(t *testing.T, text string) *plan.Plan {
	t.Helper()
	if !strings.Contains(text, " ") {
		text = plantest.File(t, text)
	}
	return analyzed.Plan(t, text)
}

func diff(t *testing.T, before, after string) *compare.Comparison {
	t.Helper()
	forward, err := compare.Plans(read(t, before), read(t, after))
	backward, backErr := compare.Plans(read(t, after), read(t, before))
	if err != nil || backErr != nil {
		t.Fatal(err, backErr)
	}
	if d := cmp.Diff(plantest.Mirror(forward), plantest.Differences(backward)); d != "" {
		t.Errorf("swapping the plans does not mirror the result:\n%s", d)
	}
	return forward
}

var (
	stageNumbers = regexp.MustCompile(`(Fragment |\(slice)\d+|sourceFragmentIds"? [=:] "?\[[\d, ]+\]`)
	symbols      = regexp.MustCompile(`\b(sum|expr|count)_\d+`)
	digits       = regexp.MustCompile(`\d+`)
)

func renumber(text string) string {
	shift := func(match string) string {
		return digits.ReplaceAllStringFunc(match, func(number string) string {
			n, _ := strconv.Atoi(number)
			return strconv.Itoa(n * 7)
		})
	}
	return symbols.ReplaceAllStringFunc(stageNumbers.ReplaceAllStringFunc(text, shift), shift)
}

func TestAPlanEqualsItselfAndARenumberedCopy(t *testing.T) {
	for _, name := range plantest.Names(t) {
		text := plantest.File(t, name)
		for _, other := range []string{text, renumber(text)} {
			if regexp.MustCompile("json|literal|brackets").MatchString(name) && other != text {
				continue // renumber does not know JSON's keys, nor a literal that imitates a plan
			}
			if c := diff(t, text, other); len(plantest.Differences(c)) > 0 || !strings.HasPrefix(c.Verdict, "The plan is the same.") {
				t.Errorf("%s: %s %v", name, c.Verdict, plantest.Differences(c))
			}
		}
	}
}

// join prints a Redshift join. A side is a table's name, or another join.
func join(kind, probe, build string) string {
	side := func(text string) string {
		if !strings.Contains(text, " ") {
			text = "XN Seq Scan on " + text + "  (cost=0.00..1.00 rows=1000 width=4)\n"
		}
		return "->  " + text
	}
	hash := "->  XN Hash  (cost=0.00..1.00 rows=1000 width=4)\n"
	if strings.HasPrefix(kind, "Merge") {
		hash = ""
	}
	return "XN " + kind + "  (cost=0.00..9.00 rows=1000 width=4)\n" + side(probe) + hash + side(build)
}

func TestChangesAreNamed(t *testing.T) {
	const hash = "Hash Join DS_DIST_NONE"
	for _, c := range [][3]string{
		{"lessons/large-broadcast", "lessons/before-and-after", "The broadcast of refunds_stale is gone, and it is redistributed instead."},
		{"lessons/large-broadcast", "lessons/before-and-after", "The plan reads refunds_fresh in place of refunds_stale."},
		{"lessons/large-broadcast", "lessons/before-and-after", "There are 4 stages instead of 3."},
		{"lessons/no-pruning", "lessons/partition-pruning", "The number of partitions read from sales went from 36 to 1."},
		{"trino/sick-redistribute.before", "trino/sick-redistribute.after", "The redistribution of lineitem is gone."},
		{join(hash, "a", "b"), join("Merge Join DS_DIST_NONE", "a", "b"), "The join of a and b is a merge join instead of a hash join."},
		{join(hash, "a", "b"), join(hash, "b", "a"), "The join builds on a instead of b."},
		{join(hash, join(hash, "a", "b"), "c"), join(hash, join(hash, "a", "c"), "b"), "The join order changed: it starts with a and c instead of a and b."},
	} {
		if got := fmt.Sprint(diff(t, c[0], c[1]).Changes); !strings.Contains(got, c[2]) {
			t.Errorf("want %q in %s", c[2], got)
		}
	}
}

func TestSwappedSidesLeaveTheScansAndTheJoinMatched(t *testing.T) {
	for _, pair := range diff(t, join("Hash Join DS_DIST_NONE", "a", "b"), join("Hash Join DS_DIST_NONE", "b", "a")).Pairs {
		if pair.Before != nil && pair.Before.Kind != plan.Hash && pair.Status != compare.Same {
			t.Errorf("%s is %s", wording.Title(pair.Before), pair.Status)
		}
	}
}

func TestWhatAFixLeavesIsNoRegression(t *testing.T) {
	for _, pair := range [][2]string{{"lessons/large-broadcast", "lessons/before-and-after"}, {"slow/greenplum-stale-stats", "fixed/greenplum-stale-stats"}} {
		d := compared(t, read(t, pair[0]), read(t, pair[1]))
		if got := fmt.Sprint(d.Fixed, d.Introduced, d.Remaining); got != "[misestimate large-broadcast] [] [redistribute]" {
			t.Error(got)
		}
		if d.Reaches(plan.Warning) || d.Alarming() || !strings.Contains(d.Verdict, "Next to look at") {
			t.Error(d.Verdict)
		}
		if undone := compared(t, d.After, d.Before); !undone.Reaches(plan.Warning) {
			t.Error(undone.Verdict)
		}
	}
}

func TestOnlyLikeIsComparedWithLike(t *testing.T) {
	mixed := diff(t, "trino/six-way-join.analyze", "trino/six-way-join.explain")
	if len(mixed.Totals) != 1 || !strings.Contains(fmt.Sprint(mixed.Cautions), "Only one plan has actuals") {
		t.Error(mixed.Totals, mixed.Cautions)
	}
	text := plantest.File(t, "lessons/spill")
	if c := diff(t, text, strings.Replace(text, "1154.090 ms", "1254.090 ms", 1)); c.Totals[0].Trend != compare.Steady || !strings.Contains(c.Verdict, "within the noise") {
		t.Error(c.Verdict)
	}
	for _, c := range [][3]string{
		{"lessons/motions", "greenplum/gp7alpha-planner-healthy-star", "unrelated scales"},
		{"lessons/ds-moving", "lessons/ds-serial", "no table in common"},
		{"lessons/ds-moving", "lessons/ds-moving", "costs are no measure of speed"},
	} {
		if got := fmt.Sprint(diff(t, c[0], c[1]).Cautions); !strings.Contains(got, c[2]) {
			t.Errorf("want %q in %s", c[2], got)
		}
	}
	if _, err := compare.Plans(read(t, "lessons/skew"), read(t, "lessons/spill")); err == nil || !strings.Contains(err.Error(), "from Trino and the other from Greenplum") {
		t.Error(err)
	}
}
