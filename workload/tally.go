package workload

// Counting one engine's plans.

import (
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/workload/advisor"
)

type tally struct {
	engine    plan.Engine
	profile   *profile.Profile
	runs      int
	partial   int // runs whose plan is incomplete
	time, cpu plan.Sum
	queries   []*queryTally
	byShape   map[digest]int
	byPlan    map[planKey]int // the index among its query's Plans
	fixes     fixTallies
	tables    []*tableTally
	byName    map[plan.Table]int
	joins     []*joinTally
	byEnds    map[[2]int]*joinTally
	evidence  advisor.Evidence

	// Only a settled tally has these.
	naming    *naming
	databases int            // of Redshift, that its tables are known to be in
	namesakes map[string]int // how many tables have each name
}

type planKey struct {
	query int
	shape digest
}

func newTally(engine plan.Engine) *tally {
	return &tally{
		engine: engine, profile: profile.For(engine), byShape: map[digest]int{}, fixes: fixTallies{},
		byName: map[plan.Table]int{}, byEnds: map[[2]int]*joinTally{}, byPlan: map[planKey]int{},
	}
}

// run is one plan being counted.
type run struct {
	*plan.Plan
	lineage *plan.Lineage
	profile *profile.Profile
	query   int
	time    plan.Figure     // elapsed, without the statements that it called
	cpu     plan.Figure     // where the engine measures work so
	tested  map[string]bool // as its statement has it
}

func (t *tally) add(a *arrival) {
	p, s := a.plan, a.statement
	r := run{Plan: p, lineage: plan.NewLineage(p), profile: profile.Of(p), tested: s.tested}
	r.time = p.Totals.Elapsed.Or(p.Totals.Execution)
	r.time.Value = max(r.time.Value-a.nested, 0)
	if r.profile.TimeIsCPU {
		r.cpu = p.Totals.CPU
	}
	t.runs++
	t.cpu.Add(r.cpu)
	t.time.Add(r.time)
	if p.Incomplete {
		t.partial++
	}
	r.query = t.countQuery(r, a)
	t.countFixes(r)
	t.countTables(r)
	if !r.profile.StoresByKey {
		return
	}
	target := t.markWritten(r, s)
	t.evidence.Add(advisor.Run{
		Plan: p, Lineage: r.lineage, Query: r.query, Target: target, TableID: t.tableID,
		Ends: func(join *plan.Operator) [2]int { return t.ends(r, join) },
	})
}

// tableID numbers a table's name. A table may have several, which settle puts together.
func (t *tally) tableID(name plan.Table) int {
	name.Namesake = false
	id, found := t.byName[name]
	if !found {
		name = keepName(name)
		id, t.tables = len(t.tables), append(t.tables, newTableTally(name))
		t.byName[name] = id
	}
	return id
}

// markWritten returns the table that the plan itself writes, or -1. ORCA does not print it, so the statement must.
func (t *tally) markWritten(r run, s statement) (target int) {
	target = -1
	if s.writesHidden {
		t.evidence.HideWrites()
	}
	for i, table := range s.writes {
		id := t.tableID(table)
		t.evidence.Written(id)
		if i == s.target {
			target = id
		}
	}
	at := slices.IndexFunc(r.Operators, func(op *plan.Operator) bool { return op.Kind == plan.Write })
	if target >= 0 || at < 0 {
		return target
	}
	if write := r.Operators[at]; write.Name != "Insert" { // it is one of those that are read
		for _, scan := range r.lineage.Scans(write) {
			t.evidence.Written(t.tableID(scan.Reads.Table))
		}
	}
	return target
}
