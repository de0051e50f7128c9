package analyzer

import (
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var redistributeRows = byEngine{trino: 1e6, greenplum: 500_000, redshift: 1e6}

// In Trino a partitioned join is the norm, and wasteful only if the build side is this much smaller.
const smallBuildFactor = 100

var redistribute = &Rule{
	ID: "redistribute", Title: "Large redistribution for a join",
	Why: "The rows cross the network on every run, only because they are not where their matches are.",
	When: "A join moves 500,000 rows (Greenplum) or 1 million (Redshift) by its key. Trino: it moves a probe side of 1 million rows " +
		"to meet a build side a hundredth of its size and under 100 MB.",
	causes: []string{"missing-stats"},
	run:    findRedistributions,
}

func findRedistributions(a *pass) {
	for _, join := range a.Operators {
		if join.Kind != plan.Join {
			continue
		}
		var moved []*plan.Exchange
		var badged, stake []*plan.Operator
		largest := 0.0
		for _, side := range []plan.Role{plan.Probe, plan.Build} {
			x := arrival(join.Input(side))
			if x == nil || x.Movement != plan.Redistribute || x.Rows.Value < redistributeRows.of(a) {
				continue
			}
			if a.Engine != plan.Trino || side == plan.Probe && canBroadcast(join) && x.Rows.Value >= smallBuildFactor*distinctRows(join.Input(plan.Build)).Value {
				moved, badged, stake = append(moved, x), append(badged, x.Receiver), append(stake, carriers(x)...)
				largest = max(largest, x.Rows.Value)
			}
		}
		if moved != nil {
			a.report(suspect{
				operators: badged, stake: distinct(stake), size: largest / redistributeRows.of(a), origin: join,
				explain: func() *finding { return a.explainRedistribution(join, moved) },
			})
		}
	}
}

func (a *pass) explainRedistribution(join *plan.Operator, moved []*plan.Exchange) *finding {
	first := moved[0]
	f := say(first.Measured, "%s is moved across the network for a join", wording.Rows(a.Lineage, first.Sender))
	if len(moved) == 2 {
		f = say(first.Measured, "both sides of %s are moved across the network", wording.Title(join))
	}
	var ddl []string
	cast := false
	for _, x := range moved {
		f = f.because("The %s %s %s of %s (%s).", wording.Action(x), expects(x.Measured, "move"), x.Rows.Rows(), wording.Rows(a.Lineage, x.Sender), x.Bytes.Bytes()).at(x.Line)
		ddl = append(ddl, a.distributeBy(x.Sender, x.Keys))
		cast = cast || len(x.Keys) > 0 && strings.Contains(x.Keys[0], ")::") && !strings.HasSuffix(x.Keys[0], "::text")
	}
	if a.Engine == plan.Trino {
		return f.because("The other side has only %s.", distinctRows(join.Input(plan.Build)).Rows()).
			fix("Let Trino broadcast the small side; it needs statistics to choose that.", append(a.analyzeTables(join), "SET SESSION join_distribution_type = 'AUTOMATIC';")...)
	}
	if cast {
		f = f.because("The key is cast, so its rows move even if the table is distributed by that column.").
			rewrite("Give the two join columns the same type.")
	}
	if ddl = nonEmpty(ddl...); ddl != nil {
		f = f.rewrite("Distribute by the join key, so that matching rows lie together.", ddl...).
			but("A table has one distribution key, and other queries may rely on the present one.")
	}
	return f.fix("Filter or aggregate before the join, so that less has to move.")
}
