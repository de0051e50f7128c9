package redact

// A plan's table facts are written again, field by field. A field that is not named here is left out.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/internal/catalog"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// The engines' own words for kinds of table, distributions, formats, codecs, index methods and functions.
var factWords = set(scan.Set, `table, external table, view, materialized view, hash, random, replicated, automatic,
	heap, ao_row, ao_column, orc, parquet, avro, text, textfile, csv, json, openx_json, regex, sequencefile, rcbinary, rctext,
	none, zlib, zstd, quicklz, rle_type, gzip, snappy, lz4, btree, bitmap, gin, gist, spgist, brin,
	immutable, stable, volatile, sql, plpgsql, c, internal, plpythonu, plpython3u, plperl, plr, java`)

// Iceberg's.
var transforms = []string{"year", "month", "day", "hour", "bucket", "truncate"}

// facts returns "" for a plan that has none.
func (m *Mapping) facts(p *plan.Plan) string {
	var records []catalog.Record
	needsCatalog := sharesNames(p.Tables)
	for _, r := range catalog.ReadRecords(p.FactsText) {
		const withCatalog = 3
		if len(r.Table) == withCatalog && !needsCatalog { // a redacted plan may give its catalogs other names
			r.Table = r.Table[1:]
		}
		records = append(records, m.fact(r))
	}
	return catalog.WriteRecords(records)
}

// sharesNames reports whether two tables differ only in their catalogs.
func sharesNames(tables []*plan.TableFacts) bool {
	seen := map[plan.Table]bool{}
	for _, facts := range tables {
		seen[plan.Table{Schema: facts.Table.Schema, Name: facts.Table.Name}] = true
	}
	return len(seen) < len(tables)
}

func (m *Mapping) fact(r catalog.Record) catalog.Record {
	redacted := catalog.Record{
		Table: m.nameList(r.Table), Kind: catalog.Kind(m.factWord(string(r.Kind))), AllColumns: r.AllColumns, Inherited: r.Inherited,
		Distribution: catalog.Style(m.factWord(string(r.Distribution))), DistributedBy: m.nameList(r.DistributedBy),
		DefaultPartitions: m.nameList(r.DefaultPartitions), Interleaved: r.Interleaved,
		Compression: each(strings.Split(r.Compression, ", "), ", ", m.factWord), Level: r.Level, Statistics: r.Statistics,

		Partition: m.optionalName(r.Partition), Format: m.factWord(r.Format), Sizes: r.Sizes,

		Column: m.optionalName(r.Column), Type: m.columnType(r.Type), NotNull: r.NotNull, Distinct: r.Distinct, Nulls: r.Nulls,

		Index: m.optionalName(r.Index), Method: m.factWord(r.Method), On: m.nameList(r.On),
		Unique: r.Unique, Primary: r.Primary, Partial: r.Partial, Deferrable: r.Deferrable,

		Function: m.nameList(r.Function), Arguments: each(scan.Split(r.Arguments, ", "), ", ", m.columnType),
		Language: m.factWord(r.Language), Volatility: m.factWord(r.Volatility),
	}
	if r.SortedBy != nil {
		redacted.SortedBy = new(m.nameList(*r.SortedBy))
	}
	if r.PartitionedBy != nil {
		keys := []catalog.PartitionKey{}
		for _, key := range *r.PartitionedBy {
			keys = append(keys, m.partitionKey(key))
		}
		redacted.PartitionedBy = &keys
	}
	return redacted
}

// partitionKey keeps of an expression only its column, and its function if that is a known transform.
func (m *Mapping) partitionKey(key catalog.PartitionKey) catalog.PartitionKey {
	redacted := catalog.PartitionKey{Column: m.optionalName(key.Column)}
	if key.Expression != "" {
		function := scan.Before(key.Expression, "(")
		if !slices.Contains(transforms, function) {
			function = m.name(function)
		}
		redacted.Expression = function + "(" + redacted.Column + ")"
	}
	return redacted
}

func (m *Mapping) optionalName(name string) string {
	if name == "" {
		return ""
	}
	return m.name(name)
}

func (m *Mapping) nameList(names []string) []string {
	redacted := make([]string, len(names))
	for i, name := range names {
		redacted[i] = m.optionalName(name)
	}
	return redacted
}

func (m *Mapping) factWord(word string) string {
	if factWords()[word] {
		return word
	}
	return m.optionalName(word)
}

func (m *Mapping) columnType(name string) string {
	if name == "" {
		return ""
	}
	return m.typeName(name)
}
