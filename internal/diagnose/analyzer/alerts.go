package analyzer

// An engine's own alert is evidence for the findings of the rule that names its kind.

import (
	"slices"

	"github.com/planscope/planscope/plan"
)

// supports reports whether an alert is evidence for a finding. It is about a step, which for an exchange may be on
// either side.
func supports(alert plan.Alert, c *inquiry) bool {
	op := alert.Operator
	near := func(marked *plan.Operator) bool { return marked == op || marked == op.Consumer && op.Sent != nil }
	return alert.Kind == c.rule.Alert && (op == nil || alert.Kind.OfPlan() || slices.ContainsFunc(c.marked, near))
}

// Cited reports whether an earlier rule's finding has the alert for evidence. A note that rests on estimates does not
// count, since the alert is measured.
func (a *Pass) Cited(alert plan.Alert) bool {
	return slices.ContainsFunc(a.cases, func(c *inquiry) bool {
		return supports(alert, c) && (a.Timed || c.severity != plan.Info)
	})
}

// Cite adds an alert to a finding's evidence.
func (a *Pass) Cite(f *Finding, alert plan.Alert) {
	f.Because("%s raised the alert “%s”.", a.Profile.Name, alert.Text).At(alert.Line)
}

func (a *Pass) citeAlerts(f *Finding, c *inquiry) {
	at := slices.IndexFunc(a.Alerts, func(alert plan.Alert) bool { return supports(alert, c) })
	if at >= 0 {
		a.Cite(f, a.Alerts[at])
	}
}
