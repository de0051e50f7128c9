// Package analyzed gives tests a plan with its findings. It stands apart from plantest, which the inner tests of
// the packages that it needs also import.
package analyzed

import (
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/plan"
)

// Report parses and analyzes a text that must be accepted.
func Report(tb testing.TB, text string) *planscope.Report {
	tb.Helper()
	report, err := planscope.Read(text, "")
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// Plan returns the first plan of Report.
func Plan(tb testing.TB, text string) *plan.Plan {
	tb.Helper()
	return Report(tb, text).Plans[0]
}
