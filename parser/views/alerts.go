package views

// Redshift's own alerts, from STL_ALERT_EVENT_LOG or from the column "alert" of SYS_QUERY_DETAIL.

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/grid"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

// The keys of the details that hold an alert. One for which Redshift named no step or table goes under a plan's root.
const (
	AlertKey      = "Alert"
	QueryAlertKey = "Query alert"
)

type alert struct {
	text  string
	table string // that it is about, if the rows tell
	line  int
}

func readAlerts(row grid.Row) (alerts []alert) {
	text := strings.Join(strings.Fields(row.Text(alertText...)), " ")
	parts := []string{text}
	if !row.Has("event") { // a step's alerts share one cell
		parts = scan.Split(strings.ReplaceAll(text, ";", ","), ",")
	}
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		// Each slice adds its own counts to the event, and the guide's examples cut it short.
		if kind := plan.AlertKindOf(part); kind != plan.OtherAlert {
			part = string(kind)
		} else if solution := row.Text("solution"); solution != "" {
			part += ". " + strings.Join(strings.Fields(solution), " ")
		}
		const longest = 300
		alerts = append(alerts, alert{wording.Shorten(part, longest), readLabel(row).Table.Name, row.Line})
	}
	return alerts
}

// addAlerts keeps one of each alert, and no more than anybody reads.
func addAlerts(alerts, more []alert) []alert {
	const most = 50
	for _, a := range more {
		known := slices.ContainsFunc(alerts, func(b alert) bool { return a.text == b.text && a.table == b.table })
		if !known && len(alerts) < most {
			alerts = append(alerts, a)
		}
	}
	return alerts
}

func (a alert) detail(key string) plan.Detail {
	return plan.Detail{Key: key, Value: a.text, Line: a.line}
}
