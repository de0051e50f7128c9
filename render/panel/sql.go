package panel

import (
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/listing"
	"github.com/planscope/planscope/render/markup"
)

// Statement writes the SQL with the marks that the SQL tab gives the same operators. Of a huge one, it writes the part
// around the first mark.
func (w *Panel) Statement(operators []*plan.Operator) {
	const most = 200_000
	sql, marks := w.Plan.SQL, plan.SpansOf(operators)
	from := 0
	if len(marks) > 0 && marks[0].To > most {
		from = max(marks[0].From-most/2, 0)
	}
	to := min(from+most, len(sql))
	if remark := listing.Remark(w.Plan, operators); remark != "" {
		w.Add(`<p class="quiet">{}</p>`, remark)
	}
	w.Add(`<pre{}>{}`, markup.If(listing.Unsure(operators), ` class="unsure"`), markup.If(from > 0, "…"))
	for _, mark := range marks {
		if mark.To <= to {
			w.Add(`{}<mark>{}</mark>`, sql[from:mark.From], sql[mark.From:mark.To])
			from = mark.To
		}
	}
	w.Add(`{}{}</pre>{}`, sql[from:to], markup.If(to < len(sql), "…"),
		markup.If(len(sql) <= most, `<button data-do="copy" aria-label="Copy the statement">Copy</button>`))
}

// SQL writes the statement with the plan's work on it, if there is one.
func (w *Panel) SQL() {
	if w.Plan.SQL != "" {
		w.Add(`<h3>The statement</h3>{}`, listing.New(w.Plan).HTML(listing.Options{Static: true}))
	}
}

// InviteSQL fills the SQL tab of a plan that has none.
func (w *Panel) InviteSQL() {
	work := "share of the work"
	if w.Plan.Work == plan.ByTime {
		work = "time"
	}
	w.Add(`<div class="invitation"><h2>See this plan on your own SQL</h2>`+
		`<p>With the query that was explained, each line shows its {} and rows, and each CTE its total. `+
		`Findings sit at their lines, and a click leads from a line to its operators and back.</p>`+
		`<div class="intake"><textarea aria-label="The query to add" spellcheck="false" autocapitalize="off" `+
		`placeholder="Paste the SQL here or anywhere on the page, or drop its file"></textarea>`+
		`<p class="buttons"><button class="primary" data-do="add">Add it to the plan</button>`+
		`<button data-do="file">Choose a file</button></p></div></div>`, work)
}
