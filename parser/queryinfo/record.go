package queryinfo

// A record is stored in links and saved plans, so every line that is written here must stay readable.
// In each line, what can hold any text comes last.

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
)

const (
	title  = "Planscope query record, format "
	format = "1"
	end    = "End of the query record"

	sqlMargin = "  | "
	timesKey  = "Times since the query was submitted"
)

// The lines that an operator has here and not in EXPLAIN ANALYZE.
const (
	driversKey      = "Drivers"
	mostRowsLabel   = "Most input rows in one"
	mostMemoryLabel = "Most memory in one"
	partitionsKey   = "Partitions read"
	nullsKey        = "Null fraction"
	writtenKey      = "Written"
	filesLabel      = "Files"
	partitionsLabel = "Partitions"
)

// IsStart reports whether a line is the first of a record.
func IsStart(line string) bool { return strings.HasPrefix(line, title) }

// HoldsRecord reports whether a line of text, from its margin, starts a record.
func HoldsRecord(text string) bool { return IsStart(text) || strings.Contains(text, "\n"+title) }

// IsEnd reports whether a line is the last of a record.
func IsEnd(line string) bool { return strings.TrimRight(line, " \r\n") == end }

// NullsLine prints a detail of a scan.
func NullsLine(n plan.Nulls) string {
	return nullsKey + ": " + decimals(plan.Exactly(n.Fraction), 3, " of ") + n.Symbol
}

// Record prints what p knows of the query as a whole around body, which is its plan as text.
func Record(p *plan.Plan, body string) string {
	var text strings.Builder
	line := func(pairs ...string) {
		if joined := clauses(pairs...); joined != "" {
			text.WriteString(oneLine(joined) + "\n")
		}
	}
	text.WriteString(title + format + "\n")
	line("Query", p.Run.ID)
	line("State", string(p.State))
	line("Flavour", string(p.Flavour))
	if f := p.Failure; f != nil {
		line(failureClauses(f)...)
		line("Message", f.Message)
		var held []string
		for _, c := range f.Consumers {
			held = append(held, c.Name+" "+showSize(c.Bytes))
		}
		line("Top consumers", strings.Join(held, ", "))
	}
	line("Totals", clauses("Elapsed", showTime(p.Totals.Elapsed), "CPU", showTime(p.Totals.CPU),
		"CPU of failed tasks", showTime(p.Run.FailedCPU),
		"Peak memory", showSize(p.Totals.PeakMemory), "Peak memory of a task", showSize(p.Run.TaskMemory)))
	line("Retry policy", p.Run.RetryPolicy)
	for _, s := range p.Run.Settings {
		line("Setting", s.Name+" = "+s.Value)
	}
	for _, notice := range p.Notices {
		line("Notice", notice.Message)
	}
	for sql := range strings.Lines(strings.ReplaceAll(p.SQL, "\r", "")) {
		text.WriteString(sqlMargin + oneLine(strings.ReplaceAll(strings.TrimRight(sql, " \t\n"), "\t", inset)) + "\n")
	}
	text.WriteString("\n" + body + "\n" + timesKey + "\n")
	if p.Timeline != nil {
		for _, period := range p.Timeline.Periods {
			line("Period", string(period.Kind), "From", showMoment(period.Start), "To", showMoment(period.End))
		}
		for _, track := range p.Timeline.Tracks {
			line("Stage", track.Stage.ID, "Outcome", string(track.Outcome))
			for _, t := range track.Tasks {
				text.WriteString(inset)
				line(taskClauses(t)...)
			}
		}
	}
	return text.String() + end + "\n"
}

func failureClauses(f *plan.Failure) []string {
	limit, stage, operator := showSize(f.Limit), "", ""
	if f.Kind == plan.TimedOut {
		limit = showTime(f.Limit)
	}
	if f.Stage != nil {
		stage = f.Stage.ID
	}
	if f.Operator != nil {
		operator = strconv.Itoa(f.Operator.Index + 1)
	}
	return []string{
		"Failure", string(f.Kind), "Code", f.Code, "Limit", limit, "Held by operator", operator,
		"Raised in stage", stage, "Task", f.Task, "Node", f.Node,
	}
}

func taskClauses(t plan.Task) []string {
	moment := func(ms float64) string {
		if t.End == 0 { // it has no times
			return ""
		}
		return showMoment(ms)
	}
	return []string{
		"Task", cmp.Or(t.ID, "?"), "Attempt", showCount(positive(plan.Exactly(float64(t.Attempt)))),
		"Outcome", string(t.Outcome), "Error", t.Error,
		"From", moment(t.Start), "To", moment(t.End), "Idle", moment(t.Idle),
		"Rows", showCount(t.Rows), "CPU", showTime(t.CPU), "Scheduled", showTime(t.Scheduled),
		"Memory", showSize(t.Memory), "Full GC", showTime(t.GC), "Node", t.Node,
	}
}
