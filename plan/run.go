package plan

// What only the engine's record of a query that ran can tell. The output of EXPLAIN has none of it.

// State is how far a query had come when its record was taken.
type State string

// The states. A query that was cancelled or timed out has Failed, as in Trino, and its Failure tells which.
const (
	Finished State = "finished"
	Failed   State = "failed"
	Running  State = "running"
)

// Partial reports whether the figures are only those of the work that was done so far.
func (s State) Partial() bool { return s == Failed || s == Running }

// Run holds the facts about a whole query that Totals has no place for.
type Run struct {
	ID          string    `json:"id,omitempty"`
	Settings    []Setting `json:"settings,omitempty"`     // only those that the session set
	RetryPolicy string    `json:"retry_policy,omitempty"` // TASK or QUERY; empty if nothing is retried
	TaskMemory  Figure    `json:"task_memory_bytes,omitzero"`
	Retries     Figure    `json:"retries,omitzero"`       // attempts at tasks after their first
	FailedCPU   Figure    `json:"failed_cpu_ms,omitzero"` // of the tasks that failed
	GC          Figure    `json:"gc_ms,omitzero"`         // the longest that one task stood still in full collections
	Line        int       `json:"line"`                   // of the figures
}

// Setting is a session property. A catalog's is named "catalog.property".
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Line  int    `json:"line"`
}

// Setting returns the one with the given name, or one whose Line is 0. r may be nil.
func (r *Run) Setting(name string) Setting {
	if r != nil {
		for _, s := range r.Settings {
			if s.Name == name {
				return s
			}
		}
	}
	return Setting{}
}

// FailureKind groups the errors that have one remedy.
type FailureKind string

// The kinds of failure.
const (
	OutOfMemory  FailureKind = "memory"
	TimedOut     FailureKind = "timeout"   // a limit on elapsed or CPU time
	Cancelled    FailureKind = "cancelled" // by its user, its client or an administrator
	OverLimit    FailureKind = "limit"     // on anything else: bytes scanned, spill space, open writers
	NodeLost     FailureKind = "node"      // a worker died or stopped answering
	BadQuery     FailureKind = "query"     // the query or its data is at fault, as in a division by zero
	SourceFailed FailureKind = "source"    // storage, a metastore or another database
	OtherFailure FailureKind = "other"
)

// Failure is why a query ended early.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Code    string      `json:"code,omitempty"` // the engine's name for it: EXCEEDED_LOCAL_MEMORY_LIMIT
	Message string      `json:"message,omitempty"`
	Line    int         `json:"line"`

	// Where the error was raised. For memory that is the last allocation, which need not be the largest.
	Stage *Stage `json:"stage,omitempty"`
	Task  string `json:"task,omitempty"`
	Node  string `json:"node,omitempty"`

	// Limit is the one that the message names: bytes for memory, milliseconds for a timeout.
	Limit Figure `json:"limit,omitzero"`
	// Consumers held the most memory on the node, as the message lists them, the largest first.
	Consumers []Consumer `json:"consumers,omitempty"`
	// Operator is, for memory, the one that held the most as far as the record shows.
	Operator *Operator `json:"operator,omitempty"`
}

// Consumer is a class of the engine's operators or buffers, such as HashBuilderOperator or LazyOutputBuffer.
type Consumer struct {
	Name  string `json:"name"`
	Bytes Figure `json:"bytes"`
}

// Writes describes what an operator stored. A connector reports either its files or its partitions.
type Writes struct {
	Rows       Figure `json:"rows,omitzero"`
	Bytes      Figure `json:"bytes,omitzero"`
	Files      Figure `json:"files,omitzero"`
	Partitions Figure `json:"partitions,omitzero"`
	Line       int    `json:"line"`
}

// Nulls is the part of a column that is null, by the statistics that the planner had.
type Nulls struct {
	Symbol   string  `json:"symbol"`
	Fraction float64 `json:"fraction"`
	Line     int     `json:"line"`
}
