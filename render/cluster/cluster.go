// Package cluster draws a few rows on a few workers, to show what an exchange does.
//
// A picture is a list of moments, each of which says where every row is and where it came from. The pictures of a
// plan's exchanges (plans.go) and the playground (playground.go) are made with the same two steps, send and combine,
// so the rows that are counted are the rows that are drawn.
package cluster

import (
	"slices"
	"strconv"
)

// drawnWorkers fit side by side on a phone.
const drawnWorkers = 3

// row is one drawn row. Rows with the same key have the same colour, and the same hash.
type row struct {
	key    int
	label  string // the key's value
	square bool   // it is of a join's second table
	count  int    // of the rows that it sums up, if it is an aggregate's result
	worker int
	from   []int // the rows of the moment before that it was made of
}

// moment is where the rows are before or after a step.
type moment struct {
	name    string
	rows    []row
	apart   string   // the one machine that has all the rows, if that is not one of the picture's workers
	figures []string // written at each worker's rows
}

// picture is what happens to some rows.
type picture struct {
	kind    string // for data-cluster
	workers []string
	moments []moment
}

// route gives the workers that a row is sent to.
type route func(row) []int

func stay(r row) []int { return []int{r.worker} }

func toFirst(row) []int { return []int{0} }

func (p *picture) byKey(r row) []int { return []int{r.key % len(p.workers)} }

func (p *picture) toAll(row) []int { return []int{0, 1, 2}[:len(p.workers)] }

func (p *picture) last() *moment { return &p.moments[len(p.moments)-1] }

// send adds the moment after each row has taken its route.
func (p *picture) send(name string, to route) {
	var rows []row
	for i, r := range p.last().rows {
		for _, worker := range to(r) {
			r.worker, r.from = worker, []int{i}
			rows = append(rows, r)
		}
	}
	p.moments = append(p.moments, moment{name: name, rows: rows})
}

// combine adds the moment after each worker has made one row of all its rows that have the same key.
func (p *picture) combine(name string) {
	var groups []row
	for i, r := range p.last().rows {
		at := slices.IndexFunc(groups, func(g row) bool { return g.key == r.key && g.worker == r.worker })
		if at < 0 {
			at, groups = len(groups), append(groups, row{key: r.key, label: r.label, worker: r.worker})
		}
		groups[at].count += max(r.count, 1)
		groups[at].from = append(groups[at].from, i)
	}
	p.moments = append(p.moments, moment{name: name, rows: groups, apart: p.last().apart})
}

// on lists the rows of one worker by their places in the moment: each table's together, and in the order of keys.
func (m *moment) on(worker int) (places []int) {
	const keys = 8
	for _, square := range []bool{false, true} {
		for key := range keys {
			for i, r := range m.rows {
				if r.worker == worker && r.square == square && r.key == key {
					places = append(places, i)
				}
			}
		}
	}
	return places
}

func (r row) text() string {
	if r.count > 0 {
		return r.label + "×" + strconv.Itoa(r.count)
	}
	return r.label
}

func numbered(noun string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = noun + " " + strconv.Itoa(i+1)
	}
	return names
}
