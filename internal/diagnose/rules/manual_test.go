package rules_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const introduction = `# Findings

<!-- Generated from the rules by ` + "`go test ./internal/diagnose/rules -update`" + `. -->

Each rule below says what is wrong and when Planscope reports it. [How a plan is diagnosed](diagnosis.md) explains
the method that they share.

## Severity

A finding's *saving* is the most work that its fix could save. The saving decides the severity. A plan that has only
estimates has no work to measure, so there a finding's rows or bytes are compared with a limit.

| Severity | In a plan with times | In a plan without times |
|---|---|---|
| info (a note) | The saving is %s of the work or more | The rows or bytes reach %s of the limit |
| warning | The saving is %s of the work, and at least %d ms | They reach the limit |
| critical | The saving is %s of the elapsed time, in a query of %s or more | They reach %d times the limit |

Some rules name another share from which they warn. They are then a note from half of that share.

These are the limits. PostgreSQL moves no rows between servers, so it has none for that.

| Engine | One copy of a broadcast | Rows redistributed | Pairs in a cross join | Rows in any other rule |
|---|---|---|---|---|
`

const usualTimes = `
## The usual time for a row

Several rules divide an operator's time by the rows that it handled, and compare the result with these figures, in
microseconds. For example, a Trino scan that takes 3 s of CPU time for 1 M rows takes 3 µs a row, ten times the usual.

| Engine | Scan | Join | Aggregate | Sort | Window |
|---|---|---|---|---|---|
`

func manual() string {
	var page strings.Builder
	share := func(v float64) string { return plan.Exactly(v).Percent() }
	fmt.Fprintf(&page, introduction, share(analyzer.NoteShare), share(analyzer.NoteSize), share(analyzer.WarnShare),
		analyzer.QuickMs,
		share(analyzer.CriticalShare), plan.Exactly(analyzer.CriticalMs).Duration(), analyzer.CriticalSize)
	for _, engine := range []plan.Engine{plan.Trino, plan.Greenplum, plan.Redshift, plan.Postgres} {
		limits := profile.For(engine).Limits
		cell := func(limit float64, format func(plan.Figure) string) string {
			if limit == 0 {
				return ""
			}
			return format(plan.Exactly(limit))
		}
		fmt.Fprintf(&page, "| %s | %s | %s | %s | %s |\n", profile.For(engine).Name,
			cell(limits.Broadcast, plan.Figure.Rows)+cell(limits.BroadcastBytes, plan.Figure.Bytes),
			cell(limits.Moved, plan.Figure.Count), cell(limits.Pairs, plan.Figure.Count),
			cell(limits.Handled, plan.Figure.Count))
	}
	page.WriteString(usualTimes)
	for _, engine := range []plan.Engine{plan.Trino, plan.Greenplum, plan.Postgres} {
		usual := profile.For(engine).UsualMicros
		fmt.Fprintf(&page, "| %s | %v | %v | %v | %v | %v |\n", profile.For(engine).Name,
			usual[plan.Scan], usual[plan.Join], usual[plan.Aggregate], usual[plan.Sort], usual[plan.Window])
	}
	for _, rule := range rules.All {
		fmt.Fprintf(&page, "\n## %s\n\n**%s.** %s\n\n%s\n", rule.ID, rule.Title, rule.Why, rule.Condition())
		var engines []string
		for _, engine := range rule.Engines {
			engines = append(engines, profile.For(engine).Name)
		}
		if engines != nil {
			fmt.Fprintf(&page, "\nOnly for %s.\n", wording.List(engines))
		}
	}
	return page.String()
}

func TestManualIsUpToDate(t *testing.T) {
	const path = "../../../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if current, err := os.ReadFile(path); err != nil || string(current) != manual() {
		t.Errorf("%s is out of date (%v); run go test ./internal/diagnose/rules -update", path, err)
	}
}

// A rule's text and its thresholds are apart, so go vet cannot check that they agree.
func TestEveryThresholdIsPrinted(t *testing.T) {
	for _, rule := range rules.All {
		if strings.Contains(rule.Condition(), "%!") {
			t.Errorf("%s: %s", rule.ID, rule.Condition())
		}
	}
}
