// Package session is the page's logic. The page sends what the user did and the view it has; it gets back
// the new view and the HTML of the parts that changed. What is kept here is only a cache, because the page
// restarts the Worker to cancel work or to get memory back.
package session

import (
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
	Side         int               `json:"side,omitempty"`      // of a comparison: which plan the selection and tables are of
	Tab          string            `json:"tab,omitempty"`       // graph, timeline, outline, totals, flame, text or changes
	Metric       plan.Metric       `json:"metric,omitempty"`
	Sideways     bool              `json:"sideways,omitempty"`
	Upright      bool              `json:"upright,omitempty"` // with neither direction, the one that fits
	Expand       graph.Expand      `json:"expand,omitempty"`
	Folds        []map[string]bool `json:"folds,omitempty"`    // by side
	Selected     string            `json:"selected,omitempty"` // an operator's id, table or name, or "s" and a stage's id
	Finding      string            `json:"finding,omitempty"`
	Step         int               `json:"step,omitempty"` // of the walk-through, from 1
	Sort         string            `json:"sort,omitempty"`
	From         int               `json:"from,omitempty"` // the row or line that a long table or text shows
	HideFindings bool              `json:"hideFindings,omitempty"`
	Notes        []figure.Note     `json:"notes,omitempty"`
	Question     figure.Question   `json:"question,omitzero"`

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
	return figure.Authored{HideFindings: v.HideFindings, Notes: v.Notes, Question: v.Question}
}

// Request is one thing that the user did.
type Request struct {
	Key      string `json:"key"` // of the element
	Action   string `json:"action"`
	Argument string `json:"argument"`
	Side     int    `json:"side"`   // of the control, or -1 if it has none
	Redact   bool   `json:"redact"` // for sharing and exports
	Dark     bool   `json:"dark"`
	Search   string `json:"search"` // what is in the search box; links do not store it
	View     View   `json:"view"`
	Bytes    []byte `json:"-"` // of a workload's files; they travel beside the JSON, which is slow to read

	Width  float64 `json:"width"` // of the room for one picture, in pixels; 0 if unknown
	Height float64 `json:"height"`
}

// Response is the answer, apart from its Parts.
type Response struct {
	Error  string   `json:"error,omitempty"`
	Offer  string   `json:"offer,omitempty"`  // a help topic that goes with the error
	Line   int      `json:"line,omitempty"`   // that the error is about, from 1
	Side   int      `json:"side,omitempty"`   // the text that the error is about
	Titles []string `json:"titles,omitempty"` // a short name for each text's plan
	View   View     `json:"view"`
	Graphs []Graph  `json:"graphs,omitempty"` // if they were laid out anew
	Marks  []Mark   `json:"marks,omitempty"`
	Focus  []Mark   `json:"focus,omitempty"` // to bring into sight
}

// Mark is a class to put on an element of a graph.
type Mark struct {
	Side     int    `json:"side"`
	Selector string `json:"selector"`
	Class    string `json:"class"`
}

// Parts are the long strings of an answer by name: the HTML of a region, a file, a lesson's text.
// They travel beside the JSON so that they need no escaping.
type Parts map[string]string
