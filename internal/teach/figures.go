package teach

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Reading is one figure of an operator or a stage, with what it means on its engine.
type Reading struct{ Name, Value, Meaning string }

type readings struct {
	engine plan.Engine
	list   []Reading
}

// meaning is what the figure that was just added means. It has no text if that figure is unknown, and so was left out.
type meaning struct {
	engine plan.Engine
	text   *string
}

// on replaces the meaning that is true of any engine, if the plan is of the given one.
func (m meaning) on(engine plan.Engine, text string) meaning {
	if m.text != nil && engine == m.engine {
		*m.text = text
	}
	return m
}

func (r *readings) add(name string, f plan.Figure, format func(plan.Figure) string, usual string) meaning {
	if !f.Known() {
		return meaning{}
	}
	r.list = append(r.list, Reading{name, format(f), usual})
	return meaning{r.engine, &r.list[len(r.list)-1].Meaning}
}

// OperatorReadings lists every figure that the plan has for op.
func OperatorReadings(p *plan.Plan, op *plan.Operator) []Reading {
	full, bytes, duration := plan.Figure.Full, plan.Figure.Bytes, plan.Figure.Duration
	r := readings{engine: p.Engine}
	r.add("Share", op.Share, plan.Figure.Percent,
		"Its own part of the "+wording.Metric(p.Work, p)+", without its inputs.")
	r.add("Time", op.Time, duration, "Elapsed time over all loops, less its inputs'.").
		on(plan.Trino, "CPU time of its own, summed over all threads. It can exceed the query's wall clock.").
		on(plan.Greenplum,
			"Elapsed time on the segment with the most rows, less its inputs'. A Motion's is partly waiting.").
		on(plan.Redshift, "Its part of the time of the segments that it ran in.")
	r.add("Waited", op.Waited, duration,
		"The part of its time in which it waited for work that is counted elsewhere. Its share leaves that out.")
	r.add("Scheduled", op.Scheduled, duration, "Time on a thread: its CPU time, and waiting for storage or a core.")
	r.add("Blocked", op.Blocked, duration, "Time that threads waited, idle ones included. It never shows who was slow.")
	r.add("Rows", op.Rows, full, "Rows returned, over the whole cluster.").
		on(plan.Greenplum, "Rows over all segments and loops. ≤ means that only the busiest segment is printed, "+
			"and all were taken to be as busy.").
		on(plan.Postgres, "Rows over all loops.")
	if op.RoughEstimate {
		r.add("Estimated rows", op.EstimatedRows, full,
			"A placeholder, or counted differently from the actual rows. Do not compare the two.")
	} else {
		r.add("Estimated rows", op.EstimatedRows, full, "What the optimizer expected, over the whole cluster.").
			on(plan.Greenplum, "What the optimizer expected: the printed rows, times the segments and loops.")
	}
	r.add("Size", op.Bytes, bytes, "The output's size.").
		on(plan.Trino, "The output's size in memory.").
		on(plan.Greenplum, "Rows times the estimated width.").
		on(plan.Postgres, "Rows times the estimated width.")
	r.add("Estimated size", op.EstimatedBytes, bytes, "The size of the estimated rows.")
	r.add("Loops", op.Loops, full, "How often one worker ran it.")
	r.add("Cost", op.Cost, full, "Its own estimated cost. It has no unit and is not a time.").
		on(plan.Greenplum,
			"Its own estimated cost, without its inputs' and the optimizer's fixed charges. It is not a time.").
		on(plan.Redshift,
			"Its own estimated cost, without the penalties for sorting and for moving rows. It is not a time.")
	r.add("Memory", op.Memory, bytes, "Memory used, summed over the workers.")
	r.add("Spilled", op.Spilled, bytes, "Written to disk for lack of memory.").
		on(plan.Greenplum, "Written to disk. ≥ means that only one segment reports it.")
	if s := op.Reads; s != nil {
		r.add("Rows read", s.Rows, full, "What storage delivered, before the filter.")
		r.add("Table rows, estimated", s.EstimatedRows, full, "The table's size by its statistics.")
		r.add("Read from storage", s.Bytes, bytes, "Compressed bytes of the columns that were needed.")
		r.add("Waited for storage", s.StorageTime, duration,
			"Time in which its threads waited for storage or the source database.")
		r.add("Splits", s.Splits, full, "Pieces that the table was read in; at least one for each file.")
		r.add("Partitions read", s.Partitions, full, "What is left after pruning.")
		r.add("Partitions in all", s.TotalPartitions, full, "All that the table has.")
	}
	if op.Joins != nil {
		r.add("Pairs rejected", op.Joins.Rejected, full, "Pairs that were tried, and failed the join's filter.")
	}
	r.spread(op.Spread)
	return r.list
}

// StageReadings lists every figure that the plan has for a stage.
func StageReadings(p *plan.Plan, s *plan.Stage) []Reading {
	r := readings{engine: p.Engine}
	r.add("Share", s.Share, plan.Figure.Percent, "The sum of its operators' shares.")
	r.add("Workers", s.Workers, plan.Figure.Full, "Processes that run it.").
		on(plan.Trino, "Tasks that ran it.").
		on(plan.Greenplum, "Segments that run it.").
		on(plan.Postgres, "One server.")
	r.add("CPU", s.CPU, plan.Figure.Duration, "Summed over its tasks, without the stages that feed it.")
	r.add("Blocked", s.Blocked, plan.Figure.Duration, "Waiting, summed over all threads. Never rank by it.")
	r.add("Rows in", s.InputRows, plan.Figure.Full, "From its scans and from other stages.")
	r.add("Peak memory", s.Memory, plan.Figure.Bytes, "Over all its workers.")
	r.spread(s.Spread)
	return r.list
}

func (r *readings) spread(s *plan.Spread) {
	if s == nil {
		return
	}
	worker := profile.For(r.engine).Worker
	r.add("Busiest "+worker, s.Max, plan.Figure.Full, "Its rows. The stage waits for it.")
	r.add("Mean per "+worker, s.Mean, plan.Figure.Full, "The rows of each, if they were spread evenly.")
	r.add("Deviation", s.StdDev, plan.Figure.Full, "Of the rows between tasks, in rows. Half the mean or more is skew.")
	r.add("Skewness", s.Skewness, plan.Figure.Full, "From 0, even, to 100, all on one slice.")
}
