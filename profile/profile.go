// Package profile holds what differs between engines, as one value for each. Code elsewhere asks the profile
// rather than test the engine, so that a new engine gets no other engine's words, limits or SQL.
package profile

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/plan"
)

// Profile describes an engine, in one of its flavours and releases.
type Profile struct {
	Words
	Traits
	Limits   Limits
	Remedies Remedies
}

// Words are the terms that an engine's users know.
type Words struct {
	Name        string
	Stage       string
	Worker      string // one of the processes that share a stage's work
	Host        string // what receives one copy of a broadcast
	Coordinator string // where work runs that is not shared
	Time        string // what an operator's time measures
	GetActuals  string // a sentence on how to get a plan with real rows and times
}

// Traits say how an engine works, and so what its figures can show.
type Traits struct {
	TimeIsCPU       bool // summed over all threads; otherwise it is elapsed time on one worker
	PartlyWaits     bool // an exchange's time includes waiting for its senders
	CostsOmitMoving bool // the costs in the model say nothing of what movement takes
	StoresByKey     bool // a table has a distribution key, which decides whether a join must move its rows
	BuildsOnRight   bool // without statistics, a join holds the table that is written second
	DynamicFilters  bool // a join hands its keys to the scan on its probe side
	KeyIsOneColumn  bool
	UniqueKeysBind  bool // a primary key or a unique index must hold the distribution key
	ManagesExternal bool // it can analyze and alter a table whose files it does not own
	KeyCastsAreReal bool // a cast to text in a redistribution's key is not just how a varchar prints
	SkipsBlocks     bool // a scan of its own tables skips the blocks that the sort order rules out
	TunesTables     bool // it chooses the distribution and the order of a table for which none is set
	NeedsFrames     bool // an aggregate over a window with ORDER BY must have a frame
	GuessesStats    bool // a table without statistics gets an estimate, so only actuals prove them missing
	HidesProjection bool // a plan has the select list only on request
	OwnFunctions    bool // users commonly write functions, and a plan prints them as it does the engine's
	SearchesLists   bool // a row is compared with each value of an IN list in turn

	// UsualMicros is the time that each kind of operator takes for a row when nothing is amiss, on modest
	// hardware. It is nil where operators are not timed one by one.
	UsualMicros map[plan.Kind]float64
	// ScanRowCost is a generous figure for what the optimizer charges for reading and filtering a row. A scan's
	// cost divided by it is about the least that the optimizer takes the table to hold. It is 0 if unknown.
	ScanRowCost   float64
	CostPerWorker bool
	// ScanByteCost is what the optimizer charges for each byte of a table, whichever columns are read, or 0.
	ScanByteCost float64
	// OffByDefault lists the starts of the planner's enable_ settings that are off unless set.
	OffByDefault []string
}

// Limits are the sizes from which a plan without times gets a warning. Each counts rows, and 0 means never.
type Limits struct {
	Broadcast      float64 // in one copy
	BroadcastBytes float64
	Moved          float64 // by a redistribution
	Pairs          float64 // tried by a join
	Handled        float64 // by one operator that need not handle so many
}

// Remedy is a fix that the engine offers. Its zero value stands for one that the engine lacks.
type Remedy struct {
	Advice   string
	SQL      string // a format whose verbs are numbered: %[1]s is usually the table, and %[2]s columns
	Caveat   string
	Requires string // a precondition, for the user to confirm if there is no DDL to settle it
	Rewrites bool   // it writes the whole table again
	Sketch   bool   // the SQL has a gap to fill in
}

// Offered reports whether the engine has the remedy.
func (r Remedy) Offered() bool { return r.Advice != "" }

// TakesArguments reports whether the SQL has anything to fill in.
func (r Remedy) TakesArguments() bool { return strings.Contains(r.SQL, "%[") }

// Statement fills in the SQL. The arguments must be SQL already.
func (r Remedy) Statement(args ...any) string {
	if !r.TakesArguments() {
		return r.SQL
	}
	return fmt.Sprintf(r.SQL, args...)
}

// Remedies has the engine's way to take each plan.Action. The comments list the arguments of their SQL.
type Remedies struct {
	Analyze        Remedy // table
	CountExternal  Remedy // table
	RelateColumns  Remedy // table, columns, a name
	DeclareStable  Remedy // a function with the types of its arguments
	MergeManifests Remedy // table
	SkipJIT        Remedy
	PlanDistincts  Remedy
	SpreadWriters  Remedy
	ParseJSONOnce  Remedy // column, for a sketch
	PartitionJoins Remedy
	BroadcastJoins Remedy
	ChooseJoins    Remedy
	KeepJoinOrder  Remedy
	SortEverywhere Remedy
	Approximate    Remedy // column: an approximate count of distinct values, for a sketch
	MoreMemory     Remedy // megabytes
	Distribute     Remedy // table, columns
	Replicate      Remedy // table
	SpreadEvenly   Remedy // table
	CountByWorker  Remedy // table
	Index          Remedy // table, columns, a name
	Reclaim        Remedy // table
	ShowIndexes    Remedy // the table as a string
	ShowProjection Remedy
	ShowWorkers    Remedy
	ShowFallback   Remedy
	// By connector, which is empty for an engine's own tables.
	Order        map[string]Remedy // table, column, the column as a string
	Compact      map[string]Remedy // table, catalog
	CopyByColumn map[string]Remedy // table, the copy
	ShowStorage  map[string]Remedy // table, its table of snapshots, the table as a string
}

// For returns the remedy that takes an action on a table of the given connector.
func (r *Remedies) For(action plan.Action, connector string) Remedy {
	return [...]Remedy{
		plan.Analyze: r.Analyze, plan.CountExternal: r.CountExternal, plan.RelateColumns: r.RelateColumns,
		plan.Distribute: r.Distribute, plan.Replicate: r.Replicate, plan.SpreadEvenly: r.SpreadEvenly,
		plan.Order: r.Order[connector], plan.Index: r.Index, plan.Reclaim: r.Reclaim, plan.Compact: r.Compact[connector],
		plan.DeclareStable: r.DeclareStable, plan.MergeManifests: r.MergeManifests, plan.CopyByColumn: r.CopyByColumn[connector],

		plan.PartitionJoins: r.PartitionJoins, plan.BroadcastJoins: r.BroadcastJoins, plan.ChooseJoins: r.ChooseJoins,
		plan.KeepJoinOrder: r.KeepJoinOrder, plan.SortEverywhere: r.SortEverywhere, plan.MoreMemory: r.MoreMemory,
		plan.SkipJIT: r.SkipJIT, plan.PlanDistincts: r.PlanDistincts, plan.SpreadWriters: r.SpreadWriters,

		plan.CountByWorker: r.CountByWorker, plan.CountFiles: countFiles[connector], plan.FindHotValues: findHotValues,
		plan.ShowProjection: r.ShowProjection, plan.ShowWorkers: r.ShowWorkers, plan.ShowFallback: r.ShowFallback,
		plan.ShowIndexes: r.ShowIndexes, plan.ShowStorage: r.ShowStorage[connector],
	}[action]
}

// The checks that are the same wherever they apply. Each takes a table and columns.
var (
	findHotValues = Remedy{
		Advice: "Find the hot values with this query.",
		SQL:    "SELECT %[2]s, count(*) AS n FROM %[1]s GROUP BY %[2]s ORDER BY n DESC LIMIT 10;",
	}
	// By connector. The third argument is the table of the table's partitions.
	countFiles = map[string]Remedy{
		plan.Hive: {
			Advice: filesAndPartitions,
			SQL:    `SELECT count(DISTINCT "$path") AS files, count(DISTINCT (%[2]s)) AS partitions FROM %[1]s;`,
		},
		plan.Iceberg: {Advice: filesAndPartitions, SQL: "SELECT sum(file_count) AS files, count(*) AS partitions FROM %[3]s;"},
	}
)

const filesAndPartitions = "Count the files and the partitions: compacting helps only if each partition has several."

// For returns the profile of an engine's usual flavour.
func For(engine plan.Engine) *Profile { return Of(&plan.Plan{Engine: engine}) }

// Of returns the profile of what printed p. An engine without one of its own gets neutral words and no SQL.
func Of(p *plan.Plan) *Profile {
	switch p.Engine {
	case plan.Trino:
		return trinoFamily(p)
	case plan.Greenplum, plan.Postgres:
		return executorRelease(p)
	case plan.Redshift:
		return &redshift
	case plan.Kognitio:
		return &kognitio
	}
	return &Profile{Words: Words{
		Name: string(p.Engine), Stage: "Stage", Worker: "worker", Host: "worker", Coordinator: "one worker",
		Time: "time",
	}}
}

var kognitio = Profile{
	Words: Words{Name: "Kognitio", Stage: "Stage", Worker: "node", Host: "node", Coordinator: "one node", Time: "time"},
}

const (
	million  = 1e6
	megabyte = 1 << 20
)
