package redshift_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/plan"
)

func describe(timeline *plan.Timeline) (text string) {
	for _, period := range timeline.Periods {
		text += fmt.Sprintf("%s %.0f, ", period.Kind, period.Length())
	}
	for _, track := range timeline.Tracks {
		text += fmt.Sprintf("%s %.1f-%.1f", track.Name, track.Start/1000, track.End/1000)
		for _, op := range track.Operators {
			text += " #" + op.ID
		}
		text += ", "
	}
	return text
}

func TestBothQueriesGiveTheTimeline(t *testing.T) {
	const want = "locking 590, planning 310, queueing 6200, compiling 1400, Segment 0 7.6-10.7 #5, Segment 1 7.6-18.4 #4, " +
		"Segment 2 19.2-33.4 #3, Segment 3 19.2-56.0 #1 #2, Segment 4 56.1-56.2 #1, Segment 5 56.1-56.2, "
	for _, name := range []string{"provisioned", "serverless"} {
		report := analyzed.Report(t, plantest.File(t, "redshift/timeline-"+name+".synthetic"))
		redacted := analyzed.Report(t, planscope.Redact(report)[0])
		for _, p := range []*plan.Plan{report.Plans[0], redacted.Plans[0]} {
			if got := describe(p.Timeline); got != want || len(p.Notices) > 0 {
				t.Errorf("%s: %s %v", name, got, p.Notices)
			}
			if p.Totals.Elapsed.Value != 56300 || p.Totals.Queued.Value != 6200 || p.Totals.Execution.Value != 49100 {
				t.Errorf("%s: %+v", name, p.Totals)
			}
		}
	}
}

func TestASlowSliceIsAStraggler(t *testing.T) {
	p := analyzed.Plan(t, plantest.File(t, "redshift/timeline-provisioned.synthetic"))
	late := p.Timeline.Tracks[3].Stragglers()
	if len(late) != 1 || late[0].ID != "slice 2" || late[0].Rows.Value != 40_800_000 {
		t.Errorf("%+v", late)
	}
}

func TestResultsOfTheEarlierQueriesOpen(t *testing.T) {
	for _, name := range []string{"provisioned", "serverless"} {
		p := analyzed.Plan(t, plantest.File(t, "redshift/actuals-"+name+".synthetic"))
		if len(p.Operators) != 8 || p.Totals.Elapsed.Duration() != "48.9 s" || p.Timeline != nil || len(p.Notices) > 0 {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func TestACutResultHasNoTimeline(t *testing.T) {
	lines := strings.Split(plantest.File(t, "redshift/timeline-provisioned.synthetic"), "\n")
	p := analyzed.Plan(t, strings.Join(lines[:3+20], "\n"))
	if len(p.Timeline.Tracks) > 0 || len(p.Operators) != 5 || !strings.Contains(fmt.Sprint(p.Notices), "33 rows and 20 are here") {
		t.Errorf("%v %v", p.Timeline, p.Notices)
	}
}

func TestChildQueriesNumberTheirOwnSegments(t *testing.T) {
	p := analyzed.Plan(t, `query_id,child_query_sequence,plan_node_id,plan_parent_id,elapsed_us,aborted,segment,start_us,end_us,result_rows,plan_node
7,1,1,0,9000000,1,,,,6,XN Seq Scan on a  (cost=0.00..1.00 rows=5 width=8)
7,2,1,0,9000000,1,,,,6,XN Seq Scan on b  (cost=0.00..1.00 rows=5 width=8)
7,1,1,,9000000,1,0,,,6,
7,2,1,,9000000,1,0,,,6,
7,1,0,,9000000,1,0,1000000,2000000,6,
7,2,0,,9000000,1,0,3000000,8000000,6,`)
	if got := describe(p.Timeline); got != "Segment 0 1.0-2.0 #1, Segment 0 of query 2 3.0-8.0 #2, " || p.Timeline.Failed.Value != 9000 {
		t.Errorf("%s failed at %v", got, p.Timeline.Failed)
	}
	if p.State != plan.Failed || p.Health == plan.Healthy {
		t.Errorf("an aborted query is %s and %s", p.State, p.Health)
	}
}

func TestNumbersAsClientsWriteThem(t *testing.T) {
	for _, rows := range []string{"1234000", "1234000.0", "1,234,000", "1.234.000", "1 234 000"} {
		p := analyzed.Plan(t, "nodeid;parentid;actual_rows;plannode\n1;0.0;5;XN Limit  (cost=0.00..1.00 rows=5 width=8)\n"+
			"2;1.0;"+rows+";XN Seq Scan on a  (cost=0.00..1.00 rows=5 width=8)")
		if scan := p.Operators[1]; scan.Rows.Value != 1234000 || scan.Parent != p.Operators[0] {
			t.Errorf("%s is read as %v under %v", rows, scan.Rows, scan.Parent)
		}
	}
}

func TestAnEmptyResultIsRecognised(t *testing.T) {
	for text, want := range map[string]bool{
		"query | nodeid | parentid\n------+--------+---------\n(0 rows)": true,
		"query,nodeid,parentid":                   true,
		"query,nodeid,parentid\nfrom stl_explain": false,
	} {
		if _, err := planscope.Read(text, ""); errors.Is(err, views.ErrNoRows) != want {
			t.Errorf("%q: %v", text, err)
		}
	}
}
