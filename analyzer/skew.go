package analyzer

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	skewTaskRows  = 1e6 // into a Trino stage; below that no task has long to wait
	skewDeviation = 0.5 // of the mean rows per task
	skewFactor    = 1.5 // the busiest segment against the mean
	skewNoteRows  = 10_000
	skewWarnRows  = 100_000 // on the busiest segment, unless its stage holds
	skewWarnShare = 0.2     // this much of the work
	skewnessLimit = 50      // of Redshift's 0 to 100
)

var skew = &Rule{
	ID: "skew", Title: "Skew",
	Why: "A stage ends when its busiest worker does, so the others sit idle and more of them will not help.",
	When: "Trino: a hash-partitioned stage takes in 1 million rows, and their deviation between tasks is half the mean. Trino's own “might be skewed” " +
		"line is only explained. Greenplum and Redshift: the busiest worker has 1.5 times the mean and 10,000 rows; a warning from 100,000 rows, " +
		"or if the stage holds a fifth of the work.",
	run: findSkew,
}

func findSkew(a *pass) {
	if a.Engine == plan.Trino {
		findTaskSkew(a)
		return
	}
	skewed := make([]bool, len(a.Operators))
	for _, op := range slices.Backward(a.Flow) {
		inherited := slices.ContainsFunc(op.Inputs, func(in *plan.Operator) bool { return skewed[in.Index] && in.Stage == op.Stage })
		busiest, suspected := busiestWorker(op)
		if skewed[op.Index] = inherited || busiest.Value >= skewNoteRows; inherited || !skewed[op.Index] {
			continue
		}
		a.report(suspect{
			group: a.groupOf(op), operators: []*plan.Operator{op}, stake: op.Stage.Operators[:min(len(op.Stage.Operators), 64)],
			spared:  op.Spread.Mean.Per(op.Spread.Max).Value * when(!suspected),
			size:    when(busiest.Value >= skewWarnRows || op.Stage.Share.Value >= skewWarnShare),
			explain: func() *finding { return a.explainSkew(op, suspected) },
		})
	}
}

// busiestWorker gives that worker's rows if they are out of line. Where the mean is unknown, an unfiltered
// scan far above its estimate is suspected.
func busiestWorker(op *plan.Operator) (rows plan.Figure, suspected bool) {
	s := op.Spread
	switch {
	case s == nil:
	case s.Skewness.Value >= skewnessLimit:
		return op.Rows.Scale(s.Skewness.Value / 100), false
	case s.Mean.Known() && s.Max.Value >= skewFactor*s.Mean.Value:
		return s.Max, false
	case op.Kind == plan.Scan && op.Predicate == "" && !op.Reads.Indexed && op.Rows.Precision == plan.AtMost:
		if factor := op.Rows.Per(op.EstimatedRows).Value; factor >= 2 && factor <= s.Workers.Value*1.01 {
			return s.Max, true
		}
	}
	return plan.Figure{}, false
}

func (a *pass) explainSkew(op *plan.Operator, suspected bool) *finding {
	s, worker := op.Spread, a.words.Worker
	var x *plan.Exchange
	for _, in := range op.Inputs {
		if came := arrival(in); came != nil && came.Movement == plan.Redistribute && (x == nil || came.Rows.Value > x.Rows.Value) {
			x = came
		}
	}
	var f *finding
	switch {
	case op.Kind == plan.Scan && op.Predicate == "":
		f = say(true, "%s is stored unevenly", name(op))
	case x != nil && len(x.Keys) > 0:
		f = say(true, "the rows of %s pile up on one %s by %s", wording.Rows(a.Lineage, x.Sender), worker, wording.Keys(x.By))
	default:
		f = say(true, "one %s does most of %s", worker, wording.Title(op))
	}
	switch f = f.at(s.Line); {
	case suspected:
		f = f.because("One %s returned %s, where an even share of the estimate is %s.", worker, s.Max.Rows(), op.EstimatedRows.Per(s.Workers).Count()).
			but("Stale statistics look the same; the count by segment tells them apart.")
	case s.Skewness.Known():
		f = f.because("Redshift rates the skew of its %s at %s of 100.", op.Rows.Rows(), s.Skewness.Count())
	default:
		f = f.because("The busiest of %s %ss has %s, %s the mean of %s.", s.Workers.Count(), worker, s.Max.Rows(), s.Max.Per(s.Mean).Factor(), s.Mean.Count())
	}
	scan := a.alterable(op)
	if op.Kind != plan.Scan || scan == nil {
		return a.fixHotKey(f, x)
	}
	f = f.but("The plan does not name the distribution key.")
	if a.Engine == plan.Redshift {
		return f.rewrite("Choose a DISTKEY with many evenly spread values, or spread the rows evenly.", "ALTER TABLE "+target(scan)+" ALTER DISTSTYLE EVEN;")
	}
	return f.fix("Confirm it by counting the rows on each segment, then choose a better distribution key.", "SELECT gp_segment_id, count(*) FROM "+target(scan)+" GROUP BY 1 ORDER BY 2 DESC;").
		rewrite("Distribute by a column with many evenly spread values; if there is none, randomly.", "ALTER TABLE "+target(scan)+" SET WITH (REORGANIZE = true) DISTRIBUTED RANDOMLY;")
}

func (a *pass) fixHotKey(f *finding, x *plan.Exchange) *finding {
	var count []string
	if x != nil && a.Base(x.Sender) != nil {
		scan := a.Base(x.Sender)
		if columns := columnList(scan, x.Keys); columns != "" {
			count = append(count, "SELECT "+columns+", count(*) AS n FROM "+target(scan)+" GROUP BY "+columns+" ORDER BY n DESC LIMIT 10;")
		}
	}
	return f.fix("Find the hot values (often NULL), then handle them in a UNION ALL branch or aggregate first.", count...)
}

func findTaskSkew(a *pass) {
	var flagged *plan.Stage // the largest that Trino itself calls skewed
	for _, s := range a.Stages {
		// Where the deviation was cut off, Trino's own line will do: on this many rows it means something.
		uneven := skewLine(s) > 0
		if s.Spread != nil && s.Spread.StdDev.Known() {
			uneven = s.Spread.StdDev.Per(s.Spread.Mean).Value >= skewDeviation
		}
		if uneven && s.Placement == plan.Hashed && s.InputRows.Value >= skewTaskRows && len(s.Received) > 0 {
			x := slices.MaxFunc(s.Received, plan.ByVolume)
			worker, _ := destination(x)
			a.report(suspect{
				operators: distinct([]*plan.Operator{worker, x.Receiver}), stake: s.Operators, size: s.InputRows.Value / skewTaskRows,
				explain: func() *finding { return a.explainTaskSkew(s, x) },
			})
		} else if skewLine(s) > 0 && (flagged == nil || s.InputRows.Value > flagged.InputRows.Value) {
			flagged = s
		}
	}
	if flagged == nil || len(a.suspects) > 0 {
		return
	}
	reason := "too few to keep any task waiting"
	if flagged.InputRows.Value >= skewTaskRows {
		reason = "spread evenly enough"
		if flagged.Placement != plan.Hashed {
			reason = "and reads few or uneven splits; no key is hot"
		}
	}
	a.note(0, say(true, "Trino's “might be skewed” is no cause for alarm here").at(skewLine(flagged)).
		because("Trino prints it whenever one task gets twice the median. The largest such stage, %s, takes in %s, %s.", flagged.Name, flagged.InputRows.Rows(), reason))
}

func skewLine(s *plan.Stage) int {
	for _, d := range s.Details {
		if strings.HasSuffix(d.Value, "might be skewed") {
			return d.Line
		}
	}
	return 0
}

func (a *pass) explainTaskSkew(s *plan.Stage, x *plan.Exchange) *finding {
	f := say(true, "the rows of %s pile up on one task by %s", wording.Rows(a.Lineage, x.Sender), wording.Keys(x.By)).at(x.Line)
	if s.Spread != nil && s.Spread.StdDev.Known() {
		f = f.at(s.Spread.Line).because("%s takes in %s on %s tasks: a mean of %s, with a deviation of %s.",
			s.Name, s.InputRows.Rows(), s.Workers.Count(), s.Spread.Mean.Count(), s.Spread.StdDev.Count())
	} else {
		f = f.at(skewLine(s)).because("%s takes in %s, and Trino says that they might be skewed.", s.Name, s.InputRows.Rows()).
			but("The figures for each task are missing from the paste.")
	}
	if join, side := destination(x); join != nil && canBroadcast(join) && side != nil && side.Role == plan.Probe {
		f = f.fix("Broadcast the small side, so that the large one need not move.", "SET SESSION join_distribution_type = 'BROADCAST';")
	}
	return a.fixHotKey(f, x)
}
