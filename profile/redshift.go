package profile

var redshift = Profile{
	Words: Words{
		Name: "Redshift", Stage: "Stage", Worker: "slice", Host: "node", Coordinator: "the leader", Time: "time",
		GetActuals: "Redshift keeps real rows and times in its system views.",
	},
	Traits: Traits{
		CostsOmitMoving: true, StoresByKey: true, KeyIsOneColumn: true, SkipsBlocks: true, TunesTables: true,
		NeedsFrames: true,
	},
	// The limits on movement are the levels at which Redshift raises its own alerts.
	Limits: Limits{Broadcast: million, Moved: million, Pairs: 10 * million, Handled: million},
	Remedies: Remedies{
		Analyze: analyze,
		CountExternal: Remedy{
			Advice: "Count the rows, and give the count to the optimizer.",
			SQL:    "SELECT count(*) FROM %[1]s;\nALTER TABLE %[1]s SET TABLE PROPERTIES ('numRows' = '...');",
			Sketch: true,
		},
		Reclaim: Remedy{
			Advice: "Remove the deleted rows with VACUUM, outside a transaction.",
			SQL:    "VACUUM DELETE ONLY %[1]s TO 100 PERCENT;",
		},
		Approximate: Remedy{
			Advice: "Count approximately where close is good enough; the counts are about 2% out.",
			SQL:    "APPROXIMATE count(DISTINCT %[1]s)",
		},
		MoreMemory: Remedy{
			Advice: "Under manual WLM, take more of the queue's memory for this session.",
			SQL:    "SET wlm_query_slot_count TO 2;",
		},
		Distribute: Remedy{
			Advice: distribute, SQL: "ALTER TABLE %[1]s ALTER DISTKEY %[2]s;", Rewrites: true,
			Caveat:   "Other queries may rely on the present DISTKEY.",
			Requires: "A table with an interleaved sort key cannot change its DISTKEY. " + hasKeyAlready,
		},
		Replicate: Remedy{
			Advice: "If the table rarely changes, keep a copy on every node.", Rewrites: true,
			SQL: "ALTER TABLE %[1]s ALTER DISTSTYLE ALL;",
		},
		SpreadEvenly: Remedy{
			Advice: "Choose a distribution key with many evenly spread values; if there is none, " +
				"spread the rows evenly.",
			SQL: "ALTER TABLE %[1]s ALTER DISTSTYLE EVEN;", Rewrites: true,
		},
		Order: map[string]Remedy{"": {
			Advice: "Sort the table by the filter's column, so that most blocks can be skipped.", Rewrites: true,
			SQL:    "ALTER TABLE %[1]s ALTER SORTKEY (%[2]s);",
			Caveat: "This replaces the present sort key. If it is that column already, run VACUUM SORT ONLY instead.",
		}},
	},
}
