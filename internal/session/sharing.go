package session

// What leaves the page: links and exports, perhaps redacted.

import (
	"github.com/planscope/planscope"
	"github.com/planscope/planscope/render/figure"
)

// redactView takes from the view what could hold a name, and returns the redacted texts.
func (c *call) redactView() []string {
	// Notes are prose, and a selection may be a table's name.
	c.view.Notes, c.view.Question, c.view.From = nil, figure.Question{}, 0
	if c.selected() != nil {
		c.view.Selected = c.selected().ID
	} else if c.selectedStage() == nil {
		c.view.Selected = ""
	}
	return planscope.Redact(c.reports...)
}

// share gives the texts and the view that may leave the page.
func share(c *call) error {
	texts := c.texts
	if c.Redact {
		texts = c.redactView()
	}
	for i, name := range []string{"text", "after"}[:len(texts)] {
		c.parts[name] = texts[i]
	}
	c.parts["pictured"] = c.pictured()
	return nil
}

// outgoing is the call as it may leave the page: itself, or with redacted texts, plans and view.
func (c *call) outgoing() (*call, error) {
	if !c.Redact {
		return c, nil
	}
	reports, err := planscope.Redacted(c.reports...)
	if err != nil {
		return nil, err
	}
	texts := c.redactView()
	shown := &call{document: &document{texts: texts, reports: reports}, view: c.view, graphviz: c.graphviz}
	return shown, shown.choose(reports)
}
