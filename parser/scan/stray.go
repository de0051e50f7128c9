package scan

import (
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// NotifyStray names a line inside the plan that is no part of it.
func NotifyStray(p *plan.Plan, line plan.Line) {
	if strings.Trim(line.Text, ".… ") == "" {
		p.NotifyLoss(line.Number, "Part of the plan is left out here.")
		return
	}
	start := strings.Join(strings.Fields(wording.Shorten(line.Text, 400)), " ")
	p.Notify(line.Number, "This line was not understood and is left out: "+wording.Shorten(start, 60))
}
