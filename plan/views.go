package plan

// What Redshift's system views tell beyond a plan's figures.

import "strings"

// History is what the views say of the statement that a plan is of.
type History struct {
	Database     string
	Written      []Table // the targets of its writes, which Redshift's plans do not show
	WritesHidden bool    // it is from an export that leaves out writes, or their targets
	LastLine     int     // of the rows; 0 if the plan came without any
}

// StepRows are the rows that a plan was drawn from, where it has no text of its own.
type StepRows interface {
	// Transcribe writes them again under another id, with no text of the user's but the names that rename returns.
	Transcribe(id int, rename func(Table) Table) string
}

// Alert is a problem that Redshift noticed while it ran the query.
type Alert struct {
	Kind     AlertKind `json:"kind"`
	Text     string    `json:"text"`
	Line     int       `json:"line"`
	Operator *Operator `json:"operator,omitempty"` // nil if the rows do not say where
}

// AlertKind is an alert's event, in the words of Amazon's guide.
type AlertKind string

// The kinds of alert.
const (
	StatisticsAlert   AlertKind = "Missing query planner statistics"
	NestedLoopAlert   AlertKind = "Nested Loop Join in the query plan"
	FilterAlert       AlertKind = "Very selective query filter"
	DeletedRowsAlert  AlertKind = "Scanned a large number of deleted rows"
	DistributionAlert AlertKind = "Distributed a large number of rows across the network"
	BroadcastAlert    AlertKind = "Broadcasted a large number of rows across the network"
	SerialAlert       AlertKind = "DS_DIST_ALL_INNER for Hash Join in the query plan"
	OtherAlert        AlertKind = "Another alert"
)

// OfPlan reports whether the alert is about how the query was planned, and not about what a step met.
func (k AlertKind) OfPlan() bool {
	return k == StatisticsAlert || k == NestedLoopAlert || k == SerialAlert
}

// AlertKindOf goes by an event's first words, since people select only its start.
func AlertKindOf(event string) AlertKind {
	const telling = 15
	for _, kind := range []AlertKind{
		StatisticsAlert, NestedLoopAlert, FilterAlert, DeletedRowsAlert, DistributionAlert, BroadcastAlert, SerialAlert,
	} {
		shared := min(len(event), len(kind))
		if shared >= telling && strings.EqualFold(event[:shared], string(kind[:shared])) {
			return kind
		}
	}
	return OtherAlert
}
