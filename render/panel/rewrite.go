package panel

// A fix that hands back the whole statement: what it changes, what it assumes, and how to prove it.

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// RewriteDiff gives what a rewrite changes, as the hunks of a unified diff. With a plan, the lines are those of its SQL.
func RewriteDiff(p *plan.Plan, r *plan.Rewrite) string {
	before, after := r.Original, r.SQL
	if p != nil && p.Bound() {
		before, after = p.SQL, p.Edited(r)
	}
	lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, "\r\n", "\n") + "\n") }
	return hunks(string(diff.Diff("", lines(before), "", lines(after))))
}

// Promise says whether a rewrite keeps the result. A list of its assumptions follows, if it has any.
func Promise(r *plan.Rewrite) string {
	switch {
	case r.Result == plan.Changes && len(r.Assumes) > 0:
		return "This changes the result. It also assumes:"
	case r.Result == plan.Changes:
		return "This changes the result."
	case len(r.Assumes) > 0:
		return "The result stays the same if:"
	}
	return "The result stays the same."
}

// Assumptions lists the sentences of a rewrite's assumptions.
func Assumptions(r *plan.Rewrite) (sentences []string) {
	for _, assumption := range r.Assumes {
		sentences = append(sentences, assumption.Text)
	}
	return sentences
}

const copyFixed markup.Raw = `<button class="primary" data-do="copy">Copy the fixed query</button>`

// fixSQL writes all that there is to run for the fix at an index.
func (w *Panel) fixSQL(f *plan.Finding, index int) {
	fix := f.Fixes[index]
	if fix.SQL != "" {
		w.code(fix.SQL)
	}
	switch {
	case fix.Rewrite != nil:
		which := markup.Of(`data-arg="{} {}" data-side="{}"`, f.ID, index, w.Side)
		w.Rewrite(fix.Rewrite, copyFixed+markup.Of(`<button class="adds" data-act="prove" {}>Prove it</button>`+
			`<button class="link enlarge" data-act="change" {}>Enlarge</button>`, which, which))
	case fix.Sketch && !w.Plan.Bound() && !w.Static:
		w.Add(`<p class="adds">{}</p>`, w.control("tab", "sql", "Add the SQL"))
	}
}

// Rewrite writes a rewrite's assumptions and diff. The first of the buttons copies what stands before it.
func (w *Panel) Rewrite(r *plan.Rewrite, buttons markup.Raw) {
	if w.Static {
		w.Add(`<details><summary>The whole fixed query</summary>`)
		w.code(r.SQL + ";")
		w.Add(`</details>`)
	} else {
		w.Add(`<div class="code fixed"><pre tabindex="0" hidden{}>{};</pre>{}</div>`, exactly(r.SQL+";"), r.SQL, buttons)
	}
	w.Add(`<div class="promise {}"><p>{}</p>`, string(r.Result), Promise(r))
	if len(r.Assumes) > 0 {
		w.Add(`<ul>`)
		for _, sentence := range Assumptions(r) {
			w.Add(`<li>{}</li>`, sentence)
		}
		w.Add(`</ul>`)
	}
	w.Add(`</div>`)
	w.Diff(RewriteDiff(w.Plan, r))
}

// Change writes the dialog that has room for a long diff.
func (w *Panel) Change(fix plan.Fix) {
	w.Add(`<h2>The change</h2><p>{} <em>{}</em></p>`, fix.Advice, Proviso(w.Plan, fix))
	if fix.SQL != "" {
		w.code(fix.SQL)
	}
	w.Rewrite(fix.Rewrite, copyFixed)
}

// exactly gives an attribute with SQL that cannot be shown as it is, so that a literal is still copied unchanged.
func exactly(sql string) markup.Raw {
	if wording.Printable(sql) == sql {
		return ""
	}
	var escaped strings.Builder
	for _, c := range []byte(sql) {
		fmt.Fprintf(&escaped, "%%%02x", c)
	}
	return markup.Of(` data-exact="{}"`, escaped.String())
}

// OfferProof writes the dialog that gives a proof script, or says why there is none. The page copies the script at once.
func (w *Panel) OfferProof(fix plan.Fix, script string, lack error) {
	if lack != nil {
		w.Add(`<h2>Prove it</h2><p>There is no script for this fix, because {}.</p>`+
			`<p>You can still explain the fixed query, and compare the two plans.</p>`, lack.Error())
		return
	}
	w.Add(`<div class="takes-paste proof"><h2>Prove it</h2>` +
		`<p>This script checks the assumptions, compares the rows of both queries, and explains the fixed one.</p>`)
	if fix.SQL != "" {
		w.Add(`<p class="caution">Run the fix's own statement first. The script does not create or change any table.</p>`)
	}
	w.Add(`<h3>1. Run this script</h3><p class="quiet">It writes nothing, but it runs the slow query too.</p>`)
	w.code(script)
	w.Add(`<h3>2. Paste all of its output</h3>` +
		`<textarea aria-label="The script's output" spellcheck="false" autocapitalize="off" ` +
		`placeholder="Paste here or anywhere on the page, or drop the file"></textarea>` +
		`<p class="buttons"><button class="primary" data-do="typed">Compare</button></p></div>`)
}
