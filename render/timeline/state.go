package timeline

import (
	"maps"
	"strconv"
	"strings"
)

// State is what the user has chosen to see. Links store it, so a field's meaning must not change.
type State struct {
	// Open has, by a track's name, the page of its tasks that is shown, from 1, or 0 if the user closed it.
	Open map[string]int
	Sort string // the heading of the column that orders tasks
	Zoom string // a track's name, or execution
}

// execution is the zoom that leaves out queueing and planning.
const execution = "execution"

// After returns the state that a control's argument leads to: "sort:COLUMN", "zoom:TRACK" or "PAGE:TRACK".
func (s State) After(argument string) State {
	verb, subject, _ := strings.Cut(argument, ":")
	open := map[string]int{}
	maps.Copy(open, s.Open)
	switch verb {
	case "zoom":
		s.Zoom = subject
	case "sort":
		s.Sort = subject
		for name, page := range open {
			open[name] = min(page, 1)
		}
	default:
		open[subject], _ = strconv.Atoi(verb)
	}
	s.Open = open
	return s
}
