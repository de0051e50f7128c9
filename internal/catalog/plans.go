package catalog

// What of the catalog concerns a plan. Only that is shown with the plan, or stored in its text.

import (
	"cmp"
	"slices"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
)

// Uses is what a plan names, each thing once and in the order in which it is met.
type Uses struct {
	Tables     []plan.Table // that it reads or writes
	Partitions []plan.Table // that it reads by their own names
	Functions  []string     // that it calls, apart from those that are known to be the engines' own
	others     []plan.Table // that only its SQL reads: views, CTEs, and tables that the planner had no need of
}

// UsesOf goes by the plan's operators, and by the statement that it is bound to.
func UsesOf(p *plan.Plan) (u Uses) {
	seen, called := map[plan.Table]bool{}, map[string]bool{}
	add := func(list *[]plan.Table, name plan.Table) {
		name.Namesake, name.Ambiguous = false, false
		if name.Name != "" && !seen[name] {
			*list, seen[name] = append(*list, name), true
		}
	}
	call := func(name string) {
		if !called[name] && sql.FunctionNamed(name) == sql.UnknownFunction {
			u.Functions, called[name] = append(u.Functions, name), true
		}
	}
	for _, op := range p.Operators {
		table, partition := namesOf(op)
		add(&u.Tables, table)
		add(&u.Partitions, partition)
		for _, name := range CallsOf(op) {
			call(name)
		}
	}
	for s := range sql.Statements(p.Statement.In(p.SQL), p.Engine) {
		for n := range s.Root.Nodes() {
			switch n.Kind {
			case sql.Target:
				add(&u.Tables, n.Table())
			case sql.Table:
				add(&u.others, n.Table())
			case sql.Call:
				call(n.Name)
			}
		}
	}
	return u
}

// CallsOf lists the functions that an operator calls, without their schemas and in their own case.
func CallsOf(op *plan.Operator) (names []string) {
	for e := range op.Expressions() {
		for node := range e.Nodes() {
			if node.Kind != plan.Call {
				continue
			}
			if parts, _ := scan.NameParts(node.Text); len(parts) > 0 {
				names = append(names, parts[len(parts)-1])
			}
		}
	}
	return names
}

// namesOf gives the table that an operator reads or writes, and its partition if the operator names one.
func namesOf(op *plan.Operator) (table, partition plan.Table) {
	switch {
	case op.Reads != nil && !op.Reads.Temporary:
		table = op.Reads.Table
	case op.Kind == plan.Write && op.Table != "":
		parts, _ := scan.NameParts(op.Qualified)
		table = plan.TableOf(parts...)
		table.Name, _, _ = plan.PartitionParent(table.Name)
	}
	if table.Name != "" && op.Table != table.Name {
		partition = plan.Table{Schema: table.Schema, Name: op.Table}
	}
	return table, partition
}

// selection is a part of a catalog.
type selection struct {
	catalog   *Catalog
	tables    []*Table
	holds     map[*Table]bool
	functions []*Function
}

// concerning selects what a plan uses. Of a name that may stand for several tables it selects all, so that the name
// stays as ambiguous as it is.
func (c *Catalog) concerning(p *plan.Plan) *selection {
	s := &selection{catalog: c, holds: map[*Table]bool{}}
	uses := UsesOf(p)
	for _, name := range slices.Concat(uses.Tables, uses.Partitions) {
		s.add(name, false)
	}
	for _, name := range uses.others {
		s.add(name, true)
	}
	for _, name := range uses.Functions {
		s.functions = append(s.functions, c.Functions(name)...)
	}
	return s
}

func (s *selection) add(name plan.Table, onlyView bool) {
	names := []plan.Table{name}
	if _, match := s.catalog.Lookup(name); match == Ambiguous {
		names = s.catalog.Namesakes(name)
	}
	for _, each := range names {
		t := s.catalog.tables.exact[each]
		if t == nil || t.partitionOf != nil {
			t, _ = s.catalog.Lookup(each)
		}
		if t == nil || onlyView && t.Kind.Value != View {
			continue
		}
		if _, _, byName := plan.PartitionParent(each.Name); each.Name != t.Name.Name && !byName {
			s.catalog.partition(t, each.Name) // or the stored facts would not tell whose it is
		}
		if !s.holds[t] {
			s.tables, s.holds[t] = append(s.tables, t), true
		}
	}
}

// records writes the selection as it is stored. It is empty if nothing is selected.
func (s *selection) records() string {
	var records []Record
	for _, t := range s.tables {
		records = append(records, t.records()...)
	}
	for _, f := range s.functions {
		records = append(records, f.record())
	}
	return WriteRecords(records)
}

// Names lists the tables in no order, without their partitions.
func (c *Catalog) Names() (names []plan.Table) {
	if c == nil {
		return nil
	}
	for name, t := range c.tables.exact {
		if t.partitionOf == nil {
			names = append(names, name)
		}
	}
	return names
}

// Attach gives a plan and its operators what is known of their tables. The plan has been bound to its SQL.
func (c *Catalog) Attach(p *plan.Plan) {
	if c == nil {
		return
	}
	selected := c.concerning(p)
	p.FactsText = selected.records()
	views, partitions := map[*Table]*plan.TableFacts{}, map[*Partition]*plan.PartitionFacts{}
	for _, t := range selected.tables {
		views[t] = t.view()
		p.Tables = append(p.Tables, views[t])
		for i, partition := range t.Partitions {
			partitions[partition] = views[t].Partitions[i]
		}
	}
	for _, f := range selected.functions {
		p.Functions = append(p.Functions, f.FunctionFacts)
	}
	for _, op := range p.Operators {
		name, partition := namesOf(op)
		t, match := c.Lookup(name)
		if match == Missing { // Greenplum shortens a long name in those of its partitions
			t, _ = c.Lookup(partition)
		}
		if t != nil && !name.Ambiguous {
			op.OnTable = plan.OnTable{TableFacts: views[t], PartitionFacts: partitions[t.partitionsByName[op.Table]]}
		}
	}
}

func (t *Table) view() *plan.TableFacts {
	storage := t.Storage.Value
	facts := &plan.TableFacts{
		Table: t.Name, Kind: string(t.Kind.Value), Stored: t.stored(storage.Format, t.Sizes),
		Compression: storage.Compression, Level: storage.Level,
		Distribution: string(t.Distribution.Value.Style), DistributedBy: t.Distribution.Value.Columns,
		SortedBy: t.SortKey.Value.Columns, NoStatistics: t.Statistics.Known() && !t.Statistics.Value,
	}
	for _, key := range t.Partitioning.Value {
		facts.PartitionedBy = append(facts.PartitionedBy, cmp.Or(key.Expression, key.Column))
	}
	if t.Partitioning.Known() && facts.PartitionedBy == nil { // Iceberg counts such a table as one partition
		delete(facts.Sizes, plan.PartitionCount)
		delete(facts.Sizes, plan.MostFiles)
	}
	for _, column := range t.Columns {
		if column.NotNull.Value {
			facts.NotNull = append(facts.NotNull, column.Name)
		}
	}
	for _, i := range t.Indexes {
		facts.Indexes = append(facts.Indexes, plan.IndexFacts{
			Name: i.Name, Method: i.Method, Columns: i.Columns, Unique: i.Unique, Primary: i.Primary, Partial: i.Partial,
		})
	}
	for _, p := range t.Partitions {
		facts.Partitions = append(facts.Partitions, &plan.PartitionFacts{
			Name: p.Name, Default: p.Default, Stored: t.stored(cmp.Or(p.Format.Value, storage.Format), p.Sizes),
		})
	}
	return facts
}

// Stored gives the table's format and sizes, without the counts that cannot be right.
func (t *Table) Stored() plan.Stored { return t.stored(t.Storage.Value.Format, t.Sizes) }

// stored takes the sizes of the table or of one of its partitions.
func (t *Table) stored(format string, sizes Sizes) plan.Stored {
	stored := plan.Stored{Format: format}
	if len(sizes) > 0 {
		stored.Sizes = map[plan.Size]plan.Figure{}
	}
	for size, fact := range sizes {
		stored.Sizes[size] = plan.Exactly(fact.Value)
	}
	if format == "heap" {
		checkHeap(&stored, t.Sizes[plan.RowBytes])
	}
	return stored
}

// checkHeap sets a heap's counts of rows against the size of its files. The counts are kept by adding up changes, and
// Greenplum 6 does not reset them for TRUNCATE or VACUUM FULL, so they are dropped if that many rows cannot fit.
func checkHeap(heap *plan.Stored, values Fact[float64]) {
	const (
		rowOverhead = 28  // a row's header, and the pointer to it
		tolerance   = 1.2 // since the width is that of a sample
	)
	live, dead, bytes := heap.Sizes[plan.LiveRows], heap.Sizes[plan.DeadRows], heap.Sizes[plan.StoredBytes]
	if !bytes.Known() {
		return
	}
	width, counted := values.Value+rowOverhead, live.Value+dead.Value
	if counted*width > bytes.Value*tolerance {
		delete(heap.Sizes, plan.LiveRows)
		delete(heap.Sizes, plan.DeadRows)
	}
	rows := heap.Rows()
	if analyzed := heap.Sizes[plan.AnalyzedRows]; counted < analyzed.Value { // they may have been reset since
		rows = analyzed
	}
	if filled := rows.Scale(width).Per(bytes); values.Known() && filled.Known() {
		heap.Empty = plan.Exactly(max(1-filled.Value, 0)).As(plan.Approximate)
	}
}
