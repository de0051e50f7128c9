//go:build corpus

package corpus

import (
	"regexp"
	"testing"

	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// An operator's name starts with a capital. The second form is a list of names that has none in it.
var rowsWithoutAName = regexp.MustCompile(`[Tt]he output of [A-Z]|[Tt]he (join of|result from) ?([.,]|$)`)

func TestRowsGoByTheUsersNames(t *testing.T) {
	for _, s := range readable(t) {
		for _, p := range s.report.Plans {
			for _, text := range allThatIsSaid(p) {
				if rowsWithoutAName.MatchString(text) {
					t.Errorf("%s: “%s”", s.name, text)
				}
			}
			checkNoInputIsCalledMissing(t, s.name, p)
		}
	}
}

func checkNoInputIsCalledMissing(t *testing.T, name string, p *plan.Plan) {
	t.Helper()
	lineage := plan.NewLineage(p)
	for _, op := range p.Operators {
		if len(p.Notices) == 0 && wording.Rows(lineage, op) == wording.Rows(lineage, nil) {
			t.Errorf("%s is whole, but the rows of %s on line %d are called missing", name, op.Name, op.Line)
		}
	}
}

// allThatIsSaid also names the rows of every operator, since a sentence about another plan could need any of them.
func allThatIsSaid(p *plan.Plan) []string {
	texts := []string{p.Verdict}
	for _, f := range p.Findings {
		texts = append(texts, f.Headline, f.Evidence, f.Caveat)
		for _, fix := range f.Fixes {
			texts = append(texts, fix.Advice)
		}
	}
	for _, strength := range p.Strengths {
		texts = append(texts, strength.Message)
	}
	for walk, i := teach.NewWalk(p), 0; i < walk.Len(); i++ {
		texts = append(texts, walk.Step(i).Text)
	}
	lineage := plan.NewLineage(p)
	for _, op := range p.Operators {
		texts = append(texts, wording.Rows(lineage, op))
	}
	return texts
}
