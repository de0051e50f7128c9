package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	buildSideFactor = 3    // the build side's rows against the probe side's
	outerJoinFactor = 20   // the optimizer is less free to swap the sides of other joins
	buildSideShare  = 0.25 // the join has some of this work whichever side it holds
	buildSideSize   = 10   // without times: the rows held against the engine's limit for one operator
)

const swapSides = "Swap the two tables, so that the smaller is on the right, as the build side; " +
	"a LEFT JOIN then becomes a RIGHT JOIN."

var buildSide = &analyzer.Rule{
	ID: "build-side", Title: "The larger input is hashed",
	Answer: analyzer.NeedlessWork,
	Why: "The build side is held in memory and must be complete before the join can start, " +
		"so it should be the smaller one.",
	When: "Reported when the build side of an inner hash join has at least %v times the rows of its probe " +
		"side. For an outer, semi or anti join it must have %v times. It is a warning from %v of the work.",
	Thresholds: []any{buildSideFactor, outerJoinFactor, percent(buildSideShare)},
	Fallback:   true,
	Run:        findLargeBuildSides,
}

func findLargeBuildSides(a *pass) {
	for _, join := range a.Operators {
		if !isWholeJoin(join) || join.Joins.Method != plan.HashJoin {
			continue
		}
		probe, build := join.Input(plan.Probe), join.Input(plan.Build)
		if probe == nil || build == nil || probe.NeverRan {
			continue
		}
		held := analyzer.DistinctRows(build)
		if held.Value < broadcastRows {
			continue
		}
		probed := unfilteredProbe(a, probe)
		factor := float64(outerJoinFactor)
		if join.Joins.Type == "inner" {
			factor = buildSideFactor
		}
		if !probed.Known() || held.Value < factor*probed.Value*possibleCopies(a, build, probe) {
			continue
		}
		stake := withRelays(join, build)
		if a.Profile.StoresByKey { // the rows would be sent to their matches as the probe side too
			stake = slices.DeleteFunc(stake, isRedistribution)
		}
		a.Report(suspect{
			Operators: []*operator{join, build}, Stake: stake, Least: buildSideShare,
			Size:    sizeOf(held, a.Profile.Limits.Handled*buildSideSize),
			Explain: func() *finding { return explainBuildSide(a, join, probed, held) },
		})
	}
}

// possibleCopies is how often the rows of a build side may have been counted. Greenplum prints a replicated table just as
// it prints one that is stored by the join's key, and only the second needs the other side to be moved to it.
func possibleCopies(a *pass, build, probe *operator) float64 {
	scan := a.Base(build)
	if a.Engine != plan.Greenplum || scan == nil || scan.Stage != build.Stage || scan.Reads.Replicated {
		return 1
	}
	replicated := analyzer.Arrival(probe) == nil
	if facts := scan.TableFacts; facts != nil && facts.Distribution != "" {
		replicated = facts.Distribution == "replicated"
	}
	if !replicated {
		return 1
	}
	return max(build.Stage.Workers.Value, 1)
}

// unfilteredProbe counts the probe side as it would be without dynamic filters, which it would lose as a build side.
func unfilteredProbe(a *pass, probe *operator) plan.Figure {
	rows := eventualRows(a, probe)
	source := analyzer.Origin(probe)
	if !a.Profile.DynamicFilters {
		return rows
	}
	if scan := largestScan(a, source); scan != nil && scan.Reads.DynamicFilters > len(scan.Reads.IdleFilters) {
		return rows.Larger(source.EstimatedRows)
	}
	return rows
}

// explainBuildSide takes the rows that the two sides were judged by, which need not be those that were measured.
func explainBuildSide(a *pass, join *operator, probed, held plan.Figure) *finding {
	probe, build := join.Input(plan.Probe), join.Input(plan.Build)
	f := say(join.Rows.Known(), "%s builds its hash table on the larger input", wording.Title(join))
	verb, size, probing := "It is expected to hold", analyzer.Origin(build).OutputBytes(), probed
	if f.Measured {
		arrived := a.Arrived(build).Or(held)
		size = size.Scale(arrived.Value / held.Value)
		verb, held, probing = "It holds", arrived, a.Arrived(probe).Or(probed)
	}
	f.Because("%s %s (%s) of %s, against %s of %s on the probe side.",
		verb, held.Rows(), size.Bytes(), a.Describe(build), probing.Count(), a.Describe(probe))
	switch {
	case probed.Count() == probing.Count():
	case a.State.Partial():
		f.Because("The optimizer expects %s there in all.", probed.Rows())
	default:
		f.Because("Without its dynamic filter, the optimizer expects %s there.", probed.Rows())
	}
	citeSetting(a, f, joinReordering)
	if a.Profile.BuildsOnRight {
		f.Fix(swapSides)
	}
	if join.Joins.Type != "inner" {
		f.Fix("Cut the larger side down to the keys that can match, with IN or EXISTS, before the join.")
	}
	if len(f.Fixes) == 0 {
		f.Fix("Check the estimates of both inputs, from which the optimizer picks the sides, " +
			"and reduce the larger before the join.")
	}
	return f.Offer(plan.ChooseJoins)
}
