package session

import (
	"slices"
	"strings"

	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
	"github.com/planscope/planscope/wording"
)

// matches lists the operators that have the searched words in their text. The scans of a table of that name come
// first, then scans of tables that have it in their name, operators that have it in their title, and the rest.
func (c *call) matches() []*plan.Operator {
	s, needle := c.current(), strings.ToLower(strings.TrimSpace(c.Search))
	if needle == "" {
		return nil
	}
	for _, op := range s.plan.Operators[len(s.haystack):] {
		var text strings.Builder
		text.WriteString(op.Printed + "\n" + op.Table)
		for _, d := range op.Details {
			text.WriteString("\n" + d.Value)
		}
		s.haystack = append(s.haystack, strings.ToLower(text.String()))
	}
	var ranks [4][]*plan.Operator
	for i, op := range s.plan.Operators {
		if !strings.Contains(s.haystack[i], needle) {
			continue
		}
		rank := 3
		switch table := strings.ToLower(op.Table); {
		case table == needle:
			rank = 0
		case strings.Contains(table, needle):
			rank = 1
		case strings.Contains(strings.ToLower(wording.Title(op)), needle):
			rank = 2
		}
		ranks[rank] = append(ranks[rank], op)
	}
	return slices.Concat(ranks[:]...)
}

// markMatches marks the cards that show a match, or the folds that hide one.
func (c *call) markMatches(matches []*plan.Operator) {
	const most = 300
	marked := map[Mark]bool{}
	for _, op := range matches {
		mark := c.markOf(c.view.Side, op, "match")
		if !marked[mark] && len(marked) < most {
			marked[mark] = true
			c.response.Marks = append(c.response.Marks, mark)
		}
	}
}

// search lists the matches a batch at a time. The argument is how many the page has listed so far.
func search(c *call) error {
	const batch = 200
	matches := c.matches()
	c.mark()
	c.markMatches(matches)
	c.response.Focus = nil
	var w markup.Writer
	if strings.TrimSpace(c.Search) != "" {
		w.Add(`<p class="quiet" role="status">{}</p>`, wording.Plural(len(matches), "operator"))
	}
	listed := min(len(matches), max(c.number(), 0)+batch)
	for _, op := range matches[:listed] {
		w.Add(`<button data-match="{}" tabindex="-1">{} <small>{}</small></button>`,
			op.ID, wording.Title(op), op.Stage.Name)
	}
	if listed < len(matches) {
		w.Add(`<button class="more" tabindex="-1">{} more…</button>`, len(matches)-listed)
	}
	c.parts["results"] = string(w.Raw())
	return nil
}
