package plan

// Kind is what an operator does, whatever its engine calls it.
type Kind string

// The kinds of operator.
const (
	Scan      Kind = "scan"
	Join      Kind = "join"
	Hash      Kind = "hash" // builds a join's hash table
	Aggregate Kind = "aggregate"
	Sort      Kind = "sort"
	Window    Kind = "window"
	Limit     Kind = "limit"
	Filter    Kind = "filter"
	Project   Kind = "project"
	Union     Kind = "union"
	Receive   Kind = "exchange"       // takes rows from another stage
	Local     Kind = "local-exchange" // between threads of one worker
	Buffer    Kind = "buffer"         // keeps rows to read them again
	Write     Kind = "write"
	Other     Kind = "other"
)

// Variant tells apart the operators whose Kind does not say enough. Most have none.
type Variant uint8

// The variants.
const (
	MergesRuns        Variant = iota + 1 // of rows that are already sorted
	Unnests                              // makes a row of each element of an array or a set
	CallsFunction                        // reads the rows that a function returns
	GroupingSets                         // copies each row for each grouping set
	MarksDistinct                        // prepares rows for a DISTINCT aggregate
	Deduplicates                         // and computes nothing
	SetOperation                         // INTERSECT or EXCEPT
	KeepsTop                             // sorts only as far as a limit needs
	Shared                               // writes or reads a result that has several readers
	SelectsPartitions                    // tells a scan which partitions to read
	OverPartitions                       // runs its last input for the partitions that its first names
	Fetches                              // takes in what an external layer has read
	WritesFiles
)

// Role is what an operator is to its parent.
type Role string

// The roles. Other inputs have none.
const (
	Probe    Role = "probe"
	Build    Role = "build"
	SubPlan  Role = "subplan"  // may run once for each row of its parent
	InitPlan Role = "initplan" // runs once
)

// Operator is one printed node.
type Operator struct {
	ID       string    `json:"id"`
	Stage    *Stage    `json:"stage"`
	Parent   *Operator `json:"parent"` // in the printed tree
	Line     int       `json:"line"`
	LastLine int       `json:"last_line"`
	Name     string    `json:"name"`
	Kind     Kind      `json:"kind"`
	Role     Role      `json:"role,omitempty"`
	Heading  string    `json:"heading,omitempty"` // above a subplan's root: "SubPlan 2"
	Printed  string    `json:"printed"`           // the operator's own line

	Table     string   `json:"table,omitempty"`           // where one is scanned: no schema, no quotes
	Qualified string   `json:"qualified_table,omitempty"` // ready for SQL
	Alias     string   `json:"alias,omitempty"`
	Subject   string   `json:"subject,omitempty"` // what a card shows below the name
	Keys      []string `json:"keys,omitempty"`    // of grouping, sorting or window partitions
	Predicate string   `json:"filter,omitempty"`
	Partial   bool     `json:"partial,omitempty"` // the first step of a two-step aggregate, sort or limit
	Joins     *Joins   `json:"join,omitempty"`
	Reads     *Reads   `json:"scan,omitempty"`
	Writes    *Writes  `json:"write,omitempty"`
	Nulls     []Nulls  `json:"nulls,omitempty"` // of the columns that a scan puts out, where they have any

	// Keys and Predicate are as printed, and only for showing. Decisions are made on these.
	Variant     Variant `json:"-"`
	Where       *Expr   `json:"-"`
	By          []*Expr `json:"-"` // the keys
	Order       []*Expr `json:"-"` // of a window's rows
	Computes    []*Expr `json:"-"` // its projections, aggregates and window functions, where the plan prints them
	MovingFrame bool    `json:"-"` // of a window: rows leave the frame as well as enter it

	EstimatedRows  Figure  `json:"estimated_rows,omitzero"`
	EstimatedBytes Figure  `json:"estimated_bytes,omitzero"`
	RoughEstimate  bool    `json:"rough_estimate,omitempty"` // a placeholder, not to be set against Rows
	Rows           Figure  `json:"rows,omitzero"`
	Bytes          Figure  `json:"bytes,omitzero"`
	Loops          Figure  `json:"loops,omitzero"`
	NeverRan       bool    `json:"never_ran,omitempty"`
	Time           Figure  `json:"time_ms,omitzero"`      // Trino: CPU; otherwise elapsed
	Waited         Figure  `json:"waited_ms,omitzero"`    // the part of Time spent on work that counts elsewhere
	Scheduled      Figure  `json:"scheduled_ms,omitzero"` // Trino: time on a thread, waits for storage included
	Blocked        Figure  `json:"blocked_ms,omitzero"`
	FirstRow       Figure  `json:"first_row_ms,omitzero"` // elapsed until it, in one loop, the inputs' time included
	Elapsed        Figure  `json:"elapsed_ms,omitzero"`   // until the last row, the inputs' time included
	Cost           Figure  `json:"cost,omitzero"`         // without the engine's penalties
	Memory         Figure  `json:"memory_bytes,omitzero"`
	Spilled        Figure  `json:"spilled_bytes,omitzero"`
	SpillLine      int     `json:"spill_line,omitempty"` // proof of a spill, whose size may be unknown
	Spread         *Spread `json:"spread,omitempty"`
	Drivers        *Spread `json:"drivers,omitempty"` // Trino: how its input, or a join's probe side, falls on threads
	Share          Figure  `json:"share,omitzero"`    // of the plan's work, 0 to 1

	Details []Detail `json:"details,omitempty"`
	Binding
	OnTable

	Index    int         `json:"-"` // in Plan.Operators
	Children []*Operator `json:"-"` // in the printed tree
	Inputs   []*Operator `json:"-"` // the children, and the roots of the stages that send here
	Consumer *Operator   `json:"-"` // the operator that has this one among its Inputs
	Sent     *Exchange   `json:"-"` // set if the rows leave their stage from here
}

// Method is how a join finds matches.
type Method string

// The join methods.
const (
	HashJoin    Method = "hash"
	MergeJoin   Method = "merge"
	NestedLoop  Method = "nested-loop"
	SpatialJoin Method = "spatial" // through an index of the build side's geometries
)

// Joins describes a join.
type Joins struct {
	Method    Method `json:"method"`
	Type      string `json:"type"` // inner, left, right, full, semi or anti
	NotIn     bool   `json:"not_in,omitempty"`
	Condition string `json:"condition,omitempty"`
	// ProbeKeys[i] equals BuildKeys[i].
	ProbeKeys []string `json:"probe_keys,omitempty"`
	BuildKeys []string `json:"build_keys,omitempty"`
	Label     string   `json:"distribution,omitempty"` // the engine's word: REPLICATED, DS_DIST_NONE
	Rejected  Figure   `json:"rejected_rows,omitzero"` // pairs that Residual dropped

	// The strings above are as printed, and only for showing.
	On             *Expr   `json:"-"` // what it hashes or merges on; nil for a nested loop
	ProbeBy        []*Expr `json:"-"` // the sides of the equalities in On
	BuildBy        []*Expr `json:"-"`
	Residual       *Expr   `json:"-"` // tested on each pair
	FirstMatchOnly bool    `json:"-"` // an inner join whose duplicates are dropped above it anyway
	Chains         Chains  `json:"-"`
}

// Chains is how many rows the used buckets of one worker's hash table hold. Rows with one key share a bucket.
type Chains struct {
	Mean, Longest Figure
	Line          int
}

// Reads describes a scan.
type Reads struct {
	Table      Table  `json:"table,omitzero"`
	Connector  string `json:"connector,omitempty"` // such as Hive, where the handle shows it
	External   bool   `json:"external,omitempty"`  // files that the engine does not manage
	Temporary  bool   `json:"temporary,omitempty"` // the engine's own, so no DDL applies
	Indexed    bool   `json:"indexed,omitempty"`
	Replicated bool   `json:"replicated,omitempty"` // every worker holds the whole table, where the plan shows it
	// PartitionOf is the qualified parent, when the table is one partition of it.
	PartitionOf   string `json:"partition_of,omitempty"`
	NoStatistics  bool   `json:"no_statistics,omitempty"`
	PushedDown    string `json:"pushed_down,omitempty"` // the condition that storage applies
	Lookup        *Expr  `json:"-"`                     // the condition that an index answers
	StorageTime   Figure `json:"storage_ms,omitzero"`   // waiting for storage or the source database
	EstimatedRows Figure `json:"estimated_rows,omitzero"`
	Rows          Figure `json:"rows,omitzero"`  // before the filter
	Bytes         Figure `json:"bytes,omitzero"` // from storage
	Splits        Figure `json:"splits,omitzero"`
	Files         Figure `json:"files,omitzero"`
	SplitWait     Figure `json:"split_wait_ms,omitzero"` // elapsed while the coordinator had no splits to hand out
	FileBytes     Figure `json:"file_bytes,omitzero"`    // Iceberg: the whole of the data files that it opens
	DeleteBytes   Figure `json:"delete_bytes,omitzero"`  // Iceberg: of the delete files, once for each data file that they apply to

	Partitioned     bool     `json:"partitioned,omitempty"`
	PartitionKeys   []string `json:"partition_keys,omitempty"`
	Partitions      Figure   `json:"partitions,omitzero"` // read
	TotalPartitions Figure   `json:"total_partitions,omitzero"`
	Pruned          bool     `json:"pruned,omitempty"` // some are skipped, or may be at run time

	DynamicFilters int      `json:"dynamic_filters,omitempty"`
	IdleFilters    []Detail `json:"idle_dynamic_filters,omitempty"` // those that let everything through
	Columns        []Column `json:"columns,omitempty"`
}

// Column ties the name that the plan uses to the table's own.
type Column struct {
	Symbol string `json:"symbol"`
	Name   string `json:"name"`
	Type   string `json:"type,omitempty"`
}

// Spread is how rows fall on the workers.
type Spread struct {
	Workers  Figure   `json:"workers,omitzero"`
	Mean     Figure   `json:"mean_rows,omitzero"`
	Max      Figure   `json:"max_rows,omitzero"`
	StdDev   Figure   `json:"stddev_rows,omitzero"`
	Skewness Figure   `json:"skewness,omitzero"` // Redshift Serverless gives only this: 0 is even, 100 all on one slice
	Each     []Worker `json:"each,omitempty"`
	Line     int      `json:"line"`
}

// Worker is one segment's part.
type Worker struct {
	Name string  `json:"name"`
	Rows float64 `json:"rows"`
	Time Figure  `json:"elapsed_ms,omitzero"`
}

// Output is the number of rows produced: measured if possible, else estimated.
func (op *Operator) Output() Figure { return op.Rows.Or(op.EstimatedRows) }

// OutputBytes is the size of Output.
func (op *Operator) OutputBytes() Figure {
	if op.Rows.Known() {
		return op.Bytes
	}
	return op.EstimatedBytes
}

// RowsRead is what a scan took from its table, or its output where the plan tells no more.
func (op *Operator) RowsRead() Figure {
	switch {
	case op.Reads == nil:
		return Figure{}
	case op.Rows.Known():
		return op.Reads.Rows.Or(op.unfiltered(op.Rows))
	}
	return op.Reads.EstimatedRows.Or(op.unfiltered(op.EstimatedRows))
}

func (op *Operator) unfiltered(output Figure) Figure {
	if op.Where != nil {
		return output.As(weaker(output.Precision, AtLeast))
	}
	return output
}

// Input returns the input in the given role, or nil.
func (op *Operator) Input(role Role) *Operator {
	for _, in := range op.Inputs {
		if in.Role == role {
			return in
		}
	}
	return nil
}

// Aside reports whether op is a subquery that its parent consults, rather than a source of its rows.
func (op *Operator) Aside() bool { return op.Role == SubPlan || op.Role == InitPlan }

// Idle reports whether op did no work. Greenplum also prints "never executed" for a selector of partitions that ran,
// because it returns no rows.
func (op *Operator) Idle() bool {
	if op.Variant == SelectsPartitions && len(op.Inputs) == 0 && op.Consumer != nil {
		return op.Consumer.NeverRan
	}
	return op.NeverRan
}

// Feed returns op's only source of rows, or nil if it has none or several.
func (op *Operator) Feed() *Operator {
	var only *Operator
	for _, in := range op.Inputs {
		if in.Aside() || in.Variant == SelectsPartitions && len(in.Inputs) == 0 {
			continue
		}
		if only != nil {
			return nil
		}
		only = in
	}
	return only
}

// Relays reports whether op hands on its input's rows without adding, dropping or combining any.
func (op *Operator) Relays() bool {
	switch op.Kind {
	case Hash, Receive, Local, Buffer, Project:
		return op.Where == nil && op.Feed() != nil
	case Other:
		return op.Variant == OverPartitions && op.Feed() != nil
	default:
		return false
	}
}
