package workload

// The findings of all plans, merged by what there is to do about them.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Fix is one thing to do, with all the queries that it would help.
type Fix struct {
	Title   string      `json:"title"`
	Advice  string      `json:"advice"`
	SQL     string      `json:"sql,omitempty"`
	Caveat  string      `json:"caveat,omitempty"`
	Queries []int       `json:"queries"` // their IDs
	Runs    int         `json:"runs"`
	Saves   plan.Figure `json:"saves_ms,omitzero"` // at most
	Share   plan.Figure `json:"share,omitzero"`    // of the engine's time, at most
}

// key tells fixes apart. One rule can give different advice about one table.
func (f Fix) key() string { return strings.Join([]string{f.Title, f.Advice, f.SQL}, "\n") }

type fixTally struct {
	Fix
	queries map[int]bool
}

const longestAdvice = 2000

func (t *tally) countFixes(r run) {
	saves := map[*fixTally]plan.Figure{}
	for _, finding := range r.Findings {
		// The fix of a finding with a cause is that of the cause.
		if !finding.Alarms() || finding.Cause != "" || len(finding.Fixes) == 0 {
			continue
		}
		for _, fix := range fixesFor(r, finding) {
			merged := t.byFix[fix.key()]
			if merged == nil {
				merged = &fixTally{queries: map[int]bool{}, Fix: Fix{
					Title: keep(fix.Title, longestAdvice), Advice: keep(fix.Advice, longestAdvice),
					SQL: strings.Clone(fix.SQL), Caveat: keep(fix.Caveat, longestAdvice),
				}}
				t.byFix[fix.key()], t.fixes = merged, append(t.fixes, merged)
			}
			saves[merged] = saves[merged].Plus(finding.Saves)
		}
	}
	for fix, saved := range saves {
		if r.time.Known() {
			saved.Value = min(saved.Value, r.time.Value)
		}
		fix.Runs++
		fix.Saves, fix.queries[r.query] = fix.Saves.Plus(saved.As(plan.AtMost)), true
	}
}

// fixesFor names a finding's first fix so that the same one in another plan has the same name.
func fixesFor(r run, finding *plan.Finding) []Fix {
	first, remedies := finding.Fixes[0], r.profile.Remedies
	keyAdvice := []string{remedies.Distribute.Advice, remedies.Replicate.Advice, remedies.SpreadEvenly.Advice}
	switch {
	case slices.Contains(keyAdvice, first.Advice):
		return []Fix{{
			Title: "Change the distribution keys",
			Advice: "A table has one key for all its queries, " +
				"so follow the advice on distribution, not that of each plan.",
		}}
	case first.Advice == remedies.Analyze.Advice && first.SQL != "": // one for each table
		var fixes []Fix
		for statement := range strings.SplitSeq(first.SQL, "\n") {
			fixes = append(fixes, Fix{Title: strings.TrimSuffix(statement, ";"), Advice: first.Advice, SQL: statement})
		}
		return fixes
	}
	fix := Fix{Title: finding.Rule, Advice: first.Advice}
	if at := slices.IndexFunc(rules.All, func(rule *analyzer.Rule) bool { return rule.ID == finding.Rule }); at >= 0 {
		fix.Title = rules.All[at].Title
	}
	if len(finding.Operators) > 0 {
		tables := wording.Tables(r.lineage, finding.Operators[0])
		if len(tables) > 0 {
			slices.Sort(tables)
			fix.Title += " (" + wording.List(tables) + ")"
		}
	}
	if first.SQL != "" && !first.Sketch {
		fix.SQL, fix.Caveat = first.SQL, finding.Caveat
	}
	return []Fix{fix}
}

func (t *tally) rankFixes(ranks []int) []*Fix {
	fixes := []*Fix{}
	for _, counted := range t.fixes {
		fix := counted.Fix
		fix.Share = shareOf(fix.Saves, t.time.Total())
		for query := range counted.queries {
			fix.Queries = append(fix.Queries, ranks[query])
		}
		slices.Sort(fix.Queries)
		fixes = append(fixes, &fix)
	}
	slices.SortStableFunc(fixes, func(a, b *Fix) int {
		return cmp.Or(cmp.Compare(b.Saves.Value, a.Saves.Value), b.Runs-a.Runs)
	})
	return fixes
}
