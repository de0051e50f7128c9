package rules

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const computedKeyKept = 0.25 // of the scan's rows, by the join

var computedJoinKey = &analyzer.Rule{
	ID: "computed-join-key", Title: "A computed join key stops pruning",
	Why: "The engine can skip partitions and rows by the other side's keys only if the join compares the bare column.",
	When: fmt.Sprintf("A join keeps %s of a scan's rows or less, by a key that is computed from the scan's column, and the scan could have skipped them: "+
		"it is partitioned, or the engine has dynamic filters.", percent(computedKeyKept)),
	Run: findComputedKeys,
}

func findComputedKeys(a *pass) {
	groups := map[*operator][]*operator{}
	for _, scans := range a.ScanGroups {
		for _, scan := range scans {
			groups[scan] = scans
		}
	}
	for _, join := range a.Operators {
		if join.Kind != plan.Join || !join.Rows.Known() || !slices.Contains([]string{"inner", "semi", "right"}, join.Joins.Type) {
			continue
		}
		i := slices.IndexFunc(join.Joins.ProbeBy, func(key *plan.Expr) bool { return !key.Bare().Is(plan.ColumnRef) && len(scansOf(key)) == 1 })
		probe := join.Input(plan.Probe)
		if i < 0 || probe == nil || probe.Rows.Value < fewRows || join.Rows.Value > computedKeyKept*probe.Rows.Value {
			continue
		}
		key := join.Joins.ProbeBy[i].Bare()
		scans := groups[scansOf(key)[0]]
		if _, unpruned := partitionsRead(scans); !unpruned && (!a.Profile.DynamicFilters || scans[0].Reads.DynamicFilters > 0) {
			continue
		}
		a.Report(suspect{
			Operators: append([]*operator{join}, scans...), Stake: slices.Concat(reading(scans), relays(probe), []*operator{join}),
			Remains: join.Rows.Value / probe.Rows.Value, Size: sizeOf(probe.Rows, a.Profile.Limits.Handled),
			Explain: func() *finding {
				column := key.Columns()[0].Name
				return say(true, "all of %s is read, because the join puts %s around %s", tableOf(scans[0]), wrapper(key), column).At(join.Line, scans[0].Line).
					Because("The join is on %s, and keeps %s of %s. On the bare column, its other side would have pruned the scan.",
						wording.Expression(key), join.Rows.Count(), probe.Rows.Rows()).
					Fix("Join on the bare " + column + ", and convert the other side's key to match it instead.").
					But("The result stays only if the conversion matches the same rows.")
			},
		})
	}
}
