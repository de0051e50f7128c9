package rules

import (
	"slices"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	explosionFactor          = 2   // of the largest input; a join along a foreign key never passes 1
	estimatedExplosionFactor = 10  // estimates of joins are rough
	growthFactor             = 1.5 // of one join in a chain
	rejectingPace            = 2 * joinFilterPace
)

var joinExplosion = &analyzer.Rule{
	ID: "join-explosion", Title: "Join explosion",
	Answer: analyzer.TooManyRows, Inherent: true,
	Why: "The key repeats on both sides, so rows multiply. Sums over them may be wrong as well as slow.",
	When: "Reported when a join on an equality returns at least %v times the rows of its largest input, " +
		"or %v times if the rows are only estimates. Several such joins in a row are judged together. " +
		"The saving includes the work that the extra rows cause in later operators. " +
		"A join with a further condition is left to join-filter if it takes %v times the usual time for a row, " +
		"and that factor is larger than the growth of its rows. " +
		"In Greenplum, a hash chain of %v times the mean length shows a hot value.",
	Thresholds: []any{explosionFactor, estimatedExplosionFactor, rejectingPace, hotChainFactor},
	Run:        findExplosions,
}

// chain is a run of joins of which each returns more rows than it takes.
type chain struct {
	joins   []*operator // the lowest first
	largest plan.Figure // of the inputs from outside the chain
}

func findExplosions(a *pass) {
	chains := map[*operator]chain{}
	var tops []*operator
	for _, join := range slices.Backward(a.Flow) {
		if !joinsByKey(join) {
			continue
		}
		if c, grows := extendChain(join, chains); grows {
			chains[join] = c
			tops = append(tops, join)
		}
	}
	least := float64(estimatedExplosionFactor)
	if a.Analyzed {
		least = explosionFactor
	}
	for _, top := range tops {
		c, endsHere := chains[top] // or else a join above has taken the chain over
		factor := joinOutput(top).Per(c.largest)
		if !endsHere || factor.Value < least || joinOutput(top).Value < fewRows {
			continue
		}
		if top.Joins.Residual != nil && a.Dearness(top) >= max(rejectingPace, factor.Value) {
			continue // its time goes to the pairs that it rejects, not to those that it returns
		}
		var stake []*operator
		for _, join := range c.joins {
			stake = append(stake, chargedToReaders(a, join)...)
		}
		a.Report(suspect{
			Operators: c.joins, Stake: analyzer.Distinct(stake), Remains: 1 / factor.Value,
			Size:    handledSize(a, joinOutput(top)),
			Explain: func() *finding { return explainExplosion(a, c, factor) },
		})
	}
}

// extendChain reports whether a join multiplies its rows. If so, it takes over the chains that feed it.
func extendChain(join *operator, chains map[*operator]chain) (c chain, grows bool) {
	// A correlated subquery should give one value for each outer row, so there only the outer side counts.
	sides := join.Inputs[:2]
	if join.Joins.Residual != nil && isDecorrelated(join) {
		sides = slices.DeleteFunc(slices.Clone(sides), func(side *operator) bool { return !numbersRows(side) })
	}
	for _, side := range sides {
		rows := inputBound(side)
		if !rows.Known() || joinOutput(join).Value < growthFactor*rows.Value {
			return chain{}, false
		}
	}
	for _, side := range sides {
		below, chained := chains[analyzer.Origin(side)]
		if !chained {
			below.largest = inputBound(side)
		}
		delete(chains, analyzer.Origin(side))
		c.joins, c.largest = append(c.joins, below.joins...), c.largest.Larger(below.largest)
	}
	c.joins = append(c.joins[:min(len(c.joins), mostAtStake)], join)
	return c, true
}

func joinOutput(join *operator) plan.Figure {
	return join.Output().Per(analyzer.Loops(join))
}

// inputBound counts an input as the join's own rows are counted: as if every segment were as busy as the busiest.
func inputBound(side *operator) plan.Figure {
	rows := analyzer.DistinctRows(side)
	if side.Spread == nil || side.Consumer.Rows.Precision != plan.AtMost || isBroadcast(side) {
		return rows
	}
	return rows.Larger(side.Spread.Max.Times(side.Spread.Workers).Per(side.Loops))
}

func explainExplosion(a *pass, c chain, factor plan.Figure) *finding {
	join, top := c.joins[0], c.joins[len(c.joins)-1]
	probe, build, measured := join.Input(plan.Probe), join.Input(plan.Build), join.Rows.Known()
	f := say(measured, "the join on %s multiplies its rows %s",
		wording.Keys(join.Joins.ProbeBy), factor.As(plan.Exact).Factor())
	correlated := top == join && isDecorrelated(join)
	hot := top == join && hasHotValue(join, factor.Value)
	switch {
	case hot: // the factor is that of the hot value's worker alone
		f = say(measured, "a hot value makes the join on %s multiply its rows", wording.Keys(join.Joins.ProbeBy))
	case correlated:
		f = say(measured, "a correlated subquery runs as a join on %s that multiplies its rows %s",
			wording.Keys(join.Joins.ProbeBy), factor.As(plan.Exact).Factor())
	case top != join:
		f = say(measured, "%d joins in a row multiply their rows %s", len(c.joins), factor.As(plan.Exact).Factor())
	}
	f.Because("%s %s %s from %s of %s and %s of %s.",
		wording.Title(join), expects(measured, "return"), join.Output().Rows(),
		analyzer.DistinctRows(probe).Count(), a.Describe(probe), analyzer.DistinctRows(build).Count(),
		a.Describe(build))
	if top != join {
		f.Because("After the last there are %s.", top.Output().Count()).At(join.Line, top.Line)
	}
	if hot {
		offerWithoutHotValue(f, join)
	}
	if offerWindow(a, f, join, join.Joins.Residual) {
		return f
	}
	if correlated {
		return f.Fix("Compute the subquery once for each distinct value of the outer columns that it uses, " +
			"and join the result.").But(keepUnmatched)
	}
	return offerFewerMatches(a, f, join)
}

// offerFewerMatches picks the rewrite of a join that multiplies its rows, by what the query does with the matches.
func offerFewerMatches(a *pass, f *finding, join *operator) *finding {
	const changesSums = "These rewrites change the result if the query counts or sums the repeated rows."
	if keys := rankedSide(a, join); keys != nil {
		return f.Because("A window then ranks the matches of each row and keeps only the top.").
			Sketch("Pick the top row for each "+wording.Keys(keys)+" before the join, instead of after it.",
				sketchGrouped(keys)).
			But("The result stays only if the window's PARTITION BY identifies a row of the other side.")
	}
	if slices.ContainsFunc(join.Joins.Residual.Conjuncts(), isInequality) {
		return f.Because("Only %s narrows the matches.", wording.Condition(join.Joins.Residual)).
			Fix("Aggregate each side by the key and the compared columns before the join.").
			Fix("If only the nearest match is wanted, give each row the end of its range with lead() " +
				"and test both ends.").
			But(changesSums)
	}
	shape := ""
	switch probe, build := join.Input(plan.Probe), join.Input(plan.Build); {
	case a.Base(build) == nil && a.Base(probe) != nil && join.Joins.Type == "inner":
		shape = sketchGrouped(join.Joins.ProbeBy) // grouping the other would lose the keys of its own joins
	case !repeatsElsewhere(join):
		shape = sketchGrouped(join.Joins.BuildBy)
	}
	return f.Sketch("Aggregate each side by the key before the join, or add the key column that is missing.", shape).
		Fix("If only a match matters, use EXISTS.").
		But(changesSums)
}

// repeatsElsewhere reports whether the build side has far more rows than its key's table, so that grouping that
// table would leave the repeats.
func repeatsElsewhere(join *operator) bool {
	build, scans := join.Input(plan.Build), scansOf(join.Joins.BuildBy...)
	return len(scans) == 1 && isWholeJoin(analyzer.Origin(build)) &&
		analyzer.DistinctRows(build).Per(analyzer.DistinctRows(scans[0])).Value >= explosionFactor
}

// isDecorrelated knows Trino's way to run a correlated subquery: it numbers the outer rows, joins, and groups by
// the number.
func isDecorrelated(join *operator) bool {
	user := workerAbove(join)
	groups := user != nil && user.Kind == plan.Aggregate && user.Variant != plan.MarksDistinct
	return groups && slices.ContainsFunc(join.Inputs, numbersRows)
}

func numbersRows(side *operator) bool {
	return slices.ContainsFunc(relays(side), func(op *operator) bool { return op.Name == "AssignUniqueId" })
}

// rankedSide returns the keys of the join's side from which a top-N window above picks one match, or nil.
func rankedSide(a *pass, join *operator) []*plan.Expr {
	window := workerAbove(join)
	if window == nil || window.Kind != plan.Window || window.Variant != plan.KeepsTop || join.Joins.Residual != nil {
		return nil
	}
	ranked, partitioned := scansOf(window.Order...), scansOf(window.By...)
	for _, side := range join.Inputs[:2] {
		if len(ranked) == 1 && len(partitioned) == 1 && a.Feeds(ranked[0], side) && !a.Feeds(partitioned[0], side) {
			return keysOf(join, side)
		}
	}
	return nil
}
