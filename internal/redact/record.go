package redact

// The record of a query that ran. A copy gets only the fields that are named here, so its id, its SQL and its
// messages are left out, as is whatever the model may gain.

import (
	"strings"

	"github.com/planscope/planscope/parser/queryinfo"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// record returns the redacted record around the plan that has been printed.
func (w *printer) record() string {
	p := w.plan
	kept := &plan.Plan{
		State: p.State, Flavour: p.Flavour, Totals: p.Totals, Failure: w.knownFailure(),
		Run:      &plan.Run{RetryPolicy: p.Run.RetryPolicy, TaskMemory: p.Run.TaskMemory, FailedCPU: p.Run.FailedCPU},
		Timeline: &plan.Timeline{},
	}
	for _, s := range p.Run.Settings {
		if value := whole(settingValues, strings.ToUpper(s.Value)); knownSettings[s.Name] && value != "" {
			kept.Run.Settings = append(kept.Run.Settings, plan.Setting{Name: s.Name, Value: s.Value})
		}
	}
	outcomes := map[*plan.Stage]plan.Outcome{}
	if p.Timeline != nil {
		kept.Timeline.Periods = p.Timeline.Periods
		for _, track := range p.Timeline.Tracks {
			outcomes[track.Stage] = track.Outcome
		}
	}
	for _, s := range p.Stages {
		track := &plan.Track{Stage: s, Outcome: outcomes[s]}
		for _, t := range s.Tasks {
			t.ID, t.Node, t.Error = whole("#", t.ID), w.node(t.Node), standardCode(t.Error)
			track.Tasks = append(track.Tasks, t)
		}
		if track.Tasks != nil {
			kept.Timeline.Tracks = append(kept.Timeline.Tracks, track)
		}
	}
	return queryinfo.Record(kept, w.text.String())
}

// whole returns text if all of it has one of the forms, which have " or " between them, and otherwise nothing.
func whole(pattern, text string) string {
	for choice := range strings.SplitSeq(pattern, " or ") {
		if kept, rest := match(choice, text); kept != "" && rest == "" {
			return kept
		}
	}
	return ""
}

func (w *printer) node(name string) string {
	if name == "" {
		return ""
	}
	return "worker" + w.serial("node", name)
}

func standardCode(code string) string {
	if queryinfo.IsStandardCode(code) {
		return code
	}
	return ""
}

func (w *printer) knownFailure() *plan.Failure {
	f := w.plan.Failure
	if f == nil {
		return nil
	}
	kept := &plan.Failure{
		Kind: f.Kind, Code: standardCode(f.Code), Message: "(message redacted)", Limit: f.Limit,
		Stage: f.Stage, Task: whole("#", f.Task), Node: w.node(f.Node), Operator: f.Operator,
	}
	for _, c := range f.Consumers {
		if !knownConsumers[strings.TrimSuffix(c.Name, "Operator")] {
			c.Name = "Other"
		}
		kept.Consumers = append(kept.Consumers, c)
	}
	return kept
}

// The engine's own settings that bear on a plan or its limits. A plugin's can have any name and value.
var knownSettings = sqltext.Words(`query_max_memory query_max_memory_per_node query_max_total_memory
	query_max_total_memory_per_node query_max_execution_time query_max_run_time query_max_cpu_time
	query_max_planning_time query_max_scan_physical_bytes query_max_stage_count join_distribution_type
	join_reordering_strategy join_max_broadcast_table_size enable_dynamic_filtering spill_enabled retry_policy
	task_concurrency hash_partition_count max_hash_partition_count scale_writers redistribute_writes
	task_writer_count use_preferred_write_partitioning mark_distinct_strategy distinct_aggregations_strategy`)

const settingValues = "#<KB|MB|GB|TB|PB|B|NS|US|MS|S|M|H|D|> or <TRUE|FALSE|AUTOMATIC|BROADCAST|PARTITIONED|NONE|" +
	"ELIMINATE_CROSS_JOINS|TASK|QUERY|ALWAYS|SINGLE_STEP|MARK_DISTINCT|PRE_AGGREGATE|SPLIT_TO_SUBQUERIES>"

var knownConsumers = sqltext.Words(`HashBuilder NestedLoopBuild SetBuilder SpatialIndexBuilder LookupJoin
	NestedLoopJoin HashSemiJoin HashAggregation StreamingAggregation Aggregation MarkDistinct DistinctLimit Window
	RowNumber TopNRanking TopNRowNumber TopN OrderBy Merge Unnest TableScan ScanFilterAndProject FilterAndProject
	Exchange LocalExchangeSink LocalExchangeSource DynamicFilterSource TableWriter TableFinish MergeWriter
	PartitionedOutput PagePartitioner TaskOutput LazyOutputBuffer`)
