package advisor

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// randomWorkload makes queries that join some of the tables on random columns, and group the result.
func randomWorkload(r *rand.Rand, tables, queries, mostJoined int) *Advisor {
	e := &Evidence{engine: plan.Greenplum, profile: profile.For(plan.Greenplum), workers: 4}
	known := make([]Table, tables)
	for i := range known {
		known[i].Home, known[i].Rows = i, plan.Exactly(math.Pow(10, 3+4*r.Float64()))
		e.facts(i).lookedUpOften = true
	}
	keys := func(scan, count int) (list []column) {
		for _, name := range r.Perm(3)[:count] {
			list = append(list, column{scan: scan, name: string(rune('a' + name))})
		}
		return list
	}
	for query := range queries {
		t := &trace{query: query, runs: 1, optimizer: []string{plan.ORCA, plan.Planner}[r.IntN(2)]}
		add := func(s shape, rows float64) int {
			volume := Volume{rows, rows * 24}
			t.steps = append(t.steps, step{shape: s, output: volume, estimated: volume})
			return len(t.steps) - 1
		}
		scan := func(table int) int {
			return add(shape{kind: scanStep, table: table}, known[table].Rows.Value*r.Float64())
		}
		move := func(at int, by []column) { t.steps[at].moved, t.steps[at].movedBy = plan.Redistribute, by }
		order := r.Perm(tables)[:2+r.IntN(mostJoined-1)]
		first := scan(order[0])
		top := first
		for _, table := range order[1:] {
			build, count := scan(table), 1+r.IntN(2)
			join := shape{kind: joinStep, table: none, inputs: []int{top, build}, keepsProbe: r.IntN(4) == 0}
			join.keys, join.buildKeys = keys(first, count), keys(build, count)
			move(top, join.keys)
			move(build, join.buildKeys)
			top = add(join, t.steps[top].output.Rows*r.Float64())
		}
		by := keys(first, 1)
		move(top, by)
		add(shape{kind: groupStep, table: none, inputs: []int{top}, keys: by}, 1)
		e.traces = append(e.traces, t)
	}
	return New(e, known, 0)
}

func totalCost(p *problem, d design) (cost float64) {
	for table, choices := range p.choices {
		for _, c := range choices {
			if c.option == d[table] {
				cost += c.cost
			}
		}
	}
	for _, t := range p.terms {
		cost += t.cost(d)
	}
	return cost
}

func bruteForce(p *problem, d design) float64 {
	if len(d) == len(p.choices) {
		return totalCost(p, d)
	}
	least := math.Inf(1)
	for _, c := range p.choices[len(d)] {
		least = min(least, bruteForce(p, append(d, c.option)))
	}
	return least
}

func TestTheSearchAgreesWithBruteForce(t *testing.T) {
	changed := 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		a := randomWorkload(r, 3+r.IntN(2), 2+r.IntN(5), 3)
		p := a.choosing()
		got, want := totalCost(p, a.advised), bruteForce(p, nil)
		if !a.exact || math.Abs(got-want) > 1e-6*want {
			t.Errorf("seed %d: the search found %v (exact: %v), and brute force %v", seed, got, a.exact, want)
		}
		if len(a.Predict(nil).Statements) > 0 {
			changed++
		}
	}
	if changed < 50 {
		t.Errorf("only %d of the workloads had anything to gain", changed)
	}
}

// Costs without any pattern are where the local search fails, so that branch and bound has to find the answer.
func TestBranchAndBoundFindsWhatNoSmallStepLeadsTo(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 2))
		p := &problem{choices: make([][]choice, 6)}
		for table := range p.choices {
			for option := range 1 + r.IntN(3) {
				p.choices[table] = append(p.choices[table], choice{option, r.Float64()})
			}
		}
		for range 5 {
			tables, costs := r.Perm(6)[:4], r.Perm(81)
			p.terms = append(p.terms, &term{tables: tables, cost: func(d design) float64 {
				return float64(costs[d[tables[0]]*27+d[tables[1]]*9+d[tables[2]]*3+d[tables[3]]])
			}})
		}
		want := bruteForce(p, nil)
		if d, exact := p.solve(); !exact || math.Abs(totalCost(p, d)-want) > 1e-6 {
			t.Errorf("seed %d: the search found %v (exact: %v), and brute force %v", seed, totalCost(p, d), exact, want)
		}
	}
}

func TestALargeSearchStopsAndSaysSo(t *testing.T) {
	a := randomWorkload(rand.New(rand.NewPCG(1, 3)), 40, 120, 5)
	total, assumptions := a.Predict(nil).Total, a.Assumptions()
	if a.Exact() || total.Then.Bytes >= total.Now.Bytes/2 {
		t.Errorf("exact: %v; from %v to %v; %q", a.Exact(), total.Now, total.Then, assumptions)
	}
}

func BenchmarkLargeSearch(b *testing.B) {
	for b.Loop() {
		randomWorkload(rand.New(rand.NewPCG(1, 3)), 200, 1000, 6)
	}
}
