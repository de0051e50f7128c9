package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	rowsForEachGroup = 10
	carriedRowBytes  = 100 // grouping by a key and a short name is ordinary
)

var lateAggregate = &analyzer.Rule{
	ID: "late-aggregate", Title: "Rows are grouped too late",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The joined columns are copied onto every row and then hashed, although each group needs them only once.",
	When: "Reported when a GROUP BY right after a join is on columns of its smaller side, and perhaps on the join's key, " +
		"the joined rows have %v bytes or more, and there are at least %v of them for each group. " +
		"It is a warning if the join and the grouping take %v of the work.",
	Thresholds:    []any{carriedRowBytes, rowsForEachGroup, percent(analyzer.CriticalShare)},
	NeedsWholeRun: true,
	Run:           findLateAggregates,
}

func findLateAggregates(a *pass) {
	for _, op := range a.Operators {
		if op.Kind != plan.Aggregate || op.Partial || op.Variant != 0 || len(op.By) < 2 {
			continue
		}
		d := deduplicationAt(op)
		if len(d.sources) != 1 || !joinsByKey(d.sources[0]) {
			continue
		}
		join, groups := d.sources[0], op.Rows
		if op.Where != nil { // a HAVING hides their number, which is at most that of the rows looked up
			groups = groups.Larger(analyzer.DistinctRows(otherSide(join, largerSide(join))))
		}
		width := join.OutputBytes().Per(join.Rows)
		if groups.Value < fewRows || join.Rows.Value < rowsForEachGroup*groups.Value || width.Value < carriedRowBytes {
			continue
		}
		large := largerSide(join)
		if !groupsByLookup(a, op, join, large) {
			continue
		}
		a.Report(suspect{
			Group: join, Operators: append(d.steps, join), Stake: append(d.stake, withRelays(join, large)...),
			Remains: groups.Value / join.Rows.Value, Least: analyzer.CriticalShare, Size: handledSize(a, join.Rows),
			Explain: func() *finding {
				keys := keysOf(join, large)
				return say(true, "%s is grouped only after the join with %s has widened its rows",
					a.Describe(large), partnerOf(a, join, large)).At(op.Line, join.Line).
					Because("%s (%s) are grouped by %s, although the other side has only %s.",
						join.Rows.Rows(), join.OutputBytes().Bytes(), wording.Keys(op.By), analyzer.DistinctRows(otherSide(join, large)).Rows()).
					Sketch("Aggregate by "+wording.Keys(keys)+" alone first, and join the other columns to the result.",
						sketchGrouped(keys)).
					But("The result stays only if each key has one match, and the aggregates use no joined column.")
			},
		})
	}
}

// groupsByLookup reports whether op groups only by a join's key and by columns that the key looks up.
func groupsByLookup(a *pass, op, join, large *operator) bool {
	small := otherSide(join, large)
	keys := keysOf(join, large)
	multiplies := join.Rows.Value > growthFactor*analyzer.DistinctRows(large).Value
	if multiplies {
		return false
	}
	fromLarge := 0
	for _, key := range op.By {
		scans := scansOf(key)
		if scans == nil || slices.ContainsFunc(scans, func(scan *operator) bool { return !a.Feeds(scan, small) }) {
			fromLarge++
		}
	}
	return fromLarge <= len(keys) && len(op.By) > len(keys)
}
