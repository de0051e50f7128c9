package queryinfo

import (
	"errors"
	"slices"
	"strings"

	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/parser/trino"
	"github.com/planscope/planscope/plan"
)

var (
	errNewer  = errors.New("this query record was made by a later release of Planscope; open it with that one")
	errJoined = errors.New("this query record has lost its line breaks; copy it again, or open the query's JSON")
	errNoBody = errors.New("the query record is cut off before its plan; open the query's JSON again")
)

// reader holds what a record's lines say until there are stages and operators to tie it to.
type reader struct {
	*plan.Plan
	stateLine       int
	flavour         plan.Flavour
	totals, failure string
	sql             []string
	stages          map[string]*plan.Stage
}

// Read fills in p from the record that lines start with, and returns the number of lines that it used.
func Read(p *plan.Plan, lines []plan.Line) (used int, err error) {
	switch version, after := scan.Digits(strings.TrimPrefix(lines[0].Text, title)); {
	case version == "" || after != "":
		return 0, plan.AtLine(lines[0].Number, errJoined)
	case version != format:
		return 0, plan.AtLine(lines[0].Number, errNewer)
	}
	used = 1 + slices.IndexFunc(lines[1:], func(line plan.Line) bool { return IsEnd(line.Text) || IsStart(line.Text) })
	if used == 0 {
		used = len(lines)
	}
	rest := lines[1:used]
	if used < len(lines) && IsEnd(lines[used].Text) {
		used++
	} else {
		p.NotifyLoss(lines[used-1].Number, "The query record is cut off here.")
	}

	r := &reader{Plan: p, stateLine: lines[0].Number, stages: map[string]*plan.Stage{}}
	p.Run, p.Timeline = &plan.Run{Line: lines[0].Number}, &plan.Timeline{}
	for ; len(rest) > 0 && (rest[0].Text == "" || rest[0].Text[0] == '|' || !trino.Starts(rest)); rest = rest[1:] {
		r.headLine(rest[0])
	}
	times := slices.IndexFunc(rest, func(line plan.Line) bool {
		return line.Text == timesKey && line.Indent == lines[0].Indent
	})
	if times < 0 {
		times = len(rest)
	}
	if times == 0 {
		return 0, errNoBody
	}
	planned, err := trino.Read(p, rest[:times], func([]plan.Line) bool { return false })
	if err != nil {
		return 0, err
	}
	for _, s := range p.Stages {
		r.stages[s.ID] = s
	}
	for _, line := range rest[planned:] {
		r.tailLine(line)
	}
	r.finish()
	return used, nil
}

func (r *reader) headLine(line plan.Line) {
	if sql, ok := strings.CutPrefix(line.Text, "|"); ok {
		r.sql = append(r.sql, strings.TrimPrefix(sql, " "))
		return
	}
	switch d := scan.Detail(line); {
	case line.Text == "":
	case d.Key == "Query":
		r.Run.ID = d.Value
	case d.Key == "State":
		r.State, r.stateLine = oneOf(d.Value, plan.Finished, plan.Failed, plan.Running), d.Line
	case d.Key == "Flavour":
		r.flavour = oneOf(d.Value, plan.Athena, plan.Presto)
	case d.Key == "Failure":
		r.Failure, r.failure = &plan.Failure{Line: d.Line}, line.Text
	case d.Key == "Message" && r.Failure != nil:
		r.Failure.Message = d.Value
	case d.Key == "Top consumers" && r.Failure != nil:
		r.Failure.Consumers = consumers(d.Value, " ")
	case d.Key == "Totals":
		r.totals, r.Run.Line = d.Value, d.Line
	case d.Key == "Retry policy":
		r.Run.RetryPolicy = oneOf(d.Value, "TASK", "QUERY")
	case d.Key == "Setting":
		name, value, _ := strings.Cut(d.Value, " =")
		r.Run.Settings = append(r.Run.Settings, plan.Setting{Name: name, Value: strings.TrimSpace(value), Line: d.Line})
	case d.Key == "Notice":
		r.Notify(d.Line, d.Value)
	default:
		scan.NotifyStray(r.Plan, line)
	}
}

// oneOf returns text if it is one of the values, since an edited record must not bring in others.
func oneOf[T ~string](text string, values ...T) T {
	if slices.Contains(values, T(text)) {
		return T(text)
	}
	return ""
}

func readOutcome(text string) plan.Outcome {
	return oneOf(clauseWord(text, "Outcome"), plan.Unfinished, plan.Stopped, plan.Broken)
}

func readSpan(text string) plan.Span {
	return plan.Span{Start: scan.Duration(clause(text, "From")).Value, End: scan.Duration(clause(text, "To")).Value}
}

func (r *reader) tailLine(line plan.Line) {
	t, text := r.Timeline, line.Text
	period := oneOf(clauseWord(text, "Period"), plan.Queueing, plan.Planning, plan.Finishing)
	switch key := scan.Detail(line).Key; {
	case text == "" || text == timesKey:
	case key == "Period" && period != "":
		t.Periods = append(t.Periods, plan.Period{Kind: period, Span: readSpan(text)})
	case key == "Stage":
		t.Tracks = append(t.Tracks, &plan.Track{Stage: r.stages[clauseWord(text, "Stage")], Outcome: readOutcome(text)})
	case key == "Task" && len(t.Tracks) > 0:
		track := t.Tracks[len(t.Tracks)-1]
		track.Tasks = append(track.Tasks, readTask(text))
	default:
		scan.NotifyStray(r.Plan, line)
	}
}

func readTask(line string) plan.Task {
	text, node, _ := strings.Cut(line, ", Node: ")
	const mostAttempts = 1e6
	return plan.Task{
		ID: clauseWord(text, "Task"), Attempt: int(min(clauseCount(text, "Attempt").Value, mostAttempts)), Node: node,
		Outcome: readOutcome(text), Error: clauseWord(text, "Error"),
		Span: readSpan(text), Idle: scan.Duration(clause(text, "Idle")).Value,
		Rows: clauseCount(text, "Rows"), Memory: scan.Bytes(clause(text, "Memory")),
		CPU: scan.Duration(clause(text, "CPU")), Scheduled: scan.Duration(clause(text, "Scheduled")),
		GC: scan.Duration(clause(text, "Full GC")),
	}
}

func (r *reader) finish() {
	r.SQL = strings.TrimSpace(strings.Join(r.sql, "\n"))
	measured := func(s *plan.Stage) bool { return s.InputRows.Known() }
	r.Analyzed = r.Analyzed || slices.ContainsFunc(r.Stages, measured)
	if r.flavour != "" {
		r.Flavour = r.flavour
	}
	r.Totals.Elapsed = scan.Duration(clause(r.totals, "Elapsed")).Or(r.Totals.Elapsed)
	r.Totals.CPU = scan.Duration(clause(r.totals, "CPU")).Or(r.Totals.CPU)
	r.Totals.PeakMemory = scan.Bytes(clause(r.totals, "Peak memory"))
	r.Run.TaskMemory = scan.Bytes(clause(r.totals, "Peak memory of a task"))
	r.Run.FailedCPU = scan.Duration(clause(r.totals, "CPU of failed tasks"))
	r.finishFailure()
	r.finishTimeline()

	// The planner looks up statistics only when it has to choose, as for a join.
	joins := slices.ContainsFunc(r.Operators, func(op *plan.Operator) bool { return op.Kind == plan.Join })
	for _, op := range r.Operators {
		readOperator(op)
		if op.Reads != nil && (!joins || plan.Find(op.Details, "Estimates").Line == 0) {
			op.Reads.NoStatistics = false
		}
	}
	switch r.State {
	case plan.Failed:
		r.Notify(r.stateLine,
			"The query did not finish, so its figures are partial: they count the work up to its end.")
	case plan.Running:
		r.Notify(r.stateLine, "The query was still running, so its figures are partial. A task that has not ended "+
			"may not be counted in its operators.")
	default:
	}
}

func (r *reader) finishFailure() {
	f := r.Failure
	if f == nil {
		return
	}
	text, node, _ := strings.Cut(r.failure, ", Node: ")
	f.Kind = oneOf(clauseWord(text, "Failure"), plan.OutOfMemory, plan.TimedOut, plan.Cancelled, plan.OverLimit,
		plan.NodeLost, plan.BadQuery, plan.SourceFailed)
	if f.Kind == "" {
		f.Kind = plan.OtherFailure
	}
	f.Code, f.Task, f.Node = clauseWord(text, "Code"), clauseWord(text, "Task"), node
	f.Stage, f.Limit = r.stages[clauseWord(text, "Raised in stage")], scan.Bytes(clause(text, "Limit"))
	if f.Kind == plan.TimedOut {
		f.Limit = scan.Duration(clause(text, "Limit"))
	}
	if number := clauseCount(text, "Held by operator").Value; number >= 1 && number <= float64(len(r.Operators)) {
		f.Operator = r.Operators[int(number)-1]
	}
	r.Error = errorText(f)
}

func (r *reader) finishTimeline() {
	t := r.Timeline
	t.Tracks = slices.DeleteFunc(t.Tracks, func(track *plan.Track) bool { return track.Stage == nil })
	timed := false
	for _, track := range t.Tracks {
		s := track.Stage
		track.Name, s.Tasks = s.Name, track.Tasks
		if spread := taskSpread(s.Tasks); spread != nil {
			spread.Line = max(plan.Find(s.Details, "CPU").Line, s.Line)
			s.Spread = spread
		}
		for _, task := range s.Tasks {
			r.Run.Retries = r.Run.Retries.Plus(plan.Exactly(float64(min(task.Attempt, 1))))
			r.Run.GC = r.Run.GC.Larger(task.GC)
			timed = timed || task.End > 0
		}
	}
	if !timed && len(t.Tracks) > 0 || len(t.Tracks)+len(t.Periods) == 0 {
		r.Timeline = nil
		return
	}
	t.Elapsed, t.Running = r.Totals.Elapsed.Value, r.State == plan.Running
	if r.State == plan.Failed {
		t.Failed = r.Totals.Elapsed
	}
	t.Settle()
}

// readOperator reads the details that EXPLAIN ANALYZE does not have.
func readOperator(op *plan.Operator) {
	for _, d := range op.Details {
		switch text := d.String(); {
		case d.Key == driversKey:
			op.Memory = scan.Bytes(clause(text, mostMemoryLabel)).As(plan.AtLeast)
			if op.Drivers != nil {
				op.Drivers.Workers, op.Drivers.Max = clauseCount(text, driversKey), clauseCount(text, mostRowsLabel)
			}
		case d.Key == writtenKey:
			op.Writes = &plan.Writes{
				Rows: clauseCount(text, writtenKey), Bytes: scan.Bytes(scan.After(text, "(")),
				Files: clauseCount(text, filesLabel), Partitions: clauseCount(text, partitionsLabel), Line: d.Line,
			}
		case d.Key == nullsKey:
			fraction := clauseCount(text, nullsKey).Value
			op.Nulls = append(op.Nulls, plan.Nulls{Symbol: scan.After(text, " of "), Fraction: fraction, Line: d.Line})
		case d.Key == partitionsKey && op.Reads != nil:
			op.Reads.Partitioned, op.Reads.Partitions = true, clauseCount(text, partitionsKey)
		case d.Key == "Input" && op.Reads != nil:
			op.Reads.Files = clauseCount(text, filesLabel).Or(op.Reads.Files)
		}
	}
}
