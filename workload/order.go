package workload

// The advice to partition or sort a table by the column that most of its scans filter by.

import (
	"fmt"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/fixes"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/sqltext"
)

// Order advises a partition or sort key.
type Order struct {
	Column   string `json:"column"`
	Evidence string `json:"evidence"`
	Advice   string `json:"advice"`
	SQL      string `json:"sql,omitempty"`
	Caveat   string `json:"caveat,omitempty"`
}

// An order is advised for a table of this size, where one column's filters account for this much of its reading and
// keep no more than this much of what they read.
const (
	orderedRows   = 100_000
	agreeingShare = 0.5
	keptShare     = 0.3
)

func (t *tally) adviseOrder(table *tableTally) *Order {
	var best string
	var dropped float64
	for column, scans := range table.skippable {
		rows := scans.rowsRead(table.size()).Value - scans.kept.Value
		if !table.partitionKeys[column] && column != table.sortedBy && (rows > dropped || rows == dropped && column < best) {
			best, dropped = column, rows
		}
	}
	if best == "" || table.unmanaged {
		return nil
	}
	scans := table.skippable[best]
	read := scans.rowsRead(table.size())
	kept := scans.kept.Per(read)
	if scans.scans < 2 || read.Value < orderedRows*float64(scans.scans) || kept.Value > keptShare ||
		read.Value < agreeingShare*table.all.rowsRead(table.size()).Value {
		return nil
	}
	name := sqltext.Quote(best)
	order := &Order{
		Column: best,
		Advice: "Partition the table by " + name + ", or write it sorted by that, so that most of it can be skipped.",
		Evidence: fmt.Sprintf("%d of its %d scans filter by %s, and keep %s of the %s that they read.",
			scans.scans, table.all.scans, best, kept.Percent(), read.Rows()),
	}
	const rowGroupBytes = 128 << 20 // a sorted file is skipped in parts of this size
	tooSmall := table.connector == plan.Iceberg && table.mostBytes.Known() && table.mostBytes.Value < rowGroupBytes
	policy := fixes.Policy{Profile: t.profile}
	target := plan.Target{Table: table.name, Connector: table.connector, Columns: []string{best}}
	fix := policy.Word(plan.Fix{Action: plan.Order, Targets: []plan.Target{target}})
	if fix.Kind == plan.StatementFix && !tooSmall {
		order.Advice, order.SQL, order.Caveat = fix.Advice, fix.SQL, strings.Join(policy.Caveats(fix), " ")
	}
	return order
}
