package workload

// Adding up what was counted under the several names of one table. The tally itself stays as it is, since the next
// report may have other DDL.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/plan"
)

// settle returns a copy of the tally in which all the ids of a table lead to one sum.
func (c *Collector) settle(t *tally, tables *catalog.Catalog) *tally {
	names := make([]plan.Table, len(t.tables))
	for id, table := range t.tables {
		names[id] = c.realName(table.name)
	}
	settled := *t
	settled.naming, settled.tables = nameTables(names, c.unqualified, tables), make([]*tableTally, len(t.tables))
	settled.namesakes = map[string]int{}
	settled.databases = len(databasesOf(t.engine, names))
	for _, table := range settled.naming.tables {
		name := table.name
		if settled.databases == 1 {
			name.Catalog = ""
		}
		sum := newTableTally(c.shown(name))
		sum.named, sum.id = table, table.id()
		for _, id := range table.ids {
			sum.absorb(t.tables[id], table.parts[id])
			settled.tables[id] = sum
		}
		c.noteDDL(sum, table.known)
		settled.namesakes[sum.name.Name]++
	}
	settled.joins = mergeJoins(t.joins, settled.home)
	return &settled
}

// home gives the one id that a table goes by, among those of its names.
func (t *tally) home(id int) int { return t.tables[id].id }

func (c *Collector) noteDDL(t *tableTally, known *catalog.Table) {
	if known == nil {
		return
	}
	t.unmanaged = t.unmanaged || known.Temporary || known.Kind.Value == catalog.External && t.connector == "" ||
		known.Kind.Value == catalog.MaterializedView
	for _, key := range known.Partitioning.Value {
		t.partitioned, t.partitionKeys[c.shownColumn(key.Column)] = true, true
	}
	if order := known.SortKey.Value; len(order.Columns) > 0 {
		t.sortedBy = c.shownColumn(order.Columns[0])
	}
}

func (t *tableTally) absorb(other *tableTally, isPartition bool) {
	t.runs = append(t.runs, other.runs...)
	t.time, t.mostBytes = t.time.Plus(other.time), t.mostBytes.Larger(other.mostBytes)
	t.filters.absorb(other.filters)
	t.joins.absorb(other.joins)
	t.keyScans = append(t.keyScans, other.keyScans...)
	for key, values := range other.mostValues {
		t.mostValues[key] = max(t.mostValues[key], values)
	}
	t.partitioned = t.partitioned || other.partitioned || isPartition
	t.unmanaged, t.connector = t.unmanaged || other.unmanaged, cmp.Or(t.connector, other.connector)
	maps.Copy(t.partitionKeys, other.partitionKeys)

	// A scan that read all of a partition did not read all of the table.
	sized := func(scans reading) reading {
		if isPartition {
			return reading{scans: scans.scans, read: scans.rowsRead(other.size()), kept: scans.kept}
		}
		return scans
	}
	t.all.absorb(sized(other.all))
	for column, scans := range other.skippable {
		if t.skippable[column] == nil {
			t.skippable[column] = &reading{}
		}
		t.skippable[column].absorb(sized(*scans))
	}
	if isPartition {
		t.notePartition(other.name.Name, other.size().Value)
		return
	}
	t.oneCopy.absorb(other.oneCopy)
	t.allCopies.absorb(other.allCopies)
}

func (r *reading) absorb(other reading) {
	r.scans, r.unsized = r.scans+other.scans, r.unsized+other.unsized
	r.read, r.kept = r.read.Plus(other.read), r.kept.Plus(other.kept)
	r.keptByUnsized = r.keptByUnsized.Plus(other.keptByUnsized)
}

func (s *sizing) absorb(other sizing) {
	for _, size := range []plan.Figure{other.counted, other.guessed, other.least} {
		s.note(size)
	}
}

func mergeJoins(joins []*joinTally, home func(int) int) (merged []*joinTally) {
	byEnds := map[[2]int]*joinTally{}
	for _, join := range joins {
		a, b := home(join.ends[0]), home(join.ends[1])
		ends := [2]int{min(a, b), max(a, b)}
		sum := byEnds[ends]
		if sum == nil {
			sum = &joinTally{Join: Join{ends: ends, On: []string{}}}
			byEnds[ends], merged = sum, append(merged, sum)
		}
		sum.runs = append(sum.runs, join.runs...)
		sum.Rows, sum.Bytes = sum.Rows.Plus(join.Rows), sum.Bytes.Plus(join.Bytes)
		for _, condition := range join.On {
			sum.noteCondition(condition)
		}
	}
	return merged
}

// runSet holds the numbers of some runs. A count would not do, as one run may use a table under two names.
type runSet []int

func (s runSet) endsWith(run int) bool { return len(s) > 0 && s[len(s)-1] == run }

func (s runSet) with(run int) runSet {
	if s.endsWith(run) {
		return s
	}
	return append(s, run)
}

func (s runSet) count() int { return len(slices.Compact(slices.Sorted(slices.Values(s)))) }
