package advisor

// Choosing one option for every table so that a sum of costs is least, where each cost depends on a few tables. That
// is NP-complete. Tables that share no query are solved apart. In each group a local search finds a good design, and
// branch and bound then proves it best or betters it. Both count their steps, so the same input gives the same answer
// on every machine.

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// The search's allowances, for all groups together.
const (
	mostTabulated = 20_000    // combinations of one term that are worked out in advance
	mostCosted    = 400_000   // queries planned again
	mostSteps     = 4_000_000 // terms looked up
)

// choice is an option that a table may take, with what it costs by itself.
type choice struct {
	option int
	cost   float64
}

// term is a cost that depends on some tables. It is never negative.
type term struct {
	tables []int
	cost   func(design) float64
	effort int // of one call of cost

	known map[int]float64 // by combination
	// least[k] has the least cost for each combination of the first k tables. It is nil for a large term.
	least [][]float64
}

type problem struct {
	choices [][]choice // by table; each has at least one
	terms   []*term

	termsOf       [][]*term
	picked        []int // by table: an index into its choices
	design        design
	costed, steps int
}

// solve returns the cheapest design that it found, and whether no other is cheaper.
func (p *problem) solve() (d design, exact bool) {
	n := len(p.choices)
	p.termsOf, p.picked, p.design = make([][]*term, n), make([]int, n), make(design, n)
	for table := range p.choices {
		p.pick(table, 0)
	}
	for _, t := range p.terms {
		t.tables = slices.DeleteFunc(slices.Clone(t.tables), func(table int) bool { return len(p.choices[table]) == 1 })
		t.known = map[int]float64{}
		for _, table := range t.tables {
			p.termsOf[table] = append(p.termsOf[table], t)
		}
	}
	groups := p.groups()
	for _, group := range groups {
		p.descend(group)
	}
	exact = true
	for _, group := range groups {
		p.improve(group)
		exact = p.prove(group) && exact
	}
	return p.design, exact
}

func (p *problem) pick(table, index int) {
	p.picked[table], p.design[table] = index, p.choices[table][index].option
}

func (p *problem) picksOf(tables []int) []int {
	picks := make([]int, len(tables))
	for i, table := range tables {
		picks[i] = p.picked[table]
	}
	return picks
}

func (p *problem) restore(tables, picks []int) {
	for i, table := range tables {
		p.pick(table, picks[i])
	}
}

func (p *problem) spent() bool { return p.costed > mostCosted || p.steps > mostSteps }

// groups lists the tables that depend on each other, the small groups first. In each, the busiest tables come first.
func (p *problem) groups() (groups [][]int) {
	seen, rank := make([]bool, len(p.choices)), make([]int, len(p.choices))
	for first := range p.choices {
		if seen[first] {
			continue
		}
		seen[first] = true
		group := []int{first}
		for i := 0; i < len(group); i++ {
			for _, other := range p.neighbours(group[i]) {
				if !seen[other] {
					seen[other], group = true, append(group, other)
				}
			}
		}
		sort.SliceStable(group, func(i, j int) bool { return len(p.termsOf[group[i]]) > len(p.termsOf[group[j]]) })
		for i, table := range group {
			rank[table] = i
		}
		groups = append(groups, group)
	}
	for _, t := range p.terms {
		sort.SliceStable(t.tables, func(i, j int) bool { return rank[t.tables[i]] < rank[t.tables[j]] })
	}
	sort.SliceStable(groups, func(i, j int) bool { return len(groups[i]) < len(groups[j]) })
	return groups
}

func (p *problem) neighbours(table int) (tables []int) {
	for _, t := range p.termsOf[table] {
		tables = append(tables, t.tables...)
	}
	slices.Sort(tables)
	return slices.DeleteFunc(slices.Compact(tables), func(other int) bool { return other == table })
}

// combination numbers the picks of some tables. It fails if there are too many to number.
func (p *problem) combination(tables []int) (number int, ok bool) {
	for _, table := range tables {
		if number > math.MaxInt/(2*len(p.choices[table])) {
			return 0, false
		}
		number = number*len(p.choices[table]) + p.picked[table]
	}
	return number, true
}

func (p *problem) value(t *term) float64 {
	p.steps++
	number, numbered := p.combination(t.tables)
	if cost, seen := t.known[number]; seen && numbered {
		return cost
	}
	p.costed += t.effort
	cost := t.cost(p.design)
	if numbered {
		t.known[number] = cost
	}
	return cost
}

// around is the part of the total that depends on one table.
func (p *problem) around(table int) float64 {
	cost := p.choices[table][p.picked[table]].cost
	for _, t := range p.termsOf[table] {
		cost += p.value(t)
	}
	return cost
}

// Sums of floats differ by their order, and such a difference is no gain.
const rounding = 1e-9

// settle gives a table its best choice while the others stay, and returns the gain.
func (p *problem) settle(table int) float64 {
	best, before := p.picked[table], p.around(table)
	least := before
	for index := range p.choices[table] {
		p.pick(table, index)
		if cost := p.around(table); cost < least*(1-rounding) {
			best, least = index, cost
		}
	}
	p.pick(table, best)
	return before - least
}

// descend changes one table at a time, as long as that gains. Its first round runs whatever has been spent.
func (p *problem) descend(group []int) {
	for gained := true; gained; {
		gained = false
		for _, table := range group {
			gained = p.settle(table) > 0 || gained
		}
		gained = gained && !p.spent()
	}
}

// improve also tries the changes that gain only once a table's partners follow it.
func (p *problem) improve(group []int) {
	for gained := true; gained; {
		gained = false
		for _, table := range group {
			for index := range p.choices[table] {
				if index != p.picked[table] && !p.spent() {
					gained = p.lead(table, index) || gained
				}
			}
		}
	}
}

// lead changes a table, lets its neighbours settle, and undoes it all unless it gained.
func (p *problem) lead(table, index int) bool {
	neighbours := p.neighbours(table)
	touched := append([]int{table}, neighbours...)
	saved := p.picksOf(touched)
	before := p.around(table)
	p.pick(table, index)
	gain := before - p.around(table)
	for _, other := range neighbours {
		gain += p.settle(other)
	}
	if gain > rounding*max(before, 1) {
		return true
	}
	p.restore(touched, saved)
	return false
}

// tabulate works out a term's bounds, if it is small enough. It leaves the term's tables with other picks.
func (p *problem) tabulate(t *term) {
	size := 1
	for _, table := range t.tables {
		size = min(size*len(p.choices[table]), mostTabulated+1)
	}
	if size > mostTabulated || p.costed+size*t.effort > mostCosted {
		return
	}
	level := make([]float64, size)
	for number := range level {
		rest := number
		for _, table := range slices.Backward(t.tables) {
			p.pick(table, rest%len(p.choices[table]))
			rest /= len(p.choices[table])
		}
		level[number] = t.cost(p.design)
	}
	p.costed += size * t.effort
	t.least = make([][]float64, len(t.tables)+1)
	for k, table := range slices.Backward(t.tables) {
		t.least[k+1] = level
		level = nil
		for options := range slices.Chunk(t.least[k+1], len(p.choices[table])) {
			level = append(level, slices.Min(options))
		}
	}
	t.least[0] = level
}

// bound is the least that a term can cost with its first k tables as they are picked.
func (p *problem) bound(t *term, k int) float64 {
	p.steps++
	switch {
	case t.least != nil:
		number, _ := p.combination(t.tables[:k])
		return t.least[k][number]
	case k == len(t.tables):
		return p.value(t)
	}
	return 0
}

// prove runs branch and bound over a group, from the present picks. It reports whether it came to the end.
func (p *problem) prove(group []int) (complete bool) {
	best, least, floor := p.picksOf(group), 0.0, 0.0
	var terms []*term
	for _, table := range group {
		least += p.choices[table][p.picked[table]].cost
		for _, t := range p.termsOf[table] {
			if t.tables[0] == table {
				terms, least = append(terms, t), least+p.value(t)
			}
		}
	}
	slices.SortStableFunc(terms, func(a, b *term) int { return cmp.Compare(len(a.tables), len(b.tables)) })
	for _, t := range terms {
		p.tabulate(t)
		floor += p.bound(t, 0)
	}
	complete = true
	var branch func(depth int, bound float64)
	branch = func(depth int, bound float64) {
		switch {
		case bound >= least*(1-rounding):
			return
		case depth == len(group):
			best, least = p.picksOf(group), bound
			return
		case p.spent() && len(group) > 1:
			complete = false
			return
		}
		table := group[depth]
		for index, c := range p.choices[table] {
			p.pick(table, index)
			next := bound + c.cost
			for _, t := range p.termsOf[table] {
				k := slices.Index(t.tables, table)
				next += p.bound(t, k+1) - p.bound(t, k)
			}
			branch(depth+1, next)
		}
	}
	branch(0, floor)
	p.restore(group, best)
	return complete
}
