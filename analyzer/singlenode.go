package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var singleNodeRows = byEngine{trino: 1e6, greenplum: 100_000, redshift: 1e6}

var singleNode = &Rule{
	ID: "single-node", Title: "Work on a single node",
	Why: "One process does this part alone, however large the cluster is.",
	When: "1 million rows (Greenplum: 100,000) are gathered for a window, sort, aggregate or join. Rows that go straight to the user do not count. " +
		"Redshift's DS_DIST_ALL_INNER always gets at least a note.",
	run: findSingleNodeWork,
}

func findSingleNodeWork(a *pass) {
	for _, x := range a.Exchanges {
		worker, _ := destination(x)
		for worker != nil && worker.Kind == plan.Filter {
			worker = worker.Parent
		}
		serialJoin := x.Label == "DS_DIST_ALL_INNER"
		size := x.Rows.Value / singleNodeRows.of(a)
		if x.Movement != plan.Gather || worker == nil || size < 1 && !serialJoin || !x.Measured && x.Rows.Precision == plan.AtMost {
			continue
		}
		if worker.Kind == plan.Sort && worker.Parent != nil && worker.Parent.Kind == plan.Window {
			worker = worker.Parent
		}
		// Merging sorted runs is how every ordered result leaves the cluster.
		if worker.Kind == plan.Window || worker.Kind == plan.Aggregate || worker.Kind == plan.Join || worker.Kind == plan.Sort && worker.Name != "Merge" {
			stake := distinct(append(carriers(x), worker))
			if worker.Kind == plan.Join && worker.Joins.Method == plan.NestedLoop {
				stake = stake[:1] // the loop's own work is the cross join's to answer for
			}
			a.report(suspect{
				group: worker, operators: []*plan.Operator{worker}, stake: stake, size: size,
				explain: func() *finding { return a.explainSingleNode(x, worker) },
			})
		}
	}
}

func (a *pass) explainSingleNode(x *plan.Exchange, worker *plan.Operator) *finding {
	place := a.words.Coordinator
	if a.Engine != plan.Trino && x.To.Distribution != "coordinator" && x.To.Distribution != "leader" {
		place = "one " + a.words.Worker
	}
	f := say(x.Measured, "%s runs on %s alone", wording.Title(worker), place).at(worker.Line, x.Line).
		because("The gather %s %s of %s there.", expects(x.Measured, "bring"), x.Rows.Rows(), wording.Rows(a.Lineage, x.Sender))
	switch {
	case x.Label == "DS_DIST_ALL_INNER":
		var ddl []string
		if scan := a.alterable(worker.Input(plan.Probe)); scan != nil {
			ddl = append(ddl, "ALTER TABLE "+target(scan)+" ALTER DISTSTYLE EVEN;")
		}
		return f.rewrite("Distribute the outer table, which is now DISTSTYLE ALL.", ddl...)
	case worker.Kind == plan.Window:
		return f.fix("Give the window a PARTITION BY, or use an aggregate or ORDER BY with LIMIT instead.")
	case worker.Kind == plan.Sort && a.Engine == plan.Trino:
		return f.fix("Sort on all workers.", "SET SESSION distributed_sort = true;")
	}
	return f.fix("Reduce the rows first, or give this step a key that they can be spread by.")
}
