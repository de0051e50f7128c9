package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Of its rows, the part that an aggregate must return to count as removing nothing.
const (
	distinctKept = 0.9
	groupsKept   = 0.99 // one that computes something is needed unless every group is one row
)

var needlessDistinct = &analyzer.Rule{
	ID: "needless-distinct", Title: "UNION or DISTINCT removes nothing",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "Looking for duplicates moves and hashes or sorts every row, whole.",
	When: "Reported when a UNION, a DISTINCT or a GROUP BY without aggregates returns at least %v of the rows " +
		"that it receives. A GROUP BY with aggregates must return all of them, " +
		"or %v where the plan's counts are not exact.",
	Thresholds: []any{percent(distinctKept), percent(groupsKept)},
	Run:        findNeedlessDistincts,
}

func findNeedlessDistincts(a *pass) {
	for _, op := range a.Operators {
		if op.Kind != plan.Aggregate || op.Partial || op.Rows.Value < skewRows {
			continue
		}
		d := deduplicationAt(op)
		least, droppable := leastKept(a, op, d)
		if !droppable || !d.rows.Known() || op.Rows.Value < least*d.rows.Value {
			continue
		}
		a.Report(suspect{
			Operators: d.steps, Stake: d.stake, Size: handledSize(a, op.Rows),
			Explain: func() *finding { return explainNeedlessDistinct(a, op, d) },
		})
	}
}

// leastKept gives the part of its rows that op must return to be needless. It is not droppable if it is the engine's
// way to do something else.
func leastKept(a *pass, op *operator, d *deduplication) (least float64, droppable bool) {
	user := workerAbove(op)
	var firstOfTwo, countsDistinct, testsForMatch bool
	if user != nil {
		firstOfTwo = user.Kind == plan.Aggregate && sameKeys(user, op)
		countsDistinct = user.Kind == plan.Aggregate && !d.union && len(op.By) == len(user.By)+1
		testsForMatch = user.Kind == plan.Join && !d.union && len(op.By) <= 2
	}
	all := groupsKept
	if op.Rows.Precision == plan.Exact && d.rows.Precision == plan.Exact {
		all = 1
	}
	switch {
	case firstOfTwo || testsForMatch:
		return 0, false
	case !deduplicates(a, op):
		return all, op.Variant == 0 && len(op.By) > 0 && !countsDistinct
	case countsDistinct: // even a few duplicates are the point of it
		return all, true
	}
	return distinctKept, true
}

// hasKeys reports whether op groups or partitions by all of keys, and perhaps by more.
func hasKeys(op *operator, keys []*plan.Expr) bool {
	own := map[string]bool{}
	for _, key := range op.By {
		own[key.Fingerprint()] = true
	}
	for _, key := range keys {
		if !own[key.Fingerprint()] {
			return false
		}
	}
	return len(keys) > 0
}

// deduplicates reports whether op may compute nothing but its keys. Where the plan hides the aggregates, it goes by
// whether they could be of use: over a union, or with many keys, they hardly are.
func deduplicates(a *pass, op *operator) bool {
	const manyKeys = 4
	if op.Variant != 0 || len(op.Computes) > 0 || !a.Profile.HidesProjection {
		return op.Variant == plan.Deduplicates
	}
	return len(op.By) >= manyKeys || len(op.By) > 0 && deduplicationAt(op).union
}

// deduplication is an aggregate with its partial steps, and the sorts and exchanges that serve them.
type deduplication struct {
	steps, stake []*operator
	sources      []*operator
	rows         plan.Figure // from the sources
	union        bool
}

func deduplicationAt(aggregate *operator) *deduplication {
	d := &deduplication{}
	d.collect(aggregate)
	return d
}

// collect goes down from op as far as the operators serve the aggregate. Those where it stops are the sources.
func (d *deduplication) collect(op *operator) {
	isStep := op.Kind == plan.Aggregate && (d.steps == nil || op.Partial || sameKeys(op, d.steps[0]))
	merges := len(op.Inputs) > 1 &&
		(op.Kind == plan.Local || op.Kind == plan.Receive || op.Kind == plan.Union && !isPartition(op.Inputs[0]))
	if len(d.stake) >= mostAtStake || !isStep && !merges && !op.Relays() && op.Kind != plan.Sort {
		d.sources, d.rows = append(d.sources, op), d.rows.Plus(op.Rows)
		return
	}
	if isStep || merges {
		d.steps = append(d.steps, op)
	}
	d.stake, d.union = append(d.stake, op), d.union || merges
	for _, input := range op.Inputs {
		if !input.Aside() {
			d.collect(input)
		}
	}
}

func sameKeys(x, y *operator) bool {
	same := func(a, b *plan.Expr) bool { return a.Fingerprint() == b.Fingerprint() }
	return len(x.By) > 0 && slices.EqualFunc(x.By, y.By, same)
}

// onlyTestsForMatch reports whether a join gives the DISTINCT above it no column of its build side.
func onlyTestsForMatch(a *pass, join, distinct *operator) bool {
	fromBuild := func(scan *operator) bool { return a.Feeds(scan, join.Input(plan.Build)) }
	return isWholeJoin(join) && join.Joins.FirstMatchOnly && !slices.ContainsFunc(scansOf(distinct.By...), fromBuild)
}

func explainNeedlessDistinct(a *pass, op *operator, d *deduplication) *finding {
	outcome, caveat := "removes no rows", "The result changes if the data ever has duplicates."
	effect := "returns " + op.Rows.Count()
	if op.Rows.Value < d.rows.Value && op.Rows.Precision == plan.Exact {
		outcome, caveat = "removes almost no rows", "That changes the result: the few duplicates stay."
		effect = "removes " + plan.Exactly(d.rows.Value-op.Rows.Value).Count()
	}
	what, advice := "DISTINCT", "Drop the DISTINCT, or the GROUP BY that stands for it."
	switch {
	case !deduplicates(a, op):
		what = "GROUP BY"
		advice = "Each group is one row, so drop the GROUP BY and use the columns in place of their aggregates."
	case d.union:
		what, advice = "UNION", "Write UNION ALL instead of UNION."
	}
	f := say(true, "the %s over %s %s", what, tablesOf(a, op), outcome).
		Because("It compares %s by %s, and %s.", d.rows.Rows(), wording.Plural(max(len(op.By), 1), "column"), effect)
	if source := d.sources[0]; onlyTestsForMatch(a, source, op) {
		f.Fix("The join below it only tests for a match, so write that as EXISTS or IN, and drop the DISTINCT.")
	} else {
		f.Fix(advice)
	}
	return f.But(caveat)
}
