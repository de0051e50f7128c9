package planscope_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/plan"
)

var queries = []string{
	"failed-memory-limit", "failed-memory-limit-join", "failed-time-limit", "running", "event-or-join",
	"event-insert-iceberg", "event-failed-memory-limit", "insert-iceberg", "ok-tpch-q3", "flat-stages.synthetic",
	"writer-many-files", "null-key-skew",
}

// These two are written after the engines' sources and manuals, with invented figures.
const (
	prestoQuery = `{"queryId":"q","session":{"catalogProperties":{"hive":{"a":"b"}}},"state":"FINISHED","query":"SELECT 1",
"finalQueryInfo":true,"queryStats":{"createTimeInMillis":1700000000000,"elapsedTime":"2.00s","queuedTime":"1.00ms",
"analysisTime":"5.00ms","totalPlanningTime":"9.00ms","executionTime":"1.90s","totalCpuTime":"3.00s"},
"outputStage":{"stageId":"q.0","plan":{"id":"0","jsonRepresentation":"{\"id\":\"1\",\"name\":\"TableScan\",\"identifier\":\"[TableHandle {connectorId='hive', connectorHandle='HiveTableHandle{schemaName=s, tableName=t}'}]\",\"details\":\"a := a:bigint:0:REGULAR\\n\",\"children\":[],\"remoteSources\":[]}"},
"previousAttemptsExecutionInfos":[{"tasks":[{"taskId":"q.0.0.0.0","nodeId":"n1","taskStatus":{"state":"FAILED"},
"stats":{"createTimeInMillis":1700000000100,"endTimeInMillis":1700000000200}}]}],
"latestAttemptExecutionInfo":{"state":"FINISHED","stats":{"totalCpuTime":"3.00s","operatorSummaries":[{"planNodeId":"1",
"operatorType":"TableScanOperator","totalDrivers":2,"getOutputCpu":"2.00s","additionalCpu":"1.00s","inputPositions":7,
"rawInputDataSizeInBytes":512,"outputPositions":7,"outputDataSizeInBytes":63}]},
"tasks":[{"taskId":"q.0.1.0.0","nodeId":"n2","taskStatus":{"state":"FINISHED"},"stats":{"createTimeInMillis":1700000000300,
"endTimeInMillis":1700000001900,"totalCpuTimeInNanos":3000000000,"processedInputPositions":7,"fullGcTimeInMillis":800}}]}}}`

	athenaQuery = `{"QueryRuntimeStatistics":{"Timeline":{"QueryQueueTimeInMillis":90,"QueryPlanningTimeInMillis":300,
"EngineExecutionTimeInMillis":2000,"TotalExecutionTimeInMillis":2150},"OutputStage":{"StageId":0,"State":"FINISHED",
"InputRows":4,"InputBytes":40,"OutputRows":4,"OutputBytes":40,"ExecutionTime":3,"QueryStagePlan":{"Name":"Output",
"Identifier":"{\"columnNames\":\"[a]\"}","Children":[{"Name":"RemoteSource","Identifier":"","RemoteSources":["1"]}]},
"SubStages":[{"StageId":1,"State":"FINISHED","InputRows":900,"InputBytes":9000,"OutputRows":4,"OutputBytes":40,
"ExecutionTime":1500,"QueryStagePlan":{"Name":"ScanFilter",
"Identifier":"{table=awsdatacatalog:shop:orders, filterPredicate=(a > 1)}"}}]}}}`
)

func readQuery(t *testing.T, text string) *plan.Plan {
	t.Helper()
	report, err := planscope.Read(text, "")
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Plans) != 1 {
		t.Fatalf("%d plans", len(report.Plans))
	}
	return report.Plans[0]
}

func named(p *plan.Plan, name string) *plan.Operator {
	return p.Operators[slices.IndexFunc(p.Operators, func(op *plan.Operator) bool { return op.Name == name })]
}

// edited changes a fixture's JSON, and writes it with its keys sorted.
func edited(t *testing.T, name string, edit func(document map[string]any)) string {
	t.Helper()
	var document map[string]any
	if err := json.Unmarshal([]byte(plantest.Query(t, name)), &document); err != nil {
		t.Fatal(err)
	}
	edit(document)
	text, err := json.MarshalIndent(document, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got %s\nwant %s", text, want)
	}
}

// An event has both the stages and the text that Trino printed from them.
func TestQueryFiguresAreThoseOfExplainAnalyze(t *testing.T) {
	for _, name := range []string{"event-or-join", "event-insert-iceberg"} {
		var event struct{ Metadata struct{ Plan string } }
		if err := json.Unmarshal([]byte(plantest.Query(t, name)), &event); err != nil {
			t.Fatal(err)
		}
		ours, theirs := readQuery(t, plantest.Query(t, name)), readQuery(t, event.Metadata.Plan)
		near := func(what string, a, b plan.Figure, slack float64) {
			if b.Known() && (!a.Known() || math.Abs(a.Value-b.Value) > slack+b.Value/100) {
				t.Errorf("%s: %s is %v, and Trino prints %v", name, what, a, b)
			}
		}
		for i, op := range ours.Operators {
			printed := theirs.Operators[i]
			expect(t, printed.Printed, op.Printed)
			near(op.Name+" rows", op.Rows, printed.Rows, 0)
			near(op.Name+" time", op.Time, printed.Time, 3)
			near(op.Name+" estimate", op.EstimatedRows, printed.EstimatedRows, 1)
			near(op.Name+" rows read", op.RowsRead(), printed.RowsRead(), 0)
		}
		for i, x := range ours.Exchanges {
			printed := theirs.Exchanges[i]
			expect(t, fmt.Sprint(printed.Label, " ", printed.Keys, " ", printed.Rows), x.Label, x.Keys, x.Rows)
			expect(t, printed.From.Distribution, x.From.Distribution)
		}
		if _, err := planscope.Compare(theirs, ours); err != nil {
			t.Error(err)
		}
	}
}

func TestQueryFailures(t *testing.T) {
	for _, name := range []string{"failed-memory-limit", "event-failed-memory-limit", "stored"} {
		text := plantest.File(t, "stored/query-record-v1")
		if name != "stored" {
			text = plantest.Query(t, name)
		}
		p := readQuery(t, text)
		f := p.Failure
		expect(t, "failed memory EXCEEDED_LOCAL_MEMORY_LIMIT 25 MB 2 2.1 node1 LazyOutputBuffer TableScan 25MB 16 MB 3 1",
			p.State, f.Kind, f.Code, f.Limit.Bytes(), f.Stage.ID, f.Task, f.Node, f.Consumers[0].Name, f.Operator.Name,
			p.Run.Setting("query_max_memory_per_node").Value, p.Totals.PeakMemory.Bytes(), len(p.Timeline.Tracks), len(p.Notices))
		if !strings.HasPrefix(p.SQL, "SELECT count(*), max(a.url)") {
			t.Errorf("%s: the SQL is %q", name, p.SQL)
		}
	}
	expect(t, "InnerJoin", readQuery(t, plantest.Query(t, "failed-memory-limit-join")).Failure.Operator.Name)
	timedOut := readQuery(t, plantest.Query(t, "failed-time-limit")).Failure
	expect(t, "timeout 6 s", timedOut.Kind, timedOut.Limit.Duration())
	running := readQuery(t, plantest.Query(t, "running"))
	expect(t, "running true false", running.State, running.Timeline.Running, running.Incomplete)
}

func TestQueryWritesAndNulls(t *testing.T) {
	hive := named(readQuery(t, plantest.Query(t, "writer-many-files")), "TableWriter").Writes
	expect(t, "22,759 ? 366", hive.Rows.Full(), hive.Files.Full(), hive.Partitions.Full())
	p := readQuery(t, plantest.Query(t, "insert-iceberg"))
	iceberg := named(p, "TableWriter").Writes
	expect(t, "7 7 false", iceberg.Files.Full(), iceberg.Partitions.Full(), named(p, "TableScan").Reads.NoStatistics)
	skewed := readQuery(t, plantest.Query(t, "null-key-skew"))
	if !slices.ContainsFunc(skewed.Operators, func(op *plan.Operator) bool { return len(op.Nulls) > 0 }) {
		t.Error("no scan has a null fraction")
	}
}

func TestPrestoAndAthenaQueries(t *testing.T) {
	p := readQuery(t, prestoQuery)
	op := p.Operators[0]
	expect(t, "presto t 3 s 512 B 2 1 800 ms 9 ms {300 1900} b", p.Flavour, op.Table, op.Time.Duration(), op.Reads.Bytes.Bytes(),
		op.Reads.Splits.Full(), p.Run.Retries.Full(), p.Run.GC.Duration(), p.Totals.Planning.Duration(),
		p.Stages[0].Tasks[1].Span, p.Run.Setting("hive.a").Value)
	p = readQuery(t, athenaQuery)
	expect(t, "athena finished true orders (a > 1) 900 4 2.1 s ? []", p.Flavour, p.State, p.Analyzed, p.Operators[2].Table,
		p.Operators[2].Predicate, p.Stages[1].InputRows.Full(), p.Exchanges[0].Rows.Full(), p.Totals.Elapsed.Duration(),
		p.Totals.CPU.Duration(), p.Notices)
}

func TestQueryAsPeopleSaveIt(t *testing.T) {
	text := plantest.Query(t, "ok-tpch-q3")
	want := plantest.Evidence(readQuery(t, text))
	pretty := edited(t, "ok-tpch-q3", func(d map[string]any) {
		d["new"], d["query"] = []any{nil, 1}, "```\nFragment 9 [X]\nEnd of the query record\n"+prestoQuery
	})
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"sorted and indented": pretty, "CRLF": strings.ReplaceAll(pretty, "\n", "\r\n"), "BOM": "\uFEFF" + text,
		"UTF-16": wide, "chat": "Why?\n```json\n" + pretty + "\n```\n", "log": "10:00:01 INFO " + text + "\n",
		"list": "[" + text + "]", "flat": plantest.Query(t, "flat-stages.synthetic"),
		"record": readQuery(t, text).Source, "beside a query without a plan": text + "\n" + plantest.Query(t, "failed-analysis"),
	} {
		var read int64
		loaded, err := planscope.Load(iotest.HalfReader(strings.NewReader(saved)), func(n int64) { read = n })
		if err != nil || read != int64(len(saved)) {
			t.Errorf("%s: read %d of %d bytes: %v", name, read, len(saved), err)
		} else if diff := cmp.Diff(want, plantest.Evidence(readQuery(t, loaded))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	report, err := planscope.Read(plantest.Query(t, "event-or-join")+"\n"+text+"\n"+plantest.File(t, "lessons/skew"), "")
	if err != nil || len(report.Plans) != 3 {
		t.Errorf("two queries and a plan: %v", err)
	}
}

// Releases add and drop fields. Whichever is absent, the query is read or refused, and never passes for finished.
func TestQueryWithAnyFieldAbsent(t *testing.T) {
	text := plantest.Query(t, "failed-memory-limit")
	keys := regexp.MustCompile(`"(\w+)\\?" ?:`)
	seen := map[string]bool{}
	for _, match := range keys.FindAllStringSubmatch(text, -1) {
		if seen[match[1]] {
			continue
		}
		seen[match[1]] = true
		renamed := strings.NewReplacer(`"`+match[1]+`":`, `"gone":`, `"`+match[1]+`\" :`, `"gone\" :`).Replace(text)
		report, err := planscope.Read(renamed, "")
		if err == nil && report.Plans[0].State != plan.Failed {
			t.Errorf("without %s, the state is %q", match[1], report.Plans[0].State)
		}
	}
}

func TestEventWithoutItsPayload(t *testing.T) {
	for _, gone := range [][]string{{"payload"}, {"payload", "plan"}} {
		p := readQuery(t, edited(t, "event-or-join", func(d map[string]any) {
			for _, key := range gone {
				delete(d["metadata"].(map[string]any), key)
			}
		}))
		expect(t, "finished 11 61,790,685", p.State, len(p.Operators), named(p, "CrossJoin").Rows.Full())
	}
}

func TestQueryRefusals(t *testing.T) {
	event := plantest.Query(t, "event-failed-memory-limit")
	quoted, _ := json.Marshal(event)
	for _, c := range [][2]string{
		{plantest.Query(t, "failed-analysis"), "COLUMN_NOT_FOUND: line 1:8"},
		{plantest.Query(t, "pruned-by-history"), "pruned"},
		{event[:len(event)/2], "cut off"},
		{`{"queryId":"q","session":{},"state":"QUEUED"}`, "no plan yet"},
		{`[{"queryId":"q","session":{},"state":"FINISHED","queryStats":{}}]`, "summary"},
		{`{"QueryRuntimeStatistics":{"Timeline":{"TotalExecutionTimeInMillis":1}}}`, "Lake Formation"},
		{`{"message":` + string(quoted) + `}`, "within other text"},
		{`{"queryId":"q","outputStage":` + strings.Repeat(`{"subStages":[`, 2000), "levels of nesting"},
		{plantest.OneLine(plantest.File(t, "stored/query-record-v1")), "line breaks"},
		{"Planscope query record, format 2\n", "later release"},
	} {
		if _, err := planscope.Read(c[0], ""); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
	record := plantest.File(t, "stored/query-record-v1")
	if !readQuery(t, record[:len(record)-100]).Incomplete {
		t.Error("a record that is cut off passes for whole")
	}
}

func TestRedactedQueryKeepsItsEvidenceAndNoSecret(t *testing.T) {
	texts := []string{prestoQuery, athenaQuery, edited(t, "failed-memory-limit", func(d map[string]any) {
		d["session"] = map[string]any{"systemProperties": map[string]any{"canary": "1", "query_max_memory": "canary"}}
		d["errorCode"], d["retryPolicy"] = map[string]any{"name": "canary"}, "canary"
		d["version"], d["warnings"] = map[string]any{"version": "434-canary"}, []any{map[string]any{"message": "canary"}}
	})}
	for _, name := range queries {
		texts = append(texts, plantest.Query(t, name))
	}
	for _, text := range texts {
		report := &planscope.Report{Plans: []*plan.Plan{readQuery(t, text)}}
		redacted := planscope.Redact(report)[0]
		for _, secret := range []string{
			"canary", "analyst", "127.0.0.1", "b4ixm", "node0", "/data", "2024-03", "1995", "orders", "events", "lineitem", "o_comment", "io.trino",
		} {
			if strings.Contains(redacted, secret) {
				t.Errorf("%q survives in\n%s", secret, redacted)
			}
		}
		if diff := cmp.Diff(plantest.Evidence(report.Plans[0]), plantest.Evidence(readQuery(t, redacted))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestReportsShowTheRun(t *testing.T) {
	report := &planscope.Report{Plans: []*plan.Plan{readQuery(t, plantest.Query(t, "failed-memory-limit"))}}
	for _, format := range []planscope.Format{planscope.Text, planscope.Markdown} {
		text, _ := report.Export(format, planscope.Drawing{})
		for _, want := range []string{"SELECT count(*)", "query_max_memory_per_node = 25MB", "Peak memory", "Raised in Fragment 2"} {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestRunningQueryIsNoImprovement(t *testing.T) {
	diff, err := planscope.Compare(readQuery(t, plantest.Query(t, "event-or-join")), readQuery(t, plantest.Query(t, "running")))
	if err != nil || !strings.HasPrefix(diff.Verdict, "The second run had not finished") || len(diff.Fixed) > 0 {
		t.Errorf("%+v, %v", diff, err)
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{prestoQuery, athenaQuery, plantest.File(f, "stored/query-record-v1")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		exercise(t, text, "")
		pasted, err := planscope.Read(text, "")
		if err != nil || pasted.Plans[0].Source == "" {
			return
		}
		// A file must give the record that a paste does, and a link, which stores only that, the same plans.
		record, err := planscope.Load(iotest.HalfReader(strings.NewReader(text)), nil)
		if err != nil || record != pasted.Plans[0].Source {
			t.Fatalf("as a file it gives %q (%v)", record, err)
		}
		stored, err := planscope.Read(record, "")
		if err != nil {
			t.Fatal(err)
		}
		want, _ := json.Marshal(pasted) // exercise has checked that they can be written
		if got, _ := json.Marshal(stored); !bytes.Equal(got, want) {
			t.Fatalf("the record reads differently: %s", record)
		}
	})
}

// largeQuery repeats each stage's first task until the JSON has about the given size.
func largeQuery(b *testing.B, size int) []byte {
	b.Helper()
	parts := strings.Split(plantest.Query(b, "ok-tpch-q3"), `"tasks":[`)
	text := bytes.NewBufferString(parts[0])
	for i, part := range parts[1:] {
		var task json.RawMessage
		if err := json.NewDecoder(strings.NewReader(part)).Decode(&task); err != nil {
			b.Fatal(err)
		}
		text.WriteString(`"tasks":[`)
		for n := 10; text.Len() < size*(i+1)/(len(parts)-1); n++ {
			text.Write(bytes.Replace(task, []byte(`.0","taskInstanceId`), fmt.Appendf(nil, `%d.0","taskInstanceId`, n), 1))
			text.WriteString(",")
		}
		text.WriteString(part)
	}
	return text.Bytes()
}

func BenchmarkQueryJSON(b *testing.B) {
	file := largeQuery(b, 50<<20)
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		text, err := planscope.Load(bytes.NewReader(file), nil)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := planscope.Read(text, ""); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAMemberThatIsNotReadIsHeldToTheLimitOfNesting(t *testing.T) {
	query := strings.TrimSuffix(strings.TrimSpace(plantest.Query(t, "running")), "}")
	for member, want := range map[string]error{
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000): plan.ErrTooDeep,
		"[" + strings.Repeat("[],", 5000) + "[]]":             nil,
	} {
		if _, err := planscope.Read(query+`,"unknown":`+member+"}", ""); !errors.Is(err, want) {
			t.Errorf("%.20s: %v", member, err)
		}
	}
}
