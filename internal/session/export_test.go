package session

import "github.com/planscope/planscope/render/graph"

// Draw renders a view from nothing. Unlike "open", it does not unfold the way to the selection.
func Draw(graphviz graph.Graphviz, texts []string, view View) (View, Parts, error) {
	c := &call{document: &document{texts: texts}, graphviz: graphviz, view: &view, parts: Parts{}}
	c.Action = "open"
	if err := c.load(); err != nil {
		return view, nil, err
	}
	err := c.render()
	return view, c.parts, err
}
