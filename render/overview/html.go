package overview

import (
	"cmp"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/panel"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload"
)

// Style goes with panel.Style.
//
//go:embed overview.css
var Style string

// Page writes a report as HTML.
type Page struct {
	Graphviz graph.Graphviz
	Live     bool // it has the controls that the page's script serves

	layouts map[*workload.Section]*Layout
}

// HTML writes the report. Its join maps are laid out only the first time.
func (p *Page) HTML(r *workload.Report) markup.Raw {
	const mostQueries = 500
	if p.layouts == nil {
		p.layouts = map[*workload.Section]*Layout{}
	}
	var w markup.Writer
	w.Add(`<div class="overview">`)
	for _, block := range Blocks(r, mostQueries) {
		switch b := block.(type) {
		case Heading:
			w.Add(`<h{}>{}</h{}>`, b.Level, b.Text, b.Level)
		case Paragraph:
			w.Add(`<p>{}</p>`, string(b))
		case List:
			list(&w, b)
		case Code:
			w.Add(`<div class="code"><pre tabindex="0">{}</pre>{}</div>`,
				string(b), markup.If(p.Live, `<button data-copy>Copy</button>`))
		case *plan.Rewrite:
			shown := panel.Panel{Static: !p.Live}
			shown.Rewrite(b, `<button data-copy>Copy the fixed query</button>`)
			w.Add(`{}`, shown.Raw())
		case Grid:
			grid(&w, b)
		case Queries:
			p.queries(&w, b)
		case Map:
			p.joinMap(&w, b.Section)
		}
	}
	w.Add(`</div>`)
	return w.Raw()
}

func list(w *markup.Writer, l List) {
	if len(l.Items) == 0 {
		return
	}
	w.Add(`<p class="lead">{}</p><ul>`, l.Title)
	for _, item := range l.Items {
		w.Add(`<li>{}</li>`, item)
	}
	w.Add(`</ul>`)
}

func grid(w *markup.Writer, g Grid) {
	w.Add(`<div class="wide" tabindex="0"><table><thead><tr>`)
	for _, name := range g[0] {
		w.Add(`<th>{}</th>`, name)
	}
	w.Add(`</tr></thead><tbody>`)
	for _, row := range g[1:] {
		w.Add(`<tr>`)
		for _, cell := range row {
			w.Add(`<td>{}</td>`, cell)
		}
		w.Add(`</tr>`)
	}
	w.Add(`</tbody></table></div>`)
}

// Reference writes a place for the page to hand back.
func Reference(place workload.Place) string {
	return fmt.Sprint(place.File, place.Piece, place.Index)
}

// PlaceOf reads a Reference.
func PlaceOf(reference string) (place workload.Place, ok bool) {
	var numbers []int
	for field := range strings.FieldsSeq(reference) {
		number, err := strconv.Atoi(field)
		if err != nil {
			return place, false
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 {
		return place, false
	}
	return workload.Place{File: numbers[0], Piece: numbers[1], Index: numbers[2]}, true
}

func (p *Page) queries(w *markup.Writer, q Queries) {
	_, measure := Cost(q.List[0])
	w.Add(`<div class="wide" tabindex="0"><table class="queries"><thead><tr><th>Query</th>`+
		`<th class="number">{}</th><th class="number">Runs</th><th>Statement and verdict</th></tr></thead><tbody>`,
		wording.Capitalize(measure))
	for _, query := range q.List {
		time := query.Time
		if q.List[0].CPU.Known() {
			time = query.CPU
		}
		label := markup.Of(`<code>{}</code>`, wording.Shorten(query.Label, 240))
		if p.Live {
			label = markup.Of(`<button class="statement" data-plans="{}">{}</button>`, Reference(query.Place), label)
		}
		w.Add(`<tr><th scope="row">{}</th><td class="number">{}<br><small>{}</small></td>`+
			`<td class="number">{}</td><td>{}`,
			QueryName(query.ID), time.Duration(), query.Share.Percent(), query.Runs, label)
		w.Add(`<p class="{}">{}</p><p><strong>{}</strong> `, "said "+string(query.Health), query.Verdict, Remark(query))
		if p.Live && query.PlanChanged {
			w.Add(`<button data-plans="{},{}">Compare the plans</button> `,
				Reference(query.Plans[0].Place), Reference(query.Plans[len(query.Plans)-1].Place))
		}
		w.Add(`<small>{}{}{}</small></p></td></tr>`,
			Spread(query), markup.If(query.Median.Known(), " · "), Where(q.Report, query))
	}
	w.Add(`</tbody></table></div>`)
}

func (p *Page) joinMap(w *markup.Writer, s *workload.Section) {
	layout, laid := p.layouts[s]
	if !laid {
		var err error
		layout, err = Lay(s, p.Graphviz)
		if err != nil { // the rest of the report still holds
			w.Add(`<p class="caution">{}.</p>`, wording.Capitalize(err.Error()))
		} else {
			p.layouts[s] = layout
		}
	}
	prediction := cmp.Or(s.WhatIf, s.Distribution)
	if p.Live && prediction != nil {
		whatIf(w, s, prediction)
	}
	if layout == nil {
		return
	}
	caption := "Each line is a join, as wide as the data that it moves. A dashed one moves nothing."
	if prediction != nil {
		caption = "Each line is a join: grey is as wide as the data that it moves now, " +
			"and blue as what it would move. A dashed one moves nothing."
	}
	if layout.left > 0 {
		caption += " The " + plan.Exactly(float64(layout.left)).Full() + " joins that move the least are not drawn."
	}
	w.Add(`<figure><div class="wide" tabindex="0">{}</div><figcaption class="quiet">{}</figcaption></figure>`,
		layout.SVG(prediction, p.Live), caption)
}

// whatIf writes a row of controls for each table. The script shows the one that is chosen.
func whatIf(w *markup.Writer, s *workload.Section, p *workload.Prediction) {
	w.Add(`<div class="whatif"><label>What if <select data-choose><option value="">choose a table…</option>`)
	for _, t := range s.Tables {
		if t.Advised {
			w.Add(`<option value="{}">{}</option>`, t.Qualified, t.Label)
		}
	}
	w.Add(`</select></label>`)
	for _, t := range s.Tables {
		if !t.Advised {
			continue
		}
		w.Add(`<form data-for="{}" hidden>had the key `+
			`<button type="button" data-key="keep" aria-pressed="{}">as now</button>`,
			t.Qualified, p.Keys[t].Equal(t.Present))
		for _, key := range t.Options {
			if !key.Equal(t.Present) {
				w.Add(`<button type="button" data-key="{}" aria-pressed="{}">{}</button>`,
					key.Typed(), key.Equal(p.Keys[t]), key.String())
			}
		}
		w.Add(`<input name="key" aria-label="Another key" placeholder="other columns" autocomplete="off">` +
			`<button value="try">Try</button><button value="present">It has this key now</button></form>`)
	}
	w.Add(`{}</div>`, markup.If(s.WhatIf != nil, `<button data-do="advice">Back to the advice</button>`))
}
