package catalog

// The facts script prints records, and a plan's text stores them. Each is one line:
//
//	planscope-facts/1 3/57 {"table":["edw","bill"],"format":"heap"}
//
// That is the format's name and version, the record's place among those of its run, and JSON. A record is a result's
// only column and says what it is, so it can be found whatever a client puts around it, even with no header. JSON keeps
// any name on one line. A run is whole only if it has all its places. A record that has no place comes from a statement
// that is allowed to fail, and stands alone.
//
// This is a stored format: a field may be added, but none may change its name or meaning.

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// The start of a record's line.
const (
	RecordName    = "planscope-facts/"
	RecordVersion = "1"
)

// Record tells some of what is known of a table, of one of its parts, or of a function. What it leaves out is unknown.
type Record struct {
	Table []string `json:"table,omitempty"` // as many parts of the name as are known
	About []string `json:"about,omitempty"` // in place of all else: the table of the results that follow

	// The table's own. A record that has a kind starts a new account, in place of any earlier one.
	Kind              Kind            `json:"kind,omitempty"`
	AllColumns        bool            `json:"all_columns,omitempty"`
	Inherited         bool            `json:"inherited,omitempty"` // from, by other tables
	Distribution      Style           `json:"distribution,omitempty"`
	DistributedBy     []string        `json:"distributed_by,omitempty"`
	PartitionedBy     *[]PartitionKey `json:"partitioned_by,omitempty"`
	DefaultPartitions []string        `json:"default_partitions,omitempty"`
	SortedBy          *[]string       `json:"sorted_by,omitempty"`
	Interleaved       bool            `json:"interleaved,omitempty"`
	Compression       string          `json:"compression,omitempty"`
	Level             int             `json:"level,omitempty"`
	Statistics        *bool           `json:"statistics,omitempty"`

	// The table's, or else the partition's.
	Partition string                 `json:"partition,omitempty"`
	Format    string                 `json:"format,omitempty"`
	Sizes     map[plan.Size]*float64 `json:"sizes,omitempty"`

	Column   string   `json:"column,omitempty"`
	Type     string   `json:"type,omitempty"`
	NotNull  *bool    `json:"not_null,omitempty"`
	Distinct *float64 `json:"distinct,omitempty"`
	Nulls    *float64 `json:"nulls,omitempty"`

	Index      string   `json:"index,omitempty"`
	Method     string   `json:"method,omitempty"`
	On         []string `json:"on,omitempty"`
	Unique     bool     `json:"unique,omitempty"`
	Primary    bool     `json:"primary,omitempty"`
	Partial    bool     `json:"partial,omitempty"`
	Deferrable bool     `json:"deferrable,omitempty"`

	Function   []string `json:"function,omitempty"` // its schema and name
	Arguments  string   `json:"arguments,omitempty"`
	Language   string   `json:"language,omitempty"`
	Volatility string   `json:"volatility,omitempty"`

	line      int
	place, of int  // in its run, from 1. Both are 0 if it stands alone
	firstKey  bool // SortedBy may be only the start of the key
}

// WriteRecords writes a run.
func WriteRecords(records []Record) string {
	var text strings.Builder
	for i, record := range records {
		body, _ := json.Marshal(record) // it holds nothing that JSON cannot
		text.WriteString(RecordName + RecordVersion + " " + strconv.Itoa(i+1) + "/" + strconv.Itoa(len(records)) + " ")
		text.Write(body)
		text.WriteString("\n")
	}
	return text.String()
}

// ReadRecords reads back what WriteRecords wrote.
func ReadRecords(text string) []Record { return findOutput(text).records }

// startsRecord returns where a record starts in a line, or -1.
func startsRecord(line string) int {
	at := strings.Index(line, RecordName)
	if at < 0 || !scan.Digit(line[at+len(RecordName):]) {
		return -1
	}
	return at
}

// readRecord returns what is wrong with the record, or "".
func readRecord(line string, at int) (record Record, problem string) {
	text := line[at+len(RecordName):]
	if strings.HasSuffix(line[:at], `"`) { // a cell of CSV
		text = strings.ReplaceAll(text, `""`, `"`)
	}
	version, text := scan.Digits(text)
	if version != RecordVersion {
		return record, "These table facts are from a newer release of Planscope, so none of them was used. Open them with that release."
	}
	place, text := scan.Digits(strings.TrimLeft(text, " "))
	of, text := scan.Digits(strings.TrimPrefix(text, "/"))
	if jsontree.Decode(text, &record) != nil { // a border may follow it
		record, problem = Record{}, cutOff
	}
	record.place, _ = strconv.Atoi(place) // 0 if it has none
	record.of, _ = strconv.Atoi(of)
	return record, problem
}

// firstGap returns the line at which a run turns out not to be whole, or 0.
func firstGap(records []Record) int {
	var previous Record
	for _, record := range records {
		if record.of == 0 {
			continue
		}
		starts := previous.place == previous.of && record.place == 1
		if !starts && (record.of != previous.of || record.place != previous.place+1) {
			return record.line
		}
		previous = record
	}
	if previous.place < previous.of {
		return previous.line
	}
	return 0
}
