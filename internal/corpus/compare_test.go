//go:build corpus

package corpus

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/plantest"
)

func TestEachFixIsReportedAndMirrored(t *testing.T) {
	samples, pairs := load(t), 0
	for _, s := range samples {
		before, after := s.report.Plans[0], find(samples, strings.TrimSuffix(s.name, ".before")+".after")
		if after == nil || !strings.HasSuffix(s.name, ".before") {
			continue
		}
		pairs++
		forward, err := compare.Plans(before, after)
		backward, backErr := compare.Plans(after, before)
		if err != nil || backErr != nil {
			t.Fatal(err, backErr)
		}
		gone := forward.Fixed
		if !forward.Measured() { // estimates prove no fix
			gone = forward.Unconfirmed
		}
		isProblem := func(rule string) bool { return strings.Contains(s.truth, `"problem": "`+rule+`"`) }
		if !slices.ContainsFunc(gone, isProblem) {
			t.Errorf("%s: fixed only %v", s.name, forward.Fixed)
		}
		if diff := cmp.Diff(plantest.Mirror(forward), plantest.Differences(backward)); diff != "" {
			t.Errorf("%s is not mirrored:\n%s", s.name, diff)
		}
	}
	if pairs == 0 {
		t.Error("no pairs")
	}
}
