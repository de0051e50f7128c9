package timeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/timeline"
)

// query has a scan of n tasks under an output. The scan's last task straggles, and its first is retried.
func query(n int) *plan.Plan {
	p := plan.New(plan.Trino)
	output, scan := p.AddStage("Fragment", "0", 1), p.AddStage("Fragment", "1", 2)
	output.Inputs = []*plan.Stage{scan}
	p.AddOperator(&plan.Operator{Name: "Output"}, output, nil)
	p.AddOperator(&plan.Operator{Name: "Scan", Table: "<orders>"}, scan, nil)
	var tasks []plan.Task
	for i := range n {
		start := 4000 + float64(i)/float64(n)
		tasks = append(tasks, plan.Task{
			ID: fmt.Sprint("1.", i), Node: "<node>", Span: plan.Span{Start: start, End: start + 1000}, Rows: plan.Exactly(100),
		})
	}
	tasks[n-1].End, tasks[n-1].Rows = 9000, plan.Exactly(700)
	tasks[0].Outcome = plan.Broken
	tasks = append(tasks, plan.Task{ID: "1.0", Attempt: 1, Span: plan.Span{Start: 5000, End: 6000}})
	p.Timeline = &plan.Timeline{
		Elapsed: 10000,
		Periods: []plan.Period{{Kind: plan.Queueing, Span: plan.Span{End: 4000}}},
		Tracks: []*plan.Track{
			{Name: output.Name, Stage: output, Tasks: []plan.Task{{ID: "0.0", Span: plan.Span{Start: 4000, End: 10000}}}},
			{Name: scan.Name, Stage: scan, Tasks: tasks},
		},
	}
	p.Timeline.Settle()
	return p
}

func draw(p *plan.Plan, arguments ...string) string {
	var state timeline.State
	for _, argument := range arguments {
		state = state.After(argument)
	}
	return string(timeline.Draw(p, timeline.Options{State: state}))
}

func expect(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}

func TestBarsLieWhereTheirTimeDoes(t *testing.T) {
	expect(t, draw(query(4)), `<rect class="period" x="0" y="25" width="400"`, `<rect class="straggler" x="400" y="25" width="500"`,
		`<rect class="retry" x="500" y="25" width="100"`, `<rect class="path" x="900" y="78" width="100"`, ">4 s</text>")
	expect(t, draw(query(4), "zoom:Fragment 1"), `<rect class="retry" x="200" y="25" width="200"`, ">+1 s</text>", "Show the whole query")
}

func TestEachTasksBarCarriesItsID(t *testing.T) {
	expect(t, draw(query(4)), `<g data-task="1.0"><rect`, `<g data-task="1.3"><rect`)
}

func TestAStageThatOnlyWaitsIsPaler(t *testing.T) {
	p := query(4)
	p.Stages[0].Share, p.Stages[1].Share = plan.Exactly(0.01), plan.Exactly(0.99)
	expect(t, draw(p), `<path class="light" d="M0 72H400V14H1000V72z"/>`, `<path class="ran"`)
}

func TestSummaryAndTable(t *testing.T) {
	p := query(4)
	expect(t, timeline.Summary(p), "Of 10 s, the longest part is the wait for Fragment 1: 5 s.",
		"Task 1.3 on <node> held up Fragment 1: it took 5 s against a typical 1 s, for 700 rows against 100.", "1 retry")
	expect(t, fmt.Sprint(timeline.Table(p)), "[4 s 5 s Fragment 1 waited for 5 s, 1 failed, 1 straggler, 1 retry]")
}

func TestAFailureIsMarked(t *testing.T) {
	p := query(4)
	p.Timeline.Failed = plan.Exactly(9500)
	last := &p.Timeline.Tracks[0].Tasks[4]
	last.Outcome, last.Error = plan.Broken, "NO_ROOM"
	p.Timeline.Settle()
	expect(t, draw(p), "stopped after 9.5 s. Task 1.0 failed at 6 s (NO_ROOM).", `<path class="failure" d="M950 0v100"/>`)
}

func TestManyTasksDrawAsLittleAsFew(t *testing.T) {
	p := query(10_000)
	html := draw(p)
	if len(html) > 30_000 {
		t.Errorf("%d bytes", len(html))
	}
	expect(t, html, "1 to 20 of 10,001 tasks", `>1.9999 <em class="straggler">`)
	expect(t, draw(p, "9999:Fragment 1"), "10,001 to 10,001 of")
	_, tasks, _ := strings.Cut(draw(p, "3:Fragment 1", "sort:Rows"), `<tr class="task">`)
	expect(t, tasks[:80], "1.9999")
}

func TestOpeningAndClosing(t *testing.T) {
	for arguments, want := range map[string]int{"": 5, "0:Fragment 1": 0, "1:Fragment 0": 6, "-3:Fragment 0": 5} {
		if got := strings.Count(draw(query(4), arguments), `<tr class="task">`); got != want {
			t.Errorf("%q shows %d tasks, want %d", arguments, got, want)
		}
	}
}

func TestSelectionAndStaticMarkup(t *testing.T) {
	p := query(4)
	for _, options := range []timeline.Options{{Stage: p.Stages[1]}, {Operator: p.Operators[1]}} {
		expect(t, string(timeline.Draw(p, options)), `class="track selected" data-op="s1"`, `class="track" data-op="s0"`)
	}
	static := string(timeline.Draw(p, timeline.Options{Static: true}))
	for _, unwanted := range []string{"<button", "<node>", "<orders>", ">CPU<"} {
		if strings.Contains(static, unwanted) {
			t.Errorf("the report has %s", unwanted)
		}
	}
}

func TestSpread(t *testing.T) {
	p := plan.New(plan.Greenplum)
	var each []plan.Worker
	for i := range 500 {
		each = append(each, plan.Worker{Name: fmt.Sprint("seg", i), Rows: float64(i + 1)})
	}
	many := string(timeline.Spread(p, &plan.Spread{Each: each}))
	expect(t, many, "500 segments", `>seg499</span><svg aria-hidden="true"><rect width="100%"`,
		`>Median</span><svg aria-hidden="true"><rect width="50%"`, ">seg0<", `class="workers"`)
	summed := &plan.Spread{Workers: plan.Exactly(4), Mean: plan.Exactly(25), Max: plan.Exactly(100)}
	expect(t, string(timeline.Spread(p, summed)), `>Average of 4</span><svg aria-hidden="true"><rect width="25%"`)
	if got := timeline.Spread(p, &plan.Spread{Mean: plan.Exactly(25)}); got != "" {
		t.Errorf("a mean alone is drawn as %s", got)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, n := range []int{100, 10_000, 100_000} {
		p := query(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				timeline.Draw(p, timeline.Options{})
			}
		})
	}
}
