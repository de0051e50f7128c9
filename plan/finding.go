package plan

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

// Level orders severities, from 0 for Info.
func (s Severity) Level() int {
	switch s {
	case Critical:
		return 2
	case Warning:
		return 1
	default:
		return 0
	}
}

// Finding is one thing that is wrong, or worth knowing.
type Finding struct {
	ID        string      `json:"id"`
	Rule      string      `json:"rule"`
	Severity  Severity    `json:"severity"`
	Operators []*Operator `json:"operators"` // empty for one about the whole query
	Headline  string      `json:"headline"`
	Evidence  string      `json:"evidence"`
	Lines     []int       `json:"lines"`               // that hold the evidence
	SQLLines  []Lines     `json:"sql_lines,omitempty"` // that its operators carry out
	Measured  bool        `json:"measured"`            // rests on actuals, not estimates
	Suspected bool        `json:"suspected,omitempty"` // the input does not prove the cause, so the first fix is a check
	Share     Figure      `json:"share,omitzero"`      // of the plan's work that a fix could save at most
	Saves     Figure      `json:"saves_ms,omitzero"`   // elapsed time that a fix could save at most
	Why       string      `json:"why"`
	Caveat    string      `json:"caveat,omitempty"` // what the plan cannot tell
	Fixes     []Fix       `json:"fixes,omitempty"`
	Cause     string      `json:"cause,omitempty"` // ID of the finding that explains this one
}

// Alarms reports whether the finding is a warning or worse.
func (f *Finding) Alarms() bool { return f.Severity != Info }

// Strength is something that went well.
type Strength struct {
	Kind      string      `json:"kind"`
	Message   string      `json:"message"`
	Operators []*Operator `json:"operators"`
}

// Health is what the verdict comes to.
type Health string

// The kinds of verdict.
const (
	Sick    Health = "sick"    // a finding warns, or the query failed
	Healthy Health = "healthy" // its work is accounted for
	Unclear Health = "unclear" // no finding warns, but the plan is incomplete, has no times, or is not explained
)

// Phase is one part of the elapsed time.
type Phase struct {
	Kind PhaseKind `json:"kind"`
	Time Figure    `json:"ms"`
}

// PhaseKind is what the time went to.
type PhaseKind string

// The phases, in the order in which they are listed.
const (
	Queueing    PhaseKind = "queueing"
	Planning    PhaseKind = "planning"
	Working     PhaseKind = "working"
	Waiting     PhaseKind = "waiting" // for storage, a free core, a slow worker or the client
	Unexplained PhaseKind = "unexplained"
)
