package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
)

// Server answers all the elements of a page.
type Server struct {
	Graphviz  graph.Graphviz
	documents map[string]*document
	workloads workloads
}

// call is one request being answered.
type call struct {
	*document
	Request
	response Response
	graphviz graph.Graphviz
	view     *View // the new one
	parts    Parts
}

// Handle answers a request. texts replace the element's earlier ones, unless they are nil.
func (s *Server) Handle(request Request, texts []string) (response Response, parts Parts) {
	if request.Action == "workload" {
		return s.workloads.handle(request, s.Graphviz)
	}
	if s.documents == nil {
		s.documents = map[string]*document{}
	}
	if texts != nil || s.documents[request.Key] == nil {
		s.documents[request.Key] = &document{texts: slices.Clone(texts)}
	}
	c := &call{document: s.documents[request.Key], Request: request, graphviz: s.Graphviz, parts: Parts{}}
	c.response.View = request.View
	c.view = &c.response.View
	switch request.Action {
	case "rehearse":
		s.rehearse(c.number())
		fallthrough
	case "close":
		delete(s.documents, request.Key)
		return c.response, nil
	}
	if err := c.answer(); err != nil {
		return c.refusal(err), nil
	}
	c.addStyle()
	return c.response, c.parts
}

func (c *call) refusal(err error) Response {
	message := err.Error()
	response := Response{View: c.View, Error: strings.ToUpper(message[:1]) + message[1:] + ".", Side: c.response.Side}
	if c.response.Joins {
		response.Joins = true
		response.Error += " What you pasted will join the plan that you paste next."
	}
	if errors.Is(err, views.ErrNoPlan) || errors.Is(err, views.ErrNoRows) {
		response.Offer = "actuals"
	}
	if atLine, ok := errors.AsType[*plan.LineError](err); ok {
		response.Line = atLine.Line
	}
	return response
}

func (c *call) answer() error {
	if query, ok := standalone[c.Action]; ok {
		return query(c)
	}
	// "open" may bring the engine that was set by hand before one of the texts was replaced.
	if c.Action == "open" && c.Argument != "" {
		c.view.Engine = sharedEngine(c.texts, plan.Engine(c.Argument))
	}
	if err := c.load(); err != nil {
		return err
	}
	if query, ok := queries[c.Action]; ok {
		return query(c)
	}
	action, ok := actions[c.Action]
	if !ok {
		return fmt.Errorf("there is no action %q", c.Action)
	}
	if c.Side >= 0 && c.Side < len(c.sides) && c.Side != c.view.Side {
		c.view.Side, c.view.Selected, c.view.Finding, c.view.Step, c.view.From = c.Side, "", "", 0, 0
	}
	action(c)
	if err := c.load(); err != nil {
		return err
	}
	c.finishLesson()
	return c.render()
}
