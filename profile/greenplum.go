package profile

import (
	"sync"

	"github.com/planscope/planscope/plan"
)

// Greenplum shares PostgreSQL's executor, and so its pace.
var executorMicros = map[plan.Kind]float64{
	plan.Scan: 0.5, plan.Filter: 0.5, plan.Project: 0.5, plan.Join: 0.7, plan.Hash: 0.8, plan.Aggregate: 1,
	plan.Sort: 2.5, plan.Limit: 0.5, plan.Window: 1.2, plan.Receive: 2, plan.Local: 1, plan.Buffer: 0.5,
	plan.Union: 0.5, plan.Write: 3, plan.Other: 0.5,
}

// What reading and filtering a row costs, generously: ORCA's scale and the planner's.
const (
	orcaRowCost    = 1e-4
	plannerRowCost = 0.03
)

// ORCA's default for DTableScanCostUnit.
const orcaByteCost = 5.5e-7

var (
	analyze = Remedy{Advice: "Refresh the statistics, then explain again.", SQL: "ANALYZE %[1]s;"}
	index   = Remedy{
		Advice: "If such lookups are frequent, give the table an index.",
		SQL:    "CREATE INDEX ON %[1]s (%[2]s);",
		Caveat: "Building an index blocks writes to the table, and it slows every later load.",
	}
	reclaim = Remedy{
		Advice:   "Reclaim the space with VACUUM FULL.",
		SQL:      "VACUUM FULL %[1]s;\nANALYZE %[1]s;",
		Caveat:   "VACUUM FULL locks the table against readers and writers while it runs.",
		Rewrites: true,
	}
	relateColumns = Remedy{
		Advice: "Collect statistics on the columns together.",
		SQL:    "CREATE STATISTICS %[3]s ON %[2]s FROM %[1]s;\nANALYZE %[1]s;",
	}
	showIndexes = Remedy{
		Advice: "List the table's indexes: each of them is written too.",
		SQL:    "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = %[1]s::regclass;",
	}
	showStorage = map[string]Remedy{"": {
		Advice: "Compare the room that the table's rows need with the room that it, or each of its partitions, takes.",
		SQL: "SELECT count(*) AS live_rows, pg_size_pretty(sum(pg_column_size(t.*))) AS needed FROM %[1]s AS t;\n" +
			"SELECT relname, reltuples, pg_size_pretty(pg_relation_size(oid)) AS taken FROM pg_class\n" +
			"WHERE oid = %[3]s::regclass OR oid IN (SELECT inhrelid FROM pg_inherits WHERE inhparent = %[3]s::regclass)\n" +
			"ORDER BY pg_relation_size(oid) DESC LIMIT 10;",
	}}
	skipJIT       = Remedy{Advice: "Switch JIT off for this session.", SQL: "SET jit = off;"}
	parseJSONOnce = Remedy{
		Advice: "Cast it to jsonb once, in a subquery with OFFSET 0, and take all the values from that.",
		SQL:    "(SELECT ..., CAST(%[1]s AS jsonb) AS parsed FROM ... OFFSET 0)",
		Caveat: "Without OFFSET 0 the planner repeats the cast. jsonb reorders keys and drops white space.",
	}
	showProjection = Remedy{
		Advice: "Explain again with ANALYZE and VERBOSE, which shows the expressions that each step computes.",
	}
)

var postgres = Profile{
	Words: Words{
		Name: "PostgreSQL", Stage: "Stage", Worker: "process", Host: "process", Coordinator: "one server", Time: "time",
		GetActuals: explainAnalyze,
	},
	Traits: Traits{
		GuessesStats: true, HidesProjection: true, UsualMicros: executorMicros, ScanRowCost: plannerRowCost,
		OffByDefault: []string{"enable_partitionwise"}, OwnFunctions: true,
	},
	Limits: Limits{Pairs: million, Handled: 100_000},
	Remedies: Remedies{
		Analyze: analyze, RelateColumns: relateColumns, Index: index, Reclaim: reclaim, ShowProjection: showProjection,
		ShowIndexes: showIndexes, ShowStorage: showStorage, SkipJIT: skipJIT, ParseJSONOnce: parseJSONOnce,
		MoreMemory: Remedy{Advice: "Raise work_mem for this session.", SQL: "SET work_mem = '%[1]sMB';"},
	},
}

var greenplum = Profile{
	Words: Words{
		Name: "Greenplum", Stage: "Slice", Worker: "segment", Host: "segment", Coordinator: "the coordinator",
		Time: "time", GetActuals: explainAnalyze,
	},
	Traits: Traits{
		PartlyWaits: true, StoresByKey: true, GuessesStats: true, HidesProjection: true, UsualMicros: executorMicros,
		UniqueKeysBind: true, OwnFunctions: true, SearchesLists: true, ScanRowCost: plannerRowCost,
		OffByDefault: []string{"enable_nestloop", "enable_mergejoin", "enable_partitionwise"},
	},
	// The broadcast's limit is the one from which ORCA adds a penalty.
	Limits: Limits{Broadcast: 100_000, Moved: 500_000, Pairs: million, Handled: 100_000},
	Remedies: Remedies{
		Analyze: analyze, Index: index, Reclaim: reclaim, ShowProjection: showProjection,
		ShowIndexes: showIndexes, ShowStorage: showStorage, SkipJIT: skipJIT, ParseJSONOnce: parseJSONOnce,
		DeclareStable: Remedy{
			Advice: "If the function changes nothing, and gives one answer throughout a statement, declare it STABLE.",
			SQL:    "ALTER FUNCTION %[1]s STABLE;",
		},
		CopyByColumn: map[string]Remedy{"": {
			Advice: "Query a copy that is stored by column, so that only the columns in use are read.",
			SQL: "CREATE TABLE %[2]s (LIKE %[1]s) WITH (appendonly = true, orientation = column);\n" +
				"INSERT INTO %[2]s SELECT * FROM %[1]s;\nANALYZE %[2]s;",
			Caveat: staleCopy + " A table that is stored by column is slow to update.",
		}},
		PlanDistincts: Remedy{
			Advice: "Let ORCA plan several DISTINCT aggregates, and compare the times: its plan can also be slower.",
			SQL:    "SET optimizer_enable_multiple_distinct_aggs = on;",
		},
		MoreMemory: Remedy{
			Advice: "Give the statement more memory; work_mem has no effect here.",
			SQL:    "SET statement_mem = '%[1]sMB';",
			Caveat: memoryCeiling,
		},
		Distribute: Remedy{
			SQL:    "ALTER TABLE %[1]s SET DISTRIBUTED BY (%[2]s);",
			Advice: distribute,
			Caveat: "Other queries may rely on the present distribution key.",
			Requires: "Greenplum refuses a key that is not part of the table's primary key or of a unique index. " +
				hasKeyAlready,
			Rewrites: true,
		},
		Replicate: Remedy{
			Advice: "If the table rarely changes, keep a copy on every segment.", Rewrites: true,
			SQL: "ALTER TABLE %[1]s SET DISTRIBUTED REPLICATED;",
		},
		SpreadEvenly: Remedy{
			Advice: "Choose a distribution key with many evenly spread values; if there is none, " +
				"distribute randomly.",
			SQL:      "ALTER TABLE %[1]s SET WITH (REORGANIZE = true) DISTRIBUTED RANDOMLY;",
			Caveat:   "A randomly distributed table has to move for every join, and cannot have a primary key.",
			Rewrites: true,
		},
		CountByWorker: Remedy{
			Advice: "Count the rows on each segment, to confirm that the table needs another distribution key.",
			SQL:    "SELECT gp_segment_id, count(*) FROM %[1]s GROUP BY 1 ORDER BY 2 DESC;",
		},
		ShowWorkers: Remedy{
			Advice: "Explain again with every segment's rows and time.", SQL: "SET gp_enable_explain_allstat = on;",
		},
		ShowFallback: Remedy{
			Advice: "Ask for the reason, and explain again.", SQL: "SET optimizer_trace_fallback = on;",
		},
	},
}

const (
	distribute    = "Distribute by the join key, so that matching rows are stored together."
	memoryCeiling = "The setting must stay below max_statement_mem."
	staleCopy     = "The copy has no partitions, and does not follow later writes."
	hasKeyAlready = "A table that already has that key needs no change."
)

// SeveralDistincts is ORCA's name for a feature that it has, but that is switched off.
const SeveralDistincts = "Multiple Distinct Qualified Aggregates"

// executorReleases holds the profiles that have been asked for. They are kept because one is large, and every
// label that names an engine's word asks again.
var executorReleases sync.Map

// generation is what the profiles of Greenplum and PostgreSQL differ by.
type generation struct {
	postgres, orca, fifth, sixth, seventh bool
	projectionKnown                       bool // from VERBOSE or from the SQL
}

func executorRelease(p *plan.Plan) *Profile {
	g := generation{
		postgres: p.Engine == plan.Postgres, projectionKnown: p.Verbose || p.Bound(),
		orca: p.Optimizer == plan.ORCA, fifth: p.Release == 5, sixth: p.Release == 6, seventh: p.Release >= 7,
	}
	if known, ok := executorReleases.Load(g); ok {
		return known.(*Profile)
	}
	release := postgres
	if !g.postgres {
		release = g.greenplum()
	}
	if g.projectionKnown {
		release.Remedies.ShowProjection = Remedy{}
	}
	executorReleases.Store(g, &release)
	return &release
}

func (g generation) greenplum() Profile {
	release := greenplum
	if g.orca {
		release.ScanRowCost, release.ScanByteCost = orcaRowCost, orcaByteCost
	}
	release.CostPerWorker, release.KeyCastsAreReal = g.orca || g.seventh, g.sixth
	switch remedies := &release.Remedies; {
	case g.seventh:
		remedies.RelateColumns = relateColumns
	case g.fifth: // which has no replicated tables and no jsonb, and wants a name for an index
		remedies.Replicate, remedies.ParseJSONOnce = Remedy{}, Remedy{}
		remedies.Index.SQL = "CREATE INDEX %[3]s ON %[1]s (%[2]s);"
	case g.sixth:
		remedies.MoreMemory.Caveat = memoryCeiling + " Under resource groups, memory_spill_ratio decides instead."
	}
	return release
}
