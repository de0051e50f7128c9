package rules

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

const (
	explosionFactor          = 3   // of the largest input; a join along a foreign key never passes 1
	estimatedExplosionFactor = 10  // estimates of joins are rough
	growthFactor             = 1.5 // of one join in a chain
)

var joinExplosion = &analyzer.Rule{
	ID: "join-explosion", Title: "Join explosion",
	Why: "The key repeats on both sides, so rows multiply. Sums over them may be wrong as well as slow.",
	When: fmt.Sprintf("A join on an equality, or a chain of them, returns %d times its largest input (%d times by estimates). "+
		"It is charged with the work above it.", explosionFactor, estimatedExplosionFactor),
	Run: findExplosions,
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
		if join.Kind != plan.Join || join.Joins.Method == plan.NestedLoop || len(join.Inputs) < 2 {
			continue
		}
		if c, grows := extendChain(join, chains); grows {
			chains[join], tops = c, append(tops, join)
		}
	}
	least := float64(estimatedExplosionFactor)
	if a.Analyzed {
		least = explosionFactor
	}
	for _, top := range tops {
		c, continued := chains[top]
		factor := joinOutput(top).Per(c.largest)
		if !continued || factor.Value < least || joinOutput(top).Value < fewRows {
			continue
		}
		var stake []*operator
		for _, join := range c.joins {
			stake = append(stake, charged(join)...)
		}
		a.Report(suspect{
			Operators: c.joins, Stake: analyzer.Distinct(stake), Remains: 1 / factor.Value,
			Size:    sizeOf(joinOutput(top), a.Profile.Limits.Handled),
			Explain: func() *finding { return explainExplosion(a, c, factor) },
		})
	}
}

// extendChain reports whether a join multiplies its rows. If so, it takes over the chains that feed it.
func extendChain(join *operator, chains map[*operator]chain) (c chain, grows bool) {
	sides := join.Inputs[:2]
	if slices.ContainsFunc(sides, func(side *operator) bool {
		return !inputBound(side).Known() || joinOutput(join).Value < growthFactor*inputBound(side).Value
	}) {
		return chain{}, false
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
	return join.Output().Per(join.Loops.Or(plan.Exactly(1)))
}

// inputBound counts an input as the join's own rows are counted: as if every segment were as busy as the busiest.
func inputBound(side *operator) plan.Figure {
	rows := analyzer.DistinctRows(side)
	x := analyzer.Arrival(side)
	if side.Spread == nil || side.Consumer.Rows.Precision != plan.AtMost || x != nil && x.Movement == plan.Broadcast {
		return rows
	}
	return rows.Larger(side.Spread.Max.Times(side.Spread.Workers).Per(side.Loops))
}

func explainExplosion(a *pass, c chain, factor plan.Figure) *finding {
	join, top := c.joins[0], c.joins[len(c.joins)-1]
	probe, build, measured := join.Input(plan.Probe), join.Input(plan.Build), join.Rows.Known()
	f := say(measured, "the join on %s multiplies its rows %s", wording.Keys(join.Joins.ProbeBy), factor.As(plan.Exact).Factor())
	if top != join {
		f = say(measured, "%d joins in a row multiply their rows %s", len(c.joins), factor.As(plan.Exact).Factor())
	}
	f.Because("%s %s %s from %s of %s and %s of %s.", wording.Title(join), expects(measured, "return"), join.Output().Rows(),
		analyzer.DistinctRows(probe).Count(), a.Describe(probe), analyzer.DistinctRows(build).Count(), a.Describe(build))
	if top != join {
		f.Because("After the last there are %s.", top.Output().Count()).At(join.Line, top.Line)
	}
	if offerWindow(a, f, join, join.Joins.Residual) {
		return f
	}
	return f.Sketch("Aggregate each side by the key before the join, or add the key column that is missing.", sketchGrouped(join.Joins.BuildBy)).
		Fix("If only a match matters, use EXISTS.").
		But("Either changes the result if the query counts or sums the repeated rows.")
}

// offerWindow advises a window for a table that is joined to itself by an inequality, and reports whether it did.
func offerWindow(a *pass, f *finding, join *operator, condition *plan.Expr) bool {
	for _, term := range condition.Conjuncts() {
		scans := scansOf(term)
		if scans == nil { // the columns are named after subqueries
			scans = []*operator{a.Base(join.Input(plan.Probe)), a.Base(join.Input(plan.Build))}
		}
		if !isInequality(term) || len(scans) != 2 || !sameTable(scans[0], scans[1]) {
			continue
		}
		left, right := term.Args[0].Columns(), term.Args[1].Columns()
		if len(left) != 1 || len(right) != 1 || left[0].Name != right[0].Name {
			continue
		}
		f.Because("It joins %s to itself, pairing each row with the others by %s.", a.Describe(scans[0]), left[0].Name).
			Sketch("Use a window function instead of the self-join: a running sum, lag or rank takes one pass.", sketchWindow(join.Joins.ProbeBy, left[0])).
			But("Choose the window's frame to match the inequality; a window also keeps the rows that the join would find no partner for.")
		return true
	}
	return false
}
