package teach

// Where rows are, as far as a plan proves it. The walk's sentences and the pictures of workers both go by this.

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
)

// Replicated reports whether every worker is known to hold all of a scan's table. The scan may be nil.
func Replicated(scan *plan.Operator) bool {
	if scan == nil || scan.Reads == nil {
		return false
	}
	if scan.Reads.Replicated || scan.TableFacts != nil && scan.TableFacts.Distribution == "replicated" {
		return true
	}
	side := scan
	for side.Sent == nil && side.Consumer != nil && side.Consumer.Relays() {
		side = side.Consumer
	}
	if side.Sent != nil || side.Consumer == nil || side.Consumer.Joins == nil {
		return false
	}
	label := side.Consumer.Joins.Label
	return label == "DS_DIST_ALL_NONE" && side.Role == plan.Build || label == "DS_DIST_ALL_INNER" && side.Role == plan.Probe
}

// JoinsInPlace reports whether op is a join by keys on several workers, for which neither side moves.
func JoinsInPlace(p *plan.Plan, op *plan.Operator) bool {
	if op.Joins == nil || len(op.Joins.ProbeBy) == 0 || !shared(op.Stage) || !profile.Of(p).StoresByKey {
		return false
	}
	for _, role := range []plan.Role{plan.Probe, plan.Build} {
		origin := analyzer.Origin(op.Input(role))
		for origin != nil && origin.Kind == plan.Sort {
			origin = analyzer.Origin(origin.Feed())
		}
		if origin == nil || origin.Stage != op.Stage || origin.Reads == nil && origin.Joins == nil {
			return false
		}
	}
	return true
}

// PartialStep returns the first step of a two-step aggregate if x moves its results, or else nil.
func PartialStep(x *plan.Exchange) *plan.Operator {
	op := x.Sender
	for op != nil && op.Stage == x.From && carries(op) {
		op = op.Feed()
	}
	if op == nil || op.Stage != x.From || op.Kind != plan.Aggregate || !op.Partial && !isFirstStep(op) {
		return nil
	}
	return op
}
