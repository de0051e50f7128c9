package plan

// What the user has told of a plan's tables and functions, which the plan itself does not show. It is a view of the
// catalog for showing and for diagnosis. An empty string or list is unknown.

import "slices"

// Size names something that is counted or measured of a table or of a partition.
type Size string

// The sizes. Their names are stored in links, so they never change.
const (
	LiveRows       Size = "rows"      // that a query sees
	DeadRows       Size = "dead_rows" // deleted or replaced, and still read by a scan
	StoredBytes    Size = "bytes"     // of one copy, without its indexes
	DataFiles      Size = "files"
	DeleteFiles    Size = "delete_files"
	PartitionCount Size = "partitions"
	MostFiles      Size = "most_files"    // in any one partition
	StorageSkew    Size = "skew"          // Greenplum: the fullest segment against the mean. Redshift: against the emptiest slice
	AnalyzedRows   Size = "analyzed_rows" // by the statistics that the planner has
	AnalyzedDays   Size = "analyzed_days" // from the last ANALYZE until the facts were taken
	RowBytes       Size = "row_bytes"     // of a row's values, on average
	UnsortedShare  Size = "unsorted"      // 0 to 1
	StaleShare     Size = "stale"         // 0 to 1: how far off Redshift takes the statistics to be
)

// AllSizes lists the sizes.
var AllSizes = []Size{
	LiveRows, DeadRows, StoredBytes, DataFiles, DeleteFiles, PartitionCount, MostFiles, StorageSkew, AnalyzedRows,
	AnalyzedDays, RowBytes, UnsortedShare, StaleShare,
}

// Stored is how the rows of a table or of a partition lie.
type Stored struct {
	Format string          `json:"format,omitempty"` // "heap", "ao_row" or "ao_column", or that of the files: "orc"
	Sizes  map[Size]Figure `json:"sizes,omitempty"`
	Empty  Figure          `json:"empty_share,omitzero"` // of a heap's files: the part that its live rows do not need
}

// Rows is the number of live rows, or else the one in the statistics.
func (s Stored) Rows() Figure { return s.Sizes[LiveRows].Or(s.Sizes[AnalyzedRows].As(Approximate)) }

// DeadShare is the part of the stored rows that are dead.
func (s Stored) DeadShare() Figure {
	live, dead := s.Sizes[LiveRows], s.Sizes[DeadRows]
	switch {
	case !live.Known():
		return Figure{}
	case dead.Value == 0: // or unknown
		return dead
	}
	return dead.Per(live.Plus(dead))
}

// Wasted is the part of what a scan reads that no live row needs: dead rows, and a heap's empty space.
func (s Stored) Wasted() Figure {
	const lastPages = 16 << 20 // on each segment the last page is partly empty, however small the table
	empty := s.Empty
	if empty.Times(s.Sizes[StoredBytes]).Value < lastPages {
		empty = empty.Scale(0)
	}
	return s.DeadShare().Larger(empty)
}

// Columnar reports whether a scan is known to read only the columns that it uses.
func (s Stored) Columnar() bool {
	return slices.Contains([]string{"orc", "parquet", "ao_column", "rcbinary", "rctext"}, s.Format)
}

// TableFacts is what is known of a table.
type TableFacts struct {
	Table Table  `json:"table"`
	Kind  string `json:"kind,omitempty"` // table, external table, view or materialized view
	Stored
	Compression   string            `json:"compression,omitempty"`
	Level         int               `json:"compression_level,omitempty"`
	Distribution  string            `json:"distribution,omitempty"` // hash, random, replicated or automatic
	DistributedBy []string          `json:"distributed_by,omitempty"`
	PartitionedBy []string          `json:"partitioned_by,omitempty"`
	SortedBy      []string          `json:"sorted_by,omitempty"`
	NotNull       []string          `json:"not_null,omitempty"`
	Indexes       []IndexFacts      `json:"indexes,omitempty"`
	NoStatistics  bool              `json:"no_statistics,omitempty"`
	Partitions    []*PartitionFacts `json:"partitions,omitempty"` // some of them: the largest, and those in the plan
}

// LargestPartition returns nil if no partition's size is known.
func (f *TableFacts) LargestPartition() (largest *PartitionFacts) {
	most := 0.0
	for _, partition := range f.Partitions {
		if bytes := partition.Sizes[StoredBytes].Value; bytes > most {
			largest, most = partition, bytes
		}
	}
	return largest
}

// IndexFacts is an index, or a key that has none.
type IndexFacts struct {
	Name    string   `json:"name"`
	Method  string   `json:"method,omitempty"` // empty for a key that nothing enforces
	Columns []string `json:"columns"`          // with "" for an expression
	Unique  bool     `json:"unique,omitempty"`
	Primary bool     `json:"primary,omitempty"`
	Partial bool     `json:"partial,omitempty"`
}

// PartitionFacts is what is known of one partition.
type PartitionFacts struct {
	Name    string `json:"name"`
	Default bool   `json:"default,omitempty"` // it takes the rows that no other does
	Stored
}

// FunctionFacts is what is known of a user's function.
type FunctionFacts struct {
	Schema     string `json:"schema"`
	Name       string `json:"name"`
	Arguments  string `json:"arguments"` // their types
	Language   string `json:"language,omitempty"`
	Volatility string `json:"volatility"` // immutable, stable or volatile
}

// Facts is what is known of all that a plan uses.
type Facts struct {
	Tables    []*TableFacts   `json:"table_facts,omitempty"`
	Functions []FunctionFacts `json:"function_facts,omitempty"`
	FactsText string          `json:"-"` // the same as it is stored, for the text of an excerpt or of a redacted plan
	Given     Given           `json:"-"`
}

// Given is the parts of a plan's text that may tell of its tables, as the parser found them.
type Given struct {
	Above, Below string // the statements on either side of the plan. Only a text's last plan has any below
	Output       string // what clients printed about tables, on the lines where it stood
	Added        string // between the marks
}

// OnTable is what is known of the table that an operator reads or writes. Both parts may be nil.
type OnTable struct {
	TableFacts     *TableFacts     `json:"-"`
	PartitionFacts *PartitionFacts `json:"-"` // if the operator has only that one
}

// Stored tells of the partition if that is known, and otherwise of the whole table.
func (t OnTable) Stored() Stored {
	switch {
	case t.PartitionFacts != nil && t.PartitionFacts.Sizes != nil:
		return t.PartitionFacts.Stored
	case t.TableFacts != nil:
		return t.TableFacts.Stored
	}
	return Stored{}
}
