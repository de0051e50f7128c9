// Package panel writes the HTML beside the graph. The page and the static report share it.
//
// A control names its action in data-act and its argument in data-arg; the page sends both back unread.
package panel

import (
	_ "embed"
	"strconv"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Style is the panels' style sheet, which the site shares.
//
//go:embed panel.css
var Style string

// Panel writes about one plan.
type Panel struct {
	markup.Writer
	Plan   *plan.Plan
	Static bool // no script stands behind the markup, so there are no controls
	Side   int  // in a comparison, 1 for the second plan
}

// control is a button that looks like a link.
func (w *Panel) control(action, argument string, label markup.Raw) markup.Raw {
	if w.Static {
		return markup.Of(`<span class="link">{}</span>`, label)
	}
	return markup.Of(`<button class="link" data-act="{}" data-arg="{}" data-side="{}">{}</button>`,
		action, argument, w.Side, label)
}

func (w *Panel) stageLink(s *plan.Stage) markup.Raw {
	return w.control("select", "s"+s.ID, text(s.Name))
}

func (w *Panel) operator(op *plan.Operator) markup.Raw {
	return w.control("select", op.ID, text(wording.Title(op)))
}

// lineLink leads to a line of the text. A folded plan has only one, so there the text turns to the selection.
func (w *Panel) lineLink(line int) markup.Raw {
	if Folded(w.Plan) && !w.Static {
		return w.control("line", "0", "in the text")
	}
	return w.control("line", strconv.Itoa(line), markup.Of("line {}", line))
}

func text(s string) markup.Raw { return markup.Of("{}", s) }

// bar is an SVG because a strict Content-Security-Policy forbids a width in a style attribute.
func bar(part float64) markup.Raw {
	return markup.Of(`<svg class="bar" aria-hidden="true"><rect width="{}%" height="100%"/></svg>`,
		max(min(part, 1), 0)*100)
}

// orDash leaves a cell of a table quiet where a figure is unknown.
func orDash(f plan.Figure, format func(plan.Figure) string) string {
	if !f.Known() {
		return "–"
	}
	return format(f)
}

// code writes SQL with a button that copies it.
func (w *Panel) code(sql string) {
	w.Add(`<div class="code"><pre tabindex="0"{}>{}</pre>{}</div>`,
		exactly(sql), sql, markup.If(!w.Static, `<button data-do="copy">Copy</button>`))
}

// page is the part of a long list that is shown.
type page struct{ from, to, total, size int }

// window takes the page that holds item at.
func window(total, size, at int) page {
	from := max(min(at, total-1), 0) / size * size
	return page{from, min(from+size, total), total, size}
}

func (w *Panel) pager(v page, noun string) {
	if v.total <= v.size {
		return
	}
	w.Add(`<p class="pager">{} {} to {} of {}.`, noun, v.from+1, v.to, v.total)
	if v.from > 0 && !w.Static {
		w.Add(` <button data-act="page" data-arg="{}">Earlier</button>`, v.from-v.size+1)
	}
	if v.to < v.total && !w.Static {
		w.Add(` <button data-act="page" data-arg="{}">Later</button>`, v.to+1)
	}
	w.Add(`</p>`)
}

// Place says which part of a long table or text to show: the item numbered From, or else the selection.
type Place struct {
	From     int
	Selected *plan.Operator
	Stage    *plan.Stage // if that is what is selected
}

// marks reports whether op is the selection or a part of it.
func (at Place) marks(op *plan.Operator) bool {
	return op != nil && (op == at.Selected || op.Stage == at.Stage)
}
