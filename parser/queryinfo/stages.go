package queryinfo

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/planscope/planscope/parser/jsontree"
	"github.com/planscope/planscope/parser/scan"
	"github.com/planscope/planscope/plan"
)

// stage holds the parts of a stage, wherever its form has them.
type stage struct {
	*plan.Stage // with its ID, memory and tasks
	number      int
	fragment    *jsontree.Value
	root        *jsontree.Value // nil if the plan is missing
	attempt     *jsontree.Value // has the state, the tasks and the failure
	earlier     []*jsontree.Value
	stats       *jsontree.Value

	summaries        map[string][]*jsontree.Value // by the id of their node
	estimates, costs map[string]*jsontree.Value   // by the same
	sources          map[string]string            // the only input of each node in the internal tree
	holder           string                       // the node that held the most memory, if that is what failed
}

// findStages takes stages that nest, a flat list of them, or an event's plan without them.
func (q *query) findStages() {
	var pending []*jsontree.Value
	if top := cmp.Or(first(q.document, "outputStage", "stages"), q.metadata.Get("payload")); top != nil {
		pending = append(pending, top)
	}
	for len(pending) > 0 {
		v := pending[0]
		pending = append(pending[1:], first(v, "subStages", "stages").List()...)
		if v.Get("stageId") != nil {
			q.addStage(v)
		} else if len(v.Items) > 0 && v.Items[0].Key == "" {
			pending = append(pending, v.Items...)
		}
	}
	if len(q.stages) == 0 {
		for _, member := range q.metadata.Get("jsonPlan").List() {
			root := cmp.Or(member.Get("plan"), member) // Presto has the "plan"
			q.stages = append(q.stages, &stage{Stage: &plan.Stage{ID: member.Key}, root: root})
		}
	}
	for _, s := range q.stages {
		s.number, _ = strconv.Atoi(s.ID) // it only sorts, and finds the summaries
		if s.root.Get("name") == nil {
			s.root = nil
		}
	}
	slices.SortStableFunc(q.stages, func(a, b *stage) int { return cmp.Compare(a.number, b.number) })
	q.indexNodes()
}

func (q *query) addStage(v *jsontree.Value) {
	s := &stage{
		fragment: v.Get("plan"), attempt: cmp.Or(v.Get("latestAttemptExecutionInfo"), v),
		earlier: v.Get("previousAttemptsExecutionInfos").List(),
	}
	id := v.Field("stageId")
	s.Stage = &plan.Stage{ID: cmp.Or(s.fragment.Field("id"), id[strings.LastIndexByte(id, '.')+1:])}
	s.root = cmp.Or(s.fragment.Get("jsonRepresentation"), v.Get("queryStagePlan"))
	s.stats = first(s.attempt, "stageStats", "stats")
	s.Memory = size(s.stats, "peakUserMemoryReservation")
	if s.attempt != v {
		q.Flavour = plan.Presto
	}
	q.stages = append(q.stages, s)
}

// indexNodes prefers a stage's own summaries and estimates to the whole query's, which repeat them.
func (q *query) indexNodes() {
	byStage := map[string][]*jsontree.Value{}
	for _, summary := range q.totals.Get("operatorSummaries").List() {
		byStage[summary.Field("stageId")] = append(byStage[summary.Field("stageId")], summary)
	}
	shared := q.totals.Get("planNodeStatsAndCosts")
	estimates, costs := index(shared.Get("stats")), index(shared.Get("costs"))
	for _, s := range q.stages {
		summaries := s.stats.Get("operatorSummaries").List()
		if len(summaries) == 0 {
			summaries = byStage[s.ID]
			delete(byStage, s.ID)
		}
		s.summaries = map[string][]*jsontree.Value{}
		for _, summary := range summaries {
			s.summaries[summary.Field("planNodeId")] = append(s.summaries[summary.Field("planNodeId")], summary)
		}
		s.estimates, s.costs = estimates, costs
		if own := s.fragment.Get("statsAndCosts"); len(own.Get("stats").List()) > 0 {
			s.estimates, s.costs = index(own.Get("stats")), index(own.Get("costs"))
		}
		s.sources = map[string]string{}
		for steps := []*jsontree.Value{s.fragment.Get("root")}; len(steps) > 0; {
			step := steps[0]
			steps = append(steps[1:], step.List()...)
			if source := step.Get("source"); source != nil {
				s.sources[step.Field("id")] = source.Field("id")
			}
		}
	}
}

func outcome(state string) plan.Outcome {
	switch state {
	case "", "FINISHED":
		return ""
	case "FAILED", "FAILING":
		return plan.Broken
	case "ABORTED", "ABORTING", "CANCELED", "CANCELING":
		return plan.Stopped
	}
	return plan.Unfinished
}

// taskName takes the query's id off a task's. Trino's has a stage, a partition and an attempt after it. Presto has
// the stage's attempt as well, after the stage, and old releases of either have no attempt.
func taskName(id string, flavour plan.Flavour) (name string, attempt int) {
	parts := strings.Split(id, ".")[1:]
	if len(parts) < 2 {
		return "", 0
	}
	if len(parts) > 3 || len(parts) == 3 && flavour == plan.Presto {
		attempt, _ = strconv.Atoi(parts[1])
		parts = slices.Delete(parts, 1, 2)
	}
	if len(parts) > 2 {
		again, _ := strconv.Atoi(parts[2])
		attempt += again
	}
	return parts[0] + "." + parts[1], attempt
}

// everyTask lists the tasks of every attempt at a stage.
func (s *stage) everyTask() (tasks []*jsontree.Value) {
	for _, attempt := range append(slices.Clone(s.earlier), s.attempt) {
		tasks = append(tasks, attempt.Get("tasks").List()...)
	}
	return tasks
}

func nodeOf(task *jsontree.Value) string {
	return cmp.Or(task.Get("taskStatus").Field("nodeId"), task.Field("nodeId"))
}

// addTrack reads a stage's tasks.
func (q *query) addTrack(s *stage) {
	for _, v := range s.everyTask() {
		s.Tasks = append(s.Tasks, q.task(s, v))
	}
	partition := func(t *plan.Task) float64 { return scan.NumberAfter(t.ID, ".").Value }
	sort.SliceStable(s.Tasks, func(i, j int) bool {
		a, b := &s.Tasks[i], &s.Tasks[j]
		return cmp.Or(cmp.Compare(partition(a), partition(b)), a.Attempt-b.Attempt) < 0
	})
	if len(s.Tasks) > 0 {
		track := &plan.Track{Stage: s.Stage, Outcome: outcome(s.attempt.Field("state")), Tasks: s.Tasks}
		q.Timeline.Tracks = append(q.Timeline.Tracks, track)
	}
}

func (q *query) task(s *stage, v *jsontree.Value) plan.Task {
	status, stats := v.Get("taskStatus"), v.Get("stats")
	t := plan.Task{
		Node: nodeOf(v), Outcome: outcome(status.Field("state")),
		Rows: stats.Number("processedInputPositions"), CPU: millis(stats, "totalCpuTime"),
		Scheduled: millis(stats, "totalScheduledTime"),
		Memory:    size(stats, "peakUserMemoryReservation", "peakUserMemory"),
	}
	t.ID, t.Attempt = taskName(cmp.Or(status.Field("taskId"), v.Field("taskId")), q.Flavour)
	t.ID = cmp.Or(t.ID, s.ID+"."+strconv.Itoa(len(s.Tasks)))
	if gc := millis(stats, "fullGcTime"); gc.Value > 0 {
		t.GC = gc
	}
	if failures := status.Get("failures").List(); len(failures) > 0 && t.Outcome == plan.Broken {
		t.Error = failures[0].Get("errorCode").Field("name")
	}
	created := instant(stats, "createTime")
	zero := q.created // when the query was submitted, by this node's clock
	zero.Value += q.clocksAhead[t.Node]
	if start := minus(created, zero); start.Known() {
		end := minus(instant(stats, "endTime"), zero).Or(q.Totals.Elapsed)
		t.Span = plan.Span{Start: start.Value, End: max(end.Value, start.Value)}
		t.Idle = minus(instant(stats, "firstStartTime"), created).Value
	}
	if f := q.Failure; f != nil && f.Stage == s.Stage && t.Outcome == plan.Broken &&
		(f.Task == t.ID || f.Task == "" && t.Error == f.Code) {
		f.Task, f.Node = t.ID, t.Node
	}
	return t
}

// taskSpread tells how the input fell on the last attempt at each task. It is nil if that is not known.
func taskSpread(tasks []plan.Task) *plan.Spread {
	spread := &plan.Spread{}
	var sum, squares float64
	for i, t := range tasks {
		if i+1 < len(tasks) && tasks[i+1].ID == t.ID {
			continue
		}
		if !t.Rows.Known() {
			return nil
		}
		worker := plan.Worker{Name: "task " + t.ID, Rows: t.Rows.Value}
		if t.Node != "" {
			worker.Name += " on " + t.Node
		}
		if t.End > 0 {
			worker.Time = plan.Exactly(t.Length())
		}
		spread.Each, spread.Max = append(spread.Each, worker), spread.Max.Larger(t.Rows)
		sum, squares = sum+worker.Rows, squares+worker.Rows*worker.Rows
	}
	if spread.Each == nil {
		return nil
	}
	spread.Workers = plan.Exactly(float64(len(spread.Each)))
	spread.Mean, spread.StdDev = moments(plan.Exactly(sum), plan.Exactly(squares), spread.Workers)
	return spread
}

func moments(sum, squares, count plan.Figure) (mean, deviation plan.Figure) {
	mean = sum.Per(count)
	deviation = minus(squares.Per(count), mean.Times(mean))
	deviation.Value = math.Sqrt(deviation.Value)
	return mean, deviation
}

const inset = "    "

func (q *query) printStage(s *stage) error {
	if s.root == nil {
		q.Notify(0, "The JSON has no plan for stage "+s.ID+", which is left out.")
		return nil
	}
	title := "Fragment " + s.ID
	if runs := partitioning(s.fragment.Get("partitioning")); runs != "" {
		title += " [" + runs + "]"
	}
	q.body.WriteString("\n")
	q.line("", title)
	spread := taskSpread(s.Tasks)
	q.line(inset, stageWork(s, spread))
	if s.Memory.Known() {
		var tasks plan.Figure
		if spread != nil {
			tasks = spread.Workers
		}
		q.line(inset, clauses("Peak Memory", showSize(s.Memory), "Tasks count", showCount(tasks)))
	}
	if scheme := first(s.fragment, "outputPartitioningScheme", "partitioningScheme"); scheme != nil {
		routing := scheme.Get("partitioning")
		q.line(inset, "Output layout: "+symbols(scheme.Get("outputLayout")))
		if how := partitioning(routing.Get("handle")); how != "" {
			q.line(inset, "Output partitioning: "+how+" "+symbols(routing.Get("arguments")))
		}
	}
	return q.printNode(s, s.root, inset, inset)
}

func stageWork(s *stage, spread *plan.Spread) string {
	input := showVolume(s.stats.Number("processedInputPositions").Or(s.attempt.Number("inputRows")),
		size(s.stats, "processedInputDataSize").Or(size(s.attempt, "inputBytes")))
	if input != "" && spread != nil {
		input += "; per task: avg.: " + decimals(spread.Mean, 2, "") + " std.dev.: " + decimals(spread.StdDev, 2, "")
	}
	blocked := showTime(millis(s.stats, "totalBlockedTime"))
	if blocked != "" {
		blocked = "Blocked " + blocked // Trino has no colon here
	}
	// Athena's time is in milliseconds, and is not said to be CPU time.
	scheduled := millis(s.stats, "totalScheduledTime").Or(s.attempt.Number("executionTime"))
	output := showVolume(s.stats.Number("outputPositions").Or(s.attempt.Number("outputRows")),
		size(s.stats, "outputDataSize").Or(size(s.attempt, "outputBytes")))
	parts := []string{clauses("Scheduled", showTime(scheduled)), blocked, clauses("Input", input, "Output", output)}
	rest := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	cpu := clauses("CPU", showTime(millis(s.stats, "totalCpuTime")))
	if rest == "" {
		return cpu
	}
	return cmp.Or(cpu, "Cost: unknown") + ", " + rest
}

// partitioning words a handle as EXPLAIN does.
func partitioning(handle *jsontree.Value) string {
	inner := handle.Get("connectorHandle")
	how := inner.Field("function")
	switch where := inner.Field("partitioning"); {
	case inner == nil:
		return ""
	case where == "" || how == "":
		return "CONNECTOR" // such as a table's buckets
	case where != "FIXED" && where != "ARBITRARY":
		return where
	case handle.Field("scaleWriters") == "true":
		return how + " (scale writers)"
	}
	return how
}

// symbols lists names, which each release wraps differently.
func symbols(list *jsontree.Value) string {
	wrappers := []string{"expression", "column", "variable", "name", "symbol"}
	var names []string
	for _, symbol := range list.List() {
		for first(symbol, wrappers...) != nil {
			symbol = first(symbol, wrappers...)
		}
		names = append(names, cmp.Or(strings.Trim(symbol.Text, `"`), "constant"))
	}
	return "[" + strings.Join(names, ", ") + "]"
}
