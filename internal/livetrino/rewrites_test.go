//go:build trino

package livetrino

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/rewritetest"
	"github.com/planscope/planscope/plan"
)

func TestRewritesKeepTheResult(t *testing.T) {
	address := start(t)
	run := func(schema string, statements []string) (outcomes []rewritetest.Outcome) {
		for _, statement := range statements {
			s := &session{address: address, schema: "memory/" + schema}
			rows, err := s.query(statement)
			outcome := rewritetest.Outcome{Lines: []string{strings.Join(s.columns, "|")}}
			if err != nil {
				outcome.Error = err.Error()
			}
			for _, row := range rows {
				outcome.Lines = append(outcome.Lines, strings.Trim(fmt.Sprint(row), "[]"))
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes
	}
	const kinds = 18 // the others are PostgreSQL's, or too rare in so few queries
	if proved := rewritetest.Check(t, plan.Trino, run, 1, 3); len(proved) < kinds {
		t.Errorf("only %d kinds of rewrite were tried, of %d", len(proved), kinds)
	}
}
