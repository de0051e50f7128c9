package analyzer

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Each is the engine's own figure: Trino's cap in bytes, ORCA's penalty threshold and AWS's alert level in rows.
var broadcastLimit = byEngine{trino: 100 * megabyte, greenplum: 100_000, redshift: 1e6}

// A tiny broadcast is how joins should work. From this part of the limit on, it is worth a note.
const broadcastNote = 0.04

var largeBroadcast = &Rule{
	ID: "large-broadcast", Title: "Large broadcast",
	Why:    "Every worker receives and holds the whole input, so the cost grows with the cluster instead of shrinking.",
	When:   "One copy is over 100 MB (Trino), 100,000 rows (Greenplum) or 1 million rows (Redshift). In Redshift, 40,000 rows get a note.",
	causes: []string{"missing-stats", "misestimate"},
	run:    findLargeBroadcasts,
}

func findLargeBroadcasts(a *pass) {
	for _, x := range a.Exchanges {
		volume := x.Rows
		if a.Engine == plan.Trino {
			volume = x.Bytes
		}
		size := volume.Value / broadcastLimit.of(a)
		if !x.Measured && volume.Precision == plan.AtMost {
			size = min(size, 0.9) // only a partial aggregate's input is known
		}
		if x.Movement != plan.Broadcast || size < 1 && (a.Engine != plan.Redshift || size < broadcastNote) {
			continue
		}
		a.report(suspect{
			operators: []*plan.Operator{x.Receiver}, stake: carriers(x), size: size, origin: x.Sender,
			explain: func() *finding { return a.explainBroadcast(x, size) },
		})
	}
}

func (a *pass) explainBroadcast(x *plan.Exchange, size float64) *finding {
	worker := a.words.Worker
	if a.Engine == plan.Redshift {
		worker = "node"
	}
	f := say(x.Measured, "%s is copied to every %s", wording.Rows(a.Lineage, x.Sender), worker).at(x.Line, x.Receiver.Line).
		because("The broadcast %s %s (%s) to each.", expects(x.Measured, "deliver"), x.Rows.Rows(), x.Bytes.Bytes())
	if size < 1 {
		f = f.because("That is small enough to do no harm today.")
	}
	join, side := destination(x)
	if join == nil || join.Kind != plan.Join || side == nil {
		return f.fix("Filter or aggregate the rows before they are broadcast.")
	}
	other, keys, otherKeys := join.Input(plan.Probe), join.Joins.BuildKeys, join.Joins.ProbeKeys
	if side.Role == plan.Probe {
		other, keys, otherKeys = join.Input(plan.Build), otherKeys, keys
	}
	if rows := distinctRows(other); rows.Known() && rows.Value < x.Rows.Value {
		f = f.because("The join's other side has only %s.", rows.Rows())
	}
	switch {
	case join.Joins.NotIn:
		return f.fix("Write NOT IN as NOT EXISTS, which needs no broadcast; mind that they treat NULL differently.")
	case join.Joins.Method == plan.NestedLoop:
		return f.fix("Give the join an equality, so that its rows can be partitioned instead.")
	case a.Engine == plan.Trino:
		return f.fix("Partition the join instead.", "SET SESSION join_distribution_type = 'PARTITIONED';").
			fix("Or let Trino choose the sides and the method from fresh statistics.",
				append(a.analyzeTables(join), "SET SESSION join_distribution_type = 'AUTOMATIC';", "SET SESSION join_reordering_strategy = 'AUTOMATIC';")...)
	}
	f = f.rewrite("Distribute both sides by the join key, so that neither has to move.", nonEmpty(a.distributeBy(x.Sender, keys), a.distributeBy(other, otherKeys))...).
		but("The plan does not show how the tables are distributed now, nor which other queries rely on that.")
	if scan := a.alterable(x.Sender); scan != nil && a.Engine == plan.Redshift {
		f = f.rewrite("Or, if the table rarely changes, keep a copy on every node.", "ALTER TABLE "+target(scan)+" ALTER DISTSTYLE ALL;")
	} else if scan != nil && !scan.Reads.Partitioned {
		f = f.rewrite("Or, for a dimension that rarely changes, keep a copy on every segment (6 and later).", "ALTER TABLE "+target(scan)+" SET DISTRIBUTED REPLICATED;")
	}
	return f
}

func nonEmpty(statements ...string) (kept []string) {
	for _, statement := range statements {
		if statement != "" && (kept == nil || kept[0] != statement) {
			kept = append(kept, statement)
		}
	}
	return kept
}

// canBroadcast reports whether Trino could, and safely, broadcast a join's build side.
func canBroadcast(join *plan.Operator) bool {
	if join.Kind != plan.Join || join.Joins.Type == "right" || join.Joins.Type == "full" {
		return false
	}
	x := arrival(join.Input(plan.Build))
	return x != nil && x.Bytes.Known() && x.Bytes.Value < broadcastLimit.trino
}
