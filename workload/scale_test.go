package workload_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/workload"
)

func TestAVastPlanIsCountedButLeftOutOfTheAdvice(t *testing.T) {
	r := report(t, workload.Setup{}, greenplumSeed, plantest.Print(plan.Greenplum, plantest.Wide(4000)))
	leftOut := func(sentence string) bool { return strings.HasSuffix(sentence, "key columns: 1 run.") }
	if assumptions := r.Engines[0].Distribution.Assumptions; r.Runs != 2 || !slices.ContainsFunc(assumptions, leftOut) {
		t.Errorf("%d runs, %q", r.Runs, assumptions)
	}
}

func TestTextWithoutEndNamesTheLimitOfText(t *testing.T) {
	c := collect(workload.Options{}, greenplumSeed)
	file, megabyte := c.Open("endless"), strings.Repeat("x", 1<<20)
	var err error
	for err == nil {
		_, err = io.WriteString(file, megabyte)
	}
	r, err := c.Report(workload.Setup{})
	if err != nil || len(r.Unread) != 1 || !strings.Contains(r.Unread[0].Cause, "limit of 32 MB") {
		t.Errorf("%+v, %v", r, err)
	}
}

// BenchmarkScaling counts each shape of workload at two sizes. The second should take ten times as long.
func BenchmarkScaling(b *testing.B) {
	for name, rename := range map[string][2]string{
		"tables":  {"Seq Scan on b", "Seq Scan on b%d b"},
		"schemas": {"Seq Scan on a", "Seq Scan on s%d.a"},
		"columns": {"a.k = b.k", "a.k%d = b.k"},
	} {
		for _, plans := range []int{1000, 10_000} {
			var text strings.Builder
			for i := range plans {
				text.WriteString(strings.Replace(greenplumSeed, rename[0], fmt.Sprintf(rename[1], i), 1))
			}
			b.Run(fmt.Sprint(name, "/", plans), func(b *testing.B) {
				for b.Loop() {
					report(b, workload.Setup{}, text.String())
				}
			})
		}
	}
}
