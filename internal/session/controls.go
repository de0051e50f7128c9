package session

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
)

type option struct{ value, label string }

func choice(w *panel.Panel, action, label, chosen string, options ...option) {
	w.Add(`<select data-act="{}" aria-label="{}" title="{}">`, action, label, label)
	for _, o := range options {
		w.Add(`<option value="{}"{}>{}</option>`, o.value, markup.If(o.value == chosen, " selected"), o.label)
	}
	w.Add(`</select>`)
}

func tabName(tab string) string {
	if tab == sqlTab {
		return "SQL"
	}
	return wording.Capitalize(tab)
}

func (c *call) tabBar(w *panel.Panel) {
	for _, tab := range c.tabs() {
		// A reader who cannot add SQL has no use for its empty tab.
		vacant := tab == sqlTab && !slices.ContainsFunc(c.plans(), func(p *plan.Plan) bool { return p.SQL != "" })
		w.Add(`<button{} data-act="tab" data-arg="{}" aria-pressed="{}">{}</button>`,
			markup.If(vacant, ` class="vacant"`), tab, tab == cmp.Or(c.view.Tab, "graph"), tabName(tab))
	}
	if c.diff != nil && c.view.Tab != "" && c.view.Tab != "changes" {
		choice(w, "side", "Which plan", strconv.Itoa(c.view.Side),
			option{"0", panel.Sides[0]}, option{"1", panel.Sides[1]})
	}
}

// planChoice writes a menu of the plans of one paste, if it has several. format takes a plan's number and their count.
func planChoice(w *panel.Panel, action, label, format string, chosen, count int) {
	const mostListed = 200
	if count < 2 {
		return
	}
	options := make([]option, min(count, mostListed))
	for i := range options {
		options[i] = option{strconv.Itoa(i), fmt.Sprintf(format, i+1, count)}
	}
	choice(w, action, label, strconv.Itoa(chosen), options...)
}

func (c *call) tools(w *panel.Panel) {
	v, plans := c.view, c.reports[0].Plans
	planChoice(w, "plan", "Which plan of the paste", "Plan %d of %d", v.Plan, len(plans))
	planChoice(w, "after", "Which plan to compare with", "After: plan %d of %d", v.AfterPlan, len(c.afterPlans()))
	if v.Plan+1 < len(plans) && len(c.reports) == 1 {
		w.Add(`<button data-act="pair" aria-pressed="{}">Compare with plan {}</button>`, v.Pair, v.Plan+2)
	}
	if len(w.Plan.Findings) > 1 && !v.HideFindings {
		w.Add(`<button data-act="next" data-arg="+1">Next finding</button>`)
	}
	w.Add(`<button data-act="step" data-arg="{}" aria-pressed="{}">Walk through</button>`, 1-min(v.Step, 1), v.Step > 0)
	w.Add(`<button class="adds" data-act="facts">Add table facts</button>`)
}

// controls writes what changes the picture, and its legend.
func (c *call) controls(w *panel.Panel) {
	p := c.sides[0].plan
	metric := c.view.Metric.Or(p)
	if metric != "" {
		heatChoice(w, p, metric)
	}
	direction := "up"
	if c.scene(0).Sideways() {
		direction = "right"
	}
	choice(w, "direction", "Direction", direction, option{"up", "Bottom-up"}, option{"right", "Left to right"})
	c.foldChoice(w)
	c.legend(w, p, metric)
}

func heatChoice(w *panel.Panel, p *plan.Plan, metric plan.Metric) {
	var metrics []option
	for _, m := range plan.Metrics {
		if m.In(p) {
			metrics = append(metrics, option{string(m), "Heat: " + wording.Metric(m, p)})
		}
	}
	choice(w, "metric", "Colour by", string(metric), metrics...)
	w.Add(`<svg class="plan ramp" width="70" height="12" role="img" aria-label="from cool to hot">`)
	for level := range 5 {
		w.Add(`<g class="card h{}"><rect x="{}" width="14" height="12"/></g>`, level, 14*level)
	}
	w.Add(`</svg>`)
}

func (c *call) foldChoice(w *panel.Panel) {
	folds := []option{{"", "Fold to fit"}, {string(graph.All), "Unfold all"}, {string(graph.Stages), "Stages only"}}
	chosen := string(c.view.Expand)
	if c.view.Folds != nil { // by the reader, or to bring the selection into the picture
		folds, chosen = append(folds, option{"own", "Custom folds"}), "own"
	}
	choice(w, "expand", "How much to draw", chosen, folds...)
}

func (c *call) legend(w *panel.Panel, p *plan.Plan, metric plan.Metric) {
	w.Add(`<span class="legend quiet">`)
	folded, all := 0, 0
	for i, s := range c.sides {
		folded, all = folded+len(s.plan.Operators)-c.scene(i).Drawn(), all+len(s.plan.Operators)
	}
	if folded > 0 {
		w.Add(`<b>{} of {} are folded.</b> `, plan.Exactly(float64(folded)).Full(), wording.Plural(all, "operator"))
	}
	if metric == "" {
		w.Add(`{} `, graph.Legend(p, metric))
	} else if p.StagesInferred && len(p.Stages) > 1 {
		w.Add(`Stages are inferred. `)
	}
	if slices.ContainsFunc(p.Stages, func(s *plan.Stage) bool { return s.Critical }) {
		w.Add(`Bold boxes: critical path.`)
	}
	w.Add(`</span>`)
}
