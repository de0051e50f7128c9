package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	buildSideFactor   = 4 // the build side's rows against the probe side's
	buildSideNoteRows = 100_000
	buildSideBytes    = gigabyte
)

var buildSide = &Rule{
	ID: "build-side", Title: "The larger input is hashed",
	Why:    "The build side is held in memory and must be complete before the join can start, so it should be the smaller one.",
	When:   "An inner hash join builds on 100,000 rows or more, 4 times its probe side. A warning from 1 GB.",
	causes: []string{"missing-stats", "misestimate"},
	run:    findLargeBuildSides,
}

func findLargeBuildSides(a *pass) {
	for _, join := range a.Operators {
		if join.Kind != plan.Join || join.Joins.Method != plan.HashJoin || join.Joins.Type != "inner" {
			continue
		}
		probe, build := join.Input(plan.Probe), join.Input(plan.Build)
		probed, held := distinctRows(probe), distinctRows(build)
		if !probed.Known() || held.Value < buildSideNoteRows || held.Value < buildSideFactor*probed.Value || probe.NeverRan {
			continue
		}
		bytes := origin(build).OutputBytes()
		a.report(suspect{operators: []*plan.Operator{join}, stake: []*plan.Operator{join, build}, size: bytes.Value / buildSideBytes, origin: join, explain: func() *finding {
			f := say(join.Rows.Known(), "%s holds its larger input in memory", wording.Title(join)).
				because("It builds on %s (%s) of %s, and probes with %s of %s.", held.Rows(), bytes.Bytes(), wording.Rows(a.Lineage, build), probed.Count(), wording.Rows(a.Lineage, probe)).
				fix("Refresh the statistics, from which the optimizer picks the sides.", a.analyzeTables(join)...)
			if a.Engine == plan.Trino {
				f = f.fix("Or write the smaller table on the right.").but("A dynamic filter may be what made the probe side small.")
			}
			return f
		}})
	}
}
