package redshift

import (
	"slices"
	"strconv"

	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// readTimeline gathers the lines of actuals that are about segments. One with times is a segment's or a slice's,
// and one without says that its node ran in the segment.
func readTimeline(p *plan.Plan, statement actuals, queryOf []int) {
	t := &plan.Timeline{Elapsed: p.Totals.Elapsed.Value}
	tracks := map[string]*plan.Track{}
	readPeriods(p, t, statement)
	for _, op := range p.Operators {
		for _, detail := range op.Details {
			line := actuals(detail)
			if detail.Key != views.ActualsKey || !line.get("segment").Known() {
				continue
			}
			name := segmentName(line.get("segment").Full(), queryOf[op.Index])
			if tracks[name] == nil {
				tracks[name] = &plan.Track{Name: name}
				t.Tracks = append(t.Tracks, tracks[name])
			}
			addToTrack(tracks[name], op, line)
		}
	}
	t.Tracks = slices.DeleteFunc(t.Tracks, func(track *plan.Track) bool { return track.End == 0 }) // it has not ended
	// Totals have no place for the time spent waiting for locks, so it needs a timeline even without segments.
	if len(t.Tracks) > 0 || statement.get("lock_us").Value > 0 || statement.get("compile_us").Value > 0 {
		t.Settle()
		p.Timeline = t
	}
}

// segmentName tells apart the segments of child queries, each of which numbers its own from 0.
func segmentName(number string, query int) string {
	if query > 1 {
		return "Segment " + number + " of query " + strconv.Itoa(query)
	}
	return "Segment " + number
}

func addToTrack(track *plan.Track, op *plan.Operator, line actuals) {
	start, end, slice := line.ms("start_us"), line.ms("end_us"), line.get("slice")
	span := plan.Span{Start: start.Value, End: end.Value}
	switch {
	case !start.Known() && !end.Known():
		track.Operators = append(track.Operators, op)
	case slice.Known():
		task := plan.Task{ID: "slice " + slice.Full(), Span: span, Rows: line.get("slice_rows")}
		track.Tasks = append(track.Tasks, task)
	default:
		track.Span = span
	}
}

// readPeriods lays the waits end to end. Redshift gives only their lengths, and they can overlap.
func readPeriods(p *plan.Plan, t *plan.Timeline, line actuals) {
	at := 0.0
	for _, wait := range []struct {
		kind   plan.PhaseKind
		column string
	}{
		{plan.Locking, "lock_us"}, {plan.Planning, "planning_us"},
		{plan.Queueing, "queue_us"}, {plan.Compiling, "compile_us"},
	} {
		length := line.ms(wait.column).Value
		if length > 0 {
			start := max(min(at, t.Elapsed-length), 0)
			at = start + length
			span := plan.Span{Start: start, End: at}
			t.Periods = append(t.Periods, plan.Period{Kind: wait.kind, Span: span, Unplaced: true})
		}
	}
	if line.get("running").Value > 0 {
		t.Running, p.State = true, plan.Running
	}
	if line.get("aborted").Value > 0 {
		t.Failed, p.State = p.Totals.Elapsed, plan.Failed
		p.Notify(line.Line, "The query failed or was cancelled, so its figures are only of the work done until then.")
	}
}
