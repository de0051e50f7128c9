package teach

// How a table is read, for a step of a walk.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// tellScan tells of one scan, or of the scans of one table's partitions.
func (w *Walk) tellScan(text *prose, operators []*plan.Operator) {
	op := operators[0]
	var read, kept plan.Sum
	scans, idle := 0, 0
	for _, o := range operators {
		if o.Reads == nil {
			continue
		}
		read.Add(o.Reads.Rows)
		kept.Add(o.Output())
		scans++
		if o.NeverRan {
			idle++
		}
	}
	w.tellAccess(text, op)
	switch listed := wording.Plural(scans, "partition"); {
	case op.Reads.PartitionOf == "":
		text.say("It reads %s.", partitions(op.Reads))
	case idle > 0:
		text.say("The plan lists %s, and rows come from at most %s.", listed, wording.Number(scans-idle))
	default:
		text.say("The plan lists %s.", listed)
	}
	if op.Reads.Pruned && !op.Reads.TotalPartitions.Known() {
		text.say("Partitions that cannot match may be skipped.")
	}
	text.say("It needs %s.", columns(op.Reads))
	if op.Reads.PushedDown != "" && !op.Reads.Indexed {
		text.say("A condition is handed to storage.")
	}
	text.say("It keeps the rows where %s.", filter(op))
	if op.Reads.DynamicFilters > len(op.Reads.IdleFilters) {
		text.say("A dynamic filter, made of a join's keys, lets it drop rows that will find no match.")
	}
	switch {
	case op.Rows.Known() && read.Total().Value > kept.Total().Value:
		text.say("%s reads %s and keeps %s.", inAll(op), read.Total().Rows(), kept.Total().Count())
	case output(op) != "":
		text.say("%s returns %s.", inAll(op), count(kept.Total(), op.Rows.Known()))
	}
}

func (w *Walk) tellAccess(text *prose, op *plan.Operator) {
	who, table := w.who(op), cmp.Or(wording.Table(op.Reads.Table), "a table")
	switch {
	case strings.Contains(op.Name, "Bitmap"):
		text.say("%s fetches the rows of %s that the bitmap marks.", who, table)
	case op.Reads.Lookup != nil:
		text.say("%s uses an index to look up the rows of %s where %s.", who, table, wording.Condition(op.Reads.Lookup))
	case op.Reads.Indexed:
		text.say("%s reads %s through an index.", who, table)
	case Replicated(op) || !shared(op.Stage):
		text.say("%s reads %s.", who, table)
	case w.profile.StoresByKey && !op.Reads.External: // few plans show whether that is a part or a full copy
		text.say("%s reads what it stores of %s.", who, table)
	default:
		text.say("%s reads its part of %s.", who, table)
	}
	if Replicated(op) {
		text.say("Every %s holds a full copy of that table.", w.profile.Host)
	}
}

// partitions words how many a scan reads, and is empty if the plan does not say.
func partitions(reads *plan.Reads) string {
	read, total := reads.Partitions, reads.TotalPartitions
	switch {
	case !read.Known():
		return ""
	case read.Value < total.Value:
		return read.Count() + " of the " + total.Count() + " partitions"
	case read.Value == 1:
		return read.Count() + " partition"
	case total.Known():
		return "all " + read.Count() + " partitions"
	}
	return read.Count() + " partitions"
}

func columns(reads *plan.Reads) string {
	const mostNamed = 3
	if len(reads.Columns) > mostNamed {
		return wording.Plural(len(reads.Columns), "column")
	}
	var names []string
	for _, column := range reads.Columns {
		names = append(names, wording.Shorten(column.Name, 40))
	}
	return wording.List(names)
}

func (w *Walk) tellSelector(text *prose, op *plan.Operator) {
	if op.Feed() != nil {
		text.say("As the rows of %s pass, this notes the partitions that they can match.", w.source(op))
		text.say("The scan on the join's other side then reads only those.")
		return
	}
	text.say("Before the scan starts, this works out which partitions can hold the rows that are wanted.")
	if op.Consumer == nil || op.Consumer.Variant != plan.OverPartitions {
		return
	}
	scans := w.lineage.Scans(op.Consumer)
	if len(scans) == 1 {
		text.say("The scan of %s is left with %s.", wording.Table(scans[0].Reads.Table), partitions(scans[0].Reads))
	}
}
