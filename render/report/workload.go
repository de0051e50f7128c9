package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/graph"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/render/overview"
	"github.com/planscope/planscope/wording"
	"github.com/planscope/planscope/workload"
)

// Workload writes the report on many plans.
func (w *Prose) Workload(r *workload.Report) {
	const mostQueries = 50
	for _, block := range overview.Blocks(r, mostQueries) {
		switch b := block.(type) {
		case overview.Heading:
			w.section(b)
		case overview.Paragraph:
			w.paragraph(string(b))
		case overview.List:
			if len(b.Items) > 0 {
				w.gap()
				w.list(b.Title, b.Items)
			}
		case overview.Code:
			w.code(string(b))
		case *plan.Rewrite:
			w.rewrite(nil, b)
		case overview.Grid:
			w.table(b)
		case overview.Queries:
			w.queries(b)
		case overview.Map:
			if len(b.Joins) > 0 {
				w.gap()
				w.table(b.JoinGrid())
			}
		}
	}
}

// section underlines the larger headings in the terminal, where a long report has nothing else to part it.
func (w *Prose) section(h overview.Heading) {
	if w.text.Len() > 0 {
		w.gap()
	}
	w.heading(h.Level, h.Text)
	if w.Markdown || h.Level > 3 {
		return
	}
	mark := "-"
	if h.Level <= 2 {
		mark = "="
	}
	w.text.WriteString(strings.Repeat(mark, min(utf8.RuneCountInString(h.Text), terminalWidth)) + "\n")
}

func (w *Prose) queries(list overview.Queries) {
	const longest = 190
	for _, q := range list.List {
		title := overview.QueryName(q.ID) + ": " + wording.Plural(q.Runs, "run")
		if time, name := overview.Cost(q); q.Share.Known() {
			title += fmt.Sprintf(", %s (%s of the %s)", time.Duration(), q.Share.Percent(), name)
		}
		if q.Time.Known() && (q.Runs > 1 || q.CPU.Known() || !q.Share.Known()) {
			title += ", " + overview.Spread(q)
		}
		w.section(overview.Heading{Level: 4, Text: title})
		w.paragraph(wording.Shorten(q.Label, longest))
		w.paragraph(q.Verdict + " " + overview.Remark(q) + " See " + overview.Where(list.Report, q) + ".")
	}
}

// WorkloadHTML writes a page about many plans, with their join map.
func WorkloadHTML(r *workload.Report, graphviz graph.Graphviz) markup.Raw {
	body := (&overview.Page{Graphviz: graphviz}).HTML(r)
	return document(markup.Of(`<style>{}</style>{}`, markup.Raw(overview.Style), body))
}
