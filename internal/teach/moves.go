package teach

// What an exchange does and why the operator above needs that, for a step of a walk.

import (
	"cmp"
	"strings"

	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

func (w *Walk) tellMove(text *prose, x *plan.Exchange) {
	from, worker := x.From.Name, w.profile.Worker
	rows := "its rows"
	if x.Rows.Known() && (x.Measured || !x.Sender.RoughEstimate) {
		rows = count(x.Rows, x.Measured)
	}
	if w.lineage.Base(x.Sender) != nil {
		rows += " of " + w.source(x.Sender)
	}
	user, _ := analyzer.Destination(x)
	joins := user != nil && user.Kind == plan.Join
	switch {
	case x.Stays:
		text.say("%s leaves %s where they are, for %s to read.", from, rows, x.To.Name)
	case x.Movement == plan.Fetch:
		text.say("%s sends %s into the cluster.", cmp.Or(x.Label, from), rows)
	case x.Movement == plan.Broadcast:
		text.say("%s sends a full copy of %s to every %s.", from, rows, w.profile.Host)
		if joins {
			text.say("Any row of the join's other side may need any of them, and this way that side need not move.")
		}
	case x.Movement == plan.Gather:
		place := "one " + worker
		if x.To.Coordinator {
			place = w.profile.Coordinator
		}
		text.say("%s sends %s to %s.", from, rows, place)
		if user != nil && user.Kind != plan.Limit && user.Variant != plan.MergesRuns {
			text.say("There, %s works on all of them.", user.Name)
		}
	case x.Movement == plan.Unlabelled:
		text.say("%s sends %s to %s. The plan does not say how they are routed.", from, rows, x.To.Name)
	case strings.HasPrefix(x.Receiver.Name, "Explicit"):
		text.say("%s sends %s back, each to the %s that stores it, to be changed there.", from, rows, worker)
	case len(x.By) == 0:
		text.say("%s spreads %s over the %ss of %s.", from, rows, worker, x.To.Name)
	default:
		text.say("%s sends %s on, each to the %s that a hash of %s picks.", from, rows, worker, wording.Keys(x.By))
		if joins {
			text.say("Rows can only be joined on the same %s, so equal keys have to meet.", worker)
		} else {
			text.say("That brings equal keys together.")
		}
	}
}
