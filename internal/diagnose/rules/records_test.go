package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
)

// record is the JSON of a query, and perhaps an edit to the record that it is reduced to.
type record struct {
	name   string
	edit   func(string) string
	rule   string // of the first warning
	health plan.Health
	says   []string
}

// withTasks replaces a finished query's times: it took a minute, and its only track has these tasks.
func withTasks(tasks ...string) func(string) string {
	return func(text string) string {
		head, rest, _ := strings.Cut(text, "Totals: ")
		_, rest, _ = strings.Cut(rest, "\n")
		plan, _, _ := strings.Cut(rest, "Period: ")
		return head + "Totals: Elapsed: 60.00s, CPU: 30.00s\n" + plan +
			"Stage: 2\n    Task: " + strings.Join(tasks, "\n    Task: ") + "\nEnd of the query record\n"
	}
}

const (
	usualTask = "2.0, From: 0ms, To: 10000ms, Rows: 5000, CPU: 5.00s, Node: n1"
	lateTask  = "2.1, From: 0ms, To: 59000ms, Rows: 5000, CPU: 5.00s, Node: n2"
)

func failing(kind string) func(string) string {
	return func(text string) string { return strings.Replace(text, "Failure: timeout", "Failure: "+kind, 1) }
}

var records = []record{
	{"failed-memory-limit-join", nil, "out-of-memory", plan.Sick,
		[]string{"limit of 120 MB: in Fragment 1, InnerJoin on event_id was holding 1.3 M rows of events", "Filter or aggregate events"}},
	{"failed-memory-forced-broadcast", nil, "out-of-memory", plan.Sick,
		[]string{"on every worker. In the SQL, it is at line 1. If the session or the cluster fixes", "The session set join_reordering_strategy to NONE"}},
	{"failed-memory-limit", nil, "out-of-memory", plan.Sick, []string{"for its buffers", "LazyOutputBuffer (10.7 MB)"}},
	{"event-failed-memory-limit", nil, "out-of-memory", plan.Sick, []string{"limit of 25 MB"}},
	{"failed-time-limit", nil, "query-failed", plan.Sick, []string{"time limit of 6 s. The join compares every row", "UNION ALL"}},
	{"failed-time-limit", failing("node"), "query-failed", plan.Sick, []string{"a worker was lost. Run it again."}},
	{"failed-time-limit", failing("cancelled"), "cross-join", plan.Sick, []string{"was cancelled after", "figures are partial"}},
	{"running", nil, "", plan.Unclear, []string{"was still running after 5.1 s", "Fragment 1 had used nearly all of the 2.9 s of CPU time"}},
	{"null-key-skew", nil, "skew", plan.Sick, []string{"one task gets 82% of the rows", "the key is NULL in"}},
	{"writer-many-files", nil, "small-files", plan.Sick, []string{"at least 366 small files"}},
	{"insert-iceberg", nil, "", plan.Unclear, nil},
	{"ok-tpch-q3", nil, "", plan.Healthy, nil},
	{"ok-tpch-q3", withTasks(usualTask, lateTask), "slow-node", plan.Sick, []string{"The node n2 is slower", "took 59 s"}},
	{"ok-tpch-q3", withTasks(usualTask, strings.Replace(lateTask, "5000", "50000", 1)), "", plan.Healthy, nil},
	{"ok-tpch-q3", withTasks(usualTask, strings.Replace(lateTask, "Node", "Full GC: 40.00s, Node", 1)), "garbage-collection", plan.Sick,
		[]string{"stood still for 40 s"}},
	{"ok-tpch-q3", withTasks("2.0, Outcome: failed, Error: REMOTE_HOST_GONE, From: 0ms, To: 40000ms, Node: n2",
		"2.0, Attempt: 1, From: 40000ms, To: 59000ms, Node: n1"), "retries", plan.Sick, []string{"1 task failed", "REMOTE_HOST_GONE"}},
}

func TestRecordsOfQueries(t *testing.T) {
	for _, c := range records {
		text := recordOf(t, c.name)
		if c.edit != nil {
			text = c.edit(text)
		}
		p := analyze(t, text)
		unsaid := slices.ContainsFunc(c.says, func(words string) bool { return !strings.Contains(said(p), words) })
		if firstWarning(p) != c.rule || p.Health != c.health || unsaid {
			t.Errorf("%s: want %q, %s and %q, got %v, %s:\n%s", c.name, c.rule, c.health, c.says, plantest.Rules(p), p.Health, said(p))
		}
	}
}

func recordOf(t *testing.T, name string) string {
	t.Helper()
	text, err := parser.Reduce(plantest.Query(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestARunningStageHasItsShareOfTheWork(t *testing.T) {
	p := analyze(t, recordOf(t, "running"))
	if scan := p.Hottest(1)[0]; scan.Share.Percent() != "<1%" || p.Stages[1].Share.Percent() != "99%" {
		t.Errorf("the scan has %v, and the running stage %v", scan.Share, p.Stages[1].Share)
	}
	if read := p.Totals.RowsRead.Count(); read != "≥150 k" {
		t.Errorf("%s rows were read, by one scan that has ended", read)
	}
}

func TestARunningStageWithSomeTasksEndedHasLostNoLines(t *testing.T) {
	text := strings.Replace(recordOf(t, "running"), "CPU: 17.51ms, Sch", "CPU: 9.00s, Sch", 1)
	if p := analyze(t, text); p.Incomplete || !strings.Contains(p.Verdict, "Fragment 2 had used") {
		t.Error(p.Verdict, p.Notices)
	}
}

func TestAStragglerIsComparedWithItsPeers(t *testing.T) {
	p := analyze(t, recordOf(t, "writer-many-files"))
	track := p.Timeline.Of(p.Stages[1])
	if late := track.Stragglers()[0]; late.Rows.Value != 10_547 || track.Typical.Rows.Value != 12_212 {
		t.Errorf("%v rows against %v", late.Rows, track.Typical.Rows)
	}
}

func TestATimelineThatOutlastsItsQuerySaysSo(t *testing.T) {
	for last, notices := range map[string]int{"60400ms": 0, "3660000ms": 1} {
		p := analyze(t, withTasks(usualTask, "2.1, From: 0ms, To: "+last)(recordOf(t, "ok-tpch-q3")))
		if len(p.Notices) != notices || notices > 0 && !strings.Contains(p.Notices[0].Message, "runs on for 1 h") {
			t.Errorf("with a task until %s: %v", last, p.Notices)
		}
	}
}

func TestRedshiftsWaitsAreNotWork(t *testing.T) {
	text := plantest.File(t, "redshift/timeline-provisioned.synthetic")
	locked := strings.NewReplacer("  590000 |", "90000000 |", "   56300000 |", "  146000000 |").Replace(text)
	if p := analyze(t, locked); firstWarning(p) != "slow-start" || !strings.Contains(p.Verdict, "waited for locks for 1.5 min") {
		t.Errorf("%v: %s", plantest.Rules(p), p.Verdict)
	}
}

func TestAnAbortedRedshiftQuerySaysSo(t *testing.T) {
	aborted := strings.ReplaceAll(plantest.File(t, "redshift/timeline-provisioned.synthetic"), "1400000 |       0 |", "1400000 |       1 |")
	if p := analyze(t, aborted); !strings.HasPrefix(p.Verdict, "The query failed or was cancelled after 56.3 s") {
		t.Error(p.Verdict)
	}
}
