package panel

// Changes to SQL. Each line keeps its sign, so that colour is not needed.

import (
	"strings"

	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

const (
	mostDiffLines = 2000
	// A line that did not change only shows the place, and may be a list of thousands of values.
	longestContext = 200
)

// hunks drops the heading of a unified diff.
func hunks(unified string) string { return unified[strings.Index(unified, "\n@@")+1:] }

// Diff writes the hunks of a unified diff. Where lines replace others, the words that differ are marked.
func (w *Panel) Diff(hunks string) {
	if hunks == "" {
		return
	}
	all := strings.Split(strings.TrimSuffix(hunks, "\n"), "\n")
	w.Add(`<pre class="diff" tabindex="0">`)
	for lines := all[:min(len(all), mostDiffLines)]; len(lines) > 0; {
		removed := leading(lines, '-')
		added := leading(lines[len(removed):], '+')
		w.changedLines("del", removed, added)
		w.changedLines("ins", added, removed)
		used := len(removed) + len(added)
		switch {
		case used > 0:
		case lines[0][0] == '@':
			first, _, _ := strings.Cut(strings.TrimPrefix(lines[0], "@@ -"), ",")
			w.Add(`<span class="quiet">From line {}</span>`, first)
		default:
			w.Add(`<span>{}</span>`, wording.Shorten(lines[0], longestContext))
		}
		lines = lines[max(used, 1):]
	}
	w.Add(`</pre>`)
	if len(all) > mostDiffLines {
		w.Add(`<p class="quiet">The rest of the diff is left out here.</p>`)
	}
}

// leading returns the first lines, as far as they have the sign.
func leading(lines []string, sign byte) []string {
	n := 0
	for n < len(lines) && lines[n][0] == sign {
		n++
	}
	return lines[:n]
}

func (w *Panel) changedLines(tag markup.Raw, lines, counterparts []string) {
	kept := map[string]int{}
	for _, line := range counterparts {
		for word := range strings.FieldsSeq(line[1:]) {
			kept[word]++
		}
	}
	for _, line := range lines {
		w.Add(`<{}>{}`, tag, line[:1])
		marking := false
		for word := range strings.SplitAfterSeq(line[1:], " ") {
			if bare := strings.TrimSpace(word); bare != "" && len(counterparts) > 0 {
				kept[bare]--
				differs := kept[bare] < 0
				w.Add(markup.If(differs && !marking, "<b>") + markup.If(marking && !differs, "</b>"))
				marking = differs
			}
			w.Add(`{}`, word)
		}
		w.Add(`{}</{}>`, markup.If(marking, "</b>"), tag)
	}
}
