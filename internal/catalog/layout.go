package catalog

// Where a table's rows lie: distribution, partitions, order and storage. CREATE and ALTER say these in the same words.

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/sql"
)

// layOut applies the options of a statement or an action. One that is not understood in full says nothing.
func (r *reader) layOut(t *Table, n *sql.Node) {
	storage := map[string]string{}
	if n.Kind == sql.Create && t.Kind.Value != External {
		maps.Copy(storage, r.storage)
		storage["method"] = r.method
	}
	for option := range n.Children(sql.Option) {
		if !option.Understood() {
			continue
		}
		r.distribute(t, option)
		r.sortAndPartition(t, option)
		switch option.Name {
		case "with", "tblproperties", "table properties":
			r.applyProperties(t, option, storage)
		case "using":
			storage["method"] = option.First().Name
		case "stored as":
			storage["format"] = option.First().Name
		case "format", "stored as inputformat":
			storage["format"] = fileFormat(sql.Unquote(option.First().In(r.text)))
		}
	}
	r.store(t, n, storage)
}

func (r *reader) distribute(t *Table, option *sql.Node) {
	switch option.Name {
	case "distributed by", "distkey", "clustered by":
		t.Distribution = Fact[Distribution]{}
		if columns := r.layoutColumns(t, option); columns != nil {
			t.Distribution = fact(r, option, Distribution{Hash, columns})
		}
	case "distributed randomly", "diststyle even":
		t.Distribution = fact(r, option, Distribution{Style: Random})
	case "distributed replicated", "diststyle all":
		t.Distribution = fact(r, option, Distribution{Style: Replicated})
	case "diststyle auto":
		t.Distribution = fact(r, option, Distribution{Style: Automatic})
	}
}

func (r *reader) sortAndPartition(t *Table, option *sql.Node) {
	switch {
	case option.Name == "sortkey none":
		t.SortKey = fact(r, option, SortKey{})
	case option.Name == "sortkey auto":
		t.SortKey = Fact[SortKey]{}
	case strings.HasSuffix(option.Name, "sortkey") || option.Name == "sorted by":
		t.SortKey = Fact[SortKey]{}
		if columns := r.layoutColumns(t, option); columns != nil {
			t.SortKey = fact(r, option, SortKey{columns, option.Name == "interleaved sortkey"})
		}
	case strings.Contains(option.Name, "partition by") || option.Name == "partitioned by":
		keys := slices.Clone(t.Partitioning.Value)
		for _, key := range option.Args {
			if key.Kind == sql.ColumnDefinition { // Hive's are not among the other columns
				keys = append(keys, PartitionKey{Column: r.defineColumn(t, key).Name})
			} else {
				keys = append(keys, partitionKey(key.First(), r.text))
			}
		}
		t.Partitioning = fact(r, option, keys)
	}
}

// layoutColumns lists the columns of a key, which Redshift may give by their places. It returns nil, with a notice,
// if the table has no such column.
func (r *reader) layoutColumns(t *Table, option *sql.Node) []string {
	columns := keyColumns(option)
	for i, name := range columns {
		written := option.Args[i].In(r.text)
		place, _ := strconv.Atoi(written)
		switch {
		case t.AllColumns && place > 0 && place <= len(t.Columns):
			columns[i] = t.Columns[place-1].Name
		case name == "" || t.AllColumns && t.Column(name) == nil:
			r.notify(option, "%s has no known column %s, so this key is left unknown.", t.Name.Name, excerpt(written))
			return nil
		}
	}
	return columns
}

func partitionKey(expression *sql.Node, text string) (key PartitionKey) {
	if columns := columnsIn(expression); len(columns) == 1 {
		key.Column = columns[0]
	}
	if !expression.Is(sql.Column) {
		key.Expression = expression.In(text)
	}
	return key
}

// applyProperties applies those that Trino's connectors lay a table out by, and adds the rest to storage.
func (r *reader) applyProperties(t *Table, list *sql.Node, storage map[string]string) {
	for property := range list.Children(sql.Property) {
		values := r.valuesOf(property)
		switch property.Name {
		case "bucketed_by":
			t.Distribution = Fact[Distribution]{}
			if values != nil {
				t.Distribution = fact(r, property, Distribution{Hash, values})
			}
		case "partitioned_by", "partitioning":
			t.Partitioning = fact(r, property, r.partitionKeys(t, values))
		case "sorted_by":
			t.SortKey = fact(r, property, SortKey{Columns: keyColumns(r.keysIn(strings.Join(values, ",")))})
		case "external_location":
			t.Kind.Value = External
		default:
			storage[property.Name] = cmp.Or(strings.Join(values, ","), "true")
		}
	}
}

// valuesOf gives a property's value, or those in its array, in lower case.
func (r *reader) valuesOf(property *sql.Node) (values []string) {
	written := property.Args
	if property.First().Is(sql.Array) {
		written = property.First().Args
	}
	for _, value := range written {
		values = append(values, strings.ToLower(sql.Unquote(value.In(r.text))))
	}
	return values
}

// partitionKeys reads Hive's names and Iceberg's transforms, such as 'bucket(id, 16)'.
func (r *reader) partitionKeys(t *Table, values []string) (keys []PartitionKey) {
	for _, value := range values {
		key := PartitionKey{Column: value}
		if expression := r.keysIn(value).First().First(); t.Column(value) == nil && expression != nil {
			key = partitionKey(expression, orderBy+value)
		}
		keys = append(keys, key)
	}
	return keys
}

// fileFormat also knows a format by its Hive class, as in org.apache.hadoop.hive.ql.io.orc.OrcInputFormat.
func fileFormat(written string) string {
	written = strings.ToLower(written)
	for _, format := range []string{"parquet", "orc", "avro", "text"} {
		if strings.Contains(written, format) {
			return format
		}
	}
	return written
}

func (r *reader) store(t *Table, at *sql.Node, options map[string]string) {
	storage := t.Storage.Value
	appendOnly := cmp.Or(options["appendoptimized"], options["appendonly"])
	switch method := options["method"]; {
	case slices.Contains([]string{"true", "t", "on", "yes", "1"}, appendOnly):
		storage.Format = "ao_" + cmp.Or(options["orientation"], "row")
	case appendOnly != "" && (method == "" || at.Option("using") == nil):
		storage.Format = "heap"
	default:
		storage.Format = cmp.Or(options["format"], method, storage.Format)
	}
	if storage.Format != "heap" {
		storage.Compression = cmp.Or(options["compresstype"], options["write_compression"], options["parquet.compression"],
			options["orc.compress"], storage.Compression)
		if level, err := strconv.Atoi(options["compresslevel"]); err == nil {
			storage.Level = level
		}
	}
	if storage != t.Storage.Value {
		t.Storage = fact(r, at, storage)
	}
}
