package timeline

import (
	"cmp"
	"slices"
	"sort"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/profile"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Spread draws how rows fall on workers: each one's where the plan lists them, and otherwise the busiest one's
// beside the average. It is empty if the plan has neither.
func Spread(p *plan.Plan, s *plan.Spread) markup.Raw {
	noun := profile.Of(p).Worker
	switch {
	case s == nil:
		return ""
	case len(s.Each) > 1:
		return eachWorker(noun, s.Each)
	case !s.Max.Known() || !s.Mean.Known() || s.Workers.Value < 2:
		return ""
	}
	return markup.Of(`<h3>Rows by {}</h3><ul class="spread">{}{}</ul>`, noun,
		workerBar("Busiest", s.Max, s.Max.Value, plan.Figure{}),
		workerBar("Average of "+s.Workers.Count(), s.Mean, s.Max.Value, plan.Figure{}))
}

// StageSpread draws the spread of a stage's input or, where the plan has none, of its largest operator's rows.
func StageSpread(p *plan.Plan, stage *plan.Stage) markup.Raw {
	if bars := Spread(p, stage.Spread); bars != "" {
		return bars
	}
	var largest *plan.Operator
	for _, op := range stage.Operators {
		if op.Spread != nil && (largest == nil || op.Spread.Max.Value > largest.Spread.Max.Value) {
			largest = op
		}
	}
	if largest == nil {
		return ""
	}
	bars := Spread(p, largest.Spread)
	source := markup.Of(`<p class="quiet">These are the rows of {}.</p>`, wording.Title(largest))
	return bars + markup.If(bars != "", source)
}

// eachWorker names a few workers. Of more, it names the extremes under a chart of them all.
func eachWorker(noun string, workers []plan.Worker) markup.Raw {
	const few, extremes = 12, 4
	workers = slices.Clone(workers)
	sort.SliceStable(workers, func(i, j int) bool {
		a, b := &workers[i], &workers[j]
		// The shorter name first, so that seg2 comes before seg10.
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name)) < 0
	})
	count, most := len(workers), workers[0].Rows
	var w markup.Writer
	w.Add(`<h3>Rows by {} <small>{}, busiest first</small></h3>`, noun, wording.Plural(count, noun))
	if count > few {
		w.Add(`{}`, chart(workers))
	}
	w.Add(`<ul class="spread">`)
	for i, worker := range workers {
		if count <= few || i < extremes || i == count-1 {
			w.Add(`{}`, workerBar(worker.Name, plan.Exactly(worker.Rows), most, worker.Time))
		} else if i == count/2 {
			w.Add(`{}`, workerBar("Median", plan.Exactly(worker.Rows), most, plan.Figure{}))
		}
	}
	w.Add(`</ul>`)
	return w.Raw()
}

func workerBar(name string, rows plan.Figure, most float64, time plan.Figure) markup.Raw {
	return markup.Of(`<li><span title="{}">{}</span><svg aria-hidden="true"><rect width="{}%" height="100%"/></svg>`+
		`<b>{}</b><small>{}</small></li>`,
		name, name, rows.Value/max(most, 1)*100, rows.Full(), markup.If(time.Known(), markup.Of("{}", time.Duration())))
}

// chart has a column for each worker. Where they are too many, a column shows the busiest of those it stands for.
func chart(sorted []plan.Worker) markup.Raw {
	const mostColumns = 100
	count := min(len(sorted), mostColumns)
	var path markup.Writer
	for i := range count {
		height := sorted[i*len(sorted)/count].Rows / max(sorted[0].Rows, 1) * 100
		path.Add(`M{} 100h4v-{}h-4z`, i*5, height)
	}
	return markup.Of(`<svg class="workers" viewBox="0 0 {} 100" preserveAspectRatio="none" aria-hidden="true">`+
		`<path d="{}"/></svg>`, count*5, path.Raw())
}
