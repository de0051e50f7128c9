package panel

import (
	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/parser/views"
	"github.com/planscope/planscope/render/markup"
)

var shortcuts = [][2]string{
	{"/", "Search; then arrows and Enter go through the matches"}, {"n, p", "Next and previous finding"},
	{"c", "Copy the fix of the open finding"}, {"Arrow keys", "Select the consumer, an input or a neighbour"},
	{"Shift and arrows", "Pan"}, {"+, −, 0", "Zoom in, zoom out, fit"}, {"f", "Fold or unfold the selected stage"},
	{"w", "Walk through; then ] and [ for next and previous"}, {"1 to 5", "Graph, outline, totals, flame graph, text"},
	{"t", "Timeline; there, ↑ and ↓ select a stage, and → and ← open and close its tasks"},
	{"s", "SQL; there, ↑ and ↓ select a line that has work, and → and ← go through its operators"},
	{"Escape", "Clear the selection"}, {"Ctrl+Z", "Back to the previous plan; with Shift, forward again"},
	{"?", "This help"},
}

var helpPages = [][2]string{
	{"plans", "Getting a plan"}, {"keys", "Shortcuts"}, {"rules", "Findings"}, {"glossary", "Glossary"},
	{"actuals", "Redshift actuals"},
}

// Help writes one page of the help: "plans", "rules" or a rule's id, "glossary", "actuals", or else the shortcuts.
func (w *Panel) Help(topic string) {
	page := helpPage(topic)
	w.Add(`<h2>Help</h2><p class="buttons">`)
	for _, tab := range helpPages {
		w.Add(`<button data-act="help" data-arg="{}" aria-pressed="{}">{}</button> `, tab[0], tab[0] == page, tab[1])
	}
	w.Add(`</p>`)
	switch page {
	case "plans":
		w.gettingAPlan()
	case "rules":
		w.searchable(page, "Search the findings", func() { w.rules(topic, "") })
	case "glossary":
		w.searchable(page, "Search the glossary", func() { w.entries(teach.Glossary()) })
	case "actuals":
		w.Add(`<p>Redshift's EXPLAIN has only estimates. Run your query, put its id into one of these, and paste ` +
			`the result: it has the plan with real rows, time, skew, spills and a timeline. Copy all its rows.</p>` +
			`<p class="quiet">The columns were checked against AWS's documentation, ` +
			`but the queries have not been run on a live cluster.</p><h3>Provisioned</h3>`)
		w.code(views.Provisioned)
		w.Add(`<h3>Serverless, and concurrency scaling</h3>`)
		w.code(views.Serverless)
		w.Add(`<h3>Many queries, for a workload</h3><p>Save the result as CSV, and add it under Workload.</p>`)
		w.code(views.Workload)
	default:
		w.Add(`<dl class="terms">`)
		for _, shortcut := range shortcuts {
			w.Add(`<dt><kbd>{}</kbd></dt><dd>{}</dd>`, shortcut[0], shortcut[1])
		}
		w.Add(`</dl><p class="quiet">Drag to pan. Pinch, or hold Ctrl and scroll, to zoom. ` +
			`A figure with ~ is approximate; ≤ and ≥ mark bounds.</p>`)
	}
}

// helpPage returns the page that a topic is on.
func helpPage(topic string) string {
	for _, page := range helpPages {
		if page[0] == topic {
			return topic
		}
	}
	for _, rule := range rules.All {
		if rule.ID == topic {
			return "rules"
		}
	}
	return "keys"
}

func (w *Panel) gettingAPlan() {
	w.Add(`<p>Put one of these before your query, and paste all that it prints, with the SQL if you have it. ` +
		`ANALYZE runs the statement, writes included. Without it you get estimates, which Planscope reads too.</p>` +
		`<dl class="terms"><dt>Trino, Presto, Athena, Starburst</dt><dd><kbd>EXPLAIN ANALYZE</kbd></dd>` +
		`<dt>Greenplum 6 and later, Cloudberry, PostgreSQL</dt><dd><kbd>EXPLAIN (ANALYZE, VERBOSE)</kbd></dd>` +
		`<dt>Greenplum before 6</dt><dd><kbd>EXPLAIN ANALYZE</kbd></dd>` +
		`<dt>Redshift</dt><dd><kbd>EXPLAIN</kbd> gives estimates only. For a query that ran, ` +
		`see “Redshift actuals”.</dd></dl>`)
	w.Add(`<h3>Adding the SQL</h3><p>Paste the query, or drop its file, before or after its plan. ` +
		`The SQL tab then shows the work on your own lines.</p>`)
	w.Add(`<h3>Adding table facts</h3><p><b>Add table facts</b> gives a read-only script for the open plan's tables. ` +
		`Paste its output, or the tables' DDL, and the findings use their storage, keys and dead rows.</p>`)
	w.Add(`<h3>A query that already ran, or failed</h3>` +
		`<p>Open its JSON, of up to 128 MB. There is no need to run it again.</p>` +
		`<dl class="terms"><dt>Trino, Presto, Starburst</dt><dd>In the web UI, open the query, ` +
		`press <b>JSON</b> and save the page; or fetch <kbd>/v1/query/QUERY_ID</kbd>. ` +
		`Be quick: a busy cluster forgets within minutes. ` +
		`An event listener's QueryCompletedEvent works too.</dd>` +
		`<dt>Athena</dt><dd><kbd>aws athena get-query-runtime-statistics --query-execution-id ID</kbd></dd></dl>`)
}

// Lessons writes the gallery.
func (w *Panel) Lessons() {
	w.Add(`<h2>Example plans</h2><p class="quiet">Each is a real plan with its SQL, unless it is marked as illustrative. ` +
		`Open one and press “Walk through”.</p>`)
	for i, lesson := range teach.Lessons {
		if lesson.Section != "" {
			w.Add(`{}<h3>{}</h3><div class="gallery">`, markup.If(i > 0, "</div>"), lesson.Section)
		}
		w.Add(`<button data-act="lesson" data-arg="{}"><b>{}</b><span>{}{}</span></button>`,
			lesson.ID, lesson.Title, lesson.Look, markup.If(lesson.Illustrative, " Illustrative."))
	}
	w.Add(`</div>`)
}
