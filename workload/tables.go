package workload

// What each table costs, and the columns that filter and join it.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
	"github.com/planscope/planscope/workload/advisor"
)

// Table sums up a table's scans. A partition counts as its parent.
type Table struct {
	Name      string      `json:"name"`      // no schema, no quotes
	Qualified string      `json:"qualified"` // ready for SQL
	Label     string      `json:"-"`         // with the schema, if another table has its name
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
	last   int    // run
}

// Order advises a partition or sort key.
type Order struct {
	Column   string `json:"column"`
	Evidence string `json:"evidence"`
	Advice   string `json:"advice"`
	SQL      string `json:"sql,omitempty"`
	Caveat   string `json:"caveat,omitempty"`
}

type tableTally struct {
	name           plan.Table
	runs, lastRun  int
	time, size     plan.Figure
	all            reading
	filters, joins []Use
	skippable      map[string]*reading // by the column that could have spared these scans some reading

	countedSize, guessedSize, leastSize plan.Figure

	partitioned, unmanaged bool
	connector              string
	mostBytes              plan.Figure
	partitionKeys          []string
	partitions             map[string]float64 // the most rows that each has given
	inPartitions           float64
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

func countUse(uses []Use, column string, run int) []Use {
	at := slices.IndexFunc(uses, func(u Use) bool { return u.Column == column })
	if at < 0 {
		return append(uses, Use{strings.Clone(column), 1, run})
	}
	if uses[at].last != run {
		uses[at].Runs, uses[at].last = uses[at].Runs+1, run
	}
	return uses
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
	if t.lastRun != number {
		t.runs, t.lastRun = t.runs+1, number
	}
	t.time, t.mostBytes = t.time.Plus(scan.Time), t.mostBytes.Larger(reads.Bytes)
	t.all.add(scan)
	t.noteSize(sizeFrom(r, scan))
	t.noteSize(scan.Output().Per(scan.Loops.Larger(plan.Exactly(1))).As(plan.AtLeast))
	if reads.PartitionOf != "" {
		t.notePartition(scan)
	}
	t.partitioned = t.partitioned || reads.Partitioned || reads.PartitionOf != ""
	t.unmanaged = t.unmanaged || reads.Temporary || reads.External ||
		slices.Contains([]string{plan.System, plan.Generated, plan.JDBC}, reads.Connector)
	t.connector = cmp.Or(t.connector, reads.Connector)
	for _, key := range reads.PartitionKeys {
		if !slices.Contains(t.partitionKeys, key) {
			t.partitionKeys = append(t.partitionKeys, strings.Clone(key))
		}
	}
	var tested []string
	for _, condition := range conditionsOf(scan) {
		for _, column := range condition.Columns() {
			if column.Scan == scan {
				t.filters = countUse(t.filters, column.Name, number)
			}
		}
		if column := rangeColumn(condition); column != "" && !slices.Contains(tested, column) {
			tested = append(tested, column)
		}
	}
	if reads.Indexed || reads.Pruned && r.profile.StoresByKey {
		return
	}
	for _, column := range tested {
		if t.skippable == nil {
			t.skippable = map[string]*reading{}
		}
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

// noteSize prefers a count of the whole table to a guess, and a guess to a bound. Filters add to a scan's cost, so the
// least guess is the best.
func (t *tableTally) noteSize(size plan.Figure) {
	switch {
	case size.Precision == plan.AtLeast:
		t.leastSize = t.leastSize.Larger(size)
	case size.Precision == plan.Exact:
		t.countedSize = t.countedSize.Larger(size)
	case size.Known() && (!t.guessedSize.Known() || size.Value < t.guessedSize.Value):
		t.guessedSize = size
	}
	t.size = t.countedSize.Or(t.guessedSize).Or(t.leastSize)
	t.size.Value = max(t.size.Value, t.leastSize.Value)
}

func (t *tableTally) notePartition(scan *plan.Operator) {
	if t.partitions == nil {
		t.partitions = map[string]float64{}
	}
	before := t.partitions[scan.Table]
	if rows := scan.Output().Per(scan.Loops.Larger(plan.Exactly(1))).Value; rows > before {
		t.partitions[strings.Clone(scan.Table)], t.inPartitions = rows, t.inPartitions+rows-before
		t.noteSize(plan.Exactly(t.inPartitions).As(plan.AtLeast))
	}
}

// An order is advised for a table of this size, where one column's filters account for this much of its reading and
// keep no more than this much of what they read.
const (
	orderedRows   = 100_000
	agreeingShare = 0.5
	keptShare     = 0.3
)

func (t *tally) adviseOrder(table *tableTally) *Order {
	var best string
	var dropped float64
	for column, scans := range table.skippable {
		rows := scans.rowsRead(table.size).Value - scans.kept.Value
		if !slices.Contains(table.partitionKeys, column) && (rows > dropped || rows == dropped && column < best) {
			best, dropped = column, rows
		}
	}
	if best == "" || table.unmanaged {
		return nil
	}
	scans := table.skippable[best]
	read := scans.rowsRead(table.size)
	kept := scans.kept.Per(read)
	if scans.scans < 2 || read.Value < orderedRows*float64(scans.scans) || kept.Value > keptShare ||
		read.Value < agreeingShare*table.all.rowsRead(table.size).Value {
		return nil
	}
	name := sqltext.Quote(best)
	order := &Order{
		Column: best,
		Advice: "Partition the table by " + name + ", or write it sorted by that, so that most of it can be skipped.",
		Evidence: fmt.Sprintf("%d of its %d scans filter by %s, and keep %s of the %s that they read.",
			scans.scans, table.all.scans, best, kept.Percent(), read.Rows()),
	}
	const rowGroupBytes = 128 << 20 // a sorted file is skipped in parts of this size
	tooSmall := table.connector == plan.Iceberg && table.mostBytes.Known() && table.mostBytes.Value < rowGroupBytes
	if remedy := t.profile.Remedies.Order[table.connector]; remedy.Offered() && !tooSmall {
		order.Advice, order.Caveat = remedy.Advice, remedy.Caveat
		order.SQL = remedy.Statement(sqltext.Table(table.name), name, sqltext.String(name))
	}
	return order
}

func (t *tally) label(id int) string {
	name := t.tables[id].name
	if len(t.byName[name.Name]) > 1 {
		return strings.Join(name.Parts(), ".")
	}
	return name.Name
}

func (t *tally) rankTables(a *advisor.Advisor) []*Table {
	byRuns := func(uses []Use) []Use {
		uses = append([]Use{}, uses...)
		slices.SortStableFunc(uses, func(a, b Use) int { return b.Runs - a.Runs })
		return uses
	}
	tables := []*Table{}
	for id, counted := range t.tables {
		table := &Table{
			Name: counted.name.Name, Qualified: sqltext.Table(counted.name), Label: t.label(id), Engine: t.engine, id: id,
			Runs: counted.runs, Time: counted.time, Size: counted.size,
			RowsRead: counted.all.rowsRead(counted.size), RowsKept: counted.all.kept,
			Filters: byRuns(counted.filters), Joins: byRuns(counted.joins), Order: t.adviseOrder(counted),
			Verdict: advisor.Verdict{Present: advisor.Key{Style: advisor.Unknown}, Advice: advisor.Key{Style: advisor.Keep}},
		}
		if table.Size.Precision == plan.Exact { // a plan gives the busiest worker's rows, or an estimate
			table.Size = table.Size.As(plan.Approximate)
		}
		if a != nil {
			table.Verdict, table.Advised = a.Verdict(id)
		}
		// A table that is only written to is listed if it matters to the advice.
		if counted.runs > 0 || table.Advice.Style != advisor.Keep {
			tables = append(tables, table)
		}
	}
	slices.SortStableFunc(tables, func(a, b *Table) int {
		return cmp.Or(cmp.Compare(b.Time.Value, a.Time.Value), cmp.Compare(b.RowsRead.Value, a.RowsRead.Value))
	})
	return tables
}
