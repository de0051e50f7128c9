package advisor

// A flow is a trace made ready for planning, once the whole workload is known. Columns that joins set equal share a
// class, so that rows hashed by one count as hashed by the other.

import (
	"slices"
	"strconv"
)

type class int

// node is a step with its keys as classes.
type node struct {
	step
	by, sentBy []class
	scans      []int // the scan steps at or below it
	padded     []int // those of them whose columns an outer join may have made null
	// solid has, for each input, the classes of this step's keys that no outer join has made null there.
	solid  [][]class
	unseen Volume // what a silent group moves under the present keys
	// Of a scan: the class of each column that the query uses, and how its rows lie under each option of its table.
	columns []namedClass
	layouts []layout
	// Under the present keys: what a join would pay to redistribute, and how an insert's rows lay.
	presentPrice float64
	presentInput layout
}

type namedClass struct {
	name  string
	class class
}

type flow struct {
	*trace
	*Advisor
	nodes   []node
	tables  []int
	names   []string // of each class: one of its columns
	unknown bool     // a join's column could not be tied to a table
	lying   []layout // scratch, by node
}

// classes is a union-find over a flow's columns.
type classes struct {
	index  map[column]class
	parent []class
	listed []column
}

func (c *classes) of(key column) class {
	found, seen := c.index[key]
	if !seen {
		found = class(len(c.parent))
		c.index[key], c.parent, c.listed = found, append(c.parent, found), append(c.listed, key)
	}
	for c.parent[found] != found {
		found = c.parent[found]
	}
	return found
}

func (c *classes) ofEach(keys []column) (list []class) {
	for _, key := range keys {
		list = appendNew(list, c.of(key))
	}
	return list
}

// A query with more scans than this below one step is not searched for an unqualified column's table.
const mostScans = 64

func (a *Advisor) bind(t *trace) *flow {
	f := &flow{trace: t, Advisor: a, nodes: make([]node, len(t.steps)), lying: make([]layout, len(t.steps))}
	all := &classes{index: map[column]class{}}
	for i, s := range t.steps {
		n := &f.nodes[i]
		n.step = s
		if s.kind == scanStep {
			n.scans = []int{i}
		}
		if s.table != none {
			f.tables = appendNew(f.tables, s.table)
		}
		for _, in := range s.inputs {
			n.scans = append(n.scans, f.nodes[in].scans...)
		}
		n.scans = n.scans[:min(len(n.scans), mostScans)]
		n.padded = f.paddedScans(n)
		n.movedBy = f.resolve(s.movedBy, i)
		if len(s.inputs) > 0 {
			n.keys = f.resolve(s.keys, s.inputs[0])
		}
		if s.kind == joinStep {
			n.buildKeys = f.resolve(s.buildKeys, s.inputs[1])
			for k, build := range n.buildKeys {
				probe := n.keys[k]
				f.unknown = f.unknown || probe.scan == none && !probe.computed || build.scan == none && !build.computed
				joined, into := all.of(build), all.of(probe)
				all.parent[joined] = into
			}
		}
	}
	for i := range f.nodes {
		n := &f.nodes[i]
		n.by, n.sentBy = all.ofEach(n.keys), all.ofEach(n.movedBy)
		for side, keys := range [][]column{n.keys, n.buildKeys}[:min(len(n.inputs), 2)] {
			nullable := func(key column) bool { return slices.Contains(f.nodes[n.inputs[side]].padded, key.scan) }
			n.solid = append(n.solid, all.ofEach(slices.DeleteFunc(slices.Clone(keys), nullable)))
		}
	}
	for _, c := range all.listed {
		f.names = append(f.names, c.name)
		if c.scan != none {
			f.nodes[c.scan].columns = append(f.nodes[c.scan].columns, namedClass{c.name, all.of(c)})
		}
	}
	return f
}

func (f *flow) paddedScans(n *node) (padded []int) {
	for side, in := range n.inputs {
		if n.outer && (side == 0 && n.keepsBuild || side == 1 && n.keepsProbe) {
			padded = append(padded, f.nodes[in].scans...)
		} else {
			padded = append(padded, f.nodes[in].padded...)
		}
	}
	return padded[:min(len(padded), mostScans)]
}

// resolve ties each column that the plan left open to the first scan below whose table is known to have it.
func (f *flow) resolve(keys []column, below int) []column {
	keys = slices.Clone(keys)
	for i, key := range keys {
		if key.scan != none || key.computed {
			continue
		}
		for _, scan := range f.nodes[below].scans {
			if f.all[f.nodes[scan].table].has(key.name) {
				keys[i].scan = scan
				break
			}
		}
	}
	return keys
}

// stored tells how a scan's rows lie under one option of its table.
func (f *flow) stored(scan, option int) layout {
	n := &f.nodes[scan]
	for len(n.layouts) <= option {
		n.layouts = append(n.layouts, f.layoutOf(scan, f.all[n.table].options[len(n.layouts)]))
	}
	return n.layouts[option]
}

func (f *flow) layoutOf(scan int, key Key) layout {
	switch key.Style {
	case Replicated:
		return layout{place: everywhere}
	case Hash:
		l := layout{place: hashed}
		for _, name := range key.Columns {
			l.by = append(l.by, f.classOf(scan, name))
		}
		return l
	}
	// No join or group has such a column, yet rows that stay in place can be told by it.
	return hashedBy([]class{f.classOf(scan, "\x00"+strconv.Itoa(scan))})
}

func (f *flow) classOf(scan int, name string) class {
	n := &f.nodes[scan]
	for _, c := range n.columns {
		if c.name == name {
			return c.class
		}
	}
	f.names = append(f.names, name)
	n.columns = append(n.columns, namedClass{name, class(len(f.names) - 1)})
	return class(len(f.names) - 1)
}

// columnsIn names the columns of a scan that are in the given classes, in their order.
func (n *node) columnsIn(by []class) (names []string) {
	for _, wanted := range by {
		if at := slices.IndexFunc(n.columns, func(c namedClass) bool { return c.class == wanted }); at >= 0 {
			names = append(names, n.columns[at].name)
		}
	}
	return names
}
