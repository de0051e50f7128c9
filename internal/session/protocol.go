// Package session is the page's logic. The page sends what the user did and the view it has; it gets back
// the new view and the HTML of the parts that changed. What is kept here is only a cache, because the page
// restarts the Worker to cancel work or to get memory back.
package session

// Request is one thing that the user did.
type Request struct {
	Key      string `json:"key"` // of the element
	Action   string `json:"action"`
	Argument string `json:"argument"`
	Side     int    `json:"side"`            // of the control, or -1 if it has none
	Redact   bool   `json:"redact"`          // for sharing and exports
	Whole    bool   `json:"whole,omitempty"` // share the plans of a paste that are not shown too
	Dark     bool   `json:"dark"`
	Search   string `json:"search"`           // what is in the search box; links do not store it
	Passed   string `json:"passed,omitempty"` // the ids of the lessons that the student has passed, between spaces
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
	Name   string   `json:"name,omitempty"`   // that its tool gave the last of them; it comes with Titles
	Joins  bool     `json:"joins,omitempty"`  // the text that the error is about is no plan, but can join one
	Joined *Joined  `json:"joined,omitempty"`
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
