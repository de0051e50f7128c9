package catalog

// Puts what records tell into the catalog. A later record takes the place of an earlier one.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

func (r *reader) apply(record Record) {
	source := Source{r.file, record.line}
	if len(record.Function) == 2 {
		r.applyFunction(record, source)
	}
	if len(record.Table) == 0 {
		return
	}
	t := r.recordedTable(plan.TableOf(record.Table...), source)
	switch {
	case t == nil:
	case record.Column != "":
		column := t.column(record.Column)
		if record.Type != "" {
			name, _ := r.typeName(record.Type)
			column.Type = Fact[string]{name, source}
		}
		tell(&column.NotNull, record.NotNull, source)
		tell(&column.Distinct, record.Distinct, source)
		tell(&column.Nulls, record.Nulls, source)
	case record.Index != "" && len(record.On) == 0: // as a key it would say that the table has one row
	case record.Index != "":
		r.applyIndex(t, record, source)
	case record.Partition != "":
		partition := r.partition(t, record.Partition)
		partition.Sizes = partition.Sizes.with(record.Sizes, source)
		if record.Format != "" {
			partition.Format = Fact[string]{record.Format, source}
		}
	default:
		r.applyOwn(t, record, source)
	}
}

// tell sets a fact, unless the value is unknown.
func tell[T any](fact *Fact[T], value *T, source Source) {
	if value != nil {
		*fact = Fact[T]{*value, source}
	}
}

// with passes over the sizes that a later script may add, and over those that nothing can have.
func (s Sizes) with(told map[plan.Size]*float64, source Source) Sizes {
	for size, value := range told {
		if value == nil || *value < 0 || !slices.Contains(plan.AllSizes, size) {
			continue
		}
		if s == nil {
			s = Sizes{}
		}
		s[size] = Fact[float64]{*value, source}
	}
	return s
}

// recordedTable finds or adds the table that a record names. It returns nil, with a notice, if there are several.
func (r *reader) recordedTable(name plan.Table, source Source) *Table {
	name = r.normal(name)
	t, match := r.tables.find(name)
	switch {
	case r.tables.exact[name] != nil:
		t = r.tables.exact[name]
	case match == Ambiguous:
		r.notifyAt(source, "Several schemas have a table named "+name.Name+", so this was not applied.")
		return nil
	case match == Missing || name.Schema == "" && t.Temporary:
		t = &Table{Name: name, Temporary: name.Schema == temporarySchema}
		r.tables.add(name, t)
	default:
		r.refile(t, fuller(t.Name, name))
	}
	t.recorded = true
	return t
}

// fuller takes two names of one table.
func fuller(a, b plan.Table) plan.Table {
	if len(b.Parts()) > len(a.Parts()) {
		return b
	}
	return a
}

func (r *reader) applyOwn(t *Table, record Record, source Source) {
	if record.Kind != "" {
		r.unfile(t)
		*t = Table{
			Name: t.Name, Kind: Fact[Kind]{record.Kind, source}, Temporary: t.Temporary, AllColumns: record.AllColumns,
			recorded: true, partitionOf: t.partitionOf, heirs: t.heirs, views: t.views,
		}
		r.tables.add(t.Name, t)
	}
	t.hasHeirs = t.hasHeirs || record.Inherited
	if record.Distribution != "" {
		t.Distribution = Fact[Distribution]{Distribution{record.Distribution, record.DistributedBy}, source}
	}
	if record.Format != "" || record.Compression != "" {
		t.Storage = Fact[Storage]{Storage{record.Format, record.Compression, record.Level}, source}
	}
	if record.SortedBy != nil && (!record.firstKey || !startsWith(t.SortKey.Value.Columns, *record.SortedBy)) {
		t.SortKey = Fact[SortKey]{SortKey{*record.SortedBy, record.Interleaved}, source}
	}
	tell(&t.Partitioning, record.PartitionedBy, source)
	tell(&t.Statistics, record.Statistics, source)
	t.Sizes = t.Sizes.with(record.Sizes, source)
	for _, name := range record.DefaultPartitions {
		r.partition(t, name).Default = true
	}
}

func startsWith(columns, start []string) bool {
	return len(columns) >= len(start) && slices.Equal(columns[:len(start)], start)
}

func (r *reader) applyIndex(t *Table, record Record, source Source) {
	if earlier := r.indexes.exact[indexName(t, record.Index)]; earlier != nil {
		r.dropIndex(earlier)
	}
	r.addIndex(t, Index{
		Name: record.Index, Columns: record.On, Method: record.Method, Unique: record.Unique, Primary: record.Primary,
		Partial: record.Partial, Deferrable: record.Deferrable, Source: source, mentions: record.On, constraint: record.Unique,
	})
}

// partition finds or adds one of a table's partitions.
func (c *Catalog) partition(t *Table, name string) *Partition {
	if t.partitionsByName[name] == nil {
		if t.partitionsByName == nil {
			t.partitionsByName = map[string]*Partition{}
		}
		t.partitionsByName[name] = &Partition{Name: name}
		t.Partitions = append(t.Partitions, t.partitionsByName[name])
		c.filePartition(t, name)
	}
	return t.partitionsByName[name]
}

// filePartition lets a plan that names only the partition find the table.
func (c *Catalog) filePartition(t *Table, name string) {
	full := plan.Table{Catalog: t.Name.Catalog, Schema: t.Name.Schema, Name: name}
	if name == t.Name.Name {
		return
	}
	if earlier := c.tables.exact[full]; earlier != nil {
		c.unfile(earlier)
	}
	c.tables.add(full, &Table{Name: full, partitionOf: t})
}

func (r *reader) applyFunction(record Record, source Source) {
	f := &Function{plan.FunctionFacts{
		Schema: record.Function[0], Name: record.Function[1], Arguments: record.Arguments, Language: record.Language,
		Volatility: record.Volatility,
	}, source}
	if r.functions == nil {
		r.functions = map[string][]*Function{}
	}
	same := func(other *Function) bool { return other.Schema == f.Schema && other.Arguments == f.Arguments }
	r.functions[f.Name] = append(slices.DeleteFunc(r.functions[f.Name], same), f)
}
