package workload

// What each table costs, and the columns that filter and join it.

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/workload/advisor"
)

// Table sums up a table's scans. A partition counts as its parent.
type Table struct {
	Name      string      `json:"name"`                // no schema, no quotes
	Qualified string      `json:"qualified"`           // ready for SQL
	Label     string      `json:"-"`                   // with the schema, if another table has its name
	Ambiguous bool        `json:"ambiguous,omitempty"` // several schemas have the name, and these scans may be of any
	Engine    plan.Engine `json:"engine"`
	Runs      int         `json:"runs"`
	Time      plan.Figure `json:"time_ms,omitzero"` // of its scans; in Trino, CPU
	Size      plan.Figure `json:"rows,omitzero"`
	RowsRead  plan.Figure `json:"rows_read,omitzero"`
	RowsKept  plan.Figure `json:"rows_kept,omitzero"`
	Filters   []Use       `json:"filters"`
	Joins     []Use       `json:"joins"`
	Order     *Order      `json:"order,omitempty"`
	// Only where tables have a distribution key. Elsewhere, the advice is to keep the table as it is.
	advisor.Verdict
	Advised bool `json:"-"`

	id int
}

// Use is a column, and the number of runs that use it so.
type Use struct {
	Column string `json:"column"`
	Runs   int    `json:"runs"`
}

type tableTally struct {
	name           plan.Table
	runs           runSet
	time           plan.Figure
	all            reading
	filters, joins uses
	skippable      map[string]*reading // by the column that could have spared these scans some reading

	// The size is kept apart for the scans that are known to be of a replicated table, and so count one copy of it.
	oneCopy, allCopies sizing

	keyScans   []keyScan
	mostValues map[string]int // of each partition key, in one scan

	partitioned, unmanaged bool
	connector              string
	mostBytes              plan.Figure
	partitionKeys          map[string]bool
	partitions             map[string]float64 // the most rows that each has given
	inPartitions           float64

	// Only the sum over a table's names has these.
	id       int
	named    *namedTable
	sortedBy string // the first column of its sort key
}

func newTableTally(name plan.Table) *tableTally {
	return &tableTally{
		name:      name,
		skippable: map[string]*reading{}, partitionKeys: map[string]bool{}, partitions: map[string]float64{},
		mostValues: map[string]int{},
	}
}

// reading sums up some scans. Greenplum does not print what a filter dropped, so such scans are set aside until the
// table's size is known.
type reading struct {
	scans, unsized int
	read, kept     plan.Figure
	keptByUnsized  plan.Figure
}

func (r *reading) add(scan *plan.Operator) {
	r.scans++
	r.kept = r.kept.Plus(scan.Output())
	read := scan.RowsRead()
	if read.Precision != plan.Exact && scan.Where != nil && !scan.Reads.Rows.Known() && readsAll(scan) {
		r.unsized, r.keptByUnsized = r.unsized+1, r.keptByUnsized.Plus(scan.Output())
	} else {
		r.read = r.read.Plus(read)
	}
}

func (r *reading) rowsRead(size plan.Figure) plan.Figure {
	switch {
	case r.unsized == 0:
		return r.read
	case size.Precision == plan.AtLeast || !size.Known():
		return r.read.Plus(r.keptByUnsized).As(plan.AtLeast)
	}
	return r.read.Plus(size.Scale(float64(r.unsized))).As(plan.Approximate)
}

// readsAll reports whether a scan went through its whole table once, as far as the plan shows.
func readsAll(scan *plan.Operator) bool {
	reads := scan.Reads
	return !reads.Indexed && !reads.Pruned && reads.PartitionOf == "" && reads.PushedDown == "" &&
		!scan.NeverRan && scan.Loops.Value <= 1
}

// uses counts the runs that use each column in one way.
type uses struct {
	columns []string // in the order in which they were met
	runs    map[string]runSet
}

func (u *uses) count(column string, run int) {
	if u.runs == nil {
		u.runs = map[string]runSet{}
	}
	column = strings.Clone(column) // a map takes its key anew at each assignment
	if u.runs[column] == nil {
		u.columns = append(u.columns, column)
	}
	u.runs[column] = u.runs[column].with(run)
}

func (u *uses) has(column string, run int) bool { return u.runs[column].endsWith(run) }

func (u *uses) absorb(other uses) {
	for _, column := range other.columns {
		for _, run := range other.runs[column] {
			u.count(column, run)
		}
	}
}

// ranked lists the most used first.
func (u *uses) ranked() []Use {
	ranked := make([]Use, len(u.columns))
	for i, column := range u.columns {
		ranked[i] = Use{column, u.runs[column].count()}
	}
	sort.SliceStable(ranked, func(i, j int) bool { return ranked[i].Runs > ranked[j].Runs })
	return ranked
}

func (t *tally) countTables(r run) {
	for _, op := range r.Operators {
		if op.Reads != nil && op.Table != "" {
			t.tables[t.tableID(op.Reads.Table)].countScan(r, op, t.runs)
		}
	}
	for _, op := range r.Operators {
		if op.Joins != nil {
			t.countJoin(r, op)
		}
	}
}

func (t *tableTally) countScan(r run, scan *plan.Operator, number int) {
	reads := scan.Reads
	t.runs = t.runs.with(number)
	t.time, t.mostBytes = t.time.Plus(scan.Time), t.mostBytes.Larger(reads.Bytes)
	t.all.add(scan)
	size := &t.allCopies
	if reads.Replicated {
		size = &t.oneCopy
	}
	size.note(sizeFrom(r, scan))
	size.note(scan.Output().Per(scan.Loops.Larger(plan.Exactly(1))).As(plan.AtLeast))
	if reads.PartitionOf != "" {
		t.notePartition(scan.Table, scan.Output().Per(scan.Loops.Larger(plan.Exactly(1))).Value)
	}
	t.partitioned = t.partitioned || reads.Partitioned || reads.PartitionOf != ""
	t.unmanaged = t.unmanaged || reads.Temporary || reads.External ||
		slices.Contains([]string{plan.System, plan.Generated, plan.JDBC}, reads.Connector)
	t.connector = cmp.Or(t.connector, reads.Connector)
	for _, key := range reads.PartitionKeys {
		t.partitionKeys[strings.Clone(key)] = true
	}
	t.countFilters(r, scan, number)
	t.countPartitionFilters(r, scan, number)
}

func (t *tableTally) countFilters(r run, scan *plan.Operator, number int) {
	tested := map[string]bool{}
	for _, condition := range conditionsOf(scan) {
		for _, column := range condition.Columns() {
			if column.Scan == scan {
				t.filters.count(column.Name, number)
			}
		}
		if column := rangeColumn(condition); column != "" {
			tested[column] = true
		}
	}
	if scan.Reads.Indexed || scan.Reads.Pruned && r.profile.StoresByKey {
		return
	}
	for column := range tested {
		if t.skippable[column] == nil {
			t.skippable[strings.Clone(column)] = &reading{}
		}
		t.skippable[column].add(scan)
	}
}

// rangeColumn returns the bare column that a condition holds to some constants or between them, or "".
func rangeColumn(condition *plan.Expr) string {
	ranges := []string{"=", "<", "<=", ">", ">=", "BETWEEN", "IN", "= ANY"}
	if !condition.Is(plan.Comparison) || !slices.Contains(ranges, condition.Name) {
		return ""
	}
	varying := slices.DeleteFunc(slices.Clone(condition.Args), (*plan.Expr).Constant)
	if len(varying) != 1 || !varying[0].Bare().Is(plan.ColumnRef) {
		return ""
	}
	return varying[0].Bare().Name
}

// A scan's cost gives the least that its table holds. This much more is allowed for.
const costMargin = 1.5

// sizeFrom tells what one scan shows of its table's rows.
func sizeFrom(r run, scan *plan.Operator) plan.Figure {
	read := scan.RowsRead()
	switch {
	case !readsAll(scan) || scan.Reads.NoStatistics && !r.Analyzed:
		return plan.Figure{}
	case scan.Where == nil: // a limit may have stopped it early
		return read.Larger(scan.EstimatedRows).As(plan.Exact)
	case scan.Reads.Rows.Known() && !r.profile.SkipsBlocks:
		return read.As(plan.Exact)
	}
	rowCost := r.profile.ScanRowCost
	if r.profile.SkipsBlocks {
		rowCost = redshiftRowCost
	}
	guess := scan.Cost.Per(plan.Exactly(rowCost)).Scale(costMargin)
	if r.profile.CostPerWorker {
		guess = guess.Times(scan.Stage.Workers)
	}
	if scan.Reads.NoStatistics {
		return plan.Figure{}
	}
	return guess.As(plan.Approximate)
}

// Redshift charges 0.0125 for reading a row and testing it once.
const redshiftRowCost = 0.0125 * costMargin

// sizing gathers what scans show of a table's rows.
type sizing struct{ counted, guessed, least plan.Figure }

// note keeps the least guess, because filters add to a scan's cost.
func (s *sizing) note(size plan.Figure) {
	switch {
	case size.Precision == plan.AtLeast:
		s.least = s.least.Larger(size)
	case size.Precision == plan.Exact:
		s.counted = s.counted.Larger(size)
	case size.Known() && (!s.guessed.Known() || size.Value < s.guessed.Value):
		s.guessed = size
	}
}

// best prefers a count of the whole table to a guess, and a guess to a bound.
func (s sizing) best() plan.Figure {
	size := s.counted.Or(s.guessed).Or(s.least)
	size.Value = max(size.Value, s.least.Value)
	return size
}

// size is the table's as all its scans show it. Only the advisor can tell whether that counts copies.
func (t *tableTally) size() plan.Figure {
	all := t.allCopies
	all.absorb(t.oneCopy)
	return all.best()
}

func (t *tableTally) notePartition(name string, rows float64) {
	if before := t.partitions[name]; rows > before {
		t.partitions[strings.Clone(name)], t.inPartitions = rows, t.inPartitions+rows-before
		t.allCopies.note(plan.Exactly(t.inPartitions).As(plan.AtLeast))
	}
}

func (t *tally) label(id int) string {
	name := t.tables[id].name
	switch {
	case name.Ambiguous:
		return dotted(name) + " (ambiguous)"
	case t.namesakes[name.Name] > 1:
		return dotted(name)
	}
	return name.Name
}

func (t *tally) rankTables(a *advisor.Advisor) []*Table {
	tables := []*Table{}
	for id, counted := range t.tables {
		if id != counted.id {
			continue
		}
		table := &Table{
			Name: counted.name.Name, Qualified: sqltext.Table(counted.name), Label: t.label(id), id: id,
			Engine: t.engine, Ambiguous: counted.name.Ambiguous, Runs: counted.runs.count(), Time: counted.time, Size: counted.size(),
			RowsRead: counted.all.rowsRead(counted.size()), RowsKept: counted.all.kept,
			Filters: counted.filterUses(), Joins: counted.joins.ranked(), Order: t.adviseOrder(counted),
		}
		table.Present.Style, table.Advice.Style = advisor.Unknown, advisor.Keep
		if a != nil {
			table.Verdict, table.Advised = a.Verdict(id)
			table.Size = a.Rows(id)
		}
		if table.Size.Precision == plan.Exact { // a plan gives the busiest worker's rows, or an estimate
			table.Size = table.Size.As(plan.Approximate)
		}
		// A table that is only written to is listed if it matters to the advice.
		if table.Runs > 0 || table.Advice.Style != advisor.Keep {
			tables = append(tables, table)
		}
	}
	slices.SortStableFunc(tables, func(a, b *Table) int {
		return cmp.Or(cmp.Compare(b.Time.Value, a.Time.Value), cmp.Compare(b.RowsRead.Value, a.RowsRead.Value))
	})
	return tables
}
