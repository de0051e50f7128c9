// Package advisor chooses the distribution of every table together, so that a workload moves the least data.
//
// Each plan is reduced to its joins, groups and writes (trace.go), which can be planned again under any keys
// (replan.go). One search (search.go) serves twice: for the keys that best explain the plans as they are (infer.go),
// and for those that would move the least.
package advisor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// Run is one plan, with what its caller knows about it. Tables and queries go by the caller's numbers, from 0.
type Run struct {
	Plan    *plan.Plan
	Lineage *plan.Lineage
	Query   int
	Target  int // the table that it writes, or -1
	TableID func(plan.Table) int
	Ends    func(join *plan.Operator) [2]int // the two tables that a join connects
}

// Evidence gathers the plans of one engine. It keeps none of them, and runs of one plan share their record.
type Evidence struct {
	engine  plan.Engine
	profile *profile.Profile
	workers float64
	tables  []*facts
	traces  []*trace
	known   map[string]*trace // by signature

	estimated, unsized, oversized int // runs
	writesHidden                  bool
}

func (e *Evidence) facts(table int) *facts {
	for len(e.tables) <= table {
		e.tables = append(e.tables, &facts{columns: map[string]bool{}})
	}
	return e.tables[table]
}

// Written notes that the workload changes a table.
func (e *Evidence) Written(table int) { e.facts(table).written = true }

// HideWrites notes that the workload may change any table without showing it.
func (e *Evidence) HideWrites() { e.writesHidden = true }

// A query is planned again for each option of each of its tables, so its work grows with the square of its size.
const largestTrace = 3000

// Add takes what it needs from a plan.
func (e *Evidence) Add(run Run) {
	p := run.Plan
	if e.known == nil {
		e.engine, e.known = p.Engine, map[string]*trace{}
	}
	if e.profile == nil || p.Release != 0 {
		e.profile = profile.Of(p)
	}
	if len(p.Flow) == 0 || !p.Flow[len(p.Flow)-1].Output().Known() && !p.Flow[0].Output().Known() {
		e.unsized++
		return
	}
	t := traceOf(run)
	if t.size() > largestTrace {
		e.oversized++
		return
	}
	if !p.Analyzed {
		e.estimated++
	}
	witness{e, run}.look()
	for _, s := range t.steps {
		for _, c := range s.columns() {
			if c.scan != none {
				e.facts(t.steps[c.scan].table).learn(c.name)
			}
		}
	}
	e.keep(t)
}

// keep adds a trace to the one that has its signature, if there is one.
func (e *Evidence) keep(t *trace) {
	signature := t.signature()
	if same := e.known[signature]; same != nil {
		same.absorb(t)
		return
	}
	e.known[signature], e.traces = t, append(e.traces, t)
}

// Table is what the caller knows about a table.
type Table struct {
	Name plan.Table
	// Home is the number that the table goes by. If that is not its own, it is only another name of that table.
	Home   int
	Rivals []int // the tables that it may be, if its name leaves that open
	Rows   plan.Figure
	// OneCopy is the size by the scans that show the table to be replicated, and AllCopies by the others.
	OneCopy, AllCopies plan.Figure
	Partitioned        bool
	Declared           Declaration
	Unmanaged          bool   // it has no distribution to advise on, as it is external or temporary
	Barred             string // why no statement can change its distribution, if none can
}

// Declaration is what the user has said about a table.
type Declaration struct {
	Key     Key // its Style is empty if none was given
	Columns []string
	Unique  [][]string // the primary key and the unique indexes
}

// Advisor answers questions about one workload. It is not safe for concurrent use.
type Advisor struct {
	*Evidence
	all     []*table
	flows   []*flow
	largest float64 // the rows of the largest table
	copies  float64 // of a broadcast row
	assumed bool    // nothing told the number of copies
	present design
	exact   bool
	advised design
}

// A cluster that moves rows at all has at least this many nodes.
const fewestNodes = 2

// New infers the present keys, apart from those that are declared, and finds the best ones. nodes is the number of
// copies that a broadcast makes, for plans that do not show it; it may be 0. New returns nil if no plan has rows.
func New(e *Evidence, tables []Table, nodes int) *Advisor {
	if len(e.traces) == 0 {
		return nil
	}
	e = e.merged(tables)
	a := &Advisor{Evidence: e, copies: e.workers}
	if a.copies <= 1 {
		a.copies, a.assumed = float64(cmp.Or(nodes, fewestNodes)), nodes == 0
	}
	for i, known := range tables {
		t := &table{Table: known, facts: e.facts(i), options: []Key{{Style: Unknown}, {Style: Replicated}}}
		t.declared, t.partnerRows = known.Declared, map[string]float64{}
		t.engines = t.engines || known.Unmanaged
		if t.keyIsDeclared() {
			t.option(t.declared.Key)
		}
		a.all = append(a.all, t)
	}
	moved := map[*flow]float64{}
	for _, t := range e.traces {
		f := a.bind(t)
		a.flows, moved[f] = append(a.flows, f), f.now().Bytes
	}
	slices.SortStableFunc(a.flows, func(x, y *flow) int { return cmp.Compare(moved[y], moved[x]) })
	a.listOptions()
	a.inferPresent()
	for i, t := range a.all {
		if t.options[a.present[i]].Style == Replicated {
			t.Rows = a.sizeOfReplica(t)
		}
		if t.storedSkewed {
			t.skewedKey = t.options[a.present[i]]
		}
		a.largest = max(a.largest, t.Rows.Value)
	}
	for _, f := range a.flows {
		f.calibrate()
		a.notePartners(f)
		for _, table := range f.tables {
			a.all[table].flows = append(a.all[table].flows, f)
		}
	}
	a.advised, a.exact = a.choosing().solve()
	return a
}

// sizeOfReplica gives the rows of one copy. Greenplum's plans count every copy, unless their shape betrays the table.
func (a *Advisor) sizeOfReplica(t *table) plan.Figure {
	others := t.AllCopies
	if a.infersReplicas() {
		others = others.Scale(1 / a.copies)
	}
	if t.OneCopy.Precision == plan.Exact || !others.Known() {
		return t.OneCopy
	}
	others.Value = max(others.Value, t.OneCopy.Value)
	return others
}

func (f *flow) now() (moved Volume) {
	for i := range f.nodes {
		moved = moved.plus(f.observed(&f.nodes[i]))
	}
	return moved
}

// problem makes one term of all the queries that use the same tables. The choices are left to the caller.
func (a *Advisor) problem(cost func(*flow, design) float64) *problem {
	p := &problem{choices: make([][]choice, len(a.all))}
	type sharing struct {
		term
		flows []*flow
	}
	byTables := map[string]*sharing{}
	for _, f := range a.flows {
		tables := slices.Clone(f.tables)
		slices.Sort(tables)
		name := fmt.Sprint(tables)
		shared := byTables[name]
		if shared == nil {
			shared = &sharing{term: term{tables: tables}}
			shared.cost = func(d design) (sum float64) {
				for _, f := range shared.flows {
					sum += cost(f, d)
				}
				return sum
			}
			byTables[name], p.terms = shared, append(p.terms, &shared.term)
		}
		shared.flows = append(shared.flows, f)
		shared.effort += 1 + f.size()/usualTrace
	}
	return p
}

// The search counts its work in queries, and one that is larger than this counts as several.
const usualTrace = 100

// A change must gain more than the largest of the first three, plus the last.
const (
	shareOfWorkload = 0.001
	shareOfQueries  = 0.02 // of what the queries that use the table move
	leastGainBytes  = 64 << 10
	shareOfRewrite  = 0.05 // the table is written once, and the workload runs again and again
	usualRowBytes   = 24
)

// choosing sets up the search for the design that moves the fewest bytes, counting a price for each change.
func (a *Advisor) choosing() *problem {
	p := a.problem(func(f *flow, d design) float64 { return f.replan(d, nil).Bytes })
	total, ofQueries := 0.0, make([]float64, len(a.all))
	for _, f := range a.flows {
		moved := f.now().Bytes
		total += moved
		for _, table := range f.tables {
			ofQueries[table] += moved
		}
	}
	for i, t := range a.all {
		least := max(shareOfWorkload*total, shareOfQueries*ofQueries[i], leastGainBytes)
		rewrite := shareOfRewrite * t.Rows.Value * usualRowBytes
		for option, key := range t.options {
			if option == a.present[i] || t.engines || !key.advisable() || a.ruledOut(t, key) != "" {
				continue
			}
			// Of two keys that gain the same, the one that was listed first wins.
			price := least*(1+tieBreak*float64(option)) + rewrite
			if key.Style == Replicated {
				price += rewrite*(a.copies-1) + least*tieBreak*mostOptions
			}
			p.choices[i] = append(p.choices[i], choice{option, price})
		}
		hashes := func(c choice) bool { return t.options[c.option].Style == Hash }
		if t.skewedKey.Style != Hash || !slices.ContainsFunc(p.choices[i], hashes) {
			p.choices[i] = append([]choice{{a.present[i], 0}}, p.choices[i]...)
		}
	}
	return p
}
