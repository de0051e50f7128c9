package workload

// From the fixes that were counted to those of a report: named, reconciled with the DDL and the advisor, and worded.

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// fixSettler settles the fixes of one section.
type fixSettler struct {
	*Section
	collector  *Collector
	ids        map[plan.Table]int // by the names that the fixes have been given
	gains      map[int]bool       // the IDs of the queries that the advisor's keys help
	reconciler fixes.Reconciler
	newKeys    *fixTally // what the advisor's keys do in place of the fixes that defer to them
}

func (c *Collector) settleFixes(section *Section) []*Fix {
	s := &fixSettler{
		Section: section, collector: c, ids: map[plan.Table]int{}, gains: map[int]bool{},
		newKeys: &fixTally{queries: map[int]benefit{}},
	}
	if s.Distribution != nil {
		for _, effect := range s.Distribution.Gains {
			s.gains[effect.Query] = true
		}
	}
	s.reconciler = fixes.Reconciler{Table: s.table, Rekeyed: func(name plan.Table) bool {
		return s.advisor != nil && s.advisor.Changes(s.ids[name])
	}}
	for _, table := range s.Tables {
		if table.Order != nil {
			target := plan.Target{Table: s.tally.tables[table.id].name, Columns: []string{table.Order.Column}}
			s.reconciler.Decide(plan.Order, target)
		}
	}
	settled := []*Fix{}
	for _, counted := range s.merged() {
		if fix := s.settle(counted); fix != nil {
			settled = append(settled, fix)
		}
	}
	if len(s.newKeys.queries) > 0 {
		fix := s.sum(s.newKeys)
		fix.Title, fix.Kind = "Change the distribution keys", plan.AdviceFix
		fix.Advice = "A table has one key for all its queries, so follow the advice on distribution, not that of each plan."
		settled = append(settled, fix)
	}
	if p := s.Distribution; p != nil {
		slices.Sort(p.Outweighed)
		p.Outweighed = slices.Compact(p.Outweighed)
	}
	sort.SliceStable(settled, func(i, j int) bool { return byBenefit(settled[i], settled[j]) < 0 })
	return settled
}

func byBenefit(a, b *Fix) int {
	return cmp.Or(cmp.Compare(b.Saves.Value, a.Saves.Value), b.Runs-a.Runs)
}

// merged adds up the fixes that differ only in what they call a table, and lists them from the most important down.
func (s *fixSettler) merged() (ranked []*fixTally) {
	merged := fixTallies{}
	for _, key := range slices.Sorted(maps.Keys(s.tally.fixes)) { // a sum of floats depends on its order
		counted := s.tally.fixes[key]
		d := counted.draft
		d.Fix = *s.renamed(&d.Fix)
		sum := merged.of(d)
		for query, b := range counted.queries {
			sum.help(query, b)
		}
	}
	sums := map[*fixTally]*Fix{}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		ranked, sums[merged[key]] = append(ranked, merged[key]), s.sum(merged[key])
	}
	sort.SliceStable(ranked, func(i, j int) bool { return byBenefit(sums[ranked[i]], sums[ranked[j]]) < 0 })
	return ranked
}

// renamed copies a fix and its alternatives, with the report's names for their tables. A partition keeps its own.
func (s *fixSettler) renamed(fix *plan.Fix) *plan.Fix {
	if fix == nil {
		return nil
	}
	renamed := *fix
	renamed.Targets, renamed.Otherwise = slices.Clone(fix.Targets), s.renamed(fix.Otherwise)
	for i, target := range fix.Targets {
		id, counted := s.tally.byName[target.Table]
		if !counted {
			continue
		}
		if table := s.tally.tables[id]; !table.named.parts[id] {
			renamed.Targets[i].Table = table.name
		}
		s.ids[renamed.Targets[i].Table] = id
	}
	return &renamed
}

// table has only the DDL's facts. What a plan shows was heeded when that plan was analyzed.
func (s *fixSettler) table(name plan.Table) *fixes.Table {
	id, counted := s.ids[name]
	if !counted {
		return &fixes.Table{}
	}
	return s.collector.declared(s.collector.realName(name), s.tally.tables[id].named.known)
}

func (c *Collector) declared(name plan.Table, known *catalog.Table) *fixes.Table {
	table := &fixes.Table{}
	table.Declare(name, known, c.shownColumns)
	return table
}

// settle returns nil for a fix that the report does not give.
func (s *fixSettler) settle(counted *fixTally) *Fix {
	s.reconciler.Profile = counted.profile
	outcome := s.reconciler.Reconcile(counted.Fix)
	if outcome.Deferred {
		s.deferToAdvisor(counted)
	}
	if outcome.Fix == nil || outcome.Overruled {
		return nil
	}
	if p := s.Distribution; p != nil && counted.Action == plan.SpreadEvenly {
		p.Uneven = append(p.Uneven, s.tally.label(s.ids[counted.Targets[0].Table]))
	}
	fix, worded := s.sum(counted), s.reconciler.Word(*outcome.Fix)
	fix.Title, fix.Kind, fix.Advice = counted.title, worded.Kind, worded.Advice
	if worded.Kind != plan.AdviceFix {
		fix.SQL, fix.Rewrite, fix.Caveat = worded.SQL, worded.Rewrite, counted.caveat
	}
	if worded.Action == plan.Analyze && worded.Kind == plan.StatementFix {
		fix.Title = "ANALYZE " + sqltext.Table(worded.Targets[0].Table)
	}
	for _, refusal := range outcome.Refusals {
		fix.Caveat = strings.TrimSpace(fix.Caveat + " " + refusal.String())
	}
	if len(worded.Targets) > 0 && worded.Targets[0].Table.Ambiguous {
		fix.Caveat = "No statement is given: several schemas have a table named " + worded.Targets[0].Table.Name + "."
	}
	return fix
}

// deferToAdvisor credits the new keys with the queries that they help, and tells the prediction of the others.
func (s *fixSettler) deferToAdvisor(counted *fixTally) {
	p := s.Distribution
	for query, b := range counted.queries {
		if p == nil || counted.Action == plan.SpreadEvenly || s.gains[s.ranks[query]] {
			s.newKeys.help(query, b)
		} else {
			p.Outweighed = append(p.Outweighed, s.ranks[query])
		}
	}
}

// sum gives a fix's figures, and no words yet.
func (s *fixSettler) sum(counted *fixTally) *Fix {
	fix := &Fix{}
	for _, query := range slices.Sorted(maps.Keys(counted.queries)) {
		b := counted.queries[query]
		fix.Runs += min(b.runs, s.tally.queries[query].Runs) // two fixes of one run may have been merged
		fix.Saves, fix.Queries = fix.Saves.Plus(b.saves), append(fix.Queries, s.ranks[query])
	}
	fix.Share = shareOf(fix.Saves, s.tally.time.Total())
	slices.Sort(fix.Queries)
	return fix
}
