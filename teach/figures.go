package teach

import (
	"cmp"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Reading is one figure of an operator or a stage, with what it means on its engine.
type Reading struct{ Name, Value, Meaning string }

// meaning holds the text that is true of any engine, and those that some engines have instead.
type meaning struct {
	usual string
	on    map[plan.Engine]string
}

func means(usual string) meaning { return meaning{usual: usual} }

func (m meaning) but(text string, engines ...plan.Engine) meaning {
	if m.on == nil {
		m.on = map[plan.Engine]string{}
	}
	for _, engine := range engines {
		m.on[engine] = text
	}
	return m
}

type readings struct {
	engine plan.Engine
	list   []Reading
}

func (r *readings) add(name string, f plan.Figure, format func(plan.Figure) string, m meaning) {
	if f.Known() {
		r.list = append(r.list, Reading{name, format(f), cmp.Or(m.on[r.engine], m.usual)})
	}
}

// OperatorReadings lists every figure that the plan has for op.
func OperatorReadings(p *plan.Plan, op *plan.Operator) []Reading {
	full, bytes, duration := plan.Figure.Full, plan.Figure.Bytes, plan.Figure.Duration
	r := readings{engine: p.Engine}
	r.add("Share", op.Share, plan.Figure.Percent, means("Its own part of the "+wording.Metric(p.Work, p)+", without its inputs."))
	r.add("Time", op.Time, duration, means("Elapsed time over all loops, less its inputs'.").
		but("CPU time of its own, summed over all threads. It can exceed the query's wall clock.", plan.Trino).
		but("Elapsed time on the segment with the most rows, less its inputs'. A Motion's is partly waiting.", plan.Greenplum).
		but("Its part of the time of the segments that it ran in.", plan.Redshift))
	r.add("Waited", op.Waited, duration, means("The part of its time in which it waited for work that is counted elsewhere. Its share leaves that out."))
	r.add("Scheduled", op.Scheduled, duration, means("Time on a thread: its CPU time, and waiting for storage or a core."))
	r.add("Blocked", op.Blocked, duration, means("Time that threads waited, idle ones included. It never shows who was slow."))
	r.add("Rows", op.Rows, full, means("Rows returned, over the whole cluster.").
		but("Rows over all segments and loops. ≤ means that only the busiest segment is printed, and all were taken to be as busy.", plan.Greenplum).
		but("Rows over all loops.", plan.Postgres))
	estimate := means("What the optimizer expected, over the whole cluster.").
		but("What the optimizer expected: the printed rows, times the segments and loops.", plan.Greenplum)
	if op.RoughEstimate {
		estimate = means("A placeholder, or counted differently from the actual rows. Do not compare the two.")
	}
	r.add("Estimated rows", op.EstimatedRows, full, estimate)
	r.add("Size", op.Bytes, bytes, means("The output's size.").but("The output's size in memory.", plan.Trino).
		but("Rows times the estimated width.", plan.Greenplum, plan.Postgres))
	r.add("Estimated size", op.EstimatedBytes, bytes, means("The size of the estimated rows."))
	r.add("Loops", op.Loops, full, means("How often one worker ran it."))
	r.add("Cost", op.Cost, full, means("Its own estimated cost. It has no unit and is not a time.").
		but("Its own estimated cost, without its inputs' and the optimizer's fixed charges. It is not a time.", plan.Greenplum).
		but("Its own estimated cost, without the penalties for sorting and for moving rows. It is not a time.", plan.Redshift))
	r.add("Memory", op.Memory, bytes, means("Memory used, summed over the workers."))
	r.add("Spilled", op.Spilled, bytes, means("Written to disk for lack of memory.").
		but("Written to disk. ≥ means that only one segment reports it.", plan.Greenplum))
	if s := op.Reads; s != nil {
		r.add("Rows read", s.Rows, full, means("What storage delivered, before the filter."))
		r.add("Table rows, estimated", s.EstimatedRows, full, means("The table's size by its statistics."))
		r.add("Read from storage", s.Bytes, bytes, means("Compressed bytes of the columns that were needed."))
		r.add("Waited for storage", s.StorageTime, duration, means("Time in which its threads waited for storage or the source database."))
		r.add("Splits", s.Splits, full, means("Pieces that the table was read in; at least one for each file."))
		r.add("Partitions read", s.Partitions, full, means("What is left after pruning."))
		r.add("Partitions in all", s.TotalPartitions, full, means("All that the table has."))
	}
	if op.Joins != nil {
		r.add("Pairs rejected", op.Joins.Rejected, full, means("Pairs that were tried, and failed the join's filter."))
	}
	r.spread(op.Spread)
	return r.list
}

// StageReadings lists every figure that the plan has for a stage.
func StageReadings(p *plan.Plan, s *plan.Stage) []Reading {
	r := readings{engine: p.Engine}
	r.add("Share", s.Share, plan.Figure.Percent, means("The sum of its operators' shares."))
	r.add("Workers", s.Workers, plan.Figure.Full, means("Processes that run it.").
		but("Tasks that ran it.", plan.Trino).but("Segments that run it.", plan.Greenplum).but("One server.", plan.Postgres))
	r.add("CPU", s.CPU, plan.Figure.Duration, means("Summed over its tasks, without the stages that feed it."))
	r.add("Blocked", s.Blocked, plan.Figure.Duration, means("Waiting, summed over all threads. Never rank by it."))
	r.add("Rows in", s.InputRows, plan.Figure.Full, means("From its scans and from other stages."))
	r.add("Peak memory", s.Memory, plan.Figure.Bytes, means("Over all its workers."))
	r.spread(s.Spread)
	return r.list
}

func (r *readings) spread(s *plan.Spread) {
	if s == nil {
		return
	}
	worker := profile.For(r.engine).Worker
	r.add("Busiest "+worker, s.Max, plan.Figure.Full, means("Its rows. The stage waits for it."))
	r.add("Mean per "+worker, s.Mean, plan.Figure.Full, means("The rows of each, if they were spread evenly."))
	r.add("Deviation", s.StdDev, plan.Figure.Full, means("Of the rows between tasks, in rows. Half the mean or more is skew."))
	r.add("Skewness", s.Skewness, plan.Figure.Full, means("From 0, even, to 100, all on one slice."))
}
