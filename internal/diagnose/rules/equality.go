package rules

// How to rewrite a join that tests pair after pair, so that it has an equality to hash on.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// offerEquality picks the rewrite that gives a join's condition an equality, by the condition's form.
func offerEquality(a *pass, f *finding, join *operator, condition *plan.Expr) *finding {
	if offerWindow(a, f, join, condition) {
		return f
	}
	terms := condition.Conjuncts()
	withKeys := slices.Concat(join.Joins.On.Conjuncts(), terms)
	find := func(passes func(*plan.Expr) bool) *plan.Expr {
		if i := slices.IndexFunc(terms, passes); i >= 0 {
			return terms[i]
		}
		return nil
	}
	if equality := find(isNullSafeEquality); equality != nil {
		return f.Sketch("Replace IS NOT DISTINCT FROM with a plain equality, "+
			"and join the NULL keys in a UNION ALL branch if they must match.",
			innerOnly(join, sketchNullSafe(withKeys, equality)))
	}
	if or := find(func(e *plan.Expr) bool { return len(armsOf(e)) > 1 }); or != nil {
		return offerUnion(f, join, withKeys, or)
	}
	if equality := find(mixesSides); equality != nil {
		return f.Fix("Rearrange " + wording.Condition(equality) +
			" so that each side of the = uses one table only; the join can then hash on it.")
	}
	if find(searchesArray) != nil {
		return f.Fix("Turn the array into rows with UNNEST, and join on its elements with an equality.").
			But("Drop an array's duplicates first, or a pair comes once for each of them.")
	}
	if find(searchesText) != nil {
		return f.Fix("Extract the part that must match, such as a prefix, a word or a domain, into a column, " +
			"and join on that with an equality.").
			But("Keep the present condition as well, and check that every match has the extracted part, " +
				"or the result changes.")
	}
	if value := rangeValue(terms); value != nil {
		return f.Sketch("Join on a bucket as well, such as the day or a block of numbers: "+
			"list each range once for every bucket that it covers, and match buckets by equality.",
			innerOnly(join, sketchBuckets(withKeys, condition, value))).
			Fix("If the ranges are days of a calendar, aggregate to one row a day first and use a window.")
	}
	if find(isHashable) != nil {
		f.But("The condition could be hashed, so the optimizer chose the loop: it expected few rows, " +
			"or hash joins are switched off.")
		return offerAnalyze(f, a.Scans(join)...)
	}
	f.Fix("Add an equality that every matching pair satisfies, so that the join can hash on it.")
	if find(isInequality) != nil {
		f.Fix("For a distance or a difference, round the values into cells, " +
			"and match each cell with itself and its neighbours.")
	}
	return f
}

// armsOf lists the arms of an OR. Optimizers fold "a = x OR a = y" into "a IN (x, y)", which is unfolded again.
func armsOf(e *plan.Expr) []*plan.Expr {
	if !isComparison(e, "IN") || slices.ContainsFunc(e.Args, (*plan.Expr).Constant) {
		return e.Disjuncts()
	}
	var arms []*plan.Expr
	for _, value := range e.Args[1:] {
		arms = append(arms, &plan.Expr{Kind: plan.Comparison, Name: "=", Args: []*plan.Expr{e.Args[0], value}})
	}
	return arms
}

func isHashable(e *plan.Expr) bool {
	return isComparison(e, "=") && len(scansOf(e.Args[0])) == 1 && len(scansOf(e.Args[1])) == 1
}

func offerUnion(f *finding, join *operator, terms []*plan.Expr, or *plan.Expr) *finding {
	if !or.Is(plan.Or) {
		f.Because("An IN over columns is an OR of equalities.")
	}
	if join.Joins.Type != "inner" {
		return f.Fix("Find the matches with a UNION ALL of inner joins, one for each arm of the OR, " +
			"and join the outer table to those by its key.").
			But("Each join must leave out the pairs of the arms before it, or they come twice.")
	}
	return f.Sketch("Give each arm of the OR its own join, and combine them with UNION ALL; "+
		"each leaves out the pairs of the arms before it, so the result stays.",
		sketchOrJoin(terms, or))
}

// innerOnly drops a shape that would lose the unmatched rows of an outer join.
func innerOnly(join *operator, shape string) string {
	if join.Joins.Type != "inner" {
		return ""
	}
	return shape
}

func isNullSafeEquality(term *plan.Expr) bool {
	negated := term.Is(plan.Not) && isComparison(term.Args[0], "IS DISTINCT FROM")
	return negated || isComparison(term, "IS NOT DISTINCT FROM")
}

// searchesArray reports whether a condition looks for one table's value in another's array.
func searchesArray(e *plan.Expr) bool {
	isMembership := e.Is(plan.Call) && e.Name == "contains" || isComparison(e, "= ANY")
	return isMembership && !slices.ContainsFunc(e.Args, (*plan.Expr).Constant)
}

func searchesText(e *plan.Expr) bool {
	return contains(e, func(node *plan.Expr) bool {
		switch function := functionOf(node); function {
		case "strpos", "position", "starts_with", "charindex":
			return true
		default:
			isLike := node.Kind == plan.Comparison && strings.HasSuffix(node.Name, "LIKE")
			return isLike || strings.HasPrefix(function, "regexp")
		}
	})
}

// rangeValue returns what the terms place within a range: the value that is bounded twice, or else one that is bounded.
func rangeValue(terms []*plan.Expr) (value *plan.Expr) {
	seen := map[string]bool{}
	for _, term := range terms {
		if !isInequality(term) || slices.ContainsFunc(term.Args, usesSeveralTables) {
			continue
		}
		if term.Name == "BETWEEN" {
			return term.Args[0]
		}
		for _, side := range term.Args {
			if seen[side.Text] {
				return side
			}
			seen[side.Text] = true
		}
		value = term.Args[0]
	}
	return value
}

// mixesSides reports whether an equality cannot be hashed because one of its sides uses both tables, as in
// a.x - b.x = 1.
func mixesSides(term *plan.Expr) bool {
	return isComparison(term, "=") && slices.ContainsFunc(term.Args, usesSeveralTables)
}

func usesSeveralTables(e *plan.Expr) bool { return len(scansOf(e)) > 1 }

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
			Sketch("Use a window function instead of the self-join: a running sum, lag or rank takes one pass.",
				sketchWindow(a, join.Joins.ProbeBy, left[0], isComparison(term, "<", ">"))).
			But("The result changes unless the window's direction and frame match the inequality, ties included; " +
				"a window also keeps the rows that the join would find no partner for.")
		return true
	}
	return false
}
