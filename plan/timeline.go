package plan

// A reader records when things happened, and calls Settle. That works out what the picture and the rules both
// need: which tasks straggled, and which chain of stages set the elapsed time.

import (
	"cmp"
	"slices"
	"sort"
)

// Timeline is when the parts of a query ran. Plan text has none.
type Timeline struct {
	Elapsed float64  `json:"elapsed_ms"` // Settle extends it to the last task, which can outlive its query
	Periods []Period `json:"periods,omitempty"`
	Tracks  []*Track `json:"tracks,omitempty"` // Settle orders them as they ended, or else inputs first
	Failed  Figure   `json:"failed_at_ms,omitzero"`
	Running bool     `json:"running,omitempty"` // Elapsed is only when the figures were taken
}

// Span is a stretch of time, in milliseconds since the query was submitted.
type Span struct {
	Start float64 `json:"start_ms"`
	End   float64 `json:"end_ms"`
}

// Length is in milliseconds.
func (s Span) Length() float64 { return s.End - s.Start }

// Period is time that the query spent outside its stages.
type Period struct {
	Kind PhaseKind `json:"kind"`
	Span
	Unplaced bool `json:"unplaced,omitempty"` // the engine tells how long it took, but not when
}

// The kinds of period, besides Queueing and Planning.
const (
	Locking   PhaseKind = "locking"
	Compiling PhaseKind = "compiling"
	Finishing PhaseKind = "finishing" // committing, or waiting for the client to take the last rows
)

// Track is a stage over time, or one of Redshift's segments, which do not line up with stages.
type Track struct {
	Name      string      `json:"name"`
	Stage     *Stage      `json:"stage,omitempty"`
	Operators []*Operator `json:"operators,omitempty"` // what a segment ran; a stage has its own
	Span                  // Settle takes it from the tasks, if there are any
	Outcome   Outcome     `json:"outcome,omitempty"`
	Tasks     []Task      `json:"tasks,omitempty"`

	// Critical is the part of the span in which the query was waiting for this track alone to end. It is empty
	// for a track off the path that set the elapsed time.
	Critical Span `json:"critical,omitzero"`
	// Typical holds the median length, rows and CPU of the tasks that ran to their end, and did not straggle.
	Typical Task `json:"-"`
}

// Task is one attempt at one worker's part of a track.
type Task struct {
	ID      string `json:"id"`                // the same for every attempt at that part, such as "2.0"
	Attempt int    `json:"attempt,omitempty"` // from 0
	Node    string `json:"node,omitempty"`
	Span
	Idle      float64 `json:"idle_ms,omitempty"` // from Start until it first ran
	Rows      Figure  `json:"rows,omitzero"`     // its input
	CPU       Figure  `json:"cpu_ms,omitzero"`
	Scheduled Figure  `json:"scheduled_ms,omitzero"` // on a thread
	GC        Figure  `json:"gc_ms,omitzero"`        // in full collections on its node
	Memory    Figure  `json:"memory_bytes,omitzero"` // peak
	Outcome   Outcome `json:"outcome,omitempty"`
	Error     string  `json:"error,omitempty"` // the name of the error, not its message
	Straggler bool    `json:"straggler,omitempty"`
}

// Outcome is how a task or a track ended.
type Outcome string

// The outcomes. One that finished has none.
const (
	Unfinished Outcome = "running" // End is when the figures were taken
	Stopped    Outcome = "stopped" // no longer needed: after a LIMIT, a cancel, or a failure elsewhere
	Broken     Outcome = "failed"
)

// A straggler ends later than its peers by enough to matter to the query, and is far from them in length or in
// CPU. Length alone would miss many, since a pipelined stage's tasks all last until their input ends.
const (
	stragglerShare  = 0.1 // of the elapsed time
	stragglerDelay  = 500 // ms; less is the noise of scheduling
	stragglerLength = 1.5 // times the typical task's
	stragglerCPU    = 2
)

// Settle completes a timeline that a reader has filled. It can be called again.
func (t *Timeline) Settle() {
	for _, period := range t.Periods {
		if !period.Unplaced {
			t.Elapsed = max(t.Elapsed, period.End)
		}
	}
	for _, track := range t.Tracks {
		track.coverTasks()
		t.Elapsed = max(t.Elapsed, track.End)
	}
	slices.SortStableFunc(t.Tracks, func(a, b *Track) int {
		if t.partial() && a.Stage != nil && b.Stage != nil {
			return b.Stage.Index - a.Stage.Index
		}
		return cmp.Compare(a.End, b.End)
	})
	for _, track := range t.Tracks {
		track.markStragglers(max(t.Elapsed*stragglerShare, stragglerDelay))
	}
	t.markPath()
}

// ClockSlack is how far, in milliseconds, a task may lie outside its query before a clock is in doubt. Tasks take a
// moment to stop, and a long query's time is printed with three digits.
func ClockSlack(elapsed float64) float64 { return max(500, 0.02*elapsed) }

// partial reports whether the query failed or still runs. Its stages then end together, in an order that means nothing.
func (t *Timeline) partial() bool { return t.Failed.Known() || t.Running }

// tidy repairs what the clocks of different nodes can cause: a start before the query's, or after the end.
func (s *Span) tidy() {
	s.Start = max(s.Start, 0)
	s.End = max(s.End, s.Start)
}

func (track *Track) coverTasks() {
	track.tidy()
	for i := range track.Tasks {
		task := &track.Tasks[i]
		task.tidy()
		task.Idle = min(max(task.Idle, 0), task.Length())
		if i == 0 {
			track.Span = task.Span
		}
		track.Span = Span{min(track.Start, task.Start), max(track.End, task.End)}
	}
}

func (track *Track) markStragglers(delay float64) {
	typical, typicalEnd, found := typicalOf(track.Tasks, func(task Task) bool { return task.Outcome == "" })
	if !found {
		return
	}
	for i := range track.Tasks {
		task := &track.Tasks[i]
		late := task.End-typicalEnd >= delay && task.Length()-typical.Length() >= delay
		long := task.Length() >= typical.Length()*stragglerLength
		busy := task.CPU.Per(typical.CPU).Value >= stragglerCPU
		task.Straggler = late && (long || busy)
	}
	// Among few tasks, a median can be the straggler's own figure, so what it is shown against leaves it out.
	track.Typical, _, _ = typicalOf(track.Tasks, func(task Task) bool { return task.Outcome == "" && !task.Straggler })
}

// typicalOf returns the median length, rows and CPU of the tasks that count, and their median end.
func typicalOf(tasks []Task, counts func(Task) bool) (typical Task, end float64, found bool) {
	var lengths, ends, rows, cpu []Figure
	for _, task := range tasks {
		if counts(task) {
			lengths, ends = append(lengths, Exactly(task.Length())), append(ends, Exactly(task.End))
			rows, cpu = append(rows, task.Rows), append(cpu, task.CPU)
		}
	}
	typical = Task{Span: Span{End: median(lengths).Value}, Rows: median(rows), CPU: median(cpu)}
	return typical, median(ends).Value, lengths != nil
}

// median passes over unknown figures, and takes the lower of two middle ones, so that one task of two can stand out.
func median(figures []Figure) Figure {
	var values []float64
	for _, f := range figures {
		if f.Known() {
			values = append(values, f.Value)
		}
	}
	if len(values) == 0 {
		return Figure{}
	}
	slices.Sort(values)
	return Exactly(values[(len(values)-1)/2])
}

// markPath walks back from the track that ended last, each time to the one that it was last waiting for.
func (t *Timeline) markPath() {
	position := map[*Stage]int{}
	for i, track := range t.Tracks {
		track.Critical = Span{}
		position[track.Stage] = i
	}
	if t.partial() {
		return
	}
	for at := len(t.Tracks) - 1; at >= 0; {
		track := t.Tracks[at]
		at = t.awaited(at, position)
		track.Critical = track.Span
		if at >= 0 {
			track.Critical.Start = max(track.Start, t.Tracks[at].End)
		}
	}
}

// awaited returns the position of the last of a track's inputs to end before it, or -1. Segments name no inputs,
// but run in turn.
func (t *Timeline) awaited(at int, position map[*Stage]int) int {
	stage := t.Tracks[at].Stage
	if stage == nil {
		return at - 1
	}
	last := -1
	for _, input := range stage.Inputs {
		i, ran := position[input]
		if ran && i < at {
			last = max(last, i)
		}
	}
	return last
}

// Stragglers returns the tasks that held the track up, the last to end first.
func (track *Track) Stragglers() []Task {
	var late []Task
	for _, task := range track.Tasks {
		if task.Straggler {
			late = append(late, task)
		}
	}
	sort.SliceStable(late, func(i, j int) bool { return late[i].End > late[j].End })
	return late
}

// Of returns the track of a stage, or nil. The timeline may be nil too.
func (t *Timeline) Of(stage *Stage) *Track {
	if t == nil {
		return nil
	}
	for _, track := range t.Tracks {
		if track.Stage == stage {
			return track
		}
	}
	return nil
}
