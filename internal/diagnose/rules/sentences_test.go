package rules_test

// A finding must still read as a sentence when the plan lacks a name or a figure.

import (
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func TestHeadlinesStartWithACapitalUnlessWithAName(t *testing.T) {
	for subject, want := range map[string]string{
		"the join of a and b": "The join of a and b is slow.",
		wording.UnnamedTable:  "An unnamed table or query is slow.",
		"a":                   "a is slow.",
	} {
		if got := analyzer.Say(true, "%s is slow", subject).Headline; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The record of a query counts a scan's partitions, but names their key only if the query reads that column.
func TestSmallFilesInPartitionsWithoutAKey(t *testing.T) {
	for _, partitions := range []plan.Figure{plan.Exactly(3000), {}} {
		plans, err := parser.Parse(plantest.File(t, "lessons/small-files"), "")
		if err != nil {
			t.Fatal(err)
		}
		p := plans[0]
		for _, op := range p.Operators {
			if op.Reads != nil {
				op.Reads.Partitioned, op.Reads.Partitions, op.Reads.PartitionKeys = true, partitions, nil
			}
		}
		analyzer.Analyze(p, rules.All)
		if !strings.Contains(said(p), "he partitions are too fine") {
			t.Error(said(p))
		}
	}
}

func TestAnOperatorIsNotBlamedForTheTimeOfAnInputThatWasCutOff(t *testing.T) {
	text, _, _ := strings.Cut(plantest.File(t, "lessons/no-pruning"), "->  Dynamic Seq Scan")
	if p := analyze(t, text); !p.Incomplete || firstWarning(p) != "" {
		t.Error(said(p))
	}
}

func TestEighteenScansAreNotSaidToBeInThreeStages(t *testing.T) {
	p := analyze(t, "greenplum/gp6-planner-large-many-slices")
	if strings.Contains(p.Verdict, " stages") || !strings.Contains(said(p), "inferred from the costs") {
		t.Error(said(p))
	}
}
