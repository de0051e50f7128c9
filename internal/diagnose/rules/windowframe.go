package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
)

const windowFramePace = 5 // times the usual for a row

var windowFrame = &analyzer.Rule{
	ID: "window-frame", Title: "A window's frame is recomputed",
	Answer: analyzer.NeedlessWork, Inherent: true,
	Why: "When rows leave a frame, an aggregate that cannot take them out again, " +
		"such as max or a distinct count, starts over for every row.",
	When: "Reported when a window takes at least %v times the usual time for a row, and the start of its " +
		"frame moves, as with ROWS 100 PRECEDING. Greenplum and PostgreSQL do not print the frame, " +
		"so there the time alone is enough.",
	Thresholds: []any{windowFramePace},
	Run:        findWindowFrames,
}

func findWindowFrames(a *pass) {
	for _, op := range a.Operators {
		mayMove := op.MovingFrame || a.Profile.HidesProjection
		if op.Kind != plan.Window || !mayMove || a.Dearness(op) < windowFramePace || op.Rows.Value < fewRows {
			continue
		}
		a.Report(suspect{Operators: []*operator{op}, Remains: 1 / a.Dearness(op), Explain: func() *finding {
			f := say(true, "the window over %s recomputes its frame for every row", tablesOf(a, op)).
				Because("It takes %s for %s.", a.Pace(op), op.Rows.Rows()).
				Fix("Let the frame start at UNBOUNDED PRECEDING: reverse the order, " +
					"or subtract one running total from another.").
				Fix("Or aggregate to one row for each period first, so that the frame holds fewer rows.").
				But("Subtracting works for sums and counts only. " +
					"Aggregating first changes the result unless the frame is made of whole periods.")
			if !op.MovingFrame {
				f.But("The plan does not show the frame; a slow function in the window looks the same.")
			}
			return f
		}})
	}
}
