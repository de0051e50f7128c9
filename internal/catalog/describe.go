package catalog

// Writes a table as records, from which apply makes the same table again.

import "github.com/planscope/planscope/plan"

func (t *Table) records() []Record {
	name := t.Name.Parts()
	own := Record{
		Table: name, Kind: t.Kind.Value, AllColumns: t.AllColumns, Inherited: t.inheritedFrom(),
		Distribution: t.Distribution.Value.Style, DistributedBy: t.Distribution.Value.Columns,
		Format: t.Storage.Value.Format, Compression: t.Storage.Value.Compression, Level: t.Storage.Value.Level,
		Statistics: told(t.Statistics), Sizes: t.Sizes.told(),
	}
	// An empty list says that there is no key, and JSON must not take it for null.
	if t.Partitioning.Known() {
		own.PartitionedBy = new(append([]PartitionKey{}, t.Partitioning.Value...))
	}
	if t.SortKey.Known() {
		own.SortedBy, own.Interleaved = new(append([]string{}, t.SortKey.Value.Columns...)), t.SortKey.Value.Interleaved
	}
	records := []Record{own}
	for _, c := range t.Columns {
		records = append(records, Record{
			Table: name, Column: c.Name, Type: c.Type.Value, NotNull: told(c.NotNull), Distinct: told(c.Distinct), Nulls: told(c.Nulls),
		})
	}
	for _, i := range t.Indexes {
		records = append(records, Record{
			Table: name, Index: i.Name, Method: i.Method, On: i.Columns, Unique: i.Unique, Primary: i.Primary,
			Partial: i.Partial, Deferrable: i.Deferrable,
		})
	}
	var defaults []string
	for _, p := range t.Partitions {
		records = append(records, Record{Table: name, Partition: p.Name, Format: p.Format.Value, Sizes: p.Sizes.told()})
		if p.Default {
			defaults = append(defaults, p.Name)
		}
	}
	if defaults != nil {
		records = append(records, Record{Table: name, DefaultPartitions: defaults})
	}
	return records
}

func (f *Function) record() Record {
	return Record{Function: []string{f.Schema, f.Name}, Arguments: f.Arguments, Language: f.Language, Volatility: f.Volatility}
}

func told[T any](fact Fact[T]) *T {
	if !fact.Known() {
		return nil
	}
	return &fact.Value
}

func (s Sizes) told() map[plan.Size]*float64 {
	values := map[plan.Size]*float64{}
	for size, fact := range s {
		values[size] = told(fact)
	}
	return values
}
