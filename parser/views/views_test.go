package views_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

// figures gives each operator's rows and seconds.
func figures(p *plan.Plan) string {
	var all []string
	for _, op := range p.Operators {
		text := strings.TrimSpace(op.Name+" "+op.Table) + " ?"
		if op.Rows.Known() {
			text = fmt.Sprintf("%s%.0f", text[:len(text)-1], op.Rows.Value)
		}
		if op.Time.Known() {
			text += fmt.Sprintf(" %.0fs", op.Time.Value/1000)
		}
		if op.SpillLine > 0 {
			text += " spills"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

const explained = `XN HashAggregate  (cost=900.00..900.50 rows=20 width=22)
  ->  XN Hash Join DS_DIST_INNER  (cost=500.00..800.00 rows=3000000 width=22)
        Hash Cond: ("outer".shop_id = "inner".shop_id)
        ->  XN Seq Scan on visits  (cost=0.00..480.00 rows=3000000 width=16)
        ->  XN Hash  (cost=400.00..400.00 rows=1000000 width=16)
              ->  XN Seq Scan on shops  (cost=0.00..400.00 rows=1000000 width=16)
`

const summary = `query,stm,seg,step,maxtime,rows,label,is_diskbased
7,0,0,0,8000000,1000000,scan   tbl=101 name=shops,f
7,0,0,1,8000000,1000000,dist,f
7,0,1,0,8000000,1000000,scan   tbl=900 name=Internal Worktable,f
7,0,1,1,8000000,1000000,project,f
7,0,1,2,8000000,1000000,hash   tbl=512,t
7,1,2,0,30000000,3000000,scan   tbl=102 name=visits,f
7,1,2,1,30000000,3000000,hjoin  tbl=512,f
7,1,2,2,30000000,80,aggr   tbl=519,f
7,1,2,3,30000000,80,dist,f
7,1,3,0,30000000,80,scan   tbl=901 name=Internal Worktable,f
7,1,3,1,30000000,20,aggr   tbl=522,f
`

const detail = `query_id,child_query_sequence,stream_id,segment_id,step_id,step_name,table_name,duration,output_rows,spilled_block_local_disk
70,1,-1,-1,-1,,,38000000,0,50
70,1,0,0,0,scan,dw.public.shops,8000000,1000000,0
70,1,0,0,1,distribute,,8000000,1000000,0
70,1,0,1,-1,,,8000000,0,50
70,1,0,1,0,scan,,8000000,1000000,0
70,1,0,1,2,hash,,8000000,1000000,0
70,1,1,2,0,scan,dw.public.visits,30000000,3000000,0
70,1,1,2,1,hashjoin,,30000000,3000000,0
70,1,1,2,2,aggregate,,30000000,80,0
70,1,1,2,3,distribute,,30000000,80,0
70,1,1,3,0,scan,,30000000,80,0
70,1,1,3,1,aggregate,,30000000,20,0
`

const planInfo = `query,nodeid,segment,step,plannode,totalcost,rows
7,5,0,0,104,400,5
7,5,0,1,104,400,5
7,4,1,0,1,400,5
7,4,1,2,1,400,5
7,3,2,0,104,480,5
7,2,2,1,1,800,5
7,1,2,2,1,900,5
7,1,3,1,1,900,5
`

const matched = "HashAggregate 20 10s, Hash Join 3000000 10s, Seq Scan visits 3000000 10s, Hash 1000000 4s spills, " +
	"Seq Scan shops 1000000 4s"

// pick keeps some columns of CSV, in the order given.
func pick(table string, columns ...string) (picked string) {
	rows := strings.Split(strings.TrimSpace(table), "\n")
	header := strings.Split(rows[0], ",")
	for _, row := range rows {
		var cells []string
		for _, column := range columns {
			cells = append(cells, strings.Split(row, ",")[slices.Index(header, column)])
		}
		picked += strings.Join(cells, ",") + "\n"
	}
	return picked
}

func reversed(table string) string {
	rows := strings.Split(strings.TrimSpace(table), "\n")
	slices.Reverse(rows[1:])
	return strings.Join(rows, "\n") + "\n"
}

// read also checks that the redacted text gives the same figures, and holds none of the names.
func read(t *testing.T, text string) []*plan.Plan {
	t.Helper()
	report := analyzed.Report(t, text)
	redacted := planscope.Redact(report)[0]
	for _, name := range []string{"visits", "shops", "public", "secret", "dw."} {
		if strings.Contains(redacted, name) {
			t.Errorf("%s is in\n%s", name, redacted)
		}
	}
	outline := func(plans []*plan.Plan) (text string) {
		for _, p := range plans {
			text += fmt.Sprintln(len(p.Stages), len(p.Exchanges), len(p.Alerts), p.Incomplete, p.State, p.Totals, p.Timeline == nil)
			for _, op := range p.Operators {
				text += fmt.Sprintln(op.Name, op.Rows, int(op.Time.Value), op.Spilled, op.SpillLine > 0, op.Spread == nil, len(op.Inputs))
			}
			for _, f := range p.Findings {
				text += fmt.Sprintln(f.Rule, f.Severity)
			}
		}
		return text
	}
	if got, want := outline(analyzed.Report(t, redacted).Plans), outline(report.Plans); got != want {
		t.Errorf("redacted as\n%s\nit reads\n%s\nand not\n%s", redacted, got, want)
	}
	return report.Plans
}

func notices(p *plan.Plan) string { return fmt.Sprint(p.Notices) }

func TestStepsBesideAPlan(t *testing.T) {
	for name, text := range map[string]string{
		"summary":         explained + "\nselect * from svl_query_summary\nwhere query = 7;\n" + summary,
		"above the plan":  summary + "\n" + explained,
		"in any order":    explained + reversed(pick(summary, "is_diskbased", "label", "rows", "step", "seg", "maxtime")),
		"tabs":            explained + strings.ReplaceAll(summary, ",", "\t"),
		"bars":            explained + strings.ReplaceAll(summary, ",", " | "),
		"pasted twice":    explained + summary + summary,
		"detail":          explained + detail,
		"by plan info":    explained + pick(summary, "query", "stm", "seg", "step", "maxtime", "rows", "is_diskbased") + planInfo,
		"with the labels": explained + planInfo + "\n" + summary,
	} {
		plans := read(t, text)
		want := matched
		if name == "by plan info" { // without labels, the projection has a part of the time
			want = strings.Replace(strings.Replace(want, "4s spills", "5s spills", 1), "1000000 4s", "1000000 3s", 1)
		}
		if p := plans[0]; len(plans) != 1 || figures(p) != want || len(p.Notices) > 0 || p.SQL != "" {
			t.Errorf("%s: %d plans, %s\n%v %q", name, len(plans), figures(p), p.Notices, p.SQL)
		}
	}
}

func TestTheDetailGivesAScanItsSchema(t *testing.T) {
	if scan := read(t, explained+detail)[0].Operators[2]; scan.Qualified != "public.visits" || scan.LastLine != 4 {
		t.Errorf("%+v", scan)
	}
}

func TestStepsWithoutTheirNumbers(t *testing.T) {
	p := read(t, explained+pick(summary, "label", "rows", "maxtime", "is_diskbased"))[0]
	if figures(p) != matched || !strings.Contains(notices(p), "do not number their segments") {
		t.Error(figures(p), p.Notices)
	}
}

func TestStepsAlone(t *testing.T) {
	for _, text := range []string{summary, detail} {
		p := read(t, text)[0]
		var got []string
		for _, x := range p.Exchanges {
			got = append(got, fmt.Sprintf("%s (%s) %s to %s", x.From.Name, x.From.Distribution, x.Label, x.Receiver.Name))
		}
		const want = "Segment 2 (stream 1) distribute to Worktable Scan; Segment 1 (stream 0) hash table to Hash Join; " +
			"Segment 0 (stream 0) distribute to Worktable Scan"
		if strings.Join(got, "; ") != want || p.Totals.RowsMoved.Value != 1_000_080 || len(p.Notices) > 0 {
			t.Error(got, p.Totals.RowsMoved, p.Notices)
		}
		if !strings.Contains(figures(p), "Hash 1000000 2s spills") || p.Findings[0].Rule != "spill" {
			t.Error(figures(p), p.Verdict)
		}
	}
}

func TestEverySubsetOfColumnsIsDrawnOrRefused(t *testing.T) {
	for _, table := range []string{summary, detail} {
		header := strings.Split(strings.SplitN(table, "\n", 2)[0], ",")
		for subset := 1; subset < 1<<len(header); subset += 3 {
			var columns []string
			for i, column := range header {
				if subset>>i&1 == 1 {
					columns = append(columns, column)
				}
			}
			text := pick(table, columns...)
			if _, err := planscope.Read(text, ""); err == nil {
				read(t, text)
			}
			// Beside a plan, a figure is right or is said to be unsure.
			report, err := planscope.Read(explained+text, "")
			if err != nil {
				if !strings.Contains(err.Error(), "select segment and step") {
					t.Error(columns, err)
				}
				continue
			}
			p := report.Plans[0]
			if !p.Analyzed && len(p.Notices) == 0 && slices.Contains(columns, "rows") {
				t.Errorf("%v are dropped without a word", columns)
			}
			for i, want := range []float64{20, 3e6, 3e6, 1e6, 1e6} {
				if rows := p.Operators[i].Rows; rows.Precision == plan.Exact && rows.Value != want {
					t.Errorf("%v: %s", columns, figures(p))
				}
			}
		}
	}
}

func TestSlicesGiveSkewAndATimeline(t *testing.T) {
	text := "query,slice,segment,step,start_time,end_time,elapsed_time,rows,label\n"
	for slice, rows := range []int{100_000, 9_000_000, 100_000, 100_000} {
		seconds := 1 + rows/300_000
		for step, label := range []string{"scan tbl=5 name=visits", "return"} {
			text += fmt.Sprintf("7,%d,0,%d,2025-03-01 10:00:00.25,2025-03-01 10:00:%02d.25,%d000000,%d,%s\n",
				slice, step, seconds, seconds, rows, label)
		}
	}
	text += "7,12813,1,0,2025-03-01 10:00:00.25,2025-03-01 10:00:31.25,31000000,9300000,scan tbl=6 name=Internal Worktable\n"
	p := read(t, text)[0]
	leader, scan := p.Operators[0], p.Operators[2]
	if leader.Spread != nil || scan.Spread.Workers.Value != 4 || scan.Spread.Max.Value != 9e6 || scan.Rows.Value != 9.3e6 {
		t.Errorf("%+v %+v", leader.Spread, scan.Spread)
	}
	late := slices.Concat(p.Timeline.Tracks[0].Stragglers(), p.Timeline.Tracks[1].Stragglers())
	if len(late) != 1 || late[0].ID != "slice 1" || late[0].End != 31_000 || p.Findings[0].Rule != "skew" {
		t.Errorf("%+v %s", late, p.Verdict)
	}
}

func TestPlanInfoAloneHasOnlyEstimates(t *testing.T) {
	p := read(t, planInfo)[0]
	if p.Analyzed || len(p.Stages) != 4 || p.Operators[0].EstimatedRows.Value != 5 || !p.Incomplete {
		t.Errorf("%s %v", figures(p), p.Notices)
	}
}

func TestAnUnsureMatchIsSaidToBe(t *testing.T) {
	selfJoin := strings.ReplaceAll(explained, "on shops", "on visits b")
	p := read(t, selfJoin+strings.ReplaceAll(summary, "name=shops", "name=visits"))[0]
	if figures(p) != strings.ReplaceAll(matched, "shops", "visits") || len(p.Notices) > 0 {
		t.Error("the steps that follow tell the scans apart:", figures(p), p.Notices)
	}
	p = read(t, `XN Append  (cost=0.00..9.00 rows=1010 width=4)
  ->  XN Seq Scan on visits a  (cost=0.00..4.00 rows=10 width=4)
  ->  XN Seq Scan on visits b  (cost=0.00..4.00 rows=1000 width=4)
seg,step,rows,label
0,0,900,scan tbl=1 name=visits
1,0,12,scan tbl=1 name=visits`)[0]
	a, b := p.Operators[1].Rows, p.Operators[2].Rows
	if a.Value != 12 || a.Precision != plan.Approximate || b.Precision != plan.Approximate ||
		!strings.Contains(notices(p), "unsure for Seq Scan a (line 2), Seq Scan b (line 3)") {
		t.Error(a, b, p.Notices)
	}
}

func TestStepsThroughASortAndTheLeader(t *testing.T) {
	p := read(t, `XN Limit  (cost=9.00..9.00 rows=10 width=4)
  ->  XN Merge  (cost=9.00..9.00 rows=50 width=4)
        ->  XN Network  (cost=9.00..9.00 rows=50 width=4)
              Send to leader
              ->  XN Sort  (cost=9.00..9.00 rows=50 width=4)
                    ->  XN HashAggregate  (cost=8.00..8.00 rows=50 width=4)
                          ->  XN Subquery Scan x  (cost=7.00..7.00 rows=900 width=4)
                                ->  XN HashAggregate  (cost=6.00..6.00 rows=900 width=4)
                                      ->  XN Seq Scan on visits  (cost=0.00..5.00 rows=9000 width=4)
seg,step,rows,label
0,0,9000,scan tbl=1 name=visits
0,1,1800,aggr tbl=2
0,2,1800,dist
1,0,1800,scan tbl=3 name=Internal Worktable
1,1,900,aggr tbl=4
2,0,900,scan tbl=4 name=Internal Worktable
2,1,100,aggr tbl=5
2,2,100,dist
3,0,100,scan tbl=6 name=Internal Worktable
3,1,50,aggr tbl=7
4,0,50,scan tbl=7 name=Internal Worktable
4,1,50,sort tbl=8
5,0,50,scan tbl=8 name=Internal Worktable
5,1,50,return
6,0,0,merge
6,1,10,limit
6,2,0,return`)[0]
	const want = "Limit 10, Merge ?, Network 50, Sort 50, HashAggregate 50, Subquery Scan ?, HashAggregate 900, Seq Scan visits 9000"
	if figures(p) != want || len(p.Notices) > 0 {
		t.Error(figures(p), p.Notices)
	}
}

func TestStepsOfAnotherQueryAreNotPutOnThePlan(t *testing.T) {
	plans := read(t, explained+strings.NewReplacer("shops", "secret", "visits", "secret_too").Replace(summary))
	if len(plans) != 2 || plans[0].Analyzed || !plans[1].Analyzed || !strings.Contains(notices(plans[0]), "fit no plan") {
		t.Error(len(plans), plans[0].Notices)
	}
}

func TestEachPlanTakesTheStepsBelowIt(t *testing.T) {
	plans := read(t, "QUERY PLAN\n"+explained+"QUERY PLAN\n"+explained+summary)
	if len(plans) != 2 || plans[0].Analyzed || figures(plans[1]) != matched {
		t.Error(len(plans), figures(plans[0]))
	}
}

func TestMissingRowsAreNoticed(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(summary, "8000000", "8.5", 1): "“8.5” for maxtime",
		strings.Replace(summary, "\n7,", "\n,", 1):    "which query",
		summary + "(40 rows)":                         "40 rows and 11 are here",
		summary + "7,2,4,0,310,2":                     "cut short",
		summary + "7,0,0,0,9,5,scan name=x,f ":        "listed again",
	} {
		if p := read(t, explained+text)[0]; !p.Incomplete || !strings.Contains(notices(p), want) {
			t.Error(want, p.Notices)
		}
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(summary, "maxtime", "secret_secs", 1): "not read: secret_secs.",
		strings.Replace(summary, "project", "secret", 1):      "not known",
	} {
		if p := read(t, text)[0]; !strings.Contains(notices(p), want) {
			t.Error(want, p.Notices)
		}
	}
}

func TestTheConsolesJSONInOneLine(t *testing.T) {
	const row = `{"plan_node_id":%d,"plan_parent_id":%d,"segment_id":0,"step_id":%d,"output_rows":%d,"plan_node":"%s  (cost=0.00..5.00 rows=9 width=4)"}`
	p := read(t, "["+fmt.Sprintf(row, 2, 1, 0, 500, "  ->  XN Seq Scan on visits")+","+fmt.Sprintf(row, 1, 0, 1, 4, "XN Unique")+"]")[0]
	if figures(p) != "Unique 4, Seq Scan visits 500" || len(p.Notices) > 0 {
		t.Error(figures(p), p.Notices)
	}
}

func TestNodesWithFiguresAndNoSteps(t *testing.T) {
	p := read(t, `plan_node_id,plan_parent_id,duration,output_rows,spilled_block_local_disk,plan_node
1,0,9000000,4,70,XN Unique  (cost=9.00..9.00 rows=1 width=4)
2,1,9000000,500,0,->  XN Seq Scan on visits  (cost=0.00..5.00 rows=500 width=4)`)[0]
	if got := figures(p); !strings.HasPrefix(got, "Unique 4 ") || !strings.Contains(got, "spills, Seq Scan visits 500") || p.Totals.Spilled.Value != 70<<20 {
		t.Error(got, p.Notices)
	}
}

func TestAJoinThatDropsANode(t *testing.T) {
	p := read(t, `plan_node_id,plan_parent_id,segment_id,step_id,step_name,output_rows,plan_node
3,2,0,0,scan,500,->  XN Seq Scan on visits  (cost=0.00..5.00 rows=500 width=4)
1,0,0,1,aggregate,4,XN Aggregate  (cost=9.00..9.00 rows=1 width=4)
1,0,1,1,aggregate,1,XN Aggregate  (cost=9.00..9.00 rows=1 width=4)`)[0]
	if figures(p) != "Aggregate 1, Seq Scan visits 500" || p.Operators[1].Parent == nil || !strings.Contains(notices(p), "a guess") {
		t.Error(figures(p), p.Notices)
	}
}

const history = "query_id,status,elapsed_time,queue_time,execution_time,query_text\n"

func TestHistoryGivesTheStatementsTimes(t *testing.T) {
	const row = `70,success,438000000,400000000,38000000,select count(*)\nfrom visits join shops using (shop_id) group by secret` + "\n"
	for _, text := range []string{explained + history + row, explained + summary + history + row, history + row + "\n" + detail} {
		p := read(t, text)[0]
		if p.Totals.Queued.Value != 400_000 || p.Totals.Elapsed.Value != 438_000 || !strings.Contains(p.SQL, "\nfrom visits") ||
			p.Findings[0].Rule != "slow-start" || p.Analyzed == (text == explained+history+row) {
			t.Errorf("%+v %s %q", p.Totals, p.Verdict, p.SQL)
		}
	}
	for _, rows := range []string{"71,success,9,0,9,\n", "71,success,9,0,9,\n72,success,9,0,9,\n"} {
		if p := read(t, explained+detail+history+rows)[0]; p.Totals.Elapsed.Known() || !strings.Contains(notices(p), "left out") {
			t.Errorf("another query's times: %+v %v", p.Totals, p.Notices)
		}
	}
}

func TestRowsWithoutStepsAreRefusedWithWhatTheySay(t *testing.T) {
	for text, want := range map[string]string{
		history + "70,success,9000000,8000000,1000000,":                       "took 9 s, of which it queued for 8 s",
		"query,event\n7,Missing query planner statist":                        "“Missing query planner statistics”",
		"query,segment,step,event\n7,0,0,Very selective query filter:ratio=1": "“Very selective query filter”",
	} {
		if _, err := planscope.Read(text, ""); !errors.Is(err, views.ErrNoPlan) || !strings.Contains(err.Error(), want) {
			t.Error(err)
		}
	}
}

func TestAlertsFindTheirOperators(t *testing.T) {
	const deleted = "Scanned a large number of deleted rows"
	for text, want := range map[string]string{
		summary + "query,slice,segment,step,event\n7,0,2,0," + deleted + "\n7,1,2,0," + deleted: "visits",
		"table,event,solution\nshops," + deleted + ",Run the VACUUM command":                    "shops",
		"query,segment,step,event\n7,2,0," + deleted:                                            "",
		"query,event,solution\n7,The secret is slow,Mend the secret":                            "",
	} {
		alerts := read(t, explained+text)[0].Alerts
		if len(alerts) != 1 || (alerts[0].Operator == nil) != (want == "") || want != "" && alerts[0].Operator.Table != want {
			t.Errorf("%s: %+v", text, alerts)
		}
	}
}

func TestOneChildQueryIsNotTheWholeStatement(t *testing.T) {
	const slow = history + "70,success,412000000,0,412000000,\n"
	for name, text := range map[string]string{
		"the last":      strings.ReplaceAll(explained+summary, "shops", "volt_tt_61f") + slow,
		"an STL query":  explained + summary + slow,
		"the second":    strings.ReplaceAll(detail, "70,1,", "70,2,") + slow,
		"earlier query": "query,nodeid,parentid,actual_rows,time_us,query_us,plannode\n7,1,0,5,9000,412000000,XN Seq Scan on visits  (cost=0.00..1.00 rows=5 width=8)",
	} {
		p := read(t, text)[0]
		blames := slices.ContainsFunc(p.Findings, func(f *plan.Finding) bool { return f.Rule == "idle-time" })
		if blames || !p.Incomplete || !strings.Contains(notices(p), "child queries") {
			t.Error(name, p.Verdict, p.Notices)
		}
	}
}

func TestOtherTablesAreNotTakenForViews(t *testing.T) {
	for _, text := range []string{"user_id,step,ts\n1,2,3", "segment,rows\n0,5", "event,count\nclick,5"} {
		if _, err := planscope.Read(text, ""); err == nil || errors.Is(err, views.ErrNoPlan) {
			t.Error(text, err)
		}
	}
}

func TestRedactedStepsFromAnEarlierRelease(t *testing.T) {
	p := analyzed.Plan(t, plantest.File(t, "stored/redacted-steps-v1"))
	if len(p.Stages) != 4 || !strings.Contains(figures(p), "Hash 1000000 2s spills") || p.Totals.Queued.Value != 400_000 {
		t.Error(figures(p), p.Totals)
	}
}
