package rules

import (
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var queryFailed = &analyzer.Rule{
	ID: "query-failed", Title: "The query failed",
	Answer: analyzer.Failure,
	Why:    "Its figures are those of the work done until then.",
	When: "Reported when the record of a query shows any error other than running out of memory or being " +
		"cancelled. It is always critical.",
	Engines: trinoOnly,
	Run: func(a *pass) {
		if failure := a.Failure; failure != nil && failure.Kind != plan.OutOfMemory && failure.Kind != plan.Cancelled {
			a.Report(suspect{Standing: analyzer.Fatal, Explain: func() *finding { return explainFailure(failure) }})
		}
	},
}

func explainFailure(failure *plan.Failure) *finding {
	message := "“" + wording.Shorten(failure.Message, longestMessage) + "”"
	var f *finding
	switch failure.Kind {
	case plan.TimedOut:
		f = say(true, "the query reached its time limit%s", ofLimit(failure.Limit.Duration(), failure.Limit)).
			Fix("Make the step that holds the work cheaper, or raise the limit if the query must do all of it.")
	case plan.OverLimit:
		f = say(true, "the query passed a limit: %s", message).
			Fix("Read or write less in one statement, or ask for that limit to be raised.")
	case plan.NodeLost:
		f = say(true, "the query failed because a worker was lost").
			Fix("Run it again. If it fails the same way, look in that worker's log for a crash or a lack of memory.")
	case plan.SourceFailed:
		f = say(true, "the query failed in its storage or source database: %s", message).
			Fix("Check that source and its files; the plan is not at fault.")
	case plan.BadQuery:
		f = say(true, "the query failed on its SQL or its data: %s", message).
			Fix("Correct the expression or the rows that the message names.")
	default:
		f = say(true, "the query failed: %s", message).Fix("Look up the error in the coordinator's log.")
	}
	return describeError(f, failure)
}

const longestMessage = 160

func ofLimit(words string, limit plan.Figure) string {
	if !limit.Known() {
		return ""
	}
	return " of " + words
}

func describeError(f *finding, failure *plan.Failure) *finding {
	where := ""
	if failure.Stage != nil {
		where = ", raised in " + failure.Stage.Name
	}
	if failure.Node != "" {
		where += " on " + failure.Node
	}
	return f.At(failure.Line).Because("The error is %s%s.", failure.Code, where)
}
