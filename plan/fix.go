package plan

// Fix is one way out of a finding. It is data first: a rule says what to do and to which tables, the fixes of a report
// are reconciled with each other and with the catalog, and only then are they worded. So code decides by Action and
// Targets, and never by Advice or SQL.
type Fix struct {
	Kind     FixKind `json:"kind"`
	Advice   string  `json:"advice"`
	SQL      string  `json:"sql,omitempty"`
	Rewrites bool    `json:"rewrites_table,omitempty"`
	Sketch   bool    `json:"sketch,omitempty"`         // the SQL shows a shape to adapt, and cannot be run as it is
	Changes  bool    `json:"changes_result,omitempty"` // it may, and so comes after the fixes that do not

	Rewrite *Rewrite `json:"rewrite,omitempty"` // to run in place of the query, after SQL if there is any

	Action    Action       `json:"-"` // it has none if it is only what its rule has to say
	Targets   []Target     `json:"-"` // each gets a statement
	Value     string       `json:"-"` // of a setting that takes one
	Assumes   []Assumption `json:"-"` // its preconditions that could be neither proved nor disproved
	Otherwise *Fix         `json:"-"` // takes its place if a precondition is false
}

// FixKind says what the user does with a fix.
type FixKind string

// The kinds of fix.
const (
	RewriteFix   FixKind = "rewrite"   // runs the whole statement, edited, in place of the present one
	StatementFix FixKind = "statement" // runs SQL that changes a table or its statistics
	SettingFix   FixKind = "setting"   // runs SQL that changes the session
	CheckFix     FixKind = "check"     // runs SQL that cures nothing, but shows whether a suspicion holds
	AdviceFix    FixKind = "advice"    // has nothing to run, at most a sketch
)

// Action is what a fix does, whatever the engine's words and SQL for that.
type Action uint8

// The actions. Those of one kind stand together.
const (
	Analyze       Action = iota + 1
	CountExternal        // give the optimizer the size of a table whose files the engine does not manage
	RelateColumns        // collect statistics on columns that depend on each other
	DeclareStable        // the function whose signature is Value
	MergeManifests
	CopyByColumn // into a new table
	Distribute   // store a table by a key
	Replicate    // keep a copy of it on every worker
	SpreadEvenly // give up its key
	Order        // store its rows in the order of a column
	Index
	Reclaim // the space of dead rows
	Compact // small files

	PartitionJoins
	BroadcastJoins
	ChooseJoins // hand the choice of sides and method back to the optimizer
	KeepJoinOrder
	SortEverywhere
	MoreMemory // by Value, in megabytes
	SkipJIT
	PlanDistincts // let ORCA plan several DISTINCT aggregates
	SpreadWriters // let every worker write to any partition

	CountByWorker
	CountFiles
	FindHotValues
	ShowIndexes
	ShowStorage
	ShowProjection
	ShowWorkers
	ShowFallback
)

// Kind is that of a fix which takes the action, if it comes with SQL to run.
func (a Action) Kind() FixKind {
	switch {
	case a >= CountByWorker:
		return CheckFix
	case a >= PartitionJoins:
		return SettingFix
	case a >= Analyze:
		return StatementFix
	}
	return AdviceFix
}

// MovesLess reports whether the action stores a table so as to suit one query's joins.
func (a Action) MovesLess() bool { return a == Distribute || a == Replicate }

// ChangesStorage reports whether the action locks a table or writes it again.
func (a Action) ChangesStorage() bool { return a >= Distribute && a.Kind() == StatementFix }

// Target is a table that a fix acts on.
type Target struct {
	Table      Table
	Connector  string
	Columns    []string // of the key, index or order
	Expression string   // SQL over those columns, if that is to be used in their place
	Optional   bool     // the fix is still worth making for its other targets
}

// Assumption is a precondition that the user has to confirm.
type Assumption struct {
	Text  string `json:"text"`
	Check string `json:"check,omitempty"` // a query of one value, which is true if it holds
}

// Rewrite is the user's whole statement, edited.
type Rewrite struct {
	SQL      string       `json:"sql"` // without EXPLAIN, and without a semicolon
	Result   Sameness     `json:"result"`
	Assumes  []Assumption `json:"assumes,omitempty"`
	Original string       `json:"-"` // the statement that it replaces, in the same form
}

// Sameness says whether a rewrite keeps the statement's result.
type Sameness string

// The answers.
const (
	Same          Sameness = "same"    // the SQL and the table facts prove it
	SameIfAssumed Sameness = "assumes" // if each of its assumptions holds
	Changes       Sameness = "changes" // and the fix's advice says how
)
