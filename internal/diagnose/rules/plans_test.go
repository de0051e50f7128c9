package rules_test

// The plans that the tests use: fixtures, and small ones built here.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
)

// analyze takes a plan's text, or a fixture's name.
func analyze(t *testing.T, text string) *plan.Plan {
	t.Helper()
	if !strings.ContainsAny(text, " [") {
		text = plantest.File(t, text)
	}
	return analyzed.Plan(t, text)
}

// analyzeWith is analyze with the tables' DDL, which may be empty.
func analyzeWith(t *testing.T, text, ddl string) *plan.Plan {
	t.Helper()
	if ddl == "" {
		return analyze(t, text)
	}
	if !strings.ContainsAny(text, " [") {
		text = plantest.File(t, text)
	}
	report, err := planscope.Read(text, "", planscope.Facts{Text: ddl})
	if err != nil {
		t.Fatal(err)
	}
	return report.Plans[0]
}

func finding(p *plan.Plan, rule string) *plan.Finding {
	if i := slices.IndexFunc(p.Findings, func(f *plan.Finding) bool { return f.Rule == rule }); i >= 0 {
		return p.Findings[i]
	}
	return nil
}

// firstWarning gives the rule of the first finding, or "" if that is no warning.
func firstWarning(p *plan.Plan) string {
	if len(p.Findings) == 0 || !p.Findings[0].Alarms() {
		return ""
	}
	return p.Findings[0].Rule
}

// said is all that a report tells its reader.
func said(p *plan.Plan) string {
	parts := []string{p.Verdict}
	for _, f := range p.Findings {
		parts = append(parts, f.Headline, f.Evidence, f.Caveat)
		for _, fix := range f.Fixes {
			parts = append(parts, fix.Advice, fix.SQL)
		}
	}
	for _, s := range p.Strengths {
		parts = append(parts, s.Message)
	}
	return strings.Join(parts, "\n")
}

// These build plans without indentation, which the parser rebuilds.

// gp is a Greenplum node with its estimated rows for one segment.
func gp(name, rows string) string {
	return "->  " + name + "  (cost=0.00..431.00 rows=" + rows + " width=100)\n"
}

// ran is a Greenplum node that returned the rows it expected, after a time in milliseconds that includes its inputs'.
func ran(name, rows, ms string) string {
	return strings.TrimSuffix(gp(name, rows), "\n") + " (actual time=1.0.." + ms + " rows=" + rows + " loops=1)\n"
}

const gather = "Gather Motion 4:1  (slice1; segments: 4)  (cost=0.00..500.00 rows=4 width=100)\n"

// gathered is the top of a plan that ran for ms.
func gathered(rows, ms string) string {
	return strings.TrimPrefix(ran("Gather Motion 4:1  (slice1; segments: 4)", rows, ms), "->  ")
}

func rs(name, rows string) string {
	return "->  XN " + name + "  (cost=0.00..100.00 rows=" + rows + " width=100)\n"
}

const leader = "XN Limit  (cost=0.00..100.00 rows=1 width=100)\n"

// tr is a Trino operator with its CPU time, its actual rows and further details.
func tr(head, cpu, rows string, details ...string) string {
	return "└─ " + head + "\nLayout: []\nCPU: " + cpu + ", Output: " + rows + " rows (1MB)\n" + strings.Join(append(details, ""), "\n")
}

func fragment(id int, runs, sends string, details ...string) string {
	return fmt.Sprintf("Fragment %d [%s]\n%sOutput partitioning: %s\n", id, runs, strings.Join(append(details, ""), "\n"), sends)
}

func trinoScan(handle, filter, rows string, details ...string) string {
	scan := tr("ScanFilter[table = "+handle+", filterPredicate = "+filter+"]", "1.00s", rows, details...)
	return fragment(1, "SOURCE", "SINGLE []") + strings.TrimPrefix(scan, "└─ ")
}

func motions(n int) (text string) {
	for i := range n {
		text += gp(fmt.Sprintf("Redistribute Motion 4:4  (slice%d; segments: 4)", i+2), "5")
	}
	return gather + text + gp("Seq Scan on t", "5")
}
