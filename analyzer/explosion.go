package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const explosionFactor = 10 // of the join's larger input

var explosionRows = byEngine{trino: 1e6, greenplum: 100_000, redshift: 1e6}

var joinExplosion = &Rule{
	ID: "join-explosion", Title: "Join explosion",
	Why:  "The key repeats on both sides, so rows multiply. Sums over them may be wrong as well as slow.",
	When: "A join on an equality returns 10 times its larger input, and at least 1 million rows (Greenplum: 100,000).",
	run:  findExplosions,
}

func findExplosions(a *pass) {
	for _, join := range a.Operators {
		if join.Kind != plan.Join || join.Joins.Method == plan.NestedLoop {
			continue
		}
		probe, build := distinctRows(join.Input(plan.Probe)), distinctRows(join.Input(plan.Build))
		output := surely(join).Or(join.EstimatedRows).Per(join.Loops.Or(plan.Exactly(1)))
		if !probe.Known() || !build.Known() || output.Value < explosionRows.of(a) || output.Value < explosionFactor*max(probe.Value, build.Value) {
			continue
		}
		a.report(suspect{
			operators: []*plan.Operator{join}, stake: []*plan.Operator{join, join.Consumer}, size: output.Value / explosionRows.of(a),
			explain: func() *finding {
				return say(join.Rows.Known(), "%s multiplies its rows", wording.Title(join)).
					because("It %s %s from %s of %s and %s of %s.", expects(join.Rows.Known(), "return"), join.Output().Rows(),
						probe.Count(), wording.Rows(a.Lineage, join.Input(plan.Probe)), build.Count(), wording.Rows(a.Lineage, join.Input(plan.Build))).
					fix("Add the missing key column, or aggregate or deduplicate one side first.").
					fix("If only a match matters, use EXISTS.")
			},
		})
	}
}
