package session_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planscope/planscope/graphviz"
	"github.com/planscope/planscope/internal/plantest"
	"github.com/planscope/planscope/internal/session"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/figure"
)

// page stands in for an element: it keeps the texts, the view and the parts that it was last sent.
type page struct {
	server  *session.Server
	texts   []string
	view    session.View
	parts   session.Parts
	layouts int
}

func open(texts ...string) *page {
	p := &page{texts: texts, parts: session.Parts{}}
	p.restart()
	p.do("open", "")
	return p
}

func (p *page) restart() {
	p.server = &session.Server{Graphviz: func(dot string) (string, error) { p.layouts++; return graphviz.Layout(dot) }}
	p.server.Handle(session.Request{Action: "lessons"}, p.texts)
}

func (p *page) do(action, argument string) (session.Response, session.Parts) {
	var view session.View // as it comes back from the browser
	encoded, _ := json.Marshal(p.view)
	_ = json.Unmarshal(encoded, &view)
	response, parts := p.server.Handle(session.Request{Action: action, Argument: argument, Side: -1, View: view}, nil)
	p.view = response.View
	maps.Copy(p.parts, parts)
	return response, parts
}

func TestSelectingAndRecolouringNeedNoLayout(t *testing.T) {
	p := open(plantest.File(t, "trino/six-way-join.analyze"))
	before := p.layouts
	if _, parts := p.do("select", "10"); parts["graph0"] != "" || !strings.Contains(parts["side"], "InnerJoin on l_orderkey") {
		t.Error(slices.Collect(maps.Keys(parts)))
	}
	if response, parts := p.do("metric", "rows"); !strings.Contains(parts["graph0"], ">6 M<") || response.Graphs != nil || p.layouts != before {
		t.Errorf("%d new layouts", p.layouts-before)
	}
}

func TestOtherViewsAreBuiltOnlyWhenShown(t *testing.T) {
	p := open(plantest.File(t, "lessons/skew"))
	if p.parts["pane"] != "" {
		t.Error("a hidden view was built")
	}
	if p.do("tab", "text"); !strings.Contains(p.parts["pane"], "Fragment 1 [HASH]") {
		t.Error(p.parts["pane"])
	}
}

func TestLongViewsTurnToTheSelection(t *testing.T) {
	p := open(plantest.Print(plan.Greenplum, plantest.Wide(900)))
	p.do("select", "t777")
	for _, tab := range []string{"outline", "text"} {
		if p.do("tab", tab); !strings.Contains(p.parts["pane"], "on t777") || strings.Contains(p.parts["pane"], "on t100") {
			t.Errorf("%s does not show the selection's page", tab)
		}
	}
}

func TestAStepTellsItsFindingsUnlessTheyAreHidden(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		p := open(plantest.File(t, "lessons/spill"))
		p.view.HideFindings = hidden
		if p.do("step", "4"); strings.Contains(p.parts["side"], "spills to disk") == hidden {
			t.Errorf("hidden is %v: %s", hidden, p.parts["side"])
		}
	}
}

func TestRedactedSharingLeavesOutNotesAndNames(t *testing.T) {
	p := open(plantest.File(t, "lessons/large-broadcast"))
	view := session.View{Selected: "shipments", Notes: []figure.Note{{Operator: "shipments", Text: "ours"}}}
	response, parts := p.server.Handle(session.Request{Action: "share", Redact: true, View: view}, nil)
	if response.View.Selected != "5" || response.View.Notes != nil || strings.Contains(parts["text"], "shipments") {
		t.Errorf("%+v", response.View)
	}
}

func TestARefusalSaysWhichTextAndLine(t *testing.T) {
	sick := plantest.File(t, "lessons/large-broadcast")
	for _, c := range []struct {
		texts      []string
		side, line int
	}{
		{[]string{"SELECT 1"}, 0, 0},
		{[]string{"\nERROR:  syntax error", sick}, 0, 2},
		{[]string{sick, "[\n {\n  \"Plan\": {"}, 1, 3},
	} {
		response, _ := open(c.texts...).do("open", "")
		if response.Error == "" || response.Side != c.side || response.Line != c.line {
			t.Errorf("want text %d, line %d; got %+v", c.side, c.line, response)
		}
	}
}

func TestAnEngineSetByHandHoldsOnlyForALikeSecondPlan(t *testing.T) {
	const bare = "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)"
	if response, _ := open(bare, bare).do("open", "redshift"); response.View.Engine != plan.Redshift {
		t.Errorf("%+v", response)
	}
	response, _ := open(plantest.File(t, "lessons/ds-moving"), plantest.File(t, "lessons/spill")).do("open", "redshift")
	if !strings.Contains(response.Error, "Greenplum") {
		t.Errorf("a Greenplum plan was read as Redshift: %+v", response)
	}
}

// What the page shows after any actions must be what it would show if it opened that view afresh. That holds
// the parts to all that they depend on, and shows that the Worker can be restarted at any time.
func TestThePageNeverGoesStale(t *testing.T) {
	pastes := [][]string{
		{plantest.File(t, "lessons/skew")},
		{plantest.File(t, "sql/dbt-model")},
		{plantest.File(t, "redshift/timeline-provisioned.synthetic")},
		{plantest.File(t, "greenplum/gp6-planner-large-366-partitions")},
		{plantest.File(t, "lessons/large-broadcast"), plantest.File(t, "lessons/before-and-after")},
		{plantest.File(t, "lessons/no-pruning") + plantest.File(t, "lessons/partition-pruning")},
		{plantest.File(t, "lessons/spill"), plantest.File(t, "lessons/large-broadcast") + plantest.File(t, "lessons/before-and-after")},
	}
	steps := strings.Fields(`select:3 select:s1 select: select:999 tab:outline tab:text tab:flame tab:totals tab:changes tab:graph metric:rows metric:x
		direction:right direction:up expand:stages expand: fold:s1 fold: fold:x next:+1 next:-1 move:Down move:Right move:Up step:1 step:+1 step:-1 step:99 step:0
		sort:rows page:2 line:5 plan:1 plan:0 plan:9 pair: side:1 side:0 side:7 finding:f1 after:1 after:0 after:9
		tab:sql row:3 row:97 sql:4 sql:999 flag:f1 tab:timeline timeline:sort:Rows timeline:zoom:execution`)
	plantest.Check(t, func(r *rapid.T) {
		p := open(pastes[rapid.IntRange(0, len(pastes)-1).Draw(r, "paste")]...)
		for _, step := range rapid.SliceOfN(rapid.SampledFrom(steps), 1, 8).Draw(r, "steps") {
			if rapid.IntRange(0, 5).Draw(r, "restart") == 5 {
				p.restart()
			}
			action, argument, _ := strings.Cut(step, ":")
			if response, _ := p.do(action, argument); response.Error != "" {
				r.Fatal(response.Error)
			}
		}
		view, fresh, err := session.Draw(graphviz.Layout, p.texts, p.view)
		if err != nil || fresh["graph0"] == "" || !reflect.DeepEqual(view, p.view) {
			r.Fatalf("the view %+v is drawn as %+v: %v", p.view, view, err)
		}
		for name, part := range fresh {
			if p.parts[name] != part {
				r.Fatalf("%s is stale", name)
			}
		}
	})
}
