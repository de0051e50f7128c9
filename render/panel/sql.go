package panel

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// Statement writes the SQL with some of its parts marked. Of a huge one, it writes the part around the first mark.
func (w *Panel) Statement(marks []plan.Excerpt) {
	const most = 200_000
	sql := w.Plan.SQL
	from := 0
	if len(marks) > 0 && marks[0].To > most {
		from = max(marks[0].From-most/2, 0)
	}
	to := min(from+most, len(sql))
	w.Add(`<pre>{}`, markup.If(from > 0, "…"))
	for _, mark := range marks {
		if mark.To <= to {
			w.Add(`{}<mark>{}</mark>`, sql[from:mark.From], sql[mark.From:mark.To])
			from = mark.To
		}
	}
	w.Add(`{}{}</pre>{}`, sql[from:to], markup.If(to < len(sql), "…"),
		markup.If(len(sql) <= most, `<button data-do="copy" aria-label="Copy the statement">Copy</button>`))
}

// SQL writes the statement, if it was pasted.
func (w *Panel) SQL() {
	if w.Plan.SQL != "" {
		w.Add(`<h3>The statement</h3>`)
		w.code(wording.Shorten(w.Plan.SQL, 20_000))
	}
}
