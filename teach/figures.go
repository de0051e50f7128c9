package teach

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/wording"
)

// Reading is one figure of an operator or a stage, with what it means on its engine.
type Reading struct{ Name, Value, Meaning string }

// meaning holds a text for each engine, or only the first if it is the same for all.
type meaning struct{ trino, greenplum, redshift, postgres string }

func (m meaning) on(engine plan.Engine) string {
	text := map[plan.Engine]string{plan.Greenplum: m.greenplum, plan.Redshift: m.redshift, plan.Postgres: m.postgres}[engine]
	if text == "" {
		return m.trino
	}
	return text
}

type readings struct {
	engine plan.Engine
	list   []Reading
}

func (r *readings) add(name string, f plan.Figure, format func(plan.Figure) string, m meaning) {
	if f.Known() {
		r.list = append(r.list, Reading{name, format(f), m.on(r.engine)})
	}
}

// OperatorReadings lists every figure that the plan has for op.
func OperatorReadings(p *plan.Plan, op *plan.Operator) []Reading {
	full, bytes, duration := plan.Figure.Full, plan.Figure.Bytes, plan.Figure.Duration
	r := readings{engine: p.Engine}
	r.add("Share", op.Share, plan.Figure.Percent, meaning{trino: "Its own part of the " + wording.Metric(p.Work, p) + ", without its inputs."})
	r.add("Time", op.Time, duration, meaning{
		"CPU time of its own, summed over all threads. It can exceed the query's wall clock.",
		"Elapsed time on the segment with the most rows, less its inputs'. A Motion's is partly waiting.",
		"Its part of the time of the segments that it ran in.",
		"Elapsed time over all loops, less its inputs'.",
	})
	r.add("Blocked", op.Blocked, duration, meaning{trino: "Time that threads waited, idle ones included. It never shows who was slow."})
	r.add("Rows", op.Rows, full, meaning{
		trino:     "Rows returned, over the whole cluster.",
		greenplum: "Rows over all segments and loops. ≤ means that only the busiest segment is printed, and all were taken to be as busy.",
		postgres:  "Rows over all loops.",
	})
	estimate := meaning{trino: "What the optimizer expected, over the whole cluster.", greenplum: "What the optimizer expected: the printed rows, times the segments and loops."}
	if op.RoughEstimate {
		estimate = meaning{trino: "A placeholder, or counted differently from the actual rows. Do not compare the two."}
	}
	r.add("Estimated rows", op.EstimatedRows, full, estimate)
	r.add("Size", op.Bytes, bytes, meaning{"The output's size in memory.", "Rows times the estimated width.", "The output's size.", "Rows times the estimated width."})
	r.add("Estimated size", op.EstimatedBytes, bytes, meaning{trino: "The size of the estimated rows."})
	r.add("Loops", op.Loops, full, meaning{trino: "How often one worker ran it."})
	r.add("Cost", op.Cost, full, meaning{
		trino:     "Its own estimated cost. It has no unit and is not a time.",
		greenplum: "Its own estimated cost, without its inputs' and the optimizer's fixed charges. It is not a time.",
		redshift:  "Its own estimated cost, without the penalties for sorting and for moving rows. It is not a time.",
	})
	r.add("Memory", op.Memory, bytes, meaning{trino: "Memory used, summed over the workers."})
	r.add("Spilled", op.Spilled, bytes, meaning{trino: "Written to disk for lack of memory.", greenplum: "Written to disk. ≥ means that only one segment reports it."})
	if s := op.Reads; s != nil {
		r.add("Rows read", s.Rows, full, meaning{trino: "What storage delivered, before the filter."})
		r.add("Table rows, estimated", s.EstimatedRows, full, meaning{trino: "The table's size by its statistics."})
		r.add("Read from storage", s.Bytes, bytes, meaning{trino: "Compressed bytes of the columns that were needed."})
		r.add("Splits", s.Splits, full, meaning{trino: "Pieces that the table was read in; at least one for each file."})
		r.add("Partitions read", s.Partitions, full, meaning{trino: "What is left after pruning."})
		r.add("Partitions in all", s.TotalPartitions, full, meaning{trino: "All that the table has."})
	}
	r.spread(op.Spread)
	return r.list
}

// StageReadings lists every figure that the plan has for a stage.
func StageReadings(p *plan.Plan, s *plan.Stage) []Reading {
	r := readings{engine: p.Engine}
	r.add("Share", s.Share, plan.Figure.Percent, meaning{trino: "The sum of its operators' shares."})
	r.add("Workers", s.Workers, plan.Figure.Full, meaning{trino: "Tasks that ran it.", greenplum: "Segments that run it.", postgres: "One server."})
	r.add("CPU", s.CPU, plan.Figure.Duration, meaning{trino: "Summed over its tasks, without the stages that feed it."})
	r.add("Blocked", s.Blocked, plan.Figure.Duration, meaning{trino: "Waiting, summed over all threads. Never rank by it."})
	r.add("Rows in", s.InputRows, plan.Figure.Full, meaning{trino: "From its scans and from other stages."})
	r.add("Peak memory", s.Memory, plan.Figure.Bytes, meaning{trino: "Over all its workers."})
	r.spread(s.Spread)
	return r.list
}

func (r *readings) spread(s *plan.Spread) {
	if s == nil {
		return
	}
	worker := profile.For(r.engine).Worker
	r.add("Busiest "+worker, s.Max, plan.Figure.Full, meaning{trino: "Its rows. The stage waits for it."})
	r.add("Mean per "+worker, s.Mean, plan.Figure.Full, meaning{trino: "The rows of each, if they were spread evenly."})
	r.add("Deviation", s.StdDev, plan.Figure.Full, meaning{trino: "Of the rows between tasks, in rows. Half the mean or more is skew."})
	r.add("Skewness", s.Skewness, plan.Figure.Full, meaning{trino: "From 0, even, to 100, all on one slice."})
}
