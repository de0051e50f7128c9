package greenplum

// JIT compiles a slice's expressions when the first of them is needed. That time is in the figures of whichever
// operator needed it, where it would pass for slow rows. The footer tells how much it was.

import (
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

func (d *dialect) setCompilingAside() {
	if !d.Analyzed {
		return
	}
	for _, line := range d.Details {
		text := line.String()
		timing := scan.After(text, "Timing: ")
		if timing == "" {
			continue
		}
		slice := d.Stages[0] // PostgreSQL has only the one
		if id, _ := scan.Digits(scan.After(text, "(slice")); id != "" {
			slice = d.slices[id]
		}
		if slice != nil {
			d.takeCompiling(slice, compilingTime(timing))
		}
	}
}

// compilingTime reads "5 ms avg x 3 workers, 6 ms max (seg2).", "71 ms total." or "Generation 1 ms, …, Total 9 ms".
func compilingTime(timing string) plan.Figure {
	if strings.Contains(timing, "Total ") {
		return scan.NumberAfter(timing, "Total ")
	}
	return scan.NumberBefore(timing, " ms max").Or(scan.Duration(timing))
}

// takeCompiling takes the time from the operator that was slowest to give its first row. A Motion only waits for it.
func (d *dialect) takeCompiling(slice *plan.Stage, compiling plan.Figure) {
	var charged *plan.Operator
	most := 0.0
	for _, op := range slice.Operators {
		starting := min(op.Time.Value, op.FirstRow.Times(op.Loops).Value)
		if op.Kind != plan.Receive && starting > most {
			charged, most = op, starting
		}
	}
	if charged == nil || !compiling.Known() {
		return
	}
	taken := plan.Exactly(min(compiling.Value, most)).As(plan.Approximate)
	charged.Time = plan.Exactly(charged.Time.Value - taken.Value).As(plan.Approximate)
	d.Totals.Compiling = d.Totals.Compiling.Larger(taken)
}
