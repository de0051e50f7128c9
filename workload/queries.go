package workload

import (
	"cmp"
	"slices"
	"sort"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Query is all the runs of one shape.
type Query struct {
	ID      int         `json:"id"`             // its rank, from 1
	Label   string      `json:"label"`          // its statement, or else its tables
	Name    string      `json:"name,omitempty"` // what its tool calls it, such as a dbt model. Label then starts with it
	Engine  plan.Engine `json:"engine"`
	Runs    int         `json:"runs"`
	Failed  int         `json:"failed,omitempty"`
	Time    plan.Figure `json:"time_ms,omitzero"`   // elapsed, over all runs
	CPU     plan.Figure `json:"cpu_ms,omitzero"`    // in Trino, over all runs
	Nested  plan.Figure `json:"nested_ms,omitzero"` // in statements that it called; the other times leave this out
	Share   plan.Figure `json:"share,omitzero"`     // of the engine's time; in Trino, of its CPU time
	Fastest plan.Figure `json:"fastest_ms,omitzero"`
	Median  plan.Figure `json:"median_ms,omitzero"`
	Slowest plan.Figure `json:"slowest_ms,omitzero"`
	// The verdict is that of the slowest run, which Place locates.
	Verdict     string      `json:"verdict"`
	Health      plan.Health `json:"health"`
	Place       Place       `json:"place"`
	PlanChanged bool        `json:"plan_changed"`
	Plans       []Variant   `json:"plans"` // in the order in which they first ran
}

// Variant is one of the plans that a query had.
type Variant struct {
	Runs  int   `json:"runs"`
	Place Place `json:"place"` // of its first run
	when  string
}

type queryTally struct {
	Query
	times      []float64
	total, cpu plan.Sum
	mostCPU    float64 // of one run
	moved      float64 // rows; they rank the queries that have no times
}

const longestVerdict = 600

func (t *tally) countQuery(r run, a *arrival) (id int) {
	s, place := a.statement, a.place
	id, seen := t.byShape[s.shape]
	if !seen {
		id, t.queries = len(t.queries), append(t.queries, &queryTally{Query: Query{Engine: t.engine}})
		t.byShape[s.shape] = id
	}
	q := t.queries[id]
	if !seen || cmp.Or(cmp.Compare(r.time.Value, q.Slowest.Value), cmp.Compare(r.cpu.Value, q.mostCPU)) > 0 {
		label := cmp.Or(s.text, describe(r))
		if s.name != "" {
			label = s.name + ": " + label
		}
		q.Name, q.Label = keep(s.name, longestStatement), keep(label, longestStatement)
		q.Slowest, q.Verdict, q.Health, q.Place = r.time, keep(r.Verdict, longestVerdict), r.Health, place
	}
	q.Runs++
	q.total.Add(r.time)
	q.cpu.Add(r.cpu)
	q.mostCPU = max(q.mostCPU, r.cpu.Value)
	if a.nested > 0 {
		q.Nested = q.Nested.Plus(plan.Exactly(a.nested))
	}
	q.moved += r.Totals.RowsMoved.Value
	if r.time.Known() {
		q.times = append(q.times, r.time.Value)
	}
	if r.State == plan.Failed {
		q.Failed++
	}
	// A part of a plan would pass for another plan.
	if r.Incomplete || r.State.Partial() || len(r.Flow) == 0 {
		return id
	}
	key := planKey{id, physicalShape(r.Plan)}
	at, seen := t.byPlan[key]
	if !seen {
		at, q.Plans = len(q.Plans), append(q.Plans, Variant{Place: place, when: a.when})
		t.byPlan[key] = at
	}
	variant := &q.Plans[at]
	variant.Runs++
	if a.when != "" && a.when < variant.when {
		variant.Place, variant.when = place, a.when
	}
	return id
}

// describe stands in for a statement.
func describe(r run) string {
	if len(r.Flow) == 0 {
		return "A query without a plan"
	}
	label := "A query without tables"
	if tables := wording.Tables(r.lineage, r.Flow[0]); tables != nil {
		label = "A query of " + wording.List(tables)
	}
	for _, op := range r.Flow {
		if (op.Kind == plan.Aggregate || op.Kind == plan.Window) && len(op.By) > 0 {
			return label + ", by " + wording.Keys(op.By)
		}
	}
	return label
}

// rankQueries returns the queries, the dearest first, and the rank of each as the tally numbers them.
func (t *tally) rankQueries() (queries []*Query, ranks []int) {
	order := slices.Clone(t.queries)
	slices.SortStableFunc(order, func(a, b *queryTally) int {
		// In Trino, elapsed time says more about the queue and the other queries than about this one.
		return cmp.Or(cmp.Compare(b.cpu.Total().Value, a.cpu.Total().Value),
			cmp.Compare(b.total.Total().Value, a.total.Total().Value), cmp.Compare(b.moved, a.moved))
	})
	for i, counted := range order {
		counted.ID = i + 1
		q := counted.Query
		q.Time, q.Plans, q.PlanChanged = counted.total.Total(), append([]Variant{}, q.Plans...), len(q.Plans) > 1
		q.CPU, q.Share = counted.cpu.Total(), shareOf(q.Time, t.time.Total())
		if t.cpu.Total().Known() {
			q.Share = shareOf(q.CPU, t.cpu.Total())
		}
		if !slices.ContainsFunc(q.Plans, func(v Variant) bool { return v.when == "" }) {
			sort.SliceStable(q.Plans, func(i, j int) bool { return q.Plans[i].when < q.Plans[j].when })
		}
		if n := len(counted.times); n > 0 {
			times := counted.times
			slices.Sort(times)
			q.Fastest, q.Median = plan.Exactly(times[0]), plan.Exactly((times[(n-1)/2]+times[n/2])/2)
		}
		queries = append(queries, &q)
	}
	for _, counted := range t.queries {
		ranks = append(ranks, counted.ID)
	}
	return queries, ranks
}

// shareOf is a share of what was measured, however much was not.
func shareOf(part, whole plan.Figure) plan.Figure { return part.Per(whole.As(plan.Exact)) }
