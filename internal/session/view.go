package session

import (
	"maps"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/timeline"
)

// View is what the user has chosen to see. Links and saved plans store it, so a field's name and meaning
// may never change without a new format version.
type View struct {
	Engine       plan.Engine       `json:"engine,omitempty"`
	Plan         int               `json:"plan,omitempty"`      // index, where a paste has several
	AfterPlan    int               `json:"afterPlan,omitempty"` // the same, of the paste to compare with
	Pair         bool              `json:"pair,omitempty"`      // compare that plan with the next of the same paste
	Side         int               `json:"side,omitempty"`      // of a comparison, that the selection is in
	Tab          string            `json:"tab,omitempty"`       // one of call.tabs
	Metric       plan.Metric       `json:"metric,omitempty"`
	Sideways     bool              `json:"sideways,omitempty"`
	Upright      bool              `json:"upright,omitempty"` // with neither direction, the one that fits
	Expand       graph.Expand      `json:"expand,omitempty"`
	Folds        []map[string]bool `json:"folds,omitempty"`    // by side
	Selected     string            `json:"selected,omitempty"` // see figure.Find; or "s" and a stage's id
	Finding      string            `json:"finding,omitempty"`
	Step         int               `json:"step,omitempty"` // of the walk-through, from 1
	Sort         string            `json:"sort,omitempty"`
	From         int               `json:"from,omitempty"` // the row or line that a long table or text shows
	HideFindings bool              `json:"hideFindings,omitempty"`
	Revealed     bool              `json:"revealed,omitempty"` // the reader undid HideFindings
	Notes        []figure.Note     `json:"notes,omitempty"`
	Question     figure.Question   `json:"question,omitzero"`
	More         []figure.Question `json:"moreQuestions,omitempty"`
	Asked        int               `json:"asked,omitempty"`  // the index of the question that is shown
	Choice       int               `json:"choice,omitempty"` // that the reader took of the question's, from 1
	Lesson       string            `json:"lesson,omitempty"` // the id of the course's lesson that this is

	// These are a timeline.State.
	Tracks   map[string]int `json:"tracks,omitempty"`
	TaskSort string         `json:"taskSort,omitempty"`
	Zoom     string         `json:"zoom,omitempty"`
}

func (v *View) timeline() timeline.State {
	return timeline.State{Open: v.Tracks, Sort: v.TaskSort, Zoom: v.Zoom}
}

func (v *View) setTimeline(s timeline.State) { v.Tracks, v.TaskSort, v.Zoom = s.Open, s.Sort, s.Zoom }

func (v *View) authored() figure.Authored {
	return figure.Authored{HideFindings: v.HideFindings, Notes: v.Notes, Question: v.Question, More: v.More}
}

// asking returns the question that is shown.
func (v *View) asking() figure.Question { return v.authored().Asking(v.Asked) }

func (v *View) setQuestions(questions []figure.Question) {
	v.Question, v.More, v.Asked = figure.Question{}, nil, 0
	if len(questions) > 0 {
		v.Question, v.More = questions[0], questions[1:]
	}
}

func (v *View) samePlans(other *View) bool {
	return v.Engine == other.Engine && v.Plan == other.Plan && v.AfterPlan == other.AfterPlan && v.Pair == other.Pair &&
		v.chosenPlan() == other.chosenPlan()
}

// chosenPlan is the text of the plan that comes with the reader's choice, if any does.
func (v *View) chosenPlan() string { return v.asking().Choice(v.Choice).Plan }

func (v *View) folds(side int) map[string]bool {
	if side < len(v.Folds) && len(v.Folds[side]) > 0 {
		return v.Folds[side]
	}
	return nil
}

// setFolds leaves the request's own view as it was, since the two are compared afterwards.
func (v *View) setFolds(side int, open bool, keys ...string) {
	if len(keys) == 0 {
		return
	}
	folds := []map[string]bool{{}, {}}
	for i := range folds {
		maps.Copy(folds[i], v.folds(i))
	}
	for _, key := range keys {
		folds[side][key] = open
	}
	v.Folds = folds
}
