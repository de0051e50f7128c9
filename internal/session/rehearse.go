package session

import "github.com/planscope/planscope/render/graph"

// Between them, the small lessons have each engine and most of the code that a paste runs. A browser optimizes
// only code that has run for long, which takes the large ones.
var (
	smallLessons = []string{"motions", "skew", "ds-moving", "no-pruning", "join-explosion", "spill"}
	largeLessons = []string{"repeated-join", "repeated-cte"}
)

// rehearse opens a lesson, so that the browser has compiled the code before a paste needs it.
func (s *Server) rehearse(round int) {
	id := largeLessons[round%len(largeLessons)]
	if round < len(smallLessons) {
		id = smallLessons[round]
	}
	_, lesson := s.Handle(Request{Action: "lesson", Argument: id}, nil)
	open := Request{Action: "open", Width: 1040, Height: 640}
	if round%3 == 0 {
		open.View.Expand = graph.All
	}
	s.Handle(open, []string{lesson["text"]})
}
