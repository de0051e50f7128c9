package rules

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Of its rows, the part that an aggregate must return to count as removing nothing.
const distinctKept = 0.9

var needlessDistinct = &analyzer.Rule{
	ID: "needless-distinct", Title: "UNION or DISTINCT removes nothing",
	Why:  "Looking for duplicates moves and hashes or sorts every row, whole.",
	When: fmt.Sprintf("A UNION, DISTINCT or GROUP BY with no aggregate returns %s of its rows.", percent(distinctKept)),
	Run:  findNeedlessDistincts,
}

func findNeedlessDistincts(a *pass) {
	for _, op := range a.Operators {
		if op.Kind != plan.Aggregate || op.Partial || op.Rows.Value < skewRows || !deduplicates(a, op) {
			continue
		}
		d := deduplication{}
		d.collect(op)
		// IN and EXISTS are planned with such a step, which the query cannot leave out.
		user := workerAbove(op)
		if user != nil && (user.Kind == plan.Aggregate && sameKeys(user, op) || user.Kind == plan.Join && !d.union && len(op.By) <= 2) {
			continue
		}
		if !d.rows.Known() || op.Rows.Value < distinctKept*d.rows.Value {
			continue
		}
		a.Report(suspect{
			Operators: d.steps, Stake: d.stake, Size: sizeOf(op.Rows, a.Profile.Limits.Handled),
			Explain: func() *finding { return explainNeedlessDistinct(a, op, d) },
		})
	}
}

// deduplicates reports whether op may compute nothing but its keys. Where the plan hides the aggregates, it goes by
// whether they could be of use: over a union, or with many keys, they hardly are.
func deduplicates(a *pass, op *operator) bool {
	const manyKeys = 4
	if op.Variant != 0 || len(op.Computes) > 0 || !a.Profile.HidesProjection {
		return op.Variant == plan.Deduplicates
	}
	d := deduplication{}
	d.collect(op)
	return len(op.By) >= manyKeys || len(op.By) > 0 && d.union
}

// deduplication is an aggregate with its partial steps, and the sorts and exchanges that serve them.
type deduplication struct {
	steps, stake []*operator
	sources      []*operator
	rows         plan.Figure // from the sources
	union        bool
}

func (d *deduplication) collect(op *operator) {
	isStep := op.Kind == plan.Aggregate && (d.steps == nil || op.Partial || sameKeys(op, d.steps[0]))
	merges := len(op.Inputs) > 1 && (op.Kind == plan.Local || op.Kind == plan.Receive ||
		op.Kind == plan.Union && (op.Inputs[0].Reads == nil || op.Inputs[0].Reads.PartitionOf == ""))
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
	return len(x.By) > 0 && slices.EqualFunc(x.By, y.By, func(a, b *plan.Expr) bool { return a.Fingerprint() == b.Fingerprint() })
}

func explainNeedlessDistinct(a *pass, op *operator, d deduplication) *finding {
	outcome, caveat := "removes no rows", "The result changes if the data ever has duplicates."
	if op.Rows.Value < d.rows.Value && op.Rows.Precision == plan.Exact {
		outcome, caveat = "removes almost no rows", "That changes the result: the few duplicates stay."
	}
	what, advice := "DISTINCT", "Drop the DISTINCT, or the GROUP BY that stands for it."
	if d.union {
		what, advice = "UNION", "Write UNION ALL instead of UNION."
	}
	f := say(true, "the %s over %s %s", what, tablesOf(a, op), outcome).
		Because("It compares %s by %s, and returns %s.", d.rows.Rows(), wording.Plural(max(len(op.By), 1), "column"), op.Rows.Count())
	if source := d.sources[0]; source.Kind == plan.Join && source.Joins.FirstMatchOnly {
		f.Fix("The join below it only tests for a match, so write that as EXISTS or IN, and drop the DISTINCT.")
	} else {
		f.Fix(advice)
	}
	return f.But(caveat)
}
