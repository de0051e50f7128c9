package session

import (
	"slices"
	"testing"
)

// Nothing reports a rehearsal's errors, so a lesson that was renamed would only make first pastes slower.
func TestEveryRehearsedLessonExists(t *testing.T) {
	for _, id := range slices.Concat(smallLessons, largeLessons) {
		response, parts := (&Server{}).Handle(Request{Action: "lesson", Argument: id}, nil)
		if parts["text"] == "" {
			t.Errorf("%s: %s", id, response.Error)
		}
	}
}
