package rules

// The thresholds that the rules about dear rows and about waiting share.

// How many times the usual time for a row an operator must take. The better the evidence of a cause, the less.
const (
	slowPace    = 2
	unusualPace = 4
	extremePace = 8
)

const (
	// Any query has a largest part, so a finding that rests only on time must have this much of it to warn.
	dominantShare = 0.4

	noticeableMs = 50   // in less time, other load outweighs an operator's rows
	coldStartMs  = 300  // opening files and loading code can take this long
	longWaitMs   = 1000 // less is the ordinary cost of starting a query and scheduling its tasks
)
