package panel

// The two pages of Help that can be searched: the findings and the glossary.

import (
	"strings"

	"github.com/planscope/planscope/internal/diagnose/rules"
	"github.com/planscope/planscope/internal/teach"
	"github.com/planscope/planscope/render/markup"
)

// searchable writes a page under its search box. What Found writes takes the page's place.
func (w *Panel) searchable(page, label string, write func()) {
	w.Add(`<div class="glossary"><input type="search" name="{}" aria-label="{}" placeholder="{}">`, page, label, label)
	w.Add(`<div data-part="found">`)
	write()
	w.Add(`</div></div>`)
}

// Found writes what a page of Help, "rules" or "glossary", has for the words. If that is nothing, it looks in the other.
func (w *Panel) Found(page, words string) {
	if page == "rules" && w.rules("", words) > 0 {
		return
	}
	entries := teach.LookUp(words)
	w.entries(entries)
	if len(entries) == 0 && w.rules("", words) == 0 {
		w.Add(`<p class="quiet" role="status">No entry has these words.</p>`)
	}
}

// rules writes those that have all the words, and counts them. The one whose id is target is marked.
func (w *Panel) rules(target, words string) (count int) {
	for _, rule := range rules.All {
		if !teach.HasAll(rule.Title+" "+rule.ID+" "+rule.Why+" "+rule.Condition(), words) {
			continue
		}
		w.Add(`<section class="{}"><h3>{} <small>{}</small></h3><p>{}</p><p class="quiet">{}</p></section>`,
			markup.If(rule.ID == target, "target"), rule.Title, rule.ID, rule.Why, rule.Condition())
		count++
	}
	return count
}

func (w *Panel) entries(entries []teach.Entry) {
	for i, entry := range entries {
		if i == 0 || entry.Section != entries[i-1].Section {
			w.Add(`{}<h3>{}</h3><dl class="terms">`, markup.If(i > 0, "</dl>"), entry.Section)
		}
		w.Add(`<dt>{}</dt> <dd>{}</dd>`, strings.Join(entry.Terms, ", "), entry.Text)
	}
	w.Add(`{}`, markup.If(len(entries) > 0, "</dl>"))
}
