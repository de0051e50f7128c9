package compare_test

import (
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
)

func diffOf(t *testing.T, before, after string) *planscope.Diff {
	t.Helper()
	c, err := planscope.Compare(analyzed.Plan(t, plantest.File(t, before)), analyzed.Plan(t, plantest.File(t, after)))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheSQLsDiffAndEachCTEsTime(t *testing.T) {
	c := diffOf(t, "sql/dbt-model", "sql/dbt-model.after")
	before, after := c.Parts[0].Times()
	if c.Parts[0].Name != "engagement" || before.Value < 2000 || after.Value > 500 {
		t.Error(c.Parts[0].Name, before, after)
	}
	for _, format := range []planscope.Format{planscope.Text, planscope.Markdown, planscope.JSON} {
		text, err := c.Export(format, planscope.Drawing{})
		if err != nil || !strings.Contains(text, "-        count(distinct s.session_id) as n_sessions") {
			t.Errorf("%s lacks the diff: %v", format, err)
		}
	}
}

func TestNoDiffWithoutTwoDifferentStatements(t *testing.T) {
	if same := diffOf(t, "sql/dbt-model", "sql/dbt-model"); same.SQLDiff != "" || len(same.Parts) != 13 {
		t.Error(same.SQLDiff, len(same.Parts))
	}
	if one := diffOf(t, "sql/dbt-model", "sql/dbt-model.plan"); one.SQLDiff != "" || one.Parts != nil {
		t.Error(one.SQLDiff, one.Parts)
	}
}
