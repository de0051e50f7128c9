package rules_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/rules"
	"github.com/planscope/planscope/wording"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const introduction = `# Findings

<!-- Generated from the rules by ` + "`go test ./rules -update`" + `. -->

[How a plan is diagnosed](diagnosis.md) explains the method. A rule says whose work its fix could save, and that decides its severity:

| Severity | In a plan with times | In a plan without |
|---|---|---|
| info | From %s of the work | From %s of the limit below |
| warning | From %s of the work, unless the rule names another share, and at least %d ms | From the limit |
| critical | From %s of the elapsed time, if that is %s or more | From %d times the limit |

The limits for plans without times:

| Engine | One copy of a broadcast | Rows redistributed | Pairs in a cross join | Rows in any other rule |
|---|---|---|---|---|
`

func manual() string {
	var page strings.Builder
	share := func(v float64) string { return plan.Exactly(v).Percent() }
	fmt.Fprintf(&page, introduction, share(analyzer.NoteShare), share(analyzer.NoteSize), share(analyzer.WarnShare), analyzer.QuickMs,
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
			cell(limits.Moved, plan.Figure.Count), cell(limits.Pairs, plan.Figure.Count), cell(limits.Handled, plan.Figure.Count))
	}
	page.WriteString("\nThe usual time for a row, in microseconds:\n\n| Engine | Scan | Join | Aggregate | Sort | Window |\n|---|---|---|---|---|---|\n")
	for _, engine := range []plan.Engine{plan.Trino, plan.Greenplum, plan.Postgres} {
		usual := profile.For(engine).UsualMicros
		fmt.Fprintf(&page, "| %s | %v | %v | %v | %v | %v |\n", profile.For(engine).Name,
			usual[plan.Scan], usual[plan.Join], usual[plan.Aggregate], usual[plan.Sort], usual[plan.Window])
	}
	for _, rule := range rules.All {
		fmt.Fprintf(&page, "\n## %s\n\n**%s.** %s\n\n%s\n", rule.ID, rule.Title, rule.Why, rule.When)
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
	const path = "../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if current, err := os.ReadFile(path); err != nil || string(current) != manual() {
		t.Errorf("%s is out of date (%v); run go test ./rules -update", path, err)
	}
}
