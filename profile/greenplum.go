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
		Advice:   "If many rows were deleted or updated, reclaim their space with VACUUM FULL.",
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
		OffByDefault: []string{"enable_partitionwise"},
	},
	Limits: Limits{Pairs: million, Handled: 100_000},
	Remedies: Remedies{
		Analyze: analyze, RelateColumns: relateColumns, Index: index, Reclaim: reclaim, ShowProjection: showProjection,
		ShowIndexes: showIndexes,
		MoreMemory:  Remedy{Advice: "Raise work_mem for this session.", SQL: "SET work_mem = '%[1]sMB';"},
	},
}

var greenplum = Profile{
	Words: Words{
		Name: "Greenplum", Stage: "Slice", Worker: "segment", Host: "segment", Coordinator: "the coordinator",
		Time: "time", GetActuals: explainAnalyze,
	},
	Traits: Traits{
		PartlyWaits: true, StoresByKey: true, GuessesStats: true, HidesProjection: true, UsualMicros: executorMicros,
		UniqueKeysBind: true, ScanRowCost: plannerRowCost,
		OffByDefault: []string{"enable_nestloop", "enable_mergejoin", "enable_partitionwise"},
	},
	// The broadcast's limit is the one from which ORCA adds a penalty.
	Limits: Limits{Broadcast: 100_000, Moved: 500_000, Pairs: million, Handled: 100_000},
	Remedies: Remedies{
		Analyze: analyze, Index: index, Reclaim: reclaim, ShowProjection: showProjection,
		ShowIndexes: showIndexes,
		MoreMemory: Remedy{
			Advice: "Give the statement more memory; work_mem has no effect here.",
			SQL:    "SET statement_mem = '%[1]sMB';",
			Caveat: "The setting must stay below max_statement_mem, " +
				"and under resource groups memory_spill_ratio decides instead.",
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
	hasKeyAlready = "A table that already has that key needs no change."
)

// SeveralDistincts is ORCA's name for a feature that it has, but that is switched off.
const SeveralDistincts = "Multiple Distinct Qualified Aggregates"

// greenplumReleases holds the profiles that have been asked for. They are kept because one is large, and every
// label that names an engine's word asks again.
var greenplumReleases sync.Map

// generation is what Greenplum's profiles differ by.
type generation struct{ orca, fifth, sixth, seventh bool }

func greenplumRelease(p *plan.Plan) *Profile {
	g := generation{
		orca: p.Optimizer == plan.ORCA, fifth: p.Release == 5, sixth: p.Release == 6, seventh: p.Release >= 7,
	}
	if known, ok := greenplumReleases.Load(g); ok {
		return known.(*Profile)
	}
	release := greenplum
	if g.orca {
		release.ScanRowCost, release.ScanByteCost = orcaRowCost, orcaByteCost
	}
	release.CostPerWorker, release.KeyCastsAreReal = g.orca || g.seventh, g.sixth
	switch {
	case g.seventh:
		release.Remedies.RelateColumns = relateColumns
	case g.fifth: // which has no replicated tables, and wants a name for an index
		release.Remedies.Replicate = Remedy{}
		release.Remedies.Index.SQL = "CREATE INDEX %[3]s ON %[1]s (%[2]s);"
	}
	greenplumReleases.Store(g, &release)
	return &release
}
