package listing

import (
	"cmp"
	_ "embed"
	"slices"
	"sort"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Style is the listing's style sheet. It uses the panels' colours.
//
//go:embed listing.css
var Style string

// Options says how to write a listing.
type Options struct {
	Row          int  // the page that has this row is written, or else the hottest
	Static       bool // no script stands behind the markup, so there are no controls
	HideFindings bool
}

type writer struct {
	markup.Writer
	*Listing
	Options
	page        int
	first, last int // its rows
}

func (l *Listing) writer(options Options) *writer {
	w := &writer{Listing: l, Options: options, last: len(l.rows)}
	w.page = max(sort.SearchInts(l.pages, cmp.Or(options.Row, l.hottest)+1)-1, 0)
	w.first = l.pages[w.page]
	if w.page+1 < len(l.pages) {
		w.last = l.pages[w.page+1] - 1
	}
	return w
}

// HTML writes a page of the listing, with nothing selected.
func (l *Listing) HTML(options Options) markup.Raw {
	const manyRows = 300
	w, p := l.writer(options), l.plan
	if doubt := Doubt(p); doubt != "" {
		w.Add(`<p class="caution">{}{}</p>`, doubt, markup.If(p.Bound(), " This is the SQL that came with the plan."))
	}
	if len(l.rows) == 0 {
		return w.Raw()
	}
	w.Add(`<div class="listing{}{}{}">`, markup.If(!p.Bound(), " unbound"), markup.If(w.timed(), " timed"),
		markup.If(w.last-w.first > manyRows && !w.Static, " long"))
	w.heading()
	w.pager()
	for number := w.first; number <= w.last; number++ {
		w.row(number, "", nil)
		w.findings(number)
	}
	w.pager()
	w.unplaced()
	w.Add(`{}</div>`, markup.If(!w.Static, placeholders))
	return w.Raw()
}

func (w *writer) timed() bool { return w.plan.Work == plan.ByTime }

// control is a button that looks like a link.
func (w *writer) control(action string, argument any, label string) markup.Raw {
	if w.Static {
		return markup.Of(`{}`, label)
	}
	return markup.Of(`<button class="link" data-act="{}" data-arg="{}">{}</button>`, action, argument, label)
}

// heading names the columns, and the parts with the most work.
func (w *writer) heading() {
	const mostParts, longestName = 3, 30
	p := w.plan
	if !p.Bound() {
		return
	}
	share, rows := "Share", "Rows"
	if p.Work == plan.ByCost {
		share = "Cost"
	}
	if !p.Analyzed {
		rows = "Est. rows"
	}
	w.Add(`<div class="row head"><span class="time">Time</span><span class="share" title="Of the {}">{}</span>`+
		`<span class="rows">{}</span><span class="parts">`,
		wording.Metric(p.Work, p), markup.If(p.Work != "", markup.Of(`{}`, share)), rows)
	if rest := w.rest(); len(rest) > 0 {
		w.Add(`<span>{} {}</span>`, w.control("sql", len(w.rows)+1, "Not placed"),
			cmp.Or(percent(shareOf(rest)), wording.Number(len(rest))))
	}
	for _, part := range plan.Largest(p.Parts, mostParts, func(part *plan.Part) float64 { return part.Share.Value }) {
		if part.Share.Value > 0 && len(p.Parts) > 1 {
			w.Add(`<span>{} {}</span>`,
				w.control("sql", w.rowAt(part.Span.From), wording.Shorten(part.Name, longestName)), part.Share.Percent())
		}
	}
	w.Add(`</span></div>`)
}

func (w *writer) pager() {
	if !w.Paged() {
		return
	}
	w.Add(`<p class="pager">Part {} of {}: lines {} to {} of {}.`, w.page+1, len(w.pages),
		w.rows[w.first-1].line, w.rows[w.last-1].line, w.rows[len(w.rows)-1].line)
	if w.first > 1 && !w.Static {
		w.Add(` <button data-act="sql" data-arg="{}">Earlier</button>`, w.first-1)
	}
	if w.last < len(w.rows) && !w.Static {
		w.Add(` <button data-act="sql" data-arg="{}">Later</button>`, w.last+1)
	}
	w.Add(`</p>`)
}

// row writes one row. marks are in order, and may reach beyond it.
func (w *writer) row(number int, classes markup.Raw, marks []plan.Excerpt) {
	r, m := w.rows[number-1], cmp.Or(w.margins[number], &margin{})
	starts := number == 1 || w.rows[number-2].line != r.line
	w.Add(`<div class="row{}{}`, classes, markup.If(number == w.hottest, " hottest"))
	if len(m.operators) > 0 {
		w.Add(` heat{}`, graph.Level(m.share.Value/w.mostShare()))
	}
	w.Add(`" data-row="{}"`, number)
	if starts {
		w.Add(` data-sql-line="{}"`, r.line)
	}
	w.Add(`>`)
	w.margin(m)
	if starts {
		w.Add(`<i>{}</i>`, r.line)
	}
	w.Add(`<code>`)
	from := r.From
	for _, mark := range marks {
		start, end := max(mark.From, from), min(mark.To, r.To)
		if start > r.To {
			break
		}
		// A mark that runs over several lines leaves out their indentation.
		start = end - len(strings.TrimLeft(w.plan.SQL[min(start, end):end], " \t"))
		if start < end {
			w.writeColoured(&w.Writer, from, start)
			w.Add(`<mark>`)
			w.writeColoured(&w.Writer, start, end)
			w.Add(`</mark>`)
			from = end
		}
	}
	w.writeColoured(&w.Writer, from, r.To)
	w.Add(`</code>`)
	w.totals(m.parts)
	w.Add(`</div>`)
}

func (w *writer) margin(m *margin) {
	const mostNamed = 5
	if len(m.operators) > 0 {
		var titles []string
		for _, op := range m.operators[:min(len(m.operators), mostNamed)] {
			titles = append(titles, strings.TrimSpace(wording.Title(op)+" "+percent(op.Share)))
		}
		if more := len(m.operators) - mostNamed; more > 0 {
			titles = append(titles, "and "+wording.Number(more)+" more")
		}
		title := strings.Join(titles, "\n")
		if w.timed() {
			w.Add(`<span class="time" title="{}">{}</span>`, title, known(timeOf(m.operators), plan.Figure.Duration))
		}
		w.Add(`<span class="share" title="{}">{}</span><span class="rows">{}</span>`,
			title, known(m.share, plan.Figure.Percent), known(m.rows, plan.Figure.Count))
	}
	if m.unsure {
		w.Add(`<abbr title="Unsure: the plan cannot tell this place from another">?</abbr>`)
	}
}

func (w *writer) totals(parts []*plan.Part) {
	if len(parts) == 0 || w.plan.Work == "" {
		return
	}
	var totals []string
	for _, part := range parts {
		view := map[plan.PartKind]string{plan.ViewPart: "the view ", plan.MainPart: "the "}[part.Kind]
		totals = append(totals, w.weight(part.Operators, plan.Approximate)+" in "+view+part.Name)
	}
	share := shareOf(parts[0].Operators).Value
	w.Add(`<span class="total{}">{}</span>`, markup.If(share >= notable, " notable"), strings.Join(totals, "; "))
}

// A part with this share of the work stands out.
const notable = 0.1

// weight says how much work the operators do.
func (w *writer) weight(operators []*plan.Operator, precision plan.Precision) string {
	share := percent(shareOf(operators))
	if time := timeOf(operators); w.timed() && time.Known() {
		return time.As(precision).Duration() + " · " + share
	}
	return share
}

func (w *writer) findings(number int) {
	m := w.margins[number]
	if m == nil || w.HideFindings {
		return
	}
	for _, f := range m.findings {
		if w.Static {
			w.Add(`<p class="flag{}">`, markup.If(f.Alarms(), " alarms"))
		} else {
			w.Add(`<p class="flag{}" data-finding="{}">`, markup.If(f.Alarms(), " alarms"), f.Rule)
		}
		label := "Note"
		if f.Alarms() {
			label = wording.Capitalize(string(f.Severity))
		}
		w.Add(`<b>{}</b> {}</p>`, label, w.control("flag", f.ID, f.Headline))
	}
}

// rest lists the operators that have no place.
func (w *writer) rest() []*plan.Operator {
	return slices.DeleteFunc(slices.Clone(w.plan.Operators), func(op *plan.Operator) bool { return !isUnplaced(op) })
}

// unplaced accounts for the work that the margin does not show.
func (w *writer) unplaced() {
	const mostListed, leastUnprinted = 10, 0.01
	p, rest := w.plan, hottestFirst(w.rest())
	if !p.Bound() {
		return
	}
	w.Add(`<div class="unplaced">`)
	if len(rest) > 0 {
		w.Add(`<p><b>Not placed:</b> {} for which no line is certain. {}</p><ul>`,
			wording.Plural(len(rest), "operator"), w.weight(rest, plan.Exact))
		for _, op := range rest[:min(len(rest), mostListed)] {
			w.Add(`<li>{} <span class="quiet">{} {}</span></li>`, w.control("select", op.ID, wording.Title(op)),
				w.weight([]*plan.Operator{op}, plan.Exact), somewhere(op))
		}
		if more := len(rest) - mostListed; more > 0 {
			w.Add(`<li class="quiet">and {} more</li>`, wording.Number(more))
		}
		w.Add(`</ul>`)
	}
	if unprinted := 1 - shareOf(p.Operators).Value; p.Work != "" && unprinted >= leastUnprinted {
		w.Add(`<p>{} of the work belongs to no operator that the plan shows.</p>`, plan.Exactly(unprinted).Percent())
	}
	if slices.ContainsFunc(w.placed, func(op *plan.Operator) bool { return op.Unsure }) {
		w.Add(`<p class="quiet"><b>?</b> marks places that the plan cannot tell apart. The first has the figures.</p>`)
	}
	w.Add(`</div>`)
}

func somewhere(op *plan.Operator) string {
	if op.Part == nil {
		return ""
	}
	return "somewhere in " + op.Part.Name
}

func percent(share plan.Figure) string {
	if !share.Known() {
		return ""
	}
	return share.Percent()
}

// known leaves a cell of the margin quiet where a figure is unknown.
func known(f plan.Figure, format func(plan.Figure) string) string {
	if !f.Known() {
		return "–"
	}
	return format(f)
}
