//go:build corpus

package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// Each deletion reads the plan again, so the time grows with the square of its lines.
const mostLinesToDelete = 300

// structure prints the operators, their tree and their stages.
func structure(plans []*plan.Plan) string {
	var text strings.Builder
	for _, p := range plans {
		for _, op := range p.Operators {
			parent := -1
			if op.Parent != nil {
				parent = op.Parent.Index
			}
			fmt.Fprintln(&text, op.Name, parent, op.Stage.ID)
		}
		fmt.Fprintln(&text, len(p.Stages))
	}
	return text.String()
}

func hasNotice(plans []*plan.Plan) bool {
	return slices.ContainsFunc(plans, func(p *plan.Plan) bool { return len(p.Notices) > 0 })
}

// TestALostLineIsNoticed deletes each line of each plan that reads without a notice. The loss is silent if the rest
// also reads without one, and has other operators or stages. Run it with -v to list those.
func TestALostLineIsNoticed(t *testing.T) {
	const mostSilent = 29 // docs/engines.md states it
	tries, silent := 0, 0
	for _, s := range load(t) {
		lines := strings.Split(s.text, "\n")
		if hasNotice(s.report.Plans) || len(lines) > mostLinesToDelete {
			continue
		}
		whole := structure(s.report.Plans)
		for i, line := range lines {
			if strings.TrimSpace(line) == "" {
				continue
			}
			tries++
			plans, refusal := parser.Parse(strings.Join(slices.Concat(lines[:i], lines[i+1:]), "\n"), "")
			if refusal == nil && !hasNotice(plans) && structure(plans) != whole {
				silent++
				if testing.Verbose() {
					t.Logf("%s:%d: %s", s.name, i+1, line)
				}
			}
		}
	}
	t.Logf("%d of %d deletions were silent", silent, tries)
	if silent > mostSilent {
		t.Errorf("no more than %d may be", mostSilent)
	}
}
