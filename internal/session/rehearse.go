package session

// rehearsed has each engine, and between its plans most of the code that a paste runs.
var rehearsed = []string{"motions", "skew", "ds-moving", "no-pruning", "join-explosion", "spill"}

// rehearse opens a lesson, so that the browser has compiled the code before a paste needs it. Every other round
// has so little room that the picture must be summarised, as a large plan's is.
func (s *Server) rehearse(round int) {
	_, lesson := s.Handle(Request{Action: "lesson", Argument: rehearsed[round%len(rehearsed)]}, nil)
	open := Request{Action: "open", Width: 400, Height: 300}
	if round%2 == 1 {
		open.Width, open.Height = 1040, 640
	}
	s.Handle(open, []string{lesson["text"]})
}
