package queryinfo_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
)

// withClockOff moves the times of node0's tasks, at any depth of a document.
func withClockOff(t *testing.T, value any, by time.Duration) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			withClockOff(t, item, by)
		}
	case map[string]any:
		for _, member := range value {
			withClockOff(t, member, by)
		}
		if status, _ := value["taskStatus"].(map[string]any); status["nodeId"] != "node0" {
			return
		}
		stats := value["stats"].(map[string]any)
		for _, key := range []string{"createTime", "firstStartTime", "endTime"} {
			at, err := time.Parse(time.RFC3339, stats[key].(string))
			if err != nil {
				t.Fatal(err)
			}
			stats[key] = at.Add(by).Format(time.RFC3339Nano)
		}
	}
}

func readWithClockOff(t *testing.T, by time.Duration) *plan.Plan {
	var document map[string]any
	if err := json.Unmarshal([]byte(plantest.Query(t, "null-key-skew")), &document); err != nil {
		t.Fatal(err)
	}
	withClockOff(t, document, by)
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return analyzed.Plan(t, string(text))
}

func TestAWrongClockIsNamedAndCorrected(t *testing.T) {
	right := readWithClockOff(t, 0)
	if len(right.Notices) > 0 {
		t.Fatal(right.Notices)
	}
	for by, says := range map[time.Duration]string{
		time.Hour: "node0 is about 1 h ahead of", -5 * time.Minute: "node0 is about 5 min behind", 2 * time.Second: "ahead of",
	} {
		p := readWithClockOff(t, by)
		if len(p.Notices) != 1 || !strings.Contains(p.Notices[0].Message, says) {
			t.Errorf("%v: %v", by, p.Notices)
		}
		if p.Timeline.Elapsed != right.Timeline.Elapsed || p.Verdict != right.Verdict {
			t.Errorf("%v: a timeline of %v ms, and %s", by, p.Timeline.Elapsed, p.Verdict)
		}
		for i, s := range p.Stages {
			for j, task := range s.Tasks {
				was := right.Stages[i].Tasks[j]
				if task.Length() != was.Length() || math.Abs(task.Start-was.Start) > 100 {
					t.Errorf("%v: task %s ran %v instead of %v", by, task.ID, task.Span, was.Span)
				}
			}
		}
	}
}
