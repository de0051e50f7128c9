package session

// What leaves the page: links and exports, perhaps redacted.

import (
	"fmt"
	"slices"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/wording"
)

// share gives the texts and the view that may leave the page, and says which plans those texts hold.
func share(c *call) error {
	shown, err := c.shared()
	if err != nil {
		return err
	}
	for i, name := range []string{"text", "after"}[:len(shown.texts)] {
		c.parts[name] = shown.texts[i]
	}
	c.parts["pictured"] = c.pictured()
	if hidden := c.hiddenPlans(); hidden > 0 {
		c.parts["others"] = c.describeOthers(hidden, shown.hiddenPlans())
	}
	return nil
}

// hiddenPlans counts the plans of the texts that are not shown.
func (c *call) hiddenPlans() int { return len(c.reports[0].Plans) + len(c.afterPlans()) - len(c.sides) }

func (c *call) describeOthers(hidden, included int) string {
	const holders = "The link, the plan text and the embed code"
	if included == 0 {
		return fmt.Sprintf("%s hold only what is shown, and leave out %s that you pasted.",
			holders, wording.Plural(hidden, "other plan"))
	}
	said := fmt.Sprintf("%s also hold %s that you pasted.", holders, wording.Plural(included, "other plan"))
	if !c.Whole {
		said += " Text in this form cannot be cut apart. To share one plan, paste it alone or tick Redact."
	}
	return said
}

// sharedRange says which plans of a text are shared: those that are shown, unless the user asks for all.
func (c *call) sharedRange(text int) (from, to int) {
	v := c.view
	switch {
	case c.Whole:
		return 0, len(c.reports[text].Plans)
	case text == 1:
		return v.AfterPlan, v.AfterPlan + 1
	case v.Pair:
		return v.Plan, v.Plan + 2
	}
	return v.Plan, v.Plan + 1
}

// narrow takes from one report the plans that are not shared, and keeps the view on the others.
func (c *call) narrow(reports []*planscope.Report, text int) {
	from, to := c.sharedRange(text)
	reports[text] = &planscope.Report{Schema: planscope.Schema, Plans: reports[text].Plans[from:to]}
	if text == 0 {
		c.view.Plan -= from
	} else {
		c.view.AfterPlan -= from
	}
}

// shared is the call with the texts that may leave the page.
func (c *call) shared() (*call, error) {
	c.forgetAttempt()
	if err := c.load(); err != nil { // without the plan that a choice brought
		return nil, err
	}
	if c.Redact {
		return c.outgoing()
	}
	texts, reports := slices.Clone(c.texts), slices.Clone(c.reports)
	for i, report := range c.reports {
		from, to := c.sharedRange(i)
		if to-from == len(report.Plans) {
			continue
		}
		if cut, ok := excerpt(texts[i], report.Plans, from, to, c.view.Engine); ok {
			texts[i], c.view.From = cut, 0
			c.narrow(reports, i)
		}
	}
	return c.with(texts, reports)
}

// outgoing is the call whose plans may leave the page: itself, or one with redacted texts, plans and view.
func (c *call) outgoing() (*call, error) {
	if !c.Redact {
		return c, nil
	}
	reports := slices.Clone(c.reports)
	for i := range reports {
		c.narrow(reports, i)
	}
	redacted, err := planscope.Redacted(reports...)
	if err != nil {
		return nil, err
	}
	c.redactView()
	return c.with(planscope.Redact(reports...), redacted)
}

// with returns a call about other texts, in the same view.
func (c *call) with(texts []string, reports []*planscope.Report) (*call, error) {
	other := &call{document: &document{texts: texts, reports: reports}, view: c.view, graphviz: c.graphviz}
	return other, other.choose(reports)
}

// redactView takes from the view what could hold a name.
func (c *call) redactView() {
	// Notes are prose, and a selection may be a table's name.
	c.view.Notes, c.view.From = nil, 0
	c.view.setQuestions(nil)
	c.view.Lesson = ""
	if c.selected() != nil {
		c.view.Selected = c.selected().ID
	} else if c.selectedStage() == nil {
		c.view.Selected = ""
	}
}
