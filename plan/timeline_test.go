package plan

import (
	"fmt"
	"testing"
)

func task(start, end, cpu float64) Task { return Task{Span: Span{start, end}, CPU: Exactly(cpu)} }

func TestStragglers(t *testing.T) {
	stopped := Task{Span: Span{0, 100}, Outcome: Stopped}
	for name, c := range map[string]struct {
		tasks []Task
		want  int
	}{
		"one of two":              {[]Task{task(0, 4000, 1), task(0, 9000, 1)}, 1},
		"pipelined, but busier":   {[]Task{task(0, 7000, 100), task(0, 9000, 400)}, 1},
		"a little later":          {[]Task{task(0, 7000, 100), task(0, 9000, 120)}, 0},
		"busier, but not later":   {[]Task{task(0, 9000, 100), task(0, 9100, 900)}, 0},
		"long, but done in time":  {[]Task{task(0, 8000, 1), task(8000, 9000, 1), task(8000, 9000, 1)}, 0},
		"late, as it began late":  {[]Task{task(0, 1000, 1), task(8000, 9000, 1)}, 0},
		"too quick to matter":     {[]Task{task(0, 10, 1), task(0, 200, 50)}, 0},
		"peers that were stopped": {[]Task{stopped, stopped, task(0, 9000, 1)}, 0},
	} {
		track := &Track{Tasks: c.tasks}
		(&Timeline{Tracks: []*Track{track}}).Settle()
		if got := len(track.Stragglers()); got != c.want {
			t.Errorf("%s: %d stragglers, want %d", name, got, c.want)
		}
	}
}

// A join of a slow and a quick input, under the output.
func joinTimeline() *Timeline {
	slow, quick := &Stage{}, &Stage{}
	join := &Stage{Inputs: []*Stage{slow, quick}}
	return &Timeline{Tracks: []*Track{
		{Name: "output", Stage: &Stage{Inputs: []*Stage{join}}, Span: Span{10, 100}},
		{Name: "join", Stage: join, Span: Span{10, 90}},
		{Name: "slow", Stage: slow, Span: Span{20, 60}},
		{Name: "quick", Stage: quick, Span: Span{10, 30}},
	}}
}

func path(t *Timeline) (text string) {
	t.Settle()
	for _, track := range t.Tracks {
		if track.Critical.Length() > 0 {
			text += fmt.Sprint(track.Name, track.Critical)
		}
	}
	return text
}

func TestThePathFollowsTheLastInput(t *testing.T) {
	if got := path(joinTimeline()); got != "slow{20 60}join{60 90}output{90 100}" {
		t.Error(got)
	}
	failed := joinTimeline()
	failed.Failed = Exactly(100)
	if got := path(failed); got != "" {
		t.Errorf("a failed query has the path %s", got)
	}
}

func TestSettleRepairsClocksThatDisagree(t *testing.T) {
	track := &Track{Tasks: []Task{task(-5, 40, 1), task(120, 110, 1)}}
	timeline := &Timeline{Elapsed: 100, Tracks: []*Track{track}}
	timeline.Settle()
	if track.Span != (Span{0, 120}) || timeline.Elapsed != 120 || track.Tasks[1].Length() != 0 {
		t.Errorf("%+v in %v", track, timeline.Elapsed)
	}
}
