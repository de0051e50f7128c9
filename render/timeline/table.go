package timeline

import (
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// Table is the timeline for a terminal or for Markdown, with its headings as the first row. Of many tracks it keeps
// those on the path that set the elapsed time, and those with a marked task.
func Table(p *plan.Plan) [][]string {
	const few = 12
	rows := [][]string{{"Start", "Time", "Part", "Notes"}}
	add := func(start string, s plan.Span, name string, notes ...string) {
		rows = append(rows, []string{start, duration(s.Length()), name, strings.Join(notes, ", ")})
	}
	omitted := 0
	inOrder(p.Timeline, func(period plan.Period) {
		start := duration(period.Start)
		if period.Unplaced {
			start = "?"
		}
		add(start, period.Span, wording.Phase(period.Kind, p))
	}, func(track *plan.Track) {
		var notes []string
		if track.Critical.Length() > 0 {
			notes = append(notes, "waited for "+duration(track.Critical.Length()))
		}
		for m, n := range countMarks(track) {
			if n > 0 {
				notes = append(notes, mark(m).counted(n))
			}
		}
		if len(notes) == 0 && len(p.Timeline.Tracks) > few {
			omitted++
			return
		}
		add(duration(track.Start), track.Span, track.Name, notes...)
	})
	if omitted > 0 {
		rows = append(rows, []string{"", "", "and " + wording.Number(omitted) + " more", ""})
	}
	return rows
}
