package course_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/course"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/cluster"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/markup"
)

func eachLesson(t *testing.T, check func(*testing.T, *course.Course, *course.Lesson, *plan.Plan)) {
	t.Helper()
	for _, c := range course.All() {
		for _, lesson := range c.Lessons {
			t.Run(lesson.ID, func(t *testing.T) { check(t, c, lesson, analyzed.Plan(t, lesson.Plan)) })
		}
	}
}

func TestEachLessonIsOfItsEngineAndHasOneRightAnswer(t *testing.T) {
	eachLesson(t, func(t *testing.T, c *course.Course, lesson *course.Lesson, p *plan.Plan) {
		if !strings.EqualFold(string(p.Engine), c.Engine) || course.Find(lesson.ID) != lesson {
			t.Errorf("its plan is of %s, or its id is taken", p.Engine)
		}
		q, right := lesson.Question, 0
		for _, choice := range q.Choices {
			if choice.Right {
				right++
			}
			if choice.Feedback == "" {
				t.Errorf("%q is not explained", choice.Text)
			}
		}
		for _, op := range p.Operators {
			if isRight, _ := q.Reply(op, 0); isRight {
				right++
			}
		}
		for _, note := range q.Feedback {
			if note.Operator != "" && figure.Find(p, note.Operator) == nil {
				t.Errorf("there is no operator %q", note.Operator)
			}
		}
		if q.Text == "" || right != 1 {
			t.Errorf("%q has %d right answers", q.Text, right)
		}
	})
}

// A change in how plans are read could renumber their operators, and leave a lesson pointing at another.
func TestLessonsPointAtWhatTheyTalkAbout(t *testing.T) {
	pictures := map[string]string{
		"trino-workers": "stored", "trino-stages": "redistribute", "trino-grouping": "two-stage",
		"trino-partitioned": "redistribute", "trino-broadcast": "broadcast", "trino-skew": "skew",
		"greenplum-workers": "gather", "greenplum-keys": "stored", "greenplum-motions": "broadcast",
		"greenplum-skew": "stored", "greenplum-fix": "broadcast",
		"redshift-workers": "stored", "redshift-keys": "colocated", "redshift-moving": "broadcast",
	}
	answers := map[string]string{
		"trino-stages": "ScanFilter", "trino-cause": "InnerJoin",
		"greenplum-workers": "Gather Motion", "greenplum-motions": "Redistribute Motion", "greenplum-cause": "Seq Scan",
		"redshift-keys": "DS_DIST_ALL_NONE", "redshift-cause": "DS_DIST_ALL_INNER",
	}
	eachLesson(t, func(t *testing.T, _ *course.Course, lesson *course.Lesson, p *plan.Plan) {
		var w markup.Writer
		lesson.WriteText(&w, p)
		_, rest, _ := strings.Cut(string(w.Raw()), `data-cluster="`)
		if kind, _, _ := strings.Cut(rest, `"`); kind != pictures[lesson.ID] {
			t.Errorf("its picture is %q", kind)
		}
		op := lesson.Question.Right([]*plan.Plan{p})
		if want := answers[lesson.ID]; (op == nil) != (want == "") || op != nil && !strings.Contains(op.Printed, want) {
			t.Errorf("its answer is not %q", want)
		}
	})
}

func TestEachFixRemovesTheFirstFinding(t *testing.T) {
	fixes := 0
	eachLesson(t, func(t *testing.T, _ *course.Course, lesson *course.Lesson, p *plan.Plan) {
		for _, choice := range lesson.Question.Choices {
			if choice.Plan == "" {
				continue
			}
			fixes++
			after, cause := analyzed.Plan(t, choice.Plan), p.Findings[0]
			remains := func(f *plan.Finding) bool { return f.Rule == cause.Rule && f.Alarms() }
			if after.Engine != p.Engine || slices.ContainsFunc(after.Findings, remains) {
				t.Errorf("%q leaves %s", choice.Text, cause.Rule)
			}
		}
	})
	if fixes != 7 {
		t.Errorf("%d fixes have a plan", fixes)
	}
}

func TestThePlaygroundBearsOutItsLesson(t *testing.T) {
	for words, want := range map[string][2]int{
		"orders=customer_id customers=customer_id": {0, 11},
		"orders=order_id customers=replicated":     {0, 5},
		"orders=order_id customers=city":           {18, 5},
	} {
		setup, err := cluster.ReadSetup(words + " hot=yes")
		if run := setup.Run(); err != nil || [2]int{run.JoinMoved, run.Busiest} != want {
			t.Errorf("%s: %d rows move, and the busiest worker has %d; %v", words, run.JoinMoved, run.Busiest, err)
		}
	}
}
