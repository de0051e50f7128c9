package queryinfo

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/wording"
)

var errRecordTooLarge = errors.New("the plan in the query's JSON is over the limit of 32 MB; " +
	"explain a smaller part of the query")

// query is one document on its way to a record. The plan in it has only what the record's own lines tell.
type query struct {
	*plan.Plan
	document *jsontree.Value
	metadata *jsontree.Value // an event has its own object for what query info has at the top
	totals   *jsontree.Value
	created  plan.Figure
	stages   []*stage

	clocksAhead map[string]float64 // of the coordinator's, in milliseconds, by node; only those that are wrong

	filters    map[string]*jsontree.Value // the dynamic ones, by their id
	partitions map[string]plan.Figure     // read, by the id of the scan
	written    plan.Writes                // the files or partitions of the whole query

	body      strings.Builder
	operators int // printed so far
}

func newQuery(document *jsontree.Value) *query {
	envelopes := []string{"queryRuntimeStatistics", "queryCompletedEvent", "eventPayload", "queryInfo"}
	document = cmp.Or(first(document, envelopes...), document)
	q := &query{
		Plan: plan.New(plan.Trino), document: document,
		metadata: cmp.Or(document.Get("metadata"), document), totals: first(document, "queryStats", "statistics"),
	}
	q.Run = &plan.Run{ID: q.metadata.Field("queryId")}
	q.SQL = q.metadata.Field("query")
	q.findStages()
	q.readState()
	q.readSession()
	q.readTimes()
	q.readFailure()
	return q
}

func (q *query) hasPlan() bool {
	return q.metadata.Field("plan") != "" || slices.ContainsFunc(q.stages, func(s *stage) bool { return s.root != nil })
}

// refusal says why a query has no plan.
func (q *query) refusal() error {
	switch {
	case q.document.Field("pruned") == "true":
		return errors.New("this query's plan was pruned from its JSON, as Trino does with older queries in its " +
			"history and for ?pruned=true; fetch it without that, or run the query again and save its JSON at once" +
			q.cause("; it had failed with "))
	case q.Flavour == plan.Athena:
		return errors.New("these runtime statistics of Athena have no stages, as happens just after a query ends " +
			"and under Lake Formation's row filters; fetch them again, or run EXPLAIN ANALYZE")
	case len(q.stages) > 0, q.document.Get("queryStats") != nil && q.document.Get("finalQueryInfo") == nil &&
		q.State == plan.Finished:
		return errors.New("this is a summary of a query, without its plan; fetch /v1/query/ and the query's id, " +
			"or run EXPLAIN ANALYZE" + q.cause("; it had failed with "))
	case q.Failure != nil:
		return errors.New("this query failed before it had a plan" + q.cause(", with ") +
			"; put that right, and run it again")
	case q.State == plan.Running:
		return errors.New("this query is still queued or being planned, so it has no plan yet; " +
			"save its JSON again when it has run")
	}
	return errors.New("this query's JSON has no plan, as for SET, most DDL, or a listener that leaves plans out; " +
		"open the JSON of a query that reads data, or run EXPLAIN ANALYZE")
}

func (q *query) cause(lead string) string {
	if q.Failure == nil {
		return ""
	}
	return lead + "“" + wording.Shorten(oneLine(errorText(q.Failure)), 300) + "”"
}

func (q *query) readState() {
	state := first(q.metadata, "state", "queryState").String()
	if q.document.Get("timeline") != nil || q.document.Get("outputStage").Get("queryStagePlan") != nil {
		q.Flavour, state = plan.Athena, q.document.Get("outputStage").Field("state")
	}
	switch state {
	case "":
		if q.document.Get("failureInfo") != nil {
			q.State = plan.Failed
		}
	case "FINISHED":
		q.State = plan.Finished
	case "FAILED", "CANCELED", "CANCELLED", "ABORTED":
		q.State = plan.Failed
	default:
		q.State = plan.Running
	}
	if q.State == plan.Finished && q.document.Field("finalQueryInfo") == "false" {
		q.Notify(0, "The query had only just ended, so some tasks may not have reported their last figures.")
	}
}

func (q *query) readSession() {
	session := first(q.document, "session", "context")
	add := func(prefix string, properties *jsontree.Value) {
		for _, property := range properties.List() {
			q.Run.Settings = append(q.Run.Settings, plan.Setting{Name: prefix + property.Key, Value: property.Text})
		}
	}
	add("", first(session, "systemProperties", "sessionProperties"))
	for _, catalog := range session.Get("catalogProperties").List() {
		add(catalog.Key+".", catalog)
	}
	settings := q.Run.Settings
	sort.SliceStable(settings, func(i, j int) bool { return settings[i].Name < settings[j].Name })
	if policy := cmp.Or(q.document.Field("retryPolicy"), session.Field("retryPolicy")); policy != "NONE" {
		q.Run.RetryPolicy = policy
	}
	q.Version = cmp.Or(q.document.Get("version").Field("version"), q.document.Field("version"))
	if q.document.Get("context") != nil {
		q.Version = session.Field("serverVersion")
	}
	if strings.HasPrefix(q.Version, "0.") {
		q.Flavour, q.Version = plan.Presto, ""
	}
	for _, warning := range q.document.Get("warnings").List() {
		q.Notify(0, "The engine warned: "+warning.Field("message"))
	}
}

// times is where a form has its times.
func (q *query) times() *jsontree.Value { return cmp.Or(q.document.Get("timeline"), q.totals) }

func (q *query) planning() plan.Figure {
	return millis(q.times(), "planningTime", "totalPlanningTime", "queryPlanningTime")
}

// analysis is unknown where it is a part of planning, as in Presto and Athena.
func (q *query) analysis() plan.Figure {
	if q.times().Get("planningTime") == nil {
		return plan.Figure{}
	}
	return millis(q.times(), "analysisTime")
}

func (q *query) readTimes() {
	dated := cmp.Or(q.document.Get("queryStats"), q.document)
	q.created = instant(dated, "createTime")
	elapsed := millis(q.times(), "elapsedTime", "wallTime", "totalExecutionTime")
	// Durations have only two decimals, even in hours.
	if ended := minus(instant(dated, "endTime"), q.created); ended.Value >= 60_000 || !elapsed.Known() {
		elapsed = ended
	}
	q.Totals = plan.Totals{
		Elapsed: elapsed, Queued: millis(q.times(), "queuedTime", "queryQueueTime"),
		CPU:        millis(q.totals, "totalCpuTime", "cpuTime"),
		PeakMemory: size(q.totals, "peakUserMemoryReservation", "peakUserMemoryBytes"),
	}
	q.Run.TaskMemory = size(q.totals, "peakTaskUserMemory")
	if failed := millis(q.totals, "failedCpuTime", "retriedCpuTime"); failed.Value > 0 {
		q.Run.FailedCPU = failed
	}

	q.Timeline = &plan.Timeline{Elapsed: elapsed.Value}
	add := func(kind plan.PhaseKind, start, length plan.Figure) {
		if start.Known() && length.Value > 0 {
			span := plan.Span{Start: start.Value, End: start.Value + length.Value}
			q.Timeline.Periods = append(q.Timeline.Periods, plan.Period{Kind: kind, Span: span})
		}
	}
	started := minus(instant(dated, "executionStartTime"), q.created).Or(q.Totals.Queued)
	finishing := millis(q.times(), "finishingTime", "serviceProcessingTime")
	add(plan.Queueing, plan.Exactly(0), q.Totals.Queued)
	// Analysis comes before execution starts, and the rest of planning after.
	analyzing := minus(started, q.analysis()).Or(started).Larger(q.Totals.Queued)
	add(plan.Planning, analyzing, q.planning().Plus(q.analysis()))
	add(plan.Finishing, minus(elapsed, finishing), finishing)
}

// record prints the query.
func (q *query) record() (string, error) {
	q.findWrongClocks()
	for _, s := range q.stages {
		q.addTrack(s)
	}
	if !slices.ContainsFunc(q.stages, func(s *stage) bool { return s.root != nil && s.stats != nil }) &&
		q.metadata.Field("plan") != "" {
		return q.recordOfText(), nil
	}
	q.indexScans()
	q.findWritten()
	q.findMemoryHolder()
	q.printPreamble()
	for _, s := range q.stages {
		if err := q.printStage(s); err != nil {
			return "", err
		}
	}
	return Record(q.Plan, q.body.String()), nil
}

// recordOfText serves an event whose listener left out the stages, and kept the plan's text.
func (q *query) recordOfText() string {
	text := q.metadata.Field("plan")
	if !strings.Contains(text, "Queued: ") && !strings.Contains(text, " version: ") {
		q.printPreamble()
	}
	q.Notify(0, "The event has no stages in its payload, so there are no figures for tasks.")
	for line := range strings.Lines(text) {
		if !IsEnd(line) && !IsStart(line) {
			q.line("", strings.TrimRight(line, "\r\n"))
		}
	}
	return Record(q.Plan, q.body.String())
}

func (q *query) printPreamble() {
	q.line("", clauses("Trino version", q.Version))
	if !q.Totals.Queued.Known() {
		return
	}
	q.line("", clauses(
		"Queued", showTime(q.Totals.Queued), "Analysis", cmp.Or(showTime(q.analysis()), "?ms"),
		"Planning", showTime(q.planning()),
		"Execution", showTime(millis(q.times(), "executionTime", "engineExecutionTime"))))
}

// line prints text, unless there is none.
func (q *query) line(indent, text string) {
	if text != "" {
		q.body.WriteString(indent + oneLine(text) + "\n")
	}
}

func (q *query) indexScans() {
	q.filters, q.partitions = map[string]*jsontree.Value{}, map[string]plan.Figure{}
	for _, filter := range q.totals.Get("dynamicFiltersStats").Get("dynamicFilterDomainStats").List() {
		q.filters[filter.Field("dynamicFilterId")] = filter
	}
	for _, input := range q.document.Get("inputs").List() {
		table := first(input, "connectorInfo", "connectorMetadata")
		// Hive lists none if it leaves their loading until the query runs.
		ids := table.Get("partitionIds").List()
		if len(ids) > 0 && ids[0].Text != unpartitioned && table.Field("truncated") != "true" {
			q.partitions[input.Field("planNodeId")] = plan.Exactly(float64(len(ids)))
		}
	}
}

const unpartitioned = "<UNPARTITIONED>"

// findWritten counts what the commit lists: Hive's partitions, or Iceberg's files.
func (q *query) findWritten() {
	var committed *jsontree.Value
	writers := map[string]bool{}
	for _, s := range q.stages {
		for id, summaries := range s.summaries {
			for _, summary := range summaries {
				committed = cmp.Or(committed, summary.Get("info").Get("connectorOutputMetadata"))
				if class(summary) == "TableWriter" {
					writers[id] = true
				}
			}
		}
	}
	if len(writers) != 1 { // nothing tells which of several wrote what
		return
	}
	if metrics := committed.Get("commitMetrics"); metrics != nil {
		q.written.Files = metrics.Number("added-data-files")
		q.written.Partitions = metrics.Number("changed-partition-count")
		return
	}
	partitions := map[string]bool{}
	for _, item := range cmp.Or(committed.Get("partitionNames"), committed).List() {
		parts := strings.Split(item.Text, "/")
		if strings.Contains(item.Text, ":/") || strings.HasPrefix(item.Text, "/") {
			q.written.Files, parts = q.written.Files.Plus(plan.Exactly(1)), parts[:len(parts)-1]
		}
		parts = slices.DeleteFunc(parts, func(part string) bool { return !strings.Contains(part, "=") })
		if len(parts) > 0 {
			partitions[strings.Join(parts, "/")] = true
			q.written.Partitions = plan.Exactly(float64(len(partitions)))
		}
	}
}
