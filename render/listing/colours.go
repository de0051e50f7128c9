package listing

// Syntax colours. They come from the grammar, so a column called "date" or "count" is not taken for a keyword.

import (
	"sort"

	"github.com/planscope/planscope/parser/sql"
	"github.com/planscope/planscope/plan"
	"github.com/planscope/planscope/render/markup"
)

// colour is a span of the SQL, and its class in listing.css.
type colour struct {
	plan.Excerpt
	class markup.Raw
}

func classOf(t sql.Token) markup.Raw {
	switch {
	case t.Kind == sql.String || t.Kind == sql.Number || t.Kind == sql.Placeholder:
		return "literal"
	case t.Role == sql.Keyword:
		return "keyword"
	case t.Role == sql.FunctionName || t.Role == sql.TypeName:
		return "function"
	}
	return ""
}

func coloursOf(p *plan.Plan) []colour {
	colours := []colour{}
	add := func(span plan.Excerpt, class markup.Raw) {
		if class != "" {
			colours = append(colours, colour{span, class})
		}
	}
	for s := range sql.Statements(p.SQL, p.Engine) {
		comments := s.Comments
		for _, t := range s.Tokens {
			for ; len(comments) > 0 && comments[0].From < t.From; comments = comments[1:] {
				add(comments[0], "comment")
			}
			add(t.Span, classOf(t))
		}
		for _, comment := range comments {
			add(comment, "comment")
		}
	}
	return colours
}

// writeColoured writes the SQL between two offsets.
func (l *Listing) writeColoured(w *markup.Writer, from, to int) {
	if l.colours == nil {
		l.colours = coloursOf(l.plan)
	}
	text := l.plan.SQL
	first := sort.Search(len(l.colours), func(i int) bool { return l.colours[i].To > from })
	for _, c := range l.colours[first:] {
		start, end := max(c.From, from), min(c.To, to)
		if start >= end {
			break
		}
		w.Add(`{}<span class="{}">{}</span>`, text[from:start], c.class, text[start:end])
		from = end
	}
	w.Add(`{}`, text[from:to])
}
