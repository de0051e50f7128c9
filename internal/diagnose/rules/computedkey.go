package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const computedKeyKept = 0.25 // of the scan's rows, by the join

var computedJoinKey = &analyzer.Rule{
	ID: "computed-join-key", Title: "A computed join key stops pruning",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The engine can skip partitions and rows by the other side's keys only if the join compares the " +
		"bare column.",
	When: "Reported when a join's key is an expression over a scan's column, and the join keeps %v of the " +
		"scan's rows or less. The scan must be one that could have skipped the other rows: " +
		"its table is partitioned, or the engine has dynamic filters.",
	Thresholds: []any{percent(computedKeyKept)},
	Run:        findComputedKeys,
}

func findComputedKeys(a *pass) {
	var groups [][]*operator // by a scan's index; few plans need it
	for _, join := range a.Operators {
		key := selectiveComputedKey(join)
		if key == nil {
			continue
		}
		if groups == nil {
			groups = groupsByScan(a)
		}
		scans, probe := groups[scansOf(key)[0].Index], join.Input(plan.Probe)
		_, unpruned := partitionsRead(scans)
		unfiltered := a.Profile.DynamicFilters && scans[0].Reads.DynamicFilters == 0
		if !unpruned && !unfiltered {
			continue
		}
		a.Report(suspect{
			Operators: append([]*operator{join}, scans...),
			Stake:     slices.Concat(reading(scans), relays(probe), []*operator{join}),
			Remains:   join.Rows.Value / probe.Rows.Value, Size: handledSize(a, probe.Rows),
			Explain: func() *finding { return explainUnprunedJoin(join, scans[0], key) },
		})
	}
}

// selectiveComputedKey returns the expression over one table by which a join drops most of its probe side, or nil.
func selectiveComputedKey(join *operator) *plan.Expr {
	probe := join.Input(plan.Probe)
	if probe == nil || !join.Rows.Known() || !dropsUnmatched(join, probe) {
		return nil
	}
	if probe.Rows.Value < fewRows || join.Rows.Value > computedKeyKept*probe.Rows.Value {
		return nil
	}
	for _, key := range join.Joins.ProbeBy {
		if !key.Bare().Is(plan.ColumnRef) && len(scansOf(key)) == 1 {
			return key.Bare()
		}
	}
	return nil
}

func groupsByScan(a *pass) [][]*operator {
	groups := make([][]*operator, len(a.Operators))
	for _, scans := range a.ScanGroups {
		for _, scan := range scans {
			groups[scan.Index] = scans
		}
	}
	return groups
}

func explainUnprunedJoin(join, scan *operator, key *plan.Expr) *finding {
	column := key.Columns()[0].Name
	if len(key.Columns()) > 1 {
		return say(true, "the join is on a surrogate key that is computed from %s for every row of %s",
			wording.Keys(key.Columns()), tableOf(scan)).At(join.Line, scan.Line).
			Because("The key is %s, and the join keeps %s of %s.",
				wording.Expression(key), join.Rows.Count(), join.Input(plan.Probe).Rows.Rows()).
			Fix("Join on the columns themselves, so that no key is computed and the other side's values can prune the scan.").
			But("The result stays only if both sides build the key in the same way. A key may also match NULLs, which = does not.")
	}
	return say(true, "all of %s is read, because the join puts %s around %s", tableOf(scan), wrapper(key), column).
		At(join.Line, scan.Line).
		Because("The join is on the computed key %s, and keeps %s of %s. "+
			"On the bare column, the other side's keys could have pruned the scan.",
			wording.Expression(key), join.Rows.Count(), join.Input(plan.Probe).Rows.Rows()).
		Fix("Join on the bare " + column + ", and convert the other side's key to match it instead.").
		But("The result stays only if the conversion matches the same rows.")
}
