package planscope_test

// The links in testdata/stored must open in every later release. The browser's tests cover unpacking them.

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/session"
)

type link struct {
	Text, After string
	View        json.RawMessage
}

func storedLink(t *testing.T, name string) (l link) {
	t.Helper()
	packed := strings.TrimPrefix(strings.TrimSpace(plantest.File(t, "stored/"+name)), "v1.")
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&l)
	}
	if err != nil {
		t.Fatal(name, err)
	}
	return l
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestEveryFieldOfAViewIsStoredAndReadBack(t *testing.T) {
	stored := map[string]any{}
	for _, name := range []string{"v1", "timeline-v1", "exercise-v1", "choices-v1", "questions-v1", "lesson-v1"} {
		view := storedLink(t, name).View
		again, err := json.Marshal(decode[session.View](t, view))
		fields := decode[map[string]any](t, view)
		if diff := cmp.Diff(fields, decode[map[string]any](t, again)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		maps.Copy(stored, fields)
	}
	for field := range reflect.TypeFor[session.View]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); stored[name] == nil {
			t.Errorf("no link in testdata/stored has %q; add a new one that does", name)
		}
	}
}

func openLink(t *testing.T, l link, view session.View) session.Parts {
	t.Helper()
	server := &session.Server{Graphviz: graphviz.Layout}
	response, parts := server.Handle(session.Request{Action: "open", Side: -1, View: view}, []string{l.Text})
	if response.Error != "" {
		t.Fatal(response.Error)
	}
	return parts
}

// drawn lists the operators that have a card.
func drawn(graph string) string {
	var ids []string
	for _, match := range regexp.MustCompile(`data-operator="(\d+)"`).FindAllStringSubmatch(graph, -1) {
		ids = append(ids, match[1])
	}
	return strings.Join(ids, " ")
}

func TestAStoredTimelineKeepsItsZoomTracksAndFolds(t *testing.T) {
	l := storedLink(t, "timeline-v1")
	parts := openLink(t, l, decode[session.View](t, l.View))
	for _, want := range []string{"Show the whole query", `aria-expanded="true" aria-label="Tasks of Fragment 2"`} {
		if !strings.Contains(parts["pane"], want) {
			t.Errorf("the timeline lacks %s", want)
		}
	}
	if got := drawn(parts["graph0"]); got != "4 5 6 7 8 9 10 11 12 13 14" {
		t.Errorf("operators %s are drawn", got)
	}
}

func TestAStoredExerciseKeepsItsPairStepAndFolds(t *testing.T) {
	l := storedLink(t, "exercise-v1")
	view := decode[session.View](t, l.View)
	if side := openLink(t, l, view)["side"]; !strings.Contains(side, "Step 2 of 6") {
		t.Error(side)
	}
	view.Step, view.Finding = 0, "" // which unfold their operators
	parts := openLink(t, l, view)
	if before, after := drawn(parts["graph0"]), drawn(parts["graph1"]); before != "1 2 3" || after != "1 2" {
		t.Errorf("operators %s are drawn before, and %s after", before, after)
	}
}

func TestAddedSQLIsReadBack(t *testing.T) {
	plans := analyzed.Report(t, plantest.File(t, "stored/added-sql-v1")).Plans
	want := []string{"select *\n\nfrom shop.orders -- the large ones\nwhere total > 100", "select * from refunds;"}
	if diff := cmp.Diff(want, []string{plans[0].SQL, plans[1].SQL}); diff != "" || !plans[0].Bound() || !plans[1].Bound() {
		t.Error(diff, plans[0].Notices, plans[1].Notices)
	}
}

func TestAStoredChoiceBringsItsPlan(t *testing.T) {
	l := storedLink(t, "choices-v1")
	view := decode[session.View](t, l.View)
	parts := openLink(t, l, view)
	if !strings.Contains(parts["side"], ">Right. It reads one row.<") || !strings.Contains(parts["graph1"], "Index Scan") {
		t.Error(parts["side"], parts["graph1"])
	}
	view.Choice = 1
	parts = openLink(t, l, view)
	if !strings.Contains(parts["side"], ">No. Try another.<") || parts["graph1"] != "" {
		t.Error(parts["side"], parts["graph1"])
	}
}

func TestStoredQuestionsAreAskedInTurn(t *testing.T) {
	l := storedLink(t, "questions-v1")
	view := decode[session.View](t, l.View)
	for asked, want := range map[int]string{
		0: "How many segments", 1: "Right: Seq Scan on shops. It has no input.", 9: "Question 2 of 2",
	} {
		view.Asked = asked
		if side := openLink(t, l, view)["side"]; !strings.Contains(side, want) {
			t.Errorf("question %d: %s", asked, side)
		}
	}
}

func TestAStoredLessonOpensAsThatLesson(t *testing.T) {
	l := storedLink(t, "lesson-v1")
	side := openLink(t, l, decode[session.View](t, l.View))["side"]
	if !strings.Contains(side, "Where a row is stored") || !strings.Contains(side, ">All three<") {
		t.Error(side)
	}
}
