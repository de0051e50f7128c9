package parser

import (
	"strconv"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// The keys of the lines above a redacted plan that say what only its original showed. No engine prints them.
// They are stored in links, so they must stay readable.
const (
	NoticeKey  = "Notice before redaction"
	LossKey    = "Loss before redaction"
	FlavourKey = "Flavour before redaction"
	ReleaseKey = "Release before redaction"
)

// readPrefaces gives p what those lines say, and returns the others.
func readPrefaces(p *plan.Plan, lines []plan.Line) (others []plan.Line) {
	for _, line := range lines {
		switch d := scan.Detail(line); d.Key {
		case NoticeKey:
			p.Notify(line.Number, "Before redaction: "+d.Value)
		case LossKey:
			p.NotifyLoss(line.Number, "Before redaction: "+d.Value)
		case FlavourKey:
			if flavour := plan.Flavour(d.Value); flavour == plan.Athena || flavour == plan.Presto {
				p.Flavour = flavour
			}
		case ReleaseKey:
			p.Release, _ = strconv.Atoi(d.Value) // 0 stands for unknown
		default:
			others = append(others, line)
		}
	}
	return others
}
