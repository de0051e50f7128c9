package profile

import "github.com/planscope/planscope/plan"

const explainAnalyze = "Run EXPLAIN ANALYZE to see where the time really goes."

var trino = Profile{
	Words: Words{
		Name: "Trino", Stage: "Fragment", Worker: "worker", Host: "worker", Coordinator: "one node", Time: "CPU time",
		GetActuals: explainAnalyze,
	},
	Traits: Traits{
		TimeIsCPU: true, BuildsOnRight: true, DynamicFilters: true, ManagesExternal: true,
		UsualMicros: map[plan.Kind]float64{
			plan.Scan: 0.3, plan.Filter: 0.2, plan.Project: 0.2, plan.Join: 0.3, plan.Aggregate: 0.6, plan.Sort: 2,
			plan.Limit: 0.5, plan.Window: 1.5, plan.Receive: 0.2, plan.Local: 0.2, plan.Write: 3, plan.Other: 0.5,
		},
	},
	// The broadcast's limit is Trino's own default.
	Limits: Limits{BroadcastBytes: 100 * megabyte, Moved: million, Pairs: 10 * million, Handled: million},
	Remedies: Remedies{
		Analyze:        Remedy{Advice: "Collect statistics, then explain again.", SQL: "ANALYZE %[1]s;"},
		PartitionJoins: partitionJoins, BroadcastJoins: broadcastJoins, ChooseJoins: chooseJoins,
		KeepJoinOrder: keepJoinOrder, SortEverywhere: sortEverywhere, Approximate: approxDistinct,
		// It rewrites the files that have deleted rows, whatever their size.
		Reclaim: Remedy{
			Advice: "Apply the deletes to the data files with optimize.", SQL: "ALTER TABLE %[1]s EXECUTE optimize;",
			Rewrites: true,
		},
		SpreadWriters: Remedy{
			Advice: "Let every worker write, whichever partitions its rows belong to.",
			SQL:    "SET SESSION use_preferred_write_partitioning = false;",
			Caveat: "Each writer then makes a file in each partition, and may have at most 100 open. " +
				"It does not apply to Hive's buckets.",
		},
		ShowStorage: showFiles,
		CopyByColumn: map[string]Remedy{plan.Hive: {
			Advice: "Query a copy in ORC, which can be split and is far quicker to read.",
			SQL:    "CREATE TABLE %[2]s WITH (format = 'ORC') AS SELECT * FROM %[1]s;", Caveat: staleCopy,
		}},
		Order: map[string]Remedy{plan.Iceberg: {
			Advice: "Sort the table's files by the filter's column, so that most of each can be skipped.",
			// By default optimize passes over files of 100 MB, which would then stay unsorted.
			SQL: "ALTER TABLE %[1]s SET PROPERTIES sorted_by = ARRAY[%[3]s];\n" +
				"ALTER TABLE %[1]s EXECUTE optimize(file_size_threshold => '100GB');",
			Caveat:   "The new sort order replaces any that the table has. A partition that has only one file is left unsorted.",
			Rewrites: true,
		}},
		Compact: map[string]Remedy{
			plan.Iceberg: optimize, plan.Delta: optimize,
			plan.Hive: {
				Advice:   "Compact the files, at a time when nothing else uses the table.",
				SQL:      "SET SESSION %[2]s.non_transactional_optimize_enabled = true;\n" + optimize.SQL,
				Caveat:   "On Hive, optimize is not atomic: a query that reads the table meanwhile can see rows twice.",
				Rewrites: true,
			},
		},
	},
}

var showFiles = map[string]Remedy{
	plan.Hive: {Advice: "See which format the table has.", SQL: "SHOW CREATE TABLE %[1]s;"},
	plan.Iceberg: {
		Advice: "See how many data files and delete files the table has.",
		SQL:    "SELECT summary FROM %[2]s ORDER BY committed_at DESC LIMIT 1;",
	},
}

var optimize = Remedy{
	Advice:   "Compact the files.",
	SQL:      "ALTER TABLE %[1]s EXECUTE optimize(file_size_threshold => '128MB');",
	Caveat:   "Files are merged only within a partition; if each has one already, only coarser partitions help.",
	Rewrites: true,
}

// The session properties that Trino and Presto share.
var (
	partitionJoins = Remedy{
		Advice: "Partition the join instead.",
		SQL:    "SET SESSION join_distribution_type = 'PARTITIONED';",
	}
	broadcastJoins = Remedy{
		Advice: "Broadcast the small side, so that the large one need not move.",
		SQL:    "SET SESSION join_distribution_type = 'BROADCAST';",
		Caveat: "The setting holds for every join of the session, so reset it afterwards.",
	}
	chooseJoins = Remedy{
		Advice: "If the session or the cluster fixes how joins are run, let the optimizer choose again.",
		SQL: "SET SESSION join_distribution_type = 'AUTOMATIC';\n" +
			"SET SESSION join_reordering_strategy = 'AUTOMATIC';",
	}
	keepJoinOrder = Remedy{
		Advice: "Write the joins in the order that drops rows soonest, the larger input on the left, " +
			"and keep that order.",
		SQL: "SET SESSION join_reordering_strategy = 'NONE';",
	}
	sortEverywhere = Remedy{Advice: "Sort on all workers.", SQL: "SET SESSION distributed_sort = true;"}
	approxDistinct = Remedy{
		Advice: "Use approx_distinct where close is good enough; its counts are about 2% out.",
		SQL:    "approx_distinct(%[1]s)",
	}
)

var presto = func() Profile {
	p := trino
	p.Name = "Presto"
	p.Remedies.Order, p.Remedies.Compact = nil, nil
	p.Remedies.Reclaim, p.Remedies.SpreadWriters = Remedy{}, Remedy{}
	return p
}()

// Athena has no session properties, and no ANALYZE.
var athena = func() Profile {
	p := trino
	p.Name = "Athena"
	p.Remedies = Remedies{
		Analyze:     Remedy{Advice: "Generate column statistics for the tables in AWS Glue, then explain again."},
		Approximate: approxDistinct,
		Reclaim:     Remedy{Advice: "Apply the deletes with OPTIMIZE and REWRITE DATA USING BIN_PACK.", Rewrites: true},
		Compact: map[string]Remedy{plan.Iceberg: {
			Advice: "Compact the files with OPTIMIZE and REWRITE DATA USING BIN_PACK.", Caveat: optimize.Caveat,
			Rewrites: true,
		}},
	}
	return p
}()

// The releases that brought statements for Iceberg.
const (
	sortedIceberg   = 409
	mergesManifests = 470
)

func trinoFamily(p *plan.Plan) *Profile {
	switch {
	case p.Flavour == plan.Athena:
		return &athena
	case p.Flavour == plan.Presto:
		return &presto
	case p.Release > 0 && p.Release < sortedIceberg:
		older := trino
		older.Remedies.Order = nil
		return &older
	case p.Release >= mergesManifests:
		newer := trino
		newer.Remedies.MergeManifests = Remedy{
			Advice: "Merge the table's manifests, so that there are fewer to read. Its data files stay as they are.",
			SQL:    "ALTER TABLE %[1]s EXECUTE optimize_manifests;",
		}
		return &newer
	}
	return &trino
}
