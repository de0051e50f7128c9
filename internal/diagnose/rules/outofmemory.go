package rules

import (
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var outOfMemory = &analyzer.Rule{
	ID: "out-of-memory", Title: "Out of memory",
	Answer: analyzer.Failure,
	Why: "A join holds its build side, an aggregate its groups, and a sort or a window all its rows. " +
		"The figures are those of the work done until then.",
	When:    "Reported when the record of a query shows that it failed on a memory limit. It is always critical.",
	Engines: trinoOnly,
	Run: func(a *pass) {
		if failure := a.Failure; failure != nil && failure.Kind == plan.OutOfMemory {
			a.Report(suspect{
				Operators: []*operator{failure.Operator}, Stake: []*operator{}, Standing: analyzer.Fatal,
				Explain: func() *finding { return explainOutOfMemory(a, failure) },
			})
		}
	},
}

func explainOutOfMemory(a *pass, failure *plan.Failure) *finding {
	const raiseLimit = "Raise the limit that the error names, if the cluster has the memory."
	limit, op := ofLimit(failure.Limit.Bytes(), failure.Limit), failure.Operator
	if op == nil {
		f := say(true, "the query passed its memory limit%s", limit).
			Because("Its record does not show which operator held the most.")
		return describeError(describeConsumers(f, failure), failure).Fix(raiseLimit)
	}
	f := say(true, "the query passed its memory limit%s: in %s, %s %s",
		limit, op.Stage.Name, wording.Title(op), whatIsHeld(a, op)).At(op.Line)
	if op.Stage.Memory.Known() {
		f.Because("That stage had %s at its peak.", op.Stage.Memory.Bytes())
	}
	describeError(describeConsumers(f, failure), failure)
	switch {
	case op.Kind == plan.Join && op.Input(plan.Build) != nil:
		offerSmallerBuild(a, f, op)
	case op.Kind == plan.Aggregate:
		f.Fix("Group by fewer or narrower columns, and join the others back afterwards; " +
			"or run the query on one range of the key at a time.")
	case op.Kind == plan.Window || op.Kind == plan.Sort:
		f.Fix("Filter the rows and drop unused columns before they are sorted, " +
			"and join the wide columns back afterwards.")
	case op.Kind == plan.Write:
		f.Fix("Write fewer partitions in one statement: each open file has a buffer of its own.")
	default:
		return f.Fix("Raise the limit that the error names: " +
			"it is too low even for the buffers that read and move the rows.").
			Fix("Select fewer wide columns.")
	}
	return f.Fix(raiseLimit)
}

// whatIsHeld says what made an operator's memory large.
func whatIsHeld(a *pass, op *operator) string {
	build, feed := op.Input(plan.Build), op.Feed()
	switch {
	case op.Kind == plan.Join && build != nil:
		held := "was holding " + rowsSoFar(a, build)
		if isBroadcast(build) {
			held += " on every " + a.Profile.Host
		}
		return held
	case op.Kind == plan.Aggregate && feed != nil && len(op.By) > 0:
		return "had taken in " + rowsSoFar(a, feed) + ", and was holding their groups by " + wording.Keys(op.By)
	case (op.Kind == plan.Window || op.Kind == plan.Sort) && feed != nil:
		return "was holding " + rowsSoFar(a, feed)
	}
	return "had the most memory, for its buffers"
}

func rowsSoFar(a *pass, op *operator) string {
	rows := a.Arrived(op)
	if rows.Value == 0 {
		return a.Describe(op)
	}
	return rows.As(plan.Exact).Rows() + " of " + a.Describe(op)
}

func describeConsumers(f *finding, failure *plan.Failure) *finding {
	var holders []string
	for _, consumer := range failure.Consumers {
		holders = append(holders, consumer.Name+" ("+consumer.Bytes.Bytes()+")")
	}
	if holders == nil {
		return f
	}
	return f.Because("On the node, the most was held by %s.", strings.Join(holders, ", "))
}

func offerSmallerBuild(a *pass, f *finding, join *operator) {
	probe, build := join.Input(plan.Probe), join.Input(plan.Build)
	probed, held := eventualRows(a, probe), eventualRows(a, build)
	broadcasts := isBroadcast(build) && join.Joins.Method == plan.HashJoin && !join.Joins.NotIn
	if build.EstimatedRows.Known() {
		f.Because("The optimizer expected %s there in all.", build.EstimatedRows.Rows())
	}
	if isForced(a, joinReordering) || isForced(a, joinDistribution) && broadcasts {
		citeSetting(a, f, joinReordering)
		citeSetting(a, f, joinDistribution)
		f.Offer(plan.ChooseJoins)
	} else if broadcasts {
		f.Offer(plan.PartitionJoins)
	}
	unknown := withoutStatistics(a, a.Scans(join))
	if unknown != nil {
		f.Because("The optimizer could not choose the smaller side, because %s has no statistics.", tableOf(unknown[0]))
		offerAnalyze(f, unknown...)
	}
	if probe != nil && probe.EstimatedRows.Known() && probed.Value*buildSideFactor < held.Value {
		f.Fix(swapSides)
	}
	f.Fix("Filter or aggregate " + a.Describe(build) +
		" before the join, and take only the columns that you need from it.")
}
