package redact

// What Redshift's system views add to a plan, other than lines of figures.

import (
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// stepRows prints a plan that was drawn from steps alone. id tells it from the others in its text.
func (w *printer) stepRows(id int) {
	w.text.WriteString(w.plan.StepRows.Transcribe(id, w.Table))
}

func isAlert(d plan.Detail) bool { return d.Key == views.AlertKey || d.Key == views.QueryAlertKey }

// alert keeps only an alert's kind.
func alert(d plan.Detail) string { return d.Key + ": " + string(plan.AlertKindOf(d.Value)) }
