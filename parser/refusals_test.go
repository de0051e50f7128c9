package parser_test

import (
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
)

func TestTheOutputOfTypeIODoesNotSpoilAPlanBesideIt(t *testing.T) {
	const io = "{\n  \"inputTableColumnInfos\" : [ ]\n}\n"
	skew := plantest.File(t, "lessons/skew")
	for _, text := range []string{io + skew, skew + io} {
		plans, err := parser.Parse(text, "")
		if err != nil || len(plans) != 1 {
			t.Fatalf("got %d plans and %v", len(plans), err)
		}
		if p := plans[0]; len(p.Operators) != 10 || len(p.Notices) != 1 {
			t.Errorf("got %d operators, and the notices %v", len(p.Operators), p.Notices)
		}
	}
}
