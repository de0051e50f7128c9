package workload

// Counting one engine's plans.

import (
	"slices"
	"strings"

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
	fixes     []*fixTally
	byFix     map[string]*fixTally
	tables    []*tableTally
	byName    map[tableKey][]int
	joins     []*joinTally
	byEnds    map[[2]int]*joinTally
	evidence  advisor.Evidence
}

// A tableKey without a schema stands for all the tables of its name.
type tableKey struct{ name, schema string }

type planKey struct {
	query int
	shape digest
}

func newTally(engine plan.Engine) *tally {
	return &tally{
		engine: engine, profile: profile.For(engine), byShape: map[digest]int{}, byFix: map[string]*fixTally{},
		byName: map[tableKey][]int{}, byEnds: map[[2]int]*joinTally{}, byPlan: map[planKey]int{},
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

// tableID numbers a table. A plan without VERBOSE omits the schema, so a bare name is taken for the first table that
// has it.
func (t *tally) tableID(name plan.Table) int {
	id, found := t.findTable(name)
	if !found {
		bare := strings.Clone(name.Name)
		id, t.tables = len(t.tables), append(t.tables, newTableTally(bare))
		all, inSchema := tableKey{name: bare}, tableKey{bare, strings.Clone(name.Schema)}
		t.byName[all] = append(t.byName[all], id)
		if inSchema != all {
			t.byName[inSchema] = append(t.byName[inSchema], id)
		}
	}
	known := &t.tables[id].name
	if len(name.Parts()) > len(known.Parts()) {
		known.Catalog, known.Schema = strings.Clone(name.Catalog), strings.Clone(name.Schema)
	}
	return id
}

func (t *tally) findTable(name plan.Table) (id int, found bool) {
	// Only the first of a name can have been met without its schema.
	if all := t.byName[tableKey{name: name.Name}]; all != nil && advisor.SameTable(t.tables[all[0]].name, name) {
		return all[0], true
	}
	for _, id := range t.byName[tableKey{name.Name, name.Schema}] {
		if advisor.SameTable(t.tables[id].name, name) {
			return id, true
		}
	}
	return 0, false
}

// markWritten returns the table that the plan itself writes, or -1. ORCA does not print it, so the statement must.
func (t *tally) markWritten(r run, s statement) (target int) {
	target = -1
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
	write := r.Operators[at]
	scans := r.lineage.Scans(write)
	if table := writtenTable(write); table.Name != "" {
		target = t.tableID(table)
		t.evidence.Written(target)
	} else if write.Name != "Insert" { // it is one of those that are read
		for _, scan := range scans {
			t.evidence.Written(t.tableID(scan.Reads.Table))
		}
	}
	return target
}
