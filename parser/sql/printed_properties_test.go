package sql_test

// What must hold for any text at all.

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

type failer interface{ Fatalf(string, ...any) }

func checkTree(t failer, text string) {
	e := sql.PlanExpression(text)
	if (e == nil) != (len(slices.Collect(sql.PlanTokens(text))) == 0) {
		t.Fatalf("%q gives %v", text, e)
	}
	understood := e != nil
	for node := range e.Nodes() {
		// Splice, and so every printer, relies on each argument lying within its parent, after the one before it.
		if text[node.Start:node.Start+len(node.Text)] != node.Text || node.Splice((*plan.Expr).Printed) != node.Text {
			t.Fatalf("%q has %q at %d", text, node.Text, node.Start)
		}
		if !hasItsArguments(node) {
			t.Fatalf("%q has %q with %d arguments", text, node.Text, len(node.Args))
		}
		understood = understood && node.Kind != plan.Opaque
	}
	wording.Expression(e)
	// A longer text may be past the bounds on depth once it is in brackets.
	if understood && len(text) < 120 {
		checkMeaning(t, text, e)
	}
}

// The rules index a node's arguments by its kind alone.
func hasItsArguments(e *plan.Expr) bool {
	switch n := len(e.Args); e.Kind {
	case plan.ColumnRef, plan.Literal, plan.Parameter, plan.Subquery:
		return n == 0
	case plan.Cast, plan.Not:
		return n == 1
	case plan.And, plan.Or:
		return n >= 2
	case plan.Operation:
		return n == 2 || n == 1 && e.Name == "-"
	case plan.Comparison:
		return n >= 2 || n == 1 && strings.HasPrefix(e.Name, "IS ") && !strings.HasSuffix(e.Name, "FROM")
	default:
		return true
	}
}

// checkMeaning sets an expression that is understood in other places, as suggested SQL does. It must read the same.
func checkMeaning(t failer, text string, e *plan.Expr) {
	if again := sql.PlanExpression("(" + text + ")"); outline(again) != outline(e) {
		t.Fatalf("%q is %s, and in brackets %s", text, outline(e), outline(again))
	}
	for _, term := range e.Conjuncts() {
		if alone := sql.PlanExpression(term.Text); outline(alone) != outline(term) {
			t.Fatalf("%q of %q is %s, and alone %s", term.Text, text, outline(term), outline(alone))
		}
	}
	first, last := sql.PlanExpression("("+text+") AND z"), sql.PlanExpression("z AND ("+text+")")
	if first.Fingerprint() != last.Fingerprint() || len(first.Conjuncts()) != len(e.Conjuncts())+1 {
		t.Fatalf("%q does not join another condition: %s and %s", text, outline(first), outline(last))
	}
}

func TestAnyTextIsRead(t *testing.T) {
	pieces := strings.Split(`(|)|[|]|,| |  |a|b.|"q"|"|'s'|'|1|-|=|::|text|AND|OR|NOT|IS|IN|NULL|BETWEEN|CAST(|AS|`+
		`f(|*|$1|SubPlan|é|ANY|"$literal$"(`, "|")
	plantest.Check(t, func(r *rapid.T) {
		checkTree(r, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(r, "pieces"), ""))
	})
	for _, piece := range []string{"(", "NOT ", "- ", "f(", "a + ", "1,", "a::int", "a ", "a[", "a AND "} {
		checkTree(t, strings.Repeat(piece, 5000))
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		`((CAST(a AS varchar(2)) IN ('x', 1)) OR (NOT f(b.c)::text[] IS NULL))`,
		`a BETWEEN -1 AND 2e3 AND "b"."c" NOT LIKE VARCHAR 'x%' AND (hashed SubPlan 2)`,
		`"$like"(a, $1) AND count(*) >= ANY (ts + INTERVAL '1' DAY) AND x IS NOT DISTINCT FROM y`,
		`f(a IN()`, `""()AND(*)`, `a."".""`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkTree(t, text) })
}
