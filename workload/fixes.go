package workload

// The findings of all plans, merged by what there is to do about them.

import (
	"cmp"
	"maps"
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

	purpose purpose
	table   int // that it spreads
}

// purpose sets apart the fixes that would change a table's key, of which the advisor has its own view.
type purpose uint8

const (
	otherPurpose purpose = iota
	moveLess
	spreadEvenly
)

// key tells fixes apart. One rule can give different advice about one table.
func (f Fix) key() string { return strings.Join([]string{f.Title, f.Advice, f.SQL}, "\n") }

type fixTally struct {
	Fix
	queries map[int]*benefit
}

// benefit is what a fix would do for one query.
type benefit struct {
	runs  int
	saves plan.Figure
}

const longestAdvice = 2000

func (t *tally) countFixes(r run) {
	saves := map[*fixTally]plan.Figure{}
	for _, finding := range r.Findings {
		// The fix of a finding with a cause is that of the cause.
		if !finding.Alarms() || finding.Cause != "" || len(finding.Fixes) == 0 {
			continue
		}
		for _, fix := range t.fixesFor(r, finding) {
			merged := t.byFix[fix.key()]
			if merged == nil {
				merged = &fixTally{queries: map[int]*benefit{}, Fix: Fix{
					Title: keep(fix.Title, longestAdvice), Advice: keep(fix.Advice, longestAdvice),
					SQL: strings.Clone(fix.SQL), Caveat: keep(fix.Caveat, longestAdvice),
					purpose: fix.purpose, table: fix.table,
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
		fix.help(r.query, benefit{1, saved.As(plan.AtMost)})
	}
}

func (f *fixTally) help(query int, more benefit) {
	if f.queries[query] == nil {
		f.queries[query] = &benefit{}
	}
	b := f.queries[query]
	b.runs, b.saves = b.runs+more.runs, b.saves.Plus(more.saves)
}

func movesLess(r run, fix plan.Fix) bool {
	remedies := r.profile.Remedies
	return r.profile.StoresByKey && (fix.Advice == remedies.Distribute.Advice || fix.Advice == remedies.Replicate.Advice)
}

// verdictOf gives a run's verdict without the advice on keys that suits this plan alone.
func verdictOf(r run) string {
	verdict := r.Verdict
	for _, finding := range r.Findings {
		if len(finding.Fixes) > 0 && movesLess(r, finding.Fixes[0]) {
			verdict = strings.Replace(verdict, " "+finding.Fixes[0].Advice, "", 1)
		}
	}
	return verdict
}

// spreadTable returns the scan of the table whose key a fix would give up, or nil.
func spreadTable(r run, fix plan.Fix) *plan.Operator {
	if !fix.Rewrites || !r.profile.Remedies.SpreadEvenly.Offered() {
		return nil
	}
	for _, op := range r.Operators {
		if isTable(op) && fix.SQL == r.profile.Remedies.SpreadEvenly.Statement(cmp.Or(op.Reads.PartitionOf, op.Qualified)) {
			return op
		}
	}
	return nil
}

// fixesFor names a finding's first fix so that the same one in another plan has the same name.
func (t *tally) fixesFor(r run, finding *plan.Finding) []Fix {
	first, remedies := finding.Fixes[0], r.profile.Remedies
	switch {
	case movesLess(r, first):
		return []Fix{changeKeys}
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
	if scan := spreadTable(r, first); scan != nil {
		fix.purpose, fix.table = spreadEvenly, t.tableID(scan.Reads.Table)
	}
	return []Fix{fix}
}

var changeKeys = Fix{
	Title: "Change the distribution keys", purpose: moveLess,
	Advice: "A table has one key for all its queries, so follow the advice on distribution, not that of each plan.",
}

// reconcile returns the fixes that agree with the advisor, and tells its prediction about the others. Each plan asks
// for the keys that suit it alone, and the advisor has weighed them all. But the advisor counts only data moved, so
// where it keeps a key that piles the work up, the plan's fix stands.
func (t *tally) reconcile(s *Section) (fixes []*fixTally) {
	p := s.Distribution
	if p == nil {
		return t.fixes
	}
	gains := map[int]bool{}
	for _, effect := range p.Gains {
		gains[effect.Query] = true
	}
	advised := &fixTally{Fix: changeKeys, queries: map[int]*benefit{}}
	for _, fix := range t.fixes {
		if fix.purpose == otherPurpose {
			fixes = append(fixes, fix)
			continue
		}
		if fix.purpose == spreadEvenly && !s.advisor.Changes(fix.table) {
			fixes = append(fixes, fix)
			if label := t.label(fix.table); !slices.Contains(p.Uneven, label) {
				p.Uneven = append(p.Uneven, label)
			}
			continue
		}
		for query, b := range fix.queries {
			if fix.purpose == spreadEvenly || gains[s.ranks[query]] {
				advised.help(query, *b)
			} else {
				p.Outweighed = append(p.Outweighed, s.ranks[query])
			}
		}
	}
	slices.Sort(p.Outweighed)
	if len(advised.queries) > 0 {
		fixes = append(fixes, advised)
	}
	return fixes
}

func (t *tally) rankFixes(s *Section, agreed []*fixTally) []*Fix {
	fixes := []*Fix{}
	for _, counted := range agreed {
		fix := counted.Fix
		for _, query := range slices.Sorted(maps.Keys(counted.queries)) { // a sum of floats depends on its order
			b := counted.queries[query]
			fix.Runs += min(b.runs, t.queries[query].Runs) // two fixes of one run may have been merged
			fix.Saves, fix.Queries = fix.Saves.Plus(b.saves), append(fix.Queries, s.ranks[query])
		}
		fix.Share = shareOf(fix.Saves, t.time.Total())
		slices.Sort(fix.Queries)
		fixes = append(fixes, &fix)
	}
	slices.SortStableFunc(fixes, func(a, b *Fix) int {
		return cmp.Or(cmp.Compare(b.Saves.Value, a.Saves.Value), b.Runs-a.Runs)
	})
	return fixes
}
