//go:build unix

package growth

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/planscope/planscope"
	"github.com/planscope/planscope/internal/bind"
	"github.com/planscope/planscope/internal/compare"
	"github.com/planscope/planscope/internal/diagnose/analyzer"
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/plantest/analyzed"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/parser"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/render/timeline"
)

// A feature prepares what it needs of a plan's text, and returns the work to time.
type feature struct {
	name    string
	prepare func(b *testing.B, text string) (work func())
}

var features = []feature{
	{"analyze", analysis}, {"compare", comparison}, {"walk", walk}, {"panels", panels},
	{"statement", binding}, {"timeline", tracks}, {"reports", reports},
}

func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		for _, f := range features {
			b.Run(s.name+"/"+f.name, func(b *testing.B) {
				smallText, largeText := s.print(s.large/10), s.print(s.large)
				var small, large time.Duration
				for b.Loop() {
					small += cpuTime(b, f.prepare(b, smallText))
					large += cpuTime(b, f.prepare(b, largeText))
				}
				b.ReportMetric(0, "ns/op") // which would include the parser
				b.ReportMetric(large.Seconds()*1000/float64(b.N), "cpu-ms")
				b.ReportMetric(float64(large)/float64(small), "ratio")
			})
		}
	}
}

// cpuTime is steadier than the clock on a busy machine. The collector is held off, because it would run during the
// large plan only, and so add to the ratio.
func cpuTime(b *testing.B, work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	start := used()
	work()
	return used() - start
}

func analysis(b *testing.B, text string) func() {
	plans, err := parser.Parse(text, "")
	if err != nil {
		b.Fatal(err)
	}
	return func() { analyzer.Analyze(plans[0], rules.All) }
}

// comparison triples the second plan's rows, so that every operator has a difference to be told.
func comparison(b *testing.B, text string) func() {
	before, after := analyzed.Plan(b, text), analyzed.Plan(b, text)
	for _, op := range after.Operators {
		op.Rows, op.EstimatedRows = op.Rows.Scale(3), op.EstimatedRows.Scale(3)
	}
	return func() {
		c, err := compare.Plans(before, after)
		if err != nil {
			b.Fatal(err)
		}
		var w panel.Panel
		w.Comparison(c)
		w.Differences(c)
	}
}

func walk(b *testing.B, text string) func() {
	p := analyzed.Plan(b, text)
	return func() {
		w := teach.NewWalk(p)
		for i := range w.Len() {
			w.Step(i)
		}
	}
}

func panels(b *testing.B, text string) func() {
	p := analyzed.Plan(b, text)
	return func() {
		w, at := panel.Panel{Plan: p}, panel.Place{Selected: p.Hottest(1)[0]}
		w.Summary(false)
		w.Warnings()
		w.Highlights()
		w.Operator(at.Selected, false)
		w.Stage(at.Selected.Stage)
		w.Outline("rows", at)
		w.Totals(at)
		w.Flame(at)
		w.Source(text, at)
	}
}

func binding(b *testing.B, text string) func() {
	p := analyzed.Plan(b, text)
	return func() { bind.Plan(p, nil) }
}

// tracks gives each operator of a plan a task, of which every tenth straggles.
func tracks(b *testing.B, text string) func() {
	p := analyzed.Plan(b, text)
	p.Timeline = &plan.Timeline{}
	for _, s := range p.Stages {
		track := &plan.Track{Name: s.Name, Stage: s}
		for i := range s.Operators {
			task := plan.Task{ID: fmt.Sprint(s.ID, ".", i), Span: plan.Span{End: 1000}}
			if i%10 == 9 {
				task.End = 9000
			}
			track.Tasks = append(track.Tasks, task)
		}
		p.Timeline.Tracks = append(p.Timeline.Tracks, track)
	}
	p.Timeline.Settle()
	return func() {
		timeline.Draw(p, timeline.Options{})
		timeline.Table(p)
	}
}

func reports(b *testing.B, text string) func() {
	report := planscope.Report{Plans: []*plan.Plan{analyzed.Plan(b, text)}}
	return func() {
		for _, format := range []planscope.Format{planscope.Text, planscope.Markdown} {
			if _, err := report.Export(format, planscope.Drawing{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
